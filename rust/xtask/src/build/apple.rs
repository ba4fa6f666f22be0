//! Apple's frameworks. The App Store refuses a bare dynamic library.

use std::path::{Path, PathBuf};

use super::platform::{Platform, System};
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

/// The path and text of a framework's Info.plist. The macOS framework has no Versions folder,
/// because Godot's asset installer cannot unpack the links that go with one.
pub fn info_plist(platform: &Platform, addon: &Path) -> Option<(PathBuf, String)> {
    let (_, oldest) = deployment_target(platform.system)?;
    let (file, sdk, oldest_key) = match platform.system {
        System::Ios => ("Info.plist", "iPhoneOS", "MinimumOSVersion"),
        _ => ("Resources/Info.plist", "MacOSX", "LSMinimumSystemVersion"),
    };
    // Apple takes numbers only, so a pre-release suffix is dropped.
    let version = VERSION.split('-').next().unwrap_or(VERSION);
    let entries = [
        ("CFBundleExecutable", "gridwalk"),
        ("CFBundleIdentifier", "org.gridwalk.extension"),
        ("CFBundleInfoDictionaryVersion", "6.0"),
        ("CFBundleName", "Gridwalk"),
        ("CFBundlePackageType", "FMWK"),
        ("CFBundleShortVersionString", version),
        ("CFBundleVersion", version),
        (oldest_key, oldest),
    ];
    let entries = entries
        .map(|(key, value)| format!("\t<key>{key}</key>\n\t<string>{value}</string>\n"))
        .concat();
    let text = format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
{entries}	<key>CFBundleSupportedPlatforms</key>
	<array><string>{sdk}</string></array>
</dict>
</plist>
"#
    );
    Some((addon.join(platform.path).join(file), text))
}
