//! Which links a bake generates, and who takes them.

use fastrand::Rng;
use glam::{Vec2, Vec3, Vec3Swizzles};
use gridwalk::bake::{JumpLimits, Settings, stamp};
use gridwalk::grid::{Effect, Grid, arc_point};
use gridwalk::pool::Pool;
use gridwalk::search::{Algorithm, Path, Query, Status};
use gridwalk_checks::blocks::{self, Block, Pose};
use gridwalk_checks::optimize;

pub fn jumping([drop, height, distance]: [f32; 3], half_side: f32, cell: f32) -> Settings {
    let mut settings = blocks::settings(half_side, cell, false);
    settings.walker.as_mut().unwrap().jumps = JumpLimits {
        drop,
        height,
        distance,
        ..JumpLimits::default()
    };
    settings
}

fn slab(min: [f32; 2], max: [f32; 2], top: f32) -> Block {
    Block::wall(min, max).between(-9.0, top)
}

/// Platforms, walls and roofs, in a square that reaches this far from the origin.
pub fn clutter(random: &mut Rng, half_side: f32, count: usize) -> Vec<Block> {
    let block = |_| {
        let turn = Pose::random(random).turn;
        let mut between = |low: f32, high: f32| low + random.f32() * (high - low);
        let bottom = if between(0.0, 1.0) < 0.3 {
            between(2.0, 5.0)
        } else {
            -1.0
        };
        Block {
            centre: Vec2::new(between(-1.0, 1.0), between(-1.0, 1.0)) * half_side,
            half_size: Vec2::new(between(0.1, 4.0), between(0.6, 4.0)),
            turn,
            heights: [bottom, bottom.max(0.0) + between(0.4, 3.0)],
        }
    };
    let ground = slab([-2.0 * half_side; 2], [2.0 * half_side; 2], 0.0);
    (0..count).map(block).chain([ground]).collect()
}

/// A scene at some offset and angle, baked.
struct Posed {
    grid: Grid,
    pose: Pose,
}

impl Posed {
    fn all(blocks: &[Block], limits: [f32; 3]) -> impl Iterator<Item = Self> {
        (0..24).map(move |seed| {
            let pose = Pose::random(&mut Rng::with_seed(seed));
            let placed = Vec::from_iter(blocks.iter().map(|block| block.placed(pose)));
            let cell = if seed % 4 == 3 { 0.25 } else { 0.5 };
            let grid = blocks::baked(&placed, jumping(limits, 16.0, cell));
            Self { grid, pose }
        })
    }

    fn path(
        &mut self,
        from: [f32; 3],
        to: [f32; 3],
        [agent_radius, agent_height]: [f32; 2],
    ) -> Path {
        let [from, to] = [from, to].map(|[x, y, z]| self.pose.at(x, y, z));
        let query = Query {
            agent_radius,
            agent_height,
            ..Query::default()
        };
        self.grid.find_path(from, to, &query)
    }

    /// Whether a body gets there, and back.
    fn joins(&mut self, from: [f32; 3], to: [f32; 3], body: [f32; 2]) -> [bool; 2] {
        [(from, to), (to, from)].map(|(from, to)| self.path(from, to, body).status == Status::Found)
    }
}

const USUAL: [f32; 2] = [0.5, 0.0];

fn terrace(height: f32) -> [Block; 2] {
    [
        slab([-8.0, -8.0], [0.0, 8.0], height),
        slab([0.0, -8.0], [8.0, 8.0], 0.0),
    ]
}

fn banks(gap: f32, height: f32) -> [Block; 2] {
    [
        slab([-8.0, -8.0], [0.0, 8.0], height),
        slab([gap, -8.0], [10.0, 8.0], 0.0),
    ]
}

#[test]
fn a_ledge_is_linked_in_the_directions_that_the_limits_allow() {
    for (height, limits, wanted) in [
        (1.5, [0.0, 0.0, 0.0], [false, false]),
        (1.5, [0.0, 0.0, 3.0], [false, false]),
        (1.5, [1.5, 0.0, 0.0], [true, false]),
        (1.5, [0.0, 1.5, 0.0], [false, true]),
        (1.5, [4.0, 1.5, 0.0], [true, true]),
        (1.5, [1.45, 1.45, 0.0], [false, false]),
        (0.4, [1.0, 1.0, 0.0], [true, true]),
        (25.0, [30.0, 1.0, 0.0], [true, false]),
    ] {
        for mut scene in Posed::all(&terrace(height), limits) {
            for radius in [0.0, 0.2, 0.5, 0.9] {
                let joins = scene.joins([-4.0, height, 0.0], [6.0, 0.0, 0.0], [radius, 0.0]);
                assert_eq!(
                    joins, wanted,
                    "{height} {limits:?} {radius} {:?}",
                    scene.pose
                );
            }
            assert_eq!(scene.grid.ground().links().is_empty(), wanted == [false; 2]);
        }
    }
}

