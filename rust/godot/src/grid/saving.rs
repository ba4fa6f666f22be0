//! A grid to and from `GridData`. Packing and unpacking do not hold the grid.

use godot::prelude::*;
use gridwalk::data::{Bake, Origin, Saved};
use gridwalk::grid::CellShape;

use super::properties::CELL_SIZES;
use super::state::{GridState, SharedGrid};
use crate::bake::GridData;
use crate::refuse::{reported, require};

const LOAD: &str = "cannot load data";

impl SharedGrid {
    pub fn save_data(&self, parts: i64) -> Option<Gd<GridData>> {
        let is_valid = (1..=GridData::PART_ALL).contains(&parts);
        require(
            "save_data",
            is_valid,
            "parts",
            "a sum of GridData's PART_ flags",
        )
        .then_some(())?;
        let bytes = self.synced(|grid| grid.saved(parts)).encode();
        Some(GridData::holding(reported("save_data", bytes)?.into()))
    }

    pub fn load_data(&self, data: Option<&Gd<GridData>>) -> bool {
        require("load_data", data.is_some(), "data", "a GridData, not null");
        let saved =
            data.and_then(|data| reported(LOAD, Saved::decode(data.bind().get_bytes().as_slice())));
        saved.is_some_and(|saved| self.with(|grid| grid.restore(saved)))
    }

    pub fn set_data(&self, data: Option<Gd<GridData>>) {
        let is_blank = data
            .as_ref()
            .is_none_or(|data| data.bind().get_bytes().is_empty());
        if is_blank || self.load_data(data.as_ref()) {
            self.with(|grid| grid.stored.data = data);
        }
    }
}

impl GridState {
    fn saved(&self, parts: i64) -> Saved {
        let grid = &self.world.grid;
        let bake = |origin: Origin| Bake {
            ground: grid.ground().clone(),
            // Cells from a script take any size.
            origin: Origin {
                cell_size: self.recipe().cell_size,
                shape: self.recipe().shape(),
                ..origin
            },
        };
        let costs = (1..=u8::MAX).map(|terrain| (terrain, grid.terrain_cost(terrain)));
        let wants = |part| parts & part != 0;
        Saved {
            bake: self
                .baker
                .upkeep
                .origin()
                .filter(|_| wants(GridData::PART_CELLS))
                .map(bake),
            edits: wants(GridData::PART_EDITS).then(|| grid.edits().clone()),
            costs: wants(GridData::PART_COSTS)
                .then(|| costs.filter(|&(_, cost)| cost != 1.0).collect()),
        }
    }

    /// False after printing why this grid cannot use the cells.
    fn restore(&mut self, saved: Saved) -> bool {
        if let Some(Bake { ground, origin }) = saved.bake {
            let (is_own_kind, has_size) = (
                origin.is_3d != self.is_2d,
                CELL_SIZES.contains(&origin.cell_size),
            );
            if !require(
                LOAD,
                is_own_kind,
                "its cells",
                "from a grid of the same class",
            ) || !require(LOAD, has_size, "its cell size", "from 0.001 to a million")
            {
                return false;
            }
            let recipe = &mut self.baker.upkeep.recipe;
            (recipe.region, recipe.cell_size) = (ground.region(), origin.cell_size);
            recipe.has_hexagons = origin.shape.is_hexagon();
            if let CellShape::Hexagon(hexagons) = origin.shape {
                recipe.is_flat_topped = hexagons.is_flat_topped;
            }
            self.baker.tiles.has_hexagons = recipe.has_hexagons;
            self.baker.tiles.look();
            self.sync();
            self.world.grid.set_ground(ground);
            self.baker
                .upkeep
                .note_load(&mut self.world.grid, Some(origin));
        }
        if let Some(edits) = saved.edits {
            self.world.grid.set_edits(edits);
        }
        if let Some(costs) = saved.costs {
            self.replace_costs(1..=u8::MAX, &costs);
        }
        true
    }
}
