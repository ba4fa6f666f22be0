//! What is wrong with a crowd's set-up, each with its fix.

use godot::prelude::*;
use gridwalk::grid::MAX_RADIUS;

use super::Crowd;
use super::drawing::multimesh_of;
use crate::follow::{grid_class, has_hexagons, nodes_in_scene};

impl Crowd {
    pub fn warnings(&self) -> PackedStringArray {
        let Some(node) = self.spatial().map(|node| node.to_node()) else {
            return PackedStringArray::new();
        };
        let all = [self.multimesh_warning(&node), self.grid_warning(&node)];
        all.iter().flatten().map(GString::from).collect()
    }

    fn multimesh_warning(&self, node: &Gd<Node>) -> Option<String> {
        let Some(own) = multimesh_of(node.clone()).filter(|own| own.get_mesh().is_some()) else {
            return Some("The agents will not be drawn. Give Multimesh a new MultiMesh, and that a Mesh. The crowd sets the rest.".into());
        };
        let shares =
            |other: &Gd<Node>| other != node && multimesh_of(other.clone()).as_ref() == Some(&own);
        let other = nodes_in_scene(node, self.class())?
            .into_iter()
            .find(shares)?;
        Some(format!(
            "\"{}\" fills the same MultiMesh. Choose Make Unique on one of them.",
            other.get_name()
        ))
    }

    fn grid_warning(&self, node: &Gd<Node>) -> Option<String> {
        let (options, class) = (self.options.borrow(), grid_class(self.is_2d));
        let grids = nodes_in_scene(node, class)?;
        let Some(grid) = options.grid.get::<Node>().or(grids.first().cloned()) else {
            // A crowd's own scene gets its grid from the level that it is put in.
            let is_root = node.get_tree().get_edited_scene_root().as_ref() == Some(node);
            return (!is_root)
                .then(|| format!("There is no grid to walk on. Add an {class} to the scene."));
        };
        if has_hexagons(&grid) {
            return Some(format!(
                "The agents will not move on hexagons. Set the Cell Shape of \"{}\" to Square, or use followers.",
                grid.get_name()
            ));
        }
        let cell_size = grid.get("cell_size").try_to::<f32>().ok()?;
        (options.radius > MAX_RADIUS * cell_size).then(|| {
            format!("Radius is over {MAX_RADIUS} cells, so the agents will not move. Lower it, or raise the Cell Size of \"{}\".", grid.get_name())
        })
    }
}
