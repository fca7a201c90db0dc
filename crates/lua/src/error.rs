//! Why a script gave no result.

use healthpad_manifest::Span;

use crate::syntax::SyntaxError;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{text}")]
pub struct Error {
    pub kind: ErrorKind,
    /// Argo CD's exact text, except for syntax errors and healthpad's own limits.
    pub text: String,
    /// What follows that text, from a line end on. Mostly empty: see [`Dialect`](crate::Dialect).
    pub traceback: String,
    pub line: Option<u32>,
    pub span: Option<Span>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    Syntax,
    Runtime,
    Timeout,
    /// The returned table cannot become JSON.
    Encoding,
    /// One of healthpad's own limits, which Argo CD does not have.
    Limit,
}

impl Error {
    pub(crate) fn without_place(kind: ErrorKind, text: String) -> Error {
        Error {
            kind,
            text,
            traceback: String::new(),
            line: None,
            span: None,
        }
    }

    pub(crate) fn in_chunk(chunk: &str, error: SyntaxError) -> Error {
        Error {
            kind: match error.is_limit {
                true => ErrorKind::Limit,
                false => ErrorKind::Syntax,
            },
            text: format!("{chunk}:{}: {}", error.line, error.message),
            traceback: String::new(),
            line: Some(error.line),
            span: Some(error.span),
        }
    }
}
