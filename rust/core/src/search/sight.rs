//! What can be seen from where, whether or not it can be walked to.
//!
//! A line is tried twice, a hair to either side, and is clear if one try is. So it passes a corner,
//! but not between two cells that meet at one, and it is the same from both of its ends.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::{DVec2, IVec2, Vec3, Vec3Swizzles};

use super::Snapshot;
use super::hexagons::NEAR_CENTRE;
use crate::Error;
use crate::cells::{CellShape, Hexagons, NEIGHBOUR_REACH, Rect, SOLID, Segment};

/// In cells.
const HAIR: f64 = 1e-6;
/// The most that a field of view may have to look at.
pub const MOST_CELLS_SEEN: u64 = 1 << 18;

/// What blocks sight, besides solid cells and edges.
#[derive(Clone, Debug, Default)]
pub struct Opacity {
    /// These do too.
    pub terrains: Vec<u8>,
    /// These never do. See [`Edits::transparent_cells`](crate::grid::Edits::transparent_cells).
    pub clear_cells: Arc<BTreeSet<[i32; 2]>>,
}

/// Where a line of sight is stopped.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RayHit {
    /// In the world.
    pub point: Vec3,
    /// Of the side that it meets, in the world and of unit length.
    pub normal: Vec3,
    /// The one that it does not get into.
    pub cell: IVec2,
}

/// A step of a line into a cell, at a share of its length.
#[derive(Clone, Copy)]
struct Entry {
    share: f64,
    from: IVec2,
    side: usize,
    cell: IVec2,
}

struct Lines {
    shape: CellShape,
    normals: Vec<DVec2>,
}

impl Lines {
    fn new(shape: CellShape) -> Self {
        Self {
            shape,
            normals: (0..shape.side_count())
                .map(|side| shape.normal(side))
                .collect(),
        }
    }

    /// The furthest that either try gets. The ends are in regular space.
    fn first_stop(&self, [from, to]: [DVec2; 2], stops: impl Fn(Entry) -> bool) -> Option<Entry> {
        let aside = (to - from).normalize_or_zero().perp() * HAIR;
        let one = self
            .entries(from + aside, to - from)
            .find(|&entry| stops(entry))?;
        let other = self
            .entries(from - aside, to - from)
            .find(|&entry| stops(entry))?;
        Some(if other.share > one.share { other } else { one })
    }

    fn entries(&self, start: DVec2, line: DVec2) -> impl Iterator<Item = Entry> {
        let mut cell = self.shape.cell_at_regular(start);
        std::iter::from_fn(move || {
            let offset = start - self.shape.regular_centre(cell);
            let ahead = self
                .normals
                .iter()
                .enumerate()
                .filter(|(_, normal)| normal.dot(line) > 0.0);
            let exits =
                ahead.map(|(side, normal)| (side, (0.5 - normal.dot(offset)) / normal.dot(line)));
            let (side, share) = exits
                .min_by(|a, b| a.1.total_cmp(&b.1))
                .filter(|exit| exit.1 < 1.0)?;
            let from = cell;
            cell = self.shape.neighbour(from, side);
            Some(Entry {
                share,
                from,
                side,
                cell,
            })
        })
    }
}

impl Snapshot {
    /// The first solid edge or opaque cell on the way, the cell of `from` aside.
    pub fn raycast(&self, from: Vec3, to: Vec3, opacity: &Opacity) -> Option<RayHit> {
        let (shape, [start, end]) = (
            self.frame().shape(),
            self.near_region([self.in_cells(from)?, self.in_cells(to)?])?,
        );
        let stops = |entry: Entry| {
            let height = start.y + (end.y - start.y) * entry.share as f32;
            self.ground().is_walled(shape, entry.from, entry.side)
                || self.is_opaque(entry.cell, height, opacity)
        };
        // Rounding must not decide on which side of a corner a line between two centres passes.
        let ends = [start, end].map(|point| {
            let at = shape.to_regular(point.xz().as_dvec2());
            let centre = shape.regular_centre(shape.cell_at_regular(at));
            if at.distance(centre) < NEAR_CENTRE.into() {
                centre
            } else {
                at
            }
        });
        let entry = Lines::new(shape).first_stop(ends, stops)?;
        let [a, b] = shape
            .ends_of(entry.side)
            .map(|corner| shape.of_regular(corner).as_vec2());
        let to_world = self.frame().cells_to_world();
        let along = to_world.transform_vector3(Vec3::new(b.x - a.x, 0.0, b.y - a.y));
        let normal = along
            .cross(to_world.transform_vector3(Vec3::Y))
            .normalize_or_zero();
        Some(RayHit {
            point: self.frame().to_world(start.lerp(end, entry.share as f32)),
            normal: if normal.dot(to - from) > 0.0 {
                -normal
            } else {
                normal
            },
            cell: entry.cell,
        })
    }

