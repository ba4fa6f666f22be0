//! Cluttered levels with true walls, judged by the colliders themselves.

use fastrand::Rng;
use glam::{Affine3A, IVec2, Quat, Vec2, Vec3, Vec3Swizzles};
use gridwalk::bake::{Collider, Settings, Shape, stamp};
use gridwalk::grid::{Effect, Grid, Link, Rect, SIDES};
use gridwalk::pool::Pool;
use gridwalk::search::{Algorithm, Query, Smoothing, Status};
use gridwalk_checks::blocks::{self, Block, Pose, bake_over, baked, room_along, room_at};
use gridwalk_checks::{optimize, worlds};

const HALF_SIDE: f32 = 8.0;
/// The oracle's lattice, in units.
const STEP: f32 = 0.04;

fn clutter(random: &mut Rng, count: usize) -> Vec<Block> {
    let block = |_| {
        let half = [0.03 + 0.6 * random.f32().powi(2), 0.1 + 1.5 * random.f32()];
        let pose = Pose::random(random);
        let offset = pose.offset + IVec2::new(random.i32(-8..8), random.i32(-8..8)).as_vec2();
        Block::wall(half.map(|part| -part), half).placed(Pose { offset, ..pose })
    };
    (0..count).map(block).collect()
}

fn level_of(walls: &[Block], settings: Settings) -> Vec<Block> {
    let floor = settings
        .walker
        .map(|_| Block::wall([-50.0; 2], [50.0; 2]).between(-1.0, 0.0));
    walls.iter().copied().chain(floor).collect()
}

/// The points of a fine lattice that a disc can get to from a random one.
fn reachable(walls: &[Block], radius: f32, random: &mut Rng) -> Vec<Vec3> {
    let lattice = Rect::default().grown(((HALF_SIDE - radius) / STEP) as i32);
    let fits = |at: IVec2| lattice.contains(at) && room_at(walls, at.as_vec2() * STEP) >= radius;
    let pick = |_| IVec2::new(random.i32(-150..150), random.i32(-150..150));
    let mut found = Vec::from_iter((0..1000).map(pick).find(|&at| fits(at)));
    let (mut is_seen, mut next) = (vec![false; lattice.area() as usize], 0);
    while let Some(&at) = found.get(next) {
        next += 1;
        for beside in SIDES.map(|side| at + side) {
            if lattice.contains(beside)
                && !std::mem::replace(&mut is_seen[lattice.index_of(beside)], true)
                && fits(beside)
            {
                found.push(beside);
            }
        }
    }
    found
        .iter()
        .map(|at| Vec3::new(at.x as f32, 0.0, at.y as f32) * STEP)
        .collect()
}

fn anywhere(random: &mut Rng) -> Vec3 {
    Vec3::new(random.f32() - 0.5, 0.0, random.f32() - 0.5) * 1.8 * HALF_SIDE
}

fn wide(agent_radius: f32) -> Query {
    Query {
        agent_radius,
        ..Query::default()
    }
}

#[test]
fn a_body_gets_wherever_one_a_tenth_wider_could_by_a_clear_and_taut_path() {
    let mut random = Rng::with_seed(1);
    let (mut faults, mut turns, mut loose) = (Vec::new(), 0, 0);
    for round in 0..120 {
        let radius = [0.4, 0.25, 0.33, 0.6][round % 4];
        let settings = blocks::settings(HALF_SIDE, 0.5, round % 3 == 0);
        let walls = clutter(&mut random, (18.0 / radius) as usize);
        let mut grid = baked(&level_of(&walls, settings), settings);
        let places = reachable(&walls, radius * 1.1, &mut random);
        for _ in 0..40 {
            let [from, to] = [0; 2].map(|_| places[random.usize(..places.len())]);
            let path = grid.snapshot(&wide(radius)).find_path(from, to);
            let room = room_along(&walls, &path.points, 0.01);
            if path.status != Status::Found
                || room < radius - 0.002
                || path.points.last().unwrap().distance(to) > 1e-3
            {
                faults.push(format!(
                    "round {round}: {from} to {to} is {:?} with {room} of {radius}",
                    path.status
                ));
                continue;
            }
            let plain = Query {
                algorithm: Algorithm::AStar,
                ..wide(radius)
            };
            assert!((grid.snapshot(&plain).find_path(from, to).cost - path.cost).abs() < 1e-3);
            for turn in path.points.iter().skip(1).rev().skip(1) {
                turns += 1;
                loose += u32::from(room_at(&walls, turn.xz()) > radius * 1.06);
            }
        }
    }
    assert!(
        faults.is_empty(),
        "{} faults:\n{}",
        faults.len(),
        faults[..faults.len().min(20)].join("\n")
    );
    assert!(
        turns > 5000 && loose * 500 < turns,
        "{loose} of {turns} turns are in open ground"
    );
}

