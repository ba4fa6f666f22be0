//! A script's queries. Each holds the grid only to take a snapshot, so that searches on several
//! threads wait neither for each other nor make the tick wait.

use glam::Vec3;
use godot::global::randi_range;
use godot::prelude::*;
use gridwalk::grid::Node as Cell;
use gridwalk::requests::MAX_WAITING;
use gridwalk::search::{Path, Query, Snapshot, Status};

use super::answers::RequestHandle;
use super::grid_query::GridQuery;
use super::state::{GridState, SharedGrid};
use crate::refuse::{reported, require};
use crate::workers;

type QueryArgument<'a> = Option<&'a Gd<GridQuery>>;

/// How `find_path` goes on once it has let go of the grid.
#[expect(
    clippy::large_enum_variant,
    reason = "a box would allocate in each query"
)]
enum Lookup {
    Answered(Path),
    ToSearch(Snapshot, Query),
}

impl GridState {
    /// The options of `query`, or `None` after printing what is wrong with them.
    fn options(&mut self, call: &str, query: QueryArgument) -> Option<Query> {
        let query = self.last_query.read(query, &self.names.known);
        let has_size = |query: &Query| query.agent_radius > 0.0 || query.agent_height > 0.0;
        if self.recipe().has_hexagons && query.as_ref().is_ok_and(has_size) {
            self.names.warn_once(
                "on hexagons, a query's agent_radius and agent_height have no effect.".into(),
            );
        }
        reported(
            call,
            query.and_then(|query| self.world.grid.check(&query).map(|()| query)),
        )
    }

    fn look_up(&mut self, ends: [Vec3; 2], query: QueryArgument) -> Lookup {
        self.searches += 1;
        let Some(query) = self.options("find_path", query) else {
            return Lookup::Answered(Path::none(Status::Invalid));
        };
        match self.world.grid.cached_path(ends, &query) {
            Some(path) => Lookup::Answered(path),
            None => Lookup::ToSearch(self.world.grid.snapshot(&query), query),
        }
    }

    pub fn request_path<H: RequestHandle>(
        &mut self,
        [from, to]: [Vec3; 2],
        query: QueryArgument,
        priority: i64,
    ) -> Option<Gd<H>> {
        // A bad query is answered like any other, with `STATUS_INVALID`.
        let bad = || Query {
            agent_radius: f32::NAN,
            ..Query::default()
        };
        let query = self.options("request_path", query).unwrap_or_else(bad);
        let priority = priority.clamp(i32::MIN.into(), i32::MAX.into()) as i32;
        let ticket = self.world.requests.submit(from, to, query, priority);
        reported("request_path", ticket).map(|ticket| self.handles.add(ticket))
    }
}

impl SharedGrid {
    /// For as many `searches` as the monitors should count. `None` after printing why not.
    pub fn snapshot(&self, call: &str, query: QueryArgument, searches: usize) -> Option<Snapshot> {
        self.synced(|grid| {
            grid.searches += searches as u64;
            let query = grid.options(call, query)?;
            Some(grid.world.grid.snapshot(&query))
        })
    }

    pub fn search(
        &self,
        call: &str,
        query: QueryArgument,
        find: impl FnOnce(Snapshot) -> Path,
    ) -> Path {
        self.snapshot(call, query, 1)
            .map_or(Path::none(Status::Invalid), find)
    }

    pub fn find_path(&self, ends: [Vec3; 2], query: QueryArgument) -> Path {
        let (path, version, query) = match self.synced(|grid| grid.look_up(ends, query)) {
            Lookup::Answered(path) => return path,
            Lookup::ToSearch(snapshot, query) => (
                snapshot.find_path(ends[0], ends[1]),
                snapshot.version(),
                query,
            ),
        };
        self.with(|grid| grid.world.grid.cache_path(ends, &query, version, &path));
        path
    }

    pub fn find_paths(&self, from: &[Vec3], to: &[Vec3], query: QueryArgument) -> Vec<Path> {
        if !require(
            "find_paths",
            from.len() == to.len(),
            "to",
            "the same size as from",
        ) {
            return Vec::new();
        }
        self.batch("find_paths", from.len(), query, |snapshot| {
            let ends: Vec<_> = from.iter().copied().zip(to.iter().copied()).collect();
            snapshot.find_paths(&workers::pool(), &ends)
        })
    }

    pub fn find_paths_to(&self, from: &[Vec3], goal: Vec3, query: QueryArgument) -> Vec<Path> {
        let find = |snapshot: Snapshot| snapshot.find_paths_to(&workers::pool(), from, goal);
        self.batch("find_paths_to", from.len(), query, find)
    }

    pub fn is_walkable(&self, point: Vec3, radius: f32) -> bool {
        let is_size = (0.0..f32::INFINITY).contains(&radius);
        require("is_walkable", is_size, "radius", "finite and not negative")
            && self
                .snapshot("is_walkable", None, 0)
                .is_some_and(|snapshot| snapshot.is_walkable(point, radius))
    }

    /// A `max_cost` of zero is no limit.
    pub fn random_reachable_point(
        &self,
        from: Vec3,
        max_cost: f32,
        query: QueryArgument,
    ) -> Option<Vec3> {
        const CALL: &str = "get_random_reachable_point";
        require(CALL, max_cost >= 0.0, "max_cost", "zero or more").then_some(())?;
        let most = if max_cost > 0.0 {
            max_cost
        } else {
            f32::INFINITY
        };
        let random = |count: usize| randi_range(0, count as i64 - 1) as usize;
        self.snapshot(CALL, query, 1)?
            .random_reachable(from, most, random)
    }

    /// Describes each cell that can be reached for `max_cost`, cheapest first.
    pub fn within_cost<T>(
        &self,
        call: &str,
        (from, max_cost): (Vec3, f32),
        query: QueryArgument,
        describe: impl Fn(&Snapshot, Cell, f32) -> T,
    ) -> Vec<T> {
        let is_valid = require(call, from.is_finite(), "from", "finite")
            && require(call, max_cost >= 0.0, "max_cost", "zero or more");
        let Some(snapshot) = is_valid.then(|| self.snapshot(call, query, 1)).flatten() else {
            return Vec::new();
        };
        let cells = snapshot.cells_within_cost(from, max_cost).into_iter();
        cells
            .map(|(cell, cost)| describe(&snapshot, cell, cost))
            .collect()
    }

    /// The `count` paths that `find` gives. None when that is too many to ask for.
    fn batch(
        &self,
        call: &str,
        count: usize,
        query: QueryArgument,
        find: impl FnOnce(Snapshot) -> Vec<Path>,
    ) -> Vec<Path> {
        if !require(call, count <= MAX_WAITING, "from", "at most 1048576 points") {
            return Vec::new();
        }
        let snapshot = self.snapshot(call, query, count);
        snapshot.map_or_else(|| vec![Path::none(Status::Invalid); count], find)
    }
}
