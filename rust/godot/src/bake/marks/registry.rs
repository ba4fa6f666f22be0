//! The marking nodes in the tree, and how each looked when last seen.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet, HashMap, VecDeque};
use std::rc::Rc;
use std::sync::Arc;

use godot::classes::Engine;
use godot::prelude::*;
use gridwalk::bake::{Collider, Shape};
use gridwalk::grid::{Effect, Link};

use crate::bake::physics::{Physics, Placement};
use crate::listener::Listener;

/// A grid that has missed more changes than this lays every mark again.
const MOST_RECENT: usize = 1 << 14;

thread_local! {
    static REGISTRY: RefCell<Registry> = RefCell::default();
    /// The marks that were set, which a query should see before the next tick.
    static TOUCHED: RefCell<BTreeSet<u64>> = RefCell::default();
    /// For each collider that obstacles stand for, how many do.
    static OBSTACLES: RefCell<HashMap<InstanceId, usize>> = RefCell::default();
}

/// What a node wants on the grid now.
#[derive(Clone, Default, PartialEq)]
pub enum Look {
    #[default]
    Nothing,
    Shapes {
        placements: Vec<Placement>,
        effect: Effect,
        /// If not empty, each grid looks the terrain up by this name.
        terrain_name: StringName,
    },
    Link(Link),
}

pub struct Entry {
    pub space: Rid,
    pub look: Look,
    pub colliders: Vec<Collider>,
    node: InstanceId,
    view: Box<dyn Fn() -> Look>,
    space_of: fn(&Gd<Node>) -> Option<Rid>,
    read: fn(&Placement) -> Option<Shape>,
    shapes: Vec<Watched>,
}

/// A shape as it was last read.
struct Watched {
    resource: Option<Gd<Resource>>,
    shape: Option<Arc<Shape>>,
    is_changed: Rc<Cell<bool>>,
    _listener: Option<Listener>,
}

impl Watched {
    fn new(placement: &Placement, read: fn(&Placement) -> Option<Shape>, mark: InstanceId) -> Self {
        let is_changed = Rc::new(Cell::new(false));
        let flag = Rc::clone(&is_changed);
        let heard = move || {
            flag.set(true);
            touch(mark);
        };
        let resource = placement.shape.clone();
        Self {
            _listener: resource
                .clone()
                .map(|resource| Listener::new(resource.upcast(), "changed", heard)),
            resource,
            shape: read(placement).map(Arc::new),
            is_changed,
        }
    }
}

impl Entry {
    /// Returns whether it changed.
    fn poll(&mut self) -> bool {
        let look = (self.view)();
        if look == self.look && !self.shapes.iter().any(|shape| shape.is_changed.get()) {
            return false;
        }
        let placements = match &look {
            Look::Shapes { placements, .. } => placements.as_slice(),
            _ => &[],
        };
        let mut known = std::mem::take(&mut self.shapes).into_iter();
        self.colliders.clear();
        for placement in placements {
            let watched = known.next();
            let watched = watched.filter(|w| w.resource == placement.shape && !w.is_changed.get());
            let watched = watched.unwrap_or_else(|| Watched::new(placement, self.read, self.node));
            let transform = placement.transform;
            let shape = watched.shape.clone();
            self.colliders
                .extend(shape.map(|shape| Collider { shape, transform }));
            self.shapes.push(watched);
        }
        self.look = look;
        true
    }
}

/// A body that has just become an obstacle or ceased to be one, so that baked cells are wrong.
pub struct Handover {
    pub space: Rid,
    pub colliders: Vec<Collider>,
    pub revision: u64,
}

#[derive(Default)]
pub struct Registry {
    /// By the node's instance id.
    pub entries: BTreeMap<u64, Entry>,
    /// With the tick of each. The old ones go when the next comes.
    handovers: Vec<(u64, Handover)>,
    pub revision: u64,
    /// The latest revisions that added, changed or removed an entry, with its key.
    recent: VecDeque<(u64, u64)>,
    /// The last revision that has been dropped from `recent`.
    forgotten: u64,
    polled_at: u64,
}

impl Registry {
    /// The keys of the entries that have changed or gone since revision `seen`, unless that is too
    /// long ago to tell.
    pub fn changed_since(&self, seen: u64) -> Option<BTreeSet<u64>> {
        let changes = self
            .recent
            .iter()
            .rev()
            .take_while(|&&(revision, _)| revision > seen);
        (seen >= self.forgotten).then(|| changes.map(|&(_, key)| key).collect())
    }

    fn note_change(&mut self, key: u64) {
        self.revision += 1;
        if self.recent.len() == MOST_RECENT {
            self.forgotten = self.recent.pop_front().map_or(0, |(revision, _)| revision);
        }
        self.recent.push_back((self.revision, key));
    }

