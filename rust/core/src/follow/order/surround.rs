//! Gives each chaser of a still target a place of its own on the ring around it.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::chase::{ChaseTarget, ChaseTick, Standoff};
use crate::follow::right_of_way::same_goal;

/// The gap that chasers with a range leave between them while the ring has room, in radii.
const ROOMY: f32 = 3.0;
/// The least gap, in radii.
const TIGHT: f32 = 0.1;
/// Places are tried this far apart along the ring, in radii or quarters of its own, and this many
/// each way.
const STRIDE: f32 = 0.2;
const MOST_STRIDES: usize = 64;
/// How far outside the ring a chaser walks round it, and how far ahead it aims, in radii.
const ORBIT: f32 = 2.4;
const ORBIT_LEAD: f32 = 3.0;
/// The cosine of the angle from straight out within which a place is walked straight to.
const FACING: f32 = 0.6;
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
}

/// Another body's place, or the body itself.
struct Rival {
    at: Vec2,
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
            self.choose(target, ring, tick);
        }
        let place = self.place.as_mut().filter(|place| place.side != 0.0)?;
        let (from_place, way) = (position - place.at).normalize_and_length();
        if way < REACHED * settings.radius {
            place.side = 0.0;
            return None;
        }
        if way < ORBIT * settings.radius
            || from_place.dot(target.offset_of(place.at).outward) > FACING
        {
            return Some((place.at, 0.0));
        }
        let orbit = ring + ORBIT * settings.radius;
        let lead = ORBIT_LEAD * settings.radius + (distance - orbit).max(0.0) / 2.0;
        let onward = target.place_at(orbit, position) + standoff.outward.perp() * place.side * lead;
        Some((target.place_at(orbit, onward), settings.speed))
    }

    fn choose(&mut self, target: &ChaseTarget, ring: f32, tick: ChaseTick) {
        let (body, radius) = (tick.body, tick.body.settings.radius);
        let rivals = rivals(target, ring, tick);
        let is_free = |at: Vec2, gap: f32| {
            let way = at.distance(body.position());
            rivals.iter().all(|rival| {
                let gap = if rival.is_chaser { gap } else { gap.min(TIGHT) };
                rival.way_left > way || rival.at.distance(at) >= rival.radius + radius * (1.0 + gap)
            })
        };
        // A place is kept on easier terms than it was chosen on.
        if self.is_diverted()
            && self
                .place
                .is_some_and(|place| is_free(place.at, place.gap - TIGHT))
        {
            return;
        }
        let ahead = target.place_at(ring, body.position());
        let gaps: &[f32] = if body.settings.has_chase_range() {
            &[ROOMY, TIGHT]
        } else {
            &[TIGHT]
        };
        let kept = self
            .place
            .filter(|place| place.side == 0.0 && is_free(ahead, place.gap - 2.0 * TIGHT));
        self.place = kept
            .map(|place| RingPlace { at: ahead, ..place })
            .or_else(|| {
                gaps.iter().find_map(|&gap| {
                    let (at, side) =
                        nearest_along_ring(target, (ahead, ring), tick, |at| is_free(at, gap))?;
                    Some(RingPlace { at, side, gap })
                })
            });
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
            if distance > 0.0 && (distance - ring).abs() < other.radius + radius * 0.9 {
                rivals.push(Rival {
                    at,
                    radius: other.radius,
                    way_left: at.distance(other.centre()),
                    is_chaser: !rests || same_goal(broadcast.settled, Some(target.feet), radius),
                });
            }
        });
    rivals
}

/// The nearest free place that can be walked to along the ring from `start`, and its side.
fn nearest_along_ring(
    target: &ChaseTarget,
    (start, ring): (Vec2, f32),
    tick: ChaseTick,
    is_free: impl Fn(Vec2) -> bool,
) -> Option<(Vec2, f32)> {
    if is_free(start) {
        return Some((start, 0.0));
    }
    // A small ring wastes most by a coarse stride.
    let (body, stride) = (
        tick.body,
        STRIDE * tick.body.settings.radius.max((target.reach() + ring) / 4.0),
    );
    let half_way_round = std::f32::consts::PI * (target.reach() + ring) / stride;
    let strides = (half_way_round as usize + 1).min(MOST_STRIDES);
    let along = |side: f32| {
        let step = move |at: &Vec2| {
            Some(target.place_at(
                ring,
                *at + target.offset_of(*at).outward.perp() * side * stride,
            ))
        };
        std::iter::successors(Some(start), step).take(strides + 1)
    };
    let lifted = |at: Vec2| Vec3::new(at.x, body.feet().y, at.y);
    let is_walkable = |&(count, _, side): &(usize, Vec2, f32)| {
        let legs = along(side).zip(along(side).skip(1)).take(count);
        legs.into_iter().all(|(from, to)| {
            body.footing
                .has_room_between(lifted(from), lifted(to), body.settings)
        })
    };
    let mut found = [1.0, -1.0].map(|side| {
        let (count, at) = along(side).enumerate().find(|&(_, at)| is_free(at))?;
        Some((count, at, side))
    });
    found.sort_by_key(|found| found.map(|(count, ..)| count));
    let (_, at, side) = found.into_iter().flatten().find(is_walkable)?;
    Some((at, side))
}
