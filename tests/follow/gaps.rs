//! Gaps of every width, offset and angle, judged by the true colliders.

use fastrand::Rng;
use glam::{Affine3A, Mat2, Vec2, Vec3, Vec3Swizzles};
use gridwalk::bake::{Collider, Hull, Shape, stamp};
use gridwalk::follow::{Outcome, Settings};
use gridwalk::grid::{Effect, Grid};
use gridwalk::search::{Query, Smoothing, Status};
use gridwalk_checks::blocks::{self, Block, Pose, baked, room_along, room_at};

use crate::scene::{Scene, walker};

const CELL: f32 = 0.5;
/// Longer than the grid, so that there is no way around.
const FAR: f32 = 40.0;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Flat,
    Solid,
    FlatObstacle,
    SolidObstacle,
    /// Between thin walls, with more such lanes on both sides that lead nowhere.
    FlatLane,
    SolidLane,
    ObstacleLane,
    Bridge,
    /// Over a void.
    Stairs,
    /// The rest stand on the ground, which goes on beside them.
    Steps,
    /// Each tread is the top of a slab that runs on under the others.
    StackedSteps,
    Ramp,
    /// A ramp with a wall along one side.
    Ledge,
}

impl Kind {
    fn is_lane(self) -> bool {
        matches!(self, Self::FlatLane | Self::SolidLane | Self::ObstacleLane)
    }

    fn climbs(self) -> bool {
        self == Self::Stairs || self.stands_on_ground()
    }

    fn stands_on_ground(self) -> bool {
        matches!(
            self,
            Self::Steps | Self::StackedSteps | Self::Ramp | Self::Ledge
        )
    }
}

#[derive(Debug)]
struct Gap {
    kind: Kind,
    pose: Pose,
    radius: f32,
    width: f32,
    half_length: f32,
    /// Of the walls of a lane.
    thickness: f32,
    ends: [Vec3; 2],
}

impl Gap {
    fn random(kind: Kind, widths: [f32; 2], random: &mut Rng) -> Self {
        let radius = [0.4, 0.4, 0.05, 0.12, 0.25, 0.31, 0.66, 1.3][random.usize(..8)];
        let half_length = match kind {
            _ if kind.climbs() => 1.5,
            _ if kind.is_lane() => 0.3 + 2.0 * random.f32(),
            Kind::Bridge => 1.5 + random.f32(),
            _ => [0.02, 0.1, 0.3, 2.0][random.usize(..4)],
        };
        let pose = Pose::random(random);
        let mut end = |side: f32, height| {
            let along = half_length + radius * 1.1 + 2.0 * random.f32();
            pose.at(side * along, height, 6.0 * random.f32() - 3.0)
        };
        Self {
            ends: [
                end(-1.0, 0.0),
                end(1.0, if kind.climbs() { 2.0 } else { 0.0 }),
            ],
            width: 2.0 * radius * (widths[0] + (widths[1] - widths[0]) * random.f32().powi(3)),
            kind,
            pose,
            radius,
            half_length,
            thickness: if kind.is_lane() {
                [0.02, 0.06, 0.2][random.usize(..3)]
            } else {
                FAR
            },
        }
    }

    /// How near `points` come to the sides. The foot of a climb can be stepped on from the side, and
    /// the ground beside it is free.
    fn room_along(&self, points: &[Vec3]) -> f32 {
        let mut sides = self.sides();
        if self.kind.stands_on_ground() {
            let (x, z) = (self.half_length, self.width / 2.0);
            sides = [-z, z]
                .map(|z| Block::wall([0.5 - x, z], [x, z]).placed(self.pose))
                .into();
        }
        room_along(&sides, points, 0.01)
    }

    /// What the body must keep clear of: walls, or the void beside a bridge.
    fn sides(&self) -> Vec<Block> {
        let (x, z, t) = (self.half_length, self.width / 2.0, self.thickness);
        let mut walls = vec![[[-x, z], [x, z + t]]];
        if self.kind.is_lane() {
            let outer = |lanes: f32| z + lanes * (self.width + t);
            walls.extend([1.0, 2.0].map(|lanes| [[-x, outer(lanes)], [x, outer(lanes) + t]]));
            walls.push([[0.0, z], [t, FAR]]);
        }
        let both = |[min, max]: [[f32; 2]; 2]| {
            [
                Block::wall(min, max),
                Block::wall([min[0], -max[1]], [max[0], -min[1]]),
            ]
        };
        walls
            .into_iter()
            .flat_map(both)
            .map(|side| side.placed(self.pose))
            .collect()
    }

