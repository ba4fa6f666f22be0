//! The grid classes' methods for asking about places.

use godot::prelude::*;
use gridwalk::search::Snapshot;

use super::grid_2d::AStarGridNode2D;
use super::grid_3d::AStarGrid;
use super::optional_query::{NO_QUERY, OptionalQuery};
use crate::space::{Dim2, Dim3, Space, cell_to_godot};

macro_rules! place_methods {
    ($Class:ident, $Space:ident, $Vector:ident) => {
        #[godot_api(secondary)]
        impl $Class {
            /// Whether a point is on open floor, with `radius` clear of walls and ledges. In 3D
            /// that is the floor at the point's height or below it, not one far above.
            #[func]
            fn is_walkable(&self, point: $Vector, #[opt(default = 0.0)] radius: f32) -> bool {
                self.grid.is_walkable($Space::to_core(point), radius)
            }

            /// Whether a whole path leads from one point to the other. It looks the answer up
            /// without a search, and ignores the query's limits.
            #[func]
            fn is_reachable(
                &self,
                from: $Vector,
                to: $Vector,
                #[opt(default = NO_QUERY)] query: OptionalQuery,
            ) -> bool {
                let snapshot = self.grid.snapshot("is_reachable", query.get(), 0);
                snapshot.is_some_and(|snapshot| {
                    snapshot.is_reachable($Space::to_core(from), $Space::to_core(to))
                })
            }

            /// Whether the agent can walk straight from one point to the other, touching no wall
            /// or ledge.
            #[func]
            fn has_line_of_sight(
                &self,
                from: $Vector,
                to: $Vector,
                #[opt(default = NO_QUERY)] query: OptionalQuery,
            ) -> bool {
                let snapshot = self.grid.snapshot("has_line_of_sight", query.get(), 0);
                snapshot.is_some_and(|snapshot| {
                    snapshot.has_line_of_sight($Space::to_core(from), $Space::to_core(to))
                })
            }

            /// `point` on its floor if the agent can stand there, or else the centre of the
            /// nearest cell where it can. An infinite vector when there is none.
            #[func]
            fn get_nearest_walkable_point(
                &self,
                point: $Vector,
                #[opt(default = NO_QUERY)] query: OptionalQuery,
            ) -> $Vector {
                let snapshot = self
                    .grid
                    .snapshot("get_nearest_walkable_point", query.get(), 0);
                let nearest =
                    snapshot.and_then(|snapshot| snapshot.nearest_walkable($Space::to_core(point)));
                nearest.map_or($Vector::INF, $Space::to_godot)
            }

            /// The centre of a random cell that can be reached from `from` for at most `max_cost`,
            /// or for any cost if that is 0. An infinite vector when there is none. It draws on
            /// the engine's own random numbers, so `seed()` repeats it.
            #[func]
            fn get_random_reachable_point(
                &self,
                from: $Vector,
                #[opt(default = 0.0)] max_cost: f32,
                #[opt(default = NO_QUERY)] query: OptionalQuery,
            ) -> $Vector {
                let point =
                    self.grid
                        .random_reachable_point($Space::to_core(from), max_cost, query.get());
                point.map_or($Vector::INF, $Space::to_godot)
            }

            /// Every cell that can be reached from `from` for at most `max_cost`, in world units,
            /// cheapest first: a tactics game's move range. A cell is listed for each of its
            /// floors that is in range.
            #[func]
            fn get_cells_within_cost(
                &self,
                from: $Vector,
                max_cost: f32,
                #[opt(default = NO_QUERY)] query: OptionalQuery,
            ) -> Array<Vector2i> {
                let describe = |snapshot: &Snapshot, cell, _| cell_to_godot(snapshot.cell(cell));
                let range = ($Space::to_core(from), max_cost);
                Array::from_iter(self.grid.within_cost(
                    "get_cells_within_cost",
                    range,
                    query.get(),
                    describe,
                ))
            }

            /// As `get_cells_within_cost`, but maps the centre of each cell, on its floor, to what
            /// it costs to get there.
            #[func]
            fn get_points_within_cost(
                &self,
                from: $Vector,
                max_cost: f32,
                #[opt(default = NO_QUERY)] query: OptionalQuery,
            ) -> VarDictionary {
                let describe = |snapshot: &Snapshot, cell, cost: f32| {
                    (
                        $Space::to_godot(snapshot.centre(cell)).to_variant(),
                        cost.to_variant(),
                    )
                };
                let range = ($Space::to_core(from), max_cost);
                VarDictionary::from_iter(self.grid.within_cost(
                    "get_points_within_cost",
                    range,
                    query.get(),
                    describe,
                ))
            }
        }
    };
}

place_methods!(AStarGrid, Dim3, Vector3);
place_methods!(AStarGridNode2D, Dim2, Vector2);
