//! Edges, one at a time.

use glam::IVec2;

use super::container::{Reader, Writer};
use super::{DataError, at_most, damaged_unless};
use crate::cells::NEIGHBOUR_REACH;
use crate::grid::{Edge, Edges, Layout};

/// The most edges in one layer.
pub const MAX_EDGES: usize = 1 << 22;

/// A cell, the way to its neighbour, and whether exit and entry are blocked.
type Stored = ([i32; 2], [i8; 2], bool, bool);

pub(super) fn write(edges: &Edges) -> Result<Writer, DataError> {
    let mut writer = Writer::default();
    writer.put(&at_most(edges.iter().len(), MAX_EDGES, "edges")?);
    for edge in edges.iter() {
        let way = (edge.neighbour - edge.cell).as_i8vec2();
        let stored: Stored = (
            edge.cell.into(),
            way.into(),
            edge.blocks_exit,
            edge.blocks_entry,
        );
        writer.put(&stored);
    }
    Ok(writer)
}

pub(super) fn read(reader: &mut Reader) -> Result<Edges, DataError> {
    let count = at_most(reader.take()?, MAX_EDGES, "edges")?;
    let edge = |_| {
        let (cell, way, blocks_exit, blocks_entry): Stored = reader.take()?;
        let (cell, way) = (IVec2::from(cell), IVec2::from(way.map(i32::from)));
        let is_near = (1..=NEIGHBOUR_REACH).contains(&way.abs().max_element());
        damaged_unless(
            is_near && Layout::bounds().contains(cell),
            "an edge makes no sense",
        )?;
        Ok(Edge {
            cell,
            neighbour: cell + way,
            blocks_exit,
            blocks_entry,
        })
    };
    (0..count).map(edge).collect()
}
