//! A query allocates nothing but its result. This is a program of its own, as it counts every allocation.

use std::alloc::System;

use glam::IVec2;
use gridwalk::grid::{Grid, Rect};
use gridwalk::search::{Algorithm, Query, Smoothing};
use gridwalk_checks::{centre, worlds};
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

#[test]
fn a_warm_query_allocates_only_its_points_and_corners() {
    let region = Rect::new(IVec2::ZERO, IVec2::splat(200));
    let mut grid = Grid::default();
    grid.load_cells(
        region,
        &worlds::terrains(&mut fastrand::Rng::with_seed(8), region, 2),
    )
    .unwrap();
    for (agent_radius, cost, algorithm, smoothing) in [
        (0.0, 1.0, Algorithm::Auto, Smoothing::None),
        (0.4, 3.0, Algorithm::Auto, Smoothing::LineOfSight),
        (0.6, 3.0, Algorithm::AStar, Smoothing::Funnel),
        (0.0, 1.0, Algorithm::Auto, Smoothing::Curve),
    ] {
        let query = Query {
            agent_radius,
            algorithm,
            smoothing,
            terrain_costs: vec![(2, cost)],
            ..Query::default()
        };
        let mut ask = || {
            grid.snapshot(&query)
                .find_path(centre(IVec2::new(5, 9)), centre(IVec2::new(190, 170)))
        };
        (0..2).for_each(|_| _ = ask());
        let watch = Region::new(ALLOCATOR);
        let path = ask();
        let used = watch.change();
        assert!(path.points.len() > 2);
        assert_eq!((used.allocations, used.reallocations), (2, 0), "{query:?}");
    }
}
