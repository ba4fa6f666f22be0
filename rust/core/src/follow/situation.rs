//! What the parts of an agent read of each other.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::footing::Footing;
use super::motion::Motion;
use super::settings::{Drive, Settings};
use crate::avoid::Disc;

/// How near counts as being on a point, in radii.
const TOLERANCE: f32 = 0.01;
/// The same for a body that the game moves, which follows its velocity loosely.
const MANUAL_TOLERANCE: f32 = 0.1;

/// An agent's size, motion and floor. None of it changes while a decision is made.
#[derive(Clone, Copy)]
pub(super) struct Situation<'a> {
    pub settings: &'a Settings,
    pub motion: &'a Motion,
    pub footing: &'a Footing,
}

impl Situation<'_> {
    pub fn feet(&self) -> Vec3 {
        self.motion.feet()
    }

    /// The feet, seen from above.
    pub fn position(&self) -> Vec2 {
        self.feet().xz()
    }

    /// The body as it would be on foot at `feet`.
    pub fn disc_at(&self, feet: Vec3) -> Disc {
        let avoidance = self.settings.avoidance;
        Disc {
            feet,
            velocity: Vec2::ZERO,
            radius: self.settings.radius,
            height: self.settings.height,
            layers: avoidance.layers,
            mask: if avoidance.enabled { avoidance.mask } else { 0 },
            priority: avoidance.priority,
        }
    }

    /// How near counts as being on a point.
    pub fn tolerance(&self) -> f32 {
        let share = match self.settings.drive {
            Drive::Manual => MANUAL_TOLERANCE,
            _ => TOLERANCE,
        };
        (self.settings.radius * share).max(self.motion.rounding())
    }

    pub fn is_level_with(&self, height: f32) -> bool {
        (self.feet().y - height).abs() <= self.settings.height.max(self.footing.cell_length())
    }

    /// Whether the body would set out for `point` without catching on a corner.
    pub fn has_room_towards(&self, point: Vec3) -> bool {
        self.footing
            .clears_flanks(self.feet(), point, self.settings.radius)
    }

    /// Whether a straight walk gets to `point`.
    pub fn sees(&self, point: Vec3) -> bool {
        self.footing.sees(self.feet(), point, self.settings.height)
    }
}
