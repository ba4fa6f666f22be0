//! Saved grids.

mod boards;
mod exact;
mod fuzz;
mod links;

use glam::IVec2;
use gridwalk::data::{Bake, DataError, MAX_BYTES, MAX_EDIT_BLOCKS, Origin, Saved, Summary};
use gridwalk::grid::{CellEdit, Floor, Ground, NO_FLOOR, Patch, Rect};

const VERSION_1: &[u8] = include_bytes!("../fixtures/grid_v1.bin");

/// What the version 1 fixture holds: a slope of 70 x 3 cells with a wall, and a deck over one row.
fn sample() -> Saved {
    let rect = Rect::new(IVec2::new(-2, 5), IVec2::new(70, 3));
    let (mut starts, mut floors) = (vec![0], Vec::new());
    for cell in rect.cells() {
        let (height, terrain) = (cell.x as f32 / 8.0, u8::from(cell != IVec2::new(4, 6)));
        floors.push(Floor {
            height,
            terrain,
            sides: [0; 4],
        });
        if cell.y == 7 {
            floors.push(Floor {
                height: 12.0,
                terrain: 3,
                sides: [1, NO_FLOOR, 1, NO_FLOOR],
            });
        }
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
    let origin = Origin {
        shape: Default::default(),
        is_3d: true,
        cell_size: 0.5,
        fingerprint: Some(0x0123_4567_89AB_CDEF),
        colliders: 3,
        floors: 279,
    };
    let edit = |x, y, floor, solid, terrain| CellEdit {
        cell: IVec2::new(x, y),
        floor,
        solid,
        terrain,
    };
    let edits = [
        edit(-1, 5, None, Some(true), None),
        edit(4, 6, None, Some(false), Some(2)),
        edit(30, 7, Some(1), None, Some(9)),
    ];
    Saved {
        bake: Some(Bake { ground, origin }),
        edits: Some(edits.into_iter().collect()),
        costs: Some(vec![(2, 0.5), (9, f32::INFINITY)]),
    }
}

fn flat() -> Saved {
    let region = Rect::new(IVec2::new(3, -70), IVec2::new(66, 65));
    let terrains: Vec<u8> = region
        .cells()
        .map(|cell| (cell.x * cell.y % 5) as u8)
        .collect();
    let ground = Ground::flat(region, &terrains).unwrap();
    let origin = Origin {
        cell_size: 16.0,
        ..Origin::default()
    };
    Saved {
        bake: Some(Bake { ground, origin }),
        ..Saved::default()
    }
}

fn is_same(a: &Saved, b: &Saved) -> bool {
    let read = |ground: &Ground| {
        let mut walls = Vec::new();
        ground.each_boundary(ground.region(), |wall| walls.push(*wall));
        (ground.read(ground.region()), walls)
    };
    let cells = |bake: &Bake| {
        (
            bake.origin,
            read(&bake.ground),
            bake.ground.exact().map(read),
            bake.ground.links().clone(),
            bake.ground.edges().clone(),
        )
    };
    a.bake.as_ref().map(cells) == b.bake.as_ref().map(cells)
        && a.edits == b.edits
        && a.costs == b.costs
}

/// A file around `body`, with a true length and checksum.
fn sealed(body: &[u8]) -> Vec<u8> {
    let bit = |crc: u32, _| (crc >> 1) ^ (0xEDB8_8320 * (crc & 1));
    let checksum = !body
        .iter()
        .fold(!0, |crc, &byte| (0..8).fold(crc ^ u32::from(byte), bit));
    let words = [1, body.len() as u32, checksum].map(u32::to_le_bytes);
    [b"GWLK", words.as_flattened(), body].concat()
}

fn varint(value: usize) -> Vec<u8> {
    match value {
        ..128 => vec![value as u8],
        _ => [vec![value as u8 | 128], varint(value >> 7)].concat(),
    }
}

fn section(tag: u8, contents: &[u8]) -> Vec<u8> {
    [&[tag], &varint(contents.len())[..], contents].concat()
}

fn error(bytes: &[u8]) -> DataError {
    Saved::decode(bytes).expect_err("bad data must be refused")
}

#[test]
fn the_version_1_fixture_still_loads() {
    assert!(is_same(&Saved::decode(VERSION_1).unwrap(), &sample()));
    let summary = Summary::of(VERSION_1).unwrap();
    assert_eq!(summary.origin, sample().bake.map(|bake| bake.origin));
    assert!(summary.has_edits);
}

#[test]
fn every_kind_of_grid_comes_back_as_it_was() {
    let edits_alone = Saved {
        edits: sample().edits,
        ..Saved::default()
    };
    for saved in [sample(), flat(), edits_alone, Saved::default()] {
        assert!(is_same(
            &Saved::decode(&saved.encode().unwrap()).unwrap(),
            &saved
        ));
    }
}

#[test]
fn a_large_plain_grid_is_small() {
    let region = Rect::new(IVec2::ZERO, IVec2::splat(1024));
    let mut saved = flat();
    saved.bake.as_mut().unwrap().ground = Ground::flat(region, &vec![1; 1 << 20]).unwrap();
    assert!(saved.encode().unwrap().len() < 12_000);
}

#[test]
fn every_truncation_and_flipped_bit_is_refused() {
    for length in 0..VERSION_1.len() {
        assert!(matches!(
            error(&VERSION_1[..length]),
            DataError::Truncated { .. }
        ));
    }
    for bit in 0..VERSION_1.len() * 8 {
        let mut bytes = VERSION_1.to_vec();
        bytes[bit / 8] ^= 1 << (bit % 8);
        error(&bytes);
    }
    assert!(matches!(
        error(&[VERSION_1, &[0]].concat()),
        DataError::Damaged(_)
    ));
    assert_eq!(error(b"[gd_resource]"), DataError::Foreign);
}

#[test]
fn a_newer_version_is_refused_but_a_new_section_is_skipped() {
    let mut bytes = VERSION_1.to_vec();
    bytes[4] = 2;
    assert_eq!(error(&bytes), DataError::Newer(2));
    let extended = sealed(&[&VERSION_1[16..], &section(77, b"news")].concat());
    assert!(is_same(&Saved::decode(&extended).unwrap(), &sample()));
}

#[test]
fn oversized_data_is_refused_before_any_cell_is_unpacked() {
    let bake = |side: usize, tiles: &[u8]| {
        let origin = [&[1][..], &1.0_f32.to_le_bytes(), &[0, 0, 0]].concat();
        let region = [&[0, 0][..], &varint(side * 2), &varint(side * 2), &[1]].concat();
        sealed(&section(1, &[&origin[..], &region, tiles].concat()))
    };
    let mut long = VERSION_1.to_vec();
    long[8..12].copy_from_slice(&(MAX_BYTES as u32).to_le_bytes());
    for bytes in [
        long,
        bake(1 << 30, &[]),
        bake(8192, &[16, 0].repeat(128 * 128)),
        bake(8, &[17, 0]),
        sealed(&section(2, &varint(MAX_EDIT_BLOCKS + 1))),
        sealed(&section(3, &varint(1 << 30))),
    ] {
        assert!(
            error(&bytes).to_string().contains("too large"),
            "{}",
            error(&bytes)
        );
    }
}

#[test]
fn any_edit_that_a_grid_takes_before_its_bake_can_be_saved() {
    let mut grid = gridwalk::grid::Grid::default();
    let taken = [-(1 << 20), (1 << 20) - 1, 3_000_000, i32::MIN]
        .map(|x| grid.set_cell_solid(IVec2::splat(x), None, true).is_ok());
    assert_eq!(taken, [true, true, false, false]);
    let saved = Saved {
        bake: None,
        edits: Some(grid.edits().clone()),
        costs: None,
    };
    assert_eq!(
        Saved::decode(&saved.encode().unwrap()).unwrap().edits,
        saved.edits
    );
}
