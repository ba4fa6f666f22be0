//! The grid classes' methods for finding paths.

use godot::prelude::*;

use gridwalk::requests::MAX_WAITING;
use gridwalk::search::{Path, Query, Snapshot, Status};

use super::optional::{NO_QUERY, OptionalQuery};
use super::{
    AStarGrid, AStarGridNode2D, GridNode, GridPath, GridPath2D, GridQuery, GridRequest,
    GridRequest2D, GridState,
};
use crate::refuse::{reported, require};
use crate::space::{Dim2, Dim3, Space};
use crate::workers;

impl<G: GridNode> GridState<G> {
    /// The options of `query`, or `None` after printing what is wrong with them.
    pub fn options(&mut self, call: &str, query: Option<&Gd<GridQuery>>) -> Option<Query> {
        reported(
            call,
            self.last_query
                .read(query, &self.terrain_names)
                .and_then(|query| self.grid.check(&query).map(|()| query)),
        )
    }

    /// The `count` paths that `find` gives. None when that is too many to ask for.
    fn batch(
        &mut self,
        call: &str,
        count: usize,
        query: &OptionalQuery,
        find: impl FnOnce(Snapshot) -> Vec<Path>,
    ) -> Vec<Path> {
        if !require(call, count <= MAX_WAITING, "from", "at most 1048576 points") {
            return Vec::new();
        }
        self.searches += count as u64;
        self.snapshot(call, query)
            .map_or_else(|| vec![Path::none(Status::Invalid); count], find)
    }

    /// A snapshot for one search, which is counted.
    pub(super) fn searching(&mut self, call: &str, query: &OptionalQuery) -> Option<Snapshot> {
        self.searches += 1;
        self.snapshot(call, query)
    }

    pub(super) fn snapshot(&mut self, call: &str, query: &OptionalQuery) -> Option<Snapshot> {
        self.options(call, query.0.as_ref())
            .map(|query| self.grid.snapshot(&query))
    }
}

macro_rules! query_methods {
    ($Class:ident, $Space:ident, $Vector:ident, $Points:ident, $Path:ident, $Request:ident) => {
        #[godot_api(secondary)]
        impl $Class {
            /// The cheapest path between two points, found at once. A start inside a wall leaves
            /// it by the nearest open cell. See the path's `status` for how the search ended.
            #[func]
            fn find_path(
                &mut self,
                from: $Vector,
                to: $Vector,
                #[opt(default = NO_QUERY)] query: OptionalQuery,
            ) -> Gd<$Path> {
                let state = self.placed();
                state.searches += 1;
                let query = state.options("find_path", query.0.as_ref());
                let find = |query| {
                    state
                        .grid
                        .find_path($Space::to_core(from), $Space::to_core(to), &query)
                };
                $Path::new(query.map_or(Path::none(Status::Invalid), find))
            }

            /// A path for each pair of `from` and `to`, found at once on every core. The arrays
            /// must be the same size, at most 1,048,576.
            #[func]
            fn find_paths(
                &mut self,
                from: $Points,
                to: $Points,
                #[opt(default = NO_QUERY)] query: OptionalQuery,
            ) -> Array<Gd<$Path>> {
                let same_size = from.len() == to.len();
                if !require("find_paths", same_size, "to", "the same size as from") {
                    return Array::new();
                }
                let find = |snapshot: Snapshot| {
                    let ends: Vec<_> = $Space::unpack(&from).zip($Space::unpack(&to)).collect();
                    snapshot.find_paths(&workers::pool(), &ends)
                };
                let paths = self.placed().batch("find_paths", from.len(), &query, find);
                paths.into_iter().map($Path::new).collect()
            }

            /// A path from each of `from` to one goal, at most 1,048,576. When there are many, one
            /// search serves them all. Each costs what `find_path` gives, but may take another
            /// route of that cost.
            #[func]
            fn find_paths_to(
                &mut self,
                from: $Points,
                goal: $Vector,
                #[opt(default = NO_QUERY)] query: OptionalQuery,
            ) -> Array<Gd<$Path>> {
                let find = |snapshot: Snapshot| {
                    let starts: Vec<_> = $Space::unpack(&from).collect();
                    snapshot.find_paths_to(&workers::pool(), &starts, $Space::to_core(goal))
                };
                let paths = self
                    .placed()
                    .batch("find_paths_to", from.len(), &query, find);
                paths.into_iter().map($Path::new).collect()
            }

            /// Starts a search off the main thread, once the grid is baked. `await` the result's
            /// `completed` signal. A higher `priority` starts sooner. Returns `null`, with an
            /// error, when 1,048,576 requests are waiting already.
            #[func]
            fn request_path(
                &mut self,
                from: $Vector,
                to: $Vector,
                #[opt(default = NO_QUERY)] query: OptionalQuery,
                #[opt(default = 0)] priority: i64,
            ) -> Option<Gd<$Request>> {
                let state = self.placed();
                // A bad query is answered like any other, with `STATUS_INVALID`.
                let query = state
                    .options("request_path", query.0.as_ref())
                    .unwrap_or(Query {
                        agent_radius: f32::NAN,
                        ..Query::default()
                    });
                let priority = priority.clamp(i32::MIN.into(), i32::MAX.into()) as i32;
                let ticket = state.requests.submit(
                    $Space::to_core(from),
                    $Space::to_core(to),
                    query,
                    priority,
                );
                reported("request_path", ticket).map(|ticket| state.handles.add(ticket))
            }

            /// How many background searches, the followers' included, have not been answered yet.
            #[func]
            fn get_pending_request_count(&self) -> i64 {
                self.state().requests.len() as i64
            }

            /// The path to whichever of `goals` is cheapest to reach; its `get_goal_index()` says
            /// which. When none can be reached, it heads for the nearest in a straight line.
            #[func]
            fn find_path_to_nearest(
                &mut self,
                from: $Vector,
                goals: $Points,
                #[opt(default = NO_QUERY)] query: OptionalQuery,
            ) -> Gd<$Path> {
                let goals: Vec<_> = $Space::unpack(&goals).collect();
                let snapshot = self.placed().searching("find_path_to_nearest", &query);
                let find = |snapshot: Snapshot| {
                    snapshot.find_path_to_nearest($Space::to_core(from), &goals)
                };
                $Path::new(snapshot.map_or(Path::none(Status::Invalid), find))
            }

            /// A path that costs at most `max_cost`, to the place furthest from `threat` by
            /// walking, among those that the agent gets to first.
            #[func]
            fn find_flee_path(
                &mut self,
                from: $Vector,
                threat: $Vector,
                max_cost: f32,
                #[opt(default = NO_QUERY)] query: OptionalQuery,
            ) -> Gd<$Path> {
                let snapshot = self.placed().searching("find_flee_path", &query);
                let flee = |snapshot: Snapshot| {
                    snapshot.flee($Space::to_core(from), $Space::to_core(threat), max_cost)
                };
                $Path::new(snapshot.map_or(Path::none(Status::Invalid), flee))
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
