//! Cell edits, one packed block at a time.

use std::collections::BTreeSet;

use std::collections::BTreeMap;

use glam::IVec2;

use super::container::{Reader, Writer};
use super::{DataError, at_most, damaged_unless};
use crate::grid::{CellEdit, Edits, MAX_FLOORS, Rect};

/// The most blocks of 16 x 16 cells that may hold edits: the largest region twice over.
pub const MAX_EDIT_BLOCKS: usize = 1 << 19;

/// Part of the format, whatever blocks the edits are kept in.
const SHIFT: u32 = 4;
const AREA: usize = 1 << (2 * SHIFT);
/// Edits are made where a region could be, so no block is further out.
const FURTHEST_BLOCK: i32 = 1 << 17;
/// The values of an edit's `solid`, by their code.
const SOLIDITY: [Option<bool>; 3] = [None, Some(false), Some(true)];

type EditKey = ([i32; 2], Option<u8>);

fn extent(block: [i32; 2]) -> Rect {
    Rect::new(IVec2::from(block) << SHIFT, IVec2::ONE << SHIFT)
}

fn check_count(count: usize) -> Result<usize, DataError> {
    at_most(count, MAX_EDIT_BLOCKS, "blocks of edits")
}

pub(super) fn write(edits: &Edits) -> Result<Writer, DataError> {
    let mut blocks: BTreeMap<EditKey, [u8; 2 * AREA]> = BTreeMap::new();
    for edit in edits.iter() {
        let block = (edit.cell >> SHIFT).to_array();
        let bytes = blocks.entry((block, edit.floor)).or_insert([0; _]);
        let slot = extent(block).index_of(edit.cell);
        bytes[slot] = edit.solid.map_or(0, |solid| 1 + u8::from(solid));
        bytes[AREA + slot] = edit.terrain.unwrap_or(0);
    }
    let mut writer = Writer::default();
    writer.put(&check_count(blocks.len())?);
    for (key, bytes) in &blocks {
        writer.put(key);
        writer.put_packed(bytes);
    }
    Ok(writer)
}

pub(super) fn read(reader: &mut Reader) -> Result<Edits, DataError> {
    let count = check_count(reader.take()?)?;
    let mut fault = None;
    let blocks = (0..count).map_while(|_| read_block(reader).map_err(|e| fault = Some(e)).ok());
    let edits = blocks.flatten().collect();
    fault.map_or(Ok(edits), Err)
}

fn read_block(reader: &mut Reader) -> Result<Vec<CellEdit>, DataError> {
    let (block, floor): EditKey = reader.take()?;
    let mut room = [0; 2 * AREA];
    let bytes = reader.take_packed(&mut room)?;
    let is_sound = Rect::default().grown(FURTHEST_BLOCK).contains(block.into())
        && floor.is_none_or(|floor| usize::from(floor) < MAX_FLOORS)
        && bytes.len() == 2 * AREA
        && bytes[..AREA]
            .iter()
            .all(|&code| usize::from(code) < SOLIDITY.len());
    damaged_unless(is_sound, "a block of edits makes no sense")?;

    let edits = extent(block)
        .cells()
        .enumerate()
        .map(|(slot, cell)| CellEdit {
            cell,
            floor,
            solid: SOLIDITY[usize::from(bytes[slot])],
            terrain: Some(bytes[AREA + slot]).filter(|&terrain| terrain > 0),
        });
    let is_set = |edit: &CellEdit| edit.solid.is_some() || edit.terrain.is_some();
    Ok(edits.filter(is_set).collect())
}

const MOST_LISTED_CELLS: usize = 1 << 22;

pub(super) fn write_cells(cells: &BTreeSet<[i32; 2]>) -> Result<Writer, DataError> {
    let mut writer = Writer::default();
    writer.put(&at_most(
        cells.len(),
        MOST_LISTED_CELLS,
        "transparent cells",
    )?);
    for cell in cells {
        writer.put(cell);
    }
    Ok(writer)
}

pub(super) fn read_cells(reader: &mut Reader) -> Result<BTreeSet<[i32; 2]>, DataError> {
    let count = at_most(reader.take()?, MOST_LISTED_CELLS, "transparent cells")?;
    let mut cells = BTreeSet::new();
    for _ in 0..count {
        cells.insert(reader.take()?);
    }
    Ok(cells)
}
