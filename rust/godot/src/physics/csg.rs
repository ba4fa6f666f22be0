//! The parts of a CSG tree. Only its root has a mesh and a body, so the shape of a branch, or of
//! the tree without one, comes from a copy that is built outside the scene.

use std::sync::Arc;

use godot::classes::csg_polygon_3d::Mode;
use godot::classes::csg_shape_3d::Operation;
use godot::classes::{ClassDb, ConcavePolygonShape3D, CsgPolygon3D, CsgShape3D, Curve3D, Path3D};
use godot::prelude::*;
use godot::register::info::PropertyUsageFlags;
use gridwalk::bake::Shape;

use super::obstacles::{Obstacles, Remainder};
use super::placement::Placement;
use super::shapes;
use crate::space::lift_3d;

/// Reads the shape of one CSG node, and keeps it until the tree is built again.
#[derive(Default)]
pub struct CsgReader {
    root_mesh: Option<InstanceId>,
    branch: Option<Gd<ConcavePolygonShape3D>>,
}

impl CsgReader {
    /// `None` while `node` adds nothing to a collider.
    pub fn placement(&mut self, node: &Gd<CsgShape3D>) -> Option<Placement> {
        let root = line(node).last()?;
        if !root.is_using_collision() || root.get_collision_layer() == 0 {
            return None;
        }
        let shape = if root == *node {
            mesh_of(&root)?
        } else {
            let is_shown = line(node).all(|part| part == root || part.is_visible());
            (is_shown && !carves(node)).then(|| self.branch(node, &root))??
        };
        Some(Placement {
            shape: Some(shape),
            transform: lift_3d(node.get_global_transform()),
        })
    }

    fn branch(&mut self, node: &Gd<CsgShape3D>, root: &Gd<CsgShape3D>) -> Option<Gd<Resource>> {
        let root_mesh = mesh_of(root).map(|mesh| mesh.instance_id());
        if std::mem::replace(&mut self.root_mesh, root_mesh) != root_mesh || self.branch.is_none() {
            let faces = |shape: &Gd<ConcavePolygonShape3D>| shape.get_faces();
            let built = build(node, &[]);
            // A new resource would have the grids lay the obstacle again.
            if built.as_ref().map(faces) != self.branch.as_ref().map(faces) {
                self.branch = built;
            }
        }
        self.branch.clone().map(Gd::upcast)
    }
}

/// Whether `node` cuts into its tree, or is part of a branch that does.
pub fn carves(node: &Gd<CsgShape3D>) -> bool {
    line(node).any(|part| !part.is_root_shape() && part.get_operation() != Operation::UNION)
}

/// What to bake in place of the collider of `root`, if some of its branches are obstacles.
pub fn without_obstacles(
    root: &Gd<CsgShape3D>,
    obstacles: &Obstacles,
) -> Option<Option<Arc<Shape>>> {
    let left_out = obstacles_under(root, obstacles);
    if left_out.is_empty() {
        return None;
    }
    let root_mesh = mesh_of(root).map(|mesh| mesh.instance_id());
    let mut remainders = obstacles.remainders.borrow_mut();
    remainders.retain(|id, _| id.lookup_validity());
    let known = remainders.remove(&root.instance_id());
    let known = known.filter(|known| known.root_mesh == root_mesh && known.left_out == left_out);
    let remainder = known.unwrap_or_else(|| Remainder {
        shape: build(root, &left_out).map(|shape| Arc::new(shapes::read_faces(&shape.get_faces()))),
        root_mesh,
        left_out,
    });
    let shape = remainder.shape.clone();
    remainders.insert(root.instance_id(), remainder);
    Some(shape)
}

/// `node` and the shapes above it, up to the root.
fn line(node: &Gd<CsgShape3D>) -> impl Iterator<Item = Gd<CsgShape3D>> + use<> {
    let parent = |node: &Gd<CsgShape3D>| node.get_parent()?.try_cast().ok();
    std::iter::successors(Some(node.clone()), parent)
}

