//! True walls, and the marks on gaps.

use glam::{IVec2, Mat2, Vec2, Vec3, Vec3Swizzles};
use gridwalk::display::{
    Agents, Chunks, Colour, Colouring, Mesh, Ray, Scheme, cells_mesh, gaps_mesh, palette,
};
use gridwalk::grid::Grid;
use gridwalk::search::{Query, Status};
use gridwalk_checks::blocks::{Block, Pose, baked, room_at, settings};

use crate::{layers, picture};

const CELL: f32 = 0.5;
const STRAIGHT: Pose = Pose {
    offset: Vec2::ZERO,
    turn: Vec2::X,
};

fn body(radius: f32, height: f32) -> Query {
    Query {
        agent_radius: radius,
        agent_height: height,
        ..Query::default()
    }
}

/// A wall across the grid at x = 0, with a door around the origin.
fn door(width: f32, thickness: f32) -> Vec<Block> {
    let [x, z] = [thickness / 2.0, width / 2.0];
    vec![
        Block::wall([-x, -30.0], [x, -z]),
        Block::wall([-x, z], [x, 30.0]),
    ]
}

fn level_of_side(half_side: f32, blocks: &[Block], pose: Pose, is_flat: bool) -> Grid {
    let floor = Block::wall([-40.0; 2], [40.0; 2]).between(-1.0, 0.0);
    let placed = blocks.iter().map(|block| block.placed(pose));
    let all: Vec<_> = placed.chain((!is_flat).then_some(floor)).collect();
    baked(&all, settings(half_side, CELL, is_flat))
}

fn level(blocks: &[Block], pose: Pose, is_flat: bool) -> Grid {
    level_of_side(6.0, blocks, pose, is_flat)
}

fn marks(grid: &mut Grid, followers: &[Query]) -> Mesh {
    let agents = Agents::new(grid, Query::default(), followers);
    gaps_mesh(&agents.snapshots(grid), grid.region())
}

/// The last colour drawn on the ground at a point of the world.
fn top(mesh: &Mesh, point: Vec3) -> Option<Colour> {
    let over = layers(mesh, point.xz() / CELL + Vec2::new(0.00013, 0.00031));
    let mut on_ground = over.into_iter().filter(|&(height, _)| height.abs() < 0.1);
    on_ground.next_back().map(|(_, colour)| colour)
}

#[test]
fn a_door_is_marked_just_when_no_path_leads_through_it() {
    for seed in 0..120 {
        let mut random = fastrand::Rng::with_seed(seed);
        let (pose, radius) = (Pose::random(&mut random), 0.2 + random.f32() * 0.6);
        let fits = random.bool();
        let share = [0.4 + random.f32() * 0.57, 1.1 + random.f32()][usize::from(fits)];
        let thickness = 0.1 + random.f32() * 1.5;
        let mut grid = level(&door(2.0 * radius * share, thickness), pose, seed % 2 == 0);
        let query = body(radius, 0.0);
        let [from, to] = [-3.0, 3.0].map(|x| pose.at(x, 0.0, 0.0));
        let is_found = grid.find_path(from, to, &query).status == Status::Found;
        let mesh = marks(&mut grid, &[query]);
        let mouths = [-0.5, 0.5].map(|x| top(&mesh, pose.at(x * thickness, 0.0, 0.0)));
        assert_eq!(is_found, fits, "seed {seed}");
        assert_eq!(
            mouths,
            [(!fits).then_some(palette::SHUT_TO_ALL); 2],
            "seed {seed}"
        );
        // Where the wall meets the region's edge there may be a gap too.
        let is_near_door = |at: &Vec3| at.xz().distance(pose.offset / CELL) < 3.0 / CELL;
        let on_ground = mesh.vertices.iter().filter(|at| at.y == 0.0);
        assert_eq!(
            on_ground.copied().any(|at| is_near_door(&at)),
            !fits,
            "seed {seed}"
        );
    }
}

#[test]
fn corners_slits_and_the_tops_of_walls_get_no_mark() {
    let blocks = [
        Block::wall([-2.0, -2.0], [2.0, -1.6]),
        Block::wall([-2.0, -2.0], [-1.6, 2.0]),
        Block::wall([0.5, -1.5], [1.0, -1.0]),
    ];
    for seed in 0..20 {
        let pose = Pose::random(&mut fastrand::Rng::with_seed(seed));
        let mut grid = level(&blocks, pose, seed % 2 == 0);
        assert_eq!(
            marks(&mut grid, &[body(0.4, 0.0)]),
            Mesh::default(),
            "seed {seed}"
        );
    }
}

