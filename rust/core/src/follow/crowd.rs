use std::collections::HashMap;
use std::sync::Arc;

use glam::{Vec2, Vec3, Vec3Swizzles};
use slotmap::DenseSlotMap;

use super::agent::{Agent, CrowdView};
use super::board::{by_cells, step_pieces};
use super::deck::Deck;
use super::footing::Hexagons;
use super::formation::fit_late;
use super::groups::GoalGroups;
use super::ledge_guard::Beyond;
use super::link_queue::call_next;
use super::outlook::Outlook;
use super::passage::Passage;
use super::right_of_way::{Broadcast, Claim};
use super::short_cuts::{Change, ShortCutRota};
use super::site::Site;
use super::slot_trade::trade_slots;
use super::standing::{StandingBody, way_round};
use crate::avoid::{Disc, DiscIndex};
use crate::grid::{Frame, Grid, Rect};
use crate::ordering::OrderBy;
use crate::pool::Pool;
use crate::requests::{Answer, Requests, Ticket};
use crate::surface::Closed;

/// A crowd no larger is not worth waking a worker for.
const SMALL_CROWD: usize = 96;
/// Agents that one thread steps at a time: few, because the tick waits for the last batch.
const BATCH: usize = 32;
/// Ticks between two counts of the groups that rest around goals.
const RECOUNT_TICKS: u64 = 4;
/// Ticks between two rounds of trading slots.
const TRADE_TICKS: u64 = 10;

slotmap::new_key_type! {
    /// Names an agent within its crowd. It is never used again after the agent has left.
    pub struct AgentId;
}

/// What a steered agent asks of the game, because the grid does not keep it. Each `motion`
/// starts at the agent's feet. `()` knows no more than the grid.
pub trait Senses {
    /// Whether the first thing that the agent would bump into is one that its stick should lead up
    /// to, and not round.
    fn is_exempt(&mut self, _id: AgentId, _agent: &Agent, _motion: Vec2) -> bool {
        false
    }

    /// What the agent would meet on a move that ends just past the edge of the grid's floor.
    fn beyond(&mut self, _id: AgentId, _agent: &Agent, _motion: Vec2) -> Beyond {
        Beyond::Drop
    }
}

impl Senses for () {}

/// Agents that a [`World`](crate::World) ticks together, and that avoid each other.
#[derive(Debug, Default)]
pub struct Crowd {
    agents: DenseSlotMap<AgentId, Agent>,
    /// Bodies that are avoided, but are no agents of this crowd.
    pub passers_by: Vec<Disc>,
    /// The lifts, ferries and bridges that its agents may ride.
    pub decks: Vec<Deck>,
    /// The agents of other crowds that are coming here over links. See [`Crowd::departures`].
    pub arrivals: Vec<Passage>,
    /// Decides whether an order that falls short of its goal ends or waits.
    pub outlook: Outlook,
    tickets: HashMap<Ticket, AgentId>,
    site: Option<Arc<Site>>,
    version: u64,
    ticks: u64,
    discs: Vec<Disc>,
    broadcasts: Vec<Broadcast>,
    index: DiscIndex,
    groups: GoalGroups,
    short_cuts: ShortCutRota,
}

impl Crowd {
    /// Any order that the agent has goes on, with a path on this crowd's grid.
    pub fn add(&mut self, mut agent: Agent) -> AgentId {
        agent.join_crowd(self.site.clone());
        self.agents.insert(agent)
    }

    pub(crate) fn remove(&mut self, id: AgentId, requests: &mut Requests) -> Option<Agent> {
        let mut agent = self.agents.remove(id)?;
        withdraw(agent.ticket.take(), &mut self.tickets, requests);
        agent.leave_crowd();
        Some(agent)
    }

    /// Whether it has no agents.
    pub fn is_empty(&self) -> bool {
        self.agents.is_empty()
    }

    /// `None` once the agent has left.
    pub fn get(&self, id: AgentId) -> Option<&Agent> {
        self.agents.get(id)
    }

    /// `None` once the agent has left.
    pub fn get_mut(&mut self, id: AgentId) -> Option<&mut Agent> {
        self.agents.get_mut(id)
    }

