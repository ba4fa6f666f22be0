//! The grid classes' methods for reading and editing cells.

use godot::prelude::*;

use super::grid_2d::AStarGridNode2D;
use super::grid_3d::AStarGrid;
use crate::grid::GridState;
use crate::space::{Dim2, Dim3, Space, cell_to_core, cell_to_godot, rect_to_core, rect_to_godot};

macro_rules! cell_methods {
    ($Class:ident, $Space:ident, $Vector:ident) => {
        #[godot_api(secondary)]
        impl $Class {
            /// Whether the grid has cells to search, from a bake, saved data or `load_cells`.
            #[func]
            fn is_baked(&self) -> bool {
                self.grid.with(|grid| grid.world.grid.is_baked())
            }

            /// Whether the tables that speed up searches are current. They build in the
            /// background, and answers are right without them.
            #[func]
            fn is_optimized(&self) -> bool {
                self.grid.synced(GridState::is_optimized)
            }

            /// Replaces the cells with one level floor, ready on return. `terrains` has a byte for
            /// each cell of `region`, row by row: 0 is solid, and any other value is a terrain.
            /// Earlier cell edits are dropped.
            #[func]
            fn load_cells(&self, region: Rect2i, terrains: PackedByteArray) {
                self.grid
                    .synced(|grid| grid.load_cells(rect_to_core(region), terrains.as_slice()));
            }

            /// As `load_cells`, but replaces only the cells of `rect`, and keeps the edits. Those
            /// outside `region` are left out. A grid with no cells yet gets open ones for the rest.
            #[func]
            fn load_chunk(&self, rect: Rect2i, terrains: PackedByteArray) {
                self.grid
                    .synced(|grid| grid.load_chunk(rect_to_core(rect), terrains.as_slice()));
            }

            /// `set_cell_solid` for each cell of `rect` that it would accept.
            #[func]
            fn fill_solid_region(
                &self,
                rect: Rect2i,
                #[opt(default = true)] solid: bool,
                #[opt(default = -1)] floor: i64,
            ) {
                self.grid
                    .synced(|grid| grid.fill_solid_region(rect_to_core(rect), solid, floor));
            }

            /// `set_cell_terrain` for each cell of `rect` that it would accept.
            #[func]
            fn fill_terrain_region(
                &self,
                rect: Rect2i,
                terrain: i64,
                #[opt(default = -1)] floor: i64,
            ) {
                self.grid
                    .synced(|grid| grid.fill_terrain_region(rect_to_core(rect), terrain, floor));
            }

            /// `clear_cell_edit` for each cell of `rect` that it would accept.
            #[func]
            fn clear_region_edits(&self, rect: Rect2i, #[opt(default = -1)] floor: i64) {
                self.grid
                    .synced(|grid| grid.clear_region_edits(rect_to_core(rect), floor));
            }

            /// The region that has cells now. It is behind `region` while a slide or a bake is
            /// under way, and empty before the first.
            #[func]
            fn get_baked_region(&self) -> Rect2i {
                rect_to_godot(self.grid.with(|grid| grid.world.grid.region()))
            }

            /// Blocks or opens a cell, from the very next query on. The edit outlives rebakes.
            /// `floor` counts from the lowest in the column, and -1 means all of them. In 3D it
            /// cannot open a column where no floor was baked.
            #[func]
            fn set_cell_solid(
                &self,
                cell: Vector2i,
                #[opt(default = true)] solid: bool,
                #[opt(default = -1)] floor: i64,
            ) {
                self.grid
                    .synced(|grid| grid.set_cell_solid(cell_to_core(cell), solid, floor));
            }

            /// Whether there is nowhere to stand in the cell: on any floor, or on `floor` if it is
            /// not -1. The top of a wall can be a floor; `is_walkable` asks about one height.
            /// Cells outside the grid are solid.
            #[func]
            fn is_cell_solid(&self, cell: Vector2i, #[opt(default = -1)] floor: i64) -> bool {
                self.grid
                    .synced(|grid| grid.terrain_at("is_cell_solid", cell_to_core(cell), floor) == 0)
            }

            /// Gives a cell a terrain from 1 to 255. The edit outlives rebakes, and a solid cell
            /// stays solid. `floor` is as in `set_cell_solid`.
            #[func]
            fn set_cell_terrain(
                &self,
                cell: Vector2i,
                terrain: i64,
                #[opt(default = -1)] floor: i64,
            ) {
                self.grid
                    .synced(|grid| grid.set_cell_terrain(cell_to_core(cell), terrain, floor));
            }

            /// The terrain of `floor`, or of the cell's lowest open floor if it is -1. 0 is solid.
            #[func]
            fn get_cell_terrain(&self, cell: Vector2i, #[opt(default = -1)] floor: i64) -> i64 {
                self.grid.synced(|grid| {
                    grid.terrain_at("get_cell_terrain", cell_to_core(cell), floor)
                        .into()
                })
            }

            /// Undoes `set_cell_solid`, `set_cell_terrain` and `set_cell_transparent` for one cell.
            #[func]
            fn clear_cell_edit(&self, cell: Vector2i, #[opt(default = -1)] floor: i64) {
                self.grid
                    .synced(|grid| grid.clear_cell_edit(cell_to_core(cell), floor));
            }

            /// Undoes every edit of a cell or an edge.
            #[func]
            fn clear_cell_edits(&self) {
                self.grid
                    .synced(|grid| grid.world.grid.set_edits(Default::default()));
            }

            /// Sets what a terrain costs for each unit of length: any number above zero, or `INF`
            /// to forbid it. Every terrain starts at 1.
            #[func]
            fn set_terrain_cost(&self, terrain: i64, cost: f32) {
                self.grid
                    .synced(|grid| grid.set_terrain_cost(terrain, cost));
            }

            /// What a terrain costs for each unit of length.
            #[func]
            fn get_terrain_cost(&self, terrain: i64) -> f32 {
                self.grid.with(|grid| grid.terrain_cost(terrain))
            }

            /// The cell under a point. It may be outside the region.
            #[func]
            fn world_to_cell(&self, point: $Vector) -> Vector2i {
                cell_to_godot(
                    self.grid
                        .synced(|grid| grid.cell_at($Space::to_core(point))),
                )
            }

            /// The centre of a cell, at the height of `floor`, or of its lowest open floor if that
            /// is -1. With no such floor it is in the node's own plane.
            #[func]
            fn cell_to_world(&self, cell: Vector2i, #[opt(default = -1)] floor: i64) -> $Vector {
                $Space::to_godot(
                    self.grid
                        .synced(|grid| grid.cell_centre(cell_to_core(cell), floor)),
                )
            }

            /// How many floors a cell's column has, solid ones included.
            #[func]
            fn get_floor_count(&self, cell: Vector2i) -> i64 {
                self.grid.synced(|grid| {
                    grid.world.grid.cells().column(cell_to_core(cell)).count() as i64
                })
            }

            /// The grid's memory in bytes: `cells` for every layer of cells, `other_agents` for
            /// what further radii and terrain rules add, `tables` for the speed tables, and
            /// `scratch` for what the main thread keeps for its searches on all grids.
            #[func]
            fn get_memory_usage(&self) -> VarDictionary {
                self.grid.synced(GridState::memory_usage)
            }
        }
    };
}

cell_methods!(AStarGrid, Dim3, Vector3);
cell_methods!(AStarGridNode2D, Dim2, Vector2);
