//! Moves, turns and animates a follower's body after the crowd has stepped.

use glam::{Vec2, Vec3, Vec3Swizzles};
use godot::classes::AnimationTree;
use godot::prelude::*;
use gridwalk::follow::{Agent, Drive, Gait, PathSource, turn};

use super::animation::Animator;
use super::body::{Body, BodyKind, Pose};
use super::climb::Legs;
use super::follower::Follower;
use super::rigid;
use crate::space::{to_2d, to_3d};
use crate::spatial::Spatial;

/// A body turns at full speed from a third of its walking speed on.
const FULL_TURN_GAIN: f32 = 3.0;

/// A copy of what an agent decided, so that the crowd need not be borrowed while a body moves.
pub struct Move {
    /// `None` leaves the body alone.
    way: Option<MoveMethod>,
    velocity: Vec3,
    /// Its own velocity, as a share of the full speed.
    effort: Vec2,
    pace: Vec2,
    gait: Gait,
    is_jumping: bool,
    drive: Drive,
}

#[derive(Clone, Copy)]
enum MoveMethod {
    Slide,
    Fly,
    PlaceAt(Vec3),
    /// The game slides the body, and is only helped over steps.
    Assist,
}

impl Move {
    pub fn of(agent: &Agent) -> Self {
        let settings = agent.settings();
        let way = match (agent.placed(), settings.drive, settings.source) {
            (Some(feet), ..) => Some(MoveMethod::PlaceAt(feet)),
            (_, Drive::Manual, PathSource::Direct) => None,
            (_, Drive::Manual, _) => Some(MoveMethod::Assist),
            (.., PathSource::Direct) => Some(MoveMethod::Fly),
            _ => Some(MoveMethod::Slide),
        };
        Self {
            way: way.filter(|_| agent.is_driving()),
            velocity: agent.velocity(),
            effort: agent.own_velocity() / settings.speed.max(f32::MIN_POSITIVE),
            pace: agent.pace(),
            gait: agent.gait(),
            is_jumping: agent.is_jumping(),
            drive: settings.drive,
        }
    }
}

impl Follower {
    /// A script that hears of the move may free anything, so the body is looked up afresh.
    pub fn drive(&self, step: &Move, max_step: f32, delta: f32) {
        let Some(pose) = self.pose.get() else {
            return;
        };
        let options = self.options.borrow();
        let legs = Legs {
            size: self.size.get(),
            max_step: if options.climb_steps { max_step } else { 0.0 },
            gravity_scale: options.gravity_scale,
        };
        let (tree, model_front) = (
            options.animation_tree.get::<AnimationTree>(),
            options.use_model_front,
        );
        drop(options);
        if let Some(tree) = tree {
            self.animate(tree, step, pose.to_local(step.pace, model_front));
        }
        if matches!(step.way, None | Some(MoveMethod::Assist)) {
            self.placed_velocity.take();
        }
        let Some(way) = step.way else {
            return;
        };
        // Taken and put back, because each copy of a handle asks the engine whether it is alive.
        let Some(mut body) = (self.driven_body.take())
            .filter(|body| self.drives(body))
            .or_else(|| self.body())
        else {
            return;
        };
        let angle = self.turn_angle(pose, step.effort, delta);
        let turned = angle
            .filter(|&angle| angle != 0.0)
            .map(|angle| pose.turned(angle));
        match way {
            MoveMethod::PlaceAt(feet) => {
                if step.is_jumping && step.drive != Drive::Grid {
                    body.leave_floor();
                    if !self.drives(&body) {
                        return;
                    }
                }
                if step.drive == Drive::Manual {
                    // The game's own code goes on from this velocity, and would add to the move.
                    body.show_velocity(Vec3::ZERO);
                    body.set_pose(turned.unwrap_or(pose).at(feet - self.size.get().to_feet));
                } else {
                    self.place(&mut body, pose, turned, feet, step.velocity);
                }
            }
            _ if self.awaits_physics.take() => {}
            MoveMethod::Assist => {
                if let BodyKind::Character3D(body) = &mut body.kind {
                    let mut footwork = self.footwork.take();
                    footwork.assist(body, to_3d(step.velocity.with_y(0.0)), &legs, delta);
                    self.footwork.set(footwork);
                }
            }
            MoveMethod::Slide | MoveMethod::Fly => {
                let spin = angle.map(|angle| angle / delta);
                if let Some(pose) = turned.filter(|_| !spins(&body)) {
                    body.set_pose(pose);
                }
                if self.drives(&body) {
                    let legs = matches!(way, MoveMethod::Slide).then_some(&legs);
                    self.slide(&mut body, step.velocity, spin, legs, delta);
                }
            }
        }
        self.driven_body.set(Some(body));
    }

