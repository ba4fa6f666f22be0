//! Going after something that moves.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use gridwalk::follow::{Outcome, Settings, State, TargetShape};

use crate::scene::{Scene, at, walker};

/// Chases a target that is at `place(time)`.
fn chase(scene: &mut Scene, seconds: f32, place: impl Fn(f32) -> Vec3) {
    scene
        .agent(0)
        .chase(place(0.0), TargetShape::round(0.3, 1.8));
    scene.finish(seconds, |scene| {
        scene.assert_clear_of_walls();
        let (target, delta) = (place(scene.time), scene.delta);
        scene.agent(0).observe_target(Some(target), delta);
    });
}

#[test]
fn it_catches_a_target_that_flees_almost_as_fast() {
    let mut scene = Scene::open(80);
    scene.add(walker(0.3), at(1.0, 5.0));
    chase(&mut scene, 12.0, |time| at(4.0 + 3.6 * time, 5.0));
    assert_eq!(scene.outcomes(0), [Outcome::Arrived]);
}

#[test]
fn leading_a_crossing_target_catches_it_sooner() {
    let [trailing, leading] = [0.0, 5.0].map(|chase_lead| {
        let mut scene = Scene::open(80);
        scene.add(
            Settings {
                chase_lead,
                ..walker(0.3)
            },
            at(10.0, 1.0),
        );
        chase(&mut scene, 20.0, |time| at(2.0 + 3.0 * time, 15.0));
        assert_eq!(scene.outcomes(0), [Outcome::Arrived]);
        scene.time
    });
    assert!(leading < trailing * 0.85, "{leading} and {trailing}");
}

#[test]
fn a_target_that_stays_within_the_threshold_causes_no_search() {
    let mut scene = Scene::open(40);
    scene.add(walker(0.3), at(1.0, 5.0));
    chase(&mut scene, 5.0, |time| {
        at(38.0, 5.0 + 0.9 * (3.0 * time).sin())
    });
    assert_eq!(scene.paths_taken(0), 1);
}

#[test]
fn a_target_behind_a_wall_is_not_caught_through_it() {
    let mut scene = Scene::drawn(&["..#..", "..#..", "..#..", "..#..", "..#..", "....."]);
    scene.add(
        Settings {
            stopping_distance: 2.5,
            ..walker(0.3)
        },
        at(1.5, 0.5),
    );
    chase(&mut scene, 10.0, |_| at(3.5, 0.5));
    assert_eq!(scene.outcomes(0), [Outcome::Arrived]);
    assert!(scene.bodies[0].feet.x > 3.0);
}

#[test]
fn a_companion_waits_follows_again_and_ends_when_its_target_is_gone() {
    let mut scene = Scene::open(40);
    scene.add(
        Settings {
            finish_chase: false,
            stopping_distance: 2.0,
            ..walker(0.3)
        },
        at(1.0, 5.0),
    );
    chase(&mut scene, 20.0, |time| {
        at(10.0 + 2.0 * (time - 8.0).clamp(0.0, 6.0), 5.0)
    });
    assert_eq!(
        (scene.agent(0).state(), scene.outcomes(0)),
        (State::AtTarget, vec![])
    );
    assert!(
        (scene.bodies[0].feet.x - 20.0).abs() < 0.3,
        "{}",
        scene.bodies[0].feet
    );
    scene.agent(0).observe_target(None, 0.1);
    scene.tick();
    assert_eq!(scene.outcomes(0), [Outcome::Unreachable]);
}

fn endless(settings: Settings) -> Settings {
    Settings {
        finish_chase: false,
        ..settings
    }
}

fn archer(chase_min_range: f32, chase_range: f32) -> Settings {
    Settings {
        chase_range,
        chase_min_range,
        ..walker(0.3)
    }
}

/// Everybody goes after a still target.
fn besiege(scene: &mut Scene, target: Vec3, shape: &TargetShape) {
    (0..scene.bodies.len()).for_each(|body| scene.agent(body).chase(target, shape.clone()));
}

#[test]
fn a_chase_ends_with_the_two_touching() {
    for radius in [0.1, 0.3, 1.0] {
        let mut scene = Scene::open(20);
        scene.add(walker(radius), at(2.3, 3.1));
        chase(&mut scene, 10.0, |_| at(15.0, 12.0));
        scene.run(0.5);
        let gap = scene.bodies[0].feet.distance(at(15.0, 12.0)) - radius - 0.3;
        assert_eq!(scene.outcomes(0), [Outcome::Arrived]);
        assert!((0.0..radius * 0.03).contains(&gap), "{radius}: {gap}");
    }
}

