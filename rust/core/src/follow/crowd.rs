use std::collections::HashMap;
use std::sync::Arc;

use glam::{Vec2, Vec3Swizzles};
use slotmap::DenseSlotMap;

use super::jostle::Manner;
use super::packs::Packs;
use super::site::Site;
use super::step::Tick;
use super::{Agent, Settings};
use crate::avoid::{Disc, DiscIndex};
use crate::grid::{Grid, Rect};
use crate::pool::Pool;
use crate::requests::Ticket;
use crate::surface::Closed;

/// A crowd no larger is not worth waking a worker for.
const SMALL_CROWD: usize = 96;
/// Agents that one thread steps at a time: few, because the tick waits for the last batch.
const BATCH: usize = 32;

slotmap::new_key_type! {
    pub struct AgentId;
}

/// Agents that are ticked together and avoid each other. One tick is, in order:
///
/// 1. [`Agent::observe`] for each body, and [`Crowd::passers_by`] for the others;
/// 2. [`Crowd::survey`], with the cells that changed;
/// 3. [`Crowd::deliver`] for each answer from the queue;
/// 4. [`Crowd::step`], then [`Crowd::request_paths`];
/// 5. moving each body as its agent says, then [`Agent::next_event`].
///
/// The result is the same on any number of threads.
#[derive(Debug, Default)]
pub struct Crowd {
    pub(super) agents: DenseSlotMap<AgentId, Agent>,
    /// Bodies that are avoided, but are no agents.
    pub passers_by: Vec<Disc>,
    /// The requests of agents that have left.
    pub(super) orphans: Vec<Ticket>,
    pub(super) tickets: HashMap<Ticket, AgentId>,
    site: Option<Arc<Site>>,
    version: u64,
    ticks: u64,
    discs: Vec<Disc>,
    manners: Vec<Manner>,
    index: DiscIndex,
    packs: Packs,
}

impl Crowd {
    pub fn add(&mut self, mut agent: Agent) -> AgentId {
        let costs = &agent.settings.query.terrain_costs;
        agent.footing.set_site(self.site.clone(), costs, None);
        agent.replan();
        self.agents.insert(agent)
    }

    pub fn remove(&mut self, id: AgentId) -> Option<Agent> {
        let mut agent = self.agents.remove(id)?;
        self.orphans.extend(agent.plan.ticket.take());
        agent.ask_again();
        agent.footing.set_site(None, &[], None);
        agent.halt();
        Some(agent)
    }

    pub fn get(&self, id: AgentId) -> Option<&Agent> {
        self.agents.get(id)
    }

    pub fn get_mut(&mut self, id: AgentId) -> Option<&mut Agent> {
        self.agents.get_mut(id)
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = (AgentId, &Agent)> {
        self.agents.iter()
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (AgentId, &mut Agent)> {
        self.agents.iter_mut()
    }

    /// A box, along the world's x and z, that holds all that its agents could meet soon. `None`
    /// with no agents.
    pub fn surroundings(&self) -> Option<[Vec2; 2]> {
        let around = |agent: &Agent| {
            let Settings {
                radius,
                speed,
                avoidance,
                ..
            } = &agent.settings;
            let reach = radius + speed * avoidance.horizon;
            [agent.feet.xz() - reach, agent.feet.xz() + reach]
        };
        self.agents
            .values()
            .map(around)
            .reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
    }

    /// Its agents as another crowd should see them, among its [`Crowd::passers_by`].
    pub fn discs(&self) -> impl Iterator<Item = Disc> {
        self.agents.values().map(Agent::disc)
    }

    /// Catches up with `grid`, whose `changed` cells and `moved_walls` differ from the last call's.
    pub fn survey(&mut self, grid: &mut Grid, changed: &[Rect], moved_walls: &[Rect]) {
        // A site that is kept makes the next edit copy a tile.
        if self.agents.is_empty() {
            self.site = None;
            return;
        }
        if !grid.is_baked() {
            if self.site.take().is_some() {
                for agent in self.agents.values_mut() {
                    agent
                        .footing
                        .set_site(None, &agent.settings.query.terrain_costs, None);
                    agent.note_grid_moved();
                }
            }
            return;
        }
        let old = self.site.as_deref();
        let same_frame = old.is_some_and(|site| site.frame == *grid.frame());
        if same_frame && self.version == grid.version() && changed.is_empty() {
            return;
        }
        let costs = (1..=u8::MAX).map(|terrain| (terrain, grid.terrain_cost(terrain)));
        let site = Site {
            ground: grid.truest_cells().clone(),
            frame: *grid.frame(),
            stature: grid.stature(),
            closed: Closed::default().with(costs),
        };
        let in_place = old.is_some_and(|old| {
            same_frame
                && old.closed == site.closed
                && old.ground.is_exact() == site.ground.is_exact()
                && old.ground.region() == site.ground.region()
        });
        let (site, stale) = (Arc::new(site), [moved_walls, changed].concat());
        for agent in self.agents.values_mut() {
            let costs = &agent.settings.query.terrain_costs;
            (agent.footing).set_site(Some(site.clone()), costs, in_place.then_some(&stale));
            match same_frame {
                true => agent.note_changes(&site.frame, changed, moved_walls),
                false => agent.note_grid_moved(),
            }
        }
        (self.site, self.version) = (Some(site), grid.version());
    }

    /// Steers, avoids and moves every agent by `delta` seconds.
    pub fn step(&mut self, pool: &Pool, delta: f32) {
        self.publish();
        self.ticks += 1;
        let tick = Tick {
            number: self.ticks,
            delta,
            discs: &self.discs,
            manners: &self.manners,
            index: &self.index,
            packs: &self.packs,
        };
        let agents = self.agents.values_as_mut_slice();
        let batch = match agents.len() <= SMALL_CROWD {
            true => SMALL_CROWD,
            false => BATCH,
        };
        pool.for_each_batch(agents, batch, |first, agents| {
            agents.iter().for_each(Agent::preload);
            for (offset, agent) in agents.iter_mut().enumerate() {
                agent.step(first + offset, &tick);
            }
        });
    }

    /// Copies what neighbours may see of each other, as it stood before anyone stepped.
    fn publish(&mut self) {
        self.discs.clear();
        self.manners.clear();
        for agent in self.agents.values() {
            self.discs.push(agent.disc());
            self.manners.push(agent.manner);
        }
        for disc in &self.passers_by {
            let manner = Manner::of_passer_by(disc.velocity, self.discs.len());
            self.manners.push(manner);
            self.discs.push(*disc);
        }
        if self.ticks.is_multiple_of(4) {
            self.packs
                .recount(self.manners.iter().filter_map(|manner| manner.settled));
        }
        self.index.rebuild(&self.discs);
    }
}
