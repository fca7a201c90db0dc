//! What a check made of a resource. Prose marks code with `backticks`, and spans count bytes in
//! the user's YAML.

use healthpad_manifest::{Error, Identity, Path, Span};
use serde::{Deserialize, Serialize};

use crate::{eno, flux, ocm};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Report {
    pub health: Health,
    /// In the system's words: `Not ready`, `InProgress`, `Available=True, Ready=False`.
    pub status: String,
    /// Why.
    pub sentence: String,
    pub subject: Option<Identity>,
    pub detail: Detail,
    /// The expressions that ran, in order. The detail refers to them by position.
    pub runs: Vec<Run>,
    /// Whether the system shows them or not.
    pub errors: Vec<Note>,
    /// The most important first.
    pub warnings: Vec<Note>,
    /// The work that it took, of at most [`crate::MAX_STEPS`].
    pub steps: u64,
}

/// A verdict in Argo CD's terms, so that it can stand beside a Lua check's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Health {
    Healthy,
    Progressing,
    Degraded,
    Unknown,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Detail {
    Eno(eno::Readiness),
    Ocm(ocm::WorkStatus),
    /// None if no entry is for this kind.
    Flux(Option<flux::Assessment>),
    /// Eno or Flux refuses the check itself, in these words.
    Rejected(String),
}

/// One of the two texts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Input {
    Check,
    Resource,
}

/// Why there is no verdict: a text cannot be read, or one of our own limits was passed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    pub input: Input,
    pub error: Error,
}

impl Problem {
    pub(crate) fn in_resource(error: Error) -> Problem {
        let input = Input::Resource;
        Problem { input, error }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Note {
    pub message: String,
    pub hint: Option<String>,
    pub input: Input,
    pub span: Option<Span>,
}

impl Note {
    pub(crate) fn in_check(span: Option<Span>, message: impl Into<String>) -> Note {
        Note {
            message: message.into(),
            hint: None,
            input: Input::Check,
            span,
        }
    }

    pub(crate) fn with_hint(self, hint: impl Into<String>) -> Note {
        Note {
            hint: Some(hint.into()),
            ..self
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Run {
    /// Such as `failed`, or the name of an Eno check.
    pub label: String,
    /// The text that holds the expression. Eno's can be in the resource.
    pub input: Input,
    /// None for an expression that is built into the system.
    pub span: Option<Span>,
    /// The value in short, or the whole error.
    pub result: Result<String, String>,
    /// If [`crate::Options::trace`] asked for it.
    pub trace: Option<Trace>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Trace {
    /// Each sub-expression that ran, but for literals. Outer ones come before those inside them.
    pub values: Vec<Observation>,
    pub reads: Vec<Read>,
    /// More fields were read than are listed.
    pub cut: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Observation {
    /// The sub-expression, in short.
    pub text: String,
    pub span: Option<Span>,
    /// How often it ran.
    pub count: u64,
    /// The first times, and the last.
    pub turns: Vec<Turn>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Turn {
    /// The position of the item in each loop around it, outermost first and from 0.
    pub items: Vec<usize>,
    /// The value or the error, in short.
    pub result: Result<String, String>,
}

/// A field of the live object that an expression looked for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Read {
    pub path: Path,
    /// The path as CEL writes it, where lists count from 0.
    pub text: String,
    /// In short. None if the field is absent.
    pub value: Option<String>,
    /// Where the expression asks for it.
    pub spans: Vec<Span>,
    /// Its key in the resource's text. For an absent field, that of what should hold it.
    pub resource_span: Option<Span>,
}
