//! Keeps a grid's cells in step with the level.

mod fitting;
mod frames;
mod methods;
mod saving;
mod terrains;

use std::collections::HashSet;
use std::time::Duration;

use glam::Affine3A;
use godot::prelude::*;
use gridwalk::bake::{Settings, Walker};
use gridwalk::data::Origin;
use gridwalk::grid::{Ground, Rect};

use super::{GridNode, GridState};
use crate::bake::{
    Baker, GridData, MarkLayer, Task, TerrainNames, TileSource, UNSUPPORTED_TILES, warn_once,
};
use crate::refuse::reported;

pub use fitting::{Fit, MOST_HEIGHT, Misfit};

/// The node's properties that decide a bake.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Recipe {
    pub region: Rect,
    pub cell_size: f32,
    pub mask: u32,
    pub walker: Option<Walker>,
    pub exact_walls: bool,
}

pub struct Baking {
    pub(super) tiles: TileSource,
    /// For reading the level, in each frame.
    pub(super) budget: Duration,
    pub(super) fits_on_bake: bool,
    /// Why the last bake could not be fitted to the level.
    pub(super) misfit: Option<Misfit>,
    /// As of the last whole bake.
    pub(super) has_colliders_outside: bool,
    recipe: Recipe,
    /// What the cells came from.
    origin: Option<Origin>,
    baker: Baker,
    marks: MarkLayer,
    /// While in the tree.
    world: Option<frames::World>,
    /// Until then, settings are still being loaded with the scene.
    is_ready: bool,
    /// Cells were loaded, and `baked` has not said so yet.
    owes_baked: bool,
    /// The warnings that have been printed.
    warned_of: HashSet<String>,
    /// The terrains whose costs the `terrain_costs` property set.
    priced_terrains: Vec<u8>,
}

pub const DEFAULT_BUDGET_MS: f32 = 1.0;

impl Default for Baking {
    fn default() -> Self {
        Self {
            tiles: TileSource::default(),
            budget: Duration::from_secs_f32(DEFAULT_BUDGET_MS / 1000.0),
            fits_on_bake: false,
            misfit: None,
            has_colliders_outside: false,
            recipe: Recipe::default(),
            origin: None,
            baker: Baker::default(),
            marks: MarkLayer::default(),
            world: None,
            is_ready: false,
            owes_baked: false,
            warned_of: HashSet::new(),
            priced_terrains: Vec::new(),
        }
    }
}

/// The first phase of a tick. No borrow is held.
pub fn tick<G: GridNode>(grid: &mut Gd<G>) {
    let mut node = grid.bind_mut();
    node.placed().baking.tiles.look();
    node.placed().update_marks(true);
}

impl Baking {
    fn ask(&mut self, task: Task) {
        match task {
            Task::Whole => self.ask_whole(self.baker.is_fitting()),
            _ => self.baker.ask(task),
        }
    }

    fn ask_whole(&mut self, fits: bool) {
        // Whoever asks for a bake waits for its `baked`, not for that of the cells loaded before.
        self.owes_baked = false;
        self.misfit = None;
        self.baker.ask_whole(fits || self.fits_on_bake);
    }

    pub(super) fn wants_exact_walls(&self) -> bool {
        self.recipe.exact_walls
    }

    /// If so, `cell_size` is not used.
    pub fn has_tiles_for_cells(&self) -> bool {
        self.tiles.layer().is_some() && !self.tiles.is_unsupported()
    }

    pub(super) fn warn_once(&mut self, warning: String) {
        warn_once(&mut self.warned_of, warning);
    }

    /// What `get_bake_info` gives.
    pub(super) fn info(&self) -> VarDictionary {
        self.origin.and_then(GridData::describe).unwrap_or_default()
    }

    /// A script has supplied the cells, which no bake asked for earlier may replace.
    pub fn cells_loaded(&mut self) {
        self.baker.queue.cancel();
        self.owes_baked = true;
        self.has_colliders_outside = false;
        self.origin = Some(Origin {
            is_3d: self.recipe.walker.is_some(),
            cell_size: self.recipe.cell_size,
            ..Origin::default()
        });
    }

