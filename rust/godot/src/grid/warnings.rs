//! What is wrong with a grid's set-up, each with its fix.

use godot::prelude::*;
use gridwalk::bake::folded;
use gridwalk::data::Summary;

use super::baking::Misfit;
use super::{AStarGrid, AStarGridNode2D, GridNode};
use crate::bake::{DEFAULT_DATA_LAYER, GridData, fingerprint_in};
use crate::space::Space;

const NO_MASK: &str = "Collision Mask is empty, so nothing is baked. Tick the physics layers that the level's colliders are on.";
const NO_COLLIDER: &str = "Collision Mask matches no static collider. Tick the physics layers that the level is on, or give the level colliders: static bodies, tiles with collision, or CSG shapes with Use Collision.";
const NO_WALL: &str = "No wall was baked. Tick the physics layers of the tiles and bodies in Collision Mask, or add the layers whose tiles are walls to Wall Tile Maps, or give wall tiles the terrain -1. If the level has no walls, empty Collision Mask.";
const PART_OUTSIDE: &str = "Part of the level lies outside Region, and has no cells. Press Fit to Level, turn on Fit on Bake or call fit_to_level().";
const LEVEL_ELSEWHERE: &str = "The level's colliders are all outside the grid. Press Fit to Level, turn on Fit on Bake, or move the grid to them.";
const NO_FLOOR: &str = "No floor was found. A floor must be within Bake Height and Bake Depth of this node, no steeper than Max Slope, and have Agent Height of room above it. Press Fit to Level, or change those.";
const ALL_BLOCKED: &str = "Every cell is blocked. In 2D each collider is a wall: take the ground's physics layer out of Collision Mask, or lower Cell Size. If Region was fitted to a lone wall, set it by hand, or set Tile Map to the floor's layer.";
const OUT_OF_DATE: &str = "The saved Data is out of date: the level or the bake settings have changed, and the game would not match this preview. Press Bake, or Clear to bake when the game starts.";
const WHOLE_CELLS: &str = "The saved Data has no exact walls, so bodies miss gaps that they fit through. Press Bake to add them, or turn off Exact Walls.";

/// Why the last bake found no level, or no wall in a 2D one.
fn emptiness<G: GridNode>(grid: &G) -> Option<&'static str> {
    let (state, node) = (grid.state(), grid.to_gd().upcast::<Node>());
    let baked = state.baking.info();
    let count = |what: &str| baked.get(what)?.try_to::<u32>().ok().map(u64::from);
    let has_mask = node.get("collision_mask").booleanize();
    let has_tiles = state.baking.tiles.layer().is_some();
    // A 2D level can do without colliders.
    let is_painted = G::Space::IS_2D && state.grid.edits().iter().next().is_some();
    let is_elsewhere = match state.drawing.level {
        Some(level) => !level.region.is_empty(),
        None => state.baking.has_colliders_outside,
    };
    match (count("colliders")?, count("floors")?) {
        (0, _) if !has_tiles && !is_painted => Some(match (has_mask, is_elsewhere) {
            (false, _) => NO_MASK,
            (true, true) => LEVEL_ELSEWHERE,
            (true, false) if G::Space::IS_2D && holds(&node, &["TileMapLayer"]) => NO_WALL,
            (true, false) => NO_COLLIDER,
        }),
        (_, 0) if G::Space::IS_2D => Some(ALL_BLOCKED),
        (_, 0) => Some(NO_FLOOR),
        (_, open) => {
            let is_all_open = has_tiles && open == state.grid.region().area();
            (is_all_open && has_mask && !is_painted).then_some(NO_WALL)
        }
    }
}

/// Whether the scene that `grid` is part of has a node of one of `classes`.
fn holds(grid: &Gd<Node>, classes: &[&str]) -> bool {
    let scene = grid.get_owner().or_else(|| grid.get_parent());
    let scene = scene.unwrap_or_else(|| grid.clone());
    classes.iter().any(|&class| {
        let below = scene.find_children_ex("*").type_(class).owned(false);
        scene.is_class(class) || !below.done().is_empty()
    })
}

