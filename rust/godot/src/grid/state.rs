//! A grid node's state, and its part in a tick.

use std::cell::RefCell;
use std::rc::Rc;

use glam::{Affine3A, IVec2, Vec3};
use godot::classes::Engine;
use godot::prelude::*;
use gridwalk::bake::{Recipe, Task, Walker, bounds_after};
use gridwalk::follow::Senses;
use gridwalk::grid::{CellShape, Frame, Rect};
use gridwalk::search::Path;
use gridwalk::{TickReport, World};

use super::answers::Handles;
use super::grid_query::{GridQuery, LastQuery};
use crate::bake::{Baker, GridData, frame_number};
use crate::debug::Drawing;
use crate::marks::{MarkLayer, Marks};
use crate::shared::Shared;
use crate::space::{Dim2, Dim3, Space};
use crate::spatial::Spatial;
use crate::terrains::TerrainNames;
use crate::workers;

pub type SharedGrid = Shared<GridState>;

/// A grid's ties to the Godot world that it is in. Only the main thread uses them.
pub struct WorldLink {
    pub space: Rid,
    pub marks: Rc<RefCell<Marks>>,
}

/// The properties that no other part keeps.
#[derive(Default)]
pub struct StoredProperties {
    pub data: Option<Gd<GridData>>,
    pub bake_on_ready: bool,
    pub terrain_names: PackedStringArray,
    pub terrain_costs: VarDictionary,
    pub opaque_terrains: PackedStringArray,
    /// The terrains whose costs `terrain_costs` set.
    pub priced_terrains: Vec<u8>,
    pub follow_target: Option<InstanceId>,
    pub table_memory_mb: f32,
    pub debug_query: Option<Gd<GridQuery>>,
}

pub struct GridState {
    pub world: World,
    pub baker: Baker,
    pub names: TerrainNames,
    pub stored: StoredProperties,
    pub drawing: Drawing,
    /// Since the grid was made.
    pub searches: u64,
    pub is_2d: bool,
    /// `None` once it is freed, and for the followers that have no grid.
    pub(super) node: Option<Spatial>,
    pub(super) link: Option<WorldLink>,
    pub(super) marks: MarkLayer,
    pub(super) handles: Handles,
    pub(super) last_query: LastQuery,
    pub(super) opaque_terrains: Vec<u8>,
    /// That of the cells, as the game last heard of it.
    pub(super) told_region: Rect,
    placement: Option<(Affine3A, CellShape)>,
}

/// What a tick leaves to draw and to emit.
pub struct GridNews {
    pub report: TickReport,
    pub completed: Vec<(Gd<RefCounted>, Path)>,
}

impl SharedGrid {
    /// As [`Self::with`], with the grid where its node is now, and the latest marks on it.
    pub fn synced<R>(&self, act: impl FnOnce(&mut GridState) -> R) -> R {
        self.with(|grid| {
            grid.sync();
            act(grid)
        })
    }
}

impl GridState {
    pub fn new(node: Option<Spatial>) -> Self {
        let is_2d = matches!(node, Some(Spatial::D2(_)));
        let recipe = Recipe {
            region: Self::default_region(is_2d),
            cell_size: if is_2d { 16.0 } else { 0.5 },
            mask: 1,
            walker: (!is_2d).then(Walker::default),
            exact_walls: true,
            has_hexagons: false,
            is_flat_topped: false,
            fits_on_bake: false,
        };
        Self {
            world: World::default(),
            baker: Baker::new(recipe),
            names: TerrainNames::default(),
            stored: StoredProperties {
                bake_on_ready: true,
                ..StoredProperties::default()
            },
            drawing: Drawing::default(),
            searches: 0,
            is_2d,
            node,
            link: None,
            marks: MarkLayer::default(),
            handles: Handles::default(),
            last_query: LastQuery::default(),
            opaque_terrains: Vec::new(),
            told_region: Rect::default(),
            placement: None,
        }
    }

    pub(super) fn default_region(is_2d: bool) -> Rect {
        Rect::new(IVec2::splat(if is_2d { 0 } else { -64 }), IVec2::splat(128))
    }

