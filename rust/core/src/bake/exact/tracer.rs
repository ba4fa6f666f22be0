//! Finds the boundaries of a tile's floors.

use super::ASIDE;
use super::candidates::{Candidates, HEAD_ROOM_STEP};
use super::section::{Foothold, SIDES, Section};
use crate::bake::column::snapped;
use crate::bake::tile::TileBaker;
use crate::bake::walker::CellWalker;
use crate::grid::{Boundary, Rect, Segment};

/// A line is looked at in stretches of at most this many cells, so that few faces are near each.
const LONGEST_STRETCH: f64 = 8.0;
/// Head room of more than this many times the walker's height counts as open sky.
const MOST_HEAD_ROOM: f64 = 16.0;

/// A boundary along the present line that may go on.
struct OpenBoundary {
    side: usize,
    along: [f64; 2],
    height: f32,
    head_room: f32,
}

/// Scratch memory for [`Tracer::trace`].
#[derive(Default)]
pub(in crate::bake) struct Tracer {
    candidates: Candidates,
    lines: Vec<Segment>,
    section: Section,
    near: Vec<u32>,
    /// For each face, the number of the last stretch that it was near.
    last_near: Vec<u32>,
    stretches: u32,
    runs: Vec<OpenBoundary>,
    found: Vec<Boundary>,
}

impl Tracer {
    /// They are right within `rect`, which is at least a cell inside the tile's window.
    pub fn trace(&mut self, tile: &TileBaker, rect: Rect, gait: &CellWalker) -> &[Boundary] {
        self.candidates.find(tile, gait, &mut self.lines);
        self.found.clear();
        self.last_near.clear();
        self.last_near.resize(tile.faces.all.len(), 0);
        self.stretches = 0;
        for index in 0..self.lines.len() {
            self.trace_line(self.lines[index], tile, rect, gait);
        }
        &self.found
    }

    fn trace_line(&mut self, line: Segment, tile: &TileBaker, rect: Rect, gait: &CellWalker) {
        let (min, max) = (rect.min.as_dvec2() - 0.01, rect.max.as_dvec2() + 0.01);
        let Some([first, last]) = line.shares_within(min, max) else {
            return;
        };
        // The stretches depend on the line alone, so that neighbouring tiles agree.
        let length = line.line().length();
        let count = (length / LONGEST_STRETCH).ceil();
        for number in (first * count) as u32..(last * count).ceil() as u32 {
            let shares = [number, number + 1].map(|end| f64::from(end) / count);
            self.find_near(line.part(shares), tile, gait);
            self.section
                .cut(line.part(shares), &self.near, &tile.faces, gait);
            for stop in 1..self.section.stops.len() {
                let along = [stop - 1, stop].map(|stop| self.section.stops[stop]);
                self.trace_between(along, shares[0] * length, tile, gait);
            }
        }
        self.found.extend(self.runs.drain(..).filter_map(|run| {
            let part = line.part(run.along.map(|along| along / length));
            let facing = if run.side == 0 { part } else { part.reversed() };
            Boundary::new(facing, run.height, run.head_room)
        }));
    }

    fn find_near(&mut self, stretch: Segment, tile: &TileBaker, gait: &CellWalker) {
        self.stretches += 1;
        self.near.clear();
        let mut add = |face: u32| {
            if std::mem::replace(&mut self.last_near[face as usize], self.stretches)
                != self.stretches
            {
                self.near.push(face);
            }
        };
        tile.sheets.iter().for_each(|sheet| add(sheet.face));
        // Lines less than a cell apart leave out no cell between them.
        let reach = gait.widest_crack.clamp(2.0 * ASIDE, 0.99);
        let offsets = [reach, -reach, 0.0];
        for &offset in &offsets[..if reach < 0.5 { 2 } else { 3 }] {
            for (cell, _) in stretch.moved(stretch.front() * offset).cells() {
                if tile.window.contains(cell) {
                    tile.own_pieces(tile.window.index_of(cell))
                        .for_each(|piece| add(piece.face));
                }
            }
        }
    }

    /// `along` counts from `start`, the place on the line where the section begins.
    fn trace_between(&mut self, along: [f64; 2], start: f64, tile: &TileBaker, gait: &CellWalker) {
        let middle = along[0].midpoint(along[1]);
        self.section.look_at(middle, &tile.faces, gait);
        for side in 0..SIDES.len() {
            for index in 0..self.section.footholds[side].len() {
                let foothold = self.section.footholds[side][index];
                let Some(head_room) = self.head_room_across(foothold, middle, 1 - side, tile, gait)
                else {
                    continue;
                };
                // A boundary has one height, so one on a slope comes in pieces.
                let length = along[1] - along[0];
                let rise = foothold.slope.abs() * length / gait.step.max(gait.height / 8.0);
                let count = (rise as u32).min(64) + 1;
                for piece in 0..count {
                    let ends = [piece, piece + 1]
                        .map(|end| along[0] + length * f64::from(end) / f64::from(count));
                    let height =
                        foothold.height + foothold.slope * (ends[0].midpoint(ends[1]) - middle);
                    self.add(OpenBoundary {
                        side,
                        along: ends.map(|end| start + end),
                        height: snapped(height) as f32,
                        head_room: snapped(head_room) as f32,
                    });
                }
            }
        }
    }

    /// How tall a walker on `from` may be to cross to `side`. `None` when any may that got there.
    fn head_room_across(
        &self,
        from: Foothold,
        along: f64,
        side: usize,
        tile: &TileBaker,
        gait: &CellWalker,
    ) -> Option<f64> {
        let section = &self.section;
        let is_level = |to: &&Foothold| (to.height - from.height).abs() <= gait.step;
        let to = section.footholds[side].iter().find(is_level);
        let feet = to.map_or(from.height, |to| to.height.max(from.height));
        let in_the_way = section
            .between
            .iter()
            .filter(|[_, top]| top - feet > gait.step);
        let under = in_the_way
            .map(|[bottom, _]| bottom - feet)
            .fold(f64::MAX, f64::min);
        let passes = under >= gait.height
            && (to.is_some()
                || section.has_floor_beyond_crack(along, side, from.height, &tile.faces, gait));
        if !passes {
            return Some(0.0);
        }
        let beyond = to.map_or(under, |to| to.head_room.min(under));
        let loss = from.head_room - beyond;
        // A sloping ceiling goes on getting lower, as far as the next line.
        let least = if loss < 10.0 * gait.slack {
            beyond / HEAD_ROOM_STEP
        } else {
            beyond
        };
        (loss > 1e-6 && beyond < MOST_HEAD_ROOM * gait.height)
            .then_some(least.max(gait.height) + gait.slack)
    }

    fn add(&mut self, new: OpenBoundary) {
        let goes_on = |run: &&mut OpenBoundary| {
            (run.side, run.height, run.head_room) == (new.side, new.height, new.head_room)
                && (run.along[1] - new.along[0]).abs() < 1e-6
        };
        match self.runs.iter_mut().rev().take(8).find(goes_on) {
            Some(run) => run.along[1] = new.along[1],
            None => self.runs.push(new),
        }
    }
}
