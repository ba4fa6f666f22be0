//! The properties of both followers: help, inspector hints, storage, accessors and check.

/// Hands the table, with `$more` rows in its Movement group and `$last` rows at its end, to
/// `follower_class!`.
macro_rules! follower_with_properties {
    (
        $(#[doc = $doc:tt])*
        $Class:ident { is_2d: $is_2d:tt, unit: $unit:tt, speed: $speed:tt, acceleration: $acceleration:tt, metre: $metre:tt,
            navigation_flags: $navigation_flags:ident, physics_flags: $physics_flags:ident }
        $({ $($more:tt)* } { $($last:tt)* })?
    ) => {
        $crate::nodes::follower_class::follower_class! {
            $(#[doc = $doc])*
            $Class, $is_2d;

            /// The grid to walk on. Leave it empty to use the one under the body, and to let
            /// links lead to others.
            #[export]
            options.grid: GridNode = get_grid, set_grid if anything;
            /// It walks on the grids that have this `storey`. Set it where the body starts, or is put.
            /// A link to another storey changes it.
            #[export(range = (0.0, 15.0, 1.0))]
            options.storey: i64 = get_storey, set_storey if storey;
            /// Search options, such as terrain costs and smoothing. A change takes effect at once,
            /// even in mid-walk. The follower's own radius and height are used if they are larger.
            #[export]
            options.query: QueryResource = get_query, set_query if anything;
            /// Who moves the body: `DRIVE_PHYSICS`, `DRIVE_GRID`, `DRIVE_MANUAL` or `DRIVE_CELLS`.
            #[export(enum = (Physics, Grid, Manual, Cells))]
            options.drive_mode: i64 = get_drive_mode, set_drive_mode if one_of_four;

            /// The top speed over the ground.
            #[export_group(name = "Movement")]
            #[export(range = (0.0, 20.0 * $metre, 0.01, or_greater, suffix = $speed))]
            options.speed: f32 = get_speed, set_speed if amount;
            /// The speed above which the gait is a run.
            #[export(range = (0.0, 20.0 * $metre, 0.01, or_greater, suffix = $speed))]
            options.run_speed: f32 = get_run_speed, set_run_speed if amount;
            /// How quickly the body speeds up, brakes and swings around. 0 changes speed at once.
            #[export(range = (0.0, 100.0 * $metre, 0.01, or_greater, suffix = $acceleration))]
            options.acceleration: f32 = get_acceleration, set_acceleration if amount;
            /// How quickly the body turns to face its way, in radians a second. 0 never rotates it.
            #[export(range = (0.0, 1440.0, 1.0, or_greater, radians_as_degrees, suffix = "°/s"))]
            options.turn_speed: f32 = get_turn_speed, set_turn_speed if amount;
            /// How far short of the goal to stop, measured along the path.
            #[export(range = (0.0, 10.0 * $metre, 0.01, or_greater, suffix = $unit))]
            options.stopping_distance: f32 = get_stopping_distance, set_stopping_distance if amount;
            /// The room that the body needs from walls and other bodies. 0 takes it from the
            /// body's collider.
            #[export(range = (0.0, 4.0 * $metre, 0.01, or_greater, suffix = $unit))]
            options.radius: f32 = get_radius, set_radius if amount;
            /// The head room that the body needs, on a 3D grid with `exact_walls`. 0 takes it from
            /// the body's collider.
            #[export(range = (0.0, 4.0 * $metre, 0.01, or_greater, suffix = $unit))]
            options.height: f32 = get_height, set_height if amount;
            /// Stays put while resting, instead of stepping aside for walkers or out of a cell
            /// that has been blocked. A follower that has been steered is a player, and never steps
            /// aside for walkers.
            #[export]
            options.hold_ground: bool = get_hold_ground, set_hold_ground if anything;
            /// A node to face while walking and at rest, so that the body strafes. With a
            /// `turn_speed` of 0 it is faced at once. Leave it empty to face the way.
            #[export]
            options.look_target: LookedAtNode = get_look_target, set_look_target if anything;
            /// How slowly `add_impulse()` fades: the body goes as far as it would in this time at
            /// the impulse's full speed.
            #[export(range = (0.001, 2.0, 0.001, or_greater, suffix = "s"))]
            options.impulse_time: f32 = get_impulse_time, set_impulse_time if short_time;
            /// Divides `speed` by the cost of the terrain underfoot, so that mud of cost 2 halves it.
            #[export]
            options.terrain_affects_speed: bool = get_terrain_affects_speed, set_terrain_affects_speed if anything;
            $($($more)*)?

            /// Where paths come from: `SOURCE_GRID`, `SOURCE_NAVIGATION_MAP`,
            /// `SOURCE_WAYPOINT_GRAPH` or `SOURCE_DIRECT`. Only the first needs a grid.
            #[export_group(name = "Paths")]
            #[export(enum = (Grid, NavigationMap, WaypointGraph, Direct))]
            options.path_source: i64 = get_path_source, set_path_source if one_of_four;
            /// The engine's navigation map for `SOURCE_NAVIGATION_MAP`. Leave it empty for the
            /// map of the body's world.
            options.navigation_map: Rid = get_navigation_map, set_navigation_map if anything;
            /// The layers of the navigation map that paths may use.
            #[export($navigation_flags)]
            options.navigation_layers: i64 = get_navigation_layers, set_navigation_layers if bits;
            /// The graph for `SOURCE_WAYPOINT_GRAPH`, with its points in world space.
            options.waypoint_graph: Graph = get_waypoint_graph, set_waypoint_graph if anything;
            /// Paths with a higher priority are searched first when the grid's queue is long.
            #[export(range = (-100.0, 100.0, 1.0, or_greater, or_less))]
            options.request_priority: i64 = get_request_priority, set_request_priority if small_integer;
            /// Searches again this often, to find short cuts that have opened. 0 searches again
            /// only when the path is touched or left.
            #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "s"))]
            options.replan_interval: f32 = get_replan_interval, set_replan_interval if amount;
            /// Searches again when a change of the grid may have opened a cheaper way, as when a
            /// tower is sold. Otherwise only a change on its path does that.
            #[export]
            options.take_short_cuts: bool = get_take_short_cuts, set_take_short_cuts if anything;
            /// How far the body may be pushed from its path before it gets a new one. It gets one
            /// sooner if a wall is in the way.
            #[export(range = (0.0, 10.0 * $metre, 0.01, or_greater, suffix = $unit))]
            options.off_path_distance: f32 = get_off_path_distance, set_off_path_distance if amount;
            /// How long the follower tries to get free before it finishes with `RESULT_STUCK`.
            /// It waits ten times as long in a queue of other followers. 0 never gives up.
            #[export(range = (0.0, 20.0, 0.1, or_greater, suffix = "s"))]
            options.stuck_time: f32 = get_stuck_time, set_stuck_time if amount;

            /// In `DRIVE_CELLS`, it holds its cell and the one that it steps to, and enters none that
            /// another holds. It goes round those who stand, and waits for those who walk.
            #[export_group(name = "Board")]
            #[export]
            options.reserve_cells: bool = get_reserve_cells, set_reserve_cells if anything;
            /// In `DRIVE_CELLS`, a push of the stick or a key takes one step, and more once it has
            /// been held this long.
            #[export(range = (0.0, 1.0, 0.01, or_greater, suffix = "s"))]
            options.step_repeat_delay: f32 = get_step_repeat_delay, set_step_repeat_delay if amount;

            /// How far a chased node may move before the path is renewed. It shrinks as the gap
            /// closes.
            #[export_group(name = "Chase", prefix = "chase_")]
            #[export(range = (0.0, 10.0 * $metre, 0.01, or_greater, suffix = $unit))]
            options.chase_threshold: f32 = get_chase_threshold, set_chase_threshold if amount;
            /// Heads for where a moving target will be, at most this far in the future. 0 heads
            /// for where it is.
            #[export(range = (0.0, 5.0, 0.01, or_greater, suffix = "s"))]
            options.chase_lead_time: f32 = get_chase_lead_time, set_chase_lead_time if amount;
            /// The gap between the two bodies at which a chase stops, in a straight line with a
            /// clear view. Several chasers spread round their target. 0 goes on until they touch.
            #[export(range = (0.0, 20.0 * $metre, 0.01, or_greater, suffix = $unit))]
            options.chase_range: f32 = get_chase_range, set_chase_range if amount;
            /// The chaser backs off while the gap is narrower than this.
            #[export(range = (0.0, 20.0 * $metre, 0.01, or_greater, suffix = $unit))]
            options.chase_min_range: f32 = get_chase_min_range, set_chase_min_range if amount;
            /// Whether a chase ends on reaching its target. Switch it off for a companion that
            /// follows until told to stop.
            #[export]
            options.chase_finishes: bool = get_chase_finishes, set_chase_finishes if anything;

            /// Whether this follower swerves around other bodies. Others avoid it either way.
            #[export_group(name = "Avoidance", prefix = "avoidance_")]
            #[export]
            options.avoidance_enabled: bool = get_avoidance_enabled, set_avoidance_enabled if anything;
            /// The avoidance layers that this follower is on.
            #[export]
            options.avoidance_layers: i64 = get_avoidance_layers, set_avoidance_layers if bits, hint LAYERS_AVOIDANCE;
            /// It avoids the followers on these avoidance layers.
            #[export]
            options.avoidance_mask: i64 = get_avoidance_mask, set_avoidance_mask if bits, hint LAYERS_AVOIDANCE;
            /// It avoids character and rigid bodies with no follower, such as the player, on these
            /// physics layers.
            #[export($physics_flags)]
            options.avoidance_body_mask: i64 = get_avoidance_body_mask, set_avoidance_body_mask if bits;
            /// Of two followers that meet, the one with the lower priority gives way.
            #[export(range = (0.0, 1.0, 0.01))]
            options.avoidance_priority: f32 = get_avoidance_priority, set_avoidance_priority if share;
            /// How long before a collision the swerve begins.
            #[export(range = (0.0, 3.0, 0.01, or_greater, suffix = "s"))]
            options.avoidance_time_horizon: f32 = get_avoidance_time_horizon, set_avoidance_time_horizon if amount;

            /// An on-screen stick to steer with: ours, the engine's own, or any control with an
            /// `output` vector. A push cancels the present order.
            #[export_group(name = "Steering")]
            #[export]
            steering.joystick: ControlNode = get_joystick, set_joystick if anything;
            /// The input action that steers left. Leave it empty for none.
            #[export]
            steering.action_left: StringName = get_action_left, set_action_left if anything;
            /// The input action that steers right. Leave it empty for none.
            #[export]
            steering.action_right: StringName = get_action_right, set_action_right if anything;
            /// The input action that steers up the screen. Leave it empty for none.
            #[export]
            steering.action_up: StringName = get_action_up, set_action_up if anything;
            /// The input action that steers down the screen. Leave it empty for none.
            #[export]
            steering.action_down: StringName = get_action_down, set_action_down if anything;
            /// Makes steering relative to this camera, so that up on the stick is up the screen.
            #[export]
            steering.camera: CameraNode = get_camera, set_camera if anything;
            /// How far ahead of the body steering looks for a way, at full tilt.
            #[export(range = (0.0, 10.0 * $metre, 0.01, or_greater, suffix = $unit))]
            steering.look_ahead: f32 = get_look_ahead, set_look_ahead if amount;
            /// How much steering helps around obstacles, from 0 for not at all to 1.
            #[export(range = (0.0, 1.0, 0.01))]
            steering.assist_strength: f32 = get_assist_strength, set_assist_strength if share;
            /// Steering does not lead round colliders on these physics layers, so that the player
            /// can walk up to them.
            #[export($physics_flags)]
            steering.assist_ignore_mask: i64 = get_assist_ignore_mask, set_assist_ignore_mask if bits;
            /// How often a detour is searched again while the stick is held still.
            #[export(range = (0.0, 1.0, 0.01, or_greater, suffix = "s"))]
            steering.steer_replan_interval: f32 = get_steer_replan_interval, set_steer_replan_interval if amount;
            /// The longest detour, as a multiple of the straight way to the look-ahead point.
            #[export(range = (1.0, 4.0, 0.01, or_greater))]
            steering.max_detour_ratio: f32 = get_max_detour_ratio, set_max_detour_ratio if ratio;
            /// The furthest that a detour may lead from the stick's direction, in radians.
            #[export(range = (0.0, 180.0, 1.0, radians_as_degrees))]
            steering.max_detour_angle: f32 = get_max_detour_angle, set_max_detour_angle if half_turn;
            /// Steering stops at a drop, and at any other edge of the grid's floor that has no wall.
            /// A jump or an impulse still crosses it.
            #[export]
            options.guard_ledges: bool = get_guard_ledges, set_guard_ledges if anything;
            /// On letting go of the stick, walks to the end of the present stretch before stopping.
            #[export]
            steering.finish_segment_on_release: bool = get_finish_segment_on_release, set_finish_segment_on_release if anything;

            /// A tree to animate. The follower sets its blend positions, travels to the state of
            /// its gait, and sets the conditions and transitions named after the gaits.
            #[export_group(name = "Animation", prefix = "animation_")]
            #[export]
            options.animation_tree: TreeNode = get_animation_tree, set_animation_tree if anything;
            /// The one blend position to set, such as `parameters/move/blend_position`. Leave it
            /// empty to set all of the tree's.
            #[export]
            options.animation_blend_parameter: StringName = get_animation_blend_parameter, set_animation_blend_parameter if anything;
            /// The name of the tree's state, condition or transition for standing, in any case.
            #[export]
            options.animation_idle_state: StringName = get_animation_idle_state, set_animation_idle_state if anything;
            /// The name of the tree's state, condition or transition for walking, in any case.
            #[export]
            options.animation_walk_state: StringName = get_animation_walk_state, set_animation_walk_state if anything;
            /// The name for running. A tree with no such state walks instead.
            #[export]
            options.animation_run_state: StringName = get_animation_run_state, set_animation_run_state if anything;
            $($($last)*)?
        }
    };
}

pub(super) use follower_with_properties;
