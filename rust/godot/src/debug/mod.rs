//! Drawing grids and followers, in the game and in the editor, and the debugger's monitors.
//!
//! Everything is drawn straight on the rendering server, so no scene can save any of it.

mod grids;
mod ink;
mod monitors;
mod picture;
mod sheet;

pub(crate) use grids::with_grid;
pub use grids::{AnyGrid, Listing};
pub use ink::Layer;
pub use picture::Picture;
pub use sheet::{Sheet, Stage, to_color};
