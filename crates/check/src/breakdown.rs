//! A system's own steps to its verdict, in a form that a front end can show without knowing it.

use healthpad_manifest::{Diagnostic, Span};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::Status;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Sections,
    Lines,
    Json,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Breakdown {
    /// For the page.
    Sections(Vec<Section>),
    /// For a terminal: a label of ours, and a text.
    #[serde(skip)]
    Lines(Vec<(String, String)>),
    /// For `--json`. Every key is a promise, and is listed in `docs/command.md`.
    #[serde(skip)]
    Json { own: Value, trace: Option<Value> },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Section {
    pub title: String,
    pub rows: Vec<Row>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Row {
    pub name: String,
    pub value: String,
    /// What the value means for the verdict, if anything.
    pub health: Option<Status>,
    /// Our own words, with code in `backticks`.
    pub about: String,
    /// The system's words.
    pub quote: String,
    pub place: Option<FilePlace>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FilePlace {
    pub file: String,
    pub line: u32,
    pub span: Span,
}

impl FilePlace {
    pub fn of(diagnostic: &Diagnostic) -> Option<FilePlace> {
        Some(FilePlace {
            file: diagnostic.file.clone(),
            line: diagnostic.line()?,
            span: diagnostic.span()?,
        })
    }
}

impl Section {
    pub fn new(title: impl ToString, rows: impl IntoIterator<Item = Row>) -> Section {
        Section {
            title: title.to_string(),
            rows: rows.into_iter().collect(),
        }
    }
}

impl Row {
    pub fn new(name: &str, value: impl ToString, about: impl ToString) -> Row {
        Row {
            name: name.into(),
            value: value.to_string(),
            about: about.to_string(),
            ..Row::default()
        }
    }
}
