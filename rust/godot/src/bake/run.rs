//! One bake's reading of the level, over several frames.

use std::rc::Rc;
use std::time::{Duration, Instant};

use godot::prelude::*;
use gridwalk::bake::{Feed, Recipe, Task};
use gridwalk::grid::{Frame, Grid, Rect};

use super::tiles::{TileReader, TileSource, WallReader};
use crate::physics::{Obstacles, Physics2D, Physics3D, Survey, survey};
use crate::terrains::TerrainNames;
use crate::workers;

/// Where a grid's colliders are.
#[derive(Clone)]
pub struct LevelSource {
    pub space: Rid,
    pub obstacles: Rc<Obstacles>,
}

pub struct BakeRun {
    pub feed: Feed,
    /// Known once a whole bake has read its level.
    pub has_colliders_outside: bool,
    tiles: Option<TileReader>,
    walls: WallReader,
    /// `None` once the workers have all of it.
    survey: Option<Box<dyn Survey>>,
    /// Of a whole bake.
    region: Option<Rect>,
}

impl BakeRun {
    pub fn new(
        tasks: &[Task],
        recipe: Recipe,
        grid: &Grid,
        tiles: &TileSource,
        level: LevelSource,
    ) -> Self {
        let feed = Feed::new(
            &workers::pool(),
            recipe.settings(*grid.frame()),
            tasks,
            grid.ground(),
        );
        let survey = match recipe.walker {
            Some(_) => survey::<Physics3D>,
            None => survey::<Physics2D>,
        };
        Self {
            has_colliders_outside: false,
            tiles: tiles.reader(),
            walls: tiles.wall_reader(grid.frame(), feed.cells()),
            survey: Some(survey(
                level.space,
                recipe.mask,
                feed.sweep(),
                feed.cells().filter(|_| tasks[0] != Task::Whole),
                level.obstacles,
            )),
            region: (tasks[0] == Task::Whole).then_some(recipe.region),
            feed,
        }
    }

    /// Takes one step, and more while another as long as the longest would end in time.
    pub fn read(&mut self, frame: &Frame, names: &mut TerrainNames, deadline: Instant) {
        let (mut now, mut longest) = (Instant::now(), Duration::ZERO);
        while self.step(frame, names) {
            let started = std::mem::replace(&mut now, Instant::now());
            longest = longest.max(now - started);
            if now + longest >= deadline {
                break;
            }
        }
    }

    /// Returns whether there is more to read.
    fn step(&mut self, frame: &Frame, names: &mut TerrainNames) -> bool {
        let Some(survey) = &mut self.survey else {
            return false;
        };
        if let Some(walls) = self.walls.step() {
            survey.add(walls);
            return true;
        }
        let read_tiles = |tiles: &mut TileReader| tiles.step(self.feed.bands_mut(), names);
        if self.tiles.as_mut().is_some_and(read_tiles) {
            return true;
        }
        let (is_last, pool) = (!survey.step(frame), workers::pool());
        if is_last {
            self.has_colliders_outside = self
                .region
                .is_some_and(|region| survey.reaches_outside(region));
            if survey.has_stragglers() {
                self.feed.restart(&pool);
            }
        }
        self.feed
            .feed(&pool, survey.colliders(), survey.frontier(), is_last);
        self.survey.take_if(|_| is_last).is_none()
    }
}
