//! Measures a body from its colliders.

use glam::{Mat2, Vec2, Vec3, Vec3Swizzles};
use godot::classes::{BoxShape3D, ConcavePolygonShape3D, SeparationRayShape3D};
use godot::classes::{
    CapsuleShape2D, CapsuleShape3D, CircleShape2D, CollisionObject2D, CollisionObject3D,
    ConvexPolygonShape2D, ConvexPolygonShape3D, CylinderShape3D, Shape2D, Shape3D, SphereShape3D,
};
use godot::prelude::*;
use gridwalk::follow::TargetShape;

use crate::space::{from_2d, from_3d};
use crate::spatial::Spatial;

/// The upright cylinder that holds a body.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct BodySize {
    /// From the body's origin to the middle of its underside.
    pub to_feet: Vec3,
    pub radius: f32,
    pub height: f32,
    /// When its outline from above is a box: from the middle to two sides.
    pub half_box: Option<Mat2>,
}

/// A point of a shape, and how far the shape reaches past it.
#[derive(Clone, Copy)]
struct Bulge {
    at: Vec3,
    sideways: f32,
    vertically: f32,
}

impl BodySize {
    /// `None` for a node with no collider. One that `turns` sweeps a circle around its origin.
    pub fn measure(node: &Spatial, turns: bool) -> Option<Self> {
        Self::around(&colliders_of(node)?.concat(), turns)
    }

    /// The outline of a chased node, and the way from its origin to its feet.
    pub fn outline(node: &Spatial) -> Option<(TargetShape, Vec3)> {
        let colliders = colliders_of(node)?;
        let size = Self::around(&colliders.concat(), false)?;
        let mut shape = TargetShape::default();
        shape.height = size.height;
        for bulges in colliders {
            let points = Vec::from_iter(bulges.iter().map(|bulge| (bulge.at - size.to_feet).xz()));
            shape.add_part(&points, bulges.first().map_or(0.0, |bulge| bulge.sideways));
        }
        Some((shape, size.to_feet))
    }

    fn around(bulges: &[Bulge], turns: bool) -> Option<Self> {
        let extent = |bulge: &Bulge| Vec3::new(bulge.sideways, bulge.vertically, bulge.sideways);
        let low = bulges.iter().map(|b| b.at - extent(b)).reduce(Vec3::min)?;
        let high = bulges.iter().map(|b| b.at + extent(b)).reduce(Vec3::max)?;
        let to_feet = if turns {
            Vec3::ZERO
        } else {
            low.midpoint(high)
        }
        .with_y(low.y);
        let reach = |bulge: &Bulge| bulge.at.xz().distance(to_feet.xz()) + bulge.sideways;
        let radius = bulges.iter().map(reach).fold(0.0, f32::max);
        (radius.is_normal() && (high - low).is_finite()).then_some(Self {
            to_feet,
            radius,
            height: (high.y - low.y).max(radius),
            half_box: half_box(bulges, to_feet.xz(), radius).filter(|_| !turns),
        })
    }

    /// A box whose corners would stick out of the circle stays a box, `radius` to its far sides.
    pub fn with_radius(self, radius: f32) -> Self {
        let scaled = |axes: Mat2| axes * (radius / axes.x_axis.length().max(axes.y_axis.length()));
        Self {
            radius,
            half_box: self.half_box.filter(|_| radius < self.radius).map(scaled),
            ..self
        }
    }
}

fn half_box(bulges: &[Bulge], middle: Vec2, radius: f32) -> Option<Mat2> {
    let mut corners = bulges.iter().map(|bulge| bulge.at.xz() - middle);
    let is_on_diagonal = |a: Vec2, b: Vec2| a.distance(b).min(a.distance(-b)) < radius * 1e-3;
    let first = corners.next()?;
    let second = corners.find(|&corner| !is_on_diagonal(corner, first))?;
    let is_box = corners
        .all(|corner| is_on_diagonal(corner, first) || is_on_diagonal(corner, second))
        && bulges.iter().all(|bulge| bulge.sideways == 0.0);
    is_box.then(|| Mat2::from_cols(first + second, first - second) / 2.0)
}

