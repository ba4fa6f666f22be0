//! Every jump from every corner, worked out beforehand. Each also knows the area that it can lead
//! to, so that a search drops those that end in a pocket away from its goal.

mod build;

use glam::IVec2;

use crate::cells::{Dir, Layout, Node, Rect, TILE};

/// A rectangle at a resolution of 128 across the grid, in one word: a byte for each side, which is
/// higher the further out that side is.
#[derive(Clone, Copy, PartialEq)]
struct Area(u32);

impl Area {
    const LAST: u8 = 127;
    const EVERYWHERE: Self = Self(u32::from_ne_bytes([Self::LAST; 4]));

    fn between(first: IVec2, last: IVec2, shift: u32) -> Self {
        let (first, last) = (i32::from(Self::LAST) - (first >> shift), last >> shift);
        Self(u32::from_ne_bytes(
            [first.x, first.y, last.x, last.y].map(|side| side as u8),
        ))
    }

    fn union(self, other: Self) -> Self {
        let [own, other] = [self.0, other.0].map(u32::to_ne_bytes);
        Self(u32::from_ne_bytes(std::array::from_fn(|side| {
            own[side].max(other[side])
        })))
    }
}

/// Where a search is heading, in the form that [`Jump::may_lead_to`] tests.
#[derive(Clone, Copy)]
pub(crate) struct GoalArea(Area);

#[derive(Clone, Copy)]
pub(crate) struct Jump {
    /// Reached diagonally first, then straight.
    pub to: Node,
    /// Holds every cell that this jump and those after it can pass.
    beyond: Area,
}

impl Jump {
    #[inline(always)]
    pub fn may_lead_to(self, GoalArea(aim): GoalArea) -> bool {
        // A byte keeps its top bit unless its side falls short.
        const TOPS: u32 = 0x8080_8080;
        ((self.beyond.0 | TOPS) - aim.0) & TOPS == TOPS
    }
}

/// A cell where a straight jump can turn.
#[derive(Clone, Copy, Default)]
pub(crate) struct Junction {
    first: u32,
    /// Where the jumps of each move end, from `first`.
    ends: [u8; 8],
    /// How many cells along each diagonal its jumps cover. Zero when they are not listed.
    diagonals: [u8; 4],
}

impl Junction {
    /// The moves whose jumps are in the table, of those that the cell has.
    #[inline(always)]
    pub fn listed(&self) -> u8 {
        let bit = |side: usize| u8::from(self.diagonals[side] > 0) << (4 + side);
        Dir::STRAIGHT_BITS | bit(0) | bit(1) | bit(2) | bit(3)
    }

    /// How many cells the jumps of a diagonal move cover.
    #[inline(always)]
    pub fn diagonal_steps(&self, dir: Dir) -> i32 {
        self.diagonals[dir.index() % 4].into()
    }

    #[inline(always)]
    fn range(&self, dir: Dir) -> std::ops::Range<usize> {
        let start = (u64::from_le_bytes(self.ends) << 8 >> (8 * dir.index())) as u8;
        let first = self.first as usize;
        first + usize::from(start)..first + usize::from(self.ends[dir.index()])
    }
}

/// The junctions of one row of a tile.
#[derive(Clone, Copy, Default)]
struct JunctionRow {
    cells: u64,
    first: u32,
}

#[derive(Default)]
pub(crate) struct JumpTable {
    layout: Layout,
    /// From cells to the units of an [`Area`].
    shift: u32,
    /// For each tile, where its rows start. Those with no junction share the first.
    first_rows: Vec<u32>,
    rows: Vec<JunctionRow>,
    junctions: Vec<Junction>,
    jumps: Vec<Jump>,
}

impl JumpTable {
    pub fn aim(&self, goals: Rect) -> GoalArea {
        // With its corners swapped, it is inside any area that it overlaps.
        GoalArea(Area::between(goals.max - 1, goals.min, self.shift))
    }

    #[inline(always)]
    fn number(&self, node: Node) -> Option<usize> {
        let first_row = self.first_rows[self.layout.tile_of(node)] as usize;
        let row = self.rows[first_row + node.slot() / TILE];
        let bit = 1 << (node.slot() % TILE);
        (row.cells & bit != 0).then(|| (row.first + (row.cells & (bit - 1)).count_ones()) as usize)
    }

    #[inline(always)]
    pub fn junction(&self, node: Node) -> Option<&Junction> {
        self.number(node).map(|number| &self.junctions[number])
    }

    #[inline(always)]
    pub fn jumps(&self, junction: &Junction, dir: Dir) -> &[Jump] {
        &self.jumps[junction.range(dir)]
    }

    pub fn bytes(&self) -> usize {
        size_of_val(self.first_rows.as_slice())
            + size_of_val(self.rows.as_slice())
            + size_of_val(self.junctions.as_slice())
            + size_of_val(self.jumps.as_slice())
    }
}
