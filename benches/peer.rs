//! A* on a public map, by the crate `pathfinding`.

use glam::IVec2;
use gridwalk::grid::Dir;
use gridwalk_checks::maps::{Map, Trip};

/// `pathfinding` needs ordered costs, so a straight step is this many units.
const UNIT: f64 = 1e6;

pub fn least_cost(map: &Map, trip: &Trip) -> Option<f64> {
    let steps = |&cell: &IVec2| {
        Dir::each(u8::MAX).filter_map(move |dir| {
            let next = cell + dir.offset();
            let open = [next, cell.with_x(next.x), cell.with_y(next.y)]
                .iter()
                .all(|&cell| map.terrain(cell) != 0);
            open.then(|| {
                (
                    next,
                    (dir.length() * UNIT) as u64 * u64::from(map.terrain(next)),
                )
            })
        })
    };
    let slant = (Dir::DIAGONAL[0].length() * UNIT - UNIT) as u64;
    let octile = |cell: &IVec2| {
        let offset = (trip.to - cell).abs().as_u64vec2();
        offset.max_element() * UNIT as u64 + offset.min_element() * slant
    };
    let found = pathfinding::prelude::astar(&trip.from, steps, octile, |&cell| cell == trip.to);
    found.map(|(_, cost)| cost as f64 / UNIT)
}