fn branches(node: &Gd<CsgShape3D>) -> Vec<Gd<CsgShape3D>> {
    let children = node.get_children();
    let shapes = children.iter_shared().flat_map(Gd::try_cast::<CsgShape3D>);
    shapes.filter(|shape| shape.is_visible()).collect()
}

fn obstacles_under(node: &Gd<CsgShape3D>, obstacles: &Obstacles) -> Vec<InstanceId> {
    let found = |branch: Gd<CsgShape3D>| match branch.instance_id() {
        _ if branch.get_operation() != Operation::UNION => Vec::new(),
        id if obstacles.contains(id) => vec![id],
        _ => obstacles_under(&branch, obstacles),
    };
    branches(node).into_iter().flat_map(found).collect()
}

/// The engine makes a new one whenever anything in the tree changes.
fn mesh_of(root: &Gd<CsgShape3D>) -> Option<Gd<Resource>> {
    root.get_meshes().get(1)?.try_to().ok()
}

/// In the space of `node`.
fn build(node: &Gd<CsgShape3D>, left_out: &[InstanceId]) -> Option<Gd<ConcavePolygonShape3D>> {
    let mut root = copy(node, left_out)?;
    let shape = root.bake_collision_shape();
    root.free();
    shape
}

/// `duplicate` would also copy scripts and every other kind of child.
fn copy(node: &Gd<CsgShape3D>, left_out: &[InstanceId]) -> Option<Gd<CsgShape3D>> {
    let (classes, class) = (ClassDb::singleton(), StringName::from(&node.get_class()));
    let mut twin: Gd<CsgShape3D> = classes.instantiate(&class).try_to().ok()?;
    for property in classes.class_get_property_list(&class).iter_shared() {
        let usage = property
            .get_or_nil("usage")
            .try_to()
            .unwrap_or(PropertyUsageFlags::NONE);
        if usage.is_set(PropertyUsageFlags::STORAGE) {
            let name = StringName::from(&property.get_or_nil("name").stringify());
            let value = node.get(&name);
            if value != twin.get(&name) {
                twin.set(&name, &value);
            }
        }
    }
    if let (Ok(polygon), Ok(twin)) = (node.clone().try_cast(), twin.clone().try_cast()) {
        copy_path(&polygon, twin);
    }
    let kept = branches(node).into_iter();
    let kept = kept.filter(|branch| !left_out.contains(&branch.instance_id()));
    for branch in kept.filter_map(|branch| copy(&branch, left_out)) {
        twin.add_child(&branch);
    }
    Some(twin)
}

/// Outside the scene a polygon can neither reach its path nor learn where that is. So it gets a
/// path of its own, with the points already in place.
fn copy_path(polygon: &Gd<CsgPolygon3D>, mut twin: Gd<CsgPolygon3D>) -> Option<()> {
    twin.set_path_node(&NodePath::default());
    let is_swept = polygon.get_mode() == Mode::PATH;
    let path = is_swept.then(|| polygon.try_get_node_as::<Path3D>(&polygon.get_path_node()))??;
    let mut curve: Gd<Curve3D> = path.get_curve()?.duplicate_resource();
    if !polygon.is_path_local() && path.is_inside_tree() {
        let place = path.get_global_transform();
        for index in 0..curve.get_point_count() {
            let position = place * curve.get_point_position(index);
            let before = place.basis * curve.get_point_in(index);
            let after = place.basis * curve.get_point_out(index);
            curve.set_point_position(index, position);
            curve.set_point_in(index, before);
            curve.set_point_out(index, after);
        }
    }
    let mut own = Path3D::new_alloc();
    own.set_name("Path");
    own.set_curve(&curve);
    twin.add_child(&own);
    twin.set_path_local(true);
    twin.set_path_node("Path");
    Some(())
}
