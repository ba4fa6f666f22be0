//! Decides when a waypoint has been passed.

use glam::{Vec2, Vec3Swizzles};

use super::plan::Coverage;
use super::turn::near_an_end;
use super::{Order, blockers};
use crate::follow::report::Event;
use crate::follow::right_of_way::Neighbourhood;
use crate::follow::settings::Drive;
use crate::follow::situation::Situation;
use crate::follow::yielding::Deflection;

/// How far from a corner a body passes where it can, in radii.
const CORNER_ROOM: f32 = 1.2;
/// A waypoint further away than a cell and this many radii is never passed.
const NEAR: f32 = 4.0;
/// A deflected body takes a link from a cell and this many radii away: it may start beyond the
/// edge of its floor.
const LINK_REACH: f32 = 2.0;
/// Seconds after which a crowd no longer keeps it from that.
const LINK_PATIENCE: f32 = 2.0;
/// How far to the side of a curve a body runs, in radii.
const CURVE_SLACK: f32 = 0.1;
/// A point is passed within this share of one tick's way.
const STRIDE_SLACK: f32 = 0.25;

/// Moves on past every waypoint that the body has reached, and onto a link if one starts there.
pub(super) fn pass(
    order: &mut Order,
    body: Situation,
    near: &Neighbourhood,
    deflection: Deflection,
    glances: bool,
    delta: f32,
) {
    let (feet, position, settings) = (body.feet(), body.position(), body.settings);
    let stride = body.motion.velocity().xz().length() * delta;
    let distance = order.route.target().xz().distance(position);
    if distance > NEAR * settings.radius + stride + body.footing.cell_length() {
        return;
    }
    loop {
        // A path may run nearer to a wall than the body can.
        let link = order.route.link_ahead();
        if order.keeps_to_grid(settings)
            && link.is_none()
            && let Some(clear) = roomier_place(order, body)
        {
            order.route.shift_target(clear);
        }
        let is_at_other_height = || (order.route.target().y - feet.y).abs() > settings.radius;
        if order.route.on_last_leg() || settings.flies() && is_at_other_height() {
            return;
        }
        let reach = reach(order, body, deflection, stride);
        let is_reached = order
            .route
            .has_reached(position, reach, stride + settings.swing());
        let cuts = || {
            glances
                && link.is_none()
                && may_cut_corner(order, body, deflection)
                && !blockers::bar_short_cut(order, body, near)
        };
        if !(is_reached || cuts()) {
            return;
        }
        let (index, point) = (order.route.next_index(), order.route.target());
        if link.is_some() && !body.is_level_with(point.y) {
            return order.replan();
        }
        if link.is_some() && !order.may_take_link() {
            return;
        }
        let before = order.distance_left(feet);
        order.route.advance();
        order.rebase_progress(Some(before), feet);
        if index > 0 && order.plan.coverage() != Coverage::Stale {
            let index = index - 1;
            order
                .events
                .push_back(Event::WaypointReached { index, point });
        }
        if let Some(link) = link {
            order.start_crossing([point, order.route.target()], link.arc_height, body, near);
            return order.route.land();
        }
        if deflection != Deflection::None {
            order.route.restart_leg(feet);
            order.is_disturbed = true;
        }
    }
}

/// How near to the next waypoint the body must come.
fn reach(order: &Order, body: Situation, deflection: Deflection, stride: f32) -> f32 {
    let (radius, is_link) = (body.settings.radius, order.route.link_ahead().is_some());
    let fits_on_entry = || {
        body.footing
            .is_clear(body.position(), order.route.target().xz(), 0.75 * radius)
    };
    match deflection {
        Deflection::None if is_link => body.tolerance(),
        // In a queue it keeps to the line on which the others expect it.
        Deflection::ByCrowd
            if is_link && fits_on_entry() && order.progress.stalled < LINK_PATIENCE =>
        {
            radius / 4.0
        }
        _ if is_link => LINK_REACH * radius + body.footing.cell_length(),
        Deflection::ByCrowd if body.has_room_towards(order.route.points_left()[1]) => radius,
        _ if body.footing.keeps_its_shape() => body.tolerance(),
        Deflection::ByWall | Deflection::ByCrowd => radius / 2.0,
        // A body must not turn back for the points of a curve.
        Deflection::None => {
            let aside = CURVE_SLACK * radius / order.route.sharpness_ahead();
            body.tolerance()
                .max(stride * STRIDE_SLACK)
                .max(aside)
                .min(radius)
        }
    }
}

/// Where to pass the next waypoint, if not on it. A body that physics moves keeps off a corner
/// where there is room: one that brushes a wall can be held by it, on a slope or at a step.
fn roomier_place(order: &Order, body: Situation) -> Option<Vec2> {
    let Situation {
        settings, footing, ..
    } = body;
    let (point, from) = (order.route.target().xz(), body.position());
    let is_wary = settings.drive != Drive::Grid
        && order.searches_grid(settings)
        && !order.route.on_last_leg()
        && footing.may_snag();
    let wide = settings.radius * CORNER_ROOM;
    let roomy = is_wary
        .then(|| footing.make_room(point, from, wide))
        .flatten();
    roomy
        .filter(|&clear| footing.is_clear(clear, clear, wide))
        .or_else(|| footing.make_room(point, from, settings.radius))
}

/// A crowd cannot all stand on one corner, and a body that was thrown past one should not go
/// back. For them, being near and seeing the next one will do.
fn may_cut_corner(order: &Order, body: Situation, deflection: Deflection) -> bool {
    let (next, after) = (order.route.target(), order.route.points_left()[1]);
    let near = NEAR * body.settings.radius + body.footing.cell_length();
    let is_thrown_past =
        order.is_disturbed && order.searches() && order.route.is_beyond_target(body.position());
    (deflection == Deflection::ByCrowd
        || is_thrown_past
        || order.route.is_beside_link(near_an_end(body)))
        && next.xz().distance_squared(body.position()) < near.powi(2)
        && body.has_room_towards(after)
        && body.sees(after)
}
