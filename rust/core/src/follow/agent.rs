use glam::{Vec2, Vec3, Vec3Swizzles};

use super::footing::Footing;
use super::jostle::Manner;
use super::order::Order;
use super::plan::Plan;
use super::route::Route;
use super::{Event, Gait, Settings, State};
use crate::avoid::Disc;

/// One body's settings, order and motion. It keeps all three when it changes crowd.
#[derive(Debug)]
pub struct Agent {
    pub(super) settings: Settings,
    pub(super) feet: Vec3,
    /// Where the last tick put the body, when it did not leave that to physics or the game.
    pub(super) placed: Option<Vec3>,
    pub(super) velocity: Vec3,
    /// The velocity that acceleration works on: `velocity` before it was cut short of a point.
    pub(super) momentum: Vec2,
    pub(super) wish: Vec2,
    pub(super) seen_velocity: Vec2,
    pub(super) smooth_velocity: Vec2,
    pub(super) order: Option<Order>,
    pub(super) route: Route,
    pub(super) plan: Plan,
    pub(super) steering: Option<Vec2>,
    /// The far end of the link that it is on.
    pub(super) crossing: Option<Vec3>,
    pub(super) taken_over: bool,
    pub(super) paused: bool,
    absent: bool,
    pub(super) footing: Footing,
    pub(super) manner: Manner,
    /// Where it came to rest after arriving.
    pub(super) resting_place: Vec2,
    /// Seconds for which it still insists on its way.
    pub(super) insisting: f32,
    pub(super) luck: i32,
    pub(super) bent: Bent,
    pub(super) state: State,
    pub(super) gait: Gait,
    pub(super) events: Vec<Event>,
}

/// What kept an agent from the velocity it wanted in the last tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Bent {
    #[default]
    No,
    ByWall,
    ByCrowd,
}

