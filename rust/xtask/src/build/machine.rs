//! What this machine can build, and the commands that would install the rest.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail};

use super::apple;
use super::platform::{Platform, System};
use crate::{files, process};

/// Android 5, which is Godot 4.4's minimum.
const ANDROID_API: u32 = 21;
const NDK_VERSION: &str = "28.1.13356709";

pub struct Machine {
    pub host: String,
    pub sysroot: PathBuf,
    pub search_path: Vec<PathBuf>,
    /// Best first.
    pub ndks: Vec<PathBuf>,
    /// Whether a target that is not installed may be compiled from rust-src.
    pub build_std: bool,
}

/// How to build for one of Rust's targets.
#[derive(Debug)]
pub struct Recipe {
    pub target: String,
    pub builds_std: bool,
    /// For the last crate alone, so that they never force the dependencies to be rebuilt.
    pub rustc_flags: Vec<String>,
}

pub fn rustc() -> Command {
    Command::new(std::env::var_os("RUSTC").unwrap_or("rustc".into()))
}

impl Machine {
    pub fn detect(build_std: bool) -> Result<Self> {
        Ok(Self {
            host: process::read(rustc().args(["--print", "host-tuple"]))?,
            sysroot: process::read(rustc().args(["--print", "sysroot"]))?.into(),
            search_path: process::search_path(),
            ndks: ndks(),
            build_std,
        })
    }

    pub fn rust_source(&self) -> PathBuf {
        self.sysroot.join("lib/rustlib/src/rust/library")
    }

    /// The error names everything that is missing, not just the first thing.
    pub fn recipes(&self, platform: &Platform) -> Result<Vec<Recipe>> {
        if platform.is_apple() && !self.host.contains("apple") {
            bail!(
                "it needs a Mac with Xcode: there, run `cargo xtask package --platform {}` and pass the zip to --merge",
                platform.name
            );
        }
        let mut recipes = Vec::new();
        let mut missing = Vec::new();
        for &target in platform.targets {
            let is_native_windows =
                platform.system == System::Windows && self.host.starts_with("x86_64-pc-windows");
            let target = if is_native_windows {
                &self.host
            } else {
                target
            };
            match (self.must_build_std(target), self.linker(platform, target)) {
                (Ok(builds_std), Ok(mut rustc_flags)) => {
                    rustc_flags.extend(link_flags(platform));
                    recipes.push(Recipe {
                        target: target.to_owned(),
                        builds_std,
                        rustc_flags,
                    });
                }
                (std, linker) => missing.extend(
                    [std.err(), linker.err()]
                        .iter()
                        .flatten()
                        .map(ToString::to_string),
                ),
            }
        }
        missing.sort();
        missing.dedup();
        anyhow::ensure!(missing.is_empty(), "{}", missing.join("; "));
        Ok(recipes)
    }

    pub fn must_build_std(&self, target: &str) -> Result<bool> {
        if self
            .sysroot
            .join("lib/rustlib")
            .join(target)
            .join("lib")
            .is_dir()
        {
            Ok(false)
        } else if self.build_std && self.rust_source().is_dir() {
            Ok(true)
        } else {
            bail!("Rust's target is missing: `rustup target add {target}`")
        }
    }

    fn linker(&self, platform: &Platform, target: &str) -> Result<Vec<String>> {
        let gcc = |prefix: &str, package: &str| {
            let found = process::find_program(&format!("{prefix}-gcc"), &self.search_path);
            let advice = if self.host.contains("apple") {
                "brew install mingw-w64".to_owned()
            } else {
                format!("sudo apt-get install {package}")
            };
            let found =
                found.with_context(|| format!("the linker {prefix}-gcc is missing: `{advice}`"))?;
            Ok(vec![format!("-Clinker={}", found.display())])
        };
        match platform.system {
            System::MacOs | System::Ios => self.ensure_xcode(platform.system).map(|()| Vec::new()),
            _ if target == self.host => Ok(Vec::new()),
            System::Linux if !self.host.contains("linux") => bail!(
                "it needs a Linux machine: there, run `cargo xtask package --platform linux` and pass the zip to --merge"
            ),
            System::Linux if target.starts_with("aarch64") => gcc(
                "aarch64-linux-gnu",
                "gcc-aarch64-linux-gnu libc6-dev-arm64-cross",
            ),
            System::Linux => gcc(
                "x86_64-linux-gnu",
                "gcc-x86-64-linux-gnu libc6-dev-amd64-cross",
            ),
            System::Windows => gcc("x86_64-w64-mingw32", "gcc-mingw-w64-x86-64"),
            System::Android => {
                let clang = self.ndks.iter().find_map(|ndk| ndk_clang(ndk)).with_context(|| {
                    format!("the Android NDK is missing: `sdkmanager \"ndk;{NDK_VERSION}\"`, then set ANDROID_HOME or ANDROID_NDK_HOME")
                })?;
                let target = target.replace("armv7", "armv7a");
                Ok(vec![
                    format!("-Clinker={}", clang.display()),
                    format!("-Clink-arg=--target={target}{ANDROID_API}"),
                ])
            }
        }
    }

    fn ensure_xcode(&self, system: System) -> Result<()> {
        let (sdk, advice) = match system {
            System::Ios => (
                "iphoneos",
                "install it from the App Store, then `sudo xcode-select --switch /Applications/Xcode.app`",
            ),
            _ => ("macosx", "`xcode-select --install`"),
        };
        let xcrun = process::find_program("xcrun", &self.search_path);
        let found = xcrun.and_then(|xcrun| {
            process::read(Command::new(xcrun).args(["--sdk", sdk, "--show-sdk-path"])).ok()
        });
        found
            .map(drop)
            .with_context(|| format!("Xcode is missing: {advice}"))
    }
}

/// What each system's loader or store asks of a library.
pub fn link_flags(platform: &Platform) -> Vec<String> {
    let options = match platform.system {
        System::Android => {
            let file = platform.path.rsplit('/').next().unwrap_or_default();
            // Google Play requires 16 KB pages.
            vec![
                "-z,max-page-size=16384".to_owned(),
                format!("-soname,{file}"),
            ]
        }
        System::MacOs | System::Ios => vec![format!("-install_name,{}", apple::INSTALL_NAME)],
        System::Linux | System::Windows => Vec::new(),
    };
    options
        .iter()
        .map(|option| format!("-Clink-arg=-Wl,{option}"))
        .collect()
}

fn ndks() -> Vec<PathBuf> {
    let named = ["ANDROID_NDK_HOME", "ANDROID_NDK_ROOT"]
        .into_iter()
        .filter_map(files::from_env);
    let sdks = ["ANDROID_HOME", "ANDROID_SDK_ROOT"]
        .into_iter()
        .filter_map(files::from_env);
    let usual = [
        "Android/Sdk",
        "Library/Android/sdk",
        "AppData/Local/Android/Sdk",
    ]
    .map(|dir| files::home().join(dir));
    let newest_first = |sdk: PathBuf| files::children(&sdk.join("ndk")).into_iter().rev();
    named
        .chain(sdks.chain(usual).flat_map(newest_first))
        .collect()
}

fn ndk_clang(ndk: &Path) -> Option<PathBuf> {
    let hosts = files::children(&ndk.join("toolchains/llvm/prebuilt"));
    let bins: Vec<_> = hosts.iter().map(|host| host.join("bin")).collect();
    process::find_program("clang", &bins)
}
