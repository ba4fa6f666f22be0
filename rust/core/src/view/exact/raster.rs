//! Lists, for each floor of a window, the walls that a body there can touch.

use glam::{DVec2, IVec2, Vec2};

use super::passage::{Passage, Surveyor};
use crate::cells::{Boundary, Dir, Node, Rect, Segment};
use crate::surface::{Barrier, Footprint, Slab, Surface, edge_of, is_hidden};
use crate::view::window::Window;

const END: u32 = u32::MAX;
const OPEN_CELL: Passage = Passage {
    stand: Vec2::ZERO,
    gates: [u64::MAX; 4],
};

#[derive(Clone, Copy)]
struct CellEntries {
    /// In `entries`.
    first: u32,
    /// The last barrier that was spread this far.
    last_met: u32,
    /// Where its parts start and end in `passages`.
    parts: [u32; 2],
    is_buried: bool,
}

pub(in crate::view) struct Raster {
    pub barriers: Vec<Barrier>,
    /// For each place of the window.
    listings: Vec<CellEntries>,
    /// A barrier, and the next entry of its list.
    entries: Vec<(u32, u32)>,
    passages: Vec<Passage>,
    /// The columns that get lists.
    listed: Rect,
    slabs: Vec<(Slab, f64)>,
    stack: Vec<Node>,
}

impl Raster {
    /// The window must hold the walls within the body's reach of `listed`.
    /// With `joins_parts`, each cell is one part that has the gates of all.
    pub fn new(
        window: &Window,
        surface: Surface,
        footprint: &Footprint,
        listed: Rect,
        joins_parts: bool,
    ) -> Self {
        let empty = CellEntries {
            first: END,
            last_met: END,
            parts: [0; 2],
            is_buried: false,
        };
        let mut raster = Self {
            barriers: Vec::new(),
            listings: vec![empty; window.place_count()],
            entries: Vec::new(),
            passages: Vec::new(),
            listed,
            slabs: Vec::new(),
            stack: Vec::new(),
        };
        raster.add_true_walls(window, surface, footprint);
        raster.add_cell_edges(window, surface, footprint);
        let (mut surveyor, mut near) = (Surveyor::default(), Vec::new());
        for (node, index) in window.open_floors(listed) {
            let listing = raster.listings[index];
            if listing.first != END && !listing.is_buried {
                near.clear();
                near.extend(
                    raster
                        .list(index)
                        .map(|number| raster.barriers[number as usize]),
                );
                let first = raster.passages.len() as u32;
                surveyor.survey(node, &near, surface, footprint, &mut raster.passages);
                let own = first as usize;
                raster.passages.truncate(own + usize::from(u8::MAX));
                while joins_parts && raster.passages.len() > own + 1 {
                    let Passage { gates, .. } = raster.passages.swap_remove(own + 1);
                    let all = raster.passages[own].gates.iter_mut();
                    all.zip(gates).for_each(|(all, gate)| *all |= gate);
                }
                raster.listings[index].parts = [first, raster.passages.len() as u32];
            }
        }
        raster
    }

    fn add_true_walls(&mut self, window: &Window, surface: Surface, footprint: &Footprint) {
        let read = window.read();
        surface.each_true_wall(read, |wall, height| {
            let Some(shares) =
                Boundary::nudged(wall).shares_within(read.min.as_dvec2(), read.max.as_dvec2())
            else {
                return;
            };
            let cells = Boundary::cells_of(wall.part(shares)).filter(|&(at, _)| read.contains(at));
            self.stack
                .extend(cells.filter_map(|(at, _)| surface.ground.floor_nearest(at, height)));
            self.spread(footprint.barrier(wall), window, footprint);
        });
    }

    /// Solid cells, forbidden terrain and the region's edge are walls too.
    fn add_cell_edges(&mut self, window: &Window, surface: Surface, footprint: &Footprint) {
        let read = window.read();
        let mut walled = vec![0_u8; self.listings.len()];
        let mut starts = Vec::new();
        for (node, index) in window.open_floors(read) {
            for side in Dir::each(window.closed_sides(index)) {
                if read.contains(node.at() + side.offset()) && !is_hidden(surface, node, side) {
                    walled[index] |= side.bit();
                    starts.push((node, side));
                }
            }
        }
        for (first, side) in starts {
            let next = |node: Node, way: Dir| {
                let is_walled = |next: &Node| {
                    window
                        .index_of(*next)
                        .is_some_and(|index| walled[index] & side.bit() != 0)
                };
                window.joined(node, way).filter(is_walled)
            };
            if next(first, side.turned(3)).is_none() {
                let run = std::iter::successors(Some(first), |&node| next(node, side.turned(1)));
                let [from, to] =
                    [first, run.last().unwrap_or(first)].map(|end| edge_of(end.at(), side.index()));
                self.stack.push(first);
                self.spread(
                    footprint.barrier(Segment::new(from.from, to.to)),
                    window,
                    footprint,
                );
            }
        }
    }

    /// From the floors on the stack, along their joins, so that other storeys are left alone.
    fn spread(&mut self, barrier: Barrier, window: &Window, footprint: &Footprint) {
        let number = self.barriers.len() as u32;
        self.barriers.push(barrier);
        self.slabs.clear();
        let half_cell = |slab: Slab| (slab, slab.axis.abs().element_sum() / 2.0);
        self.slabs.extend(footprint.slabs(&barrier).map(half_cell));
        while let Some(node) = self.stack.pop() {
            let Some(index) = window.index_of(node) else {
                continue;
            };
            if std::mem::replace(&mut self.listings[index].last_met, number) == number {
                continue;
            }
            let Some(fills) = self.coverage(node.at()) else {
                continue;
            };
            let listing = &mut self.listings[index];
            if self.listed.contains(node.at()) && !listing.is_buried {
                self.entries
                    .push((number, if fills { END } else { listing.first }));
                (listing.first, listing.is_buried) = (self.entries.len() as u32 - 1, fills);
            }
            self.stack.extend(
                Dir::STRAIGHT
                    .into_iter()
                    .filter_map(|side| window.joined(node, side)),
            );
        }
    }

    /// Whether what the present barrier denies fills the cell. `None` when it does not touch it.
    #[inline]
    fn coverage(&self, at: IVec2) -> Option<bool> {
        let (centre, mut fills): (DVec2, _) = (at.as_dvec2() + 0.5, true);
        for &(Slab { axis, low, high }, half_cell) in &self.slabs {
            let along = centre.dot(axis);
            if along + half_cell <= low || along - half_cell >= high {
                return None;
            }
            fills &= along - half_cell > low && along + half_cell < high;
        }
        Some(fills)
    }

    pub fn list(&self, index: usize) -> impl Iterator<Item = u32> {
        let entry = |at: u32| self.entries.get(at as usize);
        std::iter::successors(entry(self.listings[index].first), move |&&(_, next)| {
            entry(next)
        })
        .map(|&(barrier, _)| barrier)
    }

    pub(super) fn parts(&self, index: usize) -> &[Passage] {
        let CellEntries {
            first,
            parts: [start, end],
            ..
        } = self.listings[index];
        match first {
            END => &[OPEN_CELL],
            _ => &self.passages[start as usize..end as usize],
        }
    }

    pub fn stand(&self, index: usize) -> Vec2 {
        self.parts(index)
            .first()
            .map_or(Vec2::ZERO, |part| part.stand)
    }

    /// For each side of a cell's main part, a bit for each stretch where the body can cross. `None`
    /// with no room.
    pub fn gates(&self, index: usize) -> Option<[u64; 4]> {
        self.parts(index).first().map(|part| part.gates)
    }
}
