//! The lines, seen from above, along which a floor might end.

use glam::{DVec2, DVec3, IVec2, Vec3Swizzles};

use crate::bake::column::{Faces, Piece};
use crate::bake::cover;
use crate::bake::tile::TileBaker;
use crate::bake::walker::CellWalker;
use crate::grid::{Boundary, Segment};
use crate::ordering::OrderBy;

/// Under a sloping ceiling, head room is known to within this factor.
pub(super) const HEAD_ROOM_STEP: f64 = 1.1;
/// How many such steps are traced: up to four times the walker's height.
const HEAD_ROOM_STEPS: i32 = 15;

/// Two faces of one kind that share an edge make one surface, which does not end there.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum FaceKind {
    Walkable,
    Steep,
    Overhead,
    /// Never part of a surface.
    Alone,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct FaceEdge {
    /// As a boundary's, the lesser first.
    ends: [[i32; 2]; 2],
    heights: [i32; 2],
    kind: FaceKind,
    is_reversed: bool,
}

impl FaceEdge {
    /// Its ends as one number, which sorts faster than four.
    fn place(&self) -> u128 {
        let parts = self.ends.as_flattened().iter();
        parts.fold(0, |place, &part| place << 32 | u128::from(part as u32))
    }
}

/// Scratch memory for [`Candidates::find`].
#[derive(Default)]
pub(super) struct Candidates {
    edges: Vec<FaceEdge>,
    /// A face, a floor, and the number of a height above that floor which the face may pass.
    crossings: Vec<(u32, u32, usize)>,
    pieces: Vec<Piece>,
}

impl Candidates {
    pub fn find(&mut self, tile: &TileBaker, gait: &CellWalker, lines: &mut Vec<Segment>) {
        self.edges.clear();
        self.add_edges(tile);
        self.add_contours(tile, gait);
        self.edges.sort_unstable_by_key(FaceEdge::place);
        lines.clear();
        for stacked in self.edges.chunk_by_mut(|a, b| a.ends == b.ends) {
            stacked.order();
            let is_shared = |same: &[FaceEdge]| {
                same[0].kind != FaceKind::Alone
                    && same[0].is_reversed != same[same.len() - 1].is_reversed
            };
            let mut same = stacked.chunk_by(|a, b| (a.heights, a.kind) == (b.heights, b.kind));
            if !same.all(is_shared) {
                let boundary = Boundary {
                    ends: stacked[0].ends.map(IVec2::from),
                    height: 0.0,
                    head_room: 0.0,
                };
                lines.push(boundary.segment());
            }
        }
    }

    fn add(&mut self, a: DVec3, b: DVec3, kind: FaceKind, tile: &TileBaker) {
        let mut segment = Segment::new(a.xz(), b.xz());
        // A boundary's ends cannot be as far out as a huge face's corners.
        let [min, max] = [tile.window.min - 1024, tile.window.max + 1024].map(|at| at.as_dvec2());
        if segment.from.min(segment.to).cmplt(min).any()
            || segment.from.max(segment.to).cmpgt(max).any()
        {
            let Some(shares) = segment.shares_within(min, max) else {
                return;
            };
            segment = segment.part(shares);
        }
        let Some(Boundary { ends, .. }) = Boundary::new(segment, 0.0, 0.0) else {
            return;
        };
        let mut edge = FaceEdge {
            ends: ends.map(|end| end.to_array()),
            heights: [a.y, b.y].map(|height| (height * 1024.0 + 0.37) as i32),
            kind,
            is_reversed: false,
        };
        if edge.ends[0] > edge.ends[1] {
            edge.ends.reverse();
            edge.heights.reverse();
            edge.is_reversed = true;
        }
        self.edges.push(edge);
    }

    fn add_edges(&mut self, tile: &TileBaker) {
        for (number, face) in (0..).zip(&tile.faces.all) {
            let corners = tile.faces.corners(number);
            if face.is_upright() {
                let [a, b] = foot_of(corners, face.normal);
                self.add(a, b, FaceKind::Alone, tile);
            } else {
                let kind = match (face.is_walkable, face.looks_up) {
                    (true, _) => FaceKind::Walkable,
                    (_, true) => FaceKind::Steep,
                    _ => FaceKind::Overhead,
                };
                cover::edges(corners).for_each(|(a, b)| self.add(a, b, kind, tile));
            }
        }
    }

