use glam::DVec2;

use super::sight::corner;
use super::{Point, Sight, Smoother};
use crate::cells::{Dir, Node};

/// The least that a taut line keeps from a corner, in cells, so that it is on the floor.
const LEAST_GAP: f64 = 0.01;

/// The funnel algorithm, over the cells that a line-of-sight path crosses.
#[derive(Default)]
pub(super) struct Funnel {
    /// The ends of each cell edge crossed, moved clear of walls: the side turned back, then on.
    gates: Vec<[Point; 2]>,
    taut: Vec<Point>,
}

impl Smoother {
    pub fn pull_taut(&mut self, sight: &Sight) {
        self.skip_corners(sight);
        // A taut line that leaves its corridor gets a new one, and tightens again.
        for _ in 0..3 {
            let Some(loose) = sight.toll_along(&self.points) else {
                return;
            };
            self.funnel.find_gates(sight, &self.points);
            self.funnel.pull();
            std::mem::swap(&mut self.points, &mut self.funnel.taut);
            self.skip_corners(sight);
            let roomy = self
                .points
                .windows(2)
                .all(|pair| sight.has_room(pair[1]) && sight.ends_have_room(pair[0], pair[1]));
            let shorter = length(&self.points) < length(&self.funnel.taut) - 1e-6;
            if !(roomy
                && shorter
                && sight
                    .toll_along(&self.points)
                    .is_some_and(|taut| taut.is_within(loose, 1.0)))
            {
                return std::mem::swap(&mut self.points, &mut self.funnel.taut);
            }
        }
    }
}

fn length(points: &[Point]) -> f64 {
    points
        .windows(2)
        .map(|pair| pair[0].at.distance(pair[1].at))
        .sum()
}

impl Funnel {
    fn find_gates(&mut self, sight: &Sight, points: &[Point]) {
        self.gates.clear();
        self.gates.extend(points.first().map(|&first| [first; 2]));
        for pair in points.windows(2) {
            let mut before = pair[0].node;
            sight.trace(before, pair[0].at, pair[1].at, |node, _| {
                let dir = Dir::towards(node.at() - before.at());
                if !dir.is_diagonal() {
                    self.gates.push(gate(sight, before, dir, node));
                } else if let Some(via) = dir
                    .flanks()
                    .into_iter()
                    .find(|side| sight.moves(before) & side.bit() != 0)
                {
                    let beside = sight
                        .terrain
                        .view
                        .tile(sight.terrain.ground, before)
                        .step(before, via);
                    self.gates.push(gate(sight, before, via, beside));
                    self.gates.push(gate(
                        sight,
                        beside,
                        Dir::towards(node.at() - beside.at()),
                        node,
                    ));
                }
                before = node;
            });
        }
        self.gates.extend(points.last().map(|&last| [last; 2]));
    }

    fn pull(&mut self) {
        self.taut.clear();
        let mut apex = self.gates[0][0];
        self.taut.push(apex);
        let (mut edges, mut index) = ([(apex, 0); 2], 1);
        while let Some(gate) = self.gates.get(index) {
            for (side, inward) in [(0, 1.0), (1, -1.0)] {
                let turn =
                    |edge: Point| (edge.at - apex.at).perp_dot(gate[side].at - apex.at) * inward;
                let (own, other) = (edges[side].0, edges[1 - side].0);
                if turn(own) < 0.0 {
                    continue;
                }
                if own.at == apex.at || other.at == apex.at || turn(other) <= 0.0 {
                    edges[side] = (gate[side], index);
                } else {
                    // It has crossed the funnel's other edge, whose end is a corner of the path.
                    (apex, index) = edges[1 - side];
                    edges = [(apex, index); 2];
                    self.taut.push(apex);
                    break;
                }
            }
            index += 1;
        }
        self.taut.extend(self.gates.last().map(|gate| gate[0]));
        self.taut.dedup();
    }
}

/// The ends of the edge between `from` and the cell `to` beside it.
fn gate(sight: &Sight, from: Node, dir: Dir, to: Node) -> [Point; 2] {
    let gap = sight.radius.clamp(LEAST_GAP, 0.5);
    let [back, on] = dir.flanks();
    [(back, dir.turned(3)), (on, dir.turned(1))].map(|(diagonal, side)| {
        let open = |node| sight.moves(node) & side.bit() != 0;
        let (node, along, across) = match (open(from), open(to)) {
            _ if sight.moves(from) & diagonal.bit() != 0 => (from, -LEAST_GAP, LEAST_GAP),
            (false, true) => (to, gap, gap),
            (true, _) => (from, -gap, gap),
            (false, false) => (from, -LEAST_GAP, gap),
        };
        let shift: DVec2 = dir.offset().as_dvec2() * along - side.offset().as_dvec2() * across;
        Point {
            node,
            at: corner(from, diagonal) + shift,
        }
    })
}
