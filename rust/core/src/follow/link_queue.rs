//! Decides whose turn it is at each link.
//!
//! Links are told apart by where they lie, so two that are too near to be taken at once share their
//! turns. The nearest agent goes first, and those behind it follow while the other side can wait.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use glam::{Vec3, Vec3Swizzles};

use super::deck::Deck;
use super::passage::{Kind, Passage, Stage};
use super::right_of_way::Broadcast;
use crate::avoid::{Disc, Wall};
use crate::ordering::OrderBy;

/// Seconds after which the one at the head of a queue stops the traffic from the other side.
const TURN_TIME: f32 = 3.0;
/// Seconds after which one stops waiting for a row of stepping stones to clear.
const STONES_TIME: f32 = 45.0;

/// All agents as they were in the last tick, by index.
pub(super) type Bodies<'a> = (&'a [Disc], &'a [Broadcast]);

/// Calls those of `passages` whose way is free. `arrivals` come here from other grids.
pub(super) fn call_next(
    passages: &mut [&mut Passage],
    arrivals: &[Passage],
    decks: &[Deck],
    bodies: Bodies,
    delta: f32,
) {
    passages.order_by_key(|passage| {
        (
            !passage.is_aboard,
            Reverse(overdue(passage).to_bits()),
            passage.distance.to_bits(),
        )
    });
    let all = passages.iter().map(|passage| &**passage).chain(arrivals);
    let mut holders = Vec::from_iter(all.filter(|passage| passage.holds_link()).copied());
    let mut overdue_heads = Vec::from_iter(
        arrivals
            .iter()
            .filter(|other| overdue(other) > 0.0)
            .copied(),
    );
    let mut queues: HashMap<_, usize> = HashMap::new();
    let scale = passages
        .iter()
        .map(|passage| passage.body.radius)
        .fold(f32::MAX, f32::min);
    // The odd offset keeps round coordinates away from where rounding could tell them apart.
    let link_of = |passage: &Passage| {
        (
            passage.tag,
            (passage.ends[0] / scale + 0.37).floor().as_ivec3(),
        )
    };
    let waiting = passages
        .iter()
        .filter(|passage| passage.is_due && !passage.holds_link());
    let wanted: HashSet<_> = waiting
        .map(|passage| (link_of(passage), passage.lane))
        .collect();

    let is_poised = |passage: &&&mut Passage| passage.is_due && passage.stage != Stage::Crossing;
    let poised = Vec::from_iter(passages.iter().filter(is_poised).map(|passage| **passage));

    for passage in passages.iter_mut().map(|passage| &mut **passage) {
        let deck = decks.iter().find(|deck| deck.tag == passage.tag);
        let stands_back = waits_for_stones(passage, [&holders, &poised, &overdue_heads], delta)
            || stands_back(passage, &poised, delta);
        match (passage.stage, passage.kind, deck) {
            (Stage::Crossing, ..) => continue,
            _ if stands_back => {}
            (Stage::Called { .. }, _, Some(deck)) if !deck.serves(passage.ends[0]) => {}
            (Stage::Called { .. }, Kind::Ride(_), Some(deck))
                if bystanders(passage, deck, [&holders, &poised], bodies).is_none() => {}
            (Stage::Called { .. }, kind, _) => {
                // Nobody can wait in the air.
                let is_ahead = |other: &Passage| {
                    other.stage == Stage::Crossing && passage.meets(passage.lane, other)
                };
                let is_barred = kind == Kind::Jump && holders.iter().any(is_ahead);
                passage.stage = Stage::Called { is_barred };
                continue;
            }
            _ => {}
        }
        let (link, own_lane) = (link_of(passage), passage.lane);
        let mut alone = 0;
        let ahead = match passage.body.mask {
            0 => &mut alone,
            _ => queues.entry((link, own_lane)).or_default(),
        };
        let is_head = passage.is_due && *ahead < usize::from(passage.lanes.count);
        // Nobody cuts across to a lane that has a queue of its own.
        let may_take = |lane: u8| match lane == own_lane {
            true => *ahead == 0,
            false => !wanted.contains(&(link, lane)),
        };
        let is_called = is_head
            && !stands_back
            && match (passage.kind, deck) {
                (_, Some(deck)) if !deck.serves(passage.ends[0]) => false,
                (Kind::Ride(_), Some(deck)) => {
                    take_place(passage, deck, [&holders, &poised], bodies)
                }
                _ => take_lane(passage, may_take, &holders, &overdue_heads, delta),
            };
        if is_called {
            passage.stage = Stage::Called {
                is_barred: passage.kind == Kind::Jump,
            };
            holders.push(*passage);
        } else {
            passage.stage = Stage::Waiting(*ahead);
            *ahead += 1;
            overdue_heads.extend((is_head && overdue(passage) > 0.0).then_some(*passage));
        }
    }
}

