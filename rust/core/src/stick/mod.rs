//! Turns touches into a stick vector.

mod shape;
mod spring;
mod touch;

pub use shape::Snap;
pub use touch::{Mode, Settings, Stick, StickEvent};

use glam::Vec2;

/// The strengths of the left, right, up and down actions that add up to `output`.
pub fn action_strengths(output: Vec2) -> [f32; 4] {
    [-output.x, output.x, -output.y, output.y].map(|strength| strength.clamp(0.0, 1.0))
}

/// The point nearest to `centre` at which a circle fits between `min` and `max`. Where it cannot
/// fit, it is centred.
pub fn keep_inside(centre: Vec2, radius: f32, min: Vec2, max: Vec2) -> Vec2 {
    let middle = (min + max) / 2.0;
    centre
        .max((min + radius).min(middle))
        .min((max - radius).max(middle))
}
