//! Ends a real game the way that Android does, on Linux.

use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::build::platform::Platform;
use crate::build::{self, inspect};
use crate::engine::Engine;
use crate::harness::Tally;
use crate::project::{Project, TOOL_LIMIT};
use crate::{files, process};

const GAME: &str = "extends SceneTree\nfunc _initialize():\n\troot.add_child(ClassDB.instantiate('AStarGrid'))\n\tquit()\n";
const SURVIVED: &str = "the engine's thread has ended";

pub fn survives_like_android(_: &mut Tally) -> Result<()> {
    ensure!(cfg!(target_os = "linux"), "this check needs Linux");
    let (engine, platform) = (Engine::get()?, Platform::host()?);
    build::for_host()?;
    let project = Project::open(&engine, "exit")?;
    project.fill(&[])?;
    files::write(&project.dir.join("project.godot"), "config_version=5\n")?;
    files::write(&project.dir.join("game.gd"), GAME)?;
    project.import()?;
    let shim = project.home.join("exit_like_android.so");
    let mut cc = Command::new("cc");
    cc.args(["-shared", "-fPIC", "-o"]).arg(&shim);
    process::run(cc.arg(files::root().join("tests/platforms/exit_like_android.c")))?;

    let play = || {
        let mut godot = project.godot();
        godot
            .args(["--headless", "--script", "game.gd"])
            .env("LD_PRELOAD", &shim);
        let lines = process::capture(godot, TOOL_LIMIT)?;
        ensure!(
            lines.iter().any(|line| line == SURVIVED),
            "{}",
            lines.join("\n")
        );
        Ok(())
    };
    play()?;

    let file = project.dir.join("addons/gridwalk").join(platform.path);
    files::write(&file, without_nodelete(std::fs::read(&file)?)?)?;
    ensure!(
        play().is_err(),
        "it survives without NODELETE too, so this check shows nothing"
    );
    Ok(())
}

/// For a 64-bit library.
fn without_nodelete(mut library: Vec<u8>) -> Result<Vec<u8>> {
    let flags = inspect::loader_flags(&object::File::parse(&library[..])?);
    let entry = [inspect::FLAGS_TAG, flags].map(u64::to_le_bytes).concat();
    let at = library
        .windows(entry.len())
        .position(|window| window == entry);
    library[at.context("the library has no loader flags")? + 8] &= !(inspect::NODELETE as u8);
    Ok(library)
}
