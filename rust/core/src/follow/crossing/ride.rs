//! Boarding a deck, standing on it, and getting off.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::{CrossingTick, End, LOOK_AROUND, Stride};
use crate::avoid::Disc;
use crate::follow::deck::Deck;
use crate::follow::ground_move::GroundMove;
use crate::follow::report::Event;
use crate::follow::settings::Drive;
use crate::follow::situation::Situation;

/// Riders pass each other this near, as a share of both radii.
const SQUEEZE: f32 = 0.95;
/// They get off this far apart, by the same measure.
const FILE_GAP: f32 = 1.15;
/// Seconds for which one who gets off waits for another to get out of the way.
const PATIENCE: f32 = 4.0;
/// In radians: the turns that it tries to get past.
const SWERVES: [f32; 4] = [0.6, -0.6, 1.2, -1.2];
/// Seconds after which a rider stops waiting on a deck that rests somewhere else than its exit.
const LONGEST_STOP: f32 = 10.0;
/// The cosine of the steepest tilt at which a deck still carries anybody.
const STEEPEST: f32 = 0.7;

#[derive(Debug)]
pub(super) struct Ride {
    tag: u64,
    /// The feet, the door by which it boards, and its place, all in the deck's space.
    local: Vec3,
    door: Vec3,
    place: Vec3,
    /// Where it boards from, and where it gets off. `None` for one who was swept along.
    landings: Option<[Vec3; 2]>,
    stage: Stage,
    has_started: bool,
    held_up: f32,
    /// The deck has left before it could get off.
    has_missed_exit: bool,
    /// The level direction in which it walks on or off, while the deck waits.
    way: Option<Vec2>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Stage {
    ToDoor,
    Aboard,
    ToExitDoor,
    ToExit,
    /// The deck has left without it.
    Back,
}

impl Ride {
    pub fn boarding(deck: &Deck, landings: [Vec3; 2], place: Vec3, radius: f32) -> Self {
        Self {
            tag: deck.tag,
            local: deck.to_local(landings[0]),
            door: deck.door_for(place, landings[0], radius),
            place,
            landings: Some(landings),
            stage: match deck.carries(landings[0], radius) {
                true => Stage::Aboard,
                false => Stage::ToDoor,
            },
            has_started: false,
            held_up: 0.0,
            has_missed_exit: false,
            way: None,
        }
    }

    pub fn swept_along(deck: &Deck, body: Situation) -> Option<Self> {
        let at_rest = Deck {
            pose: deck.left_from?,
            ..*deck
        };
        let (feet, radius) = (body.feet(), body.settings.radius);
        let local = at_rest.to_local(feet);
        let ride = Self::boarding(&at_rest, [feet; 2], local, 0.0);
        if at_rest.holds(local, 0.0) {
            return Some(Self {
                landings: None,
                stage: Stage::Aboard,
                ..ride
            });
        }
        // One who was about to step on to it could not brake in time.
        let heading = body.motion.momentum().try_normalize()?;
        let stride = Vec3::new(heading.x, 0.0, heading.y) * radius;
        let is_stepping_on = at_rest.holds(at_rest.to_local(feet + 2.0 * stride), 0.0);
        is_stepping_on.then_some(Self {
            landings: Some([feet - stride / 2.0; 2]),
            stage: Stage::Back,
            ..ride
        })
    }

    pub fn is_leaving(&self) -> bool {
        matches!(self.stage, Stage::ToExitDoor | Stage::ToExit)
    }

    pub fn is_swept_along(&self) -> bool {
        self.landings.is_none()
    }

    pub fn way(&self) -> Option<Vec2> {
        self.way
    }

    pub fn last_event(&self) -> Option<Event> {
        self.has_started
            .then_some(Event::RideEnded { tag: self.tag })
    }

    pub fn carry(&mut self, ground: &GroundMove) {
        self.landings = self.landings.map(|ends| ends.map(|end| ground.point(end)));
    }