    /// Every agent, in the order in which they step.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (AgentId, &Agent)> {
        self.agents.iter()
    }

    /// As [`Self::iter`].
    pub fn iter_mut(&mut self) -> impl Iterator<Item = (AgentId, &mut Agent)> {
        self.agents.iter_mut()
    }

    /// A box, along the world's x and z, that holds all that its agents could meet soon. `None`
    /// with no agents.
    pub fn surroundings(&self) -> Option<[Vec2; 2]> {
        let around = |agent: &Agent| {
            let (settings, centre) = (agent.settings(), agent.feet().xz());
            let reach = settings.radius + settings.speed * settings.avoidance.horizon;
            [centre - reach, centre + reach]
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

    /// Its agents that are on a link to another grid, or wait for one.
    pub fn departures(&self) -> impl Iterator<Item = &Passage> {
        let passages = self.agents.values().filter_map(Agent::passage);
        passages.filter(|passage| passage.onward_grid.is_some())
    }

    /// Catches up with `grid`, whose `changed` cells and `moved_walls` differ from the last call's.
    /// Unless it `was_edited`, only obstacles have changed them.
    pub(crate) fn catch_up(
        &mut self,
        grid: &mut Grid,
        changed: &[Rect],
        moved_walls: &[Rect],
        was_edited: bool,
    ) {
        // A site that is kept makes the next edit copy a tile.
        if self.agents.is_empty() {
            self.site = None;
            return;
        }
        if !grid.is_baked() {
            if self.site.take().is_some() {
                for agent in self.agents.values_mut() {
                    agent.set_site(None, None);
                    agent.note_grid_moved();
                }
            }
            return;
        }
        if self.site.is_none() {
            self.fit_slots(grid);
        }
        let old = self.site.as_deref();
        let same_frame = old.is_some_and(|site| site.frame == *grid.frame());
        if same_frame && self.version == grid.version() && changed.is_empty() {
            return;
        }
        let costs: [f32; 256] = std::array::from_fn(|terrain| grid.terrain_cost(terrain as u8));
        let site = Site {
            hexagons: Hexagons::of(grid),
            ground: grid.truest_cells().clone(),
            frame: *grid.frame(),
            stature: grid.stature(),
            closed: Closed::default().with((0..=u8::MAX).zip(costs)),
            costs,
        };
        let in_place = old.is_some_and(|old| {
            same_frame
                && old.closed == site.closed
                && old.ground.is_exact() == site.ground.is_exact()
                && old.ground.region() == site.ground.region()
        });
        let had_site = old.is_some();
        let (site, stale) = (Arc::new(site), [moved_walls, changed].concat());
        let change = Change {
            cells: &stale,
            frame: &site.frame,
            cheapest: match grid.has_links() {
                true => 0.0,
                false => costs[1..].iter().copied().fold(f32::MAX, f32::min),
            },
        };
        self.short_cuts.is_open = true;
        for agent in self.agents.values_mut() {
            agent.set_site(Some(site.clone()), in_place.then_some(&stale));
            agent.look_for_short_cut(change);
            match same_frame || had_site && agent.has_ridden_to(&site.frame) {
                true if was_edited => agent.note_changes(changed, moved_walls),
                true => agent.note_obstacles(&stale),
                false => agent.note_grid_moved(),
            }
        }
        (self.site, self.version) = (Some(site), grid.version());
    }

    /// A request that has not started names places that its agent has been carried away from.
    pub(crate) fn withdraw_stale_requests(&mut self, frame: &Frame, requests: &mut Requests) {
        if self.site.as_ref().is_none_or(|site| site.frame == *frame) {
            return;
        }
        for agent in self.agents.values_mut() {
            let has_ridden = agent.has_ridden_to(frame);
            let stale = (agent.ticket).take_if(|ticket| has_ridden && requests.is_waiting(*ticket));
            if stale.is_some() {
                withdraw(stale, &mut self.tickets, requests);
                agent.ask_again();
            }
        }
    }

    /// For the groups that were sent off before the bake.
    fn fit_slots(&mut self, grid: &mut Grid) {
        let centre_of = |agent: &mut Agent| agent.slot_mut()?.unfitted_centre;
        while let Some(centre) = self.agents.values_mut().find_map(centre_of) {
            let mut group = Vec::from_iter(self.agents.values_mut());
            group.retain_mut(|agent| centre_of(agent) == Some(centre));
            group.order_by(|a, b| b.settings().radius.total_cmp(&a.settings().radius));
            let (largest, snapshot) = (
                group[0].as_member(),
                grid.snapshot(&group[0].settings().search_query()),
            );
            let mut slots = Vec::from_iter(group.iter_mut().filter_map(|agent| agent.slot_mut()));
            fit_late(&mut slots, centre, largest, &snapshot);
            group.into_iter().for_each(Agent::replan);
        }
    }

    /// Hands `answer` to the agent that asked for it. Gives it back if none did.
    pub(crate) fn deliver(&mut self, answer: Answer) -> Option<Answer> {
        let Some(id) = self.tickets.remove(&answer.ticket) else {
            return Some(answer);
        };
        let agent = self.agents.get_mut(id)?;
        agent.ticket = None;
        agent.short_cuts.note_path(&answer.path);
        agent.take_path(answer.path.into());
        None
    }

    /// Turns the sticks into velocities. `senses` may ask the game, so this keeps to one thread.
    pub(crate) fn read_sticks(&mut self, grid: &mut Grid, delta: f32, senses: &mut impl Senses) {
        for (id, agent) in self
            .agents
            .iter_mut()
            .filter(|(_, agent)| agent.has_stick())
        {
            agent.read_stick(grid, delta, |agent, motion| {
                senses.is_exempt(id, agent, motion)
            });
            agent.watch_ledges(delta, |agent, motion| senses.beyond(id, agent, motion));
        }
    }

    /// Steers, avoids and moves every agent by `delta` seconds.
    pub(crate) fn step(&mut self, grid: &mut Grid, pool: &Pool, delta: f32) {
        self.short_cuts.serve(self.agents.values_as_mut_slice());
        let mut passages = Vec::from_iter(self.agents.values_mut().filter_map(Agent::passage_mut));
        if !passages.is_empty() {
            call_next(
                &mut passages,
                &self.arrivals,
                &self.decks,
                (&self.discs, &self.broadcasts),
                delta,
            );
        }
        let landing_spots = passages
            .iter()
            .map(|passage| &**passage)
            .chain(&self.arrivals)
            .filter_map(Passage::spot)
            .collect();
        self.publish(landing_spots);
        self.ticks += 1;
        if self.ticks.is_multiple_of(TRADE_TICKS) {
            trade_slots(self.agents.values_as_mut_slice(), &self.discs, &self.index);
        }
        let view = CrowdView {
            tick_number: self.ticks,
            delta,
            discs: &self.discs,
            broadcasts: &self.broadcasts,
            index: &self.index,
            groups: &self.groups,
            decks: &self.decks,
            outlook: self.outlook,
        };
        let agents = self.agents.values_as_mut_slice();
        let batch = match agents.len() <= SMALL_CROWD {
            true => SMALL_CROWD,
            false => BATCH,
        };
        pool.for_each_batch(agents, batch, |first, agents| {
            agents.iter().for_each(Agent::preload);
            for (offset, agent) in agents.iter_mut().enumerate() {
                agent.step(first + offset, &view);
            }
        });
        step_pieces(&mut self.agents, grid, &view);
    }

    /// Submits a request for each agent that wants a path, and withdraws those no longer wanted.
    pub(crate) fn request_paths(&mut self, requests: &mut Requests) {
        let mut standing: Option<Arc<[StandingBody]>> = None;
        let list_standing = || {
            let bodies = self.discs.iter().zip(&self.broadcasts);
            bodies
                .filter_map(|(disc, broadcast)| StandingBody::of(disc, broadcast))
                .collect()
        };
        let minds_pieces = |agent: &Agent| agent.reservation().is_some() && agent.wants_path();
        let standing_pieces: Option<Arc<[Vec3]>> =
            (self.agents.values().any(minds_pieces)).then(|| {
                self.agents
                    .values()
                    .flat_map(Agent::standing_places)
                    .collect()
            });
        for (id, agent) in &mut self.agents {
            let is_waiting = agent.is_waiting_for_path();
            withdraw(
                agent.ticket.take_if(|_| !is_waiting),
                &mut self.tickets,
                requests,
            );
            let Some((from, to)) = agent
                .wants_grid_path()
                .then(|| agent.wanted_path())
                .flatten()
            else {
                continue;
            };
            let settings = agent.settings();
            let revision = agent.goal().filter(|_| agent.seeks_detour()).map(|goal| {
                way_round(
                    standing.get_or_insert_with(list_standing).clone(),
                    agent.disc(),
                    [to, goal],
                )
            });
            let revision = match agent.piece() {
                Some(_) => {
                    let others = standing_pieces.clone().filter(|_| settings.reserves_cells);
                    Some(by_cells(
                        [from, to],
                        others.unwrap_or_default(),
                        agent.is_chasing(),
                    ))
                }
                None => revision,
            };
            match requests.submit_revised(
                [from, to],
                settings.search_query(),
                settings.request_priority,
                revision,
            ) {
                Ok(ticket) => {
                    agent.ticket = Some(ticket);
                    self.tickets.insert(ticket, id);
                }
                Err(_queue_is_full) => agent.ask_again(),
            }
        }
    }

    /// Copies what neighbours may see of each other, as it stood before anyone stepped.
    fn publish(&mut self, landing_spots: Vec<Disc>) {
        self.discs.clear();
        self.broadcasts.clear();
        for agent in self.agents.values() {
            self.discs.push(agent.disc());
            self.broadcasts.push(agent.broadcast());
        }
        for disc in &self.passers_by {
            let claim = Claim::of_passer_by(disc.velocity, self.discs.len());
            self.broadcasts.push(Broadcast {
                claim,
                ..Broadcast::default()
            });
            self.discs.push(*disc);
        }
        self.discs.extend(landing_spots);
        let spot = Broadcast {
            is_landing_spot: true,
            ..Broadcast::default()
        };
        self.broadcasts.resize(self.discs.len(), spot);
        if self.ticks.is_multiple_of(RECOUNT_TICKS) {
            self.groups.recount(
                self.broadcasts
                    .iter()
                    .filter_map(|broadcast| broadcast.settled),
            );
        }
        self.index.rebuild(&self.discs);
    }
}

fn withdraw(
    ticket: Option<Ticket>,
    tickets: &mut HashMap<Ticket, AgentId>,
    requests: &mut Requests,
) {
    if let Some(ticket) = ticket {
        tickets.remove(&ticket);
        requests.cancel(ticket);
    }
}
