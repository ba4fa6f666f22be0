//! The core's search beside the crate `pathfinding`, on 200 queries of each public map. One
//! iteration is all of a map's queries, and each side makes one.

use std::sync::LazyLock;

use divan::Bencher;
use gridwalk::pool::Pool;
use gridwalk::search::{Query, Smoothing};
use gridwalk_checks::maps::{Map, read_set};
use gridwalk_checks::{centre, optimize};

mod peer;

const QUERIES: usize = 200;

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

#[divan::bench(args = names(), sample_count = 1, sample_size = 1)]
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
    bencher.bench_local(|| {
        for trip in &trips {
            assert!(peer::least_cost(map, trip).is_some_and(|cost| trip.is_optimal(cost)));
        }
    });
}
