//! What a follower node holds and does, in either dimension: it shows its body to its agent in the
//! core, and moves the body as the agent says.

mod airborne;
mod animation;
mod body;
mod body_size;
mod climb;
mod drive;
mod follower;
mod observe;
pub mod options;
mod orders;
mod preview;
mod quarry;
mod rays;
mod rigid;
mod signals;
mod sources;
mod steering;
mod surroundings;
mod warnings;

pub use body_size::BodySize;
pub use drive::Move;
pub use follower::{ChangedFollowers, Follower, NO_BODY};
pub use orders::move_group;
pub use surroundings::Surroundings;
pub use warnings::{grid_class, has_hexagons, nodes_in_scene};
