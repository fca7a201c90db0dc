//! Why a verdict came out as it did, in terms that fit any language of check.
//!
//! Prose marks code with `backticks`. Spans are bytes.

use healthpad_manifest::prose::{counted, shortened};
use healthpad_manifest::{Diagnostic, Document, Path, Resource, Span};
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// How many of the fields that were read are listed.
pub const MAX_READS: usize = 1_000;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Explanation {
    pub sentence: String,
    /// What the system would do next, such as "A sync wave would wait."
    pub consequence: String,
    /// The file that holds the check, which may be the resource's. Empty if there is none to show.
    pub file: String,
    /// The part of the check that chose the status.
    pub decided: Option<Span>,
    /// Mistakes that this run showed, although it raised no error.
    pub warnings: Vec<Diagnostic>,
    /// What may be meant so, but is worth a look.
    pub remarks: Vec<String>,
    /// The lines that start a statement, and whether any on the line ran.
    pub lines: Vec<(u32, bool)>,
    /// Those that were tested.
    pub conditions: Vec<Condition>,
    pub reads: Vec<Read>,
    /// For fixed rules, how many of the first `reads` decided.
    pub deciding: usize,
    /// The run was too long to follow to its end, or read more fields than are listed.
    pub cut: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Condition {
    pub span: Span,
    pub line: u32,
    /// The first times that it was tested, and the last.
    pub turns: Vec<Turn>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Turn {
    /// Counts from 1.
    pub number: u32,
    pub held: bool,
    /// In a word, what a CEL expression gave that was neither true nor false.
    pub instead: Option<String>,
    /// Expressions, each with its value.
    pub values: Vec<(String, String)>,
}

/// A field of the resource that the check asked for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Read {
    pub path: Path,
    /// The path as the check's language writes it, if not as Lua does.
    pub written: Option<String>,
    /// In short. None if the field is absent.
    pub value: Option<String>,
    /// A list or map that was used as a whole: looped over, measured or handed to the library.
    pub walked: bool,
    /// Where the check reads it.
    pub in_check: Vec<Span>,
    /// Where the resource has it or, if it is absent, the nearest field around it.
    pub in_resource: Option<Span>,
}

impl Read {
    pub fn new(path: Path, in_check: Vec<Span>, resource: Resource) -> Read {
        let value = path.find(resource.value).filter(|value| !value.is_null());
        let mut around = (1..=path.0.len())
            .rev()
            .map(|length| Path(path.0[..length].to_vec()));
        Read {
            in_resource: around.find_map(|path| place(&path, resource.document()?)),
            value: value.map(in_short),
            walked: false,
            written: None,
            in_check,
            path,
        }
    }
}

/// A scalar with its key; of a list or a map only the key, or where it starts.
fn place(path: &Path, resource: &Document) -> Option<Span> {
    let (key, value) = (resource.key_span(path), resource.value_span(path)?);
    let is_scalar = !matches!(
        path.find(resource.value())?,
        Value::Array(_) | Value::Object(_)
    );
    Some(match key {
        // An alias has its value elsewhere.
        Some(key) if is_scalar && key.end <= value.start => key.start..value.end,
        Some(key) => key,
        None if is_scalar => value,
        None => value.start..value.start,
    })
}

pub fn in_short(value: &Value) -> String {
    const LONGEST: usize = 60;
    match value {
        Value::Array(items) => counted(items.len(), "item"),
        Value::Object(fields) => counted(fields.len(), "field"),
        Value::String(text) => Value::from(shortened(text, LONGEST)).to_string(),
        _ => value.to_string(),
    }
}
