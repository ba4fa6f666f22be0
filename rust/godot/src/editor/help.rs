//! The classes' help pages.

use godot::classes::{EditorInterface, Engine, FileAccess, GDExtensionManager, Time};
use godot::prelude::*;

/// An editor that has no cache of its own help yet makes one, and drops what extensions have said
/// of their classes. It takes that in again when it hears that extensions were reloaded.
pub fn restore_on_first_launch() {
    let Some(paths) = EditorInterface::singleton().get_editor_paths() else {
        return;
    };
    let version = Engine::singleton().get_version_info();
    let [major, minor] = ["major", "minor"].map(|part| version.get_or_nil(part));
    let cache = format!(
        "{}/editor_doc_cache-{major}.{minor}.res",
        paths.get_cache_dir()
    );
    let time = Time::singleton();
    let launched = time.get_unix_time_from_system() - time.get_ticks_msec() as f64 / 1000.0;
    let is_older = || FileAccess::get_modified_time(cache.as_str()) < launched as u64;
    if !(FileAccess::file_exists(cache.as_str()) && is_older()) {
        GDExtensionManager::singleton()
            .call_deferred("emit_signal", &["extensions_reloaded".to_variant()]);
    }
}
