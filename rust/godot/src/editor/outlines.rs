//! The wire frames of grids, areas and links.

use std::collections::HashMap;

use glam::{Affine3A, BVec3, Vec3};
use godot::classes::{Control, Shape2D, Shape3D};
use godot::prelude::*;
use gridwalk::display::palette;
use gridwalk::grid::{Rect, arc_point};

use super::any_grid::AnyGrid;
use super::view::{EditorView, scaled};
use crate::debug::{Stage, to_color};
use crate::space::{Dim2, Dim3, Space, rect_to_core};

const CLASSES: [(&str, Kind); 6] = [
    ("AStarGrid", Kind::Grid),
    ("AStarGridNode2D", Kind::Grid),
    ("GridArea3D", Kind::Area),
    ("GridArea2D", Kind::Area),
    ("GridLink3D", Kind::Link),
    ("GridLink2D", Kind::Link),
];

const ARC_PIECES: u8 = 16;
pub const LINK_ENDS: [&str; 2] = ["start_position", "end_position"];

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Grid,
    Area,
    Link,
}

impl Kind {
    pub fn of(node: &Gd<Node>) -> Option<Self> {
        let class = CLASSES.iter().find(|(class, _)| node.is_class(*class));
        class.map(|&(_, kind)| kind)
    }

    pub fn color(self) -> Color {
        match self {
            Self::Grid => Color::from_rgb(0.35, 0.8, 1.0),
            Self::Area => Color::from_rgb(1.0, 0.85, 0.4),
            Self::Link => to_color(palette::LINK),
        }
    }
}

pub fn is_2d(node: &Gd<Node>) -> bool {
    node.is_class("Node2D")
}

pub fn transform_of(node: &Gd<Node>) -> Affine3A {
    match node.clone().try_cast::<Node2D>() {
        Ok(node) => Dim2::transform(&node),
        Err(node) => Dim3::transform(&node.cast::<Node3D>()),
    }
}

/// A `Vector2` or `Vector3` property.
pub fn vector_of(node: &Gd<Node>, property: &str) -> Vec3 {
    let value = node.get(property);
    let in_3d = |_| value.try_to().map(Dim3::to_core);
    value
        .try_to()
        .map(Dim2::to_core)
        .or_else(in_3d)
        .unwrap_or_default()
}

pub fn region_of(node: &Gd<Node>) -> Rect {
    rect_to_core(node.get("region").try_to().unwrap_or_default())
}

/// The nodes of `class` in `scene`, itself included.
pub fn find_all(scene: &Gd<Node>, class: &str) -> Vec<Gd<Node>> {
    let below = scene.find_children_ex("*").type_(class).owned(false).done();
    let itself = scene.is_class(class).then(|| scene.clone());
    below.iter_shared().chain(itself).collect()
}

/// The ends of each line, in the world.
pub fn outline(node: &Gd<Node>) -> Vec<Vec3> {
    let (lines, to_world) = match (AnyGrid::of(node.clone()), Kind::of(node)) {
        (Some(grid), _) => (
            grid_lines(node),
            grid.cells(|grid| grid.frame().cells_to_world()),
        ),
        (_, Some(Kind::Area)) => (box_lines(area_bounds(node)), transform_of(node)),
        _ => (link_lines(node), transform_of(node)),
    };
    lines
        .into_iter()
        .map(|end| to_world.transform_point3(end))
        .collect()
}

fn box_lines([low, high]: [Vec3; 2]) -> Vec<Vec3> {
    let corner = |bits: usize| {
        Vec3::select(
            BVec3::new(bits & 1 > 0, bits & 2 > 0, bits & 4 > 0),
            high,
            low,
        )
    };
    let edges = (0..8).flat_map(|from| [1, 2, 4].map(|axis| [from, from | axis]));
    let is_twin = |&[_, to]: &[usize; 2]| low.y == high.y && to & 2 > 0;
    let edges = edges.filter(|edge| edge[0] != edge[1] && !is_twin(edge));
    edges.flat_map(|edge| edge.map(corner)).collect()
}

