use fastrand::Rng;
use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use gridwalk::grid::{DiagonalMode, Grid, Ground, Rect};
use gridwalk::search::{Path, Query, Smoothing, Status};
use gridwalk_checks::oracle::Oracle;
use gridwalk_checks::{centre, worlds};

use crate::for_seeds;
use crate::optimal::{ANY_RADIUS, any_query};

const SMOOTHINGS: [Smoothing; 4] = [
    Smoothing::None,
    Smoothing::LineOfSight,
    Smoothing::Funnel,
    Smoothing::Curve,
];

/// Points along a path that avoid the exact corners of cells.
fn samples(path: &Path) -> impl Iterator<Item = Vec3> {
    path.points.windows(2).flat_map(|pair| {
        let count = (pair[0].distance(pair[1]) * 9.0).ceil() as u32;
        (0..count).map(move |index| pair[0].lerp(pair[1], (index as f32 + 0.371) / count as f32))
    })
}

fn jitter(rng: &mut Rng) -> Vec3 {
    Vec3::new(rng.f32() - 0.5, 0.0, rng.f32() - 0.5) * 0.98
}

#[test]
fn no_smoothing_loses_clearance_or_crosses_costlier_terrain() {
    for_seeds(250, |rng| {
        let mut grid = worlds::flat(rng);
        grid.set_diagonal_mode(DiagonalMode::OnlyIfNoObstacles);
        let query = any_query(rng, ANY_RADIUS);
        let snapshots = SMOOTHINGS.map(|smoothing| {
            grid.snapshot(&Query {
                smoothing,
                ..query.clone()
            })
        });
        let (oracle, radius) = (Oracle::new(&grid, &query, &[]), query.agent_radius);
        let nodes = oracle.nodes();
        let cost_at = |point: Vec3| {
            grid.cells()
                .column(point.xz().floor().as_ivec2())
                .map(|node| oracle.cost(node))
                .sum::<f64>()
        };
        for _ in 0..if nodes.is_empty() { 0 } else { 4 } {
            let [from, to] = [(); 2].map(|()| {
                let centre = snapshots[0].centre(nodes[rng.usize(..nodes.len())]);
                Some(centre + jitter(rng))
                    .filter(|point| rng.bool() && oracle.clearance(point.xz(), radius) >= radius)
                    .unwrap_or(centre)
            });
            let paths = snapshots
                .each_ref()
                .map(|snapshot| snapshot.find_path(from, to));
            let costliest = paths[0]
                .cells()
                .into_iter()
                .map(|cell| cost_at(centre(cell)))
                .fold(0.0, f64::max);
            for (smoothing, path) in SMOOTHINGS.iter().zip(&paths) {
                let case = format!(
                    "{smoothing:?} from {from} to {to} with radius {radius}: {:?}",
                    path.points
                );
                assert_eq!(
                    (path.cost, path.cells()),
                    (paths[0].cost, paths[0].cells()),
                    "{case}"
                );
                assert!(path.points[0].abs_diff_eq(from, 2e-3), "{case}");
                assert!(
                    path.status != Status::Found
                        || path.points[path.points.len() - 1].abs_diff_eq(to, 2e-3),
                    "{case}"
                );
                for point in samples(path) {
                    let clearance = oracle.clearance(point.xz(), radius + 1.0);
                    assert!(
                        clearance > 0.0 && clearance >= radius - 0.01,
                        "{case}: {clearance} clear at {point}"
                    );
                    assert!(
                        cost_at(point) <= costliest,
                        "{case}: costlier terrain at {point}"
                    );
                }
            }
            assert!(
                paths[1].length <= paths[0].length + 1e-3
                    && paths[2].length <= paths[1].length + 1e-3
            );
        }
    });
}

