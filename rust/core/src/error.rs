use glam::IVec2;

use crate::cells::{MAX_CELLS, MAX_FLOORS, MAX_SIDE, Rect};

/// Why a call was refused. A refused call changes nothing.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Error {
    #[error("region of {} x {} cells at {}: each side must be 1 to {MAX_SIDE}, with at most {MAX_CELLS} cells, within a million cells of the origin", .0.size().x, .0.size().y, .0.min)]
    Region(Rect),
    #[error("cell {0} is outside the grid's region")]
    OutsideRegion(IVec2),
    #[error("{name} has {got} entries but needs {needed}")]
    Length {
        name: &'static str,
        got: usize,
        needed: u64,
    },
    #[error("a column can hold {MAX_FLOORS} floors, with finite heights")]
    Floors,
    #[error("{name} must be {needs}")]
    Argument {
        name: &'static str,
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
