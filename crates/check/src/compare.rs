//! The inputs, given or derived, on which two checks disagree.

use std::collections::{HashMap, HashSet};

use healthpad_manifest::Identity;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::budget::Budget;
use crate::probe::{Conclusion, Literals, Probe, Stance};
use crate::what_if::{State, describe, explore, file_name};
use crate::{Check, Input, SystemInfo};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Comparison {
    /// Changes of status before changes of the message alone; within each, given inputs first.
    pub differences: Vec<Difference>,
    /// How many inputs were judged by both checks, given and derived.
    pub states: usize,
    /// Whether a limit ended the search early. The given inputs are always compared.
    pub is_cut: bool,
    /// How many files or resources could not be read, and so were not compared.
    pub left_out: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Difference {
    /// The file of the given input.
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
            None => self.input.clone(),
        }
    }

    /// Resources that are judged together are one input as given, whichever of them is varied.
    fn covers(&self, input: &Input) -> bool {
        !input.others.is_empty() && self.input == input.file
    }
}

pub fn compare(before: Side, after: Side, inputs: &[Input], now: i64) -> Comparison {
    let mut found = Differences::default();
    let mut judge_both = |input: &Input, resource: &Value, state: Option<&State>| {
        let [old, new] = [before, after].map(|side| input.probe(side.check, resource, now));
        let conclusions = [&old.conclusion, &new.conclusion];
        if let Some(is_message_only) = differ([before.system, after.system], conclusions) {
            found.add(input, state, conclusions, is_message_only);
        }
        together(old, new)
    };
    // Every given input comes first, so that a cut loses only derived ones.
    let given: Vec<_> = inputs
        .iter()
        .map(|input| judge_both(input, &input.resource, None))
        .collect();

    let mut comparison = Comparison::default();
    let mut budget = Budget::default();
    for (index, (input, given)) in inputs.iter().zip(given).enumerate() {
        budget = budget.share_among(inputs.len() - index);
        let literals =
            all_literals([before, after].map(|side| side.check.literals(&input.resource)));
        let runs_before = budget.runs;
        let mut judge = |state: &State| match state.changes {
            [] => given.clone(),
            _ => judge_both(input, state.resource, Some(state)),
        };
        explore(
            &input.resource,
            input.schema.as_ref(),
            &literals,
            &mut budget,
            &mut judge,
        );
        comparison.states += (budget.runs - runs_before).max(1);
        comparison.is_cut |= budget.is_cut;
    }
    comparison.differences = found.list;
    comparison
        .differences
        .sort_by_key(|difference| difference.is_message_only);
    comparison
}

/// A status and the line behind it.
type Way = (String, Stance, Option<u32>);

#[derive(Default)]
struct Differences {
    list: Vec<Difference>,
    by_way: HashMap<(Way, Way), usize>,
}

impl Differences {
    fn add(
        &mut self,
        input: &Input,
        state: Option<&State>,
        [before, after]: [&Conclusion; 2],
        is_message_only: bool,
    ) {
        let way = |conclusion: &Conclusion| {
            (
                conclusion.status.clone(),
                conclusion.stance,
                conclusion.line,
            )
        };
        let first = *self
            .by_way
            .entry((way(before), way(after)))
            .or_insert(self.list.len());
        let known = self.list.get_mut(first);
        if let Some(known) = known.filter(|known| state.is_some() || known.covers(input)) {
            known.similar += usize::from(state.is_some());
            return;
        }
        self.list.push(Difference {
            input: input.file.clone(),
            item: input.item.map(|item| (item, Identity::of(&input.resource))),
            derived: state.map(|state| Derived {
                change: describe(state.changes),
                resource: input.yaml_with(state.resource),
                name: file_name(state.changes),
            }),
            before: before.clone(),
            after: after.clone(),
            is_message_only,
            similar: 0,
        });
    }
}

/// None if the two say the same. Otherwise, whether it is only in the message that they differ.
fn differ([old, new]: [&SystemInfo; 2], [before, after]: [&Conclusion; 2]) -> Option<bool> {
    // Two systems share no words, and so no messages.
    if old != new {
        let (was, is) = (before.meaning(), after.meaning());
        let agree = before.stance == after.stance || old.agrees(was, is) || new.agrees(is, was);
        return (!agree).then_some(false);
    }
    let same_status = before.status == after.status && before.stance == after.stance;
    // An error's text holds its line number, which any edit above it moves.
    let same_message = before.message == after.message || before.stance == Stance::Crash;
    (!(same_status && same_message)).then_some(same_status)
}

/// As if one check had made both runs, so that the search follows what either reads and does.
fn together(before: Probe, mut after: Probe) -> Probe {
    let known: HashSet<_> = after.reads.iter().cloned().collect();
    after.reads.extend(
        before
            .reads
            .into_iter()
            .filter(|read| !known.contains(read)),
    );
    after.conclusion.status += &format!(
        " after {} at {:?}",
        before.conclusion.status, before.conclusion.line
    );
    after.is_partial |= before.is_partial;
    after.effort += before.effort;
    after
}

fn all_literals([mut before, mut after]: [Literals; 2]) -> Literals {
    let known = &mut after.comparisons;
    before.comparisons.retain(|pair| !known.contains(pair));
    known.extend(before.comparisons);
    after
}
