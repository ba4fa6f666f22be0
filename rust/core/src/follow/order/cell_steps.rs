//! The order of a piece: which cell comes next, and in which it ends.

use glam::{IVec2, Vec3, Vec3Swizzles};

use super::Order;
use super::chase::ChaseTarget;
use super::plan::Coverage;
use super::route::Route;
use crate::follow::board::{Lattice, Stand};
use crate::follow::passage::Stage;
use crate::follow::report::{Event, Outcome, State};
use crate::follow::right_of_way::Neighbourhood;
use crate::follow::situation::Situation;
use crate::grid::Frame;

/// A target with no cell of its own is touched across this gap, in cells.
const TOUCHING: f32 = 0.75;
/// Seconds between two searches of a piece that others keep from its goal.
const RETRY_PAUSE: f32 = 0.5;

/// What a piece that stands on a centre wants to do.
#[derive(Clone, Copy, Debug)]
pub(in crate::follow) enum CellMove {
    Step(Stand),
    /// To this cell, unless the link leads to another grid.
    Link(Option<Stand>),
}

/// A piece on a centre.
#[derive(Clone, Copy)]
pub(in crate::follow) struct OnCell<'a> {
    pub body: Situation<'a>,
    pub lattice: &'a Lattice,
    pub here: Stand,
    /// The cell that the route in hand was searched for.
    pub aim: Option<IVec2>,
}

impl Order {
    /// Once a tick, in place of a pursuit.
    pub fn review_as_piece(&mut self, body: Situation, near: &Neighbourhood, delta: f32) {
        self.review_plan(body, delta);
        self.review_turn(body, near, delta);
        if self.goal.is_some() && self.route.is_empty() && self.state != State::AtTarget {
            self.state = self.parked_state().unwrap_or(State::WaitingForPath);
        }
    }

    pub fn wait_for_grid(&mut self) {
        if self.goal.is_some() {
            self.state = State::WaitingForGrid;
        }
    }

    /// The cell that the last search was for.
    pub fn aimed_cell(&self, frame: &Frame) -> IVec2 {
        frame.cell_at(self.plan.aimed_at())
    }

    /// Takes up a new route at `cell`, which the piece may have come to during the search.
    pub fn join_route(&mut self, cell: IVec2, frame: &Frame) {
        let ahead = self.route.points_to_link();
        match ahead.iter().position(|&point| frame.cell_at(point) == cell) {
            Some(passed) => (0..passed).for_each(|_| self.route.advance()),
            None if self.route.is_empty() => {}
            None => self.lose_route(),
        }
    }

    /// The piece is not where its route has it.
    pub fn lose_route(&mut self) {
        if self.searches() {
            self.route = Route::default();
            self.replan();
        }
    }

    /// Passes the waypoints in `cell`.
    pub fn pass_cell(&mut self, cell: IVec2, frame: &Frame, has_stepped: bool) {
        while !self.route.is_empty()
            && !self.route.on_last_leg()
            && self.route.link_ahead().is_none()
            && frame.cell_at(self.route.target()) == cell
        {
            if has_stepped || !self.searches() {
                // A searched route begins with the feet, and then the centre of their cell.
                let skipped = 1 + usize::from(self.searches());
                self.events.push_back(Event::WaypointReached {
                    index: self.route.next_index().saturating_sub(skipped),
                    point: self.route.target(),
                });
            }
            self.route.advance();
        }
    }

    /// Ends the order if the piece is where it should stop. Returns whether it stays there.
    pub fn settle(&mut self, piece: OnCell) -> bool {
        let Some(outcome) = self.outcome_on(piece) else {
            self.is_at_end = false;
            return self.goal.is_none();
        };
        if self.chases_for_ever(piece.body.settings) && self.queue.is_empty() {
            (self.state, self.is_at_end) = (State::AtTarget, true);
            self.fell_short = outcome != Outcome::Arrived;
            if self.fell_short && piece.body.settings.reserves_cells {
                self.replan_after(RETRY_PAUSE);
            }
        } else if outcome != Outcome::Nearest || !self.park_if_hopeful() {
            self.finish(outcome);
        }
        true
    }

    fn outcome_on(&mut self, piece: OnCell) -> Option<Outcome> {
        let OnCell { body, lattice, .. } = piece;
        let (goal, frame) = (self.goal()?, lattice.frame());
        let is_near = !self.is_goal_elsewhere();
        match self.chase_target().filter(|_| is_near) {
            Some(target) if is_too_near(target, body) => {
                return step_back(target, piece)
                    .is_none()
                    .then_some(Outcome::Nearest);
            }
            Some(target) if has_caught(target, piece) => return Some(Outcome::Arrived),
            None if is_near && self.searches() && lattice.stand_at(goal) == Some(piece.here) => {
                return Some(Outcome::Arrived);
            }
            _ => {}
        }
        if self.route.is_empty() || self.route.has_links_left() || self.new_grid.is_some() {
            return None;
        }
        let is_whole = self.plan.coverage() == Coverage::Complete && is_near;
        let is_within_reach = self.distance_left(body.feet()) <= body.settings.stopping_distance;
        let is_at_end =
            self.route.on_last_leg() && frame.cell_at(self.route.end()) == piece.here.cell();
        if is_whole && self.chase_target().is_none() && (is_at_end || is_within_reach) {
            return Some(Outcome::Arrived);
        }
        if !is_at_end {
            return None;
        }
        // The board may have changed during the walk, or the target may have left.
        let has_walked = self.route.next_index() > 1 && body.settings.reserves_cells;
        let has_left = self.chase_target().is_some_and(|target| {
            !target.is_large(body.settings) && piece.aim != Some(frame.cell_at(goal))
        });
        let is_hopeful = self.plan.is_outdated && self.state != State::AtTarget;
        if self.plan.is_final() && (has_walked || has_left || is_hopeful && self.plan.may_retry()) {
            self.replan();
        }
        let rests = self.state == State::AtTarget;
        (self.plan.is_final() || rests).then_some(Outcome::Nearest)
    }

