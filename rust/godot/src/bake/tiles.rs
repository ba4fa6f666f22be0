//! Lays a 2D grid's cells on a tile map's tiles, and reads their terrains.

use std::collections::HashMap;

use glam::{Affine3A, IVec2};
use godot::classes::tile_set::{TileLayout, TileShape};
use godot::classes::{TileData, TileMapLayer};
use godot::prelude::*;
use gridwalk::bake::Band;
use gridwalk::grid::SOLID;

use super::TerrainNames;
use crate::space::lift_2d;

/// Tiles read between two looks at the clock.
const BATCH: usize = 256;

pub const UNSUPPORTED_TILES: &str = "The tile_map needs a TileSet with square or isometric tiles. The grid uses its own cell_size instead, and reads no terrain from the tiles.";

/// A 2D grid's tile settings.
#[derive(Default)]
pub struct TileSource {
    pub layer: Option<InstanceId>,
    pub data_layer: GString,
    pub is_empty_solid: bool,
    /// The layer as last looked at.
    pub tiles: Option<Tiles>,
}

impl TileSource {
    pub fn layer(&self) -> Option<Gd<TileMapLayer>> {
        Gd::try_from_instance_id(self.layer?).ok()
    }

    pub fn look(&mut self) {
        self.tiles = self.layer().and_then(Tiles::of);
    }

    pub fn is_unsupported(&self) -> bool {
        self.layer().is_some_and(|layer| Tiles::of(layer).is_none())
    }

    /// `None` when every cell would be terrain 1.
    pub fn reader(&self) -> Option<TileReader> {
        let has_layer = self
            .layer()?
            .get_tile_set()?
            .has_custom_data_layer_by_name(&self.data_layer);
        let tiles = self
            .tiles
            .clone()
            .filter(|_| has_layer || self.is_empty_solid)?;
        Some(TileReader {
            tiles,
            data_layer: has_layer.then(|| self.data_layer.clone()),
            empty: if self.is_empty_solid { SOLID } else { 1 },
            terrains: HashMap::new(),
            band: 0,
        })
    }
}

/// A layer whose tiles can be cells.
#[derive(Clone)]
pub struct Tiles {
    layer: Gd<TileMapLayer>,
    /// From cells to the layer's own space.
    lattice: Transform2D,
}

impl Tiles {
    fn of(layer: Gd<TileMapLayer>) -> Option<Self> {
        let set = layer.get_tile_set()?;
        let size = set.get_tile_size().to_vector2();
        let first = layer.map_to_local(Vector2i::ZERO);
        let is_diamond =
            [TileLayout::DIAMOND_RIGHT, TileLayout::DIAMOND_DOWN].contains(&set.get_tile_layout());
        let [a, b] = match set.get_tile_shape() {
            TileShape::SQUARE => [Vector2::RIGHT * size, Vector2::DOWN * size],
            TileShape::ISOMETRIC if is_diamond => {
                [Vector2i::RIGHT, Vector2i::DOWN].map(|tile| layer.map_to_local(tile) - first)
            }
            // The other layouts number their tiles in zigzags, which cells cannot follow.
            TileShape::ISOMETRIC => [size / 2.0, Vector2::new(-size.x, size.y) / 2.0],
            _ => return None,
        };
        let lattice = Transform2D::from_cols(a, b, first - (a + b) / 2.0);
        Some(Self { layer, lattice })
    }

    /// `None` once the layer has left the tree.
    pub fn cells_to_world(&self) -> Option<Affine3A> {
        let is_there = self.layer.is_instance_valid() && self.layer.is_inside_tree();
        is_there.then(|| lift_2d(self.layer.get_global_transform() * self.lattice))
    }

    fn tile_at(&self, cell: IVec2) -> Vector2i {
        let centre = Vector2::from_array((cell.as_vec2() + 0.5).into());
        self.layer.local_to_map(self.lattice * centre)
    }
}

/// Fills in the terrains of bands, a few tiles at a time.
pub struct TileReader {
    tiles: Tiles,
    /// The custom data layer, if the tile set has it.
    data_layer: Option<GString>,
    empty: u8,
    terrains: HashMap<InstanceId, u8>,
    band: usize,
}

impl TileReader {
    /// Returns whether any tiles were left to read.
    pub fn step(&mut self, bands: &mut [Band], names: &mut TerrainNames) -> bool {
        let Some(Band { rect, terrains }) = bands.get_mut(self.band) else {
            return false;
        };
        let (area, width) = (rect.area() as usize, rect.size().x as usize);
        let terrains = terrains.get_or_insert_with(|| Vec::with_capacity(area));
        let layer = &self.tiles.layer;
        let is_there = layer.is_instance_valid() && layer.get_tile_set().is_some();
        for index in (terrains.len()..area).take(BATCH) {
            let cell = rect.min + IVec2::new((index % width) as i32, (index / width) as i32);
            terrains.push(if is_there {
                self.terrain_at(cell, names)
            } else {
                self.empty
            });
        }
        self.band += usize::from(terrains.len() == area);
        true
    }

    fn terrain_at(&mut self, cell: IVec2, names: &mut TerrainNames) -> u8 {
        let tile = self.tiles.tile_at(cell);
        let Some(data) = self.tiles.layer.get_cell_tile_data(tile) else {
            let is_scene = self.empty == SOLID && self.tiles.layer.get_cell_source_id(tile) >= 0;
            return if is_scene { 1 } else { self.empty };
        };
        let read = || {
            self.data_layer
                .as_ref()
                .map_or(1, |layer| terrain_of(&data, layer, names))
        };
        *self.terrains.entry(data.instance_id()).or_insert_with(read)
    }
}

/// A tile with nothing set holds 0 or "", so those are plain ground and not solid.
fn terrain_of(data: &TileData, layer: &GString, names: &mut TerrainNames) -> u8 {
    let value = data.get_custom_data(layer);
    match value.try_to::<i64>() {
        _ if !value.booleanize() => 1,
        Ok(..0) => SOLID,
        Ok(number) => u8::try_from(number).unwrap_or_else(|_| {
            godot_warn!("Gridwalk: a tile's \"{layer}\" is {number}, but terrains end at 255.");
            1
        }),
        Err(_) => names.find_or_warn(&value.to_string()).unwrap_or(1),
    }
}
