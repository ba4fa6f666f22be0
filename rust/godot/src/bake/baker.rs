//! Gives one grid's bakes their share of each frame.

use std::time::{Duration, Instant};

use godot::classes::Engine;
use godot::prelude::*;
use gridwalk::bake::{LevelExtent, Misfit, Recipe, Task, Upkeep};
use gridwalk::grid::Grid;

use super::data::GridData;
use super::findings::write_findings;
use super::run::{BakeRun, LevelSource};
use super::tiles::TileSource;
use crate::refuse::reported;
use crate::terrains::TerrainNames;

const DEFAULT_BUDGET_MS: f32 = 1.0;
/// The editor draws few frames while it is idle.
const EDITOR_BUDGET: Duration = Duration::from_millis(10);

pub struct Baker {
    pub upkeep: Upkeep<BakeRun>,
    pub tiles: TileSource,
    /// For reading the level, in each frame.
    pub budget_ms: f32,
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
        progress.or(self.upkeep.has_whole_bake().then_some(0.0))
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
        let deadline = Instant::now() + self.budget();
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
                Some(BakeNews::Baked)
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

    fn budget(&self) -> Duration {
        let budget = Duration::from_secs_f32(self.budget_ms.abs() / 1000.0);
        match Engine::singleton().is_editor_hint() {
            true => budget.max(EDITOR_BUDGET),
            false => budget,
        }
    }
}
