//! One look at one node of the level, in short steps.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use glam::{Affine3A, IVec2, Vec3};
use godot::classes::{CsgShape3D, GridMap, StaticBody2D, StaticBody3D, TileMapLayer};
use godot::prelude::*;
use gridwalk::bake::{SeenPart, Sighting, bounds_after, box_corners};
use gridwalk::grid::{Frame, Rect};

use crate::physics::{Obstacles, ShapeBounds};
use crate::space::{
    cell_to_core, cell_to_godot, from_2d, from_3d, lift_2d, lift_3d, rect_to_core, to_2d,
};
use crate::spatial::Spatial;

/// Shapes, or a `GridMap`'s cells, in one step.
const BATCH: usize = 32;
/// Tiles are compared in squares of `1 << TILE_SHIFT`, one in each step.
const TILE_SHIFT: u32 = 4;
/// The most tiles to each side of the region's middle that are looked at.
const MOST_TILES: i32 = 2048;

/// What decides whether a node is part of a grid's level.
pub struct Watched<'a> {
    pub space: Rid,
    pub mask: u32,
    pub frame: &'a Frame,
    /// The cells whose tiles are looked at.
    pub cells: Rect,
    pub obstacles: &'a Obstacles,
    /// The layers that are read for more than their colliders.
    pub read_layers: &'a [InstanceId],
}

pub struct Scan {
    pub node: InstanceId,
    pub sighting: Sighting,
    done: usize,
    /// Those of a `GridMap`, and the squares of a `TileMapLayer`, as of the first step.
    items: Array<Vector3i>,
    squares: Rect,
}

/// Whether it is of a class that has colliders to bake.
pub fn is_scanned(node: &Gd<Node>) -> bool {
    match_class! { node.clone(),
        body @ StaticBody3D => !body.is_class("AnimatableBody3D"),
        body @ StaticBody2D => !body.is_class("AnimatableBody2D"),
        _ @ TileMapLayer => true,
        _ @ CsgShape3D => true,
        _ @ GridMap => true,
        _ => false,
    }
}

fn print_of(facts: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(facts)
}

macro_rules! scan_body {
    ($scan:ident, $body:ident, $lift:ident, $shapes:ident) => {{
        // Asked for anew, since a shape may have left between two steps.
        let owners = $body.get_shape_owners();
        let batch = owners.as_slice().iter().skip($scan.done).take(BATCH);
        for owner in batch.map(|&owner| owner as u32) {
            let place = $lift($body.shape_owner_get_transform(owner));
            let count = match $body.is_shape_owner_disabled(owner) {
                true => 0,
                false => $body.shape_owner_get_shape_count(owner),
            };
            for shape in (0..count).filter_map(|index| $body.shape_owner_get_shape(owner, index)) {
                $scan.add_shape(shape.upcast(), place, $shapes);
            }
        }
        $scan.done += BATCH;
        $scan.done < owners.len()
    }};
}

impl Scan {
    pub fn new(node: InstanceId) -> Self {
        Self {
            node,
            sighting: Sighting::default(),
            done: 0,
            items: Array::new(),
            squares: Rect::default(),
        }
    }

    /// Returns whether there is more to look at. `None` once the node has left the tree.
    pub fn step(&mut self, watched: &Watched, shapes: &mut ShapeBounds) -> Option<bool> {
        let node = Gd::<Node>::try_from_instance_id(self.node).ok()?;
        let spatial = Spatial::of(node.clone()).filter(|_| node.is_inside_tree())?;
        if self.done == 0 {
            self.sighting.place = watched.frame.world_to_cells() * spatial.transform();
            if spatial.space() != Some(watched.space)
                || watched.obstacles.contains(self.node)
                || spatial.is_disabled()
                || !self.sighting.place.is_finite()
            {
                return Some(false);
            }
        }
        let is_baked = |layers: u32| layers & watched.mask != 0;
        Some(match_class! { node,
            body @ StaticBody3D => is_baked(body.get_collision_layer()) && scan_body!(self, body, lift_3d, shapes),
            body @ StaticBody2D => is_baked(body.get_collision_layer()) && scan_body!(self, body, lift_2d, shapes),
            layer @ TileMapLayer => self.scan_tiles(&layer, watched),
            map @ GridMap => is_baked(map.get_collision_layer()) && self.scan_items(&map, shapes),
            root @ CsgShape3D => is_baked(root.get_collision_layer()) && self.scan_csg(&root),
            _ => false,
        })
    }

    fn add_shape(&mut self, shape: Gd<Resource>, place: Affine3A, shapes: &mut ShapeBounds) {
        let id = shape.instance_id();
        let (bounds, changes) = shapes.of(shape);
        self.sighting.parts.push(SeenPart {
            print: print_of((id, changes, place.to_cols_array().map(f32::to_bits))),
            bounds: bounds_after(place, bounds),
        });
    }

