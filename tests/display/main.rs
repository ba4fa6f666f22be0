//! The pictures of a grid, and the editor's tools that work on them.

mod walls;

use glam::{Affine3A, IVec2, Quat, Vec2, Vec3, Vec3Swizzles};
use gridwalk::display::{
    Agents, Brush, Chunks, Colour, Colouring, FollowerSketch, Mesh, Paint, Probe, Ray, Scheme,
    Sketch, Stroke, cells_mesh, palette,
};
use gridwalk::grid::{Floor, Frame, Grid, Ground, Link, NO_FLOOR, Patch, Rect};
use gridwalk::search::{Algorithm, Query, Status};

const COLOURINGS: [Colouring; 3] = [Colouring::Terrain, Colouring::Clearance, Colouring::Regions];

fn flat(region: Rect, terrain: impl FnMut(IVec2) -> u8) -> Grid {
    let mut grid = Grid::default();
    let terrains: Vec<u8> = region.cells().map(terrain).collect();
    grid.load_cells(region, &terrains).unwrap();
    grid
}

fn square(side: i32) -> Rect {
    Rect::new(IVec2::ZERO, IVec2::splat(side))
}

/// Ground at `height(cell)` under a deck at height 4 on the columns 8 to 11.
fn bridged(side: i32, height: impl Fn(IVec2) -> f32) -> Grid {
    let (mut starts, mut floors) = (vec![0], Vec::new());
    for cell in square(side).cells() {
        floors.push(Floor {
            height: height(cell),
            terrain: 1,
            sides: [0; 4],
        });
        if (8..12).contains(&cell.x) {
            let to = |x: i32| if (8..12).contains(&x) { 1 } else { NO_FLOOR };
            let sides = [to(cell.x + 1), 1, to(cell.x - 1), 1];
            floors.push(Floor {
                height: 4.0,
                terrain: 2,
                sides,
            });
        }
        starts.push(floors.len() as u32);
    }
    let mut ground = Ground::empty(square(side)).unwrap();
    ground
        .write(&Patch::Columns {
            rect: square(side),
            starts,
            floors,
        })
        .unwrap();
    let mut grid = Grid::default();
    grid.set_ground(ground);
    grid
}

/// The height and colour of each triangle over `point`.
fn layers(mesh: &Mesh, point: Vec2) -> Vec<(f32, Colour)> {
    let over = |corners: &[i32]| {
        let [a, b, c] = [0, 1, 2].map(|corner| mesh.vertices[corners[corner] as usize]);
        let area = |p: Vec3, q: Vec3| (p.xz() - point).perp_dot(q.xz() - point);
        let weights = Vec3::new(area(b, c), area(c, a), area(a, b));
        let weights = weights / weights.element_sum();
        let height = weights.dot(Vec3::new(a.y, b.y, c.y));
        let colour = mesh.colours[corners[0] as usize];
        weights
            .cmpgt(Vec3::ZERO)
            .all()
            .then_some(((height * 1e3).round() / 1e3, colour))
    };
    mesh.indices.chunks(3).filter_map(over).collect()
}

/// Off every diagonal of a merged quad.
fn inside(cell: IVec2) -> Vec2 {
    cell.as_vec2() + Vec2::new(0.41237, 0.57913)
}

fn picture(grid: &mut Grid, colouring: Colouring, query: &Query) -> Mesh {
    let snapshot = grid.snapshot(query);
    cells_mesh(&snapshot, grid.cells(), grid.region(), colouring)
}

fn colour_at(mesh: &Mesh, x: i32, y: i32) -> Colour {
    layers(mesh, inside(IVec2::new(x, y)))[0].1
}

#[test]
fn every_cell_is_covered_once_in_its_own_colour() {
    let mut random = fastrand::Rng::with_seed(1);
    let region = Rect::new(IVec2::new(-40, 7), IVec2::new(70, 20));
    let mut grid = flat(region, |_| [0, 1, 1, 1, 1, 1, 3, 200][random.usize(..8)]);
    let mesh = picture(&mut grid, Colouring::Terrain, &Query::default());
    for cell in region.grown(1).cells() {
        let colour = palette::terrain(grid.cell_terrain(cell, None));
        let wanted = Vec::from_iter(region.contains(cell).then_some((0.0, colour)));
        assert_eq!(layers(&mesh, inside(cell)), wanted, "{cell}");
    }
}

