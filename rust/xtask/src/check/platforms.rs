//! Platforms that this machine can compile for, link for or emulate.

use std::time::Duration;

use anyhow::{Context, Result};

use crate::build::machine::{Linker, Machine, Recipe};
use crate::build::platform::Platform;
use crate::engine::{Engine, debian};
use crate::harness::{Harness, Host, Tally};
use crate::project::Project;
use crate::{build, files, process, test};

const EMULATION_SLOWDOWN: u32 = 20;
/// The first two start the engine again, which qemu alone cannot do. The others take it minutes each.
const NOT_EMULATED: [&str; 5] = [
    "test_bad_calls.gd",
    "test_extremes.gd",
    "test_soak.gd",
    "test_threads.gd",
    "a_hundred_thousand",
];
const EMULATED_TESTS_LIMIT: Duration = Duration::from_secs(2 * 60 * 60);

pub fn phones_link(_: &mut Tally) -> Result<()> {
    ["android-arm64", "ios"].into_iter().try_for_each(links)
}

pub fn apple_links(_: &mut Tally) -> Result<()> {
    ["ios", "ios-simulator", "macos"]
        .into_iter()
        .try_for_each(links)
}

/// Links the whole extension, unoptimised and with no SDK, and inspects it.
fn links(name: &str) -> Result<()> {
    let (machine, platform) = (Machine::detect(false)?, Platform::named(name));
    for &target in platform.targets {
        let linker = if platform.is_apple() {
            Linker::AppleStubs
        } else {
            Linker::AndroidStubs
        };
        let recipe = Recipe {
            target: target.to_owned(),
            linker,
        };
        let library = build::compile(&machine, platform, &recipe, "unoptimized")?;
        build::inspect::one_processor(platform, &std::fs::read(library)?).context(target)?;
    }
    Ok(())
}

/// Runs the library that ships on the processor that phones have.
pub fn tests_pass_on_arm64(tally: &mut Tally) -> Result<()> {
    let qemu = ["qemu-aarch64-static", "qemu-aarch64"]
        .iter()
        .find_map(|name| process::find_program(name, &process::search_path()));
    let qemu = qemu.context("qemu is missing: `sudo apt-get install qemu-user-static`")?;
    build::for_shipping(
        &Machine::detect(false)?,
        Platform::named("linux-arm64"),
        &files::addon(),
    )?;
    build::for_host()?;
    let native = Engine::get()?;
    let emulated = Engine::at(&debian::emulated_arm64(&qemu)?)?;

    let mut project = Project::open(&native, "arm64")?;
    project.fill(&[("tests/godot", "")])?;
    project.import()?;
    project.engine = &emulated;
    let mut harness = Harness::new(&project, Host::Game, EMULATED_TESTS_LIMIT);
    harness.patience = EMULATION_SLOWDOWN;
    let mut report = |verdict| tally.add(verdict);
    let cases = harness.list(&test::test_scripts("cases", &[])?, &mut report)?;
    let (left_out, headless): (Vec<_>, Vec<_>) = cases.into_iter().partition(|case| {
        case.setup.needs_display || NOT_EMULATED.iter().any(|name| case.name().contains(name))
    });
    harness.run(headless, &mut report)?;
    println!(
        "Not run on ARM64: the editor's tests, and {} that need a display, start the engine again or are stress tests.",
        left_out.len()
    );
    Ok(())
}
