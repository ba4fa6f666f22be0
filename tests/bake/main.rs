//! Colliders in, floors out.

mod changes;
mod cracks;
mod extent;
mod flat;
mod fuzz;
mod ground;
mod link_upkeep;
mod links;
mod names;
mod queue;
mod scene;
mod shapes;
mod sliding;
