//! Which agents take which links.

use glam::Vec3;
use gridwalk::grid::{Grid, Link, arc_point};
use gridwalk::pool::Pool;
use gridwalk::search::{Algorithm, Query, Status};
use gridwalk_checks::optimize;

use crate::places::{at, drawn};

/// Two banks. The link tagged 1 is the shortest way from (2, 4) to (22, 4), and 3 the longest.
fn banks() -> Grid {
    let mut grid = drawn(&["...........###..........."; 40]);
    for (tag, row, layers, width) in [(1, 4, 2, 1.0), (2, 18, 4, 3.0), (3, 34, 12, 0.0)] {
        let link = Link {
            from: at(8, row),
            to: at(16, row),
            layers,
            width,
            arc_height: tag as f32,
            tag,
            ..Link::default()
        };
        grid.add_link(link).unwrap();
    }
    grid
}

#[test]
fn every_kind_of_search_keeps_to_the_mask_and_the_width() {
    let (mut grid, pool) = (banks(), Pool::new(1));
    let (from, to) = (at(2, 4), at(22, 4));
    for (link_mask, agent_radius, wanted) in [
        (u32::MAX, 0.0, Some(1)),
        (u32::MAX, 0.5, Some(1)),
        (u32::MAX, 0.51, Some(2)),
        (u32::MAX, 1.6, Some(3)),
        (!2, 0.0, Some(2)),
        (8, 0.0, Some(3)),
        (2, 0.51, None),
        (1, 0.0, None),
    ] {
        for algorithm in [Algorithm::Auto, Algorithm::AStar, Algorithm::Hierarchical] {
            let query = Query {
                link_mask,
                agent_radius,
                algorithm,
                ..Query::default()
            };
            for _ in ["before the tables", "with them"] {
                let snapshot = grid.snapshot(&query);
                let mut paths = snapshot.find_paths_to(&pool, &[from; 64], to);
                paths.push(grid.find_path(from, to, &query));
                paths.push(snapshot.find_path_to_nearest(from, &[to]));
                for path in paths {
                    let taken = path.links.first().map(|link| link.tag);
                    assert_eq!(taken, wanted, "{query:?}");
                    assert_eq!(path.status == Status::Found, wanted.is_some());
                }
                assert_eq!(snapshot.is_reachable(from, to), wanted.is_some());
                let range = snapshot.cells_within_cost(from, 200.0);
                let crosses = range.iter().any(|&(node, _)| snapshot.cell(node).x > 12);
                assert_eq!(crosses, wanted.is_some());
                optimize(&mut grid, &pool);
            }
        }
    }
}

#[test]
fn a_path_gives_the_width_and_the_arc_of_its_link() {
    let path = banks().find_path(at(2, 18), at(22, 18), &Query::default());
    assert_eq!((path.links[0].width, path.links[0].arc_height), (3.0, 2.0));
    let arc = |share| arc_point(Vec3::ZERO, Vec3::new(4.0, 2.0, 0.0), 1.0, share);
    assert_eq!(
        [0.0, 0.5, 1.0].map(|share| arc(share).to_array()),
        [[0.0; 3], [2.0, 2.0, 0.0], [4.0, 2.0, 0.0]]
    );
}

#[test]
fn a_bad_width_or_arc_is_refused() {
    for bad in [-1.0, f32::NAN, f32::INFINITY] {
        for (width, arc_height) in [(bad, 0.0), (0.0, bad)] {
            let link = Link {
                width,
                arc_height,
                ..Link::default()
            };
            assert!(banks().add_link(link).is_err());
        }
    }
}
