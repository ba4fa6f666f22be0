//! An agent's side of the queue for a link: it asks for its turn, waits, and goes on to the link.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::Order;
use super::landing::{Landing, Occupant, occupant_of};
use super::route::LinkAhead;
use crate::avoid::Wall;
use crate::follow::crossing::{Crossing, CrossingTick, End, Stride};
use crate::follow::deck::Deck;
use crate::follow::ground_move::GroundMove;
use crate::follow::motion::DesiredMove;
use crate::follow::passage::{Kind, Lanes, Passage, Stage};
use crate::follow::report::{Event, State};
use crate::follow::right_of_way::Neighbourhood;
use crate::follow::situation::Situation;
use crate::follow::stones::Stones;
use crate::grid::Link;
use crate::search::PathLink;

/// An agent joins a queue this far from the link, in radii.
const RANGE: f32 = 60.0;
/// The first in a queue waits this far from the entry, and the others this far apart, in radii.
const HEAD_GAP: f32 = 3.0;
const SPACING: f32 = 2.2;
/// Within this gap it is beside another, in radii.
const BESIDE: f32 = 2.0;
/// The share of its speed at which one who is too near backs off.
const BACKING_OFF: f32 = 0.6;
/// Seconds after which one who was called, and has not got to the link, loses its turn.
const CALL_TIME: f32 = 6.0;
/// Seconds after which the others stop waiting for a body that the game has taken over.
const TAKEN_OVER_TIME: f32 = 10.0;
/// Seconds between two searches for a walk over a bridge that has come down.
const BRIDGE_PAUSE: f32 = 0.25;

#[derive(Debug)]
pub(super) struct Turn {
    passage: Passage,
    landing: Landing,
    /// Where it will arrive, if somebody stands on the exit.
    other_exit: Option<Vec3>,
    /// Seconds since it was called, or on the link since it was taken over.
    idle_for: f32,
}

impl Turn {
    fn new(link: &LinkAhead, lanes: Lanes, body: Situation) -> Self {
        let passage = Passage {
            tag: link.link.tag,
            ends: link.ends,
            kind: Kind::Straight,
            lanes,
            lane: 0,
            stage: Stage::New,
            body: body.disc_at(body.feet()),
            distance: link.distance,
            is_due: false,
            is_aboard: false,
            stones: Stones::default(),
            waited: 0.0,
            stood_back: 0.0,
            landing_spot: None,
            onward_grid: None,
        };
        Self {
            passage,
            landing: Landing::default(),
            other_exit: None,
            idle_for: 0.0,
        }
    }

    pub fn carry(&mut self, ground: &GroundMove) {
        let passage = &mut self.passage;
        passage.ends = passage.ends.map(|end| ground.point(end));
        passage.body.feet = ground.point(passage.body.feet);
        passage.lanes.step = ground.vector(passage.lanes.step);
        passage.stones.carry(ground);
        passage.landing_spot = passage.landing_spot.map(|spot| ground.point(spot));
        self.other_exit = self.other_exit.map(|exit| ground.point(exit));
    }

    fn is_for(&self, link: &LinkAhead, radius: f32) -> bool {
        let is_same = |end: usize| self.passage.ends[end].distance(link.ends[end]) < radius;
        self.passage.tag == link.link.tag && is_same(0) && is_same(1)
    }

    fn may_start(&self) -> bool {
        self.passage.stage == Stage::Called { is_barred: false }
            && (self.passage.kind != Kind::Jump || self.landing.is_free())
    }

    fn exit(&self) -> Vec3 {
        self.other_exit
            .unwrap_or(self.passage.ends_of(self.passage.lane)[1])
    }

    fn watch_landing(&mut self, body: Situation, near: &Neighbourhood, delta: f32) {
        let ends = [self.passage.ends[0], self.exit()];
        // One step aside is enough, or a crowd would send it ever further from the link.
        let beside = self.landing.review(ends, body, near, delta);
        self.other_exit = self.other_exit.or(beside);
    }
}

impl Order {
    pub fn passage_mut(&mut self) -> Option<&mut Passage> {
        self.turn.as_mut().map(|turn| &mut turn.passage)
    }

