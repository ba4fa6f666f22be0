//! Tells a jump or a fall from the moments in which a walking body loses the floor.

use godot::classes::CharacterBody3D;
use godot::classes::character_body_3d::MotionMode;

use super::body::{Body, BodyKind};

/// Seconds off the floor that make a fall. Going down a step takes less.
const SHORTEST_FALL: f32 = 0.2;
/// A rigid body at rest trembles by less than this, in metres a second.
const STILL: f32 = 0.1;

/// Seconds since a body was on a floor. `None` for one that never has been, as one that hovers.
#[derive(Clone, Copy, Default)]
pub struct TimeOffFloor(Option<f32>);

impl TimeOffFloor {
    /// Returns whether `body` is in the air.
    pub fn update(&mut self, body: &CharacterBody3D, delta: f32) -> bool {
        let is_rising = body.get_velocity().y > 0.0;
        self.0 = match body.is_on_floor() {
            true => Some(0.0),
            false => self
                .0
                .map(|seconds| seconds + if is_rising { SHORTEST_FALL } else { delta }),
        };
        self.0.is_some_and(|seconds| seconds >= SHORTEST_FALL)
    }
}

/// False during a jump or a fall. A body that `has_gravity` is about to fall even before it moves.
pub fn has_landed(body: &Body, has_gravity: bool, walk_speed: f32) -> bool {
    match &body.kind {
        BodyKind::Character3D(body) => {
            let falls =
                || has_gravity && body.get_gravity().y != 0.0 || body.get_velocity().y != 0.0;
            body.is_on_floor() || body.get_motion_mode() == MotionMode::FLOATING || !falls()
        }
        // No slope takes a walker up or down much faster than it walks.
        BodyKind::Rigid3D(body) => body.get_linear_velocity().y.abs() <= 1.5 * walk_speed + STILL,
        _ => true,
    }
}
