//! Walks from a resource through the states that a check can tell apart.

use std::collections::{BTreeSet, HashMap, HashSet, VecDeque};

use healthpad_manifest::{Path, Step};
use serde_json::Value;

use super::change::{Change, Likelihood, Topic};
use super::{absence, generation, order, values};
use crate::budget::{Budget, weight};
use crate::probe::{Literals, Probe, Read};
use crate::schema::Schema;

/// Of the fields that differ only in their list indexes, so many are changed.
pub const MAX_ITEMS: usize = 12;
/// Of all the fields that one run read, so many are changed.
const MAX_FIELDS: usize = 500;
/// A state further from the given one is too much of our own invention.
const MAX_OTHER_VALUES: usize = 2;

/// A state to judge.
pub struct State<'a> {
    pub resource: &'a Value,
    /// From the given resource to this one.
    pub changes: &'a [Change],
    /// How the state before the last change was judged.
    pub previous: Option<&'a Probe>,
}

impl State<'_> {
    pub fn likelihood(&self) -> Likelihood {
        let each = self.changes.iter().map(|change| change.likelihood);
        each.max().unwrap_or(Likelihood::Given)
    }
}

/// What the next changes are derived from.
pub struct Origin<'a> {
    pub resource: &'a Value,
    pub reads: Vec<&'a Read>,
    pub schema: Option<&'a Schema>,
    pub literals: &'a Literals,
}

impl<'a> Origin<'a> {
    /// The fields that were read and are there.
    pub fn found(&self) -> impl Iterator<Item = (&'a Read, &'a Value)> {
        let with_value = |&read: &&'a Read| Some((read, read.path.find(self.resource)?));
        let found = self.reads.iter().filter_map(with_value);
        found.filter(|(_, value)| !value.is_null())
    }
}

/// Calls `judge` on the given resource, then on derived states, those with fewer changes first.
///
/// Only fields that were read are changed. The walk goes on from another value only if that led
/// the check somewhere new, and then varies only the fields that it had not read before.
pub fn explore(
    given: &Value,
    schema: Option<&Schema>,
    literals: &Literals,
    budget: &mut Budget,
    judge: &mut dyn FnMut(&State) -> Probe,
) {
    if !budget.allows_run() {
        return;
    }
    let copy_effort = weight(given);
    let first = judge(&State {
        resource: given,
        changes: &[],
        previous: None,
    });
    budget.spend(first.effort + copy_effort);

    let mut routes = HashSet::from([route(&first)]);
    let mut queue = VecDeque::from([(Vec::new(), first, BTreeSet::new())]);
    while let Some((mut changes, probe, mut varied)) = queue.pop_front() {
        let resource = changed(given, &changes);
        let mut reads = sample(&probe.reads);
        budget.is_cut |= probe.is_partial || reads.len() > MAX_FIELDS;
        reads.truncate(MAX_FIELDS);
        let origin = Origin {
            resource: &resource,
            reads,
            schema,
            literals,
        };
        let mut next = absence::changes(&origin);
        next.extend(generation::changes(&origin));
        next.extend(order::changes(&origin));
        if changes.len() < MAX_OTHER_VALUES {
            let is_new = |change: &Change| !varied.contains(&pattern(&change.path));
            next.extend(values::changes(&origin).into_iter().filter(is_new));
        }
        next.retain(|change| changes.iter().all(|earlier| !undoes(change, earlier)));
        next.sort_by_key(|change| change.likelihood);
        varied.extend(origin.reads.iter().map(|read| pattern(&read.path)));

        for change in next {
            if !budget.allows_run() {
                return;
            }
            let leads_on = change.topic == Topic::OtherValue;
            let derived = changed(&resource, std::slice::from_ref(&change));
            changes.push(change);
            let result = judge(&State {
                resource: &derived,
                changes: &changes,
                previous: Some(&probe),
            });
            budget.spend(result.effort + copy_effort);
            if leads_on && routes.insert(route(&result)) {
                queue.push_back((changes.clone(), result, varied.clone()));
            }
            changes.pop();
        }
    }
}

fn changed(resource: &Value, changes: &[Change]) -> Value {
    let mut resource = resource.clone();
    changes
        .iter()
        .for_each(|change| change.apply(&mut resource));
    resource
}

fn undoes(change: &Change, earlier: &Change) -> bool {
    change.topic != Topic::Reordered && earlier.path.0.starts_with(&change.path.0)
}

/// Two runs with the same route took much the same way through the check.
fn route(probe: &Probe) -> (String, Option<u32>, BTreeSet<Path>) {
    let patterns = probe.reads.iter().map(|read| pattern(&read.path));
    let conclusion = &probe.conclusion;
    (
        conclusion.status.clone(),
        conclusion.line,
        patterns.collect(),
    )
}

fn sample(reads: &[Read]) -> Vec<&Read> {
    let mut counts = HashMap::new();
    let is_among_first = |read: &&Read| {
        let count = counts.entry(pattern(&read.path)).or_insert(0);
        *count += 1;
        *count <= MAX_ITEMS && !read.path.0.is_empty()
    };
    reads.iter().filter(is_among_first).collect()
}

/// A path with every index at 0.
pub fn pattern(path: &Path) -> Path {
    let first = |step: &Step| match step {
        Step::Index(_) => Step::Index(0),
        key => key.clone(),
    };
    Path(path.0.iter().map(first).collect())
}
