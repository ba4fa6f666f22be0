//! Assisted steering, without the engine. A failed test names a plot of its run.

mod clutter;
mod corridors;
mod world;

use std::f32::consts::TAU;

use glam::{Affine3A, IVec2, Mat3, Vec2, Vec3, vec2};
use gridwalk::grid::Frame;
use gridwalk::search::Query;
use gridwalk::steer::{Input, Settings, Steering};
use proptest::prelude::*;
use world::{DELTA, RADIUS, SPEED, Solid, World, wall_with_door};

const CELLS: [f32; 3] = [0.1, 0.25, 0.5];

fn pillar(cell: f32) -> World {
    World::new(vec![Solid::pillar(vec2(5.0, 0.0), 0.6)], cell)
}

fn degrees(angle: f32) -> Vec2 {
    Vec2::from_angle(angle.to_radians())
}

fn widest_turn(world: &World) -> f32 {
    let turns = world
        .track
        .iter()
        .map(|tick| tick.stick.angle_to(tick.velocity).abs());
    turns.fold(0.0, f32::max).to_degrees()
}

#[test]
fn open_ground_gives_the_stick_itself_with_no_search() {
    let mut world = World::new(Vec::new(), 0.5);
    world.position.x = 10.0;
    for tick in 0..200 {
        let stick = degrees(tick as f32 * 37.0) * (0.1 + tick as f32 / 250.0);
        assert!(world.tick(stick).unwrap().abs_diff_eq(stick * SPEED, 1e-5));
    }
    assert_eq!(world.steering.searches(), 0);
    assert_eq!(world.tick(Vec2::ZERO), None);
}

#[test]
fn it_flows_round_a_pillar_without_touching_it() {
    for cell in CELLS {
        for offset in -8..=8 {
            let mut world = pillar(cell);
            world.position.y = offset as f32 * 0.1;
            world.hold(Vec2::X, 2.5);
            let plot = world.plot("pillar");
            let nearest = world
                .track
                .iter()
                .map(|tick| world.solids[0].away(tick.position).1)
                .fold(9.0, f32::min);
            assert!(
                world.position.x > 9.0 && nearest > RADIUS * 1.01,
                "{nearest} {plot}"
            );
            assert!(
                world.position.y * offset as f32 >= 0.0,
                "the nearer side: {plot}"
            );
            assert!(
                world.swings().is_empty() && world.steering.searches() < 12,
                "{plot}"
            );
            let kink = world
                .track
                .windows(2)
                .map(|pair| pair[0].velocity.angle_to(pair[1].velocity).abs());
            assert!(kink.fold(0.0, f32::max) < 0.25, "smoothly: {plot}");
        }
    }
}

#[test]
fn a_shaking_thumb_keeps_to_its_side() {
    for cell in CELLS {
        for run in 0..48 {
            let (hertz, phase) = ([2.0, 3.0, 6.0, 11.0][run % 4], (run / 4) as f32 / 12.0);
            let mut world = pillar(cell);
            for tick in 0..170 {
                world.tick(degrees(
                    20.0 * (TAU * (hertz * tick as f32 * DELTA + phase)).sin(),
                ));
            }
            let near = world
                .track
                .iter()
                .filter(|tick| (3.2..5.0).contains(&tick.position.x));
            let side = near
                .map(|tick| tick.position.y * world.position.y.signum())
                .fold(9.0, f32::min);
            let kept = side > 0.0 && world.position.x > 8.0 && world.stalls() == 0;
            assert!(kept, "{hertz} Hz: {}", world.plot("shake"));
        }
    }
}