#[test]
fn a_gap_is_linked_up_to_the_distance_from_edge_to_edge() {
    for (gap, height, limits, wanted) in [
        (2.0, 0.0, [0.0, 0.0, 2.0], [true, true]),
        (2.1, 0.0, [5.0, 5.0, 2.0], [false, false]),
        (0.45, 0.0, [0.0, 0.0, 2.0], [true, true]),
        (5.0, 0.2, [0.0, 0.0, 5.0], [true, true]),
        (2.0, 1.0, [0.0, 0.0, 2.0], [false, false]),
        (2.0, 1.0, [1.0, 0.0, 2.0], [true, false]),
        (2.0, 1.0, [1.0, 1.0, 2.0], [true, true]),
    ] {
        for mut scene in Posed::all(&banks(gap, height), limits) {
            for radius in [0.2, 0.5, 0.9] {
                let joins = scene.joins([-4.0, height, 0.0], [8.0, 0.0, 0.0], [radius, 0.0]);
                assert_eq!(
                    joins, wanted,
                    "{gap} {height} {limits:?} {radius} {:?}",
                    scene.pose
                );
            }
        }
    }
}

#[test]
fn stepping_stones_are_found_off_the_straight_line() {
    let stone = |x: f32, z: f32| slab([x, z], [x + 1.4, z + 1.4], 0.0);
    let [near, far] = banks(7.0, 0.0);
    for mut scene in Posed::all(
        &[near, far, stone(1.5, 0.0), stone(4.1, 2.0)],
        [0.0, 0.0, 2.0],
    ) {
        let (from, to) = ([-4.0, 0.0, 0.0], [8.5, 0.0, 0.0]);
        assert_eq!(
            scene.path(from, to, USUAL).links.len(),
            3,
            "{:?}",
            scene.pose
        );
        assert_eq!(scene.joins(from, to, USUAL), [true; 2]);
        assert_eq!(scene.joins(from, to, [0.9, 0.0]), [false; 2]);
    }
}

#[test]
fn a_row_of_stones_is_crossed_however_it_lies_on_the_cells() {
    let mut missed = Vec::new();
    for seed in 0..300 {
        let random = &mut Rng::with_seed(seed);
        let pose = Pose::random(random);
        let (side, gap) = (1.15 + random.f32() * 0.5, 1.05 + random.f32() * 0.6);
        let starts = [0.0, 1.0, 2.0, 3.0].map(|count| gap + count * (side + gap));
        let mut row = vec![
            slab([-3.0, -2.0], [0.0, 2.0], 0.0),
            slab([starts[3], -2.0], [14.0, 2.0], 0.0),
        ];
        let stone = |&x: &f32| slab([x, -side / 2.0], [x + side, side / 2.0], 0.0);
        row.extend(starts[..3].iter().map(stone));
        let placed = Vec::from_iter(row.iter().map(|block| block.placed(pose)));
        let grid = blocks::baked(&placed, jumping([0.0, 0.0, 2.0], 16.0, 0.5));
        let mut posed = Posed { grid, pose };
        for radius in [0.25, 0.4, 0.5] {
            if posed.joins([-2.0, 0.0, 0.0], [13.0, 0.0, 0.0], [radius, 0.0]) != [true; 2] {
                missed.push((seed, radius));
            }
        }
    }
    assert_eq!(missed, []);
}

#[test]
fn an_opening_over_a_gap_lets_through_only_the_bodies_that_fit() {
    let wall = |from: f32, to: f32| Block::wall([0.9, from], [1.1, to]).between(-9.0, 9.0);
    let [near, far] = banks(2.0, 0.0);
    let lintel = wall(-1.0, 1.0).between(3.2, 9.0);
    let level = [near, far, wall(-11.0, -0.55), wall(0.55, 11.0), lintel];
    for mut scene in Posed::all(&level, [0.0, 0.0, 2.0]) {
        let mut passes = |body| scene.joins([-4.0, 0.0, 0.0], [8.0, 0.0, 0.0], body) == [true; 2];
        assert!(passes([0.4, 0.0]) && passes([0.4, 2.5]));
        assert!(!passes([0.56, 0.0]) && !passes([0.4, 3.1]));
    }
    for scene in Posed::all(&[near, far, wall(-11.0, 11.0)], [3.0, 3.0, 3.0]) {
        assert!(scene.grid.ground().links().is_empty());
    }
}

#[test]
fn links_are_few_and_never_far_out_of_the_way() {
    for mut scene in Posed::all(&terrace(1.0), [2.0, 2.0, 2.0]) {
        let links = scene.grid.ground().links().iter();
        let usual = links.filter(|link| link.for_wider_than == 0.0).count();
        assert!((5..=12).contains(&usual), "{usual} links on 16 m");
        for z in -6..=6 {
            let path = scene.path([-3.0, 1.0, z as f32], [3.0, 0.0, z as f32], USUAL);
            assert_eq!((path.links.len(), path.links[0].tag), (1, 0));
            assert!(path.length < 8.5, "{} for 6 m", path.length);
        }
    }
}

