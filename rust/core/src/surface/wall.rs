use glam::{Mat2, Vec2};

/// A stretch of wall or ledge near a moving body, seen from above.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Wall {
    /// One end, seen from above.
    pub from: Vec2,
    /// The other.
    pub to: Vec2,
}

impl Wall {
    /// Its point that is nearest to `point`.
    pub fn nearest_to(&self, point: Vec2) -> Vec2 {
        let along = self.to - self.from;
        let place = (point - self.from).dot(along) / along.length_squared().max(f32::MIN_POSITIVE);
        self.from + along * place.clamp(0.0, 1.0)
    }

    /// From `point` to the nearest point of it.
    pub fn distance_to(&self, point: Vec2) -> f32 {
        self.nearest_to(point).distance(point)
    }

    /// Of unit length: the wall's line turned from +x towards +y.
    pub fn front(&self) -> Vec2 {
        (self.to - self.from).perp().normalize_or_zero()
    }

    /// The way straight out from the wall for a disc at `centre`, and the gap between the two.
    pub fn gap_to_disc(&self, centre: Vec2, radius: f32) -> (Vec2, f32) {
        let (away, distance) = (centre - self.nearest_to(centre)).normalize_and_length();
        (
            if distance > 0.0 { away } else { Vec2::ZERO },
            distance - radius,
        )
    }

    /// The same for a box whose `half_axes` lead from its centre to two sides.
    pub fn gap_to_box(&self, centre: Vec2, half_axes: Mat2) -> (Vec2, f32) {
        let sides = [half_axes.x_axis, half_axes.y_axis];
        let gap_along = |axis: Vec2| {
            let [a, b] = [self.from, self.to].map(|end| (centre - end).dot(axis));
            let reach = sides[0].dot(axis).abs() + sides[1].dot(axis).abs();
            match a + b > 0.0 {
                true => (axis, a.min(b) - reach),
                false => (-axis, -a.max(b) - reach),
            }
        };
        let across = sides.map(|side| gap_along(side.perp().normalize_or_zero()));
        (across.into_iter()).fold(
            gap_along(self.front()),
            |a, b| if b.1 > a.1 { b } else { a },
        )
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
