//! Lint's results on the terminal, for people and for programs.

use healthpad_ide::prose::{counted, listed};
use healthpad_ide::{Diagnostic, Severity};
use serde_json::json;

use super::Results;
use crate::github::annotation;
use crate::render;
use crate::terminal::{Terminal, complain};

pub fn finding(finding: &Diagnostic, source: &str, terminal: &mut Terminal) {
    if terminal.is_json {
        return terminal.print_json(&json!({
            "file": finding.file,
            "rule": finding.rule,
            "severity": finding.severity,
            "line": finding.line(),
            "column": finding.location.as_ref().map(|at| at.column),
            "message": finding.in_full(),
            "fixable": is_fixable(finding),
        }));
    }
    terminal.print(&(render::diagnostic(&with_advice(finding), source) + "\n"));
}

pub fn note(note: &Diagnostic) {
    complain(render::block("note: ", &render::placed(note)).trim());
}

pub fn annotations(results: &Results, terminal: &mut Terminal) {
    let level = |finding: &Diagnostic| match finding.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
    };
    let findings = results.findings.iter().map(|it| (level(it), &*it.rule, it));
    let refused = results.refused.iter().map(|it| ("error", "lint", it));
    let notes = results.notes.iter().map(|it| ("notice", "lint", it));
    for (level, title, remark) in findings.chain(refused).chain(notes) {
        let text = with_advice(remark).in_full();
        terminal.annotate(&annotation(
            level,
            title,
            &remark.file,
            remark.line(),
            &text,
        ));
    }
}

/// None if nothing was looked at, which the errors have said.
pub fn summary(results: &Results) -> Option<String> {
    let counts = [
        (results.scripts, "script"),
        (results.cel_checks, "CEL check"),
    ];
    let counts = counts.into_iter().filter(|(count, _)| *count > 0);
    let checks = listed(counts.map(|(count, noun)| counted(count, noun)));
    let findings = results.findings.len();
    let mut text = match (findings, checks.is_empty()) {
        (0, true) if !results.refused.is_empty() => return None,
        (0, true) => "There is no script to look at.".into(),
        (0, false) => format!("No findings in {checks}."),
        (_, true) => format!(
            "{}, and no script to look at.",
            counted(findings, "finding")
        ),
        (_, false) => format!("{} in {checks}.", counted(findings, "finding")),
    };
    let fixable = results.findings.iter().filter(|it| is_fixable(it)).count();
    if results.fixed > 0 {
        text = format!("Applied {}. {text}", counted(results.fixed, "fix"));
    } else if fixable > 0 {
        text += &format!(" --fix mends {fixable}.");
    }
    for (remarks, noun) in [(&results.refused, "error"), (&results.notes, "note")] {
        if !remarks.is_empty() {
            text += &format!(
                " See {} on what was left out.",
                counted(remarks.len(), noun)
            );
        }
    }
    let style = match findings + results.refused.len() {
        0 if checks.is_empty() || !results.notes.is_empty() => render::FAINT,
        0 => render::GOOD,
        _ => render::BAD,
    };
    Some(render::paint(style, &text))
}

/// With its fixes as the hint, if it has any.
fn with_advice(finding: &Diagnostic) -> Diagnostic {
    let titles: Vec<_> = finding.fixes.iter().map(|fix| &*fix.title).collect();
    let advice = finding.fixes.first().map(|fix| match fix.is_safe {
        true => format!("{}. --fix does that.", fix.title),
        false => titles.join(". Or: ") + ".",
    });
    Diagnostic {
        hint: advice.or(finding.hint.clone()),
        ..finding.clone()
    }
}

fn is_fixable(finding: &Diagnostic) -> bool {
    finding.fixes.iter().any(|fix| fix.is_safe)
}
