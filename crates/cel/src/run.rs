//! What one expression gave, and how. Spans count bytes in the file that holds it.

use healthpad_check::notes::Notes;
use healthpad_manifest::{Path, Span, TextFile};

#[derive(Clone, Debug)]
pub struct Run {
    /// What the expression is for, such as `failed`.
    pub label: String,
    pub file: TextFile,
    /// None for an expression that is written in no file.
    pub span: Option<Span>,
    /// The value in short, or the whole error.
    pub result: Result<String, String>,
    /// If the session asked for it.
    pub trace: Option<Trace>,
}

#[derive(Clone, Debug)]
pub struct Trace {
    /// Each sub-expression that ran, but for literals. Outer ones come before those inside them.
    pub values: Vec<Observation>,
    pub reads: Vec<Read>,
    pub notes: Notes,
    /// More fields were read than are listed.
    pub cut: bool,
}

#[derive(Clone, Debug)]
pub struct Observation {
    /// The sub-expression, in short.
    pub text: String,
    pub span: Option<Span>,
    /// How often it ran.
    pub count: u64,
    /// The first times, and the last.
    pub turns: Vec<Turn>,
}

#[derive(Clone, Debug)]
pub struct Turn {
    /// The position of the item in each loop around it, outermost first and from 0.
    pub items: Vec<usize>,
    /// The value or the error, in short.
    pub result: Result<String, String>,
}

/// A field of the live object that an expression looked for.
#[derive(Clone, Debug)]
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
