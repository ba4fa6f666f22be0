//! The setters of a grid's properties. A bad value is an error and changes nothing.

use std::ops::RangeInclusive;

use godot::classes::{Engine, TileMapLayer};
use godot::prelude::*;
use gridwalk::bake::{MOST_HEIGHT, Recipe, Walker, number_terrains};
use gridwalk::grid::{DiagonalMode, Layout};

use super::grid_query::GridQuery;
use super::state::GridState;
use crate::any_list::LayerList;
use crate::marks::storeys::{STOREYS, is_storey};
use crate::refuse::{reported, require};
use crate::space::rect_to_core;

pub(super) const CELL_SIZES: RangeInclusive<f32> = 1e-3..=1e6;
/// By `DIAGONAL_MODE_` constant.
const DIAGONAL_MODES: [DiagonalMode; 4] = [
    DiagonalMode::Always,
    DiagonalMode::Never,
    DiagonalMode::AtLeastOneWalkable,
    DiagonalMode::OnlyIfNoObstacles,
];

fn number(value: &Variant) -> Option<f64> {
    let whole = || value.try_to::<i64>().ok().map(|whole| whole as f64);
    value.try_to().ok().or_else(whole)
}

fn is_name(key: &Variant) -> bool {
    [VariantType::STRING, VariantType::STRING_NAME].contains(&key.get_type())
}

impl GridState {
    pub fn set_region(&mut self, region: Rect2i) {
        let region = rect_to_core(region);
        if reported("region", Layout::new(region)).is_none() {
            return;
        }
        // The editor's preview is saved with a fingerprint of all its colliders.
        match self.baker.upkeep.can_slide_to(region) && !Engine::singleton().is_editor_hint() {
            true => self.slide_to(region, true),
            false => self.change_recipe(|recipe| recipe.region = region),
        }
    }

    pub fn set_cell_size(&mut self, size: f32) {
        if self.allows(
            CELL_SIZES.contains(&size),
            "cell_size",
            "from 0.001 to a million",
        ) {
            self.change_recipe(|recipe| recipe.cell_size = size);
        }
    }

    pub fn set_cell_shape(&mut self, shape: i64) {
        if self.allows(
            (0..2).contains(&shape),
            "cell_shape",
            "a CELL_SHAPE_ constant",
        ) {
            self.baker.tiles.has_hexagons = shape == 1;
            self.baker.tiles.look();
            self.change_recipe(|recipe| recipe.has_hexagons = shape == 1);
        }
    }

    pub fn set_flat_topped(&mut self, is_on: bool) {
        self.change_recipe(|recipe| recipe.is_flat_topped = is_on);
    }

    pub fn set_collision_mask(&mut self, mask: i64) {
        let fits = (i32::MIN.into()..=u32::MAX.into()).contains(&mask);
        if self.allows(fits, "collision_mask", "within 32 bits") {
            self.change_recipe(|recipe| recipe.mask = mask as u32);
        }
    }

    pub fn storey(&self) -> u8 {
        self.marks.storey()
    }

    pub fn set_storey(&mut self, storey: i64) {
        if self.allows(is_storey(storey), "storey", STOREYS) {
            self.marks.set_storey(storey as u8);
        }
    }

    pub fn set_exact_walls(&mut self, is_on: bool) {
        self.change_recipe(|recipe| recipe.exact_walls = is_on);
    }

    pub fn set_fit_on_bake(&mut self, fits: bool) {
        self.change_recipe(|recipe| recipe.fits_on_bake = fits);
    }

    pub fn set_bake_on_ready(&mut self, bakes: bool) {
        self.stored.bake_on_ready = bakes;
    }

    pub fn set_bake_budget_ms(&mut self, budget: f32) {
        if self.allows(
            (0.0..=10_000.0).contains(&budget),
            "bake_budget_ms",
            "from 0 to 10000",
        ) {
            self.baker.budget_ms = budget;
        }
    }

    pub fn walker(&self) -> Walker {
        self.recipe().walker.unwrap_or_default()
    }

    pub fn set_agent_height(&mut self, height: f32) {
        if self.allows(
            (0.01..=MOST_HEIGHT).contains(&height),
            "agent_height",
            "from 0.01 to 10000",
        ) {
            self.set_walker(Walker {
                height,
                ..self.walker()
            });
        }
    }