#[test]
fn any_start_and_goal_give_a_path_that_keeps_clear_once_it_is_clear() {
    let mut random = Rng::with_seed(2);
    for round in 0..90 {
        let radius = [0.4, 0.05, 0.15, 1.0][round % 4];
        let settings = blocks::settings(HALF_SIDE, [0.5, 2.0][round / 4 % 2], round % 3 == 0);
        let walls = clutter(&mut random, 40);
        let mut grid = baked(&level_of(&walls, settings), settings);
        for _ in 0..60 {
            let (from, to) = (anywhere(&mut random), anywhere(&mut random));
            let path = grid.snapshot(&wide(radius)).find_path(from, to);
            let to_edge = |point: &Vec3| HALF_SIDE - point.xz().abs().max_element();
            let is_clear = |point: &Vec3| room_at(&walls, point.xz()).min(to_edge(point)) >= radius;
            let first = path
                .points
                .iter()
                .position(is_clear)
                .unwrap_or(path.points.len());
            let room = room_along(&walls, &path.points[first..], 0.01);
            assert!(
                room > radius - 0.004 * settings.frame.cell_length(),
                "round {round}: {room} of {radius} on {:?}",
                path.points
            );
        }
    }
}

fn assert_same_answers(changed: &mut Grid, fresh: &mut Grid, random: &mut Rng) {
    let query = Query {
        smoothing: Smoothing::None,
        ..wide(0.4)
    };
    for _ in 0..20 {
        let (from, to) = (anywhere(random), anywhere(random));
        let [got, wanted] =
            [&mut *changed, &mut *fresh].map(|grid| grid.snapshot(&query).find_path(from, to));
        assert_eq!(got.status, wanted.status, "{from} to {to}");
        assert!(
            (got.cost - wanted.cost).abs() < 1e-3,
            "{from} to {to}: {} for {}",
            got.cost,
            wanted.cost
        );
    }
}

#[test]
fn refreshes_obstacles_and_edits_leave_what_a_fresh_grid_has() {
    let mut random = Rng::with_seed(3);
    for round in 0..12 {
        let is_flat = round % 2 == 0;
        // Four tiles meet in the clutter.
        let settings = blocks::settings(32.0, 0.5, is_flat);
        let mut walls = clutter(&mut random, 25);
        let mut grid = baked(&level_of(&walls, settings), settings);
        let door_at = |random: &mut Rng| {
            stamp(
                &clutter(random, 1)[0].collider(is_flat),
                &settings,
                Effect::Obstacle,
            )
            .unwrap()
        };
        let door = grid.add_stamp(door_at(&mut random)).unwrap();
        for _ in 0..10 {
            let moved = [
                std::mem::replace(&mut walls[0], clutter(&mut random, 1)[0]),
                walls[0],
            ];
            walls.rotate_left(1);
            let level: Vec<_> = level_of(&walls, settings)
                .iter()
                .map(|block| block.collider(is_flat))
                .collect();
            let mut ground = grid.ground().clone();
            for block in moved {
                bake_over(
                    &mut ground,
                    &level,
                    settings,
                    settings.affected_by(&[block.collider(is_flat)]),
                );
            }
            grid.set_ground(ground);
            let stamp = door_at(&mut random);
            grid.replace_stamp(door, stamp.clone()).unwrap();
            let cell = grid.frame().cell_at(anywhere(&mut random));
            grid.set_cell_solid(cell, None, !grid.is_cell_solid(cell, None))
                .unwrap();

            let mut fresh = blocks::grid_of(&level, settings);
            fresh.add_stamp(stamp).unwrap();
            fresh.set_edits(grid.edits().clone());
            assert_same_answers(&mut grid, &mut fresh, &mut random);
        }
    }
}

#[test]
fn whole_cells_answer_as_they_do_without_exact_walls() {
    let mut random = Rng::with_seed(4);
    for is_flat in [true, false] {
        let settings = blocks::settings(HALF_SIDE, 0.5, is_flat);
        let level = level_of(&clutter(&mut random, 30), settings);
        let [mut exact, mut whole] = [true, false].map(|exact_walls| {
            baked(
                &level,
                Settings {
                    exact_walls,
                    ..settings
                },
            )
        });
        assert_eq!(
            exact.cells().read(settings.region),
            whole.cells().read(settings.region)
        );
        for _ in 0..100 {
            let (from, to) = (anywhere(&mut random), anywhere(&mut random));
            assert_eq!(
                exact.find_path(from, to, &Query::default()),
                whole.find_path(from, to, &Query::default())
            );
        }
    }
}

