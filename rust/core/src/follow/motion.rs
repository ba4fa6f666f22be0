//! Where a body is, and how it moves.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::acceleration::{accelerate, braking_speed, obey};
use super::crossing::Stride;
use super::gait::Gait;
use super::ground_move::GroundMove;
use super::settings::{Drive, Settings};

/// Below this share of the full speed, a body stands.
const WALK_FROM: f32 = 0.08;
/// Seconds over which the velocity shown to animation is averaged.
const PACE_SMOOTHING: f32 = 0.05;
/// The average ends within this share of the full speed, so that a standing body shows zero.
const PACE_SETTLED: f32 = 1e-3;
/// A body that is further from its place than this many ticks at full speed was put there.
const JUMP_TICKS: f32 = 2.0;
/// An impulse is spent below this many radii a second.
const SPENT_IMPULSE: f32 = 0.2;
/// Seconds after which a body that has not landed is taken to have left the world.
const LONGEST_FALL: f32 = 10.0;
/// A body that wants less than this share of its speed is holding back, and its animation may not
/// carry it faster.
const HOLDING_BACK: f32 = 0.9;
/// The longest cross-fade from walking to standing, in seconds.
const LONGEST_FADE: f32 = 0.5;

/// Rounding is made up for once it can take this share of a step.
const COARSE: f32 = 0.02;
/// The most that it takes on the way to the engine and back, as a share of the largest coordinate.
const ROUNDING: f32 = 4.0 * f32::EPSILON;

/// What an order asks of the body in this tick.
#[derive(Clone, Copy, Debug)]
pub(super) struct DesiredMove {
    pub wish: Vec2,
    /// Any faster would overshoot within the tick.
    pub max_speed: f32,
    /// The most sideways speed to keep.
    pub max_drift: f32,
    /// The body is on its goal, and stops without braking.
    pub halts: bool,
}

impl DesiredMove {
    pub const REST: Self = Self::along(Vec2::ZERO);

    pub const fn along(wish: Vec2) -> Self {
        Self {
            wish,
            max_speed: f32::MAX,
            max_drift: f32::MAX,
            halts: false,
        }
    }
}

#[derive(Debug, Default)]
pub(super) struct Motion {
    feet: Vec3,
    /// Where the last tick put the body, when it did not leave that to physics or the game.
    placed: Option<Vec3>,
    /// The same for the tick before, once the body has been observed.
    last_placed: Option<Vec3>,
    /// How far a deck took it in the last tick.
    carried: Vec2,
    /// How far the last tick meant the body to go.
    step: Vec3,
    /// What rounding took from that.
    owed: Vec2,
    velocity: Vec3,
    /// The velocity that acceleration works on: `velocity` before it was cut short of a point.
    momentum: Vec2,
    wish: Vec2,
    seen_velocity: Vec2,
    smooth_velocity: Vec2,
    /// Seconds for which root motion may still come from the last walk.
    walk_fades_for: f32,
    gait: Gait,
    /// Level, and without any impulse.
    own_velocity: Vec2,
    impulse: Vec3,
    /// Of a body that flies.
    climb: f32,
    /// Seconds since it left the ground.
    pub air_time: Option<f32>,
    /// The velocity that an animation gives the body.
    pub root_motion: Option<Vec2>,
}

impl Motion {
    pub fn at(feet: Vec3) -> Self {
        Self {
            feet,
            ..Self::default()
        }
    }

    pub fn feet(&self) -> Vec3 {
        self.feet
    }

    pub fn placed(&self) -> Option<Vec3> {
        self.placed
    }

    pub fn velocity(&self) -> Vec3 {
        self.velocity
    }

    pub fn momentum(&self) -> Vec2 {
        self.momentum
    }

    /// The velocity that was wanted before avoidance.
    pub fn wish(&self) -> Vec2 {
        self.wish
    }

    pub fn own_velocity(&self) -> Vec2 {
        self.own_velocity
    }

    pub fn is_in_air(&self) -> bool {
        self.air_time.is_some_and(|seconds| seconds < LONGEST_FALL)
    }

    pub fn impulse(&self) -> Vec3 {
        self.impulse
    }

    pub fn add_impulse(&mut self, velocity: Vec3) {
        self.impulse += velocity;
    }

