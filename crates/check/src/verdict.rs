//! The two ways in which a health check ends.

use healthpad_manifest::Span;
use serde::{Deserialize, Serialize};

use crate::Status;

/// The health that a system would show.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Verdict {
    pub status: Status,
    /// The status in the system's own words, if it has others: `Not ready`, `Available=True`.
    pub own_word: Option<String>,
    /// What an earlier release said in its place, with no message. Stored suites may expect that.
    pub former_word: Option<String>,
    pub message: String,
    pub source: Source,
    /// Our own explanation, when the verdict is not simply what the script returned.
    pub note: Option<String>,
}

/// Where a verdict came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Source {
    Script,
    /// The resource is being deleted, so no script ran.
    PendingDeletion,
    /// Rules that are part of the system.
    BuiltIn,
    /// The system refuses the check itself, and the message is its reason.
    Rejection,
}

impl Verdict {
    pub fn new(status: Status, message: impl Into<String>, source: Source) -> Verdict {
        Verdict {
            status,
            own_word: None,
            former_word: None,
            message: message.into(),
            source,
            note: None,
        }
    }

    /// The status as its system writes it.
    pub fn word(&self) -> &str {
        self.own_word.as_deref().unwrap_or(self.status.as_str())
    }
}

/// A script that failed. Argo CD shows [`Status::Unknown`], with `text` as the message.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ScriptError {
    pub text: String,
    /// Counts from 1.
    pub line: Option<u32>,
    /// Bytes of the script.
    pub span: Option<Span>,
    /// Our own advice, when we recognise the cause.
    pub hint: Option<String>,
    /// Whether the script fails only because the libraries are closed.
    pub needs_open_libs: bool,
    pub is_timeout: bool,
}
