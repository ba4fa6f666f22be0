//! Stepping stones: places between two links with no room to pass. A row of them is one-way.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::ground_move::GroundMove;

/// An exit and the next entry that are this near share a stone, in radii.
pub(super) const STONE_SIZE: f32 = 3.0;
/// How far an agent looks ahead.
const MOST_STONES: usize = 12;

#[derive(Clone, Copy, Debug, Default)]
struct Stone {
    at: Vec3,
    heading: Vec2,
}

/// The entry of an agent's next link, and the stones that come straight after that link.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Stones {
    row: [Stone; 1 + MOST_STONES],
    count: usize,
}

impl Stones {
    /// From the ends of the links that are left of a route.
    pub fn along(links: impl Iterator<Item = [Vec3; 2]>, radius: f32) -> Self {
        let (mut stones, mut before) = (Self::default(), None::<[Vec3; 2]>);
        for [entry, exit] in links.take(stones.row.len()) {
            let [from, landing] = before.replace([entry, exit]).unwrap_or([entry; 2]);
            if landing.distance(entry) > STONE_SIZE * radius {
                break;
            }
            stones.row[stones.count] = Stone {
                at: landing.midpoint(entry),
                heading: (exit - from).xz(),
            };
            stones.count += 1;
        }
        stones
    }

    pub fn carry(&mut self, ground: &GroundMove) {
        for stone in &mut self.row[..self.count] {
            (stone.at, stone.heading) =
                (ground.point(stone.at), ground.level_vector(stone.heading));
        }
    }

    pub fn has_any_ahead(&self) -> bool {
        self.count > 1
    }

    /// Whether `other` comes the opposite way over any of the stones ahead.
    pub fn meet(&self, other: &Self, reach: f32) -> bool {
        other.row[..other.count].iter().any(|theirs| {
            let mut shared = self.ahead_near(theirs.at, reach);
            shared.any(|own| own.heading.dot(theirs.heading) < 0.0)
        })
    }

    /// Whether `point` is on one of the stones ahead.
    pub fn hold(&self, point: Vec3, reach: f32) -> bool {
        self.ahead_near(point, reach).next().is_some()
    }

    fn ahead_near(&self, point: Vec3, reach: f32) -> impl Iterator<Item = &Stone> {
        let ahead = self.row[..self.count].iter().skip(1);
        ahead.filter(move |stone| stone.at.distance(point) < reach)
    }
}
