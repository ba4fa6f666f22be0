//! A region that moves over its level.

use std::collections::BTreeMap;

use glam::{Affine3A, DVec2, IVec2, Vec2, Vec3};
use gridwalk::bake::{
    Collider, Feed, JumpLimits, Recipe, SeenPart, Shape, Sighting, Task, Upkeep, Walker,
    region_following,
};
use gridwalk::grid::{Boundary, Frame, Grid, Ground, Rect};
use gridwalk::pool::Pool;

use crate::scene::block;

/// In cells: as far as cutting a wall at the edge of a tile moves it.
const ROUNDING: f64 = 0.02;

/// A grid that is kept up as the engine's is, a frame at a time.
struct Game {
    grid: Grid,
    upkeep: Upkeep<Feed>,
    level: BTreeMap<u64, Collider>,
    frame: u64,
    cells_baked: u64,
}

impl Game {
    fn new(recipe: Recipe, level: BTreeMap<u64, Collider>) -> Self {
        let (mut grid, mut upkeep) = (Grid::default(), Upkeep::new(recipe));
        grid.set_frame(Frame::square(Affine3A::IDENTITY, recipe.cell_size).unwrap());
        upkeep.become_ready(&mut grid, true, 0);
        Self {
            grid,
            upkeep,
            level,
            frame: 0,
            cells_baked: 0,
        }
    }

    /// A run reads the level in one frame and is taken in the next, so that changes come between.
    fn advance(&mut self) {
        self.frame += 1;
        let (pool, settings) = (
            Pool::new(0),
            self.upkeep.recipe.settings(*self.grid.frame()),
        );
        let finished = |feed: &mut Feed| {
            std::iter::repeat_with(|| feed.take().unwrap())
                .flatten()
                .next()
        };
        if let Some((task, mut outcome)) = self.upkeep.due_queue().advance(finished) {
            self.grid.set_ground(outcome.ground.take().unwrap());
            match task {
                Task::Whole => self.upkeep.note_bake(&outcome, false),
                _ => self.upkeep.note_slide(),
            }
            return;
        }
        self.upkeep.due_queue().start(self.frame, |tasks| {
            let mut feed = Feed::new(&pool, settings, tasks, self.grid.ground());
            let bands = feed.bands_mut().iter().filter(|band| !band.is_for_links);
            self.cells_baked += bands.map(|band| band.rect.area()).sum::<u64>();
            feed.feed(
                &pool,
                &Vec::from_iter(self.level.values().cloned()),
                i32::MAX,
                true,
            );
            feed
        });
    }

    fn settled(mut self) -> Self {
        while self.upkeep.tasks().next().is_some() {
            self.advance();
        }
        self
    }

    fn slide(&mut self, by: IVec2) {
        let region = self.upkeep.recipe.region.moved(by);
        self.upkeep
            .slide_to(&mut self.grid, region, true, self.frame)
            .unwrap();
    }

    fn replace(&mut self, key: u64, collider: Option<Collider>) {
        let mut everywhere = self.upkeep.recipe.settings(*self.grid.frame());
        everywhere.region = Rect::default().grown(4000);
        for changed in self.level.remove(&key).into_iter().chain(collider.clone()) {
            let cells = everywhere.affected_by(&[changed]);
            self.upkeep.note_level_change(&self.grid, cells, self.frame);
        }
        self.level.extend(collider.map(|collider| (key, collider)));
    }
}

fn recipe(walker: Option<Walker>, side: i32) -> Recipe {
    Recipe {
        region: Rect::new(IVec2::new(-37, -45), IVec2::splat(side)),
        cell_size: 0.5,
        mask: 1,
        walker,
        exact_walls: true,
        ..Recipe::default()
    }
}

fn floor() -> BTreeMap<u64, Collider> {
    [(u64::MAX, block([-500.0, -1.0, -500.0], [500.0, 0.0, 500.0]))].into()
}

fn any_block(random: &mut fastrand::Rng, is_3d: bool) -> Collider {
    let mut up_to = |most: f32| random.f32() * most;
    let place = Vec3::new(up_to(90.0) - 45.0, up_to(3.0), up_to(90.0) - 45.0);
    let turn = Affine3A::from_translation(place) * Affine3A::from_rotation_y(up_to(3.0));
    let half_size = Vec3::new(up_to(5.0), up_to(1.0), up_to(3.0)) + 0.05;
    if is_3d {
        let tilt = Affine3A::from_rotation_x((up_to(1.0) - 0.5).max(0.0));
        return Collider::new(Shape::Box { half_size }, turn * tilt);
    }
    let corners = [(1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0), (1.0, -1.0)];
    let corners = corners.map(|corner| Vec2::from(corner) * Vec2::new(half_size.x, half_size.z));
    Collider::new(Shape::Polygon(corners.into()), turn)
}

/// Points on the true walls of `own` that lie on none of `other`.
fn unmatched_walls(own: &Ground, other: &Ground) -> Vec<DVec2> {
    let mut points = Vec::new();
    own.each_boundary(own.region(), |wall| {
        let segment = wall.segment();
        let count = (segment.line().length() * 4.0).round() as u32;
        for point in (0..count).map(|step| segment.at((f64::from(step) + 0.5) / f64::from(count))) {
            let is_same = |other: &Boundary| {
                other.segment().nearest_to(point).distance(point) < ROUNDING
                    && other.segment().line().dot(segment.line()) > 0.0
                    && other.head_room == wall.head_room
                    && (other.height - wall.height).abs() < 0.3
            };
            let mut is_matched = false;
            let near = Rect::of_cell(point.floor().as_ivec2()).grown(1);
            other.each_boundary(near, |other| is_matched |= is_same(other));
            points.extend((!is_matched).then_some(point));
        }
    });
    points
}