#[test]
fn a_long_target_is_caught_at_its_near_side_however_it_is_turned() {
    for angle in [0.0, 0.6, 1.57, 4.0] {
        let (turn, centre) = (Vec2::from_angle(angle), at(20.0, 20.0));
        let mut shape = TargetShape::default();
        shape.add_part(
            &[[-1.0, -6.0], [1.0, -6.0], [1.0, 6.0], [-1.0, 6.0]].map(Vec2::from),
            0.0,
        );
        let mut scene = Scene::open(40);
        let start = turn.rotate(Vec2::new(-13.0, 4.0));
        scene.add(walker(0.3), centre + at(start.x, start.y));
        besiege(&mut scene, centre, &shape);
        scene.agent(0).observe_target_turn(turn);
        scene.finish(10.0, |_| {});
        let end = (scene.bodies[0].feet - centre).xz();
        assert_eq!(scene.outcomes(0), [Outcome::Arrived]);
        assert!(
            end.distance(turn.rotate(Vec2::new(-1.3, 4.0))) < 0.05,
            "{angle}: {end}"
        );
    }
}

#[test]
fn a_companion_keeps_a_slow_leaders_pace() {
    for (pace, stopping_distance) in [(0.5, 2.0), (1.5, 2.0), (3.5, 2.0), (1.5, 0.0)] {
        let mut scene = Scene::open(60);
        scene.add(
            endless(Settings {
                stopping_distance,
                ..walker(0.3)
            }),
            at(1.0, 5.0),
        );
        let place = |time: f32| at(4.0 + pace * time, 5.0);
        scene
            .agent(0)
            .chase(place(0.0), TargetShape::round(0.3, 1.8));
        scene.finish(12.0, |scene| {
            let (target, delta) = (place(scene.time), scene.delta);
            scene.agent(0).observe_target(Some(target), delta);
            let speed = scene.agent(0).velocity().length();
            assert!(
                scene.time < 8.0 || (speed - pace).abs() < 0.05,
                "{speed} behind {pace}"
            );
        });
    }
}

#[test]
fn an_archer_stops_on_its_own_bank_but_goes_round_a_wall() {
    for is_wall in [false, true] {
        let mut scene = Scene::generated([30, 30], |x, y| !is_wall || x != 15 || y > 26);
        scene.world.grid.set_terrain_cost(2, f32::INFINITY).unwrap();
        for y in (0..27).filter(|_| !is_wall) {
            scene
                .world
                .grid
                .set_cell_terrain(IVec2::new(15, y), None, 2)
                .unwrap();
        }
        scene.add(archer(0.0, 6.0), at(2.0, 4.0));
        chase(&mut scene, 30.0, |_| at(18.0, 4.0));
        let end = scene.bodies[0].feet;
        assert_eq!(scene.outcomes(0), [Outcome::Arrived]);
        assert!((6.2..6.65).contains(&end.distance(at(18.0, 4.0))), "{end}");
        assert!(
            if is_wall {
                end.x > 16.0
            } else {
                (end.z - 4.0).abs() < 1.0
            },
            "{end}"
        );
    }
}

#[test]
fn an_archer_backs_off_until_it_is_cornered() {
    let mut scene = Scene::open(40);
    scene.add(endless(archer(3.0, 6.0)), at(10.0, 20.0));
    chase(&mut scene, 10.0, |time| at(5.0 + 2.0 * time.min(8.0), 20.0));
    let gap = scene.bodies[0].feet.distance(at(21.0, 20.0)) - 0.6;
    assert!((3.0..4.0).contains(&gap), "{gap}");
    assert_eq!(scene.agent(0).state(), State::AtTarget);

    let mut scene = Scene::drawn(&["......"]);
    scene.add(archer(3.0, 6.0), at(4.5, 0.5));
    chase(&mut scene, 5.0, |_| at(3.5, 0.5));
    assert_eq!(scene.outcomes(0), [Outcome::Nearest]);
    assert!(scene.bodies[0].feet.x > 5.3);
}

#[test]
fn attackers_from_one_side_surround_their_target_at_their_range() {
    for finish_chase in [false, true] {
        let (mut scene, target) = (Scene::open(40), at(20.0, 20.0));
        for body in 0..8 {
            scene.add(
                Settings {
                    finish_chase,
                    ..archer(0.0, 1.4)
                },
                at(18.5 + (body % 4) as f32, 29.0 + (body / 4) as f32),
            );
        }
        besiege(&mut scene, target, &TargetShape::round(0.3, 1.8));
        scene.run(10.0);
        let mut bearings = Vec::from_iter(
            scene
                .bodies
                .iter()
                .map(|body| (body.feet - target).xz().to_angle()),
        );
        bearings.sort_by(f32::total_cmp);
        bearings.push(bearings[0] + std::f32::consts::TAU);
        let widest = bearings
            .windows(2)
            .map(|pair| pair[1] - pair[0])
            .fold(0.0, f32::max);
        assert!(widest < 1.7, "{bearings:?}");
        for body in &scene.bodies {
            assert!(
                (1.6..2.05).contains(&body.feet.distance(target)),
                "{}",
                body.feet
            );
        }
    }
}