    pub fn passage(&self) -> Option<&Passage> {
        self.turn.as_ref().map(|turn| &turn.passage)
    }

    /// For an agent that does not pursue its order in this tick.
    pub fn give_up_turn(&mut self, delta: f32) {
        let is_on_link = self.crossing.is_some();
        self.is_queued = false;
        self.turn.take_if(|turn| {
            (turn.idle_for, turn.passage.landing_spot) = (turn.idle_for + delta, None);
            !is_on_link || turn.idle_for > TAKEN_OVER_TIME
        });
    }

    /// Keeps the wish for the next link up to date, and the route on its lane.
    pub(super) fn review_turn(&mut self, body: Situation, near: &Neighbourhood, delta: f32) {
        let (radius, braking) = (body.settings.radius, braking_distance(body, delta));
        let link = self.route.next_link(body.position());
        self.is_queued = false;
        let Some(link) = link.filter(|link| link.distance < RANGE * radius + braking) else {
            self.turn = None;
            return;
        };
        let kept = self.turn.take().filter(|turn| turn.is_for(&link, radius));
        let mut turn = kept
            .unwrap_or_else(|| Box::new(Turn::new(&link, self.lanes_of(&link, body, near), body)));
        let (deck, passage) = (near.deck(link.link.tag), &mut turn.passage);
        let is_bridge = deck.is_some_and(|deck| link.ends.iter().all(|&end| deck.serves(end)));
        passage.kind = match (deck, passage.kind) {
            _ if is_bridge => Kind::Straight,
            (Some(_), Kind::Ride(place)) => Kind::Ride(place),
            (Some(_), _) => Kind::Ride(Vec3::ZERO),
            _ if link.link.arc_height > 0.0 => Kind::Jump,
            _ => Kind::Straight,
        };
        passage.is_aboard = deck.is_some_and(|deck| {
            !is_bridge && deck.serves(link.ends[0]) && deck.carries(body.feet(), radius)
        });
        passage.ends = link.ends;
        passage.distance = if passage.is_aboard {
            0.0
        } else {
            link.distance
        };
        passage.body = body.disc_at(body.feet());
        passage.is_due = passage.distance <= (HEAD_GAP + 2.0) * radius + 2.0 * braking;
        if passage.is_due {
            let is_not_ridden = |link: &PathLink| near.deck(link.tag).is_none();
            passage.stones = match passage.lanes.count {
                1 => Stones::along(self.route.ends_of_links(is_not_ridden), radius),
                _ => Stones::default(),
            };
        }
        (passage.landing_spot, passage.onward_grid) = (None, self.grid_beyond(&link));
        if !passage.holds_link()
            || turn.idle_for > CALL_TIME + HEAD_GAP * radius / body.settings.speed
        {
            passage.lane = passage.nearest_lane(|_| true).unwrap_or_default();
            if passage.holds_link() {
                (passage.stage, passage.waited) = (Stage::New, 0.0);
            }
            (turn.idle_for, turn.other_exit, turn.landing) = Default::default();
        } else if passage.kind == Kind::Jump {
            turn.watch_landing(body, near, delta);
            let is_taken = turn.landing.occupant == Occupant::Standing;
            turn.passage.landing_spot = is_taken.then(|| turn.exit());
        }
        turn.idle_for += if turn.may_start() { delta } else { 0.0 };
        self.route.take_lane(
            turn.passage.lanes.offset(turn.passage.lane),
            near_an_end(body),
        );
        self.turn = Some(turn);
        if is_bridge
            && self.plan.is_final()
            && self.plan.is_outdated
            && self.plan.age > BRIDGE_PAUSE
        {
            self.replan();
        }
    }

