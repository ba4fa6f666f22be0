//! Shares a flat convex face out among the cells it touches.

use std::ops::Range;

use glam::{DVec2, DVec3, IVec2, Vec3Swizzles};

use crate::grid::Rect;

/// A face must reach this far into a cell to touch it, so that a box which ends on a cell's edge
/// leaves the next cell alone. In cells.
const GRAZE: f64 = 0.005;

/// Where a column is sampled. It is just off the centre, because levels put seams exactly there.
pub(super) const SAMPLE: DVec2 = DVec2::new(0.502_137, 0.501_319);

/// Twice the area of a face, along its normal.
pub(super) fn normal_of(corners: &[DVec3]) -> DVec3 {
    let first = corners[0];
    let fan = corners[1..].windows(2);
    fan.map(|pair| (pair[0] - first).cross(pair[1] - first))
        .sum()
}

/// The least and greatest of `values`; the wrong way round if there are none.
pub(super) fn extent(values: impl IntoIterator<Item = f64>) -> [f64; 2] {
    values.into_iter().fold([f64::MAX, f64::MIN], widened)
}

fn widened([low, high]: [f64; 2], value: f64) -> [f64; 2] {
    [
        if value < low { value } else { low },
        if value > high { value } else { high },
    ]
}

pub(super) fn edges(corners: &[DVec3]) -> impl Iterator<Item = (DVec3, DVec3)> {
    let mut last = corners.last().copied().unwrap_or_default();
    corners
        .iter()
        .map(move |&corner| (std::mem::replace(&mut last, corner), corner))
}

/// Whether a vertical line through `point` meets the face. Of two faces that share an edge, only
/// one says so.
pub(super) fn is_over(corners: &[DVec3], point: DVec2) -> bool {
    cut(corners, 2, point.y).is_some_and(|[a, b]| (a.x < point.x) != (b.x < point.x))
}

/// The two points where the face meets the plane on which coordinate `axis` is `at`.
pub(super) fn cut(corners: &[DVec3], axis: usize, at: f64) -> Option<[DVec3; 2]> {
    let mut points = edges(corners)
        .filter(|(a, b)| (a[axis] < at) != (b[axis] < at))
        .map(|(a, b)| meet(a, b, axis, at));
    Some([points.next()?, points.next()?])
}

/// The same point whichever way the edge runs.
fn meet(a: DVec3, b: DVec3, axis: usize, at: f64) -> DVec3 {
    let (a, b) = if a[axis] < b[axis] { (a, b) } else { (b, a) };
    let mut point = a + (b - a) * ((at - a[axis]) / (b[axis] - a[axis]));
    point[axis] = at;
    point
}

/// The cells that may hold any part of a box.
pub(super) fn cells_near([min, max]: [DVec3; 2]) -> Rect {
    Rect {
        min: (min.xz() - 2.0 * GRAZE).floor().as_ivec2(),
        max: (max.xz() + 2.0 * GRAZE).ceil().as_ivec2(),
    }
}

/// The cells of one row that a face touches.
pub(super) struct Strip {
    pub row: i32,
    /// Only those in the window.
    pub columns: Range<i32>,
    all_columns: Range<i32>,
    band: [f64; 2],
}

impl Strip {
    pub fn cell(&self, column: i32) -> IVec2 {
        IVec2::new(column, self.row)
    }
}

/// The rows of `window` that a face touches. A face that lies along the edge between two cells goes
/// to the one behind it, as seen from where `facing` points.
pub(super) fn strips(
    corners: &[DVec3],
    facing: DVec2,
    window: Rect,
) -> impl Iterator<Item = Strip> {
    let rows = touched(extent(corners.iter().map(|corner| corner.z)), facing.y);
    let widest = touched(extent(corners.iter().map(|corner| corner.x)), facing.x);
    let is_near = widest.start.max(window.min.x) < widest.end.min(window.max.x);
    let in_window = rows.start.max(window.min.y)..rows.end.min(window.max.y);
    in_window
        .take_while(move |_| is_near)
        .filter_map(move |row| {
            let band = band(row, &rows);
            let own = touched(extent_within(corners, 2, band, 0), facing.x);
            // A sharp corner on a cell's edge stays on the side that the rest of the face is on.
            let all_columns = own.start.clamp(widest.start, widest.end - 1)
                ..own.end.clamp(widest.start + 1, widest.end);
            let columns = all_columns.start.max(window.min.x)..all_columns.end.min(window.max.x);
            (!own.is_empty() && !columns.is_empty()).then_some(Strip {
                row,
                columns,
                all_columns,
                band,
            })
        })
}

