//! An order that waits for ground which is still to come, and does not end short of its goal.

use super::Order;
use super::plan::Coverage;
use super::route::Route;
use crate::follow::outlook::Outlook;
use crate::follow::report::State;
use crate::follow::situation::Situation;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Parking {
    /// The state in which it would wait, if it has a reason to.
    reason: Option<State>,
    is_parked: bool,
    /// The agent itself is beyond the grid, so no search could start.
    pub is_stranded: bool,
}

impl Order {
    /// Once a tick, before the order is pursued.
    pub fn review_outlook(&mut self, outlook: Outlook, body: Situation) {
        self.note_other_grids(outlook.others_version);
        let goal = self.goal().filter(|_| self.searches_grid(body.settings));
        let was_stranded = self.parking.is_stranded;
        let is_stranded = goal.is_some()
            && !self.is_on_link()
            && outlook.is_beyond_grid(body.feet(), body.footing);
        let reason = match is_stranded {
            true => Some(State::OutsideRegion),
            false => goal.and_then(|goal| outlook.reason_to_wait(goal, body.footing)),
        };
        let is_parked = self.parking.is_parked && self.route.is_empty();
        self.parking = Parking {
            reason,
            is_parked: is_parked && reason.is_some(),
            is_stranded,
        };
        if is_stranded {
            self.ask_again();
            self.park();
        } else if was_stranded || is_parked && reason.is_none() {
            self.replan();
        }
    }

    /// Has an order that has fallen short wait, if there is a reason to. Returns whether it does.
    pub(super) fn park_if_hopeful(&mut self) -> bool {
        let waits = self.parking.reason.is_some() && self.plan.coverage() == Coverage::Partial;
        if waits {
            self.park();
        }
        waits
    }

    pub(super) fn parked_state(&self) -> Option<State> {
        self.parking.reason.filter(|_| self.parking.is_parked)
    }

    fn park(&mut self) {
        (self.route, self.progress) = (Route::default(), Default::default());
        (self.is_at_end, self.is_closing_in, self.keeps_pace) = Default::default();
        self.parking.is_parked = true;
        self.state = self.parking.reason.unwrap_or(self.state);
        self.plan.forget_retries();
    }
}
