//! Finds Godot and its export template, or puts them in a cache folder.

pub mod debian;
mod installed;
mod official;
mod version;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::{files, process};
use official::Downloads;
use version::Version;

const ADVICE: &str = "no Godot was found and none could be fetched. Install Godot 4.4 or newer \
    from godotengine.org, then put it on PATH or set GODOT4_BIN to its executable";

pub struct Engine {
    pub editor: PathBuf,
    version: Version,
}

impl Engine {
    pub fn get() -> Result<Self> {
        if let Some(chosen) = files::from_env("GODOT4_BIN") {
            let name = chosen.to_string_lossy();
            let on_path = process::find_program(&name, &process::search_path());
            return Self::at(on_path.as_ref().unwrap_or(&chosen)).with_context(|| {
                format!("GODOT4_BIN ({name}) must be the executable of Godot 4.4 or newer")
            });
        }
        if let Some(engine) = Self::first_of(&installed::candidates()) {
            return Ok(engine);
        }
        let fetched = match debian::host_architecture() {
            Some(architecture) => debian::native(architecture),
            None => Downloads::new().editor(),
        };
        fetched.and_then(|editor| Self::at(&editor)).context(ADVICE)
    }

    fn first_of(candidates: &[PathBuf]) -> Option<Self> {
        candidates.iter().find_map(|editor| Self::at(editor).ok())
    }

    pub fn at(editor: &Path) -> Result<Self> {
        let editor = std::path::absolute(editor)?;
        let printed = process::read(Command::new(&editor).args(["--headless", "--version"]))?;
        let version = printed.lines().find_map(Version::parse);
        let version = version.with_context(|| format!("its version is \"{printed}\""))?;
        ensure!(version.is_supported(), "its version is {}", version.tag());
        Ok(Self { editor, version })
    }

    pub fn command(&self) -> Command {
        Command::new(&self.editor)
    }

    /// The host's release template: Debian's, the one that the editor installed, or a download.
    pub fn release_template(&self) -> Result<PathBuf> {
        let beside = fs::canonicalize(&self.editor)?.with_file_name("godot-template-release");
        let folder = installed::templates().join(self.version.template_folder());
        let known = [beside, folder.join(official::template_name())];
        match known.into_iter().find(|template| template.is_file()) {
            Some(template) => Ok(template),
            None => Downloads::new()
                .template(&self.version)
                .context("no export template; install them with Editor > Manage Export Templates"),
        }
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn the_first_engine_that_is_new_enough_is_taken() {
        let dir = tempfile::tempdir().unwrap();
        let mut candidates = vec![dir.path().join("absent")];
        for version in [
            "3.6.stable.debian",
            "4.3.stable.official.77dcf97d8",
            "4.4.stable",
            "4.6.stable",
        ] {
            let program = dir.path().join(version);
            // Written by a child: a file this process holds open could be busy when it is run.
            let script = format!("printf '#!/bin/sh\\necho {version}\\n' >\"$0\"; chmod +x \"$0\"");
            process::run(Command::new("sh").args(["-c", &script]).arg(&program)).unwrap();
            candidates.push(program);
        }
        assert_eq!(Engine::first_of(&candidates).unwrap().editor, candidates[3]);
        assert!(Engine::first_of(&candidates[..3]).is_none());
    }
}
