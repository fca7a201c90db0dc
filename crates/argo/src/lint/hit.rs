//! What a rule reports.

use healthpad_manifest::{Diagnostic, Fix, Lines, Severity, Span};

/// What a rule has to say of one place.
pub(super) struct Hit {
    pub span: Span,
    pub message: String,
    pub fixes: Vec<Fix>,
}

impl Hit {
    pub fn at(span: &Span, message: impl Into<String>) -> Hit {
        Hit {
            span: span.clone(),
            message: message.into(),
            fixes: Vec::new(),
        }
    }

    pub fn with(mut self, fix: impl Into<Option<Fix>>) -> Hit {
        self.fixes.extend(fix.into());
        self
    }

    /// Asks whether `text` was meant, and offers to write it at `span`.
    pub fn suggest(mut self, span: &Span, text: Option<impl Into<String>>) -> Hit {
        let Some(text) = text.map(Into::into) else {
            return self;
        };
        self.message += &format!(" Did you mean `{text}`?");
        self.with(Fix::write(span, text))
    }

    pub fn into_finding(self, rule: &str, severity: Severity, lines: &Lines) -> Diagnostic {
        Diagnostic {
            rule: rule.into(),
            severity,
            location: Some(lines.locate(self.span)),
            fixes: self.fixes,
            ..Diagnostic::new(self.message)
        }
    }
}