    pub fn advance(&mut self, at: Vec3, exit: Vec3, tick: CrossingTick) -> Stride {
        let deck = tick.near.deck(self.tag).filter(|deck| {
            deck.pose.y_axis.y > STEEPEST
                || self.stage == Stage::Back
                || self.slide_off(deck, tick.body)
        });
        let Some(deck) = deck.filter(|deck| !self.is_over(deck, tick)) else {
            return Stride {
                end: Some(End::Elsewhere),
                ..Stride::forced(at)
            };
        };
        let radius = tick.body.settings.radius;
        self.review_stage(deck, radius);
        let [entry, landing] = self.landings.unwrap_or([at; 2]);
        let on_deck = |local| deck.pose.transform_point3(local);
        let (from, target) = match self.stage {
            Stage::ToDoor => (on_deck(self.local), on_deck(self.door)),
            Stage::Aboard => (on_deck(self.local), on_deck(self.place)),
            Stage::ToExitDoor => (
                on_deck(self.local),
                on_deck(deck.door_for(self.place, landing, radius)),
            ),
            Stage::ToExit => (at, exit),
            Stage::Back => (at, entry),
        };
        let to = self.step([from, target], exit, deck, tick);
        let is_boarding = matches!(self.stage, Stage::ToDoor | Stage::Aboard) && deck.serves(entry);
        self.way = (target - from)
            .xz()
            .try_normalize()
            .filter(|_| self.is_leaving() || is_boarding && to != target);
        if to != from {
            self.local = deck.to_local(to);
        }
        let mut stride = Stride {
            carried: from - at,
            ..Stride::forced(to)
        };
        match self.stage {
            _ if to != target => {}
            Stage::ToDoor => self.stage = Stage::Aboard,
            Stage::Aboard => self.local = self.place,
            Stage::ToExitDoor => self.stage = Stage::ToExit,
            Stage::ToExit => stride.end = Some(End::AtExit),
            Stage::Back => stride.end = Some(End::Elsewhere),
        }
        if self.stage == Stage::Aboard && !std::mem::replace(&mut self.has_started, true) {
            stride.event = Some(Event::RideStarted { tag: self.tag });
        }
        stride
    }

    /// A body with no gravity would be left in the air by a deck that tilts, so it goes to the floor
    /// at the deck's lower or upper edge. Returns whether it does.
    fn slide_off(&mut self, deck: &Deck, body: Situation) -> bool {
        let down = deck
            .pose
            .inverse()
            .transform_vector3(Vec3::NEG_Y)
            .xz()
            .normalize_or_zero();
        let beyond = |way: Vec2| {
            let edge = (self.local.xz() + way * 2.0 * deck.half_size.length())
                .clamp(-deck.half_size, deck.half_size);
            let outward = deck
                .pose
                .transform_vector3(Vec3::new(way.x, 0.0, way.y))
                .with_y(0.0);
            deck.pose.transform_point3(Vec3::new(edge.x, 0.0, edge.y))
                + outward.normalize_or_zero() * deck.reach
        };
        let floor = [down, -down]
            .map(beyond)
            .into_iter()
            .find(|&place| !body.footing.holds_wall(place));
        let floor = floor.filter(|_| body.settings.drive == Drive::Grid);
        floor
            .inspect(|&floor| (self.landings, self.stage) = (Some([floor; 2]), Stage::Back))
            .is_some()
    }

    /// Whether the rider should find its own way from where the deck has stopped.
    fn is_over(&self, deck: &Deck, tick: CrossingTick) -> bool {
        let is_floor = tick.body.footing.is_on_floor();
        self.stage == Stage::Aboard
            && deck.rested_for.is_some_and(|seconds| match self.landings {
                None => is_floor || seconds > LONGEST_STOP,
                Some(_) => is_floor && seconds > LONGEST_STOP && tick.wants_path,
            })
    }