impl Agent {
    pub fn new(settings: Settings, feet: Vec3) -> Self {
        Self {
            settings,
            feet,
            placed: None,
            velocity: Vec3::ZERO,
            momentum: Vec2::ZERO,
            wish: Vec2::ZERO,
            seen_velocity: Vec2::ZERO,
            smooth_velocity: Vec2::ZERO,
            order: None,
            route: Route::default(),
            plan: Plan::default(),
            steering: None,
            crossing: None,
            taken_over: false,
            paused: false,
            absent: false,
            footing: Footing::default(),
            manner: Manner::default(),
            resting_place: Vec2::ZERO,
            insisting: 0.0,
            luck: 0,
            bent: Bent::No,
            state: State::Idle,
            gait: Gait::Idle,
            events: Vec::new(),
        }
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    pub fn set_settings(&mut self, settings: Settings) {
        let (old, new) = (&self.settings, &settings);
        let size = |settings: &Settings| (settings.radius, settings.height, settings.half_box);
        if size(old) != size(new) || old.source != new.source || old.query != new.query {
            self.footing.set_costs(&new.query.terrain_costs);
            self.replan();
        }
        self.settings = settings;
    }

    /// Tells the agent where its body is, `delta` seconds after the last tick began.
    pub fn observe(&mut self, feet: Vec3, delta: f32) {
        let expected = self.placed.take().unwrap_or(self.feet);
        let stride = 2.0 * self.settings.speed * delta + self.settings.radius;
        let offset = feet - expected;
        if offset.xz().length() > stride || offset.y.abs() > stride + self.settings.height / 2.0 {
            self.seen_velocity = Vec2::ZERO;
            self.crossing = self.crossing.filter(|_| self.taken_over);
            self.note_jump();
        } else {
            self.seen_velocity = (feet - self.feet).xz() / delta;
        }
        self.feet = feet;
    }

    /// Puts the body at `feet`. If that is somewhere else, it is no longer on its link.
    pub fn teleport(&mut self, feet: Vec3) {
        let stays = feet.distance(self.placed.unwrap_or(self.feet)) <= self.settings.radius;
        self.crossing = self.crossing.filter(|_| stays || self.taken_over);
        (self.feet, self.placed) = (feet, None);
        self.note_jump();
    }

    /// Walks at `velocity` in place of any order, or stops steering.
    pub fn steer(&mut self, velocity: Option<Vec2>) {
        if velocity.is_some() {
            self.stop();
        }
        self.steering = velocity;
    }

    /// Leaves the body to the game, keeping the order.
    pub fn take_over(&mut self) {
        self.taken_over = true;
        self.halt();
    }

    /// Carries on from wherever the body now is. A link that it was on counts as crossed.
    pub fn hand_back(&mut self) {
        if std::mem::take(&mut self.taken_over) {
            self.crossing = None;
            self.note_jump();
        }
    }

    /// A paused agent stands where it is, and none of its clocks run.
    pub fn set_paused(&mut self, paused: bool) {
        self.paused = paused;
    }

    /// Nobody avoids an absent agent, such as one that waits in a pool.
    pub fn set_absent(&mut self, absent: bool) {
        self.absent = absent;
    }

    /// Whether the body is the agent's to move.
    pub fn is_driving(&self) -> bool {
        !self.paused && !self.taken_over
    }

    pub fn feet(&self) -> Vec3 {
        self.feet
    }

    /// Where to put the body after a tick. With `None`, slide it at [`Self::velocity`].
    pub fn placed(&self) -> Option<Vec3> {
        self.placed
    }

    /// For this tick, after avoidance. Only a link or the grid's own slopes give it a y.
    pub fn velocity(&self) -> Vec3 {
        self.velocity
    }

    /// The velocity that it wanted before avoidance.
    pub fn wish(&self) -> Vec2 {
        self.wish
    }

    /// How the body really moves, smoothed for animation, as a share of the full speed.
    pub fn pace(&self) -> Vec2 {
        (self.smooth_velocity / self.settings.speed.max(f32::MIN_POSITIVE)).clamp_length_max(1.0)
    }

    pub fn gait(&self) -> Gait {
        self.gait
    }

    pub fn state(&self) -> State {
        match (self.taken_over, self.crossing, self.steering) {
            (true, ..) => State::TakenOver,
            (_, Some(_), _) => State::CrossingLink,
            (.., Some(_)) => State::Steering,
            _ => self.state,
        }
    }

    /// The waypoints still ahead, the next one first.
    pub fn path_left(&self) -> &[Vec3] {
        self.route.points_left()
    }

    /// Along the path, seen from above.
    pub fn distance_left(&self) -> f32 {
        match self.route.is_empty() {
            true => 0.0,
            false => self.route.length_left(self.feet.xz()),
        }
    }

    pub fn event_count(&self) -> usize {
        self.events.len()
    }

    /// Takes the oldest event that has not been taken.
    pub fn next_event(&mut self) -> Option<Event> {
        (!self.events.is_empty()).then(|| self.events.remove(0))
    }

    pub(super) fn halt(&mut self) {
        self.velocity = Vec3::ZERO;
        self.momentum = Vec2::ZERO;
        self.wish = Vec2::ZERO;
    }

    /// Whether it has nowhere to go at the moment.
    pub(super) fn is_resting(&self) -> bool {
        self.route.is_empty() || self.state == State::AtTarget
    }

    pub(super) fn disc(&self) -> Disc {
        let avoidance = &self.settings.avoidance;
        let free = self.is_driving() && self.steering.is_none() && self.crossing.is_none();
        let swerves = free && avoidance.enabled && !(avoidance.hold_ground && self.is_resting());
        Disc {
            feet: self.feet,
            velocity: if self.paused {
                Vec2::ZERO
            } else {
                self.seen_velocity
            },
            radius: self.settings.radius,
            height: self.settings.height,
            layers: if self.absent { 0 } else { avoidance.layers },
            mask: if swerves { avoidance.mask } else { 0 },
            // Walkers do all the looking ahead; one who rests moves only to make way.
            priority: if self.is_resting() {
                f32::INFINITY
            } else {
                avoidance.priority
            },
        }
    }
}
