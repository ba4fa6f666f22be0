use std::sync::{Arc, OnceLock};

use glam::{Affine3A, DVec3, Vec2, Vec3};

use super::faces::Placed;
use super::hull;
use crate::grid::{Frame, Rect};

/// A collision shape in its own space. Flat shapes lie in the plane y = 0, with their y along z.
#[derive(Clone, Debug)]
pub enum Shape {
    Box {
        half_size: Vec3,
    },
    /// Upright. With no `half_shaft` it is a sphere.
    Capsule {
        radius: f32,
        half_shaft: f32,
    },
    /// Upright.
    Cylinder {
        radius: f32,
        half_height: f32,
    },
    Convex(Hull),
    /// Three corners for each triangle, clockwise as seen from its front.
    Mesh {
        corners: Vec<Vec3>,
        two_sided: bool,
    },
    /// Rows of `width` heights, one unit apart and centred on the origin. NaN makes a hole.
    HeightMap {
        width: usize,
        heights: Vec<f32>,
    },
    /// All points whose dot product with `normal` is at most `distance`.
    HalfSpace {
        normal: Vec3,
        distance: f32,
    },
    /// Flat, convex and filled.
    Polygon(Vec<Vec2>),
    /// Flat: two ends for each line.
    Segments(Vec<Vec2>),
    /// A flat capsule along z. With no `half_shaft` it is a circle.
    Stadium {
        radius: f32,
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
    pub shape: Arc<Shape>,
    pub transform: Affine3A,
}

impl Collider {
    pub fn new(shape: Shape, transform: Affine3A) -> Self {
        Self {
            shape: Arc::new(shape),
            transform,
        }
    }
}

/// The least and greatest corner of a box round `colliders`, in the cell space of `space`.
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
