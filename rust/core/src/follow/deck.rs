//! The top of a lift, a ferry or a drawbridge, as agents see it in one tick.

use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles};

/// From one rider's place to the next, and from the edge to the first, in radii.
const SPACING: f32 = 2.2;
const INSET: f32 = 1.1;
/// Places along one side of a deck, at the most.
const MOST_IN_A_ROW: usize = 16;
/// A landing may be this much further off or higher than those that were found.
const SLACK: f32 = 1.5;

/// A floor that moves. Links that carry its `tag` are crossed by riding it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Deck {
    /// That of its links.
    pub tag: u64,
    /// From its own space, which has the middle of its top at zero and no scale, to the world.
    pub pose: Affine3A,
    /// Along its own x and z.
    pub half_size: Vec2,
    /// Seconds for which it has been at rest. `None` while it moves.
    pub rested_for: Option<f32>,
    /// In the tick in which it sets off: its pose at rest.
    pub left_from: Option<Affine3A>,
    /// How far from its edge its landings lie.
    pub reach: f32,
    /// How far above or below its top a landing may be.
    pub step: f32,
}

impl Deck {
    pub(super) fn to_local(self, point: Vec3) -> Vec3 {
        self.pose.inverse().transform_point3(point)
    }

    /// Whether `local` is on its top, or within `margin` of that.
    pub(super) fn holds(&self, local: Vec3, margin: f32) -> bool {
        local.y.abs() <= SLACK * self.step
            && (local.xz().abs() - self.half_size).max_element() <= margin
    }

    /// Whether a body of `radius` stands well on its top.
    pub(super) fn carries(&self, feet: Vec3, radius: f32) -> bool {
        self.holds(self.to_local(feet), -radius / 2.0)
    }

    /// Whether it rests where one can step on to it from `landing`.
    pub fn serves(&self, landing: Vec3) -> bool {
        self.rested_for.is_some() && self.holds(self.to_local(landing), SLACK * self.reach)
    }

    /// Where a body of `radius` comes aboard from `landing`, in its own space.
    pub(super) fn door(&self, landing: Vec3, radius: f32) -> Vec3 {
        let room = self.room(radius);
        let door = self.to_local(landing).xz().clamp(-room, room);
        Vec3::new(door.x, 0.0, door.y)
    }

    /// The same for the body whose `place` this is. One in the first row goes straight, as the door
    /// may be too near to its neighbour.
    pub(super) fn door_for(&self, place: Vec3, landing: Vec3, radius: f32) -> Vec3 {
        let door = self.door(landing, radius);
        if door.distance(place) < SPACING * radius {
            place
        } else {
            door
        }
    }

    /// The places for bodies of `radius`, in its own space. There is at least one.
    pub(super) fn places(&self, radius: f32) -> impl Iterator<Item = Vec3> {
        let room = self.room(radius);
        let row = move |half: f32| {
            let count = ((2.0 * half / (SPACING * radius)) as usize).min(MOST_IN_A_ROW - 1) + 1;
            (0..count)
                .map(move |index| (index as f32 - (count - 1) as f32 / 2.0) * SPACING * radius)
        };
        row(room.x).flat_map(move |x| row(room.y).map(move |z| Vec3::new(x, 0.0, z)))
    }

    /// Places along its edges, for when a bystander has taken the usual ones.
    pub(super) fn places_at_edges(&self, radius: f32) -> impl Iterator<Item = Vec3> {
        let (room, ways) = (self.room(radius), [-1.0, 0.0, 1.0]);
        (ways.into_iter()).flat_map(move |x| ways.map(|z| Vec3::new(x * room.x, 0.0, z * room.y)))
    }

    fn room(&self, radius: f32) -> Vec2 {
        (self.half_size - INSET * radius).max(Vec2::ZERO)
    }
}
