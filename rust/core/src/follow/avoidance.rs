//! The velocity nearest to the wanted one that keeps an agent off walls and neighbours.

use glam::Vec2;

use super::right_of_way::{Neighbourhood, OVERLAP};
use super::settings::Drive;
use super::situation::Situation;
use crate::avoid::{HalfPlane, Limits, contact_limit, orca_limit};

/// Seconds in which a swerving agent may use up the room between it and a wall.
pub(super) const WALL_HORIZON: f32 = 0.1;
/// An agent looks at least this many ticks ahead.
pub(super) const LEAST_TICKS_AHEAD: f32 = 2.0;
/// Chasers that 2D physics moves keep this gap, in radii: within its safe margin it would shake a
/// pack. Other walkers keep none, since a jam clears sooner without.
const SKIN: f32 = 0.03;
/// The share of its horizon that an agent keeps while it insists on its way.
const INSISTING_HORIZON: f32 = 0.25;

/// How far an agent plans around its neighbours.
#[derive(Clone, Copy)]
pub(super) enum Foresight {
    /// It only keeps from touching them, and not even that if it stands in a heap.
    Resting,
    /// It only keeps from touching them.
    GivingWay,
    Walking {
        way_left: f32,
        insists: bool,
    },
}

/// `wanted`, or the nearest velocity that keeps the body off the walls for this tick.
pub(super) fn avoid_walls(wanted: Vec2, body: Situation, delta: f32) -> Vec2 {
    let (centre, radius) = (body.position(), body.settings.radius);
    if body
        .footing
        .is_clear(centre, centre + wanted * delta, radius)
    {
        return wanted;
    }
    let mut limits = Limits::new(wanted.length());
    body.footing.limit(&mut limits, centre, radius, delta);
    limits.nearest(wanted)
}

/// A chased neighbour is not swerved for, and may be neared by all of `room_to_quarry`.
pub(super) fn avoid_walls_and_neighbours(
    wanted: Vec2,
    foresight: Foresight,
    room_to_quarry: f32,
    is_chaser: bool,
    body: Situation,
    near: &Neighbourhood,
    delta: f32,
) -> Vec2 {
    let (me, settings) = (near.me(), body.settings);
    let max_speed = settings.speed.max(wanted.length());
    let mut limits = Limits::new(max_speed);
    // Bodies that were spawned in a heap would lock each other in.
    let untangles = matches!(foresight, Foresight::Resting)
        && near.within(-OVERLAP * me.radius).next().is_some();
    let skin = if !is_chaser || settings.drive == Drive::Grid || body.footing.has_heights() {
        0.0
    } else {
        SKIN * me.radius
    };
    for (index, other) in near.others().filter(|_| !untangles) {
        let gap = if Some(index) == near.quarry {
            2.0 * room_to_quarry
        } else {
            me.gap_to(other) - skin
        };
        if gap < LEAST_TICKS_AHEAD * max_speed * delta
            && let Some(plane) = contact_limit(me, other, gap, delta)
        {
            limits.require(plane);
        }
    }
    body.footing
        .limit(&mut limits, me.centre(), me.radius, WALL_HORIZON.max(delta));

    if let Foresight::Walking { way_left, insists } = foresight {
        // Waiting is as safe as backing away, and looks calmer.
        if let Some(normal) = wanted.try_normalize() {
            limits.require(HalfPlane {
                normal,
                offset: 0.0,
            });
        }
        // Nothing matters beyond the moment of arrival.
        let to_arrive = way_left / wanted.length().max(f32::MIN_POSITIVE);
        let share = if insists { INSISTING_HORIZON } else { 1.0 };
        let horizon =
            (settings.avoidance.horizon.min(to_arrive) * share).max(LEAST_TICKS_AHEAD * delta);
        for (index, other) in near.others() {
            let share = me.share_with(other);
            if share > 0.0
                && Some(index) != near.quarry
                && !near.is_followed_by(index, body.motion.wish())
            {
                limits.prefer(orca_limit(me, other, share, horizon, || {
                    near.apart_from(index)
                }));
            }
        }
    }
    limits.nearest(wanted)
}
