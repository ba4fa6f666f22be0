use godot::classes::TileMapLayer;
use godot::prelude::*;

use super::grid_handle::GridHandle;
use super::grid_properties::grid_with_properties;
use crate::any_list::LayerList;
use crate::bake::GridData;
use crate::grid::GridQuery;
use crate::space::rect_to_godot;

type FollowedNode = Option<Gd<Node>>;
type QueryResource = Option<Gd<GridQuery>>;
type TileLayer = Option<Gd<TileMapLayer>>;

grid_with_properties! {
    /// A navigation grid for a top-down 2D level.
    ///
    /// It bakes itself from the level's colliders and tiles, and finds paths around them. Add a
    /// `PathFollower2D` to a `CharacterBody2D` to walk on it.
    AStarGridNode2D: Node2D, INode2D, Rect2 { unit: "px", layers: flags_2d_physics }

    /// A layer whose tiles are to be the cells. The grid then takes its place from the layer, and
    /// not from this node and `cell_size`. Hexagonal and half-offset tiles need `CELL_SHAPE_HEXAGON`.
    #[export_group(name = "Tiles")]
    #[export]
    tile_map: TileLayer = set_tile_map(layer), get_tile_map(|grid| grid.baker.tiles.layer());
    /// The tile set's custom data layer that holds each tile's terrain, as a number or as one
    /// of `terrain_names`. 0 and "" set none, and a negative number is solid. It is read from
    /// `tile_map` and the layers beside it: solid on any of them is solid, and otherwise the
    /// topmost terrain counts. Letter case and outer spaces do not matter.
    #[export]
    terrain_data_layer: GString = set_terrain_data_layer(name), get_terrain_data_layer(|grid| grid.baker.tiles.data_layer.clone());
    /// The tile set's custom data layer that names the sides of a tile which have a thin wall, such
    /// as "n e". "out s" and "in s" make a one-way passage. It is read from the same layers as the
    /// terrains. Leave it empty for none.
    #[export]
    edge_data_layer: GString = set_edge_data_layer(name), get_edge_data_layer(|grid| grid.baker.tiles.edge_data_layer.clone());
    /// Whether cells with no tile in `tile_map` are solid.
    #[export]
    empty_tiles_solid: bool = set_empty_tiles_solid(solid), get_empty_tiles_solid(|grid| grid.baker.tiles.is_empty_solid);
    /// Layers in which every tile is a wall, whether or not it has a collider. Their tiles may
    /// be of any size and shape, and `tile_map` need not be set. A change in place counts from
    /// the next bake.
    #[export]
    wall_tile_maps: LayerList = set_wall_tile_maps(layers), get_wall_tile_maps(|grid| LayerList::of(&grid.baker.tiles.wall_layers));
}
