//! Decides when an order needs a new path, and takes it in.

use glam::{Vec3, Vec3Swizzles};

use super::Order;
use super::plan::{Asked, Coverage, ObstacleWatch};
use super::route::Route;
use crate::follow::answer::AgentPath;
use crate::follow::report::{Outcome, State};
use crate::follow::settings::Settings;
use crate::follow::situation::Situation;
use crate::grid::Rect;

/// The least time between two searches for the sake of changes that block nothing, in seconds.
const CHANGE_PAUSE: f32 = 0.25;
/// The same for one who walks a partial path, which any change may have made whole.
const HOPE_PAUSE: f32 = 1.0;
/// An agent minds a moving obstacle from this many seconds before it would meet it.
const SOON: f32 = 1.0;
/// Seconds between two looks at a way on which obstacles have moved.
const WATCH_INTERVAL: f32 = 0.2;
/// A chased target must move at least this far to bring a new path, in radii.
const LEAST_TARGET_MOVE: f32 = 0.25;

impl Order {
    pub fn replan(&mut self) {
        let searches = self.searches();
        self.plan.want_if(|| searches);
    }

    /// Returns whether it searches again, which it does not do soon after the last time.
    pub fn replan_after(&mut self, pause: f32) -> bool {
        let is_due = self.plan.is_final() && self.plan.age >= pause;
        if is_due {
            self.replan();
        }
        is_due
    }

    pub fn wants_path(&self) -> bool {
        self.plan.is_due()
            && !self.is_on_link()
            && self.new_grid.is_none()
            && !self.parking.is_stranded
    }

    pub fn is_waiting_for_path(&self) -> bool {
        self.plan.is_waiting()
    }

    /// Where the path should lead. The order then waits for it.
    pub fn ask_for_path(&mut self, body: Situation) -> Option<Vec3> {
        let aim = self.aim(body)?;
        self.plan.note_request(aim);
        Some(self.take_entry().unwrap_or(aim))
    }

    pub fn ask_again(&mut self) {
        self.plan.note_lost_request();
    }

    pub fn take_path(&mut self, mut path: AgentPath, body: Situation) {
        if self.is_on_link() {
            return self.ask_again();
        }
        self.plan.bring_up_to_date(&mut path.points);
        self.add_transfer(&mut path, body);
        let coverage = match path.partial || path.points.is_empty() {
            true => Coverage::Partial,
            false => Coverage::Complete,
        };
        let Some(asked) = self.plan.note_answer(coverage) else {
            return;
        };
        let (feet, settings) = (body.feet(), body.settings);
        // Another side of a large target may be within reach.
        if coverage == Coverage::Partial
            && let Some(target) = self
                .chase_target_mut()
                .filter(|target| target.is_large(settings))
            && !std::mem::replace(&mut target.is_fenced, true)
        {
            return self.replan();
        }
        if coverage == Coverage::Partial && self.try_other_grids() {
            return self.replan();
        }
        if self.is_closing_in {
            return;
        }
        let Some(&start) = path.points.first() else {
            self.route = Route::default();
            match asked {
                Asked::ForEarlierOrder => {}
                _ if body.motion.is_in_air() => self.replan(),
                _ if self.park_if_hopeful() => {}
                _ if self.chases_for_ever(settings) => self.state = State::WaitingForPath,
                _ => self.finish(Outcome::Unreachable),
            }
            return;
        };

        let mut route = Route::new(path.points, path.links);
        let walked = start.xz().distance(feet.xz());
        while !settings.is_piece()
            && !route.on_last_leg()
            && route.link_ahead().is_none()
            && route.has_reached(feet.xz(), 0.0, walked)
        {
            route.advance();
        }
        route.restart_leg(feet);
        self.set_route(route, feet);
        if self.distance_left(feet) > settings.stopping_distance + settings.radius {
            self.plan.forget_retries();
        }
        self.is_disturbed = walked > settings.radius;
        let is_blocked = !self.is_at_end && touches(&self.route, self.plan.missed(), body);
        self.plan.want_if(|| is_blocked);
    }

    pub fn note_changes(&mut self, cells: &[Rect], walls: &[Rect], body: Situation) {
        if !self.searches_grid(body.settings) {
            return;
        }
        let is_on_way = |changed| !self.is_at_end && touches(&self.route, changed, body);
        self.plan.is_outdated = true;
        self.plan.has_moved_walls = self.plan.has_moved_walls || is_on_way(walls);
        match self.plan.is_waiting() {
            true => self.plan.note_missed(cells),
            false => self.plan.want_if(|| is_on_way(cells)),
        }
    }

