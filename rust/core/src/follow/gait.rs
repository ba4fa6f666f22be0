use super::{Agent, Event};

/// Below this share of the full speed, a body stands.
const WALK_FROM: f32 = 0.08;
/// Seconds over which the velocity shown to animation is averaged.
const PACE_SMOOTHING: f32 = 0.05;
/// How far below a threshold the speed must fall to leave a gait, as a share of it.
const HYSTERESIS: f32 = 0.15;

/// What an animation should show.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Gait {
    #[default]
    Idle,
    Walk,
    Run,
}

impl Gait {
    /// The gait after this one at `speed`, given the speeds at which walking and running begin.
    pub fn at(self, speed: f32, walk_speed: f32, run_speed: f32) -> Self {
        let passes = |threshold: f32, already: bool| match already {
            true => speed > threshold * (1.0 - HYSTERESIS),
            false => speed > threshold,
        };
        if !passes(walk_speed, self != Self::Idle) {
            Self::Idle
        } else if passes(run_speed, self == Self::Run) {
            Self::Run
        } else {
            Self::Walk
        }
    }
}

impl Agent {
    pub(super) fn animate(&mut self, delta: f32) {
        let smooth =
            (self.smooth_velocity).lerp(self.seen_velocity, delta / (delta + PACE_SMOOTHING));
        let settled = smooth.distance(self.seen_velocity) < self.settings.speed * 1e-3;
        self.smooth_velocity = if settled { self.seen_velocity } else { smooth };
        let gait = self.gait.at(
            self.smooth_velocity.length(),
            self.settings.speed * WALK_FROM,
            self.settings.run_speed,
        );
        if gait != self.gait {
            self.gait = gait;
            self.events.push(Event::GaitChanged(gait));
        }
    }
}
