//! Reads the terrains of cells from the custom data of tiles.

use std::collections::HashMap;

use glam::{IVec2, Vec2};
use godot::classes::{TileData, TileMapLayer};
use godot::prelude::*;
use gridwalk::bake::{Band, NotATerrain, folded, terrain_of_number, terrain_of_text};
use gridwalk::grid::{Rect, SOLID};

use super::edges::EdgeReader;
use super::{BATCH, Tiles};
use crate::space::{cell_to_godot, rect_to_core};
use crate::terrains::TerrainNames;

/// Fills in the terrains and edges of bands, a few tiles at a time.
pub struct TileReader {
    tiles: Tiles,
    /// In the order in which they are drawn.
    layers: Vec<DataLayer>,
    edges: EdgeReader,
    is_empty_solid: bool,
    /// By tile data. `None` where it has nothing set.
    terrains: HashMap<InstanceId, Option<u8>>,
    band: usize,
}

/// A layer whose tile set has the custom data.
pub(super) struct DataLayer {
    pub layer: Gd<TileMapLayer>,
    /// From cells to the layer's own space.
    pub lattice: Transform2D,
    /// As the tile set spells it.
    pub data_name: GString,
    /// Those that its tiles may cover. A world may have a layer for each chunk.
    pub cells: Rect,
}

impl DataLayer {
    pub fn is_there(&self) -> bool {
        is_there(&self.layer)
    }
}

fn is_there(layer: &Gd<TileMapLayer>) -> bool {
    layer.is_instance_valid() && layer.get_tile_set().is_some()
}

fn used_cells(layer: &TileMapLayer, lattice: Transform2D) -> Rect {
    let Rect { min, max } = rect_to_core(layer.get_used_rect()).grown(2);
    let cell_of = |tile| {
        let point = lattice.affine_inverse() * layer.map_to_local(cell_to_godot(tile));
        Rect::of_cell(
            Vec2::from(point.to_array())
                .clamp_length_max(1e8)
                .as_ivec2(),
        )
    };
    let corners = [min, max, min.with_x(max.x), max.with_x(min.x)].map(cell_of);
    corners
        .into_iter()
        .fold(Rect::default(), Rect::union)
        .grown(2)
}

/// `main`, the layers beside it and the layers under those, in the order in which they are drawn.
fn stack(main: &Gd<TileMapLayer>) -> Vec<Gd<TileMapLayer>> {
    fn add(node: Gd<Node>, found: &mut Vec<Gd<TileMapLayer>>) {
        if let Ok(layer) = node.try_cast::<TileMapLayer>() {
            found.push(layer.clone());
            let children = layer.get_children();
            children.iter_shared().for_each(|child| add(child, found));
        }
    }
    let mut found = Vec::new();
    match main.get_parent() {
        Some(parent) => {
            let siblings = parent.get_children();
            siblings
                .iter_shared()
                .for_each(|node| add(node, &mut found));
        }
        None => add(main.clone().upcast(), &mut found),
    }
    found.retain(|layer| layer == main || layer.is_enabled());
    if !found.contains(main) {
        // An internal child, as the layers of a `TileMap` are.
        found.insert(0, main.clone());
    }
    found.sort_by_key(|layer| layer.get_z_index());
    found
}

/// The layers around `main` that have the custom data `wanted`, each with its own spelling of that.
pub fn layers_with_data(
    main: &Gd<TileMapLayer>,
    wanted: &GString,
) -> Vec<(Gd<TileMapLayer>, GString)> {
    let key = folded(&wanted.to_string());
    let with_name = |layer: Gd<TileMapLayer>| {
        let set = layer.get_tile_set()?;
        let names = (0..set.get_custom_data_layers_count())
            .map(|index| set.get_custom_data_layer_name(index))
            .filter(|name| !name.is_empty() && folded(&name.to_string()) == key);
        Some((layer, names.min_by_key(|name| name != wanted)?))
    };
    stack(main).into_iter().filter_map(with_name).collect()
}

