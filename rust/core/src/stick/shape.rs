use std::f32::consts::{FRAC_1_SQRT_2, TAU};

use glam::{Vec2, vec2};

/// How far past the border of its sector a thumb must go to snap to the next one.
const SECTOR_OVERLAP: f32 = 4.0 * TAU / 360.0;

/// Spelt out because a sine leaves a remainder that would press the neighbouring action.
const COMPASS: [Vec2; 8] = [
    Vec2::X,
    vec2(FRAC_1_SQRT_2, FRAC_1_SQRT_2),
    Vec2::Y,
    vec2(-FRAC_1_SQRT_2, FRAC_1_SQRT_2),
    Vec2::NEG_X,
    vec2(-FRAC_1_SQRT_2, -FRAC_1_SQRT_2),
    Vec2::NEG_Y,
    vec2(FRAC_1_SQRT_2, -FRAC_1_SQRT_2),
];

/// The directions that the output may take.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Snap {
    /// Any direction.
    #[default]
    None,
    /// Along either axis.
    Four,
    /// Along an axis or a diagonal.
    Eight,
    /// Left and right only.
    Horizontal,
    /// Up and down only.
    Vertical,
}

impl Snap {
    /// The part of `offset` that counts as tilt.
    pub(super) fn project(self, offset: Vec2) -> Vec2 {
        match self {
            Self::Horizontal => offset.with_y(0.0),
            Self::Vertical => offset.with_x(0.0),
            _ => offset,
        }
    }

    /// The compass point for a unit `direction`, favouring `held`. `None` in the free modes.
    pub(super) fn compass_point(self, direction: Vec2, held: Option<Vec2>) -> Option<Vec2> {
        let stride = match self {
            Self::Four => 2,
            Self::Eight => 1,
            _ => return None,
        };
        let points = || COMPASS.into_iter().step_by(stride);
        let reach = (stride as f32 * TAU / 16.0 + SECTOR_OVERLAP).cos();
        points()
            .find(|&point| Some(point) == held && point.dot(direction) >= reach)
            .or_else(|| points().max_by(|a, b| a.dot(direction).total_cmp(&b.dot(direction))))
    }
}

/// Rescales a tilt so that it starts from zero at the edge of the dead zone.
pub(super) fn past_dead_zone(tilt: f32, dead_zone: f32) -> f32 {
    if tilt > dead_zone && dead_zone < 1.0 {
        ((tilt - dead_zone) / (1.0 - dead_zone)).min(1.0)
    } else {
        0.0
    }
}
