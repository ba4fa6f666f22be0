//! A grid of either class, as the editor's tools hold it.

use godot::prelude::*;
use gridwalk::grid::Grid;

use crate::grid::{GridState, SharedGrid};
use crate::nodes::grid_of;
use crate::scene::Scenes;

#[derive(Clone)]
pub struct AnyGrid {
    id: InstanceId,
    state: SharedGrid,
}

impl AnyGrid {
    pub fn of(node: Gd<Node>) -> Option<Self> {
        Some(Self {
            id: node.instance_id(),
            state: grid_of(&node)?,
        })
    }

    pub fn in_tree() -> Vec<Self> {
        let grids = Scenes::existing()
            .map(|scenes| scenes.grids())
            .unwrap_or_default();
        let grids = grids
            .iter()
            .filter_map(|grid| Some((grid.node?, grid.grid.clone())));
        grids.map(|(id, state)| Self { id, state }).collect()
    }

    pub fn id(&self) -> InstanceId {
        self.id
    }

    pub fn is_2d(&self) -> bool {
        self.state.with(|grid| grid.is_2d)
    }

    pub fn node(&self) -> Gd<Node> {
        Gd::from_instance_id(self.id)
    }

    /// `act` must not call the node.
    pub fn state<R>(&self, act: impl FnOnce(&mut GridState) -> R) -> R {
        self.state.synced(act)
    }

    /// As [`Self::state`].
    pub fn cells<R>(&self, act: impl FnOnce(&mut Grid) -> R) -> R {
        self.state(|grid| act(&mut grid.world.grid))
    }
}
