//! What this machine can build, and the commands that would install the rest.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail};

use super::platform::{Platform, System};
use super::zig::Zig;
use super::{android, apple};
use crate::{files, process};

const NDK_VERSION: &str = "28.1.13356709";

pub struct Machine {
    pub host: String,
    pub sysroot: PathBuf,
    pub search_path: Vec<PathBuf>,
    /// Best first.
    pub ndks: Vec<PathBuf>,
    /// Whether a target that is not installed is compiled from rust-src, with no try at rustup.
    pub build_std: bool,
}

/// How to build for one of Rust's targets.
#[derive(Debug)]
pub struct Recipe {
    pub target: String,
    pub linker: Linker,
}

#[derive(Debug, PartialEq)]
pub enum Linker {
    /// Whichever Rust uses on this machine.
    Own,
    MinGw(PathBuf),
    /// Its clang.
    Ndk(PathBuf),
    OldGlibc,
    AndroidStubs,
    /// Shows that the library links, but not that Apple's systems have its symbols.
    AppleStubs,
}

impl Recipe {
    /// For the last crate alone, so that they never force the dependencies to be rebuilt. It
    /// fetches what they need.
    pub fn rustc_flags(&self, platform: &Platform) -> Result<Vec<String>> {
        let (target, with) = (&self.target, |program: &Path| {
            format!("-Clinker={}", program.display())
        });
        let mut flags = match &self.linker {
            Linker::Own => Vec::new(),
            Linker::MinGw(gcc) => vec![with(gcc)],
            Linker::Ndk(clang) => vec![
                with(clang),
                format!("-Clink-arg={}", android::clang_target(target)),
            ],
            Linker::OldGlibc => Zig::get()?.linux_flags(target)?,
            Linker::AndroidStubs => android::stub_flags(target)?,
            Linker::AppleStubs => apple::stub_flags(target)?,
        };
        let is_direct = matches!(self.linker, Linker::AndroidStubs | Linker::AppleStubs);
        let prefix = if is_direct { "" } else { "-Wl," };
        flags.extend(
            link_options(platform)
                .iter()
                .map(|option| format!("-Clink-arg={prefix}{option}")),
        );
        Ok(flags)
    }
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

    /// The error says what to install, where `Recipe` cannot fetch it.
    pub fn recipes(&self, platform: &Platform) -> Result<Vec<Recipe>> {
        let is_native_windows =
            platform.system == System::Windows && self.host.starts_with("x86_64-pc-windows");
        let recipe = |&target: &&str| {
            let target = if is_native_windows {
                &self.host
            } else {
                target
            };
            Ok(Recipe {
                target: target.to_owned(),
                linker: self.linker(platform, target)?,
            })
        };
        platform.targets.iter().map(recipe).collect()
    }

    fn linker(&self, platform: &Platform, target: &str) -> Result<Linker> {
        let is_on = |system| self.host.contains(system);
        let elsewhere = |machine| {
            bail!(
                "it needs {machine}: there, run `cargo xtask package --platform {}` and pass the zip to --merge",
                platform.name
            )
        };
        match platform.system {
            System::MacOs | System::Ios if !is_on("apple") => elsewhere("a Mac with Xcode"),
            System::MacOs | System::Ios => self.ensure_xcode(platform.system).map(|()| Linker::Own),
            System::Linux if !is_on("linux") => elsewhere("a Linux machine"),
            System::Linux => Ok(Linker::OldGlibc),
            System::Windows if target == self.host => Ok(Linker::Own),
            System::Windows => {
                let advice = if is_on("apple") {
                    "brew install mingw-w64"
                } else {
                    "sudo apt-get install gcc-mingw-w64-x86-64"
                };
                let gcc = process::find_program("x86_64-w64-mingw32-gcc", &self.search_path);
                gcc.map(Linker::MinGw)
                    .with_context(|| format!("MinGW is missing: `{advice}`"))
            }
            System::Android => match self.ndks.iter().find_map(|ndk| ndk_clang(ndk)) {
                Some(clang) => Ok(Linker::Ndk(clang)),
                None if !is_on("windows") => Ok(Linker::AndroidStubs),
                None => bail!(
                    "the Android NDK is missing: `sdkmanager \"ndk;{NDK_VERSION}\"`, then set ANDROID_HOME or ANDROID_NDK_HOME"
                ),
            },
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
pub fn link_options(platform: &Platform) -> Vec<String> {
    let file = platform.path.rsplit('/').next().unwrap_or_default();
    match platform.system {
        // Google Play requires 16 KB pages.
        System::Android => vec![
            "-zmax-page-size=16384".into(),
            format!("-soname={file}"),
            "--no-undefined".into(),
            // Folding identical functions keeps x86_64 under the size limit.
            "--icf=all".into(),
        ],
        System::MacOs | System::Ios => vec!["-install_name".into(), apple::INSTALL_NAME.into()],
        System::Linux | System::Windows => Vec::new(),
    }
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
