//! Agents on boards.

use std::collections::HashSet;

use fastrand::Rng;
use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use gridwalk::follow::{Event, Outcome, Settings, TargetShape};
use gridwalk::grid::{CellShape, DiagonalMode, Hexagons, Link};
use gridwalk_checks::boards::{Board, any_hexagon};

use crate::scene::{Scene, at, walker};

fn piece() -> Settings {
    Settings {
        steps_by_cells: true,
        ..walker(0.45)
    }
}

fn reserving() -> Settings {
    Settings {
        reserves_cells: true,
        ..piece()
    }
}

fn centre(x: i32, y: i32) -> Vec3 {
    gridwalk_checks::centre(IVec2::new(x, y))
}

fn cells_reached(scene: &Scene, body: usize) -> Vec<IVec2> {
    let cell = |event: &Event| match *event {
        Event::CellReached(cell) => Some(cell),
        _ => None,
    };
    scene.bodies[body].events.iter().filter_map(cell).collect()
}

/// The board, and a scene with a twin of its grid.
fn generated(seed: u64, solid: f32, edges: usize) -> (Board, Scene) {
    let make = || {
        let random = &mut Rng::with_seed(seed);
        let shape = if random.bool() {
            any_hexagon(random)
        } else {
            CellShape::Square
        };
        let mut board = Board::new(random, shape, IVec2::new(14, 12), solid);
        let modes = [
            DiagonalMode::Always,
            DiagonalMode::Never,
            DiagonalMode::AtLeastOneWalkable,
            DiagonalMode::OnlyIfNoObstacles,
        ];
        board.grid.set_diagonal_mode(modes[random.usize(..4)]);
        board.grid.set_terrain_cost(2, 2.5).unwrap();
        board.edit_edges(random, edges);
        board
    };
    let mut scene = Scene::without_ground();
    scene.world.grid = make().grid;
    (make(), scene)
}

fn open_cells(board: &Board, seed: u64) -> Vec<IVec2> {
    let mut cells = Vec::from_iter(
        board
            .grid
            .region()
            .cells()
            .filter(|&cell| board.cost(cell).is_finite()),
    );
    Rng::with_seed(seed).shuffle(&mut cells);
    cells
}

#[test]
fn a_piece_takes_the_cheapest_legal_steps_and_ends_on_a_centre() {
    for seed in 0..300 {
        let (board, mut scene) = generated(seed, 0.15, 50);
        let [start, goal] = *open_cells(&board, seed).first_chunk().unwrap();
        let off = at(0.21, -0.17);
        let body = scene.send(piece(), board.centre(start) + off, board.centre(goal) - off);
        scene.finish(60.0, |_| {});
        let (best, cells) = (
            board.costs_from(start, &[]),
            [vec![start], cells_reached(&scene, body)].concat(),
        );
        let end = cells[cells.len() - 1];
        let outcome = if best.contains_key(&goal) {
            Outcome::Arrived
        } else {
            Outcome::Nearest
        };
        assert_eq!(scene.outcomes(body), [outcome], "seed {seed}");
        assert_eq!(end == goal, outcome == Outcome::Arrived, "seed {seed}");
        let step = |pair: &[IVec2]| {
            board
                .steps(pair[0], &[])
                .iter()
                .find(|step| step.0 == pair[1])
                .expect("a legal step")
                .1
        };
        assert!(
            (cells.windows(2).map(step).sum::<f64>() - best[&end]).abs() < 1e-3,
            "seed {seed}"
        );
        assert!(
            scene.bodies[body].feet.distance(board.centre(end)) < 0.01,
            "seed {seed}"
        );
    }
}

