//! One tick of an order: its waypoints and links.

use glam::{Vec2, Vec3Swizzles};

use super::agent::Bent;
use super::jostle::Company;
use super::plan::Fit;
use super::route::Pull;
use super::step::Tick;
use super::{Agent, Drive, Event, State};

/// The least time between two searches for the sake of being off course.
const REPLAN_PAUSE: f32 = 0.2;
/// Sight lines are long, so each agent checks its own only this often, in seconds.
const GLANCE_INTERVAL: f32 = 0.07;
/// How far from a corner a body passes where it can, in radii.
const ELBOW_ROOM: f32 = 1.2;

impl Agent {
    pub(super) fn pursue(&mut self, company: &Company, tick: &Tick) -> Pull {
        self.review_plan(tick.delta);
        if self.route.is_empty() {
            if self.order.is_some() {
                self.state = match self.searches_grid() && self.footing.frame().is_none() {
                    true => State::WaitingForGrid,
                    false => State::WaitingForPath,
                };
            }
            return Pull::REST;
        }
        let every = (GLANCE_INTERVAL / tick.delta) as u64 + 1;
        let glances = (tick.number + company.index as u64).is_multiple_of(every)
            | std::mem::take(&mut self.plan.jumped);
        self.pass_waypoints(glances, tick.delta);
        if self.crossing.is_some() {
            return Pull::REST;
        }
        self.check_course(glances);
        if glances && self.bent == Bent::ByCrowd {
            self.give_wide_berth(company);
        }

        let (short, end_speed) = self.stop_ahead();
        let left = self.route.length_left(self.feet.xz()) - short;
        let at_end = left <= self.tolerance() && !self.route.has_links_left();
        self.plan.at_end = at_end;
        if let Some(outcome) = self.arrival(company, left, at_end, tick.delta) {
            if at_end && short == 0.0 && end_speed == 0.0 {
                self.halt();
            }
            match self.chases_for_ever() {
                true => self.state = State::AtTarget,
                false => self.finish(outcome),
            }
            return Pull::REST;
        }
        let pull = (self.route).pull(
            self.feet.xz(),
            (short, end_speed),
            &self.settings,
            tick.delta,
        );
        self.state = State::Moving;
        match at_end || self.settings.speed == 0.0 {
            true => pull,
            false => self.watch_progress(company, pull, left, tick.delta),
        }
    }

    /// How near counts as being on a point.
    pub(super) fn tolerance(&self) -> f32 {
        let share = if self.settings.drive == Drive::Manual {
            0.1
        } else {
            0.01
        };
        (self.settings.radius * share).max(self.feet.abs().max_element() * 4.0 * f32::EPSILON)
    }

    /// A body that physics moves along the game's own points may leave the grid's floors.
    pub(super) fn keeps_to_grid(&self) -> bool {
        self.settings.drive == Drive::Grid || self.order.is_none() || self.searches_grid()
    }

    fn pass_waypoints(&mut self, glances: bool, delta: f32) {
        let (position, radius) = (self.feet.xz(), self.settings.radius);
        let stride = self.velocity.xz().length() * delta;
        if self.route.target().xz().distance(position)
            > 4.0 * radius + stride + self.footing.cell_length()
        {
            return;
        }
        loop {
            // A path may run nearer to a wall than the body can.
            let link = self.route.link_ahead();
            if self.keeps_to_grid()
                && link.is_none()
                && let Some(clear) = self.place_for_waypoint()
            {
                self.route.shift_target(clear);
            }
            if self.route.on_last_leg() {
                return;
            }
            let reach = match self.bent {
                // A link may start beyond the edge of its floor.
                Bent::ByWall | Bent::ByCrowd if link.is_some() => {
                    2.0 * radius + self.footing.cell_length()
                }
                Bent::No if link.is_some() => self.tolerance(),
                Bent::No | Bent::ByWall if self.footing.keeps_its_shape() => self.tolerance(),
                // A body runs a little to the side of a curve, and must not turn back for its points.
                Bent::No => (self
                    .tolerance()
                    .max(stride / 4.0)
                    .max(0.1 * radius / self.route.sharpness_ahead()))
                .min(radius),
                Bent::ByWall => radius / 2.0,
                Bent::ByCrowd => radius,
            };
            let reached = self
                .route
                .has_reached(position, reach, stride + self.settings.swing());
            if !(reached || (glances && link.is_none() && self.may_cut_corner())) {
                return;
            }
            let (index, point) = (self.route.next_index(), self.route.target());
            if link.is_some() && !self.is_level_with(point.y) {
                self.replan();
                return;
            }
            let before = self.distance_left();
            self.route.advance();
            self.rebase_progress(before);
            if index > 0 && self.plan.fit != Fit::Stale {
                let index = index - 1;
                self.events.push(Event::WaypointReached { index, point });
            }
            if let Some(tag) = link {
                let (from, to) = (point, self.route.target());
                self.events.push(Event::LinkReached { tag, from, to });
                self.crossing = Some(to);
                self.route.land();
                return;
            }
            if self.bent != Bent::No {
                self.route.restart_leg(self.feet);
                self.plan.disturbed = true;
            }
        }
    }

    /// Where to pass the next waypoint, if not on it. A body that physics moves keeps off a corner
    /// where there is room: one that brushes a wall can be held by it, on a slope or at a step.
    fn place_for_waypoint(&self) -> Option<Vec2> {
        let (point, from, radius) = (
            self.route.target().xz(),
            self.feet.xz(),
            self.settings.radius,
        );
        let is_wary = self.settings.drive != Drive::Grid
            && self.searches_grid()
            && !self.route.on_last_leg()
            && self.footing.may_snag();
        let roomy = is_wary
            .then(|| self.footing.make_room(point, from, radius * ELBOW_ROOM))
            .flatten();
        roomy
            .filter(|&clear| self.footing.is_clear(clear, clear, radius * ELBOW_ROOM))
            .or_else(|| self.footing.make_room(point, from, radius))
    }

    /// A crowd cannot all stand on one corner, and a body that was thrown past one should not go
    /// back. For them, being near and seeing the next one will do.
    fn may_cut_corner(&self) -> bool {
        let (next, after) = (self.route.target(), self.route.points_left()[1]);
        let near = (4.0 * self.settings.radius + self.footing.cell_length()).powi(2);
        let thrown_past =
            self.plan.disturbed && self.searches() && self.route.is_beyond_target(self.feet.xz());
        (self.bent == Bent::ByCrowd || thrown_past)
            && next.xz().distance_squared(self.feet.xz()) < near
            && self.footing.sees(self.feet, after, self.settings.height)
    }

    /// Replans when the body is too far from its path, or cannot walk straight back to it.
    fn check_course(&mut self, glances: bool) {
        let off = self.route.distance_off(self.feet.xz());
        self.plan.disturbed |= off > self.settings.radius || self.footing.changed_floor();
        if !self.plan.disturbed || !glances || !self.searches() {
            return;
        }
        if !self.plan.is_final() || self.plan.age < REPLAN_PAUSE {
            return;
        }
        self.plan.disturbed = false;
        let (target, height) = (self.route.target(), self.settings.height);
        let lost = self.searches_grid()
            && self.footing.is_on_floor()
            && !self.footing.sees(self.feet, target, height);
        if lost || off > self.settings.off_path_distance.max(self.settings.radius) {
            self.replan();
        }
    }
}
