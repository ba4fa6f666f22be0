//! Judges a case by what it logged.

use std::fmt;
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::log::{self, Severity};

const MOST_PROBLEMS_SHOWN: usize = 12;
/// A test that loops on an error must not fill the memory before its time is up.
const MOST_LINES_KEPT: usize = 100_000;

/// Reads a line that the runner wrote for us: a kind and its value.
pub fn event(line: &str) -> Option<(String, Value)> {
    serde_json::from_str(line.split_once("@gridwalk ")?.1).ok()
}

pub struct Verdict {
    pub name: String,
    pub problems: Vec<String>,
    pub printed: Vec<String>,
    pub time: Duration,
}

impl Verdict {
    pub fn new(name: &str, problems: Vec<String>) -> Self {
        Self {
            name: name.to_owned(),
            problems,
            printed: Vec::new(),
            time: Duration::ZERO,
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let word = if self.problems.is_empty() {
            "ok  "
        } else {
            "FAIL"
        };
        write!(out, "{word} {}", self.name)?;
        if self.time.as_secs() >= 1 {
            write!(out, " ({:.1?})", self.time)?;
        }
        let shown = self.problems.iter().take(MOST_PROBLEMS_SHOWN);
        for line in self
            .printed
            .iter()
            .chain(shown)
            .flat_map(|text| text.lines())
        {
            write!(out, "\n       {line}")?;
        }
        match self.problems.len().saturating_sub(MOST_PROBLEMS_SHOWN) {
            0 => Ok(()),
            more => write!(out, "\n       and {more} more"),
        }
    }
}

pub struct Transcript {
    start: Instant,
    lines: Vec<String>,
    expected: Vec<(Severity, String)>,
    problems: Vec<String>,
}

impl Default for Transcript {
    fn default() -> Self {
        Self {
            start: Instant::now(),
            lines: Vec::new(),
            expected: Vec::new(),
            problems: Vec::new(),
        }
    }
}

impl Transcript {
    pub fn push(&mut self, line: String) {
        match event(&line) {
            Some((kind, Value::String(text))) => match kind.as_str() {
                "expect_error" => self.expected.push((Severity::Error, text)),
                "expect_warning" => self.expected.push((Severity::Warning, text)),
                _ => self.fail(text),
            },
            _ if self.lines.len() < MOST_LINES_KEPT => self.lines.push(line),
            _ if self.problems.is_empty() => self.fail("the log is too long to check".to_owned()),
            _ => {}
        }
    }

    pub fn fail(&mut self, why: String) {
        if self.problems.len() < MOST_LINES_KEPT {
            self.problems.push(why);
        }
    }

    pub fn judge(mut self, name: &str) -> Verdict {
        let (mut complaints, printed) = log::sort(&self.lines);
        // Longest first, so that a vague expectation cannot take the message of a precise one.
        self.expected
            .sort_by_key(|(_, text)| std::cmp::Reverse(text.len()));
        for (severity, text) in &self.expected {
            let matches =
                |found: &log::Complaint| found.severity == *severity && found.text.contains(text);
            match complaints.iter().position(matches) {
                Some(index) => drop(complaints.remove(index)),
                None => self
                    .problems
                    .push(format!("{severity:?} expected, but not logged: {text}")),
            }
        }
        let unexpected = complaints.iter().map(|found| format!("unexpected {found}"));
        let problems = unexpected.chain(self.problems).collect();
        Verdict {
            printed,
            time: self.start.elapsed(),
            ..Verdict::new(name, problems)
        }
    }

    /// For the log between cases, which is worth a verdict only when something is wrong.
    pub fn report_problems(self, name: &str, report: &mut dyn FnMut(Verdict)) {
        let verdict = self.judge(name);
        if !verdict.problems.is_empty() {
            report(verdict);
        }
    }
}
