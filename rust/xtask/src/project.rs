//! Godot projects staged under target/, so that running them leaves the checkout alone.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, ensure};
use sha2::{Digest, Sha256};

use crate::engine::Engine;
use crate::{files, log, process};

pub const TOOL_LIMIT: Duration = Duration::from_secs(300);
const EXTENSION: &str = "res://addons/gridwalk/gridwalk.gdextension\n";

pub struct Project<'a> {
    pub engine: &'a Engine,
    pub dir: PathBuf,
    /// Holds the project, its export, and the engine's settings and `user://`.
    pub home: PathBuf,
    _lock: File,
}

impl<'a> Project<'a> {
    /// Waits for any other command that is using the same stage.
    pub fn open(engine: &'a Engine, stage: &str) -> Result<Self> {
        Self::open_at(engine, files::target().join("godot").join(stage))
    }

    pub fn open_at(engine: &'a Engine, home: PathBuf) -> Result<Self> {
        let dir = home.join("project");
        fs::create_dir_all(&dir)?;
        let lock = File::create(home.join("lock"))?;
        lock.lock()?;
        Ok(Self {
            engine,
            dir,
            home,
            _lock: lock,
        })
    }

    /// Makes the project hold the addon and each `(folder of the checkout, prefix)`, and no more.
    pub fn fill(&self, sources: &[(&str, &str)]) -> Result<()> {
        self.fill_except(sources, |_| false)
    }

    pub fn fill_except(
        &self,
        sources: &[(&str, &str)],
        is_left_out: impl Fn(&str) -> bool,
    ) -> Result<()> {
        let mut wanted = BTreeMap::new();
        for (source, prefix) in sources
            .iter()
            .chain(&[("addons/gridwalk", "addons/gridwalk/")])
        {
            let source = files::root().join(source);
            for file in files::list(&source)? {
                wanted.insert(format!("{prefix}{file}"), source.join(file));
            }
        }
        wanted.retain(|file, _| !is_left_out(file));
        for file in files::list(&self.dir)? {
            let described = file.trim_end_matches(".uid").trim_end_matches(".import");
            if !wanted.contains_key(&file) && !wanted.contains_key(described) {
                files::remove(&self.dir.join(file))?;
            }
        }
        wanted
            .iter()
            .try_for_each(|(file, source)| files::copy(source, &self.dir.join(file)))
    }

    /// Keeps the engine away from the developer's own editor settings and saved games.
    pub fn isolate(&self, command: &mut Command) {
        for name in ["XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"] {
            command.env(name, self.home.join("user"));
        }
        command.env("GODOT_SILENCE_ROOT_WARNING", "1");
    }

    pub fn godot(&self) -> Command {
        let mut godot = self.engine.command();
        godot.arg("--path").arg(&self.dir);
        self.isolate(&mut godot);
        godot
    }

    /// Imports assets and registers global classes, unless neither has changed.
    pub fn import(&self) -> Result<()> {
        let stamp = self.dir.join(".godot/gridwalk_imported");
        let fingerprint = self.import_fingerprint()?;
        if fs::read(&stamp).is_ok_and(|old| old == fingerprint) {
            return Ok(());
        }
        files::remove(&stamp)?;
        list_extension(&self.dir)?;
        self.import_without_addon()?;
        files::write(&stamp, fingerprint)
    }

    /// Imports what is there, and does not tell the engine of the extension.
    pub fn import_without_addon(&self) -> Result<()> {
        let mut godot = self.godot();
        godot.args(["--headless", "--import"]);
        log::ensure_clean(
            "importing the project",
            &process::capture(godot, TOOL_LIMIT)?,
        )
    }

    fn import_fingerprint(&self) -> Result<Vec<u8>> {
        let mut hash = Sha256::new();
        hash.update(self.engine.editor.as_os_str().as_encoded_bytes());
        for file in files::list(&self.dir)? {
            let path = self.dir.join(&file);
            if file.ends_with(".gd") {
                let script = files::read_text(&path)?;
                let declares =
                    |line: &&str| line.starts_with("class_name") || line.starts_with("extends");
                if script.contains("class_name") {
                    hash.update(&file);
                    script
                        .lines()
                        .filter(declares)
                        .for_each(|line| hash.update(line));
                }
            } else if !(file.ends_with(".uid")
                || file.ends_with(".import")
                || file.contains("/bin/"))
            {
                hash.update(&file);
                hash.update(fs::read(path)?);
            }
        }
        Ok(hash.finalize().to_vec())
    }

    /// Where [`Self::export_release`] puts the game's executable.
    pub fn game(&self) -> PathBuf {
        self.home.join("export").join(HOST_PRESET.1)
    }

    pub fn export_release(&self) -> Result<()> {
        let (platform, _, file) = HOST_PRESET;
        let template = self.engine.release_template()?;
        let architecture = match std::env::consts::ARCH {
            _ if cfg!(target_os = "macos") => "universal",
            "aarch64" => "arm64",
            other => other,
        };
        let options = format!(
            "custom_template/release={template:?}\nbinary_format/architecture=\"{architecture}\"\n\
             application/bundle_identifier=\"org.gridwalk.checks\"\napplication/modify_resources=false\n"
        );
        self.write_preset(platform, &options)?;
        let export = self.home.join("export");
        files::remove(&export)?;
        fs::create_dir_all(&export)?;
        let mut godot = self.godot();
        godot
            .args(["--headless", "--export-release", "game"])
            .arg(export.join(file));
        log::ensure_clean("exporting the game", &process::capture(godot, TOOL_LIMIT)?)?;
        ensure!(
            self.game().is_file(),
            "the export wrote no {}",
            self.game().display()
        );
        Ok(())
    }

    /// Writes the project's only export preset, which is named "game".
    pub fn write_preset(&self, platform: &str, options: &str) -> Result<()> {
        let preset = format!(
            "[preset.0]\nname=\"game\"\nplatform=\"{platform}\"\nrunnable=false\n\
             export_filter=\"all_resources\"\ninclude_filter=\"\"\nexclude_filter=\"\"\n\
             script_export_mode=0\n\n[preset.0.options]\n{options}"
        );
        files::write(&self.dir.join("export_presets.cfg"), preset)
    }
}

/// The exporter's name for the host, the executable, and the path to export to.
const HOST_PRESET: (&str, &str, &str) = if cfg!(windows) {
    ("Windows Desktop", "game.exe", "game.exe")
} else if cfg!(target_os = "macos") {
    ("macOS", "game.app/Contents/MacOS/game", "game.app")
} else {
    ("Linux", "game", "game")
};

/// A headless import that discovers the extension for itself aborts at exit.
pub fn list_extension(project: &Path) -> Result<()> {
    files::write(&project.join(".godot/extension_list.cfg"), EXTENSION)
}
