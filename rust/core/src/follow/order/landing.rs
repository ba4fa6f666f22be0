//! Watches the far end of a link for bodies that stand where the agent will arrive.

use glam::{Quat, Vec3};

use crate::avoid::Disc;
use crate::follow::crossing::LOOK_AROUND;
use crate::follow::right_of_way::Neighbourhood;
use crate::follow::situation::Situation;

/// A body is leaving when it goes at this share of the agent's speed.
const LEAVING: f32 = 0.2;
/// Seconds that a walker gets for that.
const SETTING_OFF: f32 = 0.4;
/// Seconds after which the agent lands beside one who does not make room, and then on it.
const SIDESTEP_AFTER: f32 = 1.5;
const PATIENCE: f32 = 5.0;
/// Beside a body: the turns from straight on that are tried, in radians, and the gap in radii.
const BESIDE: [f32; 5] = [1.57, -1.57, 0.8, -0.8, 0.0];
const GAP: f32 = 0.1;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Occupant {
    #[default]
    Nobody,
    Leaving,
    Standing,
}

#[derive(Debug, Default)]
pub(super) struct Landing {
    pub occupant: Occupant,
    /// Seconds for which there has been one.
    taken_for: f32,
}

impl Landing {
    pub fn is_free(&self) -> bool {
        self.occupant == Occupant::Nobody || self.taken_for > PATIENCE
    }

    /// Returns a better place than `exit`, if the one who stands there will not move.
    pub fn review(
        &mut self,
        [entry, exit]: [Vec3; 2],
        body: Situation,
        near: &Neighbourhood,
        delta: f32,
    ) -> Option<Vec3> {
        let Some(other) = occupant_of(exit, body, near) else {
            *self = Self::default();
            return None;
        };
        self.taken_for += delta;
        let stands = other.velocity.length() < LEAVING * body.settings.speed;
        // One who has just landed may take a moment to set off.
        self.occupant =
            match stands && (other.priority.is_infinite() || self.taken_for > SETTING_OFF) {
                true => Occupant::Standing,
                false => Occupant::Leaving,
            };
        let is_firm = other.mask == 0 && stands;
        (is_firm || self.taken_for > SIDESTEP_AFTER).then_some(())?;
        let onward = (exit - entry).with_y(0.0).normalize_or(Vec3::X);
        let distance = other.radius + body.settings.radius * (1.0 + GAP);
        let places = BESIDE.map(|turn| {
            other.feet.with_y(exit.y) + Quat::from_rotation_y(turn) * onward * distance
        });
        let is_free = |&place: &Vec3| {
            body.footing.has_room_between(exit, place, body.settings)
                && occupant_of(place, body, near).is_none()
        };
        let place = places.into_iter().find(is_free)?;
        Some(body.footing.furthest_between(exit, place))
    }
}

/// Those on the link itself are left to the queue.
pub(super) fn occupant_of(point: Vec3, body: Situation, near: &Neighbourhood) -> Option<Disc> {
    let (me, mut found) = (body.disc_at(point), None);
    near.each_met_by(&me, LOOK_AROUND * me.radius, |other, broadcast| {
        if !broadcast.is_on_link && me.gap_to(other) < 0.0 {
            found = Some(*other);
        }
    });
    found
}
