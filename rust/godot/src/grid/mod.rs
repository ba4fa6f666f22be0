//! What a grid node holds and does, in either dimension, and what its queries take and give.

mod answers;
mod baking;
mod board;
mod cells;
mod drawing;
mod grid_query;
mod jumps;
mod properties;
mod saving;
mod searches;
mod state;
mod streaming;
mod warnings;

pub use answers::{GridPath, GridPath2D, GridRequest, GridRequest2D, complete_request};
pub use grid_query::{GridQuery, QueryWatch};
pub use state::{GridNews, GridState, SharedGrid, WorldLink};
