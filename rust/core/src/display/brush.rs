//! Painting cell edits.

use std::collections::HashSet;

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use super::board::{add_hexagon, add_wall};
use super::facet::Facet;
use super::{Colour, Mesh, palette};
use crate::Error;
use crate::grid::{Grid, Node, Rect, SOLID};

/// As a share of an edge's length: how near to its middle the brush has to come.
const EDGE_REACH: f64 = 0.33;

/// What a brush does to a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Paint {
    /// Blocks it.
    Solid,
    /// Opens a floor that was baked solid.
    Open,
    /// Gives it a terrain.
    Terrain(u8),
    /// Closes the edge that the brush is on, whatever its size.
    Wall,
    /// Lets that edge be crossed only from the side that the brush is on.
    Passage,
    /// Back to what was baked, with its edges.
    Erase,
}

impl Paint {
    fn is_of_edges(self) -> bool {
        matches!(self, Self::Wall | Self::Passage)
    }

    /// What the cursor is drawn in.
    pub fn colour(self) -> Colour {
        match self {
            Self::Solid => palette::BLOCKED,
            Self::Open => palette::terrain(1),
            Self::Terrain(terrain) => palette::terrain(terrain),
            Self::Wall => palette::EDGE_WALL,
            Self::Passage => palette::PASSAGE,
            Self::Erase => palette::PATH,
        }
    }
}

/// A round brush.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Brush {
    /// What it does.
    pub paint: Paint,
    /// Across, in cells.
    pub size: u8,
}

impl Brush {
    /// The floors that it covers at `point`: in each column, the one that a walker there could be
    /// near, so that painting a bridge leaves the road below alone.
    pub fn floors(self, grid: &Grid, point: Vec3) -> impl Iterator<Item = Node> {
        let (ground, at) = (grid.cells(), grid.frame().to_cells(point));
        let shape = grid.frame().shape();
        let own = grid.frame().cell_at(point);
        let centre = match self.size % 2 {
            0 if !shape.is_hexagon() => shape.to_regular(at.xz().round().as_dvec2()),
            _ => shape.regular_centre(own),
        };
        let radius = f32::from(self.size) / 2.0 + if shape.is_hexagon() { 0.01 } else { -0.1 };
        let square = Rect::of_cell(own).grown(i32::from(self.size));
        let cells = square.intersection(ground.region()).cells();
        cells.filter_map(move |cell| {
            let distance = centre.distance(shape.regular_centre(cell)) as f32;
            let gap = |node: &Node| (ground.height(*node) - at.y).abs();
            let slope = distance * grid.frame().cell_length();
            let reach = (grid.stature().step + slope).min(grid.stature().height * 0.9);
            let nearest = ground.column(cell).min_by(|a, b| gap(a).total_cmp(&gap(b)));
            nearest
                .filter(|node| distance <= radius && (!ground.has_heights() || gap(node) <= reach))
        })
    }

    /// Those floors, in cell space.
    pub fn mesh(self, grid: &Grid, point: Vec3) -> Mesh {
        let [r, g, b, _] = self.paint.colour();
        let mut mesh = Mesh::default();
        let shape = grid.frame().shape();
        if self.paint.is_of_edges() {
            if let Some((node, side)) = edge_at(grid, point) {
                add_wall(&mut mesh, shape, grid.cells(), node, side, [r, g, b, 230]);
            }
            return mesh;
        }
        for node in self.floors(grid, point) {
            let (facet, cell) = (Facet::of(grid.cells(), node), grid.cells().cell(node));
            if shape.is_hexagon() {
                add_hexagon(&mut mesh, shape, cell, 1.0, [255, 255, 255, 200]);
                add_hexagon(&mut mesh, shape, cell, 0.76, [r, g, b, 230]);
                continue;
            }
            mesh.add(
                facet.quad(cell, Vec2::ZERO, Vec2::ONE),
                [255, 255, 255, 200],
            );
            mesh.add(
                facet.quad(cell, Vec2::splat(0.12), Vec2::splat(0.88)),
                [r, g, b, 230],
            );
        }
        mesh
    }

