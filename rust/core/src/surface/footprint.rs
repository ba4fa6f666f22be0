//! A body's outline from above, and the places that a wall denies to its centre.

use std::f64::consts::PI;

use glam::{DMat2, DVec2, Mat2, Vec2, Vec3};

use crate::cells::{Frame, Segment};

/// A round body counts as a polygon around it with twice this many sides, which is up to 2% wider.
const AXES: usize = 8;
/// In cells. Taken off a body's size three times, so that an exact fit is a fit: cells are judged for
/// a body one of these smaller, lines turn at two, and are tested at three.
const SNUG: f64 = 0.001;
/// In cells. No body is smaller, or it could slip through the joint between two boundaries.
const SMALLEST: f32 = 0.02;

/// An agent's size in cell space, rounded up so that similar agents share a view.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct BodyShape {
    half_axes: Mat2,
    is_box: bool,
    /// Zero when it fits wherever the bake found a floor.
    pub height: f32,
    /// Zero for an agent. For a [`Self::stand_in`], the greatest reach that it stands for.
    stands_for: i32,
}

/// Up to the next number with this many bits after its first.
fn rounded_up(size: f32, bits: u32) -> f32 {
    let dropped = (1 << (f32::MANTISSA_DIGITS - 1 - bits)) - 1;
    // The allowance keeps 0.75 m on 0.5 m cells at 1.5 cells despite rounding.
    f32::from_bits(((size * (1.0 - 1e-5)).to_bits() + dropped) & !dropped)
}

impl BodyShape {
    /// `radius` is in the world. On skewed cells the body is an ellipse.
    pub fn round(radius: f32, frame: &Frame) -> Self {
        let axes = frame.cells_to_world().matrix3;
        let (way, width) = Vec3::from(axes.x_axis).normalize_and_length();
        let down = Vec3::from(axes.z_axis);
        let skewed = Vec2::new(way.dot(down), way.cross(down).length());
        let shape = Mat2::from_cols(Vec2::X * width, skewed).inverse() / frame.radius_in_cells(1.0);
        // A grid that turns must keep its views.
        let shape = shape
            .to_cols_array()
            .map(|part| (part * 512.0).round() / 512.0);
        let cells = rounded_up(frame.radius_in_cells(radius).max(SMALLEST), 5);
        Self {
            half_axes: Mat2::from_cols_array(&shape) * cells,
            is_box: false,
            height: 0.0,
            stands_for: 0,
        }
    }

    /// The columns of `half_axes` lead from the centre to two sides, along the world's x and z.
    /// `None` when the box has no area on this grid.
    pub fn boxed(half_axes: Mat2, frame: &Frame) -> Option<Self> {
        let in_cells = frame.plane().inverse() * half_axes;
        let rounded = |axis: Vec2| {
            let axis = axis.clamp_length_min(SMALLEST);
            axis.map(|part| match part.abs() < axis.length() * 1e-3 {
                true => 0.0,
                false => rounded_up(part.abs(), 5).copysign(part),
            })
        };
        let is_sound = |axes: &Mat2| axes.is_finite() && axes.determinant().is_normal();
        let half_axes = Some(in_cells)
            .filter(is_sound)
            .map(|axes| Mat2::from_cols(rounded(axes.x_axis), rounded(axes.y_axis)))
            .filter(is_sound)?;
        Some(Self {
            half_axes,
            is_box: true,
            height: 0.0,
            stands_for: 0,
        })
    }

    pub fn with_height(self, height: f32) -> Self {
        let height = if height > 0.0 {
            rounded_up(height, 7)
        } else {
            0.0
        };
        Self { height, ..self }
    }

    /// A body that can make every move of any other that has at least this half width and at most
    /// this reach, wherever obstacles stand. It fits inside them, and uses every part of a cut cell.
    pub fn stand_in(half_width: f64, reach: i32) -> Self {
        Self {
            half_axes: Mat2::IDENTITY * (half_width * 0.96) as f32,
            is_box: false,
            height: 0.0,
            stands_for: reach,
        }
    }

    pub fn is_stand_in(&self) -> bool {
        self.stands_for > 0
    }

    /// How many cells away a wall still matters.
    pub fn reach(&self) -> i32 {
        let [a, b] = [self.half_axes.x_axis.abs(), self.half_axes.y_axis.abs()];
        let extent = if self.is_box {
            a + b
        } else {
            (a * a + b * b).map(f32::sqrt)
        };
        ((extent.max_element() * 1.02) as i32 + 1).max(self.stands_for)
    }
}

/// A wall, with the room that one body needs from it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Barrier {
    pub wall: Segment,
    normal: DVec2,
    /// Along `normal`.
    room: f64,
}

/// The points that lie within `low` and `high` along `axis`.
#[derive(Clone, Copy)]
pub(crate) struct Slab {
    pub axis: DVec2,
    pub low: f64,
    pub high: f64,
}

/// A body as a polygon whose opposite sides are parallel.
#[derive(Clone, Debug)]
pub(crate) struct Footprint {
    /// How many of the entries below are used.
    count: usize,
    /// The unit normal of each pair of sides, and half the width between them.
    axes: [(DVec2, f64); AXES],
    /// One of each pair of opposite corners.
    corners: [DVec2; AXES],
    /// Across the narrowest pair of sides.
    pub half_width: f64,
    /// Takes a corner to just outside the polygon.
    outwards: f64,
    /// [`SNUG`], or less for a small body.
    snug: f64,
    /// Added all around.
    padding: f64,
}

