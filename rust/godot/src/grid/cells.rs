//! The grid classes' methods for reading and editing cells.

use godot::prelude::*;
use gridwalk::Error;
use gridwalk::grid::MAX_FLOORS;
use gridwalk::search::Snapshot;

use super::{AStarGrid, AStarGridNode2D, GridNode, GridState};
use crate::refuse::{reported, require};
use crate::space::{Dim2, Dim3, Space, cell_to_core, cell_to_godot, rect_to_core};
use crate::workers;

fn floor_number(floor: i64) -> Result<Option<u8>, Error> {
    Error::unless(
        (-1..MAX_FLOORS as i64).contains(&floor),
        "floor",
        "from 0 to 15, or -1 for every floor",
    )?;
    Ok(floor.try_into().ok())
}

fn terrain_number(terrain: i64) -> Result<u8, Error> {
    Error::unless((1..=255).contains(&terrain), "terrain", "from 1 to 255").map(|()| terrain as u8)
}

impl<G: GridNode> GridState<G> {
    /// Zero for a solid cell, and outside the grid.
    fn terrain_at(&self, call: &str, cell: Vector2i, floor: i64) -> u8 {
        reported(call, floor_number(floor))
            .map_or(0, |floor| self.grid.cell_terrain(cell_to_core(cell), floor))
    }
}