    /// The engine makes a new mesh whenever anything in the tree changes.
    fn scan_csg(&mut self, root: &Gd<CsgShape3D>) -> bool {
        if root.is_using_collision() && root.is_root_shape() {
            let (mesh, bounds) = (root.get_meshes().get(1), root.get_aabb());
            self.sighting.parts.push(SeenPart {
                print: print_of(mesh.and_then(|mesh| mesh.object_id())),
                bounds: [bounds.position, bounds.end()].map(from_3d),
            });
        }
        false
    }

    fn scan_items(&mut self, map: &Gd<GridMap>, shapes: &mut ShapeBounds) -> bool {
        let Some(library) = map.get_mesh_library() else {
            return false;
        };
        if self.done == 0 {
            self.items = map.get_used_cells();
        }
        let (known, scale) = (library.get_item_list(), Vec3::splat(map.get_cell_scale()));
        let mut colliders = (-1, Vec::new());
        let batch = self.done..(self.done + BATCH).min(self.items.len());
        for cell in Vec::from_iter(batch.map(|index| self.items.at(index))) {
            let item = map.get_cell_item(cell);
            if !known.contains(item) {
                continue;
            }
            if colliders.0 != item {
                colliders = (
                    item,
                    Vec::from_iter(library.get_item_shapes(item).iter_shared()),
                );
            }
            let place = Transform3D::new(map.get_cell_item_basis(cell), map.map_to_local(cell));
            for [shape, offset] in colliders.1.as_chunks().0 {
                if let (Ok(shape), Ok(offset)) = (shape.try_to(), offset.try_to()) {
                    let place = lift_3d(place) * Affine3A::from_scale(scale) * lift_3d(offset);
                    self.add_shape(shape, place, shapes);
                }
            }
        }
        self.done += BATCH;
        self.done < self.items.len()
    }

    fn scan_tiles(&mut self, layer: &Gd<TileMapLayer>, watched: &Watched) -> bool {
        let Some(set) = layer.get_tile_set().filter(|_| layer.is_enabled()) else {
            return false;
        };
        let is_baked = |index| set.get_physics_layer_collision_layer(index) & watched.mask != 0;
        let collides =
            layer.is_collision_enabled() && (0..set.get_physics_layers_count()).any(is_baked);
        if !collides && !watched.read_layers.contains(&self.node) {
            return false;
        }
        if self.done == 0 {
            self.squares = tiles_under(layer, watched.cells, self.sighting.place)
                .intersection(rect_to_core(layer.get_used_rect()))
                .blocks(TILE_SHIFT);
            if self.squares.is_empty() {
                return false;
            }
        }
        let across = self.squares.size().x.max(1) as usize;
        let square =
            self.squares.min + IVec2::new((self.done % across) as i32, (self.done / across) as i32);
        let tiles = Rect::new(square << TILE_SHIFT, IVec2::splat(1 << TILE_SHIFT));
        let facts = |tile: Vector2i| {
            let source = layer.get_cell_source_id(tile);
            let kind = || {
                (
                    layer.get_cell_atlas_coords(tile),
                    layer.get_cell_alternative_tile(tile),
                )
            };
            (source, (source >= 0).then(kind))
        };
        let facts = Vec::from_iter(tiles.cells().map(cell_to_godot).map(facts));
        // A collider may stick out of its tile.
        let Rect { min, max } = tiles.grown(1);
        let corners = [min - 1, max, min.with_x(max.x), max.with_x(min.x)];
        let corners = corners.map(|tile| from_2d(layer.map_to_local(cell_to_godot(tile))));
        self.sighting.parts.push(SeenPart {
            print: print_of((square, set.instance_id(), collides, facts)),
            bounds: [
                corners.into_iter().fold(Vec3::MAX, Vec3::min),
                corners.into_iter().fold(Vec3::MIN, Vec3::max),
            ],
        });
        self.done += 1;
        (self.done as u64) < self.squares.area()
    }
}

/// `place` leads from the layer to cell space.
fn tiles_under(layer: &Gd<TileMapLayer>, cells: Rect, place: Affine3A) -> Rect {
    let from_cells = place.inverse();
    let tile_at =
        |point: Vec3| cell_to_core(layer.local_to_map(to_2d(from_cells.transform_point3(point))));
    let [low, high] =
        [cells.min, cells.max].map(|cell| Vec3::new(cell.x as f32, 0.0, cell.y as f32));
    let tiles = box_corners([low, high]).map(tile_at).map(Rect::of_cell);
    let nearby = Rect::of_cell(tile_at(low.midpoint(high))).grown(MOST_TILES);
    tiles
        .fold(Rect::default(), Rect::union)
        .grown(1)
        .intersection(nearby)
}
