//! Orders, and how they end.

use glam::{IVec2, Vec3, Vec3Swizzles};
use gridwalk::follow::Outcome::{Arrived, Cancelled, Nearest, Unreachable};
use gridwalk::grid::{Grid, Rect};
use gridwalk::horde::{Activity, HordeSettings};
use gridwalk::search::Query;
use gridwalk_checks::hordes::{Stage, block_of, flat};

use crate::{RADIUS, cells, level, pillars};

/// A ring of wall four cells from the origin.
fn walled_yard() -> Grid {
    cells(16, |cell| u8::from(cell.abs().max_element() != 4))
}

#[test]
fn each_order_ends_once_and_a_repeated_one_changes_nothing() {
    let mut stage = Stage::new(cells(16, |_| 1), RADIUS);
    let ids = stage.send(&block_of(3, flat(-8.0, 0.0), 2.0), flat(8.0, 0.0));
    stage.run(0.5);
    stage.horde().move_to(&ids[..1], flat(8.0, 0.0)).unwrap();
    stage.horde().move_to(&ids[1..2], flat(0.0, 8.0)).unwrap();
    stage.horde().stop(&[ids[2], ids[2]]);
    stage.run(6.0);
    assert_eq!(
        Vec::from_iter(stage.outcomes.values()),
        [&[Arrived][..], &[Cancelled, Arrived], &[Cancelled]]
    );
    assert!(stage.positions()[0].distance(flat(8.0, 0.0)) < 0.01);
}

#[test]
fn each_of_many_goes_to_a_goal_of_its_own() {
    let mut stage = Stage::new(level(&pillars(), 24.0), RADIUS);
    let mut places = block_of(300, Vec3::ZERO, 2.1);
    places.retain(|place| gridwalk_checks::blocks::room_at(&pillars(), place.xz()) > 0.3);
    let mut goals = places.clone();
    fastrand::Rng::with_seed(5).shuffle(&mut goals);
    places
        .iter()
        .zip(&goals)
        .for_each(|(&from, &to)| _ = stage.send(&[from], to));
    stage.run(30.0);
    assert_eq!(stage.count(Arrived), goals.len());
    assert!(
        stage
            .positions()
            .iter()
            .zip(goals)
            .all(|(at, goal)| at.distance(goal) < 0.1)
    );
    assert_eq!(stage.horde().memory().fields, 0);
}

#[test]
fn a_walled_in_goal_is_approached_unless_the_query_forbids_that() {
    for count in [3, 40] {
        for (allow_partial, outcome) in [(true, Nearest), (false, Unreachable)] {
            let mut stage = Stage::new(walled_yard(), RADIUS);
            let query = Query {
                allow_partial,
                ..Query::default()
            };
            stage
                .horde()
                .set_settings(HordeSettings {
                    query,
                    ..HordeSettings::default()
                })
                .unwrap();
            stage.send(&block_of(count, flat(-12.0, 0.0), 0.7), flat(2.5, 0.5));
            stage.run(20.0);
            assert_eq!(stage.count(outcome), count);
            assert_eq!(
                stage
                    .positions()
                    .iter()
                    .any(|at| at.distance(flat(5.5, 0.5)) < 0.1),
                allow_partial
            );
        }
    }
}

#[test]
fn chasers_wait_at_a_wall_come_in_when_it_opens_and_stop_when_the_target_is_gone() {
    for count in [2, 30] {
        let mut stage = Stage::new(walled_yard(), RADIUS);
        stage.chase(&block_of(count, flat(-12.0, 0.0), 0.7), flat(2.5, 0.5));
        stage.run(12.0);
        assert!(
            stage
                .positions()
                .iter()
                .all(|at| at.abs().max_element() > 4.0 && at.x > 0.0)
        );
        (-1..=1).for_each(|y| {
            stage
                .world
                .grid
                .set_cell_solid(IVec2::new(-4, y), None, false)
                .unwrap()
        });
        stage.run(18.0);
        assert!(
            stage
                .positions()
                .iter()
                .all(|at| at.abs().max_element() < 4.0)
        );
        assert!(stage.outcomes.is_empty());
        stage.player = None;
        stage.tick();
        assert_eq!(stage.count(Unreachable), count);
    }
}

