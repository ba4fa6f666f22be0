//! Finds the floors of one column from the pieces of faces in it.

use std::f64::consts::FRAC_1_SQRT_2;

use glam::{DVec3, IVec2};

use super::cross_section::CrossSection;
use super::walker::CellWalker;
use crate::grid::MAX_FLOORS;
use crate::ordering::OrderBy;

/// Heights are whole multiples of this, so that rounding does not tilt a level floor.
const GRAIN: f64 = 1.0 / 4096.0;

pub(super) fn snapped(height: f64) -> f64 {
    (height / GRAIN + 0.5_f64.copysign(height)) as i64 as f64 * GRAIN
}

/// A unit normal that rises by less than this is an upright face's.
pub(super) const UPRIGHT: f64 = 1e-4;

pub(super) struct Face {
    corners: std::ops::Range<usize>,
    pub collider: u32,
    pub is_walkable: bool,
    pub looks_up: bool,
    pub normal: DVec3,
}

impl Face {
    pub fn is_upright(&self) -> bool {
        self.normal.y.abs() < UPRIGHT
    }

    pub fn is_level(&self) -> bool {
        self.normal.x.abs().max(self.normal.z.abs()) < 1e-9
    }

    pub fn is_slanted(&self) -> bool {
        !self.is_upright() && !self.is_level()
    }
}

/// The faces that touch one tile.
#[derive(Default)]
pub(super) struct Faces {
    pub all: Vec<Face>,
    corners: Vec<DVec3>,
}

impl Faces {
    pub fn clear(&mut self) {
        self.all.clear();
        self.corners.clear();
    }

    pub fn push(&mut self, corners: &[DVec3], collider: u32, is_walkable: bool, normal: DVec3) {
        let start = self.corners.len();
        self.corners.extend_from_slice(corners);
        self.all.push(Face {
            corners: start..self.corners.len(),
            collider,
            is_walkable,
            looks_up: normal.y > 0.0,
            normal,
        });
    }

    pub fn corners(&self, face: u32) -> &[DVec3] {
        &self.corners[self.all[face as usize].corners.clone()]
    }
}

/// What one face has in one cell.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Piece {
    pub low: f64,
    pub high: f64,
    /// Its height at the cell's centre, if it lies over that.
    pub centre: Option<f64>,
    pub face: u32,
    /// Shared by faces that a walker can always cross between.
    pub surface: u32,
    pub is_walkable: bool,
}

/// A surface at the centre of a cell.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Stand {
    pub height: f64,
    pub is_open: bool,
    /// A walker fits at the centre, whatever else is in the cell.
    pub is_clear: bool,
    /// The surface it is on, when nothing else in the cell rises above that within a walker's reach.
    pub bare_surface: Option<u32>,
}

/// Scratch memory for [`Column::stands`].
#[derive(Default)]
pub(super) struct Column {
    surfaces: Vec<(f64, Option<u32>)>,
    solids: Solids,
    strays: Vec<u32>,
    pub crossing: CrossSection,
}

impl Column {
    /// Adds the column's floors to `stands`, lowest first.
    pub fn stands(
        &mut self,
        cell: IVec2,
        pieces: &[Piece],
        faces: &Faces,
        gait: &CellWalker,
        stands: &mut Vec<Stand>,
    ) {
        self.find_surfaces(cell, pieces, faces, gait);
        self.solids.spans.clear();

        let first = stands.len();
        let mut above = f64::MAX;
        for index in 0..self.surfaces.len() {
            let (height, surface) = self.surfaces[index];
            // Far from the origin, two heights can be one once they are stored.
            let is_apart = above - height > gait.step && above as f32 > height as f32;
            if is_apart && (gait.lowest..=gait.highest).contains(&height) {
                let is_clear = !self.is_buried(height, pieces, faces, gait);
                let is_open = is_clear && has_room(height, pieces, gait);
                stands.push(Stand {
                    height,
                    is_open,
                    is_clear,
                    bare_surface: surface
                        .filter(|&surface| is_open && is_bare(surface, height, pieces, gait)),
                });
                above = height;
            }
        }
        stands[first..].reverse();
        if stands.len() - first > MAX_FLOORS {
            keep_best(stands, first);
        }
    }

    /// Whether the last floors depended on where in the cell the pieces lie, not only on the pieces.
    pub fn has_cracks(&self) -> bool {
        self.strays.len() > 1
    }

