//! Baking on the workers, and keeping a grid current.

use std::collections::BTreeMap;
use std::sync::{Arc, Barrier};

use glam::{Affine3A, IVec2, Vec3};
use gridwalk::bake::{BakeResult, Band, Collider, Job, Mark, Overlay, Settings, Shape};
use gridwalk::grid::{Effect, Grid, Ground, Rect};
use gridwalk::pool::Pool;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::scene::*;

/// Two tiles each way, off the origin.
fn wide() -> Settings {
    let region = Rect::new(IVec2::splat(-3), IVec2::splat(80));
    Settings {
        region,
        ..settings(1, 0.25)
    }
}

fn bake(pool: &Pool, colliders: &[Collider], rect: Rect, ground: Ground) -> BakeResult {
    let band = |rect| Band {
        rect,
        is_for_links: false,
        terrains: None,
        edges: Vec::new(),
    };
    let mut job = Job::new(pool, wide(), rect, Some(ground));
    job.feed(pool, colliders.to_vec(), Vec::new(), false);
    for rect in wide().bands(rect) {
        job.feed(pool, Vec::new(), vec![band(rect)], false);
    }
    job.feed(pool, Vec::new(), Vec::new(), true);
    loop {
        match job.take() {
            Ok(Some(outcome)) => return outcome,
            waiting => assert!(waiting.is_ok()),
        }
        std::thread::yield_now();
    }
}

fn bake_whole(pool: &Pool, colliders: &[Collider]) -> BakeResult {
    bake(
        pool,
        colliders,
        wide().region,
        Ground::empty(wide().region).unwrap(),
    )
}

#[test]
fn any_number_of_threads_bakes_the_same() {
    let level = [floor(), ramp(2.0, 16.0, 20.0, [14.0, 17.0])];
    let [none, one, three] = [0, 1, 3].map(|workers| {
        let outcome = bake_whole(&Pool::new(workers), &level);
        (
            outcome.ground.unwrap().read(wide().region),
            outcome.fingerprint,
            outcome.open_floors,
        )
    });
    assert!(none.2 > 80 * 80);
    assert!(none == one && none == three);
}

#[test]
fn another_job_gets_its_turn_in_the_middle_of_a_bake() {
    let (pool, settings) = (Pool::new(1), wide());
    let gate = Arc::new(Barrier::new(2));
    let wait = |times| {
        let gate = gate.clone();
        move || (0..times).for_each(|_| _ = gate.wait())
    };
    pool.spawn(wait(1));
    let job = Job::new(
        &pool,
        settings,
        settings.region,
        Ground::empty(settings.region).ok(),
    );
    let bands = settings.bands(settings.region).into_iter();
    job.feed(
        &pool,
        vec![floor()],
        bands
            .map(|rect| Band {
                rect,
                is_for_links: false,
                terrains: None,
                edges: Vec::new(),
            })
            .collect(),
        true,
    );
    pool.spawn(wait(2));
    wait(2)();
    let bands_done = job.bands_done();
    wait(1)();
    assert_eq!(bands_done, 0);
}

#[test]
fn a_level_floor_with_tall_walls_takes_about_a_byte_a_cell() {
    let level = [floor(), block([3.1, 0.0, 3.1], [9.0, 50.0, 4.0])];
    let ground = bake_whole(&Pool::new(0), &level).ground.unwrap();
    assert!(ground.bytes() < 128 * 128 * 11 / 10);
}

#[derive(Clone, Debug)]
enum Change {
    Wall(u64, Option<Collider>),
    Mark(u64, Option<(Collider, Effect)>),
    Edit(IVec2),
}

fn change() -> impl Strategy<Value = Change> {
    let crate_ = || {
        (
            [0.0..20.0_f32, 0.0..3.0, 0.0..20.0],
            [0.0..1.5_f32, 0.0..1.5, 0.0..1.5],
            0.0..3.0_f32,
            0.0..0.8_f32,
        )
            .prop_map(|(place, half, turn, tilt)| {
                let turned = Affine3A::from_rotation_y(turn) * Affine3A::from_rotation_x(tilt);
                let half_size = Vec3::from(half);
                Collider::new(
                    Shape::Box { half_size },
                    Affine3A::from_translation(place.into()) * turned,
                )
            })
    };
    let area = (0..4_u8, 0..3).prop_map(|(terrain, priority)| Effect::Area { terrain, priority });
    let effect = prop_oneof![Just(Effect::Obstacle), area];
    prop_oneof![
        (0..8_u64, prop::option::weighted(0.8, crate_()))
            .prop_map(|(key, wall)| Change::Wall(key, wall)),
        (0..8_u64, prop::option::weighted(0.8, (crate_(), effect)))
            .prop_map(|(key, mark)| Change::Mark(key, mark)),
        (0..70, 0..70).prop_map(|cell| Change::Edit(cell.into())),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn after_any_changes_the_grid_equals_a_fresh_bake(changes in prop::collection::vec(change(), 0..60)) {
        assert_equals_fresh_bake(changes);
    }
}

fn assert_equals_fresh_bake(changes: Vec<Change>) {
    let (pool, settings) = (Pool::new(0), wide());
    let mut walls = BTreeMap::from([(u64::MAX, floor())]);
    let (mut marks, mut edits) = (BTreeMap::new(), Vec::new());
    let (mut grid, mut overlay) = (Grid::default(), Overlay::default());
    grid.set_ground(bake_whole(&pool, &[floor()]).ground.unwrap());
    for change in changes {
        match change {
            Change::Wall(key, wall) => {
                let touched: Vec<_> = walls.remove(&key).into_iter().chain(wall.clone()).collect();
                walls.extend(wall.map(|wall| (key, wall)));
                let level: Vec<_> = walls.values().cloned().collect();
                for wall in touched {
                    let rect = settings.affected_by(&[wall]);
                    grid.set_ground(
                        bake(&pool, &level, rect, grid.ground().clone())
                            .ground
                            .unwrap(),
                    );
                }
            }
            Change::Mark(key, mark) => {
                let mark = mark.map(|(collider, effect)| Mark::Shapes(vec![collider], effect));
                overlay.set(&mut grid, &settings, key, mark.as_ref());
                marks.insert(key, mark);
            }
            Change::Edit(cell) => {
                grid.set_cell_solid(cell, None, true).unwrap();
                edits.push(cell);
            }
        }
    }

    let (mut fresh, mut overlay) = (Grid::default(), Overlay::default());
    fresh.set_ground(
        bake_whole(&pool, &Vec::from_iter(walls.into_values()))
            .ground
            .unwrap(),
    );
    for (key, mark) in marks {
        overlay.set(&mut fresh, &settings, key, mark.as_ref());
    }
    for cell in edits {
        fresh.set_cell_solid(cell, None, true).unwrap();
    }
    assert!(grid.cells().read(settings.region) == fresh.cells().read(settings.region));
}
