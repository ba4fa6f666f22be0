use glam::Vec2;

use super::HalfPlane;

/// A stretch of wall or ledge, seen from above.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Wall {
    pub from: Vec2,
    pub to: Vec2,
}

impl Wall {
    pub fn nearest_to(&self, point: Vec2) -> Vec2 {
        let along = self.to - self.from;
        let place = (point - self.from).dot(along) / along.length_squared().max(f32::MIN_POSITIVE);
        self.from + along * place.clamp(0.0, 1.0)
    }

    pub fn distance_to(&self, point: Vec2) -> f32 {
        self.nearest_to(point).distance(point)
    }

    /// Keeps a disc off this wall for `horizon` seconds. One that already touches may not go deeper.
    pub fn limit(&self, centre: Vec2, radius: f32, horizon: f32) -> Option<HalfPlane> {
        let (normal, distance) = (centre - self.nearest_to(centre)).normalize_and_length();
        (distance > 0.0).then(|| HalfPlane {
            normal,
            offset: -(distance - radius).max(0.0) / horizon,
        })
    }

    /// Whether a disc that moves from `start` to `end` touches this wall.
    pub fn stops(&self, start: Vec2, end: Vec2, radius: f32) -> bool {
        let track = Self {
            from: start,
            to: end,
        };
        let near =
            |line: &Self, point| line.nearest_to(point).distance_squared(point) < radius * radius;
        near(self, end)
            || near(&track, self.from)
            || near(&track, self.to)
            || (self.parts(start, end) && track.parts(self.from, self.to))
    }

    fn parts(&self, a: Vec2, b: Vec2) -> bool {
        let side = |point: Vec2| (self.to - self.from).perp_dot(point - self.from);
        side(a) * side(b) < 0.0
    }
}
