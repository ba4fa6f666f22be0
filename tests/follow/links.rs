//! Jumps, and queues at links.

use glam::{Vec3, Vec3Swizzles};
use gridwalk::follow::{Drive, Event, Outcome, Settings, State};
use gridwalk::grid::{Link, arc_point};

use crate::floors::level;
use crate::scene::{Scene, at, walker};

const RADIUS: f32 = 0.4;
const TOP: f32 = 2.5;

/// A cliff along x = 15, with a link up it at z = 10.
fn cliff(arc_height: f32, width: f32) -> (Scene, Link) {
    let mut scene = level([30, 20], |x, _| vec![if x < 15 { 0.0 } else { TOP }]);
    let link = Link {
        from: at(13.6, 10.2),
        to: Vec3::new(15.7, TOP, 10.2),
        arc_height,
        width,
        ..Link::default()
    };
    scene.world.grid.add_link(link).unwrap();
    (scene, link)
}

fn below(index: usize) -> Vec3 {
    at(
        7.0 - 1.3 * (index / 6) as f32,
        6.1 + 1.4 * (index % 6) as f32,
    )
}

fn above(index: usize) -> Vec3 {
    let place = below(index);
    Vec3::new(30.0 - place.x, TOP, place.z)
}

/// Runs until all have arrived. Returns the most that were on the link at once.
fn run_without_overlap(scene: &mut Scene, seconds: f32) -> usize {
    let mut most = 0;
    scene.finish(seconds, |scene| {
        let count = scene.bodies.len();
        let on_link = (0..count)
            .filter(|&body| scene.agent(body).state() == State::CrossingLink)
            .count();
        most = most.max(on_link);
        for (index, body) in scene.bodies.iter().enumerate() {
            for other in &scene.bodies[..index] {
                let offset = body.feet - other.feet;
                let is_apart = offset.xz().length() > 1.7 * RADIUS || offset.y.abs() > 1.5;
                assert!(
                    is_apart,
                    "{} and {} after {} s",
                    body.feet, other.feet, scene.time
                );
            }
        }
    });
    let results = Vec::from_iter(
        (0..scene.bodies.len()).map(|body| (scene.outcomes(body), scene.bodies[body].feet)),
    );
    assert_eq!(scene.arrivals(), scene.bodies.len(), "{results:?}");
    most
}

#[test]
fn a_jump_follows_its_arc_at_the_pace_of_gravity() {
    for drive in [Drive::Grid, Drive::Physics, Drive::Manual] {
        let (mut scene, link) = cliff(1.2, 0.0);
        scene.send(
            Settings {
                drive,
                ..walker(RADIUS)
            },
            below(0),
            above(0),
        );
        let mut flight = Vec::new();
        scene.finish(10.0, |scene| {
            if scene.agent(0).is_jumping() {
                flight.push(scene.bodies[0].feet);
            }
        });
        assert_eq!(scene.arrivals(), 1);
        for feet in &flight {
            let share = (feet.x - link.from.x) / (link.to.x - link.from.x);
            assert!(feet.distance(arc_point(link.from, link.to, 1.2, share)) < 1e-3);
        }
        let fall = (flight[20].y - 2.0 * flight[10].y + flight[0].y) / (10.0 * scene.delta).powi(2);
        assert!((fall + 9.8).abs() < 0.05, "{fall}");
        let is_of_jump =
            |event: &&Event| matches!(event, Event::JumpStarted { .. } | Event::JumpEnded);
        let events = Vec::from_iter(scene.bodies[0].events.iter().filter(is_of_jump));
        let [&Event::JumpStarted { duration, .. }, Event::JumpEnded] = events[..] else {
            panic!("{events:?}");
        };
        assert!((duration - flight.len() as f32 * scene.delta).abs() < 2.0 * scene.delta);
    }
}

#[test]
fn a_jump_that_the_game_takes_over_never_starts() {
    let (mut scene, link) = cliff(1.2, 0.0);
    scene.send(walker(RADIUS), below(0), above(0));
    while scene.agent(0).state() != State::CrossingLink {
        assert!(scene.time < 5.0);
        scene.tick();
    }
    scene.agent(0).take_over();
    scene.bodies[0].feet = link.to;
    scene.run(0.5);
    scene.agent(0).hand_back();
    scene.finish(5.0, |_| {});
    assert_eq!(scene.arrivals(), 1);
    assert!(!scene.bodies[0].events.contains(&Event::JumpEnded));
}

#[test]
fn a_crowd_queues_for_a_ladder_and_for_a_jump() {
    for arc_height in [0.0, 1.2] {
        let (mut scene, _) = cliff(arc_height, 0.0);
        for index in 0..24 {
            scene.send(walker(RADIUS), below(index), above(23 - index));
        }
        let most = run_without_overlap(&mut scene, 60.0);
        assert_eq!(most > 1, arc_height == 0.0, "only a ladder takes a file");
    }
}

#[test]
fn traffic_from_both_sides_takes_turns() {
    for arc_height in [0.0, 1.2] {
        let (mut scene, _) = cliff(arc_height, 0.0);
        for index in 0..12 {
            scene.send(walker(RADIUS), below(index), above(index + 12));
            scene.send(walker(RADIUS), above(index), below(index + 12));
        }
        run_without_overlap(&mut scene, 80.0);
    }
}

