//! Runs other programs.

use std::env;
use std::io::{self, BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};

use crate::files;

pub fn cargo() -> Command {
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.current_dir(files::root());
    cargo
}

fn name(command: &Command) -> String {
    command.get_program().to_string_lossy().into_owned()
}

/// Runs a program on this terminal.
pub fn run(command: &mut Command) -> Result<()> {
    let status = command.status();
    let status = status.with_context(|| format!("cannot start {}", name(command)))?;
    ensure!(status.success(), "{} failed ({status})", name(command));
    Ok(())
}

/// Runs a program and returns what it printed on its standard output.
pub fn read(command: &mut Command) -> Result<String> {
    let output = command.stdin(Stdio::null()).output();
    let output = output.with_context(|| format!("cannot start {}", name(command)))?;
    let errors = String::from_utf8_lossy(&output.stderr);
    ensure!(
        output.status.success(),
        "{} failed: {}",
        name(command),
        errors.trim()
    );
    Ok(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

pub fn search_path() -> Vec<PathBuf> {
    env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect()
}

pub fn find_program(name: &str, dirs: &[PathBuf]) -> Option<PathBuf> {
    let file = format!("{name}{}", env::consts::EXE_SUFFIX);
    dirs.iter()
        .map(|dir| dir.join(&file))
        .find(|path| path.is_file())
}

pub enum Next {
    Line(String),
    Exited(ExitStatus),
    TimedOut,
}

/// A program whose two output streams are read as one, in order. Dropping it ends the program.
pub struct Watched {
    child: Child,
    lines: Receiver<String>,
}

impl Watched {
    pub fn start(mut command: Command) -> Result<Self> {
        let (reader, writer) = io::pipe()?;
        command.stdin(Stdio::null());
        let child = command.stdout(writer.try_clone()?).stderr(writer).spawn();
        let child = child.with_context(|| format!("cannot start {}", name(&command)))?;
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || {
            for line in BufReader::new(reader).split(b'\n').map_while(Result::ok) {
                let line = String::from_utf8_lossy(&line).trim_end().to_owned();
                if sender.send(line).is_err() {
                    break;
                }
            }
        });
        Ok(Self { child, lines })
    }

    pub fn next(&mut self, deadline: Instant) -> Result<Next> {
        while let Some(left) = deadline.checked_duration_since(Instant::now()) {
            match self.lines.recv_timeout(left) {
                Ok(line) => return Ok(Next::Line(line)),
                Err(RecvTimeoutError::Timeout) => break,
                Err(RecvTimeoutError::Disconnected) => match self.child.try_wait()? {
                    Some(status) => return Ok(Next::Exited(status)),
                    None => thread::sleep(Duration::from_millis(5)),
                },
            }
        }
        Ok(Next::TimedOut)
    }
}

impl Drop for Watched {
    fn drop(&mut self) {
        // Either fails only if the program has already gone.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// Runs a program to its end and returns its log. A failure carries the log.
pub fn capture(command: Command, limit: Duration) -> Result<Vec<String>> {
    follow(command, limit, |_| {})
}

/// Like [`capture`], and hands over each line as it comes.
pub fn follow(command: Command, limit: Duration, on_line: impl Fn(&str)) -> Result<Vec<String>> {
    let name = name(&command);
    let deadline = Instant::now() + limit;
    let mut program = Watched::start(command)?;
    let mut log = Vec::new();
    loop {
        match program.next(deadline)? {
            Next::Line(line) => {
                on_line(&line);
                log.push(line);
            }
            Next::Exited(status) if status.success() => return Ok(log),
            Next::Exited(status) => bail!("{name} failed ({status}):\n{}", tail(&log)),
            Next::TimedOut => bail!("{name} took over {limit:?}:\n{}", tail(&log)),
        }
    }
}

fn tail(log: &[String]) -> String {
    log[log.len().saturating_sub(60)..].join("\n")
}

pub fn has_display() -> bool {
    let is_set = |name| env::var_os(name).is_some_and(|value| !value.is_empty());
    !cfg!(target_os = "linux") || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")
}

/// An X server without a monitor. It ends when dropped.
pub struct VirtualDisplay {
    pub name: String,
    _server: Watched,
}

impl VirtualDisplay {
    pub fn start() -> Result<Self> {
        const ADVICE: &str = "this test needs a display; install Xvfb: sudo apt-get install xvfb";
        let mut xvfb = Command::new("Xvfb");
        xvfb.args("-displayfd 1 -screen 0 1600x900x24 -nolisten tcp -noreset".split(' '));
        let mut server = Watched::start(xvfb).context(ADVICE)?;
        let deadline = Instant::now() + Duration::from_secs(60);
        while let Next::Line(line) = server.next(deadline)? {
            if let Ok(number) = line.parse::<u32>() {
                return Ok(Self {
                    name: format!(":{number}"),
                    _server: server,
                });
            }
        }
        bail!("Xvfb did not start")
    }
}
