//! What is wrong with a grid's set-up, each with its fix.

use godot::classes::Engine;
use godot::prelude::*;
use gridwalk::bake::{Misfit, folded, leaves_out};
use gridwalk::data::Summary;

use super::state::GridState;
use crate::bake::{DEFAULT_DATA_LAYER, describe_misfit};

const NO_MASK: &str = "Collision Mask is empty, so nothing is baked. Tick the physics layers that the level's colliders are on.";
const NO_COLLIDER: &str = "Collision Mask matches no static collider. Tick the physics layers that the level is on, or give the level colliders: static bodies, tiles with collision, or CSG shapes with Use Collision.";
const NO_WALL: &str = "No wall was baked. Tick the physics layers of the tiles and bodies in Collision Mask, or add the layers whose tiles are walls to Wall Tile Maps, or give wall tiles the terrain -1. If the level has no walls, empty Collision Mask.";
const PART_OUTSIDE: &str = "Part of the level lies outside Region, and has no cells. Press Fit to Level, turn on Fit on Bake or call fit_to_level().";
const LEVEL_ELSEWHERE: &str = "The level's colliders are all outside the grid. Press Fit to Level, turn on Fit on Bake, or move the grid to them.";
const UNDER_TARGET: &str = "The grid is its Follow Target or lies under it, so its cells move with the target and not with the level. Put the grid in the level.";
const NO_JUMPS: &str = "Hexagons have one level floor, so no links are generated. Set the Jumps to 0, or Cell Shape to Square.";
const NO_BOARD: &str = "No floor was found. Hexagons lie level with this node: move it to within Max Step of the floor's top.";
const NO_FLOOR: &str = "No floor was found. A floor must be within Bake Height and Bake Depth of this node, no steeper than Max Slope, and have Agent Height of room above it. Press Fit to Level, or change those.";
const ALL_BLOCKED: &str = "Every cell is blocked. In 2D each collider is a wall: take the ground's physics layer out of Collision Mask, or lower Cell Size. If Region was fitted to a lone wall, set it by hand, or set Tile Map to the floor's layer.";
const OUT_OF_DATE: &str = "The saved Data is out of date: the level or the bake settings have changed, and the game would not match this preview. Press Bake, or Clear to bake when the game starts.";
const WHOLE_CELLS: &str = "The saved Data has no exact walls, so bodies miss gaps that they fit through. Press Bake to add them, or turn off Exact Walls.";

impl GridState {
    /// What the editor shows beside the node.
    pub fn warnings(&self) -> PackedStringArray {
        let emptiness = self.emptiness();
        let plain = [
            self.baker.tiles.mismatch(),
            self.has_jumps_on_hexagons().then_some(NO_JUMPS),
            emptiness,
            self.is_partly_outside(emptiness).then_some(PART_OUTSIDE),
            self.stale_data(),
            self.is_under_target().then_some(UNDER_TARGET),
        ];
        // Having no level is told of above.
        let too_large = self
            .baker
            .upkeep
            .misfit
            .filter(|misfit| matches!(misfit, Misfit::TooLarge(_)));
        let bad_query = self.drawn_query().err();
        let warnings = (plain.into_iter().flatten().map(String::from))
            .chain(too_large.map(describe_misfit))
            .chain(self.missing_data_layer())
            .chain(self.jump_warnings())
            .chain(
                bad_query.map(|error| format!("Debug Query or Debug Radius is ignored: {error}.")),
            );
        warnings.map(|warning| GString::from(&warning)).collect()
    }

    /// A running game has no warning triangles, so it prints what is likely a mistake after a bake.
    pub(super) fn print_mistakes(&mut self) {
        if Engine::singleton().is_editor_hint() {
            return;
        }
        if let Some(mismatch) = self.baker.tiles.mismatch() {
            godot_warn!("Gridwalk: {mismatch}");
        }
        let emptiness = self.emptiness();
        let is_mistake = |&warning: &&str| match warning {
            NO_WALL | LEVEL_ELSEWHERE | NO_BOARD => true,
            // With nothing that could be baked, the level is an open field or is yet to be built.
            NO_COLLIDER if self.is_2d => self.scene_holds(&["StaticBody2D", "TileMap"]),
            NO_COLLIDER => {
                self.scene_holds(&["StaticBody3D", "CSGShape3D", "GridMap", "MeshInstance3D"])
            }
            _ => false,
        };
        // A region that somebody chose may well be one part of a world.
        let is_outside = self.recipe().region == Self::default_region(self.is_2d)
            && self.is_partly_outside(emptiness);
        let plain = [
            emptiness.filter(is_mistake),
            is_outside.then_some(PART_OUTSIDE),
            self.has_jumps_on_hexagons().then_some(NO_JUMPS),
            self.is_under_target().then_some(UNDER_TARGET),
        ];
        let mistakes = (plain.into_iter().flatten().map(String::from))
            .chain(self.baker.upkeep.misfit.map(describe_misfit))
            .chain(self.missing_data_layer());
        mistakes.for_each(|mistake| self.names.warn_once(mistake));
    }

