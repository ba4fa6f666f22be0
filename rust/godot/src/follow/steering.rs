//! Turns a stick, input actions or `steer()` into the stick that a follower's agent holds.

mod exemptions;
mod inputs;

use std::cell::RefCell;

use glam::Vec2;
use godot::prelude::*;
use gridwalk::steer;

use super::options::Held;
use exemptions::Exemptions;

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
        let joystick = input.borrow().joystick.get();
        let joystick = joystick.map_or(Vec2::ZERO, |joystick| inputs::read_joystick(&joystick));
        let input = input.borrow();
        let mut sticks = [input.held.unwrap_or_default(), joystick].into_iter();
        let stick = sticks.find(|&stick| stick != Vec2::ZERO);
        match stick.unwrap_or_else(|| inputs::read_actions(input.actions())) {
            Vec2::ZERO => Vec2::ZERO,
            stick => inputs::screen_right(input.camera).rotate(stick),
        }
    }
}
