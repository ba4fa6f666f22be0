//! The folder for what is fetched: Godot and the cross linkers.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::files;

pub fn cache() -> PathBuf {
    let base = files::from_env("XDG_CACHE_HOME").or_else(|| files::from_env("LOCALAPPDATA"));
    let default = base
        .unwrap_or_else(|| files::home().join(".cache"))
        .join("gridwalk");
    files::root().join(files::from_env("GRIDWALK_CACHE").unwrap_or(default))
}

/// Fills `dir` unless an earlier call has. An interrupted attempt is started afresh.
pub fn fill_once(dir: &Path, fill: impl FnOnce() -> Result<()>) -> Result<()> {
    let ready = dir.join("ready");
    fs::create_dir_all(dir).with_context(|| format!("creating {}", dir.display()))?;
    let lock = File::create(dir.with_added_extension("lock"))?;
    lock.lock()?;
    if !ready.exists() {
        files::remove(dir)?;
        fs::create_dir_all(dir)?;
        fill()?;
        files::write(&ready, "")?;
    }
    Ok(())
}
