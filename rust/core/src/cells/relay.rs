//! Lays a ground out for another region.

use std::sync::Arc;

use glam::IVec2;

use super::error::Error;
use super::tile::{Tile, TileShape, rows};
use super::{Ground, Node, Rect};

impl Ground {
    /// The cells that `region` shares with it. The others have no floors.
    pub fn relaid(&self, region: Rect) -> Result<Self, Error> {
        let mut ground = Self::empty(region)?;
        (ground.terrains, ground.has_heights) = (self.terrains, self.has_heights);
        ground.reserve_floors(self.floor_count());
        ground.set_links(self.links.clone());
        ground.edges = self.edges.of_cells(region).collect();
        for index in 0..ground.tiles.len() {
            let (extent, floor) = ground.layout.tile_extent(index);
            match self.whole_tile(extent.moved(region.min), floor) {
                Some(tile) => ground.tiles[index].clone_from(&self.tiles[tile]),
                None => ground.copy_tile(index, self),
            }
        }
        if self.is_exact() {
            ground.boundaries = vec![None; ground.layout.tiles_per_floor()];
            for tile in 0..ground.boundaries.len() {
                ground.copy_boundaries(tile, self);
            }
        }
        if let Some(exact) = self.exact() {
            ground.exact = Some(Arc::new(exact.relaid(region)?));
        }
        Ok(ground)
    }

    /// The tile that holds `cells` and no others.
    fn whole_tile(&self, cells: Rect, floor: usize) -> Option<usize> {
        let local = cells.moved(-self.region().min);
        let tile = (self.region().contains(cells.min))
            .then(|| self.layout.tile_of(Node::new(local.min, floor)))?;
        (tile < self.tiles.len() && self.layout.tile_extent(tile).0 == local).then_some(tile)
    }

    fn copy_tile(&mut self, index: usize, old: &Self) {
        let (extent, floor) = self.layout.tile_extent(index);
        let shift: IVec2 = old.region().min - self.region().min;
        for piece in old.layout.pieces(extent.moved(-shift)) {
            let Some(from) = old.tile(Node::new(piece.min, floor)) else {
                continue;
            };
            let to = self.tiles[index].get_or_insert_with(|| match old.has_heights {
                true => Tile::without_floors(),
                false => Tile::solid(TileShape::Level(0.0)),
            });
            for ((_, source), (_, target)) in rows(piece).zip(rows(piece.moved(shift))) {
                Arc::make_mut(&mut to.terrain)[target.clone()]
                    .copy_from_slice(&from.terrain[source.clone()]);
                if !old.has_heights {
                    continue;
                }
                let to = to.relief_mut(floor);
                let (heights, sides) = (&mut to.heights[target.clone()], &mut to.sides[target]);
                match &from.shape {
                    &TileShape::Level(height) => {
                        heights.fill(height);
                        sides.fill([floor as u8; 4]);
                    }
                    TileShape::Relief(from) => {
                        heights.copy_from_slice(&from.heights[source.clone()]);
                        sides.copy_from_slice(&from.sides[source]);
                    }
                }
            }
        }
        self.compact(index);
    }

    fn copy_boundaries(&mut self, tile: usize, old: &Self) {
        let cells = self.layout.tile_extent(tile).0.moved(self.region().min);
        if let Some(same) = old.whole_tile(cells, 0) {
            return self.boundaries[tile].clone_from(&old.boundaries[same]);
        }
        let mut kept = Vec::new();
        old.each_boundary(cells, |boundary| kept.extend(boundary.within(cells)));
        self.set_boundaries(tile, kept);
    }
}
