//! The surfaces' share of a tick.

use std::rc::Rc;

use glam::{Affine3A, Vec3};
use godot::prelude::*;
use gridwalk::follow::Deck;

use super::surface::Surface;
use super::world_scene::Scene;
use crate::space::{to_2d, to_3d};

impl Scene {
    pub fn add_surface(&self, surface: &Rc<Surface>) {
        self.surfaces.borrow_mut().push(surface.clone());
    }

    pub fn remove_surface(&self, surface: &Rc<Surface>) {
        let mut surfaces = self.surfaces.borrow_mut();
        if let Some(index) = surfaces.iter().position(|own| Rc::ptr_eq(own, surface)) {
            surfaces.remove(index).end(&mut self.marks.borrow_mut());
            drop(surfaces);
            self.show_decks();
        }
    }

    /// Before the grids tick.
    pub(super) fn watch_surfaces(&self, delta: f32) {
        if self.surfaces.borrow().is_empty() {
            return;
        }
        let grids = self.grids();
        for surface in self.surfaces.borrow().iter() {
            // A lift has not come to rest just because the game is paused.
            let delta = if surface.body().node().can_process() {
                delta
            } else {
                0.0
            };
            let has_stopped = surface.watch(&grids, &self.marks, delta);
            self.review_links(surface, has_stopped == Some(true), delta);
        }
        self.show_decks();
    }

    fn show_decks(&self) {
        let surfaces = self.surfaces.borrow();
        for grid in self.grids.borrow().iter() {
            let own = || {
                surfaces
                    .iter()
                    .filter(|surface| surface.options.get().storeys & 1 << grid.storey.get() != 0)
            };
            grid.grid.with(|grid| {
                let crowd = &mut grid.world.crowd;
                crowd.decks.clear();
                crowd
                    .decks
                    .extend(own().filter_map(|surface| surface.state.borrow().deck));
                crowd.outlook.awaits_decks = own().any(|surface| surface.is_learning());
            });
        }
    }

    /// Tells each surface of the stops that followers have begun to wait for. That may run a script.
    pub(super) fn call_surfaces(&self) {
        let surfaces = self.surfaces.borrow().clone();
        let mut awaited = Vec::new();
        for grid in self.grids.borrow().iter().filter(|_| !surfaces.is_empty()) {
            grid.grid.with(|grid| {
                awaited.extend(
                    grid.world
                        .crowd
                        .iter()
                        .filter_map(|(_, agent)| agent.awaited_landing()),
                )
            });
        }
        for surface in surfaces {
            for stop in new_calls(&surface, &awaited).unwrap_or_default() {
                let stop = if surface.is_2d() {
                    to_2d(stop).to_variant()
                } else {
                    to_3d(stop).to_variant()
                };
                if let Ok(mut node) = Gd::<Node>::try_from_instance_id(surface.node) {
                    node.emit_signal("called", &[stop]);
                }
            }
        }
    }
}

/// Where the body's origin is at each stop that is awaited now, and was not in the last tick.
fn new_calls(surface: &Surface, awaited: &[(u64, Vec3)]) -> Option<Vec<Vec3>> {
    let state = &mut *surface.state.borrow_mut();
    let (deck, shape) = (state.deck?, state.shape.as_ref()?);
    let is_awaited = |&pose: &Affine3A| {
        let there = Deck {
            pose: shape.top_at(pose),
            rested_for: Some(0.0),
            ..deck
        };
        let is_for_it = |&(tag, landing): &(u64, Vec3)| {
            tag == deck.tag && there.serves(landing) && !deck.serves(landing)
        };
        awaited
            .iter()
            .any(is_for_it)
            .then(|| Vec3::from(pose.translation))
    };
    let now = Vec::from_iter(state.stops.iter().filter_map(is_awaited));
    let before = std::mem::replace(&mut state.called_to, now.clone());
    let is_new = |stop: &Vec3| before.iter().all(|old| old.distance(*stop) > deck.reach);
    Some(now.into_iter().filter(is_new).collect())
}
