//! Walks the ground from one cell's centre to the next, through a vertical cut of the faces.

use glam::{DVec2, IVec2};

use super::column::Faces;
use super::cover::{self, SAMPLE};
use super::walker::CellWalker;
use crate::ordering::OrderBy;

/// Places along a cut that are closer than this are one place. In cells.
const SAME_PLACE: f64 = 1e-3;

/// Where a face meets the cut: x counts cells along it, and y is the height.
#[derive(Clone, Copy)]
pub(super) struct Line {
    pub from: DVec2,
    pub to: DVec2,
    pub is_walkable: bool,
}

impl Line {
    pub fn between([a, b]: [DVec2; 2], is_walkable: bool) -> Self {
        let (from, to) = if a.x <= b.x { (a, b) } else { (b, a) };
        Self {
            from,
            to,
            is_walkable,
        }
    }

    /// The lowest and highest point of the part between two places.
    pub fn heights_within(&self, start: f64, end: f64) -> [f64; 2] {
        let a = if self.from.x < start {
            self.height_at(start)
        } else {
            self.from.y
        };
        let b = if self.to.x > end {
            self.height_at(end)
        } else {
            self.to.y
        };
        [a.min(b), a.max(b)]
    }

    pub fn height_at(&self, x: f64) -> f64 {
        let share = (x - self.from.x) / (self.to.x - self.from.x).max(f64::MIN_POSITIVE);
        self.from.y + (self.to.y - self.from.y) * share.clamp(0.0, 1.0)
    }

    fn spans(&self, start: f64, end: f64) -> bool {
        self.from.x <= start + SAME_PLACE && self.to.x >= end - SAME_PLACE
    }

    /// Whether it is in the way of a walker going straight from `start` to `end`.
    pub fn strikes(&self, start: DVec2, end: DVec2, gait: &CellWalker) -> bool {
        if self.to.x < start.x - SAME_PLACE || self.from.x > end.x + SAME_PLACE {
            return false;
        }
        let ground = Line {
            from: start,
            to: end,
            is_walkable: true,
        };
        let is_upright = self.to.x - self.from.x < SAME_PLACE;
        let [a, b] = [self.from, self.to].map(|point| {
            let x = point.x.clamp(start.x, end.x);
            let y = if is_upright {
                point.y
            } else {
                self.height_at(x)
            };
            y - ground.height_at(x)
        });
        gait.is_struck_by(a.min(b), a.max(b))
    }
}

/// Scratch memory for walking cuts.
#[derive(Default)]
pub(super) struct CrossSection {
    lines: Vec<Line>,
    stops: Vec<f64>,
}

impl CrossSection {
    /// Cuts `near` along `axis` (0 is x and 1 is z), through the centre of `cell`.
    fn cut(&mut self, cell: IVec2, axis: usize, near: &[u32], faces: &Faces) {
        let across = 1 - axis;
        let at = f64::from(cell[across]) + SAMPLE[across];
        let origin = f64::from(cell[axis]) + 0.5;
        self.lines.clear();
        self.lines.extend(near.iter().filter_map(|&face| {
            let ends = cover::cut(faces.corners(face), across * 2, at)?;
            let ends = ends.map(|end| DVec2::new(end[axis * 2] - origin, end.y));
            let line = Line::between(ends, faces.all[face as usize].is_walkable);
            (line.from.is_finite() && line.to.is_finite()).then_some(line)
        }));
    }

