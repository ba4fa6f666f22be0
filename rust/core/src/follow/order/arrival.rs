//! Decides where an agent stops, and when its order is over.

use glam::{Vec3, Vec3Swizzles};

use super::Order;
use super::plan::Coverage;
use super::progress::{HELD_UP, Progress};
use crate::follow::report::{Outcome, State};
use crate::follow::right_of_way::{Neighbourhood, same_goal};
use crate::follow::situation::Situation;
use crate::follow::yielding::Deflection;

/// How far inside its reach a chaser aims, in radii.
const CATCH_MARGIN: f32 = 0.25;
/// A target flees when it moves away at this share of the chaser's speed.
const FLEEING: f32 = 0.05;
/// Those within this gap may have taken the agent's place, in radii.
const TOUCHING: f32 = 0.75;
/// With a wall this near there may be no way around a group, in radii.
const HEMMED_IN: f32 = 3.0;
/// Seconds without progress after which an agent takes a place within its group.
const SHORT_WAIT: f32 = HELD_UP / 2.0;
/// Seconds without progress after which it stays where it is.
const LONG_WAIT: f32 = 6.0 * HELD_UP;

/// How far short of the route's end to stop, and the speed to have there.
pub(super) fn stop_ahead(order: &Order, body: Situation) -> (f32, f32) {
    let (settings, aimed_at) = (body.settings, order.plan.aimed_at());
    let (wanted, end_speed) = match order.chase_target() {
        // Only on the last leg, or a wall might be left between the two.
        Some(target) if order.route.on_last_leg() => {
            let towards = (target.feet - body.feet()).xz().normalize_or_zero();
            let reach = target.reach(settings) - settings.radius * CATCH_MARGIN;
            let moved_on = (target.feet - aimed_at).xz().dot(towards).max(0.0);
            (reach - moved_on, target.velocity.dot(towards))
        }
        Some(_) => (0.0, 0.0),
        None => (settings.stopping_distance, 0.0),
    };
    let shortfall = match order.plan.coverage() {
        Coverage::Partial => order.route.end().distance(aimed_at),
        _ => 0.0,
    };
    let flees = end_speed > settings.speed * FLEEING && shortfall == 0.0;
    (
        (wanted - shortfall).max(0.0),
        if flees { end_speed } else { 0.0 },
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
    if has_caught_target(order, body) {
        return Some(Outcome::Arrived);
    }
    let falls_short = || order.route.end().distance(goal) > settings.stopping_distance;
    let own = match order.plan.coverage() {
        Coverage::Stale => return None,
        Coverage::Partial if falls_short() => Outcome::Nearest,
        _ => Outcome::Arrived,
    };
    let stalled = order.progress.stalled;
    let is_wedged = stalled > HELD_UP && left < settings.radius && !order.route.has_links_left();
    if order.is_at_end || is_wedged {
        return outcome_at_end(order, body, own);
    }
    if deflection != Deflection::ByCrowd && stalled < HELD_UP && order.state != State::AtTarget {
        return None;
    }
    let (outcome, is_beside_group) = outcome_among_others(order, body, near, (goal, left), own);
    order.progress.beside_group += if is_beside_group { delta } else { 0.0 };
    outcome
}

fn outcome_at_end(order: &mut Order, body: Situation, own: Outcome) -> Option<Outcome> {
    // A door may have opened since the search, or the body may have fallen off a bridge.
    let is_hopeful = own == Outcome::Nearest && order.plan.is_outdated;
    let has_fallen = order.searches_grid(body.settings) && !body.is_level_with(order.route.end().y);
    if (is_hopeful || has_fallen) && order.plan.is_final() && order.plan.may_retry() {
        order.replan();
    }
    let outcome = if has_fallen { Outcome::Nearest } else { own };
    order.plan.is_final().then_some(outcome)
}

/// Others may have taken the place. Also returns whether any of them rests around the same goal.
fn outcome_among_others(
    order: &Order,
    body: Situation,
    near: &Neighbourhood,
    (goal, left): (Vec3, f32),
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
    let mut is_beside_group = false;
    let outcome = near
        .within(radius * TOUCHING)
        .find_map(|(other, broadcast)| {
            let their_distance = other.centre().distance(end);
            if !same_goal(broadcast.settled, Some(goal), radius) {
                let stays = other.mask == 0 || other.priority.is_infinite();
                let covers = their_distance < other.radius + radius && order.route.on_last_leg();
                return (covers && stays && fruitless > LONG_WAIT).then_some(Outcome::Nearest);
            }
            is_beside_group = true;
            let has_place = left <= near.groups.radius(goal, radius);
            // A group grows a tail only where there is no way around it.
            let is_hemmed_in = || {
                !body
                    .footing
                    .is_clear(position, position, HEMMED_IN * radius)
            };
            let gives_in = fruitless > LONG_WAIT && (beside_group > LONG_WAIT || is_hemmed_in());
            let is_done =
                gives_in || (has_place && fruitless > SHORT_WAIT) || order.state == State::AtTarget;
            (is_done && their_distance < left && body.sees(other.feet)).then_some(own)
        });
    (outcome, is_beside_group)
}

fn has_caught_target(order: &Order, body: Situation) -> bool {
    order.chase_target().is_some_and(|target| {
        body.position().distance(target.feet.xz()) <= target.reach(body.settings)
            && match body.footing.is_on_floor() {
                true => body.sees(target.feet),
                false => order.route.on_last_leg() && body.is_level_with(target.feet.y),
            }
    })
}
