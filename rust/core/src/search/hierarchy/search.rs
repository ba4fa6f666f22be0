use glam::IVec2;

use super::cluster::moves_within;
use super::{Hierarchy, SIDE, cells_of, clusters_over};
use crate::cells::{Node, Rect};
use crate::search::Snapshot;
use crate::search::estimate::Estimate;
use crate::search::run::Frontier;
use crate::search::visits::{Arrival, Spread};
use crate::smooth::Corner;
use crate::view::onward_moves;

/// The estimate is trusted this much more than it may be. It saves far more time than it adds cost.
const EAGERNESS: f64 = 1.1;

impl Hierarchy {
    /// Nearer than this, the entrances would make a large share of the cost and save no time.
    pub fn suits(start: Node, goal: Node) -> bool {
        start.at().chebyshev_distance(goal.at()) > SIDE as u32
    }

    /// Searches cell by cell in the clusters of the two ends, and by entrances in between. Writes
    /// the route, and returns its cost and the nodes expanded.
    pub(in crate::search) fn route(
        &self,
        snapshot: &Snapshot,
        frontier: &mut Frontier,
        [start, goal]: [Node; 2],
        route: &mut Vec<Corner>,
    ) -> Option<(f64, u32)> {
        let Frontier {
            visits,
            step_queue: queue,
            ..
        } = frontier;
        let estimate = Estimate::new(snapshot, &[goal]);
        let ends = [start, goal].map(|end| end.at() / SIDE);
        let layout = *snapshot.ground().layout();
        let least = estimate.of(layout.place_of(start));
        visits.reset(snapshot.ground(), Spread::FarApart);
        queue.reset(
            least,
            (snapshot.cheapest / 4.0).max(least * (EAGERNESS - 1.0) / 1024.0),
        );
        visits.improve(start, 0.0, start, Arrival::START);
        queue.push(least, start);
        let mut expanded = 0;
        loop {
            let (_, node) = queue.pop()?;
            let visit = visits.reached(node);
            if !visit.begin_expansion() {
                continue;
            }
            let (cost, arrival) = (visit.cost, visit.arrival());
            if node == goal {
                self.unfold(snapshot, frontier, goal, route)?;
                return Some((cost, expanded));
            }
            expanded += 1;
            let mut offer = |next: Node, step: f64, arrival| {
                if visits.improve_unexpanded(next, cost + step, node, arrival) {
                    queue.push(
                        cost + step + EAGERNESS * estimate.of(layout.place_of(next)),
                        next,
                    );
                }
            };
            let holders = self.holders(node);
            for place in holders.cells() {
                if !ends.contains(&place) {
                    self.cluster(snapshot, place)
                        .edges_from(node)
                        .for_each(|(_, next, step)| offer(next, step, Arrival::CLUSTER));
                    continue;
                }
                let tile = snapshot.tile(node);
                let moves = tile.moves[node.slot()]
                    & snapshot.allowed_moves
                    & moves_within(cells_of(place), node.at());
                let plain =
                    holders.area() == 1 && snapshot.allows_jumps() && !tile.is_special(node);
                let moves = arrival
                    .dir()
                    .filter(|_| plain)
                    .map_or(moves, |dir| onward_moves(dir, moves));
                snapshot.each_move(tile, node, moves, |dir, next, unit| {
                    offer(next, unit * dir.length(), Arrival::by(dir))
                });
            }
            snapshot.each_link_or_byway(snapshot.tile(node), node, |next, step| {
                offer(next, step, Arrival::LINK)
            });
        }
    }

    #[inline]
    fn holders(&self, node: Node) -> Rect {
        clusters_over(Rect::of_cell(node.at())).intersection(self.extent)
    }

    /// Writes the turns of the way to `node`, with each edge replaced by its cells.
    fn unfold(
        &self,
        snapshot: &Snapshot,
        frontier: &mut Frontier,
        mut node: Node,
        route: &mut Vec<Corner>,
    ) -> Option<()> {
        route.clear();
        loop {
            let visit = *frontier.visits.reached(node);
            if visit.arrival() == Arrival::CLUSTER {
                let step = visit.cost - frontier.visits.reached(visit.parent).cost;
                let shared = self.holders(node).intersection(self.holders(visit.parent));
                let built = shared
                    .cells()
                    .filter_map(|place: IVec2| self.clusters[self.extent.index_of(place)].get());
                let edges = built.flat_map(|cluster| {
                    cluster
                        .edges_from(visit.parent)
                        .filter(|edge| edge.1 == node)
                        .map(move |edge| (cluster, edge))
                });
                let (cluster, (edge, ..)) =
                    edges.min_by(|a, b| (a.1.2 - step).abs().total_cmp(&(b.1.2 - step).abs()))?;
                for (dir, count) in cluster.runs_back(edge) {
                    route.push(Corner {
                        node,
                        by_link: false,
                    });
                    node = snapshot.step(node.ahead(dir, count - 1), dir);
                }
                continue;
            }
            route.push(Corner {
                node,
                by_link: visit.arrival() == Arrival::LINK,
            });
            if visit.arrival() == Arrival::START {
                route.reverse();
                return Some(());
            }
            node = visit.parent;
        }
    }
}
