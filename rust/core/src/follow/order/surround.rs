//! Gives each chaser of a still target a place of its own on the ring around it.

use glam::{Vec2, Vec3Swizzles};

use super::chase::{ChaseTarget, ChaseTick, Standoff};
use super::progress::HELD_UP;
use super::ring_walk::RingWalk;
use crate::follow::ground_move::GroundMove;
use crate::follow::right_of_way::same_goal;

/// The gap that chasers with a range leave between them while the ring has room, in radii.
const ROOMY: f32 = 3.0;
/// The least gap, in radii.
const TIGHT: f32 = 0.1;
/// How far outside the ring a chaser walks round it, and how far ahead it aims, in radii.
const ORBIT: f32 = 2.4;
const ORBIT_LEAD: f32 = 3.0;
/// The cosine of the angle from straight out within which a place is walked straight to.
const FACING: f32 = 0.6;
/// Those who find the ring full form this many rows round it, this far apart in radii.
const OUTER_ROWS: u8 = 4;
const ROW_DEPTH: f32 = 1.9;
/// A body is in a row when its rim is this near to the row's middle, in the chaser's radii.
const ROW_OVERLAP: f32 = 0.8;
/// A place is reached from this near, in radii.
const REACHED: f32 = 0.4;
/// Chasers this far outside the ring may have places on it, in radii.
const RIVAL_RANGE: f32 = 12.0;
/// Seconds without progress after which a place is given up, and then until the next is sought.
const PATIENCE: f32 = 1.5;
const PAUSE: f32 = 3.0;

#[derive(Clone, Copy, Debug)]
struct RingPlace {
    at: Vec2,
    /// Which way round it lies; zero for straight ahead.
    side: f32,
    /// The gap that it was chosen for.
    gap: f32,
    /// How far outside the ring its row is.
    row: f32,
    /// It is walked straight to, since the ring cannot be walked along.
    is_direct: bool,
}

/// Another body's place, or the body itself.
struct Rival {
    at: Vec2,
    /// How far outside the ring that is.
    row: f32,
    radius: f32,
    /// How far it has to go. The nearer of two gets a place.
    way_left: f32,
    is_chaser: bool,
}

#[derive(Debug, Default)]
pub(super) struct Surround {
    place: Option<RingPlace>,
    pause: f32,
}

impl Surround {
    pub fn place(&self) -> Option<Vec2> {
        self.place.map(|place| place.at)
    }

    pub fn carry(&mut self, ground: &GroundMove, height: f32) {
        if let Some(place) = &mut self.place {
            place.at = ground.level_point(place.at, height);
        }
    }

    /// Whether it is on its way to another place than the one straight ahead.
    pub fn is_diverted(&self) -> bool {
        self.place.is_some_and(|place| place.side != 0.0)
    }

    pub fn leave<T>(&mut self) -> Option<T> {
        self.place = None;
        None
    }

    pub fn give_up(&mut self) {
        (self.place, self.pause) = (None, PAUSE);
    }

    /// Where to head for and the speed to have there, unless that is straight for the target.
    pub fn lead(
        &mut self,
        target: &ChaseTarget,
        standoff: Standoff,
        is_cut_off: bool,
        tick: ChaseTick,
    ) -> Option<(Vec2, f32)> {
        let (position, settings) = (tick.body.position(), tick.body.settings);
        let distance = target.offset_of(position).distance;
        let ring = distance - standoff.gap + standoff.best.max(0.0);
        self.pause -= tick.delta;
        if self.is_diverted() && tick.stalled > PATIENCE {
            self.give_up();
        }
        if tick.glances && self.pause <= 0.0 {
            self.choose(target, ring, is_cut_off, tick);
        }
        let place = self.place.as_mut().filter(|place| place.side != 0.0)?;
        let (from_place, way) = (position - place.at).normalize_and_length();
        if way < REACHED * settings.radius {
            place.side = 0.0;
            return None;
        }
        if place.is_direct
            || way < ORBIT * settings.radius
            || from_place.dot(target.offset_of(place.at).outward) > FACING
        {
            return Some((place.at, 0.0));
        }
        let orbit = ring + place.row + ORBIT * settings.radius;
        let lead = ORBIT_LEAD * settings.radius + (distance - orbit).max(0.0) / 2.0;
        let onward = target.place_at(orbit, position) + standoff.outward.perp() * place.side * lead;
        Some((target.place_at(orbit, onward), settings.speed))
    }

