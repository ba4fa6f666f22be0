//! Decides which grid each follower walks on.

use std::rc::Rc;

use gridwalk::choose_grid;

use super::grid_followers::GridFollowers;
use super::world_scene::Scene;
use crate::follow::Follower;

/// Where there are several grids, each follower checks its own this many ticks apart.
pub(super) const REVIEW_TICKS: usize = 16;
/// How many grids are tried for strays in one tick, so that its cost is not followers times grids.
const TRIES_PER_TICK: usize = 512;

impl Scene {
    /// Finds a grid for each follower that needs one, and refreshes those that have changed.
    pub(super) fn place_followers(&self, tick_number: u64) {
        self.note_storeys();
        for follower in self.changed.take() {
            if self.place(&follower).is_some() {
                follower.refresh();
            }
        }
        self.offer_new_grids();
        let grids = self.grids();
        if grids.len() < 2 {
            return self.strays.borrow_mut().clear();
        }
        if self.strays.borrow().len() < self.followers.borrow().len() {
            for (index, grid) in grids.iter().enumerate() {
                let first = (tick_number as usize + index) % REVIEW_TICKS;
                grid.list_strays(first, REVIEW_TICKS, &mut self.strays.borrow_mut());
            }
        }
        for _ in 0..(TRIES_PER_TICK / grids.len()).max(1) {
            let Some(stray) = self.strays.borrow_mut().pop_front() else {
                break;
            };
            self.review(&stray);
        }
    }

    /// A grid that changes storey may suit any follower, or no longer its own.
    fn note_storeys(&self) {
        let mut has_changed = false;
        for grid in self.grids.borrow().iter() {
            let storey = grid.grid.with(|grid| grid.storey());
            has_changed |= grid.storey.replace(storey) != storey;
        }
        if has_changed {
            self.members().iter().for_each(Follower::mark_changed);
        }
    }

    /// Reviews the followers that a new grid may suit better than their own.
    fn offer_new_grids(&self) {
        let new = self.new_grids.take();
        if new.is_empty() {
            return;
        }
        for follower in self.members() {
            let Some((Some(own), feet)) = self.grid_of(&follower).zip(follower.find_feet(false))
            else {
                continue;
            };
            let is_bettered = || match own.remoteness(feet) {
                0 => false,
                remoteness => new.iter().any(|grid| grid.remoteness(feet) < remoteness),
            };
            if own.node.is_none() || is_bettered() {
                self.review(&follower);
            }
        }
    }

    fn review(&self, follower: &Rc<Follower>) {
        if self.place(follower) == Some(true) {
            follower.refresh();
        }
    }

    /// Puts `follower` on its own grid, or else the best one, or else none. Returns whether that is
    /// another than before, and `None` if the follower has left the scene.
    fn place(&self, follower: &Rc<Follower>) -> Option<bool> {
        let present = self.grid_of(follower)?;
        let feet = follower.find_feet(present.is_none())?;
        let grids = self.grids.borrow();
        let best = match follower.chosen_grid() {
            Some(chosen) => {
                let is_chosen = |grid: &&Rc<GridFollowers>| grid.node == Some(chosen);
                present.iter().chain(grids.iter()).find(is_chosen)
            }
            None => {
                let grids = Vec::from_iter(
                    grids
                        .iter()
                        .filter(|grid| grid.storey.get() == follower.storey()),
                );
                let is_present = |grid: &&Rc<GridFollowers>| {
                    present
                        .as_ref()
                        .is_some_and(|present| Rc::ptr_eq(present, grid))
                };
                let remoteness = |index: usize| grids[index].remoteness(feet);
                choose_grid(grids.len(), grids.iter().position(is_present), remoteness)
                    .map(|index| grids[index])
            }
        };
        let best = best.unwrap_or(&self.gridless).clone();
        let moves = !present.is_some_and(|present| Rc::ptr_eq(&present, &best));
        if moves {
            follower.agent(|agent| agent.teleport(feet));
            self.put(follower, Some(best));
        }
        Some(moves)
    }
}
