//! The engine's bodies, 2D or 3D, in the core's terms.

use glam::{Vec2, Vec3, vec2, vec3};
use godot::classes::collision_object_3d::DisableMode;
use godot::classes::node::ProcessMode;
use godot::classes::{CharacterBody2D, CharacterBody3D, Node2D, Node3D, character_body_2d};
use godot::prelude::*;

use crate::space::{Dim2, Dim3, Space};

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

/// Any node that has a place.
#[derive(Clone)]
pub enum Spatial {
    Flat(Gd<Node2D>),
    Solid(Gd<Node3D>),
}

impl Spatial {
    pub fn of(node: Gd<Node>) -> Option<Self> {
        match node.try_cast::<Node3D>() {
            Ok(node) => Some(Self::Solid(node)),
            Err(node) => node.try_cast::<Node2D>().ok().map(Self::Flat),
        }
    }

    /// `None` once the node is freed, out of the tree or nowhere.
    pub fn origin(&self) -> Option<Vec3> {
        match self {
            Self::Flat(node) => (node.is_instance_valid() && node.is_inside_tree())
                .then(|| from_2d(node.get_global_position())),
            Self::Solid(node) => (node.is_instance_valid() && node.is_inside_tree())
                .then(|| from_3d(node.get_global_position())),
        }
        .filter(|&point| is_in_world(point))
    }

    /// Whether disabling the node has taken it out of the physics world. It must be in the tree.
    pub fn is_disabled(&self) -> bool {
        let node: Gd<Node> = match self.clone() {
            Self::Flat(node) => node.upcast(),
            Self::Solid(node) => node.upcast(),
        };
        // A paused node cannot process either, but stays where it is.
        let is_off = || {
            let lineage = std::iter::successors(Some(node.clone()), |node| node.get_parent());
            let mut modes = lineage.map(|node| node.get_process_mode());
            modes.find(|&mode| mode != ProcessMode::INHERIT) == Some(ProcessMode::DISABLED)
        };
        let is_removed = || node.get("disable_mode") == DisableMode::REMOVE.to_variant();
        !node.can_process() && is_off() && is_removed()
    }

    /// The `World2D` or `World3D`. The node must be in the tree.
    pub fn world(&self) -> Option<InstanceId> {
        match self {
            Self::Flat(node) => Some(node.get_world_2d()?.instance_id()),
            Self::Solid(node) => Some(node.get_world_3d()?.instance_id()),
        }
    }
}

/// The parent of a follower. It outlives the follower's stay in the tree.
#[derive(Clone)]
pub enum Body {
    Flat(Gd<CharacterBody2D>),
    Solid(Gd<CharacterBody3D>),
}

/// Where a body is and which way it faces.
#[derive(Clone, Copy)]
pub enum Pose {
    Flat(Transform2D),
    Solid(Transform3D),
}

impl Body {
    pub fn parent_of(follower: &Gd<Node>, flat: bool) -> Option<Self> {
        let parent = follower.get_parent()?;
        match flat {
            true => parent.try_cast().ok().map(Self::Flat),
            false => parent.try_cast().ok().map(Self::Solid),
        }
    }

    pub fn spatial(&self) -> Spatial {
        match self {
            Self::Flat(body) => Spatial::Flat(body.clone().upcast()),
            Self::Solid(body) => Spatial::Solid(body.clone().upcast()),
        }
    }

    pub fn id(&self) -> InstanceId {
        match self {
            Self::Flat(body) => body.instance_id_unchecked(),
            Self::Solid(body) => body.instance_id_unchecked(),
        }
    }

    pub fn pose(&self) -> Pose {
        match self {
            Self::Flat(body) => Pose::Flat(body.get_global_transform()),
            Self::Solid(body) => Pose::Solid(body.get_global_transform()),
        }
    }

    /// A script may hear of this, and do anything.
    pub fn set_pose(&mut self, pose: Pose) {
        match (self, pose) {
            (Self::Flat(body), Pose::Flat(to)) => body.set_global_transform(to),
            (Self::Solid(body), Pose::Solid(to)) => body.set_global_transform(to),
            _ => {}
        }
    }

    pub fn set_velocity(&mut self, velocity: Vec3) {
        match self {
            Self::Flat(body) => body.set_velocity(to_2d(velocity)),
            Self::Solid(body) => body.set_velocity(to_3d(velocity)),
        }
    }

    /// Seen from above, no wall is a floor, and a grounded body would stick to the lower ones.
    pub fn prepare_to_slide(&mut self) {
        if let Self::Flat(body) = self {
            body.set_motion_mode(character_body_2d::MotionMode::FLOATING);
        }
    }
}

impl Pose {
    pub fn origin(self) -> Vec3 {
        match self {
            Self::Flat(pose) => from_2d(pose.origin),
            Self::Solid(pose) => from_3d(pose.origin),
        }
    }

    pub fn at(self, origin: Vec3) -> Self {
        match self {
            Self::Flat(pose) => Self::Flat(Transform2D::from_cols(pose.a, pose.b, to_2d(origin))),
            Self::Solid(pose) => Self::Solid(Transform3D::new(pose.basis, to_3d(origin))),
        }
    }

    /// The unit direction that it faces, seen from above: +X in 2D, and in 3D -Z or a model's +Z.
    pub fn front(self, model_front: bool) -> Vec2 {
        let front = match self {
            Self::Flat(pose) => vec2(pose.a.x, pose.a.y),
            Self::Solid(pose) => {
                let back = pose.basis.col_c();
                vec2(back.x, back.z) * if model_front { 1.0 } else { -1.0 }
            }
        };
        front.normalize_or(Vec2::X)
    }

    /// `vector` as an animation wants it: the body's own axes in 2D, right and forward in 3D.
    pub fn to_local(self, vector: Vec2, model_front: bool) -> Vector2 {
        let front = self.front(model_front);
        let (forward, right) = (front.dot(vector), front.perp_dot(vector));
        match self {
            Self::Flat(_) => Vector2::new(forward, right),
            Self::Solid(_) => Vector2::new(right, forward),
        }
    }

    /// Turned about the vertical by `angle`, from +x towards +z.
    pub fn turned(self, angle: f32) -> Self {
        let turn = Vec2::from_angle(angle);
        // Rounding would otherwise grow or shrink a body over thousands of turns.
        let axis = |axis: Vec3| {
            let flat = turn.rotate(vec2(axis.x, axis.z));
            let turned = vec3(flat.x, axis.y, flat.y);
            let excess = turned.length_squared() - 1.0;
            if excess.abs() < 1e-4 {
                turned * (1.0 - excess / 2.0)
            } else {
                turned
            }
        };
        match self {
            Self::Flat(pose) => {
                let [a, b] = [pose.a, pose.b].map(|column| to_2d(axis(from_2d(column))));
                Self::Flat(Transform2D::from_cols(a, b, pose.origin))
            }
            Self::Solid(Transform3D { basis, origin }) => {
                let columns = [basis.col_a(), basis.col_b(), basis.col_c()];
                let [a, b, c] = columns.map(|column| to_3d(axis(from_3d(column))));
                Self::Solid(Transform3D::new(Basis::from_cols(a, b, c), origin))
            }
        }
    }
}
