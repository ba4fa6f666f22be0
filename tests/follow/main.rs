//! Followers and crowds, ticked as the engine ticks them.

mod abilities;
mod alone;
mod chase;
mod crowds;
mod decks;
mod floors;
mod formations;
mod gaps;
mod links;
mod manners;
mod maps;
mod moving_ground;
mod orders;
mod pieces;
mod replanning;
mod scene;
mod transfers;
mod world;
