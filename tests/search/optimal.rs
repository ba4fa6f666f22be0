use fastrand::Rng;
use glam::Vec3Swizzles;
use gridwalk::grid::{Effect, Grid, Link, Node, Stamp};
use gridwalk::pool::Pool;
use gridwalk::search::{Algorithm, Heuristic, Query, Status};
use gridwalk_checks::oracle::Oracle;
use gridwalk_checks::{optimize, worlds};

use crate::{assert_same_cost, for_seeds};

pub fn any_query(rng: &mut Rng, radii: &[f32]) -> Query {
    Query {
        agent_radius: radii[rng.usize(..radii.len())],
        terrain_costs: Vec::from_iter(
            (rng.u8(..4) == 0).then(|| (rng.u8(1..=4), worlds::cost(rng))),
        ),
        algorithm: if rng.u8(..5) == 0 {
            Algorithm::AStar
        } else {
            Algorithm::Auto
        },
        heuristic: [
            Heuristic::Auto,
            Heuristic::Manhattan,
            Heuristic::Octile,
            Heuristic::Euclidean,
        ][rng.usize(..4)],
        ..Query::default()
    }
}

pub const ANY_RADIUS: &[f32] = &[0.0, 0.0, 0.0, 0.3, 0.6, 1.0, 1.5, 2.3];
pub const SMALL_RADIUS: &[f32] = &[0.0, 0.0, 0.4];

/// Paths from one start are legal and optimal, or partial exactly when there is no way.
pub fn check_paths(rng: &mut Rng, grid: &mut Grid, query: &Query, links: &[Link]) {
    let snapshot = grid.snapshot(query);
    let oracle = Oracle::new(grid, query, links);
    let nodes = oracle.nodes();
    let all = grid
        .region()
        .cells()
        .flat_map(|cell| grid.cells().column(cell));
    let mut open: Vec<Node> = all.filter(|&node| snapshot.is_open(node)).collect();
    open.sort();
    assert_eq!(open, nodes, "the cells with room for {query:?}");
    let Some(&start) = rng.choice(&nodes) else {
        return;
    };
    let costs = oracle.costs_from(start);
    for _ in 0..12 {
        let goal = nodes[rng.usize(..nodes.len())];
        let (from, to) = (snapshot.centre(start), snapshot.centre(goal));
        let (path, case) = (
            snapshot.find_path(from, to),
            format!("{from} to {to} with {query:?}"),
        );
        let end = snapshot
            .locate(path.points[path.points.len() - 1])
            .expect("it ends on open floor");
        assert_eq!(path.points[0], from, "{case}");
        assert_eq!(
            path.status,
            if costs.contains_key(&goal) {
                Status::Found
            } else {
                Status::Partial
            },
            "{case}"
        );
        assert_eq!(
            snapshot.is_reachable(from, to),
            costs.contains_key(&goal),
            "{case}"
        );
        assert_same_cost(path.cost, costs[&end], &case);
        assert_same_cost(
            path.cost,
            oracle
                .cost_of_walk(start, &path.cells(), end)
                .expect("its cells are a legal walk"),
            &case,
        );
        if path.status == Status::Found {
            assert_eq!(end, goal, "{case}");
        } else if !grid.cells().has_heights() {
            let gap = |node: Node| snapshot.centre(node).xz().distance_squared(to.xz());
            let best = costs
                .iter()
                .map(|(&node, &cost)| (gap(node), cost))
                .min_by(|a, b| a.partial_cmp(b).unwrap())
                .unwrap();
            assert_eq!(gap(end), best.0, "{case}: the nearest place");
            assert_same_cost(path.cost, best.1, &case);
        }
    }
}

pub fn add_links(rng: &mut Rng, grid: &mut Grid) -> Vec<Link> {
    let links: Vec<_> = (0..rng.usize(..6))
        .map(|_| worlds::link(rng, grid))
        .collect();
    links
        .iter()
        .for_each(|&link| _ = grid.add_link(link).unwrap());
    links
}

#[test]
fn flat_grids_with_any_costs_diagonals_and_radius() {
    let pool = Pool::new(1);
    for_seeds(150, |rng| {
        let mut grid = worlds::flat(rng);
        let query = any_query(rng, ANY_RADIUS);
        check_paths(rng, &mut grid, &query, &[]);
        grid.set_table_memory(1 << 20);
        optimize(&mut grid, &pool);
        check_paths(rng, &mut grid, &query, &[]);
    });
}

