//! The rules that ORCA lacks: passing on the right, and making way.
//!
//! ORCA alone stalls where two cannot pass. So an agent that is held up claims the way ahead, and
//! those of lower rank clear it. They pass the claim on to whoever stands behind them, which lets
//! a whole file back out of a doorway.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::deck::Deck;
use super::groups::GoalGroups;
use crate::avoid::{Disc, DiscIndex, Neighbours, time_to_contact};

/// How many bodies deep a claim reaches.
const MAX_HOPS: u8 = 24;
/// Below that of any walker, and above that of those who rest.
const PASSER_BY_PRIORITY: f32 = -1.0;
/// Of one who waits for a link, and lets by all who come off it.
pub(super) const QUEUED_PRIORITY: f32 = -1.5;
/// Of one who goes back to its place: below that, and above that of those who rest.
pub(super) const RETURNING_PRIORITY: f32 = -2.0;
/// One whom a walker has moved claims its way back this often. Whoever it moves in turn gets one
/// claim fewer, or those in a tight place would displace each other for ever.
pub(super) const CLAIMS: u8 = 6;
/// Seconds before a walker comes at which one who rests starts to make way.
const WARNING_TIME: f32 = 0.3;
/// A claim binds those within this gap, in radii.
const CLAIM_GAP: f32 = 0.75;
/// A body this near to the middle of a claimed way counts as in it, as a share of both radii.
const TIE: f32 = 0.05;
/// A way leads clear of a claimant when the cosine of its angle to straight away is above this.
const LEADS_CLEAR: f32 = 0.3;
/// One who makes way gains at least this share of its speed on the claimant, or backs straight off.
const LEAST_RETREAT: f32 = 0.1;
/// A body that goes the same way at this share of the speed is followed, and not passed.
const FOLLOWING: f32 = 0.2;
/// A walker is slowed when it makes less than this share of the speed that it wants.
const SLOWED: f32 = 0.5;
/// A jam is large when this many bodies press on within `JAM_RANGE` radii.
const LARGE_JAM: usize = 24;
const JAM_RANGE: f32 = 12.0;
/// Two go the same way when the cosine of the angle between them is above this.
const SAME_WAY: f32 = 0.3;
/// A body this far to the right is passed on the left, as a share of both radii.
const PASS_LEFT: f32 = 0.4;
/// The tangent of the widest angle at which an agent veers.
const SHARPEST_VEER: f32 = 0.6;
/// Bodies this deep in each other stand in a heap, in radii.
pub(super) const OVERLAP: f32 = 0.1;
/// The share of its speed at which an agent leaves a heap.
const UNSTACK_SPEED: f32 = 0.5;
/// Goals this near to each other are the same, in radii.
const SAME_GOAL: f32 = 2.0;

/// Who goes first: the higher priority, then whoever is nearer to their goal. That order holds
/// while one advances and the other retreats, so they never take turns pushing.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(super) struct Rank {
    priority: f32,
    /// Zero, except in a jam that this order has failed to clear.
    luck: i32,
    nearness: f32,
    seniority: i32,
}

impl Rank {
    pub const RESTING: Self = Self::new(f32::MIN, f32::MAX, 0);

    pub const fn new(priority: f32, way_left: f32, index: usize) -> Self {
        Self {
            priority,
            luck: 0,
            nearness: -way_left,
            seniority: -(index as i32),
        }
    }

    pub fn with_luck(self, luck: i32) -> Self {
        Self { luck, ..self }
    }
}

