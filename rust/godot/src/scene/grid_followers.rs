//! The followers of one grid, and the engine's share of their tick.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;

use glam::{Vec2, Vec3, Vec3Swizzles};
use godot::prelude::*;
use gridwalk::avoid::Disc;
use gridwalk::follow::{Agent, AgentId, Beyond, GroundMove, Passage, PathSource, Senses};
use gridwalk::grid::Frame;
use slotmap::SecondaryMap;

use crate::follow::{Follower, Move, Surroundings};
use crate::grid::{GridNews, SharedGrid};
use crate::marks::key;

/// Navigation maps and waypoint graphs are searched on the main thread, this often in one tick.
const OTHER_SEARCHES_PER_TICK: usize = 32;

pub struct GridFollowers {
    pub grid: SharedGrid,
    /// The grid's. `None` for the followers that have no grid.
    pub node: Option<InstanceId>,
    /// Among its scene's grids, while it is one of them.
    pub index: Cell<Option<usize>>,
    /// A box around all that its agents could meet, as of its last tick beside other grids.
    pub surroundings: Cell<Option<[Vec2; 2]>>,
    /// The grid's, as of the start of this tick.
    pub storey: Cell<u8>,
    /// Its agents that are on links to other grids or wait for them, after its last tick.
    pub departures: RefCell<Vec<Passage>>,
    /// How long the last tick took, signals aside.
    pub tick_seconds: Cell<f64>,
    /// The same without drawing. Zero with no followers.
    pub follower_seconds: Cell<f64>,
    /// Where the grid was in its last tick, and how it had come there.
    frame: Cell<Option<Frame>>,
    ground_move: Cell<Option<GroundMove>>,
    members: RefCell<SecondaryMap<AgentId, Rc<Follower>>>,
    /// Kept between ticks for its memory.
    moves: Cell<Vec<(Rc<Follower>, Move)>>,
    /// Each tick starts further on among those who wait for another source, so that nobody waits
    /// for ever.
    next_other_search: Cell<usize>,
}

impl GridFollowers {
    pub fn new(grid: SharedGrid, node: Option<InstanceId>) -> Self {
        Self {
            grid,
            node,
            index: Cell::default(),
            surroundings: Cell::default(),
            storey: Cell::default(),
            departures: RefCell::default(),
            tick_seconds: Cell::default(),
            follower_seconds: Cell::default(),
            frame: Cell::default(),
            ground_move: Cell::default(),
            members: RefCell::default(),
            moves: Cell::default(),
            next_other_search: Cell::default(),
        }
    }

    pub fn len(&self) -> usize {
        self.members.borrow().len()
    }

    /// As the core knows the grid among others.
    pub fn name(&self) -> u64 {
        self.node.map_or(0, key)
    }

    pub fn members(&self) -> Vec<Rc<Follower>> {
        self.members.borrow().values().cloned().collect()
    }

    pub fn add(&self, follower: &Rc<Follower>) {
        if let Some(id) = follower.join(&self.grid) {
            self.members.borrow_mut().insert(id, follower.clone());
        }
    }

    pub fn remove(&self, follower: &Follower) {
        if let Some(id) = follower.leave() {
            self.members.borrow_mut().remove(id);
        }
    }

    /// See [`Grid::remoteness`](gridwalk::grid::Grid::remoteness).
    pub fn remoteness(&self, feet: Vec3) -> u64 {
        self.grid
            .synced(|grid| grid.world.grid.remoteness(feet, grid.recipe().region))
    }

    /// Of every `step`th follower from the `first` on, adds those that have no floor here.
    pub fn list_strays(&self, first: usize, step: usize, strays: &mut VecDeque<Rc<Follower>>) {
        let members = self.members.borrow();
        let is_stray = |follower: &&Rc<Follower>| {
            follower
                .find_feet(false)
                .is_some_and(|feet| self.remoteness(feet) > 0)
                && !follower.agent(|agent| agent.is_on_link())
        };
        strays.extend(
            members
                .values()
                .skip(first)
                .step_by(step)
                .filter(is_stray)
                .cloned(),
        );
    }

    /// Adds its agents that reach into a box, for another grid's to avoid.
    pub fn list_discs_near(&self, [min, max]: [Vec2; 2], discs: &mut Vec<Disc>) {
        let meets = |[low, high]: [Vec2; 2]| (low.cmple(max) & high.cmpge(min)).all();
        let is_near =
            |disc: &Disc| meets([-disc.radius, disc.radius].map(|side| disc.centre() + side));
        if self.surroundings.get().is_some_and(meets) {
            self.grid
                .with(|grid| discs.extend(grid.world.crowd.discs().filter(is_near)));
        }
    }

