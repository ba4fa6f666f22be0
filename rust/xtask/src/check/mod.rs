//! `cargo xtask check`: as much proof of what ships as one machine can give.

mod exit;
mod install;
mod platforms;
mod windows;

use anyhow::{Context, Result};

use crate::harness::Tally;
use crate::{files, flags, process};

type Check = fn(&mut Tally) -> Result<()>;

const CHECKS: [(&str, Check); 8] = [
    ("zip", install::from_zip),
    ("clone", install::from_clone),
    ("crate", core_crate),
    ("mobile", platforms::phones_link),
    ("exit", exit::survives_like_android),
    ("apple", platforms::apple_links),
    ("arm64", platforms::tests_pass_on_arm64),
    ("windows", windows::runs_under_wine),
];
/// The rest are slow, or need Linux or an emulator.
const DEFAULT: [&str; 4] = ["zip", "clone", "crate", "mobile"];

pub fn run(flags: &flags::Check) -> Result<()> {
    let mut names: Vec<_> = flags.name.iter().map(String::as_str).collect();
    if names.is_empty() {
        names = DEFAULT.into();
    }
    let find = |name: &str| {
        let known = CHECKS.map(|(name, _)| name).join(", ");
        CHECKS
            .into_iter()
            .find(|check| check.0 == name)
            .with_context(|| format!("there is no check \"{name}\"; choose from: {known}"))
    };
    let mut tally = Tally::default();
    for (name, check) in names.into_iter().map(find).collect::<Result<Vec<_>>>()? {
        let outcome = check(&mut tally);
        tally.step(&format!("check {name}"), || outcome);
    }
    tally.close()
}

fn core_crate(_: &mut Tally) -> Result<()> {
    let mut cargo = process::cargo();
    cargo.args(["package", "-p", "gridwalk", "--allow-dirty", "--target-dir"]);
    process::run(cargo.arg(files::target().join("crate")))
}
