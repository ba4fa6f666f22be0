//! One tick of a grid: read physics, deliver results, move followers, start searches, emit signals.

use std::time::Instant;

use godot::classes::Engine;
use godot::prelude::*;
use gridwalk::grid::Rect;
use gridwalk::search::{Path, Status};

use super::answers::RequestHandle;
use super::{GridNode, GridState, baking, drawing, followers};
use crate::workers;

/// Ticks once every node's `_physics_process` has run, so that an order or a stick direction given
/// there counts in the same tick, and from outside any call on the grid, so that handlers may free it.
pub fn schedule<G: GridNode>(grid: &Gd<G>) {
    let id = grid.instance_id();
    let tick = move |_: &[&Variant]| {
        if let Some(grid) = Gd::<G>::try_from_instance_id(id)
            .ok()
            .filter(|grid| grid.upcast_ref::<Node>().is_inside_tree())
        {
            run(grid);
        }
    };
    // A grid in a thread group asks from that thread, and is ticked on the main one.
    Callable::from_sync_fn("tick", tick).call_deferred(&[]);
}

fn run<G: GridNode>(mut grid: Gd<G>) {
    let started = Instant::now();
    let delta = grid.upcast_ref::<Node>().get_physics_process_delta_time() as f32;
    let (pool, playing) = (workers::pool(), !Engine::singleton().is_editor_hint());
    baking::tick(&mut grid);

    let (changed, moved_walls, completed, answers) = {
        let mut node = grid.bind_mut();
        let state = node.placed();
        state.handles.pass_on_cancellations(&mut state.requests);
        let mut answers = state.requests.collect();
        state.searches += answers.len() as u64;
        let completed = state.handles.claim(&mut answers);
        let moved_walls = state.grid.take_wall_changes();
        (state.grid.take_changes(), moved_walls, completed, answers)
    };
    if playing {
        followers::tick(&mut grid, &changed, &moved_walls, answers, delta);
    }
    if !grid.is_instance_valid() {
        return complete::<G>(completed);
    }

    drawing::tick(&mut grid, &changed, moved_walls);

    let bounds = {
        let mut node = grid.bind_mut();
        let span = node.height_span();
        let state = node.placed();
        state.requests.dispatch(&mut state.grid, &pool);
        if playing {
            state.grid.maintain(&pool);
        }
        state.tick_seconds = started.elapsed().as_secs_f64();
        changed
            .into_iter()
            .reduce(Rect::union)
            .map(|cells| state.bounds_of(cells, span))
    };
    if let Some(bounds) = bounds {
        grid.upcast_mut::<Object>()
            .emit_signal("changed", &[bounds.to_variant()]);
    }
    if grid.is_instance_valid() {
        followers::announce(&mut grid);
    }
    complete::<G>(completed);
}

fn complete<G: GridNode>(completed: Vec<(Gd<G::Request>, Path)>) {
    completed
        .into_iter()
        .for_each(|(handle, path)| G::Request::complete(handle, path));
}

/// Answers the requests of a grid that is being freed, so that nothing awaits them for ever.
pub fn abandon_requests<G: GridNode>(state: &mut GridState<G>) {
    let handles: VarArray = state
        .handles
        .take_all()
        .iter()
        .map(Gd::to_variant)
        .collect();
    if handles.is_empty() {
        return;
    }
    // One call for all, as the engine's queue is small. Its argument keeps the handles alive, so
    // that no closure is tied to this thread.
    let complete = |arguments: &[&Variant]| {
        let handles = arguments
            .first()
            .and_then(|all| all.try_to::<VarArray>().ok());
        for handle in handles
            .unwrap_or_default()
            .iter_shared()
            .flat_map(|handle| handle.try_to())
        {
            G::Request::complete(handle, Path::none(Status::NotBaked));
        }
    };
    Callable::from_sync_fn("abandon", complete).call_deferred(&[handles.to_variant()]);
}
