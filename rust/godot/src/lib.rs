//! Gridwalk's nodes for Godot 4. They convert, call the `gridwalk` crate and emit signals.

// Only to implement two marker traits of godot-rust: the entry point's, and in `nodes/optional_query.rs`.
#![allow(unsafe_code)]

mod any_list;
mod bake;
mod crowd;
mod debug;
mod editor;
mod follow;
mod grid;
mod listener;
mod marks;
mod nodes;
mod physics;
mod refuse;
mod scene;
mod shared;
mod space;
mod spatial;
mod stick;
mod terrains;
mod workers;

use godot::init::InitStage;
use godot::prelude::*;

struct Gridwalk;

#[gdextension(entry_symbol = gridwalk_init)]
unsafe impl ExtensionLibrary for Gridwalk {
    fn on_stage_init(stage: InitStage) {
        stick::on_stage_init(stage);
        if stage == InitStage::Scene {
            workers::register_setting();
        }
    }

    fn on_stage_deinit(stage: InitStage) {
        if stage == InitStage::Scene {
            scene::stop();
            workers::stop();
        }
    }
}
