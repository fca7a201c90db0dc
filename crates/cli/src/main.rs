//! Try Argo CD health checks without a cluster.

mod actions;
mod args;
mod catalog;
mod cel;
mod completions;
mod config;
mod disk;
mod eval;
mod explain;
mod export;
mod json;
mod link;
mod lint;
mod look_up;
mod render;
mod terminal;
mod test;
mod what_if;

use std::process::ExitCode;
use std::thread;

use clap::Parser;
use healthpad_cel::System;
use healthpad_workspace::STACK_BYTES;

use args::{Args, Command};
use terminal::Terminal;

/// How a command ends. Of several results, the worst counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Exit {
    Success = 0,
    /// A script error, a failed test, or a status other than the expected one.
    Failure = 1,
    /// clap ends with the same code on bad usage.
    BadInput = 2,
}

fn main() -> ExitCode {
    let args = match Args::try_parse() {
        Ok(args) => args,
        Err(usage) if usage.use_stderr() => usage.exit(),
        Err(help) => {
            let mut terminal = Terminal::default();
            terminal.print(help.render().ansi().to_string().trim_end());
            return ExitCode::from(terminal.finish() as u8);
        }
    };
    let worker = thread::Builder::new()
        .stack_size(STACK_BYTES)
        .spawn(move || run(args));
    match worker.expect("a thread can be started").join() {
        Ok(exit) => ExitCode::from(exit as u8),
        Err(panic) => std::panic::resume_unwind(panic),
    }
}

fn run(args: Args) -> Exit {
    let mut terminal = Terminal::default();
    let exit = match args.command {
        Command::Eval(args) => eval::run(&args, &mut terminal),
        Command::Test(args) => test::run(&args, &mut terminal),
        Command::Lint(args) => lint::run(&args, &mut terminal),
        Command::WhatIf(args) => what_if::search::run(&args, &mut terminal),
        Command::Compare(args) => what_if::compare::run(&args, &mut terminal),
        Command::New(args) => what_if::new::run(&args, &mut terminal),
        Command::ListActions(args) => actions::list(&args, &mut terminal),
        Command::RunAction(args) => actions::run(&args, &mut terminal),
        Command::Export(args) => export::run(&args, &mut terminal),
        Command::Catalog(args) => catalog::run(&args, &mut terminal),
        Command::Eno(args) => cel::run(System::Eno, &args, &mut terminal),
        Command::Ocm(args) => cel::run(System::Ocm, &args, &mut terminal),
        Command::Flux(args) => cel::run(System::Flux, &args, &mut terminal),
        Command::Completions(args) => completions::run(&args, &mut terminal),
        Command::Link(command) => link::run(&command, &mut terminal),
    };
    exit.max(terminal.finish())
}