macro_rules! cell_methods {
    ($Class:ident, $Space:ident, $Vector:ident) => {
        #[godot_api(secondary)]
        impl $Class {
            /// Whether the grid has cells to search, from a bake, saved data or `load_cells`.
            #[func]
            fn is_baked(&self) -> bool {
                self.state().grid.is_baked()
            }

            /// Whether the tables that speed up searches are current. They build in the
            /// background, and answers are right without them.
            #[func]
            fn is_optimized(&mut self) -> bool {
                let grid = &mut self.placed().grid;
                grid.maintain(&workers::pool());
                grid.is_optimized()
            }

            /// Replaces the cells with one level floor, ready on return. `terrains` has a byte for
            /// each cell of `region`, row by row: 0 is solid, and any other value is a terrain.
            /// Earlier cell edits are dropped.
            #[func]
            fn load_cells(&mut self, region: Rect2i, terrains: PackedByteArray) {
                if reported(
                    "load_cells",
                    self.placed()
                        .grid
                        .load_cells(rect_to_core(region), terrains.as_slice()),
                )
                .is_some()
                {
                    self.region = region;
                    self.placed().baking.cells_loaded();
                }
            }

            /// Blocks or opens a cell, from the very next query on. The edit outlives rebakes.
            /// `floor` counts from the lowest in the column, and -1 means all of them. In 3D it
            /// cannot open a column where no floor was baked.
            #[func]
            fn set_cell_solid(
                &mut self,
                cell: Vector2i,
                #[opt(default = true)] solid: bool,
                #[opt(default = -1)] floor: i64,
            ) {
                let grid = &mut self.placed().grid;
                reported(
                    "set_cell_solid",
                    floor_number(floor)
                        .and_then(|floor| grid.set_cell_solid(cell_to_core(cell), floor, solid)),
                );
            }

            /// Whether there is nowhere to stand in the cell: on any floor, or on `floor` if it is
            /// not -1. The top of a wall can be a floor; `is_walkable` asks about one height.
            /// Cells outside the grid are solid.
            #[func]
            fn is_cell_solid(&mut self, cell: Vector2i, #[opt(default = -1)] floor: i64) -> bool {
                self.placed().terrain_at("is_cell_solid", cell, floor) == 0
            }

            /// Gives a cell a terrain from 1 to 255. The edit outlives rebakes, and a solid cell
            /// stays solid. `floor` is as in `set_cell_solid`.
            #[func]
            fn set_cell_terrain(
                &mut self,
                cell: Vector2i,
                terrain: i64,
                #[opt(default = -1)] floor: i64,
            ) {
                let grid = &mut self.placed().grid;
                let mut edit = || {
                    grid.set_cell_terrain(
                        cell_to_core(cell),
                        floor_number(floor)?,
                        terrain_number(terrain)?,
                    )
                };
                reported("set_cell_terrain", edit());
            }

            /// The terrain of `floor`, or of the cell's lowest open floor if it is -1. 0 is solid.
            #[func]
            fn get_cell_terrain(&mut self, cell: Vector2i, #[opt(default = -1)] floor: i64) -> i64 {
                self.placed()
                    .terrain_at("get_cell_terrain", cell, floor)
                    .into()
            }

            /// Undoes `set_cell_solid` and `set_cell_terrain` for one cell.
            #[func]
            fn clear_cell_edit(&mut self, cell: Vector2i, #[opt(default = -1)] floor: i64) {
                let grid = &mut self.placed().grid;
                reported(
                    "clear_cell_edit",
                    floor_number(floor)
                        .and_then(|floor| grid.clear_cell_edit(cell_to_core(cell), floor)),
                );
            }

            /// Undoes every `set_cell_solid` and `set_cell_terrain`.
            #[func]
            fn clear_cell_edits(&mut self) {
                self.placed().grid.set_edits(Default::default());
            }

            /// Sets what a terrain costs for each unit of length: any number above zero, or `INF`
            /// to forbid it. Every terrain starts at 1.
            #[func]
            fn set_terrain_cost(&mut self, terrain: i64, cost: f32) {
                let grid = &mut self.placed().grid;
                reported(
                    "set_terrain_cost",
                    terrain_number(terrain)
                        .and_then(|terrain| grid.set_terrain_cost(terrain, cost)),
                );
            }

            /// What a terrain costs for each unit of length.
            #[func]
            fn get_terrain_cost(&self, terrain: i64) -> f32 {
                let terrain = reported("get_terrain_cost", terrain_number(terrain));
                terrain.map_or(f32::INFINITY, |terrain| {
                    self.state().grid.terrain_cost(terrain)
                })
            }

            /// The cell under a point. It may be outside the region.
            #[func]
            fn world_to_cell(&mut self, point: $Vector) -> Vector2i {
                let finite = require("world_to_cell", point.is_finite(), "point", "finite");
                if finite {
                    cell_to_godot(self.placed().grid.frame().cell_at($Space::to_core(point)))
                } else {
                    Vector2i::MIN
                }
            }

            /// The centre of a cell, at the height of `floor`, or of its lowest open floor if that
            /// is -1. With no such floor it is in the node's own plane.
            #[func]
            fn cell_to_world(
                &mut self,
                cell: Vector2i,
                #[opt(default = -1)] floor: i64,
            ) -> $Vector {
                let floor = reported("cell_to_world", floor_number(floor)).flatten();
                $Space::to_godot(self.placed().grid.cell_centre(cell_to_core(cell), floor))
            }

            /// How many floors a cell's column has, solid ones included.
            #[func]
            fn get_floor_count(&mut self, cell: Vector2i) -> i64 {
                self.placed()
                    .grid
                    .cells()
                    .column(cell_to_core(cell))
                    .count() as i64
            }

            /// The grid's memory in bytes: `cells` for every layer of cells, `other_agents` for
            /// what further radii and terrain rules add, `tables` for the speed tables, and
            /// `scratch` for what the main thread keeps for its searches on all grids.
            #[func]
            fn get_memory_usage(&mut self) -> VarDictionary {
                let memory = self.placed().grid.memory();
                vdict! {
                    "cells" => memory.cells as i64,
                    "other_agents" => memory.other_agents as i64,
                    "tables" => memory.tables as i64,
                    "scratch" => Snapshot::scratch_bytes() as i64,
                }
            }
        }
    };
}

cell_methods!(AStarGrid, Dim3, Vector3);
cell_methods!(AStarGridNode2D, Dim2, Vector2);