    /// Gives `discs` their velocities over the ground, while that carries the followers.
    pub fn discount_ground_move(&self, discs: &mut [Disc], delta: f32) {
        let Some((ground, frame)) = self.ground_move.get().zip(self.frame.get()) else {
            return;
        };
        let rides = |(_, agent): (_, &Agent)| agent.has_ridden_to(&frame);
        if self.grid.with(|grid| grid.world.crowd.iter().any(rides)) {
            for disc in discs.iter_mut().filter(|disc| disc.velocity != Vec2::ZERO) {
                disc.velocity -= (ground.point(disc.feet) - disc.feet).xz() / delta;
            }
        }
    }

    /// Once a tick.
    pub fn describe(&self, has_lifts: bool, has_joins: impl FnOnce() -> bool) -> Surroundings {
        self.grid.synced(|grid| {
            let cells = &grid.world.grid;
            let (frame, before) = (*cells.frame(), self.frame.replace(Some(*cells.frame())));
            let ground = before.and_then(|before| GroundMove::between(&before, &frame));
            self.ground_move.set(ground);
            let is_flat = cells.is_baked() && !cells.cells().has_heights();
            Surroundings {
                frame,
                has_moved: ground.is_some(),
                max_step: cells.stature().step,
                wall_layers: (!is_flat).then(|| grid.recipe().mask),
                has_lifts,
                has_joins: has_joins(),
            }
        })
    }

    /// Tells the agents of their bodies, their sticks and the paths from other sources. Returns the
    /// followers that want to know the way over other grids.
    pub fn read_inputs(&self, around: Surroundings, delta: f32) -> Vec<Rc<Follower>> {
        let (mut steered, mut asking, mut lost) = (Vec::new(), Vec::new(), Vec::new());
        self.grid.with(|grid| {
            let members = self.members.borrow();
            for (id, agent) in grid.world.crowd.iter_mut() {
                let follower = &members[id];
                follower.show_body(agent, around, delta);
                if follower.has_stale_query() {
                    follower.mark_changed();
                }
                steered.extend(follower.is_steered().then(|| follower.clone()));
                lost.extend(agent.wants_guidance().then(|| follower.clone()));
                let asks = agent.settings().source == PathSource::Caller && agent.wants_path();
                asking.extend(asks.then(|| follower.clone()));
            }
        });
        // Both may run scripts, so the grid is not held.
        steered
            .iter()
            .for_each(|follower| follower.read_stick(delta));
        let first = self
            .next_other_search
            .get()
            .checked_rem(asking.len())
            .unwrap_or(0);
        self.next_other_search.set(first + OTHER_SEARCHES_PER_TICK);
        asking.rotate_left(first);
        for follower in asking.iter().take(OTHER_SEARCHES_PER_TICK) {
            follower.search_elsewhere();
        }
        lost
    }

    pub fn tick_world(&self, around: Surroundings, delta: f32) -> GridNews {
        let members = &self.members.borrow();
        self.grid.with(|grid| {
            grid.world.crowd.outlook.is_baking = grid.is_baking();
            let news = grid.tick(delta, &mut PhysicsSenses { members, around });
            let crowd = &mut grid.world.crowd;
            crowd.arrivals.clear();
            let departures = around
                .has_joins
                .then(|| crowd.departures().copied().collect());
            self.departures.replace(departures.unwrap_or_default());
            news
        })
    }

    /// Returns the followers that have signals to emit, and adds those that a link has brought to
    /// another grid to `leaving`.
    pub fn move_bodies(
        &self,
        around: Surroundings,
        leaving: &RefCell<Vec<Rc<Follower>>>,
        delta: f32,
    ) -> Vec<Rc<Follower>> {
        let (mut moves, mut with_events) = (self.moves.take(), Vec::new());
        self.grid.with(|grid| {
            let members = self.members.borrow();
            for (id, agent) in grid.world.crowd.iter() {
                let follower = &members[id];
                if agent.new_grid().is_some() {
                    leaving.borrow_mut().push(follower.clone());
                }
                if follower.is_processing() {
                    moves.push((follower.clone(), Move::of(agent)));
                    with_events.extend((agent.event_count() > 0).then(|| follower.clone()));
                }
            }
        });
        for (follower, step) in moves.drain(..) {
            follower.drive(&step, around.max_step, delta);
        }
        self.moves.set(moves);
        with_events
    }
}

struct PhysicsSenses<'a> {
    members: &'a SecondaryMap<AgentId, Rc<Follower>>,
    around: Surroundings,
}

impl Senses for PhysicsSenses<'_> {
    fn is_exempt(&mut self, id: AgentId, agent: &Agent, motion: Vec2) -> bool {
        self.members[id].is_exempt(agent, motion, self.around)
    }

    fn beyond(&mut self, id: AgentId, agent: &Agent, motion: Vec2) -> Beyond {
        self.members[id].beyond(agent, motion, self.around)
    }
}
