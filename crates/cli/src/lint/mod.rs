//! `healthpad lint`.

mod sarif;
mod show;

use std::fs::File;
use std::path::{Path, PathBuf};

use clap::builder::FalseyValueParser;
use healthpad_ide::lint::{Linted, Linter, looks_like_check, may_hold_check};
use healthpad_ide::{Diagnostic, Files, TextFile};

use crate::Exit;
use crate::disk::{
    Disk, fault, is_hidden, read_bytes, read_file, read_input, rewrite, walk, write_atomically,
};
use crate::progress::Progress;
use crate::terminal::Terminal;

pub const EXAMPLE: &str = "Example:
  healthpad lint health.lua --fix
  healthpad lint resource_customizations --open-libs
  healthpad lint . --sarif lint.sarif

A comment silences a rule on its line, or on the next if it stands alone:
  -- healthpad: ignore pairs-order

Exit codes:
  0  no findings
  1  findings
  2  bad usage, or input that cannot be read";

#[derive(clap::Args)]
pub struct Args {
    /// Scripts, configurations, checks in CEL, folders to search for them, or - for standard input
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// The scripts have Lua's string, math and os libraries, as with useOpenLibs
    #[arg(long)]
    open_libs: bool,
    /// Apply the safe fixes to the files, and report what is left
    #[arg(long)]
    fix: bool,
    /// A CustomResourceDefinition: report fields that its schema lacks
    #[arg(long, value_name = "FILE")]
    crd: Option<PathBuf>,
    /// Write a SARIF 2.1.0 report
    #[arg(long, value_name = "FILE")]
    sarif: Option<PathBuf>,
    /// Annotate findings for GitHub Actions
    #[arg(long, env = "GITHUB_ACTIONS", value_parser = FalseyValueParser::new())]
    github: bool,
    /// Print one JSON object a line
    #[arg(long)]
    pub json: bool,
}

#[derive(Default)]
struct Results {
    scripts: usize,
    cel_checks: usize,
    fixed: usize,
    findings: Vec<Diagnostic>,
    /// What could not be read or written.
    refused: Vec<Diagnostic>,
    /// What was passed over, though it looks like a check.
    notes: Vec<Diagnostic>,
}

struct Run<'a> {
    linter: Linter,
    fix: bool,
    terminal: &'a mut Terminal,
    results: Results,
}

pub fn run(args: &Args, terminal: &mut Terminal) -> Result<Exit, Diagnostic> {
    if args.github {
        crate::github::guard_log();
    }
    let crd = args.crd.as_deref().map(read_file).transpose()?;
    let mut run = Run {
        linter: Linter::new(args.open_libs, crd.as_ref())?,
        fix: args.fix,
        terminal,
        results: Results::default(),
    };
    for path in &args.paths {
        let done = match path.is_dir() {
            true => run.folder(path),
            false => run.file(path),
        };
        done.unwrap_or_else(|error| run.refuse(error));
    }
    let results = run.results;
    if args.github && !args.json {
        show::annotations(&results, terminal);
    }
    if let Some(summary) = show::summary(&results).filter(|_| !args.json) {
        terminal.print(&summary);
    }
    if let Some(file) = &args.sarif {
        write_atomically(file, sarif::log(&results).as_bytes())?;
    }
    Ok(match results.refused.is_empty() {
        true => Exit::failure_if(!results.findings.is_empty()),
        false => Exit::BadInput,
    })
}

impl Run<'_> {
    fn file(&mut self, path: &Path) -> Result<(), Diagnostic> {
        let file = read_input(path)?;
        if self.fix && !path.is_file() {
            let message = "--fix needs a file that it can write back to.";
            return Err(fault(file.name(), message));
        }
        let linted = self.linter.check(&file, self.fix)?;
        self.record(path, &file, linted)
    }

    /// In the order of the names. A folder without any check is an error, never a pass.
    fn folder(&mut self, folder: &Path) -> Result<(), Diagnostic> {
        let mut has_check = false;
        let progress = Progress::start("Looking at files");
        let is_within_hidden = |path: &Path| {
            let mut steps = path.strip_prefix(folder).unwrap_or(path).iter();
            steps.any(|step| is_hidden(&step.to_string_lossy()))
        };
        for entry in walk(folder, |name| name == ".git") {
            progress.advance();
            let found = match entry {
                Ok(entry) if is_within_hidden(entry.path()) => {
                    self.pass_over_hidden(entry.path());
                    continue;
                }
                Err(error) if is_within_hidden(error.file.as_ref()) => continue,
                entry => entry.and_then(|entry| self.found(entry.path())),
            };
            has_check |= found.unwrap_or_else(|error| {
                self.refuse(error);
                true
            });
        }
        let message = "There is no .lua file or configuration with a check here or below.";
        has_check
            .then_some(())
            .ok_or_else(|| fault(folder, message))
    }

    /// Caches are hidden too, so such a file is linted only if it is named.
    fn pass_over_hidden(&mut self, path: &Path) {
        let is_worth_reading = may_hold_check(&path.to_string_lossy()) && path.is_file();
        if is_worth_reading && Disk.open(path).is_ok_and(|file| looks_like_check(&file)) {
            let message =
                "Passed over. It seems to hold a check, but is hidden. Name it, or its folder.";
            self.note(fault(path, message));
        }
    }

    /// Whether the file holds a check.
    fn found(&mut self, path: &Path) -> Result<bool, Diagnostic> {
        if !may_hold_check(&path.to_string_lossy()) || !path.is_file() {
            return Ok(false);
        }
        let file = match Disk.open(path) {
            Ok(file) => file,
            Err(error) => return self.unreadable(path, error).map(|()| false),
        };
        let linted = self.linter.check_found(&file, self.fix)?;
        let has_check = linted.is_recognised;
        self.record(path, &file, linted).map(|()| has_check)
    }

    /// Another program's file need not be UTF-8, or open to us.
    fn unreadable(&mut self, path: &Path, error: Diagnostic) -> Result<(), Diagnostic> {
        let bytes = File::open(path).ok().and_then(|it| read_bytes(it).ok());
        let text = String::from_utf8_lossy(bytes.as_deref().unwrap_or_default());
        if looks_like_check(&TextFile::new(&error.file, text)) {
            return Err(error);
        }
        if bytes.is_none() {
            self.note(error);
        }
        Ok(())
    }

    fn record(&mut self, path: &Path, file: &TextFile, linted: Linted) -> Result<(), Diagnostic> {
        if linted.fixed > 0
            && let Err(error) = rewrite(path, linted.file.text())
        {
            self.record(
                path,
                file,
                self.linter.check(file, false)?.without_safe_fixes(),
            )?;
            return Err(error);
        }
        for finding in &linted.findings {
            show::finding(finding, linted.file.text(), self.terminal);
        }
        linted.notes.into_iter().for_each(|note| self.note(note));
        self.results.scripts += linted.scripts;
        self.results.cel_checks += linted.cel_checks;
        self.results.fixed += linted.fixed;
        self.results.findings.extend(linted.findings);
        Ok(())
    }

    fn note(&mut self, note: Diagnostic) {
        show::note(&note);
        self.results.notes.push(note);
    }

    fn refuse(&mut self, error: Diagnostic) {
        self.terminal.refuse(&error);
        self.results.refused.push(error);
    }
}
