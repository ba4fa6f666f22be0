//! Leads followers from grid to grid, over the links that join them.

use std::rc::Rc;

use godot::prelude::*;
use gridwalk::follow::{Agent, GridPlace, Passage, Trip};

use super::grid_followers::GridFollowers;
use super::world_scene::Scene;
use crate::follow::Follower;

/// These searches run on the main thread. No new trip is begun in a tick that has had this many.
const SEARCHES_PER_TICK: usize = 32;

impl Scene {
    pub(super) fn has_joins(&self) -> bool {
        self.grids.borrow().len() > 1 && self.marks.borrow().has_links()
    }

    /// Tells each of `lost`, who are on `own`, which link to make for.
    pub(super) fn guide(&self, own: &GridFollowers, mut lost: Vec<Rc<Follower>>, tick_number: u64) {
        let Some(index) = own.index.get().filter(|_| !lost.is_empty()) else {
            return;
        };
        let (grids, joins) = (self.grids(), self.marks.borrow().links());
        let places = Vec::from_iter(grids.iter().map(|grid| place_of(grid)));
        // Each tick starts further on, so that nobody waits for ever.
        let first = (tick_number as usize).wrapping_mul(7) % lost.len();
        lost.rotate_left(first);
        let mut searches = 0;
        for follower in lost {
            let trip = follower.agent(|agent| {
                let (from, to) = (
                    agent.feet(),
                    agent.goal().filter(|_| agent.wants_guidance())?,
                );
                let (storey, query) = (follower.goal_storey(), agent.settings().search_query());
                Some(Trip {
                    grid: index,
                    from,
                    to,
                    storey,
                    query,
                })
            });
            let Some(trip) = trip.filter(|_| searches < SEARCHES_PER_TICK) else {
                continue;
            };
            let (guidance, count) = trip.guide(&places, &joins, |index, query| {
                grids[index]
                    .grid
                    .synced(|grid| grid.world.grid.snapshot(query))
            });
            searches += count;
            follower.agent(|agent| agent.guide(guidance));
        }
    }

    /// Whether every grid has its cells. Until then nobody can tell that there is no way.
    pub(super) fn are_grids_ready(&self) -> bool {
        let is_ready = |grid: &Rc<GridFollowers>| {
            grid.grid
                .with(|grid| grid.world.grid.is_baked() || !grid.is_baking())
        };
        self.grids.borrow().iter().all(is_ready)
    }

    /// Shows the queues of `own` who is coming from other grids, and its orders whether those have changed.
    pub(super) fn share_queues(&self, own: &GridFollowers) {
        let name = Some(own.name());
        let mut arrivals: Vec<Passage> = Vec::new();
        for other in self.grids.borrow().iter().filter(|other| other.len() > 0) {
            let departures = other.departures.borrow();
            arrivals.extend(
                departures
                    .iter()
                    .filter(|passage| passage.onward_grid() == name),
            );
        }
        let grids = self.grids.borrow();
        let others = grids.iter().filter(|other| other.name() != own.name());
        let version = others
            .map(|other| other.grid.with(|grid| grid.world.grid.version()))
            .sum();
        own.grid.with(|grid| {
            grid.world.crowd.arrivals = arrivals;
            grid.world.crowd.outlook.others_version = version;
        });
    }

    /// Moves the followers that have crossed to another grid in the last tick. That may run a script.
    pub(super) fn finish_transfers(&self) {
        for follower in self.leaving.take() {
            let Some((Some(present), name)) = self
                .grid_of(&follower)
                .zip(follower.agent(|agent| agent.new_grid()))
            else {
                continue;
            };
            let onward = self
                .grids()
                .into_iter()
                .find(|grid| grid.name() == name && present.name() != name);
            let Some(onward) = onward else {
                follower.agent(Agent::stay_on_grid);
                continue;
            };
            let storey = i64::from(onward.storey.get());
            self.put(&follower, Some(onward));
            follower.refresh();
            let before = std::mem::replace(&mut follower.options.borrow_mut().storey, storey);
            if let Some(mut node) = follower.node().filter(|_| before != storey) {
                node.emit_signal("storey_changed", &[storey.to_variant()]);
            }
        }
    }
}

fn place_of(grid: &GridFollowers) -> GridPlace {
    let (frame, region) = grid
        .grid
        .synced(|grid| (*grid.world.grid.frame(), grid.world.grid.region()));
    GridPlace {
        name: grid.name(),
        frame,
        region,
        storey: grid.storey.get(),
    }
}