#[test]
fn a_walker_keeps_to_the_open_cells_and_edges_of_a_board() {
    for seed in 0..300 {
        let (mut board, mut scene) = generated(seed, 0.15, 50);
        board.grid.set_diagonal_mode(DiagonalMode::Always);
        let [start, goal] = *open_cells(&board, seed).first_chunk().unwrap();
        let body = scene.send(walker(0.3), board.centre(start), board.centre(goal));
        let (mut last, frame) = (start, *board.grid.frame());
        let frame = match frame.shape() {
            CellShape::Hexagon(own) => frame.with_shape(CellShape::Hexagon(Hexagons {
                are_bricks: false,
                ..own
            })),
            CellShape::Square => frame,
        };
        scene.finish(60.0, |scene| {
            let cell = frame.cell_at(scene.bodies[body].feet);
            assert!(
                cell == last || board.steps(last, &[]).iter().any(|step| step.0 == cell),
                "seed {seed}: {last} to {cell}"
            );
            last = cell;
        });
        board.grid.set_diagonal_mode(DiagonalMode::Never);
        let is_reachable = board.costs_from(start, &[]).contains_key(&goal);
        assert_eq!(
            scene.outcomes(body),
            [if is_reachable {
                Outcome::Arrived
            } else {
                Outcome::Nearest
            }],
            "seed {seed}"
        );
    }
}

#[test]
fn a_piece_keeps_its_speed_from_cell_to_cell() {
    let mut scene = Scene::open(40);
    let body = scene.send(
        Settings {
            speed: 3.7,
            ..piece()
        },
        centre(1, 1),
        centre(38, 1),
    );
    scene.finish(20.0, |_| {});
    assert_eq!(cells_reached(&scene, body).len(), 37);
    assert!((scene.time - 10.0).abs() < 0.1, "{} s", scene.time);
}

#[test]
fn a_stop_ends_on_the_next_centre() {
    let mut scene = Scene::open(10);
    let body = scene.send(piece(), centre(1, 1), centre(8, 1));
    scene.run(0.6);
    assert!((3.6..4.4).contains(&scene.bodies[body].feet.x));
    scene.agent(body).stop();
    scene.run(1.0);
    assert_eq!(scene.bodies[body].feet, centre(4, 1));
    assert_eq!(scene.outcomes(body), [Outcome::Cancelled]);
}

#[test]
fn queued_orders_are_walked_without_a_pause() {
    let mut scene = Scene::open(10);
    let body = scene.send(piece(), centre(1, 1), centre(5, 1));
    scene.agent(body).queue_move(centre(5, 5));
    scene.finish(5.0, |_| {});
    assert_eq!(scene.outcomes(body), [Outcome::Arrived; 2]);
    assert!(scene.time < 2.05, "{} s", scene.time);
}

#[test]
fn a_piece_goes_round_a_cell_that_is_blocked_on_its_way() {
    for seed in 0..100 {
        let (board, mut scene) = generated(seed, 0.0, 0);
        let [start, goal] = *open_cells(&board, seed).first_chunk().unwrap();
        let body = scene.send(piece(), board.centre(start), board.centre(goal));
        scene.run(0.1);
        let ahead = scene.agent(body).path_left().to_vec();
        let Some(&[_, _, wall, _]) = ahead.first_chunk() else {
            continue;
        };
        let wall = board.grid.frame().cell_at(wall);
        scene.world.grid.set_cell_solid(wall, None, true).unwrap();
        scene.finish(30.0, |_| {});
        assert!(!cells_reached(&scene, body).contains(&wall), "seed {seed}");
        let is_reachable = board.costs_from(start, &[wall]).contains_key(&goal);
        assert_eq!(
            scene.outcomes(body) == [Outcome::Arrived],
            is_reachable,
            "seed {seed}"
        );
    }
}

