use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::IVec2;

use super::{Edges, MAX_FLOORS, Rect};

const BLOCK_SHIFT: u32 = 4;
const BLOCK: i32 = 1 << BLOCK_SHIFT;

/// What a script or the brush has set on one cell. `None` leaves the cell as it was baked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CellEdit {
    /// The column.
    pub cell: IVec2,
    /// `None` is every floor of the column.
    pub floor: Option<u8>,
    /// Whether it is blocked or opened, if either.
    pub solid: Option<bool>,
    /// The terrain that it is given, if any.
    pub terrain: Option<u8>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Edit {
    pub solid: Option<bool>,
    /// Zero when not set.
    pub terrain: u8,
}

type Block = [Edit; (BLOCK * BLOCK) as usize];

/// The layer of script edits. It is keyed by cell, so it outlives a rebake and a resize.
#[derive(Clone, Debug, Default)]
pub struct Edits {
    blocks: BTreeMap<(i32, i32, Option<u8>), Box<Block>>,
    /// Each is said by one of its two cells.
    pub edges: Edges,
    /// Sight passes these even when they are solid.
    pub transparent_cells: Arc<BTreeSet<[i32; 2]>>,
}

fn slot(cell: IVec2) -> usize {
    let inside = cell & (BLOCK - 1);
    (inside.y * BLOCK + inside.x) as usize
}

fn extent(x: i32, y: i32) -> Rect {
    Rect::new(IVec2::new(x, y) << BLOCK_SHIFT, IVec2::splat(BLOCK))
}

impl Edits {
    /// Whether no cell and no edge is edited.
    pub fn is_empty(&self) -> bool {
        self.edges.is_empty() && self.transparent_cells.is_empty() && self.iter().next().is_none()
    }

    /// Every edit.
    pub fn iter(&self) -> impl Iterator<Item = CellEdit> {
        self.blocks.iter().flat_map(|(&(x, y, floor), block)| {
            let edited = extent(x, y)
                .cells()
                .zip(block.iter())
                .filter(|(_, edit)| **edit != Edit::default());
            edited.map(move |(cell, edit)| CellEdit {
                cell,
                floor,
                solid: edit.solid,
                terrain: Some(edit.terrain).filter(|&t| t != 0),
            })
        })
    }

    /// Changes the edit of one floor, or of the column and each floor that has an edit of its own.
    pub(super) fn change_all(
        &mut self,
        cells: Rect,
        floor: Option<u8>,
        change: impl Fn(IVec2, &mut Edit),
    ) {
        for IVec2 { x, y } in cells.blocks(BLOCK_SHIFT).cells() {
            let piece = extent(x, y).intersection(cells);
            self.block_mut(piece.min, floor);
            let last = floor.or(Some(MAX_FLOORS as u8));
            for (_, block) in self.blocks.range_mut((x, y, floor)..=(x, y, last)) {
                piece
                    .cells()
                    .for_each(|cell| change(cell, &mut block[slot(cell)]));
            }
        }
    }

    fn block_mut(&mut self, cell: IVec2, floor: Option<u8>) -> &mut Block {
        let IVec2 { x, y } = cell >> BLOCK_SHIFT;
        self.blocks
            .entry((x, y, floor))
            .or_insert_with(|| Box::new([Edit::default(); _]))
    }

    /// Calls `visit` for the edits of the columns in `cells`, and then those of `floor` itself.
    pub(super) fn each_in(&self, cells: Rect, floor: usize, mut visit: impl FnMut(IVec2, Edit)) {
        for IVec2 { x, y } in cells.blocks(BLOCK_SHIFT).cells() {
            for block in [None, Some(floor as u8)]
                .iter()
                .filter_map(|&floor| self.blocks.get(&(x, y, floor)))
            {
                extent(x, y)
                    .intersection(cells)
                    .cells()
                    .for_each(|cell| visit(cell, block[slot(cell)]));
            }
        }
    }

    /// Whether an edit blocks that floor.
    pub(crate) fn is_solid(&self, cell: IVec2, floor: usize) -> bool {
        let mut solid = None;
        self.each_in(Rect::of_cell(cell), floor, |_, edit| {
            solid = edit.solid.or(solid)
        });
        solid == Some(true)
    }

    pub(super) fn extents(&self) -> impl Iterator<Item = Rect> {
        self.blocks.keys().map(|&(x, y, _)| extent(x, y))
    }

    pub(super) fn bytes(&self) -> usize {
        self.blocks.len() * size_of::<Block>() + self.edges.bytes()
    }
}

impl FromIterator<CellEdit> for Edits {
    fn from_iter<I: IntoIterator<Item = CellEdit>>(edits: I) -> Self {
        let mut all = Self::default();
        for CellEdit {
            cell,
            floor,
            solid,
            terrain,
        } in edits
        {
            all.block_mut(cell, floor)[slot(cell)] = Edit {
                solid,
                terrain: terrain.unwrap_or(0),
            };
        }
        all
    }
}

impl PartialEq for Edits {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
            && self.edges == other.edges
            && self.transparent_cells == other.transparent_cells
    }
}
