//! An agent that a stick moves, in place of an order.

use glam::{Vec2, Vec3};

use super::{Agent, situation};
use crate::follow::avoidance::avoid_walls;
use crate::follow::ledge_guard::Beyond;
use crate::follow::settings::Drive;
use crate::follow::situation::Situation;
use crate::grid::Grid;
use crate::steer::Steering;

/// A piece takes no step for a stick that is tilted less than this.
const LEAST_TILT: f32 = 0.3;

impl Agent {
    /// Walks at `velocity` in place of any order, with no help around walls, or stops doing so.
    pub fn steer(&mut self, velocity: Option<Vec2>) {
        if velocity.is_some() {
            self.stop();
        }
        self.steered_velocity = velocity;
    }

    /// Holds a stick until the next call. It lies along the world's x and z, and is no longer
    /// than 1. A push cancels the order, and leads around what is in the way. `None` takes the
    /// stick away.
    pub fn set_stick(&mut self, stick: Option<Vec2>) {
        if stick.is_some() || self.stick.is_some() {
            self.stick.get_or_insert_default().stick = stick;
            self.steered_velocity.take_if(|_| stick.is_none());
        }
    }

    /// Drops any segment that a released stick has left to finish.
    pub fn drop_stick_segment(&mut self) {
        if let Some(stick) = &mut self.stick {
            stick.steering.stop();
        }
    }

    /// What leads the stick around obstacles, once the agent has had a stick.
    pub fn steering(&self) -> Option<&Steering> {
        self.stick.as_ref().map(|stick| &stick.steering)
    }

    /// The way that the stick leads, as [`Steering::path`]. Empty with no stick.
    pub fn steering_path(&self) -> Vec<Vec3> {
        let held = self.stick.as_ref().filter(|held| held.stick.is_some());
        held.map(|held| held.steering.path()).unwrap_or_default()
    }

    /// Turns the stick, if the agent has one, into this tick's velocity.
    pub(in crate::follow) fn read_stick(
        &mut self,
        grid: &mut Grid,
        delta: f32,
        is_exempt: impl FnOnce(&Self, Vec2) -> bool,
    ) {
        if self.is_held() {
            return self.steer(None);
        }
        let is_driving = self.is_driving();
        let Some(mut held) = self
            .stick
            .take_if(|held| is_driving && held.stick.is_some())
        else {
            return;
        };
        if self.piece.is_some() {
            let stick = self.stick.insert(held).stick;
            return self.steer(stick.filter(|stick| stick.length() >= LEAST_TILT));
        }
        let (has_order, is_exempt) = (self.goal().is_some(), |motion| is_exempt(self, motion));
        let is_on_grid =
            !self.is_airborne && !self.settings.flies() && !grid.frame().shape().is_hexagon();
        let grid = Some(grid).filter(|grid| grid.is_baked() && is_on_grid);
        let velocity = held.velocity(grid, situation!(self), has_order, delta, is_exempt);
        self.stick = Some(held);
        self.steer(velocity);
    }

    /// Looks for drops if the stick is to be kept from them. It always is once steering has led it
    /// somewhere that it would not have gone by itself.
    pub(in crate::follow) fn watch_ledges(
        &mut self,
        delta: f32,
        mut probe: impl FnMut(&Self, Vec2) -> Beyond,
    ) {
        let Some(mut held) = self.stick.take() else {
            return;
        };
        let is_guarded = self.settings.guards_ledges
            || held.steering.has_helped() && self.footing.knows_ledges();
        let may_fall = self.settings.drive != Drive::Grid
            && self.steered_velocity.is_some()
            && !self.is_airborne;
        if is_guarded && may_fall {
            self.track_floor(delta);
            held.guard.look(
                situation!(self),
                self.steered_velocity.unwrap_or_default(),
                delta,
                |motion| probe(self, motion),
            );
        } else {
            held.guard.rest();
        }
        self.stick = Some(held);
    }

    pub(super) fn obey_stick(&mut self, wish: Vec2, index: usize, delta: f32) {
        self.yielding.claim_as_passer_by(wish, index);
        self.yielding.forget_post();
        self.order.leave_group();
        let momentum = self.motion.steered(wish, &self.settings, delta);
        let velocity = match self.settings.drive {
            Drive::Grid => avoid_walls(momentum, situation!(self), delta),
            _ => (self.stick.as_ref()).map_or(momentum, |held| held.guard.limit(momentum)),
        };
        self.motion.set(wish, momentum, velocity);
    }
}
