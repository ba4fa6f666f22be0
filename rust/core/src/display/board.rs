//! Hexagons, and the edges of either shape, as triangles in cell space.

use glam::{DVec2, IVec2, Vec3};

use super::{Colour, Mesh, palette};
use crate::grid::{CellShape, Ground, Node, Rect};

/// In cells: how far a wall is drawn into each of its two cells, and the arrow of a passage.
const WALL_WIDTH: f64 = 0.07;
const ARROW_LENGTH: f64 = 0.35;

/// `points` are in regular space, from the centre of `cell`.
fn placed(
    shape: CellShape,
    cell: IVec2,
    height: f32,
    points: impl IntoIterator<Item = DVec2>,
) -> impl Iterator<Item = Vec3> {
    points.into_iter().map(move |point| {
        let at = shape
            .of_regular(shape.regular_centre(cell) + point)
            .as_vec2();
        Vec3::new(at.x, height, at.y)
    })
}

/// At `scale` times its size.
pub(super) fn add_hexagon(
    mesh: &mut Mesh,
    shape: CellShape,
    cell: IVec2,
    scale: f64,
    colour: Colour,
) {
    let corners = (0..shape.side_count()).map(|side| shape.ends_of(side)[0] * scale);
    mesh.add(placed(shape, cell, 0.0, corners), colour);
}

/// The half of a wall that is in the cell of `node`.
pub(super) fn add_wall(
    mesh: &mut Mesh,
    shape: CellShape,
    ground: &Ground,
    node: Node,
    side: usize,
    colour: Colour,
) {
    let ([a, b], inwards) = (shape.ends_of(side), -shape.normal(side) * WALL_WIDTH);
    mesh.add(
        placed(
            shape,
            ground.cell(node),
            ground.height(node),
            [a, b, b + inwards, a + inwards],
        ),
        colour,
    );
}

/// Walls, and for a passage an arrow that points the way that is open.
pub(super) fn add_closed_edges(mesh: &mut Mesh, shape: CellShape, ground: &Ground, cells: Rect) {
    for cell in cells.intersection(ground.region()).cells() {
        for node in ground
            .column(cell)
            .filter(|&node| ground.closed_exits(node) != 0)
        {
            for side in
                (0..shape.side_count()).filter(|side| ground.closed_exits(node) >> side & 1 != 0)
            {
                if ground.is_walled(shape, cell, side) {
                    add_wall(mesh, shape, ground, node, side, palette::EDGE_WALL);
                    continue;
                }
                let [a, b] = shape.ends_of(side);
                let arrow = [
                    a.lerp(b, 0.1),
                    a.lerp(b, 0.9),
                    shape.normal(side) * (0.5 - ARROW_LENGTH),
                ];
                mesh.add(
                    placed(shape, cell, ground.height(node), arrow),
                    palette::PASSAGE,
                );
            }
        }
    }
}
