//! The `terrain_names` and `terrain_costs` properties.

use godot::prelude::*;
use gridwalk::bake::number_terrains;

use crate::bake::TerrainNames;
use crate::grid::{GridNode, GridState};
use crate::refuse::{reported, require};

fn number(value: &Variant) -> Option<f64> {
    let whole = || value.try_to::<i64>().ok().map(|whole| whole as f64);
    value.try_to().ok().or_else(whole)
}

fn is_name(key: &Variant) -> bool {
    [VariantType::STRING, VariantType::STRING_NAME].contains(&key.get_type())
}

impl<G: GridNode> GridState<G> {
    /// Returns whether the names were valid.
    pub(in crate::grid) fn name_terrains(&mut self, names: &PackedStringArray) -> bool {
        if !require(
            "set_terrain_names",
            names.len() <= 255,
            "terrain_names",
            "at most 255 names",
        ) {
            return false;
        }
        let names: Vec<_> = names.as_slice().iter().map(GString::to_string).collect();
        self.terrain_names = number_terrains(&names);
        self.baking.marks.invalidate();
        if self.baking.tiles.has_terrain_data() || self.baking.tiles.is_empty_solid {
            self.recipe_changed(false);
        }
        true
    }

    /// Returns whether the costs were valid.
    pub(in crate::grid) fn price_terrains(&mut self, costs: &VarDictionary) -> bool {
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
            return false;
        }
        let mut names = TerrainNames {
            known: &self.terrain_names,
            warned_of: &mut self.baking.warned_of,
        };
        let entry = |(key, cost): (Variant, Variant)| {
            let terrain = key
                .try_to()
                .ok()
                .or_else(|| names.find_or_warn(&key.to_string()))?;
            Some((terrain, number(&cost)? as f32))
        };
        let costs: Vec<(u8, f32)> = costs.iter_shared().filter_map(entry).collect();
        let priced = costs.iter().map(|&(terrain, _)| terrain).collect();
        let before = std::mem::replace(&mut self.baking.priced_terrains, priced);
        self.replace_costs(before, &costs);
        true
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
            reported("terrain_costs", self.grid.set_terrain_cost(terrain, cost));
        }
    }
}
