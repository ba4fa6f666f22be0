//! A grid's names for its terrains, and the warnings that it prints only once.

use std::collections::{HashMap, HashSet};

use godot::classes::Engine;
use godot::prelude::*;
use gridwalk::bake::find_terrain;

#[derive(Default)]
pub struct TerrainNames {
    /// Which queries, areas and tiles may use in place of numbers.
    pub known: HashMap<String, u8>,
    warned_of: HashSet<String>,
}

impl TerrainNames {
    pub fn find_or_warn(&mut self, name: &str) -> Option<u8> {
        let terrain = find_terrain(&self.known, name);
        if terrain.is_none() {
            self.warn_once(format!(
                "no terrain is named \"{name}\". Add it to the grid's terrain_names."
            ));
        }
        terrain
    }

    /// Only in a running game: the editor would warn of every letter typed.
    pub fn warn_once(&mut self, warning: String) {
        if !Engine::singleton().is_editor_hint() && self.warned_of.insert(warning.clone()) {
            godot_warn!("Gridwalk: {warning}");
        }
    }
}