    fn grid(&self) -> Grid {
        let is_flat = matches!(self.kind, Kind::Flat | Kind::FlatObstacle | Kind::FlatLane);
        let settings = blocks::settings(10.0, CELL, is_flat);
        let (x, z) = (self.half_length, self.width / 2.0);
        let floor = |min, max, top| Block::wall(min, max).between(-1.0, top).placed(self.pose);
        let mut level = match self.kind {
            _ if is_flat => vec![],
            Kind::Solid | Kind::SolidObstacle | Kind::SolidLane | Kind::ObstacleLane => {
                vec![floor([-FAR; 2], [FAR; 2], 0.0)]
            }
            Kind::Bridge | Kind::Stairs => vec![
                floor([-FAR; 2], [-x, FAR], 0.0),
                floor([x, -FAR], [FAR; 2], self.ends[1].y),
            ],
            _ => vec![
                floor([-FAR; 2], [FAR; 2], 0.0),
                floor([x, -FAR], [FAR; 2], 2.0),
            ],
        };
        match self.kind {
            Kind::Flat | Kind::Solid | Kind::FlatLane | Kind::SolidLane => {
                level.extend(self.sides())
            }
            Kind::Bridge => level.push(floor([-x, -z], [x, z], 0.0)),
            Kind::Stairs | Kind::Steps | Kind::StackedSteps => level.extend((0..10).map(|step| {
                let from = -x + step as f32 * 0.3;
                let to = if self.kind == Kind::StackedSteps {
                    x
                } else {
                    from + 0.3
                };
                floor([from, -z], [to, z], (step + 1) as f32 * 0.2)
            })),
            Kind::Ledge => level.push(self.sides()[0].between(0.0, 5.0)),
            _ => {}
        }
        let mut colliders = Vec::from_iter(level.iter().map(|block| block.collider(is_flat)));
        if matches!(self.kind, Kind::Ramp | Kind::Ledge) {
            let corners = [-z, z]
                .map(|z| [(-x, 0.0), (x, 0.0), (x, 2.0)].map(|(x, y)| self.pose.at(x, y, z)));
            let wedge = Shape::Convex(Hull::new(corners.concat()));
            colliders.push(Collider::new(wedge, Affine3A::IDENTITY));
        }
        let mut grid = blocks::grid_of(&colliders, settings);
        if matches!(
            self.kind,
            Kind::FlatObstacle | Kind::SolidObstacle | Kind::ObstacleLane
        ) {
            for side in self.sides() {
                // The outer lanes of a wide body lie outside the grid.
                if let Some(stamp) = stamp(&side.collider(is_flat), &settings, Effect::Obstacle) {
                    grid.add_stamp(stamp).unwrap();
                }
            }
        }
        grid
    }
}

fn each_gap(seed: u64, widths: [f32; 2], check: impl Fn(&Gap, Grid) -> Result<(), String>) {
    let (mut random, mut faults) = (Rng::with_seed(seed), Vec::new());
    for kind in [
        Kind::Flat,
        Kind::Solid,
        Kind::FlatObstacle,
        Kind::SolidObstacle,
        Kind::FlatLane,
        Kind::SolidLane,
        Kind::ObstacleLane,
        Kind::Bridge,
        Kind::Stairs,
        Kind::Steps,
        Kind::StackedSteps,
        Kind::Ramp,
        Kind::Ledge,
    ] {
        for _ in 0..300 {
            let gap = Gap::random(kind, widths, &mut random);
            faults.extend(
                check(&gap, gap.grid())
                    .err()
                    .map(|fault| format!("{fault}: {gap:?}")),
            );
        }
    }
    assert!(
        faults.is_empty(),
        "{} faults:\n{}",
        faults.len(),
        faults[..faults.len().min(12)].join("\n")
    );
}

fn walk(
    grid: Grid,
    settings: Settings,
    [from, to]: [Vec3; 2],
    mut watch: impl FnMut(Vec3),
) -> Vec<Outcome> {
    let mut scene = Scene::without_ground();
    scene.world.grid = grid;
    let body = scene.send(settings, from, to);
    scene.finish(30.0, |scene| watch(scene.bodies[body].feet));
    scene.outcomes(body)
}

#[test]
fn a_gap_a_tenth_wider_than_the_body_is_found_and_walked() {
    each_gap(1, [1.1, 3.0], |gap, mut grid| {
        for smoothing in [Smoothing::LineOfSight, Smoothing::None, Smoothing::Curve] {
            let query = Query {
                agent_radius: gap.radius,
                smoothing,
                ..Query::default()
            };
            let path = grid.snapshot(&query).find_path(gap.ends[0], gap.ends[1]);
            let room = gap.room_along(&path.points);
            if path.status != Status::Found || room < gap.radius - 0.002 {
                return Err(format!(
                    "{smoothing:?} is {:?} with {room} of room",
                    path.status
                ));
            }
        }
        let (mut room, mut last) = (f32::MAX, gap.ends[0]);
        let outcomes = walk(grid, walker(gap.radius), gap.ends, |feet| {
            (room, last) = (room.min(gap.room_along(&[last, feet])), feet);
        });
        (outcomes == [Outcome::Arrived]
            && room > gap.radius * 0.97
            && last.distance(gap.ends[1]) < 0.15)
            .then_some(())
            .ok_or(format!(
                "walked to {last}, {outcomes:?}, with {room} of room"
            ))
    });
}

