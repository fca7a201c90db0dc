//! JUnit XML, which most CI systems show as a table of tests.

use std::fmt::Write;

use super::report::{Mark, State, SuiteReport, Totals};
use crate::render::{is_harmful, plain};

pub fn xml(reports: &[SuiteReport]) -> String {
    let suites: String = reports.iter().map(suite).collect();
    let counts = counts(&Totals::of(reports));
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n\
         <testsuites name=\"healthpad\" {counts}>\n{suites}</testsuites>\n"
    )
}

fn suite(report: &SuiteReport) -> String {
    let suite = escape(&report.name);
    let cases = report.cases.iter().map(|case| {
        let fault = match &case.state {
            State::Passed | State::Updated(_) => String::new(),
            State::Failed(mark) => fault("failure", mark),
            State::Unreadable(mark) => fault("error", mark),
        };
        (&case.name, fault)
    });
    let error = report.error.iter();
    let error = error.map(|error| (&error.mark.file, fault("error", &error.mark)));

    let counts = counts(&Totals::of([report]));
    let mut xml = format!("  <testsuite name=\"{suite}\" {counts}>\n");
    for (name, fault) in cases.chain(error) {
        let name = escape(name);
        let _ = writeln!(
            xml,
            "    <testcase classname=\"{suite}\" name=\"{name}\">{fault}</testcase>"
        );
    }
    xml + "  </testsuite>\n"
}

fn counts(totals: &Totals) -> String {
    let (tests, errors) = (totals.passed + totals.failed, totals.unreadable);
    let failures = totals.failed - errors;
    format!("tests=\"{tests}\" failures=\"{failures}\" errors=\"{errors}\"")
}

fn fault(element: &str, mark: &Mark) -> String {
    let text = escape(plain(&mark.text).trim_end());
    let summary = text.lines().take(2).collect::<Vec<_>>().join("; ");
    format!("<{element} message=\"{summary}\">{text}</{element}>")
}

/// XML has no way at all to write most control characters.
fn escape(text: &str) -> String {
    let is_forbidden = |c| (is_harmful(c) && c != '\n') || matches!(c, '\u{fffe}' | '\u{ffff}');
    text.replace(is_forbidden, "\u{fffd}")
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
}
