//! The core's search beside the crate `pathfinding`, on 200 queries of each public map. One
//! iteration is all of a map's queries.

use std::sync::LazyLock;

use divan::Bencher;
use glam::IVec2;
use gridwalk::grid::Dir;
use gridwalk::pool::Pool;
use gridwalk::search::{Query, Smoothing};
use gridwalk_checks::maps::{Map, read_set};
use gridwalk_checks::{centre, optimize};

const QUERIES: usize = 200;
/// `pathfinding` needs ordered costs, so a straight step is this many units.
const UNIT: f64 = 1e6;

static MAPS: LazyLock<Vec<Map>> = LazyLock::new(|| {
    ["uniform", "weighted"]
        .into_iter()
        .flat_map(read_set)
        .collect()
});

fn main() {
    divan::main();
}

fn names() -> impl Iterator<Item = &'static str> {
    MAPS.iter().map(|map| map.name.as_str())
}

fn named(name: &str) -> &'static Map {
    MAPS.iter().find(|map| map.name == name).unwrap()
}

#[divan::bench(args = names(), sample_count = 5, sample_size = 1)]
fn gridwalk(bencher: Bencher, name: &str) {
    let (mut grid, trips) = (named(name).grid(), named(name).sample(QUERIES));
    let query = Query {
        smoothing: Smoothing::None,
        ..Query::default()
    };
    optimize(&mut grid, &Pool::new(1));
    bencher.bench_local(|| {
        for trip in &trips {
            let path = grid
                .snapshot(&query)
                .find_path(centre(trip.from), centre(trip.to));
            assert!(trip.is_optimal(path.cost.into()));
        }
    });
}

#[divan::bench(args = names(), sample_count = 1, sample_size = 1)]
fn pathfinding(bencher: Bencher, name: &str) {
    let (map, trips) = (named(name), named(name).sample(QUERIES));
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
    bencher.bench_local(|| {
        for trip in &trips {
            let octile = |cell: &IVec2| {
                let offset = (trip.to - cell).abs().as_u64vec2();
                offset.max_element() * UNIT as u64 + offset.min_element() * slant
            };
            let found =
                pathfinding::prelude::astar(&trip.from, steps, octile, |&cell| cell == trip.to);
            assert!(found.is_some_and(|(_, cost)| trip.is_optimal(cost as f64 / UNIT)));
        }
    });
}
