//! Moves a member along its course, among its neighbours.

use glam::{DVec2, Vec2, Vec3Swizzles};

use super::course::Course;
use super::ground::Footing;
use super::guides::Guide;
use super::member::{Activity, Heading, Member};
use super::plane::lift;
use super::spacing::Spacing;
use super::step::Surroundings;
use super::verdict::{STALLED, STARTS};
use crate::smooth::Point;
use crate::surface::centre_of;

/// Seconds in which a member takes up most of a new velocity.
const AGILITY: f32 = 0.08;
/// One that nobody ahead slows below this share of its speed is the first in its queue.
const FIRST: f32 = 0.6;
/// It aims this many steps ahead, which keeps up its speed as it slides past another.
const FORESIGHT: f32 = 2.0;
/// The turns that it tries to get past others: 35 and 70 degrees.
const SWERVES: [Vec2; 2] = [Vec2::new(0.819, 0.574), Vec2::new(0.342, 0.940)];
/// In radii a second: the most that overlaps move it, and the least that they or an impulse do.
const FASTEST_DRIFT: f32 = 16.0;
const SLOWEST_DRIFT: f32 = 0.2;

pub(super) struct Walk<'a> {
    pub here: Point,
    /// See [`Member::is_on_plain`].
    pub is_on_plain: bool,
    pub course: Course,
    pub guide: Option<&'a Guide>,
    pub footing: Footing<'a>,
    pub around: &'a Surroundings<'a>,
}

impl Walk<'_> {
    #[inline(always)]
    fn moved(&self, from: Point, step: Vec2) -> Point {
        let at = from.at + self.footing.plane.in_cells(step);
        let is_free = self.is_on_plain
            & (at - centre_of(self.here.node))
                .abs()
                .cmplt(DVec2::splat(0.5))
                .all();
        match is_free & (from.node == self.here.node) | (step == Vec2::ZERO) {
            true => Point { at, ..from },
            false => self.footing.moved(from, step),
        }
    }

    /// As much of `wish` as neighbours and walls allow: where it ends, and the move there.
    #[inline(always)]
    fn try_step(&self, wish: Vec2, spacing: &mut Spacing) -> (Point, Vec2) {
        let made = |step: Vec2| {
            let end = self.moved(self.here, step);
            (end, self.footing.plane.of_cells(end.at - self.here.at))
        };
        let step = spacing.allowed(wish);
        let (end, moved) = made(step);
        if moved.distance_squared(step) <= 0.01 * step.length_squared() || spacing.allows(moved) {
            return (end, moved);
        }
        spacing.meet_wall(step, moved);
        made(spacing.allowed(wish))
    }
}

impl Member {
    #[inline(always)]
    pub(super) fn walk(&mut self, walk: &Walk, spacing: &mut Spacing) {
        let (footing, settings, delta) = (walk.footing, walk.around.settings, walk.around.delta);
        let mut stride = self.speed * delta;
        if settings.terrain_affects_speed {
            stride /= footing.snapshot.cost(self.node);
        }
        let (way, left) = self.way_and_distance(walk);
        let (step, agility) = (way * stride.min(left), (delta / AGILITY).min(1.0));
        self.look_around(walk, (way, stride), spacing);
        if spacing.hindrance.by_pack && self.has_place() && left > 3.0 * self.radius {
            spacing.hindrance.is_to_be_passed = true;
        }
        if spacing.has_followers() && step != Vec2::ZERO {
            let is_fast = |moved: Vec2| moved.dot(step) > FIRST * step.length_squared();
            let is_first = !spacing.hindrance.is_blocked
                || is_fast(spacing.allowed(step))
                    && (self.is_on_plain || is_fast(walk.try_step(step, spacing).1));
            spacing.meet_followers(self, is_first);
        }
        let (end, walked) = match self.activity {
            _ if step == Vec2::ZERO => (walk.here, Vec2::ZERO),
            Activity::Packed => {
                if walk.try_step(step, spacing).1.dot(way) > STARTS * stride {
                    (self.activity, self.stalled, self.headway) = (Activity::Moving, 0.0, 0.0);
                }
                (walk.here, Vec2::ZERO)
            }
            _ => {
                let wish = (self.velocity * delta).lerp(self.step_past(step, spacing), agility);
                walk.try_step(wish.clamp_length_max(left), spacing)
            }
        };
        let shove = self.shove(spacing, walk.around, agility);
        let end = walk.moved(end, shove);
        if end.node != self.node {
            (self.node, self.is_on_plain, self.way_holds) =
                (end.node, footing.is_plain(end.node), 0);
        }
        if end.at != walk.here.at {
            self.feet = match self.is_on_plain & walk.is_on_plain {
                true => lift(footing.plane.of_cells(end.at), self.feet.y),
                false => footing.feet_at(end),
            };
        }
        (self.velocity, self.way) = (walked * delta.recip(), way);
        self.is_jostled = shove != Vec2::ZERO;
        let Some(guide) = walk.guide else {
            return;
        };
        // Its way steadies where it faces while others jostle it.
        self.animate(way * (stride / 2.0) + walked, walk.around);
        if self.activity == Activity::Moving {
            self.review_headway(
                walked.dot(way) / stride.max(f32::MIN_POSITIVE),
                spacing.hindrance,
                delta,
            );
            self.review_order((walk.course, left), guide, spacing.hindrance, walk.around);
        }
    }

