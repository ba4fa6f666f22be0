//! The stick's enums, and checks on the values that its properties are given.

use std::fmt::Display;

use godot::prelude::*;
use gridwalk::stick::{Mode, Snap};

use crate::refuse;

pub const MODES: [Mode; 3] = [Mode::Fixed, Mode::Dynamic, Mode::Following];
pub const SNAPS: [Snap; 5] = [
    Snap::None,
    Snap::Four,
    Snap::Eight,
    Snap::Horizontal,
    Snap::Vertical,
];
pub const VISIBILITY_WHEN_TOUCHED: i64 = 1;

/// A named enum of the class. Each constant has a name and a help text, and its place is its value.
pub struct Enum {
    pub name: &'static str,
    pub constants: &'static [(&'static str, &'static str)],
}

pub const JOYSTICK_MODE: Enum = Enum {
    name: "JoystickMode",
    constants: &[
        (
            "JOYSTICK_FIXED",
            "The base stays put, and only a touch on it counts.",
        ),
        (
            "JOYSTICK_DYNAMIC",
            "The base jumps to a touch anywhere in the control.",
        ),
        (
            "JOYSTICK_FOLLOWING",
            "The base jumps to a touch, and a finger that passes the rim pulls it along.",
        ),
    ],
};

pub const VISIBILITY_MODE: Enum = Enum {
    name: "VisibilityMode",
    constants: &[
        ("VISIBILITY_ALWAYS", "Drawn all the time."),
        ("VISIBILITY_WHEN_TOUCHED", "Drawn only while it is held."),
    ],
};

pub const SNAP_MODE: Enum = Enum {
    name: "SnapMode",
    constants: &[
        ("SNAP_NONE", "Any direction."),
        ("SNAP_4_WAY", "Left, right, up or down."),
        ("SNAP_8_WAY", "Left, right, up, down or a diagonal."),
        ("SNAP_HORIZONTAL", "Only left and right count."),
        ("SNAP_VERTICAL", "Only up and down count."),
    ],
};

impl Enum {
    fn has(&self, property: &str, value: i64) -> bool {
        let fits = (0..self.constants.len() as i64).contains(&value);
        require(fits, property, &format!("a {}", self.name), value)
    }
}

fn require(fits: bool, property: &str, wanted: &str, value: impl Display) -> bool {
    fits || refuse::require(
        "joystick",
        false,
        property,
        &format!("{wanted}, but got {value}"),
    )
}

pub fn is_joystick_mode(property: &str, value: &i64) -> bool {
    JOYSTICK_MODE.has(property, *value)
}

pub fn is_visibility_mode(property: &str, value: &i64) -> bool {
    VISIBILITY_MODE.has(property, *value)
}

pub fn is_snap_mode(property: &str, value: &i64) -> bool {
    SNAP_MODE.has(property, *value)
}

fn is_up_to(most: f32, property: &str, value: &f32) -> bool {
    let fits = (0.0..=most).contains(value);
    require(fits, property, &format!("from 0 to {most}"), value)
}

pub fn is_size(property: &str, value: &f32) -> bool {
    is_up_to(100_000.0, property, value)
}

pub fn is_share(property: &str, value: &f32) -> bool {
    is_up_to(1.0, property, value)
}

pub fn is_duration(property: &str, value: &f32) -> bool {
    is_up_to(60.0, property, value)
}

pub fn is_finite_point(property: &str, value: &Vector2) -> bool {
    require(value.is_finite(), property, "finite", value)
}

pub fn is_finite_rect(property: &str, value: &Rect2) -> bool {
    require(value.is_finite(), property, "finite", value)
}

pub fn is_anything<T>(_property: &str, _value: &T) -> bool {
    true
}
