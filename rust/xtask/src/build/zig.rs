//! Zig, from its makers' Python package. It brings what cross linking lacks: old versions of glibc,
//! the source of an unwinder, and a list of Apple's system symbols.

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};

use crate::cache::{cache, fill_once};
use crate::{files, process};

const VERSION: &str = "0.15.2";
pub const NEWEST_GLIBC: [u32; 2] = [2, 28];

pub struct Zig(PathBuf);

impl Zig {
    pub fn get() -> Result<Self> {
        let dir = cache().join(format!("zig-{VERSION}"));
        fill_once(&dir, || {
            eprintln!("Fetching Zig {VERSION} into {}", dir.display());
            let python = dir.join("python");
            process::run(Command::new("python3").args(["-m", "venv"]).arg(&python))
                .context("Python's venv is missing: `sudo apt-get install python3-venv`")?;
            let mut pip = Command::new(python.join("bin/pip"));
            pip.args([
                "install",
                "--quiet",
                "--disable-pip-version-check",
                "--target",
            ]);
            process::run(pip.arg(&dir).arg(format!("ziglang=={VERSION}")))?;
            files::remove(&python)
        })?;
        Ok(Self(dir.join("ziglang")))
    }

    pub fn command(&self, tool: &str) -> Command {
        let mut zig = Command::new(self.0.join("zig"));
        zig.arg(tool);
        zig
    }

    /// A folder or file of the sources that it ships.
    pub fn source(&self, path: &str) -> PathBuf {
        self.0.join("lib").join(path)
    }

    /// The flags that link Rust's Linux `target` against an old glibc.
    pub fn linux_flags(&self, target: &str) -> Result<Vec<String>> {
        let (processor, [major, minor]) =
            (target.split('-').next().unwrap_or_default(), NEWEST_GLIBC);
        let linker = self.0.with_file_name(format!("{processor}-linker"));
        // Zig chooses its own linker, and refuses the options for Rust's.
        let script = format!(
            r#"#!/bin/sh
for option; do
  shift
  case $option in -B* | -fuse-ld=* | -Wl,-O1 | -Wl,--fix-cortex-a53-843419) ;; *) set -- "$@" "$option" ;; esac
done
exec "$(dirname "$0")/ziglang/zig" cc -target {processor}-linux-gnu.{major}.{minor} -O2 "$@"
"#
        );
        files::write(&linker, script)?;
        files::make_executable(&linker)?;
        Ok(vec![format!("-Clinker={}", linker.display())])
    }
}
