//! What a verdict means. These are Argo CD's statuses, to which every system maps its own.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Status {
    Healthy,
    Suspended,
    Progressing,
    Missing,
    Degraded,
    Unknown,
    /// What Argo CD records, without an error, when a script returns nothing that it can read.
    #[serde(rename = "")]
    Empty,
}

impl Status {
    /// The statuses that a script may return, from best to worst.
    pub const VALID: [Status; 6] = [
        Status::Healthy,
        Status::Suspended,
        Status::Progressing,
        Status::Missing,
        Status::Degraded,
        Status::Unknown,
    ];

    /// Of several conditions, the one with the first of these speaks for all.
    pub const MOST_TELLING: [Status; 4] = [
        Status::Degraded,
        Status::Unknown,
        Status::Progressing,
        Status::Healthy,
    ];

    /// The valid status of exactly this spelling.
    pub fn named(name: &str) -> Option<Status> {
        Status::VALID.into_iter().find(|s| s.as_str() == name)
    }

    /// What a Kubernetes condition means, going by its type.
    pub fn of_condition(name: &str, status: &str) -> Status {
        match (name, status) {
            ("Degraded" | "Failed", "True") => Status::Degraded,
            ("Degraded" | "Failed" | "Progressing", "False") => Status::Healthy,
            (_, "Unknown") => Status::Unknown,
            ("Progressing", _) | (_, "False") => Status::Progressing,
            _ => Status::Healthy,
        }
    }

    /// The same for several, written as `Available=True, Ready=False`.
    pub(crate) fn of_conditions(text: &str) -> Option<Status> {
        let has = |wanted: &Status| {
            let mut pairs = text.split(", ").filter_map(|pair| pair.split_once('='));
            pairs.any(|(name, status)| Status::of_condition(name, status) == *wanted)
        };
        Status::MOST_TELLING.into_iter().find(has)
    }

    /// The higher, the worse. An empty status counts as Healthy.
    pub fn severity(self) -> usize {
        Status::VALID
            .iter()
            .position(|&status| status == self)
            .unwrap_or(0)
    }

    /// The health of an application whose resources have these statuses.
    pub fn worst(statuses: impl IntoIterator<Item = Status>) -> Status {
        Status::VALID[statuses
            .into_iter()
            .map(Status::severity)
            .max()
            .unwrap_or(0)]
    }

    /// Argo CD's spelling, which for [`Status::Empty`] is the empty string.
    pub fn as_str(self) -> &'static str {
        match self {
            Status::Healthy => "Healthy",
            Status::Suspended => "Suspended",
            Status::Progressing => "Progressing",
            Status::Missing => "Missing",
            Status::Degraded => "Degraded",
            Status::Unknown => "Unknown",
            Status::Empty => "",
        }
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}
