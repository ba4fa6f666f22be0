//! Reads colliders from the physics servers.

mod csg;
mod server;
mod shapes;
mod survey;

pub use csg::{CsgReader, carves};
pub use server::{Physics, Physics2D, Physics3D, Placement};
pub use survey::{Survey, survey};
