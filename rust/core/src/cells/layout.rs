use glam::IVec2;

use super::error::Error;
use super::{Node, Rect};

/// The longest side of a region, in cells.
pub const MAX_SIDE: i32 = 16_000;
/// The most columns in a region: 8192 x 8192.
pub const MAX_CELLS: u64 = 1 << 26;
/// Further out, an `f32` cannot tell the parts of a cell apart.
const MAX_COORDINATE: i32 = 1 << 20;

pub(crate) const TILE_SHIFT: u32 = 6;
/// A tile's side: one row is one machine word of bits.
pub(crate) const TILE: usize = 1 << TILE_SHIFT;
pub(crate) const TILE_AREA: usize = TILE * TILE;

/// How a region is cut into tiles. Tiles are numbered row by row, then floor by floor.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Layout {
    region: Rect,
    across: u32,
    per_floor: u32,
}

/// A node with its tile's number, which a search would otherwise work out for each table it reads.
#[derive(Clone, Copy, Default)]
pub(crate) struct Place {
    pub node: Node,
    pub tile: u32,
}

impl Place {
    #[inline(always)]
    pub fn slot(self) -> usize {
        self.node.slot()
    }
}

impl Layout {
    /// Every region lies in this.
    pub(crate) fn bounds() -> Rect {
        Rect::default().grown(MAX_COORDINATE)
    }

    /// Refuses a region that is empty or past the limits.
    pub fn new(region: Rect) -> Result<Self, Error> {
        let fits = region.intersection(Self::bounds()) == region
            && region.size().max_element() <= MAX_SIDE
            && region.area() <= MAX_CELLS;
        if region.is_empty() || !fits {
            return Err(Error::Region(region));
        }
        let tiles = Rect::new(IVec2::ZERO, region.size()).blocks(TILE_SHIFT);
        Ok(Self {
            region,
            across: tiles.max.x as u32,
            per_floor: tiles.area() as u32,
        })
    }

    /// The cells that it lays out.
    #[inline]
    pub fn region(&self) -> Rect {
        self.region
    }

    /// The region in the coordinates of nodes.
    #[inline]
    pub(crate) fn extent(&self) -> Rect {
        Rect {
            min: IVec2::ZERO,
            max: self.region.max - self.region.min,
        }
    }

    /// The part of `cells` that is in the region, in the coordinates of nodes.
    pub(crate) fn local(&self, cells: Rect) -> Rect {
        cells.intersection(self.region).moved(-self.region.min)
    }

    #[inline]
    pub(crate) fn tiles_per_floor(&self) -> usize {
        self.per_floor as usize
    }

    #[inline(always)]
    pub(crate) fn tile_of(&self, node: Node) -> usize {
        let tile = (node.at() >> TILE_SHIFT).as_uvec2();
        (node.floor() as u32 * self.per_floor + tile.y * self.across + tile.x) as usize
    }

    #[inline(always)]
    pub(crate) fn place_of(&self, node: Node) -> Place {
        Place {
            node,
            tile: self.tile_of(node) as u32,
        }
    }

    /// The columns of a tile, and its floor.
    pub(crate) fn tile_extent(&self, tile: usize) -> (Rect, usize) {
        let place = tile as u32 % self.per_floor;
        let corner =
            IVec2::new((place % self.across) as i32, (place / self.across) as i32) << TILE_SHIFT;
        (
            Rect::new(corner, IVec2::splat(TILE as i32)).intersection(self.extent()),
            tile / self.tiles_per_floor(),
        )
    }

    /// Cuts `local` into the pieces that lie in one tile each.
    pub(crate) fn pieces(&self, local: Rect) -> impl Iterator<Item = Rect> + use<> {
        let local = local.intersection(self.extent());
        let tiles = local.blocks(TILE_SHIFT).cells();
        tiles.map(move |tile| {
            Rect::new(tile << TILE_SHIFT, IVec2::splat(TILE as i32)).intersection(local)
        })
    }
}
