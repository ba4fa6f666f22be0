//! Generated boards of squares or hexagons with walls between cells, and the rules of walking on them.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap, HashSet};

use fastrand::Rng;
use glam::{Affine3A, IVec2, Vec3};
use gridwalk::grid::{CellShape, DiagonalMode, Frame, Grid, Hexagons, Numbering, Rect};

/// The centres of neighbours are 1 apart.
pub struct Board {
    pub grid: Grid,
    /// The steps that edges forbid, kept apart from the grid's own record.
    pub barred: HashSet<[IVec2; 2]>,
}

pub fn any_hexagon(random: &mut Rng) -> CellShape {
    CellShape::Hexagon(Hexagons {
        is_flat_topped: random.bool(),
        numbering: Numbering::ALL[random.usize(..6)],
        are_bricks: random.bool(),
    })
}

impl Board {
    /// Turned and shifted, with a share of `solid` cells and no edges.
    pub fn new(random: &mut Rng, shape: CellShape, size: IVec2, solid: f32) -> Self {
        let mut grid = Grid::default();
        let place = Affine3A::from_translation(Vec3::new(random.f32(), 0.0, random.f32()) * 9.0)
            * Affine3A::from_rotation_y(random.f32() * 6.0);
        grid.set_frame(
            Frame::new(place * Frame::lattice(shape, 1.0))
                .unwrap()
                .with_shape(shape),
        );
        let region = Rect::new(IVec2::new(random.i32(-9..9), random.i32(-9..9)), size);
        let terrain = |_| {
            if random.f32() < solid {
                0
            } else {
                random.u8(1..=3)
            }
        };
        grid.load_cells(region, &Vec::from_iter(region.cells().map(terrain)))
            .unwrap();
        Self {
            grid,
            barred: HashSet::new(),
        }
    }

    /// Closes or opens `count` edges, some of them one way.
    pub fn edit_edges(&mut self, random: &mut Rng, count: usize) {
        for _ in 0..count {
            let cell = self.any_cell(random);
            let Some(other) = random.choice(self.neighbours(cell)) else {
                continue;
            };
            let (solid, one_way) = (random.u8(..5) > 0, random.u8(..3) == 0);
            self.grid
                .set_edge_solid(cell, other, solid, one_way)
                .unwrap();
            for &step in &[[cell, other], [other, cell]][..2 - usize::from(one_way)] {
                match solid {
                    true => self.barred.insert(step),
                    false => self.barred.remove(&step),
                };
            }
        }
    }

    pub fn any_cell(&self, random: &mut Rng) -> IVec2 {
        let Rect { min, max } = self.grid.region();
        IVec2::new(random.i32(min.x..max.x), random.i32(min.y..max.y))
    }

    pub fn centre(&self, cell: IVec2) -> Vec3 {
        self.grid.frame().centre(cell, 0.0)
    }

    /// Found by measuring.
    pub fn neighbours(&self, cell: IVec2) -> Vec<IVec2> {
        let near = Rect::of_cell(cell)
            .grown(2)
            .intersection(self.grid.region());
        let touches =
            |other: &IVec2| (self.centre(*other).distance(self.centre(cell)) - 1.0).abs() < 0.01;
        near.cells().filter(touches).collect()
    }

    pub fn cost(&self, cell: IVec2) -> f64 {
        match self.grid.cell_terrain(cell, None) {
            0 => f64::INFINITY,
            terrain => self.grid.terrain_cost(terrain).into(),
        }
    }

    /// Each step from `cell`, with its cost, when the `blocked` cells are solid too.
    pub fn steps(&self, cell: IVec2, blocked: &[IVec2]) -> Vec<(IVec2, f64)> {
        let is_open = |cell: IVec2| self.cost(cell).is_finite() && !blocked.contains(&cell);
        let straight = self.neighbours(cell).into_iter();
        let straight = straight.filter(|&next| !self.barred.contains(&[cell, next]));
        let has_no_edge = |a, b| !self.barred.contains(&[a, b]) && !self.barred.contains(&[b, a]);
        let is_diagonal_free = |&next: &IVec2| {
            let flanks = [cell.with_x(next.x), cell.with_y(next.y)];
            let unwalled = flanks
                .into_iter()
                .filter(|&flank| has_no_edge(cell, flank) && has_no_edge(flank, next));
            let open = unwalled.clone().filter(|&flank| is_open(flank)).count();
            match self.grid.diagonal_mode() {
                _ if self.grid.frame().shape().is_hexagon() => false,
                DiagonalMode::Never => false,
                DiagonalMode::Always => unwalled.count() > 0,
                DiagonalMode::AtLeastOneWalkable => open > 0,
                DiagonalMode::OnlyIfNoObstacles => open == 2,
            }
        };
        let corners = [[1, 1], [1, -1], [-1, 1], [-1, -1]].map(|way| cell + IVec2::from(way));
        let diagonal = corners.into_iter().filter(is_diagonal_free);
        (straight
            .map(|next| (next, 1.0))
            .chain(diagonal.map(|next| (next, 2.0_f64.sqrt()))))
        .filter(|step| is_open(step.0))
        .map(|(next, length)| (next, length * self.cost(next)))
        .collect()
    }

    /// By Dijkstra's method.
    pub fn costs_from(&self, start: IVec2, blocked: &[IVec2]) -> HashMap<IVec2, f64> {
        let mut costs = HashMap::new();
        let mut open = BinaryHeap::from([Reverse((0, start.to_array()))]);
        while let Some(Reverse((bits, cell))) = open.pop() {
            if let std::collections::hash_map::Entry::Vacant(entry) = costs.entry(cell.into()) {
                let cost = *entry.insert(f64::from_bits(bits));
                let steps = self.steps(cell.into(), blocked).into_iter();
                open.extend(
                    steps.map(|(next, step)| Reverse(((cost + step).to_bits(), next.to_array()))),
                );
            }
        }
        costs
    }
}
