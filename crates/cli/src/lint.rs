//! `healthpad lint`.

use std::path::{Path, PathBuf};

use healthpad_ide::lint::{Fixed, Linter, holds_scripts};
use healthpad_ide::prose::counted;
use healthpad_ide::{Diagnostic, Files};
use serde_json::json;

use crate::disk::{Disk, fault, is_hidden, read_file, read_input, rewrite, walk};
use crate::terminal::Terminal;
use crate::{Exit, render};

pub const EXAMPLE: &str = "Example:
  healthpad lint health.lua --fix
  healthpad lint resource_customizations --open-libs

A comment silences a rule on its line, or on the next if it stands alone:
  -- healthpad: ignore pairs-order

Exit codes:
  0  no findings
  1  findings
  2  bad usage, or input that cannot be read";

#[derive(clap::Args)]
pub struct Args {
    /// Scripts, configuration files, folders to search for both, or - for standard input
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
    /// Print one JSON object a line
    #[arg(long)]
    pub json: bool,
}

#[derive(Default)]
struct Totals {
    scripts: usize,
    findings: usize,
    fixable: usize,
    fixed: usize,
}

pub fn run(args: &Args, terminal: &mut Terminal) -> Result<Exit, Diagnostic> {
    let crd = args.crd.as_deref().map(read_file).transpose()?;
    let linter = Linter::new(args.open_libs, crd.as_ref())?;
    let mut totals = Totals::default();
    let paths = args.paths.iter().flat_map(|path| scripts(path));
    let exit = terminal.each(paths, |path, terminal| {
        let file = read_input(&path)?;
        if args.fix && !path.is_file() {
            return Err(fault(
                file.name(),
                "--fix needs a file that it can write back to.",
            ));
        }
        let fixed = linter.check(&file, args.fix)?;
        if fixed.count > 0 {
            rewrite(&path, &fixed.text)?;
        }
        for finding in &fixed.findings {
            show(finding.clone().in_file(file.name()), &fixed.text, terminal);
        }
        totals.add(&fixed);
        Ok(Exit::failure_if(!fixed.findings.is_empty()))
    });
    if !args.json && totals.scripts > 0 {
        terminal.print(&totals.summary());
    }
    Ok(exit)
}

fn show(mut finding: Diagnostic, source: &str, terminal: &mut Terminal) {
    if terminal.is_json {
        return terminal.print_json(&json!({
            "file": finding.file,
            "rule": finding.rule,
            "severity": finding.severity,
            "line": finding.line(),
            "column": finding.location.as_ref().map(|at| at.column),
            "message": finding.message,
            "fixable": is_fixable(&finding),
        }));
    }
    let titles: Vec<_> = finding.fixes.iter().map(|fix| &*fix.title).collect();
    finding.hint = finding.fixes.first().map(|fix| match fix.is_safe {
        true => format!("{}. --fix does that.", fix.title),
        false => titles.join(". Or: ") + ".",
    });
    terminal.print(&(render::diagnostic(&finding, source) + "\n"));
}

fn is_fixable(finding: &Diagnostic) -> bool {
    finding.fixes.iter().any(|fix| fix.is_safe)
}

/// In the order of their names. A folder without any script is an error, never a pass.
fn scripts(path: &Path) -> Vec<Result<PathBuf, Diagnostic>> {
    if !path.is_dir() {
        return vec![Ok(path.into())];
    }
    let is_wanted = |file: &PathBuf| {
        file.is_file() && holds_scripts(&file.to_string_lossy(), || Disk.read(file).ok())
    };
    let mut found: Vec<_> = walk(path, is_hidden)
        .map(|entry| Ok(entry?.into_path()))
        .filter(|file| file.as_ref().ok().is_none_or(is_wanted))
        .collect();
    if found.is_empty() {
        let message = "There is no .lua file or configuration here or below.";
        found.push(Err(fault(path, message)));
    }
    found
}

impl Totals {
    fn add(&mut self, fixed: &Fixed) {
        let findings = fixed.findings.iter();
        self.scripts += 1;
        self.fixed += fixed.count;
        self.findings += findings.len();
        self.fixable += findings.filter(|finding| is_fixable(finding)).count();
    }

    fn summary(&self) -> String {
        let scripts = counted(self.scripts, "script");
        let (style, mut text) = match self.findings {
            0 => (render::GOOD, format!("No findings in {scripts}.")),
            _ => (
                render::BAD,
                format!("{} in {scripts}.", counted(self.findings, "finding")),
            ),
        };
        if self.fixed > 0 {
            text = format!("Applied {}. {text}", counted(self.fixed, "fix"));
        } else if self.fixable > 0 {
            text += &format!(" --fix mends {}.", self.fixable);
        }
        render::paint(style, &text)
    }
}
