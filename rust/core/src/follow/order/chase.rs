//! A chased body, and how a chaser stands to it.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::follow::right_of_way::Neighbourhood;
use crate::follow::settings::{Drive, Settings};
use crate::follow::situation::Situation;
use crate::follow::target_shape::{Offset, TargetShape};

/// Seconds over which a target's velocity is averaged. Many targets move once a frame, not a tick.
const SMOOTHING: f32 = 0.15;
/// The fastest that a target counts as moving, in the chaser's speeds. It limits what a teleport adds.
const FASTEST: f32 = 4.0;
/// Two bodies touch across this gap, in the chaser's radii.
pub(super) const TOUCHING: f32 = 0.02;
/// How wide a target with no shape counts, in the chaser's radii.
const POINT_RADIUS: f32 = 0.5;
/// How far inside its range a chaser aims, in radii.
const RANGE_MARGIN: f32 = 0.25;
/// The least between the nearest and the furthest range, in radii.
const RANGE_BAND: f32 = 1.0;
/// A target that reaches further than this is headed for by its near side, in the chaser's radii.
const LARGE: f32 = 3.0;

/// The body or point that an agent chases.
#[derive(Clone, Debug)]
pub(in crate::follow) struct ChaseTarget {
    pub feet: Vec3,
    pub velocity: Vec2,
    shape: TargetShape,
    /// How far it has turned since its shape was taken, as a cosine and a sine.
    pub turn: Vec2,
    /// What the game says of the view to it, where the grid cannot tell.
    pub is_in_view: Option<bool>,
    /// No path leads to its near side.
    pub is_fenced: bool,
}

/// How a chaser stands to its target.
#[derive(Clone, Copy, Debug)]
pub(in crate::follow) struct Standoff {
    /// From the target's rim to the chaser.
    pub outward: Vec2,
    /// Between the two rims, seen from above.
    pub gap: f32,
    /// Between the top of one and the underside of the other.
    pub rise: f32,
    /// The widest `gap` at which the target is caught. Negative if it is too far above or below.
    pub range: f32,
    /// The `gap` to aim for.
    pub best: f32,
    /// How fast the target moves away.
    pub retreat: f32,
}

/// One tick, as a chase sees it.
#[derive(Clone, Copy)]
pub(super) struct ChaseTick<'a> {
    pub body: Situation<'a>,
    pub near: &'a Neighbourhood<'a>,
    pub glances: bool,
    /// It rests, at the target or behind others.
    pub is_resting: bool,
    pub stalled: f32,
    pub path_left: f32,
    pub delta: f32,
}

impl ChaseTarget {
    pub fn new(feet: Vec3, shape: TargetShape) -> Self {
        Self {
            feet,
            velocity: Vec2::ZERO,
            shape,
            turn: Vec2::X,
            is_in_view: None,
            is_fenced: false,
        }
    }

    pub fn observe(&mut self, feet: Vec3, settings: &Settings, delta: f32) {
        let seen = ((feet - self.feet).xz() / delta).clamp_length_max(FASTEST * settings.speed);
        self.velocity = self.velocity.lerp(seen, delta / (delta + SMOOTHING));
        self.feet = feet;
    }

    pub fn reshape_as(&mut self, other: &Self) {
        (self.shape, self.turn) = (other.shape.clone(), other.turn);
    }

    pub fn reach(&self) -> f32 {
        self.shape.reach()
    }

    pub fn is_large(&self, settings: &Settings) -> bool {
        self.reach() > LARGE * settings.radius
    }

    pub fn offset_of(&self, point: Vec2) -> Offset {
        let back = Vec2::new(self.turn.x, -self.turn.y);
        let offset = self.shape.offset_of(back.rotate(point - self.feet.xz()));
        Offset {
            outward: self.turn.rotate(offset.outward),
            ..offset
        }
    }

    /// The place nearest to `point` that is `distance` from the rim.
    pub fn place_at(&self, distance: f32, point: Vec2) -> Vec2 {
        let offset = self.offset_of(point);
        point + offset.outward * (distance - offset.distance)
    }

    /// The height nearest to `height` at which feet are beside the target.
    pub fn level_nearest(&self, height: f32) -> f32 {
        height
            .min(self.feet.y + self.shape.height / 2.0)
            .max(self.feet.y)
    }

    /// Where a body stands that touches its near side.
    pub fn near_side(&self, body: Situation) -> Vec3 {
        let place = self.place_at(body.settings.radius, body.position());
        Vec3::new(place.x, self.level_nearest(body.feet().y), place.y)
    }

    pub fn standoff(&self, body: Situation) -> Standoff {
        let (settings, radius) = (body.settings, body.settings.radius);
        let Offset { outward, distance } = self.offset_of(body.position());
        let own_reach = settings.half_box.map_or(radius, |axes| {
            axes.x_axis.dot(outward).abs() + axes.y_axis.dot(outward).abs()
        });
        let padding = if self.shape.is_point() {
            POINT_RADIUS * radius
        } else {
            0.0
        };
        let gap = distance - own_reach - padding;

        // A walker cannot choose its height, and a marker may lie a little under the ground.
        let leeway = if settings.flies() {
            radius
        } else {
            settings.height
        };
        let above = body.feet().y - self.feet.y;
        let rise = (above - self.shape.height.max(leeway))
            .max(-above - settings.height)
            .max(0.0);
        let range = if settings.has_chase_range() {
            let least = match settings.chase_min_range > 0.0 {
                true => settings.chase_min_range + RANGE_BAND * radius,
                false => 0.0,
            };
            settings.chase_range.max(least)
        } else {
            (settings.stopping_distance - body.position().distance(self.feet.xz()) + gap).max(0.0)
        };
        let range = match rise <= range {
            true => (range * range - rise * rise).sqrt(),
            false => -radius,
        };
        // Physics reports a collision only for a body that presses on. Any other would overlap.
        let touching = TOUCHING
            * radius
            * if settings.drive == Drive::Physics {
                -1.0
            } else {
                0.5
            };
        Standoff {
            outward,
            gap,
            rise,
            range,
            best: (range - RANGE_MARGIN * radius).max(touching),
            retreat: -self.velocity.dot(outward),
        }
    }

    /// How much nearer the chaser may come to the body that stands there, which is `gap` from it.
    pub fn room_to_close(&self, body: Situation, gap: f32) -> f32 {
        let standoff = self.standoff(body);
        match self.shape.is_point() {
            true => gap / 2.0,
            false => standoff.gap - standoff.best.min(0.0),
        }
    }

    /// Whether nothing parts the two. With a range that is a matter of sight, and else of walking.
    pub fn is_open_to(&self, body: Situation) -> bool {
        let settings = body.settings;
        let point = if self.is_large(settings) {
            self.near_side(body)
        } else {
            self.feet
        };
        match settings.has_chase_range() {
            true => self
                .is_in_view
                .unwrap_or_else(|| body.footing.has_view(body.feet(), point, settings.height)),
            false => body.sees(point),
        }
    }

    /// Where the target will be when the chaser gets there.
    pub fn intercept(&self, body: Situation) -> Vec3 {
        let (settings, standoff) = (body.settings, self.standoff(body));
        let reach = body.position().distance(self.feet.xz()) - standoff.gap + standoff.best;
        let mut lead = Vec2::ZERO;
        for _refinement in 0..3 {
            let distance = (self.feet.xz() + lead).distance(body.position()) - reach;
            let time = distance.max(0.0) / settings.speed.max(f32::MIN_POSITIVE);
            lead = self.velocity * time.min(settings.chase_lead);
        }
        self.feet + Vec3::new(lead.x, 0.0, lead.y)
    }
}
