//! Boarding a deck, standing on it, and getting off.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::deck_walk::DeckWalk;
use super::{CrossingTick, End, Stride};
use crate::follow::deck::Deck;
use crate::follow::ground_move::GroundMove;
use crate::follow::report::Event;
use crate::follow::settings::Drive;
use crate::follow::situation::Situation;

/// One who stands astride the rim steps this far clear of it, in radii.
const CLEAR_OF_RIM: f32 = 1.1;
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
    /// Where it steps back to if the deck leaves without it.
    retreat: Vec3,
    walk: DeckWalk,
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
    pub fn boarding(
        deck: &Deck,
        feet: Vec3,
        landings: [Vec3; 2],
        place: Vec3,
        radius: f32,
    ) -> Self {
        Self {
            tag: deck.tag,
            local: deck.to_local(feet),
            door: deck.door_for(place, landings[0], radius),
            place,
            landings: Some(landings),
            stage: match deck.carries(feet, radius) {
                true => Stage::Aboard,
                false => Stage::ToDoor,
            },
            has_started: false,
            retreat: feet,
            walk: DeckWalk::default(),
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
        let ride = Self::boarding(&at_rest, feet, [feet; 2], local, 0.0);
        let is_astride = at_rest.holds(local, radius);
        let rim = at_rest.pose.transform_point3(at_rest.door(feet, 0.0));
        let outward = (feet - rim).with_y(0.0).normalize_or_zero();
        let clear_of_rim = (rim + outward * radius * CLEAR_OF_RIM).with_y(feet.y);
        let hangs_on_rim =
            || is_astride && body.footing.is_adrift() && body.footing.holds_wall(clear_of_rim);
        if at_rest.holds(local, 0.0) || hangs_on_rim() {
            return Some(Self {
                place: at_rest.door(feet, radius / 2.0),
                landings: None,
                stage: Stage::Aboard,
                ..ride
            });
        }
        let retreat = if is_astride {
            // A rising deck would lift it by the rim, and drop it.
            clear_of_rim
        } else {
            // One who was about to step on to it could not brake in time.
            let heading = body.motion.momentum().try_normalize()?;
            let stride = Vec3::new(heading.x, 0.0, heading.y) * radius;
            let is_stepping_on = at_rest.holds(at_rest.to_local(feet + 2.0 * stride), 0.0);
            is_stepping_on.then_some(feet - stride / 2.0)?
        };
        Some(Self {
            retreat,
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
        self.retreat = ground.point(self.retreat);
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
        let stage_before = self.stage;
        self.review_stage(deck, radius);
        if self.stage != stage_before {
            self.walk = DeckWalk::default();
        }
        let [entry, landing] = self.landings.unwrap_or([at; 2]);
        let on_deck = |local| deck.pose.transform_point3(local);
        let (from, target) = match self.stage {
            Stage::ToDoor => (
                on_deck(self.local),
                (self.walk).by_door(on_deck(self.door), on_deck(self.place), tick),
            ),
            Stage::Aboard => (on_deck(self.local), on_deck(self.place)),
            Stage::ToExitDoor => (
                on_deck(self.local),
                (self.walk).by_door(
                    on_deck(deck.door_for(self.place, landing, radius)),
                    exit,
                    tick,
                ),
            ),
            Stage::ToExit => (at, exit),
            Stage::Back => (at, self.retreat),
        };
        let to = match self.stage {
            Stage::ToDoor | Stage::Aboard => self.walk.board([from, target], deck, tick),
            Stage::ToExitDoor | Stage::ToExit => {
                (self.walk).get_off([from, target, landing], self.has_missed_exit, deck, tick)
            }
            Stage::Back => from.move_towards(target, tick.body.settings.speed * tick.delta),
        };
        if to == target {
            self.walk = DeckWalk::default();
        }
        let is_boarding =
            self.landings.is_some() && self.stage != Stage::Back && deck.serves(entry);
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
        let is_ashore =
            || tick.body.footing.is_on_floor() && !deck.holds(deck.to_local(to), radius);
        match self.stage {
            // Ashore, the usual avoidance gets it past others better.
            _ if self.is_leaving() && to == from && is_ashore() => stride.end = Some(End::AtExit),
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
            .inspect(|&floor| (self.retreat, self.stage) = (floor, Stage::Back))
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
                let margin = if self.walk.is_held_up() { -0.5 } else { 0.5 };
                match deck.holds(self.local, margin * radius) {
                    true => Stage::Aboard,
                    false => Stage::Back,
                }
            }
            Stage::Aboard if deck.serves(landing) => Stage::ToExitDoor,
            Stage::ToExitDoor if !deck.serves(landing) && !deck.holds(self.local, 0.0) => {
                Stage::ToExit
            }
            Stage::ToExitDoor if !deck.serves(landing) => {
                self.has_missed_exit |= self.walk.is_held_up();
                Stage::Aboard
            }
            stage => stage,
        };
    }
}
