//! The grid classes' method for moving several followers as one.

use godot::prelude::*;

use super::followers::follower_for;
use super::grid_2d::AStarGridNode2D;
use super::grid_3d::AStarGrid;
use crate::follow::move_group;
use crate::refuse::may_touch;
use crate::space::{from_2d, from_3d};

macro_rules! group_methods {
    ($Class:ident, $Vector:ident, $to_core:ident) => {
        #[godot_api(secondary)]
        impl $Class {
            /// Sends up to 1,024 `followers`, or their bodies, to a slot each around `point`, at
            /// the pace of the slowest. `formation` is a `FORMATION_` constant. Each follower's
            /// `get_goal()` is then its slot, and each emits its own `finished`.
            #[func(gd_self)]
            fn move_group(
                this: Gd<Self>,
                followers: AnyArray,
                point: $Vector,
                #[opt(default = 1)] formation: i64,
            ) {
                // A handler of a cancelled order may call the grid.
                let grid = this.bind().grid.clone();
                if may_touch("move_group", this.upcast_ref()) {
                    let find = |item: Variant| follower_for(&item.try_to().ok()?);
                    let followers = Vec::from_iter(followers.iter_shared().map(find));
                    move_group(&grid, &followers, $to_core(point), formation);
                }
            }
        }
    };
}

group_methods!(AStarGrid, Vector3, from_3d);
group_methods!(AStarGridNode2D, Vector2, from_2d);
