//! The level as upright cuts just to either side of a line show it.

use std::ops::Range;

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::{ASIDE, SHORTEST};
use crate::bake::column::{Faces, Solids};
use crate::bake::cover;
use crate::bake::cross_section::Line;
use crate::bake::walker::CellWalker;
use crate::grid::Segment;
use crate::ordering::OrderBy;

/// The front of the line, then its back.
pub(super) const SIDES: [f64; 2] = [1.0, -1.0];

/// A face near the line. Its corners have x along the line and z to its front.
struct NearFace {
    face: u32,
    corners: Range<usize>,
    along: [f64; 2],
    /// It is not level, and passes between the two cuts.
    is_between: bool,
}

/// A place where a walker can stand.
#[derive(Clone, Copy)]
pub(super) struct Foothold {
    pub height: f64,
    /// What the floor gains for each cell along the line.
    pub slope: f64,
    pub head_room: f64,
}

#[derive(Default)]
pub(super) struct Section {
    near: Vec<NearFace>,
    corners: Vec<DVec3>,
    /// For each side, with the face that each is on.
    cuts: [Vec<(Line, u32)>; 2],
    /// The places along the line between which nothing changes.
    pub stops: Vec<f64>,
    /// For each side, at the place last looked at: the height of each cut face, and its number.
    stacks: [Vec<(f64, usize)>; 2],
    solids: [Solids; 2],
    pub footholds: [Vec<Foothold>; 2],
    /// The bottom and top of what stands between the sides there.
    pub between: Vec<[f64; 2]>,
}

impl Section {
    pub fn cut(&mut self, line: Segment, near: &[u32], faces: &Faces, gait: &CellWalker) {
        let (way, length) = line.line().normalize_and_length();
        self.near.clear();
        self.corners.clear();
        self.cuts.iter_mut().for_each(Vec::clear);
        self.stops.clear();
        for &face in near {
            let first = self.corners.len();
            let (mut min, mut max) = (DVec2::MAX, DVec2::MIN);
            self.corners
                .extend(faces.corners(face).iter().map(|corner| {
                    let offset = corner.xz() - line.from;
                    let at = DVec2::new(way.dot(offset), way.perp_dot(offset));
                    (min, max) = (min.min(at), max.max(at));
                    DVec3::new(at.x, corner.y, at.y)
                }));
            if min.x > length - SHORTEST / 2.0
                || max.x < SHORTEST / 2.0
                || min.y > gait.widest_crack
                || max.y < -gait.widest_crack
            {
                self.corners.truncate(first);
                continue;
            }
            let (corners, kind) = (&self.corners[first..], &faces.all[face as usize]);
            for (side, cuts) in SIDES.into_iter().zip(&mut self.cuts) {
                let cut = |aside: f64| {
                    let ends = (min.y..max.y)
                        .contains(&aside)
                        .then(|| cover::cut(corners, 2, aside))??;
                    Some(Line::between(ends.map(|end| end.xy()), kind.is_walkable))
                };
                if let Some(cut) = cut(side * ASIDE) {
                    self.stops.extend([cut.from.x, cut.to.x]);
                    cuts.extend((!kind.is_upright()).then_some((cut, face)));
                } else if let Some(far) = cut(side * gait.widest_crack) {
                    // A crack beside the line may become too wide here.
                    self.stops.extend([far.from.x, far.to.x]);
                }
            }
            let is_between = min.y < ASIDE && max.y > -ASIDE && !kind.is_level();
            if is_between && kind.is_upright() && max.y - min.y < 2.0 * ASIDE {
                self.stops.extend([min.x, max.x]);
            }
            self.near.push(NearFace {
                face,
                corners: first..self.corners.len(),
                along: [min.x, max.x],
                is_between,
            });
        }
        self.add_stops_at_limits(gait);
        self.stops
            .retain(|stop| (SHORTEST..length - SHORTEST).contains(stop));
        self.stops.extend([0.0, length]);
        self.stops.order_by(f64::total_cmp);
        self.stops
            .dedup_by(|next, last| *next - *last < SHORTEST && *next < length);
    }

