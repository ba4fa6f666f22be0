//! Decides where an agent stops, and when its order is over.

use glam::{Vec2, Vec3Swizzles};

use super::carry::QueuedGoal;
use super::plan::Coverage;
use super::progress::{HELD_UP, Progress};
use super::{Goal, Order};
use crate::follow::acceleration::corner_speed;
use crate::follow::report::{Outcome, State};
use crate::follow::right_of_way::Neighbourhood;
use crate::follow::situation::Situation;
use crate::follow::yielding::Deflection;

/// Those within this gap may have taken the agent's place, in radii. It doubles once it rests.
const TOUCHING: f32 = 0.75;
/// With a wall this near there may be no way around a group, in radii.
const HEMMED_IN: f32 = 3.0;
/// Seconds without progress after which an agent takes a place within its group.
const SHORT_WAIT: f32 = HELD_UP / 2.0;
/// Seconds without progress after which it stays where it is.
const LONG_WAIT: f32 = 6.0 * HELD_UP;
/// The same when whoever is on its goal means to go back to a place of its own.
const WAIT_FOR_RETURN: f32 = 4.0 * LONG_WAIT;
/// A chaser that can get no further has arrived this far beyond its range, in radii.
const CHASE_SLACK: f32 = 0.5;
/// On whole cells it may be this many further off.
const CHASE_SLACK_CELLS: f32 = 1.5;
/// A fellow chaser is in front when it is this much nearer to the target, in radii.
const IN_FRONT: f32 = 0.5;

/// How far short of the route's end to stop, and the speed to have there.
pub(super) fn stop_ahead(order: &Order, body: Situation) -> (f32, f32) {
    // A chase finds its own end, once nothing is in between.
    if order.chase_target().is_some() {
        return (0.0, 0.0);
    }
    let (settings, end) = (body.settings, order.route.end());
    let shortfall = match order.plan.coverage() {
        Coverage::Partial => end.distance(order.plan.aimed_at()),
        _ => 0.0,
    };
    let onward_speed = |next: &QueuedGoal| {
        let [before, after] =
            [end.xz() - body.position(), (next.point - end).xz()].map(Vec2::normalize_or_zero);
        corner_speed(before, after, settings.swing(), settings.acceleration()).min(settings.speed)
    };
    (
        (settings.stopping_distance - shortfall).max(0.0),
        order.queue.front().map_or(0.0, onward_speed),
    )
}

/// `None` while the order goes on. `left` is the way to where the agent should stop.
pub(super) fn outcome(
    order: &mut Order,
    body: Situation,
    deflection: Deflection,
    near: &Neighbourhood,
    left: f32,
    delta: f32,
) -> Option<Outcome> {
    let (goal, settings) = (order.goal()?, body.settings);
    let falls_short = || order.route.end().distance(goal) > settings.stopping_distance;
    let own = match (order.plan.coverage(), &order.goal) {
        (Coverage::Stale, _) if !order.is_closing_in => return None,
        // The rest of the route is on another grid, or its goal is.
        _ if order.new_grid.is_some()
            || order.is_goal_elsewhere() && order.plan.coverage() == Coverage::Complete =>
        {
            return None;
        }
        _ if order.is_goal_elsewhere() => Outcome::Nearest,
        (_, Some(Goal::Chase(_))) if is_almost_in_range(order, body) => Outcome::Arrived,
        (_, Some(Goal::Chase(_))) => Outcome::Nearest,
        (_, Some(Goal::Slot(slot))) if slot.falls_short => Outcome::Nearest,
        (Coverage::Partial, _) if falls_short() => Outcome::Nearest,
        _ => Outcome::Arrived,
    };
    let stalled = order.progress.stalled;
    let is_wedged = stalled > HELD_UP && left < settings.radius && !order.route.has_links_left();
    // A crowd cannot all stand on a point that it only passes.
    let passes = !order.queue.is_empty()
        && deflection == Deflection::ByCrowd
        && left < HEMMED_IN * settings.radius
        && order.route.on_last_leg();
    if order.is_at_end || is_wedged || passes {
        return outcome_at_end(order, body, own);
    }
    if deflection != Deflection::ByCrowd && stalled < HELD_UP && order.state != State::AtTarget {
        return None;
    }
    let (outcome, is_beside_group) = outcome_among_others(order, body, near, left, own);
    order.progress.beside_group += if is_beside_group { delta } else { 0.0 };
    outcome
}

