//! One piece's cell, and its step to the next.

use glam::{IVec2, Vec2, Vec3};

use super::jams::Traffic;
use super::lattice::{Lattice, Stand};
use super::step_repeat::StepRepeat;
use crate::grid::Frame;

/// A body that is further than this from where it was put has been moved by the game, in cells.
const DISPLACED: f32 = 0.25;
/// One that comes off a link within this of the cell beyond has got there, in cells.
const LANDED: f32 = 1.5;

#[derive(Debug, Default)]
pub(in crate::follow) struct Piece {
    /// Where it stands, or is stepping to. `None` with no floor under it.
    pub stand: Option<Stand>,
    pub step: Option<Step>,
    /// From the centre of `stand` to where the body was put.
    offset: Vec3,
    /// How much further than it has gone its speed would have taken it.
    credit: f32,
    /// `stand` is known to be a floor of the grid as it is now.
    pub is_placed: bool,
    /// The cell that the route in hand was searched for.
    pub aim: Option<IVec2>,
    pub keys: StepRepeat,
    pub shove: Option<Shove>,
    pub traffic: Traffic,
}

#[derive(Clone, Copy, Debug)]
pub(in crate::follow) struct Step {
    /// Held until the step is over. `None` on the way to the centre of its own cell.
    pub left: Option<Stand>,
    pub kind: StepKind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::follow) enum StepKind {
    /// Into a cell of this cost.
    Walk(f32),
    /// At this speed, and not of its own doing.
    Shoved(f32),
    /// A link moves the body, and a walk to the centre follows.
    Link,
}

/// What is left of an impulse.
#[derive(Clone, Copy, Debug)]
pub(in crate::follow) struct Shove {
    pub way: Vec2,
    pub distance: f32,
    pub speed: f32,
}

impl Piece {
    /// The cell that a step has left.
    pub fn left(&self) -> Option<Stand> {
        self.step?.left
    }

    /// Whether nothing is under way, with the body at `feet`.
    pub fn is_still(&self, feet: Vec3, frame: &Frame, tolerance: f32) -> bool {
        let is_at_centre = |stand: Stand| stand.centre(frame).distance(feet) <= tolerance;
        self.is_placed
            && self.step.is_none()
            && self.shove.is_none()
            && self.keys.is_idle()
            && self.stand.is_some_and(is_at_centre)
    }

    /// Whether [`Self::find_cell`] has anything to do.
    pub fn is_lost(&self, feet: Vec3, frame: &Frame) -> bool {
        let is_off_link = self.step.is_some_and(|step| step.kind == StepKind::Link);
        !self.is_placed || is_off_link || self.is_displaced(feet, frame)
    }

    pub fn is_displaced(&self, feet: Vec3, frame: &Frame) -> bool {
        self.stand.is_none_or(|stand| {
            feet.distance(stand.centre(frame) + self.offset) > DISPLACED * frame.cell_length()
        })
    }

    /// For a body that is on no link. Returns whether it is somewhere else than it was going.
    pub fn find_cell(&mut self, feet: Vec3, lattice: &Lattice) -> bool {
        let (frame, before) = (lattice.frame(), self.stand);
        let landing = self.step.filter(|step| step.kind == StepKind::Link);
        let is_near = |stand: &Stand| match landing {
            Some(step) => {
                let way = |stand: Stand| stand.centre(frame).distance(feet);
                way(*stand) <= LANDED * frame.cell_length()
                    && step.left.is_none_or(|left| way(*stand) <= way(left))
            }
            None => !self.is_displaced(feet, frame),
        };
        let kept = before.filter(is_near);
        let kept = kept.and_then(|stand| lattice.stand_at(stand.centre(frame)));
        self.stand = kept.or_else(|| lattice.stand_at(feet));
        let has_moved = self.stand.map(|stand| stand.cell()) != before.map(|stand| stand.cell());
        self.step = self.step.filter(|_| !has_moved && self.stand.is_some());
        if let Some(step) = self.step.as_mut().filter(|_| landing.is_some()) {
            step.kind = StepKind::Walk(1.0);
        }
        self.offset = self
            .stand
            .map_or(Vec3::ZERO, |stand| feet - stand.centre(frame));
        self.is_placed = true;
        has_moved
    }

    /// Has a body that rests off its centre go there.
    pub fn centre(&mut self, feet: Vec3, frame: &Frame, tolerance: f32) {
        let is_off = |stand: Stand| stand.centre(frame).distance(feet) > tolerance;
        if self.step.is_none() && self.stand.is_some_and(is_off) {
            self.step = Some(Step {
                left: None,
                kind: StepKind::Walk(1.0),
            });
        }
    }

    pub fn begin_step(&mut self, to: Stand, kind: StepKind) {
        let left = self.stand.replace(to);
        self.step = Some(Step { left, kind });
    }

    /// Where `stride` takes the body, and the step if that ends it.
    ///
    /// A step takes a whole number of equal ticks, so that a handler finds the body on the centre
    /// and can stop it there. The next step makes up for the rounding.
    pub fn advance(&mut self, feet: Vec3, frame: &Frame, stride: f32) -> (Vec3, Option<Step>) {
        let Some(stand) = self.stand.filter(|_| self.step.is_some() && stride > 0.0) else {
            self.credit = 0.0;
            self.offset = self
                .stand
                .map_or(Vec3::ZERO, |stand| feet - stand.centre(frame));
            return (feet, None);
        };
        let centre = stand.centre(frame);
        let way = centre.distance(feet);
        let ticks = ((way - self.credit) / stride).round().max(1.0);
        self.credit = (self.credit + stride - way / ticks).clamp(-stride, stride);
        let to = centre + (feet - centre) * (1.0 - ticks.recip());
        self.offset = to - centre;
        (to, self.step.take_if(|_| ticks == 1.0))
    }
}
