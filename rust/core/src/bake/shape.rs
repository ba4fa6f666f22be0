use std::sync::{Arc, OnceLock};

use glam::{Affine3A, DVec3, Vec2, Vec3};

use super::faces::Placed;
use super::hull;
use crate::grid::{Frame, Rect};

/// A collision shape in its own space. Flat shapes lie in the plane y = 0, with their y along z.
#[derive(Clone, Debug)]
pub enum Shape {
    /// Centred on the origin.
    Box {
        /// From the middle to a corner.
        half_size: Vec3,
    },
    /// Upright. With no `half_shaft` it is a sphere.
    Capsule {
        /// Of the shaft and both caps.
        radius: f32,
        /// From the middle to the centre of a cap.
        half_shaft: f32,
    },
    /// Upright.
    Cylinder {
        /// Seen from above.
        radius: f32,
        /// From the middle to the top.
        half_height: f32,
    },
    /// The smallest convex solid around some points.
    Convex(Hull),
    /// Three corners for each triangle, clockwise as seen from its front.
    Mesh {
        /// Of the triangles.
        corners: Vec<Vec3>,
        /// Whether the back of a face counts too.
        two_sided: bool,
    },
    /// Rows of `width` heights, one unit apart and centred on the origin. NaN makes a hole.
    HeightMap {
        /// How many heights make a row.
        width: usize,
        /// Row by row.
        heights: Vec<f32>,
    },
    /// All points whose dot product with `normal` is at most `distance`.
    HalfSpace {
        /// Points out of the solid.
        normal: Vec3,
        /// From the origin to the surface, along `normal`.
        distance: f32,
    },
    /// Flat, convex and filled.
    Polygon(Vec<Vec2>),
    /// Flat: two ends for each line.
    Segments(Vec<Vec2>),
    /// A flat capsule along z. With no `half_shaft` it is a circle.
    Stadium {
        /// Of both round ends.
        radius: f32,
        /// From the middle to the centre of a round end.
        half_shaft: f32,
    },
}

impl Shape {
    /// Flat, and centred on the origin.
    pub fn rectangle(half_size: Vec2) -> Self {
        let corners = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];
        Self::Polygon(corners.map(|corner| Vec2::from(corner) * half_size).into())
    }
}

/// The smallest convex solid round some points. Its faces are found when first needed.
#[derive(Clone, Debug)]
pub struct Hull {
    pub(super) points: Vec<Vec3>,
    triangles: OnceLock<Vec<[u32; 3]>>,
}

impl Hull {
    /// The hull of `points`.
    pub fn new(mut points: Vec<Vec3>) -> Self {
        points.retain(|point| point.is_finite());
        Self {
            points,
            triangles: OnceLock::new(),
        }
    }

    pub(super) fn triangles(&self) -> &[[u32; 3]] {
        self.triangles.get_or_init(|| {
            let points: Vec<DVec3> = self.points.iter().map(|point| point.as_dvec3()).collect();
            hull::triangles(&points)
        })
    }
}

/// A shape in the world.
#[derive(Clone, Debug)]
pub struct Collider {
    /// In its own space. Colliders may share it.
    pub shape: Arc<Shape>,
    /// From the shape's space to the world.
    pub transform: Affine3A,
}

impl Collider {
    /// A collider with a shape of its own.
    pub fn new(shape: Shape, transform: Affine3A) -> Self {
        Self {
            shape: Arc::new(shape),
            transform,
        }
    }
}

/// The least and greatest corner of a box around `colliders`, in the cell space of `space`.
/// Half-spaces have no bounds and are left out.
pub fn bounds_in(colliders: &[Collider], space: &Frame) -> Option<[Vec3; 2]> {
    let bounded = colliders
        .iter()
        .filter(|collider| !matches!(*collider.shape, Shape::HalfSpace { .. }));
    bounded
        .filter_map(|collider| Placed::new(collider, space, Rect::default(), [0.0; 2]))
        .flat_map(|placed| (0..placed.parts()).filter_map(move |part| placed.bounds(part)))
        .map(|corners| corners.map(|corner| corner.as_vec3()))
        .filter(|[min, max]| min.is_finite() && max.is_finite())
        .reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
}
