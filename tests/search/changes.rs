//! Snapshots, layers, the cache and the request queue.

use glam::{IVec2, Vec3};
use gridwalk::grid::{Effect, Grid, Ground, Rect, Stamp};
use gridwalk::pool::Pool;
use gridwalk::requests::{Answer, Requests};
use gridwalk::search::{Query, Status};
use gridwalk_checks::{optimize, worlds};

use crate::places::{at, drawn};

#[test]
fn a_snapshot_does_not_see_later_edits_and_the_next_one_does() {
    let mut grid = drawn(&["....."]);
    let before = grid.snapshot(&Query::default());
    grid.set_cell_solid(IVec2::new(2, 0), None, true).unwrap();
    assert_eq!(before.find_path(at(0, 0), at(4, 0)).status, Status::Found);
    assert_eq!(
        grid.snapshot(&Query::default())
            .find_path(at(0, 0), at(4, 0))
            .status,
        Status::Partial
    );
}

#[test]
fn the_cache_answers_repeats_and_is_never_stale() {
    let (mut grid, query) = (
        drawn(&["..#..", ".#...", ".....", "....."]),
        Query::default(),
    );
    let ask = |grid: &mut Grid| grid.find_path(at(0, 1), at(4, 1), &query);
    let (first, again) = (ask(&mut grid), ask(&mut grid));
    assert!(first.expanded > 0 && again.expanded == 0 && first.points == again.points);
    grid.set_cell_solid(IVec2::new(1, 2), None, true).unwrap();
    let round = ask(&mut grid).cost;
    assert!(round > first.cost);
    grid.set_terrain_cost(1, 2.0).unwrap();
    assert_eq!(ask(&mut grid).cost, round * 2.0);
    assert_eq!(
        grid.find_path(
            at(0, 1),
            at(4, 1),
            &Query {
                terrain_costs: vec![(1, 1.0)],
                ..query.clone()
            }
        )
        .cost,
        round
    );
}

#[test]
fn layers_come_off_in_any_order() {
    let (mut grid, cell) = (drawn(&["..."]), IVec2::new(1, 0));
    let stamp = |effect| Stamp::filled(Rect::of_cell(cell), effect);
    let area = grid
        .add_stamp(stamp(Effect::Area {
            terrain: 5,
            priority: 0,
        }))
        .unwrap();
    let crates = [(); 2].map(|()| grid.add_stamp(stamp(Effect::Obstacle)).unwrap());
    grid.set_cell_terrain(cell, None, 7).unwrap();
    let mut seen = Vec::new();
    for id in crates {
        grid.remove_stamp(id);
        seen.push(grid.cell_terrain(cell, None));
    }
    grid.set_ground(Ground::flat(Rect::new(IVec2::new(-5, 0), IVec2::new(9, 1)), &[2; 9]).unwrap());
    seen.push(grid.cell_terrain(cell, None));
    grid.clear_cell_edit(cell, None).unwrap();
    seen.push(grid.cell_terrain(cell, None));
    grid.remove_stamp(area);
    seen.push(grid.cell_terrain(cell, None));
    assert_eq!(seen, [0, 7, 7, 5, 2]);
}

fn country() -> Grid {
    let region = Rect::new(IVec2::ZERO, IVec2::splat(100));
    let mut grid = Grid::default();
    grid.load_cells(
        region,
        &worlds::terrains(&mut fastrand::Rng::with_seed(8), region, 2),
    )
    .unwrap();
    grid.set_terrain_cost(2, 3.0).unwrap();
    grid
}

#[test]
fn a_moving_obstacle_never_outdates_the_landmarks() {
    let (mut grid, pool) = (crate::shortcuts::rough_country(), Pool::new(1));
    let crate_at = |x| {
        Stamp::filled(
            Rect::new(IVec2::new(x, 90), IVec2::splat(3)),
            Effect::Obstacle,
        )
    };
    let expanded = |grid: &mut Grid| {
        grid.snapshot(&Query::default())
            .find_path(at(2, 2), at(240, 130))
            .expanded
    };
    let (id, bare) = (grid.add_stamp(crate_at(0)).unwrap(), expanded(&mut grid));
    optimize(&mut grid, &pool);
    let helped = expanded(&mut grid);
    grid.replace_stamp(id, crate_at(10)).unwrap();
    assert!(helped < bare && expanded(&mut grid) < bare);
}

/// The answers of each tick, until none are to come.
fn drain(requests: &mut Requests, grid: &mut Grid, pool: &Pool) -> Vec<Vec<Answer>> {
    let mut ticks = Vec::new();
    while !requests.is_empty() {
        ticks.push(requests.collect());
        requests.dispatch(grid, pool);
    }
    ticks
}

#[test]
fn requests_wait_for_the_bake_and_start_by_priority_within_the_budget() {
    let (mut requests, pool) = (Requests::default(), Pool::new(0));
    requests.searches_per_tick = 2;
    let [low, dropped, high, plain, late] = [-1, 9, 5, 0, 0].map(|priority| {
        requests
            .submit(at(0, 0), at(2, 0), Query::default(), priority)
            .unwrap()
    });
    requests.cancel(dropped);
    requests.dispatch(&mut Grid::default(), &pool);
    assert!(requests.collect().is_empty());
    let ticks = drain(&mut requests, &mut drawn(&["..."]), &pool);
    let tickets: Vec<Vec<_>> = ticks
        .iter()
        .map(|answers| answers.iter().map(|answer| answer.ticket).collect())
        .collect();
    assert_eq!(tickets, [vec![], vec![high, plain], vec![late, low]]);
}

#[test]
fn fixed_delivery_and_batches_are_the_same_on_any_number_of_threads() {
    let ends: Vec<(Vec3, Vec3)> = (0..90)
        .map(|index| {
            (
                at(index, index % 7),
                if index < 40 {
                    at(99 - index, 95)
                } else {
                    at(50, 50)
                },
            )
        })
        .collect();
    let runs = [0, 1, 2, 8].map(|threads| {
        let (mut grid, pool, mut requests) = (country(), Pool::new(threads), Requests::default());
        let snapshot = grid.snapshot(&Query::default());
        assert_eq!(
            snapshot.find_paths(&pool, &ends),
            Vec::from_iter(ends.iter().map(|&(from, to)| snapshot.find_path(from, to)))
        );
        optimize(&mut grid, &pool);
        (requests.delivery_ticks, requests.searches_per_tick) = (2, 25);
        ends.iter()
            .for_each(|&(from, to)| _ = requests.submit(from, to, Query::default(), 0).unwrap());
        drain(&mut requests, &mut grid, &pool)
    });
    assert!(runs.iter().all(|run| *run == runs[0]));
    assert_eq!(
        Vec::from_iter(runs[0].iter().map(Vec::len)),
        [0, 0, 25, 25, 25, 15]
    );
    let shared = runs[0].concat().split_off(40);
    assert!(
        shared
            .iter()
            .filter(|answer| answer.path.status == Status::Found && answer.path.expanded == 0)
            .count()
            > 40,
        "one field served them"
    );
}
