use glam::{Affine3A, DVec2, IVec2, Mat2, Vec3, Vec3A, Vec3Swizzles};

use super::{CellShape, Rect};

/// Places the grid in the world.
///
/// Cell space counts cells along x and z, and the grid node's own units along y. A 2D point
/// (x, y) is the world point (x, 0, y).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frame {
    to_world: Affine3A,
    to_cells: Affine3A,
    cell_length: f32,
    narrowest: f32,
    shape: CellShape,
}

impl Default for Frame {
    fn default() -> Self {
        Self {
            to_world: Affine3A::IDENTITY,
            to_cells: Affine3A::IDENTITY,
            cell_length: 1.0,
            narrowest: 1.0,
            shape: CellShape::Square,
        }
    }
}

impl Frame {
    /// `to_world` maps cell space to the world. `None` when it is not finite or flattens the grid.
    pub fn new(to_world: Affine3A) -> Option<Self> {
        let to_cells = to_world
            .is_finite()
            .then(|| to_world.matrix3.determinant())
            .filter(|d| d.is_normal())
            .map(|_| to_world.inverse())?;
        let (across, down) = (to_world.matrix3.x_axis, to_world.matrix3.z_axis);
        let (a, b, skew) = (
            across.length_squared(),
            down.length_squared(),
            across.dot(down),
        );
        let narrowest = ((a + b) / 2.0 - ((a - b) / 2.0).hypot(skew)).sqrt();
        let cell_length = (a.sqrt() + b.sqrt()) / 2.0;
        (to_cells.is_finite() && narrowest.is_normal()).then_some(Self {
            to_world,
            to_cells,
            cell_length,
            narrowest,
            shape: CellShape::Square,
        })
    }

    /// The same place for cells of `shape`.
    pub fn with_shape(self, shape: CellShape) -> Self {
        let in_world = |side| {
            let step = (shape.regular_axes().inverse() * shape.normal(side)).as_vec2();
            (self
                .to_world
                .transform_vector3(Vec3::new(step.x, 0.0, step.y)))
            .length()
        };
        let cell_length = match shape {
            CellShape::Square => self.cell_length,
            CellShape::Hexagon(_) => (0..3).map(in_world).sum::<f32>() / 3.0,
        };
        Self {
            shape,
            cell_length,
            ..self
        }
    }

    /// From cell space to a node's, where neighbours' centres are `cell_size` apart. The box around
    /// cell (0, 0) starts at the node.
    pub fn lattice(shape: CellShape, cell_size: f32) -> Affine3A {
        let corners = (0..shape.side_count()).flat_map(|side| shape.ends_of(side));
        let half_size = corners.fold(DVec2::ZERO, DVec2::max);
        let axes = shape.regular_axes();
        let [x, z, origin] = [
            axes.x_axis,
            axes.y_axis,
            half_size + shape.to_regular(DVec2::ZERO),
        ]
        .map(|flat| Vec3A::new(flat.x as f32, 0.0, flat.y as f32) * cell_size);
        Affine3A::from_cols(x, Vec3A::Y, z, origin)
    }

    /// That of its cells.
    #[inline]
    pub fn shape(&self) -> CellShape {
        self.shape
    }

    /// Square cells under a node with the transform `node`.
    pub fn square(node: Affine3A, cell_size: f32) -> Option<Self> {
        Self::new(node * Affine3A::from_scale(Vec3::new(cell_size, 1.0, cell_size)))
    }

    /// From cell space to the world.
    pub fn cells_to_world(&self) -> Affine3A {
        self.to_world
    }

    /// From the world to cell space.
    pub fn world_to_cells(&self) -> Affine3A {
        self.to_cells
    }

    /// A point of cell space, in the world.
    pub fn to_world(&self, point: Vec3) -> Vec3 {
        self.to_world.transform_point3(point)
    }

    /// A point of the world, in cell space.
    pub fn to_cells(&self, point: Vec3) -> Vec3 {
        self.to_cells.transform_point3(point)
    }

    /// Maps a move in cells to a move along the world's x and z.
    pub fn plane(&self) -> Mat2 {
        Mat2::from_cols(
            Vec3::from(self.to_world.matrix3.x_axis).xz(),
            Vec3::from(self.to_world.matrix3.z_axis).xz(),
        )
    }

    /// The cell under a point of the world.
    pub fn cell_at(&self, point: Vec3) -> IVec2 {
        self.shape.cell_at(self.to_cells(point).xz().as_dvec2())
    }

    /// The middle of `cell` in the world, at a height along the grid's own up axis.
    pub fn centre(&self, cell: IVec2, height: f32) -> Vec3 {
        let centre = self.shape.centre(cell).as_vec2();
        self.to_world(Vec3::new(centre.x, height, centre.y))
    }

    /// The world length of one straight step; the mean of the two where cells are not square.
    pub fn cell_length(&self) -> f32 {
        self.cell_length
    }

    /// The radius in cells of a circle that holds a world circle, however the grid is skewed.
    pub fn radius_in_cells(&self, radius: f32) -> f32 {
        radius / self.narrowest
    }

    /// A height in the world, along the grid's own up axis.
    pub fn height_in_cells(&self, height: f32) -> f32 {
        height / self.to_world.matrix3.y_axis.length()
    }

    /// The cells that hold all of `points`, which are in the world.
    pub fn cells_under(&self, points: impl IntoIterator<Item = Vec3>) -> Rect {
        let cells = points
            .into_iter()
            .map(|point| Rect::of_cell(self.cell_at(point).min(IVec2::MAX - 1)));
        cells.fold(Rect::default(), Rect::union)
    }
}
