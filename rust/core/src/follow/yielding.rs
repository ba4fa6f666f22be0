//! Whether an agent gives way or claims it.

use glam::{Vec2, Vec3};

use super::motion::DesiredMove;
use super::right_of_way::{Claim, Neighbourhood, Rank, draw_lot};
use super::situation::Situation;

/// Seconds for which an agent goes on insisting after it was last held up.
const INSISTENCE: f32 = 1.5;
/// Seconds for which the order drawn in a jam holds.
const DRAW_INTERVAL: f32 = 1.5;

/// What kept an agent from the velocity it wanted in the last tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Deflection {
    #[default]
    None,
    ByWall,
    ByCrowd,
}

/// An agent that has somewhere to go.
#[derive(Clone, Copy)]
pub(super) struct Journey {
    pub goal: Option<Vec3>,
    pub way_left: f32,
    /// How much of the way need not be walked, because a chased target is caught by then.
    pub reach: f32,
    pub is_held_up: bool,
}

#[derive(Debug, Default)]
pub(super) struct Yielding {
    claim: Option<Claim>,
    /// Seconds for which it still insists on its way.
    insisting: f32,
    luck: i32,
    pub deflection: Deflection,
}

impl Yielding {
    pub fn claim(&self) -> Option<Claim> {
        self.claim
    }

    pub fn insists(&self) -> bool {
        self.insisting > 0.0
    }

    /// Whether it is clearing the way for another.
    pub fn gives_way(&self) -> bool {
        self.claim.is_some_and(|claim| claim.hops > 0)
    }

    pub fn drop_claim(&mut self) {
        self.claim = None;
    }

    /// For a steered body.
    pub fn claim_as_passer_by(&mut self, velocity: Vec2, index: usize) {
        self.claim = Claim::of_passer_by(velocity, index);
    }

    /// Whoever goes first may be wedged in, so a jam draws lots for another order.
    pub fn redraw(&mut self, is_jammed: bool, index: usize, tick_number: u64, delta: f32) {
        let ticks_a_draw = (DRAW_INTERVAL / delta) as u64 + 1;
        if tick_number.is_multiple_of(ticks_a_draw) {
            self.luck = if is_jammed {
                draw_lot(index, tick_number)
            } else {
                0
            };
        }
    }

    /// Makes way, or else claims the way and veers to pass. One with no `journey` rests.
    pub fn give_or_claim_way(
        &mut self,
        desired: DesiredMove,
        journey: Option<Journey>,
        body: Situation,
        near: &Neighbourhood,
        delta: f32,
    ) -> DesiredMove {
        let settings = body.settings;
        let rank = journey.map_or(Rank::RESTING, |journey| {
            Rank::new(settings.avoidance.priority, journey.way_left, near.index)
                .with_luck(self.luck)
        });
        // Along a wall, the way that a body will really go is what others must clear.
        let along_walls = |velocity| {
            body.footing
                .along_walls(body.position(), velocity, settings.radius)
        };
        if let Some(claim) = near.make_way(rank, desired.wish, settings.speed, along_walls) {
            self.claim = Some(claim);
            return DesiredMove::along(claim.velocity);
        }
        let Some(journey) = journey else {
            return DesiredMove::along(near.unstack(settings.speed));
        };
        let presses = journey.is_held_up || (self.insists() && near.is_given_way());
        self.insisting = if presses {
            INSISTENCE
        } else {
            self.insisting - delta
        };
        let insists = self.insists();
        let joins_group = |&goal: &Vec3| {
            self.deflection == Deflection::ByCrowd
                && journey.way_left <= near.groups.radius(goal, settings.radius)
        };
        self.claim = Some(Claim {
            velocity: if insists {
                along_walls(desired.wish)
            } else {
                desired.wish
            },
            rank,
            insists,
            hops: 0,
            goal: journey.goal.filter(joins_group),
        });
        let way_left = journey.way_left - journey.reach;
        let wish = near.veer(desired.wish, settings.avoidance.horizon, way_left, insists);
        DesiredMove { wish, ..desired }
    }
}
