//! Whether one cell can be reached from another. The regions know, but working them out reads the
//! whole grid. Until they are ready, floods from both ends read only the tiles that they come to.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use super::Snapshot;
use crate::cells::{Dir, Node};
use crate::view::{Reach, TilePart};

/// Regions that take no more search steps than this are worked out on the spot.
const CHEAP_REGIONS: u32 = 24_000;

/// Spreads over the connected pieces of tiles, those nearest to a target first.
pub(super) struct PartFlood {
    target: Node,
    /// It follows links against their direction.
    is_backward: bool,
    seen: HashSet<TilePart>,
    /// Cells that ways lead to. Their tiles are derived only when their turn comes.
    open: BinaryHeap<Reverse<(i64, Node)>>,
}

impl PartFlood {
    fn new(snapshot: &Snapshot, from: Node, target: Node, is_backward: bool) -> Self {
        let mut flood = Self {
            target,
            is_backward,
            seen: HashSet::new(),
            open: BinaryHeap::new(),
        };
        flood.add(from);
        flood.step(snapshot);
        flood
    }

    fn add(&mut self, node: Node) {
        let offset = (node.at() - self.target.at()).as_i64vec2();
        self.open.push(Reverse((offset.length_squared(), node)));
    }

    /// Takes in one more piece. False when none is left.
    fn step(&mut self, snapshot: &Snapshot) -> bool {
        let parts = std::iter::from_fn(|| self.open.pop());
        let mut parts = parts.filter_map(|Reverse((_, node))| snapshot.part_of(node));
        let Some(part) = parts.find(|&part| self.seen.insert(part)) else {
            return false;
        };
        let (ground, view) = (snapshot.ground(), &snapshot.sources.view);
        let tile = view.tile_at(ground, part.0);
        for node in view.rim_of(ground, part) {
            for next in Dir::each(tile.moves[node.slot()]).map(|dir| tile.step(node, dir)) {
                if !next.shares_tile(node) || next.floor() != node.floor() {
                    self.add(next);
                }
            }
            match (tile.is_special(node), self.is_backward) {
                (false, _) => {}
                (true, false) => snapshot.each_link_or_byway(tile, node, |next, _| self.add(next)),
                (true, true) => {
                    snapshot.each_link_or_byway_back(tile, node, |next, _| self.add(next))
                }
            }
        }
        true
    }

    fn holds(&self, snapshot: &Snapshot, node: Node) -> bool {
        snapshot
            .part_of(node)
            .is_some_and(|part| self.seen.contains(&part))
    }
}

/// What is known of the cells that can be reached from one start.
pub(super) struct Reachable<'a> {
    snapshot: &'a Snapshot,
    start: Node,
    regions: Option<Reach>,
    onward: Option<PartFlood>,
    /// The pieces that no way leads into.
    cut_off: HashSet<TilePart>,
}

impl Reachable<'_> {
    /// False too when the answer has become unwanted.
    pub fn includes(&mut self, goal: Node) -> bool {
        let snapshot = self.snapshot;
        if self.regions.is_some() || !self.may_include(goal) {
            return self.may_include(goal);
        }
        let onward = self
            .onward
            .get_or_insert_with(|| PartFlood::new(snapshot, self.start, goal, false));
        let mut back = PartFlood::new(snapshot, goal, self.start, true);
        while !onward.holds(snapshot, goal) && !back.holds(snapshot, self.start) {
            if !back.step(snapshot) {
                self.cut_off.extend(back.seen);
                return false;
            }
            if !onward.step(snapshot) || snapshot.is_unwanted() {
                return false;
            }
        }
        true
    }

    /// Without looking any further than so far.
    pub fn may_include(&self, node: Node) -> bool {
        let snapshot = self.snapshot;
        match (&self.regions, self.whole_flood()) {
            (Some(reach), _) => snapshot
                .region_of(node)
                .is_some_and(|region| reach.includes(region)),
            (_, Some(flood)) => flood.holds(snapshot, node),
            _ if self.cut_off.is_empty() => snapshot.is_open(node),
            _ => snapshot
                .part_of(node)
                .is_some_and(|part| !self.cut_off.contains(&part)),
        }
    }

    /// As [`Self::may_include`], for any cell of a tile.
    pub fn may_include_tile(&self, tile: usize) -> bool {
        match (&self.regions, self.whole_flood()) {
            (Some(reach), _) => {
                let regions = self.snapshot.sources.view.regions(self.snapshot.ground());
                regions
                    .in_tile(tile)
                    .iter()
                    .any(|&region| reach.includes(region))
            }
            (_, Some(flood)) => flood.seen.iter().any(|part| part.0 == tile),
            _ => true,
        }
    }

    fn whole_flood(&self) -> Option<&PartFlood> {
        self.onward.as_ref().filter(|flood| flood.open.is_empty())
    }
}

impl Snapshot {
    /// `start` must have room.
    pub(super) fn reachable_from(&self, start: Node) -> Reachable<'_> {
        let (ground, view) = (self.ground(), &self.sources.view);
        let has_regions = view.regions_if_ready().is_some() || !self.are_regions_costly();
        let regions = has_regions.then(|| {
            view.regions(ground)
                .reach(self.region_of(start).unwrap_or(u32::MAX))
        });
        Reachable {
            snapshot: self,
            start,
            regions,
            onward: None,
            cut_off: HashSet::new(),
        }
    }

    pub(super) fn are_regions_costly(&self) -> bool {
        self.sources.view.regions_effort(self.ground()) > CHEAP_REGIONS
    }

    fn part_of(&self, node: Node) -> Option<TilePart> {
        self.sources.view.part_of(self.ground(), node)
    }
}
