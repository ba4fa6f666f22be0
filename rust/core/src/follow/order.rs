//! An agent's order: its goal, its path, and how it ends. Each ends in [`Order::finish`], and so
//! exactly once.

mod arrival;
mod chase;
mod paths;
mod plan;
mod progress;
mod pursuit;
mod route;
mod spread;
mod waypoints;

use std::collections::VecDeque;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::groups::GoalGroups;
use super::report::{Event, Outcome, State};
use super::settings::{Drive, PathSource, Settings};
use super::situation::Situation;
use super::yielding::Journey;
use chase::ChaseTarget;
use plan::Plan;
use progress::{HELD_UP, Progress};
pub(super) use pursuit::Pursuit;
use route::Route;

/// A new goal is like the old one if it moved by at most this share of the way to it.
const SIMILAR_GOAL: f32 = 0.25;
/// How far an agent may be pushed out of its group and still belong to it, in radii.
const GROUP_SLACK: f32 = 2.0;

#[derive(Clone, Copy, Debug)]
enum Goal {
    Point(Vec3),
    Chase(ChaseTarget),
    /// The end of a list of points that the game gave.
    LastPoint(Vec3),
}

impl Goal {
    fn point(self) -> Vec3 {
        match self {
            Self::Point(point) | Self::LastPoint(point) => point,
            Self::Chase(target) => target.feet,
        }
    }
}

#[derive(Debug, Default)]
pub(super) struct Order {
    /// `None` between orders.
    goal: Option<Goal>,
    state: State,
    plan: Plan,
    route: Route,
    progress: Progress,
    /// The far end of the link that the agent is on.
    link_exit: Option<Vec3>,
    /// The agent may have lost sight of its next waypoint.
    is_disturbed: bool,
    /// It should look for that waypoint at once.
    has_jumped: bool,
    /// It stands at the end of its route.
    is_at_end: bool,
    /// The goal that it rests at or around.
    settled_goal: Option<Vec3>,
    /// Where it came to rest after arriving.
    resting_place: Vec2,
    /// Above zero while it, or anyone in a queue with it, has lately got nearer to their goal.
    flow: f32,
    pub events: VecDeque<Event>,
}

impl Order {
    pub fn move_to(&mut self, point: Vec3, body: Situation) {
        self.begin(Goal::Point(point), body);
    }

    pub fn chase(&mut self, feet: Vec3, radius: f32, body: Situation) {
        self.begin(Goal::Chase(ChaseTarget::new(feet, radius)), body);
    }

    pub fn follow_points(&mut self, points: &[Vec3], body: Situation) {
        let feet = body.feet();
        self.begin(
            Goal::LastPoint(points.last().copied().unwrap_or(feet)),
            body,
        );
        if points.is_empty() {
            return self.finish(Outcome::Unreachable);
        }
        self.plan.adopt_given_route();
        self.set_route(Route::new([&[feet], points].concat(), Vec::new()), feet);
    }

    pub fn cancel(&mut self) {
        self.finish(Outcome::Cancelled);
    }

    pub fn observe_target(&mut self, feet: Option<Vec3>, settings: &Settings, delta: f32) {
        match (&mut self.goal, feet) {
            (Some(Goal::Chase(target)), Some(feet)) => target.observe(feet, settings, delta),
            (Some(Goal::Chase(_)), None) => self.finish(Outcome::Unreachable),
            _ => {}
        }
    }

    /// The body was moved by something else than the agent.
    pub fn note_jump(&mut self, stays_on_link: bool) {
        self.link_exit.take_if(|_| !stays_on_link);
        (self.is_disturbed, self.has_jumped) = (true, true);
        self.progress.rebase(None);
    }

    pub fn goal(&self) -> Option<Vec3> {
        self.goal.map(Goal::point)
    }

    pub fn chase_target(&self) -> Option<ChaseTarget> {
        match self.goal? {
            Goal::Chase(target) => Some(target),
            _ => None,
        }
    }

    pub fn state(&self) -> State {
        self.state
    }

    pub fn link_exit(&self) -> Option<Vec3> {
        self.link_exit
    }

    pub fn points_left(&self) -> &[Vec3] {
        self.route.points_left()
    }

    pub fn distance_left(&self, feet: Vec3) -> f32 {
        match self.route.is_empty() {
            true => 0.0,
            false => self.route.length_left(feet.xz()),
        }
    }

