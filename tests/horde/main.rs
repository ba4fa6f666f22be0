//! Agents with no bodies, ticked as the engine ticks them.

mod ground;
mod members;
mod motion;
mod orders;

use glam::{IVec2, Vec2};
use gridwalk::grid::{Grid, Rect};
use gridwalk_checks::blocks::{self, Block, Pose};

const RADIUS: f32 = 0.25;
/// Off the grid's lines and axes.
const ASKEW: Pose = Pose {
    offset: Vec2::new(0.37, 0.11),
    turn: Vec2::new(0.8, 0.6),
};

/// Whole cells of one unit around the origin.
fn cells(half_side: i32, terrain: impl Fn(IVec2) -> u8) -> Grid {
    let (region, mut grid) = (Rect::default().grown(half_side), Grid::default());
    grid.load_cells(region, &Vec::from_iter(region.cells().map(terrain)))
        .unwrap();
    grid
}

/// With exact walls and cells of half a unit, on a floor in 3D.
fn level(walls: &[Block], half_side: f32) -> Grid {
    let floor = Block::wall([-half_side; 2], [half_side; 2]).between(-1.0, 0.0);
    blocks::baked(
        &[walls, &[floor]].concat(),
        blocks::settings(half_side, 0.5, false),
    )
}

fn pillars() -> Vec<Block> {
    let pillar = |at: IVec2| {
        let corner = at.as_vec2() * 7.0 + 2.0;
        Block::wall(corner.into(), (corner + 2.0).into()).placed(ASKEW)
    };
    Rect::default().grown(2).cells().map(pillar).collect()
}

/// A wall along z, with a gap of `width` at the origin.
fn door(width: f32) -> [Block; 2] {
    let sides = [[width / 2.0, 40.0], [-40.0, -width / 2.0]];
    sides.map(|[from, to]| Block::wall([-0.1, from], [0.1, to]).placed(ASKEW))
}

fn mean(values: impl ExactSizeIterator<Item = f32>) -> f32 {
    let count = values.len() as f32;
    values.sum::<f32>() / count
}
