//! Bodies that shuttle between stops, and agents that ride them.

use glam::{Affine3A, IVec2, Vec2, Vec3};
use gridwalk::follow::{Deck, DeckShape, Event, Outcome, Shuttle, ShuttleNews, State};
use gridwalk::grid::{Link, Rect};

use crate::scene::{Scene, at, walker};

const TICK: f32 = 1.0 / 60.0;
const STOPS: [f32; 2] = [8.0, 14.0];

fn ferry_at(x: f32, rested_for: Option<f32>) -> Deck {
    Deck {
        tag: 9,
        pose: Affine3A::from_translation(at(x, 5.0)),
        half_size: Vec2::ONE,
        rested_for,
        left_from: None,
        reach: 0.75,
        step: 0.3,
    }
}

/// A river from x = 7 to x = 15, with the ferry at its near bank.
fn river() -> Scene {
    let mut scene = Scene::generated([22, 10], |x, _| !(7..15).contains(&x));
    let shape = DeckShape::of(&[[Vec3::new(-1.0, -0.3, -1.0), Vec3::new(1.0, 0.0, 1.0)]]).unwrap();
    let stops = STOPS.map(|x| ferry_at(x, Some(1.0)));
    let on_bank = |[point, _]: [Vec3; 2]| (!(7.0..15.0).contains(&point.x)).then_some(point);
    let links = shape.links(
        &stops,
        Link {
            tag: 9,
            ..Link::default()
        },
        on_bank,
    );
    assert_eq!(
        Vec::from_iter(links.iter().map(|link| [link.from, link.to])),
        [[at(6.25, 5.0), at(15.75, 5.0)]]
    );
    scene.world.grid.add_link(links[0]).unwrap();
    scene.world.crowd.decks = vec![stops[0]];
    scene
}

fn sail(scene: &mut Scene, [from, to]: [f32; 2]) {
    for tick in 1..=60 {
        scene.world.crowd.decks = vec![ferry_at(from + (to - from) * tick as f32 / 60.0, None)];
        scene.tick();
    }
    scene.world.crowd.decks = vec![ferry_at(to, Some(1.0))];
}

fn make_floor(scene: &mut Scene, stop: f32) {
    let cells = Rect::new(IVec2::new(stop as i32 - 1, 4), IVec2::splat(2));
    scene.world.grid.fill_solid(cells, None, false).unwrap();
}

fn add_stubborn(scene: &mut Scene, feet: Vec3) {
    let mut settings = walker(0.3);
    settings.avoidance.hold_ground = true;
    scene.add(settings, feet);
}

fn set_off(scene: &mut Scene) {
    let mut leaving = ferry_at(STOPS[0], None);
    leaving.left_from = Some(leaving.pose);
    scene.world.crowd.decks = vec![leaving];
    scene.tick();
}

fn worst_overlap(scene: &mut Scene, ticks: usize) -> f32 {
    let after_tick = |_| {
        scene.tick();
        scene.overlap()
    };
    (0..ticks).map(after_tick).fold(0.0, f32::max)
}

#[test]
fn one_whom_the_ferry_leaves_behind_steps_back_and_takes_the_next() {
    let mut scene = river();
    scene.send(walker(0.3), at(2.0, 3.0), at(20.0, 8.0));
    while scene.agent(0).state() != State::Riding {
        assert!(scene.time < 3.0);
        scene.tick();
    }
    sail(&mut scene, STOPS);
    scene.run(60.0);
    assert_eq!(scene.agent(0).state(), State::WaitingForLink);
    assert!(scene.bodies[0].feet.x < 6.25);

    sail(&mut scene, [STOPS[1], STOPS[0]]);
    scene.run(2.0);
    sail(&mut scene, STOPS);
    scene.finish(5.0, |_| {});
    assert_eq!(scene.outcomes(0), [Outcome::Arrived]);
    let is_of_ride =
        |event: &&Event| matches!(event, Event::RideStarted { .. } | Event::RideEnded { .. });
    assert_eq!(scene.bodies[0].events.iter().filter(is_of_ride).count(), 2);
}

#[test]
fn a_rider_that_is_stopped_still_gets_off() {
    let mut scene = river();
    scene.send(walker(0.3), at(2.0, 3.0), at(20.0, 8.0));
    scene.run(3.0);
    scene.agent(0).stop();
    sail(&mut scene, STOPS);
    scene.run(3.0);
    assert_eq!(scene.agent(0).state(), State::Idle);
    assert!(scene.bodies[0].feet.x > 15.5);
}

