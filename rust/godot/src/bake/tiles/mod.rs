//! Lays a 2D grid's cells on a tile map's tiles, and reads their terrains and walls.

mod edges;
mod terrains;
mod walls;

use glam::Affine3A;
use godot::classes::TileMapLayer;
use godot::classes::tile_set::{TileLayout, TileOffsetAxis, TileShape};
use godot::prelude::*;
use gridwalk::grid::{CellShape, Frame, Hexagons, Numbering, Rect};

use crate::space::{Dim2, Space, lift_2d, rect_to_core};

pub use terrains::TileReader;
pub use walls::WallReader;

/// Tiles read between two looks at the clock.
const BATCH: usize = 256;

pub const DEFAULT_DATA_LAYER: &str = "terrain";
const NOT_SQUARES: &str = "The tile_map needs a TileSet with square or isometric tiles. For hexagonal or half-offset ones, set Cell Shape to Hexagon. The grid uses its own cell_size instead, and reads no terrain from the tiles.";
const NOT_HEXAGONS: &str = "The tile_map needs a TileSet with hexagonal or half-offset tiles. For square or isometric ones, set Cell Shape to Square. The grid uses its own cell_size instead, and reads no terrain from the tiles.";

/// A 2D grid's tile settings.
pub struct TileSource {
    pub layer: Option<InstanceId>,
    pub data_layer: GString,
    pub edge_data_layer: GString,
    pub has_hexagons: bool,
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
            edge_data_layer: GString::new(),
            has_hexagons: false,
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
        self.tiles = self.present_tiles();
    }

    fn present_tiles(&self) -> Option<Tiles> {
        Tiles::of(self.layer()?).filter(|tiles| tiles.shape.is_hexagon() == self.has_hexagons)
    }

    /// If so, `cell_size` is not used.
    pub fn are_cells(&self) -> bool {
        self.present_tiles().is_some()
    }

    /// The warning for a layer whose tiles cannot be the cells.
    pub fn mismatch(&self) -> Option<&'static str> {
        let warning = if self.has_hexagons {
            NOT_HEXAGONS
        } else {
            NOT_SQUARES
        };
        (self.layer().is_some() && !self.are_cells()).then_some(warning)
    }

    /// Whether some layer has custom data of this `name`.
    pub fn has_data(&self, name: &GString) -> bool {
        let has_data = |main| !terrains::layers_with_data(&main, name).is_empty();
        self.layer().is_some_and(has_data)
    }

    pub fn has_terrain_data(&self) -> bool {
        self.has_data(&self.data_layer)
    }

    /// Those that are read for more than their colliders.
    pub fn read_layers(&self) -> Vec<InstanceId> {
        let walls = self.wall_layers.clone().upcast_any_array();
        let walls = walls.iter_shared().flat_map(|slot| slot.object_id());
        let with_data = |main| {
            [&self.data_layer, &self.edge_data_layer]
                .map(|name| terrains::layers_with_data(&main, name))
                .concat()
        };
        let with_data = self.layer().into_iter().flat_map(with_data);
        walls
            .chain(self.layer)
            .chain(with_data.map(|(layer, _)| layer.instance_id()))
            .collect()
    }

    /// `None` when every cell would be terrain 1.
    pub fn reader(&self) -> Option<TileReader> {
        let tiles = self.tiles.as_ref().filter(|_| self.layer().is_some())?;
        TileReader::new(
            tiles,
            [&self.data_layer, &self.edge_data_layer],
            self.is_empty_solid,
        )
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
        if self
            .present_tiles()
            .is_some_and(|tiles| tiles.keeps_numbers)
        {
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
    pub shape: CellShape,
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
            // Two steps, since every other row is staggered.
            _ => [Vector2i::RIGHT, Vector2i::DOWN]
                .map(|tile| (layer.map_to_local(tile * 2) - first) / 2.0),
        };
        let shape = match set.get_tile_shape() {
            TileShape::SQUARE | TileShape::ISOMETRIC => CellShape::Square,
            _ => CellShape::Hexagon(Hexagons {
                is_flat_topped: set.get_tile_offset_axis() == TileOffsetAxis::VERTICAL,
                numbering: *Numbering::ALL.get(set.get_tile_layout().ord() as usize)?,
                are_bricks: set.get_tile_shape() == TileShape::HALF_OFFSET_SQUARE,
            }),
        };
        let lattice = Transform2D::from_cols(a, b, first - (a + b) / 2.0);
        let keeps_numbers = is_diamond || set.get_tile_shape() != TileShape::ISOMETRIC;
        Some(Self {
            layer,
            lattice,
            keeps_numbers,
            shape,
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
