//! Decides when a grid is baked again.

use super::job::BakeResult;
use super::queue::{Queue, Task};
use super::recipe::{Misfit, Recipe};
use crate::Error;
use crate::data::Origin;
use crate::grid::{Grid, Ground, Rect};

/// Keeps a grid's cells in step with its recipe. `Run` is the caller's reading of the level, and
/// each `frame` is the number of the game's present one.
pub struct Upkeep<Run> {
    /// After changing it, call [`Self::recipe_changed`].
    pub recipe: Recipe,
    /// Why the last bake could not be fitted to the level.
    pub misfit: Option<Misfit>,
    /// As of the last whole bake.
    pub has_colliders_outside: bool,
    origin: Option<Origin>,
    queue: Queue<Run>,
    /// The inspection for a fit. `queue` waits for it.
    fitting: Queue<Run>,
    /// Until then, the recipe is still being loaded with its scene.
    is_ready: bool,
    has_untold_load: bool,
    /// The game has set the region, and waits to hear that it is baked.
    is_slide_awaited: bool,
    /// The recipe's region at the last slide, and a rectangle that also holds where the cells were.
    slid: (Rect, Rect),
}

impl<Run> Upkeep<Run> {
    /// For a grid with no cells.
    pub fn new(recipe: Recipe) -> Self {
        Self {
            recipe,
            misfit: None,
            has_colliders_outside: false,
            origin: None,
            queue: Queue::default(),
            fitting: Queue::default(),
            is_ready: false,
            has_untold_load: false,
            is_slide_awaited: false,
            slid: Default::default(),
        }
    }

    /// What the cells came from.
    pub fn origin(&self) -> Option<Origin> {
        self.origin
    }

    /// Those that are waiting or under way.
    pub fn tasks(&self) -> impl Iterator<Item = Task> {
        self.queue.tasks()
    }

    /// The run of the whole bake that is under way.
    pub fn whole_run(&self) -> Option<&Run> {
        let active = self.queue.active().filter(|&(task, _)| task == Task::Whole);
        active.map(|(_, run)| run)
    }

    /// Whether a whole bake is waiting or under way.
    pub fn has_whole_bake(&self) -> bool {
        self.tasks().any(|task| task == Task::Whole)
    }

    /// Whether the cells are a bake of colliders, or soon will be.
    pub fn follows_colliders(&self) -> bool {
        self.origin
            .is_some_and(|origin| origin.fingerprint.is_some())
            || self.has_whole_bake()
    }

    /// Whether a whole bake is waiting to be fitted.
    pub fn is_fitting(&self) -> bool {
        self.fitting.tasks().next().is_some() && self.has_whole_bake()
    }

    /// The task starts in the next frame.
    pub fn ask(&mut self, task: Task, frame: u64) {
        match task {
            Task::Whole => self.ask_whole(self.is_fitting(), frame),
            _ => self.queue.ask(task, frame),
        }
    }

    /// Asks for a whole bake, which waits for an inspection if it `fits` the grid to the level.
    pub fn ask_whole(&mut self, fits: bool, frame: u64) {
        // Whoever asks for a bake waits to hear of that, not of the cells loaded before.
        (self.has_untold_load, self.misfit, self.is_slide_awaited) = (false, None, false);
        self.queue.ask(Task::Whole, frame);
        self.fitting = Queue::default();
        if fits || self.recipe.fits_on_bake {
            self.fitting.ask(Task::Inspect, frame);
        }
    }

    /// Whether a change to `region` can keep cells.
    pub fn can_slide_to(&self, region: Rect) -> bool {
        let old = self.recipe.region;
        self.is_ready
            && self.follows_colliders()
            && !(self.recipe.fits_on_bake || self.is_fitting())
            && region != old
            && region.size() == old.size()
            && region.intersects(old)
    }

    /// Moves the region. Nothing under way is thrown away, and the old cells serve until the new
    /// ones are ready. If it `is_awaited`, that is then told as a load is.
    pub fn slide_to(
        &mut self,
        grid: &mut Grid,
        region: Rect,
        is_awaited: bool,
        frame: u64,
    ) -> Result<(), Error> {
        self.recipe.region = region;
        if !self.follows_colliders() {
            return self.recipe_changed(grid, false, frame);
        }
        if !self.is_whole_bake_waiting() {
            self.queue.ask(Task::Slide(region), frame);
            self.is_slide_awaited |= is_awaited;
            self.has_untold_load &= !is_awaited;
            let present = Some(grid.region()).filter(|cells| cells.intersects(region));
            self.slid = (region, region.union(present.unwrap_or_default()));
            grid.set_sliding(true);
        }
        Ok(())
    }

    /// Whether one has been asked for that will read the level from the start.
    pub fn is_whole_bake_waiting(&self) -> bool {
        self.queue.is_waiting(Task::Whole)
    }

    /// Whether the game waits for a region that has no cells yet.
    pub fn is_slide_awaited(&self) -> bool {
        self.is_slide_awaited
    }

