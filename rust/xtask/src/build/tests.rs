//! Tests with tiny libraries that Rust's own linker makes for each platform, with no SDK.

use std::collections::HashMap;

use super::platform::PLATFORMS;
use super::*;

const SOURCE: &str = r#"
    #![feature(no_core, lang_items)]
    #![no_core]
    #[lang = "pointee_sized"] trait PointeeSized {}
    #[lang = "meta_sized"] trait MetaSized: PointeeSized {}
    #[lang = "sized"] trait Sized: MetaSized {}
    #[no_mangle] extern "C" fn gridwalk_init() {}
"#;

fn link(source: &str, target: &str, flags: &[String]) -> Vec<u8> {
    try_link(source, target, flags).unwrap()
}

fn try_link(source: &str, target: &str, flags: &[String]) -> Result<Vec<u8>> {
    let dir = tempfile::tempdir().unwrap();
    files::write(&dir.path().join("tiny.rs"), source).unwrap();
    let mut rustc = machine::rustc();
    rustc.current_dir(&dir).env("RUSTC_BOOTSTRAP", "1");
    rustc.args([
        "tiny.rs",
        "-o",
        "tiny",
        "--crate-type=cdylib",
        "-Cpanic=abort",
        "--target",
        target,
    ]);
    let flavour = if target.contains("apple") {
        "ld64.lld"
    } else {
        "ld.lld"
    };
    rustc.args(["-Clinker=rust-lld", &format!("-Clinker-flavor={flavour}")]);
    process::read(rustc.args(flags.iter().map(|option| format!("-Clink-arg={option}"))))?;
    Ok(fs::read(dir.path().join("tiny"))?)
}

fn tiny_library(platform: &Platform, target: &str) -> Vec<u8> {
    let mut options = machine::link_options(platform);
    options.extend((!platform.is_apple()).then(|| "-znodelete".into()));
    link(SOURCE, target, &options)
}

pub fn install_tiny_library(name: &str, addon: &Path) {
    let platform = Platform::named(name);
    install(
        platform,
        &tiny_library(platform, platform.targets[0]),
        addon,
    )
    .unwrap();
}

fn refusal(name: &str, library: &[u8]) -> String {
    inspect::library(Platform::named(name), library)
        .unwrap_err()
        .to_string()
}

fn bare_machine(host: &str, dir: &Path) -> Machine {
    Machine {
        host: host.into(),
        sysroot: dir.into(),
        search_path: Vec::new(),
        ndks: vec![dir.into()],
        build_std: false,
    }
}

#[test]
fn the_link_flags_make_libraries_that_phones_accept() {
    for platform in Platform::select(&["android".into()]).unwrap() {
        let unpinned = link(
            SOURCE,
            platform.targets[0],
            &machine::link_options(platform),
        );
        assert!(refusal(platform.name, &unpinned).contains("NODELETE"));
        inspect::library(platform, &tiny_library(platform, platform.targets[0])).unwrap();
    }
    assert!(
        refusal("android-x86_64", &link(SOURCE, "x86_64-linux-android", &[])).contains("16 KB")
    );
    let ios = Platform::named("ios");
    inspect::library(ios, &tiny_library(ios, ios.targets[0])).unwrap();
    assert!(refusal("ios", &link(SOURCE, "aarch64-apple-ios", &[])).contains("install name"));
}

#[test]
fn stubs_and_misplaced_or_large_libraries_are_refused() {
    let android = Platform::named("android-arm64");
    let mut library = tiny_library(android, android.targets[0]);
    assert!(refusal("android-arm64", b"").contains("not a library"));
    assert!(refusal("android-x86_64", &library).contains("not a library for X86_64"));
    assert!(refusal("ios", &library).contains("not a dynamic MachO"));
    let stub = link(
        &SOURCE.replace("gridwalk_init", "other"),
        android.targets[0],
        &[],
    );
    assert!(refusal("android-arm64", &stub).contains("gridwalk_init"));
    library.resize(inspect::SIZE_LIMIT + 1, 0);
    assert!(refusal("android-arm64", &library).contains("over the limit"));
}

