//! The last stretch of a chase, which goes by the target itself and not by a path.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::chase::{ChaseTarget, ChaseTick, Standoff, TOUCHING};
use super::surround::Surround;
use crate::follow::situation::Situation;

/// A chaser leaves its path this far from where it will stop, in radii.
const LAST_STRETCH: f32 = 10.0;
/// One with a range leaves it sooner if it is this many times as long as the straight way.
const ROUNDABOUT: f32 = 1.2;
/// A target moves when it makes this share of the chaser's speed.
const MOVING: f32 = 0.05;
/// How many of its own steps a target can be ahead of a chaser that touches it. Its collider may
/// lag a tick behind it too.
const TICKS_BEHIND: f32 = 2.25;
/// The share of a wrong gap that a companion makes up in a second.
const CATCHING_UP: f32 = 4.0;
/// A companion that keeps pace this far beyond its range is still at its target, in radii.
const PACE_SLACK: f32 = 0.5;
/// Seconds for which a chaser keeps to its path, for each time that leaving it has cost it the view.
const BY_PATH_FOR_VIEW: f32 = 3.0;
/// The turns from straight away that a chaser tries when it backs off, in radians.
const WAYS_BACK: [f32; 7] = [0.0, 0.5, -0.5, 1.0, -1.0, 1.5, -1.5];
/// The room that it needs for that, in radii.
const ROOM_TO_BACK_OFF: f32 = 1.0;

/// What a chaser does in this tick.
#[derive(Clone, Copy, Debug)]
pub(super) enum Approach {
    ByPath,
    Straight {
        to: Vec2,
        end_speed: f32,
    },
    /// It keeps pace with a target that moves on.
    Behind {
        wish: Vec2,
        is_in_range: bool,
    },
    Caught {
        /// It was not so in the tick before.
        is_new: bool,
    },
    /// It is too near, and has no room to back off.
    Cornered,
}

/// What a chase remembers between ticks.
#[derive(Debug)]
pub(super) struct Chase {
    pub target: ChaseTarget,
    pub surround: Surround,
    /// Sight lines are long, so these three are as of the last glance.
    is_open: bool,
    has_straight_way: bool,
    /// It sees the target, but cannot walk straight into range.
    is_cut_off: bool,
    /// How often the straight way to a still target has led out of view.
    lost_views: u8,
    has_caught: bool,
    backs_off: bool,
    way_back: Option<Vec2>,
    /// Seconds for which it keeps to its path, since the straight way has failed.
    by_path_for: f32,
}

impl Chase {
    pub fn new(target: ChaseTarget) -> Self {
        Self {
            target,
            surround: Surround::default(),
            is_open: false,
            has_straight_way: false,
            is_cut_off: false,
            lost_views: 0,
            has_caught: false,
            backs_off: false,
            way_back: None,
            by_path_for: 0.0,
        }
    }

    /// For a chaser that has caught the same target in its last order.
    pub fn resume_at_target(&mut self) {
        self.has_caught = true;
    }

    pub fn keep_to_path(&mut self, seconds: f32) {
        (self.by_path_for, self.has_straight_way, self.is_cut_off) = (seconds, false, false);
        self.surround.give_up();
    }

    pub fn approach(&mut self, standoff: Standoff, tick: ChaseTick) -> Approach {
        let (body, settings) = (tick.body, tick.body.settings);
        let Standoff {
            gap,
            range,
            retreat,
            ..
        } = standoff;
        self.by_path_for -= tick.delta;
        // A target that moves away has moved again by the time that the gap is measured.
        let slack = TOUCHING * settings.radius * if self.has_caught { 2.0 } else { 1.0 };
        let touch = slack + retreat.max(0.0) * tick.delta * TICKS_BEHIND;
        let is_in_range =
            range >= 0.0 && gap <= range.max(touch) + if self.has_caught { slack } else { 0.0 };
        let is_moving = self.target.velocity.length() > MOVING * settings.speed;
        if tick.glances || is_in_range && !self.has_caught && !self.is_open {
            let went_straight = self.has_straight_way && !self.has_caught;
            self.look(standoff, is_in_range, tick);
            // Under a deck, coming nearer is what hides the target.
            if is_moving {
                self.lost_views = 0;
            } else if went_straight && !self.is_open && settings.has_chase_range() {
                self.lost_views = self.lost_views.saturating_add(1);
                self.keep_to_path(BY_PATH_FOR_VIEW * f32::from(self.lost_views));
            }
        }
        if let Some(approach) = self.back_off(standoff, tick) {
            return approach;
        }
        let may_surround = self.has_straight_way && !is_moving || self.is_cut_off;
        // A ring of archers is long, so one who waits behind another is likely to find a place.
        let seeks_place = (!tick.is_resting || settings.has_chase_range())
            && (!is_in_range || self.surround.is_diverted());
        let diversion = match may_surround {
            true if seeks_place => {
                self.surround
                    .lead(&self.target, standoff, self.is_cut_off, tick)
            }
            true => None,
            false => self.surround.leave(),
        };
        if let Some((to, end_speed)) = diversion {
            self.has_caught = false;
            return Approach::Straight { to, end_speed };
        }

        let had_caught = std::mem::replace(
            &mut self.has_caught,
            is_in_range && (self.is_open || gap <= touch),
        );
        let flees = retreat > MOVING * settings.speed;
        let pace = retreat + CATCHING_UP * (gap - standoff.best);
        if flees
            && !settings.finish_chase
            && self.has_straight_way
            && (0.0..settings.speed).contains(&pace)
        {
            let is_in_range = gap <= range.max(touch) + PACE_SLACK * settings.radius;
            return Approach::Behind {
                wish: -standoff.outward * pace,
                is_in_range,
            };
        }
        match (self.has_caught, self.has_straight_way) {
            (true, _) => Approach::Caught {
                is_new: !had_caught,
            },
            (_, true) => Approach::Straight {
                to: best_place(standoff, body),
                end_speed: if flees { retreat } else { 0.0 },
            },
            _ => Approach::ByPath,
        }
    }

