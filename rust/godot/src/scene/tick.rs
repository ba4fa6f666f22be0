//! One physics tick of a Godot world: from the orders that scripts have given to moved bodies and
//! signals. What happens in between is the core's [`World::tick`](gridwalk::World::tick).

use std::rc::Rc;
use std::time::Instant;

use godot::prelude::*;
use gridwalk::SHORTEST_TICK;
use gridwalk::avoid::Disc;
use gridwalk::grid::Rect;

use super::grid_followers::GridFollowers;
use super::world_scene::Scene;
use crate::follow::Follower;
use crate::grid::{GridNews, complete_request};

impl Scene {
    /// `passers_by` are the world's moving bodies that have no follower.
    pub(super) fn tick(&self, tick_number: u64, delta: f32, passers_by: &[Disc], has_lifts: bool) {
        self.finish_transfers();
        self.place_followers(tick_number);
        self.watch_surfaces(delta);
        self.place_crowds(tick_number);
        let grids = self.grids();
        if grids.iter().any(|grid| is_due(grid)) {
            self.marks.borrow_mut().glance_at_obstacles();
        }
        let gridless = Some(&self.gridless).filter(|gridless| gridless.len() > 0);
        // A handler of an earlier grid's signal may have freed or paused a later one.
        for grid in gridless
            .into_iter()
            .chain(grids.iter().filter(|grid| is_due(grid)))
        {
            let started = Instant::now();
            let is_moving = delta >= SHORTEST_TICK && grid.len() > 0;
            let around = grid.describe(has_lifts, || self.has_joins());
            if is_moving {
                let lost = grid.read_inputs(around, delta);
                if !lost.is_empty() && self.are_grids_ready() {
                    self.guide(grid, lost, tick_number);
                }
                if around.has_joins {
                    self.share_queues(grid);
                }
            }
            let mut has_crowds = false;
            for crowd in self
                .crowds
                .borrow()
                .iter()
                .filter(|crowd| delta >= SHORTEST_TICK && crowd.is_on(&grid.grid))
            {
                crowd.prepare_tick(&grid.grid, tick_number);
                has_crowds = true;
            }
            if is_moving || has_crowds {
                self.show_neighbours(grid, passers_by, delta);
            }
            let news = grid.tick_world(around, delta);
            let with_events = if is_moving {
                grid.move_bodies(around, &self.leaving, delta)
            } else {
                Vec::new()
            };
            grid.follower_seconds.set(if is_moving {
                started.elapsed().as_secs_f64()
            } else {
                0.0
            });
            grid.grid.with(|grid| grid.draw(&news.report));
            grid.tick_seconds.set(started.elapsed().as_secs_f64());
            emit_signals(grid, news, &with_events);
        }
        self.crowds().iter().for_each(|crowd| crowd.emit_results());
        self.call_surfaces();
    }

    /// Lists the bodies that the followers of `own` avoid besides each other.
    fn show_neighbours(&self, own: &Rc<GridFollowers>, passers_by: &[Disc], delta: f32) {
        let grids = self.grids.borrow();
        let is_alone = grids.len() + usize::from(self.gridless.len() > 0) < 2;
        let (mut discs, surroundings) = own.grid.with(|grid| {
            let crowd = &mut grid.world.crowd;
            (
                std::mem::take(&mut crowd.passers_by),
                (!is_alone).then(|| crowd.surroundings()).flatten(),
            )
        });
        own.surroundings.set(surroundings);
        discs.clear();
        discs.extend(passers_by);
        own.discount_ground_move(&mut discs, delta);
        if let Some(near) = surroundings {
            let others = grids
                .iter()
                .chain([&self.gridless])
                .filter(|other| !Rc::ptr_eq(other, own) && other.storey.get() == own.storey.get());
            others.for_each(|other| other.list_discs_near(near, &mut discs));
        }
        own.grid.with(|grid| grid.world.crowd.passers_by = discs);
    }
}

/// Whether the grid is still in the scene, and neither paused nor disabled.
fn is_due(grid: &GridFollowers) -> bool {
    grid.index.get().is_some()
        && grid
            .grid
            .with(|grid| grid.node().is_some_and(|node| node.node().can_process()))
}

/// With nothing held, so that a handler may call anything or free any node.
fn emit_signals(grid: &GridFollowers, news: GridNews, with_events: &[Rc<Follower>]) {
    let changed = news.report.changed_cells.into_iter().reduce(Rect::union);
    let node = || Gd::<Object>::try_from_instance_id(grid.node?).ok();
    if let Some(cells) = changed
        && let Some(mut node) = node()
    {
        node.emit_signal("changed", &[grid.grid.with(|grid| grid.bounds_of(cells))]);
    }
    with_events
        .iter()
        .for_each(|follower| follower.emit_events());
    for (handle, path) in news.completed {
        complete_request(handle, path);
    }
}