#[test]
fn a_point_that_is_given_anew_in_every_tick_is_kept_up_with() {
    let mut stage = Stage::new(cells(150, |_| 1), RADIUS);
    let ids = stage.send(&block_of(30, flat(-140.0, 0.0), 1.0), flat(140.0, 0.0));
    stage.tracks(4.0, |stage, time| {
        _ = stage.horde().move_to(&ids, flat(140.0, time)).unwrap()
    });
    assert!(stage.positions().iter().all(|at| at.x > -131.0));
}

#[test]
fn an_order_waits_for_the_bake() {
    let mut stage = Stage::new(Grid::default(), RADIUS);
    let ids = stage.send(&[flat(3.0, 3.0)], flat(6.0, 7.0));
    stage.run(1.0);
    assert_eq!(stage.horde().activity(ids[0]), Some(Activity::OffGrid));
    stage
        .world
        .grid
        .load_cells(Rect::new(IVec2::ONE, IVec2::splat(9)), &[1; 81])
        .unwrap();
    stage.run(2.0);
    assert_eq!(stage.count(Arrived), 1);
    assert!(stage.positions()[0].distance(flat(6.0, 7.0)) < 0.01);
}

#[test]
fn the_field_tells_a_script_the_way_and_its_cost() {
    let mut stage = Stage::new(walled_yard(), RADIUS);
    let ids = stage.send(&[flat(9.0, 1.0)], flat(10.5, 0.5));
    stage.tick();
    let gridwalk::World { grid, hordes, .. } = &mut stage.world;
    let mut flow = |id, x, z| {
        hordes
            .get_mut(stage.id)
            .unwrap()
            .flow_at(grid, id, flat(x, z))
    };
    let open = flow(None, 6.5, -12.5).unwrap();
    assert!(open.direction.dot(flat(4.0, 13.0).normalize()) > 0.998);
    assert!((open.cost / 4.0_f32.hypot(13.0) - 1.0).abs() < 0.02);
    let behind = flow(Some(ids[0]), -5.5, 1.5).unwrap();
    assert!(behind.direction.z > 0.7 && (20.0..23.0).contains(&behind.cost));
    assert_eq!((flow(None, 4.5, 0.5), flow(None, 0.5, 0.5)), (None, None));
}

fn wall_with_door() -> Grid {
    cells(24, |cell| u8::from(cell.x != 0 || cell.y == 0))
}

#[test]
fn one_too_large_for_a_door_does_not_end_the_orders_of_those_that_fit() {
    let mut stage = Stage::new(wall_with_door(), RADIUS);
    let giant = stage.send(&[flat(-3.0, 0.5)], flat(12.0, 0.5));
    stage.horde().set_radius(&giant, Some(0.8)).unwrap();
    stage.send(&block_of(30, flat(-12.0, 0.5), 0.7), flat(12.0, 0.5));
    stage.run(40.0);
    assert_eq!((stage.count(Nearest), stage.count(Arrived)), (1, 30));
}

#[test]
fn one_who_stands_in_a_door_is_squeezed_past() {
    for (count, radius) in [(1, 0.25), (1, 0.5), (30, 0.25), (30, 0.5)] {
        let mut stage = Stage::new(wall_with_door(), radius);
        stage.horde().add(&[flat(0.5, 0.5)]).unwrap();
        stage.send(&block_of(count, flat(-8.0, 2.5), 1.2), flat(15.0, 0.5));
        stage.run(80.0);
        assert_eq!(stage.count(Arrived), count, "of radius {radius}");
    }
}

#[test]
fn many_gather_all_round_their_goal() {
    let mut stage = Stage::new(wall_with_door(), RADIUS);
    let goal = flat(8.0, 0.5);
    stage.send(&block_of(200, flat(-12.0, 0.5), 0.7), goal);
    stage.run(90.0);
    assert_eq!(stage.count(Arrived), 200);
    assert!(stage.positions().iter().all(|at| at.distance(goal) < 7.0));
}
