//! The platforms that the addon ships for, and where their libraries go.

use std::env::consts::{ARCH, OS};

use anyhow::{Context, Result, ensure};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum System {
    Linux,
    Windows,
    MacOs,
    Android,
    Ios,
}

#[derive(Debug, PartialEq)]
pub struct Platform {
    pub name: &'static str,
    pub system: System,
    /// Rust's targets. Several make one universal library.
    pub targets: &'static [&'static str],
    /// What the .gdextension names, relative to the addon.
    pub path: &'static str,
}

const fn platform(
    name: &'static str,
    system: System,
    targets: &'static [&'static str],
    path: &'static str,
) -> Platform {
    Platform {
        name,
        system,
        targets,
        path,
    }
}

#[rustfmt::skip]
pub static PLATFORMS: [Platform; 9] = [
    platform("linux-x86_64", System::Linux, &["x86_64-unknown-linux-gnu"], "bin/linux/libgridwalk.x86_64.so"),
    platform("linux-arm64", System::Linux, &["aarch64-unknown-linux-gnu"], "bin/linux/libgridwalk.arm64.so"),
    platform("windows", System::Windows, &["x86_64-pc-windows-gnu"], "bin/windows/gridwalk.x86_64.dll"),
    platform("macos", System::MacOs, &["aarch64-apple-darwin", "x86_64-apple-darwin"], "bin/macos/gridwalk.framework"),
    platform("android-arm64", System::Android, &["aarch64-linux-android"], "bin/android/libgridwalk.arm64.so"),
    platform("android-arm32", System::Android, &["armv7-linux-androideabi"], "bin/android/libgridwalk.arm32.so"),
    platform("android-x86_64", System::Android, &["x86_64-linux-android"], "bin/android/libgridwalk.x86_64.so"),
    platform("ios", System::Ios, &["aarch64-apple-ios"], "bin/ios/gridwalk.xcframework"),
    platform("ios-simulator", System::Ios, &["aarch64-apple-ios-sim", "x86_64-apple-ios"], "bin/ios/gridwalk.xcframework"),
];

impl Platform {
    pub fn named(name: &str) -> &'static Self {
        PLATFORMS
            .iter()
            .find(|platform| platform.name == name)
            .expect("a name from PLATFORMS")
    }

    /// Reads names from the command line, where "android" stands for its three processors.
    pub fn select(names: &[String]) -> Result<Vec<&'static Self>> {
        let is_meant = |platform: &Self, name: &str| {
            platform.name == name || platform.name.split('-').next() == Some(name)
        };
        for name in names {
            let known: Vec<_> = PLATFORMS.iter().map(|platform| platform.name).collect();
            let is_known = PLATFORMS.iter().any(|platform| is_meant(platform, name));
            ensure!(
                is_known,
                "there is no platform \"{name}\"; choose from: linux, android, {}",
                known.join(", ")
            );
        }
        Ok(PLATFORMS
            .iter()
            .filter(|platform| names.iter().any(|name| is_meant(platform, name)))
            .collect())
    }

    pub fn host() -> Result<&'static Self> {
        let name = match (OS, ARCH) {
            ("linux", "x86_64") => Some("linux-x86_64"),
            ("linux", "aarch64") => Some("linux-arm64"),
            ("windows", "x86_64") => Some("windows"),
            ("macos", _) => Some("macos"),
            _ => None,
        };
        name.map(Self::named)
            .with_context(|| format!("Gridwalk does not support {OS} on {ARCH}"))
    }

    pub fn is_apple(&self) -> bool {
        matches!(self.system, System::MacOs | System::Ios)
    }

    pub fn is_simulator(&self) -> bool {
        self.name == "ios-simulator"
    }

    /// Its folder within the xcframework that both kinds of iOS share.
    pub fn ios_slice(&self) -> &'static str {
        if self.is_simulator() {
            "ios-arm64_x86_64-simulator"
        } else {
            "ios-arm64"
        }
    }

    /// The file or framework that is this platform's alone.
    pub fn bundle(&self) -> String {
        match self.system {
            System::Ios => format!("{}/{}/gridwalk.framework", self.path, self.ios_slice()),
            _ => self.path.to_owned(),
        }
    }

    /// The library itself, which on Apple's platforms lies inside a framework.
    pub fn binary(&self) -> String {
        if self.is_apple() {
            format!("{}/gridwalk", self.bundle())
        } else {
            self.path.to_owned()
        }
    }

    pub fn cargo_output(&self) -> &'static str {
        match self.system {
            System::Linux | System::Android => "libgridwalk_library.so",
            System::Windows => "gridwalk_library.dll",
            System::MacOs | System::Ios => "libgridwalk_library.dylib",
        }
    }
}
