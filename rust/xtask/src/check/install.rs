//! Installs the addon in a new project outside the checkout, as a user would.

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::build::platform::Platform;
use crate::engine::Engine;
use crate::harness::{Harness, Host, Tally, Verdict};
use crate::project::{Project, TOOL_LIMIT};
use crate::{files, flags, package, process};

pub fn from_zip(tally: &mut Tally) -> Result<()> {
    let flags = flags::Package {
        platform: vec![Platform::host()?.name.to_owned()],
        merge: Vec::new(),
        no_build: false,
        complete: false,
        build_std: false,
    };
    let zip = package::write(&flags, &files::target().join("check"))?;
    in_new_project("zip", tally, |project, tally| {
        let script = "install/test_asset_installer.gd";
        files::copy(
            &files::root().join("tests/godot").join(script),
            &project.dir.join(script),
        )?;
        project.import_without_addon()?;
        let mut harness = Harness::new(project, Host::Editor, TOOL_LIMIT);
        harness.env.push(("GRIDWALK_ZIP", zip.into()));
        let mut report = |verdict| tally.add(verdict);
        let cases = harness.list(&[script.into()], &mut report)?;
        ensure!(!cases.is_empty(), "the installer has no test");
        harness.run(cases, &mut report)?;
        // The test hides the addon from its own editor.
        files::remove(&project.dir.join("addons/.gdignore"))
    })
}

/// Builds the last commit, so it notices a file that git does not have.
pub fn from_clone(tally: &mut Tally) -> Result<()> {
    let dir = tempfile::tempdir()?;
    let clone = dir.path().join("gridwalk");
    let url = format!("file://{}", files::root().display());
    process::run(
        Command::new("git")
            .args([
                "-c",
                "advice.detachedHead=false",
                "-c",
                "init.defaultBranch=main",
                "clone",
                "--quiet",
                &url,
            ])
            .arg(&clone),
    )?;
    lend_dependencies(
        &files::target().join("release"),
        &clone.join("target/release"),
    )?;
    let mut cargo = process::cargo();
    cargo
        .current_dir(&clone)
        .env("CARGO_TARGET_DIR", clone.join("target"));
    process::run(cargo.args(["xtask", "build"]))?;
    in_new_project("clone", tally, |project, _| {
        files::copy_dir(
            &clone.join("addons/gridwalk"),
            &project.dir.join("addons/gridwalk"),
        )
    })
}

/// Saves the minutes that `godot` takes to compile. Gridwalk's own crates are not lent.
fn lend_dependencies(from: &Path, to: &Path) -> Result<()> {
    let built = if from.is_dir() {
        files::list(from)?
    } else {
        Vec::new()
    };
    for file in built.iter().filter(|file| !file.contains("gridwalk")) {
        let (from, to) = (from.join(file), to.join(file));
        fs::create_dir_all(to.with_file_name(""))?;
        fs::copy(&from, &to)?;
        // Cargo judges freshness by these times.
        File::options()
            .append(true)
            .open(to)?
            .set_modified(from.metadata()?.modified()?)?;
    }
    Ok(())
}

fn in_new_project(
    source: &str,
    tally: &mut Tally,
    install: impl FnOnce(&Project, &mut Tally) -> Result<()>,
) -> Result<()> {
    let engine = Engine::get()?;
    let home = tempfile::tempdir()?;
    let project = Project::open_at(&engine, home.path().to_owned())?;
    let tests = files::root().join("tests/godot");
    files::copy(
        &tests.join("project.godot"),
        &project.dir.join("project.godot"),
    )?;
    files::copy_dir(&tests.join("runner"), &project.dir.join("runner"))?;
    install(&project, tally)?;
    // Only now, as these scripts do not parse without the addon.
    files::copy_dir(&tests.join("install"), &project.dir.join("install"))?;
    project.import()?;
    project.export_release()?;

    for (host, place, script) in [
        (
            Host::Game,
            "run from the editor",
            "install/test_first_game.gd",
        ),
        (Host::Export, "release export", "install/test_first_game.gd"),
        (Host::Editor, "editor", "install/test_first_edit.gd"),
    ] {
        let mut report = |verdict: Verdict| {
            tally.add(Verdict {
                name: format!("{source}, {place}: {}", verdict.name),
                ..verdict
            });
        };
        let harness = Harness::new(&project, host, TOOL_LIMIT);
        let cases = harness.list(&[script.to_owned()], &mut report)?;
        ensure!(!cases.is_empty(), "{script} has no test");
        if host == Host::Editor {
            // A user's editor has to discover the extension for itself.
            files::remove(&project.dir.join(".godot"))?;
            // A new one has no cache of help either.
            files::remove(&project.home.join("user"))?;
        }
        harness.run(cases, &mut report)?;
    }
    tally.step(
        &format!("{source}: an engine of the other precision"),
        || is_refused_by_other_precision(&project),
    );
    Ok(())
}

/// With the tags swapped, this engine sees the addon as one with double precision does.
fn is_refused_by_other_precision(project: &Project) -> Result<()> {
    let manifest = project.dir.join("addons/gridwalk/gridwalk.gdextension");
    files::write(
        &manifest,
        files::read_text(&manifest)?.replace(".single", ".double"),
    )?;
    let script = project.dir.join("ask.gd");
    files::write(
        &script,
        "extends SceneTree\nfunc _initialize():\n\tquit(int(ClassDB.class_exists('AStarGrid')))\n",
    )?;
    let mut godot = project.godot();
    godot.args(["--headless", "--script"]).arg(script);
    let log = process::capture(godot, TOOL_LIMIT)?.join("\n");
    ensure!(log.contains("No GDExtension library found"), "{log}");
    Ok(())
}
