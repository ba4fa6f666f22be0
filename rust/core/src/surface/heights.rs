//! The height of the floor between the cells' centres.

use glam::{DVec2, Vec2};

use super::{Surface, centre_of};
use crate::cells::{Dir, Node};

impl Surface<'_> {
    /// The height at `point`, in the cell of `node`, of a floor that slopes to meet its neighbours.
    /// Cells that meet agree on the height of their edge and of their corner, so feet never jump.
    pub fn height_at(&self, node: Node, point: DVec2) -> f32 {
        if !self.ground.has_heights() {
            return 0.0;
        }
        let offset = (point - centre_of(node))
            .as_vec2()
            .clamp(Vec2::splat(-0.5), Vec2::splat(0.5));
        let sides = sides_towards(offset.as_dvec2());
        let beside = sides.map(|side| self.sloping_to(node, side));
        let across = [0, 1]
            .into_iter()
            .find_map(|axis| self.sloping_to(beside[axis]?, sides[1 - axis]));
        let round = [0, 1].map(|axis| {
            beside[axis].or_else(|| self.sloping_to(across?, sides[1 - axis].reversed()))
        });
        let own = self.ground.height(node);
        let rise = |node: Node| self.ground.height(node) - own;
        let (sum, count) = [round[0], round[1], across]
            .into_iter()
            .flatten()
            .fold((0.0, 1.0), |(sum, count), node| {
                (sum + rise(node), count + 1.0)
            });
        let [edge_x, edge_z] = beside.map(|node| node.map_or(0.0, rise) / 2.0);
        let Vec2 { x, y: z } = offset.abs() * 2.0;
        own + edge_x * x * (1.0 - z) + edge_z * z * (1.0 - x) + sum / count * x * z
    }

    /// The floor on that side, unless a true wall or ledge parts the two.
    fn sloping_to(&self, node: Node, side: Dir) -> Option<Node> {
        self.beside(node, side)
            .filter(|&next| !self.is_stepped_apart(node, side, next))
    }

    /// The point of the cell of `node` nearest to `point`. Beside a closed cell it is far enough
    /// inside that rounding, on the way to the world and back, keeps it there.
    pub fn keep_in(&self, node: Node, point: DVec2) -> DVec2 {
        let centre = centre_of(node);
        let rounding = (centre + self.origin()).abs().max_element() * 4.0 * f64::from(f32::EPSILON);
        let inside = 0.499 - rounding.min(0.25);
        let mut offset = (point - centre).clamp(DVec2::splat(-0.5), DVec2::splat(0.5));
        for (axis, side) in sides_towards(offset).into_iter().enumerate() {
            if offset[axis].abs() > inside && self.beside(node, side).is_none() {
                offset[axis] = offset[axis].clamp(-inside, inside);
            }
        }
        centre + offset
    }
}

/// For each axis, the side of a cell that `offset` from its centre is nearer to.
fn sides_towards(offset: DVec2) -> [Dir; 2] {
    [0, 1].map(|axis| Dir::STRAIGHT[axis + if offset[axis] < 0.0 { 2 } else { 0 }])
}
