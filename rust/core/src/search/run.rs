//! The search loop. Costs here are in cells, not world units.

use super::estimate::Estimate;
use super::queue::OpenList;
use super::visits::{Arrival, Spread, Visits};
use super::{Algorithm, NOT_ROUNDING, Snapshot};
use crate::cells::{Dir, Layout, Node, Place};
use crate::smooth::Corner;
use crate::view::{GoalArea, JumpTable, JunctionId, MoveTile, Room, Size};

/// Buckets for each cheapest step. Wider ones expand more nodes out of order, and then again.
const BUCKETS_PER_STEP: f64 = 6.0;
/// The most nodes expanded from one bucket before their neighbours are queued.
const BATCH: usize = 32;

#[derive(Default)]
pub(super) struct Frontier {
    pub visits: Visits,
    pub queue: OpenList<(Node, JunctionId)>,
    /// For searches that never jump.
    pub step_queue: OpenList,
    /// Ways to nodes that have yet to be compared with the best known.
    pub offers: Vec<Offer>,
    /// Nodes to be queued, with their costs.
    pub improved: Vec<(Place, JunctionId, f64)>,
    /// When set, searches list what they do here.
    pub steps: Option<Vec<Step>>,
}

#[derive(Clone, Copy)]
pub(super) struct Offer {
    pub cost: f64,
    pub node: Node,
    pub junction: JunctionId,
    pub parent: Node,
    pub arrival: Arrival,
}

/// One thing that a search did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// Put the node in the open set.
    Opened(Node),
    /// Expanded it.
    Closed(Node),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum SearchEnd {
    Reached(Node),
    Exhausted,
    /// It has expanded as many nodes as it was allowed, and can go on.
    Paused,
}

/// A* from one node to the nearest of some goals, jumping where it may.
pub(super) struct Run<'a> {
    pub snapshot: &'a Snapshot,
    layout: Layout,
    pub frontier: &'a mut Frontier,
    pub estimate: Estimate<'a>,
    /// Sorted.
    pub goals: &'a [Node],
    pub jumps: bool,
    pub jump_table: Option<(&'a JumpTable, GoalArea)>,
    /// That table, if its records have the distances of the estimate's landmarks.
    pub junction_distances: Option<&'a JumpTable>,
    /// Jumps that have passed the goals end with their tile, as an agent with a size makes the next slow to derive.
    pub spares_tiles: bool,
    /// Only nodes with a key below this matter.
    limit: f64,
    best: Option<Node>,
    pub expanded: u32,
}

impl<'a> Run<'a> {
    /// Finds nothing costlier than `most`. With no goals it visits all that is within that cost.
    pub fn new(
        snapshot: &'a Snapshot,
        frontier: &'a mut Frontier,
        start: Node,
        goals: &'a [Node],
        most: f64,
    ) -> Self {
        let (estimate, layout) = (Estimate::new(snapshot, goals), *snapshot.ground().layout());
        let jumps = snapshot.allows_jumps()
            && snapshot.query.algorithm != Algorithm::AStar
            && !goals.is_empty();
        let jump_table = snapshot.jump_table(goals, estimate.goals).filter(|_| jumps);
        let spread = match (jumps && !snapshot.mixed_costs, jump_table) {
            (true, Some(_)) => Spread::FewAndFarApart,
            (true, None) => Spread::FarApart,
            (false, _) => Spread::SideBySide,
        };
        frontier.visits.reset(snapshot.ground(), spread);
        frontier.offers.clear();
        frontier.improved.clear();
        frontier.queue.reset(
            estimate.of(layout.place_of(start)),
            snapshot.cheapest
                / if goals.is_empty() {
                    1.0
                } else {
                    BUCKETS_PER_STEP
                },
        );

        // The allowance lets a path cost exactly the limit, which came through an `f32`.
        let limit = most * (1.0 + 1e-6) + f64::MIN_POSITIVE;
        let has_distances = |table: &&JumpTable| {
            table.landmarks.is_some() && table.landmarks == estimate.landmarks_serial()
        };
        let mut run = Self {
            snapshot,
            layout,
            frontier,
            jump_table,
            spares_tiles: jump_table.is_none()
                && snapshot.sources.view.rules.size != Size::Whole(Room::ANY),
            junction_distances: jump_table.map(|(table, _)| table).filter(has_distances),
            estimate,
            goals,
            jumps,
            limit,
            best: None,
            expanded: 0,
        };
        run.offer(start, 0.0, start, Arrival::START);
        run
    }

