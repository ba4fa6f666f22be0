use glam::IVec2;

use super::Rect;

/// The most floors that one column can hold.
pub const MAX_FLOORS: usize = 16;
/// The terrain of a floor that nobody may enter.
pub const SOLID: u8 = 0;
/// In [`Floor::sides`]: a wall, a ledge or the edge of the grid.
pub const NO_FLOOR: u8 = u8::MAX;
/// The neighbouring columns, in the order of [`Floor::sides`].
pub const SIDES: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];

/// One surface in a column.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Floor {
    /// At the cell's centre, along the grid's own up axis.
    pub height: f32,
    /// Zero is solid.
    pub terrain: u8,
    /// For each of [`SIDES`], the floor of that column that a walker steps on to, counted from
    /// the lowest. A connection only counts when both floors name each other.
    pub sides: [u8; 4],
}

/// Baked ground for a rectangle of columns, row by row.
#[derive(Clone, Debug, PartialEq)]
pub enum Patch {
    /// One floor in each column at height zero, joined to its neighbours.
    Flat {
        /// The cells.
        rect: Rect,
        /// One for each cell, row by row.
        terrains: Vec<u8>,
    },
    /// Column `i` holds `floors[starts[i]..starts[i + 1]]`, lowest first.
    Columns {
        /// The cells.
        rect: Rect,
        /// Where each column's floors begin in `floors`.
        starts: Vec<u32>,
        /// Those of all columns, each from the lowest up.
        floors: Vec<Floor>,
    },
}

impl Patch {
    /// The cells that it holds.
    pub fn rect(&self) -> Rect {
        match self {
            Self::Flat { rect, .. } | Self::Columns { rect, .. } => *rect,
        }
    }
}
