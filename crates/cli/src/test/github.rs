//! A suite's failures and warnings, as annotations for GitHub Actions.

use super::report::SuiteReport;
use crate::github::annotation;

pub fn annotations(report: &SuiteReport) -> impl Iterator<Item = String> {
    let cases = report.cases.iter();
    let failures = cases.filter_map(|case| Some(("error", &case.name, case.state.failure()?)));
    let error = report.error.iter();
    let error = error.map(|error| ("error", &report.name, &error.mark));
    let warnings = report.warnings.iter();
    let warnings = warnings.map(|warning| ("warning", &report.name, warning));
    let all = failures.chain(error).chain(warnings);
    all.map(|(level, title, mark)| annotation(level, title, &mark.file, mark.line, &mark.text))
}
