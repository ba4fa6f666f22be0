//! Reads sticks, input actions and the camera.

use glam::{Vec2, vec2};
use godot::classes::{Camera2D, Camera3D, Control, Input, InputMap};
use godot::prelude::*;

use crate::follow::options::Held;

/// `stick`, no longer than 1.
pub fn tilt(stick: Vector2) -> Vec2 {
    let stick = vec2(stick.x, stick.y).as_dvec2().clamp_length_max(1.0);
    Some(stick.as_vec2())
        .filter(|stick| stick.is_finite())
        .unwrap_or_default()
}

/// The engine's own stick has no `output`, so it is read through the actions that it presses.
pub fn read_joystick(joystick: &Gd<Control>) -> Vec2 {
    if let Ok(output) = joystick.get("output").try_to() {
        return tilt(output);
    }
    let actions = ["action_left", "action_right", "action_up", "action_down"].map(|property| {
        let action = joystick.is_instance_valid().then(|| joystick.get(property));
        let action = action.and_then(|action| action.try_to_relaxed::<StringName>().ok());
        action.unwrap_or_default()
    });
    read_actions(actions.each_ref())
}

/// From the left, right, up and down actions. Any of them may be empty or unknown.
pub fn read_actions(actions: [&StringName; 4]) -> Vec2 {
    let known = actions.map(|name| {
        Some(name).filter(|name| !name.is_empty() && InputMap::singleton().has_action(*name))
    });
    if known == [None; 4] {
        return Vec2::ZERO;
    }
    let input = Input::singleton();
    // A dead zone for each action would pull the angle towards the axes; this one is round.
    if let [Some(left), Some(right), Some(up), Some(down)] = known {
        return tilt(input.get_vector(left, right, up, down));
    }
    let [left, right, up, down] =
        known.map(|name| name.map_or(0.0, |name| input.get_action_strength(name)));
    tilt(Vector2::new(right - left, down - up))
}

/// The direction along the ground that is to the right on `camera`'s screen.
pub fn screen_right(camera: Held) -> Vec2 {
    let Some(camera) = camera
        .get::<Node>()
        .filter(|camera| camera.is_inside_tree())
    else {
        return Vec2::X;
    };
    let right = match_class! { camera,
        camera @ Camera3D => {
            let right = camera.get_global_basis().col_a();
            vec2(right.x, right.z)
        },
        camera @ Camera2D => match camera.is_ignoring_rotation() {
            true => Vec2::X,
            false => Vec2::from_angle(camera.get_global_rotation()),
        },
        _ => Vec2::X,
    };
    right.normalize_or(Vec2::X)
}
