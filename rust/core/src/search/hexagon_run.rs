//! The search loop on hexagons: A* over the cells, with no jumps. Costs here are in cells.

use glam::IVec2;

use super::estimate::larger;
use super::find::Ending;
use super::run::Frontier;
use super::visits::{Arrival, Spread};
use super::{NOT_ROUNDING, Snapshot, Step};
use crate::cells::{Hexagons, Node};
use crate::view::LinkEdge;

/// Buckets for each cheapest step.
const BUCKETS_PER_STEP: f64 = 4.0;

impl Snapshot {
    /// To the cheapest of the sorted `goals`. With none, it visits all within `most_cost`.
    pub(super) fn search_hexagons(
        &self,
        frontier: &mut Frontier,
        start: Node,
        goals: &[Node],
        most_cost: f64,
        expanded: &mut u32,
        mut closed: impl FnMut(Node),
    ) -> Ending {
        let Frontier {
            visits,
            step_queue: queue,
            steps: trace,
            ..
        } = frontier;
        let mut note = |step| trace.iter_mut().for_each(|trace| trace.push(step));
        let (steps, costs) = (self.hexagon_steps(), &*self.sources.costs);
        let axial = |node| steps.hexagons.axial(self.cell(node));
        let (aim, unit) = match goals {
            &[goal] => (axial(goal), self.least_cost_of_a_hexagon(axial)),
            _ => (IVec2::ZERO, 0.0),
        };
        let cost_of = |node| costs.of(self.ground().terrain(node));
        let landmarks = (self.sources.hexagon_landmarks.as_deref())
            .filter(|_| {
                goals.len() == 1 && self.crossings().is_empty() && cost_of(goals[0]).is_finite()
            })
            .map(|table| (table, *table.at(goals[0]), cost_of(goals[0])));
        // A start that is blocked has an infinite cost, and so only the plain estimate.
        let estimate = |node: Node, at: IVec2, own_cost: f64| {
            let plain = unit * f64::from(Hexagons::steps(aim - at));
            landmarks
                .as_ref()
                .map_or(plain, |(table, goal, goal_cost)| {
                    larger(
                        table.bound(node, goal) + (goal_cost - own_cost) / 2.0,
                        plain,
                    )
                })
        };
        let least = estimate(start, axial(start), cost_of(start));
        let links =
            (!self.crossings().is_empty()).then(|| self.sources.view.crossings(self.ground()));
        visits.reset(self.ground(), Spread::SideBySide);
        queue.reset(least, self.cheapest / BUCKETS_PER_STEP);
        visits.improve(start, 0.0, start, Arrival::START);
        queue.push(least, start);
        // The allowance lets a path cost exactly the limit, which came through an `f32`.
        let (mut limit, mut best) = (most_cost * (1.0 + 1e-6) + f64::MIN_POSITIVE, None);
        let (mut left, mut taken) = (self.expansions_left(*expanded), [start]);
        while left > 0
            && !self.is_unwanted()
            && let Some(count) = queue.pop_batch(limit, &mut taken)
        {
            let (node, visit) = (taken[0], visits.reached(taken[0]));
            if count == 0 || !visit.begin_expansion() {
                continue;
            }
            let (cost, before) = (visit.cost, visit.parent);
            if goals.binary_search(&node).is_ok() {
                (best, limit) = (Some(node), cost * NOT_ROUNDING);
                continue;
            }
            (left, *expanded) = (left - 1, *expanded + 1);
            closed(node);
            note(Step::Closed(node));
            // One loop takes steps and links, so that its body is inlined.
            let leaving = links.iter().flat_map(|links| links.leaving(node));
            let by_link = leaving.map(|link| (link.to, axial(link.to), link.cost(costs)));
            for (next, at, step) in steps.onward(node, before).chain(by_link) {
                // As a link, a step is listed with no corners between its ends.
                if visits.improve(next, cost + step, node, Arrival::LINK) {
                    let key = cost + step + estimate(next, at, step);
                    if key < limit {
                        if let Some((table, ..)) = &landmarks {
                            table.prefetch_around(next);
                        }
                        queue.push(key, next);
                        note(Step::Opened(next));
                    }
                }
            }
        }
        best.map_or(Ending::Unreachable, Ending::Reached)
    }

    /// By walking or by any link.
    fn least_cost_of_a_hexagon(&self, axial: impl Fn(Node) -> IVec2) -> f64 {
        let per_step = |link: &LinkEdge| {
            link.cost(&self.sources.costs)
                / f64::from(Hexagons::steps(axial(link.to) - axial(link.from)).max(1))
        };
        self.crossings()
            .iter()
            .map(per_step)
            .fold(self.cheapest, f64::min)
    }
}
