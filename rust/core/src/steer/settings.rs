use std::f32::consts::FRAC_PI_2;

use glam::{Mat2, Vec2, Vec3};

/// Lengths are in world units, times in seconds. Every number must be finite and not negative.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    /// How far ahead obstacles count at full tilt.
    pub look_ahead: f32,
    /// The share of a detour's turn that is taken, from 0 to 1.
    pub strength: f32,
    /// How often a detour is searched again while the stick is held.
    pub replan_interval: f32,
    /// Going one look-ahead forward may take this many, counting the way sideways in full.
    pub max_detour_ratio: f32,
    /// The most that the velocity may differ from the stick, in radians.
    pub max_detour_angle: f32,
    /// On release, walk on to the next corner of the detour, or else to the look-ahead point.
    pub finish_segment: bool,
}

impl Settings {
    /// The defaults for a world in which one metre is `metre` units long.
    pub fn at_scale(metre: f32) -> Self {
        Self {
            look_ahead: 3.0 * metre,
            strength: 1.0,
            replan_interval: 0.2,
            max_detour_ratio: 2.0,
            max_detour_angle: FRAC_PI_2,
            finish_segment: false,
        }
    }
}

/// The body and the stick in one tick.
#[derive(Clone, Copy, Debug)]
pub struct Input {
    /// The body's feet.
    pub position: Vec3,
    /// Of the body.
    pub radius: f32,
    /// For a box that does not turn: from its middle to two sides, along the world's x and z.
    pub half_box: Option<Mat2>,
    /// Lower ceilings are walls to it.
    pub height: f32,
    /// At full tilt.
    pub speed: f32,
    /// Only used to stop at the end of a segment. Zero stops at once.
    pub braking: f32,
    /// Along the world's x and z. Its length is the tilt, up to 1.
    pub stick: Vec2,
    /// The length of the tick.
    pub delta: f32,
}
