//! What obstacles, areas and links lay on grids.
//!
//! They need not know their grids. Each is in its world's list while it is in the tree, and every
//! grid of that world copies what has changed there.

mod entry;
mod layer;
mod list;
pub mod storeys;
mod touch;

pub use entry::{Look, Source};
pub use layer::MarkLayer;
pub use list::{Marks, key};
pub use touch::Touch;
