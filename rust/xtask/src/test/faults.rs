//! Proves that the runner fails what it should, by running the broken tests in tests/godot/faults.

use std::time::Duration;

use anyhow::{Result, ensure};

use crate::engine::Engine;
use crate::files;
use crate::harness::{Harness, Host};
use crate::project::Project;

pub fn are_noticed(engine: &Engine) -> Result<()> {
    let project = Project::open(engine, "cases")?;
    project.fill(&[("tests/godot", "")])?;
    project.import()?;
    let harness = Harness::new(&project, Host::Game, Duration::from_secs(120));
    let mut verdicts = Vec::new();
    let mut keep = |verdict| verdicts.push(verdict);
    let cases = harness.list(&super::test_scripts("faults", &[])?, &mut keep)?;
    let case_count = cases.len();
    harness.run(cases, &mut keep)?;

    let script = files::read_text(&project.dir.join("faults/test_faults.gd"))?;
    let mut expected: Vec<_> = script
        .split("# Fails with: ")
        .skip(1)
        .filter_map(|text| {
            let (reason, rest) = text.split_once("\nfunc ")?;
            Some((rest.split('(').next()?, reason))
        })
        .collect();
    ensure!(
        expected.len() == case_count,
        "each test needs a \"Fails with\" comment"
    );
    expected.push(("test_parse_error.gd", "Parse Error"));
    expected.push(("start and exit", "leaked at exit"));
    for (name, reason) in expected {
        let mut problems = verdicts
            .iter()
            .filter(|verdict| verdict.name.contains(name))
            .flat_map(|verdict| &verdict.problems);
        ensure!(
            problems.any(|problem| problem.contains(reason)),
            "{name} did not fail with \"{reason}\""
        );
    }
    Ok(())
}