    /// A slide has finished.
    pub fn note_slide(&mut self) {
        if !self.tasks().any(Task::is_slide) {
            self.has_untold_load |= std::mem::take(&mut self.is_slide_awaited);
        }
    }

    /// The cells that obstacles and areas have to be laid on: during a slide, the old and the new.
    pub fn marked_region(&self) -> Rect {
        match self.slid {
            (region, both) if region == self.recipe.region => both,
            _ => self.recipe.region,
        }
    }

    /// The level has changed in `cells`, which may be far from the grid's.
    pub fn note_level_change(&mut self, grid: &Grid, cells: Rect, frame: u64) {
        let reach = self.recipe.settings(*grid.frame()).link_reach();
        let slides = self.tasks().filter_map(|task| match task {
            Task::Slide(region) => Some(region),
            _ => None,
        });
        let mut regions = slides.chain([grid.region(), self.recipe.region]);
        let is_near = regions.any(|region| region.grown(reach).intersects(cells));
        drop(regions);
        if is_near && self.follows_colliders() && !self.is_whole_bake_waiting() {
            self.ask(Task::Refresh(cells), frame);
        }
    }

    /// The game has supplied some cells, which a refresh or a slide under way would write over.
    pub fn note_chunk(&mut self) {
        if self.whole_run().is_none() {
            self.queue.interrupt();
        }
    }

    /// Starts every task again after this frame, for a grid that has come to another level.
    pub fn restart(&mut self, frame: u64) {
        for queue in [&mut self.fitting, &mut self.queue] {
            queue.interrupt();
            queue.delay(frame);
        }
    }

    /// The queue to work on in this frame.
    pub fn due_queue(&mut self) -> &mut Queue<Run> {
        if self.is_fitting() {
            return &mut self.fitting;
        }
        self.fitting = Queue::default();
        &mut self.queue
    }

    /// A whole bake has finished.
    pub fn note_bake(&mut self, outcome: &BakeResult, has_colliders_outside: bool) {
        self.has_colliders_outside = has_colliders_outside;
        self.origin = Some(Origin {
            fingerprint: Some(outcome.fingerprint),
            colliders: outcome.colliders as u32,
            floors: outcome.open_floors as u32,
            ..self.plain_origin()
        });
    }

    /// The game has supplied the cells, which no bake asked for earlier may replace. Only `saved`
    /// ones have an origin of their own.
    pub fn note_load(&mut self, grid: &mut Grid, saved: Option<Origin>) {
        self.queue.cancel();
        self.origin = Some(saved.unwrap_or(self.plain_origin()));
        (self.has_untold_load, self.has_colliders_outside) = (true, false);
        self.is_slide_awaited = false;
        self.drop_unwanted_walls(grid);
    }

    /// Whether cells were loaded since the last call.
    pub fn take_untold_load(&mut self) -> bool {
        std::mem::take(&mut self.has_untold_load)
    }

    /// The recipe is complete. Drops saved cells that were baked for another, and returns whether
    /// it did.
    pub fn become_ready(&mut self, grid: &mut Grid, bakes: bool, frame: u64) -> bool {
        let Recipe {
            region, cell_size, ..
        } = self.recipe;
        let differs = |origin: Origin| {
            grid.region() != region
                || origin.cell_size != cell_size
                || origin.shape != self.recipe.shape()
        };
        let drops = self.follows_colliders() && self.origin.is_some_and(differs);
        if drops {
            self.clear(grid);
        }
        self.is_ready = true;
        if bakes && !grid.is_baked() {
            self.ask(Task::Whole, frame);
        }
        drops
    }

    /// If `is_new_lattice`, the old cells are now in the wrong places.
    pub fn recipe_changed(
        &mut self,
        grid: &mut Grid,
        is_new_lattice: bool,
        frame: u64,
    ) -> Result<(), Error> {
        self.drop_unwanted_walls(grid);
        if self.follows_colliders() {
            if self.is_ready {
                let fits = self.is_fitting();
                if is_new_lattice {
                    self.clear(grid);
                }
                self.ask_whole(fits, frame);
            }
        } else if grid.is_baked() && grid.region() != self.recipe.region {
            // A refresh under way holds the cells of the old region.
            self.queue.interrupt();
            grid.resize(self.recipe.region)?;
        }
        Ok(())
    }

    /// Drops the cells, and stops any bake.
    pub fn clear(&mut self, grid: &mut Grid) {
        self.queue.cancel();
        (
            self.origin,
            self.has_untold_load,
            self.has_colliders_outside,
            self.is_slide_awaited,
        ) = Default::default();
        grid.set_ground(Ground::default());
    }

    fn plain_origin(&self) -> Origin {
        Origin {
            is_3d: self.recipe.walker.is_some(),
            cell_size: self.recipe.cell_size,
            shape: self.recipe.shape(),
            ..Origin::default()
        }
    }

    fn drop_unwanted_walls(&self, grid: &mut Grid) {
        if grid.has_exact_walls() && (!self.recipe.exact_walls || self.recipe.has_hexagons) {
            grid.set_ground(grid.ground().clone().without_exact_walls());
        }
    }
}