    /// Where it wants to go, and how far it may.
    #[inline(always)]
    fn way_and_distance(&self, walk: &Walk) -> (Vec2, f32) {
        let Surroundings {
            settings, delta, ..
        } = *walk.around;
        match (walk.course, walk.guide) {
            (
                Course::Last {
                    way,
                    left,
                    is_short: false,
                },
                Some(guide),
            ) => {
                let contact = if guide.is_chase() { self.radius } else { 0.0 };
                (way, (left - settings.stopping_distance - contact).max(0.0))
            }
            (Course::Onward { way, left, .. } | Course::Last { way, left, .. }, _) => (way, left),
            // It coasts, as its way is mostly known again within a tick or two.
            (_, Some(_)) => (self.way, self.velocity.length() * delta * 0.7),
            // In a heap it faces those who push it, so that the heap spreads outwards.
            _ if self.group == 0 && self.drift.length_squared() > self.radius * self.radius => (
                (self.way - self.drift * delta / (0.05 * self.radius)).normalize_or_zero(),
                0.0,
            ),
            _ => (self.way, 0.0),
        }
    }

    #[inline(always)]
    fn look_around(&self, walk: &Walk, (way, stride): (Vec2, f32), spacing: &mut Spacing) {
        let (around, storey) = (walk.around, 0.9 * walk.footing.snapshot.stature().height);
        spacing.reset(self, stride, storey);
        if around.bodies.may_be_near(self) {
            self.look_at_bodies(walk, way, storey, spacing);
        }
        for (number, buckets) in around.members.iter().enumerate() {
            let which = (around.tick, number < around.own_buckets);
            spacing.look(self, buckets, which, |spacing, other, towards, gap| {
                spacing.meet_member(self, way, other, towards, gap)
            });
        }
    }

    #[inline(never)]
    fn look_at_bodies(&self, walk: &Walk, way: Vec2, storey: f32, spacing: &mut Spacing) {
        let Surroundings {
            bodies,
            settings,
            tick,
            ..
        } = *walk.around;
        spacing.look(
            self,
            &bodies.buckets,
            (tick, false),
            |spacing, body, towards, gap| {
                if bodies.is_avoided(body, self.feet.y, storey, settings.body_mask) {
                    let is_on = |guide: &Guide| {
                        guide.point.xz().distance(body.at) < body.radius + self.radius
                    };
                    spacing.meet_body(self, way, walk.guide.is_some_and(is_on), towards, gap);
                }
            },
        );
    }

    /// `step`, turned as far as it takes to get past strangers, or round a jam while it is still in
    /// its stride. It keeps to one side until it is clear, and those behind it take the same.
    #[inline(always)]
    fn step_past(&mut self, step: Vec2, spacing: &Spacing) -> Vec2 {
        let hindrance = spacing.hindrance;
        if !hindrance.is_blocked {
            self.side = 0;
            return step;
        }
        let slid = spacing
            .allowed(step * FORESIGHT)
            .clamp_length_max(step.length());
        let passes = hindrance.is_to_be_passed || self.headway > STALLED;
        let is_free = |made: Vec2, step: Vec2| made.dot(step) > 0.5 * step.length_squared();
        if !passes || is_free(slid, step) {
            self.side *= i8::from(passes);
            return slid;
        }
        if self.side == 0 {
            // Those who meet head on all keep to the same hand.
            let habit = if hindrance.is_to_be_passed { 0.25 } else { 0.0 };
            self.side = match hindrance.fellows_side {
                0 => (step.perp_dot(slid) / step.length_squared() + habit).signum() as i8,
                sides => sides.signum() as i8,
            };
        }
        let swerve = |turn: Vec2| turn.with_y(turn.y * f32::from(self.side)).rotate(step);
        SWERVES
            .into_iter()
            .map(swerve)
            .find(|&step| is_free(spacing.allowed(step), step))
            .unwrap_or(slid)
    }

    /// The move in this tick that is not of its own will.
    #[inline(always)]
    fn shove(&mut self, spacing: &Spacing, around: &Surroundings, agility: f32) -> Vec2 {
        let is_spent =
            |velocity: Vec2| velocity.length_squared() < (SLOWEST_DRIFT * self.radius).powi(2);
        let mut shove = spacing.shove;
        if shove != Vec2::ZERO {
            shove = shove.clamp_length_max(self.radius);
        }
        self.drift = match is_spent(spacing.push) && is_spent(self.drift) {
            true => Vec2::ZERO,
            false => self.drift.lerp(
                spacing.push.clamp_length_max(FASTEST_DRIFT * self.radius),
                agility,
            ),
        };
        if self.impulse != Vec2::ZERO {
            shove += self.impulse * (around.fading * around.settings.impulse_time);
            let left = self.impulse * (1.0 - around.fading);
            self.impulse = if is_spent(left) { Vec2::ZERO } else { left };
        }
        shove + self.drift * around.delta
    }

    #[inline(always)]
    pub(super) fn animate(&mut self, facing: Vec2, around: &Surroundings) {
        let cycles = self.velocity.length() * (around.delta / around.settings.stride);
        self.phase = self.phase.wrapping_add((cycles * 65_536.0) as u32 as u16);
        if let Some(facing) = facing.try_normalize() {
            let (heading, turn) = (self.heading.way(), around.turn);
            let turn = turn.with_y(turn.y.copysign(heading.perp_dot(facing)));
            // By the sine too, as rounding can make a cosine near 1 fall short.
            let is_near =
                heading.dot(facing) > 0.0 && heading.perp_dot(facing).abs() <= turn.y.abs();
            self.heading = Heading::new(match is_near || heading.dot(facing) >= turn.x {
                true => facing,
                false => turn.rotate(heading).normalize(),
            });
        }
    }
}
