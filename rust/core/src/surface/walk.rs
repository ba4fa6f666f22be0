//! Straight walks over the floor.

use glam::{DVec2, IVec2};

use super::Surface;
use crate::cells::{Dir, Node, Rect, Segment};

/// In cells: a walk stops this short of a true wall, and is stopped from this far behind one.
const STANDOFF: f64 = 0.002;

/// Where a straight walk ended.
#[derive(Clone, Copy)]
pub(crate) struct Walk {
    pub node: Node,
    /// The share of the way that was walked: 1 unless a wall stopped it.
    pub share: f64,
}

impl Walk {
    /// The last floor, if nothing stopped the walk.
    pub fn end(self) -> Option<Node> {
        (self.share == 1.0).then_some(self.node)
    }
}

impl Surface<'_> {
    /// Walks from `from`, in the cell of `node`, towards `to`.
    pub fn walk(&self, node: Node, from: DVec2, to: DVec2) -> Walk {
        self.walk_listing(node, from, to, |_| {})
    }

    /// As [`Self::walk`], and calls `entered` with each further floor.
    #[inline]
    pub fn walk_listing(
        &self,
        node: Node,
        from: DVec2,
        to: DVec2,
        entered: impl FnMut(Node),
    ) -> Walk {
        let line = Segment::new(from, to);
        let step = |node, side, share| self.beside_at(node, side, line.at(share));
        self.walk_until(node, line, entered, |node| self.stop_in(node, line), step)
    }

    /// The floor that lies at `to`, going over the cells from `from` as if no true wall were there.
    pub fn floor_across(&self, node: Node, from: DVec2, to: DVec2) -> Option<Node> {
        self.walk_across(node, from, to).end()
    }

    /// As [`Self::floor_across`], but the last floor on the way if the joins end short of `to`.
    pub fn last_floor_towards(&self, node: Node, from: DVec2, to: DVec2) -> Node {
        self.walk_across(node, from, to).node
    }

    fn walk_across(&self, node: Node, from: DVec2, to: DVec2) -> Walk {
        let step = |node, side, _| self.beside(node, side);
        self.walk_until(node, Segment::new(from, to), |_| {}, |_| None, step)
    }

    #[inline]
    fn walk_until(
        &self,
        mut node: Node,
        line: Segment,
        mut entered: impl FnMut(Node),
        stop_in: impl Fn(Node) -> Option<f64>,
        step: impl Fn(Node, Dir, f64) -> Option<Node>,
    ) -> Walk {
        let last = line.to.floor().as_ivec2();
        let stopped = |node, share: f64| Walk {
            node,
            share: if share > 0.0 { share.min(0.999) } else { 0.0 },
        };
        loop {
            let way = last.saturating_sub(node.at()).signum();
            let shares = ((node.at() + way.max(IVec2::ZERO)).as_dvec2() - line.from) / line.line();
            let along_x = way.y == 0 || (way.x != 0 && shares.x <= shares.y);
            let (axis, share) = if along_x {
                (IVec2::X, shares.x)
            } else {
                (IVec2::Y, shares.y)
            };
            let is_last = way == IVec2::ZERO;
            if let Some(stop) = stop_in(node).filter(|&stop| is_last || stop <= share) {
                return stopped(node, stop);
            }
            if is_last {
                return Walk { node, share: 1.0 };
            }
            match step(node, Dir::towards(way * axis), share) {
                Some(next) => node = next,
                None => return stopped(node, share),
            }
            entered(node);
        }
    }

    /// The share of `line` at which it first runs into the front of a true wall of `node`.
    #[inline]
    fn stop_in(&self, node: Node, line: Segment) -> Option<f64> {
        if !self.is_cut(node) {
            return None;
        }
        let mut first: Option<f64> = None;
        self.each_true_wall(Rect::of_cell(node.at()), |wall, height| {
            let (along, length) = wall.line().normalize_and_length();
            let [start, end] = [line.from, line.to].map(|at| along.perp_dot(at - wall.from));
            if start > -STANDOFF && end < start.min(0.0) {
                let met = along.dot(line.at(start.max(0.0) / (start - end)) - wall.from);
                if (-STANDOFF..length + STANDOFF).contains(&met) && self.is_bounded_at(node, height)
                {
                    let share = (start - STANDOFF) / (start - end);
                    first = Some(first.map_or(share, |first| first.min(share)));
                }
            }
        });
        first
    }
}

/// The nearest of what `find` makes of the columns from 1 to `reach` cells away from that of
/// `point`. It is given each column's middle, and is not asked about those that cannot be nearer.
pub(crate) fn nearest_cell<T>(
    point: DVec2,
    reach: i32,
    mut find: impl FnMut(DVec2) -> Option<T>,
) -> Option<T> {
    let mut best = (f64::INFINITY, None);
    for ring in 1..=reach {
        if best.0 < (f64::from(ring) - 0.5).powi(2) {
            break;
        }
        let square = Rect::of_cell(point.floor().as_ivec2()).grown(ring);
        let inner = square.grown(-1);
        for at in square.cells().filter(|&at| !inner.contains(at)) {
            let centre = at.as_dvec2() + 0.5;
            let distance = centre.distance_squared(point);
            if distance < best.0
                && let Some(found) = find(centre)
            {
                best = (distance, Some(found));
            }
        }
    }
    best.1
}
