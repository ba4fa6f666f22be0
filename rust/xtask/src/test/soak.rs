//! `cargo xtask soak`.

use std::time::Duration;

use anyhow::{Result, ensure};

use crate::engine::Engine;
use crate::harness::{Harness, Host, Tally};
use crate::project::Project;
use crate::{build, flags};

const DEFAULT_TICKS: u32 = 100_000;
const LIMIT_FOR_A_TICK: Duration = Duration::from_millis(50);

pub fn run(flags: &flags::Soak) -> Result<()> {
    let ticks = flags.ticks.unwrap_or(DEFAULT_TICKS);
    ensure!(ticks > 0, "--ticks must be at least 1");
    let engine = Engine::get()?;
    build::for_host()?;
    let project = Project::open(&engine, "soak")?;
    project.fill(&[("tests/godot", "")])?;
    project.import()?;

    let mut tally = Tally::default();
    let mut report = |verdict| tally.add(verdict);
    let mut harness = Harness::new(&project, Host::Game, super::ENGINE_TESTS_LIMIT);
    harness
        .env
        .push(("GRIDWALK_SOAK_TICKS", ticks.to_string().into()));
    let mut cases = harness.list(&super::test_scripts("cases/soak/", &[])?, &mut report)?;
    ensure!(
        !cases.is_empty(),
        "tests/godot/cases/soak has no test that loads"
    );
    for case in &mut cases {
        case.time_limit += LIMIT_FOR_A_TICK * ticks;
        harness.deadline += case.time_limit;
    }
    harness.run(cases, &mut report)?;
    tally.close()
}
