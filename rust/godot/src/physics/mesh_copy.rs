//! Copies a large mesh a little at a time. The server would hand all of it over at once, but its
//! resource shares the faces without a copy.

use glam::{Affine3A, Vec3};
use godot::classes::{CollisionObject3D, ConcavePolygonShape3D};
use godot::prelude::*;
use gridwalk::bake::{Shape, bounds_after};

use crate::space::from_3d;

/// Corners in one step, which take about a tenth of a millisecond.
const STEP: usize = 3 << 12;

pub struct MeshCopy {
    pub rid: Rid,
    /// From the mesh's space to the world.
    pub place: Affine3A,
    faces: PackedVector3Array,
    two_sided: bool,
    /// In the mesh's space. Faces outside it are left out.
    window: Option<[Vec3; 2]>,
    done: usize,
    corners: Vec<Vec3>,
}

impl MeshCopy {
    /// `None` unless shape `index` of `owner` is a large mesh with a resource. `window` is in the world.
    pub fn of(
        owner: &Gd<Object>,
        index: i32,
        rid: Rid,
        place: Affine3A,
        window: Option<[Vec3; 2]>,
    ) -> Option<Self> {
        let body = owner.clone().try_cast::<CollisionObject3D>().ok()?;
        let owners = body.clone().get_shape_owners().to_vec();
        let mut shapes = owners.into_iter().map(|id| id as u32).flat_map(|id| {
            (0..body.shape_owner_get_shape_count(id)).map(move |number| (id, number))
        });
        // The shapes are in the order of their owners, unless some have been removed.
        let (id, number) = shapes.nth(usize::try_from(index).ok()?)?;
        let mesh = body
            .shape_owner_get_shape(id, number)?
            .try_cast::<ConcavePolygonShape3D>()
            .ok()?;
        let faces =
            Some(mesh.get_faces()).filter(|faces| faces.len() > STEP && mesh.get_rid() == rid)?;
        let to_mesh = place.inverse();
        let window = window
            .filter(|_| to_mesh.is_finite())
            .map(|window| bounds_after(to_mesh, window));
        Some(Self {
            rid,
            place,
            two_sided: mesh.is_backface_collision_enabled(),
            corners: Vec::with_capacity(if window.is_some() { 0 } else { faces.len() }),
            faces,
            window,
            done: 0,
        })
    }

    /// The shape, after the last step.
    pub fn step(&mut self) -> Option<Shape> {
        let rest = &self.faces.as_slice()[self.done..];
        for face in rest[..STEP.min(rest.len())].as_chunks::<3>().0 {
            let [a, b, c] = face.map(from_3d);
            let meets = |[low, high]: [Vec3; 2]| {
                (a.min(b).min(c).cmple(high) & a.max(b).max(c).cmpge(low)).all()
            };
            if self.window.is_none_or(meets) {
                self.corners.extend([a, b, c]);
            }
        }
        self.done += STEP;
        (self.done >= self.faces.len()).then(|| Shape::Mesh {
            corners: std::mem::take(&mut self.corners),
            two_sided: self.two_sided,
        })
    }
}
