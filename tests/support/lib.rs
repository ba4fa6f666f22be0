//! Helpers shared by the tests and benchmarks.

pub mod blocks;
pub mod boards;
pub mod hordes;
pub mod maps;
pub mod oracle;
pub mod worlds;

use std::time::{Duration, Instant};

use glam::{IVec2, Vec3};
use gridwalk::grid::Grid;
use gridwalk::pool::Pool;

/// The centre of a cell of a flat grid with cells of one unit.
pub fn centre(cell: IVec2) -> Vec3 {
    Vec3::new(cell.x as f32 + 0.5, 0.0, cell.y as f32 + 0.5)
}

/// Waits for the speed tables.
pub fn optimize(grid: &mut Grid, pool: &Pool) {
    let deadline = Instant::now() + Duration::from_secs(300);
    while !grid.is_optimized() {
        assert!(Instant::now() < deadline, "the tables never became current");
        std::thread::sleep(Duration::from_micros(200));
        grid.maintain(pool);
    }
}
