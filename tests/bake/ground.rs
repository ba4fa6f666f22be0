//! What a walker can stand on and cross.

use glam::{Affine3A, Quat, Vec3};
use gridwalk::bake::{Collider, Level, Settings, Walker};
use gridwalk::grid::{Frame, MAX_FLOORS};

use crate::scene::*;

fn bake(colliders: &[Collider]) -> Baked {
    Baked::new(colliders, settings(12, 1.0))
}

fn wall(from: [f32; 2], to: [f32; 2], top: f32) -> Collider {
    let corner = |[x, z]: [f32; 2], y| Vec3::new(x, y, z);
    let quad = [
        corner(from, 0.0),
        corner(from, top),
        corner(to, top),
        corner(to, 0.0),
    ];
    mesh(&[quad], false)
}

fn stairs(tread: f32, rise: f32, count: u8) -> Vec<Collider> {
    let step = |i: f32| block([2.3 + i * tread, 0.0, 0.0], [12.0, (i + 1.0) * rise, 12.0]);
    (0..count)
        .map(f32::from)
        .map(step)
        .chain([floor()])
        .collect()
}

#[test]
fn an_aligned_box_blocks_only_its_own_cells() {
    let baked = bake(&[floor(), block([3.0, 0.0, 4.0], [6.0, 1.0, 6.0])]);
    assert_eq!(baked.blocked(), cells(3..6, 4..6));
    assert_eq!(baked.open(4, 4), [1.0]);
    assert!(!baked.joins((0, 0.0, 0), (4, 1.0, 4)));
    assert!(baked.joins((0, 0.0, 0), (11, 0.0, 11)));
}

#[test]
fn a_box_blocks_every_cell_it_touches() {
    let baked = bake(&[floor(), block([2.95, 0.0, 4.0], [6.05, 3.0, 6.0])]);
    assert_eq!(baked.blocked(), cells(2..7, 4..6));
}

#[test]
fn a_wall_with_no_thickness_blocks_one_cell_wherever_it_stands() {
    for step in -30..=30 {
        let x = 5.0 + step as f32 * 0.0005;
        for (from, to) in [([x, 0.0], [x, 12.0]), ([x, 12.0], [x, 0.0])] {
            assert_eq!(bake(&[floor(), wall(from, to, 3.0)]).blocked().len(), 12);
        }
        for (from, to) in [([x, 0.0], [5.0, 12.0]), ([0.0, x], [12.0, 5.0])] {
            let baked = bake(&[floor(), wall(from, to, 3.0)]);
            assert!(baked.blocked().len() >= 12);
            assert!(!baked.joins((0, 0.0, 0), (11, 0.0, 11)), "leak at {x}");
        }
    }
}

#[test]
fn a_step_connects_and_a_ledge_does_not() {
    for (height, joins) in [(0.2, true), (0.3, true), (0.35, false), (0.8, false)] {
        for edge in [5.0, 5.3, 5.5, 5.8] {
            let baked = bake(&[floor(), block([edge, 0.0, 0.0], [12.0, height, 12.0])]);
            assert_eq!(
                baked.joins((0, 0.0, 0), (11, height, 0)),
                joins,
                "{height} at {edge}"
            );
        }
    }
}

#[test]
fn ramps_connect_up_to_the_slope_limit() {
    for (degrees, joins) in [(10.0, true), (40.0, true), (45.0, true), (50.0_f32, false)] {
        for foot in [2.0, 2.2, 2.5, 2.55, 2.9] {
            let top = 4.0 * degrees.to_radians().tan();
            let landing = block([foot + 4.0, 0.0, 0.0], [12.0, top, 12.0]);
            let baked = bake(&[floor(), ramp(foot, 4.0, degrees, [4.0, 7.0]), landing]);
            assert_eq!(
                baked.joins((0, 0.0, 0), (11, top, 0)),
                joins,
                "{degrees} at {foot}"
            );
        }
    }
}

#[test]
fn a_ramp_has_its_true_height_and_no_way_off_its_side() {
    let baked = bake(&[floor(), ramp(2.0, 8.0, 30.0, [4.0, 7.0])]);
    let want = 2.5 * 30.0_f32.to_radians().tan();
    assert!((baked.open(4, 5)[0] - want).abs() < 1e-3);
    assert_eq!(baked.0[&[4, 4].into()].last().unwrap().sides[3], u8::MAX);
    assert_eq!(
        baked.open(9, 5).len(),
        2,
        "there is room under its high end"
    );
}

#[test]
fn stairs_narrower_than_a_cell_connect_unless_steeper_than_the_limit() {
    assert!(bake(&stairs(0.28, 0.18, 15)).joins((0, 0.0, 0), (11, 2.7, 0)));
    assert!(bake(&stairs(0.25, 0.25, 12)).joins((0, 0.0, 0), (11, 3.0, 0)));
    assert!(!bake(&stairs(0.05, 0.25, 12)).joins((0, 0.0, 0), (11, 3.0, 0)));
    assert!(!bake(&stairs(1.0, 0.4, 5)).joins((0, 0.0, 0), (11, 2.0, 0)));
}

#[test]
fn a_low_wall_across_a_ramp_cannot_be_crossed() {
    let slope = 40.0_f32.to_radians().tan();
    let ends = ((0, 0.0, 0), (9, 7.5 * slope, 0));
    let mut level = vec![floor(), ramp(2.0, 10.0, 40.0, [0.0, 12.0])];
    assert!(bake(&level).joins(ends.0, ends.1));
    level.push(wall([5.1, 0.0], [5.1, 12.0], 3.1 * slope + 0.5));
    assert!(!bake(&level).joins(ends.0, ends.1));
}

