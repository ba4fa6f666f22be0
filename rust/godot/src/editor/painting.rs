//! The brush.

use glam::Vec3;
use gridwalk::display::{Brush, Mesh, Ray, Stroke};

use super::any_grid::AnyGrid;
use crate::debug::{DebugMesh, Layer, Stage};
use crate::refuse::reported;

pub fn paint(grid: &AnyGrid, stroke: &mut Stroke, ray: Ray) {
    grid.cells(|grid| {
        let point = ray.on_floor(grid).map(|hit| hit.point);
        reported("paint", stroke.move_to(grid, point));
    });
}

/// Shows the cells that a click would paint.
pub struct Cursor {
    sheet: DebugMesh,
    shown: Mesh,
}

impl Cursor {
    pub fn new(stage: Stage) -> Self {
        Self {
            sheet: DebugMesh::new(stage, Layer::Marks),
            shown: Mesh::default(),
        }
    }

    pub fn show(&mut self, grid: &AnyGrid, brush: Brush, point: Vec3) {
        let (mesh, frame) = grid.cells(|grid| (brush.mesh(grid, point), *grid.frame()));
        if mesh != self.shown {
            self.sheet.place(frame.cells_to_world());
            self.sheet.draw(&mesh);
            self.shown = mesh;
        }
    }
}
