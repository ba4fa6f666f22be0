//! Most short trips have nothing in the way, and need no search.

use super::{Algorithm, Snapshot};
use crate::cells::{Dir, Node};
use crate::smooth::Corner;
use crate::view::Metric;

/// In cells. A longer trip is seldom clear, and a search jumps along it faster than this walks.
const LONGEST: i32 = 64;
const OCTILE: Metric = Metric {
    axes: Some((1.0, std::f64::consts::SQRT_2 - 1.0)),
    cheapest: 1.0,
};

impl Snapshot {
    /// Writes a route of one diagonal and one straight leg, in either order, and returns its cost.
    /// It takes only the cheapest terrain, so no other route could cost less.
    pub(super) fn beeline(&self, start: Node, goal: Node, route: &mut Vec<Corner>) -> Option<f64> {
        let offset = goal.at() - start.at();
        let (short, long) = (offset.abs().min_element(), offset.abs().max_element());
        let applies = (1..=LONGEST).contains(&long)
            && self.allowed_moves == u8::MAX
            && self.query.algorithm != Algorithm::AStar
            && self.is_unlimited()
            && self
                .shortcuts(OCTILE.scaled(self.cheapest))
                .is_none_or(|shortcuts| shortcuts.are_none());
        if !applies {
            return None;
        }
        let diagonal = (Dir::towards(offset), short);
        let straight = (Dir::towards(offset - offset.signum() * short), long - short);
        let turn_of = |[first, second]: [(Dir, i32); 2]| {
            let turn = self.cheapest_leg(start, first)?;
            (self.cheapest_leg(turn, second)? == goal).then_some(turn)
        };
        let turn = turn_of([diagonal, straight]).or_else(|| turn_of([straight, diagonal]))?;
        route.clear();
        route.extend([start, turn, goal].map(|node| Corner {
            node,
            by_link: false,
        }));
        route.dedup();
        let length = |(dir, steps): (Dir, i32)| dir.length() * f64::from(steps);
        Some((length(diagonal) + length(straight)) * self.cheapest)
    }

    #[inline]
    fn cheapest_leg(&self, mut node: Node, (dir, steps): (Dir, i32)) -> Option<Node> {
        for _ in 0..steps {
            let tile = self.tile(node);
            if tile.moves[node.slot()] & dir.bit() == 0 {
                return None;
            }
            node = tile.step(node, dir);
            let cost = || self.sources.costs.of(self.tile(node).class[node.slot()]);
            if self.mixed_costs && cost() > self.cheapest {
                return None;
            }
        }
        Some(node)
    }
}
