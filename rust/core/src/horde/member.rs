//! One agent of a horde. Its points are in the horde's [`Plane`](super::plane::Plane).

use glam::{I16Vec2, Vec2, Vec3};

use super::ground::Footing;
use super::guides::GuideId;
use super::roster::MemberId;
use super::trail::{Trail, TrailEnd};
use crate::follow::Outcome;
use crate::grid::Node;
use crate::smooth::Point;

/// What a member is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activity {
    /// It has no order.
    Idle,
    /// It has an order, and walks or tries to.
    Moving,
    /// It chases, and can get no nearer for now.
    Packed,
    /// It goes along a link.
    CrossingLink,
    /// The grid is not baked, or has no floor with room near it.
    OffGrid,
}

#[repr(align(64))]
pub(super) struct Member {
    pub id: MemberId,
    /// The middle of its underside, now and a tick ago.
    pub feet: Vec3,
    pub last_feet: Vec3,
    /// The floor that it is on, or on a link, the one that it is bound for.
    pub node: Node,
    /// Of its own walking, after neighbours have slowed it.
    pub velocity: Vec2,
    pub impulse: Vec2,
    /// Out of its overlaps.
    pub drift: Vec2,
    /// Where it wants to go, or last did. Of unit length, or zero.
    pub way: Vec2,
    /// The cost of its way from here, in cells. Of two fellows, the lower goes first.
    pub rank: f32,
    pub heading: Heading,
    pub speed: f32,
    pub radius: f32,
    /// Of its walk, in 65,536ths.
    pub phase: u16,
    /// Its recent speed along its way, as a share of its full speed.
    pub headway: f32,
    /// Seconds for which that has been low.
    pub stalled: f32,
    /// How much of that time nobody has been in its way.
    pub snagged: f32,
    /// Seconds that strangers have held it up, which lets it squeeze between them.
    pub impatience: f32,
    pub guide: Option<GuideId>,
    pub trail: Option<Box<Trail>>,
    /// The same for all who go to one place, or stand there having arrived. Zero for none.
    pub group: u32,
    /// See [`HordeSettings::size_of`](super::HordeSettings::size_of).
    pub size: u8,
    pub activity: Activity,
    /// The side on which it is passing those in its way: 1, -1, or 0 for none.
    pub side: i8,
    /// What its step has left for the tick to do.
    pub request: Option<Request>,
    /// It was put somewhere, or the grid has changed around it.
    pub needs_floor: bool,
    /// Its cell is level and has no wall near, so a move within it reads nothing of the grid.
    pub is_on_plain: bool,
    /// For how many more ticks its way holds, if it stays in its cell.
    pub way_holds: u8,
    /// It stands, but was overlapped when it last looked.
    pub is_jostled: bool,
    /// The index does not show it where it is.
    pub is_unindexed: bool,
}

const _: () = assert!(size_of::<Member>() <= 128, "two cache lines");

/// Where a member faces.
#[derive(Clone, Copy)]
pub(super) struct Heading(I16Vec2);

impl Heading {
    const UNIT: f32 = 32_000.0;

    /// `way` is of unit length.
    #[inline]
    pub fn new(way: Vec2) -> Self {
        Self((way * Self::UNIT).as_i16vec2())
    }

    #[inline]
    pub fn way(self) -> Vec2 {
        self.0.as_vec2() * Self::UNIT.recip()
    }
}

/// What the game has set for one member, and no tick reads.
#[derive(Clone, Copy)]
pub(super) struct Traits {
    pub colour: [u8; 4],
    pub has_own_speed: bool,
    pub has_own_radius: bool,
}

impl Traits {
    pub const USUAL: Self = Self {
        colour: [u8::MAX; 4],
        has_own_speed: false,
        has_own_radius: false,
    };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Request {
    Finish(Outcome),
    Trail,
    /// In the pack at its goal.
    Place,
    /// Its guide's field has not come as far as it stands.
    WiderField,
}

impl Member {
    pub fn new(id: MemberId, feet: Vec3, speed: f32, radius: f32, size: u8) -> Self {
        Self {
            id,
            feet,
            last_feet: feet,
            node: Node::default(),
            velocity: Vec2::ZERO,
            impulse: Vec2::ZERO,
            drift: Vec2::ZERO,
            way: Vec2::ZERO,
            rank: 0.0,
            heading: Heading::new(Vec2::X),
            speed,
            radius,
            phase: (id.random() * 65_536.0) as u16,
            headway: 0.0,
            stalled: 0.0,
            snagged: 0.0,
            impatience: 0.0,
            guide: None,
            trail: None,
            group: 0,
            size,
            activity: Activity::OffGrid,
            side: 0,
            request: None,
            needs_floor: true,
            is_on_plain: false,
            way_holds: 0,
            is_jostled: true,
            is_unindexed: false,
        }
    }

    #[inline]
    pub fn at(&self) -> Vec2 {
        Vec2::new(self.feet.x, self.feet.z)
    }

    #[inline]
    pub fn point(&self, footing: Footing) -> Point {
        Point {
            node: self.node,
            at: footing.plane.in_cells(self.at()),
        }
    }

    /// Whether it walks to a place of its own in the pack at its goal.
    #[inline]
    pub fn has_place(&self) -> bool {
        self.trail
            .as_ref()
            .is_some_and(|trail| trail.end == TrailEnd::Place)
    }

    #[inline]
    pub fn is_on_floor(&self) -> bool {
        !matches!(self.activity, Activity::CrossingLink | Activity::OffGrid)
    }

    /// What it does when it has a floor and nothing holds it up.
    pub fn usual_activity(&self) -> Activity {
        match self.guide {
            Some(_) => Activity::Moving,
            None => Activity::Idle,
        }
    }

    /// For when the floor that it was on may be gone.
    pub fn lose_floor(&mut self) {
        (self.activity, self.needs_floor, self.trail) = (Activity::OffGrid, true, None);
    }
}
