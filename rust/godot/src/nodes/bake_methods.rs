//! The grid classes' methods for baking and saving.

use godot::prelude::*;
use gridwalk::bake::{Task, find_terrain};

use super::grid_2d::AStarGridNode2D;
use super::grid_3d::AStarGrid;
use crate::bake::GridData;
use crate::grid::GridState;
use crate::space::{Dim2, Dim3, Space};

macro_rules! bake_methods {
    ($Class:ident, $Space:ident, $Bounds:ident) => {
        #[godot_api(secondary)]
        impl $Class {
            /// Bakes the whole region from the level's static colliders, over the next few frames,
            /// and then emits `baked`. Until then queries use the old cells. Cell edits are kept.
            #[func]
            fn bake(&self) {
                self.grid.synced(|grid| grid.ask("bake", Task::Whole));
            }

            /// Reads the whole level, sets `region` to hold its colliders and tiles, bakes, and then
            /// emits `baked`. In 3D it also raises `bake_height` and `bake_depth` if the level needs
            /// that. With no level, or one too large, it warns and bakes the present region.
            #[func]
            fn fit_to_level(&self) {
                self.grid.synced(GridState::fit_to_level);
            }

            /// Bakes the cells under `bounds` again, on every floor, and then emits
            /// `region_refreshed`. `bounds` is in world space. Colliders changed in this frame
            /// count, before the call or after. For things that move often, use a `GridObstacle`.
            #[func]
            fn refresh_region(&self, bounds: $Bounds) {
                self.grid
                    .synced(|grid| grid.refresh_region($Space::bounds_to_core(bounds)));
            }

            /// Whether a bake or a refresh is waiting or under way.
            #[func]
            fn is_baking(&self) -> bool {
                self.grid.synced(GridState::is_baking)
            }

            /// How far `bake()` has come, from 0 to 1. With none under way it is 1 if the grid has
            /// cells, and else 0.
            #[func]
            fn get_bake_progress(&self) -> f32 {
                self.grid.with(GridState::bake_progress)
            }

            /// Figures of the last whole bake, or of the saved one in use: `colliders` is how many
            /// shapes reached the region, `floors` how many open floors they made, and
            /// `fingerprint` a checksum of those shapes and the settings. Empty if there was none.
            #[func]
            fn get_bake_info(&self) -> VarDictionary {
                self.grid.with(|grid| grid.baker.info())
            }

            /// Reads the whole level without baking it, and then emits `level_inspected`.
            #[func]
            fn inspect_level(&self) {
                self.grid
                    .synced(|grid| grid.ask("inspect_level", Task::Inspect));
            }

            /// Drops the cells and stops any bake. Cell edits and `data` are kept.
            #[func]
            fn clear(&self) {
                self.grid.synced(GridState::clear);
            }

            /// A new `GridData` with the `parts` asked for, a sum of its `PART_` flags. A grid
            /// with no cells yet saves the rest. Returns `null`, with an error, if it is too large.
            #[func]
            fn save_data(
                &self,
                #[opt(default = GridData::PART_ALL)] parts: i64,
            ) -> Option<Gd<GridData>> {
                self.grid.save_data(parts)
            }

            /// Replaces the parts that `data` holds, ready on return. Cells bring their `region`
            /// and `cell_size`. Bad data gives an error and `false`, and changes nothing.
            #[func]
            fn load_data(&self, data: Option<Gd<GridData>>) -> bool {
                self.grid.load_data(data.as_ref())
            }

            /// The number of the terrain called `name` in `terrain_names`, or -1. Letter case
            /// and outer spaces do not matter.
            #[func]
            fn find_terrain(&self, name: GString) -> i64 {
                self.grid
                    .with(|grid| find_terrain(&grid.names.known, &name.to_string()))
                    .map_or(-1, i64::from)
            }
        }
    };
}

bake_methods!(AStarGrid, Dim3, Aabb);
bake_methods!(AStarGridNode2D, Dim2, Rect2);
