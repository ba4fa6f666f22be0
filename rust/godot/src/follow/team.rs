//! The followers of one grid, and their tick.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;
use std::time::Instant;

use glam::{Vec2, Vec3};
use godot::prelude::*;
use gridwalk::avoid::Disc;
use gridwalk::display::Errand;
use gridwalk::follow::{Agent, AgentId, Crowd, PathSource, Settings};
use gridwalk::grid::{Grid, Rect, Stature};
use gridwalk::requests::{Answer, Requests};
use gridwalk::search::Query;
use slotmap::SecondaryMap;

use super::drive::Move;
use super::follower::Seat;
use super::steering::SteerInput;
use super::{Follower, roster};
use crate::workers;

/// Navigation maps and waypoint graphs are searched on the main thread, this often in one tick.
const OTHER_SEARCHES_PER_TICK: usize = 32;
/// A shorter tick, as with `Engine.time_scale` at zero, moves nothing.
pub const SHORTEST_TICK: f32 = 1e-6;

/// The parts of a grid node that followers use.
pub struct GridParts<'a> {
    pub grid: &'a mut Grid,
    pub requests: &'a mut Requests,
    pub terrain_names: &'a HashMap<String, u8>,
}

/// A grid node of either dimension.
pub trait Host {
    fn id(&self) -> InstanceId;
    /// Does nothing once the node is freed.
    fn lend(&self, act: &mut dyn FnMut(GridParts));
}

/// The followers on one grid, or those of one world that have none.
pub struct Team {
    pub(super) host: Option<Box<dyn Host>>,
    pub(super) world: Option<InstanceId>,
    crew: RefCell<Crew>,
    /// As of its last tick, if it shares its world with another team.
    pub(super) surroundings: Cell<Option<[Vec2; 2]>>,
    /// Kept between ticks for their memory.
    moves: Cell<Vec<(Rc<Follower>, Move)>>,
    with_events: RefCell<Vec<Rc<Follower>>>,
    other_searches: Cell<usize>,
    tick_seconds: Cell<f64>,
}

#[derive(Default)]
struct Crew {
    crowd: Crowd,
    members: SecondaryMap<AgentId, Member>,
}

struct Member {
    follower: Rc<Follower>,
    is_steered: bool,
}

impl Team {
    pub fn new(host: Option<Box<dyn Host>>, world: Option<InstanceId>) -> Rc<Self> {
        Rc::new(Self {
            host,
            world,
            crew: RefCell::default(),
            surroundings: Cell::default(),
            moves: Cell::default(),
            with_events: RefCell::default(),
            other_searches: Cell::default(),
            tick_seconds: Cell::default(),
        })
    }

    pub fn is_in(&self, world: Option<InstanceId>) -> bool {
        self.world == world
    }

    pub fn len(&self) -> usize {
        self.crew.borrow().members.len()
    }

    /// How long the last tick took, signals aside.
    pub fn tick_seconds(&self) -> f64 {
        self.tick_seconds.get()
    }

    /// `draw` must not call a follower.
    pub fn for_each_errand(&self, mut draw: impl FnMut(Errand)) {
        let crew = self.crew.borrow();
        for (id, agent) in crew.crowd.iter() {
            draw(Errand {
                feet: agent.feet(),
                radius: agent.settings().radius,
                path: agent.path_left(),
                goal: agent.goal(),
                steering: &crew.members[id].follower.steering.borrow().path(),
                wish: Vec3::new(agent.wish().x, 0.0, agent.wish().y),
                velocity: agent.velocity(),
            });
        }
    }

    /// Of the followers that search the grid.
    pub fn search_queries(&self) -> Vec<Query> {
        let crew = self.crew.borrow();
        let settings = crew.crowd.iter().map(|(_, agent)| agent.settings());
        let searching = settings.filter(|settings| settings.source == PathSource::Grid);
        searching.map(Settings::search_query).collect()
    }

    pub(super) fn members(&self) -> Vec<Rc<Follower>> {
        self.crew
            .borrow()
            .members
            .values()
            .map(|member| member.follower.clone())
            .collect()
    }

    pub(super) fn agent<R>(&self, id: AgentId, act: impl FnOnce(&mut Agent) -> R) -> R {
        act(self
            .crew
            .borrow_mut()
            .crowd
            .get_mut(id)
            .expect("a seat is given up on leaving"))
    }

    /// `None` for a team with no grid.
    pub(super) fn with_grid<R>(&self, act: impl FnOnce(GridParts) -> R) -> Option<R> {
        let (mut act, mut result) = (Some(act), None);
        self.host
            .as_ref()?
            .lend(&mut |parts| result = act.take().map(|act| act(parts)));
        result
    }

    /// Moves `follower` and its agent to `team`, or out of any.
    pub(super) fn seat(follower: &Rc<Follower>, team: Option<Rc<Self>>) {
        let mut seat = follower.seat.borrow_mut();
        if let Seat::With(old, id) = &*seat {
            let mut crew = old.crew.borrow_mut();
            crew.members.remove(*id);
            let agent = crew
                .crowd
                .remove(*id)
                .expect("a seat is given up on leaving");
            drop(crew);
            *seat = Seat::Alone(Box::new(agent));
        }
        if let Some(team) = team
            && let Seat::Alone(agent) =
                std::mem::replace(&mut *seat, Seat::With(team.clone(), AgentId::default()))
        {
            let mut crew = team.crew.borrow_mut();
            let id = crew.crowd.add(*agent);
            let follower = follower.clone();
            crew.members.insert(
                id,
                Member {
                    follower,
                    is_steered: false,
                },
            );
            *seat = Seat::With(team.clone(), id);
        }
    }

