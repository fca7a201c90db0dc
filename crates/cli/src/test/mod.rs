//! `healthpad test`: every suite below some paths.
//!
//! Each suite runs to a `report`, which is all that the outputs know of it.

mod coverage;
mod find;
mod github;
mod junit;
mod report;
mod show;
mod suite;
mod watch;

use std::collections::HashSet;
use std::path::PathBuf;

use clap::builder::FalseyValueParser;
use healthpad_ide::suites::Deployed;
use healthpad_ide::{Diagnostic, Ide, STACK_BYTES, SystemInfo};
use rayon::prelude::*;

use crate::Exit;
use crate::args::Common;
use crate::disk::{fault, read_configuration, write_atomically};
use crate::inputs::warn;
use crate::link::Site;
use crate::progress::Progress;
use crate::release;
use crate::terminal::Terminal;
use find::SuiteFile;
use report::{SuiteReport, Totals};

pub const EXAMPLES: &str = "Examples:
  healthpad test resource_customizations --coverage --junit report.xml
  healthpad test checks --config values.yaml
  healthpad test . --filter degraded --watch";

#[derive(clap::Args)]
pub struct Args {
    /// Folders to search for suites, or such files
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// Test the checks in this argocd-cm, Helm values or Flux file, and not each folder's own
    #[arg(long, value_name = "FILE")]
    config: Vec<PathBuf>,
    /// Run only the cases with this text in their folder or name
    #[arg(long, value_name = "TEXT")]
    filter: Option<String>,
    /// Write each verdict that differs into its suite, as the expected one
    #[arg(long, conflicts_with = "watch")]
    update: bool,
    /// Run again whenever a file changes
    #[arg(long)]
    watch: bool,
    /// Show which lines, branches and statuses of each health.lua no case reaches
    #[arg(long)]
    coverage: bool,
    /// Write that coverage as an LCOV file
    #[arg(long, value_name = "FILE")]
    lcov: Option<PathBuf>,
    /// Write a JUnit XML report
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Annotate failures for GitHub Actions
    #[arg(long, env = "GITHUB_ACTIONS", value_parser = FalseyValueParser::new())]
    github: bool,
    /// Print a link that opens each failing case, with its script and fixture inside
    #[arg(long)]
    link: bool,
    #[command(flatten)]
    site: Site,
    #[command(flatten)]
    pub release: release::Flag,
    #[command(flatten)]
    pub common: Common,
}

impl Args {
    /// Whether `--filter` lets a case run. Letter case does not count.
    fn selects(&self, suite: &SuiteFile, case: &str) -> bool {
        self.filter.as_ref().is_none_or(|filter| {
            let name = format!("{}/{case}", suite.shown.display());
            name.to_lowercase().contains(&filter.to_lowercase())
        })
    }
}

pub fn run(args: &Args, terminal: &mut Terminal) -> Exit {
    if args.github {
        crate::github::guard_log();
    }
    if args.watch {
        return watch::repeat(args, terminal, run_once);
    }
    run_once(args, terminal)
}

fn run_once(args: &Args, terminal: &mut Terminal) -> Exit {
    let reports = run_suites(args, terminal);
    let reports = reports.unwrap_or_else(|error| vec![SuiteReport::unreadable(&error)]);
    for report in &reports {
        show::suite(report, args, terminal);
    }
    if args.coverage {
        coverage::show(&reports, terminal);
    }
    let files = [
        args.junit.as_ref().map(|file| (file, junit::xml(&reports))),
        args.lcov
            .as_ref()
            .map(|file| (file, coverage::lcov(&reports))),
    ];
    let exit = terminal.each(files.into_iter().flatten().map(Ok), |(file, text), _| {
        write_atomically(file, text.as_bytes()).map(|()| Exit::Success)
    });
    let totals = Totals::of(&reports);
    show::totals(&totals, args, terminal);
    exit.max(totals.exit())
}

/// In the order in which they were found, whichever ends first. Never empty.
fn run_suites(args: &Args, terminal: &Terminal) -> Result<Vec<SuiteReport>, Diagnostic> {
    let mut seen = HashSet::new();
    let mut found: Vec<_> = args
        .paths
        .iter()
        .flat_map(|path| find::suites(path))
        .collect();
    found.retain(|found| {
        found
            .as_ref()
            .ok()
            .is_none_or(|suite| seen.insert(suite.path()))
    });

    let (ide, now) = (Ide::whole(), args.common.now());
    let setups = ide.setups(
        &read_configuration(&args.config)?,
        args.release.chosen(),
        now,
    )?;
    let deployed = setups.iter().map(|setup| ide.deployed(setup));
    let deployed = deployed.collect::<Result<Vec<_>, _>>()?;
    for checks in &deployed {
        warn(&checks.warnings, terminal);
    }
    let progress = Progress::of("Running suites", found.len());
    let run = |found: &Result<SuiteFile, Diagnostic>, deployed: &[Deployed]| {
        let report = match found {
            Ok(file) => suite::report(file, deployed, args, now),
            Err(error) => SuiteReport::unreadable(error),
        };
        progress.advance();
        report
    };
    let mut reports: Vec<_> = if deployed.is_empty() {
        let threads = rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES);
        let threads = threads.build().expect("threads can be started");
        threads.install(|| found.par_iter().map(|found| run(found, &[])).collect())
    } else {
        // Threads cannot share a configuration, and reading it again costs more than they save.
        found.iter().map(|found| run(found, &deployed)).collect()
    };
    let is_used = |checks: &&Deployed| {
        found
            .iter()
            .flatten()
            .any(|suite| checks.covers(suite.kind))
    };
    if let Some(idle) = deployed.iter().find(|checks| !is_used(checks)) {
        let SystemInfo {
            name, suite_file, ..
        } = idle.setup.system;
        let message = format!("There is no {suite_file} to test the checks for {name} with.");
        reports.push(SuiteReport::unreadable(&fault("--config", message)));
    }

    reports.retain(|report| !report.cases.is_empty() || report.error.is_some());
    if reports.is_empty() {
        let filter = args.filter.as_deref().unwrap_or_default();
        let message = format!("No case has `{filter}` in its folder or name.");
        reports.push(SuiteReport::unreadable(&fault("--filter", message)));
    }
    Ok(reports)
}
