use glam::IVec2;

use super::SIDE;
use crate::cells::{Dir, Node, Rect};
use crate::ordering::OrderBy;
use crate::search::queue::OpenList;
use crate::search::{NOT_ROUNDING, Snapshot};
use crate::view::onward_moves;

/// A stretch of border gets an entrance for each this many cells.
const ENTRANCE_SPACING: usize = 8;
/// A run of steps is one byte: the move in three bits, and the count less one above them.
const LONGEST_RUN: usize = 32;

pub(super) struct Edge {
    pub cost: f32,
    to: u16,
    /// Its runs end where the next edge's start.
    first_run: u32,
}

/// The cheapest ways between a cluster's entrances that stay inside it. A way that is no cheaper
/// than going by a third entrance is left out.
#[derive(Default)]
pub(super) struct Cluster {
    /// Sorted.
    entrances: Vec<Node>,
    /// For each entrance and one more, its first edge.
    first_edges: Vec<u32>,
    edges: Vec<Edge>,
    runs: Vec<u8>,
}

/// The moves that do not leave `cells`.
#[inline]
pub(super) fn moves_within(cells: Rect, at: IVec2) -> u8 {
    let edges = [
        at.x + 1 == cells.max.x,
        at.y + 1 == cells.max.y,
        at.x == cells.min.x,
        at.y == cells.min.y,
    ];
    let leaving = |side: Dir| {
        side.flanks()
            .iter()
            .fold(side.bit(), |bits, flank| bits | flank.bit())
    };
    !Dir::STRAIGHT
        .into_iter()
        .zip(edges)
        .fold(0, |bits, (side, at_edge)| {
            bits | if at_edge { leaving(side) } else { 0 }
        })
}

impl Cluster {
    pub fn new(snapshot: &Snapshot, cells: Rect) -> Self {
        let mut cluster = Self {
            entrances: entrances(snapshot, cells),
            first_edges: vec![0],
            ..Self::default()
        };
        let (mut inside, count) = (Inside::new(snapshot, cells), cluster.entrances.len());
        let (mut costs, mut ways) = (Vec::new(), Vec::new());
        for &from in &cluster.entrances {
            inside.flood(from);
            for &to in &cluster.entrances {
                costs.push(inside.cost_to(to));
                ways.push(inside.runs_to(to));
            }
        }
        for from in 0..count {
            for to in (0..count).filter(|&to| to != from && costs[from * count + to].is_finite()) {
                let cost = costs[from * count + to];
                let legs = |via: usize| [costs[from * count + via], costs[via * count + to]];
                // Each leg must be cheaper than the whole, or rounding could drop ways in a ring.
                if !(0..count).map(legs).any(|[first, second]| {
                    first.max(second) < cost * 0.999 && (first + second) * NOT_ROUNDING <= cost
                }) {
                    cluster.edges.push(Edge {
                        cost: cost as f32,
                        to: to as u16,
                        first_run: cluster.runs.len() as u32,
                    });
                    cluster.runs.extend(&ways[from * count + to]);
                }
            }
            cluster.first_edges.push(cluster.edges.len() as u32);
        }
        cluster.edges.shrink_to_fit();
        cluster.runs.shrink_to_fit();
        cluster
    }

    /// Each edge's number, end and cost. None when `node` is not an entrance.
    #[inline]
    pub fn edges_from(&self, node: Node) -> impl Iterator<Item = (usize, Node, f64)> {
        let numbers = self
            .entrances
            .binary_search(&node)
            .map_or(0..0, |entrance| {
                self.first_edges[entrance] as usize..self.first_edges[entrance + 1] as usize
            });
        numbers
            .clone()
            .zip(&self.edges[numbers])
            .map(|(number, edge)| {
                (
                    number,
                    self.entrances[usize::from(edge.to)],
                    edge.cost.into(),
                )
            })
    }

    /// The moves along an edge and how often each repeats, from its end back to its start.
    pub fn runs_back(&self, edge: usize) -> impl Iterator<Item = (Dir, i32)> {
        let end = self
            .edges
            .get(edge + 1)
            .map_or(self.runs.len(), |next| next.first_run as usize);
        self.runs[self.edges[edge].first_run as usize..end]
            .iter()
            .map(|&run| (Dir::from_index(run.into()), i32::from(run >> 3) + 1))
    }

    pub fn bytes(&self) -> usize {
        size_of::<Self>()
            + size_of_val(&self.entrances[..])
            + size_of_val(&self.first_edges[..])
            + size_of_val(&self.edges[..])
            + self.runs.len()
    }
}