    /// Where a slope becomes too high to step on, or a ceiling too low to pass under.
    fn add_contours(&mut self, tile: &TileBaker, gait: &CellWalker) {
        let faces = &tile.faces;
        if !faces.all.iter().any(|face| face.is_slanted()) {
            return;
        }
        let heads = (0..=HEAD_ROOM_STEPS).map(|step| gait.height * HEAD_ROOM_STEP.powi(step));
        let levels: Vec<f64> = std::iter::once(gait.step).chain(heads).collect();
        self.crossings.clear();
        for &(index, _) in &tile.busy {
            self.pieces.clear();
            self.pieces.extend(tile.pieces_in(index));
            for floor in self.pieces.iter().filter(|piece| piece.is_walkable) {
                for piece in &self.pieces {
                    let (lowest, highest) = (piece.low - floor.high, piece.high - floor.low);
                    let face = &faces.all[piece.face as usize];
                    if highest <= gait.step || lowest >= highest || face.is_upright() {
                        continue;
                    }
                    let matter = usize::from(piece.is_walkable)..if face.looks_up {
                        2
                    } else {
                        levels.len()
                    };
                    let passed = matter.filter(|&level| (lowest..highest).contains(&levels[level]));
                    self.crossings
                        .extend(passed.map(|level| (piece.face, floor.face, level)));
                }
            }
        }
        self.crossings.order();
        self.crossings.dedup();
        for index in 0..self.crossings.len() {
            let (face, floor, level) = self.crossings[index];
            if let Some(Segment { from, to }) = contour(faces, face, floor, levels[level]) {
                let [a, b] = [from, to].map(|end| DVec3::new(end.x, 0.0, end.y));
                self.add(a, b, FaceKind::Alone, tile);
            }
        }
    }
}

/// The two corners of an upright face that are furthest apart as seen from above.
pub(super) fn foot_of(corners: &[DVec3], normal: DVec3) -> [DVec3; 2] {
    let along = |corner: &DVec3| corner.xz().perp_dot(normal.xz());
    corners
        .iter()
        .fold([corners[0]; 2], |[first, last], corner| {
            [
                if along(corner) < along(&first) {
                    *corner
                } else {
                    first
                },
                if along(corner) > along(&last) {
                    *corner
                } else {
                    last
                },
            ]
        })
}

/// The line along which `face` is `height` above `floor`.
fn contour(faces: &Faces, face: u32, floor: u32, height: f64) -> Option<Segment> {
    let (outline, normal) = (faces.corners(floor), faces.all[floor as usize].normal);
    let above = |corner: DVec3| (corner - outline[0]).dot(normal) / normal.y - height;
    let mut ends = cover::edges(faces.corners(face))
        .filter(|&(a, b)| (above(a) < 0.0) != (above(b) < 0.0))
        .map(|(a, b)| a.lerp(b, above(a) / (above(a) - above(b))).xz());
    let line = Segment::new(ends.next()?, ends.next()?);
    Some(line.part(shares_over(line, outline, normal.y)?))
}

/// The shares between which `line` is over a convex face, whose normal rises by `upness`.
pub(super) fn shares_over(line: Segment, corners: &[DVec3], upness: f64) -> Option<[f64; 2]> {
    let mut shares = [0.0_f64, 1.0];
    for (a, b) in cover::edges(corners) {
        let inside = |point: DVec2| (point - a.xz()).perp_dot((b - a).xz()) * upness;
        let (start, end) = (inside(line.from), inside(line.to));
        match (start < 0.0, end < 0.0) {
            (true, true) => return None,
            (true, false) => shares[0] = shares[0].max(start / (start - end)),
            (false, true) => shares[1] = shares[1].min(start / (start - end)),
            (false, false) => {}
        }
    }
    (shares[0] < shares[1]).then_some(shares)
}
