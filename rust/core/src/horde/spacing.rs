//! How neighbours slow a member, and move it off when they overlap it.

use glam::Vec2;

use super::index::{Buckets, Neighbour, Stance};
use super::member::{Activity, Member};
use super::roster::MemberId;

/// In radii: the gap within which a member starts to slow for another.
pub(super) const BRAKING_GAP: f32 = 0.8;
/// In radii: how far the first in a queue may press into those behind it. More, the longer it is held.
const PRECEDENCE: f32 = 0.25;
/// In radii: an overlap that is left alone, so that a pack comes to rest.
const TOLERANCE: f32 = 0.04;
/// Shares of an overlap that are undone in a second: of one that mostly ends by itself and must not
/// show; more for each radius of its depth; and of one in a heap.
const GENTLE: f32 = 4.0;
const BY_DEPTH: f32 = 8.0;
const BRISK: f32 = 12.0;
/// Seconds that strangers hold it up before it starts to squeeze past, and before it fully does.
pub(super) const PATIENCE: [f32; 2] = [1.0, 2.0];
const MOST_CONTACTS: usize = 12;
const MOST_FOLLOWERS: usize = 6;
/// In a heap, only about this many of each bucket are looked at.
const MOST_IN_BUCKET: usize = 10;

#[derive(Clone, Copy, Default)]
struct Contact {
    /// Of unit length, to the neighbour.
    towards: Vec2,
    /// How far the member may go that way in this tick.
    room: f32,
}

/// What is in a member's way.
#[derive(Clone, Copy, Default)]
pub(super) struct Hindrance {
    /// Anybody who need not give way to it.
    pub is_blocked: bool,
    /// A member of another group.
    pub by_stranger: bool,
    /// One of those who stands.
    pub by_bystander: bool,
    /// A fellow who stands, or a body on its goal.
    pub by_pack: bool,
    /// A fellow ahead who still walks.
    pub by_walker: bool,
    /// A stranger or a body that it should walk round.
    pub is_to_be_passed: bool,
    /// The sum of the sides on which the fellows ahead are passing something.
    pub fellows_side: i32,
}

/// All that one member finds around it.
#[derive(Default)]
pub(super) struct Spacing {
    contacts: [Contact; MOST_CONTACTS],
    count: usize,
    /// The fellows behind it: the direction to each, and the gap.
    followers: [(Vec2, f32); MOST_FOLLOWERS],
    follower_count: usize,
    pub hindrance: Hindrance,
    /// The velocity that undoes its overlaps with members.
    pub push: Vec2,
    /// The move that takes it out of bodies.
    pub shove: Vec2,
    /// The share of a gap that it may close in this tick.
    closing: f32,
    braking_gap: f32,
    /// How much higher or lower a neighbour has to be, to be on another storey.
    storey: f32,
    /// Tells the member's horde from others on the grid.
    horde: u8,
}

impl Spacing {
    pub fn new(horde: u8) -> Self {
        Self {
            horde,
            ..Self::default()
        }
    }

    /// Starts on a member that walks `stride` in this tick.
    #[inline]
    pub fn reset(&mut self, member: &Member, stride: f32, storey: f32) {
        self.braking_gap = BRAKING_GAP * member.radius;
        (self.closing, self.storey) = ((stride / self.braking_gap).min(1.0), storey);
        (
            self.count,
            self.follower_count,
            self.hindrance,
            self.push,
            self.shove,
        ) = Default::default();
    }

