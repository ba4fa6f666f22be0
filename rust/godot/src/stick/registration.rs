//! What godot-rust has no public way to do: leaving a class out, and naming enums. This is the
//! only file that uses its hidden API, and the reason why its version is pinned.

use std::sync::PoisonError;

use godot::classes::{Engine, ProjectSettings};
use godot::init::InitStage;
use godot::prelude::*;
use godot::private::{
    __GODOT_DOCS_REGISTRY, __GODOT_SHARD_REGISTRY, DocsItem, DocsShard, InherentImplDocs,
};
use godot::register::private::constant::{ConstantKind, ExportConstant, IntegerConstant};

use super::options::{JOYSTICK_MODE, SNAP_MODE, VISIBILITY_MODE};
use super::{TouchJoystick, VirtualJoystick};

/// Frees the name for a project that has its own `class_name VirtualJoystick`.
const REGISTER_SETTING: &str = "gridwalk/joystick/register_virtual_joystick";

/// Runs after each stage's classes are registered.
pub fn on_stage_init(stage: InitStage) {
    match stage {
        InitStage::Servers if name_is_taken() => leave_out::<VirtualJoystick>(),
        InitStage::Scene => {
            declare_setting();
            register_enums::<TouchJoystick>();
            if !name_is_taken() {
                register_enums::<VirtualJoystick>();
            }
        }
        _ => {}
    }
}

/// Asks the version, since the engine has not registered its nodes yet when this must be known.
fn name_is_taken() -> bool {
    let version = Engine::singleton().get_version_info();
    let part = |name: &str| version.get(name).map_or(0, |part| part.to::<i64>());
    let setting = ProjectSettings::singleton().get_setting(REGISTER_SETTING);
    (part("major"), part("minor")) >= (4, 7) || setting == false.to_variant()
}

fn declare_setting() {
    let mut settings = ProjectSettings::singleton();
    if !settings.has_setting(REGISTER_SETTING) {
        settings.set_setting(REGISTER_SETTING, &true.to_variant());
    }
    settings.set_initial_value(REGISTER_SETTING, &true.to_variant());
    settings.set_restart_if_changed(REGISTER_SETTING, true);
}

fn leave_out<T: GodotClass>() {
    // An entry's class is private, but its debug text gives it away.
    let mark = format!("class_name: {:?}", T::class_id());
    let classes = __GODOT_SHARD_REGISTRY.lock();
    (classes.unwrap_or_else(PoisonError::into_inner))
        .retain(|entry| !format!("{entry:?}").contains(&mark));
    let docs = __GODOT_DOCS_REGISTRY.lock();
    (docs.unwrap_or_else(PoisonError::into_inner))
        .retain(|entry| !format!("{entry:?}").contains(&mark));
}

/// Scripts written for the engine's stick name `VirtualJoystick.JoystickMode` as a type.
fn register_enums<T: GodotClass>() {
    let mut help = String::new();
    for list in [JOYSTICK_MODE, VISIBILITY_MODE, SNAP_MODE] {
        let mut enumerators = Vec::new();
        for (value, (name, text)) in list.constants.iter().enumerate() {
            enumerators.push(IntegerConstant::new(name, value));
            help += &format!(
                r#"<constant name="{name}" value="{value}" enum="{}">{text}</constant>"#,
                list.name
            );
        }
        let name = list.name.into();
        ExportConstant::new(T::class_id(), ConstantKind::Enum { name, enumerators }).register();
    }
    let help = DocsItem::InherentImpl(InherentImplDocs {
        constants_xml: help.leak(),
        ..InherentImplDocs::default()
    });
    let docs = __GODOT_DOCS_REGISTRY.lock();
    (docs.unwrap_or_else(PoisonError::into_inner)).push(DocsShard::new::<T>(help));
}
