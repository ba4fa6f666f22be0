use glam::IVec2;

/// A rectangle of cells. `min` is inside it and `max` is not.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Rect {
    /// The first cell.
    pub min: IVec2,
    /// One past the last cell, on both axes.
    pub max: IVec2,
}

impl Rect {
    /// From its first cell and its size.
    pub fn new(position: IVec2, size: IVec2) -> Self {
        Self {
            min: position,
            max: position.saturating_add(size),
        }
    }

    /// Just `cell`.
    pub fn of_cell(cell: IVec2) -> Self {
        Self::new(cell, IVec2::ONE)
    }

    /// In cells, along each axis.
    pub fn size(self) -> IVec2 {
        self.max.saturating_sub(self.min).max(IVec2::ZERO)
    }

    /// How many cells it holds.
    pub fn area(self) -> u64 {
        self.size().as_u64vec2().element_product()
    }

    /// Whether it holds no cell.
    pub fn is_empty(self) -> bool {
        self.max.cmple(self.min).any()
    }

    /// Whether it holds `cell`.
    pub fn contains(self, cell: IVec2) -> bool {
        cell.cmpge(self.min).all() && cell.cmplt(self.max).all()
    }

    /// Whether the two share a cell.
    pub fn intersects(self, other: Self) -> bool {
        !self.intersection(other).is_empty()
    }

    /// The cells that both hold.
    pub fn intersection(self, other: Self) -> Self {
        Self {
            min: self.min.max(other.min),
            max: self.max.min(other.max),
        }
    }

    /// The smallest rectangle that holds both.
    pub fn union(self, other: Self) -> Self {
        match (self.is_empty(), other.is_empty()) {
            (true, _) => other,
            (_, true) => self,
            _ => Self {
                min: self.min.min(other.min),
                max: self.max.max(other.max),
            },
        }
    }

    /// The cells that are not in `hole`, in up to four rectangles.
    pub fn without(self, hole: Self) -> impl Iterator<Item = Self> {
        let Self { min, max } = match self.intersects(hole) {
            true => self.intersection(hole),
            false => Self::new(self.min, IVec2::ZERO),
        };
        let parts = [
            (self.min, self.max.with_y(min.y)),
            (self.min.with_y(min.y), min.with_y(max.y)),
            (max.with_y(min.y), self.max.with_y(max.y)),
            (self.min.with_y(max.y), self.max),
        ];
        let parts = parts.into_iter().map(|(min, max)| Self { min, max });
        parts.filter(|part| !part.is_empty())
    }

    /// With `by` more cells on every side.
    pub fn grown(self, by: i32) -> Self {
        let by = IVec2::splat(by);
        Self {
            min: self.min.saturating_sub(by),
            max: self.max.saturating_add(by),
        }
    }

    /// The same size, at another place.
    pub fn moved(self, by: IVec2) -> Self {
        Self {
            min: self.min.saturating_add(by),
            max: self.max.saturating_add(by),
        }
    }

    /// Every cell, row by row.
    pub fn cells(self) -> impl Iterator<Item = IVec2> {
        (self.min.y..self.max.y)
            .flat_map(move |y| (self.min.x..self.max.x).map(move |x| IVec2::new(x, y)))
    }

    /// The place of `cell` in [`Rect::cells`].
    pub fn index_of(self, cell: IVec2) -> usize {
        debug_assert!(self.contains(cell));
        let offset = cell - self.min;
        offset.y as usize * (self.max.x - self.min.x) as usize + offset.x as usize
    }

    /// The aligned squares of `1 << shift` cells that this rectangle touches.
    pub fn blocks(self, shift: u32) -> Self {
        if self.is_empty() {
            return Self::default();
        }
        Self {
            min: self.min >> shift,
            max: ((self.max - 1) >> shift) + 1,
        }
    }
}
