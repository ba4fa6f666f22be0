//! The engine's bodies, 2D or 3D, in the core's terms.

use glam::{Vec2, Vec3, vec2, vec3};
use godot::classes::{
    CharacterBody2D, CharacterBody3D, RigidBody2D, RigidBody3D, character_body_2d,
};
use godot::prelude::*;

use crate::space::{from_2d, from_3d, to_2d, to_3d};
use crate::spatial::Spatial;

/// The parent of a follower. It outlives the follower's stay in the tree.
#[derive(Clone)]
pub struct Body {
    node: Spatial,
    pub kind: BodyKind,
}

/// The same node, by what physics does for it.
#[derive(Clone)]
pub enum BodyKind {
    Character2D(Gd<CharacterBody2D>),
    Character3D(Gd<CharacterBody3D>),
    Rigid2D(Gd<RigidBody2D>),
    Rigid3D(Gd<RigidBody3D>),
    /// It can only be placed.
    Plain,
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
        let node =
            Spatial::of(parent.clone()).filter(|node| matches!(node, Spatial::D2(_)) == is_2d)?;
        let kind = match_class! { parent.clone(),
            body @ CharacterBody2D => BodyKind::Character2D(body),
            body @ CharacterBody3D => BodyKind::Character3D(body),
            body @ RigidBody2D => BodyKind::Rigid2D(body),
            body @ RigidBody3D => BodyKind::Rigid3D(body),
            _ => BodyKind::Plain,
        };
        // A follower that has been dropped into a level must not carry the level off.
        let is_grid =
            |node: &Gd<Node>| node.is_class("AStarGrid") || node.is_class("AStarGridNode2D");
        let is_level = || {
            is_grid(&parent)
                || parent
                    .get_children()
                    .iter_shared()
                    .any(|child| is_grid(&child))
        };
        (!matches!(kind, BodyKind::Plain) || !is_level()).then_some(Self { node, kind })
    }

    pub fn spatial(&self) -> Spatial {
        self.node.clone()
    }

    pub fn id(&self) -> InstanceId {
        self.node.id()
    }

    pub fn is_plain(&self) -> bool {
        matches!(self.kind, BodyKind::Plain)
    }

    pub fn pose(&self) -> Pose {
        Pose::of(&self.node)
    }

    /// A script may hear of this, and do anything.
    pub fn set_pose(&mut self, pose: Pose) {
        match (&mut self.node, pose) {
            (Spatial::D2(body), Pose::D2(to)) => body.set_global_transform(to),
            (Spatial::D3(body), Pose::D3(to)) => body.set_global_transform(to),
            _ => {}
        }
    }

    /// For a body that is placed. A rigid one would go that way a second time.
    pub fn show_velocity(&mut self, velocity: Vec3) {
        match &mut self.kind {
            BodyKind::Character2D(body) => body.set_velocity(to_2d(velocity)),
            BodyKind::Character3D(body) => body.set_velocity(to_3d(velocity)),
            BodyKind::Rigid2D(body) => body.set_linear_velocity(Vector2::ZERO),
            BodyKind::Rigid3D(body) => body.set_linear_velocity(Vector3::ZERO),
            BodyKind::Plain => {}
        }
    }

    /// Of the moving floor that it stands on.
    pub fn floor_velocity(&self) -> Vec3 {
        match &self.kind {
            BodyKind::Character3D(body) => from_3d(body.get_platform_velocity()),
            _ => Vec3::ZERO,
        }
    }

    /// Has `is_on_floor()` say no, which only a slide can. The body must be put in its place afterwards.
    pub fn leave_floor(&mut self) {
        if let BodyKind::Character3D(body) = &mut self.kind
            && body.is_on_floor()
        {
            let velocity = body.get_velocity();
            body.set_velocity(Vector3::UP);
            body.move_and_slide();
            if body.is_instance_valid() {
                body.set_velocity(velocity);
            }
        }
    }

    /// Adds to the vertical speed of a body that has one.
    pub fn toss(&mut self, speed: f32) {
        let up = Vector3::UP * speed;
        match &mut self.kind {
            BodyKind::Character3D(body) => {
                let velocity = body.get_velocity();
                body.set_velocity(velocity + up);
            }
            BodyKind::Rigid3D(body) => {
                let velocity = body.get_linear_velocity();
                body.set_linear_velocity(velocity + up);
            }
            _ => {}
        }
    }

    /// Seen from above, no wall is a floor, and a grounded body would stick to the lower ones.
    pub fn prepare_to_slide(&mut self) {
        if let BodyKind::Character2D(body) = &mut self.kind {
            body.set_motion_mode(character_body_2d::MotionMode::FLOATING);
        }
    }
}

impl Pose {
    /// The node must be in the tree.
    pub fn of(node: &Spatial) -> Self {
        match node {
            Spatial::D2(node) => Self::D2(node.get_global_transform()),
            Spatial::D3(node) => Self::D3(node.get_global_transform()),
        }
    }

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
