//! A suite in the form of Argo CD's `health_test.yaml`, which every system shares: read as Argo CD's
//! runner reads it, edited without losing its layout, and run.

mod edit;
mod layout;
mod run;
mod tester;

use healthpad_manifest::{Diagnostic, Document, Span, first_document};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::Verdict;
pub use edit::SuiteEdit;
use healthpad_manifest::{Located, is_blank};
pub use run::{CaseRun, NOT_RUN, Plan, SuiteRun};
pub(crate) use tester::PlainTester;
pub use tester::{Caveat, Tested, Tester};

/// More than these would repeat one mistake.
const MOST_WARNINGS: usize = 10;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Suite {
    pub cases: Vec<Case>,
    /// Keys that Argo CD's runner ignores without a word.
    pub warnings: Vec<Diagnostic>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Case {
    /// The fixture, from the suite's folder.
    pub input_path: String,
    pub expected: Expected,
    /// Whether it has a `healthStatus`. Without one, Argo CD's runner expects an empty status.
    pub is_recorded: bool,
    /// The case's own clock in Unix seconds, from a key that Argo CD's runner ignores.
    pub now: Option<i64>,
    /// Where the case is written in the suite.
    pub span: Span,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Expected {
    /// Any text, since a suite may expect a status that cannot occur.
    pub status: String,
    pub message: String,
}

impl From<&Verdict> for Expected {
    fn from(verdict: &Verdict) -> Expected {
        Expected {
            status: verdict.word().into(),
            message: verdict.message.clone(),
        }
    }
}

impl Suite {
    /// A suite to run, which must have a case.
    pub fn parse(text: &str) -> Result<Suite, Diagnostic> {
        const NO_TESTS: &str = "The suite has no tests. It needs a list under `tests:`.";
        let suite = Suite::parse_draft(text)?;
        match suite.warnings.first() {
            _ if !suite.cases.is_empty() => Ok(suite),
            Some(warning) => Err(Diagnostic::new(format!("{NO_TESTS} {}", warning.message))
                .at(warning.location.clone())),
            None => Err(Diagnostic::new(NO_TESTS)),
        }
    }

    /// A suite that is being written, and may have no case yet.
    pub fn parse_draft(text: &str) -> Result<Suite, Diagnostic> {
        let Some(document) = document(text)? else {
            return Ok(Suite::default());
        };
        let top = Located::top(text, &document);
        let mut suite = Suite::default();
        suite.warn_of_unknown_keys(&top, &["tests"])?;
        for test in top.field("tests")?.items()? {
            suite.cases.push(case(&test)?);
            suite.warn_of_unknown_keys(&test, &["inputPath", "healthStatus", "now"])?;
            suite.warn_of_unknown_keys(&test.field("healthStatus")?, &["status", "message"])?;
        }
        Ok(suite)
    }

    fn warn_of_unknown_keys(&mut self, map: &Located, known: &[&str]) -> Result<(), Diagnostic> {
        let entries = map.entries()?.into_iter();
        let unknown = entries
            .filter(|(key, _)| !known.iter().any(|name| name.eq_ignore_ascii_case(key)))
            .take(MOST_WARNINGS - self.warnings.len());
        self.warnings.extend(unknown.map(|(_, place)| {
            let known = known.join("`, `");
            place
                .key_error(&format!("is ignored. The keys there are `{known}`"))
                .as_warning()
        }));
        Ok(())
    }
}

/// None for a text with nothing but comments.
fn document(text: &str) -> Result<Option<Document>, Diagnostic> {
    (!is_blank(text)).then(|| first_document(text)).transpose()
}

fn case(test: &Located) -> Result<Case, Diagnostic> {
    let input_path = test.field("inputPath")?.string()?;
    if input_path.is_empty() {
        return Err(test.error("needs an `inputPath`"));
    }
    let health = test.field("healthStatus")?;
    let expected = Expected {
        status: health.field("status")?.string()?,
        message: health.field("message")?.string()?,
    };
    Ok(Case {
        input_path,
        expected,
        is_recorded: !health.entries()?.is_empty(),
        now: clock(&test.field("now")?)?,
        span: test.span().unwrap_or_default(),
    })
}

fn clock(now: &Located) -> Result<Option<i64>, Diagnostic> {
    let text = now.string()?;
    match text.parse::<Timestamp>() {
        Ok(time) => Ok(Some(time.as_second())),
        Err(_) if text.is_empty() => Ok(None),
        Err(_) => Err(now.error("must be a time with its zone, such as 2026-01-15T12:00:00Z")),
    }
}
