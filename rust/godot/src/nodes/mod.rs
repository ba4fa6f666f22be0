//! The node classes for grids, followers, crowds and marks. They declare members, convert and forward.

mod area;
mod bake_methods;
mod board_methods;
mod cell_methods;
mod crowd_class;
mod crowd_handle;
mod crowds;
mod follower_class;
mod follower_handle;
mod follower_properties;
mod followers;
mod grid_2d;
mod grid_3d;
mod grid_class;
mod grid_handle;
mod grid_properties;
mod group_methods;
mod link;
mod mark_class;
mod move_watch;
mod obstacle;
mod optional_query;
mod path_methods;
mod place_methods;
mod surface;

pub use followers::follower_of;
pub use grid_2d::AStarGridNode2D;
pub use grid_3d::AStarGrid;

use godot::prelude::*;

use crate::grid::SharedGrid;

/// What `node` holds, if it is a grid of either class.
pub fn grid_of(node: &Gd<Node>) -> Option<SharedGrid> {
    match_class! { node.clone(),
        node @ AStarGrid => Some(node.bind().grid.clone()),
        node @ AStarGridNode2D => Some(node.bind().grid.clone()),
        _ => None,
    }
}
