//! Reads colliders from the physics servers.

mod server;
mod shapes;
mod survey;

pub use server::{Physics, Physics2D, Physics3D, Placement};
pub use survey::{Survey, survey};
