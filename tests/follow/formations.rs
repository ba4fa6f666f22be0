//! Groups that are sent to slots.

use fastrand::Rng;
use glam::{Vec3, Vec3Swizzles};
use gridwalk::follow::{Formation, Outcome, Settings, Slot};
use gridwalk::grid::Segment;

use crate::scene::{Scene, at, walker};

const FORMATIONS: [Formation; 4] = [
    Formation::Line,
    Formation::Box,
    Formation::Wedge,
    Formation::KeepShape,
];

fn add_squad(scene: &mut Scene, count: usize, random: &mut Rng) {
    for body in 0..count {
        let place = at(
            4.0 + (body % 5) as f32 * 1.2,
            20.0 + (body / 5) as f32 * 1.2,
        );
        let speed = if body == 0 { 3.0 } else { 5.0 };
        scene.add(
            Settings {
                speed,
                ..walker(0.3)
            },
            place + at(random.f32(), random.f32()) * 0.4,
        );
    }
}

fn send(scene: &mut Scene, formation: Formation, point: Vec3) -> Vec<Slot> {
    let members = Vec::from_iter((0..scene.bodies.len()).map(|body| scene.agent(body).as_member()));
    let grid = scene.world.grid.snapshot(&walker(0.3).search_query());
    let slots = formation.slots(&members, point, Some(&grid));
    (slots.iter().enumerate()).for_each(|(body, &slot)| scene.agent(body).move_to_slot(slot));
    slots
}

fn assert_in_slots(scene: &mut Scene, slots: &[Slot], outcome: Outcome) {
    scene.finish(60.0, |scene| {
        assert!(
            scene
                .world
                .crowd
                .iter()
                .all(|(_, agent)| agent.goal().is_none() || agent.velocity().length() < 3.01)
        );
    });
    scene.run(5.0);
    for (body, slot) in slots.iter().enumerate() {
        assert_eq!(scene.outcomes(body), [outcome]);
        // Where walls leave no room for the shape, members trade slots.
        assert!(
            scene
                .bodies
                .iter()
                .any(|body| body.feet.distance(slot.point) < 0.3),
            "nobody is at {slot:?}"
        );
    }
}

#[test]
fn everybody_gets_to_a_slot_at_the_slowest_pace_and_no_two_ways_cross() {
    let mut random = Rng::with_seed(1);
    for formation in FORMATIONS {
        for count in [1, 2, 7, 24, 40] {
            let mut scene = Scene::open(70);
            add_squad(&mut scene, count, &mut random);
            let point = at(25.0 + 20.0 * random.f32(), 22.0 + 25.0 * random.f32());
            let slots = send(&mut scene, formation, point);
            let middle = slots.iter().map(|slot| slot.point).sum::<Vec3>() / count as f32;
            assert!(middle.distance(point) < 0.01);
            let way = |body: usize| {
                Segment::new(
                    scene.bodies[body].feet.xz().as_dvec2(),
                    slots[body].point.xz().as_dvec2(),
                )
            };
            assert!(
                (0..count).all(|a| (0..a).all(|b| way(a).crossing(way(b)).is_none())),
                "{formation:?}"
            );
            assert_in_slots(&mut scene, &slots, Outcome::Arrived);
        }
    }
}

#[test]
fn slots_stay_on_the_points_side_of_a_wall() {
    for formation in FORMATIONS {
        let mut scene = Scene::generated([50, 50], |x, y| x < 20 || y != 25);
        add_squad(&mut scene, 20, &mut Rng::with_seed(2));
        let slots = send(&mut scene, formation, at(40.0, 24.2));
        slots
            .iter()
            .for_each(|slot| assert!(slot.point.z < 24.71, "{slot:?}"));
        assert_in_slots(&mut scene, &slots, Outcome::Arrived);
    }
}

#[test]
fn a_group_that_cannot_get_there_says_so() {
    let mut scene = Scene::generated([50, 50], |x, _| x != 30);
    add_squad(&mut scene, 9, &mut Rng::with_seed(3));
    let slots = send(&mut scene, Formation::Box, at(40.0, 24.0));
    assert_in_slots(&mut scene, &slots, Outcome::Nearest);
}

#[test]
fn a_group_files_into_a_corridor_and_comes_to_rest_inside_it() {
    for formation in [Formation::Line, Formation::Box, Formation::Wedge] {
        let mut scene = Scene::generated([50, 50], |x, y| {
            !(15..40).contains(&x) || y != 20 && y != 22
        });
        add_squad(&mut scene, 10, &mut Rng::with_seed(4));
        send(&mut scene, formation, at(28.0, 21.5));
        scene.finish(30.0, |_| {});
        scene.run(10.0);
        let places = Vec::from_iter(scene.bodies.iter().map(|body| body.feet));
        scene.run(5.0);
        for (body, place) in scene.bodies.iter().zip(places) {
            assert_eq!(body.feet, place, "{formation:?}");
            assert!((21.0..22.0).contains(&place.z), "{formation:?}: {place}");
        }
        assert_eq!(scene.arrivals(), 10, "{formation:?}");
    }
}
