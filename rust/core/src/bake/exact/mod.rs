//! Exact walls: where the floor really ends, and the cells that have any of it.
//!
//! In 3D, every line along which a floor might end is listed (`candidates`), and the level is cut
//! upright just to either side of it (`section`). Where a walker can stand on one side and cannot
//! step to the other, there is a boundary (`tracer`). Cells then get a floor for each boundary in
//! them (`floors`). In 2D the boundaries are the colliders' edges, less those inside others (`flat`).

mod candidates;
mod flat;
mod floors;
mod section;
mod sides;
mod tracer;

pub(super) use flat::FlatBaker;
pub(super) use floors::ExactFloors;
pub(super) use sides::outline_of;
pub(super) use tracer::Tracer;

use crate::grid::{Boundary, Rect};
use crate::ordering::OrderBy;

/// How far to either side of a line the level is looked at, in cells.
const ASIDE: f64 = 0.002;
/// Stretches of a line that are shorter than this go with their neighbours. In cells.
const SHORTEST: f64 = 0.01;

/// The parts of `boundaries` in `rect`, with those that go on in one line joined.
fn joined_within(boundaries: &[Boundary], rect: Rect) -> Vec<Boundary> {
    let mut parts: Vec<_> = boundaries.iter().filter_map(|b| b.within(rect)).collect();
    let start = |boundary: &Boundary| boundary.end_key(0);
    parts.order_by_key(start);
    let mut is_taken = vec![false; parts.len()];
    for index in 0..parts.len() {
        while !is_taken[index] {
            let run = parts[index];
            let first = parts.partition_point(|next| start(next) < run.end_key(1));
            let mut meeting = (first..parts.len()).take_while(|&n| parts[n].ends[0] == run.ends[1]);
            let Some(next) = meeting.find(|&n| !is_taken[n] && continues(&run, &parts[n])) else {
                break;
            };
            (parts[index].ends[1], is_taken[next]) = (parts[next].ends[1], true);
        }
    }
    let mut is_taken = is_taken.into_iter();
    parts.retain(|_| is_taken.next() == Some(false));
    parts
}

fn continues(run: &Boundary, next: &Boundary) -> bool {
    let [own, whole] = [run.ends[1], next.ends[1]].map(|end| (end - run.ends[0]).as_dvec2());
    // The joint may be off the line by what rounding its place can do.
    (run.height, run.head_room) == (next.height, next.head_room)
        && own.dot(whole) > own.length_squared()
        && own.perp_dot(whole).powi(2) <= 0.25 * whole.length_squared()
}
