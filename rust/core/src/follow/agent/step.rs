//! One agent's share of a tick: pursue the order, give way, avoid, move. It writes to no other
//! agent, so agents may step in any order and on any thread.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::{Agent, situation};
use crate::avoid::{Disc, DiscIndex, Neighbours};
use crate::follow::answer::AgentPath;
use crate::follow::avoidance::{
    Foresight, LEAST_TICKS_AHEAD, WALL_HORIZON, avoid_walls, avoid_walls_and_neighbours,
};
use crate::follow::crossing::Crossing;
use crate::follow::deck::Deck;
use crate::follow::gait::Gait;
use crate::follow::groups::GoalGroups;
use crate::follow::motion::DesiredMove;
use crate::follow::order::Pursuit;
use crate::follow::outlook::Outlook;
use crate::follow::report::Event;
use crate::follow::right_of_way::{Broadcast, Neighbourhood};
use crate::follow::settings::Drive;
use crate::follow::situation::Situation;
use crate::follow::steadiness::Steadiness;
use crate::follow::yielding::{Deflection, Journey};

/// Seconds for which an agent that rests looks ahead.
const RESTING_HORIZON: f32 = 0.3;
/// A velocity is deflected when it differs from the wanted one by this share, squared.
const LEAST_DEFLECTION_SQUARED: f32 = 1e-4;

/// A body that has jumped is too near to those within this gap, in radii.
const SQUEEZE_GAP: f32 = 0.4;
/// Cheap terrain speeds a body up this many times at the most.
pub(super) const FASTEST_TERRAIN: f32 = 4.0;

/// What all agents read during one tick.
pub(in crate::follow) struct CrowdView<'a> {
    pub tick_number: u64,
    pub delta: f32,
    pub discs: &'a [Disc],
    pub broadcasts: &'a [Broadcast],
    pub index: &'a DiscIndex,
    pub groups: &'a GoalGroups,
    pub decks: &'a [Deck],
    pub outlook: Outlook,
}

impl Agent {
    pub(super) fn track_floor(&mut self, delta: f32) {
        let speed = self.settings.speed + self.motion.impulse().length();
        let reach = self.settings.radius + speed * WALL_HORIZON.max(delta);
        self.footing
            .track(self.motion.feet(), reach, &self.settings);
    }

    pub(super) fn speed_now(&self) -> f32 {
        let cost = (self.settings.terrain_affects_speed).then(|| {
            self.footing
                .cost_underfoot(&self.settings.query.terrain_costs)
        });
        let factor = cost
            .flatten()
            .filter(|cost| cost.is_finite())
            .map_or(1.0, f32::recip);
        self.full_speed.min(self.order.speed_limit()) * factor.min(FASTEST_TERRAIN)
    }

    /// Reads what a step will need from the heap. Done for a batch at once, the waits for memory
    /// overlap.
    pub(in crate::follow) fn preload(&self) {
        std::hint::black_box((self.distance_left(), self.footing.walls().first().copied()));
    }

