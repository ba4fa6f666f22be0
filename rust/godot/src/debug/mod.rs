//! Drawing grids and followers, in the game and in the editor.
//!
//! Everything is drawn straight on the rendering server, so no scene can save any of it.

mod drawing;
mod material;
mod mesh;
mod picture;

pub use drawing::Drawing;
pub use material::Layer;
pub use mesh::{DebugMesh, Stage, to_color};
pub use picture::Picture;
