//! The engine's bodies, 2D or 3D, in the core's terms.

use glam::{Vec2, Vec3, vec2, vec3};
use godot::classes::{CharacterBody2D, CharacterBody3D, character_body_2d};
use godot::prelude::*;

use crate::space::{from_2d, from_3d, to_2d, to_3d};
use crate::spatial::Spatial;

/// The parent of a follower. It outlives the follower's stay in the tree.
#[derive(Clone)]
pub enum Body {
    D2(Gd<CharacterBody2D>),
    D3(Gd<CharacterBody3D>),
}

/// Where a body is and which way it faces.
#[derive(Clone, Copy)]
pub enum Pose {
    D2(Transform2D),
    D3(Transform3D),
}

impl Body {
    pub fn parent_of(follower: &Gd<Node>, is_2d: bool) -> Option<Self> {
        let parent = follower.get_parent()?;
        match is_2d {
            true => parent.try_cast().ok().map(Self::D2),
            false => parent.try_cast().ok().map(Self::D3),
        }
    }

    pub fn spatial(&self) -> Spatial {
        match self {
            Self::D2(body) => Spatial::D2(body.clone().upcast()),
            Self::D3(body) => Spatial::D3(body.clone().upcast()),
        }
    }

    pub fn id(&self) -> InstanceId {
        match self {
            Self::D2(body) => body.instance_id_unchecked(),
            Self::D3(body) => body.instance_id_unchecked(),
        }
    }

    pub fn pose(&self) -> Pose {
        match self {
            Self::D2(body) => Pose::D2(body.get_global_transform()),
            Self::D3(body) => Pose::D3(body.get_global_transform()),
        }
    }

    /// A script may hear of this, and do anything.
    pub fn set_pose(&mut self, pose: Pose) {
        match (self, pose) {
            (Self::D2(body), Pose::D2(to)) => body.set_global_transform(to),
            (Self::D3(body), Pose::D3(to)) => body.set_global_transform(to),
            _ => {}
        }
    }

    pub fn set_velocity(&mut self, velocity: Vec3) {
        match self {
            Self::D2(body) => body.set_velocity(to_2d(velocity)),
            Self::D3(body) => body.set_velocity(to_3d(velocity)),
        }
    }

    /// Seen from above, no wall is a floor, and a grounded body would stick to the lower ones.
    pub fn prepare_to_slide(&mut self) {
        if let Self::D2(body) = self {
            body.set_motion_mode(character_body_2d::MotionMode::FLOATING);
        }
    }
}

impl Pose {
    pub fn origin(self) -> Vec3 {
        match self {
            Self::D2(pose) => from_2d(pose.origin),
            Self::D3(pose) => from_3d(pose.origin),
        }
    }

    pub fn at(self, origin: Vec3) -> Self {
        match self {
            Self::D2(pose) => Self::D2(Transform2D::from_cols(pose.a, pose.b, to_2d(origin))),
            Self::D3(pose) => Self::D3(Transform3D::new(pose.basis, to_3d(origin))),
        }
    }

    /// The unit direction that it faces, seen from above: +X in 2D, and in 3D -Z or a model's +Z.
    pub fn front(self, model_front: bool) -> Vec2 {
        let front = match self {
            Self::D2(pose) => vec2(pose.a.x, pose.a.y),
            Self::D3(pose) => {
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
            Self::D2(_) => Vector2::new(forward, right),
            Self::D3(_) => Vector2::new(right, forward),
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
            Self::D2(pose) => {
                let [a, b] = [pose.a, pose.b].map(|column| to_2d(axis(from_2d(column))));
                Self::D2(Transform2D::from_cols(a, b, pose.origin))
            }
            Self::D3(Transform3D { basis, origin }) => {
                let columns = [basis.col_a(), basis.col_b(), basis.col_c()];
                let [a, b, c] = columns.map(|column| to_3d(axis(from_3d(column))));
                Self::D3(Transform3D::new(Basis::from_cols(a, b, c), origin))
            }
        }
    }
}