    /// What the impulse adds to the velocity in this tick, exact at any tick length.
    pub fn spend_impulse(&mut self, settings: &Settings, delta: f32) -> Vec3 {
        let spent = self.impulse * -(-delta / settings.impulse_time).exp_m1();
        self.impulse -= spent;
        if self.impulse.length() < SPENT_IMPULSE * settings.radius {
            self.impulse = Vec3::ZERO;
        }
        spent * settings.impulse_time / delta
    }

    /// Takes a velocity that the body did not choose.
    pub fn carry(&mut self, level: Vec2, lift: f32) {
        self.velocity = Vec3::new(level.x, self.velocity.y + lift, level.y);
    }

    /// Lets an animation say how fast the body walks, or else how it moves while it stands.
    pub fn follow_root_motion(&mut self, stands: bool, is_held: bool, full_speed: f32, delta: f32) {
        let Some(root) = self.root_motion else {
            return;
        };
        // The walk that fades out would carry the body past its goal.
        self.walk_fades_for = match stands {
            _ if is_held || root == Vec2::ZERO => 0.0,
            true => self.walk_fades_for - delta,
            false => LONGEST_FADE,
        };
        let stands = stands && self.walk_fades_for <= 0.0;
        let (direction, wanted) = self.own_velocity.normalize_and_length();
        let most = if wanted < HOLDING_BACK * full_speed {
            wanted
        } else {
            f32::MAX
        };
        self.carry(
            if stands {
                root
            } else {
                direction * root.length().min(most)
            },
            0.0,
        );
    }

    /// Flies towards a point that is `rise` higher, at `speed` upwards or downwards at the most.
    pub fn fly(&mut self, rise: f32, speed: f32, settings: &Settings, delta: f32) {
        let (acceleration, way) = (settings.acceleration(), rise.abs());
        let wanted = speed
            .min(braking_speed(way, 0.0, acceleration, delta))
            .copysign(rise);
        let climb = wanted.clamp(
            self.climb - acceleration * delta,
            self.climb + acceleration * delta,
        );
        self.climb = if climb * rise > 0.0 {
            climb.clamp(-way / delta, way / delta)
        } else {
            climb
        };
        self.velocity.y = self.climb;
    }

    /// How the body really moved in the last tick.
    pub fn seen_velocity(&self) -> Vec2 {
        self.seen_velocity
    }

    pub fn gait(&self) -> Gait {
        self.gait
    }

    pub fn pace(&self, full_speed: f32) -> Vec2 {
        (self.smooth_velocity / full_speed.max(f32::MIN_POSITIVE)).clamp_length_max(1.0)
    }

    /// Returns whether the body is further away than it could have walked.
    pub fn observe(&mut self, feet: Vec3, settings: &Settings, delta: f32) -> bool {
        self.last_placed = self.placed.take();
        let (expected, carried) = (
            self.last_placed.unwrap_or(self.feet),
            std::mem::take(&mut self.carried),
        );
        let speed = settings.speed.max(self.velocity.length());
        let stride = JUMP_TICKS * speed * delta + settings.radius;
        self.air_time = self.air_time.map(|seconds| seconds + delta);
        let offset = feet - expected;
        let has_jumped =
            offset.xz().length() > stride || offset.y.abs() > stride + settings.height / 2.0;
        self.seen_velocity = match has_jumped {
            true => Vec2::ZERO,
            false => ((feet - self.feet).xz() - carried) / delta,
        };
        let step = std::mem::take(&mut self.step).xz();
        let (owed, rounding) = (step - (feet - self.feet).xz(), self.rounding());
        let is_coarse = rounding > COARSE * speed * delta && owed.length() <= rounding;
        self.owed = if is_coarse { owed } else { Vec2::ZERO };
        self.feet = feet;
        has_jumped
    }

    /// The most by which the body's place can be off.
    pub fn rounding(&self) -> f32 {
        self.feet.abs().max_element() * ROUNDING
    }

    /// Ends the decisions of a tick. Far from the origin every step is rounded the same way, which
    /// would change the speed, so this one makes up for the last.
    pub fn commit_step(&mut self, drive: Drive, delta: f32) {
        if drive != Drive::Manual && self.velocity.xz() != Vec2::ZERO {
            self.velocity += Vec3::new(self.owed.x, 0.0, self.owed.y) / delta;
        }
        self.step = self.velocity * delta;
    }

    /// Where the body is unless something else has moved it.
    pub fn expected_feet(&self) -> Vec3 {
        self.placed.unwrap_or(self.feet + self.step)
    }