#[test]
fn open_ground_is_one_quad_a_chunk() {
    let mesh = picture(
        &mut flat(square(128), |_| 1),
        Colouring::Terrain,
        &Query::default(),
    );
    assert_eq!(mesh.vertices.len(), 4 * 4);
}

#[test]
fn floors_are_drawn_at_their_heights_with_their_ledges() {
    let ramp_then_step = |cell: IVec2| match cell.y {
        ..8 => 0.25 * (cell.y as f32 + 0.5),
        8..12 => 2.0,
        _ => 2.3,
    };
    let mesh = picture(
        &mut bridged(16, ramp_then_step),
        Colouring::Terrain,
        &Query::default(),
    );
    let (ground, deck) = (palette::terrain(1), palette::terrain(2));
    assert_eq!(
        layers(&mesh, Vec2::new(9.3, 3.2)),
        [(0.8, ground), (4.0, deck)]
    );
    assert_eq!(layers(&mesh, Vec2::new(2.3, 0.2)), [(0.05, ground)]);
    assert_eq!(layers(&mesh, Vec2::new(2.3, 11.9)), [(2.0, ground)]);
    assert_eq!(layers(&mesh, Vec2::new(2.3, 12.1)), [(2.3, ground)]);
    assert_eq!(
        layers(&mesh, Vec2::new(8.05, 14.3))[2],
        (4.0, palette::EDGE)
    );
}

#[test]
fn the_other_views_show_room_and_regions() {
    let wall_with_gap = |cell: IVec2| u8::from(cell.x != 15 || cell.y == 15);
    let mut grid = flat(square(31), wall_with_gap);
    let (point, wide) = (
        Query::default(),
        Query {
            agent_radius: 0.9,
            ..Query::default()
        },
    );

    let room = picture(&mut grid, Colouring::Clearance, &point);
    let bands = [14, 13, 12, 11, 10, 7].map(|x| colour_at(&room, x, 7));
    assert_eq!(bands, [0, 1, 2, 3, 4, 4].map(palette::clearance));

    let joined = picture(&mut grid, Colouring::Regions, &point);
    assert_eq!(colour_at(&joined, 5, 5), colour_at(&joined, 25, 5));
    let parted = picture(&mut grid, Colouring::Regions, &wide);
    assert_ne!(colour_at(&parted, 5, 5), colour_at(&parted, 25, 5));
    assert_eq!(colour_at(&parted, 15, 15), palette::TIGHT);
    assert_eq!(colour_at(&parted, 15, 3), palette::BLOCKED);
}

#[test]
fn redrawing_the_stale_chunks_equals_a_full_redraw() {
    for (seed, colouring) in (0..12).zip(COLOURINGS.into_iter().cycle()) {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut grid = match seed % 2 {
            0 => flat(square(100), |_| 1),
            _ => bridged(100, |cell| cell.x as f32 * 0.01),
        };
        let query = Query {
            agent_radius: [0.0, 2.4][seed as usize / 6],
            ..Query::default()
        };
        let (mut chunks, mut drawn) = (Chunks::default(), vec![None; 4]);
        for _ in 0..15 {
            let changed = grid.take_changes();
            chunks.note(
                Scheme::new(&grid, colouring, &Agents::one(query.clone())),
                &changed,
            );
            let snapshot = grid.snapshot(&query);
            while let Some((index, cells)) = chunks.take_stale() {
                drawn[index] = Some((cells, cells_mesh(&snapshot, grid.cells(), cells, colouring)));
            }
            for (cells, mesh) in drawn.iter().map(|chunk| chunk.as_ref().unwrap()) {
                assert!(
                    *mesh == cells_mesh(&snapshot, grid.cells(), *cells, colouring),
                    "seed {seed}"
                );
            }
            let near_a_seam = IVec2::new(random.i32(57..71), random.i32(57..71));
            grid.set_cell_solid(near_a_seam, None, random.u8(..4) > 0)
                .unwrap();
        }
    }
}

#[test]
fn an_edit_makes_only_its_own_chunk_stale() {
    let mut grid = flat(Rect::new(IVec2::splat(-512), IVec2::splat(1024)), |_| 1);
    let mut chunks = Chunks::default();
    let mut stale = |grid: &mut Grid, colouring| {
        let changed = grid.take_changes();
        chunks.note(Scheme::new(grid, colouring, &Agents::default()), &changed);
        Vec::from_iter(std::iter::from_fn(|| Some(chunks.take_stale()?.1)))
    };
    assert_eq!(stale(&mut grid, Colouring::Terrain).len(), 256);
    grid.set_cell_solid(IVec2::new(63, 0), None, true).unwrap();
    assert_eq!(stale(&mut grid, Colouring::Terrain), [square(64)]);
    grid.set_frame(Frame::new(Affine3A::from_rotation_y(0.3)).unwrap());
    assert_eq!(stale(&mut grid, Colouring::Terrain), []);
    assert_eq!(stale(&mut grid, Colouring::Clearance).len(), 256);
    grid.set_ground(Ground::default());
    assert_eq!(stale(&mut grid, Colouring::Clearance), []);
}

