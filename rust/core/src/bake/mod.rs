//! Where a collider becomes a cell.
//!
//! Every [`Shape`] is cut into flat convex faces (`faces`), and each face is shared out among the
//! cells it touches (`cover`). A column's pieces decide its floors (`column`), and the ground
//! between two centres decides whether they connect (`cross_section`). A [`Level`] does this one tile at
//! a time. What a cell becomes depends on neither the tile nor the order of the colliders, so
//! baking a part again gives just what a whole bake would. The true walls are traced last (`exact`).
//! Jumps and drops are found apart from the cells (`links`).

mod column;
mod cover;
mod cross_section;
mod exact;
mod extent;
mod faces;
mod feed;
mod fingerprint;
mod hexagons;
mod hull;
mod job;
mod level;
mod links;
mod names;
mod overlay;
mod queue;
mod recipe;
mod round;
mod settings;
mod shape;
mod sighting;
mod slide;
mod stamp;
mod sweep;
mod tile;
mod tile_edges;
mod touch;
mod upkeep;
mod walker;

pub use extent::{leaves_out, rescaled, surroundings};
pub use feed::Feed;
pub use fingerprint::Fingerprint;
pub use job::{Abandoned, BakeResult, Band, Job};
pub use level::{Baked, Level};
pub use links::JumpLimits;
pub use names::{
    NotATerrain, find_terrain, folded, number_terrains, terrain_of_number, terrain_of_text,
};
pub use overlay::{Mark, Overlay};
pub use queue::{Queue, Task};
pub use recipe::{LevelExtent, MOST_HEIGHT, Misfit, Recipe};
pub use settings::Settings;
pub use shape::{Collider, Hull, Shape, bounds_in};
pub use sighting::{SeenPart, Sighting, add_rect};
pub use slide::region_following;
pub use stamp::stamp;
pub use sweep::{Sweep, bounds_after, box_corners};
pub use tile_edges::TileEdge;
pub use touch::boxes_touching;
pub use upkeep::Upkeep;
pub use walker::Walker;
