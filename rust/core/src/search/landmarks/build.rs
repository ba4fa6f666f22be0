use std::cmp::Reverse;
use std::sync::atomic::{AtomicU64, Ordering};

use super::flood::{Flood, FloodDirection};
use super::{BACK_BITS, LANES, Landmarks};
use crate::cells::{Node, TILE_AREA};
use crate::ordering::OrderBy;
use crate::search::Snapshot;

/// A search of a smaller island is quick with no help.
const SMALLEST_ISLAND: usize = 64;

/// Cells that are joined to each other, and get landmarks of their own.
struct Island {
    /// In the order of their numbers.
    members: Vec<Node>,
    /// The first landmark.
    outermost: Node,
    /// About the most that any way across it can cost.
    span: f64,
}

impl Landmarks {
    /// As many landmarks as fit in `bytes`. `None` when too few do, or `stop` says so.
    pub fn build(snapshot: &Snapshot, bytes: usize, stop: &dyn Fn() -> bool) -> Option<Self> {
        let (ground, view) = (snapshot.ground(), &snapshot.sources.view);
        let in_use = |&tile: &usize| {
            let classes = || view.tile_at(ground, tile).class.iter();
            !stop() && ground.has_tile(tile) && classes().any(|&class| class != 0)
        };
        let used: Vec<_> = (0..ground.tile_count()).filter(in_use).collect();
        let cells = used.len() * TILE_AREA;
        let mut firsts = vec![0; ground.tile_count()];
        for (number, &tile) in used.iter().enumerate() {
            firsts[tile] = (number * TILE_AREA) as u32;
        }
        let lanes = (bytes.saturating_sub(2 * LANES) / 2)
            .checked_div(cells)?
            .min(LANES);
        if lanes < 2 {
            return None;
        }
        static BUILT: AtomicU64 = AtomicU64::new(0);
        let mut table = Self {
            serial: BUILT.fetch_add(1, Ordering::Relaxed),
            layout: *ground.layout(),
            firsts,
            lanes,
            quantum: 0.0,
            back_units: snapshot.mixed_costs.then_some([0; LANES]),
            distances: vec![0; cells * lanes + LANES],
        };
        let mut flood = Flood::new(snapshot, cells, stop);
        let islands = table.islands(snapshot, &used, &mut flood)?;
        let longest = islands
            .iter()
            .map(|island| island.span)
            .fold(snapshot.cheapest, f64::max);
        table.quantum = longest / f64::from(u16::MAX);
        for island in &islands {
            table.measure(island, &mut flood)?;
        }
        Some(table)
    }

    /// Largest first.
    fn islands(
        &self,
        snapshot: &Snapshot,
        tiles: &[usize],
        flood: &mut Flood,
    ) -> Option<Vec<Island>> {
        let mut islands = Vec::new();
        for (extent, floor) in tiles.iter().map(|&tile| self.layout.tile_extent(tile)) {
            for seed in extent.cells().map(|at| Node::new(at, floor)) {
                if !snapshot.is_open(seed) || flood.distances[self.number_of(seed)].is_finite() {
                    continue;
                }
                let mut members = Vec::new();
                let outermost =
                    flood.run(self, seed, FloodDirection::Back, |node| members.push(node))?;
                if members.len() >= SMALLEST_ISLAND {
                    members.sort_unstable_by_key(|&node| self.number_of(node));
                    members.dedup();
                    let span = 2.0 * flood.distances[self.number_of(outermost)];
                    islands.push(Island {
                        members,
                        outermost,
                        span,
                    });
                }
            }
        }
        islands.order_by_key(|island| Reverse(island.members.len()));
        Some(islands)
    }

    /// Each landmark is the cell furthest from all before it.
    fn measure(&mut self, island: &Island, flood: &mut Flood) -> Option<()> {
        let members = &island.members;
        let (mut landmark, mut nearest) = (island.outermost, vec![u16::MAX; members.len()]);
        for lane in 0..self.lanes {
            let mut stored = self.distances_of(members, landmark, FloodDirection::To, flood)?;
            let back = match self.back_units {
                Some(_) => self.distances_of(members, landmark, FloodDirection::Back, flood)?,
                None => Vec::new(),
            };
            let mut farthest = 0;
            for ((&node, &distance), nearest) in members.iter().zip(&stored).zip(&mut nearest) {
                *nearest = distance.min(*nearest);
                if *nearest > farthest {
                    (farthest, landmark) = (*nearest, node);
                }
            }
            if let Some(units) = &mut self.back_units {
                pack(&mut stored, &back, &mut units[lane]);
            }
            for (&node, distance) in members.iter().zip(stored) {
                let index = self.number_of(node) * self.lanes + lane;
                self.distances[index] = distance;
            }
        }
        Some(())
    }

    /// In units, rounded down. Cutting the longest short keeps their differences lower bounds.
    fn distances_of(
        &self,
        members: &[Node],
        landmark: Node,
        way: FloodDirection,
        flood: &mut Flood,
    ) -> Option<Vec<u16>> {
        let numbers = || members.iter().map(|&node| self.number_of(node));
        numbers().for_each(|number| flood.distances[number] = f64::INFINITY);
        flood.run(self, landmark, way, |_| {})?;
        Some(
            numbers()
                .map(|number| (flood.distances[number] / self.quantum) as u16)
                .collect(),
        )
    }
}

/// Writes the ways `back` into the lowest bits of the ways `to`. They count from the island's least
/// difference, which cancels out of every bound. A `unit` of zero is chosen to suit this island.
fn pack(to: &mut [u16], back: &[u16], unit: &mut u16) {
    let excess = |to: u16, back: u16| i32::from(back) - i32::from(to & !BACK_BITS);
    let mut all: Vec<_> = to
        .iter()
        .zip(back)
        .map(|(&to, &back)| excess(to, back))
        .collect();
    let middle = all.len() / 2;
    let median = *all.select_nth_unstable(middle).1;
    let [least, most] = all.iter().fold([median; 2], |[least, most], &one| {
        [least.min(one), most.max(one)]
    });
    if *unit == 0 {
        // A few very costly cells must not make it coarse for all.
        let range = (most - least).min(4 * (median - least));
        *unit = (range / i32::from(BACK_BITS) + 1).min((u16::MAX / BACK_BITS).into()) as u16;
    }
    for (to, &back) in to.iter_mut().zip(back) {
        let steps = (excess(*to, back) - least) / i32::from(*unit);
        *to = *to & !BACK_BITS | steps.min(BACK_BITS.into()) as u16;
    }
}
