use glam::{Affine3A, Vec2, Vec3};

use super::shape::Shape;

/// A checksum of what a bake depends on. Saved data holds one, so it is the same on every machine.
/// Numbers are rounded first, because physics engines hand back slightly different ones.
#[derive(Clone, Copy, Debug, Default)]
pub struct Fingerprint(u64);

impl Fingerprint {
    /// The checksum so far.
    pub fn value(self) -> u64 {
        self.0
    }

    /// With a whole number added.
    pub fn whole(self, value: u64) -> Self {
        let mixed = (self.0 ^ value)
            .wrapping_add(1)
            .wrapping_mul(0x9E37_79B9_7F4A_7C15);
        Self(mixed ^ (mixed >> 29))
    }

    /// With whole numbers added, in order.
    pub fn wholes(self, values: impl IntoIterator<Item = u64>) -> Self {
        values.into_iter().fold(self, Self::whole)
    }

    /// With numbers added, in order.
    pub fn numbers(self, values: impl IntoIterator<Item = f32>) -> Self {
        // The odd offset keeps round numbers away from the points where rounding flips.
        let rounded = |value: f32| (f64::from(value) * 256.0 + 0.37).floor() as i64 as u64;
        self.wholes(values.into_iter().map(rounded))
    }

    /// With a transform added.
    pub fn transform(self, transform: Affine3A) -> Self {
        self.numbers(transform.to_cols_array())
    }

    pub(super) fn shape(self, shape: &Shape) -> Self {
        let solid = |kind, points: &[Vec3]| {
            self.whole(kind)
                .numbers(points.iter().flat_map(Vec3::to_array))
        };
        let flat = |kind, points: &[Vec2]| {
            self.whole(kind)
                .numbers(points.iter().flat_map(Vec2::to_array))
        };
        match shape {
            Shape::Box { half_size } => solid(0, &[*half_size]),
            &Shape::Capsule { radius, half_shaft } => self.whole(1).numbers([radius, half_shaft]),
            &Shape::Cylinder {
                radius,
                half_height,
            } => self.whole(2).numbers([radius, half_height]),
            Shape::Convex(hull) => solid(3, &hull.points),
            Shape::Mesh { corners, two_sided } => solid(4, corners).whole((*two_sided).into()),
            Shape::HeightMap { width, heights } => self
                .wholes([5, *width as u64])
                .numbers(heights.iter().copied()),
            Shape::HalfSpace { normal, distance } => solid(6, &[*normal]).numbers([*distance]),
            Shape::Polygon(points) => flat(7, points),
            Shape::Segments(ends) => flat(8, ends),
            &Shape::Stadium { radius, half_shaft } => self.whole(9).numbers([radius, half_shaft]),
        }
    }
}