    /// Whether the cells are a bake of colliders, or soon will be.
    pub(super) fn follows_colliders(&self) -> bool {
        self.origin
            .is_some_and(|origin| origin.fingerprint.is_some())
            || self.baker.progress().is_some()
    }
}

impl<G: GridNode> GridState<G> {
    /// Takes in the node's properties and place, and what the marking nodes have been told.
    pub(super) fn keep_up(&mut self, recipe: Recipe, own_cells: Affine3A) {
        self.baking.recipe = recipe;
        let tiles = self.baking.tiles.tiles.as_ref();
        self.place(
            tiles
                .and_then(|tiles| tiles.cells_to_world())
                .unwrap_or(own_cells),
        );
        if let Some(walker) = recipe.walker {
            self.grid.set_stature(walker.stature(self.grid.frame()));
        }
        self.update_marks(false);
    }

    fn bake_settings(&self) -> Settings {
        Settings {
            frame: *self.grid.frame(),
            region: self.baking.recipe.region,
            walker: self.baking.recipe.walker,
            exact_walls: self.baking.recipe.exact_walls,
        }
    }

    fn update_marks(&mut self, is_tick: bool) {
        // Only the main thread has the list of marks.
        let world = self
            .baking
            .world
            .as_ref()
            .filter(|_| godot::init::is_main_thread());
        let Some(space) = world.map(|world| world.space) else {
            return;
        };
        let settings = self.bake_settings();
        let mut names = TerrainNames {
            known: &self.terrain_names,
            warned_of: &mut self.baking.warned_of,
        };
        for cells in self
            .baking
            .marks
            .update(&mut self.grid, &settings, space, &mut names, is_tick)
        {
            if self.baking.follows_colliders() {
                self.refresh(cells);
            }
        }
    }

    pub(super) fn became_ready(&mut self, bakes: bool) {
        let Recipe {
            region, cell_size, ..
        } = self.baking.recipe;
        let fits = |origin: Origin| self.grid.region() == region && origin.cell_size == cell_size;
        if self.baking.follows_colliders() && self.baking.origin.is_some_and(|origin| !fits(origin))
        {
            if !godot::classes::Engine::singleton().is_editor_hint() {
                godot_warn!(
                    "Gridwalk: the grid's data was saved with another region or cell_size, so its cells are not used. Bake and save it again."
                );
            }
            self.clear_cells();
        }
        self.baking.is_ready = true;
        self.baking.tiles.look();
        if bakes && !self.grid.is_baked() {
            self.baking.ask(Task::Whole);
        }
    }

    /// A property that decides the cells has a new value. If `is_new_lattice`, the old cells are
    /// now in the wrong places.
    pub(super) fn recipe_changed(&mut self, is_new_lattice: bool) {
        self.drop_unwanted_walls();
        self.baking.tiles.look();
        if self.baking.follows_colliders() {
            if self.baking.is_ready {
                let fits = self.baking.baker.is_fitting();
                if is_new_lattice {
                    self.clear_cells();
                }
                self.baking.ask_whole(fits);
            }
        } else if self.grid.is_baked() && self.grid.region() != self.baking.recipe.region {
            // A refresh under way holds the cells of the old region.
            self.baking.baker.queue.interrupt();
            reported("region", self.grid.resize(self.baking.recipe.region));
        }
    }

    fn drop_unwanted_walls(&mut self) {
        if self.grid.has_exact_walls() && !self.baking.recipe.exact_walls {
            self.grid
                .set_ground(self.grid.ground().clone().without_exact_walls());
        }
    }

    fn clear_cells(&mut self) {
        self.baking.baker.queue.cancel();
        self.baking.origin = None;
        self.baking.owes_baked = false;
        self.baking.has_colliders_outside = false;
        self.grid.set_ground(Ground::default());
    }

    fn refresh(&mut self, cells: Rect) {
        let cells = cells.intersection(self.baking.recipe.region);
        self.baking.baker.ask(Task::Refresh(cells));
    }

    /// What the editor shows beside the node.
    pub(super) fn tile_warning(&self) -> Option<&'static str> {
        self.baking
            .tiles
            .is_unsupported()
            .then_some(UNSUPPORTED_TILES)
    }
}
