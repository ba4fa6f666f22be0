//! Notices standing bodies ahead that no swerve gets past.

use super::Order;
use super::progress::HELD_UP;
use crate::follow::right_of_way::Neighbourhood;
use crate::follow::situation::Situation;
use crate::follow::standing::{PASSABLE, StandingBody};

/// Whether one stands on the present leg, with another or a wall beside it.
pub(super) fn bar_the_way(order: &Order, body: Situation, near: &Neighbourhood) -> bool {
    let (Some(goal), me) = (order.goal(), near.me()) else {
        return false;
    };
    let standing = || {
        (near.others())
            .filter_map(|(index, disc)| StandingBody::of(disc, &near.broadcasts[index]))
            .filter(|other| {
                !other.is_at(goal, me) && (other.is_firm() || order.meeting_point().is_some())
            })
    };
    let room = PASSABLE * me.radius;
    let leg = [body.feet(), order.route.target()];
    standing()
        .filter(|other| other.blocks(leg, me))
        .any(|blocker| {
            let (disc, centre) = (blocker.disc, blocker.disc.centre());
            let is_in_row =
                standing().any(|other| other.disc != disc && other.disc.gap_to(&disc) < room);
            let is_by_wall = || !body.footing.is_clear(centre, centre, disc.radius + room);
            is_in_row || blocker.is_firm() && (order.progress.stalled > HELD_UP || is_by_wall())
        })
}

/// Whether the next waypoint leads round one who stands, which the grid knows nothing of.
pub(super) fn bar_short_cut(order: &Order, body: Situation, near: &Neighbourhood) -> bool {
    let short_cut = [body.feet(), order.route.points_left()[1]];
    order.seeks_detour()
        && (near.others())
            .filter_map(|(index, disc)| StandingBody::of(disc, &near.broadcasts[index]))
            .any(|other| other.blocks(short_cut, near.me()))
}
