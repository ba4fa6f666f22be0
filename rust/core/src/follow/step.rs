//! One agent's share of a tick: steer, avoid, move. It writes to no other agent, so agents may
//! step in any order and on any thread.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::agent::Bent;
use super::jostle::{Claim, Company, Manner, Rank, draw_lot};
use super::motion::{accelerate, obey};
use super::packs::Packs;
use super::progress::HELD_UP;
use super::route::Pull;
use super::{Agent, Drive, State};
use crate::avoid::{Disc, DiscIndex, Limits, Neighbours, contact_limit, orca_limit};

/// Seconds in which a swerving agent may use up the room between it and a wall.
const WALL_HORIZON: f32 = 0.1;
/// Seconds for which an agent goes on insisting after it was last held up.
const INSISTENCE: f32 = 1.5;
/// Seconds for which the order drawn in a jam holds.
const DRAW_INTERVAL: f32 = 1.5;
/// What all agents read during one tick.
pub(super) struct Tick<'a> {
    pub number: u64,
    pub delta: f32,
    pub discs: &'a [Disc],
    pub manners: &'a [Manner],
    pub index: &'a DiscIndex,
    pub packs: &'a Packs,
}

impl Agent {
    /// Reads what a step will need from the heap. Done for a batch at once, the waits for memory
    /// overlap.
    pub(super) fn preload(&self) {
        std::hint::black_box((self.distance_left(), self.footing.first_wall()));
    }

    pub(super) fn step(&mut self, index: usize, tick: &Tick) {
        (self.manner.claim, self.manner.flow) = (None, 0.0);
        if self.paused {
            return;
        }
        self.animate(tick.delta);
        let reach = self.settings.radius + self.settings.speed * WALL_HORIZON.max(tick.delta);
        // Physics keeps a steered body off the walls, so nothing needs them listed.
        if self.steering.is_none() || self.settings.drive == Drive::Grid {
            self.footing.track(self.feet, reach, &self.settings);
        }
        if self.taken_over {
            return;
        }
        let company = self.company(index, tick);
        let pull = match (self.crossing, self.steering) {
            (None, None) => self.pursue(&company, tick),
            _ => Pull::REST,
        };
        // Whoever goes first may be wedged in, so a jam draws lots for another order.
        let ticks_a_draw = (DRAW_INTERVAL / tick.delta) as u64 + 1;
        if tick.number.is_multiple_of(ticks_a_draw) {
            let jammed = self.state == State::Blocked && self.manner.flow <= 0.0;
            self.luck = if jammed {
                draw_lot(index, tick.number)
            } else {
                0
            };
        }
        if let Some(exit) = self.crossing {
            return self.cross(exit, tick.delta);
        }
        let velocity = match self.steering {
            Some(wish) => self.obey_stick(wish, index, tick.delta),
            None => self.walk(pull, &company, tick.delta),
        };
        self.velocity = Vec3::new(velocity.x, 0.0, velocity.y);
        if !self.velocity.is_finite() {
            self.halt();
        }
        if self.settings.drive == Drive::Grid {
            self.glide(tick.delta);
        }
    }

