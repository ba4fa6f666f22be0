//! Exact walls in 2D, where every face is a wall.

use glam::{DVec3, Vec3Swizzles};

use super::candidates::{foot_of, shares_over};
use super::{SHORTEST, joined_within};
use crate::bake::column::Faces;
use crate::bake::cover::{self, SAMPLE};
use crate::grid::{Boundary, ExactPatch, Patch, Rect, SOLID, Segment};
use crate::ordering::OrderBy;

const END: u32 = u32::MAX;

pub(in crate::bake) struct FlatBaker {
    window: Rect,
    /// Those with an inside.
    faces: Faces,
    lines: Vec<Segment>,
    /// For each cell, the first of a list in `touching`.
    firsts: Vec<u32>,
    touching: Vec<(u32, u32)>,
    /// For each cell, whether its centre is inside a face.
    is_covered: Vec<bool>,
}

impl FlatBaker {
    pub fn new(window: Rect) -> Self {
        Self {
            window,
            faces: Faces::default(),
            lines: Vec::new(),
            firsts: vec![END; window.area() as usize],
            touching: Vec::new(),
            is_covered: vec![false; window.area() as usize],
        }
    }

    pub fn add_face(&mut self, corners: &[DVec3]) {
        let normal = cover::normal_of(corners);
        if normal.y.abs() < 1e-9 {
            let way = (corners.iter().map(|corner| (*corner - corners[0]).xz())).fold(
                glam::DVec2::ZERO,
                |a, b| {
                    if b.length() > a.length() { b } else { a }
                },
            );
            let [from, to] = foot_of(corners, DVec3::new(-way.y, 0.0, way.x));
            let line = Segment::new(from.xz(), to.xz());
            return self.lines.extend([line, line.reversed()]);
        }
        self.lines.extend(cover::edges(corners).map(|(a, b)| {
            let edge = Segment::new(a.xz(), b.xz());
            if normal.y > 0.0 {
                edge
            } else {
                edge.reversed()
            }
        }));
        let face = self.faces.all.len() as u32;
        self.faces.push(corners, 0, false, normal);
        for strip in cover::strips(corners, cover::flat_facing(corners), self.window) {
            let cut = cover::cut(corners, 2, f64::from(strip.row) + SAMPLE.y);
            for column in strip.columns.clone() {
                let (index, x) = (
                    self.window.index_of(strip.cell(column)),
                    f64::from(column) + SAMPLE.x,
                );
                self.is_covered[index] |= cut.is_some_and(|[a, b]| (a.x < x) != (b.x < x));
                let before = std::mem::replace(&mut self.firsts[index], self.touching.len() as u32);
                self.touching.push((face, before));
            }
        }
    }

    pub fn finish(mut self, rect: Rect) -> ExactPatch {
        let (mut boundaries, mut hidden) = (Vec::new(), Vec::new());
        let (min, max) = (self.window.min.as_dvec2(), self.window.max.as_dvec2());
        for line in &self.lines {
            if let Some(shares) = Boundary::nudged(*line).shares_within(min, max) {
                self.add_open_parts(line.part(shares), &mut hidden, &mut boundaries);
            }
        }
        let boundaries = joined_within(&boundaries, rect);
        for (cell, _) in boundaries
            .iter()
            .flat_map(|b| Boundary::cells_of(b.segment()))
        {
            if rect.contains(cell) {
                self.is_covered[self.window.index_of(cell)] = false;
            }
        }
        let terrain = |cell| {
            if self.is_covered[self.window.index_of(cell)] {
                SOLID
            } else {
                1
            }
        };
        let terrains = rect.cells().map(terrain).collect();
        ExactPatch {
            cells: Patch::Flat { rect, terrains },
            boundaries,
        }
    }

    /// The parts of `line` that have no face in front of them.
    fn add_open_parts(&self, line: Segment, hidden: &mut Vec<[f64; 2]>, found: &mut Vec<Boundary>) {
        let ahead = Boundary::nudged(line);
        hidden.clear();
        for (cell, _) in ahead
            .cells()
            .filter(|&(cell, _)| self.window.contains(cell))
        {
            let mut next = self.firsts[self.window.index_of(cell)];
            while let Some(&(face, after)) = self.touching.get(next as usize) {
                let upness = self.faces.all[face as usize].normal.y;
                hidden.extend(shares_over(ahead, self.faces.corners(face), upness));
                next = after;
            }
        }
        hidden.order_by(|a, b| a[0].total_cmp(&b[0]));
        let (mut start, shortest) = (0.0, SHORTEST / line.line().length());
        for &[from, to] in hidden.iter().chain(&[[1.0; 2]]) {
            if from - start > shortest || hidden.is_empty() {
                found.extend(Boundary::new(line.part([start, from]), 0.0, 0.0));
            }
            start = to.max(start);
        }
    }
}