    fn look(&mut self, standoff: Standoff, is_in_range: bool, tick: ChaseTick) {
        let (body, settings) = (tick.body, tick.body.settings);
        let way = standoff.gap - standoff.best;
        let is_short_cut = settings.has_chase_range()
            && (self.has_straight_way
                || tick.path_left > ROUNDABOUT * (standoff.gap + 2.0 * settings.radius));
        // One who aims ahead of its target keeps to its path for as long as that pays.
        let stretch = if settings.chase_lead > 0.0 {
            LAST_STRETCH / 4.0
        } else {
            LAST_STRETCH
        };
        let is_near = way < stretch * settings.radius || self.surround.is_diverted();
        let is_level = standoff.range >= 0.0 || settings.flies();
        // Only the grid knows that no wall is in the way.
        let knows_walls = body.footing.is_on_floor() || settings.flies();
        let is_last_leg =
            tick.path_left <= body.position().distance(self.target.feet.xz()) + settings.radius;
        self.is_open = is_level
            && (is_near || is_short_cut || is_in_range)
            && (knows_walls || is_last_leg || self.target.is_in_view.is_some())
            && self.target.is_open_to(body);
        let place = best_place(standoff, body);
        let is_walkable = || match knows_walls {
            true => {
                way <= 0.0
                    || !settings.has_chase_range()
                    || body.sees(Vec3::new(place.x, body.feet().y, place.y))
            }
            false => is_last_leg,
        };
        let (may_leave_path, is_walkable) =
            (self.by_path_for <= 0.0, self.is_open && is_walkable());
        self.has_straight_way = may_leave_path && (self.surround.is_diverted() || is_walkable);
        self.is_cut_off = may_leave_path && knows_walls && self.is_open && !is_walkable;
    }

    fn back_off(&mut self, standoff: Standoff, tick: ChaseTick) -> Option<Approach> {
        let (body, settings) = (tick.body, tick.body.settings);
        // It goes a little further than it must, or it would start again at once.
        let least = settings.chase_min_range
            + if self.backs_off {
                settings.radius / 2.0
            } else {
                0.0
            };
        let is_too_near = settings.chase_min_range > 0.0
            && self.is_open
            && standoff.gap.hypot(standoff.rise) < least;
        if is_too_near && (tick.glances || !self.backs_off) {
            self.way_back = way_back(standoff.outward, self.way_back, body);
        }
        self.backs_off = is_too_near;
        let room = (least - standoff.gap).max(0.0) + settings.radius / 4.0;
        is_too_near.then(|| match self.way_back {
            Some(way) => Approach::Straight {
                to: body.position() + way * room,
                end_speed: (-standoff.retreat).max(0.0),
            },
            None => Approach::Cornered,
        })
    }
}

fn best_place(standoff: Standoff, body: Situation) -> Vec2 {
    body.position() + standoff.outward * (standoff.best - standoff.gap)
}

/// The open way that leads most directly away. It keeps to the side that it took `before`.
fn way_back(outward: Vec2, before: Option<Vec2>, body: Situation) -> Option<Vec2> {
    let side = before.map_or(1.0, |before| outward.perp_dot(before).signum());
    let ways = WAYS_BACK.map(|turn| Vec2::from_angle(turn * side).rotate(outward));
    ways.into_iter().find(|&way| {
        let step = way * ROOM_TO_BACK_OFF * body.settings.radius;
        body.footing.has_room_between(
            body.feet(),
            body.feet() + Vec3::new(step.x, 0.0, step.y),
            body.settings,
        )
    })
}
