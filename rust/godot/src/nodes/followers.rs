//! `PathFollower` and `PathFollower2D`.

use std::rc::Rc;

use godot::classes::notify::NodeNotification;
use godot::classes::{AnimationTree, Control};
use godot::prelude::*;
use gridwalk::follow::{Agent, Gait, Outcome, State};

use super::follower_handle::FollowerHandle;
use super::follower_properties::follower_with_properties;
use crate::follow::options::{self, Stored};
use crate::follow::{Follower, NO_BODY};
use crate::grid::GridQuery;

type QueryResource = Option<Gd<GridQuery>>;
type ControlNode = Option<Gd<Control>>;
type LookedAtNode = Option<Gd<Node>>;
type TreeNode = Option<Gd<AnimationTree>>;

mod in_3d {
    use super::*;
    use crate::space::{from_3d as to_core, to_3d as to_godot};

    type Point = Vector3;
    type Points = PackedVector3Array;
    type Target = Node3D;
    type GridNode = Option<Gd<crate::nodes::grid_3d::AStarGrid>>;
    type CameraNode = Option<Gd<godot::classes::Camera3D>>;
    type Graph = Option<Gd<godot::classes::AStar3D>>;

    follower_with_properties! {
        /// Moves its parent along paths, by orders or by a stick: a `CharacterBody3D`, a `RigidBody3D`
        /// or any other `Node3D`.
        ///
        /// Add it under the body and call `move_to()`. It finds the grid under the body, applies
        /// gravity, climbs steps, avoids other bodies, and emits `finished` when the order ends.
        PathFollower {
            is_2d: false, unit: "m", speed: "m/s", acceleration: "m/s²", metre: 1.0,
            navigation_flags: flags_3d_navigation, physics_flags: flags_3d_physics
        }

        {
            /// Multiplies the gravity on a character body in `DRIVE_PHYSICS`, and so quickens the
            /// jumps of any body.
            #[export(range = (0.0, 8.0, 0.01, or_greater))]
            options.gravity_scale: f32 = get_gravity_scale, set_gravity_scale if amount;
            /// Takes a character body up and down steps of the grid's `max_step`, even in
            /// `DRIVE_MANUAL`. Turn it off if your script does that itself.
            #[export]
            options.climb_steps: bool = get_climb_steps, set_climb_steps if anything;
            /// Turns the body's +Z forward, as imported models face, instead of its -Z.
            #[export]
            options.use_model_front: bool = get_use_model_front, set_use_model_front if anything;
        }
        {
            /// The name of the tree's state, condition or transition for jumping a link, in any case.
            #[export]
            options.animation_jump_state: StringName = get_animation_jump_state, set_animation_jump_state if anything;
            /// The tree's root motion sets how fast the body walks, and moves it while it stands.
            /// The follower still steers. Set `speed` to that of the fastest animation.
            #[export]
            options.animation_root_motion: bool = get_animation_root_motion, set_animation_root_motion if anything;
        }
    }
}

mod in_2d {
    use super::*;
    use crate::space::{from_2d as to_core, to_2d as to_godot};

    type Point = Vector2;
    type Points = PackedVector2Array;
    type Target = Node2D;
    type GridNode = Option<Gd<crate::nodes::grid_2d::AStarGridNode2D>>;
    type CameraNode = Option<Gd<godot::classes::Camera2D>>;
    type Graph = Option<Gd<godot::classes::AStar2D>>;

    follower_with_properties! {
        /// Moves its parent along paths in a top-down game, by orders or by a stick: a
        /// `CharacterBody2D`, a `RigidBody2D` or any other `Node2D`.
        ///
        /// Add it under the body and call `move_to()`. It finds the grid under the body, avoids
        /// other bodies, and emits `finished` when the order ends. In `DRIVE_PHYSICS` it sets the
        /// body's `motion_mode` to floating.
        PathFollower2D {
            is_2d: true, unit: "px", speed: "px/s", acceleration: "px/s²", metre: 32.0,
            navigation_flags: flags_2d_navigation, physics_flags: flags_2d_physics
        }
    }
}

/// What `node` holds, if it is a follower of either class.
pub fn follower_of(node: &Gd<Node>) -> Option<Rc<Follower>> {
    match_class! { node.clone(),
        node @ in_3d::PathFollower => node.bind().follower.get().cloned(),
        node @ in_2d::PathFollower2D => node.bind().follower.get().cloned(),
        _ => None,
    }
}

/// The follower that `node` is, or that moves it.
pub(super) fn follower_for(node: &Gd<Node>) -> Option<Rc<Follower>> {
    follower_of(node).or_else(|| {
        node.get_children()
            .iter_shared()
            .find_map(|child| follower_of(&child))
    })
}
