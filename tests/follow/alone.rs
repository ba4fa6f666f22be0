//! How one body moves.

use glam::{Vec2, Vec3, Vec3Swizzles};
use gridwalk::follow::{Drive, Event, Gait, Outcome, Settings, State, turn};
use gridwalk::search::Smoothing;

use crate::scene::{Scene, at, walker};

const ZIGZAG: [&str; 7] = [
    "...#.......#...",
    "...#.......#...",
    "...#...#...#...",
    "...#...#...#...",
    "...#...#...#...",
    ".......#.......",
    ".......#.......",
];

/// Every pairing of tick rate, speed, acceleration and world unit.
fn paces() -> impl Iterator<Item = (f32, f32, Settings)> {
    let rates = [15.0, 60.0, 240.0].into_iter();
    let speeds = rates.flat_map(|rate| [0.7, 4.0, 15.0, 120.0].map(|speed| (rate, speed)));
    let all =
        speeds.flat_map(|(rate, speed)| [0.0, 2.0, 30.0, 900.0].map(|push| (rate, speed, push)));
    all.flat_map(|(rate, speed, acceleration)| {
        [(1.0, Drive::Grid), (32.0, Drive::Physics)].map(|(metre, drive)| {
            let settings = Settings {
                speed: speed * metre,
                acceleration: acceleration * metre,
                radius: 0.3 * metre,
                drive,
                ..Settings::at_scale(metre)
            };
            (1.0 / rate, metre, settings)
        })
    })
}

#[test]
fn it_comes_to_rest_on_the_goal_with_no_overshoot() {
    for (delta, metre, settings) in paces() {
        let mut scene = Scene::open(20).with_cells_of(metre);
        scene.delta = delta;
        let (start, goal) = (at(1.3, 2.1) * metre, at(17.2, 9.9) * metre);
        scene.send(settings.clone(), start, goal);
        let (mut left, mut speed) = (start.distance(goal), 0.0);
        scene.finish(60.0, |scene| {
            let now = (goal - scene.bodies[0].feet).dot((goal - start).normalize());
            assert!(
                (-1e-4 * metre..=left + 1e-5 * metre).contains(&now),
                "{now} after {left}: {settings:?}"
            );
            let pace = scene.agent(0).velocity().length();
            let noise = 1e-5 * metre / delta;
            assert!(pace <= settings.speed + noise);
            assert!(
                settings.acceleration == 0.0
                    || pace - speed <= settings.acceleration * delta + 2.0 * noise
            );
            (left, speed) = (now, pace);
        });
        assert_eq!(
            scene.outcomes(0),
            [Outcome::Arrived],
            "{delta} {settings:?}"
        );
        let rest = scene.bodies[0].feet;
        assert!(rest.distance(goal) < 0.005 * metre);
        scene.run(0.5);
        assert_eq!(scene.bodies[0].feet, rest);
    }
}

#[test]
fn it_takes_corners_at_any_pace() {
    let smoothings = [
        Smoothing::None,
        Smoothing::LineOfSight,
        Smoothing::Funnel,
        Smoothing::Curve,
    ];
    for (delta, metre, mut settings) in paces() {
        for smoothing in smoothings {
            settings.query.smoothing = smoothing;
            let mut scene = Scene::drawn(&ZIGZAG).with_cells_of(metre);
            scene.delta = delta;
            scene.send(
                settings.clone(),
                at(1.0, 0.5) * metre,
                at(13.5, 0.5) * metre,
            );
            scene.run(2.0 * delta);
            let (length, mut walked) = (scene.agent(0).distance_left() / metre, 0.0);
            scene.finish(90.0, |scene| {
                scene.assert_clear_of_walls();
                walked += scene.agent(0).velocity().length() * delta / metre;
            });
            assert_eq!(
                scene.outcomes(0),
                [Outcome::Arrived],
                "{delta} {settings:?}"
            );
            // A stride longer than a whole bend may land out of sight of the next point.
            let leaps = settings.speed * delta > 4.0 * metre;
            assert!(
                scene.paths_taken(0) <= 1 + usize::from(leaps),
                "{delta} {settings:?}"
            );
            assert!(
                walked < length * 1.1,
                "{walked} of {length}: {delta} {settings:?}"
            );
        }
    }
}

#[test]
fn it_passes_a_gap_of_exactly_its_width() {
    let mut scene = Scene::drawn(&["...#...", "...#...", ".......", "...#...", "...#..."]);
    scene.send(walker(0.5), at(0.5, 0.5), at(6.5, 4.5));
    scene.finish_cleanly(5.0);
    assert_eq!(scene.outcomes(0), [Outcome::Arrived]);
}

#[test]
fn it_stops_short_by_the_stopping_distance() {
    let mut scene = Scene::open(20);
    let settings = Settings {
        stopping_distance: 3.0,
        ..walker(0.3)
    };
    scene.send(settings, at(1.0, 5.0), at(15.0, 5.0));
    scene.finish_cleanly(10.0);
    scene.run(1.0);
    assert_eq!(scene.outcomes(0), [Outcome::Arrived]);
    assert!(
        scene.bodies[0].feet.distance(at(12.0, 5.0)) < 0.02,
        "{}",
        scene.bodies[0].feet
    );
}

