//! Hexagons, edges, blocked cells and trials.

use fastrand::Rng;
use glam::IVec2;
use gridwalk::grid::{CellShape, DiagonalMode, Link};
use gridwalk::pool::Pool;
use gridwalk::search::{Algorithm, Query, Status};
use gridwalk_checks::boards::{Board, any_hexagon};
use gridwalk_checks::optimize;

use crate::{assert_same_cost, for_seeds};

fn board(random: &mut Rng, shape: CellShape) -> Board {
    // Some are wider than a tile.
    let size = IVec2::new(random.i32(2..80), random.i32(2..14));
    let (size, solid) = (
        if random.bool() {
            size
        } else {
            size.perp().abs()
        },
        random.f32() * 0.3,
    );
    let mut board = Board::new(random, shape, size, solid);
    let modes = [
        DiagonalMode::Always,
        DiagonalMode::Never,
        DiagonalMode::AtLeastOneWalkable,
        DiagonalMode::OnlyIfNoObstacles,
    ];
    board.grid.set_diagonal_mode(modes[random.usize(..4)]);
    if random.bool() {
        board
            .grid
            .set_terrain_cost(2, 0.5 + 4.0 * random.f32())
            .unwrap();
        board
            .grid
            .set_terrain_cost(
                3,
                if random.u8(..4) == 0 {
                    f32::INFINITY
                } else {
                    2.0
                },
            )
            .unwrap();
    }
    let count = random.usize(..size.element_product() as usize / 2);
    board.edit_edges(random, count);
    board
}

fn any_board(random: &mut Rng) -> Board {
    let shape = if random.bool() {
        any_hexagon(random)
    } else {
        CellShape::Square
    };
    board(random, shape)
}

fn open_cell(board: &Board, random: &mut Rng) -> Option<IVec2> {
    (0..50)
        .map(|_| board.any_cell(random))
        .find(|&cell| board.cost(cell).is_finite())
}

/// Paths, reachability and the range from `start`.
fn compare(board: &mut Board, start: IVec2, query: &Query, random: &mut Rng) {
    let blocked = Vec::from_iter(
        query
            .blocked_cells
            .iter()
            .copied()
            .filter(|&cell| cell != start),
    );
    let (costs, snapshot) = (
        board.costs_from(start, &blocked),
        board.grid.snapshot(query),
    );
    let (from, mode) = (board.centre(start), board.grid.diagonal_mode());
    for _ in 0..12 {
        let goal = board.any_cell(random);
        let (path, case) = (
            snapshot.find_path(from, board.centre(goal)),
            format!("{mode:?}, {start} to {goal}"),
        );
        assert_eq!(
            path.status == Status::Found,
            costs.contains_key(&goal),
            "{case}"
        );
        assert_eq!(
            snapshot.is_reachable(from, board.centre(goal)),
            costs.contains_key(&goal),
            "{case}"
        );
        let cells = path.cells();
        assert_eq!(cells[0], start, "{case}");
        if board.grid.frame().shape().is_hexagon() {
            assert_eq!(
                path.points,
                Vec::from_iter(cells.iter().map(|&cell| board.centre(cell)))
            );
        }
        let step_cost = |pair: &[IVec2]| {
            let step = board
                .steps(pair[0], &blocked)
                .into_iter()
                .find(|step| step.0 == pair[1]);
            step.unwrap_or_else(|| panic!("{case}: no step {pair:?}")).1
        };
        assert_same_cost(path.cost, cells.windows(2).map(step_cost).sum(), &case);
        assert_same_cost(path.cost, costs[&cells[cells.len() - 1]], &case);
    }
    let most = random.f32() * 12.0;
    let range = snapshot.cells_within_cost(from, most);
    for &(node, cost) in &range {
        assert_same_cost(cost, costs[&snapshot.cell(node)], "the range");
    }
    let count = |limit: f32| {
        costs
            .values()
            .filter(|&&cost| cost <= f64::from(limit))
            .count()
    };
    assert!((count(most - 1e-3).max(1)..=count(most + 1e-3)).contains(&range.len()));
}

fn stays_optimal(mut board: Board, random: &mut Rng, pool: &Pool) {
    for round in 0..3 {
        if round == 1 {
            optimize(&mut board.grid, pool);
        }
        let algorithm = [Algorithm::Auto, Algorithm::AStar][random.usize(..2)];
        if let Some(start) = open_cell(&board, random) {
            compare(
                &mut board,
                start,
                &Query {
                    algorithm,
                    ..Query::default()
                },
                random,
            );
        }
        if round == 1 {
            board.edit_edges(random, 10);
        }
    }
}

#[test]
fn paths_on_hexagons_are_optimal() {
    let pool = Pool::new(1);
    for_seeds(120, |random| {
        let shape = any_hexagon(random);
        stays_optimal(board(random, shape), random, &pool);
    });
}

