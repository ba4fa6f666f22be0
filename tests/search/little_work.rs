//! Work follows the question and not the size of the world. These count tiles and expansions.

use fastrand::Rng;
use glam::{IVec2, Vec3};
use gridwalk::grid::{Grid, Link, Rect};
use gridwalk::pool::Pool;
use gridwalk::requests::Requests;
use gridwalk::search::{Query, Status};
use gridwalk_checks::blocks::{self, Block};
use gridwalk_checks::{centre, optimize, worlds};

use crate::for_seeds;
use crate::optimal::check_paths;
use crate::places::at;

/// Open ground with a short wall every 16 cells.
fn fenced(side: i32) -> Grid {
    let region = Rect::new(IVec2::ZERO, IVec2::splat(side));
    let is_open = |cell: IVec2| cell.x % 16 != 8 || !(4..12).contains(&(cell.y % 16));
    let mut grid = Grid::default();
    grid.load_cells(
        region,
        &Vec::from_iter(region.cells().map(|cell| is_open(cell).into())),
    )
    .unwrap();
    grid
}

fn sized(agent_radius: f32) -> Query {
    Query {
        agent_radius,
        ..Query::default()
    }
}

/// How many times over the view for `query` grows, from one short trip to its whole.
fn growth_after_trip(mut grid: Grid, query: &Query, [from, to]: [Vec3; 2]) -> usize {
    let snapshot = grid.snapshot(query);
    assert!(snapshot.is_reachable(from, to));
    let path = snapshot.find_path(from, to);
    assert!(path.status == Status::Found && path.expanded > 0);
    let after_trip = grid.memory().other_agents;
    snapshot.region_of(snapshot.floor_for(from).unwrap());
    grid.memory().other_agents / after_trip
}

#[test]
fn a_short_trip_with_a_new_radius_derives_few_tiles() {
    assert!(growth_after_trip(fenced(1024), &sized(1.2), [at(84, 88), at(93, 88)]) > 20);
    // Here straight jumps would run to the far edges.
    let wall = Block::wall([30.0, 25.0], [31.0, 35.0]);
    let open = blocks::baked(&[wall], blocks::settings(512.0, 1.0, true));
    assert!(growth_after_trip(open, &sized(0.4), [at(26, 30), at(35, 30)]) > 20);
}

#[test]
fn pricing_an_unused_terrain_needs_no_new_view() {
    let mut grid = fenced(128);
    grid.find_path(at(4, 8), at(100, 90), &Query::default());
    grid.set_terrain_cost(9, 2.0).unwrap();
    grid.find_path(at(4, 8), at(100, 90), &Query::default());
    assert_eq!(grid.memory().other_agents, 0);
}

#[test]
fn forty_sizes_all_keep_their_views() {
    let mut grid = blocks::baked(&[], blocks::settings(16.0, 1.0, true));
    let mut before = 0;
    for size in 0..40 {
        grid.find_path(at(0, 0), at(2, 3), &sized(0.3 * 1.05_f32.powi(size)));
        let bytes = grid.memory().other_agents;
        assert!(bytes > before + 10_000, "size {size} took another's place");
        before = bytes;
    }
}

/// More of them beat walking than an estimate lists one by one.
fn add_short_links(rng: &mut Rng, grid: &mut Grid, count: u64) -> Vec<Link> {
    let link = |tag| {
        let from = worlds::cell_in(rng, grid.region().grown(-4));
        let link = Link {
            from: centre(from),
            to: centre(from + IVec2::new(rng.i32(1..5), rng.i32(-4..5))),
            two_way: rng.bool(),
            cost: 1.0,
            extra_cost: 0.0,
            tag,
            ..Link::default()
        };
        grid.add_link(link).unwrap();
        link
    };
    (0..count).map(link).collect()
}

#[test]
fn paths_among_many_links_are_optimal_with_and_without_tables() {
    let pool = Pool::new(1);
    for_seeds(6, |rng| {
        let mut grid = fenced(96);
        grid.set_table_memory(16 << 20);
        let links = add_short_links(rng, &mut grid, 150);
        (0..2).for_each(|_| check_paths(rng, &mut grid, &Query::default(), &links));
        optimize(&mut grid, &pool);
        (0..4).for_each(|_| check_paths(rng, &mut grid, &Query::default(), &links));
    });
}

#[test]
fn links_are_published_together() {
    let mut grid = fenced(96);
    add_short_links(&mut Rng::with_seed(1), &mut grid, 150);
    let before = grid.version();
    grid.snapshot(&Query::default());
    assert_eq!(grid.version(), before + 1);
}

#[test]
fn a_flow_field_outlives_a_distant_edit_but_not_a_near_one() {
    let (mut grid, mut requests, pool) = (fenced(256), Requests::default(), Pool::new(0));
    let mut ask = |grid: &mut Grid, count: usize| {
        for _ in 0..count {
            requests
                .submit(at(4, 8), at(13, 8), Query::default(), 0)
                .unwrap();
        }
        requests.dispatch(grid, &pool);
        requests.collect()[0].path.expanded
    };
    assert_eq!(ask(&mut grid, 100), 0);
    grid.set_cell_solid(IVec2::splat(200), None, true).unwrap();
    assert_eq!(ask(&mut grid, 1), 0, "the field answers");
    grid.set_cell_solid(IVec2::new(8, 12), None, true).unwrap();
    assert!(ask(&mut grid, 1) > 0, "a search answers");
}

#[test]
fn a_limit_bounds_the_hunt_for_a_cell_near_the_goal() {
    let region = Rect::new(IVec2::ZERO, IVec2::splat(1024));
    let mut grid = Grid::default();
    let terrains = Vec::from_iter(region.cells().map(|cell| u8::from(cell.max_element() < 30)));
    grid.load_cells(region, &terrains).unwrap();
    let query = Query {
        max_expansions: 50,
        ..sized(1.2)
    };
    let path = grid.find_path(at(5, 5), at(900, 900), &query);
    assert_eq!(path.status, Status::Partial);
    assert!(
        grid.memory().other_agents < 200_000,
        "about a dozen tiles of 256"
    );
}
