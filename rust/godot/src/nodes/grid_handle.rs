//! A grid node's life cycle.

use std::ops::Deref;

use godot::prelude::*;

use crate::grid::{GridState, SharedGrid};
use crate::scene::Scenes;
use crate::shared::Shared;
use crate::spatial::Spatial;

/// A node's hold on its state.
pub struct GridHandle(SharedGrid);

impl GridHandle {
    /// It listens to the node's signals. A script on the node would hide virtual methods, and
    /// godot-rust locks an object for writing at each notification: see [`Shared`].
    pub fn new(mut node: Gd<Node>, grid_of: fn(InstanceId) -> Option<SharedGrid>) -> Self {
        let id = node.instance_id();
        let mut listen = |signal: &str, act: fn(&SharedGrid)| {
            // The node may be made on one thread and enter the tree on another.
            let heard = move |_: &[&Variant]| _ = grid_of(id).inspect(act);
            let callable = Callable::from_sync_fn("gridwalk", heard);
            node.call("connect", &[signal.to_variant(), callable.to_variant()]);
        };
        listen("tree_entered", enter_tree);
        listen("ready", |grid| grid.synced(GridState::become_ready));
        listen("tree_exiting", |grid| {
            _ = Scenes::existing().inspect(|scenes| scenes.remove_grid(grid))
        });
        Self(Shared::new(GridState::new(Spatial::of(node))))
    }
}

fn enter_tree(grid: &SharedGrid) {
    if let Some(node) = grid.synced(|grid| grid.node().cloned()) {
        Scenes::get(node.node()).add_grid(grid);
    }
}

impl Deref for GridHandle {
    type Target = SharedGrid;

    fn deref(&self) -> &SharedGrid {
        &self.0
    }
}

impl Drop for GridHandle {
    fn drop(&mut self) {
        self.0.with(GridState::forget_node);
    }
}
