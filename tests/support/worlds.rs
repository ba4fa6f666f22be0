//! Seeded grids for property tests, with cells of one unit.

use fastrand::Rng;
use glam::{IVec2, Vec3};
use gridwalk::grid::{DiagonalMode, Floor, Grid, Ground, Link, NO_FLOOR, Patch, Rect, SIDES};

pub const DIAGONAL_MODES: [DiagonalMode; 4] = [
    DiagonalMode::Always,
    DiagonalMode::Never,
    DiagonalMode::AtLeastOneWalkable,
    DiagonalMode::OnlyIfNoObstacles,
];

/// Often wider than a tile, and seldom at the origin.
pub fn region(rng: &mut Rng) -> Rect {
    let side = |rng: &mut Rng| {
        if rng.bool() {
            rng.i32(1..30)
        } else {
            rng.i32(60..90)
        }
    };
    Rect::new(
        IVec2::new(rng.i32(-70..70), rng.i32(-70..70)),
        IVec2::new(side(rng), side(rng)),
    )
}

pub fn cell_in(rng: &mut Rng, region: Rect) -> IVec2 {
    IVec2::new(
        rng.i32(region.min.x..region.max.x),
        rng.i32(region.min.y..region.max.y),
    )
}

pub fn rect_in(rng: &mut Rng, region: Rect, longest: i32) -> Rect {
    Rect::new(
        cell_in(rng, region),
        IVec2::new(rng.i32(1..=longest), rng.i32(1..=longest)),
    )
    .intersection(region)
}

/// Patches, walls and specks of terrains 0 to `kinds`.
pub fn terrains(rng: &mut Rng, region: Rect, kinds: u8) -> Vec<u8> {
    let mut terrains = vec![1; region.area() as usize];
    for _ in 0..rng.u64(0..=region.area() / 60) {
        let (terrain, longest) = if rng.bool() {
            (0, 7)
        } else {
            (rng.u8(1..=kinds), 14)
        };
        rect_in(rng, region, longest)
            .cells()
            .for_each(|cell| terrains[region.index_of(cell)] = terrain);
    }
    let specks = [0.0, 0.0, 0.01, 0.1, 0.35][rng.usize(..5)];
    for terrain in &mut terrains {
        if rng.f32() < specks {
            *terrain = rng.u8(0..=kinds);
        }
    }
    terrains
}

pub fn cost(rng: &mut Rng) -> f32 {
    [
        0.01,
        0.5,
        1.0,
        1.0,
        1.3,
        2.0,
        2.5,
        6.0,
        900.0,
        f32::INFINITY,
    ][rng.usize(..10)]
}

pub fn flat(rng: &mut Rng) -> Grid {
    let (region, kinds) = (region(rng), [1, 4][rng.usize(..2)]);
    let mut grid = Grid::default();
    grid.load_cells(region, &terrains(rng, region, kinds))
        .unwrap();
    with_rules(rng, grid)
}

/// Up to three storeys with holes, ledges and ramps, where a floor's number changes from column to column.
pub fn storeys(rng: &mut Rng) -> Grid {
    let region = region(rng);
    let mut grid = Grid::default();
    grid.set_ground(storeyed_ground(rng, region));
    with_rules(rng, grid)
}

pub fn storeyed_ground(rng: &mut Rng, region: Rect) -> Ground {
    let kinds = [1, 4][rng.usize(..2)];
    let mut columns = vec![Vec::new(); region.area() as usize];
    for storey in 0..3 {
        let terrains = terrains(rng, region, kinds);
        let decks: Vec<_> = (0..rng.usize(1..8))
            .map(|_| rect_in(rng, region, 40))
            .collect();
        for cell in region
            .cells()
            .filter(|&cell| storey == 1 || decks.iter().any(|deck| deck.contains(cell)))
        {
            let terrain = terrains[region.index_of(cell)];
            if terrain != 0 || rng.bool() {
                columns[region.index_of(cell)].push(Floor {
                    height: storey as f32 * 4.0,
                    terrain,
                    sides: [NO_FLOOR; 4],
                });
            }
        }
    }
    let ledges = [0.0, 0.02, 0.1][rng.usize(..3)];
    for (cell, side) in region
        .cells()
        .flat_map(|cell| [(cell, 0), (cell, 1)])
        .filter(|&(cell, side)| region.contains(cell + SIDES[side]))
    {
        let [here, there] = columns
            .get_disjoint_mut([region.index_of(cell), region.index_of(cell + SIDES[side])])
            .unwrap();
        let rise = if rng.f32() < 0.02 { 4.0 } else { 0.0 };
        for (number, floor) in here.iter_mut().enumerate() {
            if let Some(other) = there
                .iter()
                .position(|other| other.height == floor.height + rise)
                .filter(|_| rng.f32() >= ledges)
            {
                (floor.sides[side], there[other].sides[side + 2]) = (other as u8, number as u8);
            }
        }
    }
    let mut starts = vec![0];
    columns
        .iter()
        .for_each(|column| starts.push(starts[starts.len() - 1] + column.len() as u32));
    let mut ground = Ground::empty(region).unwrap();
    ground
        .write(&Patch::Columns {
            rect: region,
            starts,
            floors: columns.concat(),
        })
        .unwrap();
    ground
}

fn with_rules(rng: &mut Rng, mut grid: Grid) -> Grid {
    (2..=4).for_each(|terrain| grid.set_terrain_cost(terrain, cost(rng)).unwrap());
    if rng.bool() {
        grid.set_diagonal_mode(DIAGONAL_MODES[rng.usize(..4)]);
    }
    grid
}

/// From a free portal to a costly detour.
pub fn link(rng: &mut Rng, grid: &Grid) -> Link {
    let mut end = || {
        let cell = cell_in(rng, grid.region());
        let floors = grid.cells().column(cell).count().max(1) as u8;
        grid.cell_centre(cell, Some(rng.u8(..floors))) + Vec3::new(0.2, 0.0, -0.1)
    };
    Link {
        from: end(),
        to: end(),
        two_way: rng.bool(),
        cost: [0.0, 0.3, 1.0, 3.0][rng.usize(..4)],
        extra_cost: [0.0, 2.0][rng.usize(..2)],
        tag: rng.u64(..),
        ..Link::default()
    }
}