    /// For an order that [`Self::settle`] has not ended.
    pub fn next_move(&mut self, piece: OnCell) -> Option<CellMove> {
        let OnCell { lattice, here, .. } = piece;
        let (goal, frame) = (self.goal()?, lattice.frame());
        if let Some(target) = (self.chase_target()).filter(|it| is_too_near(it, piece.body)) {
            return step_back(target, piece).map(CellMove::Step);
        }
        // One step along the way to an earlier goal could be the wrong one, and cannot be undone.
        let is_stale =
            self.plan.coverage() == Coverage::Stale && piece.aim != Some(frame.cell_at(goal));
        if self.route.is_empty() || is_stale {
            self.state = self.parked_state().unwrap_or(State::WaitingForPath);
            return None;
        }
        if !self.searches() {
            return self.step_along_points(piece).map(CellMove::Step);
        }
        let cell = frame.cell_at(self.route.target());
        match (lattice.step_to(here, cell), self.route.link_ahead()) {
            (Some(step), _) => Some(CellMove::Step(step)),
            (None, Some(_)) => Some(CellMove::Link(self.landing(lattice))),
            (None, None) if cell == here.cell() => None,
            (None, None) => {
                self.lose_route();
                None
            }
        }
    }

    /// A point that no step gets nearer to is left out.
    fn step_along_points(&mut self, piece: OnCell) -> Option<Stand> {
        loop {
            let step = piece.lattice.step_along(piece.here, self.route.leg());
            if step.is_some() {
                return step;
            }
            if self.route.on_last_leg() {
                self.finish(Outcome::Nearest);
                return None;
            }
            self.route.advance();
        }
    }

    fn landing(&self, lattice: &Lattice) -> Option<Stand> {
        let leaves_grid = (self.passage()).is_some_and(|passage| passage.onward_grid.is_some());
        lattice.stand_at(*self.points_left().get(2).filter(|_| !leaves_grid)?)
    }

    /// Whether it is the piece's turn at the link that starts in its cell.
    pub fn asks_for_link(&mut self) -> bool {
        if let Some(passage) = self.passage_mut() {
            passage.is_due = true;
        }
        self.state = match self
            .passage()
            .is_some_and(|passage| !passage.holds_link() && passage.stage != Stage::New)
        {
            true => State::WaitingForLink,
            false => State::Moving,
        };
        self.may_take_link()
    }

    /// Only a jump or a ride has to go by the link's own ends.
    pub fn take_link(&mut self, landing: Option<Vec3>, body: Situation, near: &Neighbourhood) {
        let Some(link) = self.route.link_ahead() else {
            return;
        };
        let entry = self.route.target();
        self.route.advance();
        let is_straight = link.arc_height == 0.0 && near.deck(link.tag).is_none();
        let ends = match landing.filter(|_| is_straight) {
            Some(landing) => [body.feet(), landing],
            None => [entry, self.route.target()],
        };
        self.start_crossing(ends, link.arc_height, body, near);
        self.route.land();
    }

    pub fn note_step(&mut self) {
        self.state = State::Moving;
    }

    /// Another piece is in the way. If that `is_standing`, a search may find a way round.
    pub fn note_blocked(&mut self, is_standing: bool, is_stuck: bool) {
        self.state = State::Blocked;
        if is_stuck {
            self.finish(Outcome::Stuck);
        } else if is_standing {
            self.replan_after(RETRY_PAUSE / 2.0);
        }
    }

    /// For a piece with no floor under it, which a search would lead to one.
    pub fn note_no_floor(&mut self) {
        if self.goal.is_some() && !self.searches() {
            self.finish(Outcome::Unreachable);
        }
    }
}

fn has_caught(target: &ChaseTarget, piece: OnCell) -> bool {
    let OnCell {
        body,
        lattice,
        here,
        ..
    } = piece;
    let (standoff, length) = (target.standoff(body), lattice.frame().cell_length());
    let is_beside = |there: Stand| {
        let leads = |from, to: Stand| lattice.step_to(from, to.cell()) == Some(to);
        there == here || leads(here, there) || leads(there, here)
    };
    let is_in_range = standoff.range > 0.0 && standoff.gap <= standoff.range;
    let is_touched =
        target.reach() > length / 2.0 && standoff.range >= 0.0 && standoff.gap < TOUCHING * length;
    lattice.stand_at(target.feet).is_some_and(is_beside)
        || is_touched && target.is_large(body.settings)
        || is_in_range && target.is_open_to(body)
}

fn is_too_near(target: &ChaseTarget, body: Situation) -> bool {
    let (standoff, least) = (target.standoff(body), body.settings.chase_min_range);
    least > 0.0 && standoff.gap.hypot(standoff.rise) < least && target.is_open_to(body)
}

/// The step that leads furthest from the target, if any leads away.
fn step_back(target: &ChaseTarget, piece: OnCell) -> Option<Stand> {
    let frame = piece.lattice.frame();
    let gap = |stand: &Stand| target.offset_of(stand.centre(frame).xz()).distance;
    let steps = piece.lattice.steps_from(piece.here).into_iter();
    steps
        .filter(|step| gap(step) > gap(&piece.here))
        .max_by(|a, b| gap(a).total_cmp(&gap(b)))
}