#[test]
fn pieces_that_reserve_never_share_a_cell_and_get_past_each_other() {
    let (mut sent, mut arrived) = (0, 0);
    for seed in 0..100 {
        let (board, mut scene) = generated(seed, 0.08, 0);
        let all = open_cells(&board, seed);
        let joined = board.costs_from(all[0], &[]);
        let cells = Vec::from_iter(all.into_iter().filter(|cell| joined.contains_key(cell)));
        for ends in cells.chunks_exact(2).take(16) {
            scene.send(reserving(), board.centre(ends[0]), board.centre(ends[1]));
        }
        scene.finish(120.0, |scene| {
            let agents = scene.world.crowd.iter();
            let taken = HashSet::<_>::from_iter(
                agents.map(|(_, agent)| agent.cell(agent.next_feet(scene.delta))),
            );
            assert_eq!(
                taken.len(),
                scene.bodies.len(),
                "seed {seed} at {} s",
                scene.time
            );
            assert!(scene.overlap() < 0.5, "seed {seed} at {} s", scene.time);
        });
        assert!(
            (0..scene.bodies.len()).all(|body| scene.outcomes(body).len() == 1),
            "seed {seed}"
        );
        (sent, arrived) = (sent + scene.bodies.len(), arrived + scene.arrivals());
    }
    // One that has arrived may seal another's goal off.
    assert!(arrived * 100 >= sent * 97, "{arrived} of {sent}");
}

#[test]
fn two_files_pass_in_a_corridor_with_one_alcove() {
    let mut scene = Scene::drawn(&[
        "....#####.###....",
        ".................",
        "....#########....",
    ]);
    for (from, to) in [(0, 16), (1, 15), (16, 0), (15, 1)] {
        scene.send(reserving(), centre(from, 1), centre(to, 1));
    }
    scene.finish(60.0, |_| {});
    assert_eq!(scene.arrivals(), 4);
}

#[test]
fn three_against_three_clear_a_corridor_whoever_has_priority() {
    for seed in 0..40 {
        let random = &mut Rng::with_seed(seed);
        let mut scene = Scene::drawn(&["...########...", "..............", "...########..."]);
        for index in 0..6 {
            let (mut settings, x) = (reserving(), 13 * (index % 2));
            settings.avoidance.priority = f32::from(random.u8(..3)) / 2.0;
            scene.send(settings, centre(x, index / 2), centre(13 - x, index / 2));
        }
        scene.finish(60.0, |_| {});
        assert_eq!(scene.arrivals(), 6, "seed {seed}");
    }
}

#[test]
fn a_busy_colony_keeps_moving() {
    let (rooms, doors, walls) = (
        ".....#.....#.....",
        ".................",
        "##.#####.#####.##",
    );
    let rows = [
        rooms, rooms, doors, rooms, walls, walls, rooms, doors, rooms,
    ];
    let places = [0, 1, 3, 6, 8].map(|y| (0..17).filter(|x| x % 6 != 5).map(move |x| centre(x, y)));
    let places = Vec::from_iter(places.into_iter().flatten());
    for seed in 0..4 {
        let (mut scene, random) = (Scene::drawn(&rows), &mut Rng::with_seed(seed));
        for body in 0..20 {
            scene.add(reserving(), places[3 * body]);
        }
        for _tick in 0..60 * 180 {
            for body in 0..20 {
                if scene.agent(body).goal().is_none() {
                    scene.agent(body).move_to(*random.choice(&places).unwrap());
                }
            }
            scene.tick();
        }
        let outcomes = Vec::from_iter((0..20).flat_map(|body| scene.outcomes(body)));
        let stuck = outcomes
            .iter()
            .filter(|&&outcome| outcome == Outcome::Stuck)
            .count();
        assert!(
            outcomes.len() > 300 && stuck * 50 < outcomes.len(),
            "{stuck} of {}",
            outcomes.len()
        );
    }
}

#[test]
fn two_with_no_room_to_pass_give_up_in_time() {
    let mut scene = Scene::drawn(&["......"]);
    scene.send(reserving(), centre(0, 0), centre(5, 0));
    scene.send(reserving(), centre(5, 0), centre(0, 0));
    scene.finish(8.0, |_| {});
    assert_eq!(
        [0, 1].map(|body| scene.outcomes(body)),
        [[Outcome::Stuck]; 2]
    );
}

