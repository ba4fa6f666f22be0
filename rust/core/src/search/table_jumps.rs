//! Jumps read from a view's table, in place of scanning for them.

use std::f64::consts::SQRT_2;

use glam::IVec2;

use super::jump::JumpStart;
use super::run::{Offer, Run};
use super::visits::Arrival;
use super::{NOT_ROUNDING, Snapshot};
use crate::cells::{Dir, Node, Rect};
use crate::view::{GoalArea, JumpTable, Junction, JunctionId};

/// Each goal is looked for from every junction, so more of them are quicker to scan for.
const MOST_GOALS: usize = 8;

impl Snapshot {
    pub(super) fn jump_table(
        &self,
        goals: &[Node],
        bounds: Rect,
    ) -> Option<(&JumpTable, GoalArea)> {
        // A search that gives up ends at the nearest place it saw, which may be in a pocket.
        let suits = !self.is_repeatable
            && self.query.max_expansions == 0
            && (1..=MOST_GOALS).contains(&goals.len());
        let table = self.sources.view.jump_table.get().filter(|_| suits)?;
        Some((table, table.aim(bounds)))
    }
}

/// The length of a way that is diagonal and then straight.
#[inline(always)]
fn length_of(offset: IVec2) -> f64 {
    let offset = offset.abs();
    f64::from(offset.max_element()) + (SQRT_2 - 1.0) * f64::from(offset.min_element())
}

impl Run<'_> {
    /// False when the table has no record of `node`. It looks for one unless `id` is known.
    #[inline(always)]
    pub(super) fn expand_junction(
        &mut self,
        node: Node,
        id: JunctionId,
        cost: f64,
        arrival: Arrival,
    ) -> bool {
        let Some((table, aim)) = self.jump_table else {
            return false;
        };
        let id = if id == JunctionId::NONE {
            table.id_of(node)
        } else {
            id
        };
        if id == JunctionId::NONE {
            return false;
        }
        let junction = table.junction(id);
        let origin = self.jump_start(node, || junction.class);
        let moves = arrival.onward(junction.moves);
        let listed = moves & junction.listed();
        for dir in Dir::each(listed) {
            for jump in table.jumps(id, &junction, dir) {
                if jump.may_lead_to(aim) {
                    table.prefetch(jump.junction);
                    self.offer_jump(origin, cost, jump.to, jump.junction);
                }
            }
        }
        for &goal in self.goals {
            if self.jumps_to(goal, origin, (id, &junction), listed) {
                self.offer_jump(origin, cost, goal, JunctionId::NONE);
            }
        }
        if moves != listed || junction.has_links {
            self.leave_table(origin, cost, moves & !listed);
        }
        true
    }

    #[inline(never)]
    fn leave_table(&mut self, origin: JumpStart, cost: f64, moves: u8) {
        let tile = self.snapshot.tile(origin.node);
        self.jump_from(tile, origin, cost, moves);
        if tile.is_special(origin.node) {
            self.offer_links(tile, origin.node, cost);
        }
    }

    /// Whether one of the `listed` moves leads to `goal` by a single jump.
    #[inline(always)]
    fn jumps_to(
        &self,
        goal: Node,
        origin: JumpStart,
        (id, junction): (JunctionId, &Junction),
        listed: u8,
    ) -> bool {
        let offset = goal.at() - origin.node.at();
        let (dir, diagonal) = (Dir::towards(offset), offset.abs().min_element());
        // The landmarks often know that the way is longer, which spares reading the tiles.
        let may_be_clear = |table: &JumpTable| {
            let least = self.estimate.given(origin.node, &table.distances(id));
            least * NOT_ROUNDING <= origin.unit * length_of(offset)
        };
        (listed & dir.bit() != 0) & (diagonal <= junction.diagonal_steps(dir))
            && self.junction_distances.is_none_or(may_be_clear)
            && self.runs_straight(origin.node.ahead(dir, diagonal), goal)
    }

    #[inline(always)]
    fn offer_jump(&mut self, origin: JumpStart, cost: f64, node: Node, junction: JunctionId) {
        let offset = node.at() - origin.node.at();
        self.frontier.offers.push(Offer {
            cost: cost + origin.unit * length_of(offset),
            node,
            junction,
            parent: origin.node,
            arrival: Arrival::by(Dir::ending(offset)),
        });
    }

    /// Whether a straight jump meets `goal`, which is in line with `from`.
    fn runs_straight(&self, from: Node, goal: Node) -> bool {
        let (offset, snapshot) = (goal.at() - from.at(), self.snapshot);
        let stop =
            snapshot
                .sources
                .view
                .stop_towards(snapshot.ground(), from, Dir::towards(offset));
        from.floor() == goal.floor() && offset.abs().max_element() <= stop.steps
    }
}
