//! Knows every grid, follower and moving body in the tree, and seats each follower with its grid.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use glam::{Vec2, Vec3, Vec3Swizzles};
use godot::classes::Engine;
use godot::prelude::*;
use gridwalk::avoid::Disc;

use super::body::Spatial;
use super::follower::Seat;
use super::passers_by::PassersBy;
use super::team::SHORTEST_TICK;
use super::{Follower, Team};
use crate::space::rect_to_core;

/// Where there are several grids, each follower looks for a better one this many ticks apart.
const REVIEW_TICKS: usize = 16;

thread_local!(static ROSTER: RefCell<Roster> = RefCell::default());

#[derive(Default)]
struct Roster {
    grids: Vec<Rc<Team>>,
    gridless: Vec<Rc<Team>>,
    dirty: Vec<Rc<Follower>>,
    /// How many followers each driven body has.
    driven: HashMap<InstanceId, usize>,
    passers_by: PassersBy,
    /// Since the last tick, so every follower looks for a better one.
    has_new_grid: bool,
    /// The tree's signals, connected while there are grids or followers.
    listeners: Vec<(Signal, Callable)>,
    /// The last physics frame that was ticked.
    frame: Option<u64>,
}

pub fn add_grid(team: Rc<Team>, tree: &Gd<SceneTree>) {
    ROSTER.with_borrow_mut(|roster| {
        roster.grids.push(team);
        roster.has_new_grid = true;
        roster.listen(tree);
    });
}

pub fn remove_grid(team: &Rc<Team>) {
    ROSTER.with_borrow_mut(|roster| roster.grids.retain(|other| !Rc::ptr_eq(other, team)));
    for follower in team.members() {
        Team::seat(&follower, None);
        mark_dirty(&follower);
    }
    team.request_paths();
    ROSTER.with_borrow_mut(Roster::stop_listening_if_empty);
}

/// Has `follower` refreshed, and seated with the right grid, before the next tick.
pub(super) fn mark_dirty(follower: &Rc<Follower>) {
    if follower.body.borrow().is_some() && !follower.is_dirty.replace(true) {
        ROSTER.with_borrow_mut(|roster| roster.dirty.push(follower.clone()));
    }
}

pub(super) fn enrol(follower: &Rc<Follower>, node: &Gd<Node>) {
    let Some(body) = follower.body() else {
        return;
    };
    ROSTER.with_borrow_mut(|roster| {
        *roster.driven.entry(body.id()).or_default() += 1;
        roster.listen(&node.get_tree());
    });
    mark_dirty(follower);
}

pub(super) fn discharge(follower: &Rc<Follower>) {
    Team::seat(follower, None);
    follower.pose.take();
    let Some(body) = follower.body.take() else {
        return;
    };
    ROSTER.with_borrow_mut(|roster| {
        let others = roster.driven.remove(&body.id()).unwrap_or(1) - 1;
        if others > 0 {
            roster.driven.insert(body.id(), others);
        } else if let Ok(node) = Gd::try_from_instance_id(body.id()) {
            roster.passers_by.notice(node);
        }
        roster.stop_listening_if_empty();
    });
}

/// The bodies that the followers of `own` avoid besides each other, those on other grids included.
pub(super) fn list_passers_by(
    own: &Team,
    discs: &mut Vec<Disc>,
    surroundings: impl FnOnce() -> Option<[Vec2; 2]>,
) {
    discs.clear();
    ROSTER.with_borrow(|roster| {
        discs.extend(roster.passers_by.discs_in(own.world));
        let teams = roster.grids.iter().chain(&roster.gridless);
        let mut others = teams
            .filter(|team| team.world == own.world && !std::ptr::eq(&***team, own))
            .peekable();
        own.surroundings
            .set(others.peek().and_then(|_| surroundings()));
        if let Some(near) = own.surroundings.get() {
            others.for_each(|team| team.list_discs_near(near, discs));
        }
    });
}

impl Roster {
    fn listen(&mut self, tree: &Gd<SceneTree>) {
        if !self.listeners.is_empty() {
            return;
        }
        if Engine::singleton().is_in_physics_frame() {
            schedule_tick();
        }
        let schedule = Callable::from_fn("schedule_followers", |_| schedule_tick());
        let notice = Callable::from_fn("notice_body", |arguments| {
            if let Some(node) = arguments.first().and_then(|node| node.try_to().ok()) {
                ROSTER.with_borrow_mut(|roster| roster.passers_by.notice(node));
            }
        });
        for (name, callable) in [("physics_frame", schedule), ("node_added", notice)] {
            let signal = Signal::from_object_signal(tree, name);
            signal.connect(&callable);
            self.listeners.push((signal, callable));
        }
        let mut unvisited: Vec<Gd<Node>> = tree.get_root().map(Gd::upcast).into_iter().collect();
        while let Some(node) = unvisited.pop() {
            unvisited.extend(node.get_children().iter_shared());
            self.passers_by.notice(node);
        }
    }

    /// Nothing of the engine's may be left here when the library unloads.
    fn stop_listening_if_empty(&mut self) {
        if !self.grids.is_empty() || !self.driven.is_empty() {
            return;
        }
        for (signal, callable) in self.listeners.drain(..) {
            signal.disconnect(&callable);
        }
        self.dirty
            .drain(..)
            .for_each(|follower| follower.is_dirty.set(false));
        self.gridless.clear();
        self.passers_by = PassersBy::default();
    }

