//! Gives one grid's bakes their share of each frame.

use std::time::{Duration, Instant};

use godot::classes::Engine;
use godot::prelude::*;
use gridwalk::bake::{LevelExtent, Misfit, Recipe, Task, Upkeep};
use gridwalk::grid::Grid;

use super::data::GridData;
use super::findings::write_findings;
use super::level_watch::LevelWatch;
use super::run::{BakeRun, LevelSource};
use super::scan::Watched;
use super::tiles::TileSource;
use crate::refuse::reported;
use crate::terrains::TerrainNames;

const DEFAULT_BUDGET_MS: f32 = 1.0;
/// Of the budget. The rest is kept for a last step that is longer than any before it.
const READING_SHARE: f32 = 0.8;
/// The editor draws few frames while it is idle.
const EDITOR_BUDGET: Duration = Duration::from_millis(10);

pub struct Baker {
    pub upkeep: Upkeep<BakeRun>,
    pub tiles: TileSource,
    /// For reading the level, in each frame.
    pub budget_ms: f32,
    pub watches_level: bool,
    /// While it does, and is in a running game's tree.
    watch: Option<LevelWatch>,
    /// The last frame in which the level was read.
    read_in: Option<u64>,
}

/// What a frame's share of the work came to.
pub enum BakeNews {
    Loaded,
    Baked,
    Refreshed,
    Inspected(VarDictionary),
}

pub fn frame_number() -> u64 {
    Engine::singleton().get_process_frames()
}

impl Baker {
    pub fn new(recipe: Recipe) -> Self {
        Self {
            upkeep: Upkeep::new(recipe),
            tiles: TileSource::default(),
            budget_ms: DEFAULT_BUDGET_MS,
            watches_level: false,
            watch: None,
            read_in: None,
        }
    }

    /// What `get_bake_info` gives.
    pub fn info(&self) -> VarDictionary {
        self.upkeep
            .origin()
            .and_then(GridData::describe)
            .unwrap_or_default()
    }

    /// Of the whole bake that is waiting or under way, from 0 to 1.
    pub fn progress(&self) -> Option<f32> {
        let progress = self.upkeep.whole_run().map(|run| run.feed.progress());
        let is_coming = self.upkeep.has_whole_bake() || self.upkeep.is_slide_awaited();
        progress.or(is_coming.then_some(0.0))
    }

    /// The recipe that holds `level`, and the floor tiles, which have no colliders.
    pub fn fit_for(&self, level: LevelExtent, grid: &Grid) -> Result<Recipe, Misfit> {
        self.upkeep
            .recipe
            .fitted(level, self.tiles.used_cells(grid.frame()))
    }

    /// Without `may_read` it only looks whether the workers have finished.
    pub fn advance(
        &mut self,
        grid: &mut Grid,
        names: &mut TerrainNames,
        level: LevelSource,
        may_read: bool,
    ) -> Option<BakeNews> {
        let (frame, recipe, is_for_fit) =
            (frame_number(), self.upkeep.recipe, self.upkeep.is_fitting());
        // A slow frame has several physics ticks.
        let may_read = may_read && self.read_in.replace(frame) != Some(frame);
        let deadline = Instant::now() + self.budget().mul_f32(READING_SHARE);
        let may_read = may_read && self.watch_level(grid, &level, frame);
        let queue = self.upkeep.due_queue();
        if may_read {
            queue.start(frame, |tasks| {
                BakeRun::new(tasks, recipe, grid, &self.tiles, level)
            });
        }
        let (task, (outcome, has_colliders_outside)) = queue.advance(|run| {
            if may_read {
                run.read(grid.frame(), names, deadline);
            }
            Some((run.feed.take().transpose()?, run.has_colliders_outside))
        })?;
        let mut outcome = reported("bake", outcome)?;
        if let Some(ground) = outcome.ground.take() {
            grid.set_ground(ground);
        }
        let extent = || LevelExtent::of(&outcome, grid.frame());
        match task {
            Task::Whole => {
                self.upkeep.note_bake(&outcome, has_colliders_outside);
                (!self.upkeep.is_slide_awaited()).then_some(BakeNews::Baked)
            }
            Task::Slide(_) => {
                self.upkeep.note_slide();
                None
            }
            Task::Refresh(_) => Some(BakeNews::Refreshed),
            Task::Inspect if is_for_fit => {
                let fit = self.fit_for(extent(), grid);
                (self.upkeep.recipe, self.upkeep.misfit) = (fit.unwrap_or(recipe), fit.err());
                None
            }
            Task::Inspect => Some(BakeNews::Inspected(write_findings(
                extent(),
                outcome.colliders,
            ))),
        }
    }

    /// With no `tree`, nothing is watched.
    pub fn set_watched_tree(&mut self, tree: Option<Gd<SceneTree>>) {
        let is_wanted = self.watches_level && !Engine::singleton().is_editor_hint();
        self.watch = tree.filter(|_| is_wanted).map(LevelWatch::new);
    }

    pub fn is_watching(&self) -> bool {
        self.watch.is_some()
    }

    /// Returns whether baking may go on. The first bake waits until all nodes have been seen, as
    /// each that is seen later counts as new.
    fn watch_level(&mut self, grid: &Grid, level: &LevelSource, frame: u64) -> bool {
        let (budget, recipe) = (self.budget(), self.upkeep.recipe);
        let Some(watch) = &mut self.watch else {
            return true;
        };
        let watched = Watched {
            space: level.space,
            mask: recipe.mask,
            frame: grid.frame(),
            // Wider than the next slide, so that its tiles are not new by then.
            cells: recipe.region.grown(recipe.region.size().max_element() / 4),
            obstacles: &level.obstacles,
            read_layers: &self.tiles.read_layers(),
        };
        let was_starting = watch.is_starting;
        for cells in watch.advance(&watched, frame, budget) {
            self.upkeep.note_level_change(grid, cells, frame);
        }
        !was_starting
    }

    fn budget(&self) -> Duration {
        let budget = Duration::from_secs_f32(self.budget_ms.abs() / 1000.0);
        match Engine::singleton().is_editor_hint() {
            true => budget.max(EDITOR_BUDGET),
            false => budget,
        }
    }
}
