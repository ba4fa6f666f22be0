//! Searches that read their jumps from a table.

use fastrand::Rng;
use glam::IVec2;
use gridwalk::grid::{Grid, Rect};
use gridwalk::pool::Pool;
use gridwalk::search::Query;
use gridwalk_checks::{optimize, worlds};

use crate::optimal::{ANY_RADIUS, add_links, check_paths};
use crate::places::at;
use crate::{assert_same_cost, for_seeds};

/// Blocks and thin walls, which make pockets and mazes, or specks along a long open diagonal.
fn walled(rng: &mut Rng, region: Rect) -> Vec<u8> {
    let mut terrains = vec![1; region.area() as usize];
    let (walls, longest) = (region.area() / rng.u64(40..900), [1, 6, 40][rng.usize(..3)]);
    let keeps_diagonal = rng.bool();
    for _ in 0..walls {
        let mut wall = worlds::rect_in(rng, region, longest);
        let axis = rng.usize(..2);
        wall.max[axis] = wall.max[axis].min(wall.min[axis] + rng.i32(1..4));
        for cell in wall.cells() {
            let from_corner = cell - region.min;
            if !keeps_diagonal || from_corner.x.abs_diff(from_corner.y) > 3 {
                terrains[region.index_of(cell)] = 0;
            }
        }
    }
    terrains
}

#[test]
fn paths_are_optimal_with_the_table_and_after_each_change() {
    let pool = Pool::new(1);
    for_seeds(16, |rng| {
        let is_large = rng.u8(..8) == 0;
        let side = |rng: &mut Rng| rng.i32(if is_large { 270..290 } else { 20..140 });
        let region = Rect::new(IVec2::new(-7, 3), IVec2::new(side(rng), side(rng)));
        let mut grid = Grid::default();
        grid.load_cells(region, &walled(rng, region)).unwrap();
        grid.set_table_memory(16 << 20);
        grid.set_terrain_cost(2, worlds::cost(rng)).unwrap();
        let query = Query {
            agent_radius: *rng
                .choice(if is_large { &[0.0] } else { ANY_RADIUS })
                .unwrap(),
            ..Query::default()
        };
        let has_links = query.agent_radius == 0.0 && rng.u8(..3) == 0;
        let links = if has_links {
            add_links(rng, &mut grid)
        } else {
            Vec::new()
        };
        for _ in 0..2 {
            grid.snapshot(&query);
            optimize(&mut grid, &pool);
            (0..2).for_each(|_| check_paths(rng, &mut grid, &query, &links));
            let is_mud = rng.bool();
            for cell in worlds::rect_in(rng, region, 4).cells() {
                grid.set_cell_solid(cell, None, !is_mud).unwrap();
                grid.set_cell_terrain(cell, None, 2).unwrap();
            }
            check_paths(rng, &mut grid, &query, &links);
        }
    });
}

/// A corridor that winds down the map, past a row of T-shaped pockets in each wall.
fn winding_comb() -> Grid {
    let region = Rect::new(IVec2::ZERO, IVec2::splat(96));
    let is_open = |cell: IVec2| match cell.y % 6 {
        0 | 1 => true,
        _ if cell.x == [95, 5][cell.y as usize / 6 % 2] => true,
        2 => cell.x % 6 == 2,
        row => row == 3 && (1..=3).contains(&(cell.x % 6)),
    };
    let terrains: Vec<u8> = region.cells().map(|cell| is_open(cell).into()).collect();
    let mut grid = Grid::default();
    grid.load_cells(region, &terrains).unwrap();
    grid
}

#[test]
fn the_table_skips_pockets_keeps_to_the_cap_and_yields_to_an_edit() {
    let (mut grid, pool) = (winding_comb(), Pool::new(1));
    // A limit on expansions makes a search scan for its jumps, and keeps the landmarks.
    let scanning = Query {
        max_expansions: 1 << 30,
        ..Query::default()
    };
    // The cost, and how much the search did, with the table and without.
    let both = |grid: &mut Grid| {
        [&Query::default(), &scanning].map(|query| {
            let (path, steps) = grid.snapshot(query).trace_path(at(0, 0), at(50, 90));
            (path.cost, steps.len())
        })
    };
    optimize(&mut grid, &pool);
    let [listed, scanned] = both(&mut grid);
    assert_same_cost(listed.0, scanned.0.into(), "by the table");
    assert!(listed.1 < scanned.1, "{listed:?} beside {scanned:?}");
    assert!(grid.memory().tables <= 32 * 96 * 96);

    for row in [4, 5] {
        grid.set_cell_solid(IVec2::new(2, row), None, false)
            .unwrap();
    }
    let [short, scanned] = both(&mut grid);
    assert!(short.0 < listed.0 - 100.0 && short == scanned);

    optimize(&mut grid, &pool);
    grid.set_table_memory(40_000);
    assert!(grid.memory().tables <= 40_000);
    optimize(&mut grid, &pool);
    assert!(grid.memory().tables <= 40_000);
    assert_same_cost(both(&mut grid)[0].0, short.0.into(), "under a low cap");
}
