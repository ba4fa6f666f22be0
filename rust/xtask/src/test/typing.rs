//! Compiles the addon's and the sample's scripts with untyped declarations as errors.

use anyhow::{Result, ensure};

use crate::engine::Engine;
use crate::project::TOOL_LIMIT;
use crate::{demo, files, log, process};

/// Godot spares addons by `exclude_addons` up to 4.5, and by `directory_rules` from 4.6.
const STRICT: &str = "[debug]\ngdscript/warnings/enable=true\n\
    gdscript/warnings/untyped_declaration=2\n\
    gdscript/warnings/exclude_addons=false\ngdscript/warnings/directory_rules={}\n";
/// Planted to prove that the settings bite, inside addons/ and outside it.
const CANARIES: [&str; 2] = ["untyped_canary.gd", "addons/gridwalk/untyped_canary.gd"];

pub fn is_complete(engine: &Engine) -> Result<()> {
    let project = demo::stage(engine)?;
    files::write(&project.dir.join("override.cfg"), STRICT)?;
    for canary in CANARIES {
        files::write(&project.dir.join(canary), "extends Node\nvar untyped = 1\n")?;
    }
    // Scenes and resources can hold scripts of their own.
    let mut sources = files::list(&project.dir)?;
    sources.retain(|file| {
        [".gd", ".tscn", ".tres"]
            .iter()
            .any(|ending| file.ends_with(ending))
    });
    let mut godot = project.godot();
    godot
        .args(["--headless", "--script"])
        .arg(files::root().join("tests/godot/runner/load_all.gd"));
    godot.arg("--").args(sources);

    let (complaints, _) = log::sort(&process::capture(godot, TOOL_LIMIT)?);
    let (planted, real): (Vec<_>, Vec<_>) = complaints
        .into_iter()
        .map(|found| found.text)
        .partition(|text| text.contains(CANARIES[0]));
    for canary in CANARIES {
        let caught = |text: &String| {
            text.contains("no static type") && text.contains(&format!("res://{canary}"))
        };
        ensure!(
            planted.iter().any(caught),
            "the untyped declaration in {canary} was let through"
        );
    }
    ensure!(real.is_empty(), "{}", real.join("\n"));
    Ok(())
}
