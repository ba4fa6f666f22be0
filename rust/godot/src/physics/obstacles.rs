//! The colliders that obstacles stand for, which bakes leave out.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::Arc;

use godot::prelude::*;
use gridwalk::bake::Shape;

#[derive(Default)]
pub struct Obstacles {
    /// For each collider, how many obstacles stand for it.
    counts: RefCell<HashMap<InstanceId, usize>>,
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

    pub fn add(&self, collider: InstanceId) {
        *self.counts.borrow_mut().entry(collider).or_default() += 1;
    }

    pub fn remove(&self, collider: InstanceId) {
        let mut counts = self.counts.borrow_mut();
        let others = counts.remove(&collider).unwrap_or(1) - 1;
        counts.extend((others > 0).then_some((collider, others)));
    }
}