    fn choose(&mut self, target: &ChaseTarget, ring: f32, is_cut_off: bool, tick: ChaseTick) {
        let (body, radius) = (tick.body, tick.body.settings.radius);
        let (has_range, distance) = (
            body.settings.has_chase_range(),
            target.offset_of(body.position()).distance,
        );
        let rivals = rivals(target, ring, tick);
        let is_free = |at: Vec2, gap: f32, row: f32| {
            let way = at.distance(body.position());
            rivals.iter().all(|rival| {
                let gap = if rival.is_chaser { gap } else { gap.min(TIGHT) };
                (rival.row - row).abs() >= rival.radius + radius * ROW_OVERLAP
                    || rival.way_left > way
                    || rival.at.distance(at) >= rival.radius + radius * (1.0 + gap)
            })
        };
        // A place is kept on easier terms than it was chosen on.
        let holds = |place: RingPlace| {
            (target.offset_of(place.at).distance - ring - place.row).abs() < radius
                && is_free(place.at, place.gap - TIGHT, place.row)
        };
        if self.is_diverted() && self.place.is_some_and(holds) {
            return;
        }
        let ahead = |row: f32| target.place_at(ring + row, body.position());
        let kept = self.place.filter(|place| {
            place.side == 0.0
                && place.row == 0.0
                && !is_cut_off
                && is_free(ahead(0.0), place.gap - 2.0 * TIGHT, 0.0)
        });
        let side = self.place.map_or(0.0, |place| place.side);
        let onward = target.offset_of(body.position()).outward.perp() * side;
        let find = |(gap, row): (f32, f32)| {
            let around = RingWalk {
                target,
                start: ahead(row),
                ring: ring + row,
                body,
            };
            // No place in an outer row is worth turning back for.
            let turns_back = |at: Vec2| row > 0.0 && onward.dot(at - ahead(row)) < 0.0;
            let is_free = |at| !turns_back(at) && is_free(at, gap, row);
            let along = (!is_cut_off)
                .then(|| around.nearest_along(is_free))
                .flatten();
            let (at, side) =
                along.or_else(|| has_range.then(|| around.nearest_in_sight(is_free))?)?;
            Some(RingPlace {
                at,
                side,
                gap,
                row,
                is_direct: along.is_none(),
            })
        };
        let outer_rows = (1..=OUTER_ROWS)
            .map(|row| (TIGHT, f32::from(row) * ROW_DEPTH * radius))
            .take_while(|&(_, row)| {
                !has_range
                    && ring + row < distance - radius / 2.0
                    && (side != 0.0 || tick.stalled < HELD_UP)
            });
        let mut choices = (has_range.then_some((ROOMY, 0.0)).into_iter())
            .chain([(TIGHT, 0.0)])
            .chain(outer_rows);
        self.place = kept
            .map(|place| RingPlace {
                at: ahead(0.0),
                ..place
            })
            .or_else(|| choices.find_map(find));
    }
}

fn rivals(target: &ChaseTarget, ring: f32, tick: ChaseTick) -> Vec<Rival> {
    let (radius, mut rivals) = (tick.body.settings.radius, Vec::new());
    let range = target.reach() + ring + RIVAL_RANGE * radius;
    tick.near
        .each_within(target.feet.xz(), range, |other, broadcast| {
            let rests = other.mask == 0 || other.priority.is_infinite();
            let Some(at) = rests.then(|| other.centre()).or(broadcast.place) else {
                return;
            };
            let distance = target.offset_of(at).distance;
            if distance > 0.0 {
                rivals.push(Rival {
                    row: distance - ring,
                    at,
                    radius: other.radius,
                    way_left: at.distance(other.centre()),
                    is_chaser: !rests || same_goal(broadcast.settled, Some(target.feet), radius),
                });
            }
        });
    rivals
}
