//! What is wrong with a grid's set-up, each with its fix.

use godot::prelude::*;
use gridwalk::data::Summary;

use super::{AStarGrid, AStarGridNode2D, GridNode};
use crate::bake::{GridData, fingerprint_in};
use crate::space::Space;

const NO_MASK: &str = "Collision Mask is empty, so nothing is baked. Tick the physics layers that the level's colliders are on.";
const NO_COLLIDER: &str = "Collision Mask matches no static collider. Tick the physics layers that the level is on, or give the level colliders: static bodies, tiles with collision, or CSG shapes with Use Collision.";
const LEVEL_ELSEWHERE: &str =
    "The level's colliders are all outside the grid. Press Fit to Level, or move the grid to them.";
const NO_FLOOR: &str = "No floor was found. A floor must be within Bake Height and Bake Depth of this node, no steeper than Max Slope, and have Agent Height of room above it. Press Fit to Level, or change those.";
const ALL_BLOCKED: &str = "Every cell is blocked. In 2D each collider is a wall: take the ground's physics layer out of Collision Mask, or lower Cell Size.";
const OUT_OF_DATE: &str = "The saved Data is out of date: the level or the bake settings have changed, and the game would not match this preview. Press Bake, or Clear to bake when the game starts.";

fn warnings<G: GridNode>(grid: &G, data: Option<&Gd<GridData>>) -> Vec<String> {
    let (state, node) = (grid.state(), grid.to_gd().upcast::<Node>());
    let baked = state.baking.info();
    let found_no = |what: &str| baked.get(what).is_some_and(|count| count == 0.to_variant());
    let level = state.drawing.level;
    // A 2D level can do without colliders.
    let has_other_walls = G::Space::IS_2D
        && (node.get("tile_map").booleanize() || state.grid.edits().iter().next().is_some());

    let mut warnings = Vec::from_iter(state.tile_warning());
    if found_no("colliders") && !has_other_walls {
        warnings.push(match level {
            _ if !node.get("collision_mask").booleanize() => NO_MASK,
            Some(level) if !level.region.is_empty() => LEVEL_ELSEWHERE,
            _ => NO_COLLIDER,
        });
    } else if found_no("floors") {
        warnings.push(if G::Space::IS_2D {
            ALL_BLOCKED
        } else {
            NO_FLOOR
        });
    }
    let saved = data.and_then(|data| {
        Summary::of(data.bind().bytes.as_slice())
            .ok()?
            .origin?
            .fingerprint
    });
    let current = level
        .map(|level| level.fingerprint)
        .or(fingerprint_in(&baked));
    if saved
        .zip(current)
        .is_some_and(|(saved, current)| saved != current)
    {
        warnings.push(OUT_OF_DATE);
    }
    let bad_query = grid.drawn_query().err();
    let bad_query =
        bad_query.map(|error| format!("Debug Query or Debug Radius is ignored: {error}."));
    warnings
        .into_iter()
        .map(String::from)
        .chain(bad_query)
        .collect()
}

macro_rules! warning_methods {
    ($Class:ident) => {
        #[godot_api(secondary)]
        impl $Class {
            /// What is wrong with the set-up, and how to fix it: the warnings that the editor shows.
            #[func]
            pub(super) fn get_setup_warnings(&self) -> PackedStringArray {
                warnings(self, self.data.as_ref())
                    .iter()
                    .map(GString::from)
                    .collect()
            }
        }
    };
}

warning_methods!(AStarGrid);
warning_methods!(AStarGridNode2D);
