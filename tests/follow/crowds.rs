//! Bodies that meet.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};
use gridwalk::avoid::Disc;
use gridwalk::follow::{Outcome, Settings};
use gridwalk::pool::Pool;

use crate::scene::{Scene, at, walker};

fn with_avoidance(change: impl FnOnce(&mut gridwalk::follow::Avoidance)) -> Settings {
    let mut settings = walker(0.3);
    change(&mut settings.avoidance);
    settings
}

/// How far each of two bodies that meet head-on strays from its line.
fn swerves(first: Settings, second: Settings) -> [f32; 2] {
    let mut scene = Scene::open(20);
    scene.send(first, at(2.0, 10.0), at(18.0, 10.0));
    scene.send(second, at(18.0, 10.0), at(2.0, 10.0));
    let mut widest = [0.0f32; 2];
    scene.finish(5.0, |scene| {
        widest = [0, 1].map(|body| widest[body].max((scene.bodies[body].feet.z - 10.0).abs()));
    });
    assert_eq!(scene.arrivals(), 2);
    widest
}

#[test]
fn two_pass_head_on_in_a_corridor_at_any_tick_rate_and_scale() {
    for (rate, metre) in [(15.0, 1.0), (60.0, 1.0), (240.0, 1.0), (60.0, 32.0)] {
        let mut scene = Scene::drawn(&["................"]).with_cells_of(metre);
        scene.delta = 1.0 / rate;
        let settings = Settings {
            radius: 0.2 * metre,
            ..Settings::at_scale(metre)
        };
        scene.send(
            settings.clone(),
            at(0.5, 0.5) * metre,
            at(15.5, 0.5) * metre,
        );
        scene.send(settings, at(15.5, 0.5) * metre, at(0.5, 0.5) * metre);
        assert!(scene.finish_cleanly(4.5) < 0.01);
        assert_eq!(scene.arrivals(), 2, "{rate} {metre}");
    }
}

#[test]
fn one_backs_out_of_a_corridor_too_narrow_for_two() {
    let mut scene = Scene::drawn(&["...########...", "..............", "...########..."]);
    scene.send(walker(0.4), at(0.5, 1.5), at(13.5, 1.5));
    scene.send(walker(0.4), at(13.5, 1.5), at(0.5, 1.5));
    assert!(scene.finish_cleanly(12.0) < 0.01);
    assert_eq!(scene.arrivals(), 2);
}

fn two_groups(each: usize, radius: f32) -> Scene {
    let mut scene = Scene::generated([41, 15], |x, y| x != 20 || y == 7);
    for body in 0..each {
        let left = at(
            14.5 - (body / 10) as f32 * 1.2,
            2.0 + (body % 10) as f32 * 1.2,
        );
        let right = left.with_x(41.0 - left.x);
        scene.send(walker(radius), left, right);
        scene.send(walker(radius), right, left);
    }
    scene
}

#[test]
fn two_groups_get_through_one_door() {
    for (each, radius) in [
        (10, 0.2),
        (30, 0.2),
        (10, 0.3),
        (30, 0.3),
        (10, 0.45),
        (30, 0.45),
    ] {
        let mut scene = two_groups(each, radius);
        let overlap = scene.finish_cleanly(120.0);
        println!(
            "door: 2 x {each} of radius {radius}: {} in {} s, overlap {overlap}",
            scene.arrivals(),
            scene.time
        );
        assert!(overlap < 0.02);
        assert_eq!(scene.arrivals(), 2 * each);
    }
}

#[test]
fn a_perfect_ring_swaps_sides() {
    for count in [4, 12, 60] {
        let mut scene = Scene::open(30);
        for body in 0..count {
            let spoke = Vec2::from_angle(TAU * body as f32 / count as f32) * 12.0;
            scene.send(
                walker(0.3),
                at(15.0 + spoke.x, 15.0 + spoke.y),
                at(15.0 - spoke.x, 15.0 - spoke.y),
            );
        }
        // Four times the walk alone, as the arrival target allows.
        assert!(scene.finish_cleanly(24.0) < 0.02);
        println!("ring of {count}: {} s", scene.time);
        assert_eq!(scene.arrivals(), count);
    }
}

#[test]
fn the_lower_priority_gives_way_and_other_layers_are_ignored() {
    let [high, low] = swerves(with_avoidance(|it| it.priority = 1.0), walker(0.3));
    assert!(high < 0.05 && low > 0.55, "{high} {low}");
    let [off, on] = swerves(with_avoidance(|it| it.enabled = false), walker(0.3));
    assert!(off < 1e-3 && on > 0.55, "{off} {on}");
    let [ghost, other] = swerves(
        with_avoidance(|it| (it.layers, it.mask) = (2, 2)),
        walker(0.3),
    );
    assert!(ghost < 1e-3 && other < 1e-3);
}