    pub fn class(&self) -> &'static str {
        if self.is_2d {
            "AStarGridNode2D"
        } else {
            "AStarGrid"
        }
    }

    pub fn recipe(&self) -> Recipe {
        self.baker.upkeep.recipe
    }

    pub fn node(&self) -> Option<&Spatial> {
        self.node.as_ref()
    }

    /// With `None`, the grid has left the tree.
    pub fn set_world_link(&mut self, link: Option<WorldLink>) {
        let is_editor = Engine::singleton().is_editor_hint();
        let node = self.node.as_ref().filter(|_| link.is_some());
        let is_debugged =
            node.is_some_and(|node| node.node().get_tree().is_debugging_navigation_hint());
        self.drawing.reset(is_editor || is_debugged);
        self.baker.upkeep.restart(frame_number());
        self.world.skips_tables = is_editor;
        self.link = link;
        self.restart_level_watch();
    }

    pub fn forget_node(&mut self) {
        self.node = None;
        self.handles.abandon();
    }

    /// Moves the grid to where its node is, and lays the marks that have changed.
    pub(super) fn sync(&mut self) {
        let Some(node) = &self.node else {
            return;
        };
        // Another thread may not read the tree, and gets the grid as the main one last left it.
        let is_main = godot::init::is_main_thread();
        if !is_main && node.node().is_inside_tree() {
            return;
        }
        let (recipe, grid) = (self.baker.upkeep.recipe, &mut self.world.grid);
        let own_cells = || {
            let shape = recipe.shape();
            (
                node.transform() * Frame::lattice(shape, recipe.cell_size),
                shape,
            )
        };
        let tiles = self.baker.tiles.tiles.as_ref();
        let placement @ (cells_to_world, shape) = tiles
            .and_then(|tiles| Some((tiles.cells_to_world()?, tiles.shape)))
            .unwrap_or_else(own_cells);
        // It stays where it was while the node's transform is flattened or not finite.
        if self.placement.replace(placement) != Some(placement)
            && let Some(frame) = Frame::new(cells_to_world)
        {
            grid.set_frame(frame.with_shape(shape));
        }
        if let Some(walker) = recipe.walker {
            grid.set_stature(walker.stature(grid.frame()));
        }
        if let Some(link) = self.link.as_ref().filter(|_| is_main) {
            let recipe = Recipe {
                region: self.baker.upkeep.marked_region(),
                ..recipe
            };
            let (settings, marks) = (recipe.settings(*grid.frame()), &mut link.marks.borrow_mut());
            for cells in self.marks.update(grid, &settings, marks, &mut self.names) {
                if self.baker.upkeep.follows_colliders() {
                    self.baker.upkeep.ask(Task::Refresh(cells), frame_number());
                }
            }
        }
    }

    /// See [`World::tick_with`].
    pub fn tick(&mut self, delta: f32, senses: &mut impl Senses) -> GridNews {
        self.baker.tiles.look();
        self.sync();
        self.handles.pass_on_cancellations(&mut self.world.requests);
        let mut report = self.world.tick_with(&workers::pool(), delta, senses);
        self.searches += report.searches as u64;
        let completed = self.handles.claim(std::mem::take(&mut report.answers));
        GridNews { report, completed }
    }

    /// What `changed` gives: a box around `cells` in the world, as high and low as is baked.
    pub fn bounds_of(&self, cells: Rect) -> Variant {
        let frame = self.world.grid.frame();
        let [low, high] = self
            .recipe()
            .walker
            .map_or([0.0; 2], |walker| walker.span(frame));
        // Hexagons reach out of the squares that have their numbers.
        let cells = cells.grown(frame.shape().is_hexagon().into());
        let (min, max) = (cells.min.as_vec2(), cells.max.as_vec2());
        let corners = [Vec3::new(min.x, low, min.y), Vec3::new(max.x, high, max.y)];
        let bounds = bounds_after(frame.cells_to_world(), corners);
        match self.is_2d {
            true => Dim2::bounds_to_godot(bounds).to_variant(),
            false => Dim3::bounds_to_godot(bounds).to_variant(),
        }
    }
}
