//! Notices an agent that gets no nearer to its goal.

use glam::Vec2;

use crate::follow::ground_move::GroundMove;
use crate::follow::settings::Settings;

/// An agent that has got no nearer for this many seconds is held up.
pub(super) const HELD_UP: f32 = 0.25;

/// Tries at getting free: one step to each side.
const ATTEMPTS: u8 = 2;
/// A jam may clear by itself, so time in one counts this much less towards being stuck.
const PATIENCE: f32 = 10.0;
/// Ground is gained by the way that full speed covers in this many seconds.
const GAIN_TIME: f32 = 0.05;
/// Or, by a body that speeds up slowly, by its acceleration times this many seconds squared.
const GAIN_TIME_SQUARED: f32 = 0.01;
/// Attempts count afresh this far from the last, in radii.
const TROUBLE_RADIUS: f32 = 8.0;
/// Seconds for an attempt at the least, and for an agent that never gives up.
const SHORTEST_ATTEMPT: f32 = 0.25;
const ENDLESS_ATTEMPT: f32 = 1.0;
/// The first step aside, in radii.
const SIDESTEP: f32 = 3.0;
/// The most of an attempt's time that its step aside takes.
const SIDESTEP_SHARE: f32 = 0.75;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Verdict {
    CarryOn,
    /// A step aside has begun, and a new path may help.
    Recover,
    Stuck,
}

/// The other agents around one that gets nowhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Traffic {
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
    /// Seconds spent touching those who have settled around the same goal.
    pub beside_group: f32,
    /// As `fruitless`, but slow in a queue and reset by each attempt.
    suspicion: f32,
    attempts: u8,
    trouble_spot: Vec2,
    sidestep_time: f32,
    /// The way that takes the place of this attempt's step aside.
    way_back: Option<Vec2>,
}

impl Progress {
    /// The way left has changed by `by` through no walking; with `None`, by an unknown length.
    pub fn rebase(&mut self, by: Option<f32>) {
        self.marks = self
            .marks
            .zip(by)
            .map(|((least, most), by)| (least + by, most + by));
    }

    pub fn carry(&mut self, ground: &GroundMove, height: f32) {
        self.trouble_spot = ground.level_point(self.trouble_spot, height);
    }

    pub fn update(
        &mut self,
        position: Vec2,
        left: f32,
        traffic: Traffic,
        settings: &Settings,
        delta: f32,
    ) -> Verdict {
        self.sidestep_time -= delta;
        self.stalled += delta;
        self.fruitless += delta;
        let (least, most) = self.marks.get_or_insert((left, left));
        let gain = (settings.speed * GAIN_TIME)
            .min(settings.acceleration() * GAIN_TIME_SQUARED)
            .min(left);
        *most = most.max(left);
        if *most - left >= gain {
            (*most, self.stalled) = (left, 0.0);
        }
        if *least - left >= gain {
            (*least, self.fruitless, self.suspicion) = (left, 0.0, 0.0);
            if position.distance(self.trouble_spot) > TROUBLE_RADIUS * settings.radius {
                self.attempts = 0;
            }
            return Verdict::CarryOn;
        }
        match traffic {
            Traffic::Flowing => (self.suspicion, self.attempts) = (0.0, 0),
            Traffic::None if self.stalled * 2.0 >= self.fruitless.min(2.0 * HELD_UP) => {
                self.suspicion += delta
            }
            _ => self.suspicion += delta / PATIENCE,
        }

        let gives_up = settings.stuck_time > 0.0;
        let turn = match gives_up {
            true => (settings.stuck_time / f32::from(ATTEMPTS + 1)).max(SHORTEST_ATTEMPT),
            false => ENDLESS_ATTEMPT,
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
        let distance = settings.radius
            * if self.attempts == 1 {
                SIDESTEP
            } else {
                2.0 * SIDESTEP
            };
        let run_up = settings.speed / settings.acceleration() / 2.0;
        self.sidestep_time = (distance / settings.speed + run_up).min(turn * SIDESTEP_SHARE);
        Verdict::Recover
    }

    /// The way to go instead of `wish`, while an attempt lasts.
    pub fn sidestep(&self, wish: Vec2) -> Option<Vec2> {
        let side = if self.attempts % 2 == 1 { 1.0 } else { -1.0 };
        (self.sidestep_time > 0.0).then(|| {
            self.way_back
                .unwrap_or(wish.normalize_or_zero().perp() * side)
        })
    }

    /// For an attempt that has no room at its sides.
    pub fn back_out(&mut self, wish: Vec2) {
        self.way_back = Some(-wish.normalize_or_zero());
    }

    /// True once, at the end of such an attempt.
    pub fn has_backed_out(&mut self) -> bool {
        self.way_back
            .take_if(|_| self.sidestep_time <= 0.0)
            .is_some()
    }

    pub fn is_recovering(&self) -> bool {
        self.attempts > 0 && self.suspicion > 0.0
    }
}