    fn review_stage(&mut self, deck: &Deck, radius: f32) {
        let Some([entry, landing]) = self.landings else {
            return;
        };
        self.stage = match self.stage {
            Stage::ToDoor if !deck.serves(entry) => {
                // One who is held up would hang over the rim for the whole ride.
                let margin = if self.held_up > 0.0 { -0.5 } else { 0.5 };
                match deck.holds(self.local, margin * radius) {
                    true => Stage::Aboard,
                    false => Stage::Back,
                }
            }
            Stage::Aboard if deck.serves(landing) => {
                self.held_up = 0.0;
                Stage::ToExitDoor
            }
            Stage::ToExitDoor if !deck.serves(landing) => {
                self.has_missed_exit |= self.held_up > 0.0;
                Stage::Aboard
            }
            stage => stage,
        };
    }

    /// One tick's walk from the first point towards the second, unless somebody is in the way.
    fn step(
        &mut self,
        [from, target]: [Vec3; 2],
        exit: Vec3,
        deck: &Deck,
        tick: CrossingTick,
    ) -> Vec3 {
        let to = from.move_towards(target, tick.body.settings.speed * tick.delta);
        // A boarder never insists: physics would shove the other over the edge.
        let mut insists = false;
        let free = match self.stage {
            Stage::ToDoor | Stage::Aboard => {
                let goes_first = |rider: &Disc| {
                    rider.velocity == Vec2::ZERO
                        || rider.feet.distance(target) < from.distance(target)
                };
                (!runs_into([from, to], tick, goes_first)).then_some(to)
            }
            // Those in the file outlast the patience of its head.
            Stage::ToExitDoor | Stage::ToExit if is_close_behind(from, exit, tick) => {
                insists = self.held_up >= 2.0 * PATIENCE;
                None
            }
            Stage::ToExitDoor | Stage::ToExit => {
                insists = self.held_up >= PATIENCE || self.has_missed_exit;
                step_off([from, to], deck, tick)
            }
            Stage::Back => Some(to),
        };
        self.held_up = free.map_or(self.held_up + tick.delta, |_| 0.0);
        free.unwrap_or(if insists { to } else { from })
    }
}

/// The step, or else one that brushes past a bystander and stays on the deck.
fn step_off([from, to]: [Vec3; 2], deck: &Deck, tick: CrossingTick) -> Option<Vec3> {
    if !runs_into([from, to], tick, |_| false) {
        return Some(to);
    }
    let is_free = |&to: &Vec3| {
        deck.carries(to, tick.body.settings.radius) && !runs_into([from, to], tick, |_| true)
    };
    let swerves = SWERVES.map(|angle| from + (to - from).rotate_y(angle));
    swerves.into_iter().find(is_free)
}

/// Whether a step would press into a bystander, or into a fellow rider that `counts`.
fn runs_into([from, to]: [Vec3; 2], tick: CrossingTick, counts: impl Fn(&Disc) -> bool) -> bool {
    let (me, mut is_barred) = (tick.body.disc_at(to), false);
    tick.near
        .each_met_by(&me, LOOK_AROUND * me.radius, |other, broadcast| {
            let [before, after] = [from, to].map(|feet| feet.xz().distance(other.centre()));
            let is_within = |share: f32| after < before.min(share * (me.radius + other.radius));
            is_barred |= match broadcast.is_on_link && !broadcast.is_swept_along {
                true => is_within(SQUEEZE) && counts(other),
                false => is_within(1.0),
            };
        });
    is_barred
}

/// Riders get off in a file, the nearest to the exit first.
fn is_close_behind(feet: Vec3, exit: Vec3, tick: CrossingTick) -> bool {
    let (me, mut is_behind) = (tick.body.disc_at(feet), false);
    let place_in_file = |feet: Vec3| (feet.distance(exit), feet.x, feet.z);
    let own = place_in_file(tick.body.feet());
    tick.near
        .each_met_by(&me, LOOK_AROUND * me.radius, |other, broadcast| {
            let (theirs, is_leaving) = (
                place_in_file(other.feet),
                broadcast.is_on_link && broadcast.claim.is_some(),
            );
            is_behind |= is_leaving
                && theirs < own
                && own.0 - theirs.0 < FILE_GAP * (me.radius + other.radius);
        });
    is_behind
}
