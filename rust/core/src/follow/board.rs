//! Pieces: the agents that go from the centre of one cell to the next.
//!
//! They take cells from each other, so they step one by one and on one thread, after the rest of
//! their crowd.

mod cell_path;
mod jams;
mod lattice;
mod piece;
mod reservations;
mod step_repeat;

use glam::Vec3;
use slotmap::DenseSlotMap;

use super::agent::{Agent, CrowdView};
use super::crowd::AgentId;
use super::settings::Settings;
use crate::grid::Grid;
use crate::search::{Path, Query};
pub(super) use cell_path::by_cells;
pub(super) use jams::Instruction;
pub(super) use lattice::{Lattice, Stand};
pub(super) use piece::{Piece, Shove, StepKind};
pub(super) use reservations::{Holder, Reservations};

/// Searches on the game's thread in one tick. Each spares a piece a pause between queued orders.
const MOST_SEARCHES: usize = 8;

pub(super) type Agents = DenseSlotMap<AgentId, Agent>;

/// What the pieces of one grid share in one tick.
pub(super) struct Board<'a> {
    grid: &'a mut Grid,
    /// The last one asked for. Most pieces have the same query.
    lattice: Option<(Query, Lattice)>,
    pub reservations: Reservations,
    searches: usize,
}

impl Board<'_> {
    /// The grid as a piece with these `settings` may walk it.
    pub fn lattice(&mut self, settings: &Settings) -> Lattice {
        let query = settings.search_query();
        let known = self.lattice.take().filter(|known| known.0 == query);
        let known = known.unwrap_or_else(|| {
            let lattice = Lattice::new(self.grid.repeatable_snapshot(&query));
            (query, lattice)
        });
        self.lattice.insert(known).1.clone()
    }

    /// Whether [`Self::search`] may be called again in this tick.
    pub fn may_search(&self) -> bool {
        self.searches < MOST_SEARCHES
    }

    pub fn search(&mut self, settings: &Settings, [from, to]: [Vec3; 2]) -> Path {
        self.searches += 1;
        let lattice = self.lattice(settings);
        let standing = match settings.reserves_cells {
            true => self.reservations.standing(lattice.frame()),
            false => Vec::new(),
        };
        let grid = lattice.snapshot();
        by_cells([from, to], standing.into(), false)(grid, grid.find_path(from, to))
    }
}

/// Moves every piece among `agents` by one tick.
pub(super) fn step_pieces(agents: &mut Agents, grid: &mut Grid, crowd: &CrowdView) {
    let mut busy = Vec::new();
    for (index, (id, agent)) in agents.iter_mut().enumerate() {
        if agent.piece().is_some() && !agent.rest_as_piece(crowd) {
            busy.push((index, id));
        }
    }
    if busy.is_empty() {
        return;
    }
    let mut board = Board {
        grid,
        lattice: None,
        reservations: Reservations::default(),
        searches: 0,
    };
    // Every piece knows its cell before any of them asks for another.
    for &(_, id) in &busy {
        agents[id].find_cell(&mut board);
    }
    board.reservations = Reservations::of(agents);
    for &(_, id) in &busy {
        jams::review(id, agents, &mut board, crowd.delta);
    }
    for &(index, id) in &busy {
        agents[id].step_as_piece((index, id), &mut board, crowd);
    }
}
