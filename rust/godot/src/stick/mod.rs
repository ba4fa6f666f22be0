//! The on-screen stick: one implementation, registered under two names.

mod actions;
mod class;
mod draw;
mod options;
mod pointer;
mod registration;
mod relay;
mod screen_buttons;
mod shared;

use godot::classes::notify::ControlNotification;
use godot::classes::{Control, Curve, IControl, Texture2D};
use godot::prelude::*;
use godot::register::info::PropertyInfo;

use crate::refuse::may_touch;
pub use registration::on_stage_init;
pub use relay::GridwalkTouchRelay;
use shared::{Joystick, Properties, StickState};

type Texture = Option<Gd<Texture2D>>;

class::joystick_class! {
    /// An on-screen stick for fingers and the mouse.
    ///
    /// Read `output`, let it press input actions, or assign it to a follower's `joystick`.
    ///
    /// It has every member of the `VirtualJoystick` that is built into Godot 4.7, and is the same on
    /// every version of the engine.
    TouchJoystick
}

class::joystick_class! {
    /// An on-screen stick for fingers and the mouse, under the name that Godot 4.7 gives its own.
    ///
    /// From 4.7 on, the engine's class takes this one's place and scenes open unchanged, without
    /// the members that Gridwalk adds. Use `TouchJoystick` to keep those on every version.
    VirtualJoystick
}
