//! Finds the cheapest way across a board with a wall and some mud.

use gridwalk::glam::{IVec2, Vec3};
use gridwalk::grid::{Grid, Rect};
use gridwalk::search::{Query, Status};

const MUD: u8 = 2;
const BOARD: [&str; 4] = ["...#....", "...#.~~.", "...#.~~.", "........"];

fn main() -> Result<(), gridwalk::Error> {
    let terrain = |cell| match cell {
        '#' => 0,
        '~' => MUD,
        _ => 1,
    };
    let terrains: Vec<u8> = BOARD.concat().chars().map(terrain).collect();
    let mut grid = Grid::default();
    grid.load_cells(Rect::new(IVec2::ZERO, IVec2::new(8, 4)), &terrains)?;
    grid.set_terrain_cost(MUD, 5.0)?;

    // A 2D point (x, y) is (x, 0, y), and cells are one unit wide until the grid gets a frame.
    let (from, to) = (Vec3::new(0.5, 0.0, 0.5), Vec3::new(7.5, 0.0, 1.5));
    let path = grid.find_path(from, to, &Query::default());
    println!("It costs {:.1}, by {:?}", path.cost, path.points);
    assert_eq!(path.status, Status::Found);
    assert!(
        path.cells()
            .iter()
            .all(|&cell| grid.cell_terrain(cell, None) == 1)
    );
    Ok(())
}

#[test]
fn it_runs() -> Result<(), gridwalk::Error> {
    main()
}
