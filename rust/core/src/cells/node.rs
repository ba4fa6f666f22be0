use glam::IVec2;

use super::{TILE, TILE_AREA};

const AXIS_BITS: u32 = 14;
const AXIS_MASK: u32 = (1 << AXIS_BITS) - 1;

/// One floor of one column. Its coordinates count from the corner of the grid's region.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Node(u32);

impl Node {
    #[inline]
    pub(crate) fn new(at: IVec2, floor: usize) -> Self {
        Self(at.x as u32 | (at.y as u32) << AXIS_BITS | (floor as u32) << (2 * AXIS_BITS))
    }

    #[inline]
    pub(crate) fn from_bits(bits: u32) -> Self {
        Self(bits)
    }

    #[inline]
    pub(crate) fn bits(self) -> u32 {
        self.0
    }

    #[inline]
    pub(crate) fn x(self) -> i32 {
        (self.0 & AXIS_MASK) as i32
    }

    #[inline]
    pub(crate) fn y(self) -> i32 {
        (self.0 >> AXIS_BITS & AXIS_MASK) as i32
    }

    #[inline]
    pub(crate) fn at(self) -> IVec2 {
        IVec2::new(self.x(), self.y())
    }

    /// Which floor of its column this is, from the lowest.
    #[inline]
    pub fn floor(self) -> usize {
        (self.0 >> (2 * AXIS_BITS)) as usize
    }

    #[inline]
    pub(crate) fn on_floor(self, floor: usize) -> Self {
        Self(self.0 & ((1 << (2 * AXIS_BITS)) - 1) | (floor as u32) << (2 * AXIS_BITS))
    }

    /// The node `steps` away with the same floor number. It must lie inside the region.
    #[inline]
    pub(crate) fn ahead(self, dir: Dir, steps: i32) -> Self {
        const ROW: i32 = 1 << AXIS_BITS;
        const STRIDES: [i32; 8] = [1, ROW, -1, -ROW, ROW + 1, ROW - 1, -ROW - 1, 1 - ROW];
        Self(self.0.wrapping_add_signed(STRIDES[dir.index()] * steps))
    }

    /// With the same floor number. It must lie inside the region.
    #[inline]
    pub(crate) fn moved(self, by: IVec2) -> Self {
        Self(self.0.wrapping_add_signed(by.x + (by.y << AXIS_BITS)))
    }

    #[inline(always)]
    pub(crate) fn shares_tile(self, other: Self) -> bool {
        (self.0 ^ other.0) & !(63 | 63 << AXIS_BITS) == 0
    }

    /// Its place inside its tile.
    #[inline]
    pub(crate) fn slot(self) -> usize {
        (self.0 & 63 | self.0 >> (AXIS_BITS - 6) & 63 << 6) as usize
    }

    /// The entries of its eight neighbours, which must be in the same tile.
    #[inline(always)]
    pub(crate) fn around<T>(self, tile: &[T; TILE_AREA]) -> [&T; 8] {
        const CORNER: usize = TILE + 1;
        let square = &tile[self.slot() - CORNER..][..=2 * CORNER];
        std::array::from_fn(|dir| {
            let offset = Dir::from_index(dir).offset() + 1;
            &square[offset.y as usize * TILE + offset.x as usize]
        })
    }
}

/// One of the eight moves. The first four are [`SIDES`](super::SIDES); diagonal `4 + k` lies
/// between sides `k` and `k + 1`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Dir(u8);

impl Dir {
    /// The four steps across a side.
    pub const STRAIGHT: [Self; 4] = [Self(0), Self(1), Self(2), Self(3)];
    /// The four steps across a corner.
    pub const DIAGONAL: [Self; 4] = [Self(4), Self(5), Self(6), Self(7)];
    /// The bits of the straight moves in a move mask.
    pub const STRAIGHT_BITS: u8 = 0x0f;

    /// The direction with this [`Self::index`].
    #[inline]
    pub const fn from_index(index: usize) -> Self {
        Self(index as u8 & 7)
    }

    /// The move with the signs of `offset`. Zero gives any.
    #[inline]
    pub fn towards(offset: IVec2) -> Self {
        const BY_SIGN: [u8; 9] = [6, 3, 7, 2, 0, 0, 5, 1, 4];
        Self(BY_SIGN[(offset.y.signum() * 3 + offset.x.signum() + 4) as usize])
    }

    /// The last move of a way that is diagonal first, and then straight.
    #[inline(always)]
    pub(crate) fn ending(offset: IVec2) -> Self {
        let size = offset.abs();
        Self::towards(offset * IVec2::new((size.x >= size.y).into(), (size.y >= size.x).into()))
    }

    /// The moves whose bits are set in `mask`.
    #[inline]
    pub fn each(mut mask: u8) -> impl Iterator<Item = Self> {
        std::iter::from_fn(move || {
            let next = (mask != 0).then(|| Self(mask.trailing_zeros() as u8));
            mask &= mask.wrapping_sub(1);
            next
        })
    }

    /// From 0 to 7, the straight ones first.
    #[inline]
    pub const fn index(self) -> usize {
        (self.0 & 7) as usize
    }

    /// Its bit in a mask of moves.
    #[inline]
    pub const fn bit(self) -> u8 {
        1 << self.index()
    }

    /// Whether it crosses a corner.
    #[inline]
    pub const fn is_diagonal(self) -> bool {
        self.0 >= 4
    }

    /// From a cell to the neighbour that it leads to.
    #[inline]
    pub const fn offset(self) -> IVec2 {
        const X: [i32; 8] = [1, 0, -1, 0, 1, -1, -1, 1];
        const Y: [i32; 8] = [0, 1, 0, -1, 1, 1, -1, -1];
        IVec2::new(X[self.index()], Y[self.index()])
    }

    /// In cells.
    #[inline]
    pub const fn length(self) -> f64 {
        [1.0, std::f64::consts::SQRT_2][self.index() / 4]
    }

    /// This move turned by right angles, from +x towards +y.
    #[inline]
    pub const fn turned(self, quarters: u8) -> Self {
        Self(self.0 & 4 | (self.0 + quarters) & 3)
    }

    /// The opposite direction.
    #[inline]
    pub const fn reversed(self) -> Self {
        self.turned(2)
    }

    /// The two moves at 45° to this one: the one turned back, then the one turned on.
    #[inline]
    pub const fn flanks(self) -> [Self; 2] {
        let other_kind = Self(self.0 ^ 4);
        if self.is_diagonal() {
            [other_kind, other_kind.turned(1)]
        } else {
            [other_kind.turned(3), other_kind]
        }
    }
}
