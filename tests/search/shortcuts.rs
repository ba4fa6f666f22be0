//! The searches that serve many agents or trade a little cost for time.

use std::f64::consts::SQRT_2;

use fastrand::Rng;
use glam::IVec2;
use gridwalk::grid::{Grid, Link, Rect};
use gridwalk::pool::Pool;
use gridwalk::search::{Algorithm, Query, Status};
use gridwalk_checks::oracle::Oracle;
use gridwalk_checks::{centre, optimize, worlds};

use crate::optimal::{ANY_RADIUS, SMALL_RADIUS, add_links, any_query};
use crate::places::{at, drawn};
use crate::{assert_same_cost, for_seeds};

/// Only a grid with storeys gets links, and only a flat one gets any radius.
fn links_and_query(
    rng: &mut Rng,
    grid: &mut Grid,
    flat: bool,
    algorithm: Algorithm,
) -> (Vec<Link>, Query) {
    let (links, radius) = match flat {
        true => (Vec::new(), ANY_RADIUS),
        false => (add_links(rng, grid), SMALL_RADIUS),
    };
    (
        links,
        Query {
            algorithm,
            ..any_query(rng, radius)
        },
    )
}

#[test]
fn a_clear_short_trip_needs_no_search_unless_a_step_is_dear() {
    let mut grid = drawn(&[".....", "#....", "....."]);
    let ask = |grid: &mut Grid| grid.find_path(at(0, 0), at(4, 2), &Query::default());
    let clear = ask(&mut grid);
    assert_eq!(clear.expanded, 0);
    assert_same_cost(clear.cost, 2.0 + 2.0 * SQRT_2, "clear");

    grid.set_terrain_cost(2, 9.0).unwrap();
    grid.set_cell_terrain(IVec2::new(3, 1), None, 2).unwrap();
    let round = ask(&mut grid);
    assert!(round.expanded > 0);
    assert_same_cost(round.cost, 2.0 + 2.0 * SQRT_2, "round the mud");
}

#[test]
fn a_flow_field_gives_each_agent_an_optimal_path() {
    let pool = Pool::new(1);
    for_seeds(80, |rng| {
        let flat = rng.bool();
        let mut grid = if flat {
            worlds::flat(rng)
        } else {
            worlds::storeys(rng)
        };
        let (links, query) = links_and_query(rng, &mut grid, flat, Algorithm::Auto);
        let snapshot = grid.snapshot(&query);
        let oracle = Oracle::new(&grid, &query, &links);
        let nodes = oracle.nodes();
        let Some(&goal) = rng.choice(&nodes) else {
            return;
        };
        let starts: Vec<_> = (0..20).map(|_| nodes[rng.usize(..nodes.len())]).collect();
        let points: Vec<_> = starts.iter().map(|&start| snapshot.centre(start)).collect();
        let paths = snapshot.find_paths_to(&pool, &points, snapshot.centre(goal));
        let searched = paths
            .iter()
            .filter(|path| path.status == Status::Found && path.expanded > 0);
        assert!(
            searched.count() <= 2,
            "all but stragglers come from the field"
        );
        for (&start, path) in starts.iter().zip(paths) {
            let alone = snapshot.find_path(snapshot.centre(start), snapshot.centre(goal));
            assert_eq!(path.status, alone.status);
            assert_same_cost(path.cost, alone.cost.into(), "a shared path");
            if path.status == Status::Found {
                assert_same_cost(
                    path.cost,
                    oracle
                        .cost_of_walk(start, &path.cells(), goal)
                        .expect("a legal walk"),
                    "its cells",
                );
            }
        }
    });
}

