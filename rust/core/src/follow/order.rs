//! An agent's order: its goal, its path, and how it ends. Each ends in [`Order::finish`], and so
//! exactly once.

mod arrival;
mod blockers;
mod carry;
mod cell_steps;
mod chase;
mod closing_in;
mod landing;
mod onward;
mod parking;
mod paths;
mod plan;
mod progress;
mod pursuit;
mod ring_walk;
mod route;
mod spread;
mod surround;
mod turn;
mod waypoints;

use std::collections::VecDeque;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::crossing::Crossing;
use super::formation::Slot;
use super::groups::GoalGroups;
use super::report::{Event, Outcome, State};
use super::right_of_way::same_goal;
use super::settings::{Drive, PathSource, Settings};
use super::situation::Situation;
use super::target_shape::TargetShape;
use super::yielding::Journey;
use carry::QueuedGoal;
pub(super) use cell_steps::{CellMove, OnCell};
use chase::ChaseTarget;
use closing_in::Chase;
use onward::Onward;
use parking::Parking;
use plan::{Coverage, Plan};
use progress::{HELD_UP, Progress};
pub(super) use pursuit::Pursuit;
use route::Route;
use turn::Turn;

/// A new goal is like the old one if it moved by at most this share of the way to it.
const SIMILAR_GOAL: f32 = 0.25;
/// How far an agent may be pushed out of its group and still belong to it, in radii.
const GROUP_SLACK: f32 = 2.0;

#[derive(Debug)]
enum Goal {
    Point(Vec3),
    Slot(Slot),
    Chase(Box<Chase>),
    /// The end of a list of points that the game gave.
    LastPoint(Vec3),
}

impl Goal {
    fn point(&self) -> Vec3 {
        match self {
            Self::Point(point) | Self::LastPoint(point) => *point,
            Self::Slot(slot) => slot.point,
            Self::Chase(chase) => chase.target.feet,
        }
    }
}

#[derive(Debug, Default)]
pub(super) struct Order {
    /// `None` between orders.
    goal: Option<Goal>,
    /// What rounding has taken from it, or else from `settled_goal`, on ground that moves.
    goal_remainder: Vec3,
    /// The points to walk to next, each an order of its own.
    queue: VecDeque<QueuedGoal>,
    state: State,
    plan: Plan,
    route: Route,
    progress: Progress,
    /// Of the link that the agent is on.
    crossing: Option<Box<Crossing>>,
    /// At that link, or the next one.
    turn: Option<Box<Turn>>,
    /// It waits behind others for that turn.
    is_queued: bool,
    /// Only where links may lead to other grids.
    onward: Option<Box<Onward>>,
    /// The game's name for the grid that a link has just brought it to.
    new_grid: Option<u64>,
    parking: Parking,
    /// The agent may have lost sight of its next waypoint.
    is_disturbed: bool,
    /// It should look for that waypoint at once.
    has_jumped: bool,
    /// It stands at the end of its route.
    is_at_end: bool,
    /// The goal that it rests at or around.
    settled_goal: Option<Vec3>,
    /// It did not get there, or into a group that has.
    fell_short: bool,
    /// This order is a chase, or else the last one was.
    has_chased: bool,
    /// A chase has left its path for the target itself.
    is_closing_in: bool,
    /// It is at its target, and walks on with it.
    keeps_pace: bool,
    /// The way to where a chase will stop.
    way_to_stop: f32,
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

    pub fn move_to_slot(&mut self, slot: Slot, body: Situation) {
        self.begin(Goal::Slot(slot), body);
    }

    pub fn queue_move(&mut self, point: Vec3, body: Situation) {
        match self.goal {
            Some(_) => self.queue.push_back(QueuedGoal {
                point,
                ..QueuedGoal::default()
            }),
            None => self.move_to(point, body),
        }
    }

    pub fn chase(&mut self, feet: Vec3, shape: TargetShape, body: Situation) {
        let mut chase = Box::new(Chase::new(ChaseTarget::new(feet, shape)));
        // A game may order the same chase in every tick.
        let mut progress = Progress::default();
        if let Some(Goal::Chase(old)) = &mut self.goal
            && old.target.feet.distance(feet) < body.settings.radius
        {
            std::mem::swap(old, &mut chase);
            chase.target.reshape_as(&old.target);
            progress = self.progress;
        } else if self.has_chased
            && !self.fell_short
            && same_goal(self.settled_goal, Some(feet), body.settings.radius)
        {
            chase.resume_at_target();
        }
        self.begin(Goal::Chase(chase), body);
        self.progress = progress;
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
        self.cancel_queue();
        self.finish(Outcome::Cancelled);
    }

    pub fn observe_target(&mut self, feet: Option<Vec3>, settings: &Settings, delta: f32) {
        match (&mut self.goal, feet) {
            (Some(Goal::Chase(chase)), Some(feet)) => chase.target.observe(feet, settings, delta),
            (Some(Goal::Chase(_)), None) => self.finish(Outcome::Unreachable),
            _ => {}
        }
    }

    /// The body was moved by something else than the agent.
    pub fn note_jump(&mut self, stays_on_link: bool) {
        if !stays_on_link {
            self.end_crossing();
        }
        (self.is_disturbed, self.has_jumped) = (true, true);
        self.progress.rebase(None);
    }

    pub fn goal(&self) -> Option<Vec3> {
        self.goal.as_ref().map(Goal::point)
    }

    /// The present one and those in the queue.
    pub fn count(&self) -> usize {
        usize::from(self.goal.is_some()) + self.queue.len()
    }

    pub fn chase_target(&self) -> Option<&ChaseTarget> {
        match self.goal.as_ref()? {
            Goal::Chase(chase) => Some(&chase.target),
            _ => None,
        }
    }

