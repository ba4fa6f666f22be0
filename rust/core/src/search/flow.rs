//! Flow fields: one search outwards from a goal that gives every cell its way there.

use std::collections::BTreeMap;

use glam::Vec3;

use super::run::{Frontier, Scratch};
use super::visits::{Arrival, Spread};
use super::{Algorithm, Path, Snapshot, Status};
use crate::cells::{Dir, Node, TILE_AREA};
use crate::pool::Pool;
use crate::smooth::{Corner, End};
use crate::view::{LinkEdge, onward_moves};

/// A field costs about as much as one search for each this many cells, with equal and mixed costs.
const CELLS_PER_SEARCH: [u64; 2] = [800, 6000];
const FEWEST_AGENTS: u64 = 16;

/// Only meaningful with the snapshot that made it, or an equal one.
pub(crate) struct FlowField {
    goal: End,
    /// By tile: how the search came to each cell, which is the way back.
    arrivals: Vec<Option<Box<[Option<Arrival>; TILE_AREA]>>>,
    /// For each cell that leaves by a link or a byway, its far end.
    links: BTreeMap<Node, Node>,
}

impl Snapshot {
    /// A path from each of `starts` to one goal. Each costs what [`Snapshot::find_path`]'s does, but
    /// when there are many they come from one flow field, and may be other routes of that cost.
    pub fn find_paths_to(&self, pool: &Pool, starts: &[Vec3], goal: Vec3) -> Vec<Path> {
        let field = self
            .favours_flow(starts.len())
            .then(|| self.flow_field(goal, &|| false))
            .flatten();
        self.each_path(pool, starts.len(), |index| {
            self.find_in_flow(field.as_ref(), starts[index], goal)
        })
    }

    /// Whether a field is quicker than a search for each of so many agents.
    pub(crate) fn favours_flow(&self, agents: usize) -> bool {
        let searches =
            self.ground().region().area() / CELLS_PER_SEARCH[usize::from(self.mixed_costs)];
        self.is_unlimited()
            && self.query.algorithm != Algorithm::AStar
            && agents as u64 >= searches.max(FEWEST_AGENTS)
    }

    /// `None` when the agent cannot stand at `goal`, or `stop` says so.
    pub(crate) fn flow_field(&self, goal: Vec3, stop: &dyn Fn() -> bool) -> Option<FlowField> {
        let goal = self.goal_at(self.in_cells(goal)?)?;
        let mut field = FlowField {
            goal,
            arrivals: vec![None; self.ground().tile_count()],
            links: BTreeMap::new(),
        };
        Scratch::with(|scratch| self.flood_from_goal(&mut scratch.frontier, &mut field, stop))
            .map(|()| field)
    }

    fn flood_from_goal(
        &self,
        frontier: &mut Frontier,
        field: &mut FlowField,
        stop: &dyn Fn() -> bool,
    ) -> Option<()> {
        let Frontier { visits, queue, .. } = frontier;
        let mut arriving: Vec<&LinkEdge> = self.crossings().iter().collect();
        arriving.sort_by_key(|crossing| crossing.to);
        visits.reset(self.ground(), Spread::SideBySide);
        queue.reset(0.0, self.cheapest);
        visits.improve(field.goal.node, 0.0, field.goal.node, Arrival::START);
        queue.push(0.0, field.goal.node);
        let prunes = self.allows_jumps();
        while let Some((_, node)) = queue.pop() {
            let visit = visits.reached(node);
            if !visit.begin_expansion() {
                continue;
            }
            let (cost, arrival) = (visit.cost, visit.arrival());
            let index = self.ground().layout().tile_of(node);
            if field.arrivals[index].is_none() && stop() {
                return None;
            }
            field.arrivals[index].get_or_insert_with(|| Box::new([None; TILE_AREA]))[node.slot()] =
                Some(arrival);
            if arrival == Arrival::LINK {
                field.links.insert(node, visit.parent);
            }

            let tile = self.sources.view.tile_at(self.ground(), index);
            let (moves, special) = (
                tile.moves[node.slot()] & self.allowed_moves,
                tile.is_special(node),
            );
            // Walking towards the goal, each of these moves ends on this cell and pays its cost.
            let unit = self.sources.costs.of(tile.class[node.slot()]);
            let onward = match arrival.dir() {
                Some(dir) if prunes && !special => onward_moves(dir, moves),
                _ => moves,
            };
            let mut offer = |next, cost, arrival| {
                if visits.improve(next, cost, node, arrival) {
                    queue.push(cost, next);
                }
            };
            Dir::each(onward).for_each(|dir| {
                offer(
                    tile.step(node, dir),
                    cost + unit * dir.length(),
                    Arrival::by(dir),
                )
            });
            if special {
                let first = arriving.partition_point(|crossing| crossing.to < node);
                for crossing in arriving[first..]
                    .iter()
                    .take_while(|crossing| crossing.to == node)
                {
                    offer(
                        crossing.from,
                        cost + crossing.cost(&self.sources.costs),
                        Arrival::LINK,
                    );
                }
                self.each_byway_back(tile, node, |next, step| {
                    offer(next, cost + step, Arrival::LINK)
                });
            }
        }
        Some(())
    }

    /// Follows `field` from `from`. Searches as usual when it has no way from there.
    pub(crate) fn find_in_flow(&self, field: Option<&FlowField>, from: Vec3, to: Vec3) -> Path {
        let followed = field.and_then(|field| {
            Scratch::with(|scratch| {
                let start = self.begin(from, &mut scratch.goals).ok()?;
                let cost = self.follow(field, start.node, &mut scratch.route)?;
                Some(self.path_along(scratch, Status::Found, cost, start, field.goal))
            })
        });
        followed.unwrap_or_else(|| self.find_path(from, to))
    }

    fn follow(&self, field: &FlowField, mut node: Node, route: &mut Vec<Corner>) -> Option<f64> {
        route.clear();
        let (mut cost, mut last_step, mut before) = (0.0, 0.0, Arrival::START);
        loop {
            let index = self.ground().layout().tile_of(node);
            let (arrival, tile) = (
                field.arrivals[index].as_ref()?[node.slot()]?,
                self.sources.view.tile_at(self.ground(), index),
            );
            cost += last_step * self.sources.costs.of(tile.class[node.slot()]);
            if arrival != before || arrival.dir().is_none() {
                route.push(Corner {
                    node,
                    by_link: before == Arrival::LINK,
                });
            }
            (node, last_step) = match arrival.dir() {
                Some(dir) => (tile.step(node, dir.reversed()), dir.length()),
                None if arrival == Arrival::START => return Some(cost),
                None => {
                    let to = *field.links.get(&node)?;
                    cost += self.link_or_byway(node, to)?.0;
                    (to, 0.0)
                }
            };
            before = arrival;
        }
    }
}
