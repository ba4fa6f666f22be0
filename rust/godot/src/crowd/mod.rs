//! What is behind a `GridCrowd` node: the core's horde, its options and its MultiMesh.

mod calls;
mod drawing;
mod options;
mod state;
mod warnings;

pub use options::length;
pub use state::Crowd;
