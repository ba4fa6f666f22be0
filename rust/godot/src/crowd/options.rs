//! The values behind a crowd's properties.

use gridwalk::horde::HordeSettings;
use gridwalk::search::Query;

use crate::follow::options::{Held, KeptResource, body_layers, metre};
use crate::refuse::{Checked, must};
use crate::space::WORLD_LIMIT;

pub struct Options {
    pub grid: Held,
    pub query: KeptResource,
    pub speed: f32,
    pub radius: f32,
    pub turn_speed: f32,
    pub stopping_distance: f32,
    pub impulse_time: f32,
    pub terrain_affects_speed: bool,
    pub avoidance_enabled: bool,
    pub avoidance_mask: u32,
    pub avoidance_body_mask: u32,
    pub stride_length: f32,
    pub use_model_front: bool,
}

impl Options {
    pub fn new(is_2d: bool) -> Self {
        let core = HordeSettings::at_scale(metre(is_2d));
        Self {
            grid: Held::default(),
            query: KeptResource::default(),
            speed: core.speed,
            radius: core.radius,
            turn_speed: core.turn_speed,
            stopping_distance: core.stopping_distance,
            impulse_time: core.impulse_time,
            terrain_affects_speed: core.terrain_affects_speed,
            avoidance_enabled: core.avoids_members,
            avoidance_mask: 1,
            avoidance_body_mask: u32::MAX,
            stride_length: core.stride,
            use_model_front: false,
        }
    }

    pub fn settings(&self, query: Query) -> HordeSettings {
        HordeSettings {
            speed: self.speed,
            radius: self.radius,
            turn_speed: self.turn_speed,
            stopping_distance: self.stopping_distance,
            impulse_time: self.impulse_time,
            stride: self.stride_length,
            terrain_affects_speed: self.terrain_affects_speed,
            avoids_members: self.avoidance_enabled,
            body_mask: u64::from(self.avoidance_mask) | body_layers(self.avoidance_body_mask),
            query,
        }
    }
}

pub fn length(value: &f32) -> Checked {
    must((0.001..=WORLD_LIMIT).contains(value), "from 0.001 to 1e9")
}