    pub fn set_max_slope(&mut self, max_slope: f32) {
        if self.allows(
            (0.0..=90.0).contains(&max_slope),
            "max_slope",
            "from 0 to 90 degrees",
        ) {
            self.set_walker(Walker {
                max_slope,
                ..self.walker()
            });
        }
    }

    pub fn set_max_step(&mut self, max_step: f32) {
        self.set_length(
            "max_step",
            max_step,
            Walker {
                max_step,
                ..self.walker()
            },
        );
    }

    pub fn set_bake_height(&mut self, above: f32) {
        self.set_length(
            "bake_height",
            above,
            Walker {
                above,
                ..self.walker()
            },
        );
    }

    pub fn set_bake_depth(&mut self, below: f32) {
        self.set_length(
            "bake_depth",
            below,
            Walker {
                below,
                ..self.walker()
            },
        );
    }

    pub fn set_tile_map(&mut self, layer: Option<Gd<TileMapLayer>>) {
        let layer = layer.map(|layer| layer.instance_id());
        if std::mem::replace(&mut self.baker.tiles.layer, layer) != layer {
            self.recipe_changed(true);
        }
    }

    pub fn set_terrain_data_layer(&mut self, name: GString) {
        if std::mem::replace(&mut self.baker.tiles.data_layer, name.clone()) != name {
            self.recipe_changed(false);
        }
    }

    pub fn set_edge_data_layer(&mut self, name: GString) {
        if std::mem::replace(&mut self.baker.tiles.edge_data_layer, name.clone()) != name {
            self.recipe_changed(false);
        }
    }

    pub fn set_empty_tiles_solid(&mut self, is_solid: bool) {
        if std::mem::replace(&mut self.baker.tiles.is_empty_solid, is_solid) != is_solid {
            self.recipe_changed(false);
        }
    }

    pub fn set_wall_tile_maps(&mut self, layers: LayerList) {
        let layers = layers.typed();
        self.allows(
            layers.is_some(),
            "wall_tile_maps",
            "an array of TileMapLayers",
        );
        let Some(layers) = layers else { return };
        let before = std::mem::replace(&mut self.baker.tiles.wall_layers, layers.clone());
        if !(before.is_empty() && layers.is_empty()) {
            self.recipe_changed(false);
        }
    }

    pub fn set_terrain_names(&mut self, names: PackedStringArray) {
        if !require(
            "set_terrain_names",
            names.len() <= 255,
            "terrain_names",
            "at most 255 names",
        ) {
            return;
        }
        let texts: Vec<_> = names.as_slice().iter().map(GString::to_string).collect();
        (self.names.known, self.stored.terrain_names) = (number_terrains(&texts), names);
        self.marks.invalidate();
        if self.baker.tiles.has_terrain_data() || self.baker.tiles.is_empty_solid {
            self.recipe_changed(false);
        }
        self.set_terrain_costs(self.stored.terrain_costs.clone());
        self.set_opaque_terrains(self.stored.opaque_terrains.clone());
    }

    pub fn set_terrain_costs(&mut self, costs: VarDictionary) {
        let is_valid = |(key, cost): (Variant, Variant)| {
            (is_name(&key) || key.try_to::<u8>().is_ok_and(|terrain| terrain > 0))
                && number(&cost).is_some_and(|cost| cost as f32 > 0.0)
        };
        let needs = "terrain names or numbers from 1 to 255, each with a cost above 0";
        if !require(
            "set_terrain_costs",
            costs.iter_shared().all(is_valid),
            "terrain_costs",
            needs,
        ) {
            return;
        }
        let entry = |(key, cost): (Variant, Variant)| {
            let terrain = key
                .try_to()
                .ok()
                .or_else(|| self.names.find_or_warn(&key.to_string()))?;
            Some((terrain, number(&cost)? as f32))
        };
        let prices: Vec<(u8, f32)> = costs.iter_shared().filter_map(entry).collect();
        let priced = prices.iter().map(|&(terrain, _)| terrain).collect();
        let before = std::mem::replace(&mut self.stored.priced_terrains, priced);
        self.replace_costs(before, &prices);
        self.stored.terrain_costs = costs;
    }

