//! Boxes around shapes, kept until the shapes change.

use std::cell::Cell;
use std::collections::HashMap;
use std::rc::Rc;

use glam::Vec3;
use godot::classes::{
    BoxShape3D, CapsuleShape3D, ConcavePolygonShape3D, ConvexPolygonShape3D, CylinderShape3D,
    HeightMapShape3D, Shape2D, SphereShape3D,
};
use godot::prelude::*;

use crate::listener::Listener;
use crate::space::{Dim2, Space, from_3d};

/// Half the side of the box around a shape that has no end.
const ENDLESS: f32 = 1e9;

struct Known {
    bounds: [Vec3; 2],
    /// How often the shape had changed when that was measured, and has now.
    measured_at: Option<u32>,
    changes: Rc<Cell<u32>>,
    _listener: Listener,
}

#[derive(Default)]
pub struct ShapeBounds(HashMap<InstanceId, Known>);

impl ShapeBounds {
    /// In the shape's own space, with a count of its changes.
    pub fn of(&mut self, shape: Gd<Resource>) -> ([Vec3; 2], u32) {
        let known = self.0.entry(shape.instance_id()).or_insert_with(|| {
            let changes = Rc::new(Cell::new(0_u32));
            let count = changes.clone();
            let heard = move || count.set(count.get().wrapping_add(1));
            Known {
                bounds: Default::default(),
                measured_at: None,
                changes,
                _listener: Listener::new(shape.clone().upcast(), "changed", heard),
            }
        });
        let changes = known.changes.get();
        if known.measured_at.replace(changes) != Some(changes) {
            known.bounds = measure(shape);
        }
        (known.bounds, changes)
    }

    pub fn forget_freed(&mut self) {
        self.0.retain(|shape, _| shape.lookup_validity());
    }
}

fn measure(shape: Gd<Resource>) -> [Vec3; 2] {
    let centred = |half: Vec3| [-half, half];
    let upright = |radius: f32, height: f32| centred(Vec3::new(radius, height / 2.0, radius));
    let around = |points: PackedVector3Array| {
        let points = points.as_slice().iter().map(|&point| [from_3d(point); 2]);
        let bounds = points.reduce(|[low, high], [at, _]| [low.min(at), high.max(at)]);
        bounds.unwrap_or_default()
    };
    if shape.is_class("WorldBoundaryShape2D") {
        return centred(Vec3::splat(ENDLESS));
    }
    match_class! { shape,
        shape @ BoxShape3D => centred(from_3d(shape.get_size()) / 2.0),
        shape @ Shape2D => Dim2::bounds_to_core(shape.get_rect()),
        shape @ ConcavePolygonShape3D => around(shape.get_faces()),
        shape @ ConvexPolygonShape3D => around(shape.get_points()),
        shape @ SphereShape3D => centred(Vec3::splat(shape.get_radius())),
        shape @ CapsuleShape3D => upright(shape.get_radius(), shape.get_height()),
        shape @ CylinderShape3D => upright(shape.get_radius(), shape.get_height()),
        shape @ HeightMapShape3D => {
            let (x, z) = (shape.get_map_width() as f32 / 2.0, shape.get_map_depth() as f32 / 2.0);
            [Vec3::new(-x, shape.get_min_height(), -z), Vec3::new(x, shape.get_max_height(), z)]
        },
        _ => centred(Vec3::splat(ENDLESS)),
    }
}
