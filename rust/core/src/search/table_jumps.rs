//! Jumps read from a view's table, in place of scanning for them.

use std::f64::consts::SQRT_2;

use glam::IVec2;

use super::Snapshot;
use super::jump::JumpStart;
use super::run::Run;
use super::visits::Arrival;
use crate::cells::{Dir, Node, Rect};
use crate::view::{GoalArea, JumpTable};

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
    /// Makes those of `moves` that the table lists, and returns the others.
    #[inline(always)]
    pub(super) fn jump_by_table(&mut self, origin: JumpStart, cost: f64, moves: u8) -> u8 {
        let Some((table, aim)) = self.jump_table else {
            return moves;
        };
        let Some(junction) = table.junction(origin.node) else {
            return moves;
        };
        let listed = moves & junction.listed();
        for dir in Dir::each(listed) {
            for jump in table.jumps(junction, dir) {
                if jump.may_lead_to(aim) {
                    self.offer_jump(origin, cost, jump.to);
                }
            }
        }
        for &goal in self.goals {
            let offset = goal.at() - origin.node.at();
            let (dir, diagonal) = (Dir::towards(offset), offset.abs().min_element());
            if (listed & dir.bit() != 0) & (diagonal <= junction.diagonal_steps(dir))
                && self.runs_straight(origin.node.ahead(dir, diagonal), goal)
            {
                self.offer_jump(origin, cost, goal);
            }
        }
        moves & !listed
    }

    #[inline(always)]
    fn offer_jump(&mut self, origin: JumpStart, cost: f64, to: Node) {
        let offset = to.at() - origin.node.at();
        let cost = cost + origin.unit * length_of(offset);
        self.offer(to, cost, origin.node, Arrival::by(Dir::ending(offset)));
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
