//! Mazes of thin walls whose lanes are narrower than the cells, so that most cells hold several.

use fastrand::Rng;
use glam::{IVec2, Vec2, Vec3};
use gridwalk::bake::{Settings, stamp};
use gridwalk::grid::{Effect, Grid, Rect, SIDES};
use gridwalk::pool::Pool;
use gridwalk::search::{Algorithm, Path, Query, Smoothing, Status};
use gridwalk_checks::blocks::{self, Block, Pose, baked, room_along};
use gridwalk_checks::optimize;

const ROOMS: Rect = Rect {
    min: IVec2::splat(-5),
    max: IVec2::splat(5),
};
const THICKNESS: f32 = 0.03;

/// There is one way between any two rooms.
struct Maze {
    pose: Pose,
    radius: f32,
    walls: Vec<Block>,
    /// For each room, the next on the way to the first.
    parents: Vec<Option<IVec2>>,
    settings: Settings,
}

impl Maze {
    fn random(random: &mut Rng, is_flat: bool) -> Self {
        let mut parents = vec![None; ROOMS.area() as usize];
        let mut trail = vec![ROOMS.min];
        while let Some(&room) = trail.last() {
            let is_new = |next: &IVec2| {
                ROOMS.contains(*next)
                    && *next != ROOMS.min
                    && parents[ROOMS.index_of(*next)].is_none()
            };
            let ways = Vec::from_iter(SIDES.iter().map(|side| room + side).filter(is_new));
            match random.choice(ways) {
                Some(next) => {
                    parents[ROOMS.index_of(next)] = Some(room);
                    trail.push(next);
                }
                None => _ = trail.pop(),
            }
        }
        // Four tiles meet in the middle.
        let mut maze = Self {
            pose: Pose::random(random),
            radius: 0.07 + 0.25 * random.f32(),
            walls: Vec::new(),
            parents,
            settings: blocks::settings(32.0, 0.5, is_flat),
        };
        for room in ROOMS.grown(1).cells() {
            for next in [room + IVec2::X, room + IVec2::Y] {
                let is_door = maze.parent(room) == Some(next) || maze.parent(next) == Some(room);
                if !is_door && (ROOMS.contains(room) || ROOMS.contains(next)) {
                    let middle = (room + next).as_vec2() / 2.0 * maze.pitch();
                    let half = (Vec2::ONE - (next - room).as_vec2()) * maze.pitch() / 2.0
                        + THICKNESS / 2.0;
                    let wall = Block::wall((middle - half).into(), (middle + half).into());
                    maze.walls.push(wall.placed(maze.pose));
                }
            }
        }
        maze
    }

    fn pitch(&self) -> f32 {
        2.2 * self.radius + THICKNESS
    }

    fn parent(&self, room: IVec2) -> Option<IVec2> {
        ROOMS
            .contains(room)
            .then(|| self.parents[ROOMS.index_of(room)])?
    }

    fn middle(&self, room: IVec2) -> Vec3 {
        let at = room.as_vec2() * self.pitch();
        self.pose.at(at.x, 0.0, at.y)
    }

    /// From room to room by their middles.
    fn length(&self, ends: [IVec2; 2]) -> f32 {
        let [a, b] = ends
            .map(|end| Vec::from_iter(std::iter::successors(Some(end), |&room| self.parent(room))));
        let shared = a.iter().filter(|room| b.contains(room)).count();
        (a.len() + b.len() - 2 * shared) as f32 * self.pitch()
    }

    fn grid(&self, walls: &[Block]) -> Grid {
        let floor =
            (self.settings.walker).map(|_| Block::wall([-50.0; 2], [50.0; 2]).between(-1.0, 0.0));
        baked(
            &Vec::from_iter(walls.iter().copied().chain(floor)),
            self.settings,
        )
    }

    fn query(&self) -> Query {
        Query {
            agent_radius: self.radius,
            ..Query::default()
        }
    }

    fn assert_solved(&self, path: &Path, ends: [IVec2; 2]) {
        self.assert_walkable(path, ends);
        let longest = self.length(ends) + 0.01;
        assert!(
            path.length <= longest,
            "{ends:?} is {} long for {longest}",
            path.length
        );
    }

