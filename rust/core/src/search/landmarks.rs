//! Landmarks: the distances from a few far-flung cells to every other. By the triangle inequality,
//! the difference between two cells' distances is a lower bound on the way between them.
//!
//! A step costs what the cell entered costs, so the way back can differ. Shifting each cell's
//! distance by a share of its own cost makes the two ways almost equal, and one table then serves
//! both. The shift is stored in the first lane and taken off again.

use super::Snapshot;
use super::queue::Queue;
use crate::cells::{Layout, Node, Place, TILE_AREA};
use crate::view::Crossing;

/// One cell's distances are compared in a single pass of this many lanes.
const LANES: usize = 16;
/// Half way between the shares that suit straight steps (0.5) and diagonal ones (0.71).
const SHIFT: f64 = 0.6;
/// A search of a smaller island is quick with no help.
const SMALLEST_ISLAND: usize = 64;

pub(crate) struct Landmarks {
    layout: Layout,
    /// For each tile, the number of its first cell. A tile with no open cell is never looked up.
    firsts: Vec<u32>,
    lanes: usize,
    shifted: bool,
    /// What one unit of `distances` costs.
    quantum: f64,
    distances: Vec<u16>,
}

/// The landmarks' bound on the cost to some goals.
pub(super) struct Bound<'a> {
    table: &'a Landmarks,
    low: [u16; LANES],
    high: [u16; LANES],
    /// The goals' least shift, less what rounding may have added.
    offset: i32,
    shift_mask: u16,
    quantum: f64,
}

impl Bound<'_> {
    #[inline(always)]
    pub fn of(&self, place: Place) -> f64 {
        let row = self.table.row(place);
        // As signed numbers, because the baseline x86 vector unit has no unsigned maximum.
        let gap = |lane: usize| {
            (self.low[lane].saturating_sub(row[lane]) | row[lane].saturating_sub(self.high[lane]))
                as i16
                ^ i16::MIN
        };
        let widest = (0..LANES).fold(i16::MIN, |widest, lane| widest.max(gap(lane)));
        f64::from(i32::from(widest) + self.offset - i32::from(row[0] & self.shift_mask))
            * self.quantum
    }
}

impl Landmarks {
    /// As many landmarks as fit in `bytes`. `None` when too few do, or `stop` says so.
    pub fn build(snapshot: &Snapshot, bytes: usize, stop: &dyn Fn() -> bool) -> Option<Self> {
        let (ground, view) = (snapshot.ground(), &snapshot.from.view);
        let in_use = |tile| {
            !stop()
                && ground.has_tile(tile)
                && view
                    .tile_at(ground, tile)
                    .class
                    .iter()
                    .any(|&class| class != 0)
        };
        let used: Vec<_> = (0..ground.tile_count())
            .filter(|&tile| in_use(tile))
            .collect();
        let cells = used.len() * TILE_AREA;
        let mut firsts = vec![0; ground.tile_count()];
        used.iter()
            .enumerate()
            .for_each(|(number, &tile)| firsts[tile] = (number * TILE_AREA) as u32);
        let (lanes, shifted) = (
            (bytes.saturating_sub(2 * LANES) / 2)
                .checked_div(cells)?
                .min(LANES),
            snapshot.mixed_costs,
        );
        if lanes < 2 + usize::from(shifted) {
            return None;
        }
        let mut table = Self {
            layout: *ground.layout(),
            firsts,
            lanes,
            shifted,
            quantum: 0.0,
            distances: vec![0; cells * lanes + LANES],
        };
        let mut flood = Flood::new(snapshot, &table, cells, stop);

        let (mut islands, mut longest) = (Vec::new(), 0.0_f64);
        for (extent, floor) in used.iter().map(|&tile| ground.layout().tile_extent(tile)) {
            for seed in extent
                .cells()
                .map(|at| Node::new(at, floor))
                .filter(|&node| snapshot.is_open(node))
            {
                if flood.distances[table.number(seed)].is_infinite() {
                    let mut members = Vec::new();
                    let far = flood.run(&table, seed, |node| members.push(node))?;
                    if members.len() >= SMALLEST_ISLAND {
                        longest = longest
                            .max(2.0 * flood.distances[table.number(far)] + snapshot.cheapest);
                        members.sort_unstable_by_key(|&node| table.number(node));
                        members.dedup();
                        islands.push((far, members));
                    }
                }
            }
        }
        let (_, dearest) = snapshot.from.costs.range(ground.terrains());
        table.quantum = longest.max(dearest) / f64::from(u16::MAX - 1);

        for (first, members) in islands {
            let (mut landmark, mut nearest) = (first, vec![u16::MAX; members.len()]);
            for lane in usize::from(shifted)..lanes {
                members
                    .iter()
                    .for_each(|&node| flood.distances[table.number(node)] = f64::INFINITY);
                flood.run(&table, landmark, |_| {})?;
                let mut farthest = 0;
                for (&node, nearest) in members.iter().zip(&mut nearest) {
                    let number = table.number(node);
                    let distance = (flood.distances[number] / table.quantum) as u16;
                    table.distances[number * lanes + lane] = distance;
                    *nearest = distance.min(*nearest);
                    if *nearest > farthest {
                        (farthest, landmark) = (*nearest, node);
                    }
                }
            }
            for &node in members.iter().filter(|_| shifted) {
                let number = table.number(node);
                table.distances[number * lanes] =
                    (flood.shift(node, snapshot.cost(node).into()) / table.quantum) as u16;
            }
        }
        Some(table)
    }

