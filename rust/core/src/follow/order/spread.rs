//! Spreads a crowd across a gap. Every shortest path touches the same corner, and a crowd that
//! kept to them would jam there while the rest of the gap stood empty.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::Order;
use crate::follow::right_of_way::Neighbourhood;
use crate::follow::situation::Situation;

/// The furthest that a corner is moved, and the furthest from it that this is decided, in radii.
const WIDEST: f32 = 60.0;
/// An agent is slowed when it makes less than this share of the speed that it wants.
const SLOWED: f32 = 0.7;
/// A crowd is this many others within `CROWD_GAP` radii.
const CROWD_SIZE: usize = 3;
const CROWD_GAP: f32 = 2.0;
/// The width that a crowd needs, in radii, for the root of its number.
const WIDTH_PER_ROOT: f32 = 2.0;
/// Walkers count towards that up to this far behind the agent, in radii.
const TAIL: f32 = 24.0;
/// The cosine of the sharpest turn at a moved corner.
const GENTLE_TURN: f32 = 0.7;
/// How many corners beyond those beside it a moved corner may stand for.
const FURTHER_CORNERS: usize = 2;
/// More walkers than this spread out however sharp the turn.
const MANY: f32 = 32.0;
/// Each direction keeps to this share of the gap, on its right.
const LANE: f32 = 0.45;
/// Where the far lane starts.
const FAR_LANE: f32 = 0.55;

/// Moves the next corner out into the gap beside it, once, if a crowd slows the agent there.
pub(super) fn widen_corner(order: &mut Order, body: Situation, near: &Neighbourhood) {
    let Situation {
        settings,
        motion,
        footing,
    } = body;
    let (corner, radius) = (order.route.target(), settings.radius);
    let distance = corner.xz().distance(body.position());
    let is_slowed =
        motion.seen_velocity().dot(motion.wish()) < SLOWED * motion.wish().length_squared();
    let may_move =
        order.searches_grid(settings) && footing.is_on_floor() && distance < WIDEST * radius;
    if !is_slowed || !may_move || near.within(CROWD_GAP * radius).count() < CROWD_SIZE {
        return;
    }
    let Some((outward, turns_right)) = order.route.take_outside_of_corner() else {
        return;
    };
    let traffic = CornerTraffic::count(corner.xz(), outward, distance + TAIL * radius, near);
    let outward = Vec3::new(outward.x, 0.0, outward.y);
    let needed = traffic.width().min(WIDEST) * radius;
    let width = (footing.room_towards(corner, outward * (needed + radius)) - radius).max(0.0);
    let share = traffic.share_of_gap(turns_right);
    let place = footing.furthest_between(corner, corner + outward * width * share);

    // The end of a thick wall has several corners, and one place serves them all.
    let is_near = |point: &&Vec3| point.xz().distance(corner.xz()) <= width;
    let replaced = order
        .route
        .corners_ahead()
        .iter()
        .take_while(is_near)
        .count()
        .max(1);
    let replaced = order
        .route
        .corners_ahead()
        .len()
        .min(replaced + FURTHER_CORNERS);
    let leads_on = |&count: &usize| {
        let onward = order.route.points_left()[count];
        let [before, after] =
            [place - body.feet(), onward - place].map(|leg| leg.xz().normalize_or_zero());
        (traffic.needs_whole_gap() || before.dot(after) > GENTLE_TURN)
            && footing.joins(place, onward, settings.height)
    };
    if let Some(count) = (1..=replaced).rev().find(leads_on)
        && body.sees(place)
        && body.has_room_towards(place)
        && footing.has_room_between(corner, place, settings)
    {
        let before = order.distance_left(body.feet());
        order.route.replace_corners(count, place);
        order.route.restart_leg(body.feet());
        order.rebase_progress(Some(before), body.feet());
    }
}

/// The walkers that are heading for one corner.
#[derive(Default)]
struct CornerTraffic {
    /// From the agent's own side.
    alongside: f32,
    /// Those of them that are further in than the agent.
    inside: f32,
    oncoming: f32,
}

impl CornerTraffic {
    fn count(corner: Vec2, outward: Vec2, range: f32, near: &Neighbourhood) -> Self {
        let (me, mut traffic) = (near.me(), Self::default());
        let across = outward.perp() * outward.perp().dot(corner - me.centre()).signum();
        let bearing = |centre: Vec2| (centre - corner).normalize_or_zero().dot(outward);
        near.each_within(corner, range, |other, broadcast| {
            let Some(wish) = broadcast.claim.map(|claim| claim.velocity) else {
                return;
            };
            let offset = corner - other.centre();
            if other.priority.is_infinite() || wish.dot(offset) <= 0.0 {
                return;
            }
            if offset.dot(across) > 0.0 {
                traffic.alongside += 1.0;
                traffic.inside += f32::from(bearing(other.centre()) < bearing(me.centre()));
            } else if wish.dot(across) < 0.0 {
                traffic.oncoming += 1.0;
            }
        });
        traffic
    }

    fn is_two_way(&self) -> bool {
        self.oncoming >= CROWD_SIZE as f32
    }

    /// Whether a jam would cost more than a sharp turn out into the gap.
    fn needs_whole_gap(&self) -> bool {
        self.alongside + self.oncoming > MANY
    }

    /// In radii.
    fn width(&self) -> f32 {
        let lanes = if self.is_two_way() { 2.0 } else { 1.0 };
        lanes * WIDTH_PER_ROOT * self.alongside.max(self.oncoming).sqrt()
    }

    /// Walkers keep their order across the gap, so that their ways do not cross.
    fn share_of_gap(&self, turns_right: bool) -> f32 {
        let share = self.inside / self.alongside.max(1.0);
        match self.is_two_way() {
            true => LANE * share + if turns_right { 0.0 } else { FAR_LANE },
            false => share,
        }
    }
}
