//! A cell that true walls pass through, as the pieces that they cut it into.

use glam::DVec2;

use super::facet::Facet;
use super::{Colour, Mesh};
use crate::grid::{Node, Rect, Segment};
use crate::surface::{Surface, edge_of};

/// In cells. A wall that comes no further into a piece does not cut it.
const GRAZE: f64 = 0.002;

type Polygon = Vec<DVec2>;

/// Draws the floor in `colour`, and the rest of the cell in `behind`.
pub(super) fn add_cut_cell(
    mesh: &mut Mesh,
    surface: Surface,
    node: Node,
    colour: Colour,
    behind: Option<Colour>,
) {
    let square = Vec::from_iter((0..4).map(|side| edge_of(node.at(), side).from));
    let mut pieces = vec![square];
    surface.each_true_wall(Rect::of_cell(node.at()), |wall, height| {
        if surface.is_bounded_at(node, height) {
            let cut: Vec<_> = pieces.extract_if(.., |piece| cuts(wall, piece)).collect();
            let halves = |piece| [wall, wall.reversed()].map(|wall| in_front(piece, wall));
            pieces.extend(cut.iter().flat_map(halves));
        }
    });
    let (facet, cell) = (Facet::of(surface.ground, node), surface.ground.cell(node));
    let placed = |corner: &DVec2| facet.point(cell, (corner - node.at().as_dvec2()).as_vec2());
    for piece in pieces {
        let middle = piece.iter().sum::<DVec2>() / piece.len() as f64;
        if let Some(colour) = surface.holds(node, middle).then_some(colour).or(behind) {
            mesh.add(piece.iter().map(placed), colour);
        }
    }
}

fn sides(polygon: &Polygon) -> impl Iterator<Item = Segment> {
    let next = polygon.iter().cycle().skip(1);
    (polygon.iter().zip(next)).map(|(&from, &to)| Segment::new(from, to))
}

fn ahead(wall: Segment, point: DVec2) -> f64 {
    wall.front().dot(point - wall.from)
}

fn cuts(wall: Segment, piece: &Polygon) -> bool {
    let has_corner_before = |wall| piece.iter().any(|&corner| ahead(wall, corner) > GRAZE);
    let reaches_past = |side| ahead(side, wall.from).max(ahead(side, wall.to)) > 0.0;
    has_corner_before(wall) && has_corner_before(wall.reversed()) && sides(piece).all(reaches_past)
}

fn in_front(piece: &Polygon, wall: Segment) -> Polygon {
    let mut kept = Polygon::new();
    for side in sides(piece) {
        let [start, end] = [side.from, side.to].map(|corner| ahead(wall, corner));
        kept.extend((start >= 0.0).then_some(side.from));
        kept.extend((start * end < 0.0).then(|| side.at(start / (start - end))));
    }
    kept
}
