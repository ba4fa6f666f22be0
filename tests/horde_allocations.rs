//! What a horde allocates. This is a program of its own, as it counts every allocation.

use std::alloc::System;

use glam::{IVec2, Vec3};
use gridwalk::grid::{Grid, Rect};
use gridwalk_checks::hordes::{Stage, block_of};
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

#[test]
fn a_steady_tick_allocates_nothing_and_the_memory_reported_is_true() {
    let (region, mut grid) = (Rect::default().grown(64), Grid::default());
    let is_open = |cell: IVec2| cell.rem_euclid(IVec2::splat(8)).max_element() > 1;
    grid.load_cells(
        region,
        &Vec::from_iter(region.cells().map(|cell| is_open(cell).into())),
    )
    .unwrap();
    let (mut stage, count) = (Stage::new(grid, 0.25), 6000);
    let points = block_of(count, Vec3::ZERO, 1.5);
    let whole = Region::new(ALLOCATOR);
    stage.chase(&points, Vec3::new(0.0, 0.0, 4.5));
    let pace = |stage: &mut Stage, seconds: u32| {
        for tick in 0..seconds * 60 {
            stage.player.as_mut().unwrap().feet.x =
                5.0 * (tick as f32 * std::f32::consts::TAU / 240.0).sin();
            stage.tick();
        }
    };
    pace(&mut stage, 8);
    let steady = Region::new(ALLOCATOR);
    pace(&mut stage, 4);
    let used = steady.change();
    assert_eq!((used.allocations, used.reallocations), (0, 0));

    let (held, memory) = (whole.change(), stage.horde().memory());
    let unreported =
        (held.bytes_allocated - held.bytes_deallocated) - memory.members - memory.fields;
    assert!(
        unreported < 400_000,
        "the view's tiles and the queues, not {unreported} bytes"
    );
}
