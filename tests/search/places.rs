//! The queries other than one path to one goal, and awkward ends.

use std::collections::HashSet;

use glam::{IVec2, Vec3};
use gridwalk::grid::{Grid, Link, Rect};
use gridwalk::search::{Query, Smoothing, Status};
use gridwalk_checks::oracle::Oracle;
use gridwalk_checks::{centre, worlds};

use crate::optimal::{SMALL_RADIUS, add_links, any_query};
use crate::{assert_same_cost, for_seeds};

/// `#` is solid, and anything else open.
pub fn drawn(rows: &[&str]) -> Grid {
    let region = Rect::new(
        IVec2::ZERO,
        IVec2::new(rows[0].len() as i32, rows.len() as i32),
    );
    let mut grid = Grid::default();
    grid.load_cells(
        region,
        &Vec::from_iter(rows.concat().bytes().map(|symbol| u8::from(symbol != b'#'))),
    )
    .unwrap();
    grid
}

pub fn at(x: i32, y: i32) -> Vec3 {
    centre(IVec2::new(x, y))
}

fn wide(agent_radius: f32) -> Query {
    Query {
        agent_radius,
        ..Query::default()
    }
}

#[test]
fn ranges_nearest_goals_random_points_and_limits_agree_with_dijkstra() {
    for_seeds(100, |rng| {
        let mut grid = if rng.bool() {
            worlds::flat(rng)
        } else {
            worlds::storeys(rng)
        };
        let (links, query) = (add_links(rng, &mut grid), any_query(rng, SMALL_RADIUS));
        let budget = rng.f32() * 30.0 + 0.01;
        let (snapshot, limited) = (
            grid.snapshot(&query),
            grid.snapshot(&Query {
                max_cost: budget,
                ..query.clone()
            }),
        );
        let oracle = Oracle::new(&grid, &query, &links);
        let nodes = oracle.nodes();
        let Some(&start) = rng.choice(&nodes) else {
            return;
        };
        let (costs, from) = (oracle.costs_from(start), snapshot.centre(start));
        let within = |node| {
            costs
                .get(&node)
                .is_some_and(|&cost| cost <= f64::from(budget))
        };

        let range = snapshot.cells_within_cost(from, budget);
        assert_eq!(
            range.len(),
            nodes.iter().filter(|&&node| within(node)).count()
        );
        range
            .iter()
            .for_each(|(node, cost)| assert_same_cost(*cost, costs[node], "a cell in range"));
        assert!(range.is_sorted_by_key(|(_, cost)| *cost));

        for count in [1, 5, 60] {
            let goals: Vec<_> = (0..count)
                .map(|_| nodes[rng.usize(..nodes.len())])
                .collect();
            let path = snapshot.find_path_to_nearest(
                from,
                &Vec::from_iter(goals.iter().map(|&goal| snapshot.centre(goal))),
            );
            let least = goals
                .iter()
                .filter_map(|goal| costs.get(goal).copied())
                .reduce(f64::min);
            assert_eq!(
                (path.status == Status::Found, path.goal.is_some()),
                (least.is_some(), least.is_some())
            );
            if let Some((least, index)) = least.zip(path.goal) {
                assert_same_cost(path.cost, least, "the nearest goal");
                assert_same_cost(
                    path.cost,
                    oracle
                        .cost_of_walk(start, &path.cells(), goals[index])
                        .unwrap(),
                    "its cells",
                );
            }
            let path = limited.find_path(from, snapshot.centre(goals[0]));
            assert_eq!(
                path.status,
                if within(goals[0]) {
                    Status::Found
                } else {
                    Status::Partial
                }
            );
            assert!(path.cost <= budget * 1.0001);
        }

        let mut random = |cost| {
            snapshot
                .locate(
                    snapshot
                        .random_reachable(from, cost, |count| rng.usize(..count))
                        .unwrap(),
                )
                .unwrap()
        };
        assert!(within(random(budget)) && costs.contains_key(&random(f32::INFINITY)));
    });
}

