//! An agent on a link: along a line, through the air, or on a deck.

mod deck_walk;
mod jump;
mod ride;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::deck::Deck;
use super::ground_move::GroundMove;
use super::report::Event;
use super::right_of_way::{Broadcast, Neighbourhood};
use super::settings::Drive;
use super::situation::Situation;
use crate::avoid::Disc;
use jump::Jump;
use ride::Ride;

/// Seconds for which a body on a link waits for the one ahead of it.
const PATIENCE: f32 = 6.0;
/// It also waits for those within this gap of its exit, in radii.
const NEAR_EXIT: f32 = 2.0;
/// Other bodies are looked for this far away, in radii.
pub(super) const LOOK_AROUND: f32 = 5.0;

#[derive(Debug)]
pub(super) struct Crossing {
    pub exit: Vec3,
    /// The game's name for the grid that it leads to, if that is another.
    pub onward_grid: Option<u64>,
    /// Where it has put the feet.
    at: Vec3,
    way: Way,
    /// Seconds for which it has stood behind another.
    held_up: f32,
}

#[derive(Debug)]
enum Way {
    Straight,
    Jump(Jump),
    Ride(Ride),
}

/// One tick, as a crossing sees it.
#[derive(Clone, Copy)]
pub(super) struct CrossingTick<'a> {
    pub body: Situation<'a>,
    pub near: &'a Neighbourhood<'a>,
    /// The order has changed, or needs a new path for another reason.
    pub wants_path: bool,
    pub delta: f32,
}

/// What a crossing does with the body in one tick.
pub(super) struct Stride {
    pub to: Vec3,
    /// The part of the move that is the deck's doing.
    pub carried: Vec3,
    /// The body is put there even if the game moves it otherwise.
    pub is_forced: bool,
    pub event: Option<Event>,
    pub end: Option<End>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum End {
    AtExit,
    /// The rest of the route is of no use.
    Elsewhere,
}

impl Stride {
    fn forced(to: Vec3) -> Self {
        Self {
            to,
            carried: Vec3::ZERO,
            is_forced: true,
            event: None,
            end: None,
        }
    }
}

impl Crossing {
    /// A jump, if the link has an arc.
    pub fn along(feet: Vec3, [entry, exit]: [Vec3; 2], arc_height: f32) -> Self {
        let way = match arc_height > 0.0 {
            true => Way::Jump(Jump::new(entry, arc_height)),
            false => Way::Straight,
        };
        Self::new(feet, exit, way)
    }

    /// To `place` on the deck, and off it at `exit`.
    pub fn by_deck(
        feet: Vec3,
        [entry, exit]: [Vec3; 2],
        deck: &Deck,
        place: Vec3,
        radius: f32,
    ) -> Self {
        Self::new(
            feet,
            exit,
            Way::Ride(Ride::boarding(deck, feet, [entry, exit], place, radius)),
        )
    }

    /// For a body that stood on `deck`, or was stepping on to it, when it set off.
    pub fn swept_along(body: Situation, deck: &Deck) -> Option<Self> {
        let ride = Ride::swept_along(deck, body)?;
        Some(Self::new(body.feet(), body.feet(), Way::Ride(ride)))
    }

    fn new(at: Vec3, exit: Vec3, way: Way) -> Self {
        Self {
            exit,
            onward_grid: None,
            at,
            way,
            held_up: 0.0,
        }
    }

    pub fn is_in_air(&self) -> bool {
        matches!(&self.way, Way::Jump(jump) if jump.has_left())
    }

    pub fn is_ride(&self) -> bool {
        matches!(self.way, Way::Ride(_))
    }

    pub fn is_swept_along(&self) -> bool {
        matches!(&self.way, Way::Ride(ride) if ride.is_swept_along())
    }

    /// Whether the exit can no longer change.
    pub fn is_committed(&self) -> bool {
        matches!(self.way, Way::Jump(_))
    }

