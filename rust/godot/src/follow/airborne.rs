//! Tells a jump or a fall from the moments in which a walking body loses the floor.

use godot::classes::CharacterBody3D;

/// Seconds off the floor that make a fall. Going down a step takes less.
const SHORTEST_FALL: f32 = 0.2;

/// Seconds since a body was on a floor. `None` for one that never has been, as one that hovers.
#[derive(Clone, Copy, Default)]
pub struct TimeOffFloor(Option<f32>);

impl TimeOffFloor {
    /// Returns whether `body` is in the air.
    pub fn update(&mut self, body: &CharacterBody3D, is_climbing: bool, delta: f32) -> bool {
        let is_rising = body.get_velocity().y > 0.0;
        self.0 = match is_climbing || body.is_on_floor() {
            true => Some(0.0),
            false => self
                .0
                .map(|seconds| seconds + if is_rising { SHORTEST_FALL } else { delta }),
        };
        self.0.is_some_and(|seconds| seconds >= SHORTEST_FALL)
    }
}
