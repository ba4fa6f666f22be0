//! Grid navigation for games, with no engine dependency.
//!
//! Start at [`grid::Grid`]: give it ground, then search a [`search::Snapshot`] of it. To walk agents
//! on it, put it in a [`World`]. The crate's `examples` folder has a search, a bake and a crowd.
//!
//! ```
//! use gridwalk::glam::{IVec2, Vec3};
//! use gridwalk::grid::{Grid, Rect};
//! use gridwalk::search::{Query, Status};
//!
//! let mut grid = Grid::default();
//! grid.load_cells(Rect::new(IVec2::ZERO, IVec2::new(3, 2)), &[1, 0, 1, 1, 1, 1])?;
//! let path = grid.snapshot(&Query::default()).find_path(Vec3::new(0.5, 0.0, 0.5), Vec3::new(2.5, 0.0, 0.5));
//! assert_eq!((path.status, path.cost), (Status::Found, 4.0));
//! # Ok::<(), gridwalk::Error>(())
//! ```

#![warn(missing_docs)]

pub mod avoid;
pub mod bake;
mod cells;
pub mod data;
pub mod display;
pub mod follow;
pub mod grid;
pub mod horde;
mod ordering;
pub mod pool;
mod prefetch;
pub mod requests;
pub mod search;
mod smooth;
pub mod steer;
pub mod stick;
mod surface;
mod view;
mod world;

pub use cells::Error;
pub use glam;
pub use world::{SHORTEST_TICK, TickReport, World, choose_grid};
