//! Unpacks Debian testing's Godot, with all its libraries down to libc, into the cache.
//! It needs no root, and the host's own packages and apt sources stay as they are.

use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::cache::{cache, fill_once};
use crate::{files, process};

const SUITE: &str = "forky";
const KEYRING: &str = "/usr/share/keyrings/debian-archive-keyring.gpg";

pub struct Architecture {
    debian: &'static str,
    libraries: &'static str,
    loader: &'static str,
}

const AMD64: Architecture = Architecture {
    debian: "amd64",
    libraries: "usr/lib/x86_64-linux-gnu",
    loader: "ld-linux-x86-64.so.2",
};
const ARM64: Architecture = Architecture {
    debian: "arm64",
    libraries: "usr/lib/aarch64-linux-gnu",
    loader: "ld-linux-aarch64.so.1",
};

fn os_release(key: &str) -> Option<String> {
    let text = std::fs::read_to_string("/etc/os-release").ok()?;
    let value = text
        .lines()
        .find_map(|line| line.strip_prefix(key)?.strip_prefix('='))?;
    Some(value.trim_matches('"').to_owned())
}

/// `None` unless this is Debian on a processor that it builds Godot for.
pub fn host_architecture() -> Option<&'static Architecture> {
    match (os_release("ID")?.as_str(), std::env::consts::ARCH) {
        ("debian", "x86_64") => Some(&AMD64),
        ("debian", "aarch64") => Some(&ARM64),
        _ => None,
    }
}

/// The editor for this machine. Its release template lies beside it.
pub fn native(architecture: &Architecture) -> Result<PathBuf> {
    let dir = cache().join(format!("debian-{}", architecture.debian));
    let root = dir.join("root");
    fill_once(&dir, || {
        let packages = [
            "godot",
            "godot-template-release",
            "libgl1",
            "libglx-mesa0",
            "libgl1-mesa-dri",
            "patchelf",
        ];
        unpack(&dir, architecture, &packages)?;
        relocate(&root, architecture)
    })?;
    Ok(root.join("usr/bin/godot"))
}

/// A script that runs the ARM64 editor under `qemu`.
pub fn emulated_arm64(qemu: &Path) -> Result<PathBuf> {
    let dir = cache().join("debian-arm64-qemu");
    fill_once(&dir, || {
        unpack(&dir, &ARM64, &["godot"])?;
        process::run(
            Command::new("ln")
                .args(["-sfn", "usr/lib"])
                .arg(dir.join("root/lib")),
        )
    })?;
    let script = dir.join("godot");
    let text = format!(
        "#!/bin/sh\nroot=$(dirname \"$0\")/root\nexec {qemu:?} -L \"$root\" \"$root/usr/bin/godot\" \"$@\"\n"
    );
    files::write(&script, text)?;
    files::make_executable(&script)?;
    Ok(script)
}

/// Reads the sources themselves, so it works before the first `apt-get update`.
fn mirror() -> Result<String> {
    let format = "$(COMPONENT) $(RELEASE) $(REPO_URI)";
    let sources = process::read(Command::new("apt-get").args([
        "indextargets",
        "--no-release-info",
        "--format",
        format,
    ]))?;
    pick_mirror(
        &sources,
        &os_release("VERSION_CODENAME").unwrap_or_default(),
    )
    .context("apt's sources name no Debian mirror")
}

fn pick_mirror(sources: &str, codename: &str) -> Option<String> {
    let serving = |suite: &str| {
        let prefix = format!("main {suite} ");
        sources.lines().find_map(|line| line.strip_prefix(&prefix))
    };
    // The codename comes first, because vendors' own repositories often call theirs "stable".
    [codename, "testing", "unstable", "sid", "stable"]
        .into_iter()
        .find_map(serving)
        .map(str::to_owned)
}

fn unpack(dir: &Path, architecture: &Architecture, packages: &[&str]) -> Result<()> {
    eprintln!(
        "Fetching Godot ({}) from Debian {SUITE} into {}",
        architecture.debian,
        dir.display()
    );
    let state = dir.join("apt");
    for folder in ["lists/partial", "archives/partial", "empty"] {
        std::fs::create_dir_all(state.join(folder))?;
    }
    // Believing that nothing is installed, apt downloads every dependency.
    files::write(&state.join("status"), "")?;
    let source = format!("deb [signed-by={KEYRING}] {} {SUITE} main\n", mirror()?);
    files::write(&state.join("sources.list"), source)?;
    let apt = |arguments: &[&str]| {
        let mut apt = Command::new("apt-get");
        for (option, below) in [
            ("Etc::sourcelist", "sources.list"),
            ("Etc::sourceparts", "empty"),
            ("Etc::preferencesparts", "empty"),
            ("State", ""),
            ("State::lists", "lists"),
            ("State::status", "status"),
            ("Cache", ""),
        ] {
            apt.arg(format!("-oDir::{option}={}", state.join(below).display()));
        }
        for option in ["Architecture", "Architectures"] {
            apt.arg(format!("-oAPT::{option}={}", architecture.debian));
        }
        process::run(
            apt.arg("-oAPT::Default-Release=")
                .args(arguments)
                .stdout(io::stderr()),
        )
    };
    apt(&["update", "--error-on=any"])?;
    apt(&[
        &[
            "install",
            "--yes",
            "--download-only",
            "--no-install-recommends",
        ],
        packages,
    ]
    .concat())?;

    let mut archives = files::children(&state.join("archives"));
    archives.retain(|file| file.extension() == Some(OsStr::new("deb")));
    eprintln!("Unpacking {} packages", archives.len());
    for archive in archives {
        process::run(
            Command::new("dpkg-deb")
                .arg("--extract")
                .arg(archive)
                .arg(dir.join("root")),
        )?;
    }
    files::remove(&state)
}

/// Points the programs at the unpacked loader and libraries. A wrapper script would not do,
/// because exported games are copies of the template.
fn relocate(root: &Path, architecture: &Architecture) -> Result<()> {
    let libraries = root.join(architecture.libraries);
    let loader = libraries.join(architecture.loader);
    let patchelf = || {
        let mut command = Command::new(&loader);
        command
            .arg("--library-path")
            .arg(&libraries)
            .arg(root.join("usr/bin/patchelf"));
        command
    };
    // A library with a run path of its own ignores the program's.
    for library in files::children(&libraries) {
        let is_shared = library.is_file() && !library.is_symlink();
        if is_shared
            && process::read(patchelf().arg("--print-rpath").arg(&library))
                .is_ok_and(|path| !path.is_empty())
        {
            process::run(patchelf().arg("--remove-rpath").arg(&library))?;
        }
    }
    let search_path = format!("{0}:{0}/pulseaudio", libraries.display());
    for program in ["godot", "godot-template-release"] {
        let mut patch = patchelf();
        patch.arg("--set-interpreter").arg(&loader);
        patch.args(["--force-rpath", "--set-rpath", &search_path]);
        process::run(patch.arg(root.join("usr/bin").join(program)))?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_mirror_is_debians_own() {
        let sources = "main stable http://browser.example/\nstable trixie http://vendor.example/\n\
            main trixie-security http://security.example/\nmain trixie http://mirror.example/";
        assert_eq!(
            pick_mirror(sources, "trixie").unwrap(),
            "http://mirror.example/"
        );
        assert_eq!(pick_mirror("", "trixie"), None);
    }
}
