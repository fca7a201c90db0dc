//! What became of a suite, whatever its kind.

use healthpad_ide::{Coverage, Diagnostic};
use serde_json::Value;

use crate::disk::source_of;
use crate::{Exit, json, render};

#[derive(Default)]
pub struct SuiteReport {
    /// The suite's folder, as the user would write it.
    pub name: String,
    pub cases: Vec<CaseReport>,
    pub warnings: Vec<Mark>,
    /// A script's name, and what the cases reach of it.
    pub coverage: Option<(String, Coverage)>,
    /// Why the suite could not be read, or updated.
    pub error: Option<InputError>,
}

pub struct CaseReport {
    pub name: String,
    pub state: State,
    /// What `--json` prints.
    pub json: Value,
    /// What would surprise the reader, even if the case passed.
    pub notes: Vec<String>,
}

pub enum State {
    Passed,
    /// `--update` changed what is expected. The text is rendered for a terminal.
    Updated(String),
    /// The mark's text is rendered for a terminal.
    Failed(Mark),
    /// A file of the case cannot be read.
    Unreadable(Mark),
}

/// Something to say of a place in a file.
pub struct Mark {
    pub file: String,
    pub line: Option<u32>,
    pub text: String,
}

pub struct InputError {
    pub mark: Mark,
    pub json: Value,
}

impl SuiteReport {
    /// For what has no folder to be named after.
    pub fn unreadable(error: &Diagnostic) -> Self {
        SuiteReport {
            name: error.file.clone(),
            error: Some(InputError::new(error, source_of(error).text())),
            ..SuiteReport::default()
        }
    }
}

impl State {
    pub fn failure(&self) -> Option<&Mark> {
        match self {
            State::Passed | State::Updated(_) => None,
            State::Failed(mark) | State::Unreadable(mark) => Some(mark),
        }
    }
}

impl InputError {
    pub fn new(error: &Diagnostic, source: &str) -> Self {
        InputError {
            mark: Mark {
                file: error.file.clone(),
                line: error.line(),
                text: render::diagnostic(error, source),
            },
            json: json::input_error(error),
        }
    }
}

#[derive(Default)]
pub struct Totals {
    pub passed: usize,
    /// Counts whatever could not be read too, so that no reader of the totals takes it for a pass.
    pub failed: usize,
    /// Of those that passed.
    pub updated: usize,
    /// Of those that failed.
    pub unreadable: usize,
}

impl Totals {
    pub fn of<'a>(reports: impl IntoIterator<Item = &'a SuiteReport>) -> Totals {
        let mut totals = Totals::default();
        for report in reports {
            totals.unreadable += usize::from(report.error.is_some());
            for case in &report.cases {
                match case.state {
                    State::Passed => totals.passed += 1,
                    State::Updated(_) => totals.updated += 1,
                    State::Failed(_) => totals.failed += 1,
                    State::Unreadable(_) => totals.unreadable += 1,
                }
            }
        }
        totals.passed += totals.updated;
        totals.failed += totals.unreadable;
        totals
    }

    pub fn exit(&self) -> Exit {
        match (self.unreadable, self.failed) {
            (0, 0) => Exit::Success,
            (0, _) => Exit::Failure,
            _ => Exit::BadInput,
        }
    }
}
