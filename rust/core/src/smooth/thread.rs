//! Threads a route between true walls. The search has shown that the body gets from each cell to the
//! next, but not always in a straight line between their standing points.

use glam::DVec2;

use super::sight::Blocker;
use super::{Point, Sight};
use crate::cells::{Dir, Node, Rect, Segment};

/// Keeps the work bounded in a cell that holds a tangle of walls.
const MOST_PIVOTS: usize = 256;
/// In cells: how much wider than the body a wall is passed, in the order tried.
const SWERVES: [f64; 3] = [0.1, 0.03, 0.3];

impl Sight<'_> {
    /// Adds the points after `from` on the way to `to`. Their cells must be joined by one run of
    /// moves, or else the line between them must be clear.
    pub(super) fn thread(&self, from: Point, to: Point, points: &mut Vec<Point>) {
        let offset = to.node.at() - from.node.at();
        if self.footprint().is_none() || self.is_clear(from, to) {
            return points.push(to);
        }
        if offset.abs().element_sum() <= 1 {
            points.extend(self.way_round(from, to).unwrap_or_default());
            return points.push(to);
        }
        let (dir, steps) = match (Dir::towards(offset), offset.abs().max_element()) {
            (diagonal, 1) => (diagonal.flanks()[0], 1),
            (dir, steps) => (dir, steps / 2),
        };
        let tile = |node| self.viewed.view.tile(self.viewed.ground, node);
        let step =
            |node, _| (self.moves(node) & dir.bit() != 0).then(|| tile(node).step(node, dir));
        let Some(middle) = (0..steps)
            .try_fold(from.node, step)
            .map(|node| self.stand(node))
        else {
            return points.push(to);
        };
        self.thread(from, middle, points);
        self.thread(middle, to, points);
    }

    /// The turns of a way between points of one cell or of two side by side, which strays no further
    /// than the cells around them.
    pub fn way_round(&self, from: Point, to: Point) -> Option<Vec<Point>> {
        if let Some(turn) = self.swerve(from, to) {
            return Some(vec![turn]);
        }
        let mut nodes = vec![from.node, to.node];
        nodes.dedup();
        self.way_through(&nodes, from, to).or_else(|| {
            let near = Rect::of_cell(from.node.at())
                .union(Rect::of_cell(to.node.at()))
                .grown(1);
            let mut next = 0;
            while let Some(&node) = nodes.get(next) {
                next += 1;
                for beside in Dir::STRAIGHT
                    .into_iter()
                    .filter_map(|side| self.surface().beside(node, side))
                {
                    if near.contains(beside.at()) && !nodes.contains(&beside) {
                        nodes.push(beside);
                    }
                }
            }
            self.way_through(&nodes, from, to)
        })
    }

    /// One turn that takes the line clear of the wall that it grazes, which is most often enough.
    fn swerve(&self, from: Point, to: Point) -> Option<Point> {
        let (footprint, line) = (self.footprint()?, Segment::new(from.at, to.at));
        let Err(Blocker::Wall(barrier)) =
            self.sweep::<false>(footprint, from.node, line, |_, _| {})
        else {
            return None;
        };
        let [enters, leaves] = footprint.overlap(barrier, line)?;
        let deepest = line.at(enters.midpoint(leaves));
        let out = footprint.way_out(barrier, deepest)?;
        SWERVES.into_iter().find_map(|spare| {
            let at = deepest + out + out.normalize() * spare;
            let node = self.trace(from.node, from.at, at, |_, _| {})?;
            Some(Point { node, at }).filter(|&turn| self.is_clear(turn, to))
        })
    }

    /// The turns of the shortest way that turns only in the cells of `nodes`.
    pub fn way_through(&self, nodes: &[Node], from: Point, to: Point) -> Option<Vec<Point>> {
        let footprint = self.footprint()?;
        let mut places = vec![from, to];
        for &node in nodes {
            let barriers = || self.viewed.barriers(node);
            let pivots = barriers().flat_map(|barrier| footprint.pivots(barrier));
            let is_free = |at: &DVec2| {
                Rect::of_cell(node.at()).contains(at.floor().as_ivec2())
                    && barriers().all(|barrier| footprint.way_out(barrier, *at).is_none())
            };
            let free = pivots.map(|(end, outward)| end + outward).filter(is_free);
            places.extend(free.take(MOST_PIVOTS).map(|at| Point { node, at }));
            // A side that is joined to no floor has no pivots, and is passed by way of these.
            places.extend(self.viewed.is_usable(node).then(|| self.stand(node)));
        }
        // For each place: the length to it, the place before, and whether that is final.
        let mut ways = vec![(f64::INFINITY, 0, false); places.len()];
        ways[0].0 = 0.0;
        while !ways[1].2 {
            let open =
                (0..places.len()).filter(|&place| !ways[place].2 && ways[place].0.is_finite());
            let hope = |place: usize| ways[place].0 + places[place].at.distance(to.at);
            let here = open.min_by(|&a, &b| hope(a).total_cmp(&hope(b)))?;
            ways[here].2 = true;
            for next in (0..places.len()).filter(|_| here != 1) {
                let length = ways[here].0 + places[here].at.distance(places[next].at);
                if length < ways[next].0 && self.is_clear(places[here], places[next]) {
                    (ways[next].0, ways[next].1) = (length, here);
                }
            }
        }
        let back = std::iter::successors(Some(ways[1].1), |&place| Some(ways[place].1));
        let mut turns: Vec<_> = back
            .take_while(|&place| place != 0)
            .map(|place| places[place])
            .collect();
        turns.reverse();
        Some(turns)
    }
}
