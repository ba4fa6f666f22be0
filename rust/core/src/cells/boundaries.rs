//! Where the floor really ends: walls, ledges and the edges of low ceilings.

use std::cmp::Ordering;

use glam::{DVec2, IVec2, U8Vec2};

use super::{Rect, Segment, TILE, cell_at};
use crate::ordering::OrderBy;

/// The ends of a boundary are whole numbers of these parts of a cell.
const PARTS: f64 = 1024.0;
/// A boundary on the edge between two cells belongs to the one that this step ahead is in.
const NUDGE: f64 = 2.0 / PARTS;
/// Boundaries are indexed by squares of `1 << BLOCK_SHIFT` cells.
const BLOCK_SHIFT: u32 = 3;
const BLOCKS: usize = TILE >> BLOCK_SHIFT;

/// A straight stretch of the edge of a floor. The floor lies in front of its segment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Boundary {
    /// In cell space, in 1024ths of a cell.
    pub ends: [IVec2; 2],
    /// Of the floor that it bounds.
    pub height: f32,
    /// Agents up to this tall pass under it. Zero for a wall or a ledge.
    pub head_room: f32,
}

impl Boundary {
    /// `None` when `segment`, which is in cell space, is too short to matter.
    pub fn new(segment: Segment, height: f32, head_room: f32) -> Option<Self> {
        let ends = [segment.from, segment.to].map(|end| cell_at(end * PARTS + 0.5));
        (segment.line().abs().max_element() > NUDGE).then_some(Self {
            ends,
            height,
            head_room,
        })
    }

    /// In cell space.
    #[inline]
    pub fn segment(&self) -> Segment {
        let [from, to] = self.ends.map(|end| end.as_dvec2() / PARTS);
        Segment { from, to }
    }

    /// The segment moved just on to its floor, which decides the cells that it is in.
    pub(crate) fn nudged(segment: Segment) -> Segment {
        segment.moved(segment.front() * NUDGE)
    }

    /// The cells whose floor it bounds, with the shares between which it is in each.
    #[inline]
    pub(crate) fn cells_of(segment: Segment) -> impl Iterator<Item = (IVec2, [f64; 2])> {
        // An end that only just reaches into a cell leaves that cell alone.
        let per_length = NUDGE * segment.line().length_recip();
        let least = 2.0 * per_length;
        segment
            .moved(
                segment.line().perp()
                    * if per_length.is_finite() {
                        per_length
                    } else {
                        0.0
                    },
            )
            .cells()
            .filter(move |&(_, [from, to])| to - from > least || (from > 0.0) == (to < 1.0))
    }

    /// Holds every cell that it touches.
    #[inline]
    pub fn bounds(&self) -> Rect {
        let ([a, b], shift) = (self.ends, (PARTS as u32).trailing_zeros());
        Rect {
            min: (a.min(b) - 3) >> shift,
            max: ((a.max(b) + 3) >> shift) + 1,
        }
    }

    fn part(&self, shares: [f64; 2]) -> Option<Self> {
        Self::new(self.segment().part(shares), self.height, self.head_room)
    }

    fn shares_within(&self, rect: Rect, margin: f64) -> Option<[f64; 2]> {
        let margin = DVec2::splat(margin);
        let (min, max) = (rect.min.as_dvec2() - margin, rect.max.as_dvec2() + margin);
        Self::nudged(self.segment()).shares_within(min, max)
    }

    /// The part of it that lies in `rect`.
    pub fn within(&self, rect: Rect) -> Option<Self> {
        if self.bounds().intersection(rect) == self.bounds() {
            return Some(*self);
        }
        self.part(self.shares_within(rect, 0.0)?)
    }

    /// What is left of it further than `margin` from `rect`.
    pub(crate) fn outside(&self, rect: Rect, margin: f64) -> impl Iterator<Item = Self> + use<> {
        let parts = match self.shares_within(rect, margin) {
            Some([start, end]) => [self.part([0.0, start]), self.part([end, 1.0])],
            None => [Some(*self), None],
        };
        parts.into_iter().flatten()
    }

    /// One of its ends as a number that sorts by x and then by y.
    #[inline]
    pub(crate) fn end_key(&self, end: usize) -> i64 {
        (i64::from(self.ends[end].x) << 32) + i64::from(self.ends[end].y)
    }

    fn order(&self, other: &Self) -> Ordering {
        let ends = |boundary: &Self| (boundary.end_key(0), boundary.end_key(1));
        (ends(self).cmp(&ends(other)))
            .then_with(|| self.height.total_cmp(&other.height))
            .then_with(|| self.head_room.total_cmp(&other.head_room))
    }
}

/// The boundaries of one tile, on all its floors.
#[derive(Debug)]
pub(crate) struct Boundaries {
    /// The tile's first cell.
    corner: IVec2,
    /// Sorted.
    all: Box<[Boundary]>,
    /// For each block and one more, where its entries start in `by_block`.
    starts: [u32; BLOCKS * BLOCKS + 1],
    /// In each block, by rising head room: a vault has thousands that most agents never look at.
    by_block: Box<[BlockEntry]>,
    /// By row: the columns that a wall or ledge passes through, and those that any boundary does.
    cut: [[u64; 2]; TILE],
    lowest_ceiling: f32,
}

