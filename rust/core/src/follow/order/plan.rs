//! The state of an order's search: wanted, under way or answered.

use glam::Vec3;

use crate::follow::ground_move::GroundMove;
use crate::grid::Rect;

/// Changes kept apart while a search runs; further ones are merged.
const MAX_MISSED: usize = 16;
/// Searches from the end of a route, in the hope of getting further.
const MAX_RETRIES: u8 = 2;
/// Seconds between two searches for a way round standing bodies: at first, and at the most.
const DETOUR_PAUSE: [f32; 2] = [0.5, 4.0];

/// How the route in hand serves the order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Coverage {
    /// It was made for an earlier order, or there is none.
    #[default]
    Stale,
    Complete,
    Partial,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Asked {
    ForThisOrder,
    ForEarlierOrder,
}

/// Obstacles have moved somewhere along the route.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct ObstacleWatch {
    /// Seconds since the last look.
    pub age: f32,
    /// Where that found the route blocked.
    pub blocked_at: Option<Vec3>,
}

#[derive(Debug, Default)]
pub(super) struct Plan {
    coverage: Coverage,
    is_wanted: bool,
    asked: Option<Asked>,
    aimed_at: Vec3,
    /// Seconds since the last request.
    pub age: f32,
    /// The grid has changed somewhere since the last request.
    pub is_outdated: bool,
    /// An obstacle or a true wall has moved on the route. That can happen in every tick.
    pub has_moved_walls: bool,
    pub obstacle_watch: Option<ObstacleWatch>,
    /// Changes that the search under way has not seen.
    missed: Vec<Rect>,
    /// How the ground has moved since that search began.
    drift: Option<Box<GroundMove>>,
    retries: u8,
    /// Above zero once standing bodies have barred the way.
    detour_pause: f32,
}

impl Plan {
    pub fn coverage(&self) -> Coverage {
        self.coverage
    }

    /// Where the last request led.
    pub fn aimed_at(&self) -> Vec3 {
        self.aimed_at
    }

    pub fn missed(&self) -> &[Rect] {
        &self.missed
    }

    pub fn is_waiting(&self) -> bool {
        self.asked.is_some()
    }

    /// Whether a request should be made now.
    pub fn is_due(&self) -> bool {
        self.is_wanted && !self.is_waiting()
    }

    /// No other path is on its way.
    pub fn is_final(&self) -> bool {
        self.coverage != Coverage::Stale && !self.is_wanted && !self.is_waiting()
    }

    pub fn want_if(&mut self, is_needed: impl FnOnce() -> bool) {
        self.is_wanted = self.is_wanted || is_needed();
    }

    pub fn clear(&mut self) {
        (self.coverage, self.is_wanted, self.asked, self.detour_pause) = Default::default();
    }

    pub fn restart(&mut self, keeps_request: bool) {
        (self.coverage, self.is_wanted, self.retries) = (Coverage::Stale, true, 0);
        // An order that is given anew in every tick must not turn back from its detour.
        if !keeps_request {
            self.detour_pause = 0.0;
        }
        self.asked = (keeps_request && self.is_waiting()).then_some(Asked::ForEarlierOrder);
    }

    pub fn adopt_given_route(&mut self) {
        self.clear();
        self.coverage = Coverage::Complete;
    }

    pub fn note_request(&mut self, to: Vec3) {
        (self.is_wanted, self.is_outdated, self.has_moved_walls) = (false, false, false);
        (self.asked, self.aimed_at, self.age) = (Some(Asked::ForThisOrder), to, 0.0);
        self.missed.clear();
        (self.obstacle_watch, self.drift) = (None, None);
    }

    pub fn carry(&mut self, ground: &GroundMove) {
        self.aimed_at = ground.point(self.aimed_at);
        if let Some(watch) = &mut self.obstacle_watch {
            watch.blocked_at = watch.blocked_at.map(|at| ground.point(at));
        }
        if self.is_waiting() {
            let drift = self.drift.get_or_insert_default();
            **drift = drift.then(*ground);
        }
    }

    /// Moves the `points` of an answer to where the ground is now.
    pub fn bring_up_to_date(&mut self, points: &mut [Vec3]) {
        if let Some(drift) = self.drift.take() {
            points
                .iter_mut()
                .for_each(|point| *point = drift.point(*point));
        }
    }

    pub fn note_lost_request(&mut self) {
        self.is_wanted |= self.asked.take().is_some();
    }

    /// What the answer was asked for, if anything.
    pub fn note_answer(&mut self, coverage: Coverage) -> Option<Asked> {
        if self.asked == Some(Asked::ForThisOrder) {
            self.coverage = coverage;
        }
        self.asked.take()
    }

    pub fn note_missed(&mut self, cells: &[Rect]) {
        self.missed.extend(cells);
        if self.missed.len() > MAX_MISSED {
            let rest = self
                .missed
                .drain(MAX_MISSED - 1..)
                .fold(Rect::default(), Rect::union);
            self.missed.push(rest);
        }
    }

    /// Counts one more search from the end of the route, unless there have been enough.
    pub fn may_retry(&mut self) -> bool {
        self.retries = self.retries.saturating_add(1);
        self.retries <= MAX_RETRIES
    }

    /// Whether searches should count standing bodies as walls.
    pub fn seeks_detour(&self) -> bool {
        self.detour_pause > 0.0
    }

    pub fn may_seek_detour(&self) -> bool {
        !self.seeks_detour() || self.is_final() && self.age >= self.detour_pause
    }

    pub fn seek_detour(&mut self) {
        self.detour_pause = (2.0 * self.detour_pause).clamp(DETOUR_PAUSE[0], DETOUR_PAUSE[1]);
        self.is_wanted = true;
    }

    pub fn forget_retries(&mut self) {
        self.retries = 0;
    }
}
