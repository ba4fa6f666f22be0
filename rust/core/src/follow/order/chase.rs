use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::follow::settings::Settings;

/// Seconds over which a target's velocity is averaged. Many targets move once a frame, not a tick.
const SMOOTHING: f32 = 0.15;
/// The fastest that a target counts as moving, in the chaser's speeds. It limits what a teleport adds.
const FASTEST: f32 = 4.0;
/// A target is caught with its rim this far from the chaser's middle, in the chaser's radii.
const TOUCHING: f32 = 1.5;

/// The body or point that an agent chases.
#[derive(Clone, Copy, Debug)]
pub(in crate::follow) struct ChaseTarget {
    pub feet: Vec3,
    pub radius: f32,
    pub velocity: Vec2,
}

impl ChaseTarget {
    pub fn new(feet: Vec3, radius: f32) -> Self {
        Self {
            feet,
            radius,
            velocity: Vec2::ZERO,
        }
    }

    pub fn observe(&mut self, feet: Vec3, settings: &Settings, delta: f32) {
        let seen = ((feet - self.feet).xz() / delta).clamp_length_max(FASTEST * settings.speed);
        self.velocity = self.velocity.lerp(seen, delta / (delta + SMOOTHING));
        self.feet = feet;
    }

    /// The distance at which the target counts as caught.
    pub fn reach(&self, settings: &Settings) -> f32 {
        let touching = self.radius + settings.radius * TOUCHING;
        settings.stopping_distance.max(touching)
    }

    /// Where the target will be when a chaser at `from` gets there.
    pub fn intercept(&self, from: Vec3, settings: &Settings) -> Vec3 {
        let mut lead = Vec2::ZERO;
        for _refinement in 0..3 {
            let distance = (self.feet.xz() + lead).distance(from.xz()) - self.reach(settings);
            let time = distance.max(0.0) / settings.speed.max(f32::MIN_POSITIVE);
            lead = self.velocity * time.min(settings.chase_lead);
        }
        self.feet + Vec3::new(lead.x, 0.0, lead.y)
    }
}