/// The cheapest cell of each piece of each unbroken stretch of border, and the ends of links and
/// byways. Both clusters on a line choose the same ones.
fn entrances(snapshot: &Snapshot, cells: Rect) -> Vec<Node> {
    let (ground, extent) = (snapshot.ground(), snapshot.ground().layout().extent());
    let ends = snapshot
        .crossings()
        .iter()
        .flat_map(|crossing| [crossing.from, crossing.to]);
    let tiles = (ground.layout().pieces(cells))
        .flat_map(|piece| (0..ground.floor_count()).map(move |floor| Node::new(piece.min, floor)))
        .filter(|&corner| snapshot.footprint().is_some() && ground.tile(corner).is_some());
    let ends = ends.chain(tiles.flat_map(|corner| snapshot.tile(corner).byways.starts()));
    let mut found: Vec<_> = ends.filter(|end| cells.contains(end.at())).collect();
    let [east, south, ..] = Dir::STRAIGHT;
    for (corner, along) in [
        (IVec2::ZERO, east),
        (IVec2::Y, east),
        (IVec2::ZERO, south),
        (IVec2::X, south),
    ] {
        let first = cells.min + corner * SIDE;
        let is_outer_edge = first.dot(along.offset().perp().abs()) == 0;
        let line = (0..=SIDE)
            .map(|steps| first + along.offset() * steps)
            .filter(|&at| extent.contains(at) && !is_outer_edge);
        let has_move = |node: Node, dir: Dir| snapshot.moves(node) & dir.bit() != 0;
        let begins = |&node: &Node| {
            snapshot.is_open(node) && (node.at() == first || !has_move(node, along.reversed()))
        };
        for start in line.flat_map(|at| ground.nodes_at(at)).filter(begins) {
            let next = |&node: &Node| {
                (has_move(node, along) && cells.contains(node.at() + along.offset()))
                    .then(|| snapshot.step(node, along))
            };
            let stretch: Vec<_> = std::iter::successors(Some(start), next).collect();
            let pieces = ((stretch.len() + ENTRANCE_SPACING / 2) / ENTRANCE_SPACING).max(1);
            for piece in (0..pieces).map(|piece| {
                &stretch[piece * stretch.len() / pieces..(piece + 1) * stretch.len() / pieces]
            }) {
                let rank =
                    |index: usize| (snapshot.cost(piece[index]), index.abs_diff(piece.len() / 2));
                found.extend(
                    (0..piece.len())
                        .min_by(|&a, &b| {
                            rank(a)
                                .partial_cmp(&rank(b))
                                .unwrap_or(std::cmp::Ordering::Equal)
                        })
                        .map(|index| piece[index]),
                );
            }
        }
    }
    found.order();
    found.dedup();
    found
}

#[derive(Clone, Copy)]
struct ClusterCell {
    moves: u8,
    /// Whether its neighbours cost the same, so that equal orders of steps can be skipped.
    plain: bool,
    unit: f64,
}

/// Dijkstra's search within one cluster.
struct Inside<'a> {
    snapshot: &'a Snapshot,
    cells: Rect,
    places: Vec<ClusterCell>,
    /// For each place, the least cost to it and the last move there.
    best: Vec<(f64, Option<Dir>)>,
    queue: OpenList,
}

impl<'a> Inside<'a> {
    fn new(snapshot: &'a Snapshot, cells: Rect) -> Self {
        let nodes = || cells.cells().flat_map(|at| snapshot.ground().nodes_at(at));
        let floors = nodes().map(|node| node.floor() + 1).max().unwrap_or(0);
        let places = vec![
            ClusterCell {
                moves: 0,
                plain: false,
                unit: 0.0
            };
            cells.area() as usize * floors
        ];
        let mut inside = Self {
            snapshot,
            cells,
            best: Vec::new(),
            places,
            queue: OpenList::default(),
        };
        for node in nodes() {
            let (tile, index) = (snapshot.tile(node), inside.index(node));
            inside.places[index] = ClusterCell {
                moves: tile.moves[node.slot()]
                    & snapshot.allowed_moves
                    & moves_within(cells, node.at()),
                plain: snapshot.allows_jumps() && !tile.is_special(node),
                unit: snapshot.sources.costs.of(tile.class[node.slot()]),
            };
        }
        inside
    }

    #[inline]
    fn index(&self, node: Node) -> usize {
        let (offset, side) = (node.at() - self.cells.min, SIDE as usize + 1);
        (node.floor() * side + offset.y as usize) * side + offset.x as usize
    }

    fn flood(&mut self, from: Node) {
        self.best.clear();
        self.best.resize(self.places.len(), (f64::INFINITY, None));
        self.queue.reset(0.0, self.snapshot.cheapest);
        let index = self.index(from);
        self.best[index].0 = 0.0;
        self.queue.push(0.0, from);
        while let Some((cost, node)) = self.queue.pop() {
            let (place, (best, arrival)) =
                (self.places[self.index(node)], self.best[self.index(node)]);
            let moves = arrival
                .filter(|_| place.plain)
                .map_or(place.moves, |dir| onward_moves(dir, place.moves));
            let tile = self.snapshot.tile(node);
            for dir in Dir::each(if cost > best { 0 } else { moves }) {
                let next = tile.step(node, dir);
                let index = self.index(next);
                let cost = cost + self.places[index].unit * dir.length();
                if cost < self.best[index].0 * NOT_ROUNDING {
                    self.best[index] = (cost, Some(dir));
                    self.queue.push(cost, next);
                }
            }
        }
    }

    fn cost_to(&self, node: Node) -> f64 {
        self.best[self.index(node)].0
    }

    /// The way back from `node`. A step on to another floor number ends its run.
    fn runs_to(&self, mut node: Node) -> Vec<u8> {
        let (mut runs, mut open) = (Vec::<u8>::new(), false);
        while let Some(back) = self.best[self.index(node)].1.map(Dir::reversed) {
            match runs.last_mut() {
                Some(run)
                    if open
                        && Dir::from_index((*run).into()) == back
                        && usize::from(*run >> 3) < LONGEST_RUN - 1 =>
                {
                    *run += 1 << 3
                }
                _ => runs.push(back.index() as u8),
            }
            let next = self.snapshot.step(node, back);
            (node, open) = (next, next.floor() == node.floor());
        }
        runs
    }
}
