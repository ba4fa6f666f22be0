//! Keeps an agent in a crowd from shivering. Avoidance picks each tick's velocity afresh, and in a
//! press the best one flips from side to side.

use glam::Vec2;

/// Below this share of its speed a body has no heading.
const CREEP: f32 = 0.04;
/// Seconds for which a crowd must turn a body back before it goes, and more for each late reversal.
const FIRST_WAIT: f32 = 0.2;
const FURTHER_WAIT: f32 = 0.6;
/// A body turns back on to its own way at once the first time, and waits this much for each further.
const ONWARD_WAIT: f32 = 1.0;
const LONGEST_WAIT: f32 = 1.5;
/// Seconds after which a reversal is forgotten.
const MEMORY: f32 = 6.0;
/// Seconds out of a crowd after which a body turns as it likes.
const CLEAR_TIME: f32 = 1.0;
/// The cosine of the widest angle from its wish at which a body is on its own way.
const ONWARD: f32 = 0.5;

#[derive(Debug, Default)]
pub(super) struct Steadiness {
    heading: Vec2,
    /// Seconds for which it has stood instead of turning back.
    hesitation: f32,
    /// How often it has turned back lately.
    reversals: f32,
    /// Seconds for which it still counts as in a crowd.
    crowded_for: f32,
}

impl Steadiness {
    /// `velocity`, or zero if that would turn back too soon. Standing still is always safe.
    pub fn steadied(
        &mut self,
        velocity: Vec2,
        wish: Vec2,
        is_crowded: bool,
        speed: f32,
        delta: f32,
    ) -> Vec2 {
        self.reversals = (self.reversals - delta / MEMORY).max(0.0);
        self.crowded_for = if is_crowded {
            CLEAR_TIME
        } else {
            self.crowded_for - delta
        };
        let turns_back = self.crowded_for > 0.0 && velocity.dot(self.heading) < 0.0;
        self.hesitation = (self.hesitation + if turns_back { delta } else { -delta }).max(0.0);
        if turns_back {
            let is_onward =
                !is_crowded || velocity.dot(wish) > ONWARD * velocity.length() * wish.length();
            let wait = match is_onward {
                true => ONWARD_WAIT * (self.reversals - 1.0),
                false => FIRST_WAIT + FURTHER_WAIT * self.reversals,
            };
            if self.hesitation < wait.min(LONGEST_WAIT) {
                return Vec2::ZERO;
            }
        }
        if velocity.length_squared() > (CREEP * speed).powi(2) {
            self.heading = velocity;
            if turns_back {
                (self.reversals, self.hesitation) = (self.reversals + 1.0, 0.0);
            }
        }
        velocity
    }
}
