//! The command line. Each doc comment here is a line of `--help`.

use clap::{Parser, Subcommand};
use healthpad_ide::Release;
use jiff::Timestamp;

use crate::{
    actions, catalog, changes, completions, eval, export, fmt, link, lint, lsp, replay, search,
    system, test, upgrade,
};

const EXIT_CODES: &str = "Exit codes:
  0  evaluated, whatever the health; all tests passed
  1  a script error, a failed test, or a status other than --expect
  2  bad usage, or input that cannot be read";

#[derive(Parser)]
#[command(version, about, after_help = EXIT_CODES)]
pub struct Args {
    #[command(subcommand)]
    pub command: Command,
}

// In the order of `--help`, where `help.rs` puts a heading above each group.
#[derive(Subcommand)]
pub enum Command {
    /// Show the health that Argo CD would give each resource
    #[command(after_help = format!("{}\n\n{EXIT_CODES}", eval::EXAMPLES))]
    Eval(eval::Args),
    /// Judge each step of a recorded rollout, and find where a sync would go wrong
    #[command(after_help = replay::EXAMPLES)]
    Replay(replay::Args),
    /// List the resources whose health would change with another release of Argo CD
    #[command(after_help = upgrade::EXAMPLES)]
    Upgrade(upgrade::Args),
    /// List the actions that each resource offers
    #[command(after_help = actions::args::LIST_EXAMPLE)]
    ListActions(actions::args::List),
    /// Show what an action would patch or create, and the health after it
    #[command(after_help = actions::args::RUN_EXAMPLE)]
    RunAction(actions::args::Run),
    /// Get Argo CD's bundled checks and actions from a release, an executable or a checkout
    #[command(after_help = catalog::EXAMPLE)]
    Catalog(catalog::Args),

    /// Draft a script from a resource or a CRD
    #[command(after_help = search::new::EXAMPLE)]
    New(search::new::Args),
    /// Find mistakes in scripts without running them
    #[command(after_help = lint::EXAMPLE)]
    Lint(lint::Args),
    /// Find the states of a resource in which a check goes wrong
    #[command(after_help = search::what_if::EXAMPLE)]
    WhatIf(search::what_if::Args),
    /// Show when a check gives which status, as a table in plain words
    #[command(after_help = search::outcomes::EXAMPLES)]
    Outcomes(search::outcomes::Args),
    /// Write checks as argocd-cm, Helm values, a Kustomize patch or the operator's form
    #[command(after_help = export::EXAMPLES)]
    Export(export::Args),
    /// Format scripts, also inside a configuration
    #[command(after_help = fmt::EXAMPLES)]
    Fmt(fmt::Args),
    /// Serve an editor: findings, fixes, completion and cases as you type
    #[command(after_help = lsp::EXAMPLE)]
    Lsp(lsp::Args),

    /// Run health_test.yaml and action_test.yaml suites as Argo CD's own runner does
    #[command(after_help = format!("{}\n\n{EXIT_CODES}", test::EXAMPLES))]
    Test(test::Args),
    /// Add the fewest cases that cover what a suite misses
    #[command(after_help = search::cases::EXAMPLE)]
    Cases(search::cases::Args),
    /// Show the inputs, given or derived, on which two checks disagree
    #[command(after_help = search::compare::EXAMPLE)]
    Compare(search::compare::Args),
    /// Compare every check that was changed since a git commit
    #[command(after_help = changes::EXAMPLES)]
    Changes(changes::Args),

    /// Write a script as a check for Flux, Eno or OCM
    #[command(after_help = search::translate::EXAMPLES)]
    Translate(search::translate::Args),
    #[command(flatten)]
    System(system::Command),

    /// Turn a check's folder into a link to the page, and back
    #[command(subcommand, after_help = link::EXAMPLES)]
    Link(link::Command),
    /// Print the completions for a shell
    #[command(after_help = completions::EXAMPLE)]
    Completions(completions::Args),
}

impl Command {
    pub fn release(&self) -> Option<Release> {
        match self {
            Command::Test(args) => args.release.chosen(),
            Command::Replay(args) => args.release.chosen(),
            Command::WhatIf(args) => args.options.release.chosen(),
            Command::Compare(args) => args.options.release.chosen(),
            Command::Cases(args) => args.options.release.chosen(),
            Command::Outcomes(args) => args.options.release.chosen(),
            Command::Translate(args) => args.options.release.chosen(),
            Command::Changes(args) => args.release.chosen(),
            Command::ListActions(args) => args.release.chosen(),
            Command::RunAction(args) => args.list.release.chosen(),
            _ => None,
        }
    }

    pub fn is_json(&self) -> bool {
        match self {
            Command::Eval(args) => args.common.json,
            Command::Test(args) => args.common.json,
            Command::Lint(args) => args.json,
            Command::Replay(args) => args.common.json,
            Command::WhatIf(args) => args.options.common.json,
            Command::Compare(args) => args.options.common.json,
            Command::Changes(args) => args.common.json,
            Command::Cases(args) => args.options.common.json,
            Command::New(args) => args.json,
            Command::Outcomes(args) => args.options.common.json,
            Command::Translate(args) => args.options.common.json,
            Command::ListActions(args) => args.common.json,
            Command::RunAction(args) => args.list.common.json,
            Command::Export(args) => args.json,
            Command::Catalog(args) => args.json,
            Command::Upgrade(args) => args.common.json,
            Command::System(command) => command.flags.common.json,
            Command::Link(link::Command::Pack { json, .. }) => *json,
            Command::Link(link::Command::Unpack { json, .. }) => *json,
            Command::Fmt(_) | Command::Lsp(_) | Command::Completions(_) => false,
        }
    }
}

#[derive(clap::Args)]
pub struct Common {
    /// The time that scripts see, such as 2026-01-15T12:00:00Z [default: the real time]
    #[arg(long, value_name = "TIME", value_parser = time)]
    now: Option<Timestamp>,
    /// Print one JSON object a line
    #[arg(long)]
    pub json: bool,
}

impl Common {
    /// In Unix seconds.
    pub fn now(&self) -> i64 {
        self.now.unwrap_or_else(Timestamp::now).as_second()
    }
}

fn time(text: &str) -> Result<Timestamp, &'static str> {
    text.parse()
        .map_err(|_| "expected an RFC 3339 time with its zone, such as 2026-01-15T12:00:00Z")
}