#[test]
fn one_that_is_paused_in_mid_step_is_walked_round_and_holds_no_cell_once_pooled() {
    let mut scene = Scene::drawn(&[".........", "......#.#"]);
    let paused = scene.send(reserving(), centre(2, 0), centre(8, 0));
    scene.run(0.15);
    scene.agent(paused).set_paused(true);
    let other = scene.send(reserving(), centre(0, 0), centre(5, 0));
    scene.run(3.0);
    scene.bodies[paused].feet = centre(-99, -99);
    scene.agent(paused).observe_idle_piece(centre(-99, -99));
    scene.agent(other).move_to(centre(3, 0));
    scene.run(3.0);
    assert_eq!(scene.outcomes(other), [Outcome::Arrived; 2]);
}

#[test]
fn a_chaser_that_waits_beside_its_target_has_it_in_range() {
    let mut scene = Scene::open(8);
    let chaser = scene.add(
        Settings {
            finish_chase: false,
            radius: 0.1,
            ..piece()
        },
        centre(0, 0),
    );
    scene
        .agent(chaser)
        .chase(centre(5, 0), TargetShape::round(0.1, 1.8));
    scene.run(3.0);
    assert!(scene.agent(chaser).is_target_in_range());
}

#[test]
fn a_piece_ends_beside_a_goal_that_is_taken_and_beside_its_quarry() {
    let mut scene = Scene::open(10);
    scene.world.grid.set_diagonal_mode(DiagonalMode::Never);
    scene.add(reserving(), centre(6, 4));
    let walker = scene.send(reserving(), centre(1, 4), centre(6, 4));
    let chaser = scene.add(piece(), centre(6, 9));
    scene
        .agent(chaser)
        .chase(centre(6, 4), TargetShape::round(0.4, 1.8));
    scene.finish(10.0, |_| {});
    assert_eq!(
        [walker, chaser].map(|body| scene.outcomes(body)),
        [[Outcome::Nearest], [Outcome::Arrived]]
    );
    assert_eq!(
        [walker, chaser].map(|body| scene.bodies[body].feet),
        [centre(5, 4), centre(6, 5)]
    );
}

#[test]
fn a_tap_is_one_step_and_a_held_stick_goes_on_up_to_a_wall() {
    let mut scene = Scene::drawn(&["......#.", "......#.", "......#."]);
    let body = scene.add(piece(), centre(0, 1));
    let mut push = |stick: Vec2, seconds| {
        scene.agent(body).set_stick(Some(stick));
        scene.run(seconds);
        scene.agent(body).set_stick(Some(Vec2::ZERO));
        scene.run(1.0);
        scene.bodies[body].feet
    };
    assert_eq!(push(Vec2::X, 0.02), centre(1, 1));
    assert_eq!(push(Vec2::X, 0.2), centre(2, 1));
    assert_eq!(push(Vec2::X * 0.1, 1.0), centre(2, 1));
    assert_eq!(push(Vec2::ONE.normalize(), 0.1), centre(3, 2));
    assert_eq!(push(Vec2::X, 3.0), centre(5, 2));
}

/// On cell (1, 1), and so slow that many taps fit in one step.
fn slow_piece() -> (Scene, usize) {
    let mut scene = Scene::open(12);
    let slow = Settings {
        speed: 1.0,
        ..piece()
    };
    let body = scene.add(slow, centre(1, 1));
    (scene, body)
}

#[test]
fn taps_during_a_step_are_taken_after_it_in_order() {
    let (east, south) = (Vec2::X, Vec2::Y);
    let taps_and_cells = [
        (vec![east, south, east], vec![[2, 1], [2, 2], [3, 2]]),
        (vec![east; 7], vec![[2, 1], [3, 1], [4, 1], [5, 1]]),
    ];
    for (taps, cells) in taps_and_cells {
        let (mut scene, body) = slow_piece();
        for stick in taps.into_iter().flat_map(|tap| [tap, Vec2::ZERO]) {
            scene.agent(body).set_stick(Some(stick));
            scene.run(0.05);
        }
        scene.run(8.0);
        let reached = cells_reached(&scene, body);
        assert_eq!(Vec::from_iter(reached.iter().map(IVec2::to_array)), cells);
    }
}

