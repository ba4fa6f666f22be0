//! Reads colliders from the physics servers.

mod csg;
mod glance;
mod mesh_copy;
mod obstacles;
mod placement;
mod server;
mod shape_bounds;
mod shapes;
mod survey;

pub use csg::{CsgReader, carves};
pub use glance::{Glance, glance_at};
pub use obstacles::Obstacles;
pub use placement::Placement;
pub use server::{Physics, Physics2D, Physics3D};
pub use shape_bounds::ShapeBounds;
pub use survey::{Survey, survey};
