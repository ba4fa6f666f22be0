//! Decides when an agent needs a new path, and takes it in.

use glam::{Vec3, Vec3Swizzles};

use super::order::Goal;
use super::route::Route;
use super::{Agent, Answer, Event, Outcome, PathSource, State};
use crate::grid::{Frame, Rect};
use crate::requests::Ticket;

/// Changes kept apart while a search runs; further ones are merged.
const MAX_MISSED: usize = 16;

/// How the route in hand serves the order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Fit {
    /// It was made for an earlier order, or there is none.
    #[default]
    Stale,
    Complete,
    Partial,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Asked {
    #[default]
    No,
    ForThisOrder,
    ForEarlierOrder,
}

#[derive(Debug, Default)]
pub(super) struct Plan {
    pub fit: Fit,
    pub wanted: bool,
    asked: Asked,
    pub aimed_at: Vec3,
    /// Seconds since the last request.
    pub age: f32,
    /// The grid has changed somewhere since the last request.
    pub outdated: bool,
    /// A true wall has moved within the cells along the route. That can happen in every tick.
    walls_moved: bool,
    /// Changes that the search under way has not seen.
    missed: Vec<Rect>,
    /// The agent may have lost sight of its next waypoint.
    pub disturbed: bool,
    /// It should look for it at once.
    pub jumped: bool,
    /// The agent stands at the end of its route.
    pub at_end: bool,
    /// Searches made from there in the hope of getting further.
    retries: u8,
    pub ticket: Option<Ticket>,
}

impl Plan {
    pub fn is_waiting(&self) -> bool {
        self.asked != Asked::No
    }

    /// No other path is on its way.
    pub fn is_final(&self) -> bool {
        self.fit != Fit::Stale && !self.wanted && !self.is_waiting()
    }

    pub fn clear(&mut self) {
        (self.fit, self.wanted, self.asked) = (Fit::Stale, false, Asked::No);
    }

    pub fn restart(&mut self, keep_request: bool) {
        (self.fit, self.wanted) = (Fit::Stale, true);
        (self.at_end, self.retries) = (false, 0);
        self.asked = match keep_request && self.is_waiting() {
            true => Asked::ForEarlierOrder,
            false => Asked::No,
        };
    }

    /// Counts one more search from the end of the route, unless there have been enough.
    pub fn may_retry(&mut self) -> bool {
        self.retries = self.retries.saturating_add(1);
        self.retries <= 2
    }

    pub fn adopt_given_route(&mut self) {
        self.clear();
        self.fit = Fit::Complete;
    }
}

impl Agent {
    /// Asks for a new path to the present goal. The agent walks on meanwhile.
    pub fn replan(&mut self) {
        self.plan.wanted |= self.searches();
    }

    pub fn wants_path(&self) -> bool {
        self.plan.wanted && !self.plan.is_waiting() && self.crossing.is_none() && self.is_driving()
    }

    /// The ends of the path that the agent needs now. It then waits for [`Self::take_path`].
    pub fn wanted_path(&mut self) -> Option<(Vec3, Vec3)> {
        let to = self.aim().filter(|_| self.wants_path())?;
        let plan = &mut self.plan;
        (plan.wanted, plan.asked, plan.outdated) = (false, Asked::ForThisOrder, false);
        (plan.aimed_at, plan.age, plan.walls_moved) = (to, 0.0, false);
        plan.missed.clear();
        Some((self.feet, to))
    }

    /// The path that the agent waits for will not come.
    pub fn ask_again(&mut self) {
        self.plan.wanted |= self.plan.is_waiting();
        self.plan.asked = Asked::No;
    }

    pub fn take_path(&mut self, answer: Answer) {
        let asked = std::mem::take(&mut self.plan.asked);
        if asked == Asked::No || self.crossing.is_some() {
            self.plan.wanted |= asked != Asked::No;
            return;
        }
        if asked == Asked::ForThisOrder {
            let partial = answer.partial || answer.points.is_empty();
            self.plan.fit = if partial { Fit::Partial } else { Fit::Complete };
        }
        let Some(&start) = answer.points.first() else {
            self.route = Route::default();
            if asked == Asked::ForThisOrder {
                self.give_up_for_lack_of_path();
            }
            return;
        };

        let mut route = Route::new(answer.points, answer.links);
        let walked = start.xz().distance(self.feet.xz());
        while !route.on_last_leg()
            && route.link_ahead().is_none()
            && route.has_reached(self.feet.xz(), 0.0, walked)
        {
            route.advance();
        }
        route.restart_leg(self.feet);
        self.set_route(route);
        if self.distance_left() > self.settings.stopping_distance + self.settings.radius {
            self.plan.retries = 0;
        }
        self.plan.disturbed = walked > self.settings.radius;
        if let Some(frame) = self.footing.frame().copied() {
            self.plan.wanted |= self.route_touches(&frame, &self.plan.missed);
        }
    }

