//! Downloads an official release into the cache, and verifies it against the release's checksums.

use std::env::consts::{ARCH, OS};
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use sha2::{Digest, Sha512};

use super::version::Version;
use crate::cache::{cache, fill_once};
use crate::{files, process};

const RELEASES: &str = "https://github.com/godotengine/godot-builds/releases/download";
const TAG: &str = "4.6.3-stable";

pub struct Downloads {
    base_url: String,
    cache: PathBuf,
}

impl Downloads {
    pub fn new() -> Self {
        let base_url = std::env::var("GRIDWALK_GODOT_MIRROR").unwrap_or(RELEASES.to_owned());
        Self {
            base_url,
            cache: cache(),
        }
    }

    pub fn editor(&self) -> Result<PathBuf> {
        let (asset, program) = editor_names(OS, ARCH)?;
        let dir = self.cache.join(format!("editor-{TAG}"));
        fill_once(&dir, || {
            let archive = self.verified(TAG, &asset, &dir)?;
            files::unzip(&archive, &dir)?;
            files::remove(&archive)?;
            files::make_executable(&dir.join(&program))
        })?;
        Ok(dir.join(program))
    }

    /// Keeps only the host's release template, out of a bundle of about a gigabyte.
    pub fn template(&self, version: &Version) -> Result<PathBuf> {
        let tag = version.tag();
        let dir = self.cache.join(format!("template-{tag}"));
        let template = dir.join(template_name());
        fill_once(&dir, || {
            let archive =
                self.verified(&tag, &format!("Godot_v{tag}_export_templates.tpz"), &dir)?;
            {
                let mut bundle = zip::ZipArchive::new(File::open(&archive)?)?;
                let mut entry = bundle.by_name(&format!("templates/{}", template_name()))?;
                io::copy(&mut entry, &mut File::create(&template)?)?;
            }
            files::remove(&archive)?;
            files::make_executable(&template)
        })?;
        Ok(template)
    }

    fn verified(&self, tag: &str, asset: &str, dir: &Path) -> Result<PathBuf> {
        let sums = files::read_text(&self.download(tag, "SHA512-SUMS.txt", dir)?)?;
        let listed = sums
            .lines()
            .filter_map(|line| line.split_once(' '))
            .find(|(_, name)| name.trim() == asset);
        let (expected, _) =
            listed.with_context(|| format!("the release lists no checksum for {asset}"))?;
        let archive = self.download(tag, asset, dir)?;
        let intact = sha512(File::open(&archive)?)?.eq_ignore_ascii_case(expected);
        if !intact {
            files::remove(&archive)?;
        }
        ensure!(intact, "{asset} does not match its checksum; try again");
        Ok(archive)
    }

    fn download(&self, tag: &str, asset: &str, dir: &Path) -> Result<PathBuf> {
        let url = format!("{}/{tag}/{asset}", self.base_url.trim_end_matches('/'));
        eprintln!("Downloading {url}");
        let file = dir.join(asset);
        let mut curl = Command::new("curl");
        curl.args([
            "--fail",
            "--location",
            "--progress-bar",
            "--connect-timeout",
            "30",
        ]);
        if url.starts_with("http://127.0.0.1:") {
            curl.args(["--noproxy", "*"]);
        }
        process::run(curl.arg("--output").arg(&file).arg(&url))
            .with_context(|| format!("downloading {url}"))?;
        Ok(file)
    }
}

/// The archive, and the executable inside it.
fn editor_names(os: &str, architecture: &str) -> Result<(String, String)> {
    let flavour = match (os, architecture) {
        ("linux", "x86_64") => "linux.x86_64",
        ("linux", "aarch64") => "linux.arm64",
        ("windows", "x86_64") => "win64.exe",
        ("macos", _) => "macos.universal",
        _ => bail!("Gridwalk does not support {os} on {architecture}"),
    };
    let name = format!("Godot_v{TAG}_{flavour}");
    let program = if os == "macos" {
        "Godot.app/Contents/MacOS/Godot"
    } else {
        &name
    };
    Ok((format!("{name}.zip"), program.to_owned()))
}

pub fn template_name() -> &'static str {
    match (OS, ARCH) {
        ("windows", _) => "windows_release_x86_64.exe",
        ("macos", _) => "macos.zip",
        (_, "aarch64") => "linux_release.arm64",
        _ => "linux_release.x86_64",
    }
}

fn sha512(mut source: impl Read) -> Result<String> {
    let mut hash = Sha512::new();
    let mut buffer = vec![0; 1 << 20];
    loop {
        match source.read(&mut buffer)? {
            0 => {
                return Ok(hash
                    .finalize()
                    .iter()
                    .map(|byte| format!("{byte:02x}"))
                    .collect());
            }
            count => hash.update(&buffer[..count]),
        }
    }
}

#[cfg(test)]
mod tests;