#[test]
fn a_ray_finds_the_floor_that_the_eye_sees() {
    let mut grid = bridged(20, |_| 0.0);
    let node =
        Affine3A::from_rotation_translation(Quat::from_rotation_y(0.7), Vec3::new(3.0, 1.0, -9.0));
    let frame = Frame::square(node, 0.5).unwrap();
    grid.set_frame(frame);
    let seen = |eye: [f32; 3], target: [f32; 3]| {
        let [origin, target] = [eye, target].map(|point| frame.to_world(point.into()));
        let hit = Ray {
            origin,
            direction: target - origin,
        }
        .on_floor(&grid)?;
        Some((frame.to_cells(hit.point) * 10.0).round().to_array())
    };
    assert_eq!(
        seen([9.5, 30.0, 3.5], [9.5, 0.0, 3.5]),
        Some([95.0, 40.0, 35.0])
    );
    assert_eq!(
        seen([-30.0, 3.0, 50.0], [9.5, 0.0, 3.5]),
        Some([95.0, 0.0, 35.0])
    );
    assert_eq!(
        seen([60.0, 9.0, -7.0], [15.2, 0.0, 3.3]),
        Some([152.0, 0.0, 33.0])
    );
    assert_eq!(
        seen([5.0, 9.0, 5.0], [25.0, 0.0, 5.0]).map(|at| at[1]),
        None
    );
    assert_eq!(seen([-5.0, 9.0, 5.0], [-5.0, 0.0, 5.0]), None);
    assert_eq!(seen([5.0, 9.0, 5.0], [5.0, 10.0, 6.0]), None);
    assert_eq!(seen([f32::NAN, 9.0, 5.0], [5.0, 0.0, 6.0]), None);
    assert_eq!(Ray::down_on(Vec3::ZERO).on_floor(&Grid::default()), None);
}

fn drag(grid: &mut Grid, paint: Paint, size: u8, points: &[[f32; 3]]) {
    let mut stroke = Stroke::new(Brush { paint, size });
    for &point in points {
        stroke.move_to(grid, Some(point.into())).unwrap();
    }
}

#[test]
fn a_fast_stroke_leaves_no_gap_and_erasing_leaves_no_edit() {
    let mut grid = flat(square(40), |_| 1);
    let across = [[0.5, 0.0, 3.5], [39.5, 0.0, 31.5]];
    drag(&mut grid, Paint::Solid, 1, &across);
    let (above, below) = (Vec3::new(30.5, 0.0, 1.5), Vec3::new(3.5, 0.0, 35.5));
    assert!(!grid.snapshot(&Query::default()).is_reachable(above, below));
    drag(&mut grid, Paint::Terrain(5), 1, &across);
    assert_eq!(grid.cell_terrain(IVec2::new(0, 3), None), 5);
    drag(&mut grid, Paint::Erase, 3, &across);
    assert_eq!(grid.edits().iter().count(), 0);
}

#[test]
fn a_brush_is_as_wide_as_its_size() {
    for size in 1..=12 {
        let mut grid = flat(square(40), |_| 1);
        drag(&mut grid, Paint::Solid, size, &[[20.3, 0.0, 20.6]]);
        let cells = grid.edits().iter().map(|edit| Rect::of_cell(edit.cell));
        assert_eq!(
            cells.fold(Rect::default(), Rect::union).size(),
            IVec2::splat(size.into())
        );
    }
}

#[test]
fn a_brush_keeps_to_its_floor() {
    let mut grid = bridged(20, |_| 0.0);
    drag(&mut grid, Paint::Solid, 9, &[[9.5, 4.0, 9.5]]);
    assert!(grid.is_cell_solid(IVec2::new(11, 9), Some(1)));
    assert!(grid.edits().iter().all(|edit| edit.floor == Some(1)));
}

