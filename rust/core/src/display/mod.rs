//! What the editor and debug drawing show of a grid, as plain triangles, and the tools that work
//! on the picture: picking, the brush and the path probe.

mod agents;
mod board;
mod brush;
mod cells;
mod chunks;
mod cut_cell;
mod facet;
mod gap_marks;
mod gaps;
mod mesh;
mod outline;
pub mod palette;
mod pick;
mod probe;
mod sketch;

pub use agents::Agents;
pub use brush::{Brush, Paint, Stroke};
pub use cells::{CLEARANCE_BANDS, Colouring, cells_mesh};
pub use chunks::{Chunks, Scheme};
pub use gap_marks::gaps_mesh;
pub use mesh::{Colour, Mesh};
pub use pick::{Hit, Ray};
pub use probe::Probe;
pub use sketch::{FollowerSketch, Sketch};