pub(super) fn is_almost_in_range(order: &Order, body: Situation) -> bool {
    order.chase_target().is_some_and(|target| {
        let standoff = target.standoff(body);
        let is_in_cells =
            !body.footing.has_exact_walls() && order.plan.coverage() == Coverage::Partial;
        let cells = if is_in_cells {
            CHASE_SLACK_CELLS * body.footing.cell_length()
        } else {
            0.0
        };
        let is_hidden = || body.settings.has_chase_range() && !target.is_open_to(body);
        let is_walled_off = || {
            !target.is_large(body.settings)
                && !body.footing.holds_wall(target.feet)
                && !body.sees(target.feet)
        };
        standoff.range >= 0.0
            && !order.is_goal_elsewhere()
            && standoff.gap <= standoff.range + CHASE_SLACK * body.settings.radius + cells
            && !is_hidden()
            && (body.settings.has_chase_range() || !is_walled_off())
    })
}

fn outcome_at_end(order: &mut Order, body: Situation, own: Outcome) -> Option<Outcome> {
    // A door may have opened since the search, or the body may have fallen off a bridge.
    let is_hopeful = own == Outcome::Nearest && order.plan.is_outdated;
    let has_fallen = order.searches_grid(body.settings) && !body.is_level_with(order.route.end().y);
    if (is_hopeful || has_fallen) && order.plan.is_final() && order.plan.may_retry() {
        order.replan();
    }
    let outcome = if has_fallen { Outcome::Nearest } else { own };
    (order.plan.is_final() || order.is_closing_in).then_some(outcome)
}

/// Others may have taken the place. Also returns whether any of them rests around the same goal.
fn outcome_among_others(
    order: &Order,
    body: Situation,
    near: &Neighbourhood,
    left: f32,
    own: Outcome,
) -> (Option<Outcome>, bool) {
    let (radius, position, end) = (
        body.settings.radius,
        body.position(),
        order.route.end().xz(),
    );
    let Progress {
        fruitless,
        beside_group,
        ..
    } = order.progress;
    let (goal, target, rests) = (
        order.meeting_point(),
        order.chase_target(),
        order.state == State::AtTarget,
    );
    let mut is_beside_group = false;
    let outcome = near
        .within(radius * TOUCHING * if rests { 2.0 } else { 1.0 })
        .find_map(|(other, broadcast)| {
            let their_distance = other.centre().distance(end);
            let Some(goal) =
                goal.filter(|_| broadcast.is_in_group(goal, body.settings.chase_range, radius))
            else {
                let stays = other.mask == 0 || other.priority.is_infinite();
                let covers = their_distance < other.radius + radius && order.route.on_last_leg();
                let wait = if broadcast.is_displaced {
                    WAIT_FOR_RETURN
                } else {
                    LONG_WAIT
                };
                return (covers && stays && (rests || fruitless > wait))
                    .then_some(Outcome::Nearest);
            };
            is_beside_group = true;
            let has_place = left <= near.groups.radius(goal, radius);
            // A group grows a tail only where there is no way around it.
            let is_hemmed_in = || {
                !body
                    .footing
                    .is_clear(position, position, HEMMED_IN * radius)
            };
            let gives_in = fruitless > LONG_WAIT && (beside_group > LONG_WAIT || is_hemmed_in());
            // A chase that ends gets no second chance at a place, so it waits for one.
            let has_place = has_place && (target.is_none() || !body.settings.finish_chase);
            let is_done = gives_in || (has_place && fruitless > SHORT_WAIT) || rests;
            let is_in_front = match target.filter(|_| order.route.on_last_leg()) {
                Some(target) => {
                    let [theirs, own] =
                        [other.centre(), position].map(|at| target.offset_of(at).distance);
                    theirs < own - IN_FRONT * radius
                }
                None => their_distance < left,
            };
            let outcome = if broadcast.fell_short {
                Outcome::Nearest
            } else {
                own
            };
            // Those who ring the goal may leave it free, and still let nobody in.
            let is_ringed = has_place && fruitless > LONG_WAIT && target.is_none();
            (is_done && (is_in_front || is_ringed) && body.sees(other.feet)).then_some(outcome)
        });
    (outcome, is_beside_group)
}
