//! The registry of one Godot world.

use std::cell::RefCell;
use std::collections::{HashMap, VecDeque};
use std::rc::Rc;

use godot::prelude::*;

use super::grid_followers::GridFollowers;
use super::surface::Surface;
use crate::crowd::Crowd;
use crate::follow::{ChangedFollowers, Follower};
use crate::grid::{GridState, SharedGrid, WorldLink};
use crate::marks::Marks;
use crate::shared::Shared;

/// All that Gridwalk has in one `World2D` or `World3D`. Nothing is borrowed while a script can run.
pub struct Scene {
    pub world: InstanceId,
    pub marks: Rc<RefCell<Marks>>,
    /// In the order of their ticks, which is that of their coming.
    pub(super) grids: RefCell<Vec<Rc<GridFollowers>>>,
    /// The followers that have no grid walk on an empty one.
    pub(super) gridless: Rc<GridFollowers>,
    /// By follower node. A new follower has no grid until the next tick.
    pub(super) followers: RefCell<HashMap<InstanceId, Option<Rc<GridFollowers>>>>,
    pub(super) changed: ChangedFollowers,
    pub(super) crowds: RefCell<Vec<Rc<Crowd>>>,
    /// Followers with no floor of their own grid underfoot, who wait to be tried on the others.
    pub(super) strays: RefCell<VecDeque<Rc<Follower>>>,
    /// Followers that a link has brought to another grid.
    pub(super) leaving: RefCell<Vec<Rc<Follower>>>,
    pub(super) surfaces: RefCell<Vec<Rc<Surface>>>,
    /// Those that have come since the last tick.
    pub(super) new_grids: RefCell<Vec<Rc<GridFollowers>>>,
}

impl Scene {
    pub fn new(world: InstanceId) -> Self {
        Self {
            world,
            marks: Rc::default(),
            grids: RefCell::default(),
            gridless: Rc::new(GridFollowers::new(Shared::new(GridState::new(None)), None)),
            followers: RefCell::default(),
            changed: ChangedFollowers::default(),
            crowds: RefCell::default(),
            strays: RefCell::default(),
            leaving: RefCell::default(),
            surfaces: RefCell::default(),
            new_grids: RefCell::default(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.grids.borrow().is_empty() && !self.has_walkers() && self.marks.borrow().is_empty()
    }

    pub fn has_walkers(&self) -> bool {
        !self.followers.borrow().is_empty() || !self.crowds.borrow().is_empty()
    }

    pub fn grids(&self) -> Vec<Rc<GridFollowers>> {
        self.grids.borrow().clone()
    }

    /// The followers that have been placed.
    pub fn members(&self) -> Vec<Rc<Follower>> {
        let grids = self.grids.borrow();
        grids
            .iter()
            .chain([&self.gridless])
            .flat_map(|grid| grid.members())
            .collect()
    }

    pub fn add_grid(&self, grid: &SharedGrid, node: InstanceId, space: Rid) {
        let marks = self.marks.clone();
        grid.with(|grid| grid.set_world_link(Some(WorldLink { space, marks })));
        let mut grids = self.grids.borrow_mut();
        let followers = Rc::new(GridFollowers::new(grid.clone(), Some(node)));
        followers.index.set(Some(grids.len()));
        grids.push(followers.clone());
        self.new_grids.borrow_mut().push(followers);
    }

    /// Returns whether the grid was here.
    pub fn remove_grid(&self, grid: &SharedGrid) -> bool {
        let mut grids = self.grids.borrow_mut();
        let Some(index) = grids.iter().position(|own| own.grid.is(grid)) else {
            return false;
        };
        let left = grids.remove(index);
        left.index.set(None);
        (index..)
            .zip(&grids[index..])
            .for_each(|(index, own)| own.index.set(Some(index)));
        for follower in left.members() {
            self.put(&follower, None);
            follower.mark_changed();
        }
        for crowd in self
            .crowds
            .borrow()
            .iter()
            .filter(|crowd| crowd.is_on(grid))
        {
            crowd.move_to_grid(None);
        }
        grid.with(|grid| grid.set_world_link(None));
        true
    }

    pub fn add_follower(&self, follower: &Rc<Follower>) {
        self.followers.borrow_mut().insert(follower.id(), None);
        follower.report_changes_to(Some(self.changed.clone()));
    }

    pub fn remove_follower(&self, follower: &Rc<Follower>) {
        self.put(follower, None);
        self.followers.borrow_mut().remove(&follower.id());
        follower.report_changes_to(None);
    }

    /// `None` for a follower of another scene, and `Some(None)` for one that has no grid yet.
    pub(super) fn grid_of(&self, follower: &Follower) -> Option<Option<Rc<GridFollowers>>> {
        self.followers.borrow().get(&follower.id()).cloned()
    }

    /// Moves `follower` and its agent to `grid`, or off any.
    pub(super) fn put(&self, follower: &Rc<Follower>, grid: Option<Rc<GridFollowers>>) {
        if let Some(present) = self.followers.borrow_mut().get_mut(&follower.id()) {
            present.take().inspect(|present| present.remove(follower));
            *present = grid.inspect(|grid| grid.add(follower));
        }
    }
}
