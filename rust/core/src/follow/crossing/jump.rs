//! A flight along a link's arc, at the pace of a thrown body.

use glam::{Vec3, Vec3Swizzles};

use super::{End, Stride};
use crate::follow::ground_move::GroundMove;
use crate::follow::report::Event;
use crate::follow::settings::Settings;
use crate::grid::arc_point;

#[derive(Debug)]
pub(super) struct Jump {
    entry: Vec3,
    arc_height: f32,
    stage: Stage,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Stage {
    /// It lasts at least one tick, in which the game may take the body over.
    RunUp,
    AtEntry,
    Flight {
        share: f32,
        duration: f32,
    },
}

impl Jump {
    pub fn new(entry: Vec3, arc_height: f32) -> Self {
        Self {
            entry,
            arc_height,
            stage: Stage::RunUp,
        }
    }

    pub fn has_left(&self) -> bool {
        matches!(self.stage, Stage::Flight { .. })
    }

    pub fn carry(&mut self, ground: &GroundMove) {
        self.entry = ground.point(self.entry);
    }

    pub fn advance(&mut self, at: Vec3, exit: Vec3, settings: &Settings, delta: f32) -> Stride {
        let (from, mut event) = (self.entry, None);
        let (share, duration) = match self.stage {
            Stage::RunUp => {
                // Only the arc from the entry itself is known to be clear.
                let to = at.move_towards(from, settings.speed * delta);
                if to == from {
                    self.stage = Stage::AtEntry;
                }
                return Stride::forced(to);
            }
            Stage::AtEntry => {
                let duration = self.duration(exit, settings);
                event = Some(Event::JumpStarted {
                    from,
                    to: exit,
                    duration,
                });
                (0.0, duration)
            }
            Stage::Flight { share, duration } => (share, duration),
        };
        let share = (share + delta / duration).min(1.0);
        self.stage = Stage::Flight { share, duration };
        Stride {
            event,
            end: (share == 1.0).then_some(End::AtExit),
            ..Stride::forced(arc_point(from, exit, self.arc_height, share))
        }
    }

    /// Gravity gives an arc its time. A flat one would be flown like a bullet, so no jump is faster
    /// than a walk or than a long jump of that length.
    fn duration(&self, exit: Vec3, settings: &Settings) -> f32 {
        let (level, whole) = (
            self.entry.xz().distance(exit.xz()),
            self.entry.distance(exit),
        );
        let gravity = settings.gravity.max(f32::MIN_POSITIVE);
        let fastest = settings.speed.max((gravity * whole).sqrt());
        let falling = (8.0 * self.arc_height / gravity).sqrt();
        let least = level.max(whole / 2.0) / fastest.max(f32::MIN_POSITIVE);
        falling.max(least).max(f32::MIN_POSITIVE)
    }
}
