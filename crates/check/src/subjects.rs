//! Which resources of a file go into one verdict.

use std::iter::once;

use healthpad_manifest::{Diagnostic, Document, Resource, TextFile, is_blank, resources};

use crate::{Check, Options, Outcome, Report, SystemInfo};

/// A resource of a file, or why it cannot be read.
pub type Item = Result<Document, Diagnostic>;

/// Those for each verdict on a file, read as they are asked for. There is at least one verdict.
pub fn of<'a>(
    system: &SystemInfo,
    check: &dyn Check,
    file: &'a TextFile,
) -> Box<dyn Iterator<Item = Vec<Item>> + 'a> {
    if are_none(check, file) {
        Box::new(once(Vec::new()))
    } else if system.features.judges_together {
        Box::new(once(resources(file.text()).collect()))
    } else {
        Box::new(resources(file.text()).map(|item| vec![item]))
    }
}

/// Whether the one verdict on a file is on no resource at all.
pub fn are_none(check: &dyn Check, file: &TextFile) -> bool {
    check.stalls() || is_blank(file.text())
}

/// Fails with the first that cannot be read.
pub fn written<'a>(
    subjects: &'a [Item],
    file: &'a TextFile,
) -> Result<Vec<Resource<'a>>, Diagnostic> {
    let written = |item: &'a Item| match item {
        Ok(document) => Ok(Resource::written(document, file)),
        Err(error) => Err(error.clone().in_file(file.name())),
    };
    subjects.iter().map(written).collect()
}

/// One verdict. Whatever its report says without naming a file is about `file`.
pub fn judge(check: &dyn Check, subjects: &[Item], file: &TextFile, options: Options) -> Report {
    let mut report = written(subjects, file)
        .map_or_else(Report::refused, |subjects| check.run(&subjects, options));
    let refusal = match &mut report.outcome {
        Outcome::Refused(cause) => Some(cause),
        _ => None,
    };
    for diagnostic in report.diagnostics.iter_mut().chain(refusal) {
        *diagnostic = std::mem::take(diagnostic).in_file(file.name());
    }
    report
}
