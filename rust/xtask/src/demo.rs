//! `cargo xtask demo`.

use std::time::Duration;

use anyhow::Result;

use crate::engine::Engine;
use crate::project::Project;
use crate::{build, flags, log, process};

pub const SAMPLE: &str = "godot-project";
const TOUR_LIMIT: Duration = Duration::from_secs(10 * 60);

pub fn run(flags: &flags::Demo) -> Result<()> {
    let engine = Engine::get()?;
    build::for_host()?;
    build::complete_addon()?;
    if flags.headless || !process::has_display() {
        return tour(&engine);
    }
    let project = stage(&engine)?;
    process::run(engine.command().arg("--path").arg(&project.dir))
}

pub fn stage(engine: &Engine) -> Result<Project<'_>> {
    let project = Project::open(engine, "sample")?;
    project.fill(&[(SAMPLE, "")])?;
    project.import()?;
    Ok(project)
}

pub fn tour(engine: &Engine) -> Result<()> {
    let project = stage(engine)?;
    let mut godot = project.godot();
    godot.args(["--headless", "--fixed-fps", "60", "--", "--tour"]);
    let lines = process::follow(godot, TOUR_LIMIT, |line| println!("{line}"))?;
    log::ensure_clean("the tour logged complaints", &lines)
}
