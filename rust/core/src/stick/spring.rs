use glam::Vec2;

/// Closer than this to its target, the spring settles on it, so that the output stops changing.
const SETTLED: f32 = 1e-4;

/// A critically damped spring. It is solved exactly, so the frame rate does not change its course.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Spring {
    pub value: Vec2,
    velocity: Vec2,
}

impl Spring {
    pub fn at(value: Vec2) -> Self {
        Self {
            value,
            velocity: Vec2::ZERO,
        }
    }

    /// `lag` is how far, in seconds, the value trails a target that moves steadily.
    pub fn advance(&mut self, target: Vec2, lag: f32, delta: f32) {
        let rate = 2.0 / lag;
        let error = self.value - target;
        let drift = (self.velocity + error * rate) * delta;
        let decay = (-rate * delta).exp();
        let error = (error + drift) * decay;
        self.velocity = (self.velocity - drift * rate) * decay;
        self.value = target + error;
        let motion = error.length() + self.velocity.length() * lag;
        if motion < SETTLED || !motion.is_finite() {
            *self = Self::at(target);
        }
    }
}
