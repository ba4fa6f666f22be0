//! Between the core's world and one of the editor's viewports.

use glam::Vec3;
use godot::classes::{Camera3D, Control, EditorInterface, SubViewport};
use godot::prelude::*;
use gridwalk::display::Ray;

use crate::space::{Dim2, Dim3, Space};

const VIEWPORTS_3D: i32 = 4;

#[derive(Clone)]
pub enum EditorView {
    Canvas(Transform2D),
    Camera {
        camera: Gd<Camera3D>,
        /// Two at half resolution.
        shrink: f32,
    },
}

/// The editor's display scale, for sizes in pixels.
pub fn scaled(pixels: f32) -> f32 {
    pixels * EditorInterface::singleton().get_editor_scale()
}

fn viewports_3d() -> impl Iterator<Item = Gd<SubViewport>> {
    let editor = EditorInterface::singleton();
    (0..VIEWPORTS_3D).filter_map(move |index| editor.get_editor_viewport_3d_ex().idx(index).done())
}

/// Changes whenever a 3D view does, since the editor does not redraw overlays for that.
pub fn views_3d() -> Vec<(Transform3D, Projection)> {
    let cameras = viewports_3d().filter_map(|viewport| viewport.get_camera_3d());
    cameras
        .map(|camera| {
            (
                camera.get_global_transform(),
                camera.get_camera_projection(),
            )
        })
        .collect()
}

impl EditorView {
    pub fn of_canvas() -> Option<Self> {
        let viewport = EditorInterface::singleton().get_editor_viewport_2d()?;
        Some(Self::Canvas(viewport.get_global_canvas_transform()))
    }

    pub fn of_camera(camera: Gd<Camera3D>) -> Option<Self> {
        let container = camera.get_viewport()?.get_parent()?;
        let shrink = container.get("stretch_shrink").try_to::<i32>().unwrap_or(1) as f32;
        Some(Self::Camera { camera, shrink })
    }

    /// Of the 3D viewport that `overlay` lies over.
    pub fn under(overlay: &Gd<Control>) -> Option<Self> {
        let frame = overlay.get_parent()?;
        let viewport = viewports_3d().find(|viewport| frame.is_ancestor_of(viewport))?;
        Self::of_camera(viewport.get_camera_3d()?)
    }

    /// Of the first viewport that shows a node of this dimension, with that viewport's size.
    pub fn main(is_2d: bool) -> Option<(Self, Vector2)> {
        let (view, viewport) = match is_2d {
            true => (
                Self::of_canvas()?,
                EditorInterface::singleton().get_editor_viewport_2d()?,
            ),
            false => {
                let viewport = viewports_3d().next()?;
                (Self::of_camera(viewport.get_camera_3d()?)?, viewport)
            }
        };
        Some((
            view,
            viewport
                .get_parent()?
                .try_cast::<Control>()
                .ok()?
                .get_size(),
        ))
    }

    /// As it shows `node`, which may be on a canvas layer. `None` for a node of the other dimension.
    pub fn on(&self, node: &Gd<Node>) -> Option<Self> {
        match (self, node.clone().try_cast::<Node2D>()) {
            (Self::Canvas(view), Ok(node)) => {
                Some(Self::Canvas(*view * node.get_canvas_transform()))
            }
            (Self::Camera { .. }, Err(_)) => Some(self.clone()),
            _ => None,
        }
    }

    /// `None` behind the camera.
    pub fn project(&self, point: Vec3) -> Option<Vector2> {
        match self {
            Self::Canvas(view) => Some(*view * Dim2::to_godot(point)),
            Self::Camera { camera, shrink } => {
                let point = Dim3::to_godot(point);
                (!camera.is_position_behind(point))
                    .then(|| camera.unproject_position(point) * *shrink)
            }
        }
    }

    pub fn ray(&self, pixel: Vector2) -> Ray {
        match self {
            Self::Canvas(view) => Ray::down_on(Dim2::to_core(view.affine_inverse() * pixel)),
            Self::Camera { camera, shrink } => Ray {
                origin: Dim3::to_core(camera.project_ray_origin(pixel / *shrink)),
                direction: Dim3::to_core(camera.project_ray_normal(pixel / *shrink)),
            },
        }
    }
}
