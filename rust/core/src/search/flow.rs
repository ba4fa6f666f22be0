//! Flow fields: one search outwards from a goal that gives every cell its way there.

use std::collections::BTreeMap;

use glam::Vec3;

use super::run::Frontier;
use super::scratch::Scratch;
use super::visits::{Arrival, Spread};
use super::{Algorithm, Path, Snapshot, Status};
use crate::cells::{Dir, Node, Rect, TILE_AREA};
use crate::pool::Pool;
use crate::smooth::{Corner, End};
use crate::view::onward_moves;

/// A field costs about as much as one search for each this many cells, with equal and mixed costs.
const CELLS_PER_SEARCH: [u64; 2] = [800, 6000];
const FEWEST_AGENTS: u64 = 16;
/// Cells between two counts of the starts that a field has yet to reach.
const COUNT_INTERVAL: usize = 1024;

/// Only meaningful with the snapshot that made it, or one that is equal within its `bounds`.
pub(crate) struct FlowField {
    goal: End,
    /// By tile: how the search came to each cell, which is the way back.
    arrivals: Vec<Option<Box<[Option<Arrival>; TILE_AREA]>>>,
    /// For each cell that leaves by a link or a byway, its far end.
    links: BTreeMap<Node, Node>,
    /// The columns that it depends on, in the coordinates of nodes.
    pub bounds: Rect,
}

impl FlowField {
    fn arrival_at(&self, snapshot: &Snapshot, node: Node) -> Option<Arrival> {
        self.arrivals
            .get(snapshot.ground().layout().tile_of(node))?
            .as_ref()?[node.slot()]
    }
}

impl Snapshot {
    /// A path from each of `starts` to one goal. Each costs what [`Snapshot::find_path`]'s does, but
    /// when there are many they come from one flow field, and may be other routes of that cost.
    pub fn find_paths_to(&self, pool: &Pool, starts: &[Vec3], goal: Vec3) -> Vec<Path> {
        let field = self
            .favours_flow(starts.len())
            .then(|| self.flow_field(goal, starts, &|| false))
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
            && !self.has_hexagons()
            && self.query.algorithm != Algorithm::AStar
            && agents as u64 >= searches.max(FEWEST_AGENTS)
    }

    /// A field that reaches as far as most of `starts`. `None` when the agent cannot stand at
    /// `goal`, or `stop` says so.
    pub(crate) fn flow_field(
        &self,
        goal: Vec3,
        starts: &[Vec3],
        stop: &dyn Fn() -> bool,
    ) -> Option<FlowField> {
        let goal = self.goal_at(self.in_cells(goal)?)?;
        let mut field = FlowField {
            goal,
            arrivals: vec![None; self.ground().tile_count()],
            links: BTreeMap::new(),
            bounds: Rect::default(),
        };
        Scratch::with(|scratch| {
            let starts = starts
                .iter()
                .filter_map(|&start| self.begin(start, &mut scratch.goals).ok());
            let starts = starts.map(|start| start.node).collect();
            self.flood_from_goal(&mut scratch.frontier, &mut field, starts, stop)
        })?;
        // Any way that leaves these costs more than the cells that it has reached.
        field.bounds = field.bounds.grown(self.sources.view.influence());
        Some(field)
    }

    fn flood_from_goal(
        &self,
        frontier: &mut Frontier,
        field: &mut FlowField,
        mut unreached: Vec<Node>,
        stop: &dyn Fn() -> bool,
    ) -> Option<()> {
        let Frontier {
            visits,
            step_queue: queue,
            ..
        } = frontier;
        let cells_per_search = CELLS_PER_SEARCH[usize::from(self.mixed_costs)] as usize;
        let (mut until_count, mut fruitless) = (0, 0);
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
            if until_count == 0 {
                let before = unreached.len();
                unreached.retain(|&start| field.arrival_at(self, start).is_none());
                if unreached.len() < before {
                    fruitless = 0;
                }
                // Stragglers, and those who have no way at all, are cheaper to search for.
                if fruitless >= unreached.len() * cells_per_search {
                    break;
                }
                until_count = COUNT_INTERVAL.max(2 * unreached.len());
                fruitless += until_count;
            }
            until_count -= 1;
            if field.arrivals[index].is_none() {
                (!stop()).then_some(())?;
                field.bounds = field
                    .bounds
                    .union(self.ground().layout().tile_extent(index).0);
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
                    if arrival == Arrival::LINK {
                        field.bounds = field.bounds.union(Rect::of_cell(next.at()));
                    }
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
                self.each_link_or_byway_back(tile, node, |next, step| {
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
                field.arrival_at(self, node)?,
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
