//! `cargo xtask bench`.

use std::path::Path;
use std::time::Duration;

use anyhow::{Result, ensure};

use crate::engine::Engine;
use crate::harness::{Harness, Host, Tally};
use crate::project::Project;
use crate::{build, files, flags, process};

const LIMIT: Duration = Duration::from_secs(2 * 60 * 60);

pub fn run(flags: &flags::Bench) -> Result<()> {
    ensure!(
        !(flags.build_only && flags.no_build),
        "--build-only and --no-build leave nothing to do"
    );
    let maps = flags.maps.as_deref().map(files::existing_dir).transpose()?;
    let (rust, suites): (Vec<_>, Vec<_>) = flags.suite.iter().partition(|name| *name == "rust");
    let mut tally = Tally::default();
    if rust.is_empty() || !suites.is_empty() {
        engine_suites(flags, &suite_scripts(&suites)?, maps.as_deref(), &mut tally)?;
    }
    if !rust.is_empty() {
        let mut cargo = process::cargo();
        cargo.args(["bench", "-p", "gridwalk-checks"]);
        cargo.args(flags.build_only.then_some("--no-run"));
        cargo.envs(maps.map(|dir| ("GRIDWALK_MAPS", dir)));
        cargo.envs(flags.quick.then_some(("DIVAN_MAX_TIME", "0.2")));
        tally.step("Rust benchmarks", || process::run(&mut cargo));
    }
    if flags.build_only && rust.is_empty() {
        println!("Built. Measure with the same command and --no-build.");
        return Ok(());
    }
    tally.close()
}

fn suite_scripts(names: &[&String]) -> Result<Vec<String>> {
    let scripts = files::list(&files::root().join("benches/godot/suites"))?;
    let known: Vec<_> = scripts
        .iter()
        .filter_map(|file| file.strip_suffix(".gd"))
        .filter(|name| !name.contains('/'))
        .collect();
    for name in names {
        ensure!(
            known.contains(&name.as_str()),
            "there is no suite \"{name}\"; choose from: {}, rust",
            known.join(", ")
        );
    }
    let chosen = known
        .iter()
        .filter(|suite| names.is_empty() || names.iter().any(|name| name == *suite));
    Ok(chosen.map(|suite| format!("suites/{suite}.gd")).collect())
}

fn engine_suites(
    flags: &flags::Bench,
    scripts: &[String],
    maps: Option<&Path>,
    tally: &mut Tally,
) -> Result<()> {
    let engine = Engine::get()?;
    let project = Project::open(&engine, "benches")?;
    if flags.no_build {
        ensure!(
            if flags.debug {
                project.dir.join("project.godot").is_file()
            } else {
                project.game().is_file()
            },
            "nothing is built yet; run with --build-only first"
        );
    } else {
        build::for_host()?;
        project.fill(&[("tests/godot/runner", "runner/"), ("benches/godot", "")])?;
        project.import()?;
        if !flags.debug {
            project.export_release()?;
        }
    }
    let host = if flags.debug {
        Host::Game
    } else {
        Host::Export
    };
    let mut harness = Harness::new(&project, host, LIMIT);
    harness
        .env
        .extend(maps.map(|dir| ("GRIDWALK_MAPS", dir.into())));
    let levels = flags
        .levels
        .as_deref()
        .map(files::existing_dir)
        .transpose()?;
    harness
        .env
        .extend(levels.map(|dir| ("GRIDWALK_LEVELS", dir.into())));
    harness
        .env
        .extend(flags.quick.then(|| ("GRIDWALK_QUICK", "1".into())));
    let mut broken = Vec::new();
    let mut cases = harness.list(scripts, &mut |verdict| broken.push(verdict.to_string()))?;
    ensure!(broken.is_empty(), "{}", broken.join("\n"));
    cases.retain(|case| case.is_under(flags.config.as_ref()));
    ensure!(!cases.is_empty(), "no suite runs under that configuration");
    if !flags.build_only {
        harness.run(cases, &mut |verdict| tally.add(verdict))?;
    }
    Ok(())
}