    /// Notes whether the tick should read the steering of the follower at `id`.
    pub(super) fn set_steered(&self, id: AgentId, is_steered: bool) {
        let Crew { crowd, members } = &mut *self.crew.borrow_mut();
        members[id].is_steered = is_steered;
        if let Some(agent) = crowd.get_mut(id).filter(|_| !is_steered) {
            agent.steer(None);
        }
    }

    /// Everything but the signals, which [`Self::announce`] emits.
    pub fn tick(&self, changed: &[Rect], moved_walls: &[Rect], answers: Vec<Answer>, delta: f32) {
        let started = Instant::now();
        let is_moving = delta >= SHORTEST_TICK && self.len() > 0;
        if is_moving {
            self.read_bodies(delta);
        }
        self.take_paths(changed, moved_walls, answers);
        if is_moving {
            self.read_steering(delta);
            self.crew.borrow_mut().crowd.step(&workers::pool(), delta);
        }
        self.request_paths();
        if is_moving {
            self.move_bodies(delta);
        }
        self.tick_seconds.set(started.elapsed().as_secs_f64());
    }

    pub fn announce(&self) {
        for follower in self.with_events.take() {
            follower.emit_events();
        }
    }

    /// Also withdraws the requests of those who have left.
    pub(super) fn request_paths(&self) {
        self.with_grid(|parts| self.crew.borrow_mut().crowd.request_paths(parts.requests));
    }

    fn read_bodies(&self, delta: f32) {
        let Crew { crowd, members } = &mut *self.crew.borrow_mut();
        for (id, agent) in crowd.iter_mut() {
            members[id].follower.show_to(agent, delta);
        }
        let mut passers_by = std::mem::take(&mut crowd.passers_by);
        roster::list_passers_by(self, &mut passers_by, || crowd.surroundings());
        crowd.passers_by = passers_by;
    }

    pub(super) fn list_discs_near(&self, [min, max]: [Vec2; 2], discs: &mut Vec<Disc>) {
        let meets = |[low, high]: [Vec2; 2]| (low.cmple(max) & high.cmpge(min)).all();
        if self.surroundings.get().is_some_and(meets) {
            let is_near =
                |disc: &Disc| meets([-disc.radius, disc.radius].map(|side| disc.centre() + side));
            discs.extend(self.crew.borrow().crowd.discs().filter(is_near));
        }
    }

    fn take_paths(&self, changed: &[Rect], moved_walls: &[Rect], answers: Vec<Answer>) {
        let mut asking: Vec<_> = {
            let Crew { crowd, members } = &mut *self.crew.borrow_mut();
            self.with_grid(|parts| crowd.survey(parts.grid, changed, moved_walls));
            answers
                .into_iter()
                .for_each(|answer| drop(crowd.deliver(answer)));
            let asks =
                |agent: &Agent| agent.settings().source == PathSource::Caller && agent.wants_path();
            let asking = crowd.iter().filter(|(_, agent)| asks(agent));
            asking.map(|(id, _)| members[id].follower.clone()).collect()
        };
        // Each tick starts further on, so that nobody waits for ever.
        let first = self
            .other_searches
            .get()
            .checked_rem(asking.len())
            .unwrap_or(0);
        self.other_searches.set(first + OTHER_SEARCHES_PER_TICK);
        asking.rotate_left(first);
        for follower in asking.iter().take(OTHER_SEARCHES_PER_TICK) {
            follower.search_elsewhere();
        }
    }

    fn read_steering(&self, delta: f32) {
        let steered: Vec<_> = {
            let members = &self.crew.borrow().members;
            members
                .values()
                .filter(|member| member.is_steered)
                .map(|member| member.follower.clone())
                .collect()
        };
        // A stick may be a script's, so all are read before the grid is borrowed.
        let read = |follower: Rc<Follower>| {
            let joystick = SteerInput::read_joystick(&follower.steering);
            (follower, joystick)
        };
        let steered: Vec<_> = steered.into_iter().map(read).collect();
        let steer = |mut grid: Option<&mut Grid>| {
            for (follower, joystick) in &steered {
                follower.obey_stick(*joystick, grid.as_deref_mut(), delta);
            }
        };
        if !steered.is_empty() {
            self.with_grid(|parts| steer(Some(parts.grid)))
                .unwrap_or_else(|| steer(None));
        }
    }

    fn move_bodies(&self, delta: f32) {
        let max_step = self
            .with_grid(|parts| parts.grid.stature().step)
            .unwrap_or(Stature::default().step);
        let mut moves = self.moves.take();
        {
            let (crew, mut with_events) = (self.crew.borrow(), self.with_events.borrow_mut());
            for (id, agent) in crew.crowd.iter() {
                let follower = &crew.members[id].follower;
                if follower.is_processing.get() {
                    moves.push((follower.clone(), Move::of(agent)));
                    with_events.extend((agent.event_count() > 0).then(|| follower.clone()));
                }
            }
        }
        for (follower, step) in moves.drain(..) {
            follower.drive(&step, max_step, delta);
        }
        self.moves.set(moves);
    }
}
