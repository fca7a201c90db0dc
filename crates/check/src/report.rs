//! What a check made of a resource, whatever its system.

use healthpad_manifest::{Diagnostic, Identity, NO_RESOURCE, Resource};
use serde::{Deserialize, Serialize};

use crate::explanation::Explanation;
use crate::{Breakdown, Provenance, ScriptError, Status, Verdict};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Report {
    pub outcome: Outcome,
    /// What was judged, if that could be read.
    pub subject: Option<Identity>,
    /// Something about the resource's text to show beside the outcome.
    pub notice: Option<String>,
    /// What the script printed.
    pub output: String,
    pub read_clock: bool,
    /// Errors that did not keep the system from a verdict, whether it shows them or not, then warnings.
    pub diagnostics: Vec<Diagnostic>,
    pub explanation: Option<Explanation>,
    /// In the form that [`Options`](crate::Options) asked for, if the system has steps of its own.
    pub breakdown: Option<Breakdown>,
    /// How the check was found, if that was left to a lookup.
    pub provenance: Option<Provenance>,
    /// The work that it took, where [`FULL_RUN`](crate::FULL_RUN) is about a second's. It stays
    /// in the worker: no page needs it, and a regular expression's cost goes by the size of a pointer.
    #[serde(skip)]
    pub effort: u64,
    /// Whether the run was ended for taking too long.
    pub was_stopped: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Outcome {
    Verdict(Verdict),
    ScriptError(ScriptError),
    /// The lookup found none. The text says what that means.
    NoCheck(String),
    /// A file cannot be read, or one of healthpad's own limits was passed.
    Refused(Diagnostic),
}

impl Report {
    pub fn new(outcome: Outcome) -> Report {
        Report {
            outcome,
            subject: None,
            notice: None,
            output: String::new(),
            read_clock: false,
            diagnostics: Vec::new(),
            explanation: None,
            breakdown: None,
            provenance: None,
            effort: 0,
            was_stopped: false,
        }
    }

    pub fn on(subject: Resource, outcome: Outcome) -> Report {
        Report {
            subject: Some(subject.identity()),
            notice: subject.document().and_then(|document| document.notice()),
            ..Report::new(outcome)
        }
    }

    pub fn refused(cause: Diagnostic) -> Report {
        Report::new(Outcome::Refused(cause))
    }

    /// For a system that has nothing to say without a resource.
    pub fn without_subject() -> Report {
        Report::refused(Diagnostic::new(NO_RESOURCE))
    }

    pub fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        self.diagnostics.iter().filter(|found| found.is_error())
    }
}

impl Outcome {
    /// What the system would show beside the status, or why there is none.
    pub fn message(&self) -> &str {
        match self {
            Outcome::Verdict(verdict) => &verdict.message,
            Outcome::ScriptError(error) => &error.text,
            Outcome::NoCheck(meaning) => meaning,
            Outcome::Refused(cause) => &cause.message,
        }
    }

    /// What the system would show, if there was anything to judge.
    pub fn status(&self) -> Option<Status> {
        match self {
            Outcome::Verdict(verdict) => Some(verdict.status),
            Outcome::ScriptError(_) => Some(Status::Unknown),
            Outcome::NoCheck(_) | Outcome::Refused(_) => None,
        }
    }

    /// The same in the system's own words.
    pub fn word(&self) -> Option<&str> {
        match self {
            Outcome::Verdict(verdict) => Some(verdict.word()),
            _ => self.status().map(Status::as_str),
        }
    }

    pub fn verdict(&self) -> Option<&Verdict> {
        match self {
            Outcome::Verdict(verdict) => Some(verdict),
            _ => None,
        }
    }
}

impl From<Result<Verdict, ScriptError>> for Outcome {
    fn from(result: Result<Verdict, ScriptError>) -> Outcome {
        result.map_or_else(Outcome::ScriptError, Outcome::Verdict)
    }
}