/// The enabled shapes of a body of either dimension, each placed relative to the body's origin.
macro_rules! placed_shapes {
    ($body:ident) => {{
        let pose = match $body.is_inside_tree() {
            true => $body.get_global_transform(),
            false => $body.get_transform(),
        };
        let owners = $body.clone().get_shape_owners().to_vec();
        (owners.into_iter().map(|owner| owner as u32))
            .filter(|&owner| !$body.is_shape_owner_disabled(owner))
            .flat_map(move |owner| {
                let place =
                    (pose * $body.shape_owner_get_transform(owner)).translated(-pose.origin);
                (0..$body.shape_owner_get_shape_count(owner))
                    .filter_map(move |index| $body.shape_owner_get_shape(owner, index))
                    .map(move |shape| (shape, place))
            })
    }};
}

/// One list for each shape.
fn colliders_of(node: &Spatial) -> Option<Vec<Vec<Bulge>>> {
    Some(match node.clone() {
        Spatial::D2(node) => bulges_2d(&node.try_cast().ok()?),
        Spatial::D3(node) => bulges_3d(&node.try_cast().ok()?),
    })
}

fn bulges_2d(body: &Gd<CollisionObject2D>) -> Vec<Vec<Bulge>> {
    let mut bulges = Vec::new();
    for (shape, place) in placed_shapes!(body) {
        let scale = place.a.length().max(place.b.length());
        let (points, rounding) = outline_2d(shape);
        bulges.push(Vec::from_iter(points.into_iter().map(|point| Bulge {
            at: from_2d(place * point),
            sideways: rounding * scale,
            vertically: 0.0,
        })));
    }
    bulges
}

fn outline_2d(shape: Gd<Shape2D>) -> (Vec<Vector2>, f32) {
    match_class! { shape,
        circle @ CircleShape2D => (vec![Vector2::ZERO], circle.get_radius()),
        capsule @ CapsuleShape2D => {
            let end = Vector2::DOWN * (capsule.get_height() / 2.0 - capsule.get_radius());
            (vec![end, -end], capsule.get_radius())
        },
        polygon @ ConvexPolygonShape2D => (polygon.get_points().to_vec(), 0.0),
        other => {
            let rect = other.get_rect();
            let corner = |x, y| rect.position + rect.size * Vector2::new(x, y);
            (vec![corner(0.0, 0.0), corner(0.0, 1.0), corner(1.0, 0.0), corner(1.0, 1.0)], 0.0)
        },
    }
}

fn bulges_3d(body: &Gd<CollisionObject3D>) -> Vec<Vec<Bulge>> {
    let mut bulges = Vec::new();
    for (shape, place) in placed_shapes!(body) {
        let (across, up) = (place.basis.col_a(), from_3d(place.basis.col_b()));
        let lean = up.normalize_or_zero().xz().length();
        let (points, sideways, vertically) = outline_3d(shape, lean);
        bulges.push(Vec::from_iter(points.into_iter().map(|point| Bulge {
            at: from_3d(place * point),
            sideways: sideways * across.length(),
            vertically: vertically * up.length(),
        })));
    }
    bulges
}

/// A height map or a boundless plane has no outline. `lean` is the sine of the shape's tilt.
fn outline_3d(shape: Gd<Shape3D>, lean: f32) -> (Vec<Vector3>, f32, f32) {
    let ends = |half: f32| vec![Vector3::UP * half, Vector3::DOWN * half];
    match_class! { shape,
        capsule @ CapsuleShape3D => {
            let radius = capsule.get_radius();
            (ends(capsule.get_height() / 2.0 - radius), radius, radius)
        },
        sphere @ SphereShape3D => (vec![Vector3::ZERO], sphere.get_radius(), sphere.get_radius()),
        cylinder @ CylinderShape3D => {
            let radius = cylinder.get_radius();
            (ends(cylinder.get_height() / 2.0), radius, radius * lean)
        },
        cuboid @ BoxShape3D => {
            let bounds = Aabb::new(-cuboid.get_size() / 2.0, cuboid.get_size());
            ((0..8).map(|corner| bounds.get_corner(corner)).collect(), 0.0, 0.0)
        },
        hull @ ConvexPolygonShape3D => (hull.get_points().to_vec(), 0.0, 0.0),
        mesh @ ConcavePolygonShape3D => (mesh.get_faces().to_vec(), 0.0, 0.0),
        ray @ SeparationRayShape3D => (vec![Vector3::BACK * ray.get_length()], 0.0, 0.0),
        _ => (Vec::new(), 0.0, 0.0),
    }
}
