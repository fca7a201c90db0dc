//! An answer, ready to show on the page or in a terminal.

use healthpad_check::table::{Health, cell};
use healthpad_manifest::Identity;
use healthpad_manifest::prose::some_of;
use serde::{Deserialize, Serialize};

/// Of the resources of one kind of trouble.
const MOST_LINES: usize = 30;
/// In a sentence.
pub(super) const MOST_NAMED: usize = 3;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Brief {
    /// The position of the Application that it is about.
    pub item: Option<usize>,
    pub title: String,
    /// The answer in a sentence.
    pub headline: String,
    pub lines: Vec<Line>,
    /// Whether the example's check for Applications would help.
    pub offers_example: bool,
}

/// A resource, or a remark. Any part may be empty.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Line {
    pub health: Option<Health>,
    pub subject: String,
    /// Our own words, with code in backticks.
    pub text: String,
    /// Argo CD's words, or a check's.
    pub message: String,
    /// For a POSIX shell.
    pub command: String,
}

impl Line {
    pub(super) fn saying(text: impl Into<String>) -> Line {
        Line {
            text: text.into(),
            ..Line::default()
        }
    }

    pub(super) fn with_command(self, command: Option<String>) -> Line {
        let command = command.unwrap_or_default();
        Line { command, ..self }
    }
}

/// The first few, and how many were left out.
pub(super) fn capped(mut lines: impl Iterator<Item = Line>) -> Vec<Line> {
    let mut first: Vec<_> = lines.by_ref().take(MOST_LINES).collect();
    let more = lines.count();
    first.extend((more > 0).then(|| Line::saying(format!("And {more} more."))));
    first
}

/// Short, as in `Kafka events and Job migrate`.
pub(super) fn named<'a>(subjects: impl IntoIterator<Item = &'a Identity>) -> String {
    let name = |it: &Identity| cell(format!("{} {}", it.kind, it.name).trim());
    some_of(subjects.into_iter().map(name), MOST_NAMED)
}
