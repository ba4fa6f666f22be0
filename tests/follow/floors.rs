//! Heights, storeys and links.

use glam::{IVec2, Vec3};
use gridwalk::follow::{AgentPath, Event, Outcome, State};
use gridwalk::grid::{Floor, Ground, Link, NO_FLOOR, Patch, Rect, SIDES};

use crate::scene::{Scene, at, walker};

/// Floors that differ by at most 0.5 are joined.
pub fn level(size: [i32; 2], heights: impl Fn(i32, i32) -> Vec<f32>) -> Scene {
    let rect = Rect::new(IVec2::ZERO, size.into());
    let (mut starts, mut floors) = (vec![0], Vec::new());
    for cell in rect.cells() {
        floors.extend(heights(cell.x, cell.y).into_iter().map(|height| Floor {
            height,
            terrain: 1,
            sides: SIDES.map(|side| {
                let beside = heights(cell.x + side.x, cell.y + side.y);
                let joined = beside
                    .iter()
                    .position(|other| (other - height).abs() <= 0.5);
                joined.map_or(NO_FLOOR, |floor| floor as u8)
            }),
        }));
        starts.push(floors.len() as u32);
    }
    let mut ground = Ground::empty(rect).unwrap();
    ground
        .write(&Patch::Columns {
            rect,
            starts,
            floors,
        })
        .unwrap();
    let mut scene = Scene::without_ground();
    scene.world.grid.set_ground(ground);
    scene
}

/// Level ground, and in row 4 a ramp up to a bridge 3 high, from x = 8 on.
fn flyover() -> Scene {
    level([20, 9], |x, y| match (x, y) {
        (2..8, 4) => vec![0.5 * (x - 1) as f32],
        (8.., 4) => vec![0.0, 3.0],
        _ => vec![0.0],
    })
}

#[test]
fn it_climbs_a_ramp_smoothly_to_the_floor_above_its_start() {
    let mut scene = flyover();
    let goal = Vec3::new(15.5, 3.0, 4.5);
    scene.send(walker(0.3), at(15.5, 4.5), goal);
    let mut height = 0.0;
    scene.finish(15.0, |scene| {
        let now = scene.bodies[0].feet.y;
        assert!(
            (now - height).abs() < 0.06,
            "{height} to {}",
            scene.bodies[0].feet
        );
        height = now;
    });
    assert_eq!(scene.outcomes(0), [Outcome::Arrived]);
    assert!(scene.bodies[0].feet.distance(goal) < 0.01);
}

#[test]
fn a_body_that_falls_off_the_bridge_goes_back_up() {
    let mut scene = flyover();
    let goal = Vec3::new(19.5, 3.0, 4.5);
    scene.send(walker(0.3), Vec3::new(9.5, 3.0, 4.5), goal);
    scene.run(1.0);
    scene.bodies[0].feet.y = 0.0;
    scene.finish(20.0, |_| {});
    assert_eq!(scene.outcomes(0), [Outcome::Arrived]);
    assert!(scene.bodies[0].feet.distance(goal) < 0.01);
}

#[test]
fn bodies_on_different_floors_ignore_each_other() {
    let mut scene = flyover();
    scene.send(
        walker(0.3),
        Vec3::new(9.5, 3.0, 4.5),
        Vec3::new(19.5, 3.0, 4.5),
    );
    scene.send(walker(0.3), at(19.5, 4.5), at(9.5, 4.5));
    scene.finish(3.0, |scene| {
        assert!(
            scene
                .bodies
                .iter()
                .all(|body| (body.feet.z - 4.5).abs() < 1e-3)
        )
    });
    assert_eq!(scene.arrivals(), 2);
}

#[test]
fn twenty_cross_a_narrow_bridge_from_both_ends_and_none_falls() {
    let mut scene = level([22, 7], |x, y| match (x, y) {
        (..6 | 16.., _) | (_, 3) => vec![3.0],
        _ => vec![0.0],
    });
    for body in 0..20 {
        let near = Vec3::new(0.8 + (body / 10) as f32, 3.0, 1.5 + (body / 2 % 5) as f32);
        let far = near.with_x(22.0 - near.x);
        let (from, to) = if body % 2 == 0 {
            (near, far)
        } else {
            (far, near)
        };
        scene.send(walker(0.3), from, to);
    }
    scene.finish(90.0, |scene| {
        for Vec3 { x, y, z } in scene.bodies.iter().map(|body| body.feet) {
            assert!(
                y == 3.0 && (!(6.0..16.0).contains(&x) || (z - 3.5).abs() < 0.21),
                "{x} {y} {z}"
            );
        }
        assert!(scene.overlap() < 0.02);
    });
    println!("bridge: {} s", scene.time);
    assert_eq!(scene.arrivals(), 20);
}

