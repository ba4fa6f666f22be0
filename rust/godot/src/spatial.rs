//! A node that has a place, in either dimension.

use glam::{Affine3A, Vec3};
use godot::classes::collision_object_3d::DisableMode;
use godot::classes::node::ProcessMode;
use godot::prelude::*;

use crate::space::{Dim2, Dim3, Space, from_2d, from_3d, is_in_world};

#[derive(Clone)]
pub enum Spatial {
    D2(Gd<Node2D>),
    D3(Gd<Node3D>),
}

impl Spatial {
    pub fn of(node: Gd<Node>) -> Option<Self> {
        match node.try_cast::<Node3D>() {
            Ok(node) => Some(Self::D3(node)),
            Err(node) => node.try_cast::<Node2D>().ok().map(Self::D2),
        }
    }

    pub fn node(&self) -> &Node {
        match self {
            Self::D2(node) => node,
            Self::D3(node) => node,
        }
    }

    pub fn id(&self) -> InstanceId {
        match self {
            Self::D2(node) => node.instance_id_unchecked(),
            Self::D3(node) => node.instance_id_unchecked(),
        }
    }

    pub fn to_node(&self) -> Gd<Node> {
        match self.clone() {
            Self::D2(node) => node.upcast(),
            Self::D3(node) => node.upcast(),
        }
    }

    /// See [`Space::transform`].
    pub fn transform(&self) -> Affine3A {
        match self {
            Self::D2(node) => Dim2::transform(node),
            Self::D3(node) => Dim3::transform(node),
        }
    }

    /// `None` once the node is freed, out of the tree or nowhere.
    pub fn origin(&self) -> Option<Vec3> {
        (self.id().lookup_validity() && self.node().is_inside_tree()).then_some(())?;
        let origin = match self {
            Self::D2(node) => from_2d(node.get_global_position()),
            Self::D3(node) => from_3d(node.get_global_position()),
        };
        is_in_world(origin).then_some(origin)
    }

    /// Whether disabling the node has taken it out of the physics world. It must be in the tree.
    pub fn is_disabled(&self) -> bool {
        let is_removed = || self.node().get("disable_mode") == DisableMode::REMOVE.to_variant();
        !self.node().can_process() && has_disabled_mode(self.to_node()) && is_removed()
    }

    /// The `World2D` or `World3D`. The node must be in the tree.
    pub fn world(&self) -> Option<InstanceId> {
        match self {
            Self::D2(node) => Some(node.get_world_2d()?.instance_id()),
            Self::D3(node) => Some(node.get_world_3d()?.instance_id()),
        }
    }

    /// That world's physics space.
    pub fn space(&self) -> Option<Rid> {
        match self {
            Self::D2(node) => Some(node.get_world_2d()?.get_space()),
            Self::D3(node) => Some(node.get_world_3d()?.get_space()),
        }
    }
}

/// A paused node cannot process either, but unlike a disabled one it stays in the physics world.
pub fn has_disabled_mode(node: Gd<Node>) -> bool {
    let lineage = std::iter::successors(Some(node), |node| node.get_parent());
    let mut modes = lineage.map(|node| node.get_process_mode());
    modes.find(|&mode| mode != ProcessMode::INHERIT) == Some(ProcessMode::DISABLED)
}