#[test]
fn it_threads_doors_that_it_is_aimed_beside() {
    for (cell, width) in [(0.1, 1.0), (0.25, 1.1), (0.5, 1.0), (0.5, 1.3), (0.5, 2.0)] {
        for run in 0..75 {
            let (door, angle, start) = (
                (run % 5) as f32 * 0.55 - 1.1,
                (run / 5 % 5) as f32 * 6.0 - 12.0,
                [0.0, 3.0, 4.6][run / 25],
            );
            let mut world = World::new(wall_with_door(5.0, door, width), cell);
            world.position = vec2(start, (start - 5.0) * degrees(angle).y / degrees(angle).x);
            world.hold(degrees(angle), 2.5);
            let through = world.position.x > 7.0 && world.stalls() < 3 && world.swings().len() < 2;
            assert!(
                through,
                "{width} m on {cell} m cells, run {run}: {}",
                world.plot("door")
            );
        }
    }
}

#[test]
fn it_enters_a_long_corridor_at_an_angle() {
    let block = |side: f32| Solid::between(vec2(5.0, 0.75 * side), vec2(30.0, 12.0 * side));
    for angle in [-15.0, 0.0, 15.0] {
        let mut world = World::new(vec![block(-1.0), block(1.0)], 0.25);
        world.position = vec2(3.0, 1.2);
        world.hold(degrees(angle), 3.0);
        assert!(world.position.x > 12.0, "{}", world.plot("corridor"));
    }
}

#[test]
fn a_far_door_is_not_taken() {
    for cell in CELLS {
        for angle in [0.0, -25.0, -60.0] {
            let mut world = World::new(wall_with_door(5.1, 6.0, 2.0), cell);
            world.position.x = 2.0;
            world.hold(degrees(angle), 2.0);
            assert_eq!(widest_turn(&world), 0.0, "{}", world.plot("far-door"));
            assert!(
                (world.position.x - (5.1 - RADIUS)).abs() < 0.01,
                "right up to the wall"
            );
            assert!(world.steering.searches() <= 11, "not in every tick");
        }
    }
}

#[test]
fn a_slanting_wall_is_left_to_sliding() {
    for tilt in [0.2, 0.5, 0.8] {
        let wall = Solid {
            angle: tilt,
            ..Solid::between(vec2(5.0, -30.0), vec2(5.3, 30.0))
        };
        let mut world = World::new(vec![wall], 0.5);
        world.hold(Vec2::X, 3.0);
        assert!(
            world.swings().is_empty() && world.position.y <= 0.0,
            "{}",
            world.plot("slant")
        );
    }
}

#[test]
fn the_limits_bound_a_detour() {
    let run = |change: fn(&mut World), tilt: f32| {
        let mut world = World::new(wall_with_door(5.0, 2.5, 2.0), 0.25);
        change(&mut world);
        world.hold(Vec2::X * tilt, 3.0 / tilt);
        (world.position.x > 6.0, widest_turn(&world))
    };
    let (through, full) = run(|_| {}, 1.0);
    assert!(through && full > 30.0);
    assert_eq!(
        run(|_| {}, 0.4),
        (false, 0.0),
        "a light tilt looks less far"
    );
    assert_eq!(
        run(|world| world.settings.max_detour_ratio = 1.4, 1.0),
        (false, 0.0)
    );
    assert_eq!(
        run(|world| world.settings.strength = 0.0, 1.0),
        (false, 0.0)
    );
    assert_eq!(run(|world| world.exempt = true, 1.0), (false, 0.0));
    assert!(run(|world| world.settings.max_detour_angle = 0.4, 1.0).1 <= 0.4001_f32.to_degrees());
    assert!(run(|world| world.settings.strength = 0.25, 1.0).1 <= 22.51);
}

#[test]
fn a_change_of_mind_is_obeyed() {
    for (angle, ticks) in [(180.0, 1), (90.0, 1), (-90.0, 1), (45.0, 8), (-45.0, 8)] {
        let mut world = pillar(0.25);
        world.hold(Vec2::X, 0.6);
        assert!(widest_turn(&world) > 10.0);
        let last = (0..ticks)
            .filter_map(|_| world.tick(degrees(angle)))
            .last()
            .unwrap();
        // One of the diagonals clips the pillar's far side, and gets a nudge around that.
        let allowed = if ticks == 1 { 1e-3 } else { 0.2 };
        assert!(
            last.angle_to(degrees(angle)).abs() < allowed,
            "{angle}: {last}"
        );
    }
}

