//! One agent's wish to cross a link, as the queue for it sees it.

use glam::{Vec3, Vec3Swizzles};

use super::stones::{STONE_SIZE, Stones};
use crate::avoid::{Disc, Wall};

/// From the middle of one lane to the next, at the least, in radii.
const LANE_WIDTH: f32 = 2.2;
const MOST_LANES: u8 = 16;
/// Two go the same way when the cosine of the angle between their links is above this.
const SAME_WAY: f32 = 0.5;
/// A landing spot is this much wider than the body, as those who rest put up with a small overlap.
const SPOT_SIZE: f32 = 1.25;

/// A link that an agent is on, or wants to take soon.
#[derive(Clone, Copy, Debug)]
pub struct Passage {
    pub(super) tag: u64,
    /// Of the link's middle line, in the order of travel.
    pub(super) ends: [Vec3; 2],
    pub(super) kind: Kind,
    pub(super) lanes: Lanes,
    pub(super) lane: u8,
    pub(super) stage: Stage,
    /// With the mask of those that it avoids on foot.
    pub(super) body: Disc,
    /// Along its route to the entry.
    pub(super) distance: f32,
    /// It must now be called, or brake.
    pub(super) is_due: bool,
    /// It stands on the deck that it is to ride.
    pub(super) is_aboard: bool,
    pub(super) stones: Stones,
    /// Seconds for which traffic from the other side has kept it waiting.
    pub(super) waited: f32,
    /// Seconds for which it has left its turn to somebody on its landing.
    pub(super) stood_back: f32,
    /// Where others should make room for it.
    pub(super) landing_spot: Option<Vec3>,
    /// The game's name for the grid that it leads to, if that is another.
    pub(super) onward_grid: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    Straight,
    Jump,
    /// With its place on the deck, once it is called.
    Ride(Vec3),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stage {
    /// The queue has not seen it yet.
    New,
    /// Behind this many others in its lane.
    Waiting(usize),
    /// It may go to the entry, and on from there unless it `is_barred`.
    Called {
        is_barred: bool,
    },
    Crossing,
}

/// The lines side by side on which a wide link can be crossed.
#[derive(Clone, Copy, Debug)]
pub(super) struct Lanes {
    /// From one to the next.
    pub step: Vec3,
    pub count: u8,
    /// A bit for each that has floor at both ends.
    pub open: u16,
}

impl Lanes {
    pub const SINGLE: Self = Self {
        step: Vec3::ZERO,
        count: 1,
        open: 1,
    };

    /// As many as fit in `width` along `across`, of those whose offset `is_open`.
    pub fn fitted(across: Vec3, width: f32, radius: f32, is_open: impl Fn(Vec3) -> bool) -> Self {
        let room = width - 2.0 * radius;
        let gaps = ((room / (LANE_WIDTH * radius)) as u8).min(MOST_LANES - 1);
        if gaps == 0 {
            return Self::SINGLE;
        }
        let all = Self {
            step: across * room / f32::from(gaps),
            count: gaps + 1,
            open: 0,
        };
        let open = (0..all.count).filter(|&lane| is_open(all.offset(lane)));
        match open.fold(0, |bits, lane| bits | 1 << lane) {
            0 => Self::SINGLE,
            open => Self { open, ..all },
        }
    }

    pub fn offset(&self, lane: u8) -> Vec3 {
        self.step * (f32::from(lane) - f32::from(self.count - 1) / 2.0)
    }

    pub fn iter(self) -> impl Iterator<Item = u8> {
        (0..self.count).filter(move |lane| self.open & 1 << lane != 0)
    }
}

impl Passage {
    /// The game's name for the grid that it leads to, if that is another. The crowd of that grid
    /// should have it among its [`Crowd::arrivals`](super::Crowd::arrivals).
    pub fn onward_grid(&self) -> Option<u64> {
        self.onward_grid
    }

    /// Whether it has been let on to the link.
    pub(super) fn holds_link(&self) -> bool {
        matches!(self.stage, Stage::Called { .. } | Stage::Crossing)
    }

    pub(super) fn ends_of(&self, lane: u8) -> [Vec3; 2] {
        self.ends.map(|end| end + self.lanes.offset(lane))
    }

    /// Of the lanes that `serve`, the one whose entry is nearest.
    pub(super) fn nearest_lane(&self, serve: impl Fn(u8) -> bool) -> Option<u8> {
        let distance = |&lane: &u8| {
            self.ends_of(lane)[0]
                .distance_squared(self.body.feet)
                .to_bits()
        };
        self.lanes
            .iter()
            .filter(|&lane| serve(lane))
            .min_by_key(distance)
    }

    /// Whether it could run into `other` if it took `lane`.
    pub(super) fn meets(&self, lane: u8, other: &Self) -> bool {
        let (own, theirs) = (self.ends_of(lane), other.ends_of(other.lane));
        let reach = self.body.radius + other.body.radius;
        let bounds = |[from, to]: [Vec3; 2], body: &Disc| {
            let side = Vec3::new(body.radius, 0.0, body.radius);
            [from.min(to) - side, from.max(to) + side.with_y(body.height)]
        };
        let ([low, high], [their_low, their_high]) =
            (bounds(own, &self.body), bounds(theirs, &other.body));
        let line = Wall {
            from: theirs[0].xz(),
            to: theirs[1].xz(),
        };
        self.body.mask & other.body.layers != 0
            && (low.cmplt(their_high) & high.cmpgt(their_low)).all()
            && (line.stops(own[0].xz(), own[1].xz(), reach)
                || line.distance_to(own[0].xz()) < reach)
    }

    pub(super) fn goes_the_way_of(&self, other: &Self) -> bool {
        let [own, theirs] =
            [self.ends, other.ends].map(|[from, to]| (to - from).normalize_or_zero());
        own.dot(theirs) > SAME_WAY
    }

    /// Whether it is among the stepping stones that `other` has ahead.
    pub(super) fn is_on_stones_of(&self, other: &Self) -> bool {
        let reach = self.stone_reach(other);
        (self.stage == Stage::Crossing || self.distance < reach)
            && other.stones.hold(self.ends[0], reach)
    }

    /// Whether it has yet to enter a row of stepping stones that `other` takes the opposite way.
    pub(super) fn can_leave_stones_to(&self, other: &Self) -> bool {
        self.body.mask & other.body.layers != 0
            && self.stones.meet(&other.stones, self.stone_reach(other))
            && !self.is_on_stones_of(other)
    }

    fn stone_reach(&self, other: &Self) -> f32 {
        STONE_SIZE * self.body.radius.midpoint(other.body.radius)
    }

    /// Whether `other` is on its link, and has left room at the entry of `lane`.
    pub(super) fn can_follow(&self, lane: u8, other: &Self) -> bool {
        let at_entry = Disc {
            feet: self.ends_of(lane)[0],
            ..self.body
        };
        other.stage == Stage::Crossing
            && !(at_entry.avoids(&other.body) && at_entry.gap_to(&other.body) < 0.0)
    }

    /// Its landing spot, as a body that others avoid.
    pub(super) fn spot(&self) -> Option<Disc> {
        Some(Disc {
            feet: self.landing_spot?,
            velocity: glam::Vec2::ZERO,
            radius: self.body.radius * SPOT_SIZE,
            mask: 0,
            ..self.body
        })
    }
}
