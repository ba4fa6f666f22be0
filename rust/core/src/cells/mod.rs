//! How cells are stored, and the layers of changes that make them.

mod boundaries;
mod composed;
mod edits;
mod exact;
mod floor;
mod frame;
mod ground;
mod layers;
mod layout;
mod link;
mod node;
mod overlays;
mod rect;
mod segment;
mod stamp_outline;
mod stamps;
mod tile;

pub(crate) use boundaries::Boundaries;
pub use boundaries::Boundary;
pub(crate) use composed::Changes;
pub use edits::{CellEdit, Edits};
pub use exact::ExactPatch;
pub use floor::{Floor, MAX_FLOORS, NO_FLOOR, Patch, SIDES, SOLID};
pub use frame::Frame;
pub use ground::{Ground, Stature, TerrainSet};
pub(crate) use layers::Layers;
pub use layout::{Layout, MAX_CELLS, MAX_SIDE};
pub(crate) use layout::{Place, TILE, TILE_AREA, TILE_SHIFT};
pub use link::{Link, LinkId};
pub use node::{Dir, Node};
pub use rect::Rect;
pub use segment::Segment;
pub(crate) use segment::cell_at;
pub use stamp_outline::{SidePiece, StampOutline};
pub use stamps::{Effect, Stamp, StampId};
pub(crate) use tile::rows;
