use std::collections::{HashMap, HashSet};

use godot::classes::Engine;
use godot::prelude::*;

/// Looks up a grid's named terrains, and warns once of each name it lacks.
pub struct TerrainNames<'a> {
    pub known: &'a HashMap<String, u8>,
    pub warned_of: &'a mut HashSet<String>,
}

impl TerrainNames<'_> {
    pub fn find_or_warn(&mut self, name: &str) -> Option<u8> {
        let terrain = self.known.get(name).copied();
        // The editor would warn of every letter typed.
        if terrain.is_none()
            && !Engine::singleton().is_editor_hint()
            && self.warned_of.insert(name.to_owned())
        {
            godot_warn!(
                "Gridwalk: no terrain is named \"{name}\". Add it to the grid's terrain_names."
            );
        }
        terrain
    }
}
