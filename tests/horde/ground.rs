//! Storeys, terrain, links, edits and grids that move.

use glam::{Affine3A, IVec2, Vec3, Vec3Swizzles};
use gridwalk::follow::Outcome::Arrived;
use gridwalk::grid::{Effect, Frame, Grid, Link, Rect, Stamp};
use gridwalk::horde::HordeSettings;
use gridwalk::pool::Pool;
use gridwalk::search::Query;
use gridwalk_checks::blocks::Block;
use gridwalk_checks::hordes::{Stage, block_of, flat};
use gridwalk_checks::{optimize, worlds};

use crate::{RADIUS, cells, level, pillars};

#[test]
fn they_climb_stairs_to_a_deck_and_pass_over_those_below() {
    let step = |number: u8| {
        let x = f32::from(number) * 0.6 - 8.0;
        Block::wall([x, -2.0], [x + 0.6, 2.0]).between(0.0, 0.3 * f32::from(number + 1))
    };
    let deck = Block::wall([-2.0, -3.0], [9.0, 3.0]).between(2.8, 3.0);
    let mut stage = Stage::new(
        level(&Vec::from_iter((0..10).map(step).chain([deck])), 14.0),
        RADIUS,
    );
    stage.send(&block_of(30, flat(4.0, 8.0), 0.7), Vec3::new(6.0, 3.0, 0.0));
    stage.send(&block_of(30, flat(4.0, -8.0), 0.7), flat(6.0, 0.0));
    let tracks = stage.tracks(30.0, |_, _| {});
    assert_eq!(stage.count(Arrived), 60);
    for (index, track) in tracks.iter().enumerate() {
        assert!(
            track
                .windows(2)
                .all(|pair| (pair[0].y - pair[1].y).abs() < 0.3)
        );
        assert!((track[track.len() - 1].y - if index < 30 { 3.0 } else { 0.0 }).abs() < 0.05);
    }
}

#[test]
fn they_go_round_mud_unless_their_query_prices_it_as_ground() {
    for (count, terrain_costs, goes_round) in [
        (20, vec![], true),
        (1, vec![], true),
        (20, vec![(2, 1.0)], false),
    ] {
        let mut stage = Stage::new(
            cells(16, |cell| 1 + u8::from(cell.abs().max_element() < 4)),
            RADIUS,
        );
        stage.world.grid.set_terrain_cost(2, 9.0).unwrap();
        let query = Query {
            terrain_costs,
            ..Query::default()
        };
        stage
            .horde()
            .set_settings(HordeSettings {
                query,
                ..HordeSettings::default()
            })
            .unwrap();
        stage.send(&block_of(count, flat(-12.0, 0.5), 0.7), flat(12.0, 0.5));
        let tracks = stage.tracks(15.0, |_, _| {});
        let is_deep_in_mud = |at: &Vec3| (at.xz() - 0.5).abs().max_element() < 2.5;
        assert_eq!(tracks.iter().flatten().any(is_deep_in_mud), !goes_round);
        assert_eq!(stage.count(Arrived), count);
    }
}

#[test]
fn a_link_takes_them_over_a_wall() {
    for count in [1, 30] {
        let mut stage = Stage::new(cells(16, |cell| u8::from(cell.x != 0)), RADIUS);
        let (from, to) = (flat(-1.5, 6.5), flat(2.5, 6.5));
        let link = Link {
            from,
            to,
            two_way: false,
            cost: 1.0,
            extra_cost: 0.0,
            tag: 1,
            ..Link::default()
        };
        stage.world.grid.add_link(link).unwrap();
        stage.send(&block_of(count, flat(-10.0, 0.0), 0.7), flat(10.0, 0.0));
        let tracks = stage.tracks(25.0, |_, _| {});
        assert_eq!(stage.count(Arrived), count);
        assert!(
            tracks
                .iter()
                .flatten()
                .all(|at| !(0.0..1.0).contains(&at.x) || (at.z - 6.5).abs() < 1.0)
        );
    }
}