/// Whether it keeps off a row of stepping stones, for one who comes the opposite way. That takes
/// back a call too, since one who has just landed is in no queue for a tick.
fn waits_for_stones(
    passage: &mut Passage,
    [holders, poised, overdue_heads]: [&[Passage]; 3],
    delta: f32,
) -> bool {
    let is_exempt = passage.stage == Stage::Crossing || passage.waited > STONES_TIME;
    if is_exempt || !passage.is_due || !passage.stones.has_any_ahead() {
        return false;
    }
    let is_called = passage.holds_link();
    let on_their_way =
        (holders.iter()).filter(|other| !is_called || other.stage == Stage::Crossing);
    let is_taken = on_their_way
        .chain(poised.iter().filter(|other| other.is_on_stones_of(passage)))
        .any(|other| passage.can_leave_stones_to(other));
    passage.waited += if is_taken { delta } else { 0.0 };
    let goes_first =
        |other: &Passage| other.waited > passage.waited && passage.can_leave_stones_to(other);
    is_taken || !is_called && overdue_heads.iter().any(goes_first)
}

/// Whether a jumper leaves the turn to one who stands on its landing and wants to leave by a link,
/// as on a stepping stone. `poised` are all who are at a link, and not yet on it.
fn stands_back(passage: &mut Passage, poised: &[Passage], delta: f32) -> bool {
    let landed = Disc {
        feet: passage.ends_of(passage.lane)[1],
        ..passage.body
    };
    let is_on_landing = |Passage { body, ends, .. }: &Passage| {
        *ends != passage.ends && landed.avoids(body) && landed.gap_to(body) < landed.radius / 4.0
    };
    let is_taken = passage.kind == Kind::Jump && passage.is_due && poised.iter().any(is_on_landing);
    passage.stood_back += if is_taken { delta } else { 0.0 };
    is_taken && passage.stood_back < TURN_TIME
}

fn overdue(passage: &Passage) -> f32 {
    (passage.waited - TURN_TIME).max(0.0)
}

/// Returns whether a lane was free.
fn take_lane(
    passage: &mut Passage,
    may_take: impl Fn(u8) -> bool,
    holders: &[Passage],
    overdue_heads: &[Passage],
    delta: f32,
) -> bool {
    let is_free = |lane: u8| {
        let blocks = |other: &Passage| {
            passage.meets(lane, other)
                && !(passage.goes_the_way_of(other) && passage.can_follow(lane, other))
        };
        let goes_first = |other: &Passage| {
            other.waited > passage.waited
                && passage.meets(lane, other)
                && !passage.is_on_stones_of(other)
        };
        may_take(lane) && !holders.iter().any(blocks) && !overdue_heads.iter().any(goes_first)
    };
    let free = passage.nearest_lane(is_free);
    let opposes =
        |other: &Passage| passage.meets(passage.lane, other) && !passage.goes_the_way_of(other);
    match free {
        Some(lane) => passage.lane = lane,
        None if holders.iter().any(opposes) => passage.waited += delta,
        None => {}
    }
    free.is_some()
}

