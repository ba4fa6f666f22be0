use std::ops::Range;
use std::sync::Arc;

use glam::IVec2;

use super::{Floor, NO_FLOOR, Node, Rect, SOLID, TILE_AREA};

/// One floor of a square of columns. Clones share their arrays until one is written to.
#[derive(Clone, Debug)]
pub(crate) struct Tile {
    pub terrain: Arc<[u8; TILE_AREA]>,
    pub shape: TileShape,
}

#[derive(Clone, Debug)]
pub(crate) enum TileShape {
    /// Every column has this floor, at one height and joined on all sides.
    Level(f32),
    Relief(Arc<Relief>),
}

#[derive(Clone, Debug)]
pub(crate) struct Relief {
    /// NaN where the column lacks this floor.
    pub heights: [f32; TILE_AREA],
    pub sides: [[u8; 4]; TILE_AREA],
}

/// The slots of each row of `piece`, which lies in one tile.
pub(crate) fn rows(piece: Rect) -> impl Iterator<Item = (IVec2, Range<usize>)> {
    (piece.min.y..piece.max.y).map(move |y| {
        let first = IVec2::new(piece.min.x, y);
        let slot = Node::new(first, 0).slot();
        (first, slot..slot + piece.size().x as usize)
    })
}

impl Tile {
    pub fn solid(shape: TileShape) -> Self {
        Self {
            terrain: Arc::new([SOLID; TILE_AREA]),
            shape,
        }
    }

    pub fn without_floors() -> Self {
        let relief = Relief {
            heights: [f32::NAN; TILE_AREA],
            sides: [[NO_FLOOR; 4]; TILE_AREA],
        };
        Self::solid(TileShape::Relief(Arc::new(relief)))
    }

    #[inline]
    pub fn height(&self, slot: usize) -> Option<f32> {
        match &self.shape {
            TileShape::Level(height) => Some(*height),
            TileShape::Relief(relief) => {
                Some(relief.heights[slot]).filter(|height| !height.is_nan())
            }
        }
    }

    #[inline]
    pub fn sides(&self, node: Node) -> [u8; 4] {
        match &self.shape {
            TileShape::Level(_) => [node.floor() as u8; 4],
            TileShape::Relief(relief) => relief.sides[node.slot()],
        }
    }

    pub fn floor(&self, node: Node) -> Option<Floor> {
        let height = self.height(node.slot())?;
        Some(Floor {
            height,
            terrain: self.terrain[node.slot()],
            sides: self.sides(node),
        })
    }

    /// The heights and sides as arrays of this tile's own. `floor` is its floor number.
    pub fn relief_mut(&mut self, floor: usize) -> &mut Relief {
        if let TileShape::Level(height) = self.shape {
            self.shape = TileShape::Relief(Arc::new(Relief {
                heights: [height; TILE_AREA],
                sides: [[floor as u8; 4]; TILE_AREA],
            }));
        }
        match &mut self.shape {
            TileShape::Relief(relief) => Arc::make_mut(relief),
            TileShape::Level(_) => unreachable!("replaced above"),
        }
    }

    pub fn is_level(&self) -> bool {
        matches!(self.shape, TileShape::Level(_))
    }

    pub fn shares_shape(&self, other: &Self) -> bool {
        match (&self.shape, &other.shape) {
            (TileShape::Level(a), TileShape::Level(b)) => a == b,
            (TileShape::Relief(a), TileShape::Relief(b)) => Arc::ptr_eq(a, b),
            _ => false,
        }
    }

    pub fn relief_bytes(&self) -> usize {
        match self.shape {
            TileShape::Level(_) => 0,
            TileShape::Relief(_) => size_of::<Relief>(),
        }
    }
}