#[test]
fn paths_among_edges_are_optimal() {
    let pool = Pool::new(1);
    for_seeds(150, |random| {
        stays_optimal(board(random, CellShape::Square), random, &pool)
    });
}

#[test]
fn blocked_cells_count_for_one_query_and_never_for_the_start() {
    let pool = Pool::new(1);
    for_seeds(150, |random| {
        let mut board = any_board(random);
        if random.u8(..3) == 0 {
            optimize(&mut board.grid, &pool);
        }
        let Some(start) = open_cell(&board, random) else {
            return;
        };
        let mut blocked_cells =
            Vec::from_iter((0..random.u8(..12)).map(|_| board.any_cell(random)));
        blocked_cells.extend(
            random
                .bool()
                .then(|| board.neighbours(start))
                .into_iter()
                .flatten(),
        );
        blocked_cells.push(start);
        compare(
            &mut board,
            start,
            &Query {
                blocked_cells,
                ..Query::default()
            },
            random,
        );
        compare(&mut board, start, &Query::default(), random);
    });
}

#[test]
fn a_trial_tells_what_an_edit_would_and_changes_nothing() {
    for_seeds(300, |random| {
        let mut board = any_board(random);
        let Some((start, goal)) = open_cell(&board, random).zip(open_cell(&board, random)) else {
            return;
        };
        let (snapshot, [from, to]) = (
            board.grid.snapshot(&Query::default()),
            [start, goal].map(|cell| board.centre(cell)),
        );
        let (version, route) = (board.grid.version(), snapshot.find_path(from, to).cells());
        for _ in 0..8 {
            let on_route = *random.choice(&route).unwrap();
            let mut cells = board.neighbours(on_route);
            cells.push(on_route);
            cells.retain(|_| random.u8(..3) == 0);
            let is_cut =
                cells.contains(&start) || !board.costs_from(start, &cells).contains_key(&goal);
            assert_eq!(
                snapshot.would_block(&cells, from, to),
                is_cut,
                "{cells:?} between {start} and {goal}"
            );
        }
        assert_eq!(board.grid.version(), version);
    });
}

#[test]
fn changes_that_cancel_out_are_not_reported() {
    let random = &mut Rng::with_seed(1);
    let mut board = Board::new(random, CellShape::Square, IVec2::splat(8), 0.0);
    let cell = board.any_cell(random);
    board.grid.take_changes();
    board.grid.set_cell_solid(cell, None, true).unwrap();
    board.grid.clear_cell_edit(cell, None).unwrap();
    assert_eq!(board.grid.take_changes(), []);
    board.grid.set_cell_solid(cell, None, true).unwrap();
    assert!(
        board
            .grid
            .take_changes()
            .iter()
            .any(|cells| cells.contains(cell))
    );
}

#[test]
fn a_link_between_hexagons_is_taken_when_it_is_cheaper() {
    for_seeds(100, |random| {
        let shape = any_hexagon(random);
        let mut board = board(random, shape);
        let cells = [(); 4].map(|()| open_cell(&board, random));
        let [Some(start), Some(entry), Some(exit), Some(goal)] = cells else {
            return;
        };
        let link = Link {
            cost: 0.1,
            two_way: false,
            from: board.centre(entry),
            to: board.centre(exit),
            ..Link::default()
        };
        let own_cost = 0.1 * f64::from(link.from.distance(link.to));
        board.grid.add_link(link).unwrap();
        let cost = |from, to| {
            board
                .costs_from(from, &[])
                .get(&to)
                .copied()
                .unwrap_or(f64::INFINITY)
        };
        let best = cost(start, goal).min(cost(start, entry) + own_cost + cost(exit, goal));
        let path = board
            .grid
            .snapshot(&Query::default())
            .find_path(board.centre(start), board.centre(goal));
        assert_eq!(path.status == Status::Found, best.is_finite());
        if best.is_finite() {
            assert_same_cost(path.cost, best, "over a link");
        }
    });
}

#[test]
fn a_solid_base_is_cut_off_only_when_nothing_gets_up_to_it() {
    for_seeds(20, |random| {
        let shape = if random.bool() {
            any_hexagon(random)
        } else {
            CellShape::Square
        };
        let mut board = Board::new(random, shape, IVec2::splat(12), 0.0);
        let (spawn, base) = (board.grid.region().min, board.grid.region().min + 7);
        board.grid.set_cell_solid(base, None, true).unwrap();
        let (snapshot, [from, to]) = (
            board.grid.snapshot(&Query::default()),
            [spawn, base].map(|cell| board.centre(cell)),
        );
        let is_around = |&cell: &IVec2| cell != base && board.centre(cell).distance(to) < 1.5;
        let ring = Vec::from_iter(board.grid.region().cells().filter(is_around));
        assert!(snapshot.would_block(&ring, from, to));
        assert!(!snapshot.would_block(&ring[1..], from, to));
    });
}
