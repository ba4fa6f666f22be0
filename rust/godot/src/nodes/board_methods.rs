//! The grid classes' methods for boards: edges, sight and trials.

use godot::prelude::*;

use super::grid_2d::AStarGridNode2D;
use super::grid_3d::AStarGrid;
use super::optional_query::{NO_QUERY, OptionalQuery};
use crate::any_list::CellList;
use crate::refuse::reported;
use crate::space::{Dim2, Dim3, Space, cell_to_core, cell_to_godot};

macro_rules! board_methods {
    ($Class:ident, $Space:ident, $Vector:ident) => {
        #[godot_api(secondary)]
        impl $Class {
            /// Puts a thin wall between two cells that share an edge, or opens that edge, on all their
            /// floors. With `one_way`, only the step from `cell` to `neighbour` changes. It is an
            /// edit, so it outlives rebakes and is saved.
            #[func]
            fn set_edge_solid(
                &self,
                cell: Vector2i,
                neighbour: Vector2i,
                #[opt(default = true)] solid: bool,
                #[opt(default = false)] one_way: bool,
            ) {
                let [cell, neighbour] = [cell, neighbour].map(cell_to_core);
                let edit = self.grid.synced(|grid| {
                    grid.world
                        .grid
                        .set_edge_solid(cell, neighbour, solid, one_way)
                });
                reported("set_edge_solid", edit);
            }

            /// Whether an edge stops the step from `cell` to `neighbour`. Solid cells do not count.
            #[func]
            fn is_edge_solid(&self, cell: Vector2i, neighbour: Vector2i) -> bool {
                let [cell, neighbour] = [cell, neighbour].map(cell_to_core);
                self.grid
                    .synced(|grid| grid.world.grid.is_edge_solid(cell, neighbour))
            }

            /// Undoes `set_edge_solid` for one edge, which is then as the tiles have it.
            #[func]
            fn clear_edge_edit(&self, cell: Vector2i, neighbour: Vector2i) {
                let [cell, neighbour] = [cell, neighbour].map(cell_to_core);
                let edit = self
                    .grid
                    .synced(|grid| grid.world.grid.clear_edge_edit(cell, neighbour));
                reported("clear_edge_edit", edit);
            }

            /// The four or six cells that share an edge with `cell`, open or not.
            #[func]
            fn get_neighbours(&self, cell: Vector2i) -> Array<Vector2i> {
                let cells = self
                    .grid
                    .synced(|grid| grid.world.grid.neighbours(cell_to_core(cell)));
                cells.map(cell_to_godot).collect()
            }

            /// Whether no path would lead from one point to the other if `cells` were solid, as for a
            /// tower that is about to be placed. The grid does not change. Also true when there is no
            /// path now, when an end is in one of the cells, and after an error. If `to` is solid, as a
            /// base is, a path that gets up to it will do.
            #[func]
            fn would_block(
                &self,
                cells: CellList,
                from: $Vector,
                to: $Vector,
                #[opt(default = NO_QUERY)] query: OptionalQuery,
            ) -> bool {
                self.grid
                    .would_block(cells, [from, to].map($Space::to_core), query.get())
            }

            /// What first blocks the sight from one point to the other: its `position`, `normal` and
            /// `cell`. Empty if nothing does. Solid cells, thin walls and `opaque_terrains` block it;
            /// costs, one-way passages and the cell of `from` do not.
            #[func]
            fn raycast(&self, from: $Vector, to: $Vector) -> VarDictionary {
                let hit = self
                    .grid
                    .raycast($Space::to_core(from), $Space::to_core(to));
                hit.map_or_else(VarDictionary::new, |hit| {
                    vdict! {
                        "position" => $Space::to_godot(hit.point),
                        "normal" => $Space::to_godot(hit.normal),
                        "cell" => cell_to_godot(hit.cell),
                    }
                })
            }

            /// The cells that can be seen from the cell of `from`, up to `range` away in world units,
            /// with the solid and opaque ones that bound them. Of two clear cells, each sees the other
            /// or neither does.
            #[func]
            fn get_visible_cells(&self, from: $Vector, range: f32) -> Array<Vector2i> {
                let cells = self.grid.visible_cells($Space::to_core(from), range);
                cells.into_iter().map(cell_to_godot).collect()
            }

            /// Lets sight through a cell even if it is solid, as for a piece, a pit or a low fence.
            /// It is an edit, so it is saved, and `clear_cell_edit` undoes it.
            #[func]
            fn set_cell_transparent(
                &self,
                cell: Vector2i,
                #[opt(default = true)] transparent: bool,
            ) {
                let edit = self.grid.with(|grid| {
                    grid.world
                        .grid
                        .set_cell_transparent(cell_to_core(cell), transparent)
                });
                reported("set_cell_transparent", edit);
            }

            /// What `set_cell_transparent` has set.
            #[func]
            fn is_cell_transparent(&self, cell: Vector2i) -> bool {
                self.grid.with(|grid| {
                    grid.world
                        .grid
                        .edits()
                        .transparent_cells
                        .contains(&[cell.x, cell.y])
                })
            }
        }
    };
}

board_methods!(AStarGrid, Dim3, Vector3);
board_methods!(AStarGridNode2D, Dim2, Vector2);