    /// Whether the faces `near` lead from a floor of `cell` to one of the next cell along `axis`.
    pub fn leads(
        &mut self,
        (cell, axis): (IVec2, usize),
        [from, to]: [f64; 2],
        (near, faces): (&[u32], &Faces),
        gait: &CellWalker,
    ) -> bool {
        self.cut(cell, axis, near, faces);
        let ends = self.lines.iter().flat_map(|line| [line.from.x, line.to.x]);
        self.stops.clear();
        self.stops
            .extend(ends.filter(|x| (0.0..1.0 - SAME_PLACE).contains(x)));
        self.stops.order_by(f64::total_cmp);
        self.stops.push(1.0);

        let mut feet = DVec2::new(0.0, from);
        let mut crack = 0.0;
        for &stop in &self.stops {
            if stop - feet.x < SAME_PLACE {
                continue;
            }
            let stride = self.stride(feet, stop, gait);
            crack = stride.map_or(crack + stop - feet.x, |_| 0.0);
            let [start, end] = stride.unwrap_or([feet.y; 2]);
            let (start, end) = (feet.with_y(start), DVec2::new(stop, end));
            // A crack that runs along the cut is long, but may be narrow.
            let is_straddled = |share: f64| {
                let mut place = cell.as_dvec2() + SAMPLE;
                place[axis] = f64::from(cell[axis]) + 0.5 + start.lerp(end, share).x;
                gap_across(place, 1 - axis, feet.y, (near, faces), gait) <= gait.widest_crack
            };
            if crack > gait.widest_crack && [0.1, 0.5, 0.9].into_iter().all(is_straddled) {
                crack = 0.0;
            }
            if crack > gait.widest_crack || self.lines.iter().any(|l| l.strikes(start, end, gait)) {
                return false;
            }
            feet = end;
        }
        (feet.y - to).abs() <= gait.step
    }

    /// The ground's height at both ends of a stretch in which no line starts or ends.
    fn stride(&self, feet: DVec2, stop: f64, gait: &CellWalker) -> Option<[f64; 2]> {
        let ground = self
            .lines
            .iter()
            .filter(|line| line.is_walkable && line.spans(feet.x, stop))
            .map(|line| [line.height_at(feet.x), line.height_at(stop)]);
        let starts = ground.clone().map(|[start, _]| start);
        let start = starts
            .filter(|start| (start - feet.y).abs() <= gait.step)
            .reduce(f64::max)?;
        // A ramp may come up through the floor on the way.
        let ends = ground.filter(|line| line[0] <= start).map(|[_, end]| end);
        Some([start, ends.reduce(f64::max)?])
    }

    /// Reports the height of each narrow crack under the centre of `cell`, as between two planks.
    pub fn cracks(
        &mut self,
        cell: IVec2,
        walkable: &[u32],
        faces: &Faces,
        gait: &CellWalker,
        mut found: impl FnMut(f64),
    ) {
        for axis in 0..2 {
            self.cut(cell, axis, walkable, faces);
            let centre = SAMPLE[axis] - 0.5;
            for before in self.lines.iter().filter(|line| line.to.x <= centre) {
                let mut beyond = self.lines.iter().filter(|line| line.from.x >= centre);
                let other_side = beyond.find(|after| {
                    let gap = after.from - before.to;
                    gap.x <= gait.widest_crack && gap.y.abs() <= gait.step
                });
                if let Some(after) = other_side {
                    found(before.to.y.max(after.from.y));
                }
            }
        }
    }
}

/// Along `axis`, between the floors at about `height` on either side of `place`.
fn gap_across(
    place: DVec2,
    axis: usize,
    height: f64,
    (near, faces): (&[u32], &Faces),
    gait: &CellWalker,
) -> f64 {
    let floors = near
        .iter()
        .filter(|&&face| faces.all[face as usize].is_walkable);
    let cut = |&face: &u32| cover::cut(faces.corners(face), (1 - axis) * 2, place[1 - axis]);
    let edges = floors.filter_map(cut).flatten();
    let mut nearest = [f64::INFINITY; 2];
    for edge in edges.filter(|edge| (edge.y - height).abs() <= gait.step) {
        let offset = edge[axis * 2] - place[axis];
        let side = &mut nearest[usize::from(offset > 0.0)];
        *side = side.min(offset.abs());
    }
    nearest[0] + nearest[1]
}