#[test]
fn it_never_circles_a_goal_beside_it() {
    let mut scene = Scene::open(60);
    scene.send(
        Settings {
            acceleration: 2.0,
            speed: 8.0,
            ..walker(0.3)
        },
        at(1.0, 30.0),
        at(59.0, 30.0),
    );
    scene.run(4.0);
    let beside = scene.bodies[0].feet + at(0.0, 1.0);
    scene.agent(0).move_to(beside);
    scene.finish_cleanly(12.0);
    assert_eq!(scene.outcomes(0), [Outcome::Cancelled, Outcome::Arrived]);
}

#[test]
fn a_steered_body_moves_at_the_exact_angle_at_once_and_slides_on_walls() {
    let mut scene = Scene::open(10);
    scene.send(walker(0.3), at(5.0, 5.0), at(9.0, 5.0));
    scene.run(0.3);
    for angle in [2.0, -1.1, 0.3] {
        let before = scene.bodies[0].feet;
        scene.agent(0).steer(Some(Vec2::from_angle(angle) * 4.0));
        scene.tick();
        assert!(((scene.bodies[0].feet - before).xz().to_angle() - angle).abs() < 1e-3);
    }
    assert_eq!(
        (scene.outcomes(0), scene.agent(0).state()),
        (vec![Outcome::Cancelled], State::Steering)
    );
    for _ in 0..600 {
        scene.tick();
        scene.assert_clear_of_walls();
    }
    assert!(
        scene.bodies[0].feet.distance(at(9.7, 9.7)) < 0.02,
        "{}",
        scene.bodies[0].feet
    );
}

#[test]
fn the_gait_follows_the_pace_and_does_not_flicker() {
    let mut scene = Scene::open(20);
    scene.send(walker(0.3), at(1.0, 1.0), at(15.0, 1.0));
    scene.run(6.0);
    let gaits: Vec<_> = scene.bodies[0]
        .events
        .iter()
        .filter(|event| matches!(event, Event::GaitChanged(_)))
        .copied()
        .collect();
    assert_eq!(
        gaits,
        [Gait::Walk, Gait::Run, Gait::Walk, Gait::Idle].map(Event::GaitChanged)
    );
    assert_eq!(
        [2.7, 3.1].map(|speed| Gait::Run.at(speed, 0.3, 3.0)),
        [Gait::Run; 2]
    );
    assert_eq!(
        [2.7, 0.27].map(|speed| Gait::Walk.at(speed, 0.3, 3.0)),
        [Gait::Walk; 2]
    );
}

#[test]
fn turning_is_limited_takes_the_short_way_and_never_overshoots() {
    for delta in [1.0 / 15.0, 1.0 / 240.0] {
        let (mut front, target) = (Vec2::from_angle(2.5), Vec2::from_angle(-2.0));
        for _ in 0..(2.0 / delta) as u32 {
            let angle = turn(front, target, 6.0, delta);
            assert!((0.0..=6.0 * delta).contains(&angle));
            front = front.rotate(Vec2::from_angle(angle));
        }
        assert!(front.distance(target) < 0.01);
    }
}

#[test]
fn a_body_that_cannot_move_tries_both_sides_and_then_says_so() {
    let mut scene = Scene::open(20);
    let start = at(5.0, 5.0);
    scene.send(
        Settings {
            drive: Drive::Physics,
            ..walker(0.3)
        },
        start,
        at(15.0, 5.0),
    );
    let (mut sideways, mut recovered) = ((0.0f32, 0.0f32), false);
    scene.finish(10.0, |scene| {
        scene.bodies[0].feet = start;
        let aside = scene.agent(0).velocity().z;
        sideways = (sideways.0.min(aside), sideways.1.max(aside));
        recovered |= scene.agent(0).state() == State::Recovering;
    });
    assert_eq!(scene.outcomes(0), [Outcome::Stuck]);
    assert!(recovered && sideways.0 < -1.0 && sideways.1 > 1.0);
    assert!((2.9..3.3).contains(&scene.time), "{}", scene.time);
}

#[test]
fn it_gets_round_a_post_that_the_grid_lacks_but_not_a_wall() {
    for (half_width, outcome) in [(0.6, Outcome::Arrived), (9.0, Outcome::Stuck)] {
        let mut scene = Scene::open(20);
        scene.send(
            Settings {
                drive: Drive::Physics,
                ..walker(0.3)
            },
            at(2.0, 10.0),
            at(18.0, 10.0),
        );
        scene.finish(30.0, |scene| {
            let feet: &mut Vec3 = &mut scene.bodies[0].feet;
            if (8.0..8.2).contains(&feet.x) && (feet.z - 10.0).abs() < half_width {
                feet.x = 8.0;
            }
        });
        assert_eq!(scene.outcomes(0), [outcome]);
    }
}
