//! An error within one document, before its line is known.

use crate::Span;

#[derive(Debug)]
pub(crate) struct Fault {
    pub message: String,
    pub span: Span,
    pub kind: FaultKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FaultKind {
    /// Perhaps only the symptom of a mistake that `diagnose` can name.
    Syntax,
    Content,
    Template,
    /// Ends the reading of the whole text.
    Limit,
}

impl FaultKind {
    pub fn at(self, span: Span, message: impl Into<String>) -> Fault {
        Fault {
            message: message.into(),
            span,
            kind: self,
        }
    }
}
