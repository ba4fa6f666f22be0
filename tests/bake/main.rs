//! Colliders in, floors out.

mod changes;
mod flat;
mod fuzz;
mod ground;
mod queue;
mod scene;
mod shapes;
