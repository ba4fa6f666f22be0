use super::*;
use crate::build::tests::install_tiny_library;

/// A package as another machine would send it.
fn foreign_zip(dir: &Path, name: &str, tamper: impl FnOnce(&Path)) -> PathBuf {
    let addon = dir.join(name);
    install_tiny_library(name, &addon);
    files::write(&addon.join("VERSION"), VERSION).unwrap();
    tamper(&addon);
    let zip = dir.join(format!("{name}.zip"));
    compress(&addon, &zip).unwrap();
    zip
}

fn merging(merge: Vec<PathBuf>) -> flags::Package {
    flags::Package {
        platform: Vec::new(),
        merge,
        no_build: true,
        complete: false,
        build_std: false,
    }
}

#[test]
fn merged_packages_make_one_addon_in_the_asset_librarys_layout() {
    let dir = tempfile::tempdir().unwrap();
    let zips = ["ios", "android-arm64"].map(|name| foreign_zip(dir.path(), name, |_| {}));
    let zip = write(&merging(zips.into()), dir.path()).unwrap();
    assert!(zip.ends_with(format!("gridwalk-{VERSION}.zip")));

    let project = dir.path().join("project");
    files::unzip(&zip, &project).unwrap();
    assert!(
        files::list(&project)
            .unwrap()
            .iter()
            .all(|file| file.starts_with("addons/gridwalk/"))
    );
    let addon = project.join(IN_ZIP);
    let libraries = [
        "android/libgridwalk.arm64.so",
        "ios/gridwalk.xcframework/Info.plist",
        "ios/gridwalk.xcframework/ios-arm64/gridwalk.framework/Info.plist",
        "ios/gridwalk.xcframework/ios-arm64/gridwalk.framework/PrivacyInfo.xcprivacy",
        "ios/gridwalk.xcframework/ios-arm64/gridwalk.framework/gridwalk",
    ];
    assert_eq!(files::list(&addon.join("bin")).unwrap(), libraries);

    let text = |file: &str| files::read_text(&addon.join(file)).unwrap();
    let manifest = text("gridwalk.gdextension");
    assert!(manifest.contains("\nios.single = ") && manifest.contains("\nandroid.arm64.single = "));
    assert_eq!(manifest.matches("\"bin/").count(), 2);
    assert_eq!(
        text("LICENSE"),
        files::read_text(&files::root().join("LICENSE")).unwrap()
    );
    assert!(text("licenses/MPL-2.0.txt").starts_with("Mozilla Public License"));
    let notice = text("licenses/THIRD_PARTY.txt");
    assert!(
        notice
            .lines()
            .any(|line| line.starts_with("godot-core ") && line.ends_with("MPL-2.0"))
    );
    assert!(notice.contains("\nrayon ") && notice.contains("Permission is hereby granted"));
    assert!(
        !notice.contains("\nproptest "),
        "only linked crates are listed"
    );
}

#[test]
fn a_package_that_would_mislead_is_not_written() {
    let dir = tempfile::tempdir().unwrap();
    let dist = dir.path().join("dist");
    let error = |flags| format!("{:#}", write(&flags, &dist).unwrap_err());
    let overwritten = |file: &str| {
        let tamper = |addon: &Path| files::write(&addon.join(file), "0.0.0").unwrap();
        merging(vec![foreign_zip(dir.path(), "ios", tamper)])
    };
    assert!(error(merging(Vec::new())).contains("no library"));
    assert!(error(merging(vec![dir.path().join("absent.zip")])).contains("absent.zip"));
    assert!(error(overwritten("VERSION")).contains("version 0.0.0"));
    assert!(error(overwritten(&Platform::named("ios").binary())).contains("not a library"));
    assert!(
        error(flags::Package {
            complete: true,
            ..overwritten("README.md")
        })
        .contains("Left out windows")
    );
    assert!(!dist.exists());
}