#[test]
fn the_macos_library_must_be_universal() {
    let macos = Platform::named("macos");
    let slices: Vec<_> = macos
        .targets
        .iter()
        .map(|target| tiny_library(macos, target))
        .collect();
    assert!(refusal("macos", &slices[0]).contains("X86_64"));

    const SLOT: u32 = 1 << 17;
    let mut header = vec![0xcafe_babe, 2];
    header.extend([0x0100_000c, 0, SLOT, slices[0].len() as u32, 14]);
    header.extend([0x0100_0007, 3, 2 * SLOT, slices[1].len() as u32, 14]);
    let mut universal: Vec<u8> = header.into_iter().flat_map(u32::to_be_bytes).collect();
    for (slice, start) in slices.iter().zip([SLOT, 2 * SLOT]) {
        universal.resize(start as usize, 0);
        universal.extend(slice);
    }
    inspect::library(macos, &universal).unwrap();
}

#[test]
fn frameworks_have_the_layout_and_plist_that_apple_asks_for() {
    for (name, plist, sdk, oldest) in [
        (
            "ios",
            "Info.plist",
            "iPhoneOS",
            ("MinimumOSVersion", "12.0"),
        ),
        (
            "macos",
            "Resources/Info.plist",
            "MacOSX",
            ("LSMinimumSystemVersion", "10.13"),
        ),
    ] {
        let addon = tempfile::tempdir().unwrap();
        install_tiny_library(name, addon.path());
        let framework = addon.path().join(Platform::named(name).bundle());
        let privacy = plist.replace("Info.plist", "PrivacyInfo.xcprivacy");
        assert_eq!(
            files::list(&framework).unwrap(),
            [plist, &privacy, "gridwalk"]
        );

        let text = files::read_text(&framework.join(plist)).unwrap();
        let options = roxmltree::ParsingOptions {
            allow_dtd: true,
            ..Default::default()
        };
        let document = roxmltree::Document::parse_with_options(&text, options).unwrap();
        let privacy = files::read_text(&framework.join(privacy)).unwrap();
        let privacy = roxmltree::Document::parse_with_options(&privacy, options).unwrap();
        assert!(
            privacy
                .descendants()
                .any(|node| node.text() == Some("C617.1"))
        );
        let keys = document
            .descendants()
            .filter(|node| node.has_tag_name("key"));
        let entries: HashMap<_, _> = keys
            .map(|key| {
                let value = key.next_sibling_element().unwrap();
                (
                    key.text().unwrap(),
                    value.first_element_child().unwrap_or(value).text().unwrap(),
                )
            })
            .collect();
        assert!(framework.join(entries["CFBundleExecutable"]).is_file());
        assert_eq!(entries["CFBundlePackageType"], "FMWK");
        assert_eq!(entries["CFBundleSupportedPlatforms"], sdk);
        assert_eq!(entries[oldest.0], oldest.1);
        assert!(
            entries["CFBundleIdentifier"]
                .chars()
                .all(|letter| letter.is_ascii_alphanumeric() || letter == '.')
        );
        for key in ["CFBundleVersion", "CFBundleShortVersionString"] {
            assert!(package::VERSION.starts_with(entries[key]));
            assert!(
                entries[key]
                    .split('.')
                    .all(|part| part.parse::<u32>().is_ok())
            );
        }
    }
}

#[test]
fn the_gdextension_names_every_platforms_library() {
    let text = files::read_text(&files::addon().join("gridwalk.gdextension")).unwrap();
    for platform in &PLATFORMS {
        let key = platform
            .name
            .replace("windows", "windows-x86_64")
            .replace("-simulator", "")
            .replace('-', ".");
        assert!(
            text.contains(&format!("\n{key}.single = \"{}\"\n", platform.path)),
            "{key}"
        );
    }
    assert_eq!(
        text.matches("\"bin/").count(),
        PLATFORMS.len() - 1,
        "both kinds of iOS share a line"
    );
}

