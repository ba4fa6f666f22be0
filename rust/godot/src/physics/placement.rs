use glam::Affine3A;
use godot::prelude::*;

/// A shape of a node, in the world.
#[derive(Clone, PartialEq)]
pub struct Placement {
    /// A physics shape or a mesh. `None` is a box of size 1.
    pub shape: Option<Gd<Resource>>,
    pub transform: Affine3A,
}