    fn assert_walkable(&self, path: &Path, ends: [IVec2; 2]) {
        let room = room_along(&self.walls, &path.points, 0.01);
        let is_right = path.status == Status::Found
            && room > self.radius - 0.002
            && path.points.last().unwrap().distance(self.middle(ends[1])) < 1e-3;
        assert!(
            is_right,
            "{ends:?} is {:?}, with {room} of {} at {:?}",
            path.status, self.radius, self.pose
        );
    }
}

fn any_room(random: &mut Rng) -> IVec2 {
    IVec2::new(random.i32(-5..5), random.i32(-5..5))
}

#[test]
fn every_room_is_reached_by_its_one_way_with_every_algorithm_and_table() {
    let (mut random, pool) = (Rng::with_seed(1), Pool::new(1));
    for round in 0..40 {
        let maze = Maze::random(&mut random, round % 2 == 0);
        let mut grid = maze.grid(&maze.walls);
        for _ in 0..2 {
            for _ in 0..10 {
                let ends = [0; 2].map(|_| any_room(&mut random));
                let [from, to] = ends.map(|end| maze.middle(end));
                let path = grid.find_path(from, to, &maze.query());
                maze.assert_solved(&path, ends);
                assert!(grid.snapshot(&maze.query()).is_reachable(from, to));
                assert!(
                    !grid
                        .snapshot(&maze.query())
                        .is_reachable(from, maze.middle(ROOMS.max + 3))
                );
                let cells = path.cells();
                assert!(
                    cells
                        .windows(2)
                        .all(|pair| pair[0].chebyshev_distance(pair[1]) == 1)
                );

                let plain = Query {
                    algorithm: Algorithm::AStar,
                    smoothing: Smoothing::None,
                    ..maze.query()
                };
                let unsmoothed = grid.find_path(from, to, &plain);
                maze.assert_walkable(&unsmoothed, ends);
                assert!((unsmoothed.cost - path.cost).abs() < 1e-3);
                let by_clusters = Query {
                    algorithm: Algorithm::Hierarchical,
                    ..maze.query()
                };
                maze.assert_solved(&grid.find_path(from, to, &by_clusters), ends);
            }
            optimize(&mut grid, &pool);
        }
    }
}

#[test]
fn a_flow_field_leads_from_every_room_at_the_cost_of_a_search() {
    let (mut random, pool) = (Rng::with_seed(2), Pool::new(1));
    for round in 0..8 {
        let maze = Maze::random(&mut random, round % 2 == 0);
        let snapshot = maze.grid(&maze.walls).snapshot(&maze.query());
        let (goal, starts) = (
            any_room(&mut random),
            Vec::from_iter(ROOMS.cells().map(|room| maze.middle(room))),
        );
        let paths = snapshot.find_paths_to(&pool, &starts, maze.middle(goal));
        for (path, room) in paths.iter().zip(ROOMS.cells()) {
            maze.assert_solved(path, [room, goal]);
            let searched = snapshot.find_path(maze.middle(room), maze.middle(goal));
            assert!(path.expanded == 0 && (path.cost - searched.cost).abs() < 1e-3);
        }
    }
}

#[test]
fn a_maze_built_of_obstacles_one_at_a_time_is_solved_too() {
    let mut random = Rng::with_seed(3);
    for round in 0..8 {
        let maze = Maze::random(&mut random, round % 2 == 0);
        let mut grid = maze.grid(&[]);
        for wall in &maze.walls {
            let collider = wall.collider(maze.settings.walker.is_none());
            grid.add_stamp(stamp(&collider, &maze.settings, Effect::Obstacle).unwrap())
                .unwrap();
            grid.find_path(
                maze.middle(ROOMS.min),
                maze.middle(ROOMS.max - 1),
                &maze.query(),
            );
        }
        for _ in 0..30 {
            let ends = [0; 2].map(|_| any_room(&mut random));
            let [from, to] = ends.map(|end| maze.middle(end));
            maze.assert_solved(&grid.find_path(from, to, &maze.query()), ends);
        }
    }
}