#[test]
fn a_link_outside_their_mask_is_not_taken() {
    for count in [1, 30] {
        let mut stage = Stage::new(cells(16, |cell| u8::from(cell.x != 0)), RADIUS);
        let mut settings = HordeSettings::default();
        settings.query.link_mask = 1;
        stage.horde().set_settings(settings).unwrap();
        for (row, layers) in [(0.5, 2), (10.5, 1)] {
            let link = Link {
                from: flat(-1.5, row),
                to: flat(2.5, row),
                layers,
                ..Link::default()
            };
            stage.world.grid.add_link(link).unwrap();
        }
        stage.send(&block_of(count, flat(-10.0, 0.0), 0.7), flat(10.0, 0.0));
        let tracks = stage.tracks(30.0, |_, _| {});
        assert_eq!(stage.count(Arrived), count);
        let mut over_the_wall = tracks
            .iter()
            .flatten()
            .filter(|at| (0.0..1.0).contains(&at.x));
        assert!(over_the_wall.all(|at| at.z > 9.0));
    }
}

#[test]
fn a_door_that_shuts_sends_them_to_the_other() {
    for count in [1, 30] {
        let mut stage = Stage::new(
            cells(16, |cell| {
                u8::from(cell.x != 0 || [0, 1, 12, 13].contains(&cell.y))
            }),
            RADIUS,
        );
        stage.send(&block_of(count, flat(-12.0, 0.0), 0.7), flat(10.0, 0.0));
        stage.run(1.0);
        (0..2).for_each(|y| {
            stage
                .world
                .grid
                .set_cell_solid(IVec2::new(0, y), None, true)
                .unwrap()
        });
        let tracks = stage.tracks(20.0, |_, _| {});
        assert_eq!(stage.count(Arrived), count);
        assert!(
            tracks
                .iter()
                .flatten()
                .all(|at| at.x.abs() > 1.0 || at.z > 5.0),
            "one went up to the shut door"
        );
    }
}

#[test]
fn an_obstacle_moves_those_under_it_and_no_others() {
    let mut stage = Stage::new(cells(40, |_| 1), RADIUS);
    stage.horde().add(&block_of(900, Vec3::ZERO, 1.5)).unwrap();
    stage.tick();
    let before = stage.positions();
    stage
        .world
        .grid
        .add_stamp(Stamp::filled(Rect::default().grown(2), Effect::Obstacle))
        .unwrap();
    stage.tick();
    for (was, is) in before.into_iter().zip(stage.positions()) {
        assert!(is.abs().max_element() >= 2.0 + RADIUS / 2.0);
        assert!(was.abs().max_element() < 3.5 || was == is);
    }
}

#[test]
fn on_any_ground_none_is_ever_off_open_floor_whatever_hits_it() {
    for seed in 0..60 {
        let random = &mut fastrand::Rng::with_seed(seed);
        let grid = if seed % 2 == 0 {
            worlds::flat(random)
        } else {
            worlds::storeys(random)
        };
        let anywhere = |random: &mut fastrand::Rng, grid: &gridwalk::grid::Grid| {
            grid.cell_centre(worlds::cell_in(random, grid.region()), None)
        };
        let points = Vec::from_iter((0..40).map(|_| anywhere(random, &grid)));
        let (goal, cell) = (anywhere(random, &grid), grid.frame().cell_length());
        let mut stage = Stage::new(grid, cell * [0.1, 0.3, 0.5, 0.9][seed as usize / 2 % 4]);
        let ids = stage.chase(&points, goal);
        for tick in 0..200 {
            if tick % 20 == 19 {
                let cell = worlds::cell_in(random, stage.world.grid.region());
                stage
                    .world
                    .grid
                    .set_cell_solid(cell, None, random.bool())
                    .unwrap();
                let blow = flat(random.f32() - 0.5, random.f32() - 0.5) * 200.0;
                stage.horde().add_impulse(&ids[..20], blow).unwrap();
            }
            stage.tick();
            let snapshot = stage.world.grid.snapshot(&Query::default());
            for &id in &ids {
                let at = stage.horde().position(id).unwrap();
                let is_underfoot = |floor| {
                    snapshot.is_open(floor) && (snapshot.centre(floor).y - at.y).abs() < 2.5
                };
                let is_placed =
                    stage.horde().activity(id) != Some(gridwalk::horde::Activity::OffGrid);
                assert!(
                    !is_placed
                        || snapshot
                            .ground()
                            .column(snapshot.frame().cell_at(at))
                            .any(is_underfoot),
                    "seed {seed}, tick {tick}: {at}"
                );
            }
        }
    }
}

