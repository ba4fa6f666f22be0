//! Gets Rust's standard library for another target.

use std::process::Command;

use anyhow::{Context, Result};

use super::machine::{Machine, rustc};
use crate::cache::{cache, fill_once};
use crate::process;

impl Machine {
    pub fn rust_source(&self) -> std::path::PathBuf {
        self.sysroot.join("lib/rustlib/src/rust/library")
    }

    /// Whether the library has to be compiled from its source. Installs either that or the target.
    pub fn must_build_std(&self, target: &str) -> Result<bool> {
        let is_installed = || {
            self.sysroot
                .join("lib/rustlib")
                .join(target)
                .join("lib")
                .is_dir()
        };
        if is_installed()
            || !self.build_std && self.rustup(["target", "add", target]) && is_installed()
        {
            return Ok(false);
        }
        if !self.rust_source().is_dir() && !self.fetch_source_from_conda_forge()? {
            self.rustup(["component", "add", "rust-src"]);
        }
        let advice = format!(
            "Rust's target is missing, and could not be installed: `rustup target add {target}`"
        );
        self.rust_source().is_dir().then_some(true).context(advice)
    }

    /// Whether it succeeded.
    fn rustup(&self, arguments: [&str; 3]) -> bool {
        let rustup = process::find_program("rustup", &self.search_path);
        rustup.is_some_and(|rustup| process::read(Command::new(rustup).args(arguments)).is_ok())
    }

    /// False on a machine without micromamba.
    fn fetch_source_from_conda_forge(&self) -> Result<bool> {
        let Some(micromamba) = process::find_program("micromamba", &self.search_path) else {
            return Ok(false);
        };
        let version = process::read(rustc().arg("--version"))?;
        let package = format!("rust-src={}", version.split(' ').nth(1).unwrap_or_default());
        let dir = cache().join(&package);
        fill_once(&dir, || {
            let mut create = Command::new(micromamba);
            create.args([
                "create",
                "--quiet",
                "--yes",
                "--no-deps",
                "--channel",
                "conda-forge",
                &package,
            ]);
            process::run(create.arg("--prefix").arg(dir.join("prefix")))
        })?;
        let mut link = Command::new("ln");
        link.arg("-sfn").arg(dir.join("prefix/lib/rustlib/src"));
        process::run(link.arg(self.sysroot.join("lib/rustlib/src"))).map(|()| true)
    }
}