    /// `index` is the agent's own in `crowd`.
    pub(in crate::follow) fn step(&mut self, index: usize, crowd: &CrowdView) {
        let delta = crowd.delta;
        self.yielding.drop_claim();
        self.order.drop_flow();
        self.carriage.note_tick();
        if self.is_paused {
            return;
        }
        if let Some(gait) = self.motion.animate(&self.settings, delta) {
            self.order.events.push_back(Event::GaitChanged(gait));
        }
        // Physics keeps a steered body off the walls, so nothing needs them listed.
        let needs_floor = self.steered_velocity.is_none()
            || self.settings.drive == Drive::Grid
            || self.settings.terrain_affects_speed;
        if needs_floor && self.piece.is_none() {
            self.track_floor(delta);
        }
        self.settings.speed = self.speed_now();
        if self.is_taken_over {
            return self.order.give_up_turn(delta);
        }
        if self.piece.is_some() {
            return;
        }
        if self.settings.flies()
            && let Some((from, to)) = self.wanted_path()
        {
            self.take_path(AgentPath {
                points: vec![from, to],
                ..AgentPath::default()
            });
        }
        let near = self.neighbourhood(index, crowd);
        self.mind_decks(crowd.decks);
        self.order.review_outlook(crowd.outlook, situation!(self));
        let desired = match (self.order.is_on_link(), self.steered_velocity) {
            (false, None) if !self.is_held() => Pursuit {
                order: &mut self.order,
                body: situation!(self),
                deflection: self.yielding.deflection,
                near: &near,
                delta,
            }
            .advance(crowd.tick_number),
            _ => {
                self.order.give_up_turn(delta);
                DesiredMove::REST
            }
        };
        self.yielding
            .redraw(self.order.is_jammed(), index, crowd.tick_number, delta);
        if let Some(stride) = self.order.cross(situation!(self), &near, delta) {
            // Those who stand where it boards or comes off make way, also while they hold it up.
            let onward = self
                .order
                .crossing()
                .and_then(|crossing| crossing.way_to_clear());
            let claim = onward.unwrap_or_default() * self.settings.speed;
            self.yielding.claim_as_passer_by(claim, index);
            (self.steadiness, self.is_squeezed) =
                (Steadiness::default(), self.is_jumping() || self.is_squeezed);
            self.motion.cross(&stride, self.settings.drive, delta);
            return self.motion.limit_momentum(self.settings.speed);
        }
        match self.steered_velocity {
            Some(wish) => self.obey_stick(wish, index, delta),
            None if self.settings.flies() => self.fly(desired, &near, delta),
            None => self.walk(desired, &near, delta),
        }
        self.add_outside_motion(delta);
        self.motion.commit_step(self.settings.drive, delta);
        self.hold -= if self.is_held() { delta } else { 0.0 };
        if self.settings.drive == Drive::Grid || self.needs_holding(&near, crowd.outlook) {
            self.glide(crowd.outlook, delta);
        }
    }

    /// Whether physics might drop the body out of the level in this tick: where a sliding region has
    /// left it and its floor may be freed, or where one has jumped on to another.
    fn needs_holding(&mut self, near: &Neighbourhood, outlook: Outlook) -> bool {
        let was_squeezed = std::mem::take(&mut self.is_squeezed);
        let is_walker = self.settings.drive == Drive::Physics && !self.settings.flies();
        if !is_walker || self.steered_velocity.is_some() || self.motion.impulse() != Vec3::ZERO {
            return false;
        }
        self.is_squeezed = self.footing.is_on_floor()
            && (near.within(SQUEEZE_GAP * self.settings.radius))
                .any(|(_, other)| was_squeezed || other.is_jumping);
        self.is_squeezed
            || self.order.is_resting()
                && self.footing.has_heights()
                && outlook.is_beyond_grid(self.feet(), &self.footing)
    }

    /// A deck that sets off takes along whoever stands on it, but leaves a player to physics.
    pub(super) fn mind_decks(&mut self, decks: &[Deck]) {
        let is_player = self.has_stick() && self.settings.drive != Drive::Grid;
        if !self.order.is_on_link() && !is_player && !self.settings.flies() {
            self.order.notice_departures(situation!(self), decks);
        } else if is_player
            && self.steered_velocity.is_some()
            && self.order.crossing().is_some_and(Crossing::is_ride)
        {
            self.order.note_jump(false);
        }
    }

    /// Root motion and impulses.
    fn add_outside_motion(&mut self, delta: f32) {
        if self.motion.root_motion.is_none() && self.motion.impulse() == Vec3::ZERO {
            return;
        }
        let stands = self.own_velocity() == Vec2::ZERO && self.motion.gait() == Gait::Idle;
        self.motion
            .follow_root_motion(stands, self.is_held(), self.settings.speed, delta);
        let push = self.motion.spend_impulse(&self.settings, delta);
        let velocity = self.velocity().xz() + push.xz();
        // Physics may throw a body off a ledge, but the grid keeps it on the floor.
        let velocity = match self.settings.drive {
            Drive::Grid => avoid_walls(velocity, situation!(self), delta),
            _ => velocity,
        };
        self.motion.carry(
            if velocity.is_finite() {
                velocity
            } else {
                Vec2::ZERO
            },
            push.y,
        );
    }

