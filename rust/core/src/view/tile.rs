mod level;

use super::window::Window;
use super::{Byways, Margins};
use crate::cells::{Dir, Node, Rect, SOLID, TILE, TILE_AREA};
use crate::prefetch::prefetch;

/// The side of the squares that straight lines can cross in one go, in cells.
pub(crate) const OPEN_BLOCK: i32 = 8;

/// Where a straight jump along one row or column ends, a bit for each cell in the order of travel.
#[derive(Clone, Copy)]
pub(crate) struct Lane {
    pub stops: u64,
    /// The stops that lead on somewhere. The others are dead ends.
    pub junctions: u64,
}

/// One floor of a square of columns.
#[derive(Clone)]
pub(crate) struct MoveTile {
    /// A bit for each [`Dir`] that can be taken.
    pub moves: [u8; TILE_AREA],
    /// [`SOLID`] where the agent cannot be.
    pub class: [u8; TILE_AREA],
    pub lanes: [[Lane; TILE]; 4],
    /// By row: cells beside another cost, another floor number, a link or a byway. Jumps stop at them.
    special: [u64; TILE],
    /// Those that are special for more than a link. A search leaves them by steps.
    uneven: [u64; TILE],
    /// A bit for each block, row by row, whose cells all have every move, and no wall or stop.
    open_blocks: u64,
    /// The floor that each move leads to, four bits each. Absent while all stay on this one.
    floors: Option<Box<[u32; TILE_AREA]>>,
    /// On exact ground, where there are walls.
    pub margins: Option<Box<Margins>>,
    pub byways: Byways,
}

/// For each move into a cell and each mask of the cell, the moves on that no other order of
/// steps makes as cheaply, where all costs are equal and corners are not cut.
static ONWARD: [[u8; 256]; 8] = {
    let mut table = [[0; 256]; 8];
    let mut entry = 0;
    while entry < 8 * 256 {
        let (dir, moves) = (Dir::from_index(entry / 256), entry as u8);
        let [left, right] = dir.flanks();
        let mut onward = dir.bit();
        if dir.is_diagonal() {
            onward |= left.bit() | right.bit();
        } else {
            // A side that the cell behind could not reach diagonally is only reached through here.
            if moves & left.turned(3).bit() == 0 {
                onward |= left.bit() | dir.turned(3).bit();
            }
            if moves & right.turned(1).bit() == 0 {
                onward |= right.bit() | dir.turned(1).bit();
            }
        }
        table[entry / 256][entry % 256] = onward & moves;
        entry += 1;
    }
    table
};

#[inline]
pub(crate) fn onward_moves(arrival: Dir, moves: u8) -> u8 {
    ONWARD[arrival.index()][usize::from(moves)]
}

/// The lane that `node` is in when travelling along `side`, and its bit there.
#[inline]
fn lane_of(node: Node, side: usize) -> (usize, u32) {
    let (x, y) = (node.x() as usize % TILE, node.y() as usize % TILE);
    let (lane, along) = if side.is_multiple_of(2) {
        (y, x)
    } else {
        (x, y)
    };
    (lane, if side < 2 { along } else { TILE - 1 - along } as u32)
}

#[inline]
fn block_bit(node: Node) -> u64 {
    let (side, slot) = (OPEN_BLOCK as usize, node.slot());
    1 << (slot / TILE / side * (TILE / side) + slot % TILE / side)
}

fn same_floor(floor: usize) -> u32 {
    floor as u32 * 0x1111_1111
}

impl MoveTile {
    pub(super) fn closed() -> Self {
        let lanes = [[Lane {
            stops: u64::MAX,
            junctions: 0,
        }; TILE]; 4];
        Self {
            moves: [0; TILE_AREA],
            class: [SOLID; TILE_AREA],
            lanes,
            special: [0; TILE],
            uneven: [0; TILE],
            open_blocks: 0,
            floors: None,
            margins: None,
            byways: Byways::default(),
        }
    }

    pub(super) fn fill(&mut self, window: &Window, piece: Rect, floor: usize) {
        if let Some(raster) = &window.raster {
            self.margins =
                Margins::patched(self.margins.as_deref(), (window, raster), piece, floor);
            self.byways.patch(&window.byways, piece, floor);
        }
        for at in piece.cells() {
            let node = Node::new(at, floor);
            let cell = window.cell(node);
            let slot = node.slot();
            let before = (self.moves[slot], self.is_special(node));
            (self.moves[slot], self.class[slot]) = (cell.moves, cell.class);
            let changes_floor = cell.floors != same_floor(floor);
            if changes_floor || self.floors.is_some() {
                self.floors
                    .get_or_insert_with(|| Box::new([same_floor(floor); TILE_AREA]))[slot] =
                    cell.floors;
            }
            let uneven = cell.borders_other_class
                || changes_floor
                || self.byways.begins_at(node)
                || self.byways.forks_at(node);
            let put = |word: &mut u64, bit: u32, on: bool| {
                *word = *word & !(1 << bit) | u64::from(on) << bit
            };
            put(&mut self.uneven[slot / TILE], (slot % TILE) as u32, uneven);
            let special = uneven || cell.is_near_link;
            if before == (cell.moves, special) {
                continue;
            }
            put(
                &mut self.special[slot / TILE],
                (slot % TILE) as u32,
                special,
            );
            for side in Dir::STRAIGHT {
                let onward = onward_moves(side, cell.moves);
                let junction = special || onward & !side.bit() != 0;
                let (lane, bit) = lane_of(node, side.index());
                let lane = &mut self.lanes[side.index()][lane];
                put(&mut lane.junctions, bit, junction);
                put(&mut lane.stops, bit, junction || onward == 0);
            }
        }
        self.judge_blocks(piece, floor);
    }

