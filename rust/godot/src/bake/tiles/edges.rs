//! Reads thin walls and passages from the custom data of tiles.

use std::collections::HashMap;

use glam::{IVec2, Mat2};
use godot::classes::{TileData, TileSetAtlasSource};
use godot::prelude::*;
use gridwalk::bake::TileEdge;
use gridwalk::grid::{CellShape, Edge};

use super::terrains::DataLayer;
use crate::terrains::TerrainNames;

pub(super) struct EdgeReader {
    pub layers: Vec<DataLayer>,
    shape: CellShape,
    /// By tile data.
    sides: HashMap<InstanceId, Vec<TileEdge>>,
}

impl EdgeReader {
    pub fn new(layers: Vec<DataLayer>, shape: CellShape) -> Self {
        let sides = HashMap::new();
        Self {
            layers,
            shape,
            sides,
        }
    }

    /// Adds those of `cell`, whose `centre` is in cell space.
    pub fn read(
        &mut self,
        cell: IVec2,
        centre: Vector2,
        edges: &mut Vec<Edge>,
        names: &mut TerrainNames,
    ) {
        for DataLayer {
            layer,
            lattice,
            data_name,
            ..
        } in self
            .layers
            .iter()
            .filter(|layer| layer.cells.contains(cell))
        {
            let tile = layer.local_to_map(*lattice * centre);
            let Some(data) = layer.get_cell_tile_data(tile) else {
                continue;
            };
            let read = || sides_of(&data, data_name, names);
            let axes = Mat2::from_cols_array_2d(&[lattice.a.to_array(), lattice.b.to_array()]);
            for &side in self
                .sides
                .entry(data.instance_id())
                .or_insert_with(read)
                .iter()
            {
                match as_placed(side, layer.get_cell_alternative_tile(tile)).on(cell, self.shape, axes) {
                    Some(edge) => edges.push(edge),
                    None => names.warn_once(format!(
                        "a tile's \"{data_name}\" is \"{}\", which names a side that it does not have.",
                        data.get_custom_data(data_name)
                    )),
                }
            }
        }
    }
}

/// A tile that was flipped or turned takes its walls along.
fn as_placed(mut side: TileEdge, alternative: i32) -> TileEdge {
    let (way, has) = (&mut side.direction, |flag: i32| alternative & flag != 0);
    if has(TileSetAtlasSource::TRANSFORM_TRANSPOSE) {
        (way.x, way.y) = (way.y, way.x);
    }
    if has(TileSetAtlasSource::TRANSFORM_FLIP_H) {
        way.x = -way.x;
    }
    if has(TileSetAtlasSource::TRANSFORM_FLIP_V) {
        way.y = -way.y;
    }
    side
}

fn sides_of(data: &TileData, data_name: &GString, names: &mut TerrainNames) -> Vec<TileEdge> {
    let value = Some(data.get_custom_data(data_name)).filter(Variant::booleanize);
    let text = value.map(|value| value.to_string()).unwrap_or_default();
    TileEdge::parse(&text).unwrap_or_else(|word| {
        names.warn_once(format!(
            "a tile's \"{data_name}\" is \"{text}\", but \"{word}\" is no side. Write such as \"n e\", or \"out sw\" for a one-way passage."
        ));
        Vec::new()
    })
}