    #[inline]
    fn number(&self, node: Node) -> usize {
        self.firsts[self.layout.tile_of(node)] as usize + node.slot()
    }

    /// The lanes past this cell's own belong to the next, and are never compared.
    #[inline]
    fn row(&self, place: Place) -> &[u16; LANES] {
        let number = self.firsts[place.tile as usize] as usize + place.slot();
        self.distances[number * self.lanes..]
            .first_chunk()
            .unwrap_or(&[0; LANES])
    }

    pub(super) fn towards(&self, goals: &[Node], scale: f64) -> Bound<'_> {
        let (mut low, mut high) = ([u16::MAX; LANES], [0; LANES]);
        for row in goals
            .iter()
            .map(|&goal| self.row(self.layout.place_of(goal)))
        {
            (0..LANES).for_each(|lane| {
                (low[lane], high[lane]) = (low[lane].min(row[lane]), high[lane].max(row[lane]))
            });
        }
        let offset = if self.shifted {
            i32::from(low[0]) - 2
        } else {
            -1
        };
        for lane in (0..usize::from(self.shifted)).chain(self.lanes..LANES) {
            (low[lane], high[lane]) = (0, u16::MAX);
        }
        Bound {
            table: self,
            low,
            high,
            offset: offset - i32::from(i16::MIN),
            shift_mask: if self.shifted { u16::MAX } else { 0 },
            quantum: self.quantum * scale,
        }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(self.distances.as_slice())
    }
}

/// Dijkstra's search where each move costs the cheaper of its two ways, after the shift.
struct Flood<'a> {
    snapshot: &'a Snapshot,
    stop: &'a dyn Fn() -> bool,
    share: f64,
    /// Both ways of each link, sorted.
    links: Vec<(Node, Node, f64)>,
    distances: Vec<f64>,
    queue: Queue,
}

impl<'a> Flood<'a> {
    fn new(
        snapshot: &'a Snapshot,
        table: &Landmarks,
        cells: usize,
        stop: &'a dyn Fn() -> bool,
    ) -> Self {
        let both_ways = |crossing: &Crossing| {
            let cost = crossing.cost(&snapshot.from.costs);
            [
                (crossing.from, crossing.to, cost),
                (crossing.to, crossing.from, cost),
            ]
        };
        let mut links: Vec<_> = snapshot.crossings().iter().flat_map(both_ways).collect();
        links.sort_by_key(|link| link.0);
        let share = if table.shifted { SHIFT } else { 0.0 };
        Self {
            snapshot,
            stop,
            share,
            links,
            distances: vec![f64::INFINITY; cells],
            queue: Queue::default(),
        }
    }

    #[inline]
    fn links_at(&self, node: Node) -> std::ops::Range<usize> {
        self.links.partition_point(|link| link.0 < node)
            ..self.links.partition_point(|link| link.0 <= node)
    }

    /// None at a link's ends, where it could make the link's cost negative.
    #[inline]
    fn shift(&self, node: Node, cost: f64) -> f64 {
        if self.links.is_empty() || self.links_at(node).is_empty() {
            self.share * cost
        } else {
            0.0
        }
    }

    /// Returns the last node reached, or `None` when stopped.
    fn run(
        &mut self,
        table: &Landmarks,
        from: Node,
        mut reached: impl FnMut(Node),
    ) -> Option<Node> {
        let snapshot = self.snapshot;
        self.queue.reset(0.0, snapshot.cheapest / 2.0);
        self.distances[table.number(from)] = 0.0;
        self.queue.push(0.0, from);
        let (mut last, mut count) = ((0.0, from), 0_u32);
        while let Some((distance, node)) = self.queue.pop() {
            if distance > self.distances[table.number(node)] {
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
            let tile = snapshot.tile(node);
            let (own, special) = (
                snapshot.from.costs.of(tile.class[node.slot()]),
                tile.is_special(node),
            );
            let offer = |flood: &mut Self, next: Node, distance: f64| {
                let known = &mut flood.distances[table.number(next)];
                if distance < *known * super::NOT_ROUNDING {
                    *known = distance;
                    flood.queue.push(distance, next);
                }
            };
            snapshot.each_move(
                tile,
                node,
                tile.moves[node.slot()] & snapshot.allowed_moves,
                |dir, next, unit| {
                    let climb = if special {
                        self.shift(next, unit) - self.shift(node, own)
                    } else {
                        0.0
                    };
                    offer(
                        self,
                        next,
                        distance + (unit * dir.length() - climb).min(own * dir.length() + climb),
                    );
                },
            );
            for index in if special { self.links_at(node) } else { 0..0 } {
                let (_, next, cost) = self.links[index];
                offer(self, next, distance + cost);
            }
        }
        Some(last.1)
    }
}
