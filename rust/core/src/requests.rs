//! The one queue that path requests wait in, off the game's thread.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, VecDeque};
use std::sync::{Arc, Mutex, OnceLock};

use glam::Vec3;

use crate::Error;
use crate::grid::{Grid, Reader};
use crate::pool::{Pool, Signal, lock};
use crate::search::{FlowField, Path, Query, Snapshot, Status};

/// The most requests that can wait at once.
pub const MAX_WAITING: usize = 1 << 20;

/// Flow fields kept for later requests, at a byte a cell each.
const MOST_FLOWS: usize = 4;

/// Names one request. Later requests have greater tickets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Ticket(u64);

/// A finished request.
#[derive(Clone, Debug, PartialEq)]
pub struct Answer {
    /// What [`Requests::submit`] gave.
    pub ticket: Ticket,
    /// What was found.
    pub path: Path,
    /// The [`Grid::version`] that was searched. The grid may have changed since.
    pub version: u64,
}

/// Makes another path of the one that was found, on the thread that found it.
pub(crate) type Revision = Box<dyn Fn(&Snapshot, Path) -> Path + Send + Sync>;

struct Request {
    from: Vec3,
    to: Vec3,
    query: Query,
    revision: Option<Revision>,
}

impl Request {
    fn goal(&self) -> [u32; 3] {
        self.to.to_array().map(f32::to_bits)
    }
}

/// A flow field that many requests with one goal follow. The first of them to start makes it.
struct Flow {
    goal: [u32; 3],
    query: Query,
    version: u64,
    /// The tick.
    begun: u64,
    /// Of the requests that were waiting when it was begun.
    starts: Vec<Vec3>,
    /// From the goal to the furthest of them.
    range: f32,
    field: OnceLock<Option<FlowField>>,
}

impl Flow {
    /// Whether `grid` has changed only where the field does not reach.
    fn survives(&self, grid: &Grid) -> bool {
        let field = self.field.get().and_then(Option::as_ref);
        field.is_some_and(|field| grid.is_unchanged_in(field.bounds, self.version))
    }
}

/// A request that has been handed to the workers.
struct StartedSearch {
    ticket: Ticket,
    from: Vec3,
    to: Vec3,
    version: u64,
    /// Taken by whoever searches, so that it is let go of at once.
    snapshot: Mutex<Option<Snapshot>>,
    flow: Option<Arc<Flow>>,
    revision: Option<Revision>,
    path: OnceLock<Path>,
    cancelled: Signal,
    due: u64,
}

impl StartedSearch {
    /// Searches, or waits for the thread that is searching.
    fn finish(&self, closing: &Signal) -> &Path {
        self.path.get_or_init(|| {
            let snapshot = lock(&self.snapshot).take();
            let Some(snapshot) =
                snapshot.filter(|_| !self.cancelled.is_raised() && !closing.is_raised())
            else {
                return Path::none(Status::Invalid);
            };
            let field = self.flow.as_ref().and_then(|flow| {
                let make = || snapshot.flow_field(self.to, &flow.starts, &|| closing.is_raised());
                flow.field.get_or_init(make).as_ref()
            });
            let path = snapshot.find_in_flow(field, self.from, self.to);
            match &self.revision {
                Some(revise) => revise(&snapshot, path),
                None => path,
            }
        })
    }
}

/// Requests start in order of priority, then of age, and none starts before the grid is baked. Many
/// with one goal and query share a flow field.
pub struct Requests {
    /// The most searches under way at once, and so the most started in one tick.
    pub searches_per_tick: usize,
    /// When above zero, each answer comes exactly this many ticks after its search starts, waiting
    /// for it if need be, and does not depend on timing or on the number of threads.
    pub delivery_ticks: u32,
    waiting: BTreeMap<(Reverse<i32>, Ticket), Request>,
    priorities: HashMap<Ticket, i32>,
    /// How many waiting requests have each goal.
    demand: HashMap<[u32; 3], usize>,
    /// The newest last.
    flows: VecDeque<Arc<Flow>>,
    /// In the order that they were started.
    started: VecDeque<Arc<StartedSearch>>,
    issued: u64,
    tick: u64,
}

impl Default for Requests {
    fn default() -> Self {
        Self {
            searches_per_tick: Self::DEFAULT_SEARCHES_PER_TICK,
            delivery_ticks: 0,
            waiting: BTreeMap::new(),
            priorities: HashMap::new(),
            demand: HashMap::new(),
            flows: VecDeque::new(),
            started: VecDeque::new(),
            issued: 0,
            tick: 0,
        }
    }
}

impl Requests {
    /// What `searches_per_tick` starts at.
    pub const DEFAULT_SEARCHES_PER_TICK: usize = 256;

    /// A higher `priority` starts sooner. To replace a request, cancel it and submit another.
    pub fn submit(
        &mut self,
        from: Vec3,
        to: Vec3,
        query: Query,
        priority: i32,
    ) -> Result<Ticket, Error> {
        self.submit_revised([from, to], query, priority, None)
    }

