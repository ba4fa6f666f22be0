//! The grid classes' methods for finding paths.

use godot::prelude::*;

use super::grid_2d::AStarGridNode2D;
use super::grid_3d::AStarGrid;
use super::optional_query::{NO_QUERY, OptionalQuery};
use crate::grid::{GridPath, GridPath2D, GridRequest, GridRequest2D};
use crate::space::{Dim2, Dim3, Space};

macro_rules! query_methods {
    ($Class:ident, $Space:ident, $Vector:ident, $Points:ident, $Path:ident, $Request:ident) => {
        #[godot_api(secondary)]
        impl $Class {
            /// The cheapest path between two points, found at once. A start inside a wall leaves
            /// it by the nearest open cell. See the path's `status` for how the search ended.
            #[func]
            fn find_path(
                &self,
                from: $Vector,
                to: $Vector,
                #[opt(default = NO_QUERY)] query: OptionalQuery,
            ) -> Gd<$Path> {
                $Path::new(
                    self.grid
                        .find_path([from, to].map($Space::to_core), query.get()),
                )
            }

            /// A path for each pair of `from` and `to`, found at once on every core. The arrays
            /// must be the same size, at most 1,048,576.
            #[func]
            fn find_paths(
                &self,
                from: $Points,
                to: $Points,
                #[opt(default = NO_QUERY)] query: OptionalQuery,
            ) -> Array<Gd<$Path>> {
                let paths =
                    self.grid
                        .find_paths(&$Space::unpack(&from), &$Space::unpack(&to), query.get());
                paths.into_iter().map($Path::new).collect()
            }

            /// A path from each of `from` to one goal, at most 1,048,576. When there are many, one
            /// search serves them all. Each costs what `find_path` gives, but may take another
            /// route of that cost.
            #[func]
            fn find_paths_to(
                &self,
                from: $Points,
                goal: $Vector,
                #[opt(default = NO_QUERY)] query: OptionalQuery,
            ) -> Array<Gd<$Path>> {
                let paths = self.grid.find_paths_to(
                    &$Space::unpack(&from),
                    $Space::to_core(goal),
                    query.get(),
                );
                paths.into_iter().map($Path::new).collect()
            }

            /// Starts a search off the main thread, once the grid is baked. `await` the result's
            /// `completed` signal. A higher `priority` starts sooner. Returns `null`, with an
            /// error, when 1,048,576 requests are waiting already.
            #[func]
            fn request_path(
                &self,
                from: $Vector,
                to: $Vector,
                #[opt(default = NO_QUERY)] query: OptionalQuery,
                #[opt(default = 0)] priority: i64,
            ) -> Option<Gd<$Request>> {
                let ends = [from, to].map($Space::to_core);
                self.grid
                    .synced(|grid| grid.request_path(ends, query.get(), priority))
            }

            /// How many background searches, the followers' included, have not been answered yet.
            #[func]
            fn get_pending_request_count(&self) -> i64 {
                self.grid.with(|grid| grid.world.requests.len() as i64)
            }

            /// The path to whichever of `goals` is cheapest to reach; its `get_goal_index()` says
            /// which. When none can be reached, it heads for the nearest in a straight line.
            #[func]
            fn find_path_to_nearest(
                &self,
                from: $Vector,
                goals: $Points,
                #[opt(default = NO_QUERY)] query: OptionalQuery,
            ) -> Gd<$Path> {
                $Path::new(
                    self.grid
                        .search("find_path_to_nearest", query.get(), |snapshot| {
                            snapshot.find_path_to_nearest(
                                $Space::to_core(from),
                                &$Space::unpack(&goals),
                            )
                        }),
                )
            }

            /// A path that costs at most `max_cost`, to the place furthest from `threat` by
            /// walking, among those that the agent gets to first.
            #[func]
            fn find_flee_path(
                &self,
                from: $Vector,
                threat: $Vector,
                max_cost: f32,
                #[opt(default = NO_QUERY)] query: OptionalQuery,
            ) -> Gd<$Path> {
                $Path::new(self.grid.search("find_flee_path", query.get(), |snapshot| {
                    snapshot.flee($Space::to_core(from), $Space::to_core(threat), max_cost)
                }))
            }
        }
    };
}

query_methods!(
    AStarGrid,
    Dim3,
    Vector3,
    PackedVector3Array,
    GridPath,
    GridRequest
);
query_methods!(
    AStarGridNode2D,
    Dim2,
    Vector2,
    PackedVector2Array,
    GridPath2D,
    GridRequest2D
);
