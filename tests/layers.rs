//! The modules of each crate depend one way.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

type Imports = BTreeMap<String, BTreeSet<String>>;

/// What `crate::Error` and its like stand for.
const RE_EXPORTS: [(&str, &str); 2] = [("Error", "cells"), ("World", "world")];

fn read_module(path: &Path, used: &mut BTreeSet<String>) {
    if path.is_dir() {
        for entry in path.read_dir().unwrap() {
            read_module(&entry.unwrap().path(), used);
        }
        return;
    }
    let source = std::fs::read_to_string(path).unwrap();
    for line in source
        .lines()
        .filter(|line| !line.trim_start().starts_with("//"))
    {
        for rest in line.split("crate::").skip(1) {
            let name = rest
                .split(|letter: char| !letter.is_alphanumeric() && letter != '_')
                .next()
                .unwrap();
            assert!(!name.is_empty(), "{path:?} must name one module in: {line}");
            let export = RE_EXPORTS.iter().find(|(item, _)| *item == name);
            used.insert(export.map_or(name, |(_, module)| module).into());
        }
    }
}

fn imports_of(folder: &str) -> Imports {
    let mut imports = Imports::new();
    for entry in Path::new(env!("CARGO_MANIFEST_DIR"))
        .join(folder)
        .read_dir()
        .unwrap()
    {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap();
        let used = imports.entry(name.into()).or_default();
        read_module(&path, used);
        used.remove(name);
    }
    imports
}

/// The modules that are in a circle, or import one.
fn tangled(mut imports: Imports) -> Imports {
    let is_leaf =
        |used: &BTreeSet<String>, left: &Imports| used.iter().all(|name| !left.contains_key(name));
    while let Some(leaf) = imports
        .keys()
        .find(|name| is_leaf(&imports[*name], &imports))
        .cloned()
    {
        imports.remove(&leaf);
    }
    imports
}

#[test]
fn no_modules_import_each_other() {
    for (folder, lower, upper) in [
        ("rust/core/src", "grid", "world"),
        ("rust/godot/src", "grid", "scene"),
    ] {
        let mut imports = imports_of(folder);
        assert_eq!(tangled(imports.clone()), Imports::new(), "in {folder}");
        imports.get_mut(lower).unwrap().insert(upper.into());
        assert!(
            tangled(imports).contains_key(lower),
            "a circle would be found"
        );
    }
}
