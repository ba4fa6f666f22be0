//! The plane that one floor is drawn on.

use glam::{IVec2, Vec2, Vec3};

use crate::grid::{Dir, Ground, Node};

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Facet {
    height: f32,
    slope: Vec2,
}

impl Facet {
    pub fn of(ground: &Ground, node: Node) -> Self {
        let height = ground.height(node);
        let rise = |side: Dir| Some(ground.height(ground.beside(node, side)?) - height);
        // The gentler of the two sides follows a ramp, and keeps the floor beside a step level.
        let slope = |side: Dir| match (rise(side), rise(side.reversed()).map(|rise| -rise)) {
            (Some(ahead), Some(behind)) if ahead * behind <= 0.0 => 0.0,
            (Some(ahead), Some(behind)) => ahead.abs().min(behind.abs()).copysign(ahead),
            (Some(only), None) => onward(ground, node, side, only),
            (None, Some(only)) => -onward(ground, node, side.reversed(), -only),
            (None, None) => 0.0,
        };
        let [east, south, ..] = Dir::STRAIGHT;
        Self {
            height,
            slope: match ground.has_heights() {
                true => Vec2::new(slope(east), slope(south)),
                false => Vec2::ZERO,
            },
        }
    }

    /// The part of the plane from `low` to `high`, which count from the corner of `cell`.
    pub fn quad(self, cell: IVec2, low: Vec2, high: Vec2) -> [Vec3; 4] {
        [low, low.with_x(high.x), high, low.with_y(high.y)].map(|corner| self.point(cell, corner))
    }

    /// `offset` counts from the corner of `cell`.
    pub fn point(self, cell: IVec2, offset: Vec2) -> Vec3 {
        let at = cell.as_vec2() + offset;
        Vec3::new(at.x, self.height + self.slope.dot(offset - 0.5), at.y)
    }

    pub fn is_level(self) -> bool {
        self.slope == Vec2::ZERO
    }
}

/// `rise` to the only neighbour on an axis, as far as the ground beyond goes on with it.
fn onward(ground: &Ground, node: Node, side: Dir, rise: f32) -> f32 {
    let beyond = ground
        .beside(node, side)
        .and_then(|next| Some(ground.height(ground.beside(next, side)?) - ground.height(next)));
    beyond
        .filter(|beyond| beyond * rise > 0.0)
        .map_or(0.0, |beyond| beyond.abs().min(rise.abs()).copysign(rise))
}
