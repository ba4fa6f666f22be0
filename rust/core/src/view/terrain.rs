use glam::{DVec2, IVec2, Vec2};

use super::View;
use crate::cells::{Dir, Ground, Node, Rect, SOLID};

/// The open floor right up to the walls, which a view for a wide agent no longer shows.
/// Points are in the coordinates of nodes.
#[derive(Clone, Copy)]
pub(crate) struct Terrain<'a> {
    pub ground: &'a Ground,
    pub view: &'a View,
}

impl Terrain<'_> {
    pub fn class(&self, node: Node) -> u8 {
        self.view.rules.classes[usize::from(self.ground.terrain(node))]
    }

    pub fn is_open(&self, node: Node) -> bool {
        self.class(node) != SOLID
    }

    /// Whether the agent has room at the cell's centre.
    pub fn is_usable(&self, node: Node) -> bool {
        self.view.tile(self.ground, node).class[node.slot()] != SOLID
    }

    fn beside(&self, node: Node, side: Dir) -> Option<Node> {
        self.ground
            .beside(node, side)
            .filter(|&next| self.is_open(next))
    }

    /// The floor's height at `point`, in the cell of `node`, sloping towards its neighbours.
    pub fn height_at(&self, node: Node, point: DVec2) -> f32 {
        if !self.ground.has_heights() {
            return 0.0;
        }
        let height = self.ground.height(node);
        let from_centre = (point - node.at().as_dvec2() - 0.5)
            .as_vec2()
            .clamp(Vec2::splat(-0.5), Vec2::splat(0.5));
        let rise = |along: f32, axis: IVec2| {
            let next = (along != 0.0)
                .then(|| {
                    self.ground
                        .beside(node, Dir::towards(axis * along.signum() as i32))
                })
                .flatten();
            next.map_or(0.0, |next| {
                (self.ground.height(next) - height) * along.abs()
            })
        };
        height + rise(from_centre.x, IVec2::X) + rise(from_centre.y, IVec2::Y)
    }

    /// The distance from `point`, in the cell of `node`, to the nearest wall or ledge, up to `most`.
    pub fn clearance(&self, node: Node, point: DVec2, most: f64) -> f64 {
        let from_centre = point - node.at().as_dvec2() - 0.5;
        let to_edge = |side: Dir| 0.5 - from_centre.dot(side.offset().as_dvec2());
        let mut nearest = most;
        for first in Dir::STRAIGHT {
            let (mut row, mut along) = (node, to_edge(first));
            while along < nearest {
                let Some(next) = self.beside(row, first) else {
                    nearest = along;
                    break;
                };
                for second in [first.turned(1), first.turned(3)] {
                    let (mut column, mut across) = (Some(next), to_edge(second));
                    while let Some(node) =
                        column.filter(|_| along * along + across * across < nearest * nearest)
                    {
                        column = self.beside(node, second);
                        if column.is_none() {
                            nearest = along.hypot(across);
                        }
                        across += 1.0;
                    }
                }
                (row, along) = (next, along + 1.0);
            }
        }
        nearest
    }

    /// Walks the cells on the line from `from`, in the cell of `node`, to `to`.
    pub fn walk(
        &self,
        mut node: Node,
        from: DVec2,
        to: DVec2,
        mut entered: impl FnMut(Node),
    ) -> Option<Node> {
        let (line, last) = (to - from, to.floor().as_ivec2());
        while node.at() != last {
            let left = last - node.at();
            let corner = (node.at() + left.signum().max(IVec2::ZERO)).as_dvec2() - from;
            let across_first = left.y == 0
                || left.x != 0 && (corner.x * line.y).abs() <= (corner.y * line.x).abs();
            node = self.beside(
                node,
                Dir::towards(left * if across_first { IVec2::X } else { IVec2::Y }),
            )?;
            entered(node);
        }
        Some(node)
    }

    /// The nearest cell with room that can be walked to in a straight line from `point`, which is
    /// in the cell of `node`, within `reach` cells.
    pub fn nearest_usable(&self, node: Node, point: DVec2, reach: i32) -> Option<Node> {
        if self.is_usable(node) {
            return Some(node);
        }
        let mut best = (f64::INFINITY, None);
        for ring in 1..=reach {
            if best.0 < (f64::from(ring) - 0.5).powi(2) {
                break;
            }
            let square = Rect::of_cell(node.at()).grown(ring);
            let inner = square.grown(-1);
            for centre in square
                .cells()
                .filter(|&at| !inner.contains(at))
                .map(|at| at.as_dvec2() + 0.5)
            {
                let distance = centre.distance_squared(point);
                if distance < best.0
                    && let Some(end) = self
                        .walk(node, point, centre, |_| {})
                        .filter(|&end| self.is_usable(end))
                {
                    best = (distance, Some(end));
                }
            }
        }
        best.1
    }
}