    /// Where one face gets a step, or a walker's height, above or below a floor.
    fn add_stops_at_limits(&mut self, gait: &CellWalker) {
        let lines = || self.cuts.iter().flatten().map(|(line, _)| line);
        if lines().all(|line| line.from.y == line.to.y) {
            return;
        }
        for floor in lines().filter(|line| line.is_walkable) {
            for other in lines() {
                let (start, end) = (floor.from.x.max(other.from.x), floor.to.x.min(other.to.x));
                if end - start < SHORTEST {
                    continue;
                }
                let [first, last] = [start, end].map(|x| other.height_at(x) - floor.height_at(x));
                for limit in [gait.step, gait.height] {
                    if (first < limit) != (last < limit) {
                        self.stops
                            .push(start + (end - start) * (limit - first) / (last - first));
                    }
                }
            }
        }
    }

    /// Finds the footholds on both sides of the place `along` the line, and what is between them.
    pub fn look_at(&mut self, along: f64, faces: &Faces, gait: &CellWalker) {
        for side in 0..2 {
            let (cuts, stack) = (&self.cuts[side], &mut self.stacks[side]);
            stack.clear();
            for (number, (line, _)) in cuts.iter().enumerate() {
                if line.from.x <= along && along < line.to.x {
                    stack.push((line.height_at(along), number));
                }
            }
            self.solids[side].find(
                gait,
                stack
                    .iter()
                    .map(|&(height, number)| (&faces.all[cuts[number].1 as usize], height)),
            );
            self.footholds[side].clear();
            for &(height, number) in stack.iter() {
                let (line, _) = cuts[number];
                let is_covered = |&(other, above): &(f64, usize)| {
                    cuts[above].0.is_walkable
                        && (other, above) > (height, number)
                        && other - height <= gait.step
                };
                if !line.is_walkable
                    || !(gait.lowest..=gait.highest).contains(&height)
                    || stack.iter().any(is_covered)
                    || self.solids[side].strike(height, gait)
                {
                    continue;
                }
                let above = stack.iter().map(|(other, _)| other - height);
                self.footholds[side].push(Foothold {
                    height,
                    slope: (line.to.y - line.from.y) / (line.to.x - line.from.x),
                    head_room: above
                        .filter(|&gap| gap > gait.step)
                        .fold(f64::MAX, f64::min),
                });
            }
        }
        self.between.clear();
        for index in 0..self.near.len() {
            let near = &self.near[index];
            if let Some(line) = near
                .is_between
                .then(|| self.cut_across(near, along, 1.0, faces))
                .flatten()
                && line.from.x < ASIDE
                && line.to.x > -ASIDE
            {
                self.between.push(line.heights_within(-ASIDE, ASIDE));
            }
        }
    }

    /// With x counting from the line towards `side`.
    fn cut_across(&self, near: &NearFace, along: f64, side: f64, faces: &Faces) -> Option<Line> {
        let is_there = (near.along[0]..near.along[1]).contains(&along);
        let ends =
            is_there.then(|| cover::cut(&self.corners[near.corners.clone()], 0, along))??;
        let ends = ends.map(|end| DVec2::new(end.z * side, end.y));
        Some(Line::between(
            ends,
            faces.all[near.face as usize].is_walkable,
        ))
    }

    /// Whether a walker at `height` gets over a narrow crack on `side`, to a floor beyond it.
    pub fn has_floor_beyond_crack(
        &self,
        along: f64,
        side: usize,
        height: f64,
        faces: &Faces,
        gait: &CellWalker,
    ) -> bool {
        let across = |near| self.cut_across(near, along, SIDES[side], faces);
        let floors = self
            .near
            .iter()
            .filter(|near| faces.all[near.face as usize].is_walkable);
        let beyond = floors.filter_map(across).filter(|line| {
            line.to.x > ASIDE
                && (ASIDE / 2.0..=gait.widest_crack).contains(&line.from.x)
                && (line.from.y - height).abs() <= gait.step
        });
        let Some(far_side) = beyond
            .map(|line| line.from)
            .min_by(|a, b| a.x.total_cmp(&b.x))
        else {
            return false;
        };
        let feet = height.max(far_side.y);
        let [start, end] = [0.0, far_side.x + ASIDE].map(|x| DVec2::new(x, feet));
        !self.solids[side].strike(feet, gait)
            && !self
                .near
                .iter()
                .filter_map(across)
                .any(|line| line.strikes(start, end, gait))
    }
}
