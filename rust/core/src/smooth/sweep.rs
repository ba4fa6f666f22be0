//! Sweeps a body along a line, among true walls.

use glam::{DVec2, IVec2};

use super::sight::{Blocker, steps_in_block};
use super::{Point, Sight};
use crate::cells::{Dir, Node, Segment, cell_at};
use crate::surface::{Barrier, Footprint};
use crate::view::MoveTile;

impl<'a> Sight<'a> {
    /// [`Sight::trace`] for an exact view.
    #[inline]
    pub(super) fn sweep<const LEAPS: bool>(
        &self,
        footprint: &Footprint,
        node: Node,
        line: Segment,
        entered: impl FnMut(Node, f64),
    ) -> Result<Node, Blocker<'a>> {
        let aside = line.line().perp();
        let (middle, half_width) = (aside.dot(line.from), footprint.reach_along(aside));
        let is_in_the_way = |barrier: &Barrier, exit: f64| {
            let [a, b] = [barrier.wall.from, barrier.wall.to].map(|end| aside.dot(end) - middle);
            (a <= half_width || b <= half_width)
                && (a >= -half_width || b >= -half_width)
                // Further on, the line may be on another storey than the wall.
                && footprint.may_overlap(barrier, Segment::new(line.from, line.at(exit)))
        };
        let blocker_in = |tile: &'a MoveTile, node, exit| {
            tile.margins
                .as_ref()?
                .barriers(node)
                .find(|barrier| is_in_the_way(barrier, exit))
        };
        self.cross_cells::<LEAPS>(node, line, blocker_in, entered)
    }

    /// As [`Sight::trace`], for a line that is known to be clear.
    #[inline]
    pub(super) fn retrace(&self, from: Point, to: Point, entered: impl FnMut(Node, f64)) {
        match self.footprint() {
            Some(_) => {
                _ = self.cross_cells::<false>(
                    from.node,
                    Segment::new(from.at, to.at),
                    |_, _, _| None,
                    entered,
                )
            }
            None => _ = self.trace(from.node, from.at, to.at, entered),
        }
    }

    /// `blocker_in` is given each cell, and the share of the line at which it is left.
    #[inline]
    fn cross_cells<const LEAPS: bool>(
        &self,
        mut node: Node,
        line: Segment,
        blocker_in: impl Fn(&'a MoveTile, Node, f64) -> Option<&'a Barrier>,
        mut entered: impl FnMut(Node, f64),
    ) -> Result<Node, Blocker<'a>> {
        let (ground, view) = (self.viewed.ground, self.viewed.view);
        let offset = cell_at(line.to).saturating_sub(node.at());
        let sign = IVec2::select(offset.cmplt(IVec2::ZERO), IVec2::NEG_ONE, IVec2::ONE);
        let ways = [sign * IVec2::X, sign * IVec2::Y].map(Dir::towards);
        let (mut left, per_cell) = (offset.saturating_mul(sign), line.line().abs().recip());
        let to_edges = (node.at() + sign.max(IVec2::ZERO)).as_dvec2() - line.from;
        let mut exits: DVec2 = to_edges.abs() * per_cell;
        let mut tile = view.tile(ground, node);
        loop {
            if LEAPS && tile.is_in_open_block(node) {
                let steps = steps_in_block(node, sign, left, exits, line.line().abs());
                (node, left) = (node.moved(steps * sign), left - steps);
                exits += DVec2::select(
                    steps.cmpgt(IVec2::ZERO),
                    steps.as_dvec2() * per_cell,
                    DVec2::ZERO,
                );
            }
            let along_x = left.y == 0 || left.x > 0 && exits.x <= exits.y;
            let exit = if along_x { exits.x } else { exits.y };
            if let Some(barrier) =
                blocker_in(tile, node, if left == IVec2::ZERO { 1.0 } else { exit })
            {
                return Err(Blocker::Wall(barrier));
            }
            if left == IVec2::ZERO {
                return Ok(node);
            }
            let dir = if along_x {
                (left.x, exits.x) = (left.x - 1, exits.x + per_cell.x);
                ways[0]
            } else {
                (left.y, exits.y) = (left.y - 1, exits.y + per_cell.y);
                ways[1]
            };
            // A line may cross a part of a cell that searches have no use for.
            let next = match tile.moves[node.slot()] & dir.bit() {
                _ if tile.byways.forks_at(node) => self
                    .surface()
                    .beside_at(node, dir, line.at(exit))
                    .ok_or(Blocker::Move(node, dir))?,
                0 => self
                    .surface()
                    .beside(node, dir)
                    .ok_or(Blocker::Move(node, dir))?,
                _ => tile.step(node, dir),
            };
            if !next.shares_tile(node) {
                tile = view.tile(ground, next);
            }
            node = next;
            entered(node, exit);
        }
    }
}
