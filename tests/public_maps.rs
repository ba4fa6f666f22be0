//! Every published query is answered optimally and legally. `cargo xtask test --maps DIR` runs these.

use glam::IVec2;
use gridwalk::pool::Pool;
use gridwalk::search::{Query, Status};
use gridwalk_checks::maps::{Map, read_set};
use gridwalk_checks::{centre, optimize};

fn check_set(set: &str, queries: usize) {
    let (maps, pool) = (read_set(set), Pool::new(1));
    assert_eq!(
        maps.iter().map(|map| map.trips.len()).sum::<usize>(),
        queries
    );
    for map in &maps {
        let mut grid = map.grid();
        let ends: Vec<_> = map
            .trips
            .iter()
            .map(|trip| (centre(trip.from), centre(trip.to)))
            .collect();
        for tables in [false, true] {
            if tables {
                optimize(&mut grid, &pool);
            }
            for (trip, path) in map
                .trips
                .iter()
                .zip(grid.snapshot(&Query::default()).find_paths(&pool, &ends))
            {
                let (cells, case) = (
                    path.cells(),
                    format!("{} {trip:?}, tables {tables}", map.name),
                );
                assert_eq!(
                    (path.status, cells[0], cells[cells.len() - 1]),
                    (Status::Found, trip.from, trip.to),
                    "{case}"
                );
                assert!(
                    trip.is_optimal(path.cost.into()),
                    "{case}: reports {}",
                    path.cost
                );
                assert!(
                    walk(map, &cells).is_some_and(|cost| trip.is_optimal(cost)),
                    "{case}: its cells cost {:?}",
                    walk(map, &cells)
                );
            }
        }
    }
}

/// `None` when a step is not legal.
fn walk(map: &Map, cells: &[IVec2]) -> Option<f64> {
    let step = |pair: &[IVec2]| {
        let (from, to) = (pair[0], pair[1]);
        let open = [to, from.with_x(to.x), from.with_y(to.y)]
            .iter()
            .all(|&cell| map.terrain(cell) != 0);
        (open && from.chebyshev_distance(to) == 1)
            .then(|| (to - from).as_dvec2().length() * f64::from(map.terrain(to)))
    };
    cells.windows(2).map(step).sum()
}

#[test]
#[ignore = "needs the public maps"]
fn uniform_maps() {
    check_set("uniform", 26_084);
}

#[test]
#[ignore = "needs the public maps"]
fn weighted_maps() {
    check_set("weighted", 800);
}
