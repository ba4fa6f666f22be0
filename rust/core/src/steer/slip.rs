//! Slips a box past the corner that it is about to catch on. A round body slides off by itself.

use glam::{DVec2, Mat2, Vec2};

use crate::cells::Segment;
use crate::ordering::OrderBy;
use crate::surface::Wall;

/// How far a box is moved sideways at most, as a share of its half width.
const MOST_SHIFT: f32 = 0.7;
/// The room that it keeps from the corner, in the same unit.
const MARGIN: f32 = 0.03;
/// How far past its front a wall counts, as a share of its half length.
const NEAR: f32 = 0.5;

/// The way to go instead of `course`, for a box at `centre` whose `half_axes` lead to two sides.
/// `None` when nothing is in the way, or a small shift would not help.
pub(super) fn way_past_corner(
    walls: &[Wall],
    centre: Vec2,
    half_axes: Mat2,
    course: Vec2,
) -> Option<Vec2> {
    let mut axes = [half_axes.x_axis, half_axes.y_axis];
    axes.order_by(|a, b| {
        (b.normalize().dot(course).abs()).total_cmp(&a.normalize().dot(course).abs())
    });
    let [forward, side] = [axes[0] * axes[0].dot(course).signum(), axes[1]];
    // In these coordinates the box reaches 1 each way, and goes along x.
    let to_box = Mat2::from_cols(forward, side).inverse();
    let in_front = |wall: &Wall| {
        let [from, to] = [wall.from, wall.to].map(|end| (to_box * (end - centre)).as_dvec2());
        let line = Segment::new(from, to);
        let band = [
            DVec2::new(0.98, -3.0),
            DVec2::new(1.0 + f64::from(NEAR), 3.0),
        ];
        let part = line.part(line.shares_within(band[0], band[1])?);
        Some([
            part.from.min(part.to).as_vec2(),
            part.from.max(part.to).as_vec2(),
        ])
    };
    let met_at = |shift: f32| {
        let parts = walls.iter().filter_map(in_front);
        parts.filter(move |[min, max]| min.y < shift + 1.0 && max.y > shift - 1.0)
    };
    let gap = met_at(0.0).map(|[min, _]| min.x - 1.0).reduce(f32::min)?;
    let edges = walls.iter().filter_map(in_front);
    let shift = edges
        .flat_map(|[min, max]| [min.y - 1.0 - MARGIN, max.y + 1.0 + MARGIN])
        .filter(|&shift| shift.abs() <= MOST_SHIFT && met_at(shift).next().is_none())
        .min_by(|a, b| a.abs().total_cmp(&b.abs()))?;
    // A player who pushes away from the gap is not after it.
    let is_refused = side.normalize().dot(course) * shift.signum() < -0.5;
    (side * shift + forward * gap.max(shift.abs() / 2.0))
        .try_normalize()
        .filter(|_| !is_refused)
}
