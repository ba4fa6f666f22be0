//! Cells as triangles in cell space.

use glam::{IVec2, Vec2, Vec3};

use super::{Colour, Mesh, palette};
use crate::grid::{Dir, Ground, Node, Rect, SOLID};
use crate::search::Snapshot;

/// Clearance is shown in whole cells, and the last band holds all that have more.
pub const CLEARANCE_BANDS: usize = 5;
/// In cells.
const EDGE_WIDTH: f32 = 0.12;

/// What the colours of open cells tell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Colouring {
    #[default]
    Terrain,
    Clearance,
    Regions,
}

impl Colouring {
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

/// The plane of one floor.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Facet {
    height: f32,
    slope: Vec2,
}

impl Facet {
    pub fn of(ground: &Ground, node: Node) -> Self {
        let height = ground.height(node);
        let rise = |side: Dir| Some(ground.height(ground.beside(node, side)?) - height);
        // The gentler of the two sides follows a ramp, and keeps the floor beside a step level.
        let slope = |side: Dir| match (rise(side), rise(side.reversed()).map(|rise| -rise)) {
            (Some(ahead), Some(behind)) if ahead * behind <= 0.0 => 0.0,
            (Some(ahead), Some(behind)) => ahead.abs().min(behind.abs()).copysign(ahead),
            (Some(only), None) => onward(ground, node, side, only),
            (None, Some(only)) => -onward(ground, node, side.reversed(), -only),
            (None, None) => 0.0,
        };
        let [east, south, ..] = Dir::STRAIGHT;
        Self {
            height,
            slope: match ground.has_heights() {
                true => Vec2::new(slope(east), slope(south)),
                false => Vec2::ZERO,
            },
        }
    }

    /// The part of the plane from `low` to `high`, which count from the corner of `cell`.
    pub fn quad(self, cell: IVec2, low: Vec2, high: Vec2) -> [Vec3; 4] {
        [low, low.with_x(high.x), high, low.with_y(high.y)].map(|corner| {
            let at = cell.as_vec2() + corner;
            Vec3::new(at.x, self.height + self.slope.dot(corner - 0.5), at.y)
        })
    }
}

/// `rise` to the only neighbour on an axis, as far as the ground beyond goes on with it.
fn onward(ground: &Ground, node: Node, side: Dir, rise: f32) -> f32 {
    let beyond = ground
        .beside(node, side)
        .and_then(|next| Some(ground.height(ground.beside(next, side)?) - ground.height(next)));
    beyond
        .filter(|beyond| beyond * rise > 0.0)
        .map_or(0.0, |beyond| beyond.abs().min(rise.abs()).copysign(rise))
}

/// Every floor of `cells`. Level cells of one colour share a quad.
pub fn cells_mesh(snapshot: &Snapshot, cells: Rect, colouring: Colouring) -> Mesh {
    let ground = snapshot.ground();
    let (local, origin) = (ground.layout().local(cells), ground.region().min);
    let mut mesh = Mesh::default();
    for piece in ground.layout().pieces(local) {
        for floor in 0..ground.floor_count() {
            let Some(tile) = ground.tile(Node::new(piece.min, floor)) else {
                continue;
            };
            let nodes = || piece.cells().map(|at| Node::new(at, floor));
            let look = |node: Node| {
                tile.height(node.slot())?;
                Some((Facet::of(ground, node), colouring.colour(snapshot, node)))
            };
            add_merged(&mut mesh, piece.moved(origin), nodes().map(look).collect());
            if ground.has_heights() {
                let open = nodes().filter(|&node| ground.terrain(node) != SOLID);
                open.for_each(|node| add_edges(&mut mesh, ground, node));
            }
        }
    }
    mesh
}

fn add_merged(mesh: &mut Mesh, cells: Rect, mut looks: Vec<Option<(Facet, Colour)>>) {
    let width = cells.size().x as usize;
    for (index, cell) in cells.cells().enumerate() {
        let Some(look @ (facet, colour)) = looks[index] else {
            continue;
        };
        let (mut across, mut down) = (1, 1);
        if facet.slope == Vec2::ZERO {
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
