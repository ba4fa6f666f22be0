//! Turns a stick into steps as a keyboard turns a key into letters: one at once, and more after a
//! delay.

use glam::Vec2;

/// A stick that turns further than the angle with this cosine has been pushed anew.
const NEW_PUSH: f32 = 0.5;

#[derive(Clone, Copy, Debug, Default)]
pub(in crate::follow) struct StepRepeat {
    /// The direction that is held, and for how many seconds.
    held: Option<(Vec2, f32)>,
    /// A push that has not had its step yet, perhaps because it came during another.
    tap: Option<Vec2>,
    /// See [`Lattice::step_towards`](super::Lattice::step_towards).
    pub drift: f32,
}

impl StepRepeat {
    /// Once a tick.
    pub fn observe(&mut self, stick: Option<Vec2>, delta: f32) {
        let way = stick.and_then(Vec2::try_normalize);
        self.held = way.map(|way| match self.held {
            Some((before, seconds)) if before.dot(way) > NEW_PUSH => (way, seconds + delta),
            _ => {
                self.tap = Some(way);
                (way, 0.0)
            }
        });
    }

    /// The direction of the step that is due.
    pub fn take(&mut self, delay: f32) -> Option<Vec2> {
        let tap = self.tap.take();
        match self.held {
            Some((way, seconds)) => (tap.is_some() || seconds >= delay).then_some(way),
            None => tap,
        }
    }

    pub fn forget_tap(&mut self) {
        self.tap = None;
    }

    pub fn is_idle(&self) -> bool {
        self.held.is_none() && self.tap.is_none()
    }
}
