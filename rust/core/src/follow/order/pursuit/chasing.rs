//! Carries out what a chase has decided for its last stretch.

use glam::{Vec2, Vec3};

use super::Pursuit;
use crate::follow::motion::DesiredMove;
use crate::follow::order::Goal;
use crate::follow::order::chase::{ChaseTick, Standoff};
use crate::follow::order::closing_in::Approach;
use crate::follow::order::progress::Progress;
use crate::follow::report::{Outcome, State};
use crate::follow::settings::Drive;

/// Seconds without progress after which a chase gives up the straight way, and for how long.
const STRAIGHT_PATIENCE: f32 = 0.8;
const BY_PATH_TIME: f32 = 3.0;

impl Pursuit<'_> {
    /// The move of a chase that goes by its target, and not by its path.
    pub(super) fn close_in(&mut self, glances: bool) -> Option<DesiredMove> {
        let (order, body, delta) = (&mut *self.order, self.body, self.delta);
        if order.is_goal_elsewhere() || order.parking.is_stranded {
            (order.is_closing_in, order.keeps_pace) = (false, false);
            return None;
        }
        let standoff = order.chase_target()?.standoff(body);
        let tick = ChaseTick {
            body,
            near: self.near,
            glances: glances || order.route.is_empty(),
            is_resting: order.state == State::AtTarget && order.is_resting(),
            stalled: order.progress.stalled,
            path_left: if order.route.is_empty() {
                f32::MAX
            } else {
                order.distance_left(body.feet())
            },
            delta,
        };
        let approach = order.chase_mut()?.approach(standoff, tick);
        let was_closing_in = std::mem::replace(&mut order.is_closing_in, true);
        order.keeps_pace = false;
        match approach {
            Approach::ByPath => {
                order.is_closing_in = false;
                if was_closing_in {
                    order.replan();
                }
                None
            }
            Approach::Straight { to, end_speed } => {
                Some(self.head_straight(to, end_speed, standoff))
            }
            Approach::Behind { wish, is_in_range } => {
                self.aim_route_at(body.position() + wish * delta, standoff);
                let order = &mut *self.order;
                (order.keeps_pace, order.progress) = (true, Progress::default());
                order.way_to_stop = wish.length() * body.settings.avoidance.horizon;
                order.state = if is_in_range {
                    State::AtTarget
                } else {
                    State::Moving
                };
                Some(DesiredMove::along(wish))
            }
            _ if body.motion.is_in_air() => Some(DesiredMove::REST),
            Approach::Cornered => Some(self.end(Outcome::Nearest, DesiredMove::REST)),
            Approach::Caught { is_new } => {
                // One more step makes physics report the collision.
                let presses = is_new
                    && !tick.is_resting
                    && standoff.best < 0.0
                    && body.settings.drive == Drive::Physics;
                let speed = if presses {
                    (standoff.gap - standoff.best).max(0.0) / delta
                } else {
                    0.0
                };
                let max_speed = if standoff.best <= body.tolerance() {
                    speed
                } else {
                    f32::MAX
                };
                order.progress = Progress::default();
                Some(self.end(
                    Outcome::Arrived,
                    DesiredMove {
                        max_speed,
                        ..DesiredMove::along(-standoff.outward * speed)
                    },
                ))
            }
        }
    }

    fn aim_route_at(&mut self, to: Vec2, standoff: Standoff) {
        let (order, feet) = (&mut *self.order, self.body.feet());
        let changes_level = self.body.settings.flies() && standoff.range < standoff.rise;
        let height = (order.chase_target().filter(|_| changes_level))
            .map_or(feet.y, |target| target.level_nearest(feet.y));
        let before = (!order.route.is_empty()).then(|| order.distance_left(feet));
        order
            .route
            .head_straight(feet, Vec3::new(to.x, height, to.y));
        order.rebase_progress(before, feet);
    }

    fn head_straight(&mut self, to: Vec2, end_speed: f32, standoff: Standoff) -> DesiredMove {
        self.aim_route_at(to, standoff);
        let is_diverted =
            matches!(&self.order.goal, Some(Goal::Chase(chase)) if chase.surround.is_diverted());
        // Only a path gets round what is in the way, but a queue of chasers is no reason for one.
        let has_failed = !is_diverted
            && self.order.progress.stalled > STRAIGHT_PATIENCE
            && self.order.progress.beside_group == 0.0
            && self.order.state != State::AtTarget;
        if has_failed && let Some(chase) = self.order.chase_mut() {
            chase.keep_to_path(BY_PATH_TIME);
        }
        let is_there = to.distance(self.body.position()) <= self.body.tolerance();
        self.walk_route((0.0, end_speed), !is_diverted && !is_there)
    }
}
