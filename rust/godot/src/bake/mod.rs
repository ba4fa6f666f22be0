//! What a grid reads from the scene: colliders, tiles, obstacles, areas, links and saved data.

mod baker;
mod data;
mod findings;
mod marks;
mod physics;
mod run;
mod terrain_names;
mod tiles;

pub use baker::{Baker, Done, Site};
pub use data::GridData;
pub use findings::{Level, fingerprint_in};
pub use gridwalk::bake::Task;
pub use marks::{MarkLayer, find_worlds_of_marks};
pub use physics::{Physics, Physics2D, Physics3D};
pub use terrain_names::{TerrainNames, warn_once};
pub use tiles::{DEFAULT_DATA_LAYER, LayerList, TileSource, UNSUPPORTED_TILES};
