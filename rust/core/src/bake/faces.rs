//! Shapes as flat convex faces in cell space.

use glam::{BVec3, DAffine3, DVec2, DVec3, Vec2, Vec3};

use super::shape::{Collider, Shape};
use super::{cover, hull, round};
use crate::grid::{Frame, Rect};

/// A height map is culled in squares of this many quads a side.
const BLOCK: usize = 8;

/// Corners are numbered by bits: x, then y, then z.
const BOX_FACES: [[usize; 4]; 6] = [
    [0, 4, 6, 2],
    [1, 3, 7, 5],
    [0, 1, 5, 4],
    [2, 6, 7, 3],
    [0, 2, 3, 1],
    [4, 5, 7, 6],
];

/// A collider in cell space. Large shapes come in parts, so that a tile reads only those near it.
pub(super) struct Placed {
    collider: Collider,
    to_cells: DAffine3,
    /// What a half-space leaves of the baked volume.
    clipped: Vec<[DVec3; 3]>,
    pub is_two_sided: bool,
    /// Its faces make one surface with no gaps or folds.
    pub is_seamless: bool,
}

impl Placed {
    /// `region` and `span` bound the shapes that have no bounds of their own.
    pub fn new(collider: &Collider, frame: &Frame, region: Rect, span: [f32; 2]) -> Option<Self> {
        let to_cells = frame.world_to_cells().as_daffine3() * collider.transform.as_daffine3();
        let clipped = match *collider.shape {
            Shape::HalfSpace { normal, distance } => {
                half_space(to_cells.inverse(), normal, distance, region, span)
            }
            _ => Vec::new(),
        };
        to_cells.is_finite().then(|| Self {
            collider: collider.clone(),
            to_cells,
            clipped,
            is_two_sided: matches!(*collider.shape, Shape::Mesh { two_sided: true, .. }),
            is_seamless: matches!(&*collider.shape, Shape::HeightMap { heights, .. } if heights.iter().all(|height| height.abs() < f32::MAX)),
        })
    }

    pub fn parts(&self) -> usize {
        match &*self.collider.shape {
            Shape::Mesh { corners, .. } => corners.len() / 3,
            Shape::Segments(ends) => ends.len() / 2,
            Shape::HeightMap { width, heights } => {
                blocks_along(*width) * blocks_along(heights.len() / width.max(&1))
            }
            _ => 1,
        }
    }

    /// The least and greatest corner of a box around one part.
    pub fn bounds(&self, part: usize) -> Option<[DVec3; 2]> {
        let around = |half: DVec3| {
            let reach = self.to_cells.matrix3.abs() * half.abs();
            let centre = self.to_cells.translation;
            Some([centre - reach, centre + reach])
        };
        match &*self.collider.shape {
            Shape::Box { half_size } => around(half_size.as_dvec3()),
            &Shape::Capsule { radius, half_shaft } => {
                around(Vec3::new(radius, radius + half_shaft, radius).as_dvec3())
            }
            _ => {
                let mut bounds = [DVec3::MAX, DVec3::MIN];
                self.faces(part, &mut Vec::new(), |corners| {
                    for &corner in corners {
                        bounds = [bounds[0].min(corner), bounds[1].max(corner)];
                    }
                });
                bounds[0].cmple(bounds[1]).all().then_some(bounds)
            }
        }
    }

    /// The cells of `region` that it may touch.
    pub fn cells_in(&self, region: Rect) -> Rect {
        let parts = (0..self.parts()).filter_map(|part| self.bounds(part));
        parts
            .map(|bounds| cover::cells_near(bounds).intersection(region))
            .fold(Rect::default(), Rect::union)
    }

    /// Calls `face` with finite corners, anticlockwise as seen from the front.
    pub fn faces(&self, part: usize, scratch: &mut Vec<DVec3>, mut face: impl FnMut(&[DVec3])) {
        self.clipped.iter().for_each(|corners| face(corners));
        let is_mirrored = self.to_cells.matrix3.determinant() < 0.0;
        self.local_faces(part, |corners| {
            scratch.clear();
            scratch.extend(corners.iter().map(|&c| self.to_cells.transform_point3(c)));
            if is_mirrored {
                scratch.reverse();
            }
            if !scratch.is_empty() && scratch.iter().all(|corner| corner.is_finite()) {
                face(scratch);
            }
        });
    }

