//! Outlines as 3D gizmos, which can be clicked and are listed under View > Gizmos.

use godot::classes::{EditorNode3DGizmo, EditorNode3DGizmoPlugin, IEditorNode3DGizmoPlugin};
use godot::prelude::*;

use super::outlines::{Kind, outline, transform_of};
use crate::space::{Dim3, Space};

const MATERIALS: [(&str, Kind); 3] = [
    ("grid", Kind::Grid),
    ("area", Kind::Area),
    ("link", Kind::Link),
];

#[derive(GodotClass)]
#[class(init, tool, internal, base = EditorNode3DGizmoPlugin)]
pub struct GridwalkGizmos {
    base: Base<EditorNode3DGizmoPlugin>,
    has_materials: bool,
}

#[godot_api]
impl IEditorNode3DGizmoPlugin for GridwalkGizmos {
    fn get_gizmo_name(&self) -> GString {
        "Gridwalk".into()
    }

    fn has_gizmo(&self, node: Option<Gd<Node3D>>) -> bool {
        node.is_some_and(|node| Kind::of(&node.upcast()).is_some())
    }

    fn redraw(&mut self, gizmo: Option<Gd<EditorNode3DGizmo>>) {
        let Some((node, mut gizmo)) = gizmo.and_then(|gizmo| gizmo.get_node_3d().zip(Some(gizmo)))
        else {
            return;
        };
        if !std::mem::replace(&mut self.has_materials, true) {
            for (name, kind) in MATERIALS {
                self.base_mut().create_material(name, kind.color());
            }
        }
        gizmo.clear();
        let node = node.upcast();
        let to_local = transform_of(&node).inverse();
        let lines = Vec::from_iter(
            outline(&node)
                .into_iter()
                .map(|end| to_local.transform_point3(end)),
        );
        let material = MATERIALS
            .iter()
            .find(|(_, kind)| Some(*kind) == Kind::of(&node));
        if let Some((name, _)) = material.filter(|_| lines.iter().all(|end| end.is_finite())) {
            let material = self.base().get_material_ex(*name).gizmo(&gizmo).done();
            gizmo.add_lines(&Dim3::pack(&lines), material.as_ref());
            gizmo.add_collision_segments(&Dim3::pack(&lines));
        }
    }
}
