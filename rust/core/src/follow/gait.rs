/// How far below a threshold the speed must fall to leave a gait, as a share of it.
const HYSTERESIS: f32 = 0.15;

/// What an animation should show.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Gait {
    /// The body stands.
    #[default]
    Idle,
    /// It moves more slowly than [`Settings::run_speed`](super::Settings::run_speed).
    Walk,
    /// It moves faster.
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
