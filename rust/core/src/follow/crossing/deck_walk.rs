//! A rider's steps among the other bodies on a deck and at its landings.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::CrossingTick;
use crate::avoid::Disc;
use crate::follow::deck::Deck;
use crate::follow::right_of_way::Broadcast;

/// Riders pass each other this near, as a share of both radii.
const SQUEEZE: f32 = 0.95;
/// They get off this far apart, by the same measure.
const FILE_GAP: f32 = 1.15;
/// Seconds in the file after which one closes up as far as there is room.
const FILE_PAUSE: f32 = 0.35;
/// In radians: the turns that it tries to get round another. The last leads away from any.
const SWERVES: [f32; 4] = [0.5, 1.0, 1.6, 2.1];
/// Seconds without getting nearer for which it takes them.
const SWERVING_TIME: f32 = 0.6;
/// Seconds for which one who gets off waits for a bystander.
const PATIENCE: f32 = 4.0;

#[derive(Clone, Copy, PartialEq)]
enum Minding {
    Everybody,
    /// Those with no place on the deck.
    Bystanders,
}

/// The walk to one target.
#[derive(Debug, Default)]
pub(super) struct DeckWalk {
    /// The least distance to it so far.
    nearest: Option<f32>,
    /// Seconds since that last fell, apart from those in which it has stood in the file.
    held_up: f32,
    in_file: f32,
    /// On which it goes round another: 1, -1, or 0 before it has chosen.
    side: f32,
    has_changed_sides: bool,
    /// Seconds of swerving since it last got nearer.
    swerved: f32,
    skips_door: bool,
}

impl DeckWalk {
    pub fn is_held_up(&self) -> bool {
        self.held_up + self.in_file > 0.0
    }

    /// A boarder never insists: physics would shove the other over the edge.
    pub fn board(&mut self, [from, target]: [Vec3; 2], deck: &Deck, tick: CrossingTick) -> Vec3 {
        self.step([from, target], deck, tick).unwrap_or(from)
    }

    /// One that finds no way round squeezes through its fellow riders. It presses past a bystander
    /// only after a long wait, or if it `has_missed_exit` before.
    pub fn get_off(
        &mut self,
        [from, target, landing]: [Vec3; 3],
        has_missed_exit: bool,
        deck: &Deck,
        tick: CrossingTick,
    ) -> Vec3 {
        let straight = stride(from, target, tick);
        // Those in the file outlast the patience of its head.
        if self.in_file < 2.0 * PATIENCE && is_close_behind(from, landing, tick) {
            self.in_file += tick.delta;
            // It may be what holds the head up.
            let goes_on = self.in_file > FILE_PAUSE
                && in_the_way([from, straight], tick, Minding::Everybody).is_none();
            return if goes_on { straight } else { from };
        }
        let step = self.step([from, target], deck, tick);
        let insists = self.held_up > SWERVING_TIME
            && (self.held_up > PATIENCE
                || has_missed_exit
                || in_the_way([from, straight], tick, Minding::Bystanders).is_none());
        step.unwrap_or(if insists { straight } else { from })
    }

    /// `None` while others leave it no step.
    fn step(&mut self, [from, target]: [Vec3; 2], deck: &Deck, tick: CrossingTick) -> Option<Vec3> {
        let straight = stride(from, target, tick);
        let Some(other) = in_the_way([from, straight], tick, Minding::Everybody) else {
            let left = straight.distance(target);
            match self.nearest.is_none_or(|nearest| left < nearest) || straight == target {
                true => {
                    self.nearest = Some(left);
                    (self.held_up, self.in_file, self.swerved) = Default::default();
                }
                false => self.held_up += tick.delta,
            }
            return Some(straight);
        };
        self.held_up += tick.delta;
        let is_on_target = tick.body.disc_at(target).gap_to(&other) < 0.0;
        if self.swerved > SWERVING_TIME || is_on_target || other.velocity != Vec2::ZERO {
            return None;
        }
        let (footing, radius) = (tick.body.footing, tick.body.settings.radius);
        let is_free = |&to: &Vec3| {
            let has_floor = deck.carries(to, radius)
                || footing.is_on_floor() && footing.is_clear(from.xz(), to.xz(), radius);
            has_floor && in_the_way([from, to], tick, Minding::Everybody).is_none()
        };
        let swerve_to = |side: f32| {
            let swerves = SWERVES.map(|angle| from + (straight - from).rotate_y(angle * side));
            Some((side, swerves.into_iter().find(is_free)?))
        };
        let away = ((straight - from).xz().perp_dot(other.centre() - from.xz())).signum();
        let own = if self.side == 0.0 { away } else { self.side };
        let other_side = || swerve_to(-own).filter(|_| !self.has_changed_sides);
        let (side, to) = swerve_to(own).or_else(other_side)?;
        self.has_changed_sides |= side == -self.side;
        (self.side, self.swerved) = (side, self.swerved + tick.delta);
        Some(to)
    }

    /// `door`, or what lies `beyond` it once somebody has stood there.
    pub fn by_door(&mut self, door: Vec3, beyond: Vec3, tick: CrossingTick) -> Vec3 {
        if !self.skips_door && is_taken(door, self.held_up > 0.0, tick) {
            *self = Self {
                skips_door: true,
                ..Self::default()
            };
        }
        if self.skips_door { beyond } else { door }
    }
}

/// One who walks on or off counts only `by_anybody`.
fn is_taken(point: Vec3, by_anybody: bool, tick: CrossingTick) -> bool {
    let me = tick.body.disc_at(point);
    let stands_there = |other: &Disc, broadcast: &Broadcast| {
        let stays = by_anybody || !is_rider(broadcast) || broadcast.claim.is_none();
        stays && me.gap_to(other) < -(1.0 - SQUEEZE) * me.radius
    };
    tick.first_near(&me, stands_there).is_some()
}

fn is_rider(broadcast: &Broadcast) -> bool {
    broadcast.is_on_link && !broadcast.is_swept_along
}

fn stride(from: Vec3, target: Vec3, tick: CrossingTick) -> Vec3 {
    from.move_towards(target, tick.body.settings.speed * tick.delta)
}

/// One that a step would press into.
fn in_the_way([from, to]: [Vec3; 2], tick: CrossingTick, minding: Minding) -> Option<Disc> {
    let me = tick.body.disc_at(to);
    tick.first_near(&me, |other, broadcast| {
        let [before, after] = [from, to].map(|feet| feet.xz().distance(other.centre()));
        let is_within = |share: f32| after < before.min(share * (me.radius + other.radius));
        match is_rider(broadcast) {
            true => is_within(SQUEEZE) && minding == Minding::Everybody,
            false => is_within(1.0),
        }
    })
}

/// Riders get off in a file, the nearest to the `landing` first.
fn is_close_behind(feet: Vec3, landing: Vec3, tick: CrossingTick) -> bool {
    let me = tick.body.disc_at(feet);
    let place_in_file = |feet: Vec3| (feet.distance(landing), feet.x, feet.z);
    let own = place_in_file(tick.body.feet());
    let is_ahead = |other: &Disc, broadcast: &Broadcast| {
        let theirs = place_in_file(other.feet);
        let is_leaving = broadcast.is_on_link && broadcast.claim.is_some();
        is_leaving && theirs < own && own.0 - theirs.0 < FILE_GAP * (me.radius + other.radius)
    };
    tick.first_near(&me, is_ahead).is_some()
}
