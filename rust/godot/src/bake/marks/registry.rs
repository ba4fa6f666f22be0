//! The marking nodes in the tree, and how each looked when last seen.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;
use std::sync::Arc;

use godot::classes::Engine;
use godot::prelude::*;
use gridwalk::bake::{Collider, Shape};
use gridwalk::grid::{Effect, Link};

use crate::bake::physics::{Physics, Placement};
use crate::listener::Listener;

thread_local! {
    static REGISTRY: RefCell<Registry> = RefCell::default();
    /// Something was set that a query should see before the next tick.
    static IS_STALE: Cell<bool> = const { Cell::new(false) };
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
    /// The registry's revision when this last changed.
    pub revision: u64,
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
    fn new(placement: &Placement, read: fn(&Placement) -> Option<Shape>) -> Self {
        let is_changed = Rc::new(Cell::new(false));
        let flag = Rc::clone(&is_changed);
        let heard = move || {
            flag.set(true);
            touch();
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
            let watched = watched.unwrap_or_else(|| Watched::new(placement, self.read));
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
    polled_at: u64,
}

impl Registry {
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

/// Calls `read` with the list, looking at every node first if `is_tick` or one has been set.
pub fn current<R>(is_tick: bool, read: impl FnOnce(&Registry) -> R) -> R {
    REGISTRY.with_borrow_mut(|registry| {
        let is_new_tick = is_tick && std::mem::replace(&mut registry.polled_at, now()) != now();
        if IS_STALE.take() || is_new_tick {
            for entry in registry.entries.values_mut() {
                if entry.poll() {
                    registry.revision += 1;
                    entry.revision = registry.revision;
                }
            }
        }
        read(registry)
    })
}

pub fn touch() {
    IS_STALE.set(true);
}

pub fn enter<P: Physics>(node: &Gd<Node>, view: impl Fn() -> Look + 'static) {
    let Some(space) = P::space_of(node) else {
        return;
    };
    let mut entry = Entry {
        space,
        look: Look::Nothing,
        colliders: Vec::new(),
        revision: 0,
        view: Box::new(view),
        space_of: P::space_of,
        read: Placement::read::<P>,
        shapes: Vec::new(),
    };
    REGISTRY.with_borrow_mut(|registry| {
        registry.revision += 1;
        entry.revision = registry.revision;
        registry.entries.insert(key(node.instance_id()), entry);
    });
    touch();
}

pub fn exit(node: InstanceId) {
    let entry = REGISTRY.with_borrow_mut(|registry| {
        registry.revision += 1;
        registry.entries.remove(&key(node))
    });
    drop(entry);
}

/// For when a viewport has taken another world.
pub fn find_worlds_of_marks() {
    REGISTRY.with_borrow_mut(|registry| {
        registry.revision += 1;
        for (&key, entry) in &mut registry.entries {
            let node = Gd::try_from_instance_id(InstanceId::from_i64(key as i64)).ok();
            let space = node.and_then(|node| (entry.space_of)(&node));
            if let Some(space) = space.filter(|&space| space != entry.space) {
                (entry.space, entry.revision) = (space, registry.revision);
            }
        }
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
