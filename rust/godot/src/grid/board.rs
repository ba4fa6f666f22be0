//! Edges, sight and trials, with a script's arguments.

use glam::{IVec2, Vec3};
use godot::prelude::*;
use gridwalk::bake::terrain_of_text;
use gridwalk::search::{Opacity, Query, RayHit, Snapshot};

use super::grid_query::GridQuery;
use super::state::{GridState, SharedGrid};
use crate::any_list::CellList;
use crate::refuse::{reported, require};
use crate::space::cell_to_core;

impl GridState {
    pub fn set_opaque_terrains(&mut self, terrains: PackedStringArray) {
        let number = |text: &GString| terrain_of_text(&self.names.known, &text.to_string());
        let numbers = Vec::from_iter(terrains.as_slice().iter().map(number));
        if let Some(index) = numbers.iter().position(Result::is_err) {
            self.names.warn_once(format!(
                "opaque_terrains has \"{}\", which is neither one of terrain_names nor from 1 to 255.",
                terrains.as_slice()[index]
            ));
        }
        self.opaque_terrains = numbers.into_iter().flatten().flatten().collect();
        self.stored.opaque_terrains = terrains;
    }
}

impl SharedGrid {
    pub fn would_block(
        &self,
        cells: CellList,
        [from, to]: [Vec3; 2],
        query: Option<&Gd<GridQuery>>,
    ) -> bool {
        const CALL: &str = "would_block";
        let cells = cells
            .typed()
            .map(|cells| Vec::from_iter(cells.iter_shared().map(cell_to_core)));
        let is_valid = require(CALL, cells.is_some(), "cells", "an array of Vector2i")
            && require(
                CALL,
                from.is_finite() && to.is_finite(),
                "from and to",
                "finite",
            );
        let snapshot = is_valid.then(|| self.snapshot(CALL, query, 1)).flatten();
        (snapshot.zip(cells)).is_none_or(|(snapshot, cells)| snapshot.would_block(&cells, from, to))
    }

    pub fn raycast(&self, from: Vec3, to: Vec3) -> Option<RayHit> {
        require(
            "raycast",
            from.is_finite() && to.is_finite(),
            "from and to",
            "finite",
        )
        .then_some(())?;
        let (snapshot, opacity) = self.sight();
        snapshot.raycast(from, to, &opacity)
    }

    pub fn visible_cells(&self, from: Vec3, range: f32) -> Vec<IVec2> {
        let (snapshot, opacity) = self.sight();
        reported(
            "get_visible_cells",
            snapshot.visible_cells(from, range, &opacity),
        )
        .unwrap_or_default()
    }

    fn sight(&self) -> (Snapshot, Opacity) {
        self.synced(|grid| {
            let opacity = Opacity {
                terrains: grid.opaque_terrains.clone(),
                clear_cells: grid.world.grid.edits().transparent_cells.clone(),
            };
            (grid.world.grid.snapshot(&Query::default()), opacity)
        })
    }
}