#[test]
fn random_points_cover_a_small_pocket_of_a_large_grid() {
    let mut rows = vec![".".repeat(90); 90];
    (rows[0], rows[1]) = (
        format!("...#{}", ".".repeat(86)),
        format!("####{}", ".".repeat(86)),
    );
    let snapshot =
        drawn(&Vec::from_iter(rows.iter().map(String::as_str))).snapshot(&Query::default());
    let mut rng = fastrand::Rng::with_seed(1);
    let points = (0..60).map(|_| {
        snapshot
            .random_reachable(at(0, 0), f32::INFINITY, |count| rng.usize(..count))
            .unwrap()
    });
    assert_eq!(
        HashSet::from_iter(points.map(|point| snapshot.frame().cell_at(point))),
        HashSet::from([0, 1, 2].map(|x| IVec2::new(x, 0)))
    );
}

#[test]
fn fleeing_keeps_ahead_of_the_threat() {
    let snapshot = drawn(&["..............................."]).snapshot(&Query::default());
    let end = |from, threat, cost| {
        *snapshot
            .flee(at(from, 0), at(threat, 0), cost)
            .points
            .last()
            .unwrap()
    };
    assert_eq!(end(10, 8, 6.0), at(16, 0));
    assert_eq!(
        end(2, 4, 20.0),
        at(0, 0),
        "further ground lies past the threat"
    );
    let snapshot =
        drawn(&["...........", "##########.", "..........."]).snapshot(&Query::default());
    assert_eq!(
        snapshot.flee(at(5, 2), at(3, 0), 5.0).points.last(),
        Some(&at(0, 2)),
        "it measures the threat's walk"
    );
}

#[test]
fn a_blocked_start_leaves_on_its_own_side_of_the_wall() {
    let mut grid = drawn(&[
        ".....#.....",
        ".....#.....",
        ".....#.....",
        ".....#.....",
        ".....#.....",
    ]);
    let snapshot = grid.snapshot(&Query::default());
    assert_eq!(
        snapshot
            .find_path(Vec3::new(5.2, 0.0, 2.5), at(1, 2))
            .status,
        Status::Found
    );
    assert_eq!(
        snapshot
            .find_path(Vec3::new(5.8, 0.0, 2.5), at(1, 2))
            .status,
        Status::Partial
    );

    // The nearest cell with room is through the wall; the one to take is further, down the passage.
    let mut grid = drawn(&[
        "....#.#....",
        "....#.#....",
        "....#.#....",
        "....#......",
        "....#......",
        "....#......",
    ]);
    let path = grid.snapshot(&wide(1.0)).find_path(at(5, 1), at(8, 4));
    assert!(path.cells().iter().all(|cell| cell.x > 4), "{path:?}");
    let path = grid.snapshot(&wide(1.0)).find_path(at(5, 3), at(8, 4));
    assert_eq!((path.status, path.points[0]), (Status::Found, at(5, 3)));
}

#[test]
fn a_goal_is_reached_exactly_when_the_agent_fits_there() {
    let snapshot = drawn(&["......"; 6]).snapshot(&wide(0.6));
    let (roomy, tight) = (Vec3::new(0.8, 0.0, 3.2), Vec3::new(0.4, 0.0, 3.5));
    let path = snapshot.find_path(at(3, 3), roomy);
    assert_eq!(
        (path.status, path.points.last()),
        (Status::Found, Some(&roomy))
    );
    let path = snapshot.find_path(at(3, 3), tight);
    assert_eq!(
        (path.status, path.points.last()),
        (Status::Partial, Some(&at(1, 3)))
    );
    assert_eq!(
        [roomy, tight].map(|point| snapshot.nearest_walkable(point)),
        [Some(roomy), Some(at(1, 3))]
    );
    assert_eq!(
        [roomy, tight].map(|point| snapshot.is_walkable(point, 0.6)),
        [true, false]
    );
    assert_eq!(
        snapshot
            .find_path(at(3, 3), Vec3::new(1e30, 0.0, 2.5))
            .points
            .last()
            .map(|end| end.x),
        Some(4.5)
    );
}

