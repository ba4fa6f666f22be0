//! Turns a stick into steps as a keyboard turns a key into letters: one at once, and more after a
//! delay.

use glam::Vec2;

/// A stick that turns further than the angle with this cosine has been pushed anew.
const NEW_PUSH: f32 = 0.5;
/// More would leave a piece walking long after the last tap.
const MOST_TAPS: usize = 3;

#[derive(Clone, Copy, Debug, Default)]
pub(in crate::follow) struct StepRepeat {
    /// The direction that is held, and for how many seconds.
    held: Option<(Vec2, f32)>,
    /// Pushes that have not had their step yet, because they came during another. The oldest is first.
    taps: [Vec2; MOST_TAPS],
    tap_count: usize,
    /// See [`Lattice::step_towards`](super::Lattice::step_towards).
    pub drift: f32,
}

impl StepRepeat {
    /// Once a tick.
    pub fn observe(&mut self, stick: Option<Vec2>, delta: f32) {
        let way = stick.and_then(Vec2::try_normalize);
        self.held = way.map(|way| match self.held {
            Some((before, seconds)) if before.dot(way) > NEW_PUSH => (way, seconds + delta),
            before => {
                // A stick that swings round is one push, and only its last direction counts.
                let adds = before.is_none() || self.tap_count == 0;
                self.tap_count = (self.tap_count + usize::from(adds)).min(MOST_TAPS);
                self.taps[self.tap_count - 1] = way;
                (way, 0.0)
            }
        });
    }

    /// The direction of the step that is due.
    pub fn take(&mut self, delay: f32) -> Option<Vec2> {
        let tap = (self.tap_count > 0).then_some(self.taps[0]);
        self.taps.copy_within(1.., 0);
        self.tap_count = self.tap_count.saturating_sub(1);
        match self.held.filter(|_| self.tap_count == 0) {
            Some((way, seconds)) => (tap.is_some() || seconds >= delay).then_some(way),
            None => tap,
        }
    }

    pub fn forget_taps(&mut self) {
        self.tap_count = 0;
    }

    pub fn is_idle(&self) -> bool {
        self.held.is_none() && self.tap_count == 0
    }
}