#[test]
fn a_probe_replays_its_search() {
    let mut grid = flat(square(30), |cell| u8::from(cell.x != 15 || cell.y > 25));
    let snapshot = grid.snapshot(&Query {
        algorithm: Algorithm::AStar,
        ..Query::default()
    });
    let (from, to) = (Vec3::new(3.5, 0.0, 3.5), Vec3::new(26.5, 0.0, 3.5));
    let probe = Probe::new(&snapshot, from, to);
    assert_eq!(probe.path.status, Status::Found);
    assert_eq!(probe.path.cost, snapshot.find_path(from, to).cost);
    assert_eq!(probe.sets(0.0), [vec![], vec![]]);
    let ([open, half], [_, all]) = (probe.sets(0.5), probe.sets(1.0));
    assert!(!open.is_empty() && half.len() < all.len());
    assert!(
        half.iter()
            .all(|node| all.contains(node) && !open.contains(node))
    );
    assert!(all.len().abs_diff(probe.path.expanded as usize) <= 1);
    let mesh = Probe::mesh(snapshot.ground(), &probe.sets(0.5));
    assert_eq!(colour_at(&mesh, 3, 3), palette::CLOSED_SET);
}

#[test]
fn a_follower_shows_its_path_waypoint_goal_look_ahead_and_velocity() {
    let at = |x, z| Vec3::new(x, 0.0, z);
    let mut sketch = Sketch::new(&Frame::default());
    sketch.follower(FollowerSketch::default());
    assert!(sketch.mesh.is_empty());
    sketch.follower(FollowerSketch {
        feet: Vec3::ZERO,
        radius: 1.0,
        path: &[at(5.0, 0.0), at(5.0, 5.0)],
        goal: Some(at(5.0, 9.0)),
        steering: &[Vec3::ZERO, at(-4.0, 0.0)],
        wish: at(0.0, 5.0),
        velocity: at(0.0, -5.0),
    });
    let top = |x: f32, z: f32| {
        layers(&sketch.mesh, Vec2::new(x + 0.013, z + 0.031))
            .pop()
            .unwrap()
            .1
    };
    assert_eq!(top(0.6, 0.6), palette::BODY);
    assert_eq!(top(2.0, 0.0), palette::PATH);
    assert_eq!(top(5.0, 0.0), palette::WAYPOINT);
    assert_eq!(top(5.0, 9.0), palette::GOAL);
    assert_eq!(top(-4.2, 0.0), palette::LOOK_AHEAD);
    assert_eq!(
        (top(0.0, 1.0), top(0.0, -1.0)),
        (palette::WISH, palette::VELOCITY)
    );
}

#[test]
fn only_links_that_can_be_taken_are_sketched() {
    let mut grid = flat(square(10), |cell| u8::from(cell.x != 5));
    for (z, x) in [(2.5, 8.5), (7.5, 5.5)] {
        let (from, to) = (Vec3::new(1.5, 0.0, z), Vec3::new(x, 0.0, z));
        let link = Link {
            from,
            to,
            two_way: false,
            cost: 1.0,
            extra_cost: 0.0,
            tag: 0,
            ..Link::default()
        };
        grid.add_link(link).unwrap();
    }
    let mut sketch = Sketch::new(grid.frame());
    sketch.links(&grid.snapshot(&Query::default()));
    assert_eq!(
        layers(&sketch.mesh, Vec2::new(3.1, 2.53)),
        [(0.0, palette::LINK)]
    );
    assert_eq!(layers(&sketch.mesh, Vec2::new(3.1, 7.53)), []);
}

#[test]
fn a_brush_paints_the_same_on_both_sides_of_the_origin() {
    for size in 1..=4 {
        let painted = |x: f32| {
            let mut grid = flat(square(20).grown(20), |_| 1);
            drag(&mut grid, Paint::Solid, size, &[[x, 0.0, x]]);
            assert!(grid.is_cell_solid(IVec2::splat(x.floor() as i32), None));
            grid.edits().iter().count()
        };
        assert_eq!(painted(-7.5), painted(7.5));
    }
}

#[test]
fn an_opened_wall_takes_a_terrain_and_keeps_both() {
    let (mut grid, spot) = (flat(square(4), |_| 0), [[1.5, 0.0, 1.5]]);
    let seen = [
        Paint::Terrain(5),
        Paint::Open,
        Paint::Terrain(6),
        Paint::Open,
        Paint::Erase,
    ]
    .map(|paint| {
        drag(&mut grid, paint, 1, &spot);
        grid.cell_terrain(IVec2::ONE, None)
    });
    assert_eq!(seen, [0, 1, 6, 6, 0]);
}
