//! Lays a 2D grid's cells on a tile map's tiles, and reads their terrains and walls.

mod layer_list;
mod terrains;
mod walls;

use glam::Affine3A;
use godot::classes::TileMapLayer;
use godot::classes::tile_set::{TileLayout, TileShape};
use godot::prelude::*;
use gridwalk::grid::{Frame, Rect};

use crate::space::{Dim2, Space, lift_2d, rect_to_core};

pub use layer_list::LayerList;
pub use terrains::TileReader;
pub use walls::WallReader;

/// Tiles read between two looks at the clock.
const BATCH: usize = 256;

pub const DEFAULT_DATA_LAYER: &str = "terrain";
pub const UNSUPPORTED_TILES: &str = "The tile_map needs a TileSet with square or isometric tiles. The grid uses its own cell_size instead, and reads no terrain from the tiles.";

/// A 2D grid's tile settings.
pub struct TileSource {
    pub layer: Option<InstanceId>,
    pub data_layer: GString,
    pub is_empty_solid: bool,
    pub wall_layers: Array<Gd<TileMapLayer>>,
    /// The layer as last looked at.
    pub tiles: Option<Tiles>,
}

impl Default for TileSource {
    fn default() -> Self {
        Self {
            layer: None,
            data_layer: DEFAULT_DATA_LAYER.into(),
            is_empty_solid: false,
            wall_layers: Array::new(),
            tiles: None,
        }
    }
}

impl TileSource {
    pub fn layer(&self) -> Option<Gd<TileMapLayer>> {
        Gd::try_from_instance_id(self.layer?).ok()
    }

    pub fn look(&mut self) {
        self.tiles = self.layer().and_then(Tiles::of);
    }

    /// If so, `cell_size` is not used.
    pub fn are_cells(&self) -> bool {
        self.layer().and_then(Tiles::of).is_some()
    }

    pub fn is_unsupported(&self) -> bool {
        self.layer().is_some_and(|layer| Tiles::of(layer).is_none())
    }

    /// Whether some layer has the custom data that `data_layer` names.
    pub fn has_terrain_data(&self) -> bool {
        let has_data = |main| !terrains::layers_with_data(&main, &self.data_layer).is_empty();
        self.layer().is_some_and(has_data)
    }

    /// Those that are read for more than their colliders.
    pub fn read_layers(&self) -> Vec<InstanceId> {
        let walls = self.wall_layers.clone().upcast_any_array();
        let walls = walls.iter_shared().flat_map(|slot| slot.object_id());
        let with_data = |main| terrains::layers_with_data(&main, &self.data_layer);
        let with_data = self.layer().into_iter().flat_map(with_data);
        walls
            .chain(self.layer)
            .chain(with_data.map(|(layer, _)| layer.instance_id()))
            .collect()
    }

    /// `None` when every cell would be terrain 1.
    pub fn reader(&self) -> Option<TileReader> {
        let tiles = self.tiles.as_ref().filter(|_| self.layer().is_some())?;
        TileReader::new(tiles, &self.data_layer, self.is_empty_solid)
    }

    /// Reads the wall tiles near `cells`, or all with `None`.
    pub fn wall_reader(&self, frame: &Frame, cells: Option<Rect>) -> WallReader {
        // The array may hold empty slots, freed layers and repeats.
        let slots = self.wall_layers.clone().upcast_any_array();
        let mut layers = Vec::new();
        for layer in slots.iter_shared().flat_map(|slot| slot.try_to()) {
            if !layers.contains(&layer) {
                layers.push(layer);
            }
        }
        WallReader::new(layers, frame, cells)
    }

    /// The cells that hold the tiles of `layer`.
    pub fn used_cells(&self, frame: &Frame) -> Rect {
        let is_in_use = |layer: &Gd<TileMapLayer>| layer.is_inside_tree();
        let layer = self.layer().filter(is_in_use);
        let Some(layer) = layer.filter(|layer| layer.get_tile_set().is_some()) else {
            return Rect::default();
        };
        if Tiles::of(layer.clone()).is_some_and(|tiles| tiles.keeps_numbers) {
            return rect_to_core(layer.get_used_rect());
        }
        let place = layer.get_global_transform();
        let centre = |tile| Dim2::to_core(place * layer.map_to_local(tile));
        frame.cells_under(layer.get_used_cells().iter_shared().map(centre))
    }
}

/// A layer whose tiles can be cells.
#[derive(Clone)]
pub struct Tiles {
    layer: Gd<TileMapLayer>,
    /// From cells to the layer's own space.
    lattice: Transform2D,
    /// Whether cells have the tiles' own coordinates.
    keeps_numbers: bool,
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
        let keeps_numbers = is_diamond || set.get_tile_shape() == TileShape::SQUARE;
        Some(Self {
            layer,
            lattice,
            keeps_numbers,
        })
    }

    /// `None` once the layer has left the tree.
    pub fn cells_to_world(&self) -> Option<Affine3A> {
        let is_there = self.layer.is_instance_valid() && self.layer.is_inside_tree();
        is_there.then(|| lift_2d(self.layer.get_global_transform() * self.lattice))
    }

    /// `point` is in cells.
    fn has_tile(&self, point: Vector2) -> bool {
        let tile = self.layer.local_to_map(self.lattice * point);
        self.layer.get_cell_source_id(tile) >= 0
    }
}
