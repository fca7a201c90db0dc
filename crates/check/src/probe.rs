//! A run as a search sees it, whatever the check's language.

use std::collections::HashSet;

use healthpad_manifest::Path;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::notes::{Notes, Words};
use crate::{Outcome, Report, Source, Status};

const NO_VERDICT: &str = "No verdict";

#[derive(Clone, Debug)]
pub struct Probe {
    pub conclusion: Conclusion,
    /// In the order of first reading, parents before their children.
    pub reads: Vec<Read>,
    pub notes: Notes,
    /// Whether a case could expect it. An error within a verdict is a result too.
    pub has_result: bool,
    /// Whether the run was too long to follow, so that `reads` may lack some.
    pub is_partial: bool,
    /// Whether a test of all the items of a list held because there are none.
    pub is_vacuous: bool,
    /// What the run cost, where [`FULL_RUN`](crate::FULL_RUN) is a run that is stopped for taking too long.
    pub effort: u64,
}

impl Probe {
    pub fn without_reads(conclusion: Conclusion) -> Probe {
        Probe {
            has_result: !conclusion.stance.is_fault(),
            conclusion,
            reads: Vec::new(),
            notes: Notes::default(),
            is_partial: false,
            is_vacuous: false,
            effort: 0,
        }
    }

    /// From the report of fixed rules, which look for these words.
    pub fn of(report: &Report, resource: &Value, words: Words) -> Probe {
        let outcome = &report.outcome;
        let stance = match outcome {
            Outcome::Verdict(verdict) if verdict.source == Source::Rejection => Stance::Invalid,
            Outcome::Verdict(verdict) => Stance::of(verdict.status),
            Outcome::ScriptError(_) => Stance::Crash,
            Outcome::NoCheck(_) | Outcome::Refused(_) => Stance::Other,
        };
        let explanation = report.explanation.as_ref();
        let paths = explanation.iter().flat_map(|why| &why.reads);
        let reads = Read::with_parents(paths.map(|read| &read.path), resource);
        let notes = explanation.map(|why| Notes::of_rules(why, &reads, resource, words));
        Probe {
            conclusion: Conclusion {
                stance,
                status: outcome.word().unwrap_or(NO_VERDICT).into(),
                message: outcome.message().into(),
                file: None,
                line: None,
                note: None,
            },
            reads,
            notes: notes.unwrap_or_default(),
            has_result: outcome.verdict().is_some() && !stance.is_fault(),
            is_vacuous: false,
            is_partial: explanation.map_or(!matches!(outcome, Outcome::NoCheck(_)), |why| why.cut),
            effort: report.effort,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Conclusion {
    pub stance: Stance,
    /// In the system's own words, such as `Healthy`.
    pub status: String,
    pub message: String,
    /// The file that `line` is in, where a lookup found the check.
    pub file: Option<String>,
    /// The line that set the status, or that failed.
    pub line: Option<u32>,
    /// Our own explanation of a crash or an invalid result.
    pub note: Option<String>,
}

impl Conclusion {
    /// Whether a check ran, and gave a status.
    pub fn is_verdict(&self) -> bool {
        !self.stance.is_fault() && self.status != NO_VERDICT
    }

    /// What the status means, in the terms that all systems share.
    pub fn meaning(&self) -> Status {
        Status::named(&self.status).unwrap_or(match self.stance {
            Stance::Ready => Status::Healthy,
            Stance::Waiting => Status::Progressing,
            Stance::Failed => Status::Degraded,
            _ => Status::Empty,
        })
    }
}

/// What a conclusion means for whoever waits for the resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Stance {
    Ready,
    Waiting,
    Failed,
    /// A valid status that is none of those, such as `Suspended`.
    Other,
    /// The check ended, but with nothing that its system can use.
    Invalid,
    Crash,
}

impl Stance {
    pub fn of(status: Status) -> Stance {
        match status {
            Status::Healthy => Stance::Ready,
            Status::Progressing => Stance::Waiting,
            Status::Degraded => Stance::Failed,
            _ => Stance::Other,
        }
    }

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

impl Read {
    /// Each path once, after those above it. Every list counts as walked.
    pub fn with_parents<'a>(paths: impl Iterator<Item = &'a Path>, resource: &Value) -> Vec<Read> {
        let steps = paths.flat_map(|path| (1..=path.0.len()).map(|length| &path.0[..length]));
        let mut seen = HashSet::new();
        let paths = steps
            .filter(|steps| seen.insert(*steps))
            .map(|steps| Path(steps.to_vec()));
        let read = |path: Path| Read {
            is_walked: path.find(resource).is_some_and(Value::is_array),
            path,
        };
        paths.map(read).collect()
    }
}
