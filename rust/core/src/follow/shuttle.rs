//! Watches a body that moves between rests, and learns where those are.

use glam::{Affine3A, Vec3};

/// Seconds without a move that make a rest.
const REST_TIME: f32 = 0.1;
/// A smaller move is none, and a rest this near to another is the same: in metres, and as a turn in
/// radians.
const STILL: f32 = 0.002;
const SAME_REST: f32 = 0.1;
/// The oldest are forgotten beyond this many.
const MOST_RESTS: usize = 16;
/// Seconds after the last new rest for which another is expected.
const LEARNING_TIME: f32 = 20.0;

/// What a body has done in one tick.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ShuttleNews {
    /// It has left the rest at this pose.
    SetOff(Affine3A),
    /// It has stopped, or has turned out to stay where it began.
    CameToRest,
}

/// Poses have no scale, and are in the space of the ground, which may itself move.
#[derive(Clone, Debug)]
pub struct Shuttle {
    /// The length of a metre.
    metre: f32,
    /// Where it has been since it last moved, and for how many seconds.
    pose: Affine3A,
    still_for: f32,
    is_at_rest: bool,
    rests: Vec<Affine3A>,
    learning_for: f32,
}

impl Shuttle {
    /// It counts as at rest until it moves.
    pub fn new(pose: Affine3A, metre: f32) -> Self {
        Self {
            metre,
            pose,
            still_for: 0.0,
            is_at_rest: true,
            rests: Vec::new(),
            learning_for: LEARNING_TIME,
        }
    }

    /// Seconds for which it has been at rest.
    pub fn rested_for(&self) -> Option<f32> {
        self.is_at_rest.then_some(self.still_for)
    }

    /// The poses at which it has been seen to rest.
    pub fn rests(&self) -> &[Affine3A] {
        &self.rests
    }

    /// Until it has come back to a rest, or has long found no new one.
    pub fn is_learning(&self) -> bool {
        self.learning_for > 0.0
    }

    /// Whether two poses are the same rest.
    pub fn is_same_rest(&self, a: &Affine3A, b: &Affine3A) -> bool {
        self.is_within(SAME_REST, 0.0, [a, b])
    }

    /// Takes its `pose` after `delta` seconds, which may be off by `rounding`.
    pub fn observe(&mut self, pose: Affine3A, rounding: f32, delta: f32) -> Option<ShuttleNews> {
        self.learning_for -= delta;
        if !self.is_within(STILL, rounding, [&self.pose, &pose]) {
            let left = std::mem::replace(&mut self.pose, pose);
            self.still_for = 0.0;
            return std::mem::take(&mut self.is_at_rest).then_some(ShuttleNews::SetOff(left));
        }
        let was_short = self.still_for < REST_TIME;
        self.still_for += delta;
        (was_short && self.still_for >= REST_TIME).then_some(())?;
        self.is_at_rest = true;
        match self
            .rests
            .iter()
            .position(|rest| self.is_same_rest(rest, &pose))
        {
            Some(known) => {
                // One that creeps into its rest comes to it twice in a row.
                if known + 1 < self.rests.len() {
                    self.learning_for = 0.0;
                }
                self.rests[known] = pose;
            }
            None => {
                self.rests
                    .drain(..usize::from(self.rests.len() == MOST_RESTS));
                self.rests.push(pose);
                if self.is_learning() {
                    self.learning_for = LEARNING_TIME;
                }
            }
        }
        Some(ShuttleNews::CameToRest)
    }

    fn is_within(&self, most: f32, rounding: f32, [a, b]: [&Affine3A; 2]) -> bool {
        Vec3::from(a.translation).distance(b.translation.into()) <= most * self.metre + rounding
            && a.matrix3.abs_diff_eq(b.matrix3, most)
    }
}
