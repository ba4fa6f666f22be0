//! Generated links depend on the level alone, however a grid came by them.

use fastrand::Rng;
use glam::{Affine3A, IVec2, Quat, Vec3};
use gridwalk::bake::{Collider, Feed, Level, Settings, Shape, Task};
use gridwalk::grid::{Grid, Ground, Rect};
use gridwalk::pool::Pool;
use gridwalk::search::Query;
use gridwalk_checks::blocks;

use crate::links::{clutter, jumping};

/// Blocks, some of them tilted, on hills or over an endless plane.
fn level(random: &mut Rng) -> Vec<Collider> {
    let blocks = clutter(random, 32.0, 110);
    let mut colliders = Vec::from_iter(blocks.iter().map(|block| block.collider(false)));
    colliders.pop();
    for collider in colliders.iter_mut().step_by(4) {
        collider.transform *= Affine3A::from_quat(Quat::from_rotation_x(random.f32() * 0.5));
    }
    let ground = match random.bool() {
        true => Shape::HeightMap {
            width: 40,
            heights: (0..40 * 40).map(|_| random.f32().powi(4)).collect(),
        },
        false => Shape::HalfSpace {
            normal: Vec3::Y,
            distance: 0.0,
        },
    };
    colliders.push(Collider::new(
        ground,
        Affine3A::from_scale(Vec3::splat(2.5)),
    ));
    colliders
}

fn any_settings(random: &mut Rng) -> Settings {
    let limits = [random.f32() * 5.0, random.f32() * 2.0, random.f32() * 4.0];
    let mut settings = jumping(limits, 1.0, [0.5, 0.5, 0.35, 1.0][random.usize(..4)]);
    settings.region = any_rect(random, 70..90).moved(IVec2::splat(-30));
    settings
}

fn any_rect(random: &mut Rng, sides: std::ops::Range<i32>) -> Rect {
    let corner = IVec2::new(random.i32(-25..15), random.i32(-25..15));
    Rect::new(
        corner,
        IVec2::new(random.i32(sides.clone()), random.i32(sides)),
    )
}

/// As the binding does it: the job gets only the colliders that the sweep's boxes have met so far.
fn run(colliders: &[Collider], settings: Settings, tasks: &[Task], present: &Ground) -> Ground {
    let pool = Pool::new(0);
    let mut feed = Feed::new(&pool, settings, tasks, present);
    let (mut sweep, mut unread, mut read) = (feed.sweep(), colliders.to_vec(), Vec::new());
    while let Some([min, max]) = sweep.next_box() {
        let meets = |collider: &mut Collider| {
            let bounds =
                gridwalk::bake::bounds_in(std::slice::from_ref(collider), &Default::default());
            bounds.is_none_or(|[low, high]| low.cmple(max).all() && high.cmpge(min).all())
        };
        read.extend(unread.extract_if(.., meets));
        sweep.finish_box();
        feed.feed(&pool, &read, sweep.frontier(), false);
    }
    feed.feed(&pool, &read, i32::MAX, true);
    feed.take().unwrap().unwrap().ground.unwrap()
}

fn fresh(colliders: &[Collider], settings: Settings) -> Ground {
    blocks::grid_of(colliders, settings).ground().clone()
}

#[test]
fn a_refresh_gives_the_links_of_a_fresh_bake() {
    let mut changes = 0;
    for seed in 0..6 {
        let mut random = Rng::with_seed(seed);
        let (mut colliders, settings) = (level(&mut random), any_settings(&mut random));
        let mut grid = blocks::grid_of(&[], settings);
        grid.set_ground(run(&colliders, settings, &[Task::Whole], grid.ground()));
        let query = Query {
            agent_radius: 0.4,
            ..Query::default()
        };
        for _ in 0..3 {
            let index = random.usize(..colliders.len() - 1);
            let before = colliders[index].clone();
            colliders[index].transform.translation +=
                glam::Vec3A::new(random.f32(), 0.3, 1.0) * 2.0;
            let tasks = [before, colliders[index].clone()]
                .map(|collider| Task::Refresh(settings.affected_by(&[collider])));
            let ground = run(&colliders, settings, &tasks, grid.ground());
            changes += usize::from(ground.links() != grid.ground().links());
            grid.set_ground(ground);

            let mut fresh = blocks::grid_of(&colliders, settings);
            assert!(
                grid.ground().links() == fresh.ground().links(),
                "seed {seed}"
            );
            let (kept, new) = (grid.snapshot(&query), fresh.snapshot(&query));
            for link in grid.ground().links().iter() {
                let [from, to] = link.ends.map(|end| settings.frame.to_world(end));
                let [got, wanted] = [&kept, &new].map(|snapshot| snapshot.find_path(from, to).cost);
                assert!((got - wanted).abs() < 1e-3, "seed {seed}: {link:?}");
            }
        }
    }
    assert!(changes > 5, "only {changes} moves changed a link");
}

