//! Reads a follower's body, target and stick before the crowd steps.

use glam::{Vec2, Vec3};
use godot::classes::AnimationTree;
use gridwalk::follow::{Agent, Beyond, Drive, PathSource};

use super::airborne::has_landed;
use super::animation::root_velocity;
use super::body::{Body, BodyKind};
use super::follower::Follower;
use super::options::{DRIVE_CELLS, DRIVE_GRID};
use super::quarry::Quarry;
use super::rays::look_beyond;
use super::steering::{SteerInput, leads_onto_lift};
use super::surroundings::Surroundings;
use crate::space::is_in_world;

impl Follower {
    /// Tells `agent` where the body and any chased node are. It runs no script.
    pub fn show_body(&self, agent: &mut Agent, around: Surroundings, delta: f32) {
        let body = self.body.borrow();
        let pose = body.as_ref().map(Body::pose);
        let pose = pose.filter(|pose| is_in_world(pose.origin()));
        let is_slid = agent.settings().drive == Drive::Physics && agent.placed().is_none();
        let floor_velocity = body
            .as_ref()
            .filter(|_| around.has_moved && is_slid)
            .map(Body::floor_velocity);
        // The engine takes a body along with its floor only in the slide that ends this tick.
        let to_feet = self.size.get().to_feet + floor_velocity.unwrap_or_default() * delta;
        agent.follow_ground(&around.frame, || pose.map(|pose| pose.origin() + to_feet));
        agent.set_paused(pose.is_none() || !self.is_processing());
        pose.inspect(|pose| agent.observe_idle_piece(pose.origin() + to_feet));
        let pose = pose.filter(|_| self.is_processing());
        self.pose.set(pose);
        let is_disabled = || {
            body.as_ref()
                .is_some_and(|body| body.spatial().is_disabled())
        };
        agent.set_absent(pose.is_none() && is_disabled());
        let Some((body, pose)) = body.as_ref().zip(pose) else {
            return;
        };
        agent.observe(pose.origin() + to_feet, delta);
        if agent.is_chasing() {
            match &mut *self.quarry.borrow_mut() {
                Some(quarry) => quarry.show(agent, body, around.wall_layers, delta),
                None => agent.observe_target(None, delta),
            }
        }
        self.show_other_grids(agent, around);
        let (options, settings) = (self.options.borrow(), agent.settings());
        let is_carried = settings.drive == Drive::Grid || settings.source == PathSource::Direct;
        let has_gravity = settings.drive == Drive::Physics
            && options.gravity_scale > 0.0
            && !self.awaits_physics.get();
        agent.set_landed(
            is_carried
                || agent.goal().is_none()
                || has_landed(body, has_gravity, agent.own_velocity().length()),
        );
        let tree = options
            .animation_root_motion
            .then(|| options.animation_tree.get::<AnimationTree>());
        agent.set_root_motion(
            tree.flatten()
                .and_then(|tree| root_velocity(&tree, pose, delta)),
        );
    }

    /// A follower that was given a grid never leaves it.
    fn show_other_grids(&self, agent: &mut Agent, around: Surroundings) {
        let options = self.options.borrow();
        let (storey, may_leave) = (options.storey as u8, options.grid.0.is_none());
        if agent.is_chasing() {
            let theirs = self
                .quarry
                .borrow()
                .as_ref()
                .and_then(Quarry::storey)
                .unwrap_or(storey);
            if self.goal_storey.replace(theirs) != theirs {
                agent.replan();
            }
        }
        agent.set_other_grids(
            may_leave && around.has_joins,
            may_leave && self.goal_storey.get() != storey,
        );
    }

    /// Whether the `query` has changed since the agent was given it.
    pub fn has_stale_query(&self) -> bool {
        self.query_watch
            .borrow()
            .as_ref()
            .is_some_and(|watch| watch.has_changed())
    }

    /// Gives the agent its stick for this tick. That may run a script.
    pub fn read_stick(&self, delta: f32) {
        let stick = SteerInput::read(&self.steering);
        let is_airborne = self.is_airborne(delta);
        self.agent(|agent| {
            agent.set_stick(Some(stick));
            agent.set_airborne(is_airborne);
        });
    }

    /// A body that is placed on the grid never is.
    fn is_airborne(&self, delta: f32) -> bool {
        let mut off_floor = self.time_off_floor.take();
        let (body, is_placed) = (
            self.body.borrow(),
            matches!(self.options.borrow().drive_mode, DRIVE_GRID | DRIVE_CELLS),
        );
        let Some(BodyKind::Character3D(body)) =
            body.as_ref().filter(|_| !is_placed).map(|body| &body.kind)
        else {
            return false;
        };
        let is_airborne = off_floor.update(body, delta);
        self.time_off_floor.set(off_floor);
        is_airborne
    }

    /// Whether what the grid shows in the way of `motion` is something to walk up to or onto. It
    /// runs no script.
    pub fn is_exempt(&self, agent: &Agent, motion: Vec2, around: Surroundings) -> bool {
        let (feet, radius) = (agent.feet(), agent.settings().radius);
        let may_ride = around.has_lifts && agent.settings().drive != Drive::Grid;
        self.body.borrow().as_ref().is_some_and(|body| {
            (self.steering.borrow().exemptions()).lie_first(body, feet + Vec3::Y * radius, motion)
                || may_ride && leads_onto_lift(body, feet, motion, (radius, around.max_step))
        })
    }

    /// What the body would meet past the edge of the grid's floor. It runs no script.
    pub fn beyond(&self, agent: &Agent, motion: Vec2, around: Surroundings) -> Beyond {
        (self.body.borrow().as_ref()).map_or(Beyond::Floor, |body| {
            look_beyond(body, agent.feet(), motion, around.max_step)
        })
    }
}
