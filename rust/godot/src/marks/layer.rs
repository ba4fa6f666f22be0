//! One grid's copy of the marks.

use std::collections::BTreeSet;

use gridwalk::bake::{Mark, Overlay, Settings};
use gridwalk::follow::Join;
use gridwalk::grid::{Effect, Grid, Rect, SOLID};

use super::entry::{Look, MarkEntry};
use super::list::Marks;
use crate::terrains::TerrainNames;

#[derive(Default)]
pub struct MarkLayer {
    overlay: Overlay,
    keys: BTreeSet<u64>,
    /// The list that they came from, and its revision.
    seen: (u64, u64),
    laid_with: Option<Settings>,
    storey: u8,
}

impl MarkLayer {
    /// Has the next update lay every mark again.
    pub fn invalidate(&mut self) {
        self.laid_with = None;
    }

    pub fn storey(&self) -> u8 {
        self.storey
    }

    pub fn set_storey(&mut self, storey: u8) {
        self.storey = storey;
        self.invalidate();
    }

    /// Brings `grid` up to date. Returns the cells that must be baked again.
    pub fn update(
        &mut self,
        grid: &mut Grid,
        settings: &Settings,
        marks: &mut Marks,
        names: &mut TerrainNames,
    ) -> Vec<Rect> {
        // Marks that have moved with the grid hear of that only at the end of the frame.
        if self
            .laid_with
            .is_some_and(|laid| laid.frame != settings.frame)
        {
            marks.touch_all();
        }
        marks.read_touched();
        let (list, revision) = std::mem::replace(&mut self.seen, (marks.id, marks.revision));
        let seen = if list == marks.id { revision } else { 0 };
        let is_current = self.laid_with.replace(*settings) == Some(*settings) && list == marks.id;
        if is_current && seen == marks.revision {
            return Vec::new();
        }
        let changed = is_current.then(|| marks.changed_since(seen)).flatten();
        let all = || marks.entries.keys().chain(&self.keys).copied().collect();
        for key in changed.unwrap_or_else(all) {
            if let Some(entry) = marks.entries.get(&key) {
                self.keys.insert(key);
                self.overlay.set(
                    grid,
                    settings,
                    key,
                    mark(entry, self.storey, names).as_ref(),
                );
            } else if self.keys.remove(&key) {
                self.overlay.set(grid, settings, key, None);
            }
        }
        marks
            .handovers_since(seen)
            .map(|colliders| settings.affected_by(colliders))
            .collect()
    }
}

fn mark(entry: &MarkEntry, storey: u8, names: &mut TerrainNames) -> Option<Mark> {
    match &entry.look {
        Look::Nothing => None,
        Look::Link(Join { link, storeys }) => {
            (storeys[0] & storeys[1] & 1 << storey != 0).then_some(Mark::Link(*link))
        }
        Look::Shapes { storeys, .. } if storeys & 1 << storey == 0 => None,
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
