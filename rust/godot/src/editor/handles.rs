//! The handles that resize a grid or an area, and move the ends of a link.

use glam::{IVec2, Vec3, Vec3Swizzles};
use godot::prelude::*;
use gridwalk::display::Ray;
use gridwalk::grid::{Layout, Rect};

use super::any_grid::AnyGrid;
use super::outlines::{Kind, LINK_ENDS, is_2d, region_of, transform_of, vector_of};
use crate::space::{Dim2, Dim3, Space, rect_to_godot};

#[derive(Clone, Copy, PartialEq)]
pub enum Handle {
    /// A side or a corner of a grid: -1, 0 or 1 on each axis.
    Region(IVec2),
    /// A face of an area, by its normal.
    Face(Vec3),
    End(&'static str),
}

impl Handle {
    /// With their places in the world.
    pub fn all_of(node: &Gd<Node>) -> Vec<(Self, Vec3)> {
        let to_world = |point| transform_of(node).transform_point3(point);
        match (AnyGrid::of(node.clone()), Kind::of(node)) {
            (Some(grid), _) => {
                let (frame, region) = (grid.cells(|grid| *grid.frame()), region_of(node));
                let sides = Rect::of_cell(IVec2::ZERO).grown(1).cells();
                let place = |side: IVec2| {
                    let at = (region.min + region.max + side * region.size()).as_vec2() / 2.0;
                    (
                        Self::Region(side),
                        frame.to_world(Vec3::new(at.x, 0.0, at.y)),
                    )
                };
                sides
                    .filter(|&side| side != IVec2::ZERO)
                    .map(place)
                    .collect()
            }
            (_, Some(Kind::Link)) => LINK_ENDS
                .map(|end| (Self::End(end), to_world(vector_of(node, end))))
                .into(),
            (_, Some(Kind::Area)) if !node.get("shape").booleanize() => {
                let axes = Vec3::AXES
                    .into_iter()
                    .filter(|axis| axis.y == 0.0 || !is_2d(node));
                let half = vector_of(node, "size") / 2.0;
                let normals = axes.flat_map(|axis| [axis, -axis]);
                normals
                    .map(|normal| (Self::Face(normal), to_world(normal * half)))
                    .collect()
            }
            _ => Vec::new(),
        }
    }

    pub fn property(self) -> &'static str {
        match self {
            Self::Region(_) => "region",
            Self::Face(_) => "size",
            Self::End(property) => property,
        }
    }

    pub fn action(self) -> &'static str {
        match self {
            Self::Region(_) => "Resize Grid",
            Self::Face(_) => "Resize Grid Area",
            Self::End(_) => "Move Grid Link End",
        }
    }

    /// The property's value with the handle under `ray`.
    pub fn value_at(self, node: &Gd<Node>, ray: Ray) -> Option<Variant> {
        let to_world = transform_of(node);
        let vector = match self {
            Self::Region(side) => return dragged_region(node, side, ray),
            Self::Face(normal) => {
                let half = ray.along_axis(
                    to_world.translation.into(),
                    to_world.transform_vector3(normal),
                )?;
                Vec3::select(
                    normal.cmpne(Vec3::ZERO),
                    Vec3::splat(half.max(0.0) * 2.0),
                    vector_of(node, "size"),
                )
            }
            Self::End(property) => {
                let now = to_world.transform_point3(vector_of(node, property));
                let point = floor_under(ray).filter(|_| !is_2d(node));
                to_world
                    .inverse()
                    .transform_point3(point.or(ray.on_plane(now, Vec3::Y))?)
            }
        };
        vector.is_finite().then(|| match is_2d(node) {
            true => Dim2::to_godot(vector.round()).to_variant(),
            false => Dim3::to_godot((vector * 100.0).round() / 100.0).to_variant(),
        })
    }
}

/// The nearest floor of any 3D grid, so that a link's end lands on the ledge that it is dragged to.
fn floor_under(ray: Ray) -> Option<Vec3> {
    let grids = AnyGrid::in_tree().into_iter().filter(|grid| !grid.is_2d());
    let points = grids.filter_map(|grid| Some(grid.cells(|grid| ray.on_floor(grid))?.point));
    points.min_by(|a, b| a.distance(ray.origin).total_cmp(&b.distance(ray.origin)))
}

fn dragged_region(node: &Gd<Node>, side: IVec2, ray: Ray) -> Option<Variant> {
    let frame = AnyGrid::of(node.clone())?.cells(|grid| *grid.frame());
    let axes = frame.cells_to_world().matrix3;
    let point = ray.on_plane(
        frame.to_world(Vec3::ZERO),
        axes.x_axis.cross(axes.z_axis).into(),
    )?;
    let (edge, Rect { min, max }) = (
        frame.to_cells(point).xz().round().as_ivec2(),
        region_of(node),
    );
    let region = Rect {
        min: IVec2::select(side.cmplt(IVec2::ZERO), edge.min(max - 1), min),
        max: IVec2::select(side.cmpgt(IVec2::ZERO), edge.max(min + 1), max),
    };
    Layout::new(region)
        .ok()
        .map(|_| rect_to_godot(region).to_variant())
}