#[test]
fn what_is_missing_comes_with_its_install_command() {
    let dir = tempfile::tempdir().unwrap();
    let (linux, mac) = ("x86_64-unknown-linux-gnu", "aarch64-apple-darwin");
    for (host, name, advice) in [
        (
            "x86_64-pc-windows-msvc",
            "android-arm32",
            "sdkmanager \"ndk;",
        ),
        (linux, "windows", "apt-get install gcc-mingw-w64-x86-64"),
        (mac, "linux-arm64", "a Linux machine"),
        (linux, "ios", "a Mac with Xcode"),
        (mac, "ios", "xcode-select --switch"),
        (mac, "macos", "xcode-select --install"),
        (mac, "windows", "brew install mingw-w64"),
    ] {
        let error = bare_machine(host, dir.path())
            .recipes(Platform::named(name))
            .unwrap_err();
        assert!(error.to_string().contains(advice), "{name}: {error}");
    }
    let error = bare_machine(linux, dir.path())
        .must_build_std("x86_64-linux-android")
        .unwrap_err();
    assert!(
        error
            .to_string()
            .contains("rustup target add x86_64-linux-android")
    );
}

#[test]
fn android_links_with_the_ndks_clang() {
    let dir = tempfile::tempdir().unwrap();
    let clang = dir
        .path()
        .join("toolchains/llvm/prebuilt/linux-x86_64/bin/clang");
    files::write(&clang, "").unwrap();
    let recipes = bare_machine("x86_64-unknown-linux-gnu", dir.path())
        .recipes(Platform::named("android-arm32"));
    let flags = recipes.unwrap()[0]
        .rustc_flags(Platform::named("android-arm32"))
        .unwrap();
    assert_eq!(flags[0], format!("-Clinker={}", clang.display()));
    assert_eq!(flags[1], "-Clink-arg=--target=armv7a-linux-androideabi21");
    assert!(
        flags
            .iter()
            .any(|flag| flag.ends_with("max-page-size=16384"))
    );
}

/// Calls `name`, which only the system can supply.
fn calling(name: &str) -> String {
    let call = format!(
        "extern \"C\" {{ fn {name}(); }} #[no_mangle] unsafe extern \"C\" fn gridwalk_init() {{ {name}() }}"
    );
    SOURCE.replace("#[no_mangle] extern \"C\" fn gridwalk_init() {}", &call)
}

#[test]
fn a_call_that_android_5_lacks_fails_to_link() {
    let (platform, target) = (Platform::named("android-arm64"), "aarch64-linux-android");
    let folder = android::stub_flags(target)
        .unwrap()
        .pop()
        .unwrap()
        .replace("native=", "");
    let options = [machine::link_options(platform), vec![folder, "-lc".into()]].concat();
    assert!(try_link(&calling("sched_yield"), target, &options).is_ok());
    let error = try_link(&calling("getrandom"), target, &options).unwrap_err();
    assert!(
        error.to_string().contains("undefined symbol: getrandom"),
        "{error}"
    );
}

#[test]
fn a_newer_glibc_and_an_undeclared_apple_call_are_refused() {
    let dir = tempfile::tempdir().unwrap();
    let source = "int gettid(void); int gridwalk_init(void) { return gettid(); }";
    files::write(&dir.path().join("new.c"), source).unwrap();
    let mut cc = Command::new("cc");
    process::run(
        cc.current_dir(&dir)
            .args(["-shared", "-Wl,-z,nodelete", "new.c"]),
    )
    .unwrap();
    let library = fs::read(dir.path().join("a.out")).unwrap();
    assert!(refusal(Platform::host().unwrap().name, &library).contains("glibc 2.30"));

    let mut options = machine::link_options(Platform::named("ios"));
    options.extend(["-undefined".into(), "dynamic_lookup".into()]);
    let library = link(
        &calling("mach_absolute_time"),
        "aarch64-apple-ios",
        &options,
    );
    assert!(refusal("ios", &library).contains("privacy manifest"));
}

#[test]
fn the_xcframework_lists_the_slices_that_it_holds() {
    let addon = tempfile::tempdir().unwrap();
    let index = addon.path().join("bin/ios/gridwalk.xcframework/Info.plist");
    for (name, slices) in [("ios", 1), ("ios-simulator", 2)] {
        install_tiny_library(name, addon.path());
        let text = files::read_text(&index).unwrap();
        assert_eq!(text.matches("LibraryIdentifier").count(), slices);
        assert_eq!(text.contains("<string>simulator</string>"), slices == 2);
    }
}
