//! What-if's way through the search: only the steps that a controller or a user would take.

use std::collections::{BTreeSet, HashSet};
use std::rc::Rc;

use healthpad_manifest::Path;
use serde_json::Value;

use super::change::{Change, Likelihood, Topic};
use super::{absence, generation, order, values};
use crate::Input;
use crate::probe::{Probe, Read};
use crate::search::fields::{Fields, pattern};
use crate::search::walk::Walk;
use crate::search::{Search, State};

/// A state further from the given one is too much of our own invention.
const MOST_OTHER_VALUES: usize = 2;

/// A state to judge.
pub struct Variant<'a> {
    pub resource: &'a Value,
    /// From the given resource to this one.
    pub changes: &'a [Change],
    /// How the state before the last change was judged.
    pub previous: Option<&'a Probe>,
}

impl Variant<'_> {
    pub fn likelihood(&self) -> Likelihood {
        let each = self.changes.iter().map(|change| change.likelihood);
        each.max().unwrap_or(Likelihood::Given)
    }
}

/// What the next changes are derived from.
pub struct Origin<'a> {
    pub resource: &'a Value,
    pub reads: Vec<&'a Read>,
    pub fields: &'a Fields<'a>,
}

impl<'a> Origin<'a> {
    /// The fields that were read and are there.
    pub fn found(&self) -> impl Iterator<Item = (&'a Read, &'a Value)> {
        let with_value = |&read: &&'a Read| Some((read, read.path.find(self.resource)?));
        let found = self.reads.iter().filter_map(with_value);
        found.filter(|(_, value)| !value.is_null())
    }
}

/// A state that the walk goes on from.
struct Fork<'a> {
    state: Rc<State<'a>>,
    changes: Vec<Change>,
    /// The fields that were read here or on the way.
    read: BTreeSet<Path>,
    next: Vec<Change>,
}

/// Shows `judge` the given state and then derived ones, those with fewer changes first. It answers
/// with any effort of its own.
///
/// The walk goes on from another value only if that led the check somewhere new, and then varies
/// only the fields that it had not read before.
pub fn visit<'a>(
    search: &mut Search<'a>,
    input: &'a Input,
    judge: &mut dyn FnMut(&Variant, &Probe) -> u64,
) -> Option<()> {
    let (mut walk, mut routes) = (Walk::with_repeats(), HashSet::new());
    let mut state = Rc::new(search.run(input, input.resource.clone())?);
    let (mut forks, mut from) = (Vec::<Fork>::new(), None::<(usize, usize)>);
    loop {
        let last = from.map(|(fork, at)| (&forks[fork], &forks[fork].next[at]));
        let changes = last.map(|(fork, last)| fork.changes.iter().chain([last]));
        let changes: Vec<_> = changes.into_iter().flatten().cloned().collect();
        let variant = Variant {
            resource: &state.resource,
            changes: &changes,
            previous: last.map(|(fork, _)| &fork.state.probes[0]),
        };
        search.budget.charge(judge(&variant, &state.probes[0]));
        let leads_on = last.is_none_or(|(_, last)| last.topic == Topic::OtherValue);
        if leads_on && routes.insert(route(&state.probes[0])) {
            let read = last.map(|(fork, _)| fork.read.clone()).unwrap_or_default();
            let fork = fork(search, state, changes, read);
            for (at, change) in fork.next.iter().enumerate() {
                walk.offer(&fork.state, change.as_edit(), (forks.len(), at));
            }
            forks.push(fork);
        }
        let (place, next) = walk.next(search)?;
        (from, state) = (Some(place), next);
    }
}

fn fork<'a>(
    search: &mut Search,
    state: Rc<State<'a>>,
    changes: Vec<Change>,
    mut read: BTreeSet<Path>,
) -> Fork<'a> {
    let varied: HashSet<_> = search.varied(&state).into_iter().collect();
    let reads = state.probes[0].reads.iter();
    let origin = Origin {
        resource: &state.resource,
        reads: reads.filter(|read| varied.contains(&read.path)).collect(),
        fields: &search.fields,
    };
    let mut next = absence::changes(&origin);
    next.extend(generation::changes(&origin));
    next.extend(order::changes(&origin));
    if changes.len() < MOST_OTHER_VALUES {
        let is_new = |change: &Change| !read.contains(&pattern(&change.path));
        next.extend(values::changes(&origin).into_iter().filter(is_new));
    }
    next.retain(|change| changes.iter().all(|earlier| !undoes(change, earlier)));
    next.sort_by_key(|change| change.likelihood);
    read.extend(origin.reads.iter().map(|read| pattern(&read.path)));
    Fork {
        state,
        changes,
        read,
        next,
    }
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