#[test]
fn neither_side_waits_for_all_of_the_other() {
    let (mut scene, _) = cliff(0.0, 0.0);
    for index in 0..24 {
        scene.send(walker(RADIUS), below(index), above(23 - index));
    }
    scene.run(3.0);
    let late = scene.send(walker(RADIUS), Vec3::new(17.5, TOP, 12.5), at(12.0, 2.0));
    while scene.bodies[late].feet.y > 0.0 {
        assert!(scene.time < 20.0);
        scene.tick();
    }
    assert!(
        scene
            .bodies
            .iter()
            .filter(|body| body.feet.y == 0.0)
            .count()
            > 6
    );
}

/// A chasm from x = 12, with a row of stones one cell in size, and the x of its far bank.
fn stepping_stones(count: i32, arc_height: f32) -> (Scene, f32) {
    let far = 14 + 3 * count;
    let mut scene = Scene::generated([far + 12, 20], |x, z| {
        !(12..far).contains(&x) || z == 10 && (x - 11) % 3 == 0
    });
    for hop in 0..=count {
        let x = 11.5 + 3.0 * hop as f32;
        let link = Link {
            from: at(x, 10.5),
            to: at(x + 3.0, 10.5),
            arc_height,
            ..Link::default()
        };
        scene.world.grid.add_link(link).unwrap();
    }
    (scene, far as f32)
}

#[test]
fn a_row_of_stepping_stones_is_taken_one_way_at_a_time() {
    for (count, arc_height, each_side) in [(1, 0.8, 1), (2, 0.8, 1), (4, 0.8, 5), (3, 0.0, 3)] {
        for head_start in [0.0, 0.9, 2.3, 3.7] {
            let (mut scene, far) = stepping_stones(count, arc_height);
            let beyond = |place: Vec3| at(far + 12.0 - place.x, place.z);
            for index in 0..each_side {
                scene.send(walker(RADIUS), below(index), beyond(below(index + 12)));
            }
            scene.run(head_start);
            for index in 0..each_side {
                scene.send(walker(RADIUS), beyond(below(index)), below(index + 12));
            }
            run_without_overlap(&mut scene, 10.0 + 6.0 * (count + each_side as i32) as f32);
        }
    }
}

#[test]
fn a_stream_over_stepping_stones_lets_the_other_side_across() {
    let (mut scene, far) = stepping_stones(3, 0.8);
    for index in 0..24 {
        let goal = below(23 - index);
        scene.send(
            walker(RADIUS),
            below(index),
            at(far + 12.0 - goal.x, goal.z),
        );
    }
    scene.run(3.0);
    let late = scene.send(walker(RADIUS), at(far + 2.5, 13.5), at(9.0, 18.0));
    scene.run(20.0);
    assert_eq!(scene.outcomes(late), [Outcome::Arrived]);
    assert!(scene.arrivals() < 15);
}

#[test]
fn a_wide_link_takes_several_abreast() {
    let time_with = |width: f32| {
        let (mut scene, _) = cliff(1.2, width);
        for index in 0..18 {
            scene.send(walker(RADIUS), below(index), above(17 - index));
        }
        (run_without_overlap(&mut scene, 60.0), scene.time)
    };
    let ((_, in_file), (most, abreast)) = (time_with(0.0), time_with(4.0));
    assert_eq!(most, 4);
    assert!(abreast < 0.6 * in_file, "{abreast} s against {in_file} s");
}

#[test]
fn nobody_lands_on_one_who_stands_at_the_exit() {
    for (arc_height, hold_ground) in [(0.0, false), (0.0, true), (1.2, false), (1.2, true)] {
        let (mut scene, link) = cliff(arc_height, 0.0);
        let mut guard = walker(RADIUS);
        guard.avoidance.hold_ground = hold_ground;
        scene.send(guard, link.to + Vec3::X, link.to);
        scene.send(walker(RADIUS), below(2), above(2));
        run_without_overlap(&mut scene, 10.0);
        assert_eq!(scene.bodies[0].feet.distance(link.to) < 0.01, hold_ground);
    }
}

#[test]
fn those_who_avoid_nobody_do_not_queue() {
    let (mut scene, _) = cliff(1.2, 0.0);
    let mut ghost = walker(RADIUS);
    ghost.avoidance.enabled = false;
    for index in 0..12 {
        scene.send(ghost.clone(), below(index), above(index));
    }
    scene.finish(7.0, |_| {});
    assert_eq!(scene.arrivals(), 12);
}

#[test]
fn a_body_that_is_never_handed_back_does_not_close_the_link() {
    let (mut scene, _) = cliff(0.0, 0.0);
    scene.send(walker(RADIUS), below(0), above(0));
    while scene.bodies[0].feet.y < 1.0 {
        assert!(scene.time < 5.0);
        scene.tick();
    }
    scene.agent(0).take_over();
    scene.send(walker(RADIUS), above(3), below(3));
    scene.run(5.0);
    assert_eq!(scene.agent(1).state(), State::WaitingForLink);
    scene.run(25.0);
    assert_eq!(scene.outcomes(1), [Outcome::Arrived]);
}