#[test]
fn no_smoothing_leaves_its_floor() {
    for_seeds(100, |rng| {
        let mut grid = worlds::storeys(rng);
        let smoothing = SMOOTHINGS[rng.usize(..4)];
        let query = Query {
            smoothing,
            ..any_query(rng, &[0.1, 0.4, 1.2])
        };
        let snapshot = grid.snapshot(&query);
        let nodes: Vec<_> = grid
            .region()
            .cells()
            .flat_map(|cell| grid.cells().column(cell))
            .filter(|&node| snapshot.is_open(node))
            .collect();
        for _ in 0..if nodes.is_empty() { 0 } else { 6 } {
            let [start, goal] = [(); 2].map(|()| nodes[rng.usize(..nodes.len())]);
            let path = snapshot.find_path(snapshot.centre(start), snapshot.centre(goal));
            let mut node = start;
            for point in samples(&path) {
                for axis in [IVec2::X, IVec2::Y] {
                    let offset = (point.xz().floor().as_ivec2() - snapshot.cell(node)) * axis;
                    if offset != IVec2::ZERO {
                        node = grid
                            .cells()
                            .beside(node, gridwalk::grid::Dir::towards(offset))
                            .expect("the floor goes on");
                    }
                }
                assert!(
                    snapshot.cost(node).is_finite(),
                    "{smoothing:?} enters a wall at {point}"
                );
            }
            assert!(
                path.status != Status::Found || node == goal,
                "{smoothing:?} ends on another floor"
            );
        }
    });
}

#[test]
fn each_smoothing_has_its_own_shape_round_a_wall() {
    let region = Rect::new(IVec2::ZERO, IVec2::splat(21));
    let mut grid = Grid::default();
    grid.load_cells(
        region,
        &Vec::from_iter(
            region
                .cells()
                .map(|cell| u8::from(cell.x != 10 || cell.y > 12)),
        ),
    )
    .unwrap();
    let (from, to) = (centre(IVec2::new(2, 2)), centre(IVec2::new(18, 3)));
    let [plain, sighted, taut, curved] = SMOOTHINGS.map(|smoothing| {
        grid.snapshot(&Query {
            smoothing,
            agent_radius: 0.25,
            ..Query::default()
        })
        .find_path(from, to)
    });
    let plane = |path: &Path| Vec::from_iter(path.points.iter().map(|point| point.xz()));
    assert_eq!(plain.length, plain.cost);
    assert_eq!(sighted, taut);
    assert_eq!(
        plane(&taut),
        [
            from.xz(),
            Vec2::new(9.75, 13.25),
            Vec2::new(11.25, 13.25),
            to.xz()
        ]
    );
    let sharpest = |path: &Path| {
        plane(path)
            .windows(3)
            .map(|run| (run[1] - run[0]).angle_to(run[2] - run[1]).abs())
            .fold(0.0, f32::max)
    };
    assert!(
        sharpest(&curved) < sharpest(&sighted) / 2.0,
        "{:?}",
        curved.points
    );
}

#[test]
fn the_default_path_turns_only_at_the_corners_of_walls() {
    let (mut turns, mut loose) = (0, 0);
    for seed in 0..150 {
        let rng = &mut Rng::with_seed(seed);
        let region = Rect::new(IVec2::ZERO, IVec2::splat(50));
        let mut grid = Grid::default();
        grid.set_ground(Ground::flat(region, &worlds::terrains(rng, region, 1)).unwrap());
        let query = Query {
            agent_radius: [0.0, 0.3][seed as usize % 2],
            ..Query::default()
        };
        let (snapshot, oracle) = (grid.snapshot(&query), Oracle::new(&grid, &query, &[]));
        let nodes = oracle.nodes();
        for _ in 0..20 {
            let [from, to] = [0; 2].map(|_| snapshot.centre(nodes[rng.usize(..nodes.len())]));
            let points = snapshot.find_path(from, to).points;
            for turn in points.iter().skip(1).rev().skip(1) {
                let is_at_corner =
                    (turn.xz() - turn.xz().round()).abs().max_element() < query.agent_radius + 0.02;
                turns += 1;
                loose += u32::from(
                    !is_at_corner
                        || oracle.clearance(turn.xz(), 1.0) > 1.5 * query.agent_radius + 0.02,
                );
            }
        }
    }
    assert!(
        turns > 5000 && loose * 500 < turns,
        "{loose} of {turns} turns are in open ground"
    );
}