/// Most tile sets have no terrains, so only a name that somebody typed is missed.
fn missing_data_layer<G: GridNode>(grid: &G) -> Option<String> {
    let tiles = &grid.state().baking.tiles;
    let name = &tiles.data_layer;
    let is_typed = !["", DEFAULT_DATA_LAYER].contains(&folded(&name.to_string()).as_str());
    (is_typed && tiles.layer().is_some() && !tiles.has_terrain_data()).then(|| {
        format!("No tile set has a custom data layer named \"{name}\". Add one, or correct Terrain Data Layer.")
    })
}

fn is_partly_outside<G: GridNode>(grid: &G, emptiness: Option<&str>) -> bool {
    let state = grid.state();
    state.baking.follows_colliders()
        && !state.baking.fits_on_bake
        && emptiness != Some(LEVEL_ELSEWHERE)
        && state.leaves_level_out()
}

/// A running game has no warning triangles, so it prints what is likely a mistake after a bake.
/// No borrow may be held, since this reads the node's properties.
pub fn print_mistakes<G: GridNode>(grid: &mut Gd<G>) {
    if godot::classes::Engine::singleton().is_editor_hint() {
        return;
    }
    let mistakes = likely_mistakes(&*grid.bind());
    for mistake in mistakes {
        grid.bind_mut().placed().baking.warn_once(mistake);
    }
}

fn likely_mistakes<G: GridNode>(grid: &G) -> Vec<String> {
    let node = grid.to_gd().upcast::<Node>();
    let emptiness = emptiness(grid);
    let is_mistake = |&warning: &&str| match warning {
        NO_WALL | LEVEL_ELSEWHERE => true,
        // With nothing that could be baked, the level is an open field or is yet to be built.
        NO_COLLIDER if G::Space::IS_2D => holds(&node, &["StaticBody2D", "TileMap"]),
        NO_COLLIDER => holds(
            &node,
            &["StaticBody3D", "CSGShape3D", "GridMap", "MeshInstance3D"],
        ),
        _ => false,
    };
    // A region that somebody chose may well be one part of a world.
    let is_outside = grid.has_default_region() && is_partly_outside(grid, emptiness);
    let misfit = grid.state().baking.misfit;
    let plain = emptiness.filter(is_mistake).into_iter();
    let plain = plain.chain(is_outside.then_some(PART_OUTSIDE));
    plain
        .map(String::from)
        .chain(misfit.map(|misfit| misfit.to_string()))
        .chain(missing_data_layer(grid))
        .collect()
}

fn warnings<G: GridNode>(grid: &G, data: Option<&Gd<GridData>>) -> Vec<String> {
    let state = grid.state();
    let (baked, level) = (state.baking.info(), state.drawing.level);
    let emptiness = emptiness(grid);
    let mut warnings = Vec::from_iter(state.tile_warning());
    warnings.extend(emptiness);
    warnings.extend(is_partly_outside(grid, emptiness).then_some(PART_OUTSIDE));
    // Having no level is told of above.
    let misfit = state.baking.misfit;
    let too_large = misfit.filter(|misfit| matches!(misfit, Misfit::TooLarge(_)));
    let summary = data.and_then(|data| Summary::of(data.bind().bytes.as_slice()).ok());
    let saved = summary.and_then(|summary| summary.origin?.fingerprint);
    let current = level
        .map(|level| level.fingerprint)
        .or(fingerprint_in(&baked));
    if saved
        .zip(current)
        .is_some_and(|(saved, current)| saved != current)
    {
        warnings.push(OUT_OF_DATE);
    } else if saved.is_some()
        && summary.is_some_and(|summary| !summary.has_exact_walls)
        && state.baking.wants_exact_walls()
    {
        warnings.push(WHOLE_CELLS);
    }
    let bad_query = grid.drawn_query().err();
    let bad_query =
        bad_query.map(|error| format!("Debug Query or Debug Radius is ignored: {error}."));
    warnings
        .into_iter()
        .map(String::from)
        .chain(too_large.map(|misfit| misfit.to_string()))
        .chain(missing_data_layer(grid))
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