    fn judge_blocks(&mut self, piece: Rect, floor: usize) {
        for block in piece.blocks(OPEN_BLOCK.trailing_zeros()).cells() {
            self.judge_block(Node::new(block * OPEN_BLOCK, floor));
        }
    }

    fn judge_block(&mut self, first: Node) {
        let (side, slot) = (OPEN_BLOCK as usize, first.slot());
        let is_open = (slot / TILE..slot / TILE + side).all(|row| {
            let walled = self.margins.as_ref().map_or(0, |margins| margins.row(row));
            ((self.special[row] | walled) >> (slot % TILE)) as u8 == 0
                && self.moves[row * TILE + slot % TILE..][..side] == [u8::MAX; OPEN_BLOCK as usize]
        });
        let bit = block_bit(first);
        self.open_blocks = self.open_blocks & !bit | if is_open { bit } else { 0 };
    }

    #[inline]
    pub fn is_in_open_block(&self, node: Node) -> bool {
        self.open_blocks & block_bit(node) != 0
    }

    /// Whether a body in the cell can touch one.
    #[inline]
    pub fn is_near_true_wall(&self, node: Node) -> bool {
        let (margins, slot) = (self.margins.as_deref(), node.slot());
        margins.is_some_and(|margins| margins.row(slot / TILE) >> (slot % TILE) & 1 != 0)
    }

    /// The lane from `node` on along `SIDE`, with `node` as its lowest bit, and its length.
    #[inline]
    pub fn lane_from<const SIDE: usize>(&self, node: Node) -> (Lane, u32) {
        let (lane, bit) = lane_of(node, SIDE);
        let Lane { stops, junctions } = self.lanes[SIDE][lane];
        (
            Lane {
                stops: stops >> bit,
                junctions: junctions >> bit,
            },
            TILE as u32 - bit,
        )
    }

    /// What the first jumps from `node` read.
    #[inline]
    pub(super) fn prefetch(&self, node: Node) {
        prefetch(&self.class, node.slot());
        prefetch(&self.moves, node.slot());
        prefetch(&self.special, node.slot() / TILE);
        prefetch(&self.uneven, node.slot() / TILE);
        for (side, lanes) in self.lanes.iter().enumerate() {
            prefetch(lanes, lane_of(node, side).0);
        }
    }

    #[inline]
    pub fn is_special(&self, node: Node) -> bool {
        let slot = node.slot();
        self.special[slot / TILE] >> (slot % TILE) & 1 != 0
    }

    #[inline]
    pub fn is_uneven(&self, node: Node) -> bool {
        let slot = node.slot();
        self.uneven[slot / TILE] >> (slot % TILE) & 1 != 0
    }

    pub(super) fn uneven_count(&self) -> usize {
        self.uneven
            .iter()
            .map(|row| row.count_ones() as usize)
            .sum()
    }

    /// By row: the even cells where a straight jump can arrive and turn a corner, or take a link.
    pub(super) fn junctions(&self) -> [u64; TILE] {
        let turns = |moves: u8| {
            let mut arrivals = Dir::each(moves & Dir::STRAIGHT_BITS).map(Dir::reversed);
            moves != u8::MAX && arrivals.any(|side| onward_moves(side, moves) & !side.bit() != 0)
        };
        std::array::from_fn(|y| {
            let row = self.moves[y * TILE..][..TILE].iter().rev();
            let corners = row.fold(0, |bits, &moves| bits << 1 | u64::from(turns(moves)));
            (corners | self.special[y]) & !self.uneven[y]
        })
    }

    /// Whether the cells in the tile on all sides are special too, so that no jump starts nearby.
    #[inline]
    pub fn is_amid_special(&self, node: Node) -> bool {
        let (x, y) = (node.slot() % TILE, node.slot() / TILE);
        let rows =
            self.special[(y + TILE - 1) % TILE] & self.special[y] & self.special[(y + 1) % TILE];
        rows.rotate_left(1).rotate_right(x as u32) & 0b111 == 0b111
    }

    /// Whether any move in the tile leads to another floor number.
    #[inline]
    pub fn changes_floor(&self) -> bool {
        self.floors.is_some()
    }

    /// Whether all the node's moves surely end in this tile.
    #[inline]
    pub fn holds_neighbours(&self, node: Node) -> bool {
        let inside = |along: i32| (along as usize + 1) % TILE > 1;
        inside(node.x()) & inside(node.y()) & !self.changes_floor()
    }

    /// Where a move leads. It must be one of the node's moves.
    #[inline]
    pub fn step(&self, node: Node, dir: Dir) -> Node {
        let next = node.ahead(dir, 1);
        match &self.floors {
            None => next,
            Some(floors) => next.on_floor((floors[node.slot()] >> (4 * dir.index()) & 15) as usize),
        }
    }

    pub(super) fn extra_bytes(&self) -> usize {
        self.floors
            .as_ref()
            .map_or(0, |floors| size_of_val(floors.as_slice()))
            + self.margins.as_deref().map_or(0, Margins::bytes)
            + self.byways.bytes()
    }
}
