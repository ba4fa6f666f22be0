//! What is wrong with a follower's set-up, each with its fix.

use godot::classes::physics_server_3d::BodyAxis;
use godot::classes::{AnimationTree, Engine, InputMap, ProjectSettings};
use godot::prelude::*;

use super::body::{Body, BodyKind};
use super::follower::Follower;
use super::options::{DRIVE_CELLS, DRIVE_PHYSICS, SOURCE_GRID};
use super::steering::SteerInput;

impl Follower {
    pub fn warnings(&self) -> PackedStringArray {
        let Some(node) = self.node() else {
            return PackedStringArray::new();
        };
        let body_class = if self.is_2d { "2D" } else { "3D" };
        let mut warnings = Vec::new();
        match Body::parent_of(&node, self.is_2d) {
            Some(body) => warnings.extend(self.body_warning(&body).map(String::from)),
            None => warnings.push(format!(
                "There is no body to move. Make this node a direct child of a CharacterBody{body_class}, or of another Node{body_class} that does not hold the grid."
            )),
        }
        let options = self.options.borrow();
        if options.chase_range > 0.0 && options.chase_min_range >= options.chase_range {
            warnings.push("Chase Min Range is not below Chase Range, so the body will stop further away than Chase Range. Lower it.".into());
        }
        let has_track = |tree: Gd<AnimationTree>| !tree.get_root_motion_track().is_empty();
        if options.animation_root_motion && !options.animation_tree.get().is_some_and(has_track) {
            warnings.push("Root Motion is on, but there is none. Assign an Animation Tree, and set its Root Motion Track.".into());
        }
        let is_piece = options.drive_mode == DRIVE_CELLS;
        if is_piece && options.path_source != SOURCE_GRID {
            warnings.push("Drive Mode Cells needs the grid's paths, so the body moves as in Drive Mode Grid. Set Path Source to Grid.".into());
        }
        if options.reserve_cells && !is_piece {
            warnings.push("Reserve Cells has no effect. Set Drive Mode to Cells.".into());
        }
        drop(options);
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

    fn body_warning(&self, body: &Body) -> Option<&'static str> {
        const FROZEN: &str = "A frozen rigid body ignores its velocity. Turn off its Freeze, or set Drive Mode to Grid.";
        const TIPS_OVER: &str = "The rigid body can tip over. Turn on its Lock Rotation, or lock its angular X and Z axes.";
        (self.options.borrow().drive_mode == DRIVE_PHYSICS).then_some(())?;
        match &body.kind {
            BodyKind::Rigid2D(body) => body.is_freeze_enabled().then_some(FROZEN),
            BodyKind::Rigid3D(body) if body.is_freeze_enabled() => Some(FROZEN),
            BodyKind::Rigid3D(body) => {
                let is_locked = body.get_axis_lock(BodyAxis::ANGULAR_X)
                    && body.get_axis_lock(BodyAxis::ANGULAR_Z);
                (!is_locked && !body.is_lock_rotation_enabled()).then_some(TIPS_OVER)
            }
            _ => None,
        }
    }

    fn grid_warning(&self, node: &Gd<Node>) -> Option<String> {
        let (class, scene) = (grid_class(self.is_2d), scene_of(node)?);
        let (grids, storey) = (nodes_in_scene(node, class)?, self.options.borrow().storey);
        let found = || {
            grids
                .iter()
                .find(|grid| grid.get("storey") == storey.to_variant())
                .cloned()
        };
        if !grids.is_empty() && self.chosen_grid().is_none() && found().is_none() {
            return Some(format!(
                "No grid is on storey {storey}. Set Storey to that of the grid which the body stands on."
            ));
        }
        let Some(grid) = self.options.borrow().grid.get::<Node>().or_else(found) else {
            // A character's own scene gets its grid from the level that it is put in.
            return (Some(&scene) != node.get_parent().as_ref()).then(|| {
                format!("There is no grid to search. Add an {class} to the scene, or choose another Path Source.")
            });
        };
        (self.options.borrow().drive_mode != DRIVE_CELLS).then_some(())?;
        if has_hexagons(&grid) {
            return self.steering.borrow().has_input().then(|| {
                "On hexagons the stick is not led round walls. Set Drive Mode to Cells to step with it.".into()
            });
        }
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

pub fn has_hexagons(grid: &Gd<Node>) -> bool {
    grid.get("cell_shape").booleanize()
}

pub fn grid_class(is_2d: bool) -> &'static str {
    if is_2d {
        "AStarGridNode2D"
    } else {
        "AStarGrid"
    }
}

/// The root of the edited scene, or of the game. `None` outside the tree.
fn scene_of(node: &Gd<Node>) -> Option<Gd<Node>> {
    let tree = node.is_inside_tree().then(|| node.get_tree())?;
    match Engine::singleton().is_editor_hint() {
        true => tree.get_edited_scene_root(),
        false => Some(tree.get_root()?.upcast()),
    }
}

/// Those of `class` in the scene that `node` is in.
pub fn nodes_in_scene(node: &Gd<Node>, class: &str) -> Option<Vec<Gd<Node>>> {
    let scene = scene_of(node)?;
    let below = scene.find_children_ex("*").type_(class).owned(false).done();
    Some(Vec::from_iter(
        scene
            .is_class(class)
            .then_some(scene)
            .into_iter()
            .chain(below.iter_shared()),
    ))
}