    /// The body as others avoid it.
    pub(in crate::follow) fn disc(&self) -> Disc {
        let (avoidance, is_resting) = (&self.settings.avoidance, self.order.is_resting());
        let is_free = self.is_driving()
            && self.piece.is_none()
            && !self.is_held()
            && self.steered_velocity.is_none()
            && !self.order.is_on_link();
        let swerves = is_free && avoidance.enabled && !(avoidance.hold_ground && is_resting);
        Disc {
            feet: self.feet(),
            velocity: if self.is_paused {
                Vec2::ZERO
            } else {
                self.motion.seen_velocity()
            },
            radius: self.settings.radius,
            height: self.settings.height,
            layers: if self.is_absent { 0 } else { avoidance.layers },
            mask: if swerves { avoidance.mask } else { 0 },
            // Walkers do all the looking ahead; one who rests moves only to make way.
            priority: if is_resting {
                f32::INFINITY
            } else {
                avoidance.priority
            },
        }
    }

    pub(in crate::follow) fn broadcast(&self) -> Broadcast {
        Broadcast {
            claim: self.yielding.claim(),
            settled: self.order.settled_goal(),
            chase_range: if self.order.has_chased() {
                self.settings.chase_range
            } else {
                0.0
            },
            fell_short: self.order.fell_short(),
            place: self.order.place_at_target(),
            is_displaced: self.yielding.is_displaced(),
            flow: self.order.flow(),
            has_order: self.goal().is_some(),
            is_on_link: self.order.is_on_link(),
            is_jumping: self.is_jumping(),
            is_swept_along: self.order.crossing().is_some_and(Crossing::is_swept_along),
            is_landing_spot: false,
        }
    }

