//! A text that knows its name, so that whatever is said about it can point into it.

use std::sync::{Arc, OnceLock};

use crate::{Diagnostic, Lines, Location, Span};

/// A copy is cheap.
#[derive(Clone, Debug, Default)]
pub struct TextFile(Arc<Content>);

#[derive(Debug, Default)]
struct Content {
    name: String,
    text: String,
    lines: OnceLock<Lines>,
}

impl TextFile {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> TextFile {
        TextFile(Arc::new(Content {
            name: name.into(),
            text: text.into(),
            lines: OnceLock::new(),
        }))
    }

    pub fn name(&self) -> &str {
        &self.0.name
    }

    pub fn text(&self) -> &str {
        &self.0.text
    }

    pub fn locate(&self, span: Span) -> Location {
        let lines = self.0.lines.get_or_init(|| Lines::of(self.text()));
        lines.locate(span)
    }

    /// An error at a span or, without one, about the file as a whole.
    pub fn error(&self, span: Option<Span>, message: impl Into<String>) -> Diagnostic {
        let location = span.map(|span| self.locate(span));
        Diagnostic::new(message).at(location).in_file(self.name())
    }
}
