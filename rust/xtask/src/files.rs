//! The checkout's folders, and copying between them.

use std::env;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

pub fn root() -> PathBuf {
    // Read at run time first: a target folder may have been copied from another checkout.
    let xtask = env::var_os("CARGO_MANIFEST_DIR").unwrap_or(env!("CARGO_MANIFEST_DIR").into());
    let root = Path::new(&xtask).ancestors().nth(2);
    root.expect("xtask lies in rust/xtask").to_owned()
}

pub fn target() -> PathBuf {
    root().join(env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into()))
}

pub fn addon() -> PathBuf {
    root().join("addons/gridwalk")
}

/// Makes a folder from the command line absolute, as programs run in other folders.
pub fn existing_dir(dir: &Path) -> Result<PathBuf> {
    ensure!(dir.is_dir(), "{} is not a folder", dir.display());
    Ok(std::path::absolute(dir)?)
}

/// Every file below `dir`, sorted, relative to it and with forward slashes. Leaves out Godot's cache.
pub fn list(dir: &Path) -> Result<Vec<String>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(dir).with_context(|| format!("reading {}", dir.display()))? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if !entry.path().is_dir() {
            files.push(name);
        } else if name != ".godot" {
            let below = list(&entry.path())?;
            files.extend(below.iter().map(|file| format!("{name}/{file}")));
        }
    }
    files.sort();
    Ok(files)
}

pub fn read_text(path: &Path) -> Result<String> {
    fs::read_to_string(path).with_context(|| format!("reading {}", path.display()))
}

/// Leaves a file alone if it is already right. Otherwise replaces it rather than overwriting it,
/// because a running editor has the library mapped.
pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    if fs::read(path).is_ok_and(|old| old == contents.as_ref()) {
        return Ok(());
    }
    if let Some(parent) = path.parent() {
        fs::create_dir_all(parent)?;
    }
    remove(path)?;
    fs::write(path, contents).with_context(|| format!("writing {}", path.display()))
}

pub fn copy(from: &Path, to: &Path) -> Result<()> {
    let contents = fs::read(from).with_context(|| format!("reading {}", from.display()))?;
    write(to, contents)
}

pub fn copy_dir(from: &Path, to: &Path) -> Result<()> {
    list(from)?
        .iter()
        .try_for_each(|file| copy(&from.join(file), &to.join(file)))
}

/// Removes a file or a folder, if it is there.
pub fn remove(path: &Path) -> Result<()> {
    match fs::symlink_metadata(path) {
        Ok(found) if found.is_dir() => fs::remove_dir_all(path),
        Ok(_) => fs::remove_file(path),
        Err(_) => Ok(()),
    }
    .with_context(|| format!("removing {}", path.display()))
}

pub fn home() -> PathBuf {
    env::home_dir().unwrap_or_default()
}

/// A folder named by an environment variable, unless that is unset or empty.
pub fn from_env(name: &str) -> Option<PathBuf> {
    env::var_os(name)
        .filter(|value| !value.is_empty())
        .map(PathBuf::from)
}

/// What lies directly in `dir`, sorted. Nothing, if it cannot be read.
pub fn children(dir: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(dir).into_iter().flatten().flatten();
    let mut children: Vec<_> = entries.map(|entry| entry.path()).collect();
    children.sort();
    children
}

pub fn make_executable(path: &Path) -> Result<()> {
    #[cfg(unix)]
    fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
    ensure!(path.is_file(), "{} is missing", path.display());
    Ok(())
}

pub fn unzip(zip: &Path, to: &Path) -> Result<()> {
    let unpack = || anyhow::Ok(zip::ZipArchive::new(fs::File::open(zip)?)?.extract(to)?);
    unpack().with_context(|| format!("unpacking {}", zip.display()))
}
