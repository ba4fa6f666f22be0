use godot::prelude::*;

use super::grid_handle::GridHandle;
use super::grid_properties::grid_with_properties;
use crate::bake::GridData;
use crate::grid::GridQuery;
use crate::space::rect_to_godot;

type FollowedNode = Option<Gd<Node>>;
type QueryResource = Option<Gd<GridQuery>>;

grid_with_properties! {
    /// A navigation grid for a 3D level.
    ///
    /// It bakes itself from the level's colliders and finds paths over them, on any number of
    /// floors. Add a `PathFollower` to a `CharacterBody3D` to walk on it.
    AStarGrid: Node3D, INode3D, Aabb { unit: "m", layers: flags_3d_physics }

    /// The head room that a floor needs.
    #[export(range = (0.1, 10.0, 0.01, or_greater, suffix = "m"))]
    agent_height: f32 = set_agent_height(value), get_agent_height(|grid| grid.walker().height);
    /// The highest step up or down, and the widest crack to step across.
    #[export(range = (0.0, 2.0, 0.01, or_greater, suffix = "m"))]
    max_step: f32 = set_max_step(value), get_max_step(|grid| grid.walker().max_step);
    /// The steepest ground to walk on, in degrees.
    #[export(range = (0.0, 89.0, 0.1, degrees))]
    max_slope: f32 = set_max_slope(value), get_max_slope(|grid| grid.walker().max_slope);
    /// Floors are looked for up to this far above the node.
    #[export(range = (0.0, 200.0, 0.1, or_greater, suffix = "m"))]
    bake_height: f32 = set_bake_height(value), get_bake_height(|grid| grid.walker().above);
    /// Floors are looked for down to this far below the node.
    #[export(range = (0.0, 200.0, 0.1, or_greater, suffix = "m"))]
    bake_depth: f32 = set_bake_depth(value), get_bake_depth(|grid| grid.walker().below);

    /// The bake makes links down from ledges up to this high. 0 makes none.
    #[export_group(name = "Jumps")]
    #[export(range = (0.0, 20.0, 0.01, or_greater, suffix = "m"))]
    max_drop: f32 = set_max_drop(value), get_max_drop(|grid| grid.walker().jumps.drop);
    /// The bake makes links up on to ledges up to this high. 0 makes none.
    #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "m"))]
    max_jump_height: f32 = set_max_jump_height(value), get_max_jump_height(|grid| grid.walker().jumps.height);
    /// The bake makes links across gaps up to this wide, from edge to edge. 0 makes none. If the far
    /// side is lower or higher by more than a step, `max_drop` or `max_jump_height` must allow that.
    #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "m"))]
    max_jump_distance: f32 = set_max_jump_distance(value), get_max_jump_distance(|grid| grid.walker().jumps.distance);
    /// The radius of the usual body that jumps. Generated links are fitted to it, or to a smaller one
    /// where there is no room, and lie about five radii apart. Bodies up to twice as wide get links
    /// of their own, and wider ones take none.
    #[export(range = (0.05, 4.0, 0.01, or_greater, suffix = "m"))]
    jump_radius: f32 = set_jump_radius(value), get_jump_radius(|grid| grid.walker().jumps.radius);
}
