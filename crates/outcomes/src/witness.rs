//! Runs a check, to hold a table against it and to give each outcome its example.

use std::cell::Cell;

use healthpad_check::phrases::in_words;
use healthpad_check::probe::{Conclusion, Probe, Stance};
use healthpad_check::search::{Example, shrink};
use healthpad_check::vocabulary::last_key;
use healthpad_check::{Check, FULL_RUN, Input, Status, weight};
use healthpad_manifest::prose::shortened;
use serde_json::Value;

use crate::{Row, Ruling, Table};

/// After this much, examples are shrunk no further.
const MOST_EFFORT: u64 = FULL_RUN;
/// Of the ways to one outcome that are put into words.
const MOST_REASONS: usize = 4;

pub struct Witness<'a> {
    pub check: &'a dyn Check,
    pub input: &'a Input,
    pub now: i64,
    /// Of its own runs.
    pub effort: Cell<u64>,
}

/// How a run of the script stands to its table.
pub enum Fit {
    Row(usize),
    /// The table says nothing of it: the script failed, or did not run.
    Outside,
    Contradiction,
}

impl Witness<'_> {
    pub fn conclusion(&self, resource: &Value) -> Conclusion {
        self.probe(resource).conclusion
    }

    fn probe(&self, resource: &Value) -> Probe {
        let probe = self.input.probe(self.check, resource, self.now);
        self.effort
            .update(|spent| spent + probe.effort + weight(resource));
        probe
    }

    fn has_effort_left(&self) -> bool {
        self.effort.get() < MOST_EFFORT
    }

    pub fn fit(&self, table: &Table, resource: &Value, conclusion: &Conclusion) -> Fit {
        if conclusion.stance == Stance::Crash || self.check.entry_for(resource).is_err() {
            return Fit::Outside;
        }
        let is_invalid = conclusion.stance == Stance::Invalid;
        let agrees = |row: &Row| {
            row.ending.status.as_str() == conclusion.status && row.ending.is_invalid == is_invalid
        };
        match table.row_of(resource) {
            Some(at) if agrees(&table.rows[at]) => Fit::Row(at),
            // A table does not follow the message, which may be what Argo CD cannot read.
            Some(_) if !is_invalid => Fit::Contradiction,
            _ => Fit::Outside,
        }
    }

    pub fn of_row(&self, table: &Table, at: usize, example: Option<Value>) -> Ruling {
        let Row {
            when,
            tests,
            ending,
            lines,
            ..
        } = table.rows[at].clone();
        let example = example.map(|resource| {
            shrink(&resource, &mut |smaller| {
                self.has_effort_left()
                    && table.row_of(smaller) == Some(at)
                    && matches!(
                        self.fit(table, smaller, &self.conclusion(smaller)),
                        Fit::Row(_)
                    )
            })
        });
        let own = example
            .as_ref()
            .and_then(|resource| self.conclusion(resource).line);
        let others = lines.into_iter().filter(|&line| Some(line) != own);
        Ruling {
            when,
            status: ending.status,
            word: ending.status.to_string(),
            fault: if ending.is_invalid {
                "The script returns no valid status."
            } else {
                ""
            }
            .into(),
            lines: own.into_iter().chain(others).collect(),
            example: example.map(|resource| self.input.yaml_with(&resource)),
            is_shown: false,
            tests: Some(tests),
        }
    }

    /// From the `examples` with one status and line, the smallest first.
    pub fn of_examples(&self, examples: &[&Example]) -> Ruling {
        let Example {
            resource,
            conclusion,
            ..
        } = examples[0];
        let is_fault = conclusion.stance.is_fault();
        let is_alike = &mut |it: &Value| {
            self.has_effort_left() && way(&self.conclusion(it)) == way(conclusion)
        };
        // A crash stays as it was found, since less of a resource may crash for another reason.
        let resource = if is_fault {
            resource.clone()
        } else {
            shrink(resource, is_alike)
        };
        let mut reasons = vec![self.reason(&resource)];
        for other in examples[1..].iter().filter(|_| !is_fault) {
            if reasons.len() < MOST_REASONS && self.has_effort_left() {
                let reason = self.reason(&shrink(&other.resource, is_alike));
                reasons.extend((!reasons.contains(&reason)).then_some(reason));
            }
        }
        let first_line = conclusion.message.lines().next();
        let fault = match conclusion.stance {
            Stance::Crash => first_line,
            Stance::Invalid => conclusion.note.as_deref().or(first_line),
            _ => None,
        };
        Ruling {
            when: format!("for example, {}", reasons.join("; or ")),
            status: if is_fault {
                Status::Unknown
            } else {
                conclusion.meaning()
            },
            word: conclusion.status.clone(),
            fault: shortened(fault.unwrap_or_default(), 300),
            lines: Vec::from_iter(conclusion.line),
            example: Some(self.input.yaml_with(&resource)),
            is_shown: false,
            tests: None,
        }
    }

    /// What a smallest resource has, and what it lacks where that is the point.
    fn reason(&self, resource: &Value) -> String {
        let Probe {
            reads, conclusion, ..
        } = self.probe(resource);
        let missing = || {
            reads
                .iter()
                .map(|read| &read.path)
                .filter(|path| path.find(resource).is_none())
        };
        let lacks = match reads.last() {
            // CEL goes on after an error, and names the key. A script fails on what it read last.
            Some(last) if conclusion.stance.is_fault() => missing()
                .find(|path| {
                    conclusion
                        .message
                        .ends_with(&format!(": {}", last_key(path)))
                })
                .or_else(|| missing().find(|above| last.path.0.starts_with(&above.0))),
            _ => missing().find(|path| path.to_string() == "status"),
        };
        in_words(resource, lacks)
    }
}

/// What tells one outcome from another, where there is no table.
pub fn way(conclusion: &Conclusion) -> (&str, Stance, Option<u32>) {
    (&conclusion.status, conclusion.stance, conclusion.line)
}
