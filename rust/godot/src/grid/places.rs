//! The grid classes' methods for asking about places.

use godot::global::randi_range;
use godot::prelude::*;
use gridwalk::grid::Node as Cell;
use gridwalk::search::{Query, Snapshot};

use super::optional::{NO_QUERY, OptionalQuery};
use super::{AStarGrid, AStarGridNode2D, GridNode, GridState};
use crate::refuse::require;
use crate::space::{Dim2, Dim3, Space, cell_to_godot};

impl<G: GridNode> GridState<G> {
    /// Describes each cell that can be reached for `max_cost`, cheapest first.
    fn within_cost<T>(
        &mut self,
        call: &str,
        from: <G::Space as Space>::Vector,
        max_cost: f32,
        query: &OptionalQuery,
        describe: impl Fn(&Snapshot, Cell, f32) -> T,
    ) -> Vec<T> {
        let from = G::Space::to_core(from);
        let valid = require(call, from.is_finite(), "from", "finite")
            && require(call, max_cost >= 0.0, "max_cost", "zero or more");
        let Some(snapshot) = valid.then(|| self.searching(call, query)).flatten() else {
            return Vec::new();
        };
        snapshot
            .cells_within_cost(from, max_cost)
            .into_iter()
            .map(|(cell, cost)| describe(&snapshot, cell, cost))
            .collect()
    }
}

macro_rules! place_methods {
    ($Class:ident, $Space:ident, $Vector:ident) => {
        #[godot_api(secondary)]
        impl $Class {
            /// Whether a point is on open floor, with `radius` clear of walls and ledges. In 3D
            /// that is the floor at the point's height or below it, not one far above.
            #[func]
            fn is_walkable(&mut self, point: $Vector, #[opt(default = 0.0)] radius: f32) -> bool {
                let grid = &mut self.placed().grid;
                let valid = require(
                    "is_walkable",
                    (0.0..f32::INFINITY).contains(&radius),
                    "radius",
                    "finite and not negative",
                );
                valid
                    && grid
                        .snapshot(&Query::default())
                        .is_walkable($Space::to_core(point), radius)
            }

            /// Whether a whole path leads from one point to the other. It looks the answer up
            /// without a search, and ignores the query's limits.
            #[func]
            fn is_reachable(
                &mut self,
                from: $Vector,
                to: $Vector,
                #[opt(default = NO_QUERY)] query: OptionalQuery,
            ) -> bool {
                let snapshot = self.placed().snapshot("is_reachable", &query);
                snapshot.is_some_and(|snapshot| {
                    snapshot.is_reachable($Space::to_core(from), $Space::to_core(to))
                })
            }

            /// Whether the agent can walk straight from one point to the other, touching no wall
            /// or ledge.
            #[func]
            fn has_line_of_sight(
                &mut self,
                from: $Vector,
                to: $Vector,
                #[opt(default = NO_QUERY)] query: OptionalQuery,
            ) -> bool {
                let snapshot = self.placed().snapshot("has_line_of_sight", &query);
                snapshot.is_some_and(|snapshot| {
                    snapshot.has_line_of_sight($Space::to_core(from), $Space::to_core(to))
                })
            }

            /// `point` on its floor if the agent can stand there, or else the centre of the
            /// nearest cell where it can. An infinite vector when there is none.
            #[func]
            fn get_nearest_walkable_point(
                &mut self,
                point: $Vector,
                #[opt(default = NO_QUERY)] query: OptionalQuery,
            ) -> $Vector {
                let snapshot = self.placed().snapshot("get_nearest_walkable_point", &query);
                let nearest =
                    snapshot.and_then(|snapshot| snapshot.nearest_walkable($Space::to_core(point)));
                nearest.map_or($Vector::INF, $Space::to_godot)
            }

            /// The centre of a random cell that can be reached from `from` for at most `max_cost`,
            /// or for any cost if that is 0. An infinite vector when there is none. It draws on
            /// the engine's own random numbers, so `seed()` repeats it.
            #[func]
            fn get_random_reachable_point(
                &mut self,
                from: $Vector,
                #[opt(default = 0.0)] max_cost: f32,
                #[opt(default = NO_QUERY)] query: OptionalQuery,
            ) -> $Vector {
                let call = "get_random_reachable_point";
                let valid = require(call, max_cost >= 0.0, "max_cost", "zero or more");
                let snapshot = valid
                    .then(|| self.placed().searching(call, &query))
                    .flatten();
                let most = if max_cost > 0.0 {
                    max_cost
                } else {
                    f32::INFINITY
                };
                let random = |count: usize| randi_range(0, count as i64 - 1) as usize;
                let point = snapshot.and_then(|snapshot| {
                    snapshot.random_reachable($Space::to_core(from), most, random)
                });
                point.map_or($Vector::INF, $Space::to_godot)
            }

            /// Every cell that can be reached from `from` for at most `max_cost`, in world units,
            /// cheapest first: a tactics game's move range. A cell is listed for each of its
            /// floors that is in range.
            #[func]
            fn get_cells_within_cost(
                &mut self,
                from: $Vector,
                max_cost: f32,
                #[opt(default = NO_QUERY)] query: OptionalQuery,
            ) -> Array<Vector2i> {
                let describe = |snapshot: &Snapshot, cell, _| cell_to_godot(snapshot.cell(cell));
                self.placed()
                    .within_cost("get_cells_within_cost", from, max_cost, &query, describe)
                    .into_iter()
                    .collect()
            }

            /// As `get_cells_within_cost`, but maps the centre of each cell, on its floor, to what
            /// it costs to get there.
            #[func]
            fn get_points_within_cost(
                &mut self,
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
                self.placed()
                    .within_cost("get_points_within_cost", from, max_cost, &query, describe)
                    .into_iter()
                    .collect()
            }
        }
    };
}

place_methods!(AStarGrid, Dim3, Vector3);
place_methods!(AStarGridNode2D, Dim2, Vector2);
