//! Impulses, holds, queues, flight and terrain.

use glam::{IVec2, Vec2, Vec3};
use gridwalk::follow::{Drive, Outcome, PathSource, Settings, State};

use crate::scene::{Scene, at, walker};

#[test]
fn an_impulse_carries_as_far_at_any_tick_rate_and_never_through_a_wall() {
    for rate in [15.0, 60.0, 240.0] {
        let mut scene = Scene::generated([20, 20], |x, _| x != 10);
        scene.delta = 1.0 / rate;
        for (z, speed) in [(5.0, 10.0), (15.0, 400.0)] {
            let body = scene.add(walker(0.3), at(2.0, z));
            scene.agent(body).add_impulse(Vec3::X * speed);
        }
        scene.run(3.0);
        scene.assert_clear_of_walls();
        let [near, far] = [0, 1].map(|body| scene.bodies[body].feet.x);
        assert!(
            (near - 4.0).abs() < 0.02 && (9.6..9.72).contains(&far),
            "{rate}: {near} {far}"
        );
    }
}

#[test]
fn an_order_outlasts_knock_backs_and_a_long_hold() {
    let mut scene = Scene::open(20);
    scene.send(walker(0.3), at(8.0, 5.0), at(18.0, 5.0));
    for _hit in 0..10 {
        scene.agent(0).add_impulse(at(-10.0, 1.0));
        scene.run(0.5);
    }
    scene.agent(0).hold(10.0);
    scene.run(2.0);
    let place = scene.bodies[0].feet;
    scene.run(7.9);
    assert_eq!(
        (scene.agent(0).state(), scene.bodies[0].feet),
        (State::Held, place)
    );
    scene.finish(5.0, |_| {});
    assert_eq!(scene.outcomes(0), [Outcome::Arrived]);
}

#[test]
fn queued_moves_run_into_each_other_and_each_reports_once() {
    let mut scene = Scene::generated([30, 30], |x, y| x != 22 || y > 12);
    scene.add(walker(0.3), at(2.0, 5.0));
    let points = [at(8.0, 5.0), at(14.0, 6.0), at(19.0, 9.0), at(27.0, 9.0)];
    points
        .into_iter()
        .for_each(|point| scene.agent(0).queue_move(point));
    scene.finish(12.0, |scene| {
        scene.assert_clear_of_walls();
        let is_under_way = scene.time > 0.3 && scene.bodies[0].feet.x < 18.0;
        assert!(
            !is_under_way || scene.agent(0).velocity().length() > 3.5,
            "{}",
            scene.bodies[0].feet
        );
    });
    assert_eq!(scene.outcomes(0), [Outcome::Arrived; 4]);
    assert!(scene.bodies[0].feet.distance(points[3]) < 0.01);

    points
        .into_iter()
        .for_each(|point| scene.agent(0).queue_move(point));
    scene.agent(0).stop();
    scene.tick();
    assert_eq!(scene.outcomes(0)[4..], [Outcome::Cancelled; 4]);
}

#[test]
fn a_flyer_goes_straight_over_walls_and_straight_up() {
    for drive in [Drive::Grid, Drive::Physics] {
        let mut scene = Scene::generated([20, 20], |x, _| x != 10);
        scene.add(
            Settings {
                source: PathSource::Direct,
                drive,
                ..walker(0.3)
            },
            at(2.0, 5.0),
        );
        for goal in [
            Vec3::new(16.0, 6.0, 9.0),
            Vec3::new(16.0, 1.0, 9.0),
            Vec3::new(-5.0, -3.0, 0.0),
        ] {
            let (start, began) = (scene.bodies[0].feet, scene.time);
            scene.agent(0).move_to(goal);
            scene.finish(10.0, |scene| {
                let off_line = (scene.bodies[0].feet - start).reject_from(goal - start);
                assert!(off_line.length() < 0.2 && scene.agent(0).velocity().length() < 4.05);
            });
            assert!(scene.bodies[0].feet.distance(goal) < 0.01);
            assert!(scene.time - began < start.distance(goal) / 4.0 + 0.4);
        }
        assert_eq!(scene.outcomes(0), [Outcome::Arrived; 3]);
    }
}

#[test]
fn terrain_changes_the_speed_only_when_asked_to() {
    for (terrain_affects_speed, own_cost, speed) in [
        (false, None, 4.0),
        (true, None, 1.0),
        (true, Some(0.5), 8.0),
    ] {
        let mut scene = Scene::drawn(&[&".".repeat(40)]);
        scene.world.grid.set_terrain_cost(2, 4.0).unwrap();
        (0..40).for_each(|x| {
            scene
                .world
                .grid
                .set_cell_terrain(IVec2::new(x, 0), None, 2)
                .unwrap()
        });
        let mut settings = Settings {
            terrain_affects_speed,
            ..walker(0.3)
        };
        settings
            .query
            .terrain_costs
            .extend(own_cost.map(|cost| (2, cost)));
        scene.send(settings, at(0.5, 0.5), at(39.5, 0.5));
        scene.run(2.0);
        assert!((scene.agent(0).velocity().x - speed).abs() < 0.01);
    }
}

#[test]
fn a_body_in_the_air_gets_no_verdict_until_it_lands() {
    let mut scene = Scene::open(10);
    scene.send(walker(0.3), at(2.0, 5.0), at(3.0, 5.0));
    scene.agent(0).set_landed(false);
    scene.run(5.0);
    assert_eq!(scene.outcomes(0), []);
    scene.agent(0).set_landed(true);
    scene.tick();
    assert_eq!(scene.outcomes(0), [Outcome::Arrived]);
}

#[test]
fn a_guarded_stick_stops_at_the_edge_and_slides_along_it() {
    let mut scene = Scene::open(20);
    scene.add(
        Settings {
            drive: Drive::Physics,
            guards_ledges: true,
            ..walker(0.3)
        },
        at(15.0, 2.0),
    );
    scene.agent(0).set_stick(Some(Vec2::new(0.8, 0.6)));
    scene.run(4.0);
    let end = scene.bodies[0].feet;
    assert!((19.6..19.9).contains(&end.x) && end.z > 10.0, "{end}");
}
