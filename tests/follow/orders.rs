//! Each order finishes exactly once, with its reason.

use glam::IVec2;
use gridwalk::follow::{AgentPath, Event, Outcome, PathSource, Settings, State};
use gridwalk::grid::Rect;

use crate::scene::{Scene, at, walker};

#[test]
fn an_order_waits_for_the_grid() {
    let mut scene = Scene::without_ground();
    scene.send(walker(0.3), at(1.0, 1.0), at(6.0, 6.0));
    scene.run(10.0);
    assert_eq!(
        (scene.agent(0).state(), scene.outcomes(0)),
        (State::WaitingForGrid, vec![])
    );
    scene
        .world
        .grid
        .load_cells(Rect::new(IVec2::ZERO, IVec2::splat(8)), &[1; 64])
        .unwrap();
    scene.finish_cleanly(5.0);
    assert_eq!(
        (scene.agent(0).state(), scene.outcomes(0)),
        (State::Idle, vec![Outcome::Arrived])
    );
}

#[test]
fn a_walled_off_goal_is_neared_or_refused() {
    for (allow_partial, outcome, x) in [
        (true, Outcome::Nearest, 3.5),
        (false, Outcome::Unreachable, 0.5),
    ] {
        let mut scene = Scene::drawn(&["....#.."]);
        let mut settings = walker(0.3);
        settings.query.allow_partial = allow_partial;
        scene.send(settings, at(0.5, 0.5), at(6.5, 0.5));
        scene.finish_cleanly(5.0);
        assert_eq!(scene.outcomes(0), [outcome]);
        assert!(scene.bodies[0].feet.distance(at(x, 0.5)) < 0.01);
    }
}

#[test]
fn a_goal_underfoot_is_reached_at_once() {
    let mut scene = Scene::open(4);
    scene.send(walker(0.3), at(1.2, 1.2), at(1.2, 1.2));
    scene.run(0.1);
    assert_eq!(scene.outcomes(0), [Outcome::Arrived]);
}

#[test]
fn given_points_need_no_grid_and_report_each_waypoint() {
    let mut scene = Scene::without_ground();
    let points = [
        at(3.0, 0.0),
        at(3.0, 3.0),
        at(3.0, 3.0),
        at(3.0, 0.5),
        at(0.0, 0.0),
    ];
    scene.add(walker(0.3), at(0.0, 0.0));
    scene.agent(0).follow_points(&points);
    scene.finish(10.0, |_| {});
    let reached = scene.bodies[0]
        .events
        .iter()
        .filter_map(|event| match *event {
            Event::WaypointReached { index, point } => Some((index, point)),
            _ => None,
        });
    assert!(reached.eq(points[..4].iter().copied().enumerate()));
    assert_eq!(scene.outcomes(0), [Outcome::Arrived]);
    assert!(
        scene.time > 3.0,
        "a loop is walked, although it ends where it starts"
    );
}

#[test]
fn the_caller_can_supply_paths() {
    let mut scene = Scene::without_ground();
    scene.send(
        Settings {
            source: PathSource::Caller,
            ..walker(0.3)
        },
        at(0.0, 0.0),
        at(4.0, 0.0),
    );
    let (from, to) = scene.agent(0).wanted_path().unwrap();
    assert_eq!(scene.agent(0).wanted_path(), None);
    let points = vec![from, at(2.0, 2.0), to];
    scene.agent(0).take_path(AgentPath {
        points,
        ..AgentPath::default()
    });
    scene.finish(5.0, |_| {});
    assert_eq!(scene.outcomes(0), [Outcome::Arrived]);
}

#[test]
fn an_order_on_every_tick_still_gets_there_when_paths_are_slow() {
    let mut scene = Scene::drawn(&["....#....", "....#....", "........."]);
    scene.world.requests.delivery_ticks = 5;
    scene.add(walker(0.3), at(0.5, 0.5));
    for _ in 0..240 {
        scene.agent(0).move_to(at(8.5, 0.5));
        scene.tick();
        assert!(scene.world.requests.len() <= 1);
    }
    assert!(
        scene.bodies[0].feet.distance(at(8.5, 0.5)) < 0.01,
        "{}",
        scene.bodies[0].feet
    );
    assert_eq!(scene.outcomes(0), [Outcome::Cancelled; 239]);
}

#[test]
fn a_newer_order_withdraws_the_older_request() {
    let mut scene = Scene::open(20);
    scene.world.requests.delivery_ticks = 10;
    scene.send(walker(0.3), at(10.0, 10.0), at(19.0, 10.0));
    scene.tick();
    scene.agent(0).move_to(at(1.0, 10.0));
    scene.finish(5.0, |scene| {
        assert!(scene.bodies[0].feet.x <= 10.0 && scene.world.requests.len() <= 1)
    });
    assert_eq!(
        (scene.outcomes(0), scene.paths_taken(0)),
        (vec![Outcome::Cancelled, Outcome::Arrived], 1)
    );
}

#[test]
fn random_orders_and_edits_give_one_finish_each_and_bury_nobody() {
    for seed in 0..12 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut scene = Scene::generated([24, 24], |x, y| x % 6 != 3 || y % 6 < 2);
        scene.world.requests.delivery_ticks = 1 + seed as u32 % 4;
        let mut orders = [0; 20];
        for body in 0..orders.len() {
            scene.add(walker(0.2 + 0.2 * random.f32()), at(0.5 + body as f32, 0.5));
        }
        for _ in 0..1500 {
            let (body, point) = (
                random.usize(..orders.len()),
                at(random.f32() * 26.0 - 1.0, random.f32() * 24.0),
            );
            let kind = random.u8(..40);
            orders[body] += usize::from(kind < 6 || kind == 12);
            match kind {
                0..=3 => scene.agent(body).move_to(point),
                4 => scene
                    .agent(body)
                    .chase(point, gridwalk::follow::TargetShape::round(0.3, 1.8)),
                5 => scene.agent(body).follow_points(&[point]),
                6 => scene.agent(body).stop(),
                7 => scene.agent(body).replan(),
                8 => scene.bodies[body].feet = at(point.x.clamp(0.1, 23.9), point.z),
                9..=11 => {
                    scene.set_solid(random.i32(0..24), random.i32(0..24), random.u8(..3) == 0)
                }
                12 => scene.agent(body).queue_move(point),
                13 => scene.agent(body).hold(random.f32()),
                14 => scene.agent(body).add_impulse(point - 12.0),
                _ => {}
            }
            scene.tick();
        }
        scene.finish(200.0, |_| {});
        scene.run(1.0);
        for (body, orders) in orders.into_iter().enumerate() {
            assert_eq!(
                scene.outcomes(body).len(),
                orders,
                "seed {seed}: {:?}",
                (
                    scene.agent(body).state(),
                    scene.bodies[body].feet,
                    scene.agent(body).goal(),
                    scene.agent(body).path_left().to_vec()
                )
            );
            let cell = scene.world.grid.frame().cell_at(scene.bodies[body].feet);
            assert!(
                !scene.world.grid.is_cell_solid(cell, None),
                "seed {seed}: {cell}"
            );
        }
    }
}
