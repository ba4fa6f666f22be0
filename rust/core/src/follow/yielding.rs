//! Whether an agent gives way or claims it.

use glam::{Vec2, Vec3};

use super::ground_move::GroundMove;
use super::motion::DesiredMove;
use super::post::{Homing, Post};
use super::right_of_way::{
    CLAIMS, Claim, Neighbourhood, QUEUED_PRIORITY, RETURNING_PRIORITY, Rank, draw_lot, same_goal,
};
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
    /// The point that it shares with others who go there.
    pub goal: Option<Vec3>,
    pub is_chase: bool,
    /// It waits for its turn at a link.
    pub is_queued: bool,
    /// To its goal, or to where a chased target is caught.
    pub way_left: f32,
    pub is_held_up: bool,
}

#[derive(Debug, Default)]
pub(super) struct Yielding {
    claim: Option<Claim>,
    /// Seconds for which it still insists on its way.
    insisting: f32,
    luck: i32,
    pub deflection: Deflection,
    /// The goal of the last group that it joined, even if it has been pushed out of that.
    group: Option<Vec3>,
    /// Few agents have one.
    post: Option<Box<Post>>,
    /// While it walks back there.
    way_to_post: Option<f32>,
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

    pub fn is_displaced(&self) -> bool {
        self.post.as_ref().is_some_and(|post| !post.is_back())
    }

    pub fn way_to_post(&self) -> Option<f32> {
        self.way_to_post
    }

    /// The agent has been sent or put somewhere else.
    pub fn forget_post(&mut self) {
        (self.post, self.way_to_post) = (None, None);
    }

    pub fn carry(&mut self, ground: &GroundMove) {
        self.group = self.group.map(|goal| ground.point(goal));
        if let Some(claim) = &mut self.claim {
            claim.goal = claim.goal.map(|goal| ground.point(goal));
        }
        if let Some(post) = &mut self.post {
            post.carry(ground);
        }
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
        self.group = journey.map_or(self.group, |journey| journey.goal);
        let returning = |way_left| Rank::new(RETURNING_PRIORITY, way_left, near.index);
        let idle = self.way_to_post.take().map_or(Rank::RESTING, returning);
        let rank = journey.map_or(idle, |journey| {
            let priority = match journey.is_queued {
                true => QUEUED_PRIORITY,
                false => settings.avoidance.priority,
            };
            Rank::new(priority, journey.way_left, near.index).with_luck(self.luck)
        });
        // Along a wall, the way that a body will really go is what others must clear.
        let along_walls = |velocity| {
            body.footing
                .along_walls(body.position(), velocity, settings.radius)
        };
        if let Some(claim) = near.make_way(rank, desired.wish, settings.speed, along_walls) {
            self.claim = Some(claim);
            // A group that is still gathering has no places yet.
            if journey.is_some() || same_goal(claim.goal, self.group, settings.radius) {
                self.post = None;
            } else {
                (self
                    .post
                    .get_or_insert_with(|| Box::new(Post::at(body.feet()))))
                .note_step_aside(body, claim.claims_passed_on);
            }
            return DesiredMove::along(claim.velocity);
        }
        let Some(journey) = journey else {
            // One who waits at a chased target brakes as its order says.
            let unstacking = near.unstack(settings.speed);
            let rest = if unstacking == Vec2::ZERO {
                desired
            } else {
                DesiredMove::along(unstacking)
            };
            return self.return_to_post(body, near, delta).unwrap_or(rest);
        };
        // Somebody may be about to land where it waits.
        let unstacking = journey.is_queued.then(|| near.unstack(settings.speed));
        if let Some(way) = unstacking.filter(|&way| way != Vec2::ZERO) {
            return DesiredMove::along(along_walls(way));
        }
        let presses = journey.is_held_up || (self.insists() && near.is_given_way());
        self.insisting = if presses {
            INSISTENCE
        } else {
            self.insisting - delta
        };
        let insists = self.insists();
        let joins_group = |goal: Vec3| {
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
            goal: journey.goal,
            spares_group: journey.is_chase || journey.goal.is_some_and(joins_group),
            spares_target: journey.is_chase,
            chase_range: settings.chase_range,
            claims_passed_on: CLAIMS,
        });
        let wish = near.veer(
            desired.wish,
            settings.avoidance.horizon,
            journey.way_left,
            insists,
        );
        DesiredMove { wish, ..desired }
    }

    fn return_to_post(
        &mut self,
        body: Situation,
        near: &Neighbourhood,
        delta: f32,
    ) -> Option<DesiredMove> {
        let claims_left = self.post.as_ref()?.claims_left();
        match self.post.as_mut()?.head_back(body, near, delta) {
            Homing::Waits => None,
            Homing::Over => self.post.take().and(None),
            Homing::Walks {
                desired,
                way_left,
                is_held_up,
            } => {
                self.way_to_post = Some(way_left);
                self.insisting = if is_held_up && claims_left > 0 {
                    INSISTENCE
                } else {
                    self.insisting - delta
                };
                // It troubles nobody until it has to, or neighbours would displace each other in turn.
                self.claim = self.insists().then(|| Claim {
                    velocity: desired.wish,
                    rank: Rank::new(RETURNING_PRIORITY, way_left, near.index),
                    insists: true,
                    hops: 0,
                    goal: None,
                    spares_group: false,
                    spares_target: false,
                    chase_range: 0.0,
                    claims_passed_on: claims_left.saturating_sub(1),
                });
                let wish = near.veer(
                    desired.wish,
                    body.settings.avoidance.horizon,
                    way_left,
                    self.insists(),
                );
                Some(DesiredMove { wish, ..desired })
            }
        }
    }
}
