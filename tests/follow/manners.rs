//! Groups, and those who stand in their way.

use glam::{IVec2, Vec3};
use gridwalk::follow::{Outcome, Settings};

use crate::scene::{Scene, at, walker};

fn guard() -> Settings {
    let mut settings = walker(0.4);
    settings.avoidance.hold_ground = true;
    settings
}

#[test]
fn a_squad_keeps_together_past_a_building() {
    let mut scene = Scene::generated([70, 60], |x, y| {
        !(30..38).contains(&x) || !(28..32).contains(&y)
    });
    for body in 0..24 {
        scene.send(
            walker(0.3),
            at(
                10.0 + (body % 4) as f32 * 0.8,
                27.3 + (body / 4) as f32 * 0.8,
            ),
            at(55.0, 30.0),
        );
    }
    scene.finish(30.0, |scene| {
        assert!(
            scene
                .bodies
                .iter()
                .all(|body| (body.feet.z - 30.0).abs() < 6.0)
        )
    });
    assert_eq!(scene.arrivals(), 24);
}

#[test]
fn those_who_step_aside_go_back() {
    let mut scene = Scene::open(6 * 10);
    (0..60)
        .flat_map(|x| [(x, 26), (x, 33)])
        .for_each(|(x, y)| scene.set_solid(x, y, true));
    let posts =
        Vec::from_iter((0..30).map(|body| at(20.0 + (body / 6) as f32, 27.5 + (body % 6) as f32)));
    posts
        .iter()
        .for_each(|&post| _ = scene.add(walker(0.3), post));
    for body in 0..10 {
        let from = at(2.0 + (body % 5) as f32, 29.2 + (body / 5) as f32);
        scene.send(walker(0.3), from, from + Vec3::X * 45.0);
    }
    scene.finish_cleanly(40.0);
    assert_eq!(scene.arrivals(), 10);
    scene.run(5.0);
    for (body, post) in scene.bodies.iter().zip(posts) {
        assert!(
            body.feet.distance(post) < 0.16,
            "{} is not at {post}",
            body.feet
        );
    }
}

#[test]
fn a_walker_takes_the_door_that_no_guard_holds() {
    let mut scene = Scene::generated([21, 30], |x, y| {
        x != 10 || [5, 6, 14, 15, 24, 25].contains(&y)
    });
    [5.5, 6.5, 14.5, 15.5]
        .into_iter()
        .for_each(|z| _ = scene.add(guard(), at(10.5, z)));
    let body = scene.send(walker(0.4), at(3.0, 6.0), at(18.0, 6.0));
    scene.finish_cleanly(20.0);
    assert_eq!(scene.outcomes(body), [Outcome::Arrived]);
}

#[test]
fn a_walker_goes_round_a_row_and_troubles_nobody() {
    for (settings, count) in [(guard(), 21), (walker(0.4), 5)] {
        let mut scene = Scene::open(80).with_cells_of(0.5);
        let posts =
            Vec::from_iter((0..count).map(|body| at(20.0, 20.0 + (body - count / 2) as f32 * 0.9)));
        posts
            .iter()
            .for_each(|&post| _ = scene.add(settings.clone(), post));
        let body = scene.send(walker(0.4), at(10.0, 20.2), at(30.0, 20.0));
        scene.finish(10.0, |scene| {
            assert!(
                scene
                    .bodies
                    .iter()
                    .zip(&posts)
                    .all(|(body, post)| body.feet.distance(*post) < 0.2)
            );
        });
        assert_eq!(scene.outcomes(body), [Outcome::Arrived]);
    }
}

#[test]
fn nobody_arrives_behind_those_who_could_not() {
    let mut scene = Scene::generated([32, 16], |x, y| x != 8 || y == 8);
    scene
        .world
        .grid
        .set_cell_terrain(IVec2::new(8, 8), None, 2)
        .unwrap();
    for body in 0..40 {
        let mut settings = walker(0.25);
        settings
            .query
            .terrain_costs
            .extend((body % 2 == 1).then_some((2, f32::INFINITY)));
        scene.send(
            settings,
            at(
                1.2 + (body % 8) as f32 * 0.75,
                6.2 + (body / 8) as f32 * 0.75,
            ),
            at(28.0, 8.4),
        );
    }
    scene.finish(60.0, |_| {});
    for body in 0..40 {
        assert_eq!(
            scene.outcomes(body),
            [[Outcome::Arrived, Outcome::Nearest][body % 2]],
            "{body}"
        );
    }
}

#[test]
fn a_walker_goes_round_a_row_of_guards_at_any_angle() {
    for angle in [0.0, 0.37, 0.8, 1.1, 2.5] {
        let place = |x, z| at(20.13, 20.29) + glam::Quat::from_rotation_y(angle) * at(x, z);
        let mut scene = Scene::open(80).with_cells_of(0.5);
        (-7..=7).for_each(|z| _ = scene.add(guard(), place(0.0, z as f32)));
        let walkers = [-1.8, -0.6].map(|z| scene.send(walker(0.4), place(-4.0, z), place(4.0, z)));
        scene.finish(8.0, |_| {});
        walkers
            .into_iter()
            .for_each(|body| assert_eq!(scene.outcomes(body), [Outcome::Arrived], "{angle}"));
    }
}
