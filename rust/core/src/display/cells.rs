//! Cells as triangles in cell space.

use glam::Vec2;

use super::board::{add_closed_edges, add_hexagon};
use super::cut_cell::add_cut_cell;
use super::facet::Facet;
use super::outline::{EDGE_WIDTH, add_outline};
use super::{Colour, Mesh, palette};
use crate::grid::{Dir, Ground, Node, Rect, SOLID};
use crate::search::Snapshot;
use crate::surface::{Closed, Surface};

/// Clearance is shown in whole cells, and the last band holds all that have more.
pub const CLEARANCE_BANDS: usize = 5;
/// Leaves a gap between two hexagons.
const HEXAGON_SCALE: f64 = 0.92;
const SAME_HEIGHT: f32 = 0.01;

/// What the colours of open cells tell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Colouring {
    /// The cell's terrain.
    #[default]
    Terrain,
    /// The distance to the nearest wall or ledge.
    Clearance,
    /// Which cells can reach each other.
    Regions,
}

impl Colouring {
    /// The colour of one floor.
    pub fn colour(self, snapshot: &Snapshot, node: Node) -> Colour {
        let terrain = snapshot.ground().terrain(node);
        match self {
            _ if terrain == SOLID => palette::BLOCKED,
            _ if !snapshot.is_open(node) => palette::TIGHT,
            Self::Terrain => palette::terrain(terrain),
            Self::Regions => snapshot
                .region_of(node)
                .map_or(palette::TIGHT, palette::region),
            Self::Clearance => {
                let centre = node.at().as_dvec2() + 0.5;
                let most = (CLEARANCE_BANDS - 1) as f64;
                palette::clearance(snapshot.surface().clearance(node, centre, most) as usize)
            }
        }
    }
}

/// Every floor of `cells`, up to its true walls, and their outline. `whole` is the grid's
/// [`cells`](crate::grid::Grid::cells). Level cells of one colour share a quad.
pub fn cells_mesh(snapshot: &Snapshot, whole: &Ground, cells: Rect, colouring: Colouring) -> Mesh {
    let (shape, mut mesh) = (snapshot.frame().shape(), Mesh::default());
    if shape.is_hexagon() {
        for node in cells.cells().flat_map(|cell| whole.column(cell)) {
            let colour = Colouring::Terrain.colour(snapshot, node);
            add_hexagon(&mut mesh, shape, whole.cell(node), HEXAGON_SCALE, colour);
        }
        add_closed_edges(&mut mesh, shape, whole, cells);
        return mesh;
    }
    // Forbidden terrain and low ceilings still have a floor to draw.
    let closed = Closed::default().with([]);
    let surface = Surface {
        closed: &closed,
        ..snapshot.true_surface(0.0)
    };
    let ground = surface.ground;
    let colour = |node: Node| {
        if snapshot.ground().is_exact() || !ground.is_exact() {
            return colouring.colour(snapshot, node);
        }
        match twin_of(node, ground, whole).filter(|&twin| whole.terrain(twin) != SOLID) {
            Some(twin) => colouring.colour(snapshot, twin),
            None if surface.is_open(node) => palette::FRINGE,
            None => palette::BLOCKED,
        }
    };
    let is_cut = |node: Node| surface.is_cut(node) && surface.is_open(node);
    let (local, origin) = (ground.layout().local(cells), ground.region().min);
    for piece in ground.layout().pieces(local) {
        for floor in 0..ground.floor_count() {
            let Some(tile) = ground.tile(Node::new(piece.min, floor)) else {
                continue;
            };
            let nodes = || piece.cells().map(|at| Node::new(at, floor));
            let look = |node: Node| {
                tile.height(node.slot()).filter(|_| !is_cut(node))?;
                Some((Facet::of(ground, node), colour(node)))
            };
            add_merged(&mut mesh, piece.moved(origin), nodes().map(look).collect());
            for node in nodes().filter(|&node| is_cut(node)) {
                // Past a ledge there is nothing to draw, and the whole cell is open or absent.
                let twin = twin_of(node, ground, whole);
                let is_walled = twin.is_some_and(|twin| whole.terrain(twin) == SOLID);
                let behind = is_walled.then_some(palette::BLOCKED);
                add_cut_cell(&mut mesh, surface, node, colour(node), behind);
            }
            if ground.has_heights() {
                let open = nodes().filter(|&node| surface.is_open(node) && !is_cut(node));
                open.for_each(|node| add_edges(&mut mesh, ground, node));
            }
        }
    }
    add_outline(&mut mesh, snapshot, cells);
    add_closed_edges(&mut mesh, shape, whole, cells);
    mesh
}

/// The floor of the whole cells that a floor of the exact ground was made from.
fn twin_of(node: Node, exact: &Ground, whole: &Ground) -> Option<Node> {
    let height = exact.height(node);
    (whole.floor_nearest(node.at(), height))
        .filter(|&twin| (whole.height(twin) - height).abs() < SAME_HEIGHT)
}

fn add_merged(mesh: &mut Mesh, cells: Rect, mut looks: Vec<Option<(Facet, Colour)>>) {
    let width = cells.size().x as usize;
    for (index, cell) in cells.cells().enumerate() {
        let Some(look @ (facet, colour)) = looks[index] else {
            continue;
        };
        let (mut across, mut down) = (1, 1);
        if facet.is_level() {
            let is_same = |other: &Option<_>| *other == Some(look);
            let rest_of_row = &looks[index..(index / width + 1) * width];
            across = rest_of_row.iter().take_while(|look| is_same(look)).count();
            let rows = looks[index..].chunks(width);
            down = rows
                .take_while(|row| row[..across].iter().all(is_same))
                .count();
            for row in looks[index..].chunks_mut(width).take(down) {
                row[..across].fill(None);
            }
        }
        let size = Vec2::new(across as f32, down as f32);
        mesh.add(facet.quad(cell, Vec2::ZERO, size), colour);
    }
}

/// Two open cells side by side may still be parted by a ledge or a thin wall.
fn add_edges(mesh: &mut Mesh, ground: &Ground, node: Node) {
    let is_inside = |side: &Dir| ground.layout().extent().contains(node.at() + side.offset());
    for side in Dir::STRAIGHT.into_iter().filter(is_inside) {
        if ground.beside(node, side).is_none() {
            let shift = side.offset().as_vec2() * (1.0 - EDGE_WIDTH);
            let (low, high) = (shift.max(Vec2::ZERO), (shift + 1.0).min(Vec2::ONE));
            let quad = Facet::of(ground, node).quad(ground.cell(node), low, high);
            mesh.add(quad, palette::EDGE);
        }
    }
}
