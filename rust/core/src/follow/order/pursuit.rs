//! One tick of an order: pass waypoints, arrive or walk on, and notice being stuck.

mod chasing;

use glam::{Vec2, Vec3};

use super::progress::{HELD_UP, Progress, Traffic, Verdict};
use super::{Order, arrival, blockers, spread, waypoints};
use crate::follow::motion::DesiredMove;
use crate::follow::report::{Outcome, State};
use crate::follow::right_of_way::Neighbourhood;
use crate::follow::situation::Situation;
use crate::follow::yielding::Deflection;

/// The least time between two searches for the sake of being off course, in seconds.
const REPLAN_PAUSE: f32 = 0.2;
/// Sight lines are long, so each agent checks its own only this often, in seconds.
const GLANCE_INTERVAL: f32 = 0.07;
/// Seconds for which one agent's progress keeps the whole of its queue hopeful.
const FLOW_MEMORY: f32 = 1.0;
/// A target with no floor has left the level once it is this far below, in the chaser's heights.
const LOST_DEPTH: f32 = 20.0;
/// Those within this gap are in one queue with the agent, in radii.
const QUEUE_GAP: f32 = 3.0;

pub(in crate::follow) struct Pursuit<'a> {
    pub order: &'a mut Order,
    pub body: Situation<'a>,
    /// In the last tick.
    pub deflection: Deflection,
    pub near: &'a Neighbourhood<'a>,
    pub delta: f32,
}