impl Footprint {
    pub fn new(body: &BodyShape) -> Self {
        let (count, shape): (_, DMat2) = (
            if body.is_box { 2 } else { AXES },
            body.half_axes.as_dmat2(),
        );
        let (turn, to_normal) = (PI / count as f64, shape.inverse().transpose());
        let axes = std::array::from_fn(|side| {
            let (normal, length) =
                (to_normal * DVec2::from_angle(side as f64 * turn)).normalize_and_length();
            (normal, length.recip())
        });
        let narrowest = axes.iter().fold(f64::MAX, |least, axis| least.min(axis.1));
        let snug = SNUG.min(narrowest * 0.004);
        let spare = 3.0 * snug / narrowest;
        let to_corner = (1.0 - spare) / (turn / 2.0).cos();
        Self {
            count,
            axes: axes.map(|(normal, room)| (normal, room * (1.0 - spare))),
            corners: std::array::from_fn(|corner| {
                shape * DVec2::from_angle((corner as f64 + 0.5) * turn) * to_corner
            }),
            half_width: narrowest,
            outwards: 1.0 + spare / 3.0,
            snug,
            padding: 0.0,
        }
    }

    /// For judging cells: whatever way this finds has room for the turns of a line.
    pub fn padded(&self) -> Self {
        Self {
            padding: 2.0 * self.snug,
            ..self.clone()
        }
    }

    /// How far the body reaches along `direction`, times its length.
    #[inline]
    pub fn reach_along(&self, direction: DVec2) -> f64 {
        let reaches = self
            .corners
            .iter()
            .map(|corner| corner.dot(direction).abs());
        reaches.fold(0.0, |most, reach| if reach > most { reach } else { most })
    }

    pub fn barrier(&self, wall: Segment) -> Barrier {
        let normal = wall.front();
        Barrier {
            wall,
            normal,
            room: self.reach_along(normal),
        }
    }

    /// What the barrier denies to the body's centre is what all of these have in common.
    #[inline]
    pub fn slabs(&self, barrier: &Barrier) -> impl Iterator<Item = Slab> {
        let wall = barrier.wall;
        let own = std::iter::once((barrier.normal, barrier.room));
        own.chain(self.axes[..self.count].iter().copied())
            .map(move |(axis, room)| {
                let (a, b) = (wall.from.dot(axis), wall.to.dot(axis));
                let (low, high) = if a < b { (a, b) } else { (b, a) };
                Slab {
                    axis,
                    low: low - room - self.padding,
                    high: high + room + self.padding,
                }
            })
    }

    /// False when `line` lies wholly to one side of what the barrier denies. It needs no division.
    #[inline]
    pub fn may_overlap(&self, barrier: &Barrier, line: Segment) -> bool {
        self.slabs(barrier).all(|Slab { axis, low, high }| {
            let (start, end) = (line.from.dot(axis), line.to.dot(axis));
            (start > low || end > low) && (start < high || end < high)
        })
    }

    /// The shares of `line` between which a body on it overlaps the wall.
    #[inline]
    pub fn overlap(&self, barrier: &Barrier, line: Segment) -> Option<[f64; 2]> {
        let mut shares = [0.0, 1.0];
        for Slab { axis, low, high } in self.slabs(barrier) {
            let (start, end) = (line.from.dot(axis), line.to.dot(axis));
            if start <= low && end <= low || start >= high && end >= high {
                return None;
            }
            let (near, far) = if start < end {
                (low, high)
            } else {
                (high, low)
            };
            if start < low || start > high {
                shares[0] = f64::max(shares[0], (near - start) / (end - start));
            }
            if end < low || end > high {
                shares[1] = f64::min(shares[1], (far - start) / (end - start));
            }
        }
        (shares[0] < shares[1]).then_some(shares)
    }

    /// The shortest move that takes a body at `point` out of the wall. `None` when it is clear.
    pub fn way_out(&self, barrier: &Barrier, point: DVec2) -> Option<DVec2> {
        let mut shortest = (f64::MAX, DVec2::ZERO);
        for Slab { axis, low, high } in self.slabs(barrier) {
            let at = point.dot(axis);
            for (depth, way) in [(high - at, axis), (at - low, -axis)] {
                if depth <= 0.0 {
                    return None;
                }
                if depth < shortest.0 {
                    shortest = (depth, way);
                }
            }
        }
        Some(shortest.1 * (shortest.0 + self.snug))
    }

    /// The move straight out to the front of the wall, for a body that overlaps it from behind.
    pub fn way_to_front(&self, barrier: &Barrier, point: DVec2) -> Option<DVec2> {
        let ahead = barrier.normal.dot(point - barrier.wall.from);
        let nearest = barrier.wall.nearest_to(point);
        (ahead <= 0.0).then(|| nearest - point + barrier.normal * (barrier.room + self.snug))
    }

    /// The places just outside the corners of what the barrier denies, where a taut line turns. Each
    /// is an end of the wall and an offset from it.
    #[inline]
    pub fn pivots(&self, barrier: &Barrier) -> impl Iterator<Item = (DVec2, DVec2)> {
        let Barrier { wall, normal, room } = *barrier;
        self.corners[..self.count].iter().flat_map(move |&corner| {
            let ahead = corner * self.outwards.copysign(corner.dot(wall.line()));
            // The corners that reach furthest from the wall slide all along it.
            let is_widest = corner.dot(normal).abs() >= room;
            let pivots = [
                (wall.to, ahead),
                (wall.from, -ahead),
                (wall.to, -ahead),
                (wall.from, ahead),
            ];
            pivots.into_iter().take(if is_widest { 4 } else { 2 })
        })
    }
}