    pub(super) fn neighbourhood<'a>(
        &self,
        index: usize,
        crowd: &CrowdView<'a>,
    ) -> Neighbourhood<'a> {
        let settings = &self.settings;
        let horizon = match self.order.is_resting() {
            true => RESTING_HORIZON,
            false => settings.avoidance.horizon,
        };
        let range = settings.radius + settings.speed * horizon.max(LEAST_TICKS_AHEAD * crowd.delta);
        // With no floor underfoot, nothing says which way a swerve is safe.
        let neighbours = match crowd.discs[index].mask != 0 && !self.footing.is_adrift() {
            true => crowd.index.neighbours(crowd.discs, index, range),
            false => Neighbours::default(),
        };
        let is_at = |feet: Vec3, other: &Disc| other.centre().distance(feet.xz()) < other.radius;
        let quarry = (self.order.chase_target()).and_then(|target| {
            neighbours
                .iter()
                .find(|&other| is_at(target.feet, &crowd.discs[other]))
        });
        Neighbourhood {
            all: crowd.index,
            decks: crowd.decks,
            quarry,
            index,
            discs: crowd.discs,
            broadcasts: crowd.broadcasts,
            neighbours,
            groups: crowd.groups,
        }
    }

    /// Shares the speed out between the level way and the climb.
    fn fly(&mut self, desired: DesiredMove, near: &Neighbourhood, delta: f32) {
        let way = if self.is_held() {
            Vec3::ZERO
        } else {
            self.order.way_ahead(self.feet())
        };
        let full = way.normalize_or(Vec3::X) * self.settings.speed;
        let wish = desired.wish.clamp_length_max(full.xz().length());
        self.walk(DesiredMove { wish, ..desired }, near, delta);
        self.motion.fly(way.y, full.y.abs(), &self.settings, delta);
    }

    fn walk(&mut self, desired: DesiredMove, near: &Neighbourhood, delta: f32) {
        if desired.halts {
            self.motion.halt();
        }
        let body = situation!(self);
        self.order.review_group(body, near.groups);
        let journey = self.order.journey(body).filter(|_| !self.is_held());
        if self.goal().is_some() || self.is_held() {
            self.yielding.forget_post();
        }
        let polite = self
            .yielding
            .give_or_claim_way(desired, journey, body, near, delta);
        let momentum = self.motion.accelerated(polite, body.settings, delta);
        let wanted = momentum.clamp_length_max(polite.max_speed);

        let (velocity, cause) = if journey.is_none() && wanted == Vec2::ZERO {
            (wanted, Deflection::None)
        } else if !near.neighbours.is_empty() {
            let room_to_quarry =
                near.quarry
                    .map_or(0.0, |quarry| match self.order.chase_target() {
                        Some(target) => {
                            target.room_to_close(body, near.me().gap_to(&near.discs[quarry]))
                        }
                        None => wanted.length() * delta,
                    });
            let velocity = avoid_walls_and_neighbours(
                wanted,
                self.foresight(journey),
                room_to_quarry,
                self.order.has_chased(),
                body,
                near,
                delta,
            );
            (velocity, Deflection::ByCrowd)
        } else if self.order.keeps_to_grid(body.settings) {
            (avoid_walls(wanted, body, delta), Deflection::ByWall)
        } else {
            (wanted, Deflection::None)
        };
        let is_deflected =
            velocity.distance_squared(wanted) > LEAST_DEFLECTION_SQUARED * wanted.length_squared();
        self.yielding.deflection = match (polite.wish != desired.wish, is_deflected) {
            (true, _) => Deflection::ByCrowd,
            (_, true) => cause,
            _ => Deflection::None,
        };
        let is_crowded = self.yielding.deflection == Deflection::ByCrowd;
        let steadied = self.steadiness.steadied(
            velocity,
            desired.wish,
            is_crowded,
            self.settings.speed,
            delta,
        );
        // Waits add up along a chain of bodies that make way, and would freeze a large jam.
        let must_go = steadied != velocity && self.yielding.gives_way() && near.is_in_large_jam();
        let steadied = if must_go { velocity } else { steadied };
        let (is_deflected, velocity) = (is_deflected || steadied != velocity, steadied);
        let momentum = if is_deflected || wanted == Vec2::ZERO {
            velocity
        } else {
            momentum
        };
        self.motion.set(desired.wish, momentum, velocity);
    }

    fn foresight(&self, journey: Option<Journey>) -> Foresight {
        let way_left = journey
            .map(|journey| journey.way_left)
            .or(self.yielding.way_to_post());
        match way_left {
            None => Foresight::Resting,
            Some(_) if self.yielding.gives_way() => Foresight::GivingWay,
            Some(way_left) => Foresight::Walking {
                way_left,
                insists: self.yielding.insists(),
            },
        }
    }

    /// Places the body one tick further on over the grid.
    fn glide(&mut self, outlook: Outlook, delta: f32) {
        let (feet, velocity) = (self.feet(), self.velocity());
        let next = self.path_left().first().filter(|_| !self.settings.flies());
        let rise = next.map_or(0.0, |&next| {
            let ahead = next - feet;
            let share = velocity.length() * delta / ahead.xz().length();
            ahead.y * if share < 1.0 { share } else { 1.0 }
        });
        let step = velocity * delta + Vec3::Y * rise;
        let stays = self.settings.stays_buried && step == Vec3::ZERO && self.order.is_resting();
        let way_out = if stays || outlook.is_beyond_grid(feet, &self.footing) {
            0.0
        } else {
            self.settings.speed * delta
        };
        let to = self.footing.glide(feet, step, way_out);
        self.motion.place(to, Drive::Grid, delta);
    }
}
