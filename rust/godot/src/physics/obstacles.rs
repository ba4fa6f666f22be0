//! The colliders that obstacles stand for, which bakes leave out, and the surfaces at rest,
//! which they add.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use godot::prelude::*;
use gridwalk::bake::{Collider, Shape};

#[derive(Default)]
pub struct Obstacles {
    /// For each collider, how many obstacles stand for it.
    counts: RefCell<HashMap<InstanceId, usize>>,
    /// The bodies of surfaces that are at rest, with their physics layers. Bakes take these in.
    floors: RefCell<BTreeMap<u64, (u32, Vec<Collider>)>>,
    /// By root. Building one takes as long as the engine takes for the whole tree.
    pub(super) remainders: RefCell<HashMap<InstanceId, Remainder>>,
}

/// A CSG tree without its obstacles.
pub(super) struct Remainder {
    pub root_mesh: Option<InstanceId>,
    pub left_out: Vec<InstanceId>,
    pub shape: Option<Arc<Shape>>,
}

impl Obstacles {
    pub fn contains(&self, collider: InstanceId) -> bool {
        self.counts.borrow().contains_key(&collider)
    }

    pub fn set_floor(&self, key: u64, floor: Option<(u32, Vec<Collider>)>) {
        let mut floors = self.floors.borrow_mut();
        floors.remove(&key);
        floors.extend(floor.map(|floor| (key, floor)));
    }

    pub(super) fn floors_on(&self, mask: u32) -> Vec<Collider> {
        let floors = self.floors.borrow();
        let wanted = floors.values().filter(|(layers, _)| layers & mask != 0);
        wanted
            .flat_map(|(_, colliders)| colliders.iter().cloned())
            .collect()
    }

    pub fn add(&self, collider: InstanceId) {
        *self.counts.borrow_mut().entry(collider).or_default() += 1;
    }

    pub fn remove(&self, collider: InstanceId) {
        let mut counts = self.counts.borrow_mut();
        let others = counts.remove(&collider).unwrap_or(1) - 1;
        counts.extend((others > 0).then_some((collider, others)));
    }
}