#[test]
fn one_who_rests_in_a_doorway_steps_aside_unless_it_holds_its_ground() {
    for (hold_ground, outcome) in [(false, Outcome::Arrived), (true, Outcome::Stuck)] {
        let mut scene = Scene::generated([13, 7], |x, y| x != 6 || y == 3);
        scene.send(walker(0.3), at(1.5, 3.5), at(11.5, 3.5));
        scene.add(
            with_avoidance(|it| it.hold_ground = hold_ground),
            at(6.5, 3.5),
        );
        assert!(scene.finish_cleanly(10.0) < 0.01);
        assert_eq!(scene.outcomes(0), [outcome]);
        assert_eq!(scene.bodies[1].feet == at(6.5, 3.5), hold_ground);
    }
}

#[test]
fn a_goal_that_someone_holds_is_neared() {
    let mut scene = Scene::open(10);
    scene.send(walker(0.3), at(1.0, 5.0), at(8.0, 5.0));
    scene.add(with_avoidance(|it| it.hold_ground = true), at(8.0, 5.0));
    assert!(scene.finish_cleanly(5.0) < 0.01);
    assert_eq!(scene.outcomes(0), [Outcome::Nearest]);
}

#[test]
fn it_avoids_a_body_that_makes_way_for_nobody() {
    let mut scene = Scene::open(20);
    scene.send(walker(0.3), at(2.0, 10.0), at(18.0, 10.0));
    scene.add(walker(0.3), at(5.0, 10.0));
    while scene.time < 6.0 {
        let feet = at(18.0 - 3.0 * scene.time, 10.0);
        let player = Disc {
            feet,
            velocity: Vec2::new(-3.0, 0.0),
            radius: 0.5,
            height: 2.0,
            layers: 1,
            mask: 0,
            priority: 0.0,
        };
        assert!(
            scene
                .bodies
                .iter()
                .all(|body| body.feet.distance(feet) > 0.78),
            "{}",
            scene.time
        );
        scene.world.crowd.passers_by = vec![player];
        scene.tick();
    }
    assert_eq!(scene.outcomes(0), [Outcome::Arrived]);
}

#[test]
fn a_group_sent_to_one_point_settles_round_it() {
    for count in [2, 7, 40, 200] {
        let mut scene = Scene::open(50);
        let goal = at(35.0, 25.0);
        for body in 0..count {
            scene.send(
                walker(0.3),
                at(2.0 + (body / 15) as f32, 18.0 + (body % 15) as f32),
                goal,
            );
        }
        assert!(scene.finish_cleanly(30.0) < 0.02);
        assert_eq!(scene.arrivals(), count);
        let time = scene.time;
        scene.run(1.0);
        let places: Vec<Vec3> = scene.bodies.iter().map(|body| body.feet).collect();
        let furthest = places
            .iter()
            .map(|feet| feet.distance(goal))
            .fold(0.0, f32::max);
        println!("group of {count}: {time} s, within {furthest}");
        // Twice the radius of a disc that they would fill with no gaps.
        assert!(furthest < 2.0 * 0.3 * (count as f32).sqrt() + 0.1);
        scene.run(1.0);
        assert!(
            scene.bodies.iter().map(|body| body.feet).eq(places),
            "they stand still"
        );
    }
}

#[test]
fn bodies_spawned_on_one_spot_come_apart() {
    let mut scene = Scene::open(20);
    for _ in 0..30 {
        scene.add(walker(0.3), at(10.0, 10.0));
    }
    scene.run(6.0);
    assert!(scene.overlap() < 0.1, "{}", scene.overlap());
}

#[test]
fn the_result_is_the_same_on_one_two_and_eight_threads() {
    let [one, two, eight] = [0, 1, 7].map(|workers| {
        let mut scene = Scene::generated([60, 60], |x, y| x % 10 != 9 || y % 10 < 3);
        scene.pool = Pool::new(workers);
        for body in 0..800 {
            let from = at(
                (body % 5 * 10 + body / 5 % 8) as f32 + 0.5,
                (body / 40) as f32 * 2.5 + 0.5,
            );
            scene.send(walker(0.25), from, at(58.0 - from.x, 60.0 - from.z));
        }
        scene.run(2.0);
        scene.set_solid(29, 21, true);
        scene.run(3.0);
        let mut hash = std::hash::DefaultHasher::new();
        for body in &scene.bodies {
            std::hash::Hash::hash(
                &(body.feet.to_array().map(f32::to_bits), body.events.len()),
                &mut hash,
            );
        }
        std::hash::Hasher::finish(&hash)
    });
    assert_eq!([two, eight], [one; 2]);
}

#[test]
fn two_armies_use_the_whole_of_a_wide_gate() {
    let mut scene = Scene::generated([90, 50], |x, y| x != 45 || (18..32).contains(&y));
    for body in 0..300 {
        let left = at(25.0 - (body / 48) as f32 * 1.5, 1.5 + (body % 48) as f32);
        scene.send(walker(0.3), left, left.with_x(90.0 - left.x));
        scene.send(walker(0.3), left.with_x(90.0 - left.x), left);
    }
    assert!(scene.finish_cleanly(100.0) < 0.05);
    assert_eq!(scene.arrivals(), 600);
}
