//! Ways between cells that no move gives.
//!
//! A search has one place for each floor of a cell, and one neighbour on each side. A body smaller
//! than a cell can need more: walls cut a cell into several parts, and at the foot of a narrow stair
//! one floor meets two. A byway leads from one place to another through what the moves leave out.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use glam::{DVec2, Vec2};

use crate::cells::{Node, Rect};
use crate::ordering::OrderBy;
use crate::surface::centre_of;
use crate::view::{Costs, Viewed};

/// A piece of a cell within which the body can get anywhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Part {
    pub node: Node,
    /// Zero for the one that moves lead to. The others are spare.
    pub number: u8,
}

impl Part {
    pub fn main_of(node: Node) -> Self {
        Self { node, number: 0 }
    }

    pub fn is_spare(self) -> bool {
        self.number > 0
    }
}

#[derive(Clone, Copy)]
pub(super) struct SparePart {
    pub part: Part,
    /// From the cell's centre.
    pub stand: Vec2,
    /// False when moves lead around it close by, so that it matters only as the end of a path.
    pub is_needed: bool,
}

/// What the moves of some cells leave out. Each list is sorted.
#[derive(Clone, Default)]
pub(crate) struct Byways {
    pub(super) spares: Vec<SparePart>,
    /// Every step from a spare part, and those from a main part that begin a byway.
    pub(super) steps: Vec<(Part, Part)>,
    /// The floors with a side that leads to more than the floor joined there.
    pub(super) forks: Vec<Node>,
}

impl Byways {
    /// Replaces the cells of `piece` with those of `new` on `floor`.
    pub(in crate::view) fn patch(&mut self, new: &Self, piece: Rect, floor: usize) {
        fn replace<T: Copy, K: Ord>(
            (old, new): (&mut Vec<T>, &[T]),
            is_patched: impl Fn(&T) -> bool,
            key: impl Fn(&T) -> K,
        ) {
            old.retain(|item| !is_patched(item));
            old.extend(new.iter().copied().filter(is_patched));
            old.order_by_key(key);
            old.shrink_to_fit();
        }
        let holds = |node: Node| node.floor() == floor && piece.contains(node.at());
        let spares = (&mut self.spares, &new.spares[..]);
        replace(spares, |spare| holds(spare.part.node), |spare| spare.part);
        let steps = (&mut self.steps, &new.steps[..]);
        replace(steps, |step| holds(step.0.node), |&step| step);
        let forks = (&mut self.forks, &new.forks[..]);
        replace(forks, |&node| holds(node), |&node| node);
    }

    fn steps_from(&self, part: Part) -> impl Iterator<Item = Part> {
        let after = &self.steps[self.steps.partition_point(|step| step.0 < part)..];
        after
            .iter()
            .map_while(move |&(from, to)| (from == part).then_some(to))
    }

    fn spares_of(&self, node: Node) -> impl Iterator<Item = &SparePart> {
        let first = self.spares.partition_point(|spare| spare.part.node < node);
        self.spares[first..]
            .iter()
            .take_while(move |spare| spare.part.node == node)
    }

    #[inline]
    pub fn begins_at(&self, node: Node) -> bool {
        !self.steps.is_empty() && self.steps_from(Part::main_of(node)).next().is_some()
    }

    /// The cells at which any begins.
    pub fn starts(&self) -> impl Iterator<Item = Node> {
        let parts = self.steps.chunk_by(|a, b| a.0 == b.0).map(|same| same[0].0);
        parts.filter(|part| !part.is_spare()).map(|part| part.node)
    }

    #[inline]
    pub fn forks_at(&self, node: Node) -> bool {
        !self.forks.is_empty() && self.forks.binary_search(&node).is_ok()
    }

    pub(in crate::view) fn bytes(&self) -> usize {
        size_of_val(&self.spares[..]) + size_of_val(&self.steps[..]) + size_of_val(&self.forks[..])
    }
}

/// The cheapest ways from one part to the main parts around it.
pub(crate) struct Ways {
    /// For each part reached, its cost and the part before.
    reached: BTreeMap<Part, (f64, Part)>,
    start: Part,
}

impl Ways {
    /// Each cell that they lead to, with the cost of the cells entered on the way.
    pub fn ends(&self) -> impl Iterator<Item = (Node, f64)> {
        let ends = self.reached.iter();
        ends.filter(|(part, _)| !part.is_spare() && **part != self.start)
            .map(|(part, &(cost, _))| (part.node, cost))
    }

    pub fn cost_to(&self, end: Node) -> Option<f64> {
        self.ends().find(|way| way.0 == end).map(|way| way.1)
    }

    /// The spare parts on the way to `end`, in the order of travel.
    pub fn parts_to(&self, end: Node) -> Vec<Part> {
        let before = |part: &Part| Some(self.reached.get(part).filter(|_| *part != self.start)?.1);
        let back = std::iter::successors(Some(Part::main_of(end)), before);
        let mut parts: Vec<_> = back.filter(|part| part.is_spare()).collect();
        parts.reverse();
        parts
    }
}

impl<'a> Viewed<'a> {
    fn byways_of(&self, node: Node) -> &'a Byways {
        &self.view.tile(self.ground, node).byways
    }

    fn spare(&self, part: Part) -> Option<&'a SparePart> {
        (self.byways_of(part.node).spares_of(part.node)).find(|spare| spare.part == part)
    }

    pub fn spare_parts(&self, node: Node) -> impl Iterator<Item = Part> + use<'a> {
        self.byways_of(node).spares_of(node).map(|spare| spare.part)
    }

    /// As [`Self::stand`].
    pub fn stand_in(&self, part: Part) -> DVec2 {
        match self.spare(part) {
            Some(spare) => centre_of(part.node) + spare.stand.as_dvec2(),
            None => self.stand(part.node),
        }
    }

    /// The byways from a main part, or the ways out of a spare one. Each can be walked back.
    #[cold]
    pub fn ways_from(&self, start: Part, costs: &Costs) -> Ways {
        let mut reached = BTreeMap::new();
        reached.insert(start, (0.0, start));
        // Costs are positive, so their bits sort as they do.
        let mut open = BinaryHeap::from([Reverse((0, start))]);
        while let Some(Reverse((bits, part))) = open.pop() {
            for next in self.byways_of(part.node).steps_from(part) {
                let may_enter = match self.spare(next) {
                    Some(spare) => spare.is_needed || start.is_spare(),
                    None => !next.is_spare() && self.is_usable(next.node),
                };
                let cost = f64::from_bits(bits) + costs.of(self.class(next.node));
                if may_enter && reached.get(&next).is_none_or(|known| cost < known.0) {
                    reached.insert(next, (cost, part));
                    open.extend(next.is_spare().then_some(Reverse((cost.to_bits(), next))));
                }
            }
        }
        Ways { reached, start }
    }
}
