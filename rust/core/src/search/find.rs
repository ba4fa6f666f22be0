//! One path, from points to points.

use glam::Vec3;

use super::estimate::Estimate;
use super::run::{Frontier, Run, SearchEnd};
use super::scratch::Scratch;
use super::{Hierarchy, Path, Snapshot, Status, Step};
use crate::cells::{Node, Rect};
use crate::pool::Pool;
use crate::smooth::End;

/// A search this short is cheaper than asking whether it can succeed.
const EXPANSIONS_BEFORE_DOUBT: u32 = 200;
/// The same where that takes a flood over tiles.
const EXPANSIONS_BEFORE_FLOOD: u32 = 1000;

/// How a search for some goals ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Ending {
    Reached(Node),
    Unreachable,
    TooDear,
    /// Out of expansions, with the expanded node nearest to the goals.
    GaveUp(Node),
}

impl Snapshot {
    /// The cheapest path between two points. See its `status` for how the search ended.
    pub fn find_path(&self, from: Vec3, to: Vec3) -> Path {
        Scratch::with(|scratch| self.find_with(scratch, from, to))
    }

    /// The same answers as [`Snapshot::find_path`], found in parallel.
    pub fn find_paths(&self, pool: &Pool, ends: &[(Vec3, Vec3)]) -> Vec<Path> {
        self.each_path(pool, ends.len(), |index| {
            self.find_path(ends[index].0, ends[index].1)
        })
    }

    pub(super) fn each_path(
        &self,
        pool: &Pool,
        count: usize,
        find: impl Fn(usize) -> Path + Sync,
    ) -> Vec<Path> {
        let mut paths = vec![Path::default(); count];
        pool.for_each(&mut paths, (count / 256).clamp(1, 16), |index, path| {
            *path = find(index)
        });
        paths
    }

    /// A path, and all that the search did to find it.
    pub fn trace_path(&self, from: Vec3, to: Vec3) -> (Path, Vec<Step>) {
        Scratch::with(|scratch| {
            scratch.frontier.steps = Some(Vec::new());
            (
                self.find_with(scratch, from, to),
                scratch.frontier.steps.take().unwrap_or_default(),
            )
        })
    }

    /// The start for `from`, or why there is none.
    pub(super) fn begin(&self, from: Vec3, spare: &mut Vec<Node>) -> Result<End, Status> {
        if self.has_hexagons() {
            return self.begin_on_hexagons(from, spare);
        }
        let from = self.in_cells(from).filter(|&from| self.is_in_region(from));
        self.start_at(from.ok_or(self.refusal.unwrap_or(Status::Invalid))?, spare)
            .ok_or(Status::Unreachable)
    }

    fn find_with(&self, scratch: &mut Scratch, from: Vec3, to: Vec3) -> Path {
        if self.has_hexagons() {
            return self.find_on_hexagons(scratch, from, to);
        }
        self.prefetch_end(from);
        self.prefetch_end(to);
        if let Some(opened) = self.opened_at(from) {
            return opened.find_with(scratch, from, to);
        }
        let Some(to) = self.in_cells(to) else {
            return Path::none(self.refusal.unwrap_or(Status::Invalid));
        };
        let start = match self.begin(from, &mut scratch.goals) {
            Ok(start) => start,
            Err(status) => return Path::none(status),
        };
        let (goal, reached) = match self.goal_at(to) {
            None if self.query.allow_partial => (self.approach_to(to), Status::Partial),
            goal => (goal, Status::Found),
        };
        if let Some(goal) = goal
            && let Some(cost) = self.beeline(start.node, goal.node, &mut scratch.route)
        {
            return self.path_along(scratch, reached, cost, start, goal);
        }
        if let Some(path) = goal.and_then(|goal| self.find_by_hierarchy(scratch, start, goal)) {
            return Path {
                status: reached,
                ..path
            };
        }
        let mut expanded = 0;
        let mut ending = goal.map_or(Ending::Unreachable, |goal| {
            self.search(
                &mut scratch.frontier,
                start.node,
                &[goal.node],
                self.most_cost(),
                &mut expanded,
            )
        });
        let (status, end) = match (ending, goal) {
            (Ending::Reached(_), Some(goal)) => (reached, goal),
            _ if !self.query.allow_partial || self.is_unwanted() => {
                return Path {
                    expanded,
                    ..Path::none(Status::Unreachable)
                };
            }
            _ => {
                if ending == Ending::Unreachable {
                    ending =
                        self.search_nearby(scratch, start.node, to, goal.is_none(), &mut expanded);
                }
                let end = match ending {
                    Ending::Reached(node) | Ending::GaveUp(node) => node,
                    _ => self.nearest_within_cost(
                        &mut scratch.frontier,
                        start.node,
                        to,
                        &mut expanded,
                    ),
                };
                (Status::Partial, self.end_towards(end, self.in_plane(to)))
            }
        };
        let cost = scratch.frontier.route_to(end.node, &mut scratch.route);
        Path {
            expanded,
            ..self.path_along(scratch, status, cost, start, end)
        }
    }

    /// `None` when the optimal search should answer instead.
    fn find_by_hierarchy(&self, scratch: &mut Scratch, start: End, goal: End) -> Option<Path> {
        let suits = || {
            self.is_unlimited()
                && Hierarchy::suits(start.node, goal.node)
                && self.reachable_from(start.node).includes(goal.node)
        };
        let hierarchy = self.sources.hierarchy.as_ref().filter(|_| suits())?;
        let (cost, expanded) = hierarchy.route(
            self,
            &mut scratch.frontier,
            [start.node, goal.node],
            &mut scratch.route,
        )?;
        Some(Path {
            expanded,
            ..self.path_along(scratch, Status::Found, cost, start, goal)
        })
    }

