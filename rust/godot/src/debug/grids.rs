//! The grids that are in the scene tree.

use std::cell::RefCell;

use godot::prelude::*;
use gridwalk::grid::Grid;

use super::monitors;
use crate::grid::{AStarGrid, AStarGridNode2D, GridNode};

thread_local!(static LISTED: RefCell<Vec<AnyGrid>> = const { RefCell::new(Vec::new()) });

/// A grid of either class, for code that learns which only when it runs.
#[derive(Clone)]
pub enum AnyGrid {
    Solid(Gd<AStarGrid>),
    Flat(Gd<AStarGridNode2D>),
}

/// Evaluates an expression with the grid bound, whichever its class.
macro_rules! with_grid {
    ($grid:expr, |$node:ident| $act:expr) => {
        match $grid.clone() {
            $crate::debug::AnyGrid::Solid(mut grid) => {
                let $node = &mut *grid.bind_mut();
                $act
            }
            $crate::debug::AnyGrid::Flat(mut grid) => {
                let $node = &mut *grid.bind_mut();
                $act
            }
        }
    };
}
pub(crate) use with_grid;

impl AnyGrid {
    pub fn of(node: Gd<Node>) -> Option<Self> {
        let flat = |node: Gd<Node>| node.try_cast().map(Self::Flat);
        node.try_cast().map(Self::Solid).or_else(flat).ok()
    }

    pub fn in_tree() -> Vec<Self> {
        LISTED.with_borrow(Vec::clone)
    }

    pub fn id(&self) -> InstanceId {
        match self {
            Self::Solid(grid) => grid.instance_id_unchecked(),
            Self::Flat(grid) => grid.instance_id_unchecked(),
        }
    }

    pub fn is_flat(&self) -> bool {
        matches!(self, Self::Flat(_))
    }

    pub fn node(&self) -> Gd<Node> {
        Gd::from_instance_id(self.id())
    }

    /// `act` must not call the node.
    pub fn cells<R>(&self, act: impl FnOnce(&mut Grid) -> R) -> R {
        with_grid!(self, |node| act(&mut node.placed().grid))
    }
}

/// Keeps a grid in [`AnyGrid::in_tree`].
pub struct Listing(InstanceId);

impl Listing {
    pub fn new(grid: AnyGrid) -> Self {
        let id = grid.id();
        if LISTED.with_borrow(Vec::is_empty) {
            monitors::add();
        }
        LISTED.with_borrow_mut(|listed| listed.push(grid));
        Self(id)
    }
}

impl Drop for Listing {
    fn drop(&mut self) {
        LISTED.with_borrow_mut(|listed| listed.retain(|grid| grid.id() != self.0));
        if LISTED.with_borrow(Vec::is_empty) {
            monitors::remove();
        }
    }
}