#[test]
fn keys_that_overlap_are_two_steps_unless_they_go_down_together() {
    let (east, south, both) = (Vec2::X, Vec2::Y, Vec2::ONE.normalize());
    let first = [(-east, 3), (Vec2::ZERO, 3)];
    let ticks_and_cells: [(&[_], &[_]); 4] = [
        (&[(east, 6), (south, 6)], &[[1, 1], [1, 2]]),
        (&[(east, 6), (both, 3), (south, 6)], &[[1, 1], [1, 2]]),
        (&[(east, 2), (both, 6), (south, 2)], &[[1, 2]]),
        (&[(east, 6), (both, 2)], &[[1, 1]]),
    ];
    for (ticks, cells) in ticks_and_cells {
        let (mut scene, body) = slow_piece();
        for &(stick, count) in first.iter().chain(ticks).chain(&[(Vec2::ZERO, 400)]) {
            scene.agent(body).set_stick(Some(stick));
            (0..count).for_each(|_| scene.tick());
        }
        let reached = Vec::from_iter(cells_reached(&scene, body).iter().map(IVec2::to_array));
        assert_eq!(reached[1..], *cells, "{ticks:?}");
    }
}

#[test]
fn a_stick_held_between_two_hexagons_zigzags_along_its_line() {
    let shape = CellShape::Hexagon(Default::default());
    let board = Board::new(&mut Rng::with_seed(1), shape, IVec2::splat(30), 0.0);
    let start = board.grid.region().min + IVec2::new(15, 2);
    let (from, to) = (board.centre(start), board.centre(start + IVec2::new(0, 20)));
    let mut scene = Scene::without_ground();
    scene.world.grid = board.grid;
    let (body, way) = (scene.add(piece(), from), (to - from).xz().normalize());
    scene.agent(body).set_stick(Some(way));
    scene.run(4.0);
    let moved = (scene.bodies[body].feet - from).xz();
    assert!(
        moved.dot(way) > 12.0 && moved.perp_dot(way).abs() < 0.6,
        "{moved}"
    );
}

#[test]
fn an_impulse_moves_a_piece_by_whole_cells() {
    let mut scene = Scene::open(10);
    let body = scene.add(piece(), centre(1, 1));
    scene.tick();
    scene.agent(body).add_impulse(at(11.0, 0.0));
    scene.run(1.0);
    assert_eq!(scene.bodies[body].feet, centre(3, 1));
}

#[test]
fn a_piece_takes_a_link() {
    for arc_height in [0.0, 1.0] {
        let mut scene = Scene::drawn(&["...##..."]);
        let link = Link {
            arc_height,
            from: at(2.7, 0.4),
            to: at(5.2, 0.6),
            ..Link::default()
        };
        scene.world.grid.add_link(link).unwrap();
        let body = scene.send(reserving(), centre(0, 0), centre(7, 0));
        scene.finish(10.0, |_| {});
        assert_eq!(
            Vec::from_iter(cells_reached(&scene, body).iter().map(|cell| cell.x)),
            [1, 2, 5, 6, 7]
        );
        assert_eq!(scene.outcomes(body), [Outcome::Arrived]);
    }
}

#[test]
fn only_those_who_opt_in_take_a_short_cut_that_opens() {
    for settings in [piece(), walker(0.3)] {
        let mut scene = Scene::generated([9, 30], |x, y| x != 4 || y == 29);
        let [plain, keen] = [false, true].map(|takes_short_cuts| {
            let settings = Settings {
                takes_short_cuts,
                ..settings.clone()
            };
            scene.send(
                settings,
                centre(1 + i32::from(takes_short_cuts), 0),
                centre(7 + i32::from(takes_short_cuts), 0),
            )
        });
        scene.run(0.5);
        scene.set_solid(4, 0, false);
        scene.run(4.0);
        assert_eq!([plain, keen].map(|body| scene.outcomes(body).len()), [0, 1]);
    }
}