#[test]
fn links_are_the_same_in_any_region_that_holds_their_ends() {
    let mut count = 0;
    for seed in 0..8 {
        let mut random = Rng::with_seed(seed);
        let (colliders, settings) = (level(&mut random), any_settings(&mut random));
        let region = settings.region.moved(IVec2::new(random.i32(1..30), 0));
        let slid = Settings { region, ..settings };
        let (before, after) = (fresh(&colliders, settings), fresh(&colliders, slid));

        let mut shared = [before.links().clone(), after.links().clone()];
        (shared.iter_mut())
            .for_each(|links| links.keep_within(region.intersection(settings.region)));
        assert!(shared[0] == shared[1], "seed {seed}");
        count += shared[0].len();

        let mut ground = slid.empty_ground().unwrap();
        ground.set_links(before.links().clone());
        let strip = Rect {
            min: region.min.with_x(settings.region.max.x),
            ..region
        };
        let ground = run(&colliders, slid, &[Task::Refresh(strip)], &ground);
        assert!(ground.links() == after.links(), "seed {seed}");
    }
    assert!(count > 500, "only {count} links were compared");
}

#[test]
fn a_refresh_with_no_jumps_drops_the_links_that_it_cannot_keep_current() {
    let colliders = level(&mut Rng::with_seed(1));
    let ground = fresh(&colliders, jumping([3.0, 1.0, 2.0], 16.0, 0.5));
    let (plain, half) = (
        jumping([0.0; 3], 16.0, 0.5),
        Rect::new(IVec2::new(0, -32), IVec2::splat(64)),
    );
    let refreshed = run(&colliders, plain, &[Task::Refresh(half)], &ground);
    assert!((1..ground.links().len()).contains(&refreshed.links().len()));
    assert!(
        refreshed
            .links()
            .iter()
            .all(|link| link.bounds().max.x <= 0)
    );
}

#[test]
fn the_limits_count_in_the_fingerprint_only_while_they_are_on() {
    let print = |settings: Settings| {
        Level::new(&[], settings, settings.region)
            .fingerprint()
            .value()
    };
    let plain = jumping([0.0; 3], 8.0, 0.5);
    let mut other_radius = plain;
    other_radius.walker.as_mut().unwrap().jumps.radius = 1.0;
    assert_eq!(print(plain), print(other_radius));
    let prints = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0], [0.0; 3]];
    let prints = prints.map(|limits| print(jumping(limits, 8.0, 0.5)));
    assert_eq!(std::collections::HashSet::from(prints).len(), 4);
}

#[test]
fn links_go_with_their_ground() {
    let settings = jumping([3.0, 1.0, 2.0], 16.0, 0.5);
    let mut grid: Grid = blocks::grid_of(&level(&mut Rng::with_seed(1)), settings);
    let (ground, query) = (grid.ground().clone(), Query::default());
    let links_taken = |grid: &mut Grid| {
        let snapshot = grid.snapshot(&query);
        let ends = ground
            .links()
            .iter()
            .map(|link| link.ends.map(|end| settings.frame.to_world(end)));
        ends.filter(|&[from, to]| !snapshot.find_path(from, to).links.is_empty())
            .count()
    };
    assert!(links_taken(&mut grid) > 20);
    let mut bare = ground.clone();
    bare.set_links(Default::default());
    let version = grid.version();
    grid.set_ground(bare);
    assert!(grid.version() > version);
    assert_eq!(links_taken(&mut grid), 0);
    grid.set_ground(ground.clone());
    assert!(links_taken(&mut grid) > 20);
    grid.load_cells(settings.region, &[1; 64 * 64]).unwrap();
    assert_eq!(links_taken(&mut grid), 0);
}