#[test]
fn those_aboard_stay_there_and_make_room_for_those_who_board() {
    let corners = [(7.4, 4.4), (8.6, 5.6), (8.6, 4.4), (7.4, 5.6), (8.0, 5.0)];
    for (aboard, ashore) in [(1, 3), (2, 2), (5, 1)] {
        let mut scene = river();
        make_floor(&mut scene, STOPS[0]);
        let queue = (0..ashore).map(|index| (3.0, 3.5 + 1.2 * index as f32));
        for (index, (x, z)) in corners[..aboard].iter().copied().chain(queue).enumerate() {
            scene.send(walker(0.4), at(x, z), at(20.0, 1.5 + 1.3 * index as f32));
        }
        for _ in 0..300 {
            scene.tick();
            for (index, body) in scene.bodies.iter().enumerate() {
                assert!(index >= aboard || body.feet.x > 7.0, "{}", body.feet);
                for other in &scene.bodies[..index] {
                    let gap = body.feet.distance(other.feet);
                    assert!(gap > 0.68, "{} and {} of {aboard}", body.feet, other.feet);
                }
            }
        }
        let riding =
            (0..aboard + ashore).filter(|&body| scene.agent(body).state() == State::Riding);
        assert_eq!(riding.count(), aboard.max(4));
    }
}

#[test]
fn nobody_boards_through_one_who_will_not_make_way() {
    for (x, z) in [(7.4, 5.0), (8.0, 5.1), (7.6, 4.6), (8.5, 5.45)] {
        let mut scene = river();
        make_floor(&mut scene, STOPS[0]);
        add_stubborn(&mut scene, at(x, z));
        scene.send(walker(0.3), at(2.0, 3.0), at(20.0, 8.0));
        let overlap = worst_overlap(&mut scene, 600);
        assert!(overlap < 0.02, "{overlap} with one at {x}, {z}");
    }
}

#[test]
fn one_who_stands_on_either_landing_is_walked_round() {
    for z in [5.0, 4.85, 5.2] {
        let mut scene = river();
        make_floor(&mut scene, STOPS[0]);
        add_stubborn(&mut scene, at(6.25, z));
        add_stubborn(&mut scene, at(15.75, z));
        scene.send(walker(0.3), at(2.0, 5.0), at(20.0, 8.0));
        assert!(worst_overlap(&mut scene, 240) < 0.02);
        assert!(scene.bodies[2].feet.x > 8.0, "{}", scene.bodies[2].feet);
        sail(&mut scene, STOPS);
        make_floor(&mut scene, STOPS[1]);
        assert!(worst_overlap(&mut scene, 300) < 0.02);
        assert_eq!(scene.outcomes(2), [Outcome::Arrived]);
    }
}

#[test]
fn one_who_stands_astride_the_rim_steps_clear_when_the_deck_sets_off() {
    let mut scene = river();
    make_floor(&mut scene, STOPS[0]);
    scene.add(walker(0.3), at(6.95, 5.2));
    scene.run(0.5);
    set_off(&mut scene);
    sail(&mut scene, STOPS);
    assert!((6.6..6.7).contains(&scene.bodies[0].feet.x));
    assert_eq!(scene.agent(0).state(), State::Idle);
}

#[test]
fn those_who_were_swept_along_get_off_before_anybody_boards() {
    let mut scene = river();
    make_floor(&mut scene, STOPS[0]);
    scene.add(walker(0.3), at(8.5, 5.0));
    scene.send(walker(0.3), at(18.0, 5.0), at(2.0, 8.0));
    scene.run(2.0);
    set_off(&mut scene);
    scene.agent(0).move_to(at(20.0, 8.0));
    sail(&mut scene, STOPS);
    // The bake of the resting deck takes a while.
    for _ in 0..60 {
        scene.tick();
        assert_ne!(scene.agent(1).state(), State::Riding);
    }
    make_floor(&mut scene, STOPS[1]);
    assert!(worst_overlap(&mut scene, 300) < 0.02);
    assert_eq!(scene.outcomes(0), [Outcome::Arrived]);
    assert_eq!(scene.agent(1).state(), State::Riding);
}

#[test]
fn stops_are_learnt_until_the_body_comes_back_to_one() {
    let pose = |height: f32| Affine3A::from_translation(Vec3::Y * height);
    let mut shuttle = Shuttle::new(pose(0.0), 1.0);
    let mut stay = |height: f32, ticks: usize| {
        let news =
            Vec::from_iter((0..ticks).filter_map(|_| shuttle.observe(pose(height), 0.0, TICK)));
        (news, shuttle.rests().len(), shuttle.is_learning())
    };
    assert_eq!(stay(0.0, 30), (vec![ShuttleNews::CameToRest], 1, true));
    assert_eq!(
        stay(1.0, 2),
        (vec![ShuttleNews::SetOff(pose(0.0))], 1, true)
    );
    assert_eq!(stay(3.0, 30), (vec![ShuttleNews::CameToRest], 2, true));
    assert_eq!((stay(3.05, 30).1, stay(3.05, 1).2), (2, true));
    assert_eq!((stay(0.01, 30).1, stay(0.01, 1).2), (2, false));
}

#[test]
fn the_floor_of_a_cabin_is_not_its_roof() {
    let slab = |half: f32, top: f32| {
        [
            Vec3::new(-half, top - 0.2, -half),
            Vec3::new(half, top, half),
        ]
    };
    let shape = DeckShape::of(&[slab(1.1, 2.5), slab(0.2, -0.5), slab(1.0, 0.1)]).unwrap();
    assert_eq!(shape.top_at(Affine3A::IDENTITY).translation.y, 0.1);
    assert_eq!(DeckShape::of(&[]), None);
}
