//! Reports on standard output, for people and for programs.

use serde_json::json;

use super::report::{CaseReport, State, SuiteReport, Totals};
use super::{Args, github};
use crate::render::{BAD, FAINT, GOOD, block, bold, harmless, paint};
use crate::terminal::{Terminal, complain};

pub fn suite(report: &SuiteReport, args: &Args, terminal: &mut Terminal) {
    if terminal.is_json {
        return for_programs(report, terminal);
    }
    if !report.cases.is_empty() {
        terminal.print(for_people(report).trim_end());
    }
    if let Some(error) = &report.error {
        complain(&error.mark.text);
    }
    if args.github {
        github::annotations(report).for_each(|line| terminal.annotate(&line));
    }
}

pub fn totals(totals: &Totals, args: &Args, terminal: &mut Terminal) {
    let (passed, failed) = (totals.passed, totals.failed);
    let mut line = json!({ "passed": passed, "failed": failed });
    let mut text = format!("{passed} passed, {failed} failed");
    if args.update {
        line["updated"] = totals.updated.into();
        text += &format!(", {} updated", totals.updated);
    }
    if terminal.is_json {
        terminal.print_json(&line);
    } else {
        let style = if failed == 0 { GOOD } else { BAD };
        terminal.print(&format!("\n{}", paint(style, &text)));
    }
}

fn for_programs(report: &SuiteReport, terminal: &mut Terminal) {
    let error = report.error.iter().map(|error| &error.json);
    for line in report.cases.iter().map(|case| &case.json).chain(error) {
        terminal.print_json(line);
    }
}

/// One line for the suite, then whatever failed or would surprise.
fn for_people(report: &SuiteReport) -> String {
    let totals = Totals::of([report]);
    let mark = match totals.failed {
        0 => paint(GOOD, "PASS"),
        _ => paint(BAD, "FAIL"),
    };
    let name = harmless(&report.name);
    let count = paint(
        FAINT,
        &format!("{} of {}", totals.passed, report.cases.len()),
    );
    let mut text = format!("{mark}  {name}  {count}\n");
    text.extend(report.cases.iter().map(case));
    for warning in &report.warnings {
        let place = warning
            .line
            .map(|line| format!("{}:{line}: ", warning.file));
        text += &block("warning: ", &(place.unwrap_or_default() + &warning.text));
    }
    text
}

fn case(case: &CaseReport) -> String {
    let heading = |mark: String, details: &str| {
        let details = details.lines().map(|line| format!("    {line}\n"));
        let name = bold(&case.name);
        format!("  {mark} {name}\n{}", details.collect::<String>())
    };
    let mut text = match &case.state {
        State::Passed => String::new(),
        State::Updated(change) => heading(paint(GOOD, "updated"), change),
        State::Failed(mark) | State::Unreadable(mark) => heading(paint(BAD, "✖"), &mark.text),
    };
    text.extend(case.notes.iter().map(|note| block("note: ", note)));
    text
}

/// A status and its message behind a label. The message is in quotes, where a stray space shows.
pub fn health(label: &str, status: &str, message: &str) -> String {
    let status = match status {
        "" => "(empty status)",
        _ => status,
    };
    let message = json!(message).to_string().replace('\u{a0}', "\\u00a0");
    let health = harmless(&format!("{status} {message}"));
    format!("{}  {health}\n", paint(FAINT, &format!("{label:8}")))
}