    pub fn diagonal_mode(&mut self) -> i64 {
        let mode = self.world.grid.diagonal_mode();
        DIAGONAL_MODES
            .iter()
            .take_while(|&&other| other != mode)
            .count() as i64
    }

    pub fn set_diagonal_mode(&mut self, mode: i64) {
        if self.allows(
            (0..4).contains(&mode),
            "diagonal_mode",
            "a DIAGONAL_MODE_ constant",
        ) {
            self.world
                .grid
                .set_diagonal_mode(DIAGONAL_MODES[mode as usize]);
        }
    }

    pub fn set_searches_per_tick(&mut self, searches: i64) {
        if self.allows(
            (1..=1 << 20).contains(&searches),
            "searches_per_tick",
            "from 1 to 1048576",
        ) {
            self.world.requests.searches_per_tick = searches as usize;
        }
    }

    pub fn set_fixed_delivery_ticks(&mut self, ticks: i64) {
        if self.allows(
            (0..=600).contains(&ticks),
            "fixed_delivery_ticks",
            "from 0 to 600",
        ) {
            self.world.requests.delivery_ticks = ticks as u32;
        }
    }

    pub fn set_table_memory_mb(&mut self, megabytes: f32) {
        if self.allows(
            (0.0..=4000.0).contains(&megabytes),
            "table_memory_mb",
            "from 0 to 4000",
        ) {
            self.stored.table_memory_mb = megabytes;
            self.world
                .grid
                .set_table_memory((megabytes * 1024.0 * 1024.0).ceil() as usize);
        }
    }

    pub fn set_path_cache_size(&mut self, paths: i64) {
        if self.allows(
            (0..=65536).contains(&paths),
            "path_cache_size",
            "from 0 to 65536",
        ) {
            self.world.grid.set_cache_size(paths as usize);
        }
    }

    pub fn set_debug_draw(&mut self, is_on: bool) {
        self.drawing.is_on = is_on;
    }

    pub fn set_debug_view(&mut self, view: i64) {
        if self.allows(
            (0..4).contains(&view),
            "debug_view",
            "a DEBUG_VIEW_ constant",
        ) {
            self.drawing.view = view as usize;
        }
    }

    pub fn set_debug_radius(&mut self, radius: f32) {
        if self.allows(
            (0.0..f32::INFINITY).contains(&radius),
            "debug_radius",
            "finite and not negative",
        ) {
            self.drawing.radius = radius;
        }
    }

    pub fn set_debug_query(&mut self, query: Option<Gd<GridQuery>>) {
        self.stored.debug_query = query;
    }

    /// Those of `before` that have no new cost go back to 1.
    pub(super) fn replace_costs(
        &mut self,
        before: impl IntoIterator<Item = u8>,
        costs: &[(u8, f32)],
    ) {
        let dropped = before
            .into_iter()
            .filter(|&old| costs.iter().all(|&(new, _)| new != old));
        for (terrain, cost) in dropped
            .map(|terrain| (terrain, 1.0))
            .chain(costs.iter().copied())
        {
            reported(
                "terrain_costs",
                self.world.grid.set_terrain_cost(terrain, cost),
            );
        }
    }

    pub(super) fn allows(&self, is_valid: bool, name: &'static str, needs: &'static str) -> bool {
        require(self.class(), is_valid, name, needs)
    }

    pub(super) fn set_length(&mut self, name: &'static str, length: f32, walker: Walker) {
        if self.allows(
            (0.0..=MOST_HEIGHT).contains(&length),
            name,
            "from 0 to 10000",
        ) {
            self.set_walker(walker);
        }
    }

    fn set_walker(&mut self, walker: Walker) {
        self.change_recipe(|recipe| recipe.walker = Some(walker));
    }

    /// A baked grid then bakes again.
    fn change_recipe(&mut self, change: impl FnOnce(&mut Recipe)) {
        let before = self.recipe();
        change(&mut self.baker.upkeep.recipe);
        if self.recipe() != before {
            let lattice = |recipe: Recipe| (recipe.cell_size, recipe.shape());
            self.recipe_changed(lattice(self.recipe()) != lattice(before));
        }
    }
}
