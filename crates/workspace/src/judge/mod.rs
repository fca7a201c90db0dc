//! A check as what-if and compare see it, whatever its language.

mod budget;
pub(crate) mod literals;
mod script;

use std::collections::BTreeSet;

use healthpad_manifest::Path;
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub(crate) use budget::{Budget, weight};
pub use script::ScriptJudge;

pub trait Judge {
    fn judge(&self, resource: &Value) -> Judgement;

    fn literals(&self) -> &Literals;
}

#[derive(Clone, Debug)]
pub struct Judgement {
    pub answer: Answer,
    /// In the order of first reading, parents before their children.
    pub reads: Vec<Read>,
    /// Whether the run was too long to follow, so that `reads` may lack some.
    pub is_partial: bool,
    /// What the run cost, where [`FULL_RUN`] is a run that is stopped for taking too long.
    pub effort: u64,
}

/// The effort of about one second.
pub(crate) const FULL_RUN: u64 = healthpad_lua::FUEL;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Answer {
    pub stance: Stance,
    /// In the system's own words, such as `Healthy`.
    pub status: String,
    pub message: String,
    /// The line that set the status, or that failed.
    pub line: Option<u32>,
    /// Our own explanation of a crash or an invalid result.
    pub note: Option<String>,
}

/// What an answer means for whoever waits for the resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Stance {
    Ready,
    Waiting,
    Failed,
    /// A valid answer that is none of those, such as `Suspended`.
    Other,
    /// The check ended, but with nothing that its system can use.
    Invalid,
    Crash,
}

impl Stance {
    pub fn is_fault(self) -> bool {
        matches!(self, Stance::Invalid | Stance::Crash)
    }
}

/// A field that the check looked for, whether or not it is there.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Read {
    pub path: Path,
    /// Whether the check looped over this list or map.
    pub is_walked: bool,
}

/// The constants in a check's text. They tell which other values its fields can take.
#[derive(Clone, Debug, Default)]
pub struct Literals {
    /// A field's name, and a value that it is compared with.
    pub comparisons: Vec<(String, Value)>,
    pub strings: BTreeSet<String>,
}

impl Literals {
    pub(crate) fn compared_with<'a>(&'a self, field: &'a str) -> impl Iterator<Item = &'a Value> {
        let matching = self
            .comparisons
            .iter()
            .filter(move |(name, _)| name == field);
        matching.map(|(_, value)| value)
    }
}
