//! Searches the ring around a chased target, both ways from one place on it.

use glam::{Vec2, Vec3};

use super::chase::ChaseTarget;
use crate::follow::situation::Situation;
use crate::ordering::OrderBy;

/// Places are tried this far apart along the ring, in radii or quarters of its own, and this many
/// each way.
const STRIDE: f32 = 0.2;
const MOST_STRIDES: usize = 64;

pub(super) struct RingWalk<'a> {
    pub target: &'a ChaseTarget,
    pub start: Vec2,
    /// From the target's rim.
    pub ring: f32,
    pub body: Situation<'a>,
}

impl RingWalk<'_> {
    /// The nearest free place that can be walked to along the ring, and its side.
    pub fn nearest_along(&self, is_free: impl Fn(Vec2) -> bool) -> Option<(Vec2, f32)> {
        if is_free(self.start) {
            return Some((self.start, 0.0));
        }
        let is_walkable = |&(count, _, side): &(usize, Vec2, f32)| {
            let legs = self.places(side).zip(self.places(side).skip(1));
            legs.take(count)
                .all(|(from, to)| self.has_room_between(from, to))
        };
        let (_, at, side) = self.first_each_way(is_free).find(is_walkable)?;
        Some((at, side))
    }

    /// The nearest free place that the body can walk straight to, and its side.
    pub fn nearest_in_sight(&self, is_free: impl Fn(Vec2) -> bool) -> Option<(Vec2, f32)> {
        let serves = |at| is_free(at) && self.has_room_between(self.body.position(), at);
        let (_, at, side) = self.first_each_way(serves).next()?;
        Some((at, side))
    }

    /// With their strides from the start and their side, the nearer first.
    fn first_each_way(
        &self,
        serves: impl Fn(Vec2) -> bool,
    ) -> impl Iterator<Item = (usize, Vec2, f32)> {
        let mut found = [1.0, -1.0].map(|side| {
            let (count, at) = self.places(side).enumerate().find(|&(_, at)| serves(at))?;
            Some((count, at, side))
        });
        found.order_by_key(|found| found.map(|(count, ..)| count));
        found.into_iter().flatten()
    }

    /// From the start half way round.
    fn places(&self, side: f32) -> impl Iterator<Item = Vec2> {
        let (target, ring) = (self.target, self.ring);
        // A small ring wastes most by a coarse stride.
        let stride = STRIDE * self.body.settings.radius.max((target.reach() + ring) / 4.0);
        let half_way_round = std::f32::consts::PI * (target.reach() + ring) / stride;
        let strides = (half_way_round as usize + 1).min(MOST_STRIDES);
        let step = move |at: &Vec2| {
            Some(target.place_at(
                ring,
                *at + target.offset_of(*at).outward.perp() * side * stride,
            ))
        };
        std::iter::successors(Some(self.start), step).take(strides + 1)
    }

    fn has_room_between(&self, from: Vec2, to: Vec2) -> bool {
        let [from, to] = [from, to].map(|at| Vec3::new(at.x, self.body.feet().y, at.y));
        self.body
            .footing
            .has_room_between(from, to, self.body.settings)
    }
}
