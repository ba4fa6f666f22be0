//! `cargo xtask test`.

mod faults;
mod sample_scenes;
pub mod soak;
mod typing;

use std::path::Path;
use std::time::Duration;

use anyhow::{Result, ensure};

use crate::engine::Engine;
use crate::harness::{Harness, Host, Tally};
use crate::project::Project;
use crate::{build, demo, files, flags, process};

const ENGINE_TESTS_LIMIT: Duration = Duration::from_secs(20 * 60);

pub fn run(flags: &flags::Test) -> Result<()> {
    let godot = flags.godot || !flags.filter.is_empty() || flags.config.is_some();
    let everything = !godot && !flags.rust && !flags.sample;
    let maps = flags.maps.as_deref().map(files::existing_dir).transpose()?;
    let mut tally = Tally::default();
    if flags.rust || everything || maps.is_some() {
        rust_tests(maps.as_deref(), &mut tally);
    }
    if !(godot || flags.sample || everything) {
        return tally.close();
    }
    let engine = Engine::get()?;
    build::for_host()?;
    if flags.sample || everything {
        tally.step("the addon's and the sample's scripts are typed", || {
            typing::is_complete(&engine)
        });
        tally.step("the sample's tour", || demo::tour(&engine));
        sample_scenes::open_cleanly(&engine, &mut tally)?;
    }
    if godot || everything {
        engine_tests(&engine, flags, &mut tally)?;
        if flags.filter.is_empty() {
            tally.step("the runner notices faults", || faults::are_noticed(&engine));
        }
    }
    tally.close()
}

fn rust_tests(maps: Option<&Path>, tally: &mut Tally) {
    let cargo_test = |arguments: &[&str]| {
        let mut cargo = process::cargo();
        // The binding is tested in the engine; including it would build `godot` once more.
        cargo.args([
            "test",
            "--workspace",
            "--exclude",
            "gridwalk-godot",
            "--exclude",
            "gridwalk-library",
            "--no-fail-fast",
        ]);
        process::run(
            cargo
                .args(arguments)
                .envs(maps.map(|dir| ("GRIDWALK_MAPS", dir))),
        )
    };
    tally.step("Rust tests", || cargo_test(&[]));
    match maps {
        Some(_) => tally.step("public maps", || {
            cargo_test(&["--test", "public_maps", "--", "--ignored", "--nocapture"])
        }),
        None => println!("The public maps are not checked: pass --maps DIR to check them."),
    }
}

fn engine_tests(engine: &Engine, flags: &flags::Test, tally: &mut Tally) -> Result<()> {
    let mut report = |verdict| tally.add(verdict);
    let mut found = 0;
    for (folder, host) in [("cases", Host::Game), ("editor", Host::Editor)] {
        let scripts = test_scripts(folder, &flags.filter)?;
        if scripts.is_empty() {
            continue;
        }
        let project = Project::open(engine, folder)?;
        if host == Host::Editor {
            // Or the editor would reopen the scenes of the last run.
            files::remove(&project.dir.join(".godot/editor"))?;
        }
        // The editor compiles every script that it finds, and some are broken on purpose.
        let is_foreign_test = |file: &str| {
            file.contains("/test_") && !file.starts_with("editor/") && !file.starts_with("runner/")
        };
        project.fill_except(&[("tests/godot", "")], |file| {
            host == Host::Editor && is_foreign_test(file)
        })?;
        project.import()?;
        let harness = Harness::new(&project, host, ENGINE_TESTS_LIMIT);

        let mut cases = harness.list(&scripts, &mut |broken| {
            found += 1;
            report(broken);
        })?;
        cases.retain(|case| {
            case.is_under(flags.config.as_ref())
                && is_chosen(&case.script, &case.method, &flags.filter)
        });
        found += cases.len();
        harness.run(cases, &mut report)?;
    }
    ensure!(found > 0, "no engine test matches {:?}", flags.filter);
    Ok(())
}

fn is_chosen(script: &str, method: &str, filters: &[String]) -> bool {
    let name = format!("{script}::{method}");
    filters.is_empty() || filters.iter().any(|filter| name.contains(filter))
}

/// Chooses by the scripts' text, so that a filtered run loads no script that it does not need.
pub fn test_scripts(folder: &str, filters: &[String]) -> Result<Vec<String>> {
    let project = files::root().join("tests/godot");
    let mut scripts = Vec::new();
    for script in files::list(&project)? {
        let name = script.rsplit('/').next().unwrap_or_default();
        if script.starts_with(folder) && name.starts_with("test_") && name.ends_with(".gd") {
            let text = files::read_text(&project.join(&script))?;
            let methods = text
                .lines()
                .filter_map(|line| line.strip_prefix("func ")?.split('(').next());
            if methods
                .chain([""])
                .any(|method| is_chosen(&script, method, filters))
            {
                scripts.push(script);
            }
        }
    }
    Ok(scripts)
}
