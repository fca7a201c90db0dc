//! Reads YAML into typed fields as Go does: keys match in any letter case, unknown keys are
//! ignored, and a number or a boolean does for a string.

use serde_json::Value;

use crate::{Diagnostic, Document, Location, Path, Span, Step, go_json};

/// A value that knows where it stands. Whatever is absent is null.
pub struct Located<'a> {
    text: &'a str,
    document: &'a Document,
    path: Path,
    value: &'a Value,
}

impl<'a> Located<'a> {
    pub fn top(text: &'a str, document: &'a Document) -> Self {
        Located {
            text,
            document,
            path: Path::default(),
            value: document.value(),
        }
    }

    pub fn field(&self, name: &str) -> Result<Located<'a>, Diagnostic> {
        let entry = match self.value {
            Value::Object(fields) => go_json::field(fields, name).pop(),
            Value::Null => None,
            _ => return Err(self.error(&format!("must be a map with `{name}`"))),
        };
        let (key, value) = entry.unwrap_or((name, &Value::Null));
        Ok(self.child(Step::Key(key.into()), value))
    }

    pub fn items(&self) -> Result<Vec<Located<'a>>, Diagnostic> {
        let item = |(index, value)| self.child(Step::Index(index), value);
        match self.value {
            Value::Array(items) => Ok(items.iter().enumerate().map(item).collect()),
            Value::Null => Ok(Vec::new()),
            _ => Err(self.error("must be a list")),
        }
    }

    pub fn string(&self) -> Result<String, Diagnostic> {
        match self.value {
            Value::String(text) => Ok(text.clone()),
            Value::Null => Ok(String::new()),
            Value::Bool(_) | Value::Number(_) => Ok(self.value.to_string()),
            _ => Err(self.error("must be a string")),
        }
    }

    pub fn boolean(&self) -> Result<bool, Diagnostic> {
        match self.value {
            Value::Bool(value) => Ok(*value),
            Value::Null => Ok(false),
            _ => Err(self.error("must be `true` or `false`, without quotes")),
        }
    }

    /// The keys of a map, exactly as written, with their values.
    pub fn entries(&self) -> Result<Vec<(&'a str, Located<'a>)>, Diagnostic> {
        let entry = |(key, value): (&'a String, _)| {
            (key.as_str(), self.child(Step::Key(key.clone()), value))
        };
        match self.value {
            Value::Object(fields) => Ok(fields.iter().map(entry).collect()),
            Value::Null => Ok(Vec::new()),
            _ => Err(self.error("must be a map")),
        }
    }

    /// Where the value is written in the text.
    pub fn span(&self) -> Option<Span> {
        self.document.value_span(&self.path)
    }

    fn child(&self, step: Step, value: &'a Value) -> Located<'a> {
        Located {
            path: self.path.join(step),
            value,
            ..*self
        }
    }

    pub fn error(&self, complaint: &str) -> Diagnostic {
        self.error_at(self.span(), complaint)
    }

    /// An error about the value's key.
    pub fn key_error(&self, complaint: &str) -> Diagnostic {
        self.error_at(self.document.key_span(&self.path), complaint)
    }

    fn error_at(&self, span: Option<Span>, complaint: &str) -> Diagnostic {
        Diagnostic::new(format!("`{}` {complaint}.", self.path))
            .at(span.map(|span| Location::of(self.text, span)))
    }
}