    /// An obstacle that is far along the way may well be gone by then, so it is only watched.
    pub fn note_obstacles(&mut self, cells: &[Rect], body: Situation) {
        if !self.searches_grid(body.settings) {
            return;
        }
        let is_watched = self.plan.obstacle_watch.is_some();
        self.plan.is_outdated = true;
        if self.is_at_end {
            return;
        }
        if !self.plan.has_moved_walls && touches_within(&self.route, soon(body), cells, body) {
            self.plan.has_moved_walls = true;
        } else if !is_watched && (self.plan.is_waiting() || touches(&self.route, cells, body)) {
            self.plan.obstacle_watch = Some(ObstacleWatch::default());
        }
    }

    /// Whether a watched obstacle has come to rest on the way, or the agent has come up to one.
    fn review_obstacles(&mut self, body: Situation, delta: f32) -> bool {
        let Some(watch) = &mut self.plan.obstacle_watch else {
            return false;
        };
        watch.age += delta;
        if watch.age < WATCH_INTERVAL {
            return false;
        }
        let blocked_at = (self.route.legs_on_foot(body.feet()))
            .find_map(|[from, to]| body.footing.first_snag(from, to, body.settings.radius));
        let is_in_way = blocked_at.is_some_and(|at| {
            at.distance(body.feet()) < soon(body)
                || watch
                    .blocked_at
                    .is_some_and(|before| before.distance(at) < body.settings.radius / 4.0)
        });
        self.plan.obstacle_watch = blocked_at.map(|_| ObstacleWatch {
            age: 0.0,
            blocked_at,
        });
        is_in_way
    }

    pub fn note_grid_moved(&mut self, settings: &Settings) {
        let is_on_way = self.searches_grid(settings) && !self.is_at_end;
        self.plan.is_outdated = true;
        self.plan.want_if(|| is_on_way);
    }

    /// Runs the clock, and replans on the interval or when a chased target has moved on.
    pub(super) fn review_plan(&mut self, body: Situation, delta: f32) {
        self.plan.age += delta;
        self.plan.has_moved_walls |= self.review_obstacles(body, delta);
        let (plan, settings) = (&self.plan, body.settings);
        if !plan.is_final() || self.is_closing_in {
            return;
        }
        let interval = settings.replan_interval;
        let is_due = interval > 0.0 && plan.age >= interval && !self.is_at_end;
        let has_target_moved =
            self.chase_target()
                .zip(self.aim(body))
                .is_some_and(|(target, aim)| {
                    // The threshold shrinks as the gap closes, or the chaser would stop at an old position.
                    let standoff = target.standoff(body);
                    let gap = standoff.gap - standoff.best;
                    let threshold = settings.chase_threshold.min(gap / 2.0);
                    aim.distance(plan.aimed_at())
                        > threshold.max(settings.radius * LEAST_TARGET_MOVE)
                });
        let may_be_open = plan.coverage() == Coverage::Partial
            && plan.is_outdated
            && (self.is_resting() || plan.age > HOPE_PAUSE);
        let has_changed = (may_be_open || plan.has_moved_walls) && plan.age > CHANGE_PAUSE;
        if is_due || has_target_moved || has_changed {
            self.replan();
        }
    }

    /// Where a path should lead. A chase does not lead its target through a wall.
    fn aim(&self, body: Situation) -> Option<Vec3> {
        match self.chase_target() {
            Some(target) if target.is_large(body.settings) && !target.is_fenced => {
                Some(target.near_side(body))
            }
            Some(target) if body.settings.chase_lead > 0.0 => {
                let ahead = target.intercept(body);
                Some(body.footing.furthest_between(target.feet, ahead))
            }
            _ => self.goal(),
        }
    }
}

fn soon(body: Situation) -> f32 {
    body.settings.speed * SOON + 2.0 * body.settings.radius
}

fn touches(route: &Route, cells: &[Rect], body: Situation) -> bool {
    touches_within(route, f32::INFINITY, cells, body)
}

fn touches_within(route: &Route, length: f32, cells: &[Rect], body: Situation) -> bool {
    let radius = body.settings.radius.max(body.settings.query.agent_radius);
    let frame = body.footing.frame().filter(|_| !cells.is_empty());
    frame.is_some_and(|frame| route.touches(body.feet(), length, radius, frame, cells))
}
