//! Notices an agent that gets no nearer to its goal.

use glam::{Vec2, Vec3Swizzles};

use super::agent::Bent;
use super::jostle::Company;
use super::route::Pull;
use super::{Agent, Outcome, Settings, State};

/// An agent that has got no nearer for this many seconds is held up.
pub(super) const HELD_UP: f32 = 0.25;
/// Seconds for which one agent's progress keeps the whole of its queue hopeful.
const FLOW_MEMORY: f32 = 1.0;

/// Tries at getting free: one step to each side.
const ATTEMPTS: u8 = 2;
/// A jam may clear by itself, so time in one counts this much less towards being stuck.
const PATIENCE: f32 = 10.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Verdict {
    CarryOn,
    /// A step aside has begun, and a new path may help.
    Recover,
    Stuck,
}

/// The other agents round one that gets nowhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Queue {
    None,
    /// Somebody in it is getting on, so this one's turn will come.
    Flowing,
    Jammed,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Progress {
    /// The least way left so far, and the most since the agent last gained ground.
    marks: Option<(f32, f32)>,
    /// Seconds since the way left last shrank.
    pub stalled: f32,
    /// Seconds since the way left was less than ever.
    pub fruitless: f32,
    /// Seconds spent touching those who have settled round the same goal.
    pub beside_pack: f32,
    /// As `fruitless`, but slow in a queue and reset by each attempt.
    suspicion: f32,
    attempts: u8,
    trouble_spot: Vec2,
    sidestep_time: f32,
}

impl Progress {
    /// The way left has changed by `by` through no walking; with `None`, by an unknown length.
    pub fn rebase(&mut self, by: Option<f32>) {
        self.marks = self
            .marks
            .zip(by)
            .map(|((least, most), by)| (least + by, most + by));
    }

    pub fn update(
        &mut self,
        position: Vec2,
        left: f32,
        queue: Queue,
        settings: &Settings,
        delta: f32,
    ) -> Verdict {
        self.sidestep_time -= delta;
        self.stalled += delta;
        self.fruitless += delta;
        let (least, most) = self.marks.get_or_insert((left, left));
        let gain = (settings.speed * 0.05)
            .min(settings.acceleration() * 0.01)
            .min(left);
        *most = most.max(left);
        if *most - left >= gain {
            (*most, self.stalled) = (left, 0.0);
        }
        if *least - left >= gain {
            (*least, self.fruitless, self.suspicion) = (left, 0.0, 0.0);
            if position.distance(self.trouble_spot) > 8.0 * settings.radius {
                self.attempts = 0;
            }
            return Verdict::CarryOn;
        }
        match queue {
            Queue::Flowing => (self.suspicion, self.attempts) = (0.0, 0),
            Queue::None if self.stalled * 2.0 >= self.fruitless.min(0.5) => self.suspicion += delta,
            _ => self.suspicion += delta / PATIENCE,
        }

        let gives_up = settings.stuck_time > 0.0;
        let turn = match gives_up {
            true => (settings.stuck_time / f32::from(ATTEMPTS + 1)).max(0.25),
            false => 1.0,
        };
        if self.suspicion < turn {
            return Verdict::CarryOn;
        }
        if gives_up && self.attempts >= ATTEMPTS {
            return Verdict::Stuck;
        }
        self.attempts = self.attempts.wrapping_add(1);
        self.suspicion = 0.0;
        self.trouble_spot = position;
        // The second step must undo the first.
        let distance = settings.radius * if self.attempts == 1 { 3.0 } else { 6.0 };
        let run_up = settings.speed / settings.acceleration() / 2.0;
        self.sidestep_time = (distance / settings.speed + run_up).min(turn * 0.75);
        Verdict::Recover
    }

    /// The way to go instead of `wish`, while an attempt lasts.
    pub fn sidestep(&self, wish: Vec2) -> Option<Vec2> {
        let side = if self.attempts % 2 == 1 { 1.0 } else { -1.0 };
        (self.sidestep_time > 0.0).then(|| wish.normalize_or_zero().perp() * side)
    }

    pub fn is_recovering(&self) -> bool {
        self.attempts > 0 && self.suspicion > 0.0
    }
}

impl Agent {
    pub(super) fn watch_progress(
        &mut self,
        company: &Company,
        pull: Pull,
        left: f32,
        delta: f32,
    ) -> Pull {
        let radius = self.settings.radius;
        let Some(order) = &mut self.order else {
            return pull;
        };
        let progress = &mut order.progress;
        let (mut touching, mut queue) = (false, Queue::None);
        let mut flow = FLOW_MEMORY - progress.fruitless;
        if progress.fruitless > 0.0 {
            for (other, manner) in company.within(3.0 * radius) {
                touching = true;
                flow = flow.max(manner.flow - delta);
                if other.mask != 0 {
                    queue = if flow > 0.0 {
                        Queue::Flowing
                    } else {
                        Queue::Jammed
                    };
                }
            }
        }
        self.manner.flow = flow;
        // Braking out of an earlier order is no lack of progress.
        if self.momentum.dot(pull.wish) < 0.0
            && self.bent == Bent::No
            && progress.fruitless < HELD_UP
        {
            progress.rebase(None);
            return pull;
        }
        let verdict = progress.update(self.feet.xz(), left, queue, &self.settings, delta);
        if progress.stalled > HELD_UP && touching {
            self.state = State::Blocked;
        } else if progress.is_recovering() {
            self.state = State::Recovering;
        }
        let sidestep = progress.sidestep(pull.wish);
        match verdict {
            Verdict::Stuck => {
                self.finish(Outcome::Stuck);
                return Pull::REST;
            }
            Verdict::Recover => self.replan(),
            Verdict::CarryOn => {}
        }
        sidestep.map_or(pull, |way| Pull::along(way * self.settings.speed))
    }
}