impl TileReader {
    /// The names are those of the terrains' data and the edges'. `None` with nothing to read.
    pub fn new(tiles: &Tiles, data_names: [&GString; 2], is_empty_solid: bool) -> Option<Self> {
        let main = &tiles.layer;
        let placed = |(layer, data_name): (Gd<TileMapLayer>, GString)| {
            let mut lattice = tiles.lattice;
            if layer != *main {
                let place = layer.is_inside_tree().then(|| layer.get_global_transform());
                let place = place.filter(|place| place.determinant().is_normal())?;
                lattice = place.affine_inverse() * main.get_global_transform() * lattice;
            }
            Some(DataLayer {
                cells: used_cells(&layer, lattice),
                layer,
                lattice,
                data_name,
            })
        };
        let [layers, edge_layers] = data_names.map(|name| {
            Vec::from_iter(layers_with_data(main, name).into_iter().filter_map(placed))
        });
        (is_empty_solid || !layers.is_empty() || !edge_layers.is_empty()).then(|| Self {
            edges: EdgeReader::new(edge_layers, tiles.shape),
            tiles: tiles.clone(),
            layers,
            is_empty_solid,
            terrains: HashMap::new(),
            band: 0,
        })
    }

    /// Returns whether any tiles were left to read.
    pub fn step(&mut self, bands: &mut [Band], names: &mut TerrainNames) -> bool {
        let Some(Band {
            rect,
            terrains,
            edges,
            ..
        }) = bands.get_mut(self.band)
        else {
            return false;
        };
        let (area, width) = (rect.area() as usize, rect.size().x as usize);
        let terrains = terrains.get_or_insert_with(|| Vec::with_capacity(area));
        self.layers.retain(DataLayer::is_there);
        self.edges.layers.retain(DataLayer::is_there);
        let mut lookups = 0;
        let has_main = is_there(&self.tiles.layer);
        while terrains.len() < area && lookups < BATCH {
            let index = terrains.len();
            let cell = rect.min + IVec2::new((index % width) as i32, (index / width) as i32);
            let centre = Vector2::from_array(self.tiles.shape.centre(cell).as_vec2().into());
            let layers = self.layers.iter().chain(&self.edges.layers);
            lookups += layers
                .filter(|layer| layer.cells.contains(cell))
                .count()
                .max(1);
            self.edges.read(cell, centre, edges, names);
            let is_solid = self.is_empty_solid && !(has_main && self.tiles.has_tile(centre));
            terrains.push(match is_solid {
                true => SOLID,
                false => self.terrain_at(cell, centre, names),
            });
        }
        self.band += usize::from(terrains.len() == area);
        true
    }

    /// Solid on any layer is solid. Otherwise the topmost tile that has a terrain decides.
    fn terrain_at(&mut self, cell: IVec2, centre: Vector2, names: &mut TerrainNames) -> u8 {
        let mut terrain = 1;
        for source in self
            .layers
            .iter()
            .filter(|layer| layer.cells.contains(cell))
        {
            let tile = source.layer.local_to_map(source.lattice * centre);
            let Some(data) = source.layer.get_cell_tile_data(tile) else {
                continue;
            };
            let read = || terrain_of(&data, &source.data_name, names);
            match *self.terrains.entry(data.instance_id()).or_insert_with(read) {
                Some(SOLID) => return SOLID,
                found => terrain = found.unwrap_or(terrain),
            }
        }
        terrain
    }
}

/// `None` if the tile sets no terrain, or one that makes no sense.
fn terrain_of(data: &TileData, data_name: &GString, names: &mut TerrainNames) -> Option<u8> {
    let value = Some(data.get_custom_data(data_name)).filter(Variant::booleanize)?;
    let text = value.to_string();
    let terrain = match value.try_to::<i64>() {
        Ok(number) => terrain_of_number(number as f64),
        Err(_) => terrain_of_text(&names.known, &text),
    };
    let is_text = [VariantType::STRING, VariantType::STRING_NAME].contains(&value.get_type());
    let cause = match terrain {
        Ok(terrain) => return terrain,
        Err(NotATerrain::UnknownName) if is_text => return names.find_or_warn(&text),
        Err(NotATerrain::UnknownName) => {
            "a terrain is a number or a name. Make that custom data layer an int or a String, where -1 is a wall"
        }
        Err(NotATerrain::TooHigh) => "terrains end at 255",
        Err(NotATerrain::Fraction) => {
            "terrains are whole numbers. Costs belong in the grid's terrain_costs"
        }
    };
    names.warn_once(format!("a tile's \"{data_name}\" is {text}, but {cause}."));
    None
}