    pub(super) fn is_unlimited(&self) -> bool {
        self.query.max_cost == 0.0 && self.query.max_expansions == 0
    }

    pub(super) fn most_cost(&self) -> f64 {
        if self.query.max_cost > 0.0 {
            f64::from(self.query.max_cost / self.frame().cell_length())
        } else {
            f64::INFINITY
        }
    }

    pub(super) fn expansions_left(&self, used: u32) -> u32 {
        if self.query.max_expansions > 0 {
            self.query.max_expansions.saturating_sub(used)
        } else {
            u32::MAX
        }
    }

    /// Searches for the cheapest of the sorted `goals`. When the regions are stale, it asks whether
    /// any can be reached only once the search has cost about as much as that will: few need to.
    pub(super) fn search(
        &self,
        frontier: &mut Frontier,
        start: Node,
        goals: &[Node],
        most_cost: f64,
        expanded: &mut u32,
    ) -> Ending {
        if self.has_hexagons() {
            return self.search_hexagons(frontier, start, goals, most_cost, expanded, |_| {});
        }
        let hopeless = || {
            let mut reachable = self.reachable_from(start);
            !goals.iter().any(|&goal| reachable.includes(goal))
        };
        let known = self.is_repeatable || self.sources.view.regions_if_ready().is_some();
        if goals.is_empty() || known && hopeless() {
            return Ending::Unreachable;
        }
        let most = self.expansions_left(*expanded);
        let mut run = Run::new(self, frontier, start, goals, most_cost);
        let ending = if most < u32::MAX {
            let distance = Estimate::new(self, goals);
            let mut nearest = (f64::INFINITY, start);
            let closed = |node| {
                if distance.walk(node) < nearest.0 {
                    nearest = (distance.walk(node), node);
                }
            };
            match run.resume(most, closed) {
                SearchEnd::Paused => Some(
                    run.best()
                        .map_or(Ending::GaveUp(nearest.1), Ending::Reached),
                ),
                SearchEnd::Reached(goal) => Some(Ending::Reached(goal)),
                SearchEnd::Exhausted => None,
            }
        } else {
            let mut outcome =
                run.resume(if known { most } else { EXPANSIONS_BEFORE_DOUBT }, |_| {});
            if outcome == SearchEnd::Paused {
                outcome = run.resume(
                    EXPANSIONS_BEFORE_DOUBT
                        + match self.are_regions_costly() {
                            true => EXPANSIONS_BEFORE_FLOOD,
                            false => self.sources.view.regions_effort(self.ground()),
                        },
                    |_| {},
                );
            }
            if outcome == SearchEnd::Paused && !hopeless() {
                outcome = run.resume(most, |_| {});
            }
            match outcome {
                SearchEnd::Reached(goal) => Some(Ending::Reached(goal)),
                SearchEnd::Paused => Some(Ending::Unreachable),
                SearchEnd::Exhausted => None,
            }
        };
        *expanded += run.expanded;
        ending.unwrap_or(if most_cost.is_finite() {
            Ending::TooDear
        } else {
            Ending::Unreachable
        })
    }

    /// Searches for the reachable cells nearest to `to`, which is in cell space.
    fn search_nearby(
        &self,
        scratch: &mut Scratch,
        start: Node,
        to: Vec3,
        blocked: bool,
        expanded: &mut u32,
    ) -> Ending {
        let window = self.hunting_ground(to);
        let is_in_window = |tile| {
            self.ground()
                .layout()
                .tile_extent(tile)
                .0
                .intersects(window)
        };
        let Scratch {
            frontier, goals, ..
        } = scratch;
        // The cells around a blocked goal can usually be reached, which spares asking.
        if blocked {
            self.nearest_cells(to, 0.0, is_in_window, |node| self.is_open(node), goals);
            let ending = self.search(frontier, start, goals, self.most_cost(), expanded);
            if ending != Ending::Unreachable {
                return ending;
            }
        }
        let mut reachable = self.reachable_from(start);
        // Each round that fails rules out the pockets that it has found.
        while !self.is_unwanted() {
            let may_hold = |tile| is_in_window(tile) && reachable.may_include_tile(tile);
            self.nearest_cells(to, 0.0, may_hold, |node| reachable.may_include(node), goals);
            let is_hopeless = goals.is_empty();
            goals.retain(|&goal| reachable.includes(goal));
            if is_hopeless || !goals.is_empty() {
                return self.search(frontier, start, goals, self.most_cost(), expanded);
            }
        }
        Ending::Unreachable
    }

    /// The columns in which the query's limits let it look for a cell near `to`, which is in cell
    /// space. With none there, the search gets as near as those limits allow.
    fn hunting_ground(&self, to: Vec3) -> Rect {
        let extent = self.ground().layout().extent();
        let by_expansions = f64::from(self.expansions_left(0)).sqrt();
        let reach = (self.most_cost() / self.cheapest).min(by_expansions) as i32 + 1;
        let cell = self
            .in_plane(to)
            .floor()
            .as_ivec2()
            .clamp(extent.min, extent.max - 1);
        Rect::of_cell(cell).grown(reach)
    }

    /// Of the cells within the query's cost, the nearest to `to`, which is in cell space.
    fn nearest_within_cost(
        &self,
        frontier: &mut Frontier,
        start: Node,
        to: Vec3,
        expanded: &mut u32,
    ) -> Node {
        let to = self.frame().to_world(to);
        let mut nearest = (f32::INFINITY, start);
        let mut run = Run::new(self, frontier, start, &[], self.most_cost());
        run.resume(self.expansions_left(*expanded), |node| {
            let distance = self.centre(node).distance_squared(to);
            if distance < nearest.0 {
                nearest = (distance, node);
            }
        });
        *expanded += run.expanded;
        nearest.1
    }
}