/// A number that differs unpredictably between agents and draws, and is the same on every run.
pub(super) fn draw_lot(index: usize, draw: u64) -> i32 {
    let mixed = (index as u64 ^ draw << 32).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    ((mixed ^ mixed >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as i32
}

/// A body's wish for the way ahead of it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Claim {
    pub velocity: Vec2,
    pub rank: Rank,
    /// Walkers make way too, and not only those who rest.
    pub insists: bool,
    pub hops: u8,
    /// Where the claimant is going.
    pub goal: Option<Vec3>,
    /// Whoever has settled around that goal may stay.
    pub spares_group: bool,
    /// So may whoever stands on it: the body that is chased.
    pub spares_target: bool,
    /// The claimant's own.
    pub chase_range: f32,
    /// To whoever leaves its place for this claim. See [`CLAIMS`].
    pub claims_passed_on: u8,
}

/// What a body showed its neighbours at the end of the last tick.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Broadcast {
    pub claim: Option<Claim>,
    /// The goal that it rests at or around.
    pub settled: Option<Vec3>,
    /// It came to rest without getting there, or into a group that has.
    pub fell_short: bool,
    /// The place that it has chosen beside a chased target.
    pub place: Option<Vec2>,
    /// Zero unless it chases, or rests where a chase has ended.
    pub chase_range: f32,
    /// It has stepped aside, and means to go back.
    pub is_displaced: bool,
    /// Above zero while it, or anyone in a queue with it, has lately got nearer to their goal.
    pub flow: f32,
    pub has_order: bool,
    pub is_on_link: bool,
    pub is_jumping: bool,
    /// A deck has set off under it, and it has no place there.
    pub is_swept_along: bool,
    /// It is no body, but the place where one is about to come off a link.
    pub is_landing_spot: bool,
}

impl Broadcast {
    /// Whether one of `radius` and `chase_range` that goes to `goal` should queue behind this body.
    /// An archer stops where a swordsman must go on.
    pub fn is_in_group(&self, goal: Option<Vec3>, chase_range: f32, radius: f32) -> bool {
        same_goal(self.settled, goal, radius) && self.chase_range <= chase_range + radius
    }
}

impl Claim {
    /// For a body that makes way for nobody. Only those who rest make way for it.
    pub fn of_passer_by(velocity: Vec2, index: usize) -> Option<Self> {
        (velocity != Vec2::ZERO).then_some(Self {
            velocity,
            rank: Rank::new(PASSER_BY_PRIORITY, f32::MAX, index),
            insists: false,
            hops: 0,
            goal: None,
            spares_group: false,
            spares_target: false,
            chase_range: 0.0,
            claims_passed_on: CLAIMS,
        })
    }
}

/// One agent's view of those around it.
pub(super) struct Neighbourhood<'a> {
    pub index: usize,
    pub discs: &'a [Disc],
    pub broadcasts: &'a [Broadcast],
    pub neighbours: Neighbours,
    pub groups: &'a GoalGroups,
    pub all: &'a DiscIndex,
    pub decks: &'a [Deck],
    /// The one among `neighbours` that it chases.
    pub quarry: Option<usize>,
}

