//! `GridCrowd` and `GridCrowd2D`, with their properties.

use godot::classes::node::PhysicsInterpolationMode;
use godot::classes::notify::{CanvasItemNotification, Node3DNotification};
use godot::classes::{
    IMultiMeshInstance2D, IMultiMeshInstance3D, MultiMeshInstance2D, MultiMeshInstance3D,
};
use godot::prelude::*;
use gridwalk::follow::Outcome;
use gridwalk::horde::{Activity, MAX_MEMBERS, MemberId};

use super::crowd_class::crowd_class;
use super::crowd_handle::CrowdHandle;
use crate::crowd::{Crowd, length};
use crate::follow::options::{Stored, amount, anything, bits, short_time};
use crate::grid::GridQuery;
use crate::space::Space;

type QueryResource = Option<Gd<GridQuery>>;

/// Hands the table of properties, with `$more` rows at its end, to `crowd_class!`.
macro_rules! crowd_with_properties {
    (
        $(#[doc = $doc:tt])*
        $Class:ident: $Base:ident, $Interface:ident, $Notification:ident, $is_2d:tt,
        unit: $unit:tt, speed: $speed:tt, metre: $metre:tt, $navigation_flags:ident, $physics_flags:ident
        $({ $($more:tt)* })?
    ) => {
        crowd_class! {
            $(#[doc = $doc])*
            $Class: $Base, $Interface, $Notification, $is_2d;

            /// The grid to walk on. Leave it empty to use the one under the first agent.
            #[export]
            grid: GridNode = get_grid, set_grid if anything;
            /// Its terrain costs, `agent_height`, `allow_partial` and any larger `agent_radius` apply
            /// to every agent. A change takes effect at once.
            #[export]
            query: QueryResource = get_query, set_query if anything;
            /// The top speed of the agents that have none of their own.
            #[export(range = (0.0, 20.0 * $metre, 0.01, or_greater, suffix = $speed))]
            speed: f32 = get_speed, set_speed if amount;
            /// The room that they need from walls and others, unless they have a radius of their own.
            #[export(range = (0.001, 4.0 * $metre, 0.001, or_greater, suffix = $unit))]
            radius: f32 = get_radius, set_radius if length;

            /// How far short of a point, or of touching a chased node's origin, they stop.
            #[export_group(name = "Movement")]
            #[export(range = (0.0, 10.0 * $metre, 0.01, or_greater, suffix = $unit))]
            stopping_distance: f32 = get_stopping_distance, set_stopping_distance if amount;
            /// How slowly `add_impulse()` fades: an agent goes as far as it would in this time at
            /// the impulse's full speed.
            #[export(range = (0.001, 2.0, 0.001, or_greater, suffix = "s"))]
            impulse_time: f32 = get_impulse_time, set_impulse_time if short_time;
            /// Divides the speed by the cost of the terrain underfoot, so that mud of cost 2 halves it.
            #[export]
            terrain_affects_speed: bool = get_terrain_affects_speed, set_terrain_affects_speed if anything;

            /// Whether the agents keep clear of each other, and of those of other crowds on the grid.
            #[export_group(name = "Avoidance", prefix = "avoidance_")]
            #[export]
            avoidance_enabled: bool = get_avoidance_enabled, set_avoidance_enabled if anything;
            /// They keep clear of the followers whose `avoidance_layers` are among these.
            #[export($navigation_flags)]
            avoidance_mask: i64 = get_avoidance_mask, set_avoidance_mask if bits;
            /// They keep clear of the character and rigid bodies, with no follower, on these physics layers.
            #[export($physics_flags)]
            avoidance_body_mask: i64 = get_avoidance_body_mask, set_avoidance_body_mask if bits;

            /// How quickly an instance turns to face its way, in radians a second. 0 never rotates it.
            #[export_group(name = "Drawing")]
            #[export(range = (0.0, 1440.0, 1.0, or_greater, radians_as_degrees, suffix = "°/s"))]
            turn_speed: f32 = get_turn_speed, set_turn_speed if amount;
            /// The distance walked while the animation phase, `INSTANCE_CUSTOM.y`, goes from 0 to 1.
            #[export(range = (0.001, 4.0 * $metre, 0.001, or_greater, suffix = $unit))]
            stride_length: f32 = get_stride_length, set_stride_length if length;
            $($($more)*)?
        }
    };
}

mod in_3d {
    use super::*;
    use crate::space::Dim3 as Dim;

    type Point = Vector3;
    type Points = PackedVector3Array;
    type Bounds = Aabb;
    type Target = Node3D;
    type GridNode = Option<Gd<crate::nodes::grid_3d::AStarGrid>>;

    crowd_with_properties! {
        /// Up to 250,000 agents that walk on an `AStarGrid` with no nodes or bodies, drawn as the
        /// instances of its `multimesh`.
        ///
        /// Give it a `MultiMesh` with a mesh, call `add_agents()`, and pass the ids to `chase()` or
        /// `move_to()`. A shader gets each agent's speed, animation phase, a random number and the x
        /// of its heading in `INSTANCE_CUSTOM`.
        GridCrowd: MultiMeshInstance3D, IMultiMeshInstance3D, Node3DNotification, false,
        unit: "m", speed: "m/s", metre: 1.0, flags_3d_navigation, flags_3d_physics
        {
            /// Turns the mesh's +Z forward, as imported models face, instead of its -Z.
            #[export]
            use_model_front: bool = get_use_model_front, set_use_model_front if anything;
        }
    }
}

mod in_2d {
    use super::*;
    use crate::space::Dim2 as Dim;

    type Point = Vector2;
    type Points = PackedVector2Array;
    type Bounds = Rect2;
    type Target = Node2D;
    type GridNode = Option<Gd<crate::nodes::grid_2d::AStarGridNode2D>>;

    crowd_with_properties! {
        /// Up to 250,000 agents that walk on an `AStarGridNode2D` with no nodes or bodies, drawn as
        /// the instances of its `multimesh`.
        ///
        /// Give it a `MultiMesh` with a mesh, call `add_agents()`, and pass the ids to `chase()` or
        /// `move_to()`. A shader gets each agent's speed, animation phase, a random number and the x
        /// of its heading in `INSTANCE_CUSTOM`.
        GridCrowd2D: MultiMeshInstance2D, IMultiMeshInstance2D, CanvasItemNotification, true,
        unit: "px", speed: "px/s", metre: 32.0, flags_2d_navigation, flags_2d_physics
    }
}
