//! The place that a resting agent has left to make way, and its walk back.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::acceleration::braking_speed;
use super::ground_move::GroundMove;
use super::motion::DesiredMove;
use super::right_of_way::Neighbourhood;
use super::situation::Situation;
use super::standing::StandingBody;
use crate::avoid::Disc;

/// Seconds for which nobody must have needed the way.
const CALM: f32 = 0.5;
/// It waits while a walker is within this gap, in radii.
const WALKER_GAP: f32 = 1.5;
/// Seconds without getting nearer after which it is held up, and after which it stays where it is.
const HELD_UP: f32 = 0.25;
const PATIENCE: f32 = 3.0;
/// It is back within this distance, and near enough within the second if it is held up, in radii.
const BACK: f32 = 0.05;
const NEAR_ENOUGH: f32 = 0.5;
/// Another has taken the place when the two would overlap by this share.
const TAKEN: f32 = 0.15;
/// One who is driven round more corners than this stays where it ends up.
const MOST_CORNERS: usize = 8;

#[derive(Debug)]
pub(super) struct Post {
    /// The place, and then the corners that the agent has gone round since.
    trail: Vec<Vec3>,
    last_feet: Vec3,
    calm_for: f32,
    /// The least way left to the last point of the trail, and the seconds since it was.
    nearest: f32,
    fruitless: f32,
    /// The place is still kept, so that many small steps aside do not add up.
    is_back: bool,
    claims_left: u8,
}

pub(super) enum Homing {
    Waits,
    Walks {
        desired: DesiredMove,
        way_left: f32,
        is_held_up: bool,
    },
    Over,
}

impl Post {
    pub fn at(feet: Vec3) -> Self {
        Self {
            trail: vec![feet],
            last_feet: feet,
            calm_for: 0.0,
            nearest: f32::MAX,
            fruitless: 0.0,
            is_back: false,
            claims_left: 0,
        }
    }

    pub fn carry(&mut self, ground: &GroundMove) {
        for point in self.trail.iter_mut().chain([&mut self.last_feet]) {
            *point = ground.point(*point);
        }
    }

    pub fn is_back(&self) -> bool {
        self.is_back
    }

    /// While it has any, others must make way when it is held up.
    pub fn claims_left(&self) -> u8 {
        self.claims_left
    }

    /// For each tick in which the agent makes way for one who passes on `claims`.
    pub fn note_step_aside(&mut self, body: Situation, claims: u8) {
        // Something else has moved it since.
        if std::mem::take(&mut self.is_back)
            && self.trail[0].distance(body.feet()) > body.settings.radius
        {
            *self = Self::at(body.feet());
        }
        if self.trail.len() <= MOST_CORNERS
            && self.trail.last().is_some_and(|&last| !body.sees(last))
        {
            self.trail.push(self.last_feet);
        }
        let spent = u8::from(self.calm_for >= CALM);
        self.claims_left = self.claims_left.saturating_sub(spent).max(claims);
        (self.last_feet, self.calm_for, self.nearest) = (body.feet(), 0.0, f32::MAX);
    }

    pub fn head_back(&mut self, body: Situation, near: &Neighbourhood, delta: f32) -> Homing {
        let (settings, radius) = (body.settings, body.settings.radius);
        let is_walker = |other: &Disc| other.priority.is_finite() && other.velocity != Vec2::ZERO;
        if self.is_back {
            return Homing::Waits;
        }
        if self.calm_for < CALM {
            let is_calm = !near
                .within(WALKER_GAP * radius)
                .any(|(other, _)| is_walker(other));
            self.calm_for = if is_calm { self.calm_for + delta } else { 0.0 };
            return Homing::Waits;
        }
        let Some(&next) = self
            .trail
            .last()
            .filter(|_| self.trail.len() <= MOST_CORNERS)
        else {
            return Homing::Over;
        };
        let (direction, way_left) = (next.xz() - body.position()).normalize_and_length();
        self.fruitless += delta;
        if way_left < self.nearest - BACK * radius {
            (self.nearest, self.fruitless) = (way_left, 0.0);
        }
        let is_held_up = self.fruitless > HELD_UP;
        let is_last = self.trail.len() == 1;
        if way_left
            <= radius
                * if is_held_up || !is_last {
                    NEAR_ENOUGH
                } else {
                    BACK
                }
        {
            self.is_back = is_last;
            self.trail
                .truncate(self.trail.len() - usize::from(!is_last));
            self.nearest = f32::MAX;
            return Homing::Waits;
        }
        let is_taken = near.others().any(|(index, other)| {
            let broadcast = &near.broadcasts[index];
            let stays = StandingBody::of(other, broadcast).is_some() && !broadcast.is_displaced;
            stays && other.centre().distance(next.xz()) < (other.radius + radius) * (1.0 - TAKEN)
        });
        if is_last && is_taken || self.fruitless > PATIENCE || !body.is_level_with(next.y) {
            return Homing::Over;
        }
        let speed =
            braking_speed(way_left, 0.0, settings.acceleration(), delta).min(settings.speed);
        let desired = DesiredMove {
            max_speed: way_left / delta,
            ..DesiredMove::along(direction * speed)
        };
        Homing::Walks {
            desired,
            way_left,
            is_held_up,
        }
    }
}
