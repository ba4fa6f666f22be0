//! Which parts of a grid's picture are out of date.

use std::collections::VecDeque;

use glam::IVec2;

use super::gaps::influence;
use super::{Agents, CLEARANCE_BANDS, Colouring};
use crate::cells::{TILE, TILE_SHIFT};
use crate::grid::{CellShape, Grid, Rect};

/// All that decides the picture, other than the cells themselves.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scheme {
    region: Rect,
    shape: CellShape,
    colouring: Colouring,
    agents: Agents,
    /// The largest, in cells, rounded so that turning the grid does not count as a change.
    radius: f32,
    /// The cells' axes in the world, which matter only to a box, as it does not turn with them.
    axes: Option<[i32; 4]>,
    has_heights: bool,
    has_exact_walls: bool,
}

impl Scheme {
    /// As `grid` is now.
    pub fn new(grid: &Grid, colouring: Colouring, agents: &Agents) -> Self {
        let radii = agents.all().iter().map(|query| query.agent_radius);
        let radius = grid.frame().radius_in_cells(radii.fold(0.0, f32::max));
        let has_box = agents.all().iter().any(|query| query.agent_box.is_some());
        let axes = (grid.frame().plane() / grid.frame().cell_length()).to_cols_array();
        Self {
            region: grid.region(),
            shape: grid.frame().shape(),
            colouring,
            agents: agents.clone(),
            radius: (radius * 256.0).round() / 256.0,
            axes: has_box.then(|| axes.map(|part| (part * 256.0).round() as i32)),
            has_exact_walls: grid.has_exact_walls(),
            has_heights: grid.cells().has_heights(),
        }
    }

    /// The cells whose looks can change with `cells`.
    fn affected_by(&self, cells: Rect) -> Rect {
        let slopes = if self.has_heights || self.shape.is_hexagon() {
            2
        } else {
            0
        };
        let reach = self.radius.ceil() as i32 + i32::from(self.radius > 0.0);
        let room = match self.has_exact_walls {
            true => influence(reach),
            false => reach,
        };
        match self.colouring {
            Colouring::Terrain => cells.grown(room.max(slopes)),
            Colouring::Clearance => cells.grown(room.max(CLEARANCE_BANDS as i32)),
            // One cell can join or part any two regions.
            Colouring::Regions => self.region,
        }
    }
}

/// The region in squares of 64 cells, numbered row by row, and a queue of those to draw again.
#[derive(Debug, Default)]
pub struct Chunks {
    scheme: Scheme,
    is_stale: Vec<bool>,
    /// First in, first out, so that a grid that changes in every tick is still drawn all over.
    queue: VecDeque<usize>,
}

impl Chunks {
    /// How many chunks the grid has.
    pub fn count(&self) -> usize {
        self.is_stale.len()
    }

    /// How many wait to be drawn.
    pub fn stale_count(&self) -> usize {
        self.queue.len()
    }

    /// Takes in the `changed` cells. Returns whether the chunks now stand for other cells.
    pub fn note(&mut self, scheme: Scheme, changed: &[Rect]) -> bool {
        let is_cut_anew = scheme.region != self.scheme.region;
        if scheme != self.scheme {
            self.scheme = scheme;
            self.is_stale = vec![true; self.lattice().area() as usize];
            self.queue = (0..self.count()).collect();
        }
        let (region, lattice) = (self.scheme.region, self.lattice());
        for &cells in changed.iter().filter(|cells| !cells.is_empty()) {
            let affected = self.scheme.affected_by(cells).intersection(region);
            for chunk in affected.moved(-region.min).blocks(TILE_SHIFT).cells() {
                let index = lattice.index_of(chunk);
                if !std::mem::replace(&mut self.is_stale[index], true) {
                    self.queue.push_back(index);
                }
            }
        }
        is_cut_anew
    }

    /// The number and the cells of a chunk that the caller must now draw.
    pub fn take_stale(&mut self) -> Option<(usize, Rect)> {
        let index = self.queue.pop_front()?;
        self.is_stale[index] = false;
        let (region, across) = (self.scheme.region, self.lattice().max.x);
        let chunk = IVec2::new(index as i32 % across, index as i32 / across);
        let cells = Rect::new(
            region.min + (chunk << TILE_SHIFT),
            IVec2::splat(TILE as i32),
        );
        Some((index, cells.intersection(region)))
    }

    fn lattice(&self) -> Rect {
        Rect::new(IVec2::ZERO, self.scheme.region.size()).blocks(TILE_SHIFT)
    }
}