    /// The team of the follower's own grid, or else of the best one in its world, or else none's.
    fn team_for(&mut self, follower: &Follower, body: &Spatial, feet: Vec3) -> Rc<Team> {
        let (world, present) = (body.world(), follower.team());
        let chosen = follower
            .options
            .borrow()
            .grid
            .0
            .filter(|id| id.lookup_validity());
        let is_chosen =
            |team: &Team| chosen.is_none() || team.host.as_ref().map(|host| host.id()) == chosen;
        // No grid is better than the present one with a floor underfoot.
        let stays = |team: &&Rc<Team>| {
            team.world == world && is_chosen(team) && remoteness(team, feet) == 0
        };
        if let Some(team) = present
            .as_ref()
            .filter(|_| self.grids.len() > 1)
            .filter(stays)
        {
            return team.clone();
        }
        let grids: Vec<_> = self
            .grids
            .iter()
            .filter(|team| team.world == world && is_chosen(team))
            .collect();
        let best = match grids[..] {
            [only] => Some(only),
            _ => (grids.into_iter())
                .map(|team| {
                    let is_new = !present
                        .as_ref()
                        .is_some_and(|present| Rc::ptr_eq(present, team));
                    ((remoteness(team, feet), is_new), team)
                })
                .min_by_key(|(rank, _)| *rank)
                .map(|(_, team)| team),
        };
        let found = best
            .or_else(|| self.gridless.iter().find(|team| team.world == world))
            .cloned();
        found.unwrap_or_else(|| {
            self.gridless.push(Team::new(None, world));
            self.gridless[self.gridless.len() - 1].clone()
        })
    }
}

/// Zero for a grid with a floor at `feet`, one for a grid whose region holds them, and more the
/// further outside they are.
fn remoteness(team: &Team, feet: Vec3) -> u64 {
    let node = team
        .host
        .as_ref()
        .and_then(|host| Gd::<Node>::try_from_instance_id(host.id()).ok());
    let unbaked_region = || node?.get("region").try_to().ok().map(rect_to_core);
    let is_baked = team.with_grid(|parts| parts.grid.is_baked()) == Some(true);
    let unbaked_region = (!is_baked).then(unbaked_region).flatten();
    let remoteness = team.with_grid(|parts| {
        let (grid, point) = (&*parts.grid, parts.grid.frame().to_cells(feet));
        let region = unbaked_region.unwrap_or(grid.region());
        let outside = (region.min.as_vec2() - point.xz()).max(point.xz() - region.max.as_vec2());
        let floor = grid.cells().floor_under(point, grid.stature());
        match floor.is_some_and(|node| grid.stature().stands_on(grid.cells().height(node), point.y))
        {
            true => 0,
            false => (1.0 + outside.max_element().max(0.0).ceil()) as u64,
        }
    });
    remoteness.unwrap_or(u64::MAX)
}

/// From `physics_frame`, the tick comes after every `_physics_process` and before any grid's tick.
fn schedule_tick() {
    let frame = Some(Engine::singleton().get_physics_frames());
    Callable::from_fn("tick_followers", move |_| {
        if ROSTER.with_borrow_mut(|roster| std::mem::replace(&mut roster.frame, frame)) != frame {
            begin_tick();
        }
    })
    .call_deferred(&[]);
}

/// Seats and refreshes whoever needs it, and ticks the followers that have no grid to tick them.
fn begin_tick() {
    let Some(tree) = ROSTER.with_borrow(|roster| roster.listeners.first()?.0.object()) else {
        return;
    };
    let delta = tree
        .cast::<SceneTree>()
        .get_root()
        .map_or(0.0, |root| root.get_physics_process_delta_time() as f32);
    let (dirty, reviewed) = ROSTER.with_borrow_mut(|roster| {
        let turn = roster.frame.unwrap_or(0) as usize % REVIEW_TICKS;
        // With no followers it is only done now and then, to forget the bodies that have gone.
        if delta >= SHORTEST_TICK && (turn == 0 || !roster.driven.is_empty()) {
            let is_driven = |id| roster.driven.contains_key(&id);
            roster.passers_by.observe(is_driven, delta);
        }
        let members = |team: &Rc<Team>| team.members();
        let reviewed: Vec<_> = match (std::mem::take(&mut roster.has_new_grid), roster.grids.len())
        {
            (true, _) => roster
                .grids
                .iter()
                .chain(&roster.gridless)
                .flat_map(members)
                .collect(),
            (_, ..2) => Vec::new(),
            _ => roster
                .grids
                .iter()
                .flat_map(members)
                .skip(turn)
                .step_by(REVIEW_TICKS)
                .collect(),
        };
        (std::mem::take(&mut roster.dirty), reviewed)
    });
    for follower in dirty.iter().chain(&reviewed) {
        if reseat(follower) | follower.is_dirty.take() {
            follower.refresh();
            if let Seat::With(team, id) = &*follower.seat.borrow() {
                team.set_steered(*id, follower.steering.borrow().has_input());
            }
        }
    }

    let gridless = ROSTER.with_borrow_mut(|roster| {
        roster.gridless.retain(|team| team.len() > 0);
        roster.gridless.clone()
    });
    for team in gridless {
        team.tick(&[], &[], Vec::new(), delta);
        team.announce();
    }
}

/// Whether `follower` changed team.
fn reseat(follower: &Rc<Follower>) -> bool {
    let Some(body) = follower.body().map(|body| body.spatial()) else {
        return false;
    };
    let present = follower.team();
    let figure = if present.is_some() {
        follower.figure.get()
    } else {
        follower.measure()
    };
    let feet = body.origin().unwrap_or_default() + figure.to_feet;
    let team = ROSTER.with_borrow_mut(|roster| roster.team_for(follower, &body, feet));
    if present.is_some_and(|present| Rc::ptr_eq(&present, &team)) {
        return false;
    }
    follower.agent(|agent| agent.teleport(feet));
    Team::seat(follower, Some(team));
    true
}
