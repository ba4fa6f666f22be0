//! One grid's copy of the marks.

use std::collections::BTreeSet;

use godot::prelude::*;
use gridwalk::bake::{Mark, Overlay, Settings};
use gridwalk::grid::{Effect, Grid, Rect, SOLID};

use super::registry::{self, Entry, Look};
use crate::bake::TerrainNames;

#[derive(Default)]
pub struct MarkLayer {
    overlay: Overlay,
    keys: BTreeSet<u64>,
    revision: u64,
    /// What the marks were laid with.
    laid_with: Option<(Settings, Rid)>,
}

impl MarkLayer {
    /// Has the next update lay every mark again.
    pub fn invalidate(&mut self) {
        self.laid_with = None;
    }

    /// Brings `grid` up to date. Returns the cells that must be baked again.
    pub fn update(
        &mut self,
        grid: &mut Grid,
        settings: &Settings,
        space: Rid,
        names: &mut TerrainNames,
        is_tick: bool,
    ) -> Vec<Rect> {
        registry::current(is_tick, |registry| {
            let with = Some((*settings, space));
            let is_same_grid = std::mem::replace(&mut self.laid_with, with) == with;
            let seen = std::mem::replace(&mut self.revision, registry.revision);
            if is_same_grid && seen == registry.revision {
                return Vec::new();
            }
            let changed = registry.changed_since(seen).filter(|_| is_same_grid);
            let all = || registry.entries.keys().chain(&self.keys).copied().collect();
            for key in changed.unwrap_or_else(all) {
                let entry = registry
                    .entries
                    .get(&key)
                    .filter(|entry| entry.space == space);
                if let Some(entry) = entry {
                    self.keys.insert(key);
                    self.overlay
                        .set(grid, settings, key, mark(entry, names).as_ref());
                } else if self.keys.remove(&key) {
                    self.overlay.set(grid, settings, key, None);
                }
            }

            registry
                .handovers_since(seen)
                .filter(|handover| handover.space == space)
                .map(|handover| settings.affected_by(&handover.colliders))
                .collect()
        })
    }
}

fn mark(entry: &Entry, names: &mut TerrainNames) -> Option<Mark> {
    match &entry.look {
        Look::Nothing => None,
        Look::Link(link) => Some(Mark::Link(*link)),
        Look::Shapes {
            effect,
            terrain_name,
            ..
        } => {
            let mut effect = *effect;
            if let Effect::Area { terrain, .. } = &mut effect
                && *terrain != SOLID
                && !terrain_name.is_empty()
            {
                *terrain = names.find_or_warn(&terrain_name.to_string())?;
            }
            Some(Mark::Shapes(entry.colliders.clone(), effect))
        }
    }
}
