//! Reads sticks, input actions and the camera.

use glam::{Vec2, vec2};
use godot::classes::{Camera2D, Camera3D, Control, Input, InputMap};
use godot::prelude::*;

use crate::follow::options::Held;
use crate::stick::GridwalkTouchRelay;

/// `stick`, no longer than 1.
pub fn tilt(stick: Vector2) -> Vec2 {
    let stick = vec2(stick.x, stick.y).as_dvec2().clamp_length_max(1.0);
    Some(stick.as_vec2())
        .filter(|stick| stick.is_finite())
        .unwrap_or_default()
}

/// `None` if there is nothing to read. The engine's own stick has no `output`, so it is read through
/// the actions that it presses.
pub fn read_joystick(joystick: &Gd<Control>) -> Option<Vec2> {
    if let Ok(output) = joystick.get("output").try_to() {
        return Some(tilt(output));
    }
    let actions = ["action_left", "action_right", "action_up", "action_down"].map(|property| {
        let action = joystick.is_instance_valid().then(|| joystick.get(property));
        let action = action.and_then(|action| action.try_to_relaxed::<StringName>().ok());
        action.unwrap_or_default()
    });
    let (known, input) = (known(actions.each_ref()), Input::singleton());
    known.iter().any(Option::is_some).then_some(())?;
    // No dead zone comes off what a stick has pressed, as one does off a gamepad's axis.
    let is_exact = |&name: &&StringName| {
        input.get_action_strength(name) == input.get_action_raw_strength(name)
    };
    Some(match known.iter().flatten().all(is_exact) {
        true => combine(known, |name| input.get_action_strength(name)),
        false => read_known(known),
    })
}

/// From the left, right, up and down actions. Any of them may be empty or unknown. For a follower
/// that has a `joystick` of its own, what other sticks press does not count.
pub fn read_actions(actions: [&StringName; 4], joystick: Option<&Control>) -> Vec2 {
    let known = known(actions);
    let all = read_known(known);
    let Some(joystick) = joystick.filter(|joystick| all != Vec2::ZERO && joystick.is_inside_tree())
    else {
        return all;
    };
    let from_sticks = |name: &StringName| GridwalkTouchRelay::strength_from_sticks(joystick, name);
    if known.iter().flatten().all(|name| from_sticks(name) == 0.0) {
        return all;
    }
    // The engine tells only the greatest strength of all devices.
    combine(known, |name| {
        match Input::singleton().get_action_strength(name) {
            strength if strength > from_sticks(name) => strength,
            _ => 0.0,
        }
    })
}

type KnownActions<'a> = [Option<&'a StringName>; 4];

fn known(actions: [&StringName; 4]) -> KnownActions<'_> {
    actions.map(|name| {
        Some(name).filter(|name| !name.is_empty() && InputMap::singleton().has_action(*name))
    })
}

fn read_known(known: KnownActions) -> Vec2 {
    // A dead zone for each action would pull the angle towards the axes; this one is round.
    match known {
        [Some(left), Some(right), Some(up), Some(down)] => {
            tilt(Input::singleton().get_vector(left, right, up, down))
        }
        _ => combine(known, |name| Input::singleton().get_action_strength(name)),
    }
}

fn combine(known: KnownActions, strength: impl Fn(&StringName) -> f32) -> Vec2 {
    let [left, right, up, down] = known.map(|name| name.map_or(0.0, &strength));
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
