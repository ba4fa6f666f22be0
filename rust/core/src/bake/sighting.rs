//! Tells from two looks at one part of a level which cells have to be baked again.

use std::collections::HashSet;

use glam::{Affine3A, Vec3, Vec3Swizzles};

use super::{bounds_after, box_corners};
use crate::grid::Rect;

/// In cells: a smaller move is rounding, as when the level and the grid sail together.
const LEAST_MOVE: f32 = 0.02;
/// In world units: how far from its node a part counts in judging that.
const FURTHEST_JUDGED: f32 = 1000.0;
/// Baking this many more cells costs about as much as starting on another rectangle.
const CELLS_PER_RECT: u64 = 512;

/// A shape, a block of tiles or the like.
#[derive(Clone, Copy, PartialEq)]
pub struct SeenPart {
    /// Differs whenever its colliders or its place in its node do.
    pub print: u64,
    /// In the space of its node.
    pub bounds: [Vec3; 2],
}

/// One node of a level, as it was last seen.
#[derive(Default)]
pub struct Sighting {
    /// From the node's space to cell space.
    pub place: Affine3A,
    /// Those that a bake would read.
    pub parts: Vec<SeenPart>,
}

impl Sighting {
    /// Takes in a newer look, and returns the cells where the two differ.
    pub fn update(&mut self, new: Self) -> Vec<Rect> {
        let has_moved = self.parts.is_empty() || self.is_far_from(new.place);
        if !has_moved && self.parts == new.parts {
            return Vec::new();
        }
        let mut changed = Vec::new();
        for [own, other] in [[&*self, &new], [&new, self]] {
            let unmoved = other.parts.iter().filter(|_| !has_moved);
            let shared = HashSet::<_>::from_iter(unmoved.map(|part| part.print));
            for part in own
                .parts
                .iter()
                .filter(|part| !shared.contains(&part.print))
            {
                let [low, high] = bounds_after(own.place, part.bounds);
                let (min, max) = (low.xz().floor().as_ivec2(), high.xz().ceil().as_ivec2());
                add_rect(&mut changed, Rect { min, max }.grown(1));
            }
        }
        // The old place is kept so that a slow creep adds up.
        let place = if has_moved { new.place } else { self.place };
        *self = Self { place, ..new };
        changed
    }

    fn is_far_from(&self, place: Affine3A) -> bool {
        let grow = |[low, high]: [Vec3; 2], part: &SeenPart| {
            [low.min(part.bounds[0]), high.max(part.bounds[1])]
        };
        let furthest = Vec3::splat(FURTHEST_JUDGED);
        let bounds = self.parts.iter().fold([Vec3::ZERO; 2], grow);
        box_corners(bounds.map(|corner| corner.clamp(-furthest, furthest))).any(|corner| {
            let [was, is] = [self.place, place].map(|place| place.transform_point3(corner));
            was.distance(is) > LEAST_MOVE
        })
    }
}

/// Adds `rect` to `all`, merged with those that are near it.
pub fn add_rect(all: &mut Vec<Rect>, mut rect: Rect) {
    let is_near = |a: Rect, b: Rect| {
        a.union(b).area()
            <= a.area()
                .saturating_add(b.area())
                .saturating_add(CELLS_PER_RECT)
    };
    while let Some(near) = all.iter().rposition(|&other| is_near(rect, other)) {
        rect = rect.union(all.swap_remove(near));
    }
    all.push(rect);
}