    /// Calls `meet` with each of `buckets` in range, the direction there and the gap. `turn` varies
    /// who is looked at in a heap, and `is_own` says that the member itself may be among them.
    #[inline(always)]
    pub fn look(
        &mut self,
        member: &Member,
        buckets: &Buckets,
        (turn, is_own): (usize, bool),
        mut meet: impl FnMut(&mut Self, &Neighbour, Vec2, f32),
    ) {
        let (at, own_reach) = (member.at(), member.radius + self.braking_gap);
        let reach = own_reach + buckets.widest;
        let skipped = if is_own { member.id } else { MemberId(-1) };
        // Listed without branches first, since who is in range cannot be predicted.
        let (mut near, mut count) = ([0; 32], 0);
        buckets.each_run([at - reach, at + reach], |mut run, spanned| {
            let most = MOST_IN_BUCKET * spanned;
            let skip = if run.len() <= most {
                1
            } else {
                run.len() / most + 1
            };
            if skip > 1 {
                run.start += (turn + member.id.slot()) % skip;
            }
            while run.start < run.end {
                let other = &buckets.entries[run.start];
                near[count % near.len()] = run.start as u32;
                let is_near = other.at.distance_squared(at) < (own_reach + other.radius).powi(2);
                count += usize::from(is_near & (other.id != skipped));
                run.start += skip;
            }
        });
        for &place in &near[..count.min(near.len())] {
            let other = &buckets.entries[place as usize];
            let offset = other.at - at;
            let distance = offset.length();
            let towards = match distance > 1e-4 * member.radius {
                true => offset * distance.recip(),
                false => apart(member, self.horde, other),
            };
            meet(
                self,
                other,
                towards,
                distance - member.radius - other.radius,
            );
        }
    }

    /// `way` is where the member wants to go now.
    #[inline(always)]
    pub fn meet_member(
        &mut self,
        member: &Member,
        way: Vec2,
        other: &Neighbour,
        towards: Vec2,
        gap: f32,
    ) {
        if other.stance == Stance::Absent || (other.height - member.feet.y).abs() > self.storey {
            return;
        }
        if member.group == 0 || other.group != member.group {
            return self.meet_stranger(member, way, other, towards, gap);
        }
        let (overlap, is_standing) = (overlap_of(member, gap), other.stance == Stance::Standing);
        // Ranks put all fellows in one order, so that no ring of them can lock.
        if (other.rank < member.rank) | (other.rank == member.rank) & (other.id < member.id) {
            let (hindrance, ahead) = (&mut self.hindrance, way.dot(towards));
            hindrance.is_blocked |= ahead > 0.0;
            hindrance.by_pack |= is_standing;
            hindrance.by_walker |= !is_standing & (ahead > 0.0);
            hindrance.fellows_side += i32::from(other.side) * i32::from(ahead > 0.3);
            self.push -= towards * overlap * (GENTLE + BY_DEPTH * overlap / member.radius);
            return self.add_contact(towards, gap);
        }
        if is_standing && member.has_place() {
            self.hindrance.is_blocked |= way.dot(towards) > 0.0;
            self.hindrance.by_pack = true;
            return self.add_contact(towards, gap);
        }
        // The one behind may be hemmed in.
        if is_standing && member.activity != Activity::Moving {
            self.push -= towards * (overlap - 0.1 * member.radius).max(0.0) * GENTLE;
        }
        self.followers[self.follower_count.min(MOST_FOLLOWERS - 1)] = (towards, gap);
        self.follower_count = (self.follower_count + 1).min(MOST_FOLLOWERS);
    }

    #[inline]
    fn meet_stranger(
        &mut self,
        member: &Member,
        way: Vec2,
        other: &Neighbour,
        towards: Vec2,
        gap: f32,
    ) {
        let is_standing = other.stance == Stance::Standing;
        // One who stands is never moved by a walker.
        let rate = match member.activity {
            Activity::Moving if member.impatience == 0.0 && other.stance == Stance::Walking => {
                GENTLE
            }
            Activity::Moving => 0.0,
            _ if !is_standing => 0.0,
            _ if (member.way + other.way()).dot(towards) >= 0.0 => BRISK,
            _ => GENTLE,
        };
        self.push -= towards * overlap_of(member, gap) * rate;
        let (hindrance, ahead) = (&mut self.hindrance, way.dot(towards));
        hindrance.is_blocked |= ahead > 0.0;
        hindrance.by_stranger |= ahead > 0.0;
        hindrance.by_bystander |= ahead > 0.3 && is_standing;
        // One who walks the same way only has to be kept behind.
        hindrance.is_to_be_passed |= ahead > 0.3 && (is_standing || other.way().dot(way) < 0.7);
        let [starts, ends] = PATIENCE;
        let squeeze = ((member.impatience - starts) / (ends - starts)).clamp(0.0, 1.0);
        self.add_contact(
            towards,
            gap + squeeze * (member.radius + other.radius + self.braking_gap),
        );
    }

