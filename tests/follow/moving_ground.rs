//! Grids that sail, turn and jump, and grids far from the origin.

use glam::{Affine3A, Quat, Vec3};
use gridwalk::follow::{Gait, Outcome};
use gridwalk::grid::Frame;

use crate::scene::{Scene, at, walker};

const DECK: [&str; 5] = [
    "............",
    ".....#......",
    ".....#......",
    ".....#......",
    ".....#......",
];

fn pose(turn: f32, shift: Vec3) -> Affine3A {
    Affine3A::from_rotation_translation(Quat::from_rotation_y(turn), shift)
}

/// Moves the grid and all that stands on it.
fn move_deck(scene: &mut Scene, to: Affine3A) {
    let from = scene.world.grid.frame().cells_to_world();
    let carry = to.as_daffine3() * from.as_daffine3().inverse();
    for body in &mut scene.bodies {
        body.feet = carry.transform_point3(body.feet.as_dvec3()).as_vec3();
    }
    scene.world.grid.set_frame(Frame::new(to).unwrap());
}

fn on_deck(scene: &Scene, body: usize) -> Vec3 {
    scene.world.grid.frame().to_cells(scene.bodies[body].feet)
}

#[test]
fn a_walk_on_a_deck_that_sails_and_turns_is_the_walk_in_harbour() {
    let walk = |sails: f32| {
        let mut scene = Scene::drawn(&DECK);
        scene.world.requests.delivery_ticks = 5;
        scene.send(walker(0.3), at(1.5, 4.2), at(10.3, 4.1));
        scene.agent(0).queue_move(at(7.2, 2.5));
        scene.tick();
        scene.finish(10.0, |scene| {
            let time = scene.time * sails;
            move_deck(scene, pose(0.7 * time, Vec3::new(9.0, 0.5, -4.0) * time));
            scene.assert_clear_of_walls();
        });
        assert_eq!(scene.outcomes(0), [Outcome::Arrived; 2]);
        assert!(on_deck(&scene, 0).distance(at(7.2, 2.5)) < 0.01);
        assert_eq!(scene.paths_taken(0), 2);
        scene.time
    };
    assert!((walk(1.0) - walk(0.0)).abs() < 0.05);
}

#[test]
fn a_body_that_stands_on_a_moving_deck_is_idle() {
    let mut scene = Scene::drawn(&DECK);
    scene.add(walker(0.3), at(1.5, 1.5));
    for tick in 0..60 {
        move_deck(&mut scene, pose(0.0, Vec3::X * 0.05 * tick as f32));
        scene.tick();
        assert_eq!(scene.agent(0).gait(), Gait::Idle);
    }
}

#[test]
fn a_goal_does_not_creep_during_a_long_voyage() {
    let mut scene = Scene::drawn(&DECK);
    let far = Vec3::new(3000.0, 0.0, -2000.0);
    move_deck(&mut scene, pose(0.0, far));
    scene.send(walker(0.3), far + at(1.5, 0.5), far + at(10.5, 0.5));
    scene.agent(0).hold(f32::INFINITY);
    for tick in 0..20_000 {
        scene.tick();
        move_deck(&mut scene, pose(1e-5 * tick as f32, far));
    }
    scene.agent(0).hold(0.0);
    scene.finish(5.0, |_| {});
    assert!(on_deck(&scene, 0).distance(at(10.5, 0.5)) < 0.01);
}

#[test]
fn a_shift_of_the_origin_takes_waiting_searches_along() {
    let mut scene = Scene::drawn(&DECK);
    scene.world.requests.searches_per_tick = 1;
    for row in [0.5, 2.5, 4.5] {
        scene.send(walker(0.3), at(1.5, row), at(10.5, row));
    }
    scene.tick();
    move_deck(&mut scene, pose(0.0, at(-700.0, 300.0)));
    scene.finish(10.0, |_| {});
    assert_eq!(scene.arrivals(), 3);
    assert!(on_deck(&scene, 2).distance(at(10.5, 4.5)) < 0.01);
}

#[test]
fn a_grid_that_moves_without_the_body_leaves_the_goal_where_it_was() {
    for (stride, every) in [(0.02, 1), (3.0, 50)] {
        let mut scene = Scene::open(40);
        scene.send(walker(0.3), at(15.0, 20.0), at(25.0, 20.0));
        let mut ticks = 0;
        scene.finish(5.0, |scene| {
            ticks += 1;
            let shift = Vec3::Z * stride * (ticks / every) as f32;
            let frame = Frame::new(pose(0.0, shift)).unwrap();
            scene.world.grid.set_frame(frame);
        });
        assert_eq!(scene.arrivals(), 1);
        assert!(scene.bodies[0].feet.distance(at(25.0, 20.0)) < 0.01);
    }
}

#[test]
fn speed_is_true_fifty_kilometres_out() {
    for heading in 0..12 {
        let mut scene = Scene::open(40);
        let place = pose(0.83, Vec3::new(50_000.0, 0.0, -48_000.0));
        move_deck(&mut scene, place);
        let way = Quat::from_rotation_y(0.53 * heading as f32) * at(6.0, 0.0);
        let [from, to] = [-way, way].map(|end| place.transform_point3(at(20.0, 20.0) + end));
        let mut settings = walker(0.3);
        settings.speed = 0.8;
        scene.send(settings, from, to);
        scene.finish(30.0, |_| {});
        assert_eq!(scene.arrivals(), 1);
        assert!((scene.time - 15.0).abs() < 0.3, "{} s", scene.time);
    }
}
