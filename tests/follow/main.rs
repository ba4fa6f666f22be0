//! Followers and crowds, ticked as the engine ticks them.

mod alone;
mod chase;
mod crowds;
mod floors;
mod gaps;
mod maps;
mod orders;
mod replanning;
mod scene;
mod world;
