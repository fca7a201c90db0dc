//! Try Argo CD health checks without a cluster.

mod actions;
mod args;
mod catalog;
mod changes;
mod completions;
mod disk;
mod eval;
mod export;
mod fmt;
mod github;
mod help;
mod inputs;
mod json;
mod link;
mod lint;
mod lsp;
mod once;
mod progress;
mod release;
mod render;
mod replay;
mod search;
mod secrets;
mod system;
mod terminal;
mod test;
mod upgrade;

use std::process::ExitCode;
use std::thread;

use clap::FromArgMatches;
use healthpad_ide::STACK_BYTES;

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

impl Exit {
    fn failure_if(has_failed: bool) -> Exit {
        match has_failed {
            true => Exit::Failure,
            false => Exit::Success,
        }
    }
}

fn main() -> ExitCode {
    let matches = help::command().try_get_matches();
    let args = match matches.and_then(|matches| Args::from_arg_matches(&matches)) {
        Ok(args) => args,
        Err(usage) if usage.use_stderr() => usage.exit(),
        Err(help) => {
            let mut terminal = Terminal::new(false);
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
    let mut terminal = Terminal::new(args.command.is_json());
    terminal.release = args.command.release();
    let done = match &args.command {
        Command::Eval(args) => eval::run(args, &mut terminal),
        Command::Test(args) => Ok(test::run(args, &mut terminal)),
        Command::Lint(args) => lint::run(args, &mut terminal),
        Command::Fmt(args) => Ok(fmt::run(args, &mut terminal)),
        Command::Lsp(args) => Ok(lsp::run(args)),
        Command::Replay(args) => replay::run(args, &mut terminal),
        Command::WhatIf(args) => search::what_if::run(args, &mut terminal),
        Command::Cases(args) => search::cases::run(args, &mut terminal),
        Command::Compare(args) => search::compare::run(args, &mut terminal),
        Command::Changes(args) => changes::run(args, &mut terminal),
        Command::New(args) => search::new::run(args, &mut terminal),
        Command::Outcomes(args) => search::outcomes::run(args, &mut terminal),
        Command::Translate(args) => search::translate::run(args, &mut terminal),
        Command::ListActions(args) => actions::list(args, &mut terminal),
        Command::RunAction(args) => actions::run(args, &mut terminal),
        Command::Export(args) => export::run(args, &mut terminal),
        Command::Catalog(args) => catalog::run(args, &mut terminal),
        Command::Upgrade(args) => upgrade::run(args, &mut terminal),
        Command::System(command) => system::run(command, &mut terminal),
        Command::Link(command) => link::run(command, &mut terminal),
        Command::Completions(args) => Ok(completions::run(args, &mut terminal)),
    };
    let exit = done.unwrap_or_else(|error| terminal.refuse(&error));
    exit.max(terminal.finish())
}
