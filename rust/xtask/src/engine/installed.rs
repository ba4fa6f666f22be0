//! Where people usually keep Godot.

use std::path::PathBuf;

use crate::{files, process};

const NAMES: [&str; 6] = [
    "godot4",
    "godot",
    "Godot",
    "godot-4",
    "godot-mono",
    "org.godotengine.Godot",
];
const STEAM: &str = "Steam/steamapps/common/Godot Engine";

/// Programs that may be Godot, best first.
pub fn candidates() -> Vec<PathBuf> {
    let on_path = process::search_path();
    let named = NAMES
        .iter()
        .filter_map(|name| process::find_program(name, &on_path));
    let places = on_path.iter().cloned().chain(usual_folders());
    named.chain(places.flat_map(|dir| inside(&dir))).collect()
}

fn usual_folders() -> Vec<PathBuf> {
    let shared = [
        "/Applications",
        "/opt/godot",
        "/usr/games",
        "/snap/bin",
        "/var/lib/flatpak/exports/bin",
    ];
    let own = [
        "Applications",
        ".local/bin",
        "bin",
        ".local/share/flatpak/exports/bin",
        "scoop/apps/godot/current",
    ];
    let windows = [
        ("ProgramFiles", "Godot"),
        ("ProgramFiles(x86)", STEAM),
        ("LOCALAPPDATA", "Programs/Godot"),
        ("LOCALAPPDATA", "Microsoft/WinGet/Links"),
    ];
    let windows = windows
        .iter()
        .filter_map(|(base, below)| Some(files::from_env(base)?.join(below)));
    let own = own.iter().map(|dir| files::home().join(dir));
    own.chain(shared.map(PathBuf::from))
        .chain(windows)
        .chain([data_folder().join(STEAM)])
        .collect()
}

/// The editors in `dir` under their download names, newest first.
fn inside(dir: &std::path::Path) -> Vec<PathBuf> {
    let editor = |path: PathBuf| {
        let name = path.file_name()?.to_str()?;
        let stem = name.trim_end_matches(".exe");
        if name.starts_with("Godot") && name.ends_with(".app") {
            return Some(path.join("Contents/MacOS/Godot"));
        }
        let is_editor =
            NAMES.contains(&stem) || stem.starts_with("Godot_v4") || stem.contains(".opt.tools.");
        let is_godot = name.to_lowercase().contains("godot") && !stem.ends_with("console");
        (is_editor && is_godot && path.is_file()).then_some(path)
    };
    files::children(dir)
        .into_iter()
        .rev()
        .filter_map(editor)
        .collect()
}

fn data_folder() -> PathBuf {
    if cfg!(target_os = "macos") {
        return files::home().join("Library/Application Support");
    }
    let name = if cfg!(windows) {
        "APPDATA"
    } else {
        "XDG_DATA_HOME"
    };
    files::from_env(name).unwrap_or_else(|| files::home().join(".local/share"))
}

/// Where the editor installs export templates.
pub fn templates() -> PathBuf {
    let name = if cfg!(target_os = "linux") {
        "godot"
    } else {
        "Godot"
    };
    data_folder().join(name).join("export_templates")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn editors_are_known_by_their_download_names() {
        let dir = tempfile::tempdir().unwrap();
        let editors = [
            "Godot_v4.5-stable_win64.exe",
            "Godot_v4.4-stable_linux.x86_64",
            "Godot.app/Contents/MacOS/Godot",
        ];
        for file in editors.iter().chain(&[
            "godot-template-release",
            "Godot_v4.5-stable_win64_console.exe",
            "gcc",
        ]) {
            files::write(&dir.path().join(file), "").unwrap();
        }
        assert_eq!(
            inside(dir.path()),
            editors.map(|file| dir.path().join(file))
        );
    }
}
