use glam::IVec2;

use super::{MAX_CELLS, MAX_FLOORS, MAX_SIDE, Rect};

/// Why a call was refused. A refused call changes nothing.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Error {
    /// No grid can have this region.
    #[error("region of {} x {} cells at {}: each side must be 1 to {MAX_SIDE}, with at most {MAX_CELLS} cells, within a million cells of the origin", .0.size().x, .0.size().y, .0.min)]
    Region(Rect),
    /// The cell is not in the grid.
    #[error("cell {0} is outside the grid's region")]
    OutsideRegion(IVec2),
    /// A list has the wrong length.
    #[error("{name} has {got} entries but needs {needed}")]
    Length {
        /// The argument.
        name: &'static str,
        /// Its length.
        got: usize,
        /// The right length.
        needed: u64,
    },
    /// A column has too many floors, or a bad height.
    #[error("a column can hold {MAX_FLOORS} floors, with finite heights")]
    Floors,
    /// A value is out of range.
    #[error("{name} must be {needs}")]
    Argument {
        /// The argument.
        name: &'static str,
        /// What it must be.
        needs: &'static str,
    },
}

impl Error {
    /// Refuses the argument `name` unless `valid`.
    pub fn unless(valid: bool, name: &'static str, needs: &'static str) -> Result<(), Self> {
        if valid {
            Ok(())
        } else {
            Err(Self::Argument { name, needs })
        }
    }
}
