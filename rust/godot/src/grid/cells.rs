//! Reading and editing cells, with a script's arguments.

use glam::{IVec2, Vec3};
use godot::prelude::*;
use gridwalk::Error;
use gridwalk::grid::{Ground, Layout, MAX_FLOORS, Rect};
use gridwalk::search::Snapshot;

use super::state::GridState;
use crate::refuse::{reported, require};
use crate::workers;

fn floor_number(floor: i64) -> Result<Option<u8>, Error> {
    let is_valid = (-1..MAX_FLOORS as i64).contains(&floor);
    Error::unless(is_valid, "floor", "from 0 to 15, or -1 for every floor")?;
    Ok(floor.try_into().ok())
}

fn terrain_number(terrain: i64) -> Result<u8, Error> {
    Error::unless((1..=255).contains(&terrain), "terrain", "from 1 to 255").map(|()| terrain as u8)
}

impl GridState {
    pub fn is_optimized(&mut self) -> bool {
        self.world.grid.maintain(&workers::pool());
        self.world.grid.is_optimized()
    }

    pub fn load_cells(&mut self, region: Rect, terrains: &[u8]) {
        if reported("load_cells", self.world.grid.load_cells(region, terrains)).is_some() {
            self.baker.upkeep.recipe.region = region;
            self.sync();
            self.baker.upkeep.note_load(&mut self.world.grid, None);
        }
    }

    pub fn load_chunk(&mut self, rect: Rect, terrains: &[u8]) {
        const CALL: &str = "load_chunk";
        let is_rect = require(
            CALL,
            Layout::new(rect).is_ok(),
            "rect",
            "of a size that a region may have",
        );
        if !is_rect || reported(CALL, Ground::flat(rect, terrains)).is_none() {
            return;
        }
        if !self.world.grid.is_baked() {
            reported(
                CALL,
                self.world.grid.resize(self.baker.upkeep.recipe.region),
            );
            self.baker.upkeep.note_load(&mut self.world.grid, None);
        }
        reported(CALL, self.world.grid.load_chunk(rect, terrains));
        self.baker.upkeep.note_chunk();
    }

    pub fn fill_solid_region(&mut self, cells: Rect, is_solid: bool, floor: i64) {
        let edit = |floor| self.world.grid.fill_solid(cells, floor, is_solid);
        reported("fill_solid_region", floor_number(floor).and_then(edit));
    }

    pub fn fill_terrain_region(&mut self, cells: Rect, terrain: i64, floor: i64) {
        let edit = |floor| {
            self.world
                .grid
                .fill_terrain(cells, floor, terrain_number(terrain)?)
        };
        reported("fill_terrain_region", floor_number(floor).and_then(edit));
    }

    pub fn clear_region_edits(&mut self, cells: Rect, floor: i64) {
        let edit = |floor| self.world.grid.clear_edits(cells, floor);
        reported("clear_region_edits", floor_number(floor).and_then(edit));
    }

    pub fn set_cell_solid(&mut self, cell: IVec2, is_solid: bool, floor: i64) {
        let edit = |floor| self.world.grid.set_cell_solid(cell, floor, is_solid);
        reported("set_cell_solid", floor_number(floor).and_then(edit));
    }

    pub fn set_cell_terrain(&mut self, cell: IVec2, terrain: i64, floor: i64) {
        let edit = |floor| {
            self.world
                .grid
                .set_cell_terrain(cell, floor, terrain_number(terrain)?)
        };
        reported("set_cell_terrain", floor_number(floor).and_then(edit));
    }

    pub fn clear_cell_edit(&mut self, cell: IVec2, floor: i64) {
        let edit = |floor| self.world.grid.clear_cell_edit(cell, floor);
        reported("clear_cell_edit", floor_number(floor).and_then(edit));
    }

    /// Zero for a solid cell, and outside the grid.
    pub fn terrain_at(&self, call: &str, cell: IVec2, floor: i64) -> u8 {
        reported(call, floor_number(floor))
            .map_or(0, |floor| self.world.grid.cell_terrain(cell, floor))
    }

    pub fn set_terrain_cost(&mut self, terrain: i64, cost: f32) {
        let edit = |terrain| self.world.grid.set_terrain_cost(terrain, cost);
        reported("set_terrain_cost", terrain_number(terrain).and_then(edit));
    }

    pub fn terrain_cost(&self, terrain: i64) -> f32 {
        let terrain = reported("get_terrain_cost", terrain_number(terrain));
        terrain.map_or(f32::INFINITY, |terrain| {
            self.world.grid.terrain_cost(terrain)
        })
    }

    pub fn cell_at(&self, point: Vec3) -> IVec2 {
        match require("world_to_cell", point.is_finite(), "point", "finite") {
            true => self.world.grid.frame().cell_at(point),
            false => IVec2::MIN,
        }
    }

    pub fn cell_centre(&self, cell: IVec2, floor: i64) -> Vec3 {
        let floor = reported("cell_to_world", floor_number(floor)).flatten();
        self.world.grid.cell_centre(cell, floor)
    }

    pub fn memory_usage(&mut self) -> VarDictionary {
        let memory = self.world.grid.memory();
        vdict! {
            "cells" => memory.cells as i64,
            "other_agents" => memory.other_agents as i64,
            "tables" => memory.tables as i64,
            "scratch" => Snapshot::scratch_bytes() as i64,
        }
    }
}
