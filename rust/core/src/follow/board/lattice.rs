//! The cells that a piece can stand on, and the steps between them.

use std::f32::consts::FRAC_PI_8;

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use crate::grid::{DiagonalMode, Frame, Node};
use crate::search::Snapshot;

/// A blocked piece slides along a wall by a step that is this much further from its aim than the
/// best one, in radians: on squares, and on hexagons.
const SLIDE: [f32; 2] = [0.8, 0.55];
/// Two steps that differ by less than this from an aim serve it equally, in radians.
const TIE: f32 = 0.1;

/// One floor of one cell. Unlike a node, it keeps its name when the region slides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::follow) struct Spot {
    pub cell: IVec2,
    floor: u8,
}

/// A spot, with what it takes to find its centre wherever the grid has moved to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::follow) struct Stand {
    pub spot: Spot,
    height: f32,
}

impl Stand {
    pub fn cell(&self) -> IVec2 {
        self.spot.cell
    }

    pub fn centre(&self, frame: &Frame) -> Vec3 {
        frame.centre(self.cell(), self.height)
    }
}

#[derive(Clone)]
pub(in crate::follow) struct Lattice(Snapshot);

impl Lattice {
    pub fn new(snapshot: Snapshot) -> Self {
        Self(snapshot)
    }

    pub fn snapshot(&self) -> &Snapshot {
        &self.0
    }

    pub fn frame(&self) -> &Frame {
        self.0.frame()
    }

    /// The cell may be blocked.
    pub fn stand_at(&self, point: Vec3) -> Option<Stand> {
        self.0.floor_for(point).map(|node| self.stand(node))
    }

    pub fn steps_from(&self, from: Stand) -> Vec<Stand> {
        let nodes = self.0.floor_for(from.centre(self.frame()));
        let steps = nodes.map(|node| self.0.steps_from(node));
        Vec::from_iter(steps.into_iter().flatten().map(|node| self.stand(node)))
    }

    pub fn step_to(&self, from: Stand, cell: IVec2) -> Option<Stand> {
        let steps = self.steps_from(from);
        steps.into_iter().find(|step| step.cell() == cell)
    }

    /// Whether `is_taken` cells bar the diagonal step between two others, as walls there would.
    /// Returns one of them.
    pub fn bars_diagonal(
        &self,
        [from, to]: [Stand; 2],
        is_taken: impl Fn(Spot) -> bool,
    ) -> Option<Spot> {
        let cells = flanks(self.frame(), [from.cell(), to.cell()])?;
        let open = cells.map(|cell| self.step_to(from, cell).map(|flank| flank.spot));
        let open = open.into_iter().flatten();
        let taken = open.clone().find(|&spot| is_taken(spot));
        match self.0.sources.diagonals {
            DiagonalMode::Always => None,
            DiagonalMode::AtLeastOneWalkable => taken.filter(|_| open.clone().all(&is_taken)),
            _ => taken,
        }
    }

    /// The step that keeps nearest to the line between two points, of those that get nearer to the
    /// cell at its end.
    pub fn step_along(&self, from: Stand, line: [Vec3; 2]) -> Option<Stand> {
        let centre = |cell| self.flat(self.frame().centre(cell, 0.0));
        let [start, end] = line.map(|point| centre(self.frame().cell_at(point)));
        let left = |stand: &Stand| centre(stand.cell()).distance(end);
        let across = (end - start).normalize_or_zero().perp();
        let miss = |stand: &Stand| left(stand) + (centre(stand.cell()) - start).dot(across).abs();
        let steps = self.steps_from(from).into_iter();
        steps
            .filter(|step| left(step) < left(&from))
            .min_by(|a, b| miss(a).total_cmp(&miss(b)))
    }

    /// The step that best serves an `aim` along the world's x and z, of those that are `allowed`.
    /// Of two that are equally good, it takes the one that undoes the `drift` to the side so far.
    pub fn step_towards(
        &self,
        from: Stand,
        aim: Vec2,
        drift: &mut f32,
        allowed: impl Fn(Stand) -> bool,
    ) -> Option<Stand> {
        let frame = self.frame();
        let (here, is_hexagon) = (from.centre(frame), frame.shape().is_hexagon());
        let ahead = here + Vec3::new(aim.x, 0.0, aim.y).normalize_or_zero() * frame.cell_length();
        let aim = (self.flat(ahead) - self.flat(here)).try_normalize()?;
        let way = |cell| self.flat(frame.centre(cell, from.height)) - self.flat(here);
        let angle = |cell| aim.angle_to(way(cell)).abs();
        let widest = match is_hexagon {
            true => {
                let around = frame.shape().neighbours(from.cell());
                around.into_iter().map(angle).fold(f32::MAX, f32::min) + SLIDE[1]
            }
            false => SLIDE[0],
        };
        // A push straight at a wall must not slip past it over a corner.
        let serves = |step: &Stand| match flanks(frame, [from.cell(), step.cell()]) {
            Some(_) => angle(step.cell()) <= FRAC_PI_8,
            None => angle(step.cell()) <= widest,
        };
        let mut steps = self.steps_from(from);
        steps.retain(|step| serves(step) && allowed(*step));
        let best = (steps.iter().map(|step| angle(step.cell()))).reduce(f32::min)?;
        steps.retain(|step| angle(step.cell()) <= best + TIE);
        let drift_after = |step: &Stand| *drift + aim.perp_dot(way(step.cell()));
        let step = (steps.iter().copied())
            .min_by(|a, b| drift_after(a).abs().total_cmp(&drift_after(b).abs()))?;
        *drift = if steps.len() > 1 {
            drift_after(&step)
        } else {
            0.0
        };
        Some(step)
    }

    /// Where directions are compared. Squares count in cells, so that an isometric board has the
    /// same steps as any other.
    fn flat(&self, point: Vec3) -> Vec2 {
        match self.frame().shape().is_hexagon() {
            true => point.xz(),
            false => self.frame().to_cells(point).xz(),
        }
    }

    fn stand(&self, node: Node) -> Stand {
        Stand {
            spot: Spot {
                cell: self.0.cell(node),
                floor: node.floor() as u8,
            },
            height: self.0.height(node),
        }
    }
}

/// The two cells beside a diagonal step. `None` for any other step.
pub(super) fn flanks(frame: &Frame, [from, to]: [IVec2; 2]) -> Option<[IVec2; 2]> {
    ((to - from).abs() == IVec2::ONE && !frame.shape().is_hexagon())
        .then_some([from.with_x(to.x), from.with_y(to.y)])
}