/// A boundary in a block.
#[derive(Clone, Copy, Debug, Default)]
struct BlockEntry {
    index: u32,
    head_room: f32,
    /// Its bounds, from the tile's corner: the first cell and the last.
    bounds: [U8Vec2; 2],
}

impl Boundaries {
    pub fn new(corner: IVec2, mut all: Vec<Boundary>) -> Self {
        all.order_by(Boundary::order);
        all.dedup();
        let tile = Rect::new(corner, IVec2::splat(TILE as i32));
        let (mut cut, mut starts) = ([[0; 2]; TILE], [0; BLOCKS * BLOCKS + 1]);
        for boundary in &all {
            for (cell, _) in Boundary::cells_of(boundary.segment()) {
                if tile.contains(cell) {
                    let (row, bit) = (
                        &mut cut[(cell.y - corner.y) as usize],
                        1 << (cell.x - corner.x),
                    );
                    row[0] |= if boundary.head_room == 0.0 { bit } else { 0 };
                    row[1] |= bit;
                }
            }
            let blocks = blocks_of(boundary.bounds(), corner);
            blocks.cells().for_each(|block| starts[number(block)] += 1);
        }
        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        let mut by_block = vec![BlockEntry::default(); total as usize].into_boxed_slice();
        for (index, boundary) in all.iter().enumerate().rev() {
            let entry = BlockEntry {
                index: index as u32,
                head_room: boundary.head_room,
                bounds: ends_in_tile(boundary.bounds(), corner),
            };
            for block in blocks_of(boundary.bounds(), corner).cells() {
                starts[number(block)] -= 1;
                by_block[starts[number(block)] as usize] = entry;
            }
        }
        let ceilings = all
            .iter()
            .map(|boundary| boundary.head_room)
            .filter(|&room| room > 0.0);
        let lowest_ceiling = ceilings.fold(f32::INFINITY, f32::min);
        for block in starts.windows(2).filter(|_| lowest_ceiling.is_finite()) {
            by_block[block[0] as usize..block[1] as usize]
                .order_by(|a, b| a.head_room.total_cmp(&b.head_room));
        }
        Self {
            corner,
            all: all.into(),
            starts,
            by_block,
            cut,
            lowest_ceiling,
        }
    }

    pub fn all(&self) -> &[Boundary] {
        &self.all
    }

    /// False when no boundary that stops an agent of `height` passes through this slot's column.
    #[inline]
    pub fn cuts(&self, slot: usize, height: f32) -> bool {
        self.cut[slot / TILE][usize::from(height > self.lowest_ceiling)] >> (slot % TILE) & 1 != 0
    }

    /// Visits, once each, those that stop an agent of `height` and whose bounds meet `cells`, which
    /// must overlap the tile.
    #[inline]
    pub fn each_near(&self, cells: Rect, height: f32, mut visit: impl FnMut(&Boundary)) {
        let (blocks, [first, last]) = (
            blocks_of(cells, self.corner),
            ends_in_tile(cells, self.corner),
        );
        for block in blocks.cells() {
            let entries =
                self.starts[number(block)] as usize..self.starts[number(block) + 1] as usize;
            let stops = |entry: &&BlockEntry| entry.head_room == 0.0 || entry.head_room < height;
            for entry in self.by_block[entries].iter().take_while(stops) {
                let common = entry.bounds[0].max(first);
                if common.cmple(entry.bounds[1].min(last)).all()
                    && common.as_ivec2() >> BLOCK_SHIFT == block
                {
                    visit(&self.all[entry.index as usize]);
                }
            }
        }
    }

    /// Holds the boundaries that are in only one of two sorted lists.
    pub fn difference(a: &[Boundary], b: &[Boundary]) -> Rect {
        let only_in = |these: &[Boundary], those: &[Boundary]| {
            let own = these
                .iter()
                .filter(|one| those.binary_search_by(|other| other.order(one)).is_err());
            own.map(Boundary::bounds).fold(Rect::default(), Rect::union)
        };
        let same = a.iter().zip(b).take_while(|(a, b)| a == b).count();
        only_in(&a[same..], &b[same..]).union(only_in(&b[same..], &a[same..]))
    }

    pub fn bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(&*self.all) + size_of_val(&*self.by_block)
    }
}

#[inline]
fn blocks_of(cells: Rect, corner: IVec2) -> Rect {
    let tile = Rect::new(IVec2::ZERO, IVec2::splat(TILE as i32));
    cells.moved(-corner).intersection(tile).blocks(BLOCK_SHIFT)
}

/// The first and the last of `cells` in the tile at `corner`.
#[inline]
fn ends_in_tile(cells: Rect, corner: IVec2) -> [U8Vec2; 2] {
    [cells.min, cells.max - 1].map(|cell| {
        (cell - corner)
            .clamp(IVec2::ZERO, IVec2::splat(TILE as i32 - 1))
            .as_u8vec2()
    })
}

#[inline]
fn number(block: IVec2) -> usize {
    block.y as usize * BLOCKS + block.x as usize
}
