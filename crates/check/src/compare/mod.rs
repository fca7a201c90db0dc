//! The inputs, given or derived, on which two checks disagree.

mod changed;
mod entries;
mod pair;

use std::collections::BTreeSet;

use healthpad_manifest::Identity;
use healthpad_manifest::prose::{counted, some_of};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::phrases::{code, one_of};
use crate::probe::{Conclusion, Stance};
use crate::search::Bounds;
use crate::what_if::CUT;
use crate::{Check, Input, SystemInfo};
pub use changed::Place;
pub use pair::Pair;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Comparison {
    /// Changes of status before changes of the message alone; within each, given inputs first.
    pub differences: Vec<Difference>,
    /// How many inputs were judged by both checks, given and derived.
    pub states: usize,
    /// Whether a limit ended the search early. The given inputs are always compared.
    pub is_cut: bool,
    /// Whether every state within the bounds was tried, and none of the doubts below remains.
    pub is_exhausted: bool,
    pub bounds: Bounds,
    /// The changed lines that never ran, or whose condition never turned.
    pub unreached: Vec<Place>,
    /// The changed lines with a pattern or with arithmetic, for which there are only samples.
    pub sampled: Vec<Place>,
    /// Whether a check goes by fixed rules, or by a number that cannot be traced to a field.
    pub is_rough: bool,
    /// The fields in which a null makes a check in CEL fail, while the other check has come to an end.
    pub failing_nulls: BTreeSet<String>,
    /// How many changed entries no input is for.
    pub untried: usize,
    /// Of the given inputs, how many got a verdict from either check.
    pub judged: usize,
    /// Of the given inputs, how many both checks fail on.
    pub failed: usize,
    /// How many files or resources could not be read, and so were not compared.
    pub left_out: usize,
    /// Sentences on the inputs that neither check is for, and the changed entries that no input is for.
    pub unmatched: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Difference {
    /// The file of the given input. Empty for one that the search made up.
    pub input: String,
    /// Its position there and its name, if it is one of several.
    pub item: Option<(usize, Identity)>,
    /// None for the input as given.
    pub derived: Option<Derived>,
    pub before: Conclusion,
    pub after: Conclusion,
    pub is_message_only: bool,
    /// How many more derived inputs differ in the same way.
    pub similar: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Derived {
    /// A clause that can follow "when".
    pub change: String,
    /// The changed resource as YAML.
    pub resource: String,
    /// A file name for that resource, without an ending.
    pub name: String,
}

/// One of the two checks.
#[derive(Clone, Copy)]
pub struct Side<'a> {
    pub system: &'static SystemInfo,
    pub check: &'a dyn Check,
}

impl Difference {
    /// The file, with the resource if it is one of several.
    pub fn name(&self) -> String {
        match &self.item {
            Some((_, subject)) => format!("{} ({subject})", self.input),
            None if self.input.is_empty() => "generated".into(),
            None => self.input.clone(),
        }
    }
}

impl Comparison {
    /// Whether finding no difference means that there is none within the bounds.
    pub fn is_conclusive(&self) -> bool {
        self.judged > 0 && self.failed + self.left_out == 0 && self.is_exhausted
    }

    /// How it ended, in a few sentences.
    pub fn summary(&self) -> String {
        let found = match self.differences.len() {
            0 if self.is_conclusive() => "No differences in".into(),
            0 => "Inconclusive after".into(),
            count => counted(count, "difference") + " in",
        };
        let inputs = counted(self.states, "input");
        format!("{found} {inputs}. {}", self.notes().join(" "))
    }

    /// The bounds if all within them was tried, and all that was not looked at.
    pub fn notes(&self) -> Vec<String> {
        let bounds = self.is_conclusive().then(|| self.bounds.sentence());
        bounds.into_iter().chain(self.gaps()).collect()
    }

    /// The start of a sentence on the `failing_nulls`, if there are any.
    pub fn where_null(&self) -> Option<String> {
        const MOST_FIELDS: usize = 3;
        let mut fields = Vec::from_iter(self.failing_nulls.iter().take(MOST_FIELDS).map(code));
        fields.extend((self.failing_nulls.len() > MOST_FIELDS).then(|| "another field".into()));
        (!fields.is_empty()).then(|| format!("Where {} is `null`", one_of(&fields)))
    }

    /// All that was not looked at, a sentence each.
    pub fn gaps(&self) -> Vec<String> {
        let failed = (self.failed > 0).then(|| {
            let inputs = counted(self.failed, "given input");
            format!("Neither check gives a verdict on {inputs}.")
        });
        let left_out = (self.left_out > 0).then(|| {
            let resources = counted(self.left_out, "resource");
            format!("That leaves out {resources}, unreadable or too large.")
        });
        let lines = |places: &[Place]| {
            let name = |place: &Place| match place.is_before {
                true => format!("old line {}", place.line),
                false => format!("line {}", place.line),
            };
            (!places.is_empty()).then(|| some_of(places.iter().map(name), entries::MOST_NAMED))
        };
        let gaps = [
            failed,
            (self.judged + self.failed == 0 && self.states > 0)
                .then(|| "Neither check gives a verdict on any input.".into()),
            self.is_cut.then(|| CUT.into()),
            lines(&self.unreached).map(|it| format!("Changed, but never reached: {it}.")),
            lines(&self.sampled)
                .map(|it| format!("Patterns and arithmetic were only sampled, on {it}.")),
            self.is_rough.then(|| ROUGH.into()),
            self.where_null().map(|start| {
                format!("{start}, the CEL fails and its system keeps waiting. That is not counted as a difference.")
            }),
            left_out,
        ];
        let gaps = gaps.into_iter().flatten();
        gaps.chain(self.unmatched.iter().cloned()).collect()
    }
}

const ROUGH: &str = "A check goes by built-in rules, or by a number that it works out, which the search cannot steer.";

pub fn compare(before: Side, after: Side, inputs: &[Input], now: i64) -> Comparison {
    let agree = |_: &Value, ends: [&Conclusion; 2]| agree([before.system, after.system], ends);
    let pair = Pair {
        sides: [before, after],
        now,
        agree: &agree,
        progress: &|_, _| (),
    };
    pair.compare(inputs)
}

/// Whether two checks, of these systems, say the same.
pub fn agree([old, new]: [&SystemInfo; 2], [before, after]: [&Conclusion; 2]) -> bool {
    // Two systems share no words, and so no messages.
    if old != new {
        let (was, is) = (before.meaning(), after.meaning());
        let is_alike = before.stance == after.stance && before.is_verdict() == after.is_verdict();
        return is_alike || old.agrees(was, is) || new.agrees(is, was);
    }
    let same_status = before.status == after.status && before.stance == after.stance;
    // An error's text holds its line number, which any edit above it moves.
    same_status && (before.message == after.message || before.stance == Stance::Crash)
}