    fn company<'a>(&self, index: usize, tick: &Tick<'a>) -> Company<'a> {
        let settings = &self.settings;
        let horizon = if self.is_resting() {
            0.3
        } else {
            settings.avoidance.horizon
        };
        let range = settings.radius + settings.speed * horizon.max(2.0 * tick.delta);
        // With no floor underfoot, nothing says which way a swerve is safe.
        let near = match tick.discs[index].mask != 0 && !self.footing.is_adrift() {
            true => tick.index.neighbours(tick.discs, index, range),
            false => Neighbours::default(),
        };
        Company {
            index,
            discs: tick.discs,
            manners: tick.manners,
            near,
            packs: tick.packs,
        }
    }

    fn obey_stick(&mut self, wish: Vec2, index: usize, delta: f32) -> Vec2 {
        self.wish = wish;
        self.momentum = obey(self.momentum, wish, self.settings.acceleration() * delta);
        self.manner = Manner::of_passer_by(wish, index);
        match self.settings.drive {
            Drive::Grid => self.slide(self.momentum, delta),
            _ => self.momentum,
        }
    }

    fn walk(&mut self, pull: Pull, company: &Company, delta: f32) -> Vec2 {
        self.wish = pull.wish;
        let resting = self.is_resting();
        if resting && self.state != State::AtTarget {
            // One who has been jostled well out of its pack no longer marks where that ends.
            let (drift, radius) = (
                self.resting_place.distance(self.feet.xz()),
                self.settings.radius,
            );
            let belongs = |&goal: &Vec3| {
                drift < 2.0 * radius
                    || goal.distance(self.feet) < company.packs.radius(goal, radius) + 2.0 * radius
            };
            self.manner.settled = self.manner.settled.filter(belongs);
        } else {
            self.manner.settled = self.goal().filter(|_| resting);
        }
        let pull = self.mind_manners(pull, company, delta);
        let max_change = self.settings.acceleration() * delta;
        let momentum = accelerate(self.momentum, pull.wish, max_change, pull.max_drift);
        let wanted = momentum.clamp_length_max(pull.cap);

        let (velocity, cause) = if resting && wanted == Vec2::ZERO {
            (wanted, Bent::No)
        } else if company.near.is_empty() {
            (self.slide(wanted, delta), Bent::ByWall)
        } else {
            self.avoid(wanted, company, delta)
        };
        let is_bent = velocity.distance_squared(wanted) > 1e-4 * wanted.length_squared();
        self.bent = match (pull.wish != self.wish, is_bent) {
            (true, _) => Bent::ByCrowd,
            (_, true) => cause,
            _ => Bent::No,
        };
        self.momentum = if is_bent || wanted == Vec2::ZERO {
            velocity
        } else {
            momentum
        };
        velocity
    }

    /// Makes way, or else claims the way and veers to pass.
    fn mind_manners(&mut self, pull: Pull, company: &Company, delta: f32) -> Pull {
        let (settings, way_left) = (&self.settings, self.distance_left());
        let rank = match self.is_resting() {
            true => Rank::RESTING,
            false => {
                Rank::new(settings.avoidance.priority, way_left, company.index).with_luck(self.luck)
            }
        };
        // Along a wall, the way that a body will really go is what others must clear.
        let along_walls = |velocity| {
            self.footing
                .along_walls(self.feet.xz(), velocity, settings.radius)
        };
        if let Some(claim) = company.make_way(rank, pull.wish, settings.speed, along_walls) {
            self.manner.claim = Some(claim);
            return Pull::along(claim.velocity);
        }
        if self.is_resting() {
            return Pull::along(company.unstack(settings.speed));
        }
        let stalled = self
            .order
            .as_ref()
            .map_or(0.0, |order| order.progress.stalled);
        let presses = stalled > HELD_UP || (self.insisting > 0.0 && company.is_given_way());
        self.insisting = if presses {
            INSISTENCE
        } else {
            self.insisting - delta
        };
        self.manner.claim = Some(Claim {
            velocity: if self.insisting > 0.0 {
                along_walls(pull.wish)
            } else {
                pull.wish
            },
            rank,
            insists: self.insisting > 0.0,
            hops: 0,
            goal: self.goal().filter(|&goal| {
                self.bent == Bent::ByCrowd
                    && way_left <= company.packs.radius(goal, settings.radius)
            }),
        });
        let way_left = way_left - self.quarry().map_or(0.0, |quarry| quarry.reach(settings));
        let wish = company.veer(
            pull.wish,
            settings.avoidance.horizon,
            way_left,
            self.insisting > 0.0,
        );
        Pull { wish, ..pull }
    }

    /// `wanted`, or the nearest velocity that keeps the body off the walls for this tick.
    fn slide(&self, wanted: Vec2, delta: f32) -> Vec2 {
        let (centre, radius) = (self.feet.xz(), self.settings.radius);
        if !self.keeps_to_grid()
            || self
                .footing
                .is_clear(centre, centre + wanted * delta, radius)
        {
            return wanted;
        }
        let mut limits = Limits::new(wanted.length());
        self.footing.limit(&mut limits, centre, radius, delta);
        limits.nearest(wanted)
    }

    fn avoid(&self, wanted: Vec2, company: &Company, delta: f32) -> (Vec2, Bent) {
        let (me, settings) = (company.me(), &self.settings);
        let max_speed = settings.speed.max(wanted.length());
        let mut limits = Limits::new(max_speed);
        // Bodies that were spawned in a heap would lock each other in.
        let untangles = self.is_resting() && company.within(-0.1 * me.radius).next().is_some();
        for (_, other) in company.others() {
            let gap = me.gap_to(other);
            if gap < 2.0 * max_speed * delta
                && !untangles
                && let Some(plane) = contact_limit(me, other, gap, delta)
            {
                limits.require(plane);
            }
        }
        let hard_only = self.is_resting() || self.manner.claim.is_some_and(|claim| claim.hops > 0);
        (self.footing).limit(&mut limits, me.centre(), me.radius, WALL_HORIZON.max(delta));

        // Nothing matters beyond the moment of arrival.
        let way_left = self.distance_left() - self.quarry().map_or(0.0, |q| q.radius + me.radius);
        let to_arrive = way_left / wanted.length().max(f32::MIN_POSITIVE);
        let horizon = settings.avoidance.horizon.min(to_arrive).max(2.0 * delta);
        for (index, other) in company.others().filter(|_| !hard_only) {
            let share = me.share_with(other);
            if share > 0.0 {
                let horizon = if self.insisting > 0.0 {
                    (horizon / 4.0).max(2.0 * delta)
                } else {
                    horizon
                };
                limits.prefer(orca_limit(me, other, share, horizon, || {
                    company.apart_from(index)
                }));
            }
        }
        (limits.nearest(wanted), Bent::ByCrowd)
    }

    /// Places the body one tick further on over the grid.
    fn glide(&mut self, delta: f32) {
        let rise = match self.route.is_empty() {
            true => 0.0,
            false => {
                let ahead = self.route.target() - self.feet;
                let share = self.velocity.length() * delta / ahead.xz().length();
                ahead.y * if share < 1.0 { share } else { 1.0 }
            }
        };
        let step = self.velocity * delta + Vec3::Y * rise;
        let stays = self.settings.stays_buried && step == Vec3::ZERO && self.is_resting();
        let to = self.footing.glide(
            self.feet,
            step,
            if stays {
                0.0
            } else {
                self.settings.speed * delta
            },
        );
        self.place(to, delta);
    }

    /// Goes straight along a link, whatever is in between.
    fn cross(&mut self, exit: Vec3, delta: f32) {
        let to = self.feet.move_towards(exit, self.settings.speed * delta);
        self.place(to, delta);
        self.momentum = self.velocity.xz();
        self.wish = self.momentum;
        let crossed = match self.settings.drive {
            Drive::Manual => {
                self.feet.xz().distance(exit.xz()) <= self.settings.radius / 2.0
                    && (self.feet.y - exit.y).abs() <= self.settings.height / 2.0
            }
            _ => to == exit,
        };
        if crossed {
            self.crossing = None;
            self.note_jump();
        }
    }

    fn place(&mut self, to: Vec3, delta: f32) {
        self.velocity = (to - self.feet) / delta;
        self.placed = (self.settings.drive != Drive::Manual).then_some(to);
    }
}
