//! Finds the errors, warnings, panics and leaks in Godot's log.

use std::fmt;

use anyhow::{Result, ensure};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Warning,
    Error,
    /// A script error, panic, leak or crash. No test may expect one.
    Fault,
}

#[derive(Debug)]
pub struct Complaint {
    pub severity: Severity,
    /// The message and the indented lines after it.
    pub text: String,
}

impl fmt::Display for Complaint {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.text)
    }
}

const FAULTS: [&str; 10] = [
    "SCRIPT ERROR:",
    "SHADER ERROR:",
    "[panic",
    "panicked",
    "leaked at exit",
    "were leaked",
    "was leaked",
    "still in use at exit",
    "Leaked instance",
    "handle_crash:",
];

/// What the engine says about the machine rather than about the project.
const MACHINE_NOISE: [&str; 6] = [
    "Could not set V-Sync mode",
    "as `root`/superuser",
    "VK_KHR_surface not found",
    "vulkan/rendering_context_driver_vulkan.cpp",
    "XOpenIM failed",
    "Jolt Physics job system exceeded the maximum number of jobs",
];

fn severity(line: &str) -> Option<Severity> {
    let line = line.strip_prefix("USER ").unwrap_or(line);
    if FAULTS.iter().any(|fault| line.contains(fault)) {
        Some(Severity::Fault)
    } else if line.starts_with("ERROR:") {
        Some(Severity::Error)
    } else {
        line.starts_with("WARNING:").then_some(Severity::Warning)
    }
}

/// Godot colours some lines even when its output is a pipe.
pub fn without_colours(line: &str) -> String {
    let mut parts = line.split("\x1b[");
    let first = parts.next().unwrap_or_default();
    let rest = parts.map(|part| part.split_once('m').map_or(part, |(_, text)| text));
    std::iter::once(first).chain(rest).collect()
}

/// The headless editor's progress bars: "[  58% ] savepack | ...".
fn is_progress(line: &str) -> bool {
    line.is_empty() || line.starts_with("[ DONE ]") || line.get(5..8) == Some("% ]")
}

/// Splits a log into complaints and ordinary lines.
pub fn sort(lines: &[String]) -> (Vec<Complaint>, Vec<String>) {
    let mut complaints: Vec<Complaint> = Vec::new();
    let mut ordinary = Vec::new();
    let mut continues = false;
    for line in lines.iter().map(|line| without_colours(line)) {
        let found = severity(&line);
        match (complaints.last_mut(), found) {
            (Some(last), _) if continues && line.starts_with([' ', '\t']) => {
                last.text = format!("{}\n{line}", last.text);
                if found == Some(Severity::Fault) {
                    last.severity = Severity::Fault;
                }
            }
            (_, Some(severity)) => {
                complaints.push(Complaint {
                    severity,
                    text: line,
                });
                continues = true;
            }
            (_, None) => {
                if !is_progress(&line) {
                    ordinary.push(line);
                }
                continues = false;
            }
        }
    }
    complaints.retain(|found| !MACHINE_NOISE.iter().any(|noise| found.text.contains(noise)));
    (complaints, ordinary)
}

pub fn ensure_clean(what: &str, lines: &[String]) -> Result<()> {
    let complaints: Vec<_> = sort(lines).0.iter().map(Complaint::to_string).collect();
    ensure!(complaints.is_empty(), "{what}:\n{}", complaints.join("\n"));
    Ok(())
}