impl Pursuit<'_> {
    pub fn advance(mut self, tick_number: u64) -> DesiredMove {
        let (body, delta) = (self.body, self.delta);
        self.order.review_plan(body, delta);
        self.order.review_turn(body, self.near, delta);
        let every = (GLANCE_INTERVAL / delta) as u64 + 1;
        let glances = (tick_number + self.near.index as u64).is_multiple_of(every)
            | std::mem::take(&mut self.order.has_jumped);
        if let Some(desired) = self.close_in(glances) {
            return desired;
        }
        if self.order.route.is_empty() {
            self.wait_for_route();
            return DesiredMove::REST;
        }
        if glances && self.has_lost_target() {
            return self.end(Outcome::Nearest, DesiredMove::REST);
        }
        if !self.order.ride_from_here(body, self.near) {
            waypoints::pass(self.order, body, self.near, self.deflection, glances, delta);
        }
        if self.order.is_on_link() {
            return DesiredMove::REST;
        }
        self.check_course(glances);
        if let Some(desired) = self.order.wait_for_turn(body, delta) {
            // Those who come up behind a queue are not stuck.
            self.order.flow = FLOW_MEMORY;
            return desired;
        }
        if glances {
            self.mind_others();
        }
        self.walk_route(arrival::stop_ahead(self.order, body), true)
    }

    /// A target that falls out of the level moves too fast for any path to be the last.
    fn has_lost_target(&self) -> bool {
        let (body, order) = (self.body, &*self.order);
        let has_fallen = |feet: Vec3| {
            body.feet().y - feet.y > LOST_DEPTH * body.settings.height
                && body.footing.holds_wall(feet)
        };
        (order.state == State::Blocked || order.is_at_end)
            && order
                .chase_target()
                .is_some_and(|target| has_fallen(target.feet))
    }

    /// Stops `short` of the route's end, at `end_speed`. That ends the order if it `may_finish`.
    fn walk_route(&mut self, (short, end_speed): (f32, f32), may_finish: bool) -> DesiredMove {
        let (order, body, settings, delta) =
            (&mut *self.order, self.body, self.body.settings, self.delta);
        let mut left = order.route.length_left(body.position()) - short;
        if settings.flies() {
            let rise = order.route.end().y - body.feet().y;
            left = (left + short).hypot(rise) - short;
        }
        order.way_to_stop = left;
        let passes = if order.queue.is_empty() {
            0.0
        } else {
            end_speed * delta
        };
        order.is_at_end = left <= body.tolerance().max(passes) && !order.route.has_links_left();
        let is_carried = body.motion.is_in_air() || body.motion.impulse() != Vec3::ZERO;
        if may_finish
            && !is_carried
            && let Some(outcome) =
                arrival::outcome(order, body, self.deflection, self.near, left, delta)
        {
            let halts = order.is_at_end && short == 0.0 && end_speed == 0.0;
            return self.end(
                outcome,
                DesiredMove {
                    halts,
                    ..DesiredMove::REST
                },
            );
        }
        let desired =
            order
                .route
                .desired_move(body.position(), (short, end_speed), settings, delta);
        order.state = State::Moving;
        if is_carried {
            order.progress = Progress::default();
        }
        match order.is_at_end || is_carried || settings.speed == 0.0 {
            true => desired,
            false => self.watch_progress(desired, left),
        }
    }

    /// Returns the `last` move, unless a queued order goes on from here.
    fn end(&mut self, outcome: Outcome, last: DesiredMove) -> DesiredMove {
        let (order, body) = (&mut *self.order, self.body);
        if order.chases_for_ever(body.settings) && order.queue.is_empty() {
            (order.state, order.fell_short) = (State::AtTarget, outcome != Outcome::Arrived);
            return last;
        }
        if outcome == Outcome::Nearest && order.park_if_hopeful() {
            return last;
        }
        order.finish_at(outcome, body.feet());
        match order.route.is_empty() {
            true => last,
            false => {
                order
                    .route
                    .desired_move(body.position(), (0.0, 0.0), body.settings, self.delta)
            }
        }
    }

    /// Leaves the shortest way for the sake of a crowd, or of those who stand on it.
    fn mind_others(&mut self) {
        let (order, body) = (&mut *self.order, self.body);
        if self.deflection == Deflection::ByCrowd {
            spread::widen_corner(order, body, self.near);
        }
        if order.searches_grid(body.settings)
            && order.state != State::AtTarget
            && order.plan.may_seek_detour()
            && blockers::bar_the_way(order, body, self.near)
        {
            order.plan.seek_detour();
        }
    }

    fn wait_for_route(&mut self) {
        let (order, body) = (&mut *self.order, self.body);
        if let Some(state) = order.parked_state() {
            order.state = state;
        } else if order.goal.is_some() {
            order.state = match order.searches_grid(body.settings) && body.footing.frame().is_none()
            {
                true => State::WaitingForGrid,
                false => State::WaitingForPath,
            };
        }
    }

    /// Replans when the body is too far from its path, or cannot walk straight back to it.
    fn check_course(&mut self, glances: bool) {
        let (order, body, settings) = (&mut *self.order, self.body, self.body.settings);
        let off = order.route.distance_off(body.position());
        // A crowd can press a body behind a corner without taking it far from its path.
        let is_held_back =
            self.deflection == Deflection::ByCrowd && order.progress.stalled > HELD_UP / 2.0;
        order.is_disturbed |= is_held_back || off > settings.radius || body.footing.changed_floor();
        if !order.is_disturbed || !glances || !order.searches() {
            return;
        }
        if !order.plan.is_final() || order.plan.age < REPLAN_PAUSE {
            return;
        }
        order.is_disturbed = false;
        let is_lost = order.searches_grid(settings)
            && body.footing.is_on_floor()
            && (!body.sees(order.route.target())
                || is_held_back && !body.has_room_towards(order.route.target()));
        if is_lost || off > settings.off_path_distance.max(settings.radius) {
            order.replan();
        }
    }

    /// Updates the flow. Returns the traffic, and whether anyone at all is near.
    fn look_at_queue(&mut self) -> (Traffic, bool) {
        let fruitless = self.order.progress.fruitless;
        let (mut traffic, mut is_touching) = (Traffic::None, false);
        let mut flow = FLOW_MEMORY - fruitless;
        if fruitless > 0.0 {
            for (other, broadcast) in self.near.within(QUEUE_GAP * self.body.settings.radius) {
                is_touching = true;
                flow = flow.max(broadcast.flow - self.delta);
                if other.mask != 0 {
                    // The queue for a link moves only if the one who was called does.
                    traffic = if flow > 0.0 && !self.order.has_been_called() {
                        Traffic::Flowing
                    } else {
                        Traffic::Jammed
                    };
                }
            }
        }
        self.order.flow = flow;
        (traffic, is_touching)
    }

    fn watch_progress(&mut self, desired: DesiredMove, left: f32) -> DesiredMove {
        let (traffic, is_touching) = self.look_at_queue();
        let (order, body) = (&mut *self.order, self.body);
        let progress = &mut order.progress;
        // Braking out of an earlier order is no lack of progress.
        if body.motion.momentum().dot(desired.wish) < 0.0
            && self.deflection == Deflection::None
            && progress.fruitless < HELD_UP
        {
            progress.rebase(None);
            return desired;
        }
        let verdict = progress.update(body.position(), left, traffic, body.settings, self.delta);
        if progress.stalled > HELD_UP && is_touching {
            order.state = State::Blocked;
        } else if progress.is_recovering() {
            order.state = State::Recovering;
        }
        if verdict == Verdict::Recover && is_wedged(body, desired.wish) {
            progress.back_out(desired.wish);
        }
        let sidestep = progress.sidestep(desired.wish);
        // A search from inside the gap may start on its far side.
        if progress.has_backed_out() {
            order.replan();
        }
        match verdict {
            Verdict::Stuck => {
                if !order.park_if_hopeful() {
                    order.finish(Outcome::Stuck);
                }
                return DesiredMove::REST;
            }
            Verdict::Recover => order.replan(),
            Verdict::CarryOn => {}
        }
        sidestep.map_or(desired, |way| DesiredMove::along(way * body.settings.speed))
    }
}

/// Whether walls bar the way ahead and to both sides, as in a gap that is a hair too narrow.
fn is_wedged(body: Situation, wish: Vec2) -> bool {
    let (at, radius) = (body.position(), body.settings.radius);
    let ahead = wish.normalize_or_zero() * radius;
    let is_walled = |step: Vec2| !body.footing.is_clear(at, at + step, radius);
    [ahead, ahead.perp(), -ahead.perp()]
        .into_iter()
        .all(is_walled)
}