    /// Highest first.
    fn find_surfaces(&mut self, cell: IVec2, pieces: &[Piece], faces: &Faces, gait: &CellWalker) {
        let walkable = pieces.iter().filter(|piece| piece.is_walkable);
        self.surfaces.clear();
        let centred = |piece: &Piece| Some((piece.centre?, Some(piece.surface)));
        self.surfaces.extend(walkable.clone().filter_map(centred));

        let is_stray = |piece: &&Piece| {
            let reach = piece.low - gait.step..=piece.high + gait.step;
            !self.surfaces.iter().any(|(at, _)| reach.contains(at))
        };
        self.strays.clear();
        self.strays
            .extend(walkable.filter(is_stray).map(|piece| piece.face));
        if self.has_cracks() {
            self.strays.order();
            let found = |height| self.surfaces.push((snapped(height), None));
            self.crossing.cracks(cell, &self.strays, faces, gait, found);
        }
        self.surfaces
            .order_by(|a, b| b.0.total_cmp(&a.0).then_with(|| a.1.cmp(&b.1)));
    }

    /// Whether a walker on `height` would be inside a collider.
    fn is_buried(
        &mut self,
        height: f64,
        pieces: &[Piece],
        faces: &Faces,
        gait: &CellWalker,
    ) -> bool {
        let is_overhead = |piece: &Piece| piece.centre.is_some_and(|at| at - height > gait.step);
        if self.solids.spans.is_empty() && pieces.iter().any(is_overhead) {
            let centred = |piece: &Piece| Some((&faces.all[piece.face as usize], piece.centre?));
            self.solids.find(gait, pieces.iter().filter_map(centred));
        }
        self.solids.strike(height, gait)
    }
}

/// What an upright line passes through.
#[derive(Default)]
pub(super) struct Solids {
    /// Collider, height, and whether the face there looks up.
    passes: Vec<(u32, f64, bool)>,
    tops: Vec<f64>,
    spans: Vec<[f64; 2]>,
}

impl Solids {
    /// Whether any is in the way of a walker on a floor at `height`.
    pub fn strike(&self, height: f64, gait: &CellWalker) -> bool {
        let mut spans = self.spans.iter();
        spans.any(|[low, high]| gait.is_struck_by(low - height, high - height))
    }

    /// Going down, a face that looks up enters its collider and the next that looks down leaves
    /// it. A room's ceiling has no such face above it, so the room stays hollow.
    pub fn find<'a>(&mut self, gait: &CellWalker, met: impl Iterator<Item = (&'a Face, f64)>) {
        self.spans.clear();
        self.passes.clear();
        self.passes
            .extend(met.map(|(face, height)| (face.collider, height, face.looks_up)));
        // Where the two sides of a sheet coincide, its top must come first.
        let order = |&(_, height, looks_up): &(u32, f64, bool)| {
            height + if looks_up { gait.slack } else { 0.0 }
        };
        self.passes
            .order_by(|a, b| b.0.cmp(&a.0).then_with(|| order(b).total_cmp(&order(a))));
        for passes in self.passes.chunk_by(|a, b| a.0 == b.0) {
            self.tops.clear();
            for &(_, height, looks_up) in passes {
                let top = if looks_up {
                    self.tops.push(height);
                    None
                } else {
                    self.tops.pop()
                };
                self.spans.push([height, top.unwrap_or(height)]);
            }
        }
    }
}

/// Ground that climbs away from the centre, as a ramp or by steps, is not in the way.
fn has_room(height: f64, pieces: &[Piece], gait: &CellWalker) -> bool {
    let limit = height + gait.step + gait.rise * FRAC_1_SQRT_2;
    let mut ground = height;
    let climbs = |piece: &Piece, ground: f64| {
        piece.is_walkable
            & (piece.low <= ground + gait.step)
            & (piece.high > ground)
            & (piece.high <= limit)
    };
    loop {
        let before = ground;
        for piece in pieces {
            if climbs(piece, ground) {
                ground = piece.high;
            }
        }
        if ground == before {
            return !pieces
                .iter()
                .any(|piece| gait.is_struck_by(piece.low - height, piece.high - ground));
        }
    }
}

fn is_bare(surface: u32, height: f64, pieces: &[Piece], gait: &CellWalker) -> bool {
    let own = pieces.iter().filter(|piece| piece.surface == surface);
    let (low, high) = own.fold((height, height), |(low, high), piece| {
        (low.min(piece.low), high.max(piece.high))
    });
    let is_clear = |piece: &Piece| piece.high <= low || piece.low >= high + gait.height;
    pieces
        .iter()
        .all(|piece| piece.surface == surface || is_clear(piece))
}

/// Open floors before blocked ones, and low before high.
fn keep_best(stands: &mut Vec<Stand>, first: usize) {
    stands[first..].order_by_key(|stand| !stand.is_open);
    stands.truncate(first + MAX_FLOORS);
    stands[first..].order_by(|a, b| a.height.total_cmp(&b.height));
}
