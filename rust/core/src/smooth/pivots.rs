//! The places beside a blocker at which a taut line can turn.

use std::f64::consts::SQRT_2;

use glam::DVec2;

use super::Sight;
use super::sight::{Blocker, Toll, corner};
use super::taut::CutTriangle;
use crate::cells::{Dir, Node};
use crate::surface::centre_of;

/// The least that a taut line keeps from a cell's corner, in cells, so that it is on the floor.
const LEAST_GAP: f64 = 0.01;
/// In cells: a wall is followed until it is this far outside the turn.
const STRAY: f64 = 1.5;

impl Sight<'_> {
    /// How far a pivot is from a cell's corner along each axis.
    fn corner_gap(&self) -> f64 {
        match self.footprint() {
            Some(_) => LEAST_GAP,
            None => self.radius.clamp(LEAST_GAP, 0.5),
        }
    }

    /// How much further from its corner a pivot is than a clear line need be.
    pub(super) fn pivot_excess(&self) -> f64 {
        self.corner_gap() * (SQRT_2 - 1.0)
    }

    /// Calls `visit` with each pivot and the way from it to its corner.
    #[inline]
    pub(super) fn each_pivot(
        &self,
        blocker: Blocker,
        turn: &CutTriangle,
        line: [DVec2; 2],
        allowed: Toll,
        mut visit: impl FnMut(DVec2, DVec2),
    ) {
        let gap = self.corner_gap();
        match blocker {
            Blocker::Wall(barrier) => {
                let pivots = self
                    .footprint()
                    .into_iter()
                    .flat_map(|footprint| footprint.pivots(barrier));
                pivots.for_each(|(end, outward)| visit(end + outward, -outward));
            }
            Blocker::Move(node, dir) if dir.is_diagonal() => {
                for outward in Dir::DIAGONAL.map(|way| way.offset().as_dvec2()) {
                    visit(corner(node, dir) + outward * gap, -outward);
                }
            }
            Blocker::Move(node, side) => {
                self.follow_wall((node, side), turn, line, allowed, |at, outward| {
                    visit(at + outward * gap, -outward)
                })
            }
        }
    }

    /// Goes along the wall on one side of a cell, towards the loose point of `turn`, and visits each
    /// corner that juts out, with the way out from it. Terrain that is too costly counts as wall.
    fn follow_wall(
        &self,
        first: (Node, Dir),
        turn: &CutTriangle,
        [from, to]: [DVec2; 2],
        allowed: Toll,
        mut visit: impl FnMut(DVec2, DVec2),
    ) {
        let quarters = if turn.side > 0.0 { 1 } else { 3 };
        let outside = (to - from).perp().normalize_or_zero() * turn.side;
        let step = |node: Node, dir: Dir| {
            let tile = self.viewed.view.tile(self.viewed.ground, node);
            let next = (tile.moves[node.slot()] & dir.bit() != 0).then(|| tile.step(node, dir));
            next.filter(|&next| !self.is_costlier(next, allowed))
        };
        let (mut node, mut side) = first;
        // Between storeys a wall need not lead back to where it began.
        for _ in 0..64 * (from.distance(to) as usize + 8) {
            let way = side.turned(quarters);
            if let Some(next) = step(node, side) {
                let outward = (way.offset() - side.offset()).as_dvec2();
                visit(centre_of(node) - outward / 2.0, outward);
                (node, side) = (next, way.reversed());
                if outside.dot(centre_of(node) - from) < -STRAY {
                    return;
                }
            } else if let Some(next) = step(node, way) {
                node = next;
            } else {
                side = way;
            }
            if (node, side) == first || !turn.holds(centre_of(node), STRAY) {
                return;
            }
        }
    }
}