#[test]
fn they_ride_a_grid_that_moves_and_keep_their_places_on_one_that_grows() {
    let mut stage = Stage::new(cells(16, |_| 1), RADIUS);
    stage.send(&[flat(-8.0, 0.0)], flat(8.0, 0.0));
    stage.run(1.0);
    let place = Affine3A::from_translation(flat(500.0, 40.0)) * Affine3A::from_rotation_y(1.0);
    stage.world.grid.set_frame(Frame::new(place).unwrap());
    stage.run(1.0);
    stage.world.grid.resize(Rect::default().grown(20)).unwrap();
    stage.run(4.0);
    assert!(stage.positions()[0].distance(place.transform_point3(flat(8.0, 0.0))) < 0.01);
}

#[test]
fn an_obstacle_that_sweeps_them_up_to_a_wall_puts_none_through_it() {
    for is_edit in [false, true] {
        let mut stage = Stage::new(cells(16, |cell| u8::from(is_edit || cell.x != 0)), RADIUS);
        for y in (-16..16).filter(|_| is_edit) {
            stage
                .world
                .grid
                .set_cell_solid(IVec2::new(0, y), None, true)
                .unwrap();
        }
        stage
            .horde()
            .add(&block_of(30, flat(-4.0, 0.0), 0.7))
            .unwrap();
        let at = |x| {
            Stamp::filled(
                Rect::new(IVec2::new(x, -6), IVec2::new(6, 12)),
                Effect::Obstacle,
            )
        };
        let plough = stage.world.grid.add_stamp(at(-15)).unwrap();
        for x in -15..=-6 {
            stage.world.grid.replace_stamp(plough, at(x)).unwrap();
            stage.run(0.2);
        }
        assert!(stage.positions().iter().all(|at| at.x < 0.0));
    }
}

#[test]
fn those_outside_a_sliding_region_and_those_bound_outside_it_wait_for_it() {
    let mut stage = Stage::new(cells(16, |_| 1), RADIUS);
    stage.world.grid.set_sliding(true);
    let ids = stage.send(&block_of(30, Vec3::ZERO, 1.0), flat(40.0, 0.0));
    let straggler = stage.send(&[flat(30.0, 5.0)], flat(34.0, 9.0));
    stage.run(12.0);
    assert!(stage.outcomes.is_empty());
    assert_eq!(stage.horde().position(straggler[0]), Some(flat(30.0, 5.0)));
    assert!(stage.horde().position(ids[0]).unwrap().x > 8.0);
    for shift in [16, 32] {
        stage
            .world
            .grid
            .resize(Rect::default().grown(16).moved(IVec2::X * shift))
            .unwrap();
        stage.run(10.0);
    }
    assert_eq!(stage.count(Arrived), 31);
}

#[test]
fn one_that_a_smaller_region_leaves_far_outside_stays_where_it_is() {
    let mut stage = Stage::new(cells(64, |_| 1), RADIUS);
    let ids = stage.horde().add(&[flat(60.0, 5.0)]).unwrap();
    for half_side in [64, 16, 64] {
        let region = Rect::default().grown(half_side);
        stage.world.grid.resize(region).unwrap();
        stage.run(0.2);
        assert_eq!(stage.horde().position(ids[0]), Some(flat(60.0, 5.0)));
    }
    assert_eq!(stage.horde().move_to(&ids, Vec3::X * 50.0), Ok(0));
    stage.run(6.0);
    assert_eq!(stage.count(Arrived), 1);
}

#[test]
fn speed_tables_are_built_for_a_size_only_once_a_query_could_use_them() {
    let (mut stage, pool) = (Stage::new(level(&pillars(), 64.0), RADIUS), Pool::new(1));
    let tables_after = |grid: &mut Grid| {
        optimize(grid, &pool);
        grid.memory().tables
    };
    let plain = tables_after(&mut stage.world.grid);
    stage.send(&block_of(20, flat(-30.0, 0.0), 1.0), flat(30.0, 0.0));
    stage.run(0.2);
    let regions = 3 * 256 * 256;
    let with_horde = tables_after(&mut stage.world.grid);
    assert!(with_horde <= plain + regions, "{plain}, {with_horde}");

    let query = Query {
        agent_radius: RADIUS,
        ..Query::default()
    };
    stage.world.grid.snapshot(&query);
    assert!(!stage.world.grid.is_optimized());
    assert_ne!(tables_after(&mut stage.world.grid), with_horde);
}
