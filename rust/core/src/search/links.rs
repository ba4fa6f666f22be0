//! The ways on from a cell that are not moves: links and byways.

use std::sync::Arc;

use glam::Vec3;

use super::Snapshot;
use crate::cells::Node;
use crate::view::{LinkEdge, Metric, MoveTile, Part, Shortcuts};

impl Snapshot {
    #[inline]
    pub(super) fn crossings(&self) -> &[LinkEdge] {
        if self.sources.view.links.is_empty() {
            &[]
        } else {
            self.sources.view.crossings(self.ground()).all()
        }
    }

    /// In the world, in the order of travel.
    pub(crate) fn ends_of(&self, edge: &LinkEdge) -> [Vec3; 2] {
        let origin = self.ground().region().min.as_vec2();
        let origin = Vec3::new(origin.x, 0.0, origin.y);
        edge.link
            .ends
            .map(|end| self.frame().to_world(end + origin))
    }

    /// `None` with no links.
    #[inline]
    pub(super) fn shortcuts(&self, metric: Metric) -> Option<Arc<Shortcuts>> {
        let view = &self.sources.view;
        (!view.links.is_empty()).then(|| view.crossings(self.ground()).shortcuts(metric))
    }

    /// Calls `visit` with the end and the cost of each way on from `node` that is not a move.
    #[inline(always)]
    pub(super) fn each_link_or_byway(
        &self,
        tile: &MoveTile,
        node: Node,
        mut visit: impl FnMut(Node, f64),
    ) {
        if !self.sources.view.links.is_empty() {
            for crossing in self.sources.view.crossings(self.ground()).leaving(node) {
                visit(crossing.to, crossing.cost(&self.sources.costs));
            }
        }
        self.each_byway(tile, node, visit);
    }

    #[inline(always)]
    pub(super) fn each_byway(&self, tile: &MoveTile, node: Node, mut visit: impl FnMut(Node, f64)) {
        if tile.byways.begins_at(node) {
            let ways = self
                .viewed()
                .ways_from(Part::main_of(node), &self.sources.costs);
            ways.ends().for_each(|(end, cost)| visit(end, cost));
        }
    }

    /// As [`Self::each_byway`], with the cost of coming to `node` from the other end.
    #[inline(always)]
    pub(super) fn each_byway_back(
        &self,
        tile: &MoveTile,
        node: Node,
        mut visit: impl FnMut(Node, f64),
    ) {
        let unit = |node| self.sources.costs.of(self.viewed().class(node));
        self.each_byway(tile, node, |end, cost| {
            visit(end, cost - unit(end) + unit(node))
        });
    }

    /// As [`Self::each_link_or_byway`], for the ways that lead to `node`.
    pub(super) fn each_link_or_byway_back(
        &self,
        tile: &MoveTile,
        node: Node,
        mut visit: impl FnMut(Node, f64),
    ) {
        if !self.sources.view.links.is_empty() {
            for crossing in self.sources.view.crossings(self.ground()).arriving(node) {
                visit(crossing.from, crossing.cost(&self.sources.costs));
            }
        }
        self.each_byway_back(tile, node, visit);
    }

    /// The cost of the cheapest link or byway between two cells, and the link if it is one.
    pub(super) fn link_or_byway(&self, from: Node, to: Node) -> Option<(f64, Option<&LinkEdge>)> {
        let (crossings, costs) = (
            self.sources.view.crossings(self.ground()),
            &*self.sources.costs,
        );
        let link = crossings
            .between(from, to, costs)
            .map(|link| (link.cost(costs), Some(link)));
        let byway = || {
            self.viewed()
                .ways_from(Part::main_of(from), costs)
                .cost_to(to)
        };
        let byway = self.tile(from).byways.begins_at(from).then(byway).flatten();
        let both = link.into_iter().chain(byway.map(|cost| (cost, None)));
        both.min_by(|a, b| a.0.total_cmp(&b.0))
    }
}
