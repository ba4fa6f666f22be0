//! The way over several grids.

use glam::{Affine3A, IVec2, Vec3};
use gridwalk::follow::{GridPlace, Guidance, Join, Trip};
use gridwalk::grid::{Frame, Grid, Link, Rect};
use gridwalk::search::Query;

use crate::scene::at;

const SIDE: i32 = 6;

/// Chunks of 8 by 8 cells, 10 apart, each joined to its neighbours. Those that `is_walled` are cut in
/// two along x = 2.
fn guide(is_walled: impl Fn(IVec2) -> bool, from: Vec3, to: Vec3, storey: u8) -> (Guidance, usize) {
    let (mut grids, mut places, mut joins) = (Vec::new(), Vec::new(), Vec::new());
    let region = Rect::new(IVec2::ZERO, IVec2::splat(8));
    for chunk in Rect::new(IVec2::ZERO, IVec2::splat(SIDE)).cells() {
        let corner = at(chunk.x as f32, chunk.y as f32) * 10.0;
        let frame = Frame::new(Affine3A::from_translation(corner)).unwrap();
        let terrains = Vec::from_iter(
            region
                .cells()
                .map(|cell| u8::from(cell.x != 2 || !is_walled(chunk))),
        );
        let mut grid = Grid::default();
        grid.load_cells(region, &terrains).unwrap();
        grid.set_frame(frame);
        places.push(GridPlace {
            name: grids.len() as u64,
            frame,
            region,
            storey: 0,
        });
        grids.push(grid);
        for way in [Vec3::X, Vec3::Z] {
            let [from, to] = [3.0, 6.0].map(|length| corner + at(4.5, 4.5) + way * length);
            joins.push(Join {
                link: Link {
                    from,
                    to,
                    ..Link::default()
                },
                storeys: [u32::MAX; 2],
            });
        }
    }
    let query = Query {
        agent_radius: 0.3,
        ..Query::default()
    };
    let trip = Trip {
        grid: 0,
        from,
        to,
        storey,
        query,
    };
    trip.guide(&places, &joins, |index, query| grids[index].snapshot(query))
}

fn next_grid(guidance: Guidance) -> Option<u64> {
    match guidance {
        Guidance::Leave(transfer) => Some(transfer.grid),
        _ => None,
    }
}

#[test]
fn a_straight_way_searches_little_more_than_its_own_grids() {
    let (guidance, searches) = guide(|_| false, at(4.5, 4.5), at(55.0, 4.5), 0);
    assert_eq!(next_grid(guidance), Some(1));
    assert!(searches <= 2 * SIDE as usize, "{searches}");
}

#[test]
fn a_wall_on_a_later_grid_changes_the_first_link() {
    let (guidance, _) = guide(|chunk| chunk == IVec2::X, at(4.5, 4.5), at(25.0, 4.5), 0);
    assert_eq!(next_grid(guidance), Some(SIDE as u64));
}

#[test]
fn a_goal_on_no_grid_is_approached_on_the_nearest() {
    assert_eq!(
        next_grid(guide(|_| false, at(4.5, 4.5), at(4.5, 90.0), 0).0),
        Some(SIDE as u64)
    );
    assert_eq!(
        guide(|_| false, at(4.5, 4.5), at(-9.0, 4.5), 0).0,
        Guidance::Stay
    );
}

#[test]
fn links_that_name_no_storey_lead_to_none() {
    assert_eq!(
        guide(|_| false, at(4.5, 4.5), at(4.5, 4.5), 1).0,
        Guidance::NoWay
    );
}
