//! Gathers the licence of every crate that is linked into the library.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::build::platform::PLATFORMS;
use crate::{files, process};

const HEADING: &str = "\
Gridwalk's libraries contain the Rust standard library (Apache-2.0.txt, copyright The Rust
Project Developers) and the crates below, all unmodified. Each entry says where its source is.
";

pub fn write(addon: &Path) -> Result<()> {
    let mut index = String::new();
    let mut users_of_text = BTreeMap::<String, Vec<String>>::new();
    for package in linked_crates()? {
        let field = |key: &str| package[key].as_str().unwrap_or_default();
        let name = format!("{} {}", field("name"), field("version"));
        let licence = field("license");
        writeln!(
            index,
            "\n{name}: {licence}\n    Source: {}",
            field("repository")
        )?;
        let texts = own_texts(Path::new(field("manifest_path")))?;
        if texts.is_empty() {
            let standard = standard_text(licence).with_context(|| {
                format!("{name} ships no licence file: add the text of \"{licence}\" to addons/gridwalk/licenses")
            })?;
            let authors = package["authors"]
                .as_array()
                .into_iter()
                .flatten()
                .filter_map(Value::as_str);
            for author in authors {
                writeln!(index, "    Author: {author}")?;
            }
            writeln!(index, "    Licence text: {standard}")?;
        }
        for text in texts {
            users_of_text.entry(text).or_default().push(name.clone());
        }
    }
    let mut notice = format!("{HEADING}{index}");
    for (text, users) in users_of_text {
        write!(
            notice,
            "\n{0}\n{1}\n{0}\n\n{text}\n",
            "=".repeat(80),
            users.join(", ")
        )?;
    }
    files::write(&addon.join("licenses/THIRD_PARTY.txt"), notice)
}

fn own_texts(manifest: &Path) -> Result<Vec<String>> {
    let is_licence = |path: &&std::path::PathBuf| {
        let name = path
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .to_uppercase();
        path.is_file()
            && ["LICENSE", "LICENCE", "COPYING", "NOTICE"]
                .iter()
                .any(|start| name.starts_with(start))
    };
    let beside = files::children(&manifest.with_file_name(""));
    beside
        .iter()
        .filter(is_licence)
        .map(|path| Ok(files::read_text(path)?.trim().replace("\r\n", "\n")))
        .collect()
}

/// A text in addons/gridwalk/licenses that satisfies an SPDX expression on its own.
fn standard_text(licence: &str) -> Option<String> {
    let choices = licence.split(" OR ").flat_map(|choice| choice.split('/'));
    let mut names = choices.map(|choice| format!("{}.txt", choice.trim()));
    names.find(|name| {
        !licence.contains(" AND ") && files::addon().join("licenses").join(name).is_file()
    })
}

/// Cargo's descriptions of the other people's crates that some platform links.
fn linked_crates() -> Result<Vec<Value>> {
    let mut tree = process::cargo();
    tree.args([
        "tree",
        "-p",
        "gridwalk-library",
        "--edges=normal,no-proc-macro",
        "--prefix=none",
    ]);
    let mut metadata = process::cargo();
    metadata.args(["metadata", "--format-version=1"]);
    for target in PLATFORMS
        .iter()
        .flat_map(|platform| platform.targets)
        .chain(&["x86_64-pc-windows-msvc"])
    {
        tree.args(["--target", target]);
        metadata.args(["--filter-platform", target]);
    }
    let tree = process::read(&mut tree)?;
    let linked: BTreeSet<_> = tree
        .lines()
        .filter_map(|line| line.split(" (").next())
        .collect();
    let metadata: Value = serde_json::from_str(&process::read(&mut metadata)?)?;
    let is_linked = |package: &&Value| {
        let [name, version] =
            ["name", "version"].map(|key| package[key].as_str().unwrap_or_default());
        !package["source"].is_null() && linked.contains(format!("{name} v{version}").as_str())
    };
    let crates: Vec<_> = metadata["packages"]
        .as_array()
        .into_iter()
        .flatten()
        .filter(is_linked)
        .cloned()
        .collect();
    ensure!(!crates.is_empty(), "cargo listed no dependency");
    Ok(crates)
}
