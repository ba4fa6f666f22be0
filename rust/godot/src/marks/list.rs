//! The marking nodes of one world, and which of them have changed.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::rc::Rc;
use std::sync::atomic::{AtomicU64, Ordering};

use godot::classes::Engine;
use godot::prelude::*;
use gridwalk::bake::Collider;
use gridwalk::follow::Join;

use super::entry::{Look, MarkEntry, Source};
use super::touch::Touched;
use crate::physics::{Glance, Obstacles, glance_at};
use crate::spatial::Spatial;

/// A grid that has missed more changes than this lays every mark again.
const MOST_RECENT: usize = 1 << 14;
/// Every grid has had a tick within this many.
const HANDOVER_TICKS: u64 = 2;

pub fn key(node: InstanceId) -> u64 {
    node.to_i64() as u64
}

/// A body that has just become an obstacle or ceased to be one, so that baked cells are wrong.
struct Handover {
    colliders: Vec<Collider>,
    revision: u64,
    tick: u64,
}

impl Handover {
    /// Physics ticks also run in the editor and while paused.
    fn is_recent(&self) -> bool {
        self.tick + HANDOVER_TICKS >= Engine::singleton().get_physics_frames()
    }
}

pub struct Marks {
    /// Differs between any two lists.
    pub(super) id: u64,
    pub(super) entries: BTreeMap<u64, MarkEntry>,
    pub(super) revision: u64,
    pub obstacles: Rc<Obstacles>,
    /// Of those that are polled.
    glances: BTreeMap<u64, Glance>,
    /// Those of the entries that are links.
    links: BTreeMap<u64, Join>,
    touched: Touched,
    /// The old ones go when the next comes.
    handovers: Vec<Handover>,
    /// The latest revisions that added, changed or removed an entry, with its key.
    recent: VecDeque<(u64, u64)>,
    /// The last revision that has been dropped from `recent`.
    forgotten: u64,
}

impl Default for Marks {
    fn default() -> Self {
        static LISTS: AtomicU64 = AtomicU64::new(0);
        Self {
            id: LISTS.fetch_add(1, Ordering::Relaxed) + 1,
            entries: BTreeMap::new(),
            revision: 0,
            obstacles: Rc::default(),
            glances: BTreeMap::new(),
            links: BTreeMap::new(),
            touched: Touched::default(),
            handovers: Vec::new(),
            recent: VecDeque::new(),
            forgotten: 0,
        }
    }
}

impl Marks {
    pub fn add(&mut self, key: u64, source: Source) {
        if source.is_obstacle {
            self.obstacles.add(source.place.id());
        }
        if source.is_polled {
            self.glances.insert(key, glance_at(&source.place.to_node()));
        }
        source.touch.set_list(Some((key, self.touched.clone())));
        self.entries.insert(key, MarkEntry::new(source));
    }

    pub fn remove(&mut self, key: u64) -> Option<Source> {
        let source = self.entries.remove(&key)?.source;
        self.glances.remove(&key);
        if source.is_obstacle {
            self.obstacles.remove(source.place.id());
        }
        source.touch.set_list(None);
        self.note_change(key);
        Some(source)
    }

    /// The keys of those whose node passes `test`.
    pub fn keys_where(&self, test: impl Fn(&Spatial) -> bool) -> Vec<u64> {
        let found = self
            .entries
            .iter()
            .filter(|(_, entry)| test(&entry.source.place));
        found.map(|(&key, _)| key).collect()
    }

    pub fn has_links(&self) -> bool {
        !self.links.is_empty()
    }

    pub fn links(&self) -> Vec<Join> {
        self.links.values().copied().collect()
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty() && !self.handovers.iter().any(Handover::is_recent)
    }

    /// Once a tick.
    pub fn glance_at_obstacles(&mut self) {
        let changed = self
            .glances
            .iter_mut()
            .filter_map(|(&key, glance)| glance().then_some(key));
        self.touched.with(|touched| touched.extend(changed));
    }

    /// Has the grids bake the cells under `colliders` again.
    pub fn hand_over(&mut self, colliders: Vec<Collider>) {
        self.revision += 1;
        self.handovers.retain(Handover::is_recent);
        let (revision, tick) = (self.revision, Engine::singleton().get_physics_frames());
        self.handovers.push(Handover {
            colliders,
            revision,
            tick,
        });
    }

    pub(super) fn touch_all(&mut self) {
        self.touched
            .with(|touched| touched.extend(self.entries.keys()));
    }

    pub(super) fn read_touched(&mut self) {
        for key in self.touched.with(std::mem::take) {
            if self.entries.get_mut(&key).is_some_and(MarkEntry::read) {
                self.note_change(key);
            }
        }
    }

    /// The keys of the entries that have changed or gone since revision `seen`, unless that is too
    /// long ago to tell.
    pub(super) fn changed_since(&self, seen: u64) -> Option<BTreeSet<u64>> {
        let changes = self
            .recent
            .iter()
            .rev()
            .take_while(|&&(revision, _)| revision > seen);
        (seen >= self.forgotten).then(|| changes.map(|&(_, key)| key).collect())
    }

    /// The colliders of those that a grid has not seen since revision `seen`. One that has seen none
    /// is new, and what happened long before it came belongs to another level.
    pub(super) fn handovers_since(&self, seen: u64) -> impl Iterator<Item = &[Collider]> {
        let is_news = move |handover: &&Handover| {
            handover.revision > seen && (seen > 0 || handover.is_recent())
        };
        self.handovers
            .iter()
            .filter(is_news)
            .map(|handover| &handover.colliders[..])
    }

    fn note_change(&mut self, key: u64) {
        match self.entries.get(&key).map(|entry| &entry.look) {
            Some(&Look::Link(join)) => self.links.insert(key, join),
            _ => self.links.remove(&key),
        };
        self.revision += 1;
        if self.recent.len() == MOST_RECENT {
            self.forgotten = self.recent.pop_front().map_or(0, |(revision, _)| revision);
        }
        self.recent.push_back((self.revision, key));
    }
}
