//! Where the floor really ends: walls, ledges and the edges of low ceilings.

use std::cmp::Ordering;

use glam::{DVec2, IVec2};

use super::{Rect, Segment, TILE};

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
        let ends = [segment.from, segment.to].map(|end| (end * PARTS).round().as_ivec2());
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
    pub(crate) fn cells_of(segment: Segment) -> impl Iterator<Item = (IVec2, [f64; 2])> {
        // An end that only just reaches into a cell leaves that cell alone.
        let least = 2.0 * NUDGE / segment.line().length();
        Self::nudged(segment)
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

    fn order(&self, other: &Self) -> Ordering {
        let ends = |boundary: &Self| boundary.ends.map(|end| end.to_array());
        (ends(self).cmp(&ends(other)))
            .then(self.height.total_cmp(&other.height))
            .then(self.head_room.total_cmp(&other.head_room))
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
    by_block: Box<[u32]>,
    /// By row: the columns that a boundary passes through.
    cut: [u64; TILE],
}

impl Boundaries {
    pub fn new(corner: IVec2, mut all: Vec<Boundary>) -> Self {
        all.sort_unstable_by(Boundary::order);
        all.dedup();
        let tile = Rect::new(corner, IVec2::splat(TILE as i32));
        let (mut cut, mut starts) = ([0; TILE], [0; BLOCKS * BLOCKS + 1]);
        for boundary in &all {
            for (cell, _) in Boundary::cells_of(boundary.segment()) {
                if tile.contains(cell) {
                    cut[(cell.y - corner.y) as usize] |= 1 << (cell.x - corner.x);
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
        let mut by_block = vec![0; total as usize].into_boxed_slice();
        for (index, boundary) in all.iter().enumerate().rev() {
            for block in blocks_of(boundary.bounds(), corner).cells() {
                starts[number(block)] -= 1;
                by_block[starts[number(block)] as usize] = index as u32;
            }
        }
        Self {
            corner,
            all: all.into(),
            starts,
            by_block,
            cut,
        }
    }

    pub fn all(&self) -> &[Boundary] {
        &self.all
    }

    /// Whether a boundary passes through the column in this slot of the tile.
    #[inline]
    pub fn cuts(&self, slot: usize) -> bool {
        self.cut[slot / TILE] >> (slot % TILE) & 1 != 0
    }

    /// Visits, once each, those whose bounds meet `cells`.
    #[inline]
    pub fn each_near(&self, cells: Rect, mut visit: impl FnMut(&Boundary)) {
        let blocks = blocks_of(cells, self.corner);
        for block in blocks.cells() {
            let entries = self.starts[number(block)]..self.starts[number(block) + 1];
            for &index in &self.by_block[entries.start as usize..entries.end as usize] {
                let boundary = &self.all[index as usize];
                let bounds = boundary.bounds();
                let first = ((bounds.min - self.corner) >> BLOCK_SHIFT).max(blocks.min);
                if first == block && bounds.intersects(cells) {
                    visit(boundary);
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

#[inline]
fn number(block: IVec2) -> usize {
    block.y as usize * BLOCKS + block.x as usize
}