    pub(crate) fn submit_revised(
        &mut self,
        [from, to]: [Vec3; 2],
        query: Query,
        priority: i32,
        revision: Option<Revision>,
    ) -> Result<Ticket, Error> {
        Error::unless(
            self.waiting.len() < MAX_WAITING,
            "the number of waiting requests",
            "at most 1048576",
        )?;
        self.issued += 1;
        let ticket = Ticket(self.issued);
        let request = Request {
            from,
            to,
            query,
            revision,
        };
        *self.demand.entry(request.goal()).or_default() += 1;
        self.waiting.insert((Reverse(priority), ticket), request);
        self.priorities.insert(ticket, priority);
        Ok(ticket)
    }

    /// The request is never answered.
    pub fn cancel(&mut self, ticket: Ticket) {
        if self.take_waiting(ticket).is_none()
            && let Some(index) = self.started.iter().position(|task| task.ticket == ticket)
        {
            self.started
                .remove(index)
                .inspect(|task| task.cancelled.raise());
        }
    }

    /// Whether its search has yet to start.
    pub(crate) fn is_waiting(&self, ticket: Ticket) -> bool {
        self.priorities.contains_key(&ticket)
    }

    /// The request, and how many with its goal were waiting.
    fn take_waiting(&mut self, ticket: Ticket) -> Option<(Request, usize)> {
        let request = self
            .waiting
            .remove(&(Reverse(self.priorities.remove(&ticket)?), ticket))?;
        let demand = self.demand.remove(&request.goal())?;
        if demand > 1 {
            self.demand.insert(request.goal(), demand - 1);
        }
        Some((request, demand))
    }

    /// A field for this request's goal, if there is one or `demand` makes one worthwhile.
    fn flow_for(
        &mut self,
        request: &Request,
        demand: usize,
        snapshot: &Snapshot,
    ) -> Option<Arc<Flow>> {
        let known = self.flows.iter().rfind(|flow| {
            flow.goal == request.goal()
                && flow.query == request.query
                && request.from.distance(request.to) <= flow.range
        });
        if known.is_some() || !snapshot.favours_flow(demand) {
            return known.cloned();
        }
        if self.flows.len() == MOST_FLOWS {
            // With more goals than fields, each request would else begin a field of its own.
            self.flows.pop_front_if(|oldest| oldest.begun < self.tick)?;
        }
        let fellows = self
            .waiting
            .values()
            .chain([request])
            .filter(|other| other.goal() == request.goal() && other.query == request.query);
        let starts = Vec::from_iter(fellows.map(|other| other.from));
        self.flows.push_back(Arc::new(Flow {
            range: starts
                .iter()
                .map(|start| start.distance(request.to))
                .fold(0.0, f32::max),
            starts,
            begun: self.tick,
            goal: request.goal(),
            query: request.query.clone(),
            version: snapshot.version(),
            field: OnceLock::new(),
        }));
        self.flows.back().cloned()
    }

    /// Requests that have not been answered yet.
    pub fn len(&self) -> usize {
        self.waiting.len() + self.started.len()
    }

    /// Whether every request has been answered.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Begins a tick, and returns the answers that are due, in the order that they were started.
    pub fn collect(&mut self) -> Vec<Answer> {
        self.tick += 1;
        let (fixed, tick) = (self.delivery_ticks > 0, self.tick);
        let mut answers = Vec::new();
        self.started.retain(|task| {
            let due = if fixed {
                task.due <= tick
            } else {
                task.path.get().is_some()
            };
            if due {
                answers.push(Answer {
                    ticket: task.ticket,
                    path: task.finish(&Signal::default()).clone(),
                    version: task.version,
                });
            }
            !due
        });
        answers
    }

    /// Starts searches. Call it once at the end of each tick, so that they run between ticks.
    pub fn dispatch(&mut self, grid: &mut Grid, pool: &Pool) {
        if !grid.is_baked() {
            return;
        }
        let fixed = self.delivery_ticks > 0;
        let room = self.searches_per_tick.max(1).saturating_sub(if fixed {
            0
        } else {
            self.started.len()
        });
        // Whether a field is ready depends on timing.
        self.flows
            .retain(|flow| flow.version == grid.version() || !fixed && flow.survives(grid));
        for _ in 0..room {
            let Some(&(_, ticket)) = self.waiting.keys().next() else {
                break;
            };
            let Some((request, demand)) = self.take_waiting(ticket) else {
                break;
            };
            let (mut snapshot, cancelled) = (
                grid.snapshot_for(Reader::Worker, &request.query),
                Signal::default(),
            );
            snapshot.unwanted = Some(cancelled.clone());
            let task = Arc::new(StartedSearch {
                ticket,
                from: request.from,
                to: request.to,
                version: grid.version(),
                flow: self.flow_for(&request, demand, &snapshot),
                revision: request.revision,
                snapshot: Mutex::new(Some(if fixed {
                    snapshot.repeatable()
                } else {
                    snapshot
                })),
                path: OnceLock::new(),
                cancelled,
                due: self.tick + u64::from(self.delivery_ticks),
            });
            self.started.push_back(task.clone());
            let closing = pool.closing();
            pool.spawn(move || _ = task.finish(&closing));
        }
    }
}

impl Drop for Requests {
    fn drop(&mut self) {
        self.started.iter().for_each(|task| task.cancelled.raise());
    }
}
