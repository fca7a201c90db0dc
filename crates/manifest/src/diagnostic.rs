//! Something to tell the user about a place in a file.

use serde::{Deserialize, Serialize};

use crate::{Location, Span};

/// Inner code says what is wrong, and whoever knows the file adds its name.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{}{message}", location.as_ref().map(|at| format!("{at}: ")).unwrap_or_default())]
pub struct Diagnostic {
    pub severity: Severity,
    /// Whole sentences without the place, with code in `backticks`.
    pub message: String,
    /// Empty until it is known.
    pub file: String,
    /// Absent when the text as a whole is at fault: it is empty, or too large.
    pub location: Option<Location>,
    pub hint: Option<String>,
    /// For what lint finds, a heading of `docs/rules.md`. Otherwise empty.
    pub rule: String,
    /// Alternatives, the likeliest first.
    pub fixes: Vec<Fix>,
    /// Whether it says only that Helm, Kustomize or the like has to fill the text in first.
    pub is_template: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// The file cannot be read, or the check fails whenever it gets here.
    #[default]
    Error,
    /// It works, but hardly as its author meant.
    Warning,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fix {
    /// An order, such as "Write `~=`".
    pub title: String,
    /// Whether there is no doubt about what was meant, so that it may be applied unseen.
    pub is_safe: bool,
    /// In order, and never overlapping.
    pub edits: Vec<Edit>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Edit {
    pub span: Span,
    pub text: String,
}

impl Diagnostic {
    /// An error about a text as a whole.
    pub fn new(message: impl Into<String>) -> Diagnostic {
        Diagnostic {
            message: message.into(),
            ..Diagnostic::default()
        }
    }

    pub fn at(mut self, location: impl Into<Option<Location>>) -> Diagnostic {
        self.location = location.into();
        self
    }

    /// Names the file, unless that is known already.
    pub fn in_file(mut self, name: impl AsRef<std::path::Path>) -> Diagnostic {
        if self.file.is_empty() {
            self.file = name.as_ref().to_string_lossy().into();
        }
        self
    }

    pub fn with_hint(mut self, hint: impl Into<String>) -> Diagnostic {
        self.hint = Some(hint.into());
        self
    }

    pub fn as_warning(mut self) -> Diagnostic {
        self.severity = Severity::Warning;
        self
    }

    pub fn as_template(mut self) -> Diagnostic {
        self.is_template = true;
        self
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    pub fn line(&self) -> Option<u32> {
        Some(self.location.as_ref()?.line)
    }

    pub fn span(&self) -> Option<Span> {
        Some(self.location.as_ref()?.span.clone())
    }

    /// As one sentence that starts with the file.
    pub fn with_file_name(&self) -> String {
        let separator = if self.location.is_some() { "," } else { ":" };
        format!("`{}`{separator} {self}", self.file)
    }

    /// The message, and then the hint.
    pub fn in_full(&self) -> String {
        match &self.hint {
            Some(hint) => format!("{} {hint}", self.message),
            None => self.message.clone(),
        }
    }
}

impl Edit {
    /// The edits are in order, and never overlap.
    pub fn apply_all<'e>(source: &str, edits: impl IntoIterator<Item = &'e Edit>) -> String {
        let (mut text, mut copied) = (String::new(), 0);
        for edit in edits {
            text += &source[copied..edit.span.start];
            text += &edit.text;
            copied = edit.span.end;
        }
        text + &source[copied..]
    }
}

impl Fix {
    /// `source` is the text that the diagnostic was made in.
    pub fn apply(&self, source: &str) -> String {
        Edit::apply_all(source, &self.edits)
    }

    /// Puts `text` in the place of `span`. It is a guess until it is called [`Fix::safe`].
    pub fn write(span: &Span, text: impl Into<String>) -> Fix {
        let (span, text) = (span.clone(), text.into());
        Fix {
            title: format!("Write `{}`", crate::prose::excerpt(&text)),
            is_safe: false,
            edits: vec![Edit { span, text }],
        }
    }

    pub fn wrap(span: &Span, before: &str, after: &str, title: impl Into<String>) -> Fix {
        let insert = |at: usize, text: &str| Edit {
            span: at..at,
            text: text.into(),
        };
        Fix {
            title: title.into(),
            is_safe: false,
            edits: vec![insert(span.start, before), insert(span.end, after)],
        }
    }

    pub fn titled(self, title: impl Into<String>) -> Fix {
        let title = title.into();
        Fix { title, ..self }
    }

    pub fn safe(self) -> Fix {
        self.safe_if(true)
    }

    pub fn safe_if(self, is_safe: bool) -> Fix {
        Fix { is_safe, ..self }
    }
}