    fn lanes_of(&self, link: &LinkAhead, body: Situation, near: &Neighbourhood) -> Lanes {
        let (settings, [entry, exit]) = (body.settings, link.ends);
        let beside = self
            .route
            .points_beside_link(body.feet(), near_an_end(body));
        let Some([before, first, last, after]) =
            beside.filter(|_| link.link.width > 0.0 && near.deck(link.link.tag).is_none())
        else {
            return Lanes::SINGLE;
        };
        // An upright ladder has its rungs across the way on from its top.
        let onward = (exit - entry)
            .xz()
            .try_normalize()
            .or((last - first).xz().try_normalize());
        let across = onward.unwrap_or(Vec2::X).perp();
        let joins = |from, to| body.footing.joins(from, to, settings.height);
        Lanes::fitted(
            Vec3::new(across.x, 0.0, across.y),
            link.link.width,
            settings.radius,
            |offset| {
                let flank = offset + offset.normalize_or_zero() * settings.radius * 0.9;
                joins(first, first + flank)
                    && joins(last, last + flank)
                    && joins(before, first + offset)
                    && joins(last + offset, after)
            },
        )
    }

    /// The move of an agent that has to wait for its turn.
    pub(super) fn wait_for_turn(&mut self, body: Situation, delta: f32) -> Option<DesiredMove> {
        let turn = self.turn.as_ref().filter(|turn| !turn.may_start())?;
        let (passage, settings, radius) = (turn.passage, body.settings, body.settings.radius);
        // Those behind close up where there is room, but must not press where there is none.
        let (gap, queue_length) = match passage.stage {
            Stage::Waiting(ahead) => {
                let rows = ahead as f32;
                (HEAD_GAP + SPACING * rows.sqrt(), HEAD_GAP + SPACING * rows)
            }
            _ => (0.0, 0.0),
        };
        let braking = if gap > 0.0 {
            braking_distance(body, delta)
        } else {
            body.tolerance()
        };
        (passage.distance <= queue_length * radius + braking).then_some(())?;
        (self.is_queued, self.progress) = (gap > 0.0, Default::default());
        self.state = match passage.stage {
            Stage::New => State::Moving,
            _ => State::WaitingForLink,
        };
        if passage.is_aboard {
            return Some(DesiredMove::REST);
        }
        let [entry, exit] = passage.ends_of(passage.lane);
        let [from, to] = [0, passage.lanes.count - 1].map(|lane| passage.ends_of(lane)[0].xz());
        let away = body.position() - Wall { from, to }.nearest_to(body.position());
        // With no floor underfoot, no wall would keep it from backing over the edge.
        if body.footing.is_adrift() && passage.distance <= HEAD_GAP * radius {
            return Some(DesiredMove::along(
                -away.normalize_or_zero() * settings.speed * BACKING_OFF,
            ));
        }
        if self.is_queued
            && body.is_level_with(entry.y)
            && away.length() < (HEAD_GAP - 0.5) * radius
        {
            let back = (entry - exit).xz().normalize_or(Vec2::X);
            let way = (away + back * radius).normalize_or(back) * settings.speed * BACKING_OFF;
            return Some(DesiredMove::along(body.footing.along_walls(
                body.position(),
                way,
                radius,
            )));
        }
        let beyond = self.route.length_left(body.position()) - passage.distance;
        Some(self.route.desired_move(
            body.position(),
            (beyond + gap * radius, 0.0),
            settings,
            delta,
        ))
    }

    /// Whether the link that starts at the next waypoint may be taken now.
    pub(super) fn may_take_link(&self) -> bool {
        self.turn.as_ref().is_some_and(|turn| turn.may_start())
    }

    /// Starts the ride of an agent that stands on the deck already, or beside one who will not leave
    /// the entry. Returns whether it has.
    pub(super) fn ride_from_here(&mut self, body: Situation, near: &Neighbourhood) -> bool {
        let is_kept_off = |passage: &Passage| {
            let me = body.disc_at(body.feet());
            matches!(passage.kind, Kind::Ride(_))
                && occupant_of(passage.ends[0], body, near)
                    .is_some_and(|other| other.mask == 0 && me.gap_to(&other) < BESIDE * me.radius)
        };
        let ready = |turn: &&Turn| {
            turn.may_start() && (turn.passage.is_aboard || is_kept_off(&turn.passage))
        };
        let Some(ends) = (self.turn.as_deref().filter(ready)).map(|turn| turn.passage.ends) else {
            return false;
        };
        let before = self.distance_left(body.feet());
        self.route.skip_to_link();
        self.route.advance();
        self.rebase_progress(Some(before), body.feet());
        self.start_crossing(ends, 0.0, body, near);
        self.route.land();
        true
    }