/// The region, and in 3D a post at each corner for the heights that are baked.
fn grid_lines(node: &Gd<Node>) -> Vec<Vec3> {
    let Rect { min, max } = region_of(node);
    let [low, high] = [min, max].map(|cell| Vec3::new(cell.x as f32, 0.0, cell.y as f32));
    let mut lines = box_lines([low, high]);
    if let [Ok(above), Ok(below)] =
        ["bake_height", "bake_depth"].map(|name| node.get(name).try_to::<f32>())
    {
        let unit = transform_of(node).matrix3.y_axis.length().max(f32::EPSILON);
        for corner in [low, low.with_x(high.x), high, low.with_z(high.z)] {
            lines.extend([corner.with_y(-below / unit), corner.with_y(above / unit)]);
        }
    }
    lines
}

fn area_bounds(node: &Gd<Node>) -> [Vec3; 2] {
    let shape = node.get("shape");
    let in_3d = || shape.try_to::<Gd<Shape3D>>().ok()?.get_debug_mesh();
    let in_2d = || shape.try_to::<Gd<Shape2D>>().ok();
    let half = vector_of(node, "size") / 2.0;
    in_3d()
        .map(|mesh| Dim3::bounds_to_core(mesh.get_aabb()))
        .or_else(|| in_2d().map(|shape| Dim2::bounds_to_core(shape.get_rect())))
        .unwrap_or([-half, half])
}

fn link_lines(node: &Gd<Node>) -> Vec<Vec3> {
    let [start, end] = LINK_ENDS.map(|end| vector_of(node, end));
    let size = if is_2d(node) { 8.0 } else { 0.25 };
    let side = (end - start).cross(Vec3::Y).normalize_or(Vec3::X) * size * 0.6;
    let head = |tip: Vec3, before: Vec3| {
        let back = (before - tip).normalize_or_zero() * size;
        [tip, tip + back + side, tip, tip + back - side]
    };
    // The arc rises along the world's up axis, however the node is turned.
    let height = node.get("arc_height").try_to::<f32>().unwrap_or(0.0);
    let (place, pieces) = (
        transform_of(node),
        if height > 0.0 { ARC_PIECES } else { 1 },
    );
    let at = |piece: u8| {
        let share = f32::from(piece) / f32::from(pieces);
        let lift = arc_point(Vec3::ZERO, Vec3::ZERO, height, share);
        let lift = Some(place.inverse().transform_vector3(lift)).filter(|lift| lift.is_finite());
        start.lerp(end, share) + lift.unwrap_or_default()
    };
    let mut lines = Vec::from_iter((0..pieces).flat_map(|piece| [at(piece), at(piece + 1)]));
    lines.extend(head(end, at(pieces - 1)));
    match node.get("bidirectional").booleanize() {
        true => lines.extend(head(start, at(1))),
        false => lines.extend([start - side, start + side]),
    }
    lines
}

/// The outlines in the edited scene. The nodes do not say when they change, so this looks.
#[derive(Default)]
pub struct Outlines(HashMap<InstanceId, Vec<Vec3>>);

impl Outlines {
    pub fn find_nodes(&mut self, scene: Option<&Gd<Node>>) {
        let nodes = CLASSES
            .iter()
            .flat_map(|(class, _)| scene.map(|scene| find_all(scene, class)));
        let ids = nodes.flatten().map(|node| node.instance_id());
        self.0 = ids
            .map(|id| (id, self.0.remove(&id).unwrap_or_default()))
            .collect();
    }

    /// Returns whether any has changed.
    pub fn update(&mut self) -> bool {
        let mut has_changed = false;
        for (&id, lines) in &mut self.0 {
            let Ok(node) = Gd::<Node>::try_from_instance_id(id) else {
                continue;
            };
            let now = Stage::showing(&node)
                .map(|_| outline(&node))
                .unwrap_or_default();
            if now != *lines {
                (*lines, has_changed) = (now, true);
                if let Ok(mut node) = node.try_cast::<Node3D>() {
                    node.update_gizmos();
                }
            }
        }
        has_changed
    }

    /// Those of 2D nodes. The others are gizmos.
    pub fn draw(&self, view: &EditorView, overlay: &mut Gd<Control>) {
        for (&id, lines) in self.0.iter().filter(|(_, lines)| !lines.is_empty()) {
            if let Ok(node) = Gd::<Node2D>::try_from_instance_id(id).map(Gd::upcast::<Node>)
                && let Some(kind) = Kind::of(&node).filter(|_| node.is_inside_tree())
                && let Some(view) = view.on(&node)
            {
                let ends = lines.iter().filter_map(|&end| view.project(end)).collect();
                overlay
                    .draw_multiline_ex(&ends, kind.color())
                    .width(scaled(2.0))
                    .done();
            }
        }
    }
}
