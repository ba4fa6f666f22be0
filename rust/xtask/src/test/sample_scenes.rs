//! Opens each scene of the sample in the real editor.

use anyhow::{Result, ensure};

use crate::engine::Engine;
use crate::harness::{Harness, Host, Tally};
use crate::project::{Project, TOOL_LIMIT};
use crate::{demo, files};

const WITH_RUNNER: &str = "\n[application]\nrun/main_scene=\"res://runner/runner.tscn\"\nrun/flush_stdout_on_print=true\n\
    [editor_plugins]\nenabled=PackedStringArray(\"res://runner/plugin.cfg\")\n";
const SCRIPT: &str = "sample/test_scenes.gd";

pub fn open_cleanly(engine: &Engine, tally: &mut Tally) -> Result<()> {
    let project = Project::open(engine, "sample_scenes")?;
    project.fill(&[
        (demo::SAMPLE, ""),
        ("tests/godot/runner", "runner/"),
        ("tests/godot/sample", "sample/"),
    ])?;
    files::remove(&project.dir.join(".godot/editor"))?;
    let settings = project.dir.join("project.godot");
    files::write(&settings, files::read_text(&settings)? + WITH_RUNNER)?;
    project.import()?;
    let harness = Harness::new(&project, Host::Editor, TOOL_LIMIT);
    let mut report = |verdict| tally.add(verdict);
    let cases = harness.list(&[SCRIPT.into()], &mut report)?;
    ensure!(!cases.is_empty(), "{SCRIPT} has no test");
    harness.run(cases, &mut report)
}
