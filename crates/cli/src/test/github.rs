//! The workflow commands with which GitHub Actions marks lines of a pull request.

use super::report::{Mark, SuiteReport};
use crate::render::{harmless, plain};

pub fn annotations(report: &SuiteReport) -> impl Iterator<Item = String> {
    let cases = report.cases.iter();
    let failures = cases.filter_map(|case| Some(("error", &case.name, case.state.failure()?)));
    let error = report.error.iter();
    let error = error.map(|error| ("error", &report.name, &error.mark));
    let warnings = report.warnings.iter();
    let warnings = warnings.map(|warning| ("warning", &report.name, warning));
    let all = failures.chain(error).chain(warnings);
    all.map(|(level, title, mark)| annotation(level, title, mark))
}

fn annotation(level: &str, title: &str, mark: &Mark) -> String {
    let file = property(mark.file.trim_start_matches("./"));
    let line = mark.line.map(|line| format!(",line={line}"));
    let (line, title) = (line.unwrap_or_default(), property(title));
    let message = data(plain(&mark.text).trim_end());
    format!("::{level} file={file}{line},title={title}::{message}")
}

fn data(text: &str) -> String {
    harmless(&text.replace('%', "%25").replace('\n', "%0A"))
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
