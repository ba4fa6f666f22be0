//! Tells whether the ends of a link are so short a walk apart that nobody needs it.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use glam::{IVec2, Vec3Swizzles};

use super::jumper::BodySize;
use super::scenery::{Scenery, cell_of};
use crate::grid::{GeneratedLink, Rect, SIDES};

/// A link must save this many of its body's radii.
const LEAST_SAVING: f64 = 3.0;
/// What a straight and a diagonal step count for.
const STRAIGHT: i32 = 12;
const DIAGONAL: i32 = 17;

/// A cell, and the number of one of its floors.
type Place = (IVec2, usize);

impl Scenery<'_> {
    /// It goes over whole cells, and keeps to the `allowed` ones with room for the body.
    pub fn is_short_walk(&self, link: &GeneratedLink, size: BodySize, allowed: Rect) -> bool {
        let ends = link.ends.map(|end| end.as_dvec3());
        let [Some(start), Some(goal)] =
            ends.map(|end| Some((cell_of(end.xz()), self.open_floor(end)?)))
        else {
            return false;
        };
        let span = |from: IVec2, to: IVec2| {
            let offset = (to - from).abs();
            STRAIGHT * offset.max_element() + (DIAGONAL - STRAIGHT) * offset.min_element()
        };
        let most =
            span(start.0, goal.0) + (LEAST_SAVING * size.radius * f64::from(STRAIGHT)) as i32;
        let room = size.radius.round() as i32;
        let has_room = |place: Place| {
            let is_at_end = |end: Place| (place.0 - end.0).abs().max_element() < room.max(1);
            let reaches = |side| {
                (0..room)
                    .try_fold(place, |at, _| self.beside(at, side))
                    .is_some()
            };
            allowed.contains(place.0)
                && (is_at_end(start) || is_at_end(goal) || (0..4).all(reaches))
        };
        let mut seen = HashSet::new();
        let mut open = BinaryHeap::from([(Reverse(0), 0, start.0.to_array(), start.1)]);
        while let Some((_, walked, cell, floor)) = open.pop() {
            let place = (cell.into(), floor);
            if place == goal {
                return true;
            }
            if !seen.insert(place) || !has_room(place) {
                continue;
            }
            for side in 0..4 {
                let straight = self.beside(place, side);
                let diagonal = straight.and_then(|at| self.beside(at, (side + 1) % 4));
                for next in straight.into_iter().chain(diagonal) {
                    let walked = walked + span(place.0, next.0);
                    let least = walked + span(next.0, goal.0);
                    if least <= most {
                        open.push((Reverse(least), walked, next.0.to_array(), next.1));
                    }
                }
            }
        }
        false
    }

    /// The open floor that is joined to `place` on one side.
    fn beside(&self, (cell, floor): Place, side: usize) -> Option<Place> {
        let next = (
            cell + SIDES[side],
            usize::from(self.column(cell).1[floor].sides[side]),
        );
        self.column(next.0).0.get(next.1)?.is_open.then_some(next)
    }
}
