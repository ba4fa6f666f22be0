//! Keeps agents from walking into each other.
//!
//! Each neighbour and wall rules out a half-plane of velocities, and the agent takes the allowed
//! velocity nearest to the one it wants. Walls and contact are hard limits that standing still
//! always meets; looking ahead (van den Berg et al., "Reciprocal n-Body Collision Avoidance",
//! 2011) is soft, and bends when a crowd leaves no way to meet it.

mod disc;
mod limits;
mod neighbours;
mod orca;

pub use crate::surface::Wall;
pub use disc::Disc;
pub use limits::{HalfPlane, Limits};
pub use neighbours::{DiscIndex, MAX_NEIGHBOURS, Neighbours};
pub use orca::{contact_limit, orca_limit, time_to_contact, wall_limit};