    /// Whether it will soon need its exit to be free.
    pub fn nears_exit(&self, within: f32) -> bool {
        match &self.way {
            Way::Straight => self.at.distance(self.exit) < within,
            Way::Jump(_) => true,
            Way::Ride(ride) => ride.is_leaving(),
        }
    }

    /// The level direction in which it walks, if others may stand in its way there.
    pub fn way_to_clear(&self) -> Option<Vec2> {
        match &self.way {
            Way::Ride(ride) => ride.way(),
            _ => (self.exit - self.at).xz().try_normalize(),
        }
    }

    /// What the game is told when it ends, in whatever way.
    pub fn last_event(&self) -> Option<Event> {
        match &self.way {
            Way::Straight => None,
            Way::Jump(jump) => jump.has_left().then_some(Event::JumpEnded),
            Way::Ride(ride) => ride.last_event(),
        }
    }

    pub fn carry(&mut self, ground: &GroundMove) {
        (self.at, self.exit) = (ground.point(self.at), ground.point(self.exit));
        match &mut self.way {
            Way::Straight => {}
            Way::Jump(jump) => jump.carry(ground),
            Way::Ride(ride) => ride.carry(ground),
        }
    }

    pub fn advance(&mut self, tick: CrossingTick) -> Stride {
        let stride = match &mut self.way {
            Way::Straight => self.go_straight(tick),
            Way::Jump(jump) => jump.advance(self.at, self.exit, tick.body.settings, tick.delta),
            Way::Ride(ride) => ride.advance(self.at, self.exit, tick),
        };
        self.at = stride.to;
        stride
    }

    /// Goes towards the exit through whatever is in between, except for other bodies.
    fn go_straight(&mut self, tick: CrossingTick) -> Stride {
        let (settings, exit) = (tick.body.settings, self.exit);
        let is_manual = settings.drive == Drive::Manual;
        let from = if is_manual { tick.body.feet() } else { self.at };
        let to = from.move_towards(exit, settings.speed * tick.delta);
        let is_barred = tick.bumps_into([from, to], exit);
        self.held_up = if is_barred {
            self.held_up + tick.delta
        } else {
            0.0
        };
        let to = if is_barred && self.held_up < PATIENCE {
            from
        } else {
            to
        };
        let is_there = match is_manual {
            true => {
                from.xz().distance(exit.xz()) <= settings.radius / 2.0
                    && (from.y - exit.y).abs() <= settings.height / 2.0
            }
            false => to == exit,
        };
        Stride {
            is_forced: false,
            end: is_there.then_some(End::AtExit),
            ..Stride::forced(to)
        }
    }
}

impl CrossingTick<'_> {
    /// Whether `other` is on the `exit`, or is near it and will make way.
    fn waits_for(&self, other: &Disc, exit: Vec3) -> bool {
        let me = self.body.disc_at(exit);
        let near = if other.mask == 0 {
            0.0
        } else {
            NEAR_EXIT * me.radius
        };
        me.avoids(other) && me.gap_to(other) < near
    }

    /// Whether a step would touch one who is on a link or at the `exit`. Of two that meet on their way
    /// there, only the one behind stops.
    fn bumps_into(&self, [from, to]: [Vec3; 2], exit: Vec3) -> bool {
        let me = self.body.disc_at(to);
        let is_met = |other: &Disc, broadcast: &Broadcast| {
            me.gap_to(other) < 0.0
                && other.feet.distance(exit) < from.distance(exit)
                && (broadcast.is_on_link || self.waits_for(other, exit))
        };
        self.first_near(&me, is_met).is_some()
    }

    /// The first of the bodies around `me` that `counts`.
    fn first_near(&self, me: &Disc, counts: impl Fn(&Disc, &Broadcast) -> bool) -> Option<Disc> {
        let mut found = None;
        self.near
            .each_met_by(me, LOOK_AROUND * me.radius, |other, broadcast| {
                found = found.or_else(|| counts(other, broadcast).then_some(*other));
            });
        found
    }
}