#[test]
fn a_release_can_finish_the_segment() {
    let mut world = World::new(Vec::new(), 0.5);
    world.settings.finish_segment = true;
    world.hold(Vec2::X, 0.5);
    let end = world.steering.path()[1];
    world.hold(Vec2::ZERO, 1.0);
    assert!(world.position.abs_diff_eq(vec2(end.x, end.z), 0.02));
    assert_eq!(world.tick(Vec2::ZERO), None);
}

#[test]
fn a_gap_that_proves_too_narrow_is_given_up() {
    let post =
        |side: f32| Solid::between(vec2(5.0, 0.25 + 0.25 * side), vec2(5.5, 0.25 + 1.75 * side));
    let mut world = World::new(vec![post(-1.0), post(1.0)], 0.5);
    world.position.y = 0.3;
    world.hold(Vec2::X, 3.5);
    assert!(world.position.x > 7.0, "{}", world.plot("slit"));
}

#[test]
fn an_edit_closes_the_way() {
    let mut world = World::new(wall_with_door(5.0, 2.0, 2.0), 0.5);
    world.hold(Vec2::X, 0.6);
    assert!(world.tick(Vec2::X).unwrap().y > 1.0);
    for y in 2..6 {
        world
            .grid
            .set_cell_solid(IVec2::new(10, y), None, true)
            .unwrap();
    }
    world.hold(Vec2::X, world.settings.replan_interval + DELTA);
    assert_eq!(world.tick(Vec2::X), Some(Vec2::X * SPEED));
}

#[test]
fn turned_mirrored_and_skewed_grids_steer_alike() {
    let skew = Mat3::from_cols(Vec3::X, Vec3::Y, Vec3::new(0.5, 0.0, 1.0));
    for node in [
        Mat3::from_rotation_y(0.6),
        Mat3::from_diagonal(Vec3::new(-1.0, 1.0, 1.0)),
        skew,
    ] {
        let frame = Frame::square(
            Affine3A::from_mat3_translation(node, Vec3::new(7.3, 0.0, -2.1)),
            0.25,
        )
        .unwrap();
        let mut world = World::under(wall_with_door(5.0, 1.5, 1.6), frame);
        world.hold(Vec2::X, 2.5);
        assert!(
            world.position.x > 8.0 && world.stalls() == 0,
            "{}",
            world.plot("frame")
        );
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(64))]
    #[test]
    fn any_input_gives_a_bounded_velocity(
        ticks in prop::collection::vec((prop_oneof![9 => 3.0_f32..7.0, 1 => prop::num::f32::ANY], -2.0_f32..2.0, prop_oneof![-1.0_f32..1.0, prop::num::f32::ANY]), 30),
        sizes in prop::array::uniform6(prop::sample::select(&[0.0, 1e-30, 0.4, 1.0, 3.0, 1e30][..])),
    ) {
        let [radius, look_ahead, max_detour_ratio, max_detour_angle, replan_interval, delta] = sizes;
        let settings = Settings { look_ahead, max_detour_ratio, max_detour_angle, replan_interval, strength: 1.0, finish_segment: true };
        let grid = pillar(0.5).grid.snapshot(&Query::default());
        let mut steering = Steering::default();
        for (x, z, sideways) in ticks {
            let input = Input { position: Vec3::new(x, 0.0, z), radius, half_box: None, height: 1.8, speed: SPEED, braking: 30.0, stick: vec2(1.0, sideways), delta };
            let velocity = steering.update(Some(&grid), &input, &settings, |_| false);
            prop_assert!(velocity.unwrap_or_default().length() <= SPEED * 1.001);
        }
    }
}
