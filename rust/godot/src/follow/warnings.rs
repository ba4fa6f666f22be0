//! What is wrong with a follower's set-up, each with its fix.

use godot::classes::{Engine, InputMap, ProjectSettings};
use godot::prelude::*;

use super::body::Body;
use super::follower::Follower;
use super::options::SOURCE_GRID;
use super::steering::SteerInput;

impl Follower {
    pub fn warnings(&self) -> PackedStringArray {
        let Some(node) = self.node() else {
            return PackedStringArray::new();
        };
        let body_class = if self.is_2d {
            "CharacterBody2D"
        } else {
            "CharacterBody3D"
        };
        let mut warnings = Vec::new();
        if Body::parent_of(&node, self.is_2d).is_none() {
            warnings.push(format!(
                "There is no body to move. Make this node a direct child of a {body_class}."
            ));
        }
        if self.options.borrow().path_source == SOURCE_GRID {
            warnings.extend(self.grid_warning(&node));
        }
        warnings.extend(SteerInput::warning(&self.steering).map(String::from));
        // The editor's own input map does not hold the project's actions.
        let is_known = |action: &StringName| {
            action.is_empty()
                || InputMap::singleton().has_action(action)
                || ProjectSettings::singleton().has_setting(&format!("input/{action}"))
        };
        for action in self
            .steering
            .borrow()
            .actions()
            .into_iter()
            .filter(|action| !is_known(action))
        {
            warnings.push(format!(
                "The input action \"{action}\" does not exist. Add it in Project Settings > Input Map, or clear the property."
            ));
        }
        warnings.iter().map(GString::from).collect()
    }

    fn grid_warning(&self, node: &Gd<Node>) -> Option<String> {
        let class = if self.is_2d {
            "AStarGridNode2D"
        } else {
            "AStarGrid"
        };
        let tree = node.is_inside_tree().then(|| node.get_tree())?;
        let scene = match Engine::singleton().is_editor_hint() {
            true => tree.get_edited_scene_root()?,
            false => tree.get_root()?.upcast(),
        };
        let found = || match scene.is_class(class) {
            true => Some(scene.clone()),
            false => scene
                .find_children_ex("*")
                .type_(class)
                .owned(false)
                .done()
                .front(),
        };
        let Some(grid) = self.options.borrow().grid.get::<Node>().or_else(found) else {
            // A character's own scene gets its grid from the level that it is put in.
            return (Some(&scene) != node.get_parent().as_ref()).then(|| {
                format!("There is no grid to search. Add an {class} to the scene, or choose another Path Source.")
            });
        };
        // Cells in 2D are often whole tiles, which fit their walls exactly.
        let coarsest = self.measure().radius * if self.is_2d { 8.0 } else { 4.0 };
        let cell_size = grid.get("cell_size").try_to::<f32>().ok()?;
        (cell_size > coarsest * 1.001 && !grid.get("exact_walls").booleanize()).then(|| {
            format!(
                "The grid's cells are too coarse for this body, so it may miss gaps that it fits through. \
                 Turn on Exact Walls on \"{}\", or lower its Cell Size from {cell_size} to {coarsest:.2} or less.",
                grid.get_name()
            )
        })
    }
}
