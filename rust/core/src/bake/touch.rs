//! Where to ask a physics engine whether it collides with a shape.

use glam::{Vec2, Vec3};

use super::{Collider, Shape};

/// Half the side of a box. It grows far from the origin, where positions are coarse.
const REACH: f32 = 0.05;
const REACH_BY_DISTANCE: f32 = 1e-5;

/// Small boxes that touch `collider`, by their least and greatest corners in the world. One has
/// its middle on each side of a face, since engines overlook a face from behind. Empty for a shape
/// with nothing to touch.
pub fn boxes_touching(collider: &Collider) -> Vec<[Vec3; 2]> {
    let Some((point, normal)) = point_on(&collider.shape) else {
        return Vec::new();
    };
    let point = collider.transform.transform_point3(point);
    let normal = collider.transform.matrix3.inverse().transpose() * normal;
    let reach = REACH + point.abs().max_element() * REACH_BY_DISTANCE;
    let aside = normal.normalize_or_zero() * reach / 2.0;
    let mut middles = vec![point + aside, point - aside];
    middles.dedup();
    middles.retain(|middle| middle.is_finite());
    let around = |middle: Vec3| [middle - reach, middle + reach];
    middles.into_iter().map(around).collect()
}

/// A point inside a solid, with no normal; or one on a surface, with the normal there.
fn point_on(shape: &Shape) -> Option<(Vec3, Vec3)> {
    let lift = |point: Vec2| Vec3::new(point.x, 0.0, point.y);
    let inside = match shape {
        Shape::Box { .. }
        | Shape::Capsule { .. }
        | Shape::Cylinder { .. }
        | Shape::Stadium { .. } => Vec3::ZERO,
        Shape::Convex(hull) => hull.points.iter().sum::<Vec3>() / hull.points.len() as f32,
        Shape::Polygon(points) => lift(points.iter().sum::<Vec2>() / points.len() as f32),
        Shape::Segments(ends) => lift(ends.first()?.midpoint(*ends.get(1)?)),
        &Shape::HalfSpace { normal, distance } => return Some((normal * distance, normal)),
        Shape::Mesh { corners, .. } => return on_largest(corners.as_chunks().0.iter().copied()),
        Shape::HeightMap { width, heights } => return on_height_map(*width, heights),
    };
    Some((inside, Vec3::ZERO))
}

/// Engines drop slivers, and never the largest triangle.
fn on_largest(triangles: impl Iterator<Item = [Vec3; 3]>) -> Option<(Vec3, Vec3)> {
    triangles
        .map(|[a, b, c]| ((a + b + c) / 3.0, (b - a).cross(c - a)))
        .filter(|(_, normal)| normal.length_squared().is_normal())
        .max_by(|a, b| a.1.length_squared().total_cmp(&b.1.length_squared()))
}

/// On the edge of the first square that is no hole: engines cut squares along either diagonal.
fn on_height_map(width: usize, heights: &[f32]) -> Option<(Vec3, Vec3)> {
    let depth = heights.len().checked_div(width)?;
    let middle = (Vec2::new(width as f32, depth as f32) - 1.0) / 2.0;
    let corner = |x: usize, z: usize| {
        let height = heights[z * width + x];
        Vec3::new(x as f32 - middle.x, height, z as f32 - middle.y)
    };
    let squares = (1..depth).flat_map(|z| (1..width).map(move |x| (x, z)));
    squares
        .map(|(x, z)| [(x - 1, z - 1), (x, z - 1), (x - 1, z), (x, z)].map(|(x, z)| corner(x, z)))
        .find(|corners| corners.iter().all(|at| at.length_squared().is_finite()))
        .map(|[a, b, ..]| (a.midpoint(b), Vec3::Y))
}
