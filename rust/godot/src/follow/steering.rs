//! Turns a stick, input actions or `steer()` into the velocity that a follower wants.

mod exemptions;
mod inputs;

use std::cell::RefCell;

use glam::{Vec2, Vec3};
use godot::prelude::*;
use gridwalk::follow::Settings;
use gridwalk::grid::Grid;
use gridwalk::search::Query;
use gridwalk::steer::{self, Steering};

use super::body::Body;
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
    steering: Steering,
    /// The grid that `steering` has surveyed, by its address, and the query that it saw it through.
    surveyed: (usize, Query),
}

/// What steering may know of its follower in one tick.
pub struct Steered<'a> {
    pub body: &'a Body,
    pub feet: Vec3,
    pub settings: &'a Settings,
    pub has_order: bool,
    /// It may not be baked yet.
    pub grid: Option<&'a mut Grid>,
    pub delta: f32,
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

    /// Whether the tick should ask [`Self::wish`]. It is read again after any property is set.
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
        self.steering.stop();
    }

    pub fn set_exception(&mut self, node: InstanceId, excepted: bool) {
        self.exceptions
            .retain(|&other| other != node && other.lookup_validity());
        self.exceptions.extend(excepted.then_some(node));
    }

    /// The body, the corners of any detour, and the look-ahead point; empty while not steering.
    pub fn path(&self) -> Vec<Vec3> {
        match self.has_input() {
            true => self.steering.path(),
            false => Vec::new(),
        }
    }

    pub fn search_count(&self) -> i64 {
        self.steering.searches() as i64
    }

    /// Reads the on-screen stick. That may run a script, so `input` is not borrowed meanwhile.
    pub fn read_joystick(input: &RefCell<Self>) -> Vec2 {
        let joystick = input.borrow().joystick.get();
        joystick.map_or(Vec2::ZERO, |joystick| inputs::read_joystick(&joystick))
    }

    /// The velocity to walk at, or `None` to leave the body to its order. The grid and the crowd
    /// are borrowed, so this must run no script.
    pub fn wish(&mut self, joystick: Vec2, steered: Steered) -> Option<Vec2> {
        let stick = [self.held.unwrap_or_default(), joystick]
            .into_iter()
            .find(|&stick| stick != Vec2::ZERO)
            .unwrap_or_else(|| inputs::read_actions(self.actions()));
        // An order that comes after the release outranks the segment that was left to finish.
        if stick == Vec2::ZERO && (steered.has_order || !self.steering.is_active()) {
            self.steering.stop();
            return None;
        }
        let Steered {
            body,
            feet,
            settings,
            ..
        } = steered;
        let input = steer::Input {
            position: feet,
            radius: settings.radius,
            half_box: settings.half_box,
            height: settings.height,
            speed: settings.speed,
            braking: settings.acceleration,
            stick: inputs::screen_right(self.camera).rotate(stick),
            delta: steered.delta,
        };
        let assistance = steer::Settings {
            look_ahead: self.look_ahead,
            strength: self.assist_strength,
            replan_interval: self.steer_replan_interval,
            max_detour_ratio: self.max_detour_ratio,
            max_detour_angle: self.max_detour_angle,
            finish_segment: self.finish_segment_on_release,
        };
        let grid = steered
            .grid
            .filter(|_| self.assist_strength > 0.0)
            .map(|grid| {
                let (address, query) = &mut self.surveyed;
                let costs = &settings.query.terrain_costs;
                if *address != std::ptr::from_mut(grid).addr() || query.terrain_costs != *costs {
                    *address = std::ptr::from_mut(grid).addr();
                    query.terrain_costs.clone_from(costs);
                    self.steering.leave_grid();
                }
                grid.snapshot(query)
            });
        let exemptions = Exemptions {
            layers: self.assist_ignore_mask,
            nodes: &self.exceptions,
        };
        let is_exempt =
            |motion| exemptions.lie_first(body, feet + Vec3::Y * settings.radius, motion);
        self.steering
            .update(grid.as_ref(), &input, &assistance, is_exempt)
    }
}