#[test]
fn hierarchical_paths_are_legal_and_found_whenever_there_is_one() {
    let pool = Pool::new(1);
    let costlier = std::cell::Cell::new(0);
    for_seeds(24, |rng| {
        let (flat, region) = (
            rng.bool(),
            Rect::new(
                IVec2::new(-9, 4),
                IVec2::new(rng.i32(96..131), rng.i32(64..100)),
            ),
        );
        let mut grid = if flat {
            worlds::flat(rng)
        } else {
            worlds::storeys(rng)
        };
        match flat {
            true => grid
                .load_cells(region, &worlds::terrains(rng, region, 4))
                .unwrap(),
            false => grid.set_ground(worlds::storeyed_ground(rng, region)),
        }
        let (links, query) = links_and_query(rng, &mut grid, flat, Algorithm::Hierarchical);
        grid.snapshot(&query);
        optimize(&mut grid, &pool);
        for round in 0..3 {
            let snapshot = grid.snapshot(&query);
            let oracle = Oracle::new(&grid, &query, &links);
            let nodes = oracle.nodes();
            let Some(&start) = rng.choice(&nodes) else {
                return;
            };
            let costs = oracle.costs_from(start);
            for goal in (0..10).map(|_| nodes[rng.usize(..nodes.len())]) {
                let path = snapshot.find_path(snapshot.centre(start), snapshot.centre(goal));
                assert_eq!(path.status == Status::Found, costs.contains_key(&goal));
                if let Some(&least) = costs.get(&goal) {
                    assert_same_cost(
                        path.cost,
                        oracle
                            .cost_of_walk(start, &path.cells(), goal)
                            .expect("a legal walk"),
                        "its cells",
                    );
                    // A crossing may lie half a cluster's side off the best way, there and back.
                    let detour = 32.0
                        * f64::from(
                            nodes
                                .iter()
                                .map(|&node| snapshot.cost(node))
                                .fold(0.0, f32::max),
                        );
                    assert!(
                        f64::from(path.cost) <= least * 1.25 + detour,
                        "{} for {least}",
                        path.cost
                    );
                    costlier.set(costlier.get() + u32::from(f64::from(path.cost) > least * 1.0001));
                }
            }
            for cell in (0..12).flat_map(|_| worlds::rect_in(rng, region, 8).cells()) {
                grid.set_cell_solid(cell, None, round == 0).unwrap();
            }
        }
    });
    assert!(costlier.get() > 0, "the hierarchy never answered");
}

pub fn rough_country() -> Grid {
    let region = Rect::new(IVec2::ZERO, IVec2::splat(256));
    let mut rng = fastrand::Rng::with_seed(3);
    let mut grid = Grid::default();
    grid.load_cells(
        region,
        &Vec::from_iter(region.cells().map(|_| rng.u8(1..=3))),
    )
    .unwrap();
    (2..=3).for_each(|terrain| grid.set_terrain_cost(terrain, terrain.into()).unwrap());
    grid
}

#[test]
fn the_hierarchy_expands_few_nodes_for_little_more_cost() {
    let (mut grid, coarse) = (
        rough_country(),
        Query {
            algorithm: Algorithm::Hierarchical,
            ..Query::default()
        },
    );
    let (from, to) = (centre(IVec2::new(3, 40)), centre(IVec2::new(250, 190)));
    let before_it_is_built = grid.find_path(from, to, &coarse);
    optimize(&mut grid, &Pool::new(1));
    let [best, quick] =
        [Query::default(), coarse].map(|query| grid.snapshot(&query).find_path(from, to));
    assert_same_cost(
        before_it_is_built.cost,
        best.cost.into(),
        "the optimal search stands in",
    );
    assert!(
        quick.cost < best.cost * 1.08 && quick.expanded * 3 < best.expanded,
        "{quick:?} {best:?}"
    );
}

#[test]
fn the_tables_keep_under_their_cap_and_help() {
    let (mut grid, pool) = (rough_country(), Pool::new(1));
    let (from, to) = (centre(IVec2::new(3, 40)), centre(IVec2::new(250, 190)));
    let bare = grid.snapshot(&Query::default()).find_path(from, to);
    grid.snapshot(&Query {
        algorithm: Algorithm::Hierarchical,
        ..Query::default()
    });
    (1..4).for_each(|radius| {
        _ = grid.snapshot(&Query {
            agent_radius: radius as f32,
            ..Query::default()
        })
    });
    for (cap, most) in [(0, 32 << 16), (20 << 16, 20 << 16)] {
        grid.set_table_memory(cap);
        optimize(&mut grid, &pool);
        let helped = grid.snapshot(&Query::default()).find_path(from, to);
        assert!(
            (most / 2..=most).contains(&grid.memory().tables),
            "{:?} under {cap}",
            grid.memory()
        );
        assert!(helped.expanded * 3 < bare.expanded * 2);
        assert_same_cost(helped.cost, bare.cost.into(), "with landmarks");
    }
}
