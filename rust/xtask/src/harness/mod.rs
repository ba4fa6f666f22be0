//! Drives tests/godot/runner: asks it for its cases, runs them in as few processes as their
//! configurations allow, and judges each by its share of the log.

mod case;
mod verdict;

use std::ffi::OsString;
use std::fmt;
use std::path::PathBuf;
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use serde_json::{Value, json};

use crate::process::{self, Next, VirtualDisplay, Watched};
use crate::project::{Project, TOOL_LIMIT};
use crate::{files, log};
pub use case::Case;
use case::Setup;
pub use verdict::Verdict;
use verdict::{Transcript, event};

/// A script error can abandon a coroutine for ever, so its case is not given its whole limit.
const LIMIT_AFTER_SCRIPT_ERROR: Duration = Duration::from_secs(10);
const START_AND_EXIT_LIMIT: Duration = Duration::from_secs(120);

/// A failure that the closing line has already told of.
#[derive(Debug)]
pub struct AlreadyReported;

impl fmt::Display for AlreadyReported {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("some checks failed")
    }
}

#[derive(Default)]
pub struct Tally {
    passed: usize,
    failed: Vec<String>,
}

impl Tally {
    pub fn add(&mut self, verdict: Verdict) {
        println!("{verdict}");
        if verdict.problems.is_empty() {
            self.passed += 1;
        } else {
            self.failed.push(verdict.name);
        }
    }

    /// Runs a step that counts as one test.
    pub fn step(&mut self, name: &str, step: impl FnOnce() -> Result<()>) {
        let start = Instant::now();
        let problems = step()
            .err()
            .iter()
            .map(|error| format!("{error:#}"))
            .collect();
        self.add(Verdict {
            time: start.elapsed(),
            ..Verdict::new(name, problems)
        });
    }

