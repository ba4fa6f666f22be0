//! Judges from a member's headway whether it should stand, look for another way, or end its order.

use glam::Vec2;

use super::course::Course;
use super::guides::Guide;
use super::member::{Activity, Member, Request};
use super::spacing::{Hindrance, PATIENCE};
use super::step::Surroundings;
use crate::follow::Outcome;

/// Shares of its speed: below the first it makes no headway, and a packed one starts above the second.
pub(super) const STALLED: f32 = 0.2;
pub(super) const STARTS: f32 = 0.4;
/// Seconds over which its headway is judged.
const HEADWAY_TIME: f32 = 0.25;
/// Seconds without headway before it stands: at its pack, and behind fellows who still try.
const REST_TIME: f32 = 0.15;
const QUEUE_TIME: f32 = 2.0;
/// The same, on the way to its own place in a pack.
const PLACE_TIME: f32 = 0.7;
/// Seconds with nobody in its way and no headway before it seeks a trail, and before it gives up.
const DETOUR_TIME: f32 = 0.2;
const STUCK_TIME: f32 = 4.0;

impl Member {
    /// `headway` is that of this tick.
    #[inline(always)]
    pub(super) fn review_headway(&mut self, headway: f32, hindrance: Hindrance, delta: f32) {
        self.headway += (headway - self.headway) * (delta / HEADWAY_TIME).min(1.0);
        let is_stalled = (self.headway <= STALLED) & (headway <= STARTS) & (self.speed > 0.0);
        let longer_if = |goes_on: bool, time: f32| if goes_on { time + delta } else { 0.0 };
        self.stalled = longer_if(is_stalled, self.stalled);
        self.snagged = longer_if(is_stalled & !hindrance.is_blocked, self.snagged);
        self.impatience = match hindrance.by_stranger {
            true if is_stalled => self.impatience + delta,
            true => self.impatience,
            false => (self.impatience.min(PATIENCE[1]) - delta).max(0.0),
        };
    }

    /// `left` was the distance to where it has to stop.
    #[inline(always)]
    pub(super) fn review_order(
        &mut self,
        (course, left): (Course, f32),
        guide: &Guide,
        hindrance: Hindrance,
        around: &Surroundings,
    ) {
        let (is_last, is_short) = match course {
            Course::Onward { is_short, .. } => (false, is_short),
            Course::Last { is_short, .. } => (true, is_short),
            _ => (false, false),
        };
        let is_there = is_last && left <= 0.01 * self.radius;
        if self.stalled == 0.0 && !is_there && !is_short {
            return;
        }
        if self.has_place() {
            let is_held = self.stalled
                >= if left < 3.0 * self.radius {
                    REST_TIME
                } else {
                    PLACE_TIME
                };
            if is_there
                || is_held && hindrance.by_pack && !hindrance.by_walker
                || self.snagged >= PLACE_TIME
            {
                let is_true = guide.is_goal_true(self.radius);
                let outcome = if is_true {
                    Outcome::Arrived
                } else {
                    Outcome::Nearest
                };
                self.request = Some(Request::Finish(outcome));
            }
            return;
        }
        let period = |time: f32| (time / DETOUR_TIME) as u32;
        if period(self.snagged) > period(self.snagged - around.delta) && !is_there {
            self.request.get_or_insert(Request::Trail);
        }
        let has_stopped = self.stalled >= REST_TIME;
        if guide.is_waited_for() {
            let is_queued =
                self.stalled >= QUEUE_TIME && hindrance.is_blocked && !hindrance.by_stranger;
            if has_stopped && (is_there || hindrance.by_pack) || is_queued {
                (self.activity, self.velocity, self.side) = (Activity::Packed, Vec2::ZERO, 0);
            }
            return;
        }
        let standoff = around.settings.stopping_distance;
        let is_true = !is_short && guide.is_goal_true(self.radius + standoff);
        let has_joined = has_stopped && hindrance.by_pack;
        let is_taken = has_stopped && is_last && left < 3.0 * self.radius && hindrance.by_bystander;
        let outcome = match () {
            () if is_short && !around.settings.query.allow_partial => Outcome::Unreachable,
            () if is_true && (is_there || has_joined && guide.is_in_pack(self, standoff)) => {
                Outcome::Arrived
            }
            () if is_there || has_joined || is_taken => Outcome::Nearest,
            () if self.snagged >= STUCK_TIME => Outcome::Stuck,
            () => return,
        };
        self.request = Some(Request::Finish(outcome));
    }
}
