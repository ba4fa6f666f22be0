use std::collections::{HashMap, HashSet};

use godot::classes::Engine;
use godot::prelude::*;
use gridwalk::bake::find_terrain;

/// Looks up a grid's named terrains, and warns once of each that it cannot understand.
pub struct TerrainNames<'a> {
    pub known: &'a HashMap<String, u8>,
    pub warned_of: &'a mut HashSet<String>,
}

impl TerrainNames<'_> {
    pub fn find_or_warn(&mut self, name: &str) -> Option<u8> {
        let terrain = find_terrain(self.known, name);
        if terrain.is_none() {
            self.warn_once(format!(
                "no terrain is named \"{name}\". Add it to the grid's terrain_names."
            ));
        }
        terrain
    }

    pub fn warn_once(&mut self, warning: String) {
        warn_once(self.warned_of, warning);
    }
}

/// Only in a running game: the editor would warn of every letter typed.
pub fn warn_once(warned_of: &mut HashSet<String>, warning: String) {
    if !Engine::singleton().is_editor_hint() && warned_of.insert(warning.clone()) {
        godot_warn!("Gridwalk: {warning}");
    }
}