impl Neighbourhood<'_> {
    pub fn me(&self) -> &Disc {
        &self.discs[self.index]
    }

    pub fn others(&self) -> impl Iterator<Item = (usize, &Disc)> {
        self.neighbours
            .iter()
            .map(|other| (other, &self.discs[other]))
    }

    /// Visits every body that this agent avoids within `range` of `centre`, neighbour or not.
    pub fn each_within(&self, centre: Vec2, range: f32, mut visit: impl FnMut(&Disc, &Broadcast)) {
        self.all.each_within(self.discs, centre, range, |index| {
            if index != self.index && self.me().avoids(&self.discs[index]) {
                visit(&self.discs[index], &self.broadcasts[index]);
            }
        });
    }

    /// Visits every body within `range` that this agent would avoid if it were `there`.
    pub fn each_met_by(&self, there: &Disc, range: f32, mut visit: impl FnMut(&Disc, &Broadcast)) {
        self.all
            .each_within(self.discs, there.centre(), range, |index| {
                let (other, broadcast) = (&self.discs[index], &self.broadcasts[index]);
                if index != self.index && !broadcast.is_landing_spot && there.avoids(other) {
                    visit(other, broadcast);
                }
            });
    }

    pub fn deck(&self, tag: u64) -> Option<&Deck> {
        self.decks.iter().find(|deck| deck.tag == tag)
    }

    /// Those whose rim is within `gap` of this agent's.
    pub fn within(&self, gap: f32) -> impl Iterator<Item = (&Disc, &Broadcast)> {
        let me = self.me();
        self.others()
            .filter(move |(_, other)| {
                let reach = me.radius + other.radius + gap;
                me.centre().distance_squared(other.centre()) < reach * reach
            })
            .map(|(index, other)| (other, &self.broadcasts[index]))
    }

    /// The way out when this agent and `other` stand on one spot; each gets the other's opposite.
    pub fn apart_from(&self, other: usize) -> Vec2 {
        const GOLDEN_ANGLE: f32 = 2.399_963;
        let direction = Vec2::from_angle((self.index + other) as f32 * GOLDEN_ANGLE);
        direction * if self.index < other { 1.0 } else { -1.0 }
    }

    /// The claim that this agent must clear the way for, turned into its own move.
    pub fn make_way(
        &self,
        rank: Rank,
        wish: Vec2,
        speed: f32,
        along_walls: impl Fn(Vec2) -> Vec2,
    ) -> Option<Claim> {
        let me = self.me();
        let settled = self.broadcasts[self.index].settled;
        let mut strongest: Option<Claim> = None;
        for (index, other) in self.others() {
            let Some(claim) = self.broadcasts[index].claim else {
                continue;
            };
            let binds = claim.insists || rank.priority < claim.rank.priority;
            let outranks = claim.rank > strongest.map_or(rank, |held| held.rank);
            if !binds || !outranks || claim.rank.seniority == -(self.index as i32) {
                continue;
            }
            let is_target = || {
                claim
                    .goal
                    .is_some_and(|goal| goal.xz().distance(me.centre()) < me.radius)
            };
            let is_spared = claim.spares_group
                && self.broadcasts[self.index].is_in_group(
                    claim.goal,
                    claim.chase_range,
                    me.radius,
                )
                || claim.spares_target && is_target();
            // A walker who gets on well will find its own way past one who rests.
            let gets_on = || {
                claim.hops == 0
                    && !claim.insists
                    && other.mask != 0
                    && !is_slowed(other, claim.velocity)
            };
            let is_spared = is_spared
                || rank.priority <= RETURNING_PRIORITY
                    && gets_on()
                    && !same_goal(claim.goal, settled, me.radius);
            if claim.hops >= MAX_HOPS || is_spared {
                continue;
            }
            let (direction, pace) = claim.velocity.normalize_and_length();
            let offset = me.centre() - other.centre();
            let (ahead, aside) = (offset.dot(direction), direction.perp_dot(offset));
            let reach = me.radius + other.radius;
            let warning = match rank == Rank::RESTING && claim.hops == 0 {
                true => pace * WARNING_TIME,
                false => 0.0,
            };
            let past_their_goal = claim.hops == 0 && ahead > reach - claim.rank.nearness;
            if pace == 0.0
                || ahead <= 0.0
                || aside.abs() > reach
                || past_their_goal
                || offset.length() > reach + me.radius * CLAIM_GAP + warning
            {
                continue;
            }
            // The claimant keeps right, so a tie goes to its left.
            let side = if aside > reach * TIE { 1.0 } else { -1.0 };
            let away = offset.normalize_or_zero();
            let speed = speed.min(pace);
            // One who rests goes no further along than it must, or a file of walkers would carry it off.
            // A group that is still gathering moves up, to make room behind.
            let onward = if rank.priority <= RETURNING_PRIORITY
                && !same_goal(claim.goal, settled, me.radius)
            {
                away
            } else {
                direction + away
            };
            let step = (direction.perp() * side + onward).normalize();
            // One whose own way leads clear takes it, so those going the same way form a file.
            let leads_clear = wish.dot(away) > LEADS_CLEAR * wish.length();
            let mut way = along_walls(if leads_clear { wish } else { step * speed });
            if way.dot(away) < LEAST_RETREAT * speed {
                way = along_walls(away * speed);
            }
            strongest = Some(Claim {
                velocity: way,
                hops: claim.hops + 1,
                ..claim
            });
        }
        strongest
    }

    /// Whether a walker is backing off for this agent, which should then press on.
    pub fn is_given_way(&self) -> bool {
        self.others().any(|(other, disc)| {
            let is_mine = |claim: Claim| claim.rank.seniority == -(self.index as i32);
            disc.priority.is_finite() && self.broadcasts[other].claim.is_some_and(is_mine)
        })
    }

    /// Turns `wish` off the first body that it would hit within `horizon` and `way_left`.
    pub fn veer(&self, wish: Vec2, horizon: f32, way_left: f32, insists: bool) -> Vec2 {
        let me = self.me();
        let mut soonest = horizon.min(way_left / wish.length());
        let mut turn = 0.0;
        for (_, other) in self
            .others()
            .filter(|&(index, _)| Some(index) != self.quarry)
        {
            let (offset, closing) = (other.centre() - me.centre(), wish - other.velocity);
            let reach = me.radius + other.radius;
            let Some(time) = time_to_contact(offset, closing, reach).filter(|&t| t < soonest)
            else {
                continue;
            };
            let follows = other.velocity.dot(wish) > FOLLOWING * wish.length_squared();
            if follows || (insists && other.mask != 0) || me.share_with(other) == 0.0 {
                continue;
            }
            soonest = time;
            let to_the_right = closing.normalize().perp_dot(offset) / reach;
            let side = if to_the_right > PASS_LEFT { -1.0 } else { 1.0 };
            turn = side * (1.0 + side * to_the_right).min(SHARPEST_VEER) * (1.0 - time / horizon);
        }
        match turn == 0.0 {
            true => wish,
            false => wish.rotate(Vec2::new(1.0, turn).normalize()),
        }
    }

    /// Whether this agent is in a queue with `other` behind it, who alone has to mind the gap.
    pub fn is_followed_by(&self, other: usize, wish: Vec2) -> bool {
        let (me, disc) = (self.me(), &self.discs[other]);
        let claim = self.broadcasts[other]
            .claim
            .filter(|_| disc.priority.is_finite() && me.share_with(disc) < 1.0);
        is_slowed(me, wish)
            && claim.is_some_and(|claim| {
                let [own, theirs] = [wish, claim.velocity].map(Vec2::normalize_or_zero);
                own.dot(theirs) > SAME_WAY && (disc.centre() - me.centre()).dot(own + theirs) < 0.0
            })
    }

    pub fn is_in_large_jam(&self) -> bool {
        let (me, mut pressing) = (self.me(), 0);
        self.each_within(me.centre(), JAM_RANGE * me.radius, |_, broadcast| {
            pressing += usize::from(broadcast.claim.is_some_and(|claim| claim.insists));
        });
        pressing >= LARGE_JAM
    }

    /// A gentle move out of any overlap, for an agent that rests.
    pub fn unstack(&self, speed: f32) -> Vec2 {
        let me = self.me();
        let mut push = Vec2::ZERO;
        for (index, other) in self.others() {
            let depth = -me.gap_to(other) / me.radius;
            if depth > OVERLAP {
                let away = (me.centre() - other.centre()).try_normalize();
                push += away.unwrap_or_else(|| self.apart_from(index)) * depth;
            }
        }
        push.clamp_length_max(1.0) * speed * UNSTACK_SPEED
    }
}

pub(super) fn same_goal(a: Option<Vec3>, b: Option<Vec3>, radius: f32) -> bool {
    a.zip(b)
        .is_some_and(|(a, b)| a.distance_squared(b) < (SAME_GOAL * radius).powi(2))
}

fn is_slowed(body: &Disc, wish: Vec2) -> bool {
    body.velocity.dot(wish) < SLOWED * wish.length_squared()
}
