use glam::{Vec2, Vec3, Vec3Swizzles};

use super::assist::{Assist, rotated};
use super::headway::Headway;
use super::{Input, Settings};
use crate::search::Snapshot;

/// A turn smaller than this is no help, in radians.
const LEAST_HELP: f32 = 0.01;
/// The cosine of 45°. A stick that has turned further since it was helped is a new push.
const SAME_PUSH: f32 = 0.707;

/// The straight piece that the body is on.
#[derive(Clone, Copy, Debug, Default)]
struct Stretch {
    velocity: Vec2,
    length: f32,
}

/// Assisted steering for one body.
#[derive(Clone, Debug, Default)]
pub struct Steering {
    assist: Assist,
    headway: Headway,
    segment: Stretch,
    position: Vec3,
    /// From the body to the look-ahead point; zero when not steering.
    ahead: Vec2,
    /// Where the stick pointed when it was last helped; zero if it has not been in this push.
    helped: Vec2,
}

impl Steering {
    /// The velocity to take along the world's x and z, or `None` when not steering.
    ///
    /// `grid` must be a snapshot for radius zero; without one the stick is obeyed as it is.
    /// `is_exempt` says whether the first thing that a move would bump into is one that the player
    /// may walk up to. It is asked only before a search.
    pub fn update(
        &mut self,
        grid: Option<&Snapshot>,
        input: &Input,
        settings: &Settings,
        is_exempt: impl FnOnce(Vec2) -> bool,
    ) -> Option<Vec2> {
        let moved = input.position.xz().distance(self.position.xz());
        let sent = self.segment.velocity.length() * input.delta;
        self.headway.note(moved, sent, input.delta);
        self.position = input.position;

        let (mut direction, tilt) = input.stick.normalize_and_length();
        if tilt == 0.0 {
            return self.finish_segment(moved, input, settings);
        }
        let tilt = tilt.min(1.0);
        let mut length = settings.look_ahead * tilt;
        self.ahead = direction * length;
        let assisted = settings.strength > 0.0
            && length > 0.0
            && input.radius > 0.0
            && input.position.is_finite();
        let advice = grid.filter(|_| assisted).and_then(|grid| {
            self.assist
                .advise(grid, input, settings, self.headway, is_exempt)
        });
        if self.helped.dot(direction) < SAME_PUSH || grid.is_none() {
            self.helped = Vec2::ZERO;
        }
        match advice {
            Some(advice) => {
                if advice.turn.abs() > LEAST_HELP {
                    self.helped = direction;
                }
                direction = rotated(direction, advice.turn * settings.strength.min(1.0));
                length = advice.straight_for;
            }
            None => self.assist.forget_stick(),
        }
        let velocity = direction * input.speed * tilt;
        self.segment = Stretch { velocity, length };
        Some(velocity)
    }

    /// The ground has moved, and taken the body along.
    pub(crate) fn carry(&mut self, moved: impl FnOnce(Vec3) -> Vec3) {
        self.position = moved(self.position);
    }

    /// Whether the last update gave a velocity. If not, it needs none until the stick is tilted.
    pub fn is_active(&self) -> bool {
        self.ahead != Vec2::ZERO || self.segment.velocity != Vec2::ZERO
    }

    /// Whether the body has been led somewhere else than this push of the stick would have taken it.
    pub fn has_helped(&self) -> bool {
        self.helped != Vec2::ZERO
    }

    /// Forgets the stick and any segment left to finish.
    pub fn stop(&mut self) {
        self.assist.forget_stick();
        self.segment = Stretch::default();
        (self.ahead, self.helped) = Default::default();
    }

    /// Forgets the surveyed walls. Call it when the body changes to another grid.
    pub fn leave_grid(&mut self) {
        self.assist.forget_grid();
    }

    /// How many searches it has made so far.
    pub fn searches(&self) -> u64 {
        self.assist.searches
    }

    /// The body, the turns of its detour if any, and the point that it looks ahead to.
    pub fn path(&self) -> Vec<Vec3> {
        if !self.is_active() {
            return Vec::new();
        }
        let mut offsets = vec![Vec2::ZERO];
        let mut end = self.ahead;
        if let Some((turns, exit)) = self.assist.detour() {
            offsets.extend(turns);
            let (last, length) = (offsets[offsets.len() - 1], self.ahead.length());
            end = last + exit * (length - last.length()).max(length / 4.0);
        }
        offsets.push(end);
        let lift = |offset: Vec2| self.position + Vec3::new(offset.x, 0.0, offset.y);
        offsets.into_iter().map(lift).collect()
    }

    fn finish_segment(&mut self, moved: f32, input: &Input, settings: &Settings) -> Option<Vec2> {
        let (direction, speed) = self.segment.velocity.normalize_and_length();
        let length = self.segment.length - moved;
        let arrived = length <= input.radius * 0.02 || length.is_nan();
        self.stop();
        if !settings.finish_segment || speed == 0.0 || arrived || self.headway.is_stuck() {
            return None;
        }
        let mut speed = speed.min(length / input.delta);
        if input.braking > 0.0 {
            speed = speed.min((2.0 * input.braking * length).sqrt());
        }
        let velocity = direction * speed;
        self.ahead = direction * length;
        self.segment = Stretch { velocity, length };
        Some(velocity)
    }
}
