use glam::Vec2;

/// The time over which a thumb's shake averages out.
const STEADYING_TIME: f32 = 0.2;
/// The cosine of 60°. No shake turns the stick that far.
const SWERVE: f32 = 0.5;

/// Where the player means to go: the stick's direction without the shake.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Aim {
    mean: Vec2,
    held_for: f32,
}

impl Aim {
    pub fn direction(&self) -> Vec2 {
        self.mean
    }

    /// Takes in this tick's unit direction. True if the player has changed their mind.
    pub fn follow(&mut self, stick: Vec2, delta: f32) -> bool {
        let swerved = self.mean.dot(stick) < SWERVE;
        if swerved {
            self.restart(stick);
        }
        // A plain mean at first, so that the first tick weighs no more than the next.
        self.held_for = (self.held_for + delta).min(STEADYING_TIME);
        let weight = (delta / self.held_for).min(1.0);
        if self.mean != stick {
            self.mean = self.mean.lerp(stick, weight).normalize_or(stick);
        }
        swerved
    }

    pub fn restart(&mut self, stick: Vec2) {
        *self = Self {
            mean: stick,
            held_for: 0.0,
        };
    }
}
