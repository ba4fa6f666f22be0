//! The Windows library and the core's tests, under Wine.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::build::machine::Machine;
use crate::build::platform::Platform;
use crate::harness::Tally;
use crate::{build, files, process};

/// Debian keeps it off the search path.
const WINE_FOLDER: &str = "/usr/lib/wine";

pub fn runs_under_wine(tally: &mut Tally) -> Result<()> {
    let (machine, platform) = (Machine::detect(false)?, Platform::named("windows"));
    let folders = [process::search_path(), vec![WINE_FOLDER.into()]].concat();
    let wine = ["wine", "wine64"]
        .iter()
        .find_map(|name| process::find_program(name, &folders));
    let wine = wine.context("Wine is missing: `sudo apt-get install wine64`")?;
    build::for_shipping(&machine, platform, &files::addon())?;

    let dir = files::target().join("wine");
    let variables = [
        ("WINEPREFIX", dir.join("prefix")),
        ("WINEDEBUG", "-all".into()),
        ("WINEPATH", dir.clone()),
    ];
    // Wine 8 lacks this library, which Rust's own imports.
    compile(
        "process_prng.c",
        &dir.join("bcryptprimitives.dll"),
        &["-shared", "-ladvapi32"],
    )?;
    tally.step("the DLL loads under Wine, and catches a panic", || {
        let host = compile("load_dll.c", &dir.join("load_dll.exe"), &[])?;
        let mut wine = Command::new(&wine);
        let said = process::read(
            wine.envs(variables.clone())
                .arg(host)
                .arg(files::addon().join(platform.path)),
        )?;
        ensure!(said == "gridwalk_init returned 0", "it said: {said}");
        Ok(())
    });

    let recipe = &machine.recipes(platform)?[0];
    let mut cargo = process::cargo();
    cargo.args(["test", "-p", "gridwalk-checks", "--tests", "--no-fail-fast"]);
    let (_, flags) = build::aim(&mut cargo, &machine, platform, recipe)?;
    cargo
        .env("CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER", wine)
        .envs(variables);
    // Each test program needs the flags, so they go to every crate.
    cargo.env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"));
    tally.step("the core's tests under Wine", || process::run(&mut cargo));
    Ok(())
}

fn compile(source: &str, output: &Path, options: &[&str]) -> Result<PathBuf> {
    std::fs::create_dir_all(output.with_file_name(""))?;
    let mut gcc = Command::new("x86_64-w64-mingw32-gcc");
    gcc.arg(files::root().join("tests/platforms").join(source));
    process::run(gcc.arg("-o").arg(output).args(options))?;
    Ok(output.to_owned())
}
