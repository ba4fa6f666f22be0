//! The outline of a chased body, seen from above.

use glam::Vec2;

use crate::avoid::Wall;
use crate::cells::hull_sides;

/// Convex parts with rounded edges, around the body's feet. With no parts it is a point.
#[derive(Clone, Debug, Default)]
pub struct TargetShape {
    parts: Vec<RoundedHull>,
    reach: f32,
    /// From the feet up.
    pub height: f32,
}

#[derive(Clone, Debug)]
struct RoundedHull {
    /// Facing out. A disc has one, of no length.
    sides: Vec<Wall>,
    rounding: f32,
}

/// Where a point is, as seen from an outline.
#[derive(Clone, Copy, Debug)]
pub(super) struct Offset {
    /// Straight away from the outline.
    pub outward: Vec2,
    /// Negative inside it.
    pub distance: f32,
}

impl TargetShape {
    /// An upright cylinder.
    pub fn round(radius: f32, height: f32) -> Self {
        let mut shape = Self {
            height,
            ..Self::default()
        };
        shape.add_part(&[Vec2::ZERO], radius);
        shape
    }

    /// Adds all that is within `rounding` of the smallest convex polygon around `points`.
    pub fn add_part(&mut self, points: &[Vec2], rounding: f32) {
        let Some(&first) = points.first() else {
            return;
        };
        let hull = hull_sides(points.iter().map(|point| point.as_dvec2()).collect());
        let mut sides = Vec::from_iter(hull.iter().map(|side| Wall {
            from: side.from.as_vec2(),
            to: side.to.as_vec2(),
        }));
        if sides.is_empty() {
            sides.push(Wall {
                from: first,
                to: first,
            });
        }
        self.reach =
            (points.iter().map(|point| point.length() + rounding)).fold(self.reach, f32::max);
        self.parts.push(RoundedHull { sides, rounding });
    }

    /// Whether it looks the same however it is turned.
    pub fn is_round(&self) -> bool {
        self.parts
            .iter()
            .all(|part| part.rounding >= self.reach * 0.99)
    }

    pub(super) fn is_point(&self) -> bool {
        self.parts.is_empty()
    }

    /// From the feet to the furthest of it.
    pub(super) fn reach(&self) -> f32 {
        self.reach
    }

    pub(super) fn offset_of(&self, point: Vec2) -> Offset {
        let offsets = self.parts.iter().map(|part| part.offset_of(point));
        (offsets.min_by(|a, b| a.distance.total_cmp(&b.distance))).unwrap_or(Offset {
            outward: point.normalize_or(Vec2::X),
            distance: point.length(),
        })
    }
}

impl RoundedHull {
    fn offset_of(&self, point: Vec2) -> Offset {
        let (mut away, mut is_inside) = (Vec2::INFINITY, true);
        for side in &self.sides {
            let from_side = point - side.nearest_to(point);
            is_inside &= (side.to - side.from).perp_dot(point - side.from) < 0.0;
            if from_side.length_squared() < away.length_squared() {
                away = from_side;
            }
        }
        let sign = if is_inside { -1.0 } else { 1.0 };
        Offset {
            outward: away.normalize_or(Vec2::X) * sign,
            distance: away.length() * sign - self.rounding,
        }
    }
}
