use glam::{DMat3, DVec3};

use super::JumpLimits;
use crate::grid::{Frame, Stature};

/// Heights that differ by less than this count as equal, in world units.
const SLACK: f64 = 0.002;

/// No length is greater in cell space, so sums of them stay finite.
const LONGEST: f64 = 1e9;

/// What a body can walk on and under, in world units.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Walker {
    /// The head room that a floor needs.
    pub height: f32,
    /// The highest step up or down, and the widest crack to step across.
    pub max_step: f32,
    /// In degrees.
    pub max_slope: f32,
    /// Floors are looked for up to this far above the grid's origin.
    pub above: f32,
    /// And down to this far below it.
    pub below: f32,
    /// The links to generate.
    pub jumps: JumpLimits,
}

impl Default for Walker {
    fn default() -> Self {
        Self {
            height: 2.0,
            max_step: 0.3,
            max_slope: 45.0,
            above: 32.0,
            below: 16.0,
            jumps: JumpLimits::default(),
        }
    }
}

impl Walker {
    /// Its size in cell space.
    pub fn stature(&self, frame: &Frame) -> Stature {
        let unit = frame.world_to_cells().matrix3.row(1).length();
        Stature {
            height: self.height * unit,
            step: self.max_step * unit,
        }
    }

    /// The lowest floor and the highest head, as heights in cell space.
    pub fn span(&self, frame: &Frame) -> [f32; 2] {
        let gait = CellWalker::new(self, frame);
        [gait.lowest, gait.highest + gait.height].map(|height| height as f32)
    }
}

/// A [`Walker`] in cell space, with the slack for rounding already counted in.
#[derive(Clone, Copy, Debug)]
pub(super) struct CellWalker {
    pub height: f64,
    pub step: f64,
    pub slack: f64,
    /// What the steepest slope gains over one cell.
    pub rise: f64,
    /// In cells.
    pub widest_crack: f64,
    pub lowest: f64,
    pub highest: f64,
    normals_to_world: DMat3,
    up: DVec3,
    least_upness: f64,
}

impl CellWalker {
    pub fn new(walker: &Walker, frame: &Frame) -> Self {
        let normals_to_world = frame.world_to_cells().as_daffine3().matrix3.transpose();
        let unit = normals_to_world.y_axis.length();
        let scaled =
            |length: f32, extra: f64| ((f64::from(length).max(0.0) + extra) * unit).min(LONGEST);
        let slope = f64::from(walker.max_slope).clamp(0.0, 89.0).to_radians();
        let cell = f64::from(frame.cell_length());
        Self {
            height: scaled(walker.height, -SLACK),
            step: scaled(walker.max_step, SLACK),
            slack: SLACK * unit,
            rise: slope.tan() * cell * unit,
            widest_crack: (f64::from(walker.max_step) / cell).max(0.02),
            lowest: -scaled(walker.below, SLACK),
            highest: scaled(walker.above, SLACK),
            normals_to_world,
            up: normals_to_world.y_axis / unit,
            least_upness: (slope + 1e-3).cos(),
        }
    }

    pub fn can_stand_on(&self, normal: DVec3) -> bool {
        let normal = self.normals_to_world * normal;
        normal.dot(self.up) >= self.least_upness * normal.length()
    }

    /// Whether something from `low` to `high` above the feet is in the way.
    pub fn is_struck_by(&self, low: f64, high: f64) -> bool {
        (high > self.step) & (low < self.height)
    }
}
