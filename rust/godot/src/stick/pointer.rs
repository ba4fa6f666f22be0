use godot::classes::{
    InputEvent, InputEventMouseButton, InputEventMouseMotion, InputEventScreenDrag,
    InputEventScreenTouch,
};
use godot::global::MouseButton;
use godot::prelude::*;

/// Stands for the mouse where a finger's index is expected.
pub const MOUSE: i32 = -2;
/// iOS reports a canceled touch as a plain lift at this place of the window.
const IOS_CANCEL: Vector2 = Vector2::new(-1.0, -1.0);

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

    /// As [`Self::read`], for an event that is still in window pixels.
    pub fn read_from_window(event: &Gd<InputEvent>) -> Option<Self> {
        let pointer = Self::read(event)?;
        let is_canceled = pointer.phase == Phase::Up && pointer.position == IOS_CANCEL;
        Some(Self {
            phase: if is_canceled {
                Phase::Canceled
            } else {
                pointer.phase
            },
            ..pointer
        })
    }

    pub fn is_emulated_mouse(self) -> bool {
        self.emulated && self.finger == MOUSE
    }
}