    /// Whether the agent has nowhere to go at the moment.
    pub fn is_resting(&self) -> bool {
        self.route.is_empty() || self.state == State::AtTarget
    }

    /// `None` while it rests.
    pub fn journey(&self, body: Situation) -> Option<Journey> {
        (!self.is_resting()).then(|| Journey {
            goal: self.goal(),
            way_left: self.distance_left(body.feet()),
            reach: self
                .chase_target()
                .map_or(0.0, |target| target.reach(body.settings)),
            is_held_up: self.progress.stalled > HELD_UP,
        })
    }

    pub fn flow(&self) -> f32 {
        self.flow
    }

    pub fn drop_flow(&mut self) {
        self.flow = 0.0;
    }

    /// Whether others are in the way, and none of them gets on.
    pub fn is_jammed(&self) -> bool {
        self.state == State::Blocked && self.flow <= 0.0
    }

    pub fn settled_goal(&self) -> Option<Vec3> {
        self.settled_goal
    }

    pub fn leave_group(&mut self) {
        self.settled_goal = None;
    }

    /// Decides whether the agent belongs to the group that rests around a goal.
    pub fn review_group(&mut self, body: Situation, groups: &GoalGroups) {
        if self.state == State::AtTarget || !self.is_resting() {
            self.settled_goal = self.goal().filter(|_| self.is_resting());
            return;
        }
        // One who has been pushed well out of its group no longer marks where that ends.
        let radius = body.settings.radius;
        let slack = GROUP_SLACK * radius;
        let belongs = |&goal: &Vec3| {
            self.resting_place.distance(body.position()) < slack
                || goal.distance(body.feet()) < groups.radius(goal, radius) + slack
        };
        self.settled_goal = self.settled_goal.filter(belongs);
    }

    pub fn searches_grid(&self, settings: &Settings) -> bool {
        self.searches() && settings.source == PathSource::Grid
    }

    /// A body that physics moves along the game's own points may leave the grid's floors.
    pub fn keeps_to_grid(&self, settings: &Settings) -> bool {
        settings.drive == Drive::Grid || self.goal.is_none() || self.searches_grid(settings)
    }

    fn searches(&self) -> bool {
        matches!(self.goal, Some(Goal::Point(_) | Goal::Chase(_)))
    }

    fn chases_for_ever(&self, settings: &Settings) -> bool {
        self.chase_target().is_some() && !settings.finish_chase
    }

    fn begin(&mut self, goal: Goal, body: Situation) {
        if self.goal.replace(goal).is_some() {
            self.events.push_back(Event::Finished(Outcome::Cancelled));
        }
        // The old route is walked until the new one comes, so that a run of orders never stutters.
        // A game may well order a move to a moving point on every tick, faster than paths arrive.
        let point = goal.point();
        let similar =
            (point.distance(body.feet()) * SIMILAR_GOAL).max(body.settings.chase_threshold);
        let is_similar = self.plan.aimed_at().distance(point) <= similar;
        if !is_similar && self.route.has_links_left() {
            self.route = Route::default();
        }
        self.plan.restart(is_similar);
        (self.progress, self.is_at_end, self.settled_goal) = Default::default();
        self.state = match self.route.is_empty() {
            true => State::WaitingForPath,
            false => State::Moving,
        };
    }

    /// Ends the order with the agent at rest around its goal.
    fn finish_at(&mut self, outcome: Outcome, position: Vec2) {
        let goal = self.goal();
        self.finish(outcome);
        (self.settled_goal, self.resting_place) = (goal, position);
    }

    fn finish(&mut self, outcome: Outcome) {
        if self.goal.take().is_some() {
            (self.route, self.progress, self.settled_goal) = Default::default();
            self.plan.clear();
            self.state = State::Idle;
            self.events.push_back(Event::Finished(outcome));
        }
    }

    fn set_route(&mut self, route: Route, feet: Vec3) {
        let before = (!self.route.is_empty()).then(|| self.distance_left(feet));
        self.route = route;
        self.rebase_progress(before, feet);
        if self.state != State::AtTarget {
            self.state = State::Moving;
        }
        self.events.push_back(Event::PathChanged);
    }

    /// The route was `before` long, and has been changed. That is no sign that a jam is clearing.
    fn rebase_progress(&mut self, before: Option<f32>, feet: Vec3) {
        let change = before.map(|before| self.distance_left(feet) - before);
        self.progress.rebase(change);
    }
}
