//! One mesh on the rendering server, in 2D or 3D.

use std::rc::Rc;

use glam::Affine3A;
use godot::classes::rendering_server::{ArrayType, PrimitiveType, ShadowCastingSetting};
use godot::classes::{Engine, RenderingServer};
use godot::obj::IndexEnum;
use godot::prelude::*;
use gridwalk::display::{Colour, Mesh};

use super::material::{DebugMaterial, Layer};
use crate::space::{Dim2, Dim3, Space};

/// The editor's cameras see it, and previews of the game's cameras do not.
const GIZMO_LAYER: u32 = 1 << 26;

pub fn to_color([r, g, b, a]: Colour) -> Color {
    Color::from_rgba8(r, g, b, a)
}

/// Where a node is drawn.
#[derive(Clone, Copy, PartialEq)]
pub enum Stage {
    Scenario(Rid),
    Canvas(Rid),
}

impl Stage {
    /// `None` while the node is hidden or outside the tree.
    pub fn showing(node: &Gd<Node>) -> Option<Self> {
        match node
            .is_inside_tree()
            .then(|| node.clone())?
            .try_cast::<Node3D>()
        {
            Ok(node) => {
                let world = node.get_world_3d().filter(|_| node.is_visible_in_tree())?;
                Some(Self::Scenario(world.get_scenario()))
            }
            Err(node) => {
                let node = node.try_cast::<Node2D>().ok()?;
                node.is_visible_in_tree()
                    .then(|| Self::Canvas(node.get_canvas()))
            }
        }
    }
}

pub struct DebugMesh {
    /// An instance, or a canvas item.
    item: Rid,
    /// In 3D.
    mesh: Option<Rid>,
    is_blank: bool,
    _ink: Rc<DebugMaterial>,
}

impl DebugMesh {
    pub fn new(stage: Stage, layer: Layer) -> Self {
        let mut server = RenderingServer::singleton();
        let material = DebugMaterial::shared(matches!(stage, Stage::Canvas(_)), layer);
        let (item, mesh) = match stage {
            Stage::Scenario(scenario) => {
                let mesh = server.mesh_create();
                let item = server.instance_create2(mesh, scenario);
                server.instance_geometry_set_material_override(item, material.material);
                server.instance_geometry_set_cast_shadows_setting(item, ShadowCastingSetting::OFF);
                if Engine::singleton().is_editor_hint() {
                    server.instance_set_layer_mask(item, GIZMO_LAYER);
                }
                (item, Some(mesh))
            }
            Stage::Canvas(canvas) => {
                let item = server.canvas_item_create();
                server.canvas_item_set_parent(item, canvas);
                server.canvas_item_set_material(item, material.material);
                let depth = Layer::Lines as i32 - layer as i32;
                server.canvas_item_set_z_index(item, RenderingServer::CANVAS_ITEM_Z_MAX - depth);
                (item, None)
            }
        };
        Self {
            item,
            mesh,
            is_blank: true,
            _ink: material,
        }
    }

    /// Until then, the mesh is in the world's own space.
    pub fn place(&self, to_world: Affine3A) {
        let [x, y, z, origin] = to_world.to_cols_array_2d().map(glam::Vec3::from);
        let mut server = RenderingServer::singleton();
        if self.mesh.is_some() {
            let [x, y, z, origin] = [x, y, z, origin].map(Dim3::to_godot);
            server.instance_set_transform(self.item, Transform3D::from_cols(x, y, z, origin));
        } else {
            let [x, y, origin] = [x, z, origin].map(Dim2::to_godot);
            server.canvas_item_set_transform(self.item, Transform2D::from_cols(x, y, origin));
        }
    }

    pub fn draw(&mut self, picture: &Mesh) {
        let mut server = RenderingServer::singleton();
        if !std::mem::replace(&mut self.is_blank, picture.is_empty()) {
            match self.mesh {
                Some(mesh) => server.mesh_clear(mesh),
                None => server.canvas_item_clear(self.item),
            }
        }
        if picture.is_empty() {
            return;
        }
        let colours: PackedColorArray = picture.colours.iter().copied().map(to_color).collect();
        let indices = PackedInt32Array::from(picture.indices.as_slice());
        let Some(mesh) = self.mesh else {
            let points = Dim2::pack(&picture.vertices);
            return server.canvas_item_add_triangle_array(self.item, &indices, &points, &colours);
        };
        let mut arrays = VarArray::new();
        arrays.resize(ArrayType::ENUMERATOR_COUNT, &Variant::nil());
        arrays.set(
            ArrayType::VERTEX.to_index(),
            &Dim3::pack(&picture.vertices).to_variant(),
        );
        arrays.set(ArrayType::COLOR.to_index(), &colours.to_variant());
        arrays.set(ArrayType::INDEX.to_index(), &indices.to_variant());
        server.mesh_add_surface_from_arrays(mesh, PrimitiveType::TRIANGLES, &arrays);
    }
}

impl Drop for DebugMesh {
    fn drop(&mut self) {
        for rid in [self.item].into_iter().chain(self.mesh) {
            RenderingServer::singleton().free_rid(rid);
        }
    }
}