    /// The cells within `range` whose centres can be seen from that of the cell of `from`, and the
    /// opaque ones that bound them, row by row.
    pub fn visible_cells(
        &self,
        from: Vec3,
        range: f32,
        opacity: &Opacity,
    ) -> Result<Vec<IVec2>, Error> {
        Error::unless(from.is_finite(), "from", "finite")?;
        Error::unless(range >= 0.0, "range", "zero or more")?;
        let (shape, ground, own) = (
            self.frame().shape(),
            self.ground(),
            self.frame().cell_at(from),
        );
        let Some(eye) = self
            .in_cells(from)
            .filter(|_| ground.region().contains(own))
        else {
            return Ok(Vec::new());
        };
        let reach = f64::from(range / self.frame().cell_length()) + 1e-3;
        let furthest = reach
            * f64::from(if shape.is_hexagon() {
                NEIGHBOUR_REACH
            } else {
                1
            });
        let square = Rect::of_cell(own)
            .grown(furthest as i32)
            .intersection(ground.region());
        Error::unless(
            square.area() <= MOST_CELLS_SEEN,
            "range",
            "short enough for a box of 512 x 512 cells",
        )?;
        let (lines, centre) = (Lines::new(shape), shape.regular_centre(own));
        let distance = |cell| match shape {
            CellShape::Square => shape.regular_centre(cell).distance(centre),
            CellShape::Hexagon(hexagons) => {
                Hexagons::steps(hexagons.axial(cell) - hexagons.axial(own)).into()
            }
        };
        let is_opaque = |cell| cell != own && self.is_opaque(cell, eye.y, opacity);
        let is_in_sight = |cell: IVec2| {
            let stops = |entry: Entry| {
                ground.is_walled(shape, entry.from, entry.side)
                    || entry.cell != cell && is_opaque(entry.cell)
            };
            distance(cell) <= reach
                && lines
                    .first_stop([centre, shape.regular_centre(cell)], stops)
                    .is_none()
        };
        let in_sight = Vec::from_iter(square.cells().map(is_in_sight));
        // A wall that runs away from the eye hides its own centres, but not its face.
        let shows_a_face = |cell: IVec2| {
            (0..shape.side_count()).any(|side| {
                let before = shape.neighbour(cell, side);
                square.contains(before)
                    && in_sight[square.index_of(before)]
                    && !is_opaque(before)
                    && !ground.is_walled(shape, cell, side)
                    && shape.normal(side).dot(centre - shape.regular_centre(cell)) > 0.5
            })
        };
        let is_seen = |&cell: &IVec2| {
            in_sight[square.index_of(cell)]
                || distance(cell) <= reach && is_opaque(cell) && shows_a_face(cell)
        };
        Ok(square.cells().filter(is_seen).collect())
    }

    /// On hexagons, whether the straight way crosses only open cells and edges.
    pub(super) fn is_walked_straight(&self, from: Vec3, to: Vec3) -> bool {
        let (shape, ground) = (self.frame().shape(), self.ground());
        let open = |cell| {
            ground
                .column(cell)
                .next()
                .filter(|&node| self.is_open(node))
        };
        let stops = |entry: Entry| {
            open(entry.cell).is_none()
                || open(entry.from)
                    .is_none_or(|node| ground.closed_exits(node) >> entry.side & 1 != 0)
        };
        let regular = |point| shape.to_regular(self.frame().to_cells(point).xz().as_dvec2());
        self.locate(from).and(self.locate(to)).is_some()
            && Lines::new(shape)
                .first_stop([from, to].map(regular), stops)
                .is_none()
    }

    /// To an eye at `height`. A pit is not, and ground that rises above the eye is.
    fn is_opaque(&self, cell: IVec2, height: f32, opacity: &Opacity) -> bool {
        let ground = self.ground();
        let is_below = |node: &_| {
            !ground.has_heights() || ground.height(*node) <= height + self.stature().sink()
        };
        let blocks = match ground.column(cell).rfind(is_below) {
            Some(floor) => {
                let terrain = ground.terrain(floor);
                (terrain == SOLID || opacity.terrains.contains(&terrain))
                    && (!ground.has_heights()
                        || height - ground.height(floor) < self.stature().height)
            }
            None => ground.column(cell).next().is_some(),
        };
        blocks && !opacity.clear_cells.contains(&cell.to_array())
    }

    /// The part of a line in cell space that can meet a cell.
    fn near_region(&self, [from, to]: [Vec3; 2]) -> Option<[Vec3; 2]> {
        let near = self.ground().region().grown(2 * NEIGHBOUR_REACH);
        let line = Segment::new(from.xz().as_dvec2(), to.xz().as_dvec2());
        let shares = line.shares_within(near.min.as_dvec2(), near.max.as_dvec2())?;
        let ends = shares.map(|share| from.as_dvec3().lerp(to.as_dvec3(), share).as_vec3());
        let [low, high] = [near.min, near.max].map(|corner| corner.as_vec2());
        // Rounding can leave an end that was very far away far outside.
        Some(ends.map(|end| {
            let flat = end.xz().clamp(low, high);
            Vec3::new(flat.x, end.y, flat.y)
        }))
    }
}