#[test]
fn storeys_ledges_and_links() {
    let pool = Pool::new(1);
    for_seeds(120, |rng| {
        let mut grid = if rng.u8(..4) == 0 {
            worlds::flat(rng)
        } else {
            worlds::storeys(rng)
        };
        let (links, query) = (add_links(rng, &mut grid), any_query(rng, SMALL_RADIUS));
        check_paths(rng, &mut grid, &query, &links);
        grid.set_table_memory(4 << 20);
        optimize(&mut grid, &pool);
        check_paths(rng, &mut grid, &query, &links);
    });
}

#[test]
fn wide_agents_on_storeys_and_links() {
    let pool = Pool::new(1);
    for_seeds(120, |rng| {
        let (mut grid, query) = (worlds::storeys(rng), any_query(rng, &[0.6, 1.0, 1.5, 2.3]));
        let mut links = Vec::from_iter((0..16).map(|_| worlds::link(rng, &grid)));
        let oracle = Oracle::new(&grid, &query, &[]);
        links.retain(|link| oracle.understands(link));
        for &link in &links {
            grid.add_link(link).unwrap();
        }
        check_paths(rng, &mut grid, &query, &links);
        grid.set_table_memory(4 << 20);
        optimize(&mut grid, &pool);
        check_paths(rng, &mut grid, &query, &links);
    });
}

#[test]
fn changes_while_tables_build_and_after() {
    let pool = Pool::new(1);
    for_seeds(60, |rng| {
        let flat = rng.bool();
        let mut grid = if flat {
            worlds::flat(rng)
        } else {
            worlds::storeys(rng)
        };
        let queries =
            [(); 2].map(|()| any_query(rng, if flat { ANY_RADIUS } else { SMALL_RADIUS }));
        let (region, mut stamps, mut links, mut held) =
            (grid.region(), Vec::new(), Vec::new(), Vec::new());
        for round in 0..8 {
            if round == 3 {
                grid.set_table_memory(4 << 20);
                optimize(&mut grid, &pool);
            }
            grid.maintain(&pool);
            held.extend(rng.bool().then(|| grid.snapshot(&queries[0])));
            let rect = worlds::rect_in(rng, region, 9);
            match rng.u8(..10) {
                0 | 1 => rect
                    .cells()
                    .for_each(|cell| grid.set_cell_solid(cell, None, round % 2 == 0).unwrap()),
                2 => rect
                    .cells()
                    .for_each(|cell| grid.set_cell_terrain(cell, None, rng.u8(1..=4)).unwrap()),
                3 => grid
                    .set_terrain_cost(rng.u8(1..=4), worlds::cost(rng))
                    .unwrap(),
                4 => stamps.push(
                    grid.add_stamp(Stamp::filled(rect, Effect::Obstacle))
                        .unwrap(),
                ),
                5 => stamps.push(
                    grid.add_stamp(Stamp::filled(
                        rect,
                        Effect::Area {
                            terrain: rng.u8(0..=4),
                            priority: 0,
                        },
                    ))
                    .unwrap(),
                ),
                6 => stamps
                    .pop()
                    .into_iter()
                    .for_each(|id| grid.remove_stamp(id)),
                7 => grid.set_diagonal_mode(worlds::DIAGONAL_MODES[rng.usize(..4)]),
                8 if !flat && rng.bool() => links
                    .pop()
                    .into_iter()
                    .for_each(|(id, _)| grid.remove_link(id)),
                8 if !flat => {
                    let link = worlds::link(rng, &grid);
                    links.push((grid.add_link(link).unwrap(), link));
                }
                _ => {
                    let fresh = if flat {
                        gridwalk::grid::Ground::flat(region, &worlds::terrains(rng, region, 4))
                            .unwrap()
                    } else {
                        worlds::storeyed_ground(rng, region)
                    };
                    let mut ground = grid.ground().clone();
                    ground.write(&fresh.read(rect)).unwrap();
                    grid.set_ground(ground);
                }
            }
            let query = &queries[rng.usize(..2)];
            check_paths(
                rng,
                &mut grid,
                query,
                &Vec::from_iter(links.iter().map(|(_, link)| *link)),
            );
        }
    });
}
