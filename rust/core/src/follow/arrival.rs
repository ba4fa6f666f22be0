//! Decides where an agent stops, and when its order is over.

use glam::Vec3Swizzles;

use super::agent::Bent;
use super::jostle::{Company, same_goal};
use super::plan::Fit;
use super::progress::{HELD_UP, Progress};
use super::{Agent, Outcome, State};

impl Agent {
    /// How far short of the route's end to stop, and the speed to have there.
    pub(super) fn stop_ahead(&self) -> (f32, f32) {
        let (wanted, end_speed) = match self.quarry() {
            // Only on the last leg, or a wall might be left between the two.
            Some(quarry) if self.route.on_last_leg() => {
                let towards = (quarry.feet - self.feet).xz().normalize_or_zero();
                let reach = quarry.reach(&self.settings) - self.settings.radius / 4.0;
                let moved_on = (quarry.feet - self.plan.aimed_at)
                    .xz()
                    .dot(towards)
                    .max(0.0);
                (reach - moved_on, quarry.velocity.dot(towards))
            }
            Some(_) => (0.0, 0.0),
            None => (self.settings.stopping_distance, 0.0),
        };
        let shortfall = match self.plan.fit {
            Fit::Partial => self.route.end().distance(self.plan.aimed_at),
            _ => 0.0,
        };
        let flees = end_speed > self.settings.speed * 0.05 && shortfall == 0.0;
        (
            (wanted - shortfall).max(0.0),
            if flees { end_speed } else { 0.0 },
        )
    }

    pub(super) fn arrival(
        &mut self,
        company: &Company,
        left: f32,
        at_end: bool,
        delta: f32,
    ) -> Option<Outcome> {
        let (goal, radius) = (self.goal()?, self.settings.radius);
        if self.has_caught_target() {
            return Some(Outcome::Arrived);
        }
        if self.plan.fit == Fit::Stale {
            return None;
        }
        let Progress {
            stalled,
            fruitless,
            beside_pack,
            ..
        } = self.order.as_ref()?.progress;
        let own_outcome = match self.plan.fit == Fit::Partial
            && self.route.end().distance(goal) > self.settings.stopping_distance
        {
            true => Outcome::Nearest,
            false => Outcome::Arrived,
        };
        let wedged = stalled > HELD_UP && left < radius && !self.route.has_links_left();
        if at_end || wedged {
            // A door may have opened since the search, or the body may have fallen off a bridge.
            let hopeful = own_outcome == Outcome::Nearest && self.plan.outdated;
            let fell = self.searches_grid() && !self.is_level_with(self.route.end().y);
            if (hopeful || fell) && self.plan.is_final() && self.plan.may_retry() {
                self.replan();
            }
            if !self.plan.is_final() {
                return None;
            }
            return Some(if fell { Outcome::Nearest } else { own_outcome });
        }
        let rests = self.state == State::AtTarget;
        if self.bent != Bent::ByCrowd && stalled < HELD_UP && !rests {
            return None;
        }

        // Others may have taken the place.
        let end = self.route.end().xz();
        let mut at_pack = false;
        let outcome = company.within(radius * 0.75).find_map(|(other, manner)| {
            let their_distance = other.centre().distance(end);
            let is_ahead = || {
                their_distance < left
                    && self
                        .footing
                        .sees(self.feet, other.feet, self.settings.height)
            };
            if same_goal(manner.settled, Some(goal), radius) {
                let has_place = left <= company.packs.radius(goal, radius);
                // A pack grows a tail only where there is no way round it.
                let hemmed_in = || {
                    !self
                        .footing
                        .is_clear(self.feet.xz(), self.feet.xz(), 3.0 * radius)
                };
                let gives_in =
                    fruitless > 6.0 * HELD_UP && (beside_pack > 6.0 * HELD_UP || hemmed_in());
                let waited = gives_in || (has_place && fruitless > HELD_UP / 2.0);
                at_pack = true;
                ((waited || rests) && is_ahead()).then_some(own_outcome)
            } else {
                let stays = other.mask == 0 || other.priority.is_infinite();
                let covers = their_distance < other.radius + radius && self.route.on_last_leg();
                (covers && stays && fruitless > 6.0 * HELD_UP).then_some(Outcome::Nearest)
            }
        });
        self.order.as_mut()?.progress.beside_pack += if at_pack { delta } else { 0.0 };
        outcome
    }

    fn has_caught_target(&self) -> bool {
        self.quarry().is_some_and(|quarry| {
            self.feet.xz().distance(quarry.feet.xz()) <= quarry.reach(&self.settings)
                && match self.footing.is_on_floor() {
                    true => self
                        .footing
                        .sees(self.feet, quarry.feet, self.settings.height),
                    false => self.route.on_last_leg() && self.is_level_with(quarry.feet.y),
                }
        })
    }

    pub(super) fn is_level_with(&self, height: f32) -> bool {
        (self.feet.y - height).abs() <= self.settings.height.max(self.footing.cell_length())
    }
}