    /// Why the last bake found no level, or no wall in a 2D one.
    fn emptiness(&self) -> Option<&'static str> {
        let baked = self
            .baker
            .upkeep
            .origin()
            .filter(|origin| origin.fingerprint.is_some())?;
        let (has_mask, has_tiles) = (self.recipe().mask != 0, self.baker.tiles.layer().is_some());
        // A 2D level can do without colliders.
        let grid = &self.world.grid;
        let is_painted =
            self.is_2d && !(grid.ground().edges().is_empty() && grid.edits().is_empty());
        let is_elsewhere = match self.drawing.level {
            Some(level) => !level.region.is_empty(),
            None => self.baker.upkeep.has_colliders_outside,
        };
        match (baked.colliders, baked.floors) {
            (0, _) if has_mask && self.is_streamed() => None,
            (0, _) if !has_tiles && !is_painted => Some(match (has_mask, is_elsewhere) {
                (false, _) => NO_MASK,
                (true, true) => LEVEL_ELSEWHERE,
                (true, false) if self.is_2d && self.scene_holds(&["TileMapLayer"]) => NO_WALL,
                (true, false) => NO_COLLIDER,
            }),
            (_, 0) if self.is_2d => Some(ALL_BLOCKED),
            (_, 0) if self.recipe().has_hexagons => Some(NO_BOARD),
            (_, 0) => Some(NO_FLOOR),
            (_, open) => {
                let is_all_open = has_tiles && u64::from(open) == self.world.grid.region().area();
                (is_all_open && has_mask && !is_painted).then_some(NO_WALL)
            }
        }
    }

    /// Whether the scene that the grid is part of has a node of one of `classes`.
    fn scene_holds(&self, classes: &[&str]) -> bool {
        let Some(grid) = self.node().map(|node| node.to_node()) else {
            return false;
        };
        let scene = grid
            .get_owner()
            .or_else(|| grid.get_parent())
            .unwrap_or(grid);
        classes.iter().any(|&class| {
            let below = scene.find_children_ex("*").type_(class).owned(false);
            scene.is_class(class) || !below.done().is_empty()
        })
    }

    /// Most tile sets have no terrains, so only a name that somebody typed is missed.
    fn missing_data_layer(&self) -> Option<String> {
        let tiles = &self.baker.tiles;
        let missing = |name: &GString, default: &str, property: &str| {
            let is_typed = !["", default].contains(&folded(&name.to_string()).as_str());
            (is_typed && tiles.layer().is_some() && !tiles.has_data(name)).then(|| {
                format!("No tile set has a custom data layer named \"{name}\". Add one, or correct {property}.")
            })
        };
        let has_edges = !folded(&tiles.edge_data_layer.to_string()).is_empty();
        let lacks_tiles = (has_edges && tiles.layer().is_none())
            .then(|| "Edge Data Layer is read from the tiles of Tile Map. Assign that.".into());
        missing(&tiles.data_layer, DEFAULT_DATA_LAYER, "Terrain Data Layer")
            .or_else(|| missing(&tiles.edge_data_layer, "", "Edge Data Layer"))
            .or(lacks_tiles)
    }

    fn has_jumps_on_hexagons(&self) -> bool {
        self.recipe().has_hexagons && self.walker().jumps.are_on()
    }

    fn is_under_target(&self) -> bool {
        let ends = self.target().zip(self.node().map(|node| node.to_node()));
        ends.is_some_and(|(target, grid)| target == grid || target.is_ancestor_of(&grid))
    }

    /// By the editor's latest reading of the level, or else by the last bake.
    fn is_partly_outside(&self, emptiness: Option<&str>) -> bool {
        let (upkeep, region) = (&self.baker.upkeep, self.recipe().region);
        let has_colliders_outside = match self.drawing.level {
            Some(level) => leaves_out(region, level.region),
            None => upkeep.has_colliders_outside,
        };
        upkeep.follows_colliders()
            && !upkeep.recipe.fits_on_bake
            && self.stored.follow_target.is_none()
            && emptiness != Some(LEVEL_ELSEWHERE)
            && (has_colliders_outside
                || leaves_out(region, self.baker.tiles.used_cells(self.world.grid.frame())))
    }

    fn stale_data(&self) -> Option<&'static str> {
        let summary = Summary::of(self.stored.data.as_ref()?.bind().get_bytes().as_slice()).ok()?;
        let saved = summary.origin?.fingerprint?;
        let baked = self
            .baker
            .upkeep
            .origin()
            .and_then(|origin| origin.fingerprint);
        let current = self.drawing.level.map(|level| level.fingerprint).or(baked);
        match current.is_some_and(|current| current != saved) {
            true => Some(OUT_OF_DATE),
            false => (!summary.has_exact_walls
                && self.recipe().exact_walls
                && !self.recipe().has_hexagons)
                .then_some(WHOLE_CELLS),
        }
    }
}
