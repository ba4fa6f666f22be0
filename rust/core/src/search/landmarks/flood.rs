use super::Landmarks;
use crate::cells::Node;
use crate::ordering::OrderBy;
use crate::search::queue::OpenList;
use crate::search::{NOT_ROUNDING, Snapshot};
use crate::view::LinkEdge;

/// Whether distances are of the way to a flood's source or from it.
#[derive(Clone, Copy)]
pub(super) enum FloodDirection {
    To,
    Back,
}

/// Dijkstra's search over one island. Links count both ways, which only lowers a bound.
pub(super) struct Flood<'a> {
    snapshot: &'a Snapshot,
    stop: &'a dyn Fn() -> bool,
    /// Both ways of each link, sorted.
    links: Vec<(Node, Node, f64)>,
    /// By cell number. Those of an island must be infinite before it is flooded.
    pub distances: Vec<f64>,
    queue: OpenList,
}

impl<'a> Flood<'a> {
    pub fn new(snapshot: &'a Snapshot, cells: usize, stop: &'a dyn Fn() -> bool) -> Self {
        let both_ways = |crossing: &LinkEdge| {
            let cost = crossing.cost(&snapshot.sources.costs);
            [
                (crossing.from, crossing.to, cost),
                (crossing.to, crossing.from, cost),
            ]
        };
        let mut links: Vec<_> = snapshot.crossings().iter().flat_map(both_ways).collect();
        links.order_by_key(|link| link.0);
        Self {
            snapshot,
            stop,
            links,
            distances: vec![f64::INFINITY; cells],
            queue: OpenList::default(),
        }
    }

    /// Returns the last node reached, or `None` when stopped.
    pub fn run(
        &mut self,
        table: &Landmarks,
        source: Node,
        way: FloodDirection,
        mut reached: impl FnMut(Node),
    ) -> Option<Node> {
        let Self {
            snapshot,
            links,
            distances,
            queue,
            ..
        } = self;
        queue.reset(0.0, snapshot.cheapest / 2.0);
        distances[table.number_of(source)] = 0.0;
        queue.push(0.0, source);
        let (mut last, mut count) = ((0.0, source), 0_u32);
        while let Some((distance, node)) = queue.pop() {
            if distance > distances[table.number_of(node)] {
                continue;
            }
            count += 1;
            if count.is_multiple_of(4096) && (self.stop)() {
                return None;
            }
            reached(node);
            if distance > last.0 {
                last = (distance, node);
            }
            let mut offer = |next: Node, cost: f64| {
                let known = &mut distances[table.number_of(next)];
                if distance + cost < *known * NOT_ROUNDING {
                    *known = distance + cost;
                    queue.push(*known, next);
                }
            };
            let tile = snapshot.tile(node);
            let own = snapshot.sources.costs.of(tile.class[node.slot()]);
            let moves = tile.moves[node.slot()] & snapshot.allowed_moves;
            snapshot.each_move(tile, node, moves, |dir, next, unit| {
                let entered = match way {
                    FloodDirection::To => own,
                    FloodDirection::Back => unit,
                };
                offer(next, entered * dir.length());
            });
            if tile.is_special(node) {
                let leaving = links[links.partition_point(|link| link.0 < node)..].iter();
                leaving
                    .take_while(|link| link.0 == node)
                    .for_each(|&(_, next, cost)| offer(next, cost));
                match way {
                    FloodDirection::To => snapshot.each_byway_back(tile, node, offer),
                    FloodDirection::Back => snapshot.each_byway(tile, node, offer),
                }
            }
        }
        Some(last.1)
    }
}