    /// Searches until `expanded` reaches `until`, calling `closed` with each node expanded.
    #[inline]
    pub fn resume(&mut self, until: u32, mut closed: impl FnMut(Node)) -> SearchEnd {
        while self.expanded < until && !self.snapshot.is_unwanted() {
            self.open_improved();
            // Without jumps, taking the newest node first is what avoids trying every equal route.
            let most = if self.jumps || self.goals.is_empty() {
                BATCH.min((until - self.expanded) as usize)
            } else {
                1
            };
            let mut batch = [Default::default(); BATCH];
            let Some(count) = self
                .frontier
                .queue
                .pop_batch(self.limit, &mut batch[..most])
            else {
                return self.best.map_or(SearchEnd::Exhausted, SearchEnd::Reached);
            };
            for &(node, junction) in &batch[..count] {
                let visit = self.frontier.visits.reached(node);
                if visit.begin_expansion() {
                    let (cost, arrival) = (visit.cost, visit.arrival());
                    self.expanded += 1;
                    self.note(Step::Closed(node));
                    closed(node);
                    self.expand(node, junction, cost, arrival);
                }
            }
        }
        self.open_improved();
        SearchEnd::Paused
    }

    /// The cheapest way to a goal so far.
    pub fn best(&self) -> Option<Node> {
        self.best
    }

    #[inline]
    fn note(&mut self, step: Step) {
        if let Some(steps) = &mut self.frontier.steps {
            steps.push(step);
        }
    }

    #[inline(always)]
    pub fn offer(&mut self, node: Node, cost: f64, parent: Node, arrival: Arrival) {
        self.estimate.prefetch(self.layout.place_of(node));
        self.frontier.offers.push(Offer {
            cost,
            node,
            junction: JunctionId::NONE,
            parent,
            arrival,
        });
    }

    /// Keeps the offers that improve on what is known.
    #[inline(always)]
    fn weigh_offers(&mut self) {
        let Frontier {
            visits,
            offers,
            improved,
            ..
        } = &mut *self.frontier;
        for offer in offers.drain(..) {
            if visits.improve(offer.node, offer.cost, offer.parent, offer.arrival) {
                improved.push((self.layout.place_of(offer.node), offer.junction, offer.cost));
            }
        }
    }

    /// Queues the nodes that have been improved. Their estimates are worked out first, all together,
    /// so that the waits for the landmarks' memory overlap.
    #[inline(always)]
    fn open_improved(&mut self) {
        self.weigh_offers();
        let Frontier {
            visits,
            improved,
            queue,
            steps,
            ..
        } = &mut *self.frontier;
        for (place, junction, key) in improved.iter_mut() {
            let node = &place.node;
            let estimate = match self.junction_distances {
                Some(table) if *junction != JunctionId::NONE => {
                    self.estimate.given(*node, &table.distances(*junction))
                }
                _ => self.estimate.of(*place),
            };
            if estimate > 0.0 || self.goals.binary_search(node).is_err() {
                *key += estimate;
            } else if *key < self.limit {
                (self.best, self.limit) = (Some(*node), *key * NOT_ROUNDING);
            }
        }
        for (place, junction, key) in improved.drain(..).filter(|&(.., key)| key < self.limit) {
            if visits.spread() == Spread::SideBySide {
                self.estimate.prefetch_around(place);
                visits.prefetch_around(place);
            }
            queue.push(key, (place.node, junction));
            if let Some(steps) = steps {
                steps.push(Step::Opened(place.node));
            }
        }
    }

    #[inline(always)]
    fn expand(&mut self, node: Node, junction: JunctionId, cost: f64, arrival: Arrival) {
        if self.expand_junction(node, junction, cost, arrival) {
            return;
        }
        let snapshot = self.snapshot;
        let place = self.layout.place_of(node);
        let tile = snapshot
            .sources
            .view
            .tile_at(snapshot.ground(), place.tile as usize);
        let moves = tile.moves[node.slot()] & snapshot.allowed_moves;
        if self.jumps && !tile.is_uneven(node) {
            let origin = self.jump_start(node, || tile.class[node.slot()]);
            self.jump_from(tile, origin, cost, arrival.onward(moves));
        } else {
            self.step_from(tile, place, cost, arrival, moves);
        }
        if tile.is_special(node) {
            self.offer_links(tile, node, cost);
        }
    }

    #[inline(always)]
    pub fn offer_links(&mut self, tile: &MoveTile, node: Node, cost: f64) {
        self.snapshot.each_link_or_byway(tile, node, |next, step| {
            self.offer(next, cost + step, node, Arrival::LINK)
        });
    }
}

impl Frontier {
    /// Writes the turns of the way to `end`, and returns its cost.
    pub fn route_to(&mut self, end: Node, route: &mut Vec<Corner>) -> f64 {
        route.clear();
        let mut node = end;
        loop {
            let visit = *self.visits.reached(node);
            route.push(Corner {
                node,
                by_link: visit.arrival() == Arrival::LINK,
            });
            if visit.arrival() == Arrival::START {
                break;
            }
            // A jump runs diagonally first, then straight.
            let offset = node.at() - visit.parent.at();
            let diagonal = offset.abs().min_element();
            if visit.arrival() != Arrival::LINK && diagonal != 0 && offset.x.abs() != offset.y.abs()
            {
                route.push(Corner {
                    node: visit.parent.ahead(Dir::towards(offset), diagonal),
                    by_link: false,
                });
            }
            node = visit.parent;
        }
        route.reverse();
        self.visits.reached(end).cost
    }
}
