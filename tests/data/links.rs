//! Saved grids with generated links.

use glam::Vec3;
use gridwalk::data::{DataError, MAX_LINKS, Saved};
use gridwalk::grid::Grid;
use gridwalk::search::{Query, Status};
use gridwalk_checks::blocks;

use crate::exact::WITH_EXACT_WALLS;
use crate::{VERSION_1, error, flat, is_same, sealed, section, varint};

/// A floor 12 m square, baked with cells of 0.5 m. Where x is below -1.87 it is 1.5 m higher, and
/// links lead down but not up.
pub const WITH_LINKS: &[u8] = include_bytes!("../fixtures/grid_v1_links.bin");

#[test]
fn the_fixture_keeps_its_drops() {
    let saved = Saved::decode(WITH_LINKS).unwrap();
    assert!(is_same(
        &Saved::decode(&saved.encode().unwrap()).unwrap(),
        &saved
    ));
    let mut grid = Grid::default();
    grid.set_frame(blocks::settings(6.0, 0.5, false).frame);
    grid.set_ground(saved.bake.unwrap().ground);
    let (top, foot) = (Vec3::new(-4.0, 1.5, 0.0), Vec3::new(4.0, 0.0, 0.0));
    for (agent_radius, width) in [(0.0, 1.0), (0.5, 1.0), (0.9, 2.0)] {
        let query = Query {
            agent_radius,
            ..Query::default()
        };
        let down = grid.find_path(top, foot, &query);
        assert_eq!((down.status, down.links[0].width), (Status::Found, width));
        assert!(down.links[0].arc_height > 0.75);
        assert_eq!(grid.find_path(foot, top, &query).status, Status::Partial);
    }
}

#[test]
fn older_data_has_none() {
    for bytes in [VERSION_1, WITH_EXACT_WALLS] {
        assert!(
            Saved::decode(bytes)
                .unwrap()
                .bake
                .unwrap()
                .ground
                .links()
                .is_empty()
        );
    }
}

#[test]
fn too_many_links_and_those_that_make_no_sense_are_refused() {
    let with = |body: &[u8], links: &[u8]| sealed(&[body, &section(5, links)].concat());
    let one = |anchor: [u8; 2], numbers: [f32; 10]| {
        let (ends, measures) = numbers.split_at(6);
        let bytes = |numbers: &[f32]| Vec::from_iter(numbers.iter().flat_map(|n| n.to_le_bytes()));
        [
            vec![1],
            anchor.to_vec(),
            bytes(ends),
            vec![0],
            bytes(measures),
        ]
        .concat()
    };
    // An anchor is two zigzag numbers: this is cell (1, 6).
    let (anchor, sound) = ([2, 12], [0.5, 0.0, 6.5, 3.5, 0.0, 6.5, 1.0, 0.0, 2.0, 0.5]);
    let body = &VERSION_1[16..];
    let saved = Saved::decode(&with(body, &one(anchor, sound))).unwrap();
    assert_eq!(saved.bake.unwrap().ground.links().len(), 1);

    let senseless = DataError::Damaged("a link makes no sense");
    for (index, bad) in [
        (1, f32::NAN),
        (3, 500.0),
        (6, 0.0),
        (8, -1.0),
        (9, f32::INFINITY),
    ] {
        let mut numbers = sound;
        numbers[index] = bad;
        assert_eq!(error(&with(body, &one(anchor, numbers))), senseless);
    }
    assert_eq!(error(&with(body, &one([20, 12], sound))), senseless);
    assert!(matches!(
        error(&with(body, &varint(MAX_LINKS + 1))),
        DataError::TooLarge { .. }
    ));
    for body in [&[][..], &flat().encode().unwrap()[16..]] {
        assert_eq!(
            error(&with(body, &[0])),
            DataError::Damaged("it has links but no 3D bake")
        );
    }
}
