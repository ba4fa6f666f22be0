//! A grid to and from `GridData`.

use godot::prelude::*;
use gridwalk::data::{Bake, Origin, Saved};

use crate::bake::GridData;
use crate::grid::node::CELL_SIZES;
use crate::grid::{GridNode, GridState};
use crate::refuse::{reported, require};
use crate::space::Space;

const LOAD: &str = "cannot load data";

impl<G: GridNode> GridState<G> {
    pub(super) fn save(&self, parts: i64) -> Option<Gd<GridData>> {
        let is_valid = (1..=GridData::PART_ALL).contains(&parts);
        require(
            "save_data",
            is_valid,
            "parts",
            "a sum of GridData's PART_ flags",
        )
        .then_some(())?;
        let bake = |origin: Origin| Bake {
            ground: self.grid.ground().clone(),
            // Cells from a script take any size.
            origin: Origin {
                cell_size: self.baking.recipe.cell_size,
                ..origin
            },
        };
        let costs = (1..=u8::MAX).map(|terrain| (terrain, self.grid.terrain_cost(terrain)));
        let wants = |part| parts & part != 0;
        let saved = Saved {
            bake: self
                .baking
                .origin
                .filter(|_| wants(GridData::PART_CELLS))
                .map(bake),
            edits: wants(GridData::PART_EDITS).then(|| self.grid.edits().clone()),
            costs: wants(GridData::PART_COSTS)
                .then(|| costs.filter(|&(_, cost)| cost != 1.0).collect()),
        };
        let mut data = GridData::new_gd();
        data.bind_mut().bytes = reported("save_data", saved.encode())?.into();
        Some(data)
    }

    /// `None` after printing why this grid cannot use `data`.
    pub(super) fn unpack(&self, data: Option<Gd<GridData>>) -> Option<Saved> {
        require("load_data", data.is_some(), "data", "a GridData, not null");
        let saved = reported(LOAD, Saved::decode(data?.bind().bytes.as_slice()))?;
        let suits = |origin: Origin| {
            require(
                LOAD,
                origin.is_3d != G::Space::IS_2D,
                "its cells",
                "from a grid of the same class",
            ) && require(
                LOAD,
                CELL_SIZES.contains(&origin.cell_size),
                "its cell size",
                "from 0.001 to a million",
            )
        };
        saved
            .bake
            .as_ref()
            .is_none_or(|bake| suits(bake.origin))
            .then_some(saved)
    }

    pub(super) fn restore(&mut self, saved: Saved) {
        if let Some(Bake { ground, origin }) = saved.bake {
            self.baking.baker.queue.cancel();
            self.baking.origin = Some(origin);
            self.baking.owes_baked = true;
            self.baking.has_colliders_outside = false;
            self.grid.set_ground(ground);
            self.drop_unwanted_walls();
        }
        if let Some(edits) = saved.edits {
            self.grid.set_edits(edits);
        }
        if let Some(costs) = saved.costs {
            self.replace_costs(1..=u8::MAX, &costs);
        }
    }
}