    /// Those that a grid has not seen since revision `seen`. One that has seen none is new, and what
    /// happened long before it came belongs to another level.
    pub fn handovers_since(&self, seen: u64) -> impl Iterator<Item = &Handover> {
        let is_news = move |(tick, handover): &&(u64, Handover)| {
            handover.revision > seen && (seen > 0 || is_recent(*tick))
        };
        self.handovers
            .iter()
            .filter(is_news)
            .map(|(_, handover)| handover)
    }
}

/// Whether some grid may not have had a tick since.
fn is_recent(tick: u64) -> bool {
    tick + 2 >= now()
}

/// Counts physics ticks, which also run in the editor and while paused.
fn now() -> u64 {
    Engine::singleton().get_physics_frames()
}

/// Calls `read` with the list, looking first at the nodes that have been set, or at all if `is_tick`.
pub fn current<R>(is_tick: bool, read: impl FnOnce(&Registry) -> R) -> R {
    REGISTRY.with_borrow_mut(|registry| {
        let is_new_tick = is_tick && std::mem::replace(&mut registry.polled_at, now()) != now();
        let (touched, entries) = (TOUCHED.take(), &mut registry.entries);
        let changed: Vec<_> = match is_new_tick {
            true => (entries.iter_mut())
                .filter_map(|(&key, entry)| entry.poll().then_some(key))
                .collect(),
            false => (touched.into_iter())
                .filter(|key| entries.get_mut(key).is_some_and(Entry::poll))
                .collect(),
        };
        changed
            .into_iter()
            .for_each(|key| registry.note_change(key));
        read(registry)
    })
}

pub fn touch(mark: InstanceId) {
    TOUCHED.with_borrow_mut(|touched| _ = touched.insert(key(mark)));
}

pub fn enter<P: Physics>(node: &Gd<Node>, view: impl Fn() -> Look + 'static) {
    let Some(space) = P::space_of(node) else {
        return;
    };
    let entry = Entry {
        space,
        look: Look::Nothing,
        colliders: Vec::new(),
        node: node.instance_id(),
        view: Box::new(view),
        space_of: P::space_of,
        read: Placement::read::<P>,
        shapes: Vec::new(),
    };
    REGISTRY.with_borrow_mut(|registry| {
        registry.note_change(key(node.instance_id()));
        registry.entries.insert(key(node.instance_id()), entry);
    });
    touch(node.instance_id());
}

pub fn exit(node: InstanceId) {
    let entry = REGISTRY.with_borrow_mut(|registry| {
        registry.note_change(key(node));
        registry.entries.remove(&key(node))
    });
    TOUCHED.with_borrow_mut(|touched| touched.remove(&key(node)));
    drop(entry);
}

/// For when a viewport has taken another world.
pub fn find_worlds_of_marks() {
    REGISTRY.with_borrow_mut(|registry| {
        let has_moved = |(&key, entry): (&u64, &mut Entry)| {
            let space = (entry.space_of)(&Gd::try_from_instance_id(entry.node).ok()?)?;
            (std::mem::replace(&mut entry.space, space) != space).then_some(key)
        };
        let moved: Vec<_> = registry.entries.iter_mut().filter_map(has_moved).collect();
        moved.into_iter().for_each(|key| registry.note_change(key));
    });
}

pub fn key(node: InstanceId) -> u64 {
    node.to_i64() as u64
}

pub fn is_obstacle(collider: InstanceId) -> bool {
    OBSTACLES.with_borrow(|obstacles| obstacles.contains_key(&collider))
}

/// Counts one more obstacle on `collider`, or one fewer.
pub fn count_obstacle(collider: InstanceId, is_added: bool) {
    OBSTACLES.with_borrow_mut(|obstacles| {
        let count = obstacles.remove(&collider).unwrap_or(0);
        let count = if is_added {
            count + 1
        } else {
            count.saturating_sub(1)
        };
        obstacles.extend((count > 0).then_some((collider, count)));
    });
}

/// Has the grids bake the cells under `body` again.
pub fn hand_over<P: Physics>(body: &Gd<Node>) {
    let Some(space) = P::space_of(body) else {
        return;
    };
    let collider =
        |placement: &Placement| Some(Collider::new(placement.read::<P>()?, placement.transform));
    let colliders = P::placements_of(body).iter().filter_map(collider).collect();
    REGISTRY.with_borrow_mut(|registry| {
        registry.revision += 1;
        registry.handovers.retain(|&(tick, _)| is_recent(tick));
        let revision = registry.revision;
        registry.handovers.push((
            now(),
            Handover {
                space,
                colliders,
                revision,
            },
        ));
    });
}
