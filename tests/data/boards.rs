//! Saved grids with hexagons and edges.

use std::sync::Arc;

use glam::IVec2;
use gridwalk::data::{Bake, Origin, Saved};
use gridwalk::grid::{CellShape, Edge, Edits, Ground, Hexagons, Rect};

use crate::is_same;

pub const BOARD: &[u8] = include_bytes!("../fixtures/grid_v1_board.bin");

/// What the fixture holds.
fn board() -> Saved {
    let edge = |[x, y, to_x, to_y]: [i32; 4], blocks_exit, blocks_entry| Edge {
        cell: IVec2::new(x, y),
        neighbour: IVec2::new(to_x, to_y),
        blocks_exit,
        blocks_entry,
    };
    let region = Rect::new(IVec2::new(-1, 0), IVec2::new(4, 2));
    let mut ground = Ground::flat(region, &[1, 1, 2, 1, 1, 0, 1, 1]).unwrap();
    ground.edges_mut().insert(edge([0, 0, 1, 0], true, true));
    ground.edges_mut().insert(edge([1, 0, 1, 1], true, false));
    let mut edits = Edits::default();
    edits.edges.insert(edge([0, 0, 1, 0], false, false));
    edits.edges.insert(edge([-1, 1, -1, 0], false, true));
    edits.transparent_cells = Arc::new([[0, 1]].into());
    let origin = Origin {
        cell_size: 48.0,
        shape: CellShape::Hexagon(Hexagons {
            is_flat_topped: true,
            ..Hexagons::default()
        }),
        ..Origin::default()
    };
    Saved {
        bake: Some(Bake { ground, origin }),
        edits: Some(edits),
        costs: None,
    }
}

#[test]
fn the_fixture_keeps_its_shape_and_its_edges() {
    assert!(is_same(&Saved::decode(BOARD).unwrap(), &board()));
    let saved_again = board().encode().unwrap();
    assert!(is_same(&Saved::decode(&saved_again).unwrap(), &board()));
}
