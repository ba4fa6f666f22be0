//! Keeps a grid's cells in step with the level.

use glam::Vec3;
use godot::classes::Engine;
use godot::prelude::*;
use gridwalk::bake::{LevelExtent, Recipe, Task, box_corners};

use super::state::GridState;
use crate::bake::{BakeNews, LevelSource, frame_number};
use crate::refuse::{reported, require};

impl GridState {
    pub fn become_ready(&mut self) {
        self.baker.tiles.look();
        let (grid, bakes) = (&mut self.world.grid, self.stored.bake_on_ready);
        if self.baker.upkeep.become_ready(grid, bakes, frame_number())
            && !Engine::singleton().is_editor_hint()
        {
            godot_warn!(
                "Gridwalk: the grid's data was saved with another region or cell_size, so its cells are not used. Bake and save it again."
            );
        }
    }

    pub fn ask(&mut self, call: &str, task: Task) {
        if self.is_in_tree(call) {
            self.baker.tiles.look();
            self.baker.upkeep.ask(task, frame_number());
        }
    }

    pub fn fit_to_level(&mut self) {
        if self.is_in_tree("fit_to_level") {
            self.baker.tiles.look();
            self.baker.upkeep.ask_whole(true, frame_number());
        }
    }

    pub fn refresh_region(&mut self, [low, high]: [Vec3; 2]) {
        const CALL: &str = "refresh_region";
        let has_cells = self.world.grid.is_baked() || self.baker.upkeep.follows_colliders();
        if require(
            CALL,
            low.is_finite() && high.is_finite(),
            "bounds",
            "finite",
        ) && self.is_in_tree(CALL)
            && require(CALL, has_cells, "the grid", "baked first")
        {
            let cells = self
                .world
                .grid
                .frame()
                .cells_under(box_corners([low, high]));
            // A change can reach the next cell's connections.
            self.baker
                .upkeep
                .ask(Task::Refresh(cells.grown(1)), frame_number());
        }
    }

    pub fn clear(&mut self) {
        self.baker.upkeep.clear(&mut self.world.grid);
    }

    pub fn is_baking(&mut self) -> bool {
        self.baker.upkeep.tasks().any(|task| task != Task::Inspect)
    }

    pub fn bake_progress(&mut self) -> f32 {
        self.baker
            .progress()
            .unwrap_or(self.world.grid.is_baked().into())
    }

    /// Whether the next bake will move the region to follow `level`.
    pub fn is_due_to_fit(&self, level: LevelExtent) -> bool {
        let moves = |fit: Recipe| fit.region != self.recipe().region;
        self.recipe().fits_on_bake && self.baker.fit_for(level, &self.world.grid).is_ok_and(moves)
    }

    pub fn has_bake_work(&mut self) -> bool {
        self.baker.upkeep.tasks().next().is_some()
    }

    /// This frame's share of baking. Returns the signal to emit, with its arguments.
    pub fn advance_bake(&mut self, may_read: bool) -> Option<(&'static str, Vec<Variant>)> {
        self.follow_target();
        if let Some(arguments) = self.take_region_move() {
            return Some(("region_moved", arguments));
        }
        let news = match self.baker.upkeep.take_untold_load() {
            true => BakeNews::Loaded,
            false => {
                (self.has_bake_work() || self.baker.is_watching()).then(|| self.sync())?;
                let link = self.link.as_ref()?;
                let (space, obstacles) = (link.space, link.marks.borrow().obstacles.clone());
                let level = LevelSource { space, obstacles };
                self.baker
                    .advance(&mut self.world.grid, &mut self.names, level, may_read)?
            }
        };
        Some(match news {
            BakeNews::Loaded => ("baked", Vec::new()),
            BakeNews::Baked => {
                self.print_mistakes();
                self.review_sliding();
                ("baked", Vec::new())
            }
            BakeNews::Refreshed => ("region_refreshed", Vec::new()),
            BakeNews::Inspected(findings) => ("level_inspected", vec![findings.to_variant()]),
        })
    }

    /// A property that decides the cells has a new value. If `is_new_lattice`, the old cells are
    /// now in the wrong places.
    pub(super) fn recipe_changed(&mut self, is_new_lattice: bool) {
        self.sync();
        self.baker.tiles.look();
        let grid = &mut self.world.grid;
        reported(
            "region",
            self.baker
                .upkeep
                .recipe_changed(grid, is_new_lattice, frame_number()),
        );
    }

    fn is_in_tree(&self, call: &str) -> bool {
        let is_in_tree = self.node().is_some_and(|node| node.node().is_inside_tree());
        require(call, is_in_tree, "the grid", "in the scene tree")
    }
}