#[test]
fn cell_edits_close_a_door_and_open_a_wall_for_a_body() {
    for is_flat in [true, false] {
        let settings = blocks::settings(HALF_SIDE, 0.5, is_flat);
        let walls = [
            Block::wall([0.1, -20.0], [0.3, 0.1]),
            Block::wall([0.1, 1.1], [0.3, 20.0]),
        ];
        let mut grid = baked(&level_of(&walls, settings), settings);
        let crossing = |grid: &mut Grid| {
            let path = grid.find_path(
                Vec3::new(-3.0, 0.0, 0.6),
                Vec3::new(3.0, 0.0, 0.6),
                &wide(0.4),
            );
            (path.status == Status::Found).then(|| path.points[path.points.len() / 2].xz().round())
        };
        assert_eq!(crossing(&mut grid), Some(Vec2::new(3.0, 1.0)));
        grid.set_cell_solid(IVec2::new(0, 1), None, true).unwrap();
        assert_eq!(crossing(&mut grid), None);
        for row in [8, 9] {
            grid.set_cell_solid(IVec2::new(0, row), None, false)
                .unwrap();
        }
        assert!(crossing(&mut grid).is_some_and(|turn| turn.y >= 4.0));
    }
}

#[test]
fn landmarks_change_no_cost_for_any_size_among_obstacles_and_links() {
    let mut random = Rng::with_seed(9);
    let (mut with_tables, mut without) = (0, 0);
    for round in 0..24 {
        let settings = blocks::settings(HALF_SIDE, 0.25, round % 2 == 0);
        let mut grid = baked(&level_of(&clutter(&mut random, 70), settings), settings);
        let radii = [0.04 + 0.16 * random.f32(), 0.2, 0.3];
        for _ in 0..round % 3 * 3 {
            let [from, to] = [0; 2].map(|_| anywhere(&mut random) / 0.25);
            let link = worlds::link(&mut random, &grid);
            grid.add_link(Link { from, to, ..link }).unwrap();
        }
        let mut add_obstacles = |grid: &mut Grid| {
            for block in clutter(&mut random, 4) {
                let collider = block.collider(settings.walker.is_none());
                if let Some(stamp) = stamp(&collider, &settings, Effect::Obstacle) {
                    grid.add_stamp(stamp).unwrap();
                }
            }
        };
        add_obstacles(&mut grid);
        for radius in radii {
            grid.snapshot(&wide(radius));
        }
        optimize(&mut grid, &Pool::new(1));
        add_obstacles(&mut grid);
        for radius in radii {
            let snapshot = grid.snapshot(&wide(radius));
            for _ in 0..60 {
                let (from, to) = (anywhere(&mut random), anywhere(&mut random));
                let [fast, slow] =
                    [&snapshot, &snapshot.clone().repeatable()].map(|one| one.find_path(from, to));
                assert_eq!(fast.status, slow.status);
                assert!((fast.cost - slow.cost).abs() < 1e-3, "round {round}");
                (with_tables, without) = (with_tables + fast.expanded, without + slow.expanded);
            }
        }
    }
    assert!(with_tables < without, "{with_tables} of {without}");
}

#[test]
fn the_ledge_of_a_tilted_slab_counts_where_its_floor_meets_the_ground() {
    let settings = blocks::settings(HALF_SIDE, 1.0, false);
    let (mut random, mut checked) = (Rng::with_seed(5), 0);
    for _ in 0..200 {
        let place = Pose::random(&mut random);
        let turn = Quat::from_rotation_y(-place.turn.to_angle()) * Quat::from_rotation_z(0.3);
        let pose = Affine3A::from_rotation_translation(turn, place.at(0.0, 0.0, 0.0));
        let slab = Shape::Box {
            half_size: Vec3::new(3.0, 0.1, 1.0),
        };
        let level = [
            level_of(&[], settings)[0].collider(false),
            Collider::new(slab, pose),
        ];
        let snapshot = blocks::grid_of(&level, settings).snapshot(&wide(0.4));
        for along in [1.0, 1.4, 1.8, 2.2] {
            let near_edge = pose.transform_point3(Vec3::new(along, 0.1, 0.75));
            assert!(
                !snapshot.is_walkable(near_edge, 0.4),
                "{place:?}, {along} along"
            );
            checked += u32::from(snapshot.is_walkable(near_edge, 0.2));
        }
    }
    assert!(checked > 700, "only {checked} places were on the slab");
}
