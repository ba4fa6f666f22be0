//! The shape of cells, and how they are numbered.
//!
//! Cells are stored by their own numbers, whatever their shape. In **regular space** they are true
//! squares or regular hexagons, and the centres of two neighbours are 1 apart.

use glam::{DMat2, DVec2, IVec2, Vec2Swizzles};

use super::SIDES;

const ROW_HEIGHT: f64 = 0.866_025_403_784_438_6;
/// To each neighbour in axial numbers, so that opposite sides are three apart.
const AXIAL_SIDES: [IVec2; 6] = [
    IVec2::new(1, 0),
    IVec2::new(0, 1),
    IVec2::new(-1, 1),
    IVec2::new(-1, 0),
    IVec2::new(0, -1),
    IVec2::new(1, -1),
];
/// Further out than any region, and near enough for no sum to overflow.
const FURTHEST: f64 = (1 << 26) as f64;

/// What a grid is made of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum CellShape {
    /// Or any parallelogram.
    #[default]
    Square,
    /// For boards: one level floor, and agents with no size.
    Hexagon(Hexagons),
}

/// How hexagons lie.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Hexagons {
    /// They make columns in place of rows.
    pub is_flat_topped: bool,
    /// How they are numbered.
    pub numbering: Numbering,
    /// A point belongs to the cell whose rectangle it is in, as with half-offset square tiles.
    pub are_bricks: bool,
}

/// The tile layouts of Godot's `TileSet`, in its order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Numbering {
    /// Odd rows are half a cell further on.
    #[default]
    Stacked,
    /// Even rows are.
    StackedOffset,
    /// x runs to the right, and y at a slant.
    StairsRight,
    /// y runs down, and x at a slant.
    StairsDown,
    /// x runs up and to the right, and y down and to the right.
    DiamondRight,
    /// x runs down and to the right, and y down and to the left.
    DiamondDown,
}

impl Numbering {
    /// Each of them.
    pub const ALL: [Self; 6] = [
        Self::Stacked,
        Self::StackedOffset,
        Self::StairsRight,
        Self::StairsDown,
        Self::DiamondRight,
        Self::DiamondDown,
    ];
}

impl Hexagons {
    /// Flat-topped hexagons are pointy ones with x and y swapped, and so with right and down.
    #[inline]
    fn pointy_numbering(self) -> Numbering {
        match (self.is_flat_topped, self.numbering) {
            (true, Numbering::StairsRight) => Numbering::StairsDown,
            (true, Numbering::StairsDown) => Numbering::StairsRight,
            (true, Numbering::DiamondRight) => Numbering::DiamondDown,
            (true, Numbering::DiamondDown) => Numbering::DiamondRight,
            (_, numbering) => numbering,
        }
    }

    #[inline]
    fn swapped<T: Vec2Swizzles>(self, pair: T) -> T {
        if self.is_flat_topped { pair.yx() } else { pair }
    }

    /// Its place along a row, counted at a slant, and its row.
    #[inline]
    pub(crate) fn axial(self, cell: IVec2) -> IVec2 {
        let IVec2 { x, y } = self.swapped(cell);
        IVec2::from(match self.pointy_numbering() {
            Numbering::Stacked => (x - (y >> 1), y),
            Numbering::StackedOffset => (x - ((y + 1) >> 1), y),
            Numbering::StairsRight => (x, y),
            Numbering::StairsDown => (-y, 2 * y + x),
            Numbering::DiamondRight => (x, y - x),
            Numbering::DiamondDown => (-y, x + y),
        })
    }

    #[inline]
    fn of_axial(self, IVec2 { x: along, y: row }: IVec2) -> IVec2 {
        self.swapped(IVec2::from(match self.pointy_numbering() {
            Numbering::Stacked => (along + (row >> 1), row),
            Numbering::StackedOffset => (along + ((row + 1) >> 1), row),
            Numbering::StairsRight => (along, row),
            Numbering::StairsDown => (row + 2 * along, -along),
            Numbering::DiamondRight => (along, row + along),
            Numbering::DiamondDown => (row + along, -along),
        }))
    }

    /// How many steps an axial offset takes.
    #[inline]
    pub(crate) fn steps(offset: IVec2) -> i32 {
        offset.abs().max_element().max(offset.element_sum().abs())
    }

    fn regular(self, axial: IVec2) -> DVec2 {
        let DVec2 { x: along, y: row } = axial.as_dvec2();
        self.swapped(DVec2::new(along + row / 2.0, row * ROW_HEIGHT))
    }

    fn brick_at(self, regular: DVec2) -> IVec2 {
        let DVec2 { x, y } =
            self.swapped(regular.clamp(DVec2::splat(-FURTHEST), DVec2::splat(FURTHEST)));
        let row = (y / ROW_HEIGHT).round();
        self.of_axial(DVec2::new((x - row / 2.0).round(), row).as_ivec2())
    }

