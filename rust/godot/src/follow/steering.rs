//! Turns a stick, input actions or `steer()` into the stick that a follower's agent holds.

mod exemptions;
mod inputs;
mod lifts;

use std::cell::{Cell, RefCell};

use glam::Vec2;
use godot::classes::{Control, Engine};
use godot::prelude::*;
use gridwalk::steer;

use super::options::Held;
use exemptions::Exemptions;
pub(super) use exemptions::leads_onto_lift;

const UNREADABLE_JOYSTICK: &str = "Nothing can be read from the follower's Joystick: it has no Vector2 named output, and names no input action that exists. Assign a TouchJoystick, or give the stick its four actions.";

/// The public fields are the follower's properties of the same names.
#[derive(Default)]
pub struct SteerInput {
    pub joystick: Held,
    pub action_left: StringName,
    pub action_right: StringName,
    pub action_up: StringName,
    pub action_down: StringName,
    pub camera: Held,
    pub look_ahead: f32,
    pub assist_strength: f32,
    pub assist_ignore_mask: u32,
    pub steer_replan_interval: f32,
    pub max_detour_ratio: f32,
    pub max_detour_angle: f32,
    pub finish_segment_on_release: bool,
    exceptions: Vec<InstanceId>,
    /// From the first call of `steer()` on.
    held: Option<Vec2>,
    has_warned: Cell<bool>,
}

impl SteerInput {
    pub fn new(metre: f32) -> Self {
        let defaults = steer::Settings::at_scale(metre);
        Self {
            look_ahead: defaults.look_ahead,
            assist_strength: defaults.strength,
            steer_replan_interval: defaults.replan_interval,
            max_detour_ratio: defaults.max_detour_ratio,
            max_detour_angle: defaults.max_detour_angle,
            finish_segment_on_release: defaults.finish_segment,
            ..Self::default()
        }
    }

    /// Whether the tick should call [`Self::read`]. It is read again after any property is set.
    pub fn has_input(&self) -> bool {
        self.held.is_some()
            || self.joystick.0.is_some()
            || self.actions().iter().any(|name| !name.is_empty())
    }

    pub fn actions(&self) -> [&StringName; 4] {
        [
            &self.action_left,
            &self.action_right,
            &self.action_up,
            &self.action_down,
        ]
    }

    pub fn steer(&mut self, stick: Vector2) {
        self.held = Some(inputs::tilt(stick));
    }

    /// For `stop()`.
    pub fn let_go(&mut self) {
        self.held = self.held.and(Some(Vec2::ZERO));
    }

    pub fn set_exception(&mut self, node: InstanceId, excepted: bool) {
        self.exceptions
            .retain(|&other| other != node && other.lookup_validity());
        self.exceptions.extend(excepted.then_some(node));
    }

    /// That may run a script, as [`Self::read`] does.
    pub fn warning(input: &RefCell<Self>) -> Option<&'static str> {
        let joystick = input.borrow().joystick.get::<Control>()?;
        // The editor runs no script of the game, and does not have its actions.
        let names_action =
            || joystick.get("action_left").booleanize() || joystick.get("action_up").booleanize();
        let is_unknown = Engine::singleton().is_editor_hint()
            && (joystick.get_script().is_some() || names_action());
        (!is_unknown && inputs::read_joystick(&joystick).is_none()).then_some(UNREADABLE_JOYSTICK)
    }

    pub fn assist(&self) -> steer::Settings {
        steer::Settings {
            look_ahead: self.look_ahead,
            strength: self.assist_strength,
            replan_interval: self.steer_replan_interval,
            max_detour_ratio: self.max_detour_ratio,
            max_detour_angle: self.max_detour_angle,
            finish_segment: self.finish_segment_on_release,
        }
    }

    pub(super) fn exemptions(&self) -> Exemptions<'_> {
        Exemptions {
            layers: self.assist_ignore_mask,
            nodes: &self.exceptions,
        }
    }

    /// The stick along the world's x and z. An on-screen one may run a script, so `input` is not
    /// borrowed while that is read.
    pub fn read(input: &RefCell<Self>) -> Vec2 {
        let joystick = input.borrow().joystick.get::<Control>();
        let tilt = joystick.as_ref().map(inputs::read_joystick);
        let joystick = joystick.filter(Gd::is_instance_valid);
        if tilt == Some(None) && joystick.is_some() && !input.borrow().has_warned.replace(true) {
            godot_warn!("Gridwalk: {UNREADABLE_JOYSTICK}");
        }
        let input = input.borrow();
        let mut sticks = [input.held, tilt.flatten()].into_iter().flatten();
        let stick = sticks.find(|&stick| stick != Vec2::ZERO);
        match stick.unwrap_or_else(|| inputs::read_actions(input.actions(), joystick.as_deref())) {
            Vec2::ZERO => Vec2::ZERO,
            stick => inputs::screen_right(input.camera).rotate(stick),
        }
    }
}
