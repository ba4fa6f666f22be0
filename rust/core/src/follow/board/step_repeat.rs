//! Turns a stick into steps as a keyboard turns a key into letters: one at once, and more after a
//! delay.

use glam::Vec2;

/// A stick that turns further than the angle with this cosine has been pushed anew.
const NEW_PUSH: f32 = 0.5;
/// Keys turn the direction by more than the angle with this cosine at once, and a thumb does not.
const KEY_CHANGE: f32 = 0.75;
/// Keys that go down within this many seconds are one push.
const CHORD_TIME: f32 = 0.06;
/// More would leave a piece walking long after the last tap.
const MOST_TAPS: usize = 3;

#[derive(Clone, Copy, Debug)]
struct Push {
    way: Vec2,
    /// `way`, without the keys that have joined it since.
    own_way: Vec2,
    seconds: f32,
}

#[derive(Clone, Copy, Debug, Default)]
pub(in crate::follow) struct StepRepeat {
    held: Option<Push>,
    /// Pushes that have not had their step yet, because they came during another. The oldest is first.
    taps: [Vec2; MOST_TAPS],
    tap_count: usize,
    /// See [`Lattice::step_towards`](super::Lattice::step_towards).
    pub drift: f32,
}

impl StepRepeat {
    /// Once a tick.
    pub fn observe(&mut self, stick: Option<Vec2>, delay: f32, delta: f32) {
        let way = stick.and_then(Vec2::try_normalize);
        self.held = way.map(|way| match self.held {
            Some(push) => self.turn(push, way, delay, delta),
            None => self.tap(way),
        });
    }

    fn turn(&mut self, push: Push, way: Vec2, delay: f32, delta: f32) -> Push {
        let is_repeating = push.seconds >= delay;
        let before = if is_repeating { push.way } else { push.own_way };
        if before.dot(way) <= NEW_PUSH {
            return self.tap(way);
        }
        let has_other_key = push.way != push.own_way || push.way.dot(way) < KEY_CHANGE;
        let is_own = !has_other_key || is_repeating || push.seconds < CHORD_TIME;
        if is_own && self.tap_count > 0 {
            self.taps[self.tap_count - 1] = way;
        }
        Push {
            way,
            own_way: if is_own { way } else { push.own_way },
            seconds: push.seconds + delta,
        }
    }

    fn tap(&mut self, way: Vec2) -> Push {
        self.tap_count = (self.tap_count + 1).min(MOST_TAPS);
        self.taps[self.tap_count - 1] = way;
        Push {
            way,
            own_way: way,
            seconds: 0.0,
        }
    }

    /// The direction of the step that is due.
    pub fn take(&mut self, delay: f32) -> Option<Vec2> {
        let tap = (self.tap_count > 0).then_some(self.taps[0]);
        self.taps.copy_within(1.., 0);
        self.tap_count = self.tap_count.saturating_sub(1);
        let repeating = self.held.filter(|push| push.seconds >= delay);
        tap.or(repeating.map(|push| push.way))
    }

    pub fn forget_taps(&mut self) {
        self.tap_count = 0;
    }

    pub fn is_idle(&self) -> bool {
        self.held.is_none() && self.tap_count == 0
    }
}