    pub(super) fn set_route(&mut self, route: Route) {
        let before = (!self.route.is_empty()).then(|| self.distance_left());
        self.route = route;
        match before {
            Some(before) => self.rebase_progress(before),
            None => self
                .order
                .iter_mut()
                .for_each(|order| order.progress.rebase(None)),
        }
        if self.state != State::AtTarget {
            self.state = State::Moving;
        }
        self.events.push(Event::PathChanged);
    }

    /// The route was `before` long, and has been changed. That is no sign that a jam is clearing.
    pub(super) fn rebase_progress(&mut self, before: f32) {
        let change = self.distance_left() - before;
        if let Some(order) = &mut self.order {
            order.progress.rebase(Some(change));
        }
    }

    /// Marks the plan outdated, and replans if a changed cell is on the way still to be walked.
    pub(super) fn note_changes(&mut self, frame: &Frame, cells: &[Rect], walls: &[Rect]) {
        if !self.searches_grid() {
            return;
        }
        self.plan.outdated = true;
        self.plan.walls_moved = self.plan.walls_moved || self.route_touches(frame, walls);
        if !self.plan.is_waiting() {
            self.plan.wanted = self.plan.wanted || self.route_touches(frame, cells);
            return;
        }
        let missed = &mut self.plan.missed;
        missed.extend(cells);
        if missed.len() > MAX_MISSED {
            let rest = missed
                .drain(MAX_MISSED - 1..)
                .fold(Rect::default(), Rect::union);
            missed.push(rest);
        }
    }

    pub(super) fn note_grid_moved(&mut self) {
        self.plan.outdated = true;
        self.plan.wanted |= self.searches_grid() && !self.plan.at_end;
    }

    /// The body was moved by something else than the agent.
    pub(super) fn note_jump(&mut self) {
        (self.plan.disturbed, self.plan.jumped) = (true, true);
        if let Some(order) = &mut self.order {
            order.progress.rebase(None);
        }
    }

    /// Runs the clocks, and replans on the interval or when a chased target has moved on.
    pub(super) fn review_plan(&mut self, delta: f32) {
        self.plan.age += delta;
        if !self.plan.is_final() {
            return;
        }
        let interval = self.settings.replan_interval;
        let due = interval > 0.0 && self.plan.age >= interval && !self.plan.at_end;
        let target_moved = self.quarry().zip(self.aim()).is_some_and(|(quarry, aim)| {
            // The threshold shrinks as the gap closes, or the chaser would stop at an old position.
            let gap = self.feet.distance(self.plan.aimed_at) - quarry.reach(&self.settings);
            let threshold = self.settings.chase_threshold.min(gap / 2.0);
            aim.distance(self.plan.aimed_at) > threshold.max(self.settings.radius / 4.0)
        });
        let way_may_be_open =
            self.plan.fit == Fit::Partial && self.plan.outdated && self.is_resting();
        if due
            || target_moved
            || ((way_may_be_open || self.plan.walls_moved) && self.plan.age > 0.25)
        {
            self.replan();
        }
    }

    pub(super) fn searches(&self) -> bool {
        (self.order.as_ref()).is_some_and(|order| !matches!(order.goal, Goal::LastPoint(_)))
    }

    pub(super) fn searches_grid(&self) -> bool {
        self.searches() && self.settings.source == PathSource::Grid
    }

    pub(super) fn chases_for_ever(&self) -> bool {
        self.is_chasing() && !self.settings.finish_chase
    }

    fn give_up_for_lack_of_path(&mut self) {
        if self.chases_for_ever() {
            self.state = State::WaitingForPath;
        } else {
            self.finish(Outcome::Unreachable);
        }
    }

    /// Where a path should lead. A chase does not lead its target through a wall.
    fn aim(&self) -> Option<Vec3> {
        match self.quarry() {
            Some(quarry) if self.settings.chase_lead > 0.0 => {
                let ahead = quarry.intercept(self.feet, &self.settings);
                Some(self.footing.furthest_between(quarry.feet, ahead))
            }
            _ => self.goal(),
        }
    }

    fn route_touches(&self, frame: &Frame, cells: &[Rect]) -> bool {
        let radius = self.settings.radius.max(self.settings.query.agent_radius);
        !cells.is_empty()
            && !self.plan.at_end
            && self.route.touches(self.feet, radius, frame, cells)
    }
}