/// The extent along axis `of` of the part of a face that is within `limits` along `axis`.
#[inline(always)]
pub(super) fn extent_within(
    corners: &[DVec3],
    axis: usize,
    limits: [f64; 2],
    of: usize,
) -> [f64; 2] {
    let mut found = extent([]);
    for (a, b) in edges(corners) {
        let (a, b) = if a[axis] < b[axis] { (a, b) } else { (b, a) };
        if b[axis] >= limits[0] && a[axis] <= limits[1] {
            let slope = (b[of] - a[of]) / (b[axis] - a[axis]);
            let at = |limit: f64| a[of] + slope * (limit - a[axis]);
            found = widened(
                found,
                if a[axis] < limits[0] {
                    at(limits[0])
                } else {
                    a[of]
                },
            );
            found = widened(
                found,
                if b[axis] > limits[1] {
                    at(limits[1])
                } else {
                    b[of]
                },
            );
        }
    }
    found
}

/// The part of a face that lies in one strip.
#[derive(Default)]
pub(super) struct Slice {
    half: Vec<DVec3>,
    corners: Vec<DVec3>,
}

impl Slice {
    pub fn cut(&mut self, corners: &[DVec3], strip: &Strip) {
        let [near, far] = strip.band;
        clip(corners, near, |z| z >= near, &mut self.half);
        clip(&self.half, far, |z| z <= far, &mut self.corners);
    }

    /// Its lowest and highest point in one cell.
    pub fn heights(&self, strip: &Strip, column: i32) -> [f64; 2] {
        extent_within(&self.corners, 0, band(column, &strip.all_columns), 1)
    }
}

/// The line under a wall that is a plain upright rectangle, and so equally high in every cell.
pub(super) fn foot_of_wall(corners: &[DVec3]) -> Option<[DVec3; 2]> {
    let &[a, b, c, d] = corners else {
        return None;
    };
    let is_wall =
        |[a, b, c, d]: [DVec3; 4]| a.xz() == b.xz() && c.xz() == d.xz() && a.y == d.y && b.y == c.y;
    (is_wall([a, b, c, d]) || is_wall([b, c, d, a])).then_some([a, c])
}

/// Where a face of a 2D level looks. A line has no front: along an edge it blocks the cell after.
pub(super) fn flat_facing(corners: &[DVec3]) -> DVec2 {
    let normal = normal_of(corners).normalize_or_zero();
    if normal.xz().length_squared() > 0.5 {
        normal.xz()
    } else {
        DVec2::NEG_ONE
    }
}

fn touched([min, max]: [f64; 2], facing: f64) -> Range<i32> {
    let cells = floor(min + GRAZE)..floor(GRAZE - max).saturating_neg();
    if !cells.is_empty() || min > max || facing.abs() < 0.1 {
        return cells;
    }
    let behind = cells.start.saturating_sub((facing > 0.0).into());
    behind..behind.saturating_add(1)
}

/// `f64::floor` is a library call on plain x86-64.
fn floor(value: f64) -> i32 {
    let whole = value as i32;
    whole.saturating_sub((f64::from(whole) > value).into())
}

/// The first and last cells also take what grazes past them, so no part of a wall is lost.
fn band(cell: i32, cells: &Range<i32>) -> [f64; 2] {
    let spill = |is_outermost: bool| if is_outermost { 1.0 } else { 0.0 };
    [
        f64::from(cell) - spill(cell == cells.start),
        f64::from(cell) + 1.0 + spill(cell == cells.end - 1),
    ]
}

/// Leaves in `kept` the part of a face on one side of a plane across the z axis.
pub(super) fn clip(corners: &[DVec3], z: f64, keeps: impl Fn(f64) -> bool, kept: &mut Vec<DVec3>) {
    kept.clear();
    for (a, b) in edges(corners) {
        if keeps(a.z) != keeps(b.z) {
            kept.push(meet(a, b, 2, z));
        }
        if keeps(b.z) {
            kept.push(b);
        }
    }
}
