//! 2D levels.

use glam::{Vec2, Vec3};
use gridwalk::bake::{Settings, Shape};

use crate::scene::*;
use crate::shapes::assert_round;

fn bake(shape: Shape, [x, y]: [f32; 2]) -> Baked {
    let settings = Settings {
        walker: None,
        ..settings(16, 1.0)
    };
    Baked::new(&[at(shape, [x, 0.0, y])], settings)
}

fn points(points: &[[f32; 2]]) -> Vec<Vec2> {
    points.iter().copied().map(Vec2::from).collect()
}

#[test]
fn an_aligned_polygon_blocks_only_its_own_cells() {
    let square = points(&[[0.0, 0.0], [3.0, 0.0], [3.0, 2.0], [0.0, 2.0]]);
    assert_eq!(
        bake(Shape::Polygon(square), [4.0, 5.0]).blocked(),
        cells(4..7, 5..7)
    );
    let spike = points(&[[0.0, 0.0], [0.0, 9.0], [-0.02, 0.0]]);
    assert_eq!(
        bake(Shape::Polygon(spike), [4.0, 5.0]).blocked(),
        cells(3..4, 5..14)
    );
}

#[test]
fn a_circle_blocks_the_cells_it_touches() {
    assert_round(
        &bake(
            Shape::Stadium {
                radius: 4.0,
                half_shaft: 0.0,
            },
            [8.2, 7.9],
        ),
        4.0,
    );
}

#[test]
fn a_capsule_stands_along_y() {
    let capsule = Shape::Stadium {
        radius: 0.5,
        half_shaft: 2.0,
    };
    assert_eq!(bake(capsule, [4.5, 5.5]).blocked(), cells(4..5, 3..8));
}

#[test]
fn a_line_on_an_edge_blocks_one_side() {
    let line = |to| bake(Shape::Segments(points(&[[0.0, 0.0], to])), [4.0, 5.0]).blocked();
    assert_eq!(line([3.0, 0.0]), cells(4..7, 5..6));
    assert_eq!(line([0.0, 3.0]), cells(4..5, 5..8));
}

#[test]
fn a_half_plane_blocks_all_behind_it() {
    let half = |normal| {
        bake(
            Shape::HalfSpace {
                normal,
                distance: 0.0,
            },
            [4.0, 5.0],
        )
        .blocked()
    };
    assert_eq!(half(Vec3::X), cells(0..4, 0..16));
    assert_eq!(half(Vec3::NEG_Z), cells(0..16, 5..16));
}
