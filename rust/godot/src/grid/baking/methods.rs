//! The grid classes' methods for baking and saving.

use glam::Vec3;
use godot::prelude::*;
use gridwalk::bake::{box_corners, find_terrain};

use crate::bake::{GridData, Task};
use crate::grid::{AStarGrid, AStarGridNode2D, GridNode, GridState};
use crate::refuse::require;
use crate::space::{Dim2, Dim3, Space};

impl<G: GridNode> GridState<G> {
    fn is_in_tree(&self, call: &str) -> bool {
        require(
            call,
            self.baking.world.is_some(),
            "the grid",
            "in the scene tree",
        )
    }

    fn ask(&mut self, call: &str, task: Task) {
        if self.is_in_tree(call) {
            self.baking.tiles.look();
            self.baking.ask(task);
        }
    }

    fn fit_to_level(&mut self) {
        if self.is_in_tree("fit_to_level") {
            self.baking.tiles.look();
            self.baking.ask_whole(true);
        }
    }

    fn refresh_region(&mut self, [low, high]: [Vec3; 2]) {
        const CALL: &str = "refresh_region";
        let has_cells = self.grid.is_baked() || self.baking.follows_colliders();
        if require(
            CALL,
            low.is_finite() && high.is_finite(),
            "bounds",
            "finite",
        ) && self.is_in_tree(CALL)
            && require(CALL, has_cells, "the grid", "baked first")
        {
            let cells = self.grid.frame().cells_under(box_corners([low, high]));
            // A change can reach the next cell's connections.
            self.refresh(cells.grown(1));
        }
    }
}

macro_rules! bake_methods {
    ($Class:ident, $Space:ident, $Bounds:ident) => {
        #[godot_api(secondary)]
        impl $Class {
            /// Bakes the whole region from the level's static colliders, over the next few frames,
            /// and then emits `baked`. Until then queries use the old cells. Cell edits are kept.
            #[func]
            fn bake(&mut self) {
                self.placed().ask("bake", Task::Whole);
            }

            /// Reads the whole level, sets `region` to hold its colliders and tiles, bakes, and then
            /// emits `baked`. In 3D it also raises `bake_height` and `bake_depth` if the level needs
            /// that. With no level, or one too large, it warns and bakes the present region.
            #[func]
            fn fit_to_level(&mut self) {
                self.placed().fit_to_level();
            }

            /// Bakes the cells under `bounds` again, on every floor, and then emits
            /// `region_refreshed`. `bounds` is in world space. Colliders changed in this frame
            /// count, before the call or after. For things that move often, use a `GridObstacle`.
            #[func]
            fn refresh_region(&mut self, bounds: $Bounds) {
                self.placed().refresh_region($Space::bounds_to_core(bounds));
            }

            /// Whether a bake or a refresh is waiting or under way.
            #[func]
            fn is_baking(&mut self) -> bool {
                self.placed()
                    .baking
                    .baker
                    .queue
                    .tasks()
                    .any(|task| task != Task::Inspect)
            }

            /// How far `bake()` has come, from 0 to 1. With none under way it is 1 if the grid has
            /// cells, and else 0.
            #[func]
            fn get_bake_progress(&self) -> f32 {
                let state = self.state();
                state
                    .baking
                    .baker
                    .progress()
                    .unwrap_or(state.grid.is_baked().into())
            }

            /// Figures of the last whole bake, or of the saved one in use: `colliders` is how many
            /// shapes reached the region, `floors` how many open floors they made, and
            /// `fingerprint` a checksum of those shapes and the settings. Empty if there was none.
            #[func]
            fn get_bake_info(&self) -> VarDictionary {
                self.state().baking.info()
            }

            /// Reads the whole level without baking it, and then emits `level_inspected`.
            #[func]
            fn inspect_level(&mut self) {
                self.placed().ask("inspect_level", Task::Inspect);
            }

            /// Drops the cells and stops any bake. Cell edits and `data` are kept.
            #[func]
            fn clear(&mut self) {
                self.placed().clear_cells();
            }

            /// A new `GridData` with the `parts` asked for, a sum of its `PART_` flags. A grid
            /// with no cells yet saves the rest. Returns `null`, with an error, if it is too large.
            #[func]
            fn save_data(
                &mut self,
                #[opt(default = GridData::PART_ALL)] parts: i64,
            ) -> Option<Gd<GridData>> {
                self.placed().save(parts)
            }

            /// Replaces the parts that `data` holds, ready on return. Cells bring their `region`
            /// and `cell_size`. Bad data gives an error and `false`, and changes nothing.
            #[func]
            pub(in crate::grid) fn load_data(&mut self, data: Option<Gd<GridData>>) -> bool {
                let Some(saved) = self.state().unpack(data) else {
                    return false;
                };
                if let Some(bake) = &saved.bake {
                    self.region = crate::space::rect_to_godot(bake.ground.region());
                    self.cell_size = bake.origin.cell_size;
                }
                self.placed().restore(saved);
                true
            }

            /// The number of the terrain called `name` in `terrain_names`, or -1. Letter case
            /// and outer spaces do not matter.
            #[func]
            fn find_terrain(&self, name: GString) -> i64 {
                find_terrain(&self.state().terrain_names, &name.to_string()).map_or(-1, i64::from)
            }
        }
    };
}

bake_methods!(AStarGrid, Dim3, Aabb);
bake_methods!(AStarGridNode2D, Dim2, Rect2);