#[test]
fn a_bridge_needs_head_room() {
    let bridge = |under| bake(&[floor(), block([4.0, under, 0.0], [6.0, under + 0.25, 12.0])]);
    assert_eq!(bridge(2.0).open(4, 4), [0.0, 2.25]);
    assert!(bridge(2.0).joins((0, 0.0, 0), (11, 0.0, 0)));
    assert!(!bridge(2.0).joins((0, 0.0, 0), (4, 2.25, 4)));
    assert_eq!(bridge(1.75).open(4, 4), [2.0]);
}

#[test]
fn a_step_under_the_end_of_a_ceiling_needs_the_room_they_share() {
    for (ceiling, joins) in [(2.1, false), (2.3, true)] {
        let step = block([5.0, 0.0, 0.0], [12.0, 0.25, 12.0]);
        let baked = bake(&[floor(), step, block([0.0, ceiling, 0.0], [5.0, 3.0, 12.0])]);
        assert_eq!(baked.joins((0, 0.0, 0), (11, 0.25, 0)), joins);
    }
}

#[test]
fn a_trench_between_two_centres_parts_them_but_a_crack_does_not() {
    for (gap, joins) in [
        ([4.6, 5.4], false),
        ([4.9, 5.1], true),
        ([4.45, 4.55], true),
    ] {
        let near = block([0.0, -1.0, 0.0], [gap[0], 0.0, 12.0]);
        let baked = bake(&[near, block([gap[1], -1.0, 0.0], [12.0, 0.0, 12.0])]);
        assert_eq!(baked.joins((0, 0.0, 0), (11, 0.0, 0)), joins, "{gap:?}");
    }
}

#[test]
fn a_closed_mesh_is_solid_and_a_room_is_hollow() {
    let mut quads = box_quads([2.0, 0.0, 2.0], [9.0, 4.0, 9.0]);
    assert_eq!(bake(&[floor(), mesh(&quads, false)]).open(5, 5), [4.0]);
    let tower = mesh(&box_quads([2.0, -90.0, 2.0], [9.0, 90.0, 9.0]), false);
    assert_eq!(bake(&[floor(), tower]).blocked(), cells(2..9, 2..9));

    quads.iter_mut().for_each(|quad| quad.reverse());
    let room = bake(&[mesh(&quads, false)]);
    assert_eq!(room.open(5, 5), [0.0]);
    assert!(room.joins((2, 0.0, 2), (8, 0.0, 8)));

    quads.extend(box_quads([1.0, -1.0, 1.0], [10.0, 5.0, 10.0]));
    assert_eq!(bake(&[mesh(&quads, false)]).open(5, 5), [0.0, 5.0]);
}

#[test]
fn the_back_of_a_mesh_is_a_floor_only_if_it_collides() {
    let underside = [box_quads([0.0; 3], [12.0; 3])[2]];
    assert_eq!(bake(&[mesh(&underside, false)]).open(5, 5), []);
    assert_eq!(bake(&[mesh(&underside, true)]).open(5, 5), [0.0]);
}

#[test]
fn floors_are_limited_in_height_and_number() {
    let storey = |i: i16| {
        block(
            [0.0, f32::from(i) * 3.0 - 0.5, 0.0],
            [12.0, f32::from(i) * 3.0, 12.0],
        )
    };
    let tower: Vec<_> = (-10..30).map(storey).collect();
    let within = |below, above| {
        let walker = Some(Walker {
            above,
            below,
            ..Walker::default()
        });
        Baked::new(
            &tower,
            Settings {
                walker,
                ..settings(4, 1.0)
            },
        )
        .open(1, 1)
    };
    assert_eq!(within(3.0, 7.0), [-3.0, 0.0, 3.0, 6.0]);
    assert_eq!(within(100.0, 100.0).len(), MAX_FLOORS);
}

#[test]
fn a_level_that_moves_with_its_grid_bakes_the_same() {
    let level = [
        floor(),
        ramp(2.0, 4.0, 30.0, [4.0, 7.0]),
        block([8.0, 0.0, 1.0], [9.0, 3.0, 4.0]),
    ];
    let turn = Quat::from_rotation_y(0.7) * Quat::from_rotation_x(0.4);
    let carry = Affine3A::from_rotation_translation(turn, Vec3::new(40.0, 7.0, -9.0));
    let mut moved = level.clone();
    moved
        .iter_mut()
        .for_each(|c| c.transform = carry * c.transform);
    let home = settings(12, 1.0);
    let away = Settings {
        frame: Frame::square(carry, 1.0).unwrap(),
        ..home
    };
    assert_eq!(Baked::new(&moved, away).blocked(), bake(&level).blocked());

    let print =
        |level: &[Collider], s: Settings| Level::new(level, s, s.region).fingerprint().value();
    assert_eq!(print(&moved, away), print(&level, home));
    moved.reverse();
    assert_eq!(print(&moved, away), print(&level, home));
    assert_ne!(print(&moved, home), print(&level, home));
    assert_ne!(print(&level[..2], home), print(&level, home));
    assert_ne!(print(&level, settings(13, 1.0)), print(&level, home));
}