#[test]
fn the_top_of_a_low_crate_has_no_say_in_the_gap_beside_it() {
    for seed in 0..60 {
        let mut random = fastrand::Rng::with_seed(seed);
        let pose = if seed == 0 {
            STRAIGHT
        } else {
            Pose::random(&mut random)
        };
        let blocks = [
            Block::wall([-0.5, -3.0], [0.5, 0.0]).between(0.0, 1.0),
            Block::wall([-0.5, 0.8], [0.5, 1.8]).between(0.0, 1.0 - 0.05 * (seed % 10) as f32),
        ];
        let mut grid = level(&blocks, pose, false);
        for (radius, wanted) in [(0.35, None), (0.45, Some(palette::SHUT_TO_ALL))] {
            let mesh = marks(&mut grid, &[body(radius, 0.0)]);
            let mouths = [-0.5, 0.5].map(|x| top(&mesh, pose.at(x, 0.0, 0.4)));
            assert_eq!(mouths, [wanted; 2], "seed {seed}");
            assert_eq!(mesh.is_empty(), wanted.is_none(), "seed {seed}");
        }
    }
}

#[test]
fn stairs_are_marked_only_when_too_narrow() {
    for seed in 0..40 {
        let pose = Pose::random(&mut fastrand::Rng::with_seed(seed));
        let tread = |step: u8| {
            let start = f32::from(step) * 0.3 - 2.0;
            let end = if step == 9 { 2.0 } else { start + 0.3 };
            Block::wall([start, -0.5], [end, 0.5]).between(0.0, 0.18 * f32::from(step + 1))
        };
        let mut grid = level(&Vec::from_iter((0..10).map(tread)), pose, false);
        assert!(
            marks(&mut grid, &[body(0.4, 0.0)]).is_empty(),
            "seed {seed}"
        );
        assert!(
            !marks(&mut grid, &[body(0.6, 0.0)]).is_empty(),
            "seed {seed}"
        );
    }
}

#[test]
fn a_gap_beside_a_solid_cell_is_marked() {
    let mut grid = level(&[Block::wall([-1.0, 0.6], [1.0, 2.0])], STRAIGHT, true);
    grid.set_cell_solid(IVec2::new(0, -1), None, true).unwrap();
    let gap = Vec3::new(0.0, 0.0, 0.3);
    assert_eq!(
        top(&marks(&mut grid, &[body(0.4, 0.0)]), gap),
        Some(palette::SHUT_TO_ALL)
    );
    assert!(marks(&mut grid, &[body(0.25, 0.0)]).is_empty());
}

#[test]
fn marks_tell_whether_all_followers_are_stopped_or_only_some() {
    let mut blocks = door(0.9, 0.4);
    blocks.push(Block::wall([-0.2, -0.45], [0.2, 0.45]).between(2.2, 3.0));
    let mut grid = level(&blocks, STRAIGHT, false);
    let boxed = |half_z: f32| Query {
        agent_box: Some(Mat2::from_diagonal(Vec2::new(0.6, half_z))),
        ..body(half_z.hypot(0.6), 1.8)
    };
    let (small, wide, tall) = (body(0.3, 1.8), body(0.5, 1.8), body(0.35, 2.5));
    let (all, some) = (Some(palette::SHUT_TO_ALL), Some(palette::SHUT_TO_SOME));
    let cases = [
        (vec![], None),
        (vec![small.clone(), boxed(0.4)], None),
        (vec![small.clone(), body(1e6, 1.8)], None),
        (vec![boxed(0.5)], all),
        (vec![tall.clone()], all),
        (vec![wide.clone(), body(0.6, 1.8)], all),
        (vec![wide, small.clone()], some),
        (vec![small, tall, body(0.4, 1.8)], some),
    ];
    for (followers, wanted) in cases {
        let mesh = marks(&mut grid, &followers);
        assert_eq!(top(&mesh, Vec3::X * 0.2), wanted, "{followers:?}");
    }
    let floors = picture(&mut grid, Colouring::Terrain, &Query::default());
    assert_eq!(top(&floors, Vec3::X * 0.22), Some(palette::CEILING));
}

#[test]
fn a_chosen_size_outranks_the_followers_and_a_crowd_needs_few_views() {
    let grid = level(&[], STRAIGHT, true);
    let crowd = Vec::from_iter((1..100).map(|step| body(step as f32 / 100.0, 0.0)));
    let agents = Agents::new(&grid, Query::default(), &crowd);
    assert_eq!(agents.all(), [body(0.01, 0.0), body(0.99, 0.0)]);
    assert_eq!(
        Agents::new(&grid, body(0.3, 0.0), &crowd).all(),
        [body(0.3, 0.0)]
    );
}

