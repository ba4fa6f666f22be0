//! `cargo xtask build`: compiles the library and puts it in the addon.

mod android;
mod apple;
pub mod inspect;
pub mod machine;
pub mod platform;
mod rust_std;
#[cfg(all(test, target_os = "linux"))]
pub mod tests;
mod zig;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::{demo, files, flags, package, process};
use machine::{Machine, Recipe};
use platform::{Platform, System};

pub fn run(flags: &flags::Build) -> Result<()> {
    let platforms = Platform::select(&flags.platform)?;
    let machine = Machine::detect(flags.build_std)?;
    ensure_buildable(&machine, &platforms)?;
    if platforms.is_empty() {
        for_host()?;
    }
    for platform in platforms {
        for_shipping(&machine, platform, &files::addon())?;
    }
    complete_addon()?;
    println!("The addon is in {}", files::addon().display());
    Ok(())
}

/// Fails at once, rather than after the platforms that can be built.
pub fn ensure_buildable(machine: &Machine, platforms: &[&Platform]) -> Result<()> {
    let obstacle = |platform: &&Platform| {
        Some(format!(
            "cannot build {}: {}",
            platform.name,
            machine.recipes(platform).err()?
        ))
    };
    let obstacles: Vec<_> = platforms.iter().filter_map(obstacle).collect();
    anyhow::ensure!(obstacles.is_empty(), "{}", obstacles.join("\n"));
    Ok(())
}

/// For the processor and system that this runs on, with no further tool.
pub fn for_host() -> Result<()> {
    let platform = Platform::host()?;
    process::run(process::cargo().args(["build", "--release", "-p", "gridwalk-library"]))?;
    let library = fs::read(
        files::target()
            .join("release")
            .join(platform.cargo_output()),
    )?;
    install(platform, &library, &files::addon())
}

/// Adds the licences, and gives the sample a copy so that it opens in the editor.
pub fn complete_addon() -> Result<()> {
    package::licences::write(&files::addon())?;
    files::copy_dir(
        &files::addon(),
        &files::root().join(demo::SAMPLE).join("addons/gridwalk"),
    )
}

pub fn for_shipping(machine: &Machine, platform: &Platform, addon: &Path) -> Result<()> {
    let mut built = Vec::new();
    for recipe in machine.recipes(platform)? {
        let output = compile(machine, platform, &recipe, "release")?;
        built.push(output);
    }
    let mut file = built[0].clone();
    if built.len() > 1 {
        file = file.with_extension("universal");
        process::run(
            Command::new("lipo")
                .arg("-create")
                .args(&built)
                .arg("-output")
                .arg(&file),
        )?;
    }
    let library = fs::read(&file)?;
    inspect::library(platform, &library)
        .with_context(|| format!("{} cannot ship", file.display()))?;
    install(platform, &library, addon)?;
    if platform.system == System::MacOs {
        // Apple silicon loads only signed code. A game's export signs it again.
        process::run(
            Command::new("codesign")
                .args(["--force", "--sign", "-"])
                .arg(addon.join(platform.bundle())),
        )?;
    }
    println!(
        "Built {}: {:.2} MB",
        platform.name,
        library.len() as f64 / 1e6
    );
    Ok(())
}

/// Returns the library.
pub fn compile(
    machine: &Machine,
    platform: &Platform,
    recipe: &Recipe,
    profile: &str,
) -> Result<PathBuf> {
    let mut cargo = process::cargo();
    cargo.args(["rustc", "-p", "gridwalk-library", "--profile", profile]);
    let (output, rustc_flags) = aim(&mut cargo, machine, platform, recipe)?;
    process::run(cargo.arg("--").args(rustc_flags))?;
    Ok(output.join(profile).join(platform.cargo_output()))
}

/// Points `cargo` at the recipe's target. Returns the folder of its profiles, and the flags to link with.
pub fn aim(
    cargo: &mut Command,
    machine: &Machine,
    platform: &Platform,
    recipe: &Recipe,
) -> Result<(PathBuf, Vec<String>)> {
    cargo.envs(apple::deployment_target(platform.system));
    let mut output = files::target();
    let mut rustc_flags = recipe.rustc_flags(platform)?;
    if machine.must_build_std(&recipe.target)? {
        // A folder of its own, because build scripts rerun whenever RUSTC_BOOTSTRAP changes.
        output.push("build-std");
        cargo.env("RUSTC_BOOTSTRAP", "1").arg("-Zbuild-std");
        if platform.system == System::Windows {
            rustc_flags.push(mingw_startup_objects(machine, recipe, &output)?);
        }
    }
    cargo.arg("--target-dir").arg(&output);
    if recipe.target != machine.host {
        cargo.args(["--target", &recipe.target]);
        output.push(&recipe.target);
    }
    Ok((output, rustc_flags))
}

/// `-Zbuild-std` leaves out two objects that MinGW links. Returns the flag that finds them.
fn mingw_startup_objects(machine: &Machine, recipe: &Recipe, output: &Path) -> Result<String> {
    let dir = output.join("mingw-startup");
    fs::create_dir_all(&dir)?;
    for name in ["rsbegin", "rsend"] {
        let mut rustc = machine::rustc();
        rustc.env("RUSTC_BOOTSTRAP", "1");
        rustc.args([
            "--emit=obj",
            "--cap-lints=allow",
            "--target",
            &recipe.target,
        ]);
        rustc.arg(machine.rust_source().join(format!("rtstartup/{name}.rs")));
        process::run(rustc.arg("-o").arg(dir.join(format!("{name}.o"))))?;
    }
    Ok(format!("-Lnative={}", dir.display()))
}

fn install(platform: &Platform, library: &[u8], addon: &Path) -> Result<()> {
    let binary = addon.join(platform.binary());
    files::write(&binary, library)?;
    files::make_executable(&binary)?;
    describe(platform, addon)
}

/// Writes what goes with the library of `platform`, which `addon` holds.
pub fn describe(platform: &Platform, addon: &Path) -> Result<()> {
    let mut plists = apple::property_lists(platform, addon).into_iter();
    plists.try_for_each(|(path, text)| files::write(&path, text))
}
