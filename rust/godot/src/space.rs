//! All that differs between 2D and 3D. The core works in 3D, where a 2D point (x, y) is (x, 0, y).

use glam::{Affine3A, IVec2, Vec3};
use godot::meta::PackedElement;
use godot::prelude::*;
use gridwalk::grid::Rect;

pub trait Space: 'static {
    type Vector: Copy + PackedElement + ToGodot + FromGodot;
    /// `Aabb` or `Rect2`.
    type Bounds: Copy + ToGodot;
    /// `Node3D` or `Node2D`.
    type Node: Inherits<Node> + Inherits<Object>;

    fn to_core(vector: Self::Vector) -> Vec3;
    fn to_godot(point: Vec3) -> Self::Vector;
    /// The lowest and highest corner.
    fn bounds_to_core(bounds: Self::Bounds) -> [Vec3; 2];
    fn bounds_to_godot(corners: [Vec3; 2]) -> Self::Bounds;
    /// The global transform, or the node's own while it is outside the tree.
    fn transform(node: &Self::Node) -> Affine3A;

    fn pack(points: &[Vec3]) -> PackedArray<Self::Vector> {
        points.iter().map(|&point| Self::to_godot(point)).collect()
    }

    fn unpack(points: &PackedArray<Self::Vector>) -> Vec<Vec3> {
        points
            .as_slice()
            .iter()
            .map(|&point| Self::to_core(point))
            .collect()
    }
}

pub struct Dim3;

impl Space for Dim3 {
    type Vector = Vector3;
    type Bounds = Aabb;
    type Node = Node3D;

    fn to_core(vector: Vector3) -> Vec3 {
        Vec3::new(vector.x, vector.y, vector.z)
    }

    fn to_godot(point: Vec3) -> Vector3 {
        Vector3::new(point.x, point.y, point.z)
    }

    fn bounds_to_core(bounds: Aabb) -> [Vec3; 2] {
        ordered(Self::to_core(bounds.position), Self::to_core(bounds.size))
    }

    fn bounds_to_godot([low, high]: [Vec3; 2]) -> Aabb {
        Aabb::new(Self::to_godot(low), Self::to_godot(high - low))
    }

    fn transform(node: &Node3D) -> Affine3A {
        lift_3d(if node.is_inside_tree() {
            node.get_global_transform()
        } else {
            node.get_transform()
        })
    }
}

pub struct Dim2;

impl Space for Dim2 {
    type Vector = Vector2;
    type Bounds = Rect2;
    type Node = Node2D;

    fn to_core(vector: Vector2) -> Vec3 {
        Vec3::new(vector.x, 0.0, vector.y)
    }

    fn to_godot(point: Vec3) -> Vector2 {
        Vector2::new(point.x, point.z)
    }

    fn bounds_to_core(bounds: Rect2) -> [Vec3; 2] {
        ordered(Self::to_core(bounds.position), Self::to_core(bounds.size))
    }

    fn bounds_to_godot([low, high]: [Vec3; 2]) -> Rect2 {
        Rect2::new(Self::to_godot(low), Self::to_godot(high - low))
    }

    fn transform(node: &Node2D) -> Affine3A {
        lift_2d(if node.is_inside_tree() {
            node.get_global_transform()
        } else {
            node.get_transform()
        })
    }
}

pub fn lift_3d(transform: Transform3D) -> Affine3A {
    let [x, y, z] = transform.basis.to_cols();
    Affine3A::from_cols_array_2d(&[x, y, z, transform.origin].map(|v| v.to_array()))
}

pub fn lift_2d(Transform2D { a, b, origin }: Transform2D) -> Affine3A {
    let [x, z, origin] = [a, b, origin].map(|v| [v.x, 0.0, v.y]);
    Affine3A::from_cols_array_2d(&[x, [0.0, 1.0, 0.0], z, origin])
}

/// Keeps NaN, which `min` and `max` would drop, so that callers can refuse it.
fn ordered(position: Vec3, size: Vec3) -> [Vec3; 2] {
    let low = position + size.min(Vec3::ZERO);
    [low, low + size.abs()]
}

pub fn cell_to_core(cell: Vector2i) -> IVec2 {
    IVec2::new(cell.x, cell.y)
}

pub fn cell_to_godot(cell: IVec2) -> Vector2i {
    Vector2i::new(cell.x, cell.y)
}

pub fn rect_to_core(rect: Rect2i) -> Rect {
    Rect::new(cell_to_core(rect.position), cell_to_core(rect.size))
}

pub fn rect_to_godot(rect: Rect) -> Rect2i {
    Rect2i::new(cell_to_godot(rect.min), cell_to_godot(rect.size()))
}

/// Further out, an `f32` cannot tell one step from the next.
pub const WORLD_LIMIT: f32 = 1e9;

pub fn from_2d(point: Vector2) -> Vec3 {
    Dim2::to_core(point)
}

pub fn from_3d(point: Vector3) -> Vec3 {
    Dim3::to_core(point)
}

pub fn to_2d(point: Vec3) -> Vector2 {
    Dim2::to_godot(point)
}

pub fn to_3d(point: Vec3) -> Vector3 {
    Dim3::to_godot(point)
}

pub fn is_in_world(point: Vec3) -> bool {
    point.abs().cmple(Vec3::splat(WORLD_LIMIT)).all()
}
