//! Ticks the followers that walk on a grid.

use std::rc::Rc;

use godot::classes::Engine;
use godot::prelude::*;
use gridwalk::grid::Rect;
use gridwalk::requests::Answer;

use super::GridNode;
use crate::follow::{GridParts, Host, Spatial, Team, roster};

impl<G: GridNode> Host for Gd<G> {
    fn id(&self) -> InstanceId {
        self.instance_id_unchecked()
    }

    fn lend(&self, act: &mut dyn FnMut(GridParts)) {
        if self.is_instance_valid() {
            let mut grid = self.clone();
            let mut node = grid.bind_mut();
            let state = node.placed();
            act(GridParts {
                grid: &mut state.grid,
                requests: &mut state.requests,
                terrain_names: &state.terrain_names,
            });
        }
    }
}

/// No borrow is held in any of these.
pub fn entered_tree<G: GridNode>(grid: &mut Gd<G>) {
    if Engine::singleton().is_editor_hint() {
        return;
    }
    let world = Spatial::of(grid.clone().upcast()).and_then(|node| node.world());
    let team = Team::new(Some(Box::new(grid.clone())), world);
    grid.bind_mut().placed().team = Some(team.clone());
    roster::add_grid(team, &grid.upcast_ref::<Node>().get_tree());
}

/// Whether the grid's viewport has taken another world since the grid entered it.
pub fn has_changed_world<G: GridNode>(grid: &Gd<G>, team: Option<&Team>) -> bool {
    let world = || Spatial::of(grid.clone().upcast())?.world();
    team.is_some_and(|team| !team.is_in(world()))
}

pub fn leaving_tree<G: GridNode>(grid: &mut Gd<G>) {
    let team = grid.bind_mut().placed().team.take();
    if let Some(team) = team {
        roster::remove_grid(&team);
    }
}

/// Moves the followers. Requests submitted here start at the end of this tick.
pub fn tick<G: GridNode>(
    grid: &mut Gd<G>,
    changed: &[Rect],
    moved_walls: &[Rect],
    answers: Vec<Answer>,
    delta: f32,
) {
    if let Some(team) = team_of(grid) {
        team.tick(changed, moved_walls, answers, delta);
    }
}

/// The last phase of a tick, for signals. A handler may free the grid.
pub fn announce<G: GridNode>(grid: &mut Gd<G>) {
    if let Some(team) = team_of(grid) {
        team.announce();
    }
}

fn team_of<G: GridNode>(grid: &Gd<G>) -> Option<Rc<Team>> {
    grid.bind().state().team.clone()
}