#[test]
fn a_horde_comes_to_rest_and_leaves_its_target_where_it_stands() {
    let (mut scene, target) = (Scene::open(60), at(30.0, 30.0));
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..200 {
        let offset =
            Vec2::from_angle(random.f32() * std::f32::consts::TAU) * (3.0 + 12.0 * random.f32());
        scene.add(endless(walker(0.3)), target + at(offset.x, offset.y));
    }
    besiege(&mut scene, target, &TargetShape::round(0.3, 1.8));
    let player = scene.add(walker(0.3), target);
    scene.run(12.0);
    let places = Vec::from_iter(scene.bodies.iter().map(|body| body.feet));
    scene.run(3.0);
    assert!(scene.bodies.iter().map(|body| body.feet).eq(places));
    assert_eq!(scene.bodies[player].feet, target);
    assert!(
        scene
            .bodies
            .iter()
            .all(|body| body.feet.distance(target) < 8.5)
    );
}

#[test]
fn no_attacker_gives_up_while_the_ring_has_room() {
    let mut random = fastrand::Rng::with_seed(2);
    for round in 0..60 {
        let (mut scene, target) = (Scene::open(40), at(22.0, 20.0));
        let (count, range) = [(8, 1.0), (5, 0.0), (12, 2.0)][round % 3];
        for body in 0..count {
            scene.add(
                archer(0.0, range),
                at(12.0 + random.f32(), 16.5 + body as f32),
            );
        }
        besiege(&mut scene, target, &TargetShape::round(0.3, 1.8));
        scene.add(walker(0.3), target);
        scene.finish(20.0, |_| {});
        assert_eq!(
            scene.arrivals(),
            count,
            "round {round}: {:.2?}",
            Vec::from_iter(
                scene
                    .bodies
                    .iter()
                    .map(|b| (b.feet - target).xz().to_array())
            )
        );
    }
}

#[test]
fn a_horde_closes_round_its_target_on_all_sides() {
    let (mut scene, target) = (Scene::open(40), at(25.0, 20.0));
    for body in 0..30 {
        scene.add(
            endless(walker(0.3)),
            at(18.0 - (body / 4) as f32, 18.5 + (body % 4) as f32),
        );
    }
    besiege(&mut scene, target, &TargetShape::round(0.3, 1.8));
    scene.run(15.0);
    let beyond = scene
        .bodies
        .iter()
        .filter(|body| body.feet.x > target.x)
        .count();
    assert!(beyond >= 9, "{beyond}");
    assert!(
        scene
            .bodies
            .iter()
            .all(|body| body.feet.distance(target) < 3.0)
    );
    let touching = (0..30)
        .filter(|&body| scene.agent(body).is_target_in_range())
        .count();
    assert!((4..=7).contains(&touching), "{touching}");
}

#[test]
fn an_archer_in_a_doorway_lets_a_swordsman_through() {
    let mut scene = Scene::generated([30, 30], |x, y| x != 15 || y == 15);
    scene.add(endless(archer(0.0, 4.0)), at(12.0, 15.5));
    scene.add(walker(0.3), at(5.0, 16.0));
    besiege(&mut scene, at(20.0, 15.5), &TargetShape::round(0.3, 1.8));
    scene.run(10.0);
    assert_eq!(scene.outcomes(1), [Outcome::Arrived]);
    assert!(scene.agent(0).is_target_in_range());
}

#[test]
fn archers_walk_along_their_bank_into_range() {
    let mut scene = Scene::open(60);
    scene.world.grid.set_terrain_cost(2, f32::INFINITY).unwrap();
    for (x, y) in (20..23).flat_map(|x| (5..60).map(move |y| (x, y))) {
        scene
            .world
            .grid
            .set_cell_terrain(IVec2::new(x, y), None, 2)
            .unwrap();
    }
    (0..4).for_each(|body| _ = scene.add(endless(archer(0.0, 7.0)), at(18.5, 22.0 + body as f32)));
    besiege(&mut scene, at(25.0, 36.0), &TargetShape::round(0.3, 1.8));
    scene.run(8.0);
    for body in 0..4 {
        assert!(
            scene.agent(body).is_target_in_range() && scene.bodies[body].feet.x < 20.0,
            "{body}"
        );
    }
}

#[test]
fn a_door_that_opens_is_taken_before_the_end_of_a_partial_path() {
    let is_room_wall = |x, y| {
        (x == 18 && (26..35).contains(&y)) || ((10..18).contains(&x) && (y == 26 || y == 34))
    };
    let mut scene = Scene::generated([40, 60], |x, y| (x != 10 || y < 3) && !is_room_wall(x, y));
    scene.add(walker(0.3), at(8.0, 30.5));
    besiege(&mut scene, at(16.5, 30.5), &TargetShape::round(0.3, 1.8));
    scene.run(0.5);
    scene.set_solid(10, 30, false);
    scene.run(5.0);
    assert_eq!(scene.outcomes(0), [Outcome::Arrived]);
}
