//! Makes a collider of every tile of the layers that are all wall.

use std::sync::Arc;

use glam::{Affine3A, IVec2, Vec2, Vec3};
use godot::classes::tile_set::{TileOffsetAxis, TileShape};
use godot::classes::{TileMapLayer, TileSet};
use godot::prelude::*;
use gridwalk::bake::{Collider, Shape};
use gridwalk::grid::{Frame, Rect};

use super::BATCH;
use crate::space::{Dim2, Space, cell_to_core, cell_to_godot, lift_2d, rect_to_core};

/// Up to this many places are looked at one by one, so that a small refresh lists no whole layer.
const MOST_SCANNED: u64 = 1 << 16;

/// Reads wall tiles, a few at a time.
pub struct WallReader(Vec<WallLayer>);

struct WallLayer {
    layer: Gd<TileMapLayer>,
    to_world: Affine3A,
    outline: Arc<Shape>,
    /// The places left that may hold a tile.
    places: Box<dyn Iterator<Item = Vector2i>>,
}

impl WallReader {
    /// Reads the tiles near `cells`, or all with `None`.
    pub fn new(layers: Vec<Gd<TileMapLayer>>, frame: &Frame, cells: Option<Rect>) -> Self {
        let read = |layer| WallLayer::new(layer, frame, cells);
        Self(layers.into_iter().filter_map(read).collect())
    }

    /// `None` when no tiles were left to read.
    pub fn step(&mut self) -> Option<Vec<Collider>> {
        self.0.retain(|wall| wall.layer.is_instance_valid());
        self.0.retain(|wall| wall.layer.get_tile_set().is_some());
        let wall = self.0.last_mut()?;
        let places: Vec<_> = wall.places.by_ref().take(BATCH).collect();
        let collider = |&tile: &Vector2i| Collider {
            shape: wall.outline.clone(),
            transform: wall.to_world
                * Affine3A::from_translation(Dim2::to_core(wall.layer.map_to_local(tile))),
        };
        let is_tile = |tile: &&Vector2i| wall.layer.get_cell_source_id(**tile) >= 0;
        let colliders = places.iter().filter(is_tile).map(collider).collect();
        self.0.pop_if(|_| places.len() < BATCH);
        Some(colliders)
    }
}

impl WallLayer {
    fn new(layer: Gd<TileMapLayer>, frame: &Frame, cells: Option<Rect>) -> Option<Self> {
        let is_in_use = layer.is_inside_tree() && layer.is_enabled();
        let set = layer.get_tile_set().filter(|_| is_in_use)?;
        let to_world = lift_2d(layer.get_global_transform());
        let to_layer = Frame::new(to_world)?.world_to_cells() * frame.cells_to_world();
        let used = rect_to_core(layer.get_used_rect());
        let wanted = cells.map_or(used, |cells| {
            used.intersection(tiles_near(&layer, to_layer, cells))
        });
        let places: Box<dyn Iterator<Item = Vector2i>> = if wanted.area() <= MOST_SCANNED {
            Box::new(wanted.cells().map(cell_to_godot))
        } else {
            let tiles = layer.get_used_cells();
            let tiles = (0..tiles.len()).map(move |index| tiles.at(index));
            Box::new(tiles.filter(move |&tile| wanted.contains(cell_to_core(tile))))
        };
        Some(Self {
            layer,
            to_world,
            outline: Arc::new(outline(&set)),
            places,
        })
    }
}

fn tiles_near(layer: &TileMapLayer, cells_to_layer: Affine3A, cells: Rect) -> Rect {
    let Rect { min, max } = cells.grown(1);
    let tile_at = |corner: IVec2| {
        let point =
            cells_to_layer.transform_point3(Vec3::new(corner.x as f32, 0.0, corner.y as f32));
        Rect::of_cell(cell_to_core(layer.local_to_map(Dim2::to_godot(point))))
    };
    let corners = [min, max, min.with_x(max.x), max.with_x(min.x)].map(tile_at);
    // Rows that zigzag stray past the tiles at the corners.
    corners
        .into_iter()
        .fold(Rect::default(), Rect::union)
        .grown(2)
}

/// Round the tile's centre.
fn outline(set: &TileSet) -> Shape {
    let size = cell_to_core(set.get_tile_size()).as_vec2();
    let corners: &[[f32; 2]] = match set.get_tile_shape() {
        TileShape::ISOMETRIC => &[[0.0, -0.5], [0.5, 0.0], [0.0, 0.5], [-0.5, 0.0]],
        TileShape::HEXAGON => &[
            [0.0, -0.5],
            [0.5, -0.25],
            [0.5, 0.25],
            [0.0, 0.5],
            [-0.5, 0.25],
            [-0.5, -0.25],
        ],
        _ => return Shape::rectangle(size / 2.0),
    };
    let is_turned = set.get_tile_offset_axis() == TileOffsetAxis::VERTICAL;
    let place = |&corner: &[f32; 2]| match is_turned {
        true => Vec2::from(corner).perp() * size,
        false => Vec2::from(corner) * size,
    };
    Shape::Polygon(corners.iter().map(place).collect())
}