#[test]
fn a_wide_agent_takes_a_link_that_starts_at_a_ledge() {
    let mut grid = drawn(&["......###......"; 7]);
    grid.add_link(Link {
        from: at(5, 3),
        to: at(9, 3),
        two_way: false,
        cost: 1.0,
        extra_cost: 0.0,
        tag: 7,
        ..Link::default()
    })
    .unwrap();
    let snapshot = grid.snapshot(&wide(1.5));
    let path = snapshot.find_path(at(2, 3), at(12, 3));
    let link = path.links[0];
    assert_eq!((path.status, path.cost, link.tag), (Status::Found, 10.0, 7));
    assert_eq!(
        path.points[link.index..link.index + 2],
        [at(5, 3), at(9, 3)]
    );
    assert!(!snapshot.is_reachable(at(12, 3), at(2, 3)));
}

#[test]
fn an_unreachable_goal_does_not_flood_the_map() {
    let region = Rect::new(IVec2::ZERO, IVec2::splat(512));
    let mut rng = fastrand::Rng::with_seed(5);
    let mut grid = Grid::default();
    grid.load_cells(
        region,
        &Vec::from_iter(region.cells().map(|_| rng.u8(1..=2))),
    )
    .unwrap();
    grid.set_terrain_cost(2, 2.0).unwrap();
    assert!(
        grid.snapshot(&Query::default())
            .is_reachable(at(250, 250), at(260, 260))
    );
    let ring = Rect::of_cell(IVec2::splat(260)).grown(2);
    ring.cells()
        .filter(|&cell| !ring.grown(-1).contains(cell))
        .for_each(|cell| grid.set_cell_solid(cell, None, true).unwrap());
    let path = grid
        .snapshot(&Query::default())
        .find_path(at(250, 250), at(260, 260));
    assert_eq!(
        (
            path.status,
            path.points.last().map(|end| end.distance(at(260, 260)))
        ),
        (Status::Partial, Some(3.0))
    );
    assert!(path.expanded < 2000, "expanded {}", path.expanded);
}

#[test]
fn a_limit_on_expansions_ends_the_search_on_the_way() {
    let mut grid = drawn(&["........................................"]);
    let query = Query {
        algorithm: gridwalk::search::Algorithm::AStar,
        max_expansions: 10,
        smoothing: Smoothing::None,
        ..Query::default()
    };
    let path = grid.find_path(at(0, 0), at(39, 0), &query);
    assert_eq!(
        (path.status, path.expanded, path.points),
        (Status::Partial, 10, vec![at(0, 0), at(9, 0)])
    );
    assert_eq!(
        grid.find_path(
            at(0, 0),
            at(39, 0),
            &Query {
                allow_partial: false,
                ..query
            }
        )
        .status,
        Status::Unreachable
    );
}

#[test]
fn a_view_that_has_long_been_behind_catches_up_with_every_edit() {
    let (region, mut grid) = (Rect::new(IVec2::ZERO, IVec2::splat(200)), Grid::default());
    grid.load_cells(region, &[1; 200 * 200]).unwrap();
    let wide = Query {
        agent_radius: 1.2,
        ..Query::default()
    };
    let path = |grid: &mut Grid| grid.snapshot(&wide).find_path(at(10, 100), at(190, 100));
    assert_eq!(path(&mut grid).status, Status::Found);
    (0..200)
        .step_by(2)
        .for_each(|y| grid.set_cell_solid(IVec2::new(128, y), None, true).unwrap());
    std::thread::sleep(std::time::Duration::from_millis(550));
    assert_eq!(path(&mut grid).status, Status::Partial);
}
