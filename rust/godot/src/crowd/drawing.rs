//! Fills a crowd's MultiMesh in each frame.

use glam::Vec3;
use godot::classes::multi_mesh::TransformFormat;
use godot::classes::{
    Engine, MultiMesh, MultiMeshInstance2D, MultiMeshInstance3D, RenderingServer,
};
use godot::prelude::*;
use gridwalk::bake::bounds_after;
use gridwalk::horde::{Dimensions, InstanceFormat};

use super::Crowd;
use crate::space::{Dim2, Dim3, Space};
use crate::spatial::Spatial;
use crate::workers;

#[derive(Default)]
pub(super) struct Instances {
    numbers: PackedFloat32Array,
}

impl Instances {
    pub fn bytes(&self) -> usize {
        size_of_val(self.numbers.as_slice())
    }
}

pub(super) fn multimesh_of(node: Gd<Node>) -> Option<Gd<MultiMesh>> {
    match_class! { node,
        node @ MultiMeshInstance3D => node.get_multimesh(),
        node @ MultiMeshInstance2D => node.get_multimesh(),
        _ => None,
    }
}

impl Crowd {
    pub fn draw(&self) -> Option<()> {
        let node = self.spatial()?;
        let mut multimesh = multimesh_of(node.to_node())?;
        let count = self.horde(|horde| horde.slot_count());
        let format = InstanceFormat {
            dimensions: match self.is_2d {
                true => Dimensions::Two,
                false => Dimensions::Three {
                    faces_plus_z: self.options.borrow().use_model_front,
                },
            },

            from_world: Some(node.transform().inverse()).filter(|place| place.is_finite())?,
        };
        let capacity = make_room(&mut multimesh, &format, count);
        multimesh.set_visible_instance_count(count as i32);
        let engine = Engine::singleton();
        let fraction = match self.ticked.get() + 1 >= engine.get_physics_frames() {
            true => engine.get_physics_interpolation_fraction() as f32,
            false => 1.0,
        };
        let numbers = &mut self.instances.borrow_mut().numbers;
        numbers.resize(capacity * format.stride());
        let bounds = self.horde(|horde| {
            horde.write_instances(&workers::pool(), &format, fraction, numbers.as_mut_slice());
            horde.bounds()
        });
        if let Some((corners, scale)) = bounds {
            set_bounds(
                &node,
                &multimesh,
                bounds_after(format.from_world, corners),
                scale,
            );
        }
        (count > 0).then(|| multimesh.set_buffer(numbers))
    }
}

/// Gives it the format and at least `count` instances, and returns how many it has.
fn make_room(multimesh: &mut Gd<MultiMesh>, format: &InstanceFormat, count: usize) -> usize {
    let transforms = match format.dimensions {
        Dimensions::Two => TransformFormat::TRANSFORM_2D,
        Dimensions::Three { .. } => TransformFormat::TRANSFORM_3D,
    };
    let capacity = multimesh.get_instance_count() as usize;
    let has_format = multimesh.get_transform_format() == transforms
        && multimesh.is_using_colors()
        && multimesh.is_using_custom_data();
    if has_format && capacity >= count {
        return capacity;
    }
    let capacity = if capacity >= count {
        capacity
    } else {
        count.max(capacity + capacity / 8)
    };
    // The format can only be changed while it is empty.
    multimesh.set_instance_count(0);
    multimesh.set_transform_format(transforms);
    // With custom data and no colours, the Compatibility renderer draws instances black.
    multimesh.set_use_colors(true);
    multimesh.set_use_custom_data(true);
    multimesh.set_instance_count(capacity as i32);
    capacity
}

/// The renderer would else work them out from every instance, and in 2D only once.
fn set_bounds(node: &Spatial, multimesh: &Gd<MultiMesh>, [low, high]: [Vec3; 2], scale: f32) {
    let mesh = multimesh
        .get_mesh()
        .map(|mesh| mesh.get_aabb())
        .unwrap_or_default();
    // Twice over, for the last tick's move and for what a shader does.
    let margin = 2.0 * scale * mesh.position.abs().coord_max(mesh.end().abs()).length();
    let (corners, mut server) = ([low - margin, high + margin], RenderingServer::singleton());
    let bounds = match node {
        Spatial::D3(_) => Dim3::bounds_to_godot(corners),
        Spatial::D2(node) => {
            let rect = Dim2::bounds_to_godot(corners);
            server
                .canvas_item_set_custom_rect_ex(node.get_canvas_item(), true)
                .rect(rect)
                .done();
            let lifted = |flat: Vector2| Vector3::new(flat.x, flat.y, 0.0);
            Aabb::new(lifted(rect.position), lifted(rect.size))
        }
    };
    server.multimesh_set_custom_aabb(multimesh.get_rid(), bounds);
}
