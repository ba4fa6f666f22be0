//! A grid's move through the world, and whether a body went with it.

use glam::{Affine3A, DAffine3, DMat3, Vec2, Vec3, Vec3Swizzles};

use crate::grid::Frame;

/// A move that stretches the grid by more than this share is a change of its cells.
const STRETCH: f64 = 1e-3;
/// A body has gone with the ground, or has stayed, if it misses that by less than this share.
const MISS: f32 = 0.25;
/// Physics takes a body along this many ticks after its floor has set off, at the most.
const MOST_SKIPPED: u8 = 16;

/// A shift or a turn of the ground, in the world.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct GroundMove(DAffine3);

impl GroundMove {
    /// `None` if the two are the same, or differ in scale.
    pub fn between(old: &Frame, new: &Frame) -> Option<Self> {
        Self::between_poses(old.cells_to_world(), new.cells_to_world())
    }

    pub(super) fn between_poses(old: Affine3A, new: Affine3A) -> Option<Self> {
        (old != new).then_some(())?;
        let whole = new.as_daffine3() * old.as_daffine3().inverse();
        let square = whole.matrix3.transpose() * whole.matrix3;
        (square.abs_diff_eq(DMat3::IDENTITY, STRETCH)).then_some(Self(whole))
    }

    /// Where it takes `point`.
    pub fn point(&self, point: Vec3) -> Vec3 {
        self.0.transform_point3(point.as_dvec3()).as_vec3()
    }

    /// Moves `point`, keeping in `remainder` what rounding takes from it. Else a goal would creep
    /// over the deck during a long voyage.
    pub(super) fn carry(&self, point: &mut Vec3, remainder: &mut Vec3) {
        let exact = (self.0).transform_point3(point.as_dvec3() + remainder.as_dvec3());
        *point = exact.as_vec3();
        *remainder = (exact - point.as_dvec3()).as_vec3();
    }

    pub(super) fn vector(&self, vector: Vec3) -> Vec3 {
        self.0.transform_vector3(vector.as_dvec3()).as_vec3()
    }

    /// For a point that is seen from above, and lies at `height`.
    pub(super) fn level_point(&self, point: Vec2, height: f32) -> Vec2 {
        self.point(Vec3::new(point.x, height, point.y)).xz()
    }

    pub(super) fn level_vector(&self, vector: Vec2) -> Vec2 {
        self.vector(Vec3::new(vector.x, 0.0, vector.y)).xz()
    }

    pub(super) fn then(self, next: Self) -> Self {
        Self(next.0 * self.0)
    }
}

/// Decides whether an agent moves with its grid. It does when its body does: a game may also move a
/// grid over a level that stays, and the goals must then stay too.
#[derive(Debug, Default)]
pub(super) struct Carriage {
    /// Where the grid was when the agent last looked.
    pose: Option<Affine3A>,
    is_left_behind: bool,
    ticks_still: u8,
    /// The small moves that the body has just missed, and how many.
    skipped: Option<Box<(GroundMove, u8)>>,
}

impl Carriage {
    /// The grid's move since the last call.
    pub fn look(&mut self, frame: &Frame) -> Option<GroundMove> {
        let now = frame.cells_to_world();
        GroundMove::between_poses(self.pose.replace(now)?, now)
    }

    pub fn note_tick(&mut self) {
        self.ticks_still = self.ticks_still.saturating_add(1);
    }

    /// Whether the agent has gone with the grid to `frame`.
    pub fn has_ridden_to(&self, frame: &Frame) -> bool {
        !self.is_left_behind && self.ticks_still == 0 && self.pose == Some(frame.cells_to_world())
    }

    /// The move that the order should make, if any. The body would be at `expected` had nothing
    /// carried it, and is at `feet`.
    pub fn judge(
        &mut self,
        ground: GroundMove,
        [expected, feet]: [Vec3; 2],
        tolerance: f32,
        radius: f32,
    ) -> Option<GroundMove> {
        let carried = ground.point(expected);
        let length = carried.distance(expected);
        let is_steady = std::mem::take(&mut self.ticks_still) <= 1;
        if length > tolerance && feet.distance(carried) < MISS * length {
            self.is_left_behind = false;
        } else if length > tolerance && feet.distance(expected) < MISS * length {
            self.is_left_behind = true;
        }
        let skipped = self.skipped.take().filter(|_| is_steady);
        let (before, count) = skipped.map_or(Default::default(), |skipped| *skipped);
        let whole = match count < MOST_SKIPPED {
            true => before.then(ground),
            false => ground,
        };
        if self.is_left_behind && length < radius {
            self.skipped = Some(Box::new((whole, count.saturating_add(1))));
        }
        (!self.is_left_behind).then_some(whole)
    }
}
