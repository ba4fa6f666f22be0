//! A tighter estimate on hexagons, from every cell's distances to a few far ones.
//!
//! A step costs what the cell that it enters does. Here it costs the mean of its two cells, which
//! makes distances the same both ways, and differs from a path's cost only by its two ends.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Snapshot;
use super::hexagon_steps::HexagonSteps;
use super::landmarks::{LANES, widest};
use crate::cells::{Node, Rect};
use crate::prefetch::prefetch_around;
use crate::view::Distances;

/// The cheapest step is this many units.
const UNITS_PER_STEP: f64 = 8.0;
const UNREACHED: u32 = u32::MAX;

/// It holds for the cells and costs that it was built from, with any cells closed, and no links.
pub(crate) struct HexagonLandmarks {
    extent: Rect,
    unit: f64,
    /// Longer ones are cut off, which keeps their differences lower bounds.
    distances: Vec<Distances>,
}

impl HexagonLandmarks {
    /// `None` if they take more than `bytes`, no cell is open, or `stop` says so.
    pub fn build(snapshot: &Snapshot, bytes: usize, stop: &dyn Fn() -> bool) -> Option<Self> {
        let extent = snapshot.ground().layout().extent();
        let area = extent.area() as usize;
        (area * size_of::<Distances>() <= bytes).then_some(())?;
        let mut table = Self {
            extent,
            unit: snapshot.cheapest / UNITS_PER_STEP,
            distances: vec![[0; LANES]; area],
        };
        let (steps, mut found) = (snapshot.hexagon_steps(), vec![UNREACHED; area]);
        let nodes = || extent.cells().map(|cell| Node::new(cell, 0));
        let mut largest = (0, None);
        for node in nodes().filter(|&node| snapshot.cost(node).is_finite()) {
            if found[extent.index_of(node.at())] == UNREACHED {
                let (count, last) = table.flood(&steps, node, &mut found, stop)?;
                largest = largest.max((count, Some(last)));
            }
        }
        // Each is as far as can be from those before it, in the largest part of the board.
        let (mut landmark, mut nearest) = (largest.1?, vec![UNREACHED; area]);
        for lane in 0..LANES {
            found.fill(UNREACHED);
            table.flood(&steps, landmark, &mut found, stop)?;
            let mut furthest = 0;
            for (index, node) in nodes().enumerate() {
                table.distances[index][lane] = found[index].try_into().unwrap_or(u16::MAX);
                nearest[index] = nearest[index].min(found[index]);
                if found[index] != UNREACHED && nearest[index] > furthest {
                    (furthest, landmark) = (nearest[index], node);
                }
            }
        }
        Some(table)
    }

    /// Returns how many cells it reached, and the last.
    fn flood(
        &self,
        steps: &HexagonSteps,
        start: Node,
        found: &mut [u32],
        stop: &dyn Fn() -> bool,
    ) -> Option<(usize, Node)> {
        found[self.extent.index_of(start.at())] = 0;
        let (mut open, mut count, mut last) =
            (BinaryHeap::from([Reverse((0_u32, start))]), 0, start);
        while let Some(Reverse((distance, node))) = open.pop() {
            if distance > found[self.extent.index_of(node.at())] {
                continue;
            }
            (count, last) = (count + 1, node);
            (count % 1024 != 0 || !stop()).then_some(())?;
            steps.each_join(node, |next, cost| {
                let further = distance
                    .saturating_add((cost / self.unit) as u32)
                    .min(UNREACHED - 1);
                let known = &mut found[self.extent.index_of(next.at())];
                if further < *known {
                    *known = further;
                    open.push(Reverse((further, next)));
                }
            });
        }
        Some((count, last))
    }

    #[inline(always)]
    pub(super) fn at(&self, node: Node) -> &Distances {
        &self.distances[self.extent.index_of(node.at())]
    }

    #[inline(always)]
    pub(super) fn prefetch_around(&self, node: Node) {
        let strides = [1, self.extent.size().x as usize];
        prefetch_around(&self.distances, self.extent.index_of(node.at()), strides);
    }

    /// A lower bound on the distance from `node` to the cell that has the `goal` distances.
    #[inline(always)]
    pub(super) fn bound(&self, node: Node, goal: &Distances) -> f64 {
        let own = self.at(node);
        let gap = |lane: usize| {
            own[lane].saturating_sub(goal[lane]) | goal[lane].saturating_sub(own[lane])
        };
        self.unit * f64::from(widest(gap))
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.distances)
    }
}
