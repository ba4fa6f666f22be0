//! The values behind a follower's properties, and the checks on them.

use std::sync::LazyLock;

use godot::classes::ProjectSettings;
use godot::obj::{Bounds, bounds};
use godot::prelude::*;
use gridwalk::follow::{Avoidance, Drive, PathSource, Settings};
use gridwalk::search::Query;

use super::body_size::BodySize;
use crate::marks::storeys::{STOREYS, is_storey};
use crate::refuse::{Checked, must};
use crate::space::WORLD_LIMIT;

pub const SOURCE_GRID: i64 = 0;
pub const SOURCE_NAVIGATION_MAP: i64 = 1;
pub const SOURCE_WAYPOINT_GRAPH: i64 = 2;
pub const SOURCE_DIRECT: i64 = 3;
pub const DRIVE_PHYSICS: i64 = 0;
pub const DRIVE_GRID: i64 = 1;
pub const DRIVE_MANUAL: i64 = 2;
pub const DRIVE_CELLS: i64 = 3;

/// A node that may be freed at any time.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Held(pub Option<InstanceId>);

impl Held {
    pub fn get<T: GodotClass>(self) -> Option<Gd<T>> {
        Gd::try_from_instance_id(self.0?).ok()
    }
}

/// A resource, which the follower keeps alive.
#[derive(Clone, Default)]
pub struct KeptResource(pub Option<Gd<RefCounted>>);

/// How the value of a property of type `T` is stored.
pub trait Stored<T> {
    fn load(&self) -> T;
    fn store(&mut self, value: T);
}

impl<T: Clone> Stored<T> for T {
    fn load(&self) -> T {
        self.clone()
    }

    fn store(&mut self, value: T) {
        *self = value;
    }
}

impl<T: GodotClass + Bounds<Memory = bounds::MemManual>> Stored<Option<Gd<T>>> for Held {
    fn load(&self) -> Option<Gd<T>> {
        self.get()
    }

    fn store(&mut self, node: Option<Gd<T>>) {
        self.0 = node.map(|node| node.instance_id_unchecked());
    }
}

impl<T: Inherits<RefCounted>> Stored<Option<Gd<T>>> for KeptResource {
    fn load(&self) -> Option<Gd<T>> {
        self.0.clone()?.try_cast().ok()
    }

    fn store(&mut self, resource: Option<Gd<T>>) {
        self.0 = resource.map(Gd::upcast);
    }
}

pub struct Options {
    pub grid: Held,
    pub storey: i64,
    pub query: KeptResource,
    pub drive_mode: i64,
    pub speed: f32,
    pub acceleration: f32,
    pub turn_speed: f32,
    pub stopping_distance: f32,
    pub radius: f32,
    pub height: f32,
    pub gravity_scale: f32,
    pub use_model_front: bool,
    pub climb_steps: bool,
    pub look_target: Held,
    pub impulse_time: f32,
    pub terrain_affects_speed: bool,
    pub guard_ledges: bool,
    pub reserve_cells: bool,
    pub step_repeat_delay: f32,
    pub take_short_cuts: bool,
    pub path_source: i64,
    pub navigation_map: Rid,
    pub navigation_layers: u32,
    pub waypoint_graph: KeptResource,
    pub request_priority: i32,
    pub replan_interval: f32,
    pub off_path_distance: f32,
    pub stuck_time: f32,
    pub chase_threshold: f32,
    pub chase_lead_time: f32,
    pub chase_range: f32,
    pub chase_min_range: f32,
    pub chase_finishes: bool,
    pub avoidance_enabled: bool,
    pub avoidance_layers: u32,
    pub avoidance_mask: u32,
    pub avoidance_body_mask: u32,
    pub avoidance_priority: f32,
    pub avoidance_time_horizon: f32,
    pub hold_ground: bool,
    pub animation_tree: Held,
    pub animation_root_motion: bool,
    pub run_speed: f32,
    pub animation_blend_parameter: StringName,
    pub animation_idle_state: StringName,
    pub animation_walk_state: StringName,
    pub animation_run_state: StringName,
    pub animation_jump_state: StringName,
}

/// The world length that defaults take for a metre.
pub fn metre(is_2d: bool) -> f32 {
    if is_2d { 32.0 } else { 1.0 }
}

impl Options {
    pub fn new(is_2d: bool) -> Self {
        let core = Settings::at_scale(metre(is_2d));
        Self {
            grid: Held::default(),
            storey: 0,
            query: KeptResource::default(),
            drive_mode: DRIVE_PHYSICS,
            speed: core.speed,
            acceleration: core.acceleration,
            // Most top-down sprites stay upright.
            turn_speed: if is_2d {
                0.0
            } else {
                4.0 * std::f32::consts::PI
            },
            stopping_distance: core.stopping_distance,
            radius: 0.0,
            height: 0.0,
            gravity_scale: 1.0,
            use_model_front: false,
            climb_steps: true,
            look_target: Held::default(),
            impulse_time: core.impulse_time,
            terrain_affects_speed: core.terrain_affects_speed,
            guard_ledges: core.guards_ledges,
            reserve_cells: core.reserves_cells,
            step_repeat_delay: core.step_repeat_delay,
            take_short_cuts: core.takes_short_cuts,
            path_source: SOURCE_GRID,
            navigation_map: Rid::Invalid,
            navigation_layers: 1,
            waypoint_graph: KeptResource::default(),
            request_priority: core.request_priority,
            replan_interval: core.replan_interval,
            off_path_distance: core.off_path_distance,
            stuck_time: core.stuck_time,
            chase_threshold: core.chase_threshold,
            chase_lead_time: core.chase_lead,
            chase_range: core.chase_range,
            chase_min_range: core.chase_min_range,
            chase_finishes: core.finish_chase,
            avoidance_enabled: core.avoidance.enabled,
            avoidance_layers: 1,
            avoidance_mask: 1,
            avoidance_body_mask: u32::MAX,
            avoidance_priority: core.avoidance.priority,
            avoidance_time_horizon: core.avoidance.horizon,
            hold_ground: core.avoidance.hold_ground,
            animation_tree: Held::default(),
            animation_root_motion: false,
            run_speed: core.run_speed,
            animation_blend_parameter: StringName::default(),
            animation_idle_state: "idle".into(),
            animation_walk_state: "walk".into(),
            animation_run_state: "run".into(),
            animation_jump_state: "jump".into(),
        }
    }

