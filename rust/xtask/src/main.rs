//! The project's commands: `cargo xtask --help`.

mod bench;
mod build;
mod cache;
mod check;
mod demo;
mod engine;
mod files;
mod flags;
mod harness;
mod log;
mod package;
mod process;
mod project;
mod test;

use std::process::ExitCode;

use engine::Engine;
use flags::{Xtask, XtaskCmd};

fn main() -> ExitCode {
    let outcome = match Xtask::from_env_or_exit().subcommand {
        XtaskCmd::Demo(flags) => demo::run(&flags),
        XtaskCmd::Test(flags) => test::run(&flags),
        XtaskCmd::Soak(flags) => test::soak::run(&flags),
        XtaskCmd::Build(flags) => build::run(&flags),
        XtaskCmd::Bench(flags) => bench::run(&flags),
        XtaskCmd::Package(flags) => package::run(&flags),
        XtaskCmd::Check(flags) => check::run(&flags),
        XtaskCmd::Godot(_) => Engine::get().map(|engine| println!("{}", engine.editor.display())),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            if !error.is::<harness::AlreadyReported>() {
                eprintln!("error: {error:#}");
            }
            ExitCode::FAILURE
        }
    }
}
