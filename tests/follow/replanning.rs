//! When an agent searches again, and when it does not.

use glam::IVec2;
use gridwalk::follow::{Outcome, Settings};
use gridwalk::grid::{Effect, Rect, Stamp};

use crate::scene::{Scene, at, walker};

/// An agent a second into the upper of two corridors.
fn two_corridors(settings: Settings) -> Scene {
    let mut scene = Scene::drawn(&[
        "....................",
        "..################..",
        "....................",
    ]);
    scene.send(settings, at(0.5, 0.5), at(19.5, 0.5));
    scene.run(1.0);
    scene
}

#[test]
fn a_crate_dropped_in_one_of_two_corridors_sends_it_down_the_other() {
    let mut scene = two_corridors(walker(0.3));
    scene.set_solid(12, 0, true);
    let mut went_round = false;
    scene.finish(15.0, |scene| {
        scene.assert_clear_of_walls();
        went_round |= scene.bodies[0].feet.z > 2.0;
    });
    assert_eq!(
        (scene.outcomes(0), scene.paths_taken(0), went_round),
        (vec![Outcome::Arrived], 2, true)
    );
}

#[test]
fn changes_behind_it_or_off_its_path_cause_no_search() {
    let mut scene = two_corridors(walker(0.3));
    scene.set_solid(12, 2, true);
    scene.set_solid(1, 0, true);
    scene.set_solid(9, 1, false);
    scene.finish_cleanly(15.0);
    assert_eq!(
        (scene.outcomes(0), scene.paths_taken(0)),
        (vec![Outcome::Arrived], 1)
    );
}

#[test]
fn it_keeps_walking_while_it_waits_and_notices_what_the_search_missed() {
    let mut scene = two_corridors(walker(0.3));
    scene.world.requests.delivery_ticks = 20;
    scene.agent(0).replan();
    scene.tick();
    scene.set_solid(16, 0, true);
    for _ in 0..30 {
        scene.tick();
        assert!(scene.agent(0).velocity().x > 3.9);
    }
    scene.finish_cleanly(12.0);
    assert_eq!(
        (scene.outcomes(0), scene.paths_taken(0)),
        (vec![Outcome::Arrived], 3)
    );
}

#[test]
fn a_nudge_causes_no_search_but_a_teleport_does() {
    for (to, paths) in [(at(4.0, 0.65), 1), (at(4.0, 2.5), 2)] {
        let mut scene = two_corridors(walker(0.3));
        scene.bodies[0].feet = to;
        scene.finish_cleanly(6.0);
        assert_eq!(
            (scene.outcomes(0), scene.paths_taken(0)),
            (vec![Outcome::Arrived], paths)
        );
    }
}

#[test]
fn a_long_push_over_open_ground_causes_a_search() {
    let mut scene = Scene::open(40);
    scene.send(walker(0.3), at(1.0, 1.0), at(39.0, 1.0));
    for _ in 0..40 {
        scene.tick();
        scene.bodies[0].feet.z += 0.1;
    }
    assert_eq!(scene.paths_taken(0), 2);
}

#[test]
fn the_interval_searches_on_time_and_never_keeps_it_from_finishing() {
    for (replan_interval, paths) in [(1.0, 5..=5), (0.001, 100..=400)] {
        let mut scene = two_corridors(Settings {
            replan_interval,
            ..walker(0.3)
        });
        scene.finish_cleanly(4.2);
        assert_eq!(scene.outcomes(0), [Outcome::Arrived]);
        assert!(
            paths.contains(&scene.paths_taken(0)),
            "{}",
            scene.paths_taken(0)
        );
    }
}

#[test]
fn a_door_that_opens_elsewhere_completes_a_partial_path() {
    let mut scene = Scene::drawn(&[".......#..", ".......#..", ".......#..", ".......#.."]);
    scene.send(walker(0.3), at(0.5, 0.5), at(9.5, 0.5));
    scene.run(0.5);
    scene.set_solid(7, 3, false);
    scene.finish_cleanly(10.0);
    assert_eq!(scene.outcomes(0), [Outcome::Arrived]);
}

#[test]
fn a_body_that_a_wall_lands_on_walks_out_unless_it_holds_its_ground() {
    for stays_buried in [false, true] {
        let mut scene = Scene::open(6);
        let mut settings = walker(0.3);
        settings.stays_buried = stays_buried;
        scene.add(settings, at(2.8, 2.5));
        scene.tick();
        scene.set_solid(2, 2, true);
        scene.run(0.5);
        let feet = scene.bodies[0].feet;
        assert!(
            if stays_buried {
                feet == at(2.8, 2.5)
            } else {
                feet.x >= 3.0
            },
            "{feet}"
        );
        scene.agent(0).move_to(at(0.5, 2.5));
        scene.finish(3.0, |_| {});
        assert_eq!(scene.outcomes(0), [Outcome::Arrived]);
    }
}

#[test]
fn a_buried_body_never_leaves_through_an_older_wall() {
    let mut scene = Scene::drawn(&[".#....", ".#....", ".#....", ".#....", ".#...."]);
    scene.add(walker(0.3), at(2.35, 2.5));
    scene.tick();
    for cell in 0..15 {
        scene.set_solid(2 + cell % 3, cell / 3, true);
    }
    scene.run(2.0);
    assert!(scene.bodies[0].feet.x >= 5.0, "{}", scene.bodies[0].feet);
}

#[test]
fn an_obstacle_that_crosses_far_ahead_causes_no_search_but_one_that_stays_does() {
    for (last_row, paths) in [(39, 1), (20, 2)] {
        let mut scene = Scene::open(60);
        scene.send(walker(0.3), at(0.5, 20.5), at(59.5, 20.5));
        let crate_at = |y| Stamp::filled(Rect::of_cell(IVec2::new(50, y)), Effect::Obstacle);
        let id = scene.world.grid.add_stamp(crate_at(0)).unwrap();
        for row in 0..=last_row {
            scene.world.grid.replace_stamp(id, crate_at(row)).unwrap();
            scene.run(0.1);
        }
        scene.finish_cleanly(20.0);
        assert_eq!(
            (scene.outcomes(0), scene.paths_taken(0)),
            (vec![Outcome::Arrived], paths)
        );
    }
}