    pub(super) fn has_been_called(&self) -> bool {
        self.passage().is_some_and(Passage::holds_link)
    }

    /// Goes on to the link between `ends`.
    pub(super) fn start_crossing(
        &mut self,
        [from, to]: [Vec3; 2],
        arc_height: f32,
        body: Situation,
        near: &Neighbourhood,
    ) {
        let Some(turn) = &mut self.turn else {
            return;
        };
        let (tag, to) = (turn.passage.tag, turn.other_exit.unwrap_or(to));
        (turn.passage.stage, turn.passage.waited, turn.idle_for) = (Stage::Crossing, 0.0, 0.0);
        let deck = near.deck(tag);
        self.events.extend(
            (deck.is_none() && tag != Link::PASSAGE_TAG).then_some(Event::LinkReached {
                tag,
                from,
                to,
            }),
        );
        let mut crossing = Box::new(match (turn.passage.kind, deck) {
            (Kind::Ride(place), Some(deck)) => {
                let entry = if turn.passage.is_aboard {
                    body.feet()
                } else {
                    from
                };
                Crossing::by_deck(body.feet(), [entry, to], deck, place, body.settings.radius)
            }
            _ => Crossing::along(body.feet(), [from, to], arc_height),
        });
        crossing.onward_grid = turn.passage.onward_grid;
        self.crossing = Some(crossing);
    }

    /// Has a body that stood on one of `decks` when it set off ride along.
    pub fn notice_departures(&mut self, body: Situation, decks: &[Deck]) {
        if let Some(ride) = decks
            .iter()
            .find_map(|deck| Crossing::swept_along(body, deck))
        {
            (self.crossing, self.turn) = (Some(Box::new(ride)), None);
        }
    }

    /// One tick on the link. `None` for an agent that is on none.
    pub fn cross(&mut self, body: Situation, near: &Neighbourhood, delta: f32) -> Option<Stride> {
        let crossing = self.crossing.as_mut()?;
        if let Some(turn) = &mut self.turn {
            let soon = body.settings.speed * body.settings.avoidance.horizon
                + HEAD_GAP * body.settings.radius;
            let nears_exit = crossing.nears_exit(soon);
            if nears_exit && !crossing.is_committed() {
                turn.watch_landing(body, near, delta);
                crossing.exit = turn.other_exit.unwrap_or(crossing.exit);
            }
            let reserves = nears_exit && turn.landing.occupant != Occupant::Leaving;
            turn.passage.landing_spot = reserves.then_some(crossing.exit);
            (turn.passage.body.feet, turn.idle_for) = (body.feet(), 0.0);
        }
        let wants_path = self.plan.is_due();
        let stride = crossing.advance(CrossingTick {
            body,
            near,
            wants_path,
            delta,
        });
        crossing
            .onward_grid
            .take_if(|_| stride.end == Some(End::Elsewhere));
        self.events.extend(stride.event);
        if stride.end.is_some() {
            self.note_jump(false);
        }
        if stride.end == Some(End::Elsewhere) && self.searches() {
            self.route = Default::default();
            self.replan();
        }
        Some(stride)
    }

    /// The crossing is over, wherever the body is.
    pub(super) fn end_crossing(&mut self) {
        if let Some(crossing) = self.crossing.take() {
            self.events.extend(crossing.last_event());
            self.new_grid = crossing.onward_grid;
            self.turn = None;
        }
    }
}

fn braking_distance(body: Situation, delta: f32) -> f32 {
    let speed = body.settings.speed;
    speed * (speed / (2.0 * body.settings.acceleration()) + 2.0 * delta)
}

/// A path has a point in the cell beside each end of a link, which is this near to it.
pub(super) fn near_an_end(body: Situation) -> f32 {
    body.settings.radius + 1.5 * body.footing.cell_length()
}
