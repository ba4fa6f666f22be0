//! The follower nodes.
//!
//! A node is a shell round a [`Follower`]. The [`roster`] seats each follower in the [`Team`] of
//! its grid, and the team's tick reads the bodies, steps the crowd, moves the bodies and emits.

mod animation;
mod body;
mod class;
mod climb;
mod drive;
mod figure;
mod follower;
mod nodes;
mod options;
mod orders;
mod passers_by;
mod preview;
mod properties;
pub mod roster;
mod signals;
mod sources;
mod steering;
mod team;
mod warnings;

pub use body::Spatial;
use follower::Follower;
pub use preview::search_query_on;
pub use team::{GridParts, Host, Team};
