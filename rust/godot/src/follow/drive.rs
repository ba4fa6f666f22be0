//! Reads a follower's body before the crowd steps, and moves it afterwards.

use glam::{Vec2, Vec3, Vec3Swizzles};
use godot::classes::AnimationTree;
use godot::prelude::*;
use gridwalk::follow::{Agent, Drive, Gait, turn};

use super::animation::Animator;
use super::body::{Body, Pose};
use super::climb::{self, Legs};
use super::follower::Follower;
use super::options::DRIVE_GRID;
use super::steering::{SteerInput, leads_onto_lift};
use crate::space::{is_in_world, to_2d, to_3d};

/// A body turns at full speed from a third of its walking speed on.
const FULL_TURN_GAIN: f32 = 3.0;

/// A copy of what an agent decided, so that the crowd need not be borrowed while a body moves.
pub struct Move {
    /// `None` leaves the body alone.
    way: Option<MoveMethod>,
    velocity: Vec3,
    /// Its speed as a share of the full speed.
    effort: f32,
    pace: Vec2,
    gait: Gait,
}

#[derive(Clone, Copy)]
enum MoveMethod {
    Slide,
    PlaceAt(Vec3),
}

impl Move {
    pub fn of(agent: &Agent) -> Self {
        let drives = agent.is_driving() && agent.settings().drive != Drive::Manual;
        Self {
            way: drives.then(|| {
                agent
                    .placed()
                    .map_or(MoveMethod::Slide, MoveMethod::PlaceAt)
            }),
            velocity: agent.velocity(),
            effort: agent.velocity().xz().length() / agent.settings().speed,
            pace: agent.pace(),
            gait: agent.gait(),
        }
    }
}

impl Follower {
    /// Tells `agent` where the body and any chased node are.
    pub fn show_body(&self, agent: &mut Agent, delta: f32) {
        let pose = self.body.borrow().as_ref().map(Body::pose);
        let pose = pose.filter(|pose| self.is_processing() && is_in_world(pose.origin()));
        self.pose.set(pose);
        agent.set_paused(pose.is_none());
        let is_disabled = || self.body().is_some_and(|body| body.spatial().is_disabled());
        agent.set_absent(pose.is_none() && is_disabled());
        let Some(pose) = pose else {
            return;
        };
        agent.observe(pose.origin() + self.size.get().to_feet, delta);
        if agent.is_chasing() {
            let target = self.target.borrow();
            let feet = target
                .as_ref()
                .and_then(|(node, to_feet)| Some(node.origin()? + *to_feet));
            agent.observe_target(feet, delta);
        }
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
            self.options.borrow().drive_mode == DRIVE_GRID,
        );
        let Some(Body::D3(body)) = body.as_ref().filter(|_| !is_placed) else {
            return false;
        };
        let is_airborne = off_floor.update(body, self.climb.get().is_some(), delta);
        self.time_off_floor.set(off_floor);
        is_airborne
    }

    /// Whether what the grid shows in the way of `motion` is something to walk up to or onto. It
    /// runs no script.
    pub fn is_exempt(&self, agent: &Agent, motion: Vec2, max_step: f32) -> bool {
        let (feet, radius) = (agent.feet(), agent.settings().radius);
        let (steering, is_placed) = (
            self.steering.borrow(),
            agent.settings().drive == Drive::Grid,
        );
        self.body().is_some_and(|body| {
            steering
                .exemptions()
                .lie_first(&body, feet + Vec3::Y * radius, motion)
                || !is_placed && leads_onto_lift(&body, feet, motion, (radius, max_step))
        })
    }

    /// A script that hears of the move may free anything, so the body is looked up afresh.
    pub fn drive(&self, step: &Move, max_step: f32, delta: f32) {
        let Some(pose) = self.pose.get() else {
            return;
        };
        let options = self.options.borrow();
        let (model_front, gravity_scale) = (options.use_model_front, options.gravity_scale);
        // A body that only shuffles in a crowd should not spin.
        let turn_speed = options.turn_speed * (step.effort * FULL_TURN_GAIN).min(1.0);
        let tree = options.animation_tree.get::<AnimationTree>();
        drop(options);
        if let Some(tree) = tree {
            self.animate(tree, step.gait, pose.to_local(step.pace, model_front));
        }
        let Some(way) = step.way else {
            self.placed_velocity.take();
            return;
        };
        let angle = match turn_speed > 0.0 && step.effort > 0.0 {
            true => turn(
                pose.front(model_front),
                step.velocity.xz(),
                turn_speed,
                delta,
            ),
            false => 0.0,
        };
        let turned = (angle != 0.0).then(|| pose.turned(angle));
        // Taken and put back, because each copy of a handle asks the engine whether it is alive.
        let Some(mut body) = self
            .driven_body
            .take()
            .filter(|body| self.drives(body))
            .or_else(|| self.body())
        else {
            return;
        };
        match way {
            MoveMethod::PlaceAt(feet) => {
                self.place(&mut body, turned.unwrap_or(pose), feet, step.velocity)
            }
            MoveMethod::Slide if self.awaits_physics.take() => {}
            MoveMethod::Slide => {
                turned.into_iter().for_each(|pose| body.set_pose(pose));
                if self.drives(&body) {
                    let legs = Legs {
                        size: self.size.get(),
                        max_step,
                        gravity_scale,
                    };
                    self.slide(&mut body, step.velocity, &legs, delta);
                }
            }
        }
        self.driven_body.set(Some(body));
    }

    fn drives(&self, body: &Body) -> bool {
        self.body
            .borrow()
            .as_ref()
            .is_some_and(|own| own.id() == body.id())
    }

    fn place(&self, body: &mut Body, pose: Pose, feet: Vec3, velocity: Vec3) {
        let is_current =
            |shown: &Vec3| shown.distance_squared(velocity) <= 1e-5 * velocity.length_squared();
        if self.placed_velocity.get().filter(is_current).is_none() {
            self.placed_velocity.set(Some(velocity));
            body.set_velocity(velocity);
        }
        if velocity != Vec3::ZERO {
            body.set_pose(pose.at(feet - self.size.get().to_feet));
        }
    }

    fn slide(&self, body: &mut Body, velocity: Vec3, legs: &Legs, delta: f32) {
        // The speed of a climb up a ladder is no jump.
        if self.placed_velocity.take().is_some() {
            body.set_velocity(Vec3::ZERO);
        }
        match body {
            Body::D2(body) => {
                body.set_velocity(to_2d(velocity));
                body.move_and_slide();
            }
            Body::D3(body) => self.climb.set(climb::slide(
                body,
                to_3d(velocity),
                legs,
                self.climb.take(),
                delta,
            )),
        }
    }

    fn animate(&self, mut tree: Gd<AnimationTree>, gait: Gait, blend: Vector2) {
        let kept = self.animator.take().filter(|animator| animator.fits(&tree));
        let mut animator =
            kept.unwrap_or_else(|| Box::new(Animator::new(&tree, self.options.borrow())));
        animator.show(&mut tree, gait, blend);
        self.animator.set(Some(animator));
    }
}
