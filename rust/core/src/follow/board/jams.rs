//! Undoes the jams of pieces that reserve their cells.
//!
//! Waiting clears any queue, unless pieces wait for each other in a ring. Then one of them gets the
//! right of way. The piece that it waits for goes to the nearest free cell off its way, pushing
//! others along, and keeps off that way until it has passed.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet, VecDeque};

use glam::IVec2;

use super::lattice::{Lattice, Spot, Stand};
use super::{Agents, Board};
use crate::follow::crowd::AgentId;
use crate::ordering::OrderBy;

/// A ring of more pieces than this is not noticed.
const LARGEST_RING: usize = 64;
/// A refuge is looked for among this many cells.
const MOST_SEARCHED: usize = 512;
/// Seconds between two tries of a piece that has found no refuge, or cannot go there yet.
const PAUSE: f32 = 0.1;

/// The greater has the right of way: by promotion, by priority, and then by the tick in which it set
/// out.
type Rank = (u32, u32, Reverse<u64>, AgentId);

/// One piece's part in a jam.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::follow) struct Traffic {
    /// The piece that it waited for in the last tick.
    pub blocker: Option<AgentId>,
    pub instruction: Instruction,
    rank: Rank,
    yields: Option<Yield>,
    pause: f32,
    /// The cell that it set out for.
    goal: Option<IVec2>,
    /// The shortest that its way there has been.
    least_left: f32,
    /// Seconds of being held up since then.
    pub fruitless: f32,
    /// Seconds for which a standing piece has been in its way.
    pub barred: f32,
    /// It waits in a ring that nobody has room to leave.
    pub is_deadlocked: bool,
}

/// What a piece that stands on a centre does in this tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(in crate::follow) enum Instruction {
    #[default]
    CarryOn,
    WaitFor(AgentId),
    StepAside(Stand),
}

#[derive(Clone, Copy, Debug)]
struct Yield {
    to: AgentId,
    /// It lasts until the other has passed this cell.
    gate: IVec2,
    /// The cell of a piece that needs this one's, on its own way to a refuge.
    pushed_from: Option<Spot>,
    /// Then it must not go back, even to a cell that is off the other's way.
    was_pushed: bool,
}

impl Traffic {
    /// Starts afresh if `goal` is a new one.
    pub fn set_out(&mut self, goal: IVec2, id: AgentId, priority: f32, tick_number: u64) {
        if self.goal != Some(goal) {
            let rank = (0, priority.abs().to_bits(), Reverse(tick_number), id);
            self.rank = self.goal.map_or(rank, |_| self.rank);
            (self.goal, self.least_left) = (Some(goal), f32::MAX);
            (self.fruitless, self.barred) = (0.0, 0.0);
        }
    }

    /// At each step along its own route, with `left` of that to go.
    pub fn note_step(&mut self, left: f32) {
        (self.barred, self.is_deadlocked) = (0.0, false);
        if left < self.least_left * 0.999 {
            (self.least_left, self.fruitless) = (left, 0.0);
        }
    }
}

/// Gives the piece `id` its [`Instruction`].
pub(super) fn review(id: AgentId, agents: &mut Agents, board: &mut Board, delta: f32) {
    if traffic(id, agents).is_none_or(|own| own.yields.is_none() && own.blocker.is_none()) {
        return;
    }
    let mut jam = Jam { agents, board };
    let is_between_cells = jam.agents[id].piece().is_some_and(|own| own.step.is_some());
    let own = jam.traffic_mut(id);
    own.pause -= delta;
    if is_between_cells || own.pause > 0.0 {
        return;
    }
    own.instruction = Instruction::CarryOn;
    jam.break_ring(id);
    let instruction = jam.give_way(id);
    let own = jam.traffic_mut(id);
    own.yields = own.yields.filter(|_| instruction.is_some());
    own.instruction = instruction.unwrap_or_default();
}

/// `None` unless it is a piece that reserves its cells and is on its way.
fn traffic(id: AgentId, agents: &Agents) -> Option<&Traffic> {
    let agent = agents.get(id)?;
    let travels = agent.reservation().is_some() && !agent.is_standing_piece();
    Some(&agent.piece().filter(|_| travels)?.traffic)
}

struct Jam<'a, 'b> {
    agents: &'a mut Agents,
    board: &'a mut Board<'b>,
}

impl Jam<'_, '_> {
    fn traffic_mut(&mut self, id: AgentId) -> &mut Traffic {
        let piece = self.agents[id].piece_mut();
        &mut piece.expect("only pieces hold cells").traffic
    }

    fn stand(&self, id: AgentId) -> Option<Stand> {
        self.agents.get(id)?.piece()?.stand
    }

    /// The cells that it has still to pass, its own first.
    fn way(&self, id: AgentId) -> Vec<IVec2> {
        let (agent, frame) = (&self.agents[id], self.board.grid.frame());
        let ahead = agent.path_left().iter().map(|&point| frame.cell_at(point));
        let own = self.stand(id).map(|stand| stand.cell());
        Vec::from_iter(own.into_iter().chain(ahead))
    }

    /// Its own, or that of the piece for which it makes way.
    fn rank(&self, id: AgentId) -> Option<Rank> {
        let own = traffic(id, self.agents)?;
        let winner = own
            .yields
            .and_then(|yields| traffic(yields.to, self.agents));
        Some(winner.map_or(own.rank, |winner| winner.rank))
    }