#[test]
fn nobody_is_sent_into_a_gap_narrower_than_the_body() {
    each_gap(2, [0.98, 0.1], |gap, mut grid| {
        let query = Query {
            agent_radius: gap.radius,
            ..Query::default()
        };
        let snapshot = grid.snapshot(&query);
        let path = snapshot.find_path(gap.ends[0], gap.ends[1]);
        let room = gap.room_along(&path.points);
        (path.status == Status::Partial
            && room > gap.radius - 0.002
            && !snapshot.is_reachable(gap.ends[0], gap.ends[1]))
        .then_some(())
        .ok_or(format!("{:?} with {room} of room", path.status))
    });
}

#[test]
fn a_box_that_does_not_turn_takes_corridors_that_it_fits_past_side_passages() {
    let mut random = Rng::with_seed(3);
    for _ in 0..60 {
        let pose = Pose {
            turn: Vec2::X,
            ..Pose::random(&mut random)
        };
        // A corridor with a passage to each side, and then a turn into the second.
        let level = [
            Block::wall([-FAR, 0.5], [-2.0, FAR]),
            Block::wall([-1.0, 0.5], [2.0, FAR]),
            Block::wall([3.0, -FAR], [FAR, FAR]),
            Block::wall([-FAR, -FAR], [0.0, -0.5]),
            Block::wall([1.0, -FAR], [3.0, -0.5]),
        ]
        .map(|block| block.placed(pose));
        let half = Vec2::new(0.3 + 0.15 * random.f32(), 0.45);
        let settings = Settings {
            half_box: Some(Mat2::from_diagonal(half)),
            ..walker(half.length())
        };
        let grid = baked(
            &level,
            blocks::settings(8.0, [0.5, 1.0, 4.0][random.usize(..3)], true),
        );
        let grown = level.map(|block| Block {
            half_size: block.half_size + half * 0.99,
            ..block
        });
        let outcomes = walk(
            grid,
            settings,
            [pose.at(-5.0, 0.0, 0.0), pose.at(2.5, 0.0, 4.0)],
            |feet| {
                assert!(
                    room_at(&grown, feet.xz()) > 0.0,
                    "{half} is in a wall at {feet}, {pose:?}"
                );
            },
        );
        assert_eq!(outcomes, [Outcome::Arrived], "{half}, {pose:?}");
    }
}

#[test]
fn a_tall_body_takes_the_tall_door_and_a_short_one_the_near_door() {
    let mut random = Rng::with_seed(4);
    for _ in 0..30 {
        let pose = Pose::random(&mut random);
        let level = [
            Block::wall([-FAR; 2], [FAR; 2]).between(-1.0, 0.0),
            Block::wall([-0.1, -FAR], [0.1, -0.5]).between(0.0, 5.0),
            Block::wall([-0.1, -0.5], [0.1, 0.5]).between(2.2, 5.0),
            Block::wall([-0.1, 0.5], [0.1, 4.0]).between(0.0, 5.0),
            Block::wall([-0.1, 4.0], [0.1, 5.0]).between(3.1, 5.0),
            Block::wall([-0.1, 5.0], [0.1, FAR]).between(0.0, 5.0),
        ];
        let mut grid = baked(
            &level.map(|block| block.placed(pose)),
            blocks::settings(10.0, CELL, false),
        );
        let mut path_for = |agent_height, agent_radius| {
            let query = Query {
                agent_radius,
                agent_height,
                ..Query::default()
            };
            let path = grid
                .snapshot(&query)
                .find_path(pose.at(-2.0, 0.0, 0.0), pose.at(2.0, 0.0, 0.0));
            (path.status, path.length > 6.0)
        };
        assert_eq!(path_for(0.0, 0.4), (Status::Found, false), "{pose:?}");
        assert_eq!(path_for(2.15, 0.4), (Status::Found, false), "{pose:?}");
        assert_eq!(path_for(2.25, 0.4), (Status::Found, true), "{pose:?}");
        assert_eq!(path_for(3.0, 0.0), (Status::Found, true), "{pose:?}");
        assert_eq!(path_for(3.2, 0.4).0, Status::Partial, "{pose:?}");
    }
}

#[test]
fn a_body_wedged_between_two_corners_backs_out_and_goes_round() {
    let radius = 0.35;
    for seed in 0..200 {
        let random = &mut Rng::with_seed(seed);
        let (pose, half_gap) = (
            Pose::random(random),
            radius * (0.977 + 0.003 * random.f32()),
        );
        let corner = |side: f32| Block {
            centre: Vec2::new(0.0, side * (half_gap + std::f32::consts::SQRT_2)),
            half_size: Vec2::ONE,
            turn: Vec2::from_angle(std::f32::consts::FRAC_PI_4),
            ..Block::wall([0.0; 2], [1.0; 2])
        };
        let walls = [1.0, -1.0].map(|side| corner(side).placed(pose));
        let mut scene = Scene::without_ground();
        scene.world.grid = baked(&walls, blocks::settings(12.0, CELL, true));
        // As far in as a walk gets.
        let depth = ((0.98 * radius).powi(2) - half_gap * half_gap).sqrt();
        let [from, to] = [-depth, 4.0].map(|x| pose.at(x, 0.0, 0.0));
        scene.send(walker(radius), from, to);
        scene.finish(20.0, |_| {});
        assert_eq!(scene.outcomes(0), [Outcome::Arrived], "seed {seed}");
    }
}
