//! `AStarGrid` and `AStarGridNode2D`, and what their queries take and give.

mod answers;
pub mod baking;
mod cells;
pub mod drawing;
pub mod followers;
mod node;
mod optional;
mod places;
mod queries;
mod query;
mod state;
mod tick;
mod warnings;

pub use answers::{GridPath, GridPath2D, GridRequest, GridRequest2D};
pub use node::{AStarGrid, AStarGridNode2D};
pub use query::GridQuery;
pub use state::{GridNode, GridState};