#[test]
fn no_link_is_made_beside_a_walk_that_is_as_short() {
    // A slot in a floor, which is walked around within a step of its end.
    let level = [
        slab([-6.0, -6.0], [0.0, 0.5], 0.0),
        slab([0.6, -6.0], [6.0, 0.5], 0.0),
        slab([-6.0, 0.0], [6.0, 6.0], 0.0),
    ];
    for scene in Posed::all(&level, [0.0, 0.0, 2.0]) {
        let (frame, links) = (scene.grid.frame(), scene.grid.ground().links());
        let depth = |end: Vec3| {
            -scene
                .pose
                .turn
                .perp_dot(frame.to_world(end).xz() - scene.pose.offset)
        };
        assert!(!links.is_empty());
        for link in links.iter().filter(|link| link.for_wider_than == 0.0) {
            assert!(
                depth(link.ends[0].midpoint(link.ends[1])) > 0.1,
                "{:?}",
                scene.pose
            );
        }
    }
}

#[test]
fn a_mask_without_layer_one_and_an_obstacle_on_the_ledge_each_close_them() {
    for mut scene in Posed::all(&terrace(1.0), [2.0, 2.0, 0.0]).take(3) {
        let (from, to) = ([-5.0, 1.0, 0.0], [5.0, 0.0, 0.0]);
        let query = Query {
            link_mask: !1,
            ..Query::default()
        };
        let ends = [from, to].map(|[x, y, z]| scene.pose.at(x, y, z));
        assert!(!scene.grid.snapshot(&query).is_reachable(ends[0], ends[1]));

        let gate = Block::wall([-0.15, -9.0], [-0.05, 9.0]).between(1.0, 4.0);
        let gate = gate.placed(scene.pose).collider(false);
        let gate = stamp(&gate, &jumping([0.0; 3], 16.0, 0.5), Effect::Obstacle).unwrap();
        assert_eq!(scene.joins(from, to, [0.3, 0.0]), [true; 2]);
        let id = scene.grid.add_stamp(gate).unwrap();
        for radius in [0.3, 0.5] {
            assert_eq!(scene.joins(from, to, [radius, 0.0]), [false; 2]);
        }
        scene.grid.remove_stamp(id);
        assert_eq!(scene.joins(from, to, [0.3, 0.0]), [true; 2]);
    }
}

#[test]
fn among_clutter_every_arc_is_clear_and_every_end_has_floor() {
    let mut count = 0;
    for seed in 0..40 {
        let level = clutter(&mut Rng::with_seed(seed), 14.0, 30);
        let grid = blocks::baked(&level, jumping([4.0, 1.5, 3.0], 14.0, 0.5));
        for link in grid.ground().links().iter() {
            let [from, to] = link.ends.map(|end| grid.frame().to_world(end));
            let radius = link.width / 2.0;
            for share in (0..=100).map(|step| step as f32 / 100.0) {
                let feet = arc_point(from, to, link.arc_height, share);
                let from_end = [from, to].map(|end| end.xz().distance(feet.xz()));
                let step = if from_end[0].min(from_end[1]) < radius {
                    0.31
                } else {
                    0.01
                };
                let strikes = |block: &&Block| {
                    block.distance_to(feet.xz()) < radius
                        && block.heights[1] > feet.y + step
                        && block.heights[0] < feet.y + link.head_room - 0.01
                };
                let struck = level.iter().find(strikes);
                assert!(
                    struck.is_none(),
                    "seed {seed}: {link:?} {struck:?} at {share}"
                );
            }
            for end in [from, to] {
                let is_floor = |block: &Block| {
                    block.distance_to(end.xz()) == 0.0 && (block.heights[1] - end.y).abs() < 0.01
                };
                assert!(level.iter().any(is_floor), "seed {seed}: {link:?}");
            }
            assert!(link.head_room >= 1.99);
            count += 1;
        }
    }
    assert!(count > 3000, "only {count} links were checked");
}

#[test]
fn the_tables_change_no_cost_for_any_size() {
    let pool = Pool::new(1);
    for seed in 0..8 {
        let mut random = Rng::with_seed(seed);
        let mut settings = jumping([4.0, 1.5, 3.0], 20.0, 0.5);
        settings.exact_walls = seed % 4 > 0;
        let mut grid = blocks::baked(&clutter(&mut random, 20.0, 50), settings);
        let ends = Vec::from_iter(grid.ground().links().iter().flat_map(|link| link.ends));
        let queries = [0.0, 0.3, 0.5, 0.8].map(|agent_radius| Query {
            agent_radius,
            ..Query::default()
        });
        queries.iter().for_each(|query| drop(grid.snapshot(query)));
        optimize(&mut grid, &pool);
        for query in queries {
            let plain = grid.snapshot(&Query {
                algorithm: Algorithm::AStar,
                ..query.clone()
            });
            let quick = grid.snapshot(&query);
            for _ in 0..60 {
                let [from, to] =
                    [(); 2].map(|()| grid.frame().to_world(ends[random.usize(..ends.len())]));
                let (wanted, got) = (plain.find_path(from, to), quick.find_path(from, to));
                assert_eq!(got.status, wanted.status);
                assert!(
                    (got.cost - wanted.cost).abs() < 1e-3,
                    "seed {seed}: {from} {to} {query:?}"
                );
            }
        }
    }
}
