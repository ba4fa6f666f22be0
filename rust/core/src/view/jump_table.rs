//! Every jump from every corner and link, worked out beforehand. Each also knows the area that it can
//! lead to, so that a search drops those that end in a pocket away from its goal.
//!
//! A search waits for memory more than it computes. So all that it needs of a junction is in one
//! record: its moves, its distances from the landmarks, and its jumps, which name the next records.

mod build;

use glam::IVec2;

use crate::cells::{Dir, Layout, Node, Rect, TILE};
use crate::prefetch::prefetch;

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

/// A cell's distance from each landmark.
pub(crate) type Distances = [u16; 16];

/// Where a junction's record starts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct JunctionId(u32);

impl JunctionId {
    /// For a cell that is no junction, or is not known to be one.
    pub const NONE: Self = Self(0);
}

#[derive(Clone, Copy)]
pub(crate) struct Jump {
    /// Reached diagonally first, then straight.
    pub to: Node,
    pub junction: JunctionId,
    /// Holds every cell that this jump and those after it can pass.
    beyond: Area,
}

impl Jump {
    const WORDS: usize = 3;

    fn to_words(self) -> [u32; Self::WORDS] {
        [self.to.bits(), self.junction.0, self.beyond.0]
    }

    #[inline(always)]
    fn from_words(&[to, junction, beyond]: &[u32; Self::WORDS]) -> Self {
        Self {
            to: Node::from_bits(to),
            junction: JunctionId(junction),
            beyond: Area(beyond),
        }
    }

    #[inline(always)]
    pub fn may_lead_to(self, GoalArea(aim): GoalArea) -> bool {
        // A byte keeps its top bit unless its side falls short.
        const TOPS: u32 = 0x8080_8080;
        ((self.beyond.0 | TOPS) - aim.0) & TOPS == TOPS
    }
}

/// A cell where a straight jump can turn or take a link.
#[derive(Clone, Copy, Default)]
pub(crate) struct Junction {
    /// Where the jumps of each move end, from the junction's first.
    ends: [u8; 8],
    /// How many cells along each diagonal its jumps cover. Zero when they are not listed.
    diagonals: [u8; 4],
    pub moves: u8,
    pub class: u8,
    pub has_links: bool,
}

impl Junction {
    const WORDS: usize = 4;

    fn to_words(self) -> [u32; Self::WORDS] {
        let ends = u64::from_le_bytes(self.ends);
        [
            ends as u32,
            (ends >> 32) as u32,
            u32::from_le_bytes(self.diagonals),
            u32::from_le_bytes([self.moves, self.class, self.has_links.into(), 0]),
        ]
    }

    #[inline(always)]
    fn from_words(&[low, high, diagonals, rest]: &[u32; Self::WORDS]) -> Self {
        let [moves, class, has_links, _] = rest.to_le_bytes();
        Self {
            ends: (u64::from(low) | u64::from(high) << 32).to_le_bytes(),
            diagonals: diagonals.to_le_bytes(),
            moves,
            class,
            has_links: has_links != 0,
        }
    }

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
        start.into()..self.ends[dir.index()].into()
    }
}

/// The junctions of one row of a tile.
#[derive(Clone, Copy, Default)]
struct JunctionRow {
    cells: u64,
    first: u32,
}

/// A record starts with the distances, two to a word. The junction follows, and then its jumps.
const DISTANCE_WORDS: usize = size_of::<Distances>() / 4;
const WORDS_BEFORE_JUMPS: usize = DISTANCE_WORDS + Junction::WORDS;

#[derive(Clone, Default)]
pub(crate) struct JumpTable {
    layout: Layout,
    /// From cells to the units of an [`Area`].
    shift: u32,
    /// For each tile, where its rows start. Those with no junction share the first.
    first_rows: Vec<u32>,
    rows: Vec<JunctionRow>,
    /// In the order of the rows.
    ids: Vec<JunctionId>,
    records: Vec<u32>,
    /// The serial number of the landmarks that the records' distances are from.
    pub landmarks: Option<u64>,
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

    /// What [`Self::id_of`] reads first.
    #[inline]
    pub fn prefetch_row(&self, node: Node) {
        let first_row = self.first_rows[self.layout.tile_of(node)] as usize;
        prefetch(&self.rows, first_row + node.slot() / TILE);
    }

    #[inline(always)]
    pub fn id_of(&self, node: Node) -> JunctionId {
        self.number(node)
            .map_or(JunctionId::NONE, |number| self.ids[number])
    }

    #[inline(always)]
    fn words<const COUNT: usize>(&self, first: usize) -> &[u32; COUNT] {
        self.records[first..].first_chunk().unwrap_or(&[0; COUNT])
    }

    #[inline(always)]
    pub fn distances(&self, id: JunctionId) -> Distances {
        let words = self.words::<DISTANCE_WORDS>(id.0 as usize);
        std::array::from_fn(|lane| (words[lane / 2] >> (lane % 2 * 16)) as u16)
    }

    #[inline(always)]
    pub fn junction(&self, id: JunctionId) -> Junction {
        Junction::from_words(self.words(id.0 as usize + DISTANCE_WORDS))
    }

    #[inline(always)]
    pub fn jumps(
        &self,
        id: JunctionId,
        junction: &Junction,
        dir: Dir,
    ) -> impl Iterator<Item = Jump> {
        let (all, _) = self.records[id.0 as usize + WORDS_BEFORE_JUMPS..].as_chunks();
        all[junction.range(dir)].iter().map(Jump::from_words)
    }

    /// The start of a record, to its first few jumps.
    #[inline(always)]
    pub fn prefetch(&self, id: JunctionId) {
        for word in [0, 16, 32] {
            prefetch(&self.records, id.0 as usize + word);
        }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(self.first_rows.as_slice())
            + size_of_val(self.rows.as_slice())
            + size_of_val(self.ids.as_slice())
            + size_of_val(self.records.as_slice())
    }

    /// Copies in the distances from the landmarks of this `serial` number.
    pub fn set_distances(&mut self, serial: u64, distances_of: impl Fn(Node) -> Distances) {
        self.landmarks = Some(serial);
        let tiles = self.first_rows.iter().enumerate();
        let nodes = tiles.flat_map(|(tile, &first)| {
            let rows = &self.rows[first as usize..][..TILE];
            cells_in(
                self.layout.tile_extent(tile),
                rows.iter().map(|row| row.cells),
            )
        });
        for (node, id) in nodes.zip(&self.ids) {
            let distances = distances_of(node);
            let words = &mut self.records[id.0 as usize..][..DISTANCE_WORDS];
            for (word, &[low, high]) in words.iter_mut().zip(distances.as_chunks().0) {
                *word = u32::from(low) | u32::from(high) << 16;
            }
        }
    }
}

/// The cells of a tile that have a bit in `rows`.
fn cells_in(
    (extent, floor): (Rect, usize),
    rows: impl Iterator<Item = u64>,
) -> impl Iterator<Item = Node> {
    (0..).zip(rows).flat_map(move |(y, bits)| {
        let rest = std::iter::successors(Some(bits), |bits| Some(bits & bits.wrapping_sub(1)));
        let columns = rest.take_while(|&bits| bits != 0).map(u64::trailing_zeros);
        columns.map(move |x| Node::new(extent.min + IVec2::new(x as i32, y), floor))
    })
}