    /// A body with no gravity still has to come down from a jump.
    fn jump_gravity(&self) -> f32 {
        static DEFAULT: LazyLock<f32> = LazyLock::new(|| {
            let setting = ProjectSettings::singleton().get_setting("physics/3d/default_gravity");
            setting.try_to_relaxed().unwrap_or_default()
        });
        let gravity = Some(*DEFAULT * self.gravity_scale).filter(|gravity| *gravity > 0.0);
        gravity.unwrap_or(Settings::at_scale(1.0).gravity)
    }

    /// Nobody shoves a player, hence `is_player`.
    pub fn settings(&self, size: BodySize, query: Query, is_player: bool) -> Settings {
        Settings {
            speed: self.speed,
            acceleration: self.acceleration,
            stopping_distance: self.stopping_distance,
            radius: size.radius,
            height: size.height,
            half_box: size.half_box,
            drive: match self.drive_mode {
                DRIVE_GRID | DRIVE_CELLS => Drive::Grid,
                DRIVE_MANUAL => Drive::Manual,
                _ => Drive::Physics,
            },
            source: match self.path_source {
                SOURCE_GRID => PathSource::Grid,
                SOURCE_DIRECT => PathSource::Direct,
                _ => PathSource::Caller,
            },
            query,
            request_priority: self.request_priority,
            replan_interval: self.replan_interval,
            off_path_distance: self.off_path_distance,
            chase_threshold: self.chase_threshold,
            chase_lead: self.chase_lead_time,
            chase_range: self.chase_range,
            chase_min_range: self.chase_min_range,
            finish_chase: self.chase_finishes,
            stuck_time: self.stuck_time,
            run_speed: self.run_speed,
            avoidance: Avoidance {
                enabled: self.avoidance_enabled,
                layers: self.avoidance_layers.into(),
                mask: u64::from(self.avoidance_mask) | body_layers(self.avoidance_body_mask),
                priority: self.avoidance_priority,
                horizon: self.avoidance_time_horizon,
                hold_ground: self.hold_ground || is_player,
            },
            stays_buried: self.hold_ground,
            guards_ledges: self.guard_ledges,
            terrain_affects_speed: self.terrain_affects_speed,
            impulse_time: self.impulse_time,
            gravity: self.jump_gravity(),
            steps_by_cells: self.drive_mode == DRIVE_CELLS,
            reserves_cells: self.reserve_cells,
            step_repeat_delay: self.step_repeat_delay,
            takes_short_cuts: self.take_short_cuts,
            ..Settings::at_scale(1.0)
        }
    }
}

/// Physics layers lie above the followers' own avoidance layers.
pub fn body_layers(collision_layers: u32) -> u64 {
    u64::from(collision_layers) << 32
}

pub fn anything<T>(_: &T) -> Checked {
    Ok(())
}

pub fn amount(value: &f32) -> Checked {
    must((0.0..=WORLD_LIMIT).contains(value), "from 0 to 1e9")
}

pub fn share(value: &f32) -> Checked {
    must((0.0..=1.0).contains(value), "from 0 to 1")
}

pub fn ratio(value: &f32) -> Checked {
    must((1.0..=WORLD_LIMIT).contains(value), "from 1 to 1e9")
}

pub fn half_turn(value: &f32) -> Checked {
    must((0.0..=std::f32::consts::PI).contains(value), "from 0 to PI")
}

pub fn one_of_four(value: &i64) -> Checked {
    must((0..4).contains(value), "0, 1, 2 or 3")
}

pub fn storey(value: &i64) -> Checked {
    must(is_storey(*value), STOREYS)
}

pub fn short_time(value: &f32) -> Checked {
    must((0.001..=60.0).contains(value), "from 0.001 to 60")
}

pub fn bits(value: &i64) -> Checked {
    must(u32::try_from(*value).is_ok(), "a mask of 32 bits")
}

pub fn small_integer(value: &i64) -> Checked {
    must(i32::try_from(*value).is_ok(), "an integer of 32 bits")
}

// A narrow parameter would fail in the binding, with no word of which property it was.
impl Stored<i64> for u32 {
    fn load(&self) -> i64 {
        (*self).into()
    }

    fn store(&mut self, value: i64) {
        *self = value as Self;
    }
}

impl Stored<i64> for i32 {
    fn load(&self) -> i64 {
        (*self).into()
    }

    fn store(&mut self, value: i64) {
        *self = value as Self;
    }
}
