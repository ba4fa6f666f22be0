//! Bakes a grid from the level's colliders and tiles, a little in each frame, and saves it.

mod baker;
mod data;
mod findings;
mod level_watch;
mod run;
mod scan;
mod tiles;

pub use baker::{BakeNews, Baker, frame_number};
pub use data::GridData;
pub use findings::{describe_misfit, fingerprint_in, read_findings};
pub use run::LevelSource;
pub use tiles::DEFAULT_DATA_LAYER;
