//! Notices changes to a level's nodes.
//!
//! The engine says when a node comes or goes, but not when a body moves, a shape is disabled or a
//! tile is set. So the nodes are also looked at in turn, for a small share of each frame.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound::{Excluded, Unbounded};
use std::rc::Rc;
use std::time::{Duration, Instant};

use godot::prelude::*;
use gridwalk::bake::{Sighting, add_rect};
use gridwalk::grid::Rect;

use super::scan::{Scan, Watched, is_scanned};
use crate::listener::Listener;
use crate::physics::ShapeBounds;

/// Looking at nodes in turn takes one part in this many of the bake's budget, and looking at those
/// that have come or gone, one in that many.
const ROUND_SHARE: u32 = 10;
const NEWS_SHARE: u32 = 2;
/// The fewest frames from the start of one round to the next.
const ROUND_FRAMES: u64 = 6;

/// Nodes by their ids, which sort.
type NodeKey = i64;

pub struct LevelWatch {
    seen: BTreeMap<NodeKey, Sighting>,
    /// The nodes that were in the tree at the start, and whose children are still to be listed.
    unlisted: Vec<InstanceId>,
    /// Those that are looked at out of turn.
    due: Rc<RefCell<BTreeSet<NodeKey>>>,
    /// The looks under way: out of turn, and in the round.
    scans: [Option<Scan>; 2],
    /// The last node of the round under way, and the frame in which the last round began.
    round: (Option<NodeKey>, u64),
    shapes: ShapeBounds,
    /// It has not yet seen all that was there at the start.
    pub is_starting: bool,
    _listeners: [Listener; 2],
}

impl LevelWatch {
    pub fn new(tree: Gd<SceneTree>) -> Self {
        let due = Rc::<RefCell<BTreeSet<NodeKey>>>::default();
        let listen = |signal| {
            let due = due.clone();
            Listener::with_arguments(tree.clone().upcast(), signal, move |arguments| {
                let node = arguments
                    .first()
                    .and_then(|node| node.try_to::<Gd<Node>>().ok());
                // The parent, for a body's shapes.
                let parent = node.as_ref().and_then(|node| node.get_parent());
                let scanned = node.into_iter().chain(parent).find(is_scanned);
                due.borrow_mut()
                    .extend(scanned.map(|node| node.instance_id().to_i64()));
            })
        };
        Self {
            seen: BTreeMap::new(),
            unlisted: Vec::from_iter(tree.get_root().map(|root| root.instance_id())),
            _listeners: ["node_added", "node_removed"].map(listen),
            due,
            scans: [None, None],
            round: (None, 0),
            shapes: ShapeBounds::default(),
            is_starting: true,
        }
    }

    /// Takes its share of `budget`, and returns the cells in which it has found changes.
    pub fn advance(&mut self, watched: &Watched, frame: u64, budget: Duration) -> Vec<Rect> {
        let (started, mut changed) = (Instant::now(), Vec::new());
        let share = if self.is_starting { 1 } else { NEWS_SHARE };
        while self.step_out_of_turn(watched, &mut changed) {
            if started.elapsed() >= budget / share {
                return changed;
            }
        }
        self.is_starting = false;
        while self.step_in_round(watched, frame, &mut changed)
            && started.elapsed() < budget / ROUND_SHARE
        {}
        changed
    }

    /// Returns whether there was anything to do.
    fn step_out_of_turn(&mut self, watched: &Watched, changed: &mut Vec<Rect>) -> bool {
        if let Some(id) = self.unlisted.pop() {
            if let Ok(node) = Gd::<Node>::try_from_instance_id(id) {
                let children = node.get_children_ex().include_internal(true).done();
                self.unlisted
                    .extend(children.iter_shared().map(|child| child.instance_id()));
                self.due
                    .borrow_mut()
                    .extend(is_scanned(&node).then_some(id.to_i64()));
            }
            return true;
        }
        if self.scans[0].is_none() {
            let key = self.due.borrow_mut().pop_first();
            self.scans[0] = key.map(InstanceId::from_i64).map(Scan::new);
            // The round's look at it is the older.
            self.scans[1].take_if(|scan| Some(scan.node.to_i64()) == key);
        }
        self.step_scan(0, watched, changed)
    }

    fn step_in_round(&mut self, watched: &Watched, frame: u64, changed: &mut Vec<Rect>) -> bool {
        if self.scans[1].is_none() {
            if self.round.0.is_none() {
                if frame < self.round.1 + ROUND_FRAMES {
                    return false;
                }
                self.round.1 = frame;
                self.shapes.forget_freed();
            }
            let after = self.round.0.map_or(Unbounded, Excluded);
            self.round.0 = self
                .seen
                .range((after, Unbounded))
                .next()
                .map(|(&key, _)| key);
            self.scans[1] = self.round.0.map(InstanceId::from_i64).map(Scan::new);
        }
        self.step_scan(1, watched, changed)
    }

    fn step_scan(&mut self, which: usize, watched: &Watched, changed: &mut Vec<Rect>) -> bool {
        let Some(mut scan) = self.scans[which].take() else {
            return false;
        };
        let key = scan.node.to_i64();
        let found = match scan.step(watched, &mut self.shapes) {
            Some(true) => {
                self.scans[which] = Some(scan);
                return true;
            }
            Some(false) => self.seen.entry(key).or_default().update(scan.sighting),
            None => self
                .seen
                .remove(&key)
                .unwrap_or_default()
                .update(Sighting::default()),
        };
        found.into_iter().for_each(|cells| add_rect(changed, cells));
        true
    }
}