    fn cell_at(self, regular: DVec2) -> IVec2 {
        let DVec2 { x, y } = self.swapped(regular);
        let exact = DVec2::new(x - y / ROW_HEIGHT / 2.0, y / ROW_HEIGHT);
        let exact = exact.extend(-exact.element_sum());
        // The three add up to zero, so the one that rounding moves most follows from the others.
        let mut rounded = exact.round();
        let worst = (rounded - exact).abs().max_position();
        rounded[worst] -= rounded.element_sum();
        self.of_axial(rounded.truncate().as_ivec2())
    }
}

impl CellShape {
    /// Whether it is.
    #[inline]
    pub fn is_hexagon(self) -> bool {
        matches!(self, Self::Hexagon(_))
    }

    /// How many sides a cell has. They are numbered round it.
    pub fn side_count(self) -> usize {
        if self.is_hexagon() { 6 } else { 4 }
    }

    /// The side across from `side`.
    pub fn opposite(self, side: usize) -> usize {
        (side + self.side_count() / 2) % self.side_count()
    }

    /// The cell on that side.
    #[inline]
    pub fn neighbour(self, cell: IVec2, side: usize) -> IVec2 {
        match self {
            Self::Square => cell.wrapping_add(SIDES[side]),
            Self::Hexagon(hexagons) => hexagons.of_axial(hexagons.axial(cell) + AXIAL_SIDES[side]),
        }
    }

    /// The cells that share an edge with `cell`.
    pub fn neighbours(self, cell: IVec2) -> impl Iterator<Item = IVec2> {
        (0..self.side_count()).map(move |side| self.neighbour(cell, side))
    }

    /// `None` unless the two share an edge.
    pub fn side_towards(self, cell: IVec2, neighbour: IVec2) -> Option<usize> {
        (0..self.side_count()).find(|&side| self.neighbour(cell, side) == neighbour)
    }

    /// From a move in cell space to one in regular space. Where rows are staggered, it is the mean.
    pub fn regular_axes(self) -> DMat2 {
        let Self::Hexagon(hexagons) = self else {
            return DMat2::IDENTITY;
        };
        let [x, y] = [IVec2::X, IVec2::Y].map(|axis| hexagons.regular(hexagons.axial(2 * axis)));
        DMat2::from_cols(x / 2.0, y / 2.0)
    }

    /// From cell space. The middle of cell (0, 0) is the origin.
    pub(crate) fn to_regular(self, point: DVec2) -> DVec2 {
        self.regular_axes() * (point - 0.5)
    }

    pub(crate) fn of_regular(self, point: DVec2) -> DVec2 {
        self.regular_axes().inverse() * point + 0.5
    }

    pub(crate) fn regular_centre(self, cell: IVec2) -> DVec2 {
        match self {
            Self::Square => cell.as_dvec2(),
            Self::Hexagon(hexagons) => hexagons.regular(hexagons.axial(cell)),
        }
    }

    pub(crate) fn cell_at_regular(self, point: DVec2) -> IVec2 {
        let point = point.clamp(DVec2::splat(-FURTHEST), DVec2::splat(FURTHEST));
        match self {
            Self::Square => (point + 0.5).floor().as_ivec2(),
            Self::Hexagon(hexagons) => hexagons.cell_at(point),
        }
    }

    /// In regular space: from a cell's centre to that of the neighbour on that side.
    pub(crate) fn normal(self, side: usize) -> DVec2 {
        self.regular_centre(self.neighbour(IVec2::ZERO, side))
    }

    /// In regular space: from a cell's centre to the two ends of a side.
    pub(crate) fn ends_of(self, side: usize) -> [DVec2; 2] {
        let (count, normal) = (self.side_count(), self.normal(side));
        [side + count - 1, side + 1].map(|other| {
            let between = normal + self.normal(other % count);
            between * 0.5 / between.dot(normal)
        })
    }

    /// The middle of `cell`, in cell space.
    pub fn centre(self, cell: IVec2) -> DVec2 {
        match self {
            Self::Square => cell.as_dvec2() + 0.5,
            Self::Hexagon(_) => {
                let limit = IVec2::splat(FURTHEST as i32);
                self.of_regular(self.regular_centre(cell.clamp(-limit, limit)))
            }
        }
    }

    /// The cell that holds a point of cell space.
    pub fn cell_at(self, point: DVec2) -> IVec2 {
        match self {
            Self::Square => point.floor().as_ivec2(),
            Self::Hexagon(hexagons) if hexagons.are_bricks => {
                hexagons.brick_at(self.to_regular(point))
            }
            Self::Hexagon(_) => self.cell_at_regular(self.to_regular(point)),
        }
    }
}