#[test]
fn after_any_slides_and_changes_the_grid_equals_a_fresh_bake() {
    let jumper = Walker {
        jumps: JumpLimits {
            drop: 3.0,
            height: 1.0,
            distance: 2.0,
            ..JumpLimits::default()
        },
        ..Walker::default()
    };
    for seed in 0..36 {
        let random = &mut fastrand::Rng::with_seed(seed);
        let walker = [None, Some(Walker::default()), Some(jumper)][seed as usize % 3];
        let mut level = if walker.is_some() {
            floor()
        } else {
            BTreeMap::new()
        };
        level.extend((0..60).map(|key| (key, any_block(random, walker.is_some()))));
        let (mut game, mut edits) = (
            Game::new(recipe(walker, random.i32(40..100)), level),
            Vec::new(),
        );
        game.grid.set_sliding(true);
        for _ in 0..40 {
            let region = game.upkeep.recipe.region;
            match random.u8(..9) {
                0 => game.slide(IVec2::new(random.i32(-70..30), random.i32(-70..30)) - region.min),
                1 => game.slide(IVec2::new(random.i32(-9..9), 0)),
                2 => game.slide(IVec2::new(0, -64 * region.min.y.signum())),
                3 | 4 => {
                    let block = random.bool().then(|| any_block(random, walker.is_some()));
                    game.replace(random.u64(..60), block);
                }
                5 => {
                    let corner = IVec2::new(random.i32(-90..90), random.i32(-90..90));
                    edits.push(Rect::new(corner, IVec2::new(20, 3)));
                    game.grid
                        .fill_solid(edits[edits.len() - 1], None, true)
                        .unwrap();
                }
                _ => (0..2).for_each(|_| game.advance()),
            }
        }
        let (game, region) = (game.settled(), |game: &Game| game.upkeep.recipe.region);
        let mut fresh = Game::new(game.upkeep.recipe, game.level.clone()).settled();
        edits
            .iter()
            .for_each(|&cells| fresh.grid.fill_solid(cells, None, true).unwrap());
        assert_eq!(game.grid.region(), region(&game), "seed {seed}");
        for layer in [Grid::cells, Grid::truest_cells] {
            let [own, other] = [&game, &fresh].map(|game| layer(&game.grid));
            let differs =
                |&cell: &IVec2| own.read(Rect::of_cell(cell)) != other.read(Rect::of_cell(cell));
            assert_eq!(
                region(&game).cells().find(differs),
                None,
                "seed {seed} in {:?}",
                region(&game)
            );
        }
        let [own, other] = [&game, &fresh].map(|game| game.grid.ground());
        assert!(own.links() == other.links(), "seed {seed}");
        let [own, other] = [own, other].map(|ground| ground.exact().unwrap());
        assert_eq!(
            [unmatched_walls(own, other), unmatched_walls(other, own)],
            [[]; 2],
            "seed {seed} in {:?}",
            region(&game)
        );
    }
}

#[test]
fn a_slide_bakes_only_its_strips_and_the_old_cells_serve_until_then() {
    let mut game = Game::new(recipe(Some(Walker::default()), 128), floor()).settled();
    let old = game.grid.region();
    game.cells_baked = 0;
    game.slide(IVec2::new(16, 0));
    game.advance();
    assert_eq!(game.grid.region(), old);
    assert!(!game.upkeep.take_untold_load());
    let mut game = game.settled();
    assert!((16 * 128..=20 * 128).contains(&game.cells_baked));
    assert!(game.upkeep.take_untold_load() && game.grid.is_sliding());
}

#[test]
fn a_region_that_moves_in_every_frame_is_kept_up_with() {
    let mut game = Game::new(recipe(Some(Walker::default()), 64), floor());
    for frame in 0..60 {
        game.slide(IVec2::X);
        game.advance();
        let lag = game.upkeep.recipe.region.min.x - game.grid.region().min.x;
        assert!(
            frame < 3 || game.grid.is_baked() && lag <= 5,
            "{lag} cells behind"
        );
    }
}

#[test]
fn a_region_follows_in_steps_and_not_while_its_target_paces() {
    let region = Rect::default().grown(64);
    let shift = |x, y| region_following(region, IVec2::new(x, y)).min - region.min;
    assert_eq!(
        [shift(16, -16), shift(17, 3), shift(-900, 41)],
        [(0, 0), (16, 0), (-896, 48)].map(IVec2::from)
    );
    let moved = region.moved(shift(17, 0));
    assert_eq!(region_following(moved, IVec2::ZERO), moved);
    assert_eq!(region_following(region, IVec2::MAX).size(), region.size());
}

#[test]
fn a_second_look_finds_only_the_parts_that_changed_and_no_small_creep_is_lost() {
    let look = |x: f32, last_print: u64| Sighting {
        place: Affine3A::from_translation(Vec3::X * x),
        parts: Vec::from([(1, 0.0), (last_print, 200.0)].map(|(print, z)| SeenPart {
            print,
            bounds: [Vec3::Z * z, Vec3::Z * z + 4.0],
        })),
    };
    let mut seen = look(0.0, 2);
    assert_eq!(seen.update(look(0.015, 2)), []);
    assert_eq!(seen.update(look(0.03, 2)).len(), 2);
    assert_eq!(
        seen.update(look(0.03, 3)),
        [Rect::new(IVec2::new(-1, 199), IVec2::new(7, 6))]
    );
}
