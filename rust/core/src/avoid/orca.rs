//! The velocities that one neighbour rules out.

use glam::Vec2;

use super::{Disc, HalfPlane};

/// Keeps `me` clear of `other` for `horizon` seconds, if `other` makes the rest of the swerve.
///
/// `apart` is the way out when the two stand on one spot; the other must be given its opposite.
pub fn orca_limit(
    me: &Disc,
    other: &Disc,
    share: f32,
    horizon: f32,
    apart: impl FnOnce() -> Vec2,
) -> HalfPlane {
    let offset = other.centre() - me.centre();
    let closing = me.velocity - other.velocity;
    let reach = me.radius + other.radius;
    let tangent_squared = offset.length_squared() - reach * reach;

    // The colliding relative velocities form a cone, whose tip is cut off by a circle.
    let from_tip = closing - offset / horizon;
    let along = from_tip.dot(offset);
    let faces_tip = along < 0.0 && along * along > reach * reach * from_tip.length_squared();
    let (normal, depth) = if tangent_squared <= 0.0 {
        let normal = (-offset).try_normalize().unwrap_or_else(apart);
        (normal, reach / horizon - from_tip.dot(normal))
    } else if faces_tip {
        let length = from_tip.length();
        (from_tip / length, reach / horizon - length)
    } else {
        let side = 1f32.copysign(offset.perp_dot(from_tip));
        let edge = offset.rotate(Vec2::new(tangent_squared.sqrt(), reach * side));
        let normal = edge.perp() * (side / offset.length_squared());
        (normal, -closing.dot(normal))
    };
    HalfPlane {
        normal,
        offset: me.velocity.dot(normal) + depth * share,
    }
}

/// Lets `me` close half of `gap` in one tick, so that two who both obey it never overlap.
pub fn contact_limit(me: &Disc, other: &Disc, gap: f32, delta: f32) -> Option<HalfPlane> {
    Some(HalfPlane {
        normal: (me.centre() - other.centre()).try_normalize()?,
        offset: -gap.max(0.0) / (2.0 * delta),
    })
}

/// Seconds until two discs `offset` apart, whose radii sum to `reach`, touch.
pub fn time_to_contact(offset: Vec2, closing: Vec2, reach: f32) -> Option<f32> {
    let approach = offset.dot(closing);
    let clear = offset.length_squared() - reach * reach;
    let discriminant = approach * approach - closing.length_squared() * clear;
    (approach > 0.0 && discriminant > 0.0)
        .then(|| (clear / (approach + discriminant.sqrt())).max(0.0))
}

/// Keeps a body off a wall for `horizon` seconds, given the way out from the wall and the gap. One
/// that already touches may not go deeper.
pub fn wall_limit((normal, gap): (Vec2, f32), horizon: f32) -> Option<HalfPlane> {
    (normal != Vec2::ZERO).then(|| HalfPlane {
        normal,
        offset: -gap.max(0.0) / horizon,
    })
}
