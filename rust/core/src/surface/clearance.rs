//! How far a point is from the end of its floor.

use glam::DVec2;

use super::{Surface, centre_of};
use crate::cells::{Boundary, Dir, Node, Rect};

impl Surface<'_> {
    /// The distance from `point`, in the cell of `node`, to the nearest wall or ledge, up to `most`.
    pub fn clearance(&self, node: Node, point: DVec2, most: f64) -> f64 {
        if !self.holds(node, point) {
            return 0.0;
        }
        let mut nearest = self.clearance_of_cells(node, point, most);
        if self.ground.is_exact() {
            let near = Rect::of_cell(node.at()).grown(nearest as i32 + 1);
            self.each_true_wall(near, |wall, height| {
                let distance = wall.nearest_to(point).distance(point);
                let is_on_this_floor = || {
                    let foot = Boundary::nudged(wall).nearest_to(point);
                    self.is_bounded_at(self.last_floor_towards(node, point, foot), height)
                };
                if distance < nearest && is_on_this_floor() {
                    nearest = distance;
                }
            });
        }
        nearest
    }

    fn clearance_of_cells(&self, node: Node, point: DVec2, most: f64) -> f64 {
        let from_centre = point - centre_of(node);
        let to_edge = |side: Dir| 0.5 - from_centre.dot(side.offset().as_dvec2());
        let mut nearest = most;
        for first in Dir::STRAIGHT {
            let (mut row, mut along) = (node, to_edge(first));
            while along < nearest {
                let Some(next) = self.beside(row, first) else {
                    nearest = if self.is_outlined(row, first) {
                        nearest
                    } else {
                        along
                    };
                    break;
                };
                for second in [first.turned(1), first.turned(3)] {
                    let (mut column, mut across) = (Some(next), to_edge(second));
                    while let Some(node) =
                        column.filter(|_| along * along + across * across < nearest * nearest)
                    {
                        column = self.beside(node, second);
                        if column.is_none() && !self.is_outlined(node, second) {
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
}
