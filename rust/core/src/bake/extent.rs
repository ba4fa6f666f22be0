//! How much of a level a region covers.

use glam::{DVec2, IVec2};

use crate::grid::Rect;

/// An edge this little past that of a cell does not need the next one.
const HAIR: f64 = 0.005;
/// The walls around a level often stand just outside its region, and are no loss.
const RIM: i32 = 2;
/// How far from a region [`surroundings`] reach.
const FAR: i32 = 1 << 14;

/// The fewest cells of size `to` that cover what `region` does with cells of size `from`.
pub fn rescaled(region: Rect, from: f32, to: f32) -> Rect {
    let scaled = |corner: IVec2| -> DVec2 { corner.as_dvec2() * f64::from(from) / f64::from(to) };
    let min = (scaled(region.min) + HAIR).floor().as_ivec2();
    let max = (scaled(region.max) - HAIR).ceil().as_ivec2();
    Rect {
        min,
        max: max.max(min.saturating_add(IVec2::ONE)),
    }
}

/// Whether more than the rim of `level` lies outside `region`.
pub fn leaves_out(region: Rect, level: Rect) -> bool {
    let covered = region.grown(RIM);
    covered.union(level) != covered
}

/// The four strips around `region` that hold whatever it [`leaves_out`].
pub fn surroundings(region: Rect) -> [Rect; 4] {
    // One cell more, since a query reaches a little past its cells.
    let (near, far) = (region.grown(RIM + 1), region.grown(FAR));
    [
        (far.min, far.max.with_x(near.min.x)),
        (far.min, far.max.with_y(near.min.y)),
        (far.min.with_x(near.max.x), far.max),
        (far.min.with_y(near.max.y), far.max),
    ]
    .map(|(min, max)| Rect { min, max })
}
