//! Knows the grids, followers, crowds and marks of each Godot world, and ticks them. Only the main thread
//! comes here. Start at `tick.rs`.

mod crowds;
mod grid_choice;
mod grid_followers;
mod monitors;
mod passers_by;
mod scenes;
mod surface;
mod surface_links;
mod surfaces;
mod tick;
mod transfers;
mod world_scene;

pub use scenes::{Scenes, stop};
pub use surface::{Surface, SurfaceOptions};