/// Returns whether there was a place on the deck. Riders get off first, and the first to board goes
/// furthest in. One who is aboard already goes as far in as it can without passing another.
fn take_place(
    passage: &mut Passage,
    deck: &Deck,
    [holders, poised]: [&[Passage]; 2],
    bodies: Bodies,
) -> bool {
    let (radius, mask) = (passage.body.radius, passage.body.mask);
    let riders = || {
        holders
            .iter()
            .filter(|other| other.tag == deck.tag && other.body.layers & mask != 0)
    };
    let is_in_door = |other| !passage.is_aboard && !passage.can_follow(0, other);
    if riders().any(|other| deck.serves(other.ends[1]) || is_in_door(other)) {
        return false;
    }
    let Some(aboard) = bystanders(passage, deck, [holders, poised], bodies) else {
        return false;
    };
    let is_free = |place: &Vec3| {
        aboard
            .iter()
            .all(|(local, body)| local.distance(*place) >= radius + body.radius)
            && riders().all(|other| match other.kind {
                Kind::Ride(taken) => taken.distance(*place) >= radius + other.body.radius,
                _ => true,
            })
    };
    let door = deck.door(passage.ends[0], radius);
    let fellows = riders().chain(poised.iter().filter(|other| other.is_aboard));
    let is_open = |&place: &Vec3| {
        !passage.is_aboard || !(fellows.clone()).any(|other| bars_way(other, passage, place, deck))
    };
    let own_place = (passage.is_aboard).then(|| deck.to_local(passage.body.feet).with_y(0.0));
    let at_edges = deck.places_at_edges(radius).filter(|_| !aboard.is_empty());
    let places = deck
        .places(radius)
        .chain(at_edges)
        .filter(is_free)
        .filter(is_open);
    let is_in_reach = |place: &Vec3| {
        let way = Wall {
            from: own_place.unwrap_or(door).xz(),
            to: place.xz(),
        };
        (aboard.iter()).all(|(local, body)| way.distance_to(local.xz()) >= radius + body.radius)
    };
    let place = (places.chain(own_place))
        .max_by_key(|place| (is_in_reach(place), place.distance(door).to_bits()));
    place
        .inspect(|&place| passage.kind = Kind::Ride(place))
        .is_some()
}

/// Those who stand on the deck with no ride to take, and where. `None` while one of them walks: it
/// has come on to the deck as a floor, and gets off before anybody boards.
fn bystanders<'a>(
    passage: &Passage,
    deck: &Deck,
    passages: [&[Passage]; 2],
    (discs, broadcasts): Bodies<'a>,
) -> Option<Vec<(Vec3, &'a Disc)>> {
    // One who waits for it on its rim is a rider too.
    let is_rider = |body: &Disc| {
        (passages.into_iter().flatten())
            .any(|rider| rider.tag == deck.tag && rider.body.gap_to(body) < -body.radius)
    };
    let (from_world, mut aboard) = (deck.pose.inverse(), Vec::new());
    for (body, broadcast) in discs.iter().zip(broadcasts) {
        let local = from_world.transform_point3(body.feet);
        if body.layers & passage.body.mask == 0 || !deck.holds(local, 0.0) || is_rider(body) {
            continue;
        }
        let walks = body.mask != 0 && body.priority.is_finite();
        if walks || broadcast.is_swept_along && broadcast.has_order {
            return None;
        }
        aboard.push((local, body));
    }
    Some(aboard)
}

/// Whether `other`, or the place that it was given, lies between `rider` and `place` on the deck.
fn bars_way(other: &Passage, rider: &Passage, place: Vec3, deck: &Deck) -> bool {
    let way = Wall {
        from: deck.to_local(rider.body.feet).xz(),
        to: place.xz(),
    };
    let is_near = |at: Vec3| way.distance_to(at.xz()) < rider.body.radius + other.body.radius;
    let is_given = matches!(other.kind, Kind::Ride(given) if other.holds_link() && is_near(given));
    other.tag == deck.tag
        && other.body.feet != rider.body.feet
        && (is_given || is_near(deck.to_local(other.body.feet)))
}