    fn local_faces(&self, part: usize, mut face: impl FnMut(&[DVec3])) {
        let flat = |point: &Vec2| DVec3::new(point.x.into(), 0.0, point.y.into());
        match &*self.collider.shape {
            Shape::Box { half_size } => {
                let half = half_size.abs().as_dvec3();
                for corners in BOX_FACES {
                    face(&corners.map(|corner| box_corner(-half, half, corner)));
                }
            }
            &Shape::Capsule { radius, half_shaft } => {
                let quarter = self.sides_per_quarter(radius);
                let outline = round::capsule_outline(radius.into(), half_shaft.into(), quarter);
                round::lathe(&outline, quarter, face);
            }
            &Shape::Cylinder {
                radius,
                half_height: half,
            } => {
                let outline = [[0.0, -half], [radius, -half], [radius, half], [0.0, half]];
                let outline = outline.map(|point| Vec2::from(point).as_dvec2());
                round::lathe(&outline, self.sides_per_quarter(radius), face);
            }
            Shape::Convex(hull) => {
                for corners in hull.triangles() {
                    face(&corners.map(|corner| hull.points[corner as usize].as_dvec3()));
                }
            }
            Shape::Mesh { corners, .. } => {
                face(&[0, 2, 1].map(|corner| corners[part * 3 + corner].as_dvec3()));
            }
            Shape::HeightMap { width, heights } => height_block(*width, heights, part, face),
            Shape::HalfSpace { .. } => {}
            Shape::Polygon(points) => face(&points.iter().map(flat).collect::<Vec<_>>()),
            Shape::Segments(ends) => face(&[flat(&ends[part * 2]), flat(&ends[part * 2 + 1])]),
            &Shape::Stadium { radius, half_shaft } => {
                let quarter = self.sides_per_quarter(radius);
                let right = round::capsule_outline(radius.into(), half_shaft.into(), quarter);
                let outline = right.iter().copied().chain(right.iter().map(|&p| -p));
                let corners = outline.map(|point: DVec2| DVec3::new(point.x, 0.0, point.y));
                face(&corners.collect::<Vec<_>>());
            }
        }
    }

    fn sides_per_quarter(&self, radius: f32) -> usize {
        let axes = self.to_cells.matrix3;
        let scale = axes.x_axis.length().max(axes.z_axis.length());
        round::sides_per_quarter(f64::from(radius) * scale)
    }
}

fn box_corner(min: DVec3, max: DVec3, bits: usize) -> DVec3 {
    let is_max = BVec3::new(bits & 1 != 0, bits & 2 != 0, bits & 4 != 0);
    DVec3::select(is_max, max, min)
}

fn blocks_along(points: usize) -> usize {
    points.saturating_sub(1).div_ceil(BLOCK)
}

fn height_block(width: usize, heights: &[f32], block: usize, mut face: impl FnMut(&[DVec3])) {
    let depth = heights.len() / width;
    let point = |x: usize, z: usize| {
        // Jolt also takes the largest float for a hole.
        let height = Some(heights[z * width + x]).filter(|&height| height < f32::MAX);
        DVec3::new(
            x as f64 - (width - 1) as f64 / 2.0,
            height.map_or(f64::NAN, f64::from),
            z as f64 - (depth - 1) as f64 / 2.0,
        )
    };
    let across = blocks_along(width);
    let (left, top) = (block % across * BLOCK, block / across * BLOCK);
    for z in top..(top + BLOCK).min(depth - 1) {
        for x in left..(left + BLOCK).min(width - 1) {
            let (right, below) = (point(x + 1, z), point(x, z + 1));
            face(&[point(x, z), below, right]);
            face(&[right, below, point(x + 1, z + 1)]);
        }
    }
}

/// The faces of what a half-space holds of a box a little larger than the baked volume.
fn half_space(
    to_shape: DAffine3,
    normal: Vec3,
    distance: f32,
    region: Rect,
    span: [f32; 2],
) -> Vec<[DVec3; 3]> {
    let (low, high) = (region.min.as_dvec2(), region.max.as_dvec2());
    let min = DVec3::new(low.x, span[0].into(), low.y) - 2.0;
    let max = DVec3::new(high.x, span[1].into(), high.y) + 2.0;
    let outside = |point| to_shape.transform_point3(point).dot(normal.into()) - f64::from(distance);
    let mut points = Vec::new();
    for bits in 0..8 {
        let from = box_corner(min, max, bits);
        if outside(from) <= 0.0 {
            points.push(from);
            for to in [1, 2, 4].map(|axis| box_corner(min, max, bits ^ axis)) {
                if outside(to) > 0.0 {
                    points.push(from + (to - from) * outside(from) / (outside(from) - outside(to)));
                }
            }
        }
    }
    points.retain(|point| point.is_finite());
    let triangles = hull::triangles(&points).into_iter();
    triangles
        .map(|corners| corners.map(|corner| points[corner as usize]))
        .collect()
}