    /// Towards the `look_target`, or else the body's way. `None` for a body that is never turned.
    fn turn_angle(&self, pose: Pose, effort: Vec2, delta: f32) -> Option<f32> {
        let options = self.options.borrow();
        let front = || pose.front(options.use_model_front);
        let watched = options
            .look_target
            .get::<Node>()
            .and_then(Spatial::of)
            .and_then(|node| node.origin());
        match watched.and_then(|point| (point - pose.origin()).xz().try_normalize()) {
            Some(way) if options.turn_speed == 0.0 => Some(front().angle_to(way))
                .map(|angle| if angle.abs() < 1e-3 { 0.0 } else { angle }),
            _ if options.turn_speed == 0.0 => None,
            Some(way) => Some(turn(front(), way, options.turn_speed, delta)),
            None if effort == Vec2::ZERO => Some(0.0),
            // A body that only shuffles in a crowd should not spin.
            None => Some(turn(
                front(),
                effort,
                options.turn_speed * (effort.length() * FULL_TURN_GAIN).min(1.0),
                delta,
            )),
        }
    }

    fn drives(&self, body: &Body) -> bool {
        self.body
            .borrow()
            .as_ref()
            .is_some_and(|own| own.id() == body.id())
    }

    fn place(&self, body: &mut Body, pose: Pose, turned: Option<Pose>, feet: Vec3, velocity: Vec3) {
        let is_current =
            |shown: &Vec3| shown.distance_squared(velocity) <= 1e-5 * velocity.length_squared();
        let is_rigid = matches!(body.kind, BodyKind::Rigid2D(_) | BodyKind::Rigid3D(_));
        if is_rigid || self.placed_velocity.get().filter(is_current).is_none() {
            self.placed_velocity.set(Some(velocity));
            body.show_velocity(velocity);
        }
        if velocity != Vec3::ZERO || turned.is_some() {
            body.set_pose(turned.unwrap_or(pose).at(feet - self.size.get().to_feet));
        }
    }

    /// A body with no `legs` flies.
    fn slide(
        &self,
        body: &mut Body,
        velocity: Vec3,
        spin: Option<f32>,
        legs: Option<&Legs>,
        delta: f32,
    ) {
        // The speed of a climb up a ladder is no jump.
        if self.placed_velocity.take().is_some() {
            body.show_velocity(Vec3::ZERO);
        }
        match (&mut body.kind, legs) {
            (BodyKind::Character2D(body), _) => {
                body.set_velocity(to_2d(velocity));
                body.move_and_slide();
            }
            (BodyKind::Character3D(body), Some(legs)) => {
                let mut footwork = self.footwork.take();
                footwork.slide(body, to_3d(velocity), legs, delta);
                self.footwork.set(footwork);
            }
            (BodyKind::Character3D(body), None) => {
                body.set_velocity(to_3d(velocity));
                body.move_and_slide();
            }
            (BodyKind::Rigid2D(body), _) => rigid::drive_2d(body, velocity, spin, delta),
            (BodyKind::Rigid3D(body), _) => {
                rigid::drive_3d(body, velocity, spin, legs.is_none(), delta)
            }
            (BodyKind::Plain, _) => {}
        }
    }

    fn animate(&self, mut tree: Gd<AnimationTree>, step: &Move, blend: Vector2) {
        let kept = self.animator.take().filter(|animator| animator.fits(&tree));
        let mut animator =
            kept.unwrap_or_else(|| Box::new(Animator::new(&tree, self.options.borrow())));
        animator.show(&mut tree, step.gait, step.is_jumping, blend);
        self.animator.set(Some(animator));
    }
}

/// Whether physics turns the body, given its angular velocity.
fn spins(body: &Body) -> bool {
    match &body.kind {
        BodyKind::Rigid2D(body) => !body.is_lock_rotation_enabled(),
        BodyKind::Rigid3D(body) => !body.is_lock_rotation_enabled(),
        _ => false,
    }
}