    pub fn close(self) -> Result<()> {
        println!();
        self.failed
            .iter()
            .for_each(|name| println!("failed: {name}"));
        println!("{} passed, {} failed", self.passed, self.failed.len());
        if !self.failed.is_empty() {
            bail!(AlreadyReported);
        }
        Ok(())
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Host {
    /// The editor's binary, running the project as a game.
    Game,
    Editor,
    /// The project's release export.
    Export,
}

pub struct Harness<'a> {
    pub project: &'a Project<'a>,
    pub host: Host,
    pub env: Vec<(&'static str, OsString)>,
    /// For all cases together.
    pub deadline: Instant,
    /// Multiplies each case's time limits, for an engine under emulation.
    pub patience: u32,
}

impl<'a> Harness<'a> {
    pub fn new(project: &'a Project<'a>, host: Host, limit: Duration) -> Self {
        let env = vec![("GRIDWALK_ROOT", files::root().into())];
        Self {
            project,
            host,
            env,
            deadline: Instant::now() + limit,
            patience: 1,
        }
    }

    fn send_request(&self, command: &mut Command, request: &Value) -> Result<()> {
        let path = self.project.home.join("request.json");
        files::write(&path, request.to_string())?;
        command
            .env("GRIDWALK_REQUEST", path)
            .envs(self.env.iter().cloned());
        Ok(())
    }

    /// The cases in `scripts`. Scripts that do not load are reported as failures.
    pub fn list(&self, scripts: &[String], report: &mut dyn FnMut(Verdict)) -> Result<Vec<Case>> {
        if scripts.is_empty() {
            return Ok(Vec::new());
        }
        let mut godot = self.project.godot();
        godot.arg("--headless");
        self.send_request(&mut godot, &json!({ "list": scripts }))?;
        let mut cases = Vec::new();
        let mut transcript = Transcript::default();
        let mut listed = 0;
        for line in process::capture(godot, TOOL_LIMIT)? {
            match event(&line) {
                Some((kind, found)) if kind == "case" => cases.push(Case::parse(&found)?),
                Some((kind, found)) if kind == "listed" => {
                    let script = found.as_str().unwrap_or_default();
                    std::mem::take(&mut transcript).report_problems(script, report);
                    listed += 1;
                }
                _ => transcript.push(line),
            }
        }
        transcript.report_problems("listing the tests", report);
        anyhow::ensure!(
            listed == scripts.len(),
            "the runner did not list every script"
        );
        Ok(cases)
    }

    pub fn run(&self, mut cases: Vec<Case>, report: &mut dyn FnMut(Verdict)) -> Result<()> {
        cases.sort_by(|a, b| a.setup.cmp(&b.setup));
        for mut left in cases.chunk_by(|a, b| a.setup == b.setup) {
            // A hang or a crash costs one case: the rest go on in a new process.
            while !left.is_empty() {
                if Instant::now() >= self.deadline {
                    bail!("the run as a whole is out of time, at {}", left[0].name());
                }
                let _settings = self.apply(&left[0].setup)?;
                left = &left[self.run_process(left, report)?..];
            }
        }
        Ok(())
    }

    fn apply(&self, setup: &Setup) -> Result<Restore> {
        let path = match self.host {
            Host::Game => self.project.dir.join("override.cfg"),
            // The editor does not read override.cfg.
            Host::Editor => self.project.dir.join("project.godot"),
            Host::Export => self.project.game().with_file_name("override.cfg"),
        };
        let before = (self.host == Host::Editor)
            .then(|| files::read_text(&path))
            .transpose()?;
        files::write(
            &path,
            before.clone().unwrap_or_default() + &setup.settings_text(),
        )?;
        Ok(Restore { path, before })
    }

    fn command(&self, setup: &Setup) -> Command {
        let mut godot = match self.host {
            Host::Export => Command::new(self.project.game()),
            _ => self.project.godot(),
        };
        self.project.isolate(&mut godot);
        match self.host {
            Host::Editor => godot.arg("--editor"),
            _ => godot.args(["--fixed-fps", "60"]),
        };
        if setup.needs_display {
            godot.args(["--rendering-driver", "opengl3", "--audio-driver", "Dummy"]);
        } else {
            godot.arg("--headless");
        }
        godot.envs(&setup.env);
        godot.env("GRIDWALK_PATIENCE", self.patience.to_string());
        godot
    }

    /// Returns how many of `cases` were dealt with: at least one.
    fn run_process(&self, cases: &[Case], report: &mut dyn FnMut(Verdict)) -> Result<usize> {
        let setup = &cases[0].setup;
        let mut godot = self.command(setup);
        let display = (setup.needs_display && !process::has_display())
            .then(VirtualDisplay::start)
            .transpose()?;
        if let Some(display) = &display {
            godot.env("DISPLAY", &display.name);
        }
        let requested: Vec<_> = cases.iter().map(|case| &case.request).collect();
        self.send_request(&mut godot, &json!({ "run": requested }))?;

        let mut godot = Watched::start(godot)?;
        let mut outside = Transcript::default();
        let mut running: Option<Transcript> = None;
        let mut done = 0;
        let mut deadline = Instant::now() + START_AND_EXIT_LIMIT;
        let ending = loop {
            let line = match godot.next(deadline.min(self.deadline))? {
                Next::Line(line) => line,
                Next::Exited(status) if status.success() && done == cases.len() => break None,
                Next::Exited(status) => {
                    break Some(format!("the engine ended early or badly ({status})"));
                }
                Next::TimedOut => break Some("out of time".to_owned()),
            };
            match (event(&line), &mut running) {
                (Some((kind, _)), None) if kind == "begin" && done < cases.len() => {
                    running = Some(Transcript::default());
                    deadline = Instant::now() + cases[done].time_limit * self.patience;
                }
                (Some((kind, _)), Some(transcript)) if kind == "end" => {
                    report(std::mem::take(transcript).judge(&cases[done].name()));
                    running = None;
                    done += 1;
                    deadline = Instant::now() + START_AND_EXIT_LIMIT;
                }
                (Some((kind, text)), _) if kind == "figure" => {
                    println!("{}", text.as_str().unwrap_or_default())
                }
                (_, Some(transcript)) => {
                    if log::without_colours(&line).starts_with("SCRIPT ERROR:") {
                        deadline = deadline.min(Instant::now() + LIMIT_AFTER_SCRIPT_ERROR);
                    }
                    transcript.push(line);
                }
                (_, None) => outside.push(line),
            }
        };
        match (ending, running) {
            (Some(why), Some(mut transcript)) => {
                transcript.fail(why);
                report(transcript.judge(&cases[done].name()));
                done += 1;
            }
            (Some(why), None) => {
                outside.fail(format!("{why}, with {} cases not run", cases.len() - done));
                done = cases.len();
            }
            (None, _) => {}
        }
        outside.report_problems(
            &format!(
                "start and exit of the run that began with {}",
                cases[0].name()
            ),
            report,
        );
        Ok(done)
    }
}

/// Puts a settings file back as it was.
struct Restore {
    path: PathBuf,
    before: Option<String>,
}

impl Drop for Restore {
    fn drop(&mut self) {
        // The next run stages the project afresh, so a failure here harms nothing.
        let _ = match &self.before {
            Some(text) => files::write(&self.path, text),
            None => files::remove(&self.path),
        };
    }
}
