//! Giving and ending orders. Every order ends in [`Agent::finish`], and so exactly once.

use glam::{Vec3, Vec3Swizzles};

use super::chase::Quarry;
use super::progress::Progress;
use super::route::Route;
use super::{Agent, Event, Outcome, State};

#[derive(Clone, Copy, Debug)]
pub(super) enum Goal {
    Point(Vec3),
    Chase(Quarry),
    /// The end of a list of points that the game gave.
    LastPoint(Vec3),
}

#[derive(Debug)]
pub(super) struct Order {
    pub goal: Goal,
    pub progress: Progress,
}

impl Goal {
    pub fn point(&self) -> Vec3 {
        match self {
            Self::Point(point) | Self::LastPoint(point) => *point,
            Self::Chase(quarry) => quarry.feet,
        }
    }
}

impl Agent {
    pub fn move_to(&mut self, point: Vec3) {
        self.begin(Goal::Point(point));
    }

    /// Goes after a target of `radius`; [`Self::observe_target`] keeps up with it.
    pub fn chase(&mut self, feet: Vec3, radius: f32) {
        self.begin(Goal::Chase(Quarry::new(feet, radius)));
    }

    /// Walks through `points` in straight lines, with no search.
    pub fn follow_points(&mut self, points: &[Vec3]) {
        let last = points.last().copied().unwrap_or(self.feet);
        self.begin(Goal::LastPoint(last));
        if points.is_empty() {
            return self.finish(Outcome::Unreachable);
        }
        let points = [&[self.feet], points].concat();
        self.plan.adopt_given_route();
        self.set_route(Route::new(points, Vec::new()));
    }

    /// Cancels the order, if there is one. The body brakes; on a link it crosses first.
    pub fn stop(&mut self) {
        self.finish(Outcome::Cancelled);
    }

    /// Tells a chasing agent where its target is, or that it is gone.
    pub fn observe_target(&mut self, feet: Option<Vec3>, delta: f32) {
        if let Some(Goal::Chase(quarry)) = self.order.as_mut().map(|order| &mut order.goal) {
            match feet {
                Some(feet) => quarry.observe(feet, &self.settings, delta),
                None => self.finish(Outcome::Unreachable),
            }
        }
    }

    pub fn goal(&self) -> Option<Vec3> {
        self.order.as_ref().map(|order| order.goal.point())
    }

    pub fn is_chasing(&self) -> bool {
        self.quarry().is_some()
    }

    pub(super) fn quarry(&self) -> Option<Quarry> {
        match self.order.as_ref()?.goal {
            Goal::Chase(quarry) => Some(quarry),
            _ => None,
        }
    }

    pub(super) fn finish(&mut self, outcome: Outcome) {
        let Some(order) = self.order.take() else {
            return;
        };
        let got_there = matches!(outcome, Outcome::Arrived | Outcome::Nearest);
        self.manner.settled = got_there.then(|| order.goal.point());
        self.resting_place = self.feet.xz();
        self.route = Route::default();
        self.plan.clear();
        self.state = State::Idle;
        self.events.push(Event::Finished(outcome));
    }

    fn begin(&mut self, goal: Goal) {
        let progress = Progress::default();
        if self.order.replace(Order { goal, progress }).is_some() {
            self.events.push(Event::Finished(Outcome::Cancelled));
        }
        // The old route is walked until the new one comes, so that a run of orders never stutters.
        // A game may well order a move to a moving point on every tick, faster than paths arrive.
        let point = goal.point();
        let similar = self.plan.aimed_at.distance(point)
            <= (point.distance(self.feet) / 4.0).max(self.settings.chase_threshold);
        if !similar && self.route.has_links_left() {
            self.route = Route::default();
        }
        self.plan.restart(similar);
        self.manner.settled = None;
        self.state = match self.route.is_empty() {
            true => State::WaitingForPath,
            false => State::Moving,
        };
    }
}