    fn paint(self, grid: &mut Grid, node: Node) -> Result<(), Error> {
        let cell = grid.cells().cell(node);
        let floor = grid.cells().has_heights().then_some(node.floor() as u8);
        let before = grid.cell_terrain(cell, floor);
        // Scripts edit whole columns, and such an edit would show through the floor's own.
        if grid.cells().column(cell).count() == 1 {
            grid.clear_cell_edit(cell, None)?;
        } else {
            grid.clear_cell_edit(cell, floor)?;
        }
        let terrain = match self.paint {
            Paint::Solid => return grid.set_cell_solid(cell, floor, true),
            Paint::Erase => {
                return (grid.neighbours(cell))
                    .try_for_each(|other| grid.clear_edge_edit(cell, other));
            }
            Paint::Wall | Paint::Passage => return Ok(()),
            Paint::Open => before,
            Paint::Terrain(terrain) => terrain,
        };
        // A cell that was painted open stays so, and keeps its terrain when opened again.
        if self.paint == Paint::Open || (before != SOLID && grid.is_cell_solid(cell, floor)) {
            grid.set_cell_solid(cell, floor, false)?;
        }
        let is_kept =
            self.paint == Paint::Open && [SOLID, grid.cell_terrain(cell, floor)].contains(&terrain);
        if is_kept {
            Ok(())
        } else {
            grid.set_cell_terrain(cell, floor, terrain)
        }
    }
}

/// The floor at `point` and the side that the point is near. None near a corner, so that a drag
/// along a line closes no edge across it.
fn edge_at(grid: &Grid, point: Vec3) -> Option<(Node, usize)> {
    let (shape, brush) = (
        grid.frame().shape(),
        Brush {
            paint: Paint::Wall,
            size: 1,
        },
    );
    let node = brush.floors(grid, point).next()?;
    let at = shape.to_regular(grid.frame().to_cells(point).xz().as_dvec2());
    let offset = at - shape.regular_centre(grid.cells().cell(node));
    let is_near = |&side: &usize| {
        let [a, b] = shape.ends_of(side);
        offset.distance(a.midpoint(b)) < EDGE_REACH * a.distance(b)
    };
    Some((node, (0..shape.side_count()).find(is_near)?))
}

/// One drag of a brush.
#[derive(Debug)]
pub struct Stroke {
    brush: Brush,
    last: Option<Vec3>,
    painted: HashSet<Node>,
    edges: HashSet<[IVec2; 2]>,
}

impl Stroke {
    /// A stroke that has painted nothing yet.
    pub fn new(brush: Brush) -> Self {
        Self {
            brush,
            last: None,
            painted: HashSet::new(),
            edges: HashSet::new(),
        }
    }

    /// Paints all the way to `point`, which is in the world, however far the pointer has jumped.
    /// `None` lifts the brush.
    pub fn move_to(&mut self, grid: &mut Grid, point: Option<Vec3>) -> Result<(), Error> {
        let point = point.filter(|point| grid.region().contains(grid.frame().cell_at(*point)));
        let from = std::mem::replace(&mut self.last, point);
        let Some(to) = point else {
            return Ok(());
        };
        let from = from.unwrap_or(to);
        let spacing = match self.brush.paint.is_of_edges() {
            true => 0.1,
            false => (f32::from(self.brush.size) / 8.0).max(0.25),
        };
        let dabs = (grid.frame().radius_in_cells(from.distance(to)) / spacing)
            .ceil()
            .max(1.0);
        for dab in 1..=dabs as u32 {
            let point = from.lerp(to, dab as f32 / dabs);
            if self.brush.paint.is_of_edges() {
                self.paint_edge(grid, point)?;
                continue;
            }
            let floors = self.brush.floors(grid, point);
            let fresh: Vec<_> = floors.filter(|&node| self.painted.insert(node)).collect();
            fresh
                .into_iter()
                .try_for_each(|node| self.brush.paint(grid, node))?;
        }
        Ok(())
    }

    fn paint_edge(&mut self, grid: &mut Grid, point: Vec3) -> Result<(), Error> {
        let Some((node, side)) = edge_at(grid, point) else {
            return Ok(());
        };
        let cell = grid.cells().cell(node);
        let neighbour = grid.frame().shape().neighbour(cell, side);
        // The side that it came from first counts.
        if self.edges.contains(&[neighbour, cell]) || !self.edges.insert([cell, neighbour]) {
            return Ok(());
        }
        grid.set_edge_solid(cell, neighbour, true, false)?;
        match self.brush.paint {
            Paint::Passage => grid.set_edge_solid(cell, neighbour, false, true),
            _ => Ok(()),
        }
    }
}
