//! What a detour may do, and what it costs: how far it strays from the stick.

use glam::Vec2;

use super::detour::Detour;
use super::outline::Outline;

/// How far from a wall a detour runs, in radii.
pub(super) const CLEARANCE: f32 = 1.25;
/// The room that a detour keeps between its turns where it can, in radii.
pub(super) const COMFORT: f32 = 1.15;
/// Sweeps use this share of the room that is needed, so that an exact fit is a fit.
pub(super) const FIT: f32 = 0.96;
/// The cosine of 50°. A body that meets a wall at less than this slides on well enough by itself.
const GLANCING: f32 = 0.64;
/// How much further than a new detour the present one may stray.
const LOYALTY: f32 = 1.25;

// Costs, in radii.
const TURN_COST: f32 = 0.1;
const SLIDE_COST: f32 = 1.5;
const RETREAT_COST: f32 = 2.0;
const DEAD_END_COST: f32 = 3.0;
pub(super) const SQUEEZE_COST: f32 = 2.0;
/// For leaving the present detour.
pub(super) const SWITCH_COST: f32 = 2.0;
/// For reversing a sideways move at full speed.
const REVERSAL_COST: f32 = 8.0;

/// A blocked way, and the limits on getting past.
#[derive(Clone, Copy)]
pub(super) struct Problem<'a> {
    pub outline: &'a Outline,
    pub start: Vec2,
    /// The distance from `start` to the nearest wall, up to the room for comfort.
    pub room: f32,
    pub aim: Vec2,
    /// The detour must get this far along `aim`.
    pub depth: f32,
    /// The way must be open for at least this far after the last turn.
    pub run_out: f32,
    pub radius: f32,
    /// Half the width of the narrowest gap worth trying.
    pub tightest: f32,
    pub max_sideways: f32,
    /// The widest angle from `aim`, as its cosine and sine.
    pub widest: Vec2,
    /// The sine of the body's present angle from the stick.
    pub veer: f32,
    /// The two ways that the edges of cells run. True walls run any way.
    pub wall_axes: Option<[Vec2; 2]>,
}

/// A place where a detour may turn, and the best way to it so far.
#[derive(Clone, Copy, Debug)]
pub(super) struct Turn {
    pub at: Vec2,
    /// The room that legs to and from here need.
    pub room: f32,
    pub in_gap: bool,
    pub settled: bool,
    pub way: Way,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Way {
    pub cost: f32,
    pub sideways: f32,
    pub squeezes: bool,
    pub parent: usize,
}

impl Problem<'_> {
    pub fn aside(&self, point: Vec2) -> f32 {
        self.aim.perp_dot(point - self.start)
    }

    pub fn ahead(&self, point: Vec2) -> f32 {
        self.aim.dot(point - self.start)
    }

    pub fn is_near(&self, point: Vec2, margin: f32) -> bool {
        let backward = self.radius + self.max_sideways * (-self.widest.x).max(0.0);
        self.aside(point).abs() <= self.max_sideways + margin
            && (-backward - margin..=self.depth + self.radius + margin).contains(&self.ahead(point))
    }

    /// `way` with one more leg, if that is within the limits.
    pub fn extend(&self, way: Way, leg: Vec2, max_sideways: f32) -> Option<Way> {
        let (ahead, aside) = (self.aim.dot(leg), self.aim.perp_dot(leg).abs());
        // How far the leg ends behind the widest angle allowed. The body is held to that angle,
        // and sliding along the wall makes up a little.
        let overshoot = aside * self.widest.x - ahead * self.widest.y;
        let sideways = way.sideways + aside + (-ahead).max(0.0);
        let retreat = if ahead < -aside { RETREAT_COST } else { 0.0 };
        (sideways <= max_sideways && overshoot <= self.radius * 0.75).then(|| Way {
            cost: way.cost + aside + leg.length() - ahead + (TURN_COST + retreat) * self.radius,
            sideways,
            ..way
        })
    }

    /// The cost of setting out for `first`, if the present detour's `side` or the body's present
    /// course is the other way.
    pub fn fickleness(&self, first: Vec2, side: f32) -> f32 {
        let aside = self.aside(first);
        let switch = if side * aside < 0.0 {
            SWITCH_COST * self.radius
        } else {
            0.0
        };
        let reversal = (-self.veer * aside.signum()).max(0.0);
        switch + reversal * (REVERSAL_COST * self.radius).min(aside.abs() * 4.0)
    }

    /// The way to `last` continued with no more help: along the stick, then along any wall that it
    /// glances. Also returns the direction in which to leave.
    pub fn leave(&self, last: &Turn, max_sideways: f32) -> Option<(Way, Vec2)> {
        let (at, way, radius) = (last.at, last.way, last.room.max(self.radius) * FIT);
        // Getting through a gap is progress, whatever stands behind it.
        let run = (self.depth - self.ahead(at)).max(if last.in_gap { 0.0 } else { self.run_out });
        let free = self.outline.sweep(at, self.aim, run, radius);
        if free >= run {
            return Some((way, self.aim));
        }
        let contact = at + self.aim * free;
        let tangent = || self.outline.clearance(contact, 2.0 * radius).1.perp();
        let axes = self.wall_axes.unwrap_or_else(|| [tangent(), Vec2::ZERO]);
        axes.into_iter().find_map(|axis| {
            let along = axis * axis.dot(self.aim).signum();
            let length = (run - free).max(self.run_out) / along.dot(self.aim);
            let slides = along.dot(self.aim) > GLANCING
                && self.outline.is_clear(contact, along, length, radius * FIT);
            let mut way = self
                .extend(way, along * length, max_sideways)
                .filter(|_| slides)?;
            way.cost += SLIDE_COST * self.radius;
            Some((way, if free < self.run_out { along } else { self.aim }))
        })
    }

    /// What is left of `detour` costs, if it still works.
    pub fn appraise(&self, mut detour: Detour) -> Option<(f32, Detour)> {
        let max_sideways = self.max_sideways * LOYALTY;
        let (mut at, mut way) = (self.start, Way::default());
        for &turn in &detour.turns {
            way = self.extend(way, turn - at, max_sideways)?;
            // The grid may have changed. The body cuts corners a little, so this asks for less room.
            let (direction, length) = (turn - at).normalize_and_length();
            if !self.outline.is_clear(
                at,
                direction,
                length,
                self.tightest.min(self.radius * 0.5) * FIT,
            ) {
                return None;
            }
            at = turn;
        }
        let last = Turn {
            at,
            way,
            room: self.radius,
            in_gap: detour.ends_in_gap,
            settled: true,
        };
        if let Some((way, exit)) = self.leave(&last, max_sideways) {
            detour.exit = exit;
            return Some((way.cost, detour));
        }
        // The aim has wandered on to something further off. That is no reason to turn back.
        let leads_on = self
            .outline
            .is_clear(at, detour.exit, self.run_out, self.radius * FIT);
        leads_on.then_some((way.cost + DEAD_END_COST * self.radius, detour))
    }
}
