use godot::classes::{
    InputEvent, InputEventMouseButton, InputEventMouseMotion, InputEventScreenDrag,
    InputEventScreenTouch,
};
use godot::global::MouseButton;
use godot::prelude::*;

/// Stands for the mouse where a finger's index is expected.
pub const MOUSE: i32 = -2;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    Down,
    Moved,
    Up,
    Canceled,
}

/// What a finger or the left mouse button did.
#[derive(Clone, Copy)]
pub struct Pointer {
    pub finger: i32,
    pub phase: Phase,
    pub position: Vector2,
    /// The engine made this mouse event from a touch, or this touch from a mouse event.
    pub emulated: bool,
}

impl Pointer {
    pub fn read(event: &Gd<InputEvent>) -> Option<Self> {
        let button_phase = || match (event.is_canceled(), event.is_pressed()) {
            (true, _) => Phase::Canceled,
            (_, true) => Phase::Down,
            _ => Phase::Up,
        };
        let (finger, phase, position) = match_class! { event.clone(),
            touch @ InputEventScreenTouch => {
                (touch.get_index(), button_phase(), touch.get_position())
            },
            drag @ InputEventScreenDrag => (drag.get_index(), Phase::Moved, drag.get_position()),
            motion @ InputEventMouseMotion => (MOUSE, Phase::Moved, motion.get_position()),
            button @ InputEventMouseButton => {
                if button.get_button_index() != MouseButton::LEFT {
                    return None;
                }
                (MOUSE, button_phase(), button.get_position())
            },
            _ => return None,
        };
        Some(Self {
            finger,
            phase,
            position,
            emulated: event.get_device() == InputEvent::DEVICE_ID_EMULATION,
        })
    }

    pub fn is_emulated_mouse(self) -> bool {
        self.emulated && self.finger == MOUSE
    }
}
