//! *Plan space*: world units, turned and moved with the grid. A detour that is kept in it stays true
//! on a moving platform.

use glam::{IVec2, Mat2, Vec2};

use crate::grid::{Frame, Rect};

/// The furthest that a survey looks, in cells.
pub(super) const MAX_REACH: f32 = 96.0;

/// Maps cells to plan space.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Plane {
    pub shape: Mat2,
    /// The direction in the world of the plan's x axis.
    turn: Vec2,
}

impl Plane {
    pub fn of(frame: &Frame) -> Self {
        let cells = frame.plane();
        let (turn, width) = cells.x_axis.normalize_and_length();
        let down = Vec2::new(turn.dot(cells.y_axis), turn.perp_dot(cells.y_axis));
        let shape = Mat2::from_cols(Vec2::new(width, 0.0), down);
        Self { shape, turn }
    }

    pub fn place(&self, cells: Vec2) -> Vec2 {
        self.shape * cells
    }

    pub fn direction_from_world(&self, direction: Vec2) -> Vec2 {
        Vec2::new(self.turn.dot(direction), self.turn.perp_dot(direction))
    }

    pub fn direction_to_world(&self, direction: Vec2) -> Vec2 {
        self.turn.rotate(direction)
    }

    /// The two directions in which walls run.
    pub fn axes(&self) -> [Vec2; 2] {
        [Vec2::X, self.shape.y_axis.normalize_or_zero()]
    }

    pub fn matches(&self, other: &Self) -> bool {
        self.shape
            .abs_diff_eq(other.shape, self.shape.x_axis.x * 1e-4)
    }
}

/// The ground that steering needs to know, from the body and in plan space.
pub(super) struct Outlook {
    pub aim: Vec2,
    pub ahead: f32,
    pub aside: f32,
    pub behind: f32,
    /// The look-ahead point of the stick, which shakes about `aim`.
    pub glance: Vec2,
}

impl Outlook {
    pub fn cells(&self, body: IVec2, to_cells: Mat2) -> Rect {
        let [ahead, behind, aside, glance] = [
            self.aim * self.ahead,
            self.aim * -self.behind,
            self.aim.perp() * self.aside,
            self.glance,
        ]
        .map(|offset| to_cells * offset);
        let low = (ahead.min(behind) - aside.abs())
            .min(glance)
            .max(Vec2::splat(-MAX_REACH));
        let high = (ahead.max(behind) + aside.abs())
            .max(glance)
            .min(Vec2::splat(MAX_REACH));
        let around = Rect {
            min: low.as_ivec2().min(IVec2::ZERO),
            max: high.as_ivec2().max(IVec2::ZERO) + 1,
        };
        around.grown(1).moved(body)
    }
}
