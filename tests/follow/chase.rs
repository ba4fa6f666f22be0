//! Going after something that moves.

use glam::Vec3;
use gridwalk::follow::{Outcome, Settings, State};

use crate::scene::{Scene, at, walker};

/// Chases a target that is at `place(time)`.
fn chase(scene: &mut Scene, seconds: f32, place: impl Fn(f32) -> Vec3) {
    scene.agent(0).chase(place(0.0), 0.3);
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
