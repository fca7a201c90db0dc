//! What the systems share whose checks are CEL expressions within YAML.
//!
//! Such a system provides [`Rules`], and [`CelSystem`] makes a whole system of them.

mod assist;
mod compiled;
mod explain;
mod probe;
pub(crate) mod reader;
mod steps;
pub(crate) mod variables;

use std::marker::PhantomData;

use healthpad_cel::{Environment, Expression, Run, Session};
use healthpad_check::assist::{Completion, Hover, Samples};
use healthpad_check::explanation::Explanation;
use healthpad_check::notes::Words;
use healthpad_check::{Check, Section, Sources, Status, System, SystemInfo};
use healthpad_manifest::{Diagnostic, Identity, Path, Resource, TextFile, Tree};
use serde_json::Value;

pub use compiled::{Compiled, Evaluation};
pub use reader::Reader;
pub(crate) use steps::{Lines, place_in, place_of, shown};

/// A check, once it is read and compiled.
pub trait Rules: Sized + 'static {
    const INFO: &'static SystemInfo;
    const ENVIRONMENT: &'static Environment;
    /// The key under which `--json` has the reason for a rejection.
    const REJECTION_KEY: &'static str = "configError";
    /// Whether an error only keeps the system waiting, which is all that a new object needs.
    const WAITS_THROUGH_ERRORS: bool = true;

    type Detail: Detail;

    fn recognises(document: &Tree) -> bool;

    /// A check that the system would reject is read all the same.
    fn read(documents: &[Tree], reader: &mut Reader) -> Result<Self, Diagnostic>;

    fn judge(
        &self,
        subjects: &[Resource],
        now: i64,
        session: &mut Session,
    ) -> Result<Ruling<Self::Detail>, Diagnostic>;

    /// As [`Check::own_fields`].
    fn own_fields(&self, subject: &Value) -> Vec<Path>;

    /// As [`Check::diagnostics`], without those that were left in the reader's `found`.
    fn diagnostics(&self, _file: &TextFile) -> Vec<Diagnostic> {
        Vec::new()
    }

    /// As [`Check::entries`].
    fn entries(&self) -> Vec<(String, String)> {
        Vec::new()
    }

    /// As [`Check::entry_for`].
    fn entry_for(&self, _subject: &Value) -> Result<Option<String>, Diagnostic> {
        Ok(None)
    }

    /// As [`Check::stalls`].
    fn stalls(&self) -> bool {
        false
    }

    /// The expressions that may judge a resource.
    fn expressions(&self, subject: &Value) -> Vec<&Expression>;

    /// As [`Check::subjects`].
    fn subjects(&self) -> Vec<Value> {
        Vec::new()
    }
}

pub struct Ruling<D> {
    pub status: Status,
    /// In the system's words.
    pub word: String,
    /// Why.
    pub sentence: String,
    pub subject: Option<Identity>,
    /// The error is the system's reason for refusing the check itself.
    pub detail: Result<D, String>,
}

impl<D> Ruling<D> {
    pub fn rejection(reason: &str, sentence: &str) -> Self {
        Ruling {
            status: Status::Unknown,
            word: "Rejected".into(),
            sentence: sentence.into(),
            subject: None,
            detail: Err(reason.into()),
        }
    }
}

/// What fixed rules have to tell, where they decide and no expression does.
pub struct Fallback {
    pub explanation: Explanation,
    /// A search tries these in place of the values that the subject has.
    pub words: Words,
    pub effort: u64,
    pub read_clock: bool,
}

/// A system's steps to a verdict. It refers to the session's runs by their positions.
pub trait Detail: Sized {
    /// What the system itself would show beside the status. Suites hold it, so it must stay as it is.
    fn message(&self) -> String;

    /// The expression that chose the status, if one did.
    fn decider(&self, runs: &[Run]) -> Option<usize>;

    /// The expressions that ran on one of the subjects.
    fn runs_on(&self, _subject: &Value, runs: &[Run]) -> Vec<usize> {
        (0..runs.len()).collect()
    }

    /// What decided in the place of any expression.
    fn fallback(&self, _subject: Resource) -> Option<Fallback> {
        None
    }

    /// As [`Verdict::former_word`](healthpad_check::Verdict::former_word).
    fn former_word(&self) -> Option<&'static str> {
        None
    }

    fn sections(&self, evaluation: &Evaluation<Self>) -> Vec<Section>;

    fn lines(&self, runs: &[Run], lines: &mut Lines);

    /// Every key is a promise, and is listed in `docs/command.md`.
    fn json(&self) -> Value;
}

pub struct CelSystem<R>(PhantomData<fn() -> R>);

impl<R> CelSystem<R> {
    pub const NEW: Self = CelSystem(PhantomData);
}

impl<R: Rules> System for CelSystem<R> {
    fn info(&self) -> &'static SystemInfo {
        R::INFO
    }

    fn load<'a>(&self, sources: Sources<'a>) -> Result<Box<dyn Check + 'a>, Diagnostic> {
        Ok(Box::new(Compiled::<R>::read(
            sources.check.unwrap_or_default(),
        )?))
    }

    fn recognises(&self, document: &Tree) -> bool {
        R::recognises(document)
    }

    fn complete(&self, check: &str, offset: usize, samples: &Samples) -> Option<Completion> {
        assist::complete(check, offset, R::ENVIRONMENT, samples)
    }

    fn hover(&self, check: &str, offset: usize, samples: &Samples) -> Option<Hover> {
        assist::hover(check, offset, R::ENVIRONMENT, samples)
    }
}
