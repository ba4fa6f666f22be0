use godot::classes::TileMapLayer;
use godot::classes::notify::CanvasItemNotification;

use super::*;
use crate::bake::{DEFAULT_DATA_LAYER, LayerList};
use crate::grid::GridRequest2D;
use crate::space::Dim2;

grid_class! {
    /// A navigation grid for a top-down 2D level.
    ///
    /// It bakes itself from the level's colliders and tiles, and finds paths round them. Add a
    /// `PathFollower2D` to a `CharacterBody2D` to walk on it.
    AStarGridNode2D: Node2D, INode2D, CanvasItemNotification,
    Dim2, flags_2d_physics, Rect2, GridRequest2D,
    cell_size: 16.0 "px", region: (Rect2i::from_components(0, 0, 128, 128)),
    fields {
        /// A layer with square or isometric tiles, to make each tile one cell. The grid then takes
        /// its place from the layer, and not from this node and `cell_size`.
        #[export_group(name = "Tiles")]
        #[export]
        #[var(get, set)]
        tile_map: PhantomVar<Option<Gd<TileMapLayer>>>,
        /// The tile set's custom data layer that holds each tile's terrain, as a number or as one
        /// of `terrain_names`. 0 and "" set none, and a negative number is solid. It is read from
        /// `tile_map` and the layers beside it: solid on any of them is solid, and otherwise the
        /// topmost terrain counts. Letter case and outer spaces do not matter.
        #[export]
        #[var(set)]
        #[init(val = GString::from(DEFAULT_DATA_LAYER))]
        terrain_data_layer: GString,
        /// Whether cells with no tile in `tile_map` are solid.
        #[export]
        #[var(set)]
        empty_tiles_solid: bool,
        /// Layers in which every tile is a wall, whether or not it has a collider. Their tiles may
        /// be of any size and shape, and `tile_map` need not be set. A change in place counts from
        /// the next bake.
        #[export]
        #[var(get, set)]
        wall_tile_maps: PhantomVar<LayerList>,
    }
    methods {
        /// Returns `tile_map`.
        #[func]
        fn get_tile_map(&self) -> Option<Gd<TileMapLayer>> {
            self.state.baking.tiles.layer()
        }

        /// Sets `tile_map`.
        #[func]
        fn set_tile_map(&mut self, layer: Option<Gd<TileMapLayer>>) {
            self.state.baking.tiles.data_layer = self.terrain_data_layer.clone();
            self.configure(|node| &mut node.state.baking.tiles.layer, layer.map(|layer| layer.instance_id()), true);
        }

        /// Sets `terrain_data_layer`.
        #[func]
        fn set_terrain_data_layer(&mut self, name: GString) {
            self.terrain_data_layer = name.clone();
            self.configure(|node| &mut node.state.baking.tiles.data_layer, name, false);
        }

        /// Returns `wall_tile_maps`.
        #[func]
        fn get_wall_tile_maps(&self) -> LayerList {
            LayerList::of(&self.state.baking.tiles.wall_layers)
        }

        /// Sets `wall_tile_maps`.
        #[func]
        fn set_wall_tile_maps(&mut self, layers: LayerList) {
            let layers = layers.typed();
            require("AStarGridNode2D", layers.is_some(), "wall_tile_maps", "an array of TileMapLayers");
            let Some(layers) = layers else { return };
            let before = std::mem::replace(&mut self.state.baking.tiles.wall_layers, layers.clone());
            if !(before.is_empty() && layers.is_empty()) {
                self.placed().recipe_changed(false);
            }
        }

        /// Sets `empty_tiles_solid`.
        #[func]
        fn set_empty_tiles_solid(&mut self, solid: bool) {
            self.empty_tiles_solid = solid;
            self.configure(|node| &mut node.state.baking.tiles.is_empty_solid, solid, false);
        }
    }
}

impl AStarGridNode2D {
    fn adopt_heights(&mut self, _: Fit) {}

    fn walker(&self) -> Option<Walker> {
        None
    }
}