const LADDER: [Vec3; 2] = [Vec3::new(4.9, 0.0, 1.5), Vec3::new(5.1, 4.0, 1.5)];

/// An agent at the foot of a ladder up a cliff.
fn at_ladder() -> Scene {
    let mut scene = level([10, 3], |x, _| vec![if x < 5 { 0.0 } else { 4.0 }]);
    let [from, to] = LADDER;
    let link = Link {
        from,
        to,
        two_way: true,
        cost: 1.0,
        extra_cost: 0.0,
        tag: 7,
        ..Link::default()
    };
    scene.world.grid.add_link(link).unwrap();
    scene.send(walker(0.3), at(0.5, 1.5), Vec3::new(9.5, 4.0, 1.5));
    while scene.agent(0).state() != State::CrossingLink {
        assert!(scene.time < 2.0);
        scene.tick();
    }
    assert!(
        scene.bodies[0]
            .events
            .iter()
            .any(|event| matches!(event, Event::LinkReached { tag: 7, .. }))
    );
    scene
}

#[test]
fn a_link_is_crossed_even_when_the_order_changes_half_way() {
    let mut scene = at_ladder();
    scene.run(0.4);
    scene.agent(0).move_to(Vec3::new(7.5, 4.0, 0.5));
    scene.finish(3.0, |_| {});
    assert_eq!(scene.outcomes(0), [Outcome::Cancelled, Outcome::Arrived]);
    assert!(scene.bodies[0].feet.distance(Vec3::new(7.5, 4.0, 0.5)) < 0.01);
}

#[test]
fn the_game_can_take_a_link_over_and_hand_back() {
    let mut scene = at_ladder();
    scene.agent(0).take_over();
    let held = scene.bodies[0].feet;
    scene.run(10.0);
    assert_eq!(
        (scene.bodies[0].feet, scene.agent(0).state()),
        (held, State::TakenOver)
    );
    scene.bodies[0].feet = LADDER[1] + Vec3::X;
    scene.agent(0).hand_back();
    scene.finish(2.0, |scene| assert!(scene.bodies[0].feet.x >= 6.1));
    assert_eq!(
        (scene.outcomes(0), scene.paths_taken(0)),
        (vec![Outcome::Arrived], 1)
    );
}

#[test]
fn a_body_put_elsewhere_is_no_longer_on_its_link() {
    let mut scene = at_ladder();
    scene.run(0.2);
    let feet = scene.bodies[0].feet;
    scene.agent(0).teleport(feet);
    assert_eq!(scene.agent(0).state(), State::CrossingLink);

    scene.bodies[0].feet = at(0.5, 0.5);
    scene.agent(0).teleport(at(0.5, 0.5));
    scene.agent(0).stop();
    scene.run(2.0);
    assert!(scene.bodies[0].feet.distance(at(0.5, 0.5)) < 1.0);
}

#[test]
fn a_grid_that_is_cleared_leaves_no_floor_behind() {
    let mut scene = level([10, 3], |_, _| vec![0.0]);
    scene.add(walker(0.3), at(0.5, 1.5));
    scene.tick();
    scene.world.grid.set_ground(Ground::default());
    scene.agent(0).move_to(at(8.5, 1.5));
    scene.run(0.1);
    assert_eq!(scene.agent(0).state(), State::WaitingForGrid);
}

#[test]
fn points_that_end_under_the_goal_do_not_reach_it() {
    let (points, mut settings) = (vec![at(0.0, 0.0), at(5.0, 0.0)], walker(0.3));
    let balcony = Vec3::new(5.0, 4.0, 0.0);
    assert!(!AgentPath::towards(balcony.with_y(0.4), points.clone(), &settings).partial);
    assert!(AgentPath::towards(balcony, points.clone(), &settings).partial);
    settings.query.allow_partial = false;
    assert!(
        AgentPath::towards(balcony, points, &settings)
            .points
            .is_empty()
    );
}