    pub fn chase_target_mut(&mut self) -> Option<&mut ChaseTarget> {
        self.chase_mut().map(|chase| &mut chase.target)
    }

    fn chase_mut(&mut self) -> Option<&mut Chase> {
        match self.goal.as_mut()? {
            Goal::Chase(chase) => Some(chase),
            _ => None,
        }
    }

    /// The place that it has chosen beside a chased target.
    pub fn place_at_target(&self) -> Option<Vec2> {
        match self.goal.as_ref()? {
            Goal::Chase(chase) => chase.surround.place(),
            _ => None,
        }
    }

    pub fn slot_mut(&mut self) -> Option<&mut Slot> {
        match self.goal.as_mut()? {
            Goal::Slot(slot) => Some(slot),
            _ => None,
        }
    }

    /// That of its formation.
    pub fn speed_limit(&self) -> f32 {
        match self.goal {
            Some(Goal::Slot(slot)) => slot.speed,
            _ => f32::MAX,
        }
    }

    pub fn seeks_detour(&self) -> bool {
        self.plan.seeks_detour()
    }

    /// The point around which it would join a group. A slot is nobody else's.
    fn meeting_point(&self) -> Option<Vec3> {
        match self.goal.as_ref()? {
            Goal::Slot(_) => None,
            Goal::Point(_)
                if self.plan.coverage() == Coverage::Partial && !self.route.is_empty() =>
            {
                Some(self.route.end())
            }
            goal => Some(goal.point()),
        }
    }

    pub fn state(&self) -> State {
        self.state
    }

    pub fn crossing(&self) -> Option<&Crossing> {
        self.crossing.as_deref()
    }

    pub fn is_on_link(&self) -> bool {
        self.crossing.is_some()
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
        !self.keeps_pace && (self.route.is_empty() || self.state == State::AtTarget)
    }

    /// `None` while it rests.
    pub fn journey(&self, body: Situation) -> Option<Journey> {
        let is_chase = self.chase_target().is_some();
        (!self.is_resting()).then(|| {
            let way_left = self.distance_left(body.feet());
            Journey {
                goal: self.meeting_point(),
                is_chase,
                is_queued: self.is_queued,
                way_left: if is_chase { self.way_to_stop } else { way_left },
                is_held_up: self.progress.stalled > HELD_UP,
            }
        })
    }

    /// From the feet to the next waypoint, while there is one to go to.
    pub fn way_ahead(&self, feet: Vec3) -> Vec3 {
        match self.route.is_empty() || self.is_resting() {
            true => Vec3::ZERO,
            false => self.route.target() - feet,
        }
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

    pub fn fell_short(&self) -> bool {
        self.fell_short
    }

    pub fn has_chased(&self) -> bool {
        self.has_chased
    }

    /// Whether a chased target is within range and in view, or touched.
    pub fn is_target_in_range(&self, body: Situation) -> bool {
        self.state == State::AtTarget
            && (self.keeps_pace
                || !self.fell_short
                    && (body.settings.is_piece() || arrival::is_almost_in_range(self, body)))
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
        !matches!(self.goal, None | Some(Goal::LastPoint(_)))
    }

    fn chases_for_ever(&self, settings: &Settings) -> bool {
        self.chase_target().is_some() && !settings.finish_chase
    }

    fn begin(&mut self, goal: Goal, body: Situation) {
        let point = goal.point();
        self.goal_remainder = Vec3::ZERO;
        self.has_chased = matches!(goal, Goal::Chase(_));
        self.cancel_queue();
        if self.goal.replace(goal).is_some() {
            self.events.push_back(Event::Finished(Outcome::Cancelled));
        }
        // The old route is walked until the new one comes, so that a run of orders never stutters.
        // A game may well order a move to a moving point on every tick, faster than paths arrive.
        let similar =
            (point.distance(body.feet()) * SIMILAR_GOAL).max(body.settings.chase_threshold);
        let is_similar = self.plan.aimed_at().distance(point) <= similar;
        if !is_similar && self.route.has_links_left() {
            self.route = Route::default();
        }
        self.plan.restart(is_similar);
        if !is_similar {
            self.forget_other_grids();
        }
        (self.progress, self.is_at_end, self.settled_goal) = Default::default();
        (self.is_closing_in, self.keeps_pace) = (false, false);
        self.state = match self.route.is_empty() {
            true => State::WaitingForPath,
            false => State::Moving,
        };
    }

    /// Ends the order with the agent at rest around its goal.
    fn finish_at(&mut self, outcome: Outcome, feet: Vec3) {
        let meeting_point = self.meeting_point();
        self.finish(outcome);
        match self.goal() {
            // It heads for the next goal while the path there is found.
            Some(next) => {
                (self.route, self.state) = (Route::new(vec![feet, next], Vec::new()), State::Moving)
            }
            None => (self.settled_goal, self.resting_place) = (meeting_point, feet.xz()),
        }
    }

    fn finish(&mut self, outcome: Outcome) {
        if self.goal.take().is_none() {
            return;
        }
        (self.route, self.progress, self.settled_goal) = Default::default();
        (self.is_closing_in, self.keeps_pace, self.is_at_end) = Default::default();
        self.plan.clear();
        self.forget_other_grids();
        (self.state, self.fell_short) = (State::Idle, outcome != Outcome::Arrived);
        self.events.push_back(Event::Finished(outcome));
        if let Some(next) = self.queue.pop_front() {
            (self.goal, self.state) = (Some(Goal::Point(next.point)), State::WaitingForPath);
            self.goal_remainder = next.remainder;
            self.plan.restart(false);
        }
    }

    fn cancel_queue(&mut self) {
        let cancelled = |_| Event::Finished(Outcome::Cancelled);
        self.events.extend(self.queue.drain(..).map(cancelled));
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
