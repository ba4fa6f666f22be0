//! `cargo xtask package`: the zip that users install.

pub mod licences;
#[cfg(all(test, target_os = "linux"))]
mod tests;

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use zip::write::SimpleFileOptions;

use crate::build::machine::Machine;
use crate::build::platform::{PLATFORMS, Platform};
use crate::build::{self, inspect};
use crate::{files, flags};

pub const VERSION: &str = env!("CARGO_PKG_VERSION");
/// The Asset Library unpacks a zip into the project's root.
const IN_ZIP: &str = "addons/gridwalk";

pub fn run(flags: &flags::Package) -> Result<()> {
    write(flags, &files::root().join("dist")).map(drop)
}

pub fn write(flags: &flags::Package, dist: &Path) -> Result<PathBuf> {
    let machine = Machine::detect(flags.build_std)?;
    let chosen = Platform::select(&flags.platform)?;
    ensure!(
        chosen.is_empty() || !flags.no_build,
        "--platform and --no-build contradict each other"
    );
    // Assembled afresh, so that no library left over in the checkout can ship.
    let stage = tempfile::tempdir()?;
    let addon = stage.path();
    for zip in &flags.merge {
        merge(zip, addon).with_context(|| format!("merging {}", zip.display()))?;
    }

    let mut to_build = Vec::new();
    let mut left_out = Vec::new();
    for platform in PLATFORMS.iter().filter(|platform| !holds(addon, platform)) {
        let obstacle = match machine.recipes(platform) {
            _ if chosen.contains(&platform) => None,
            _ if flags.no_build => Some("no merged zip holds it".to_owned()),
            _ if !chosen.is_empty() => Some("--platform does not name it".to_owned()),
            recipes => recipes.err().map(|error| error.to_string()),
        };
        match obstacle {
            Some(why) => left_out.push(format!("Left out {}: {why}", platform.name)),
            None => to_build.push(platform),
        }
    }
    ensure!(
        left_out.len() < PLATFORMS.len(),
        "there is no library to package"
    );
    ensure!(
        left_out.is_empty() || !flags.complete,
        "the package would be incomplete:\n{}",
        left_out.join("\n")
    );
    build::ensure_buildable(&machine, &to_build)?;
    for platform in to_build {
        build::for_shipping(&machine, platform, addon)?;
    }

    add_shared_files(addon)?;
    let zip = dist.join(format!("gridwalk-{VERSION}.zip"));
    fs::create_dir_all(dist)?;
    compress(addon, &zip)?;
    let included: Vec<_> = PLATFORMS
        .iter()
        .filter(|platform| holds(addon, platform))
        .map(|platform| platform.name)
        .collect();
    println!("Wrote {} with {}", zip.display(), included.join(", "));
    left_out.iter().for_each(|line| println!("{line}"));
    Ok(zip)
}

fn holds(addon: &Path, platform: &Platform) -> bool {
    addon.join(platform.binary()).is_file()
}

/// Takes the libraries that `addon` does not have yet.
fn merge(zip: &Path, addon: &Path) -> Result<()> {
    let unpacked = tempfile::tempdir()?;
    files::unzip(zip, unpacked.path())?;
    let other = unpacked.path().join(IN_ZIP);
    let version = files::read_text(&other.join("VERSION"))
        .ok()
        .context("it is not a Gridwalk package")?;
    ensure!(
        version.trim() == VERSION,
        "it is version {}, not {VERSION}",
        version.trim()
    );
    for platform in PLATFORMS
        .iter()
        .filter(|platform| holds(&other, platform) && !holds(addon, platform))
    {
        let library = fs::read(other.join(platform.binary()))?;
        inspect::library(platform, &library).with_context(|| platform.binary())?;
        let copy = if platform.is_apple() {
            files::copy_dir
        } else {
            files::copy
        };
        copy(
            &other.join(platform.bundle()),
            &addon.join(platform.bundle()),
        )?;
        build::describe(platform, addon)?;
    }
    Ok(())
}

fn add_shared_files(addon: &Path) -> Result<()> {
    for file in files::list(&files::addon())?
        .iter()
        .filter(|file| !file.starts_with("bin/"))
    {
        files::copy(&files::addon().join(file), &addon.join(file))?;
    }
    // With its line gone, an export for a platform that was left out gets Godot's own warning.
    let manifest = addon.join("gridwalk.gdextension");
    let is_absent = |line: &str| {
        let is_held = |platform: &Platform| line.contains(platform.path) && holds(addon, platform);
        line.contains("\"bin/") && !PLATFORMS.iter().any(is_held)
    };
    let text = files::read_text(&manifest)?;
    let kept: String = text
        .split_inclusive('\n')
        .filter(|line| !is_absent(line))
        .collect();
    files::write(&manifest, kept)?;
    files::write(&addon.join("VERSION"), format!("{VERSION}\n"))?;
    licences::write(addon)
}

fn compress(addon: &Path, path: &Path) -> Result<()> {
    let mut zip = zip::ZipWriter::new(File::create(path)?);
    for file in files::list(addon)? {
        let is_library = PLATFORMS.iter().any(|platform| platform.binary() == file);
        let options =
            SimpleFileOptions::default().unix_permissions(if is_library { 0o755 } else { 0o644 });
        zip.start_file(format!("{IN_ZIP}/{file}"), options)?;
        zip.write_all(&fs::read(addon.join(file))?)?;
    }
    // The Asset Library strips the top folder of a zip that has nothing beside it.
    zip.add_directory("./", SimpleFileOptions::default())?;
    zip.finish()?;
    Ok(())
}
