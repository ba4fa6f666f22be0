//! Feet on hexagons, which have no [`Surface`](crate::surface::Surface): the sides that cannot be
//! crossed are the walls.

use std::fmt;

use glam::{IVec2, Vec3, Vec3Swizzles};

use super::Footing;
use crate::grid::{Grid, Node, Rect};
use crate::ordering::OrderBy;
use crate::search::{Opacity, Query, Snapshot};
use crate::surface::{Closed, Wall};

/// Paths on hexagons take no account of a body's size, so to the walls no body has a larger radius
/// than this, in cells.
const WIDEST: f32 = 0.2;
/// A line is looked at this often in each cell.
const SAMPLES: f32 = 8.0;
/// No longer line is followed, in cells.
const LONGEST_LINE: f32 = 256.0;

/// A hexagonal grid with no terrain forbidden, since each agent has its own rules for that.
pub(in crate::follow) struct Hexagons(Snapshot);

impl fmt::Debug for Hexagons {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "Hexagons(version {})", self.0.version())
    }
}

impl Hexagons {
    /// `None` for a grid of squares.
    pub fn of(grid: &mut Grid) -> Option<Self> {
        grid.frame().shape().is_hexagon().then_some(())?;
        let forbidden = (1..=u8::MAX).filter(|&terrain| grid.terrain_cost(terrain).is_infinite());
        let query = Query {
            terrain_costs: forbidden.map(|terrain| (terrain, 1.0)).collect(),
            ..Query::default()
        };
        Some(Self(grid.snapshot(&query)))
    }

    /// The walls are those of true hexagons, even where a click goes by half-offset squares.
    fn cell_at(&self, point: Vec3) -> IVec2 {
        let (frame, shape) = (self.0.frame(), self.0.frame().shape());
        shape.cell_at_regular(shape.to_regular(frame.to_cells(point).xz().as_dvec2()))
    }

    fn floor_at(&self, point: Vec3) -> Option<Node> {
        self.0.ground().column(self.cell_at(point)).next()
    }

    fn steps_from(&self, node: Node, closed: &Closed) -> Vec<Node> {
        let mut steps = self.0.steps_from(node);
        steps.retain(|&step| !closed.holds(self.0.ground().terrain(step)));
        steps
    }

    /// Adds the sides by which `node` cannot be left, but for the one towards `skipped`.
    fn list_walls(&self, node: Node, skipped: IVec2, closed: &Closed, walls: &mut Vec<Wall>) {
        let (frame, cell) = (self.0.frame(), self.0.cell(node));
        let centre = |cell| frame.centre(cell, self.0.height(node)).xz();
        let mut around = Vec::from_iter(frame.shape().neighbours(cell));
        let angle = |other: &IVec2| (centre(*other) - centre(cell)).to_angle();
        around.order_by(|a, b| angle(a).total_cmp(&angle(b)));
        let steps = self.steps_from(node, closed);
        for (index, &other) in around.iter().enumerate() {
            if other != skipped && steps.iter().all(|&step| self.0.cell(step) != other) {
                // Three cells meet in the middle of their centres.
                let [from, to] = [around.len() - 1, 1].map(|turn| {
                    let third = around[(index + turn) % around.len()];
                    (centre(cell) + centre(other) + centre(third)) / 3.0
                });
                walls.push(Wall { from, to });
            }
        }
    }

    /// The target's own cell may be blocked.
    pub(super) fn has_view(&self, from: Vec3, to: Vec3) -> bool {
        let hit = self.0.raycast(from, to, &Opacity::default());
        hit.is_none_or(|hit| hit.cell == self.cell_at(to) && self.0.locate(to).is_none())
    }

    /// How far a straight walk from `from` towards `to` gets.
    pub(super) fn furthest_between(&self, from: Vec3, to: Vec3, closed: &Closed) -> Vec3 {
        let Some(mut node) = self.floor_at(from) else {
            return from;
        };
        let frame = self.0.frame();
        let count = (from.distance(to) / frame.cell_length() * SAMPLES).ceil();
        for sample in 1..=count.min(LONGEST_LINE * SAMPLES) as u32 {
            let cell = self.cell_at(from.lerp(to, sample as f32 / count));
            if cell != self.0.cell(node) {
                let mut steps = self.steps_from(node, closed).into_iter();
                match steps.find(|&step| self.0.cell(step) == cell) {
                    Some(step) => node = step,
                    None => break,
                }
            }
        }
        match self.0.cell(node) == self.cell_at(to) {
            true => to,
            false => self.0.centre(node),
        }
    }
}

impl Footing {
    pub(super) fn hexagons(&self) -> Option<&Hexagons> {
        let site = self.site.as_ref().filter(|_| !self.flies)?;
        site.hexagons.as_ref()
    }

    /// Lists the walls of the cell under `feet`, and of those beside it.
    pub(super) fn track_hexagon(&mut self, feet: Vec3) {
        let Some(hexagons) = self.site.as_ref().and_then(|site| site.hexagons.as_ref()) else {
            return;
        };
        let node = hexagons.floor_at(feet);
        if std::mem::replace(&mut self.node, node) == node {
            return;
        }
        self.walls.clear();
        self.listed = Rect::default();
        self.widest = Some(WIDEST * hexagons.0.frame().cell_length());
        if let Some(node) = node {
            let home = hexagons.0.cell(node);
            self.listed = Rect::of_cell(home).grown(3);
            for near in hexagons
                .steps_from(node, &self.closed)
                .into_iter()
                .chain([node])
            {
                hexagons.list_walls(near, home, &self.closed, &mut self.walls);
            }
        }
    }

    /// `point` at the height of the floor, if the feet are on a hexagon.
    pub(super) fn on_hexagon(&self, point: Vec3) -> Vec3 {
        let floor = self.hexagons().zip(self.node);
        floor.map_or(point, |(hexagons, node)| {
            point.with_y(hexagons.0.centre(node).y)
        })
    }
}
