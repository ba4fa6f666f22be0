//! Saved grids with exact walls.

use glam::Vec3;
use gridwalk::data::{Saved, Summary};
use gridwalk::grid::Grid;
use gridwalk::search::{Query, Status};
use gridwalk_checks::blocks;

use crate::{VERSION_1, is_same};

/// A floor 8 m square, baked with cells of 0.5 m. A wall along z = 0.13 has one door, which is 0.9 m
/// wide and 2.5 m high.
pub const WITH_EXACT_WALLS: &[u8] = include_bytes!("../fixtures/grid_v1_exact.bin");

#[test]
fn the_fixture_keeps_the_width_and_height_of_its_door() {
    let saved = Saved::decode(WITH_EXACT_WALLS).unwrap();
    assert!(is_same(
        &Saved::decode(&saved.encode().unwrap()).unwrap(),
        &saved
    ));
    let (mut grid, settings) = (Grid::default(), blocks::settings(4.0, 0.5, false));
    grid.set_frame(settings.frame);
    grid.set_stature(settings.walker.unwrap().stature(&settings.frame));
    grid.set_ground(saved.bake.unwrap().ground);
    let mut passes = |agent_radius, agent_height| {
        let query = Query {
            agent_radius,
            agent_height,
            ..Query::default()
        };
        let path = grid
            .snapshot(&query)
            .find_path(Vec3::new(2.0, 0.0, -2.0), Vec3::new(2.0, 0.0, 2.0));
        path.status == Status::Found
    };
    assert!(passes(0.4, 0.0) && passes(0.4, 2.4));
    assert!(!passes(0.46, 0.0) && !passes(0.4, 2.6));
}

#[test]
fn the_summary_tells_which_data_has_exact_walls() {
    assert!(Summary::of(WITH_EXACT_WALLS).unwrap().has_exact_walls);
    assert!(!Summary::of(VERSION_1).unwrap().has_exact_walls);
    let ground = Saved::decode(VERSION_1).unwrap().bake.unwrap().ground;
    assert!(ground.exact().is_none());
}
