//! Drives rigid bodies by their velocity, so that they push and are stopped as physics says.

use glam::Vec3;
use godot::classes::{PhysicsServer2D, PhysicsServer3D, RigidBody2D, RigidBody3D};
use godot::prelude::*;

use crate::space::{to_2d, to_3d};

/// `spin` is in radians a second, from +x towards +z; with `None` the body turns as it likes.
pub fn drive_2d(body: &mut Gd<RigidBody2D>, velocity: Vec3, spin: Option<f32>, delta: f32) {
    if body.is_sleeping() && velocity == Vec3::ZERO && spin.is_none_or(|spin| spin == 0.0) {
        return;
    }
    // Seen from above, nothing falls.
    let state = PhysicsServer2D::singleton().body_get_direct_state(body.get_rid());
    let gravity = state.map_or(Vector2::ZERO, |state| state.get_total_gravity());
    body.set_linear_velocity(to_2d(velocity) - gravity * delta);
    spin.inspect(|&spin| body.set_angular_velocity(spin));
}

/// As [`drive_2d`]. Unless it `flies`, the body keeps its own vertical speed.
pub fn drive_3d(
    body: &mut Gd<RigidBody3D>,
    velocity: Vec3,
    spin: Option<f32>,
    flies: bool,
    delta: f32,
) {
    if body.is_sleeping() && velocity == Vec3::ZERO && spin.is_none_or(|spin| spin == 0.0) {
        return;
    }
    let rise = match flies {
        true => {
            let state = PhysicsServer3D::singleton().body_get_direct_state(body.get_rid());
            velocity.y - state.map_or(0.0, |state| state.get_total_gravity().y) * delta
        }
        false => body.get_linear_velocity().y,
    };
    body.set_linear_velocity(to_3d(velocity.with_y(rise)));
    spin.inspect(|&spin| body.set_angular_velocity(Vector3::DOWN * spin));
}
