/// A body that makes less than this share of its speed for `STALL_TIME` is stuck.
const STALL_PACE: f32 = 0.1;
const STALL_TIME: f32 = 0.1;
/// Below this share of its speed, something is holding it back.
const HINDERED_PACE: f32 = 0.8;
/// How long hindrance takes to build up, and to fade.
const RISE_TIME: f32 = 0.05;
const FADE_TIME: f32 = 0.2;

/// How well the body has been getting where it was sent.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Headway {
    stalled_for: f32,
    hindrance: f32,
}

impl Headway {
    /// Takes in how far the body `moved` in a tick, and how far it was `sent`.
    pub fn note(&mut self, moved: f32, sent: f32, delta: f32) {
        let stalled = moved < sent * STALL_PACE;
        self.stalled_for = if stalled {
            self.stalled_for + delta
        } else {
            0.0
        };
        let time = if moved < sent * HINDERED_PACE {
            RISE_TIME
        } else {
            -FADE_TIME
        };
        self.hindrance = (self.hindrance + delta / time).clamp(0.0, 1.0);
    }

    pub fn is_stuck(&self) -> bool {
        self.stalled_for > STALL_TIME
    }

    /// From 0 for running free to 1 for scraping along.
    pub fn hindrance(&self) -> f32 {
        self.hindrance
    }
}
