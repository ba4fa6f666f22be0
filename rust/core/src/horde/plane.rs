//! The space that members live in: world units, but fixed to the grid, so that they ride it when it
//! moves. x and z lie in its plane and count from the region's first cell; y is along its up axis.

use glam::{Affine3A, DVec2, Mat2, Vec2, Vec3, Vec3Swizzles};

use crate::grid::{Frame, Rect};

#[derive(Clone, Copy, Debug)]
pub(super) struct Plane {
    from_cells: Mat2,
    to_cells: Mat2,
    region: Rect,
    pub to_world: Affine3A,
    pub from_world: Affine3A,
}

impl Default for Plane {
    fn default() -> Self {
        Self::new(&Frame::default(), Rect::default())
    }
}

impl Plane {
    pub fn new(frame: &Frame, region: Rect) -> Self {
        let axes = frame.cells_to_world().matrix3;
        let (way, width) = Vec3::from(axes.x_axis).normalize_and_length();
        let down = Vec3::from(axes.z_axis);
        let skewed = Vec2::new(way.dot(down), way.cross(down).length());
        Self::with_cells(Mat2::from_cols(Vec2::X * width, skewed), frame, region)
    }

    fn with_cells(from_cells: Mat2, frame: &Frame, region: Rect) -> Self {
        let to_cells = from_cells.inverse();
        let [x, z, origin] =
            [to_cells.x_axis, to_cells.y_axis, region.min.as_vec2()].map(|flat| lift(flat, 0.0));
        let to_world = frame.cells_to_world()
            * Affine3A::from_cols(x.into(), Vec3::Y.into(), z.into(), origin.into());
        Self {
            from_cells,
            to_cells,
            region,
            to_world,
            from_world: to_world.inverse(),
        }
    }

    /// This plane where the grid is now. `None` if the grid has done more than move and turn.
    pub fn carried(&self, frame: &Frame, region: Rect) -> Option<Self> {
        let rounding = 1e-4 * self.from_cells.x_axis.x;
        let cells = Self::new(frame, region).from_cells;
        (region == self.region && cells.abs_diff_eq(self.from_cells, rounding))
            .then(|| Self::with_cells(self.from_cells, frame, region))
    }

    /// To the coordinates of nodes. It serves for moves too.
    #[inline]
    pub fn in_cells(&self, point: Vec2) -> DVec2 {
        (self.to_cells * point).as_dvec2()
    }

    #[inline]
    pub fn of_cells(&self, point: DVec2) -> Vec2 {
        self.from_cells * point.as_vec2()
    }

    /// A move in the world, within the plane.
    pub fn of_world_move(&self, motion: Vec3) -> Vec2 {
        self.from_world.transform_vector3(motion).xz()
    }

    pub fn world_move(&self, motion: Vec2) -> Vec3 {
        self.to_world.transform_vector3(lift(motion, 0.0))
    }
}

#[inline]
pub(super) fn lift(flat: Vec2, height: f32) -> Vec3 {
    Vec3::new(flat.x, height, flat.y)
}
