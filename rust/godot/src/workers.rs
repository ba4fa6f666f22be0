//! The worker threads that all grids share.

use std::sync::{Arc, Mutex, PoisonError};

use godot::classes::ProjectSettings;
use godot::prelude::*;
use gridwalk::pool::Pool;

const SETTING: &str = "gridwalk/threads/workers";
const AUTOMATIC: i64 = -1;

static POOL: Mutex<Option<Arc<Pool>>> = Mutex::new(None);

/// Starts the threads when first asked.
pub fn pool() -> Arc<Pool> {
    let start = || {
        let workers = ProjectSettings::singleton()
            .get_setting_with_override(SETTING)
            .try_to::<i64>();
        let workers = workers
            .ok()
            .and_then(|workers| usize::try_from(workers).ok());
        Arc::new(Pool::new(workers.unwrap_or_else(Pool::default_workers)))
    };
    POOL.lock()
        .unwrap_or_else(PoisonError::into_inner)
        .get_or_insert_with(start)
        .clone()
}

pub fn register_setting() {
    let mut settings = ProjectSettings::singleton();
    if !settings.has_setting(SETTING) {
        settings.set_setting(SETTING, &AUTOMATIC.to_variant());
    }
    settings.set_initial_value(SETTING, &AUTOMATIC.to_variant());
    // Hint 1 is a range.
    let info: VarDictionary = vdict! { "name" => SETTING, "type" => VariantType::INT.ord(), "hint" => 1, "hint_string" => "-1,8" };
    settings.add_property_info(&info);
}

/// Waits for the threads to end, or the library could not be unloaded.
pub fn stop() {
    drop(POOL.lock().unwrap_or_else(PoisonError::into_inner).take());
}