    /// The body has gone with the ground.
    pub fn ride(&mut self, ground: &GroundMove) {
        self.feet = ground.point(self.feet);
        self.placed = self.placed.map(|placed| ground.point(placed));
        self.step = ground.vector(self.step);
        self.impulse = ground.vector(self.impulse);
        self.momentum = ground.level_vector(self.momentum);
    }

    /// Returns how far that is from where the body should have been.
    pub fn teleport(&mut self, feet: Vec3) -> f32 {
        let expected = self.placed.take().unwrap_or(self.feet);
        self.feet = feet;
        feet.distance(expected)
    }

    pub fn halt(&mut self) {
        (
            self.velocity,
            self.own_velocity,
            self.momentum,
            self.wish,
            self.climb,
        ) = Default::default();
    }

    /// Returns the gait if it has changed.
    pub fn animate(&mut self, settings: &Settings, delta: f32) -> Option<Gait> {
        // An animation that moves the body has to start before the body does.
        let seen = if self.root_motion.is_some() {
            self.own_velocity
        } else {
            self.seen_velocity
        };
        let smooth = self
            .smooth_velocity
            .lerp(seen, delta / (delta + PACE_SMOOTHING));
        let is_settled = smooth.distance(seen) < settings.speed * PACE_SETTLED;
        self.smooth_velocity = if is_settled { seen } else { smooth };
        let speed = self.smooth_velocity.length();
        let gait = self
            .gait
            .at(speed, settings.speed * WALK_FROM, settings.run_speed);
        (std::mem::replace(&mut self.gait, gait) != gait).then_some(gait)
    }

    /// The momentum after one tick of speeding up, braking or turning for `desired`.
    pub fn accelerated(&self, desired: DesiredMove, settings: &Settings, delta: f32) -> Vec2 {
        let max_change = settings.acceleration() * delta;
        accelerate(self.momentum, desired.wish, max_change, desired.max_drift)
    }

    /// The momentum after one tick of a stick that asks for `wish`.
    pub fn steered(&self, wish: Vec2, settings: &Settings, delta: f32) -> Vec2 {
        obey(self.momentum, wish, settings.acceleration() * delta)
    }

    /// Takes the outcome of a tick's decisions.
    pub fn set(&mut self, wish: Vec2, momentum: Vec2, velocity: Vec2) {
        (self.wish, self.momentum, self.own_velocity) = (wish, momentum, velocity);
        self.velocity = Vec3::new(velocity.x, 0.0, velocity.y);
        if !self.velocity.is_finite() {
            self.halt();
        }
    }

    /// Has the body at `to` after this tick.
    pub fn place(&mut self, to: Vec3, drive: Drive, delta: f32) {
        self.velocity = (to - self.feet) / delta;
        self.placed = (drive != Drive::Manual).then_some(to);
    }

    /// A piece's move in this tick. Unless that `is_own_doing`, the body does not turn to face it.
    pub fn step_to(&mut self, to: Vec3, is_own_doing: bool, delta: f32) {
        self.place(to, Drive::Grid, delta);
        self.step = to - self.feet;
        let own = self.velocity.xz() * f32::from(is_own_doing);
        (self.wish, self.momentum, self.own_velocity) = (own, own, own);
    }

    /// Returns where they were.
    pub fn swap_feet(&mut self, feet: Vec3) -> Vec3 {
        std::mem::replace(&mut self.feet, feet)
    }

    /// Takes one tick's move on a link.
    pub fn cross(&mut self, stride: &Stride, drive: Drive, delta: f32) {
        // A body that the game also moves is where the last tick put it, by the time it is seen.
        let from = self
            .last_placed
            .filter(|_| stride.is_forced)
            .unwrap_or(self.feet);
        self.velocity = (stride.to - from) / delta;
        self.placed = (stride.is_forced || drive != Drive::Manual).then_some(stride.to);
        self.carried = stride.carried.xz();
        let own = (stride.to - from - stride.carried).xz();
        self.momentum = if own.length() > self.rounding() {
            own / delta
        } else {
            Vec2::ZERO
        };
        (self.wish, self.own_velocity, self.impulse) = (self.momentum, self.momentum, Vec3::ZERO);
    }

    /// A body that comes off a link walks on no faster than it can.
    pub fn limit_momentum(&mut self, speed: f32) {
        self.momentum = self.momentum.clamp_length_max(speed);
    }
}