    /// Acts if `id` is the highest in a ring of pieces that wait for each other.
    fn break_ring(&mut self, id: AgentId) -> Option<()> {
        let own = *traffic(id, self.agents)?;
        let next = |&other: &AgentId| {
            let other = traffic(other, self.agents).filter(|other| other.rank < own.rank);
            other?.blocker
        };
        let mut ring = std::iter::successors(own.blocker, next).take(LARGEST_RING);
        ring.find(|&other| other == id)?;
        let blocker = own.blocker?;
        let theirs = *traffic(blocker, self.agents)?;
        let is_head_on = theirs.blocker == Some(id);
        // One whose goal lies on the other's way would bar it for good by getting there first.
        let ends_on = |a, b| (self.way(a).last()).is_some_and(|end| self.way(b).contains(end));
        let goes_last = is_head_on && ends_on(id, blocker) && !ends_on(blocker, id);
        let mut pairs = [[id, blocker], [blocker, id]];
        pairs.rotate_left(usize::from(goes_last));
        self.traffic_mut(id).pause = PAUSE;
        // Those queued behind either may outrank both, so the winner is put above all if need be.
        let ranks = self
            .agents
            .keys()
            .filter_map(|other| traffic(other, self.agents));
        let promotion = ranks.map(|other| other.rank.0).max()?.saturating_add(1);
        let promoted = (promotion, own.rank.1, own.rank.2, own.rank.3);
        let tries = [own.rank, promoted].map(|rank| pairs.map(|pair| (rank, pair)));
        for (rank, [winner, loser]) in tries.into_iter().flatten() {
            let yields = Yield {
                to: winner,
                gate: self.stand(loser)?.cell(),
                pushed_from: None,
                was_pushed: false,
            };
            if (winner == id || is_head_on) && self.step_to_refuge(loser, yields, rank).is_some() {
                let ahead = self.traffic_mut(winner);
                (ahead.rank, ahead.yields, ahead.instruction) = (rank, None, Default::default());
                let behind = self.traffic_mut(loser);
                (behind.rank, behind.yields, behind.pause) = (theirs.rank, Some(yields), 0.0);
                self.traffic_mut(id).is_deadlocked = false;
                return Some(());
            }
        }
        self.traffic_mut(id).is_deadlocked = true;
        Some(())
    }

    /// `None` once the piece has nobody to make way for, or no room to.
    fn give_way(&mut self, id: AgentId) -> Option<Instruction> {
        let mut yields = traffic(id, self.agents)?.yields?;
        let rank = traffic(yields.to, self.agents)?.rank;
        let (way, own_way) = (self.way(yields.to), self.way(id));
        let here = self.stand(id).filter(|_| way.contains(&yields.gate))?;
        let is_in_way = way.contains(&here.cell());
        if !is_in_way && yields.pushed_from.is_none() {
            let next = own_way.iter().find(|&&cell| cell != here.cell());
            return Some(
                match yields.was_pushed || next.is_none_or(|next| way.contains(next)) {
                    true => Instruction::WaitFor(yields.to),
                    false => Instruction::CarryOn,
                },
            );
        }
        yields.gate = if is_in_way { here.cell() } else { yields.gate };
        let step = self.step_to_refuge(id, yields, rank)?;
        let holder = self.board.reservations.holder(step.spot);
        let pushed = holder.map(|holder| holder.id).filter(|&other| other != id);
        // One that is only leaving the cell need not be pushed.
        if let Some(other) = pushed.filter(|&other| self.stand(other) == Some(step)) {
            self.traffic_mut(other).yields = Some(Yield {
                pushed_from: Some(here.spot),
                was_pushed: true,
                ..yields
            });
            self.traffic_mut(id).pause = PAUSE;
        }
        yields.pushed_from = yields.pushed_from.filter(|_| pushed.is_some());
        self.traffic_mut(id).yields = Some(yields);
        Some(Instruction::StepAside(step))
    }

    /// The first step to the nearest free cell off the way of the piece that it `yields` to, which
    /// has this `rank`.
    fn step_to_refuge(&mut self, id: AgentId, yields: Yield, rank: Rank) -> Option<Stand> {
        let lattice: Lattice = self.board.lattice(self.agents[id].settings());
        let here = self.stand(id)?;
        let (way, table) = (
            HashSet::<IVec2>::from_iter(self.way(yields.to)),
            &self.board.reservations,
        );
        let may_push = |other: AgentId| {
            let limit = rank.max(traffic(id, self.agents).map_or(rank, |own| own.rank));
            other != yields.to && self.rank(other).is_some_and(|theirs| theirs <= limit)
        };
        let mut first_steps = HashMap::from([(here.spot, here)]);
        let mut queue = VecDeque::from([here]);
        while let Some(from) = queue.pop_front() {
            let mut steps = lattice.steps_from(from);
            // Free cells first, so that nobody is pushed without need.
            steps.order_by_key(|step| table.holder(step.spot).is_some());
            for step in steps {
                let holder = table.holder(step.spot).filter(|holder| holder.id != id);
                if first_steps.contains_key(&step.spot)
                    || yields.pushed_from == Some(step.spot)
                    || holder.is_some_and(|holder| !may_push(holder.id))
                    || table.beside([from, step], &lattice).is_some()
                {
                    continue;
                }
                let first = match from == here {
                    true => step,
                    false => first_steps[&from.spot],
                };
                if holder.is_none() && !way.contains(&step.cell()) {
                    return Some(first);
                }
                first_steps.insert(step.spot, first);
                queue.extend((first_steps.len() < MOST_SEARCHED).then_some(step));
            }
        }
        None
    }
}
