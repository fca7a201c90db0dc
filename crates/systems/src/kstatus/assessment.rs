//! A decision together with what was read on the way, and both in the core's terms.

use std::collections::HashSet;

use healthpad_check::explanation::{Explanation, MAX_READS, Read};
use healthpad_check::{Source, Verdict};
use healthpad_manifest::{Path, Resource};
use serde_json::Value;

use super::decision::{Decision, OrDecided, Status};
use super::field::{Field, Reading};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Assessment {
    pub status: Status,
    pub message: String,
    /// One sentence, with code in backticks.
    pub why: String,
    /// Each field once, present or not. The first `deciding` of them decided.
    pub reads: Vec<Path>,
    pub deciding: usize,
    /// On the fields that were passed over for their type.
    pub remarks: Vec<String>,
    pub read_clock: bool,
}

impl Assessment {
    pub(super) fn by(
        object: &Value,
        now: i64,
        rule: impl FnOnce(&Field) -> OrDecided<Decision>,
    ) -> Assessment {
        let reading = Reading::at(now);
        let (Ok(decision) | Err(decision)) = rule(&Field::top(object, &reading));
        let notes = reading.into_notes();
        let (mut reads, mut seen) = (Vec::new(), HashSet::new());
        let mut add = |paths: Vec<Path>| {
            reads.extend(paths.into_iter().filter(|path| seen.insert(path.clone())));
            reads.len()
        };
        let deciding = add(decision.fields);
        add(notes.paths);
        Assessment {
            status: decision.status,
            message: decision.message,
            why: decision.why,
            reads,
            deciding,
            remarks: notes.remarks,
            read_clock: notes.read_clock,
        }
    }

    pub fn verdict(&self) -> Verdict {
        Verdict {
            own_word: Some(self.status.word().into()),
            ..Verdict::new(self.status.meaning(), &self.message, Source::BuiltIn)
        }
    }

    /// `object` is the one that was assessed.
    pub fn explanation(&self, object: Resource) -> Explanation {
        let read = |path: &Path| Read {
            walked: matches!(
                path.find(object.value),
                Some(Value::Array(_) | Value::Object(_))
            ),
            ..Read::new(path.clone(), Vec::new(), object)
        };
        let consequence = match self.status {
            Status::Current => "Whatever waits for it would go on.",
            Status::Failed => "Whatever waits for it may give up at once.",
            _ => "Whatever waits for it would keep waiting.",
        };
        Explanation {
            sentence: self.why.clone(),
            consequence: consequence.into(),
            remarks: self.remarks.clone(),
            reads: self.reads.iter().take(MAX_READS).map(read).collect(),
            deciding: self.deciding.min(MAX_READS),
            cut: self.reads.len() > MAX_READS,
            ..Explanation::default()
        }
    }

    /// As [`Report::effort`](healthpad_check::Report::effort).
    pub fn effort(&self) -> u64 {
        const PER_READ: u64 = 1_000;
        self.reads.len() as u64 * PER_READ
    }
}