#[test]
fn floor_is_drawn_up_to_the_true_walls_and_no_further() {
    for seed in 0..12 {
        let mut random = fastrand::Rng::with_seed(seed);
        let (pose, blocks) = (Pose::random(&mut random), door(0.95, 0.3));
        let mut grid = level(&blocks, pose, seed % 2 == 0);
        let queries = [Query::default(), body(0.4, 0.0)];
        let meshes = queries.map(|query| picture(&mut grid, Colouring::Terrain, &query));
        for _ in 0..200 {
            let own = (Vec2::new(random.f32(), random.f32()) - 0.5) * Vec2::new(1.5, 4.0);
            let (point, room) = (pose.at(own.x, 0.0, own.y), room_at(&blocks, own));
            let [plain, sized] = meshes.each_ref().map(|mesh| top(mesh, point));
            let (floor, why) = (Some(palette::terrain(1)), format!("seed {seed} at {own}"));
            if own.x.abs() < 0.14 && own.y.abs() > 0.49 {
                assert_eq!([plain, sized], [Some(palette::BLOCKED); 2], "{why}");
            } else if (0.01..0.04).contains(&room) && own.y.abs() > 0.49 {
                assert_eq!([plain, sized], [Some(palette::EDGE); 2], "{why}");
            } else if room > 0.07 {
                let is_solid = grid.is_cell_solid(grid.frame().cell_at(point), Some(0));
                assert_eq!(
                    plain,
                    if is_solid {
                        Some(palette::FRINGE)
                    } else {
                        floor
                    },
                    "{why}"
                );
                assert!(
                    sized == floor || sized == Some(palette::TIGHT) && room < 0.42,
                    "{why}"
                );
            }
        }
    }
}

#[test]
fn picking_names_the_whole_cell_and_knows_its_true_floor() {
    let grid = level(&[Block::wall([0.3, -1.0], [2.0, 1.0])], STRAIGHT, false);
    let pick = |x: f32| {
        Ray::down_on(Vec3::new(x, 0.0, 0.2))
            .on_floor(&grid)
            .unwrap()
    };
    let [beside, inside] = [0.1, 0.4].map(pick);
    assert_eq!(Some(beside.node), grid.cells().column(IVec2::ZERO).next());
    assert!(grid.is_cell_solid(IVec2::ZERO, Some(0)) && beside.node == inside.node);
    assert!(beside.is_on_true_floor(&grid) && !inside.is_on_true_floor(&grid));
}

#[test]
fn redrawing_the_stale_chunks_keeps_up_with_walls_that_move_near_a_seam() {
    // Chunks meet 12 units from the origin.
    let mut random = fastrand::Rng::with_seed(5);
    let mut crate_near_seam = || {
        let corner = Vec2::new(random.f32(), random.f32()) * 4.0 + 9.5;
        Block::wall(corner.into(), (corner + 0.7).into())
    };
    let mut blocks = Vec::from_iter((0..5).map(|_| crate_near_seam()));
    let mut grid = level_of_side(20.0, &blocks, STRAIGHT, true);
    let agents = Agents::new(&grid, Query::default(), &[body(0.3, 0.0), body(0.7, 0.0)]);
    let (mut chunks, mut drawn, mut marked) = (Chunks::default(), vec![None; 4], 0);
    for round in 0..20 {
        let changed = [grid.take_changes(), grid.take_wall_changes()].concat();
        chunks.note(Scheme::new(&grid, Colouring::Terrain, &agents), &changed);
        let snapshots = agents.snapshots(&mut grid);
        let meshes = |cells| {
            let floors = cells_mesh(&snapshots[0], grid.cells(), cells, Colouring::Terrain);
            [floors, gaps_mesh(&snapshots, cells)]
        };
        while let Some((index, cells)) = chunks.take_stale() {
            drawn[index] = Some((cells, meshes(cells)));
        }
        for (cells, old) in drawn.iter().flatten() {
            assert!(*old == meshes(*cells), "round {round}");
            marked += usize::from(!old[1].is_empty());
        }
        blocks[round % 5] = crate_near_seam();
        grid.set_ground(
            level_of_side(20.0, &blocks, STRAIGHT, true)
                .ground()
                .clone(),
        );
    }
    assert!(marked > 20);
}
