//! Apple's frameworks. The App Store refuses a bare dynamic library.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::platform::{PLATFORMS, Platform, System};
use super::zig::Zig;
use crate::cache::cache;
use crate::files;
use crate::package::VERSION;

pub const INSTALL_NAME: &str = "@rpath/gridwalk.framework/gridwalk";

/// The variable that sets the oldest supported system, and its value: Godot 4.4's own minimum.
pub fn deployment_target(system: System) -> Option<(&'static str, &'static str)> {
    match system {
        System::Ios => Some(("IPHONEOS_DEPLOYMENT_TARGET", "12.0")),
        System::MacOs => Some(("MACOSX_DEPLOYMENT_TARGET", "10.13")),
        _ => None,
    }
}

/// The calls for which Apple asks a reason, and which the privacy manifest gives none for.
pub const UNDECLARED_CALLS: [&str; 5] = [
    "_mach_absolute_time",
    "_statfs",
    "_statvfs",
    "_fstatfs",
    "_fstatvfs",
];

/// Rust's standard library calls `stat` on the app's own files, to print a backtrace.
const PRIVACY: &str = "\t<key>NSPrivacyTracking</key><false/>
\t<key>NSPrivacyTrackingDomains</key><array/>
\t<key>NSPrivacyCollectedDataTypes</key><array/>
\t<key>NSPrivacyAccessedAPITypes</key>
\t<array><dict>
\t\t<key>NSPrivacyAccessedAPIType</key><string>NSPrivacyAccessedAPICategoryFileTimestamp</string>
\t\t<key>NSPrivacyAccessedAPITypeReasons</key><array><string>C617.1</string></array>
\t</dict></array>
";

/// The path and text of each. The macOS framework has no Versions folder, because Godot's asset
/// installer cannot unpack the links that go with one.
pub fn property_lists(platform: &Platform, addon: &Path) -> Vec<(PathBuf, String)> {
    let Some((_, oldest)) = deployment_target(platform.system) else {
        return Vec::new();
    };
    let (folder, sdk, oldest_key) = match platform.system {
        System::Ios if platform.is_simulator() => ("", "iPhoneSimulator", "MinimumOSVersion"),
        System::Ios => ("", "iPhoneOS", "MinimumOSVersion"),
        _ => ("Resources", "MacOSX", "LSMinimumSystemVersion"),
    };
    // Apple takes numbers only, so a pre-release suffix is dropped.
    let version = VERSION.split('-').next().unwrap_or(VERSION);
    let info = strings(&[
        ("CFBundleExecutable", "gridwalk"),
        ("CFBundleIdentifier", "org.gridwalk.extension"),
        ("CFBundleInfoDictionaryVersion", "6.0"),
        ("CFBundleName", "Gridwalk"),
        ("CFBundlePackageType", "FMWK"),
        ("CFBundleShortVersionString", version),
        ("CFBundleVersion", version),
        (oldest_key, oldest),
    ]) + &list(
        "CFBundleSupportedPlatforms",
        &format!("<string>{sdk}</string>"),
    );
    let folder = addon.join(platform.bundle()).join(folder);
    let mut lists = vec![
        (folder.join("Info.plist"), document(&info)),
        (folder.join("PrivacyInfo.xcprivacy"), document(PRIVACY)),
    ];
    if platform.system == System::Ios {
        lists.push((
            addon.join(platform.path).join("Info.plist"),
            document(&ios_slices(addon)),
        ));
    }
    lists
}

/// The index of the xcframework, with the slices that `addon` holds.
fn ios_slices(addon: &Path) -> String {
    let is_held = |platform: &&Platform| {
        platform.system == System::Ios && addon.join(platform.binary()).is_file()
    };
    let slice = |platform: &Platform| {
        let mut entries = vec![
            ("BinaryPath", "gridwalk.framework/gridwalk"),
            ("LibraryIdentifier", platform.ios_slice()),
            ("LibraryPath", "gridwalk.framework"),
            ("SupportedPlatform", "ios"),
        ];
        let mut processors = String::from("<string>arm64</string>");
        if platform.is_simulator() {
            entries.push(("SupportedPlatformVariant", "simulator"));
            processors += "<string>x86_64</string>";
        }
        format!(
            "<dict>\n{}{}\t</dict>",
            strings(&entries),
            list("SupportedArchitectures", &processors)
        )
    };
    let slices: String = PLATFORMS.iter().filter(is_held).map(slice).collect();
    list("AvailableLibraries", &slices)
        + &strings(&[
            ("CFBundlePackageType", "XFWK"),
            ("XCFrameworkFormatVersion", "1.0"),
        ])
}

fn strings(entries: &[(&str, &str)]) -> String {
    let entry =
        |(key, value): &(&str, &str)| format!("\t<key>{key}</key>\n\t<string>{value}</string>\n");
    entries.iter().map(entry).collect()
}

fn list(key: &str, items: &str) -> String {
    format!("\t<key>{key}</key>\n\t<array>{items}</array>\n")
}

fn document(entries: &str) -> String {
    format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
{entries}</dict>
</plist>
"#
    )
}

/// For Rust's own linker, against Zig's list of the symbols of macOS under the target's name.
pub fn stub_flags(target: &str) -> Result<Vec<String>> {
    let system = match target {
        "aarch64-apple-ios" => "-ios",
        _ if target.contains("ios") => "-ios-simulator",
        _ => "-macos",
    };
    let symbols = files::read_text(&Zig::get()?.source("libc/darwin/libSystem.tbd"))?;
    let symbols = ["arm64", "x86_64"].iter().fold(symbols, |text, processor| {
        text.replace(
            &format!("{processor}-macos"),
            &format!("{processor}{system}"),
        )
    });
    let dir = cache().join(target);
    for library in ["libSystem", "libc", "libm", "libiconv"] {
        files::write(&dir.join(format!("{library}.tbd")), &symbols)?;
    }
    let flags = ["-Clinker=rust-lld", "-Clinker-flavor=ld64.lld"].map(String::from);
    Ok(flags
        .into_iter()
        .chain([format!("-Lnative={}", dir.display())])
        .collect())
}