    /// A body gives no way. One that `is_at_goal` is walked up to, and not round.
    #[inline]
    pub fn meet_body(
        &mut self,
        member: &Member,
        way: Vec2,
        is_at_goal: bool,
        towards: Vec2,
        gap: f32,
    ) {
        self.shove -= towards * overlap_of(member, gap);
        self.add_contact(towards, gap);
        self.hindrance.is_blocked |= way.dot(towards) > 0.0;
        self.hindrance.by_pack |= is_at_goal;
        self.hindrance.is_to_be_passed |= !is_at_goal && way.dot(towards) > 0.3;
    }

    /// Notes that a wall has cut `tried` down to `made`.
    pub fn meet_wall(&mut self, tried: Vec2, made: Vec2) {
        let (towards, last) = (
            (tried - made).normalize(),
            self.count.min(MOST_CONTACTS - 1),
        );
        let room = made.dot(towards).max(0.0);
        (self.contacts[last], self.count) = (Contact { towards, room }, last + 1);
    }

    pub fn has_followers(&self) -> bool {
        self.follower_count > 0
    }

    /// One that `is_first` may press past those behind it, or two abreast would jam a door. In the
    /// queue further back, that would only churn it.
    #[inline]
    pub fn meet_followers(&mut self, member: &Member, is_first: bool) {
        let held = member.snagged.max(member.impatience - PATIENCE[0]);
        let slack = if (is_first || held > member.snagged) && !member.has_place() {
            (PRECEDENCE + held.min(1.0)) * member.radius
        } else {
            0.0
        };
        for number in 0..self.follower_count {
            let (towards, gap) = self.followers[number];
            self.add_contact(towards, gap + slack);
        }
    }

    #[inline(always)]
    fn add_contact(&mut self, towards: Vec2, gap: f32) {
        let room = if gap > 0.0 { gap * self.closing } else { 0.0 };
        self.contacts[self.count.min(MOST_CONTACTS - 1)] = Contact { towards, room };
        self.count = (self.count + usize::from(gap < self.braking_gap)).min(MOST_CONTACTS - 1);
    }

    /// The move nearest to `wish` that closes on no neighbour too fast. Standing still always is one.
    #[inline]
    pub fn allowed(&self, wish: Vec2) -> Vec2 {
        let (contacts, mut step) = (&self.contacts[..self.count], wish);
        for (number, contact) in contacts.iter().enumerate() {
            if step.dot(contact.towards) <= contact.room {
                continue;
            }
            let (foot, along) = (contact.towards * contact.room, contact.towards.perp());
            let mut aside = wish.dot(along);
            for earlier in &contacts[..number] {
                let (slope, room) = (
                    along.dot(earlier.towards),
                    earlier.room - foot.dot(earlier.towards),
                );
                let is_cut = (aside * slope > room) & (slope.abs() > 1e-4);
                aside = std::hint::select_unpredictable(is_cut, room / slope, aside);
            }
            step = foot + along * aside;
        }
        step
    }

    /// Whether `step` closes on no neighbour too fast.
    #[inline]
    pub fn allows(&self, step: Vec2) -> bool {
        let fits =
            |contact: &Contact| step.dot(contact.towards) <= contact.room + 1e-3 * self.braking_gap;
        self.contacts[..self.count].iter().all(fits)
    }
}

#[inline(always)]
fn overlap_of(member: &Member, gap: f32) -> f32 {
    let tolerated = TOLERANCE * member.radius;
    // Aiming a little under that ends it in a finite time.
    std::hint::select_unpredictable(-gap > tolerated, -gap - tolerated / 2.0, 0.0)
}

/// For two on one spot: a direction that is the opposite for each.
#[cold]
fn apart(member: &Member, horde: u8, other: &Neighbour) -> Vec2 {
    let mut angle = std::f32::consts::TAU * (member.id.random() + other.id.random());
    // Members of two hordes can have the same id.
    angle += if other.id == member.id {
        f32::from(horde)
    } else {
        0.0
    };
    Vec2::from_angle(angle) * if other.id < member.id { 1.0 } else { -1.0 }
}
