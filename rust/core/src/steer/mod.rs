//! Turns a stick vector into a velocity that flows around obstacles.
//!
//! A path over cell centres is too coarse for this: a player walks right up to walls, and through
//! doors in which no centre has room. So steering traces the walls near the body (`survey`), sweeps
//! the body along the stick (`outline`), and when that is blocked searches the nearby corners for a
//! short way round (`plan`). It never holds the body back: with no such way, the stick has its will.

mod aim;
mod assist;
mod detour;
mod headway;
mod intent;
mod outline;
mod plan;
mod plane;
mod problem;
mod settings;
mod slip;
mod steering;
mod survey;

pub use settings::{Input, Settings};
pub use steering::Steering;
