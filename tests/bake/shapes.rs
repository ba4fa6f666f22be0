//! Each 3D shape, against its equation.

use glam::{Affine3A, IVec2, Vec2, Vec3};
use gridwalk::bake::{Collider, Hull, Shape, stamp};
use gridwalk::grid::{Effect, Stamp};

use crate::scene::*;

/// Checks that a shape at (8.2, 7.9) blocks the cells within `radius` of there, and no others.
pub fn assert_round(baked: &Baked, radius: f32) {
    let blocked = baked.blocked();
    for cell in baked.0.keys() {
        let centre = Vec2::new(8.2, 7.9);
        let nearest = centre.clamp(cell.as_vec2(), cell.as_vec2() + 1.0);
        let depth = radius - nearest.distance(centre);
        if !(0.0..0.06).contains(&depth) {
            assert_eq!(blocked.contains(&cell.to_array()), depth > 0.0, "{cell}");
        }
    }
}

#[test]
fn round_shapes_block_the_cells_they_touch() {
    let radius = 3.0;
    for shape in [
        Shape::Capsule {
            radius,
            half_shaft: 0.0,
        },
        Shape::Capsule {
            radius,
            half_shaft: 2.0,
        },
        Shape::Cylinder {
            radius,
            half_height: 4.0,
        },
    ] {
        let level = [floor(), at(shape, [8.2, 1.0, 7.9])];
        let baked = Baked::new(&level, settings(16, 1.0));
        assert_round(&baked, radius);
        assert!(baked.open(8, 7)[0] > 3.9, "its top is a floor");
    }
}

#[test]
fn a_hull_bakes_like_the_box_it_wraps() {
    let mut random = fastrand::Rng::with_seed(1);
    let (min, max) = ([3.0, 0.0, 4.0], [6.0, 3.0, 7.5]);
    let want = Baked::new(&[floor(), block(min, max)], settings(12, 1.0));
    for _ in 0..50 {
        let mut points = box_quads(min, max).concat();
        for _ in 0..40 {
            let share = Vec3::from([(); 3].map(|()| f32::from(random.u8(0..=4)) / 4.0));
            points.push(Vec3::from(min) + share * (Vec3::from(max) - Vec3::from(min)));
        }
        random.shuffle(&mut points);
        let hull = at(Shape::Convex(Hull::new(points)), [0.0; 3]);
        assert_eq!(Baked::new(&[floor(), hull], settings(12, 1.0)), want);
    }
}

#[test]
fn a_hull_with_no_thickness_is_still_a_floor() {
    let points = box_quads([0.0; 3], [4.0, 0.0, 4.0]).concat();
    let baked = Baked::new(
        &[at(Shape::Convex(Hull::new(points)), [0.0; 3])],
        settings(4, 1.0),
    );
    assert!(baked.blocked().is_empty());
}

#[test]
fn a_mirrored_box_is_still_solid() {
    let mut pillar = block([3.0, -1.0, 3.0], [8.0, 5.0, 8.0]);
    pillar.transform *= Affine3A::from_scale(Vec3::new(-1.0, 1.0, 1.0));
    assert_eq!(
        Baked::new(&[floor(), pillar], settings(12, 1.0)).open(5, 5),
        [5.0]
    );
}

#[test]
fn a_height_map_gives_its_heights_and_holes() {
    let height = |x: f32, z: f32| 0.25 * x + 0.125 * z;
    let mut heights: Vec<f32> = (0..21 * 13)
        .map(|i| height((i % 21) as f32, (i / 21) as f32))
        .collect();
    heights[5 * 21 + 5] = f32::NAN;
    let map = at(Shape::HeightMap { width: 21, heights }, [10.0, 0.0, 6.0]);
    let baked = Baked::new(&[map], settings(20, 1.0));
    assert_eq!(baked.open(17, 9), [height(17.5, 9.5)]);
    assert_eq!(baked.open(4, 5), []);
    assert_eq!(baked.open(17, 12), []);
    assert!(baked.joins((0, height(0.5, 0.5), 0), (19, height(19.5, 11.5), 11)));
}

#[test]
fn half_spaces_make_floors_and_walls() {
    let half = |normal, distance| at(Shape::HalfSpace { normal, distance }, [0.0; 3]);
    let level = [half(Vec3::Y, 0.0), half(Vec3::NEG_X, -9.0)];
    assert_eq!(
        Baked::new(&level, settings(12, 1.0)).blocked(),
        cells(9..12, 0..12)
    );
}

fn covered(collider: &Collider, effect: Effect, height: f32) -> Vec<[i32; 2]> {
    let Stamp { rect, reach, .. } = stamp(collider, &settings(12, 1.0), effect).unwrap();
    let columns = rect.cells().zip(reach);
    let columns = columns.filter(|(_, [low, high])| (low..=high).contains(&&height));
    columns.map(|(cell, _)| IVec2::to_array(&cell)).collect()
}

#[test]
fn stamps_cover_only_the_floors_near_them() {
    let area = |terrain| Effect::Area {
        terrain,
        priority: 0,
    };
    let door = block([2.8, 3.0, 4.0], [5.2, 5.0, 5.0]);
    assert_eq!(covered(&door, Effect::Obstacle, 3.0), cells(2..6, 4..5));
    assert_eq!(covered(&door, Effect::Obstacle, 1.5), cells(2..6, 4..5));
    assert!(covered(&door, Effect::Obstacle, 0.0).is_empty());
    assert!(covered(&door, Effect::Obstacle, 5.0).is_empty());
    assert_eq!(covered(&door, area(0), 5.0), cells(2..6, 4..5));
    assert_eq!(covered(&door, area(2), 3.0), cells(3..5, 4..5));
    assert!(covered(&door, area(2), 1.5).is_empty());
}
