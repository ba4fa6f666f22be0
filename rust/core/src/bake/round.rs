//! Round shapes as flat faces, all inside the true surface.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use glam::{DVec2, DVec3};

/// How far a face may fall short of the true surface, in cells.
const SHORTFALL: f64 = 0.02;

/// How many sides a circle of `radius` cells needs in each quarter.
pub(super) fn sides_per_quarter(radius: f64) -> usize {
    let sides = PI * (radius / (2.0 * SHORTFALL)).sqrt();
    ((sides / 4.0).ceil() as usize).clamp(3, 32)
}

/// A capsule's outline from its bottom to its top, as distances from the axis and heights.
pub(super) fn capsule_outline(radius: f64, half_shaft: f64, quarter: usize) -> Vec<DVec2> {
    let top = (0..=quarter).map(|step| {
        let along = if step == quarter {
            DVec2::Y
        } else {
            DVec2::from_angle(FRAC_PI_2 * step as f64 / quarter as f64)
        };
        along * radius + DVec2::Y * half_shaft
    });
    let bottom = top.clone().rev().map(|point| point * DVec2::new(1.0, -1.0));
    bottom.chain(top).collect()
}

/// The faces swept by turning `outline` about the y axis, anticlockwise from outside.
pub(super) fn lathe(outline: &[DVec2], quarter: usize, mut face: impl FnMut(&[DVec3])) {
    let sides = quarter * 4;
    let turns: Vec<DVec2> = (0..sides)
        .map(|side| DVec2::from_angle(TAU * side as f64 / sides as f64))
        .collect();
    let at = |point: DVec2, side: usize| {
        let turn = turns[side % sides] * point.x;
        DVec3::new(turn.x, point.y, turn.y)
    };
    for pair in outline.windows(2) {
        let (low, high) = (pair[0], pair[1]);
        if low.y == high.y && low.x != high.x {
            let rim = if low.x > high.x { low } else { high };
            let mut disc: Vec<DVec3> = (0..sides).map(|side| at(rim, side)).collect();
            if low.x > high.x {
                disc.reverse();
            }
            face(&disc);
        } else if low != high {
            for side in 0..sides {
                let next = side + 1;
                face(&[at(low, side), at(high, side), at(high, next), at(low, next)]);
            }
        }
    }
}
