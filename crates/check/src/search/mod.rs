//! The one search: runs checks on states of a resource, and steers by what each run did.
//!
//! A run's [`Notes`](crate::notes::Notes) teach `fields` the shape of each field that was read, and
//! `values` which of its values the check tells apart. `steps` makes edits of those, and a `walk`
//! takes them in the order that its caller gives: what-if and "Healthy once" have their own. A
//! `survey` wants all that the checks can do, for examples and for compare.

pub(crate) mod changes;
pub(crate) mod edit;
mod examples;
mod exhaust;
pub(crate) mod fields;
mod fit;
pub(crate) mod flip;
mod shrink;
pub(crate) mod steps;
pub(crate) mod survey;
mod twists;
pub(crate) mod values;
pub(crate) mod walk;
pub(crate) mod wording;

use std::cell::OnceCell;
use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use healthpad_manifest::Path;
use serde_json::Value;

use crate::budget::{Budget, weight};
use crate::notes::Use;
use crate::probe::Probe;
use crate::{Check, Input};
pub use examples::{Example, Exploration, cover, explore};
use fields::Fields;
pub use fields::MADE_UP_KEYS;
pub use shrink::shrink;
pub use survey::{Bounds, Extent};
pub use wording::name;

/// Checks for one kind, with what has been learnt of them and what may still be spent.
pub(crate) struct Search<'a> {
    pub checks: &'a [&'a dyn Check],
    now: i64,
    pub fields: Fields<'a>,
    pub budget: Budget<'a>,
    /// Whether a run was too long to follow.
    has_lost_track: bool,
}

/// A resource, and how each check ran on it.
pub(crate) struct State<'a> {
    /// What it was derived from.
    pub input: &'a Input,
    pub resource: Value,
    pub probes: Vec<Probe>,
    /// Whether these runs taught anything new of a field.
    pub has_taught: bool,
    paths: OnceCell<Vec<Path>>,
}

impl<'a> Search<'a> {
    pub fn new(
        checks: &'a [&'a dyn Check],
        inputs: &[&'a Input],
        now: i64,
        budget: Budget<'a>,
    ) -> Self {
        Search {
            checks,
            now,
            fields: Fields::new(inputs),
            budget,
            has_lost_track: false,
        }
    }

    /// None once the budget is spent.
    pub fn run(&mut self, input: &'a Input, resource: Value) -> Option<State<'a>> {
        let may_run = self.budget.allows_run();
        may_run.then(|| self.run_anyway(input, resource))
    }

    /// Whether the checks may tell states apart by something that was not learnt.
    pub fn is_blind(&self) -> bool {
        self.has_lost_track || self.fields.is_full
    }

    fn run_anyway(&mut self, input: &'a Input, resource: Value) -> State<'a> {
        let probe = |check: &&dyn Check| input.probe(*check, &resource, self.now);
        let probes: Vec<_> = self.checks.iter().map(probe).collect();
        let (mut has_taught, mut effort) = (false, weight(&resource));
        for probe in &probes {
            has_taught |= self.fields.learn(probe, &resource);
            effort += probe.effort;
            let is_lost = probe.is_partial || probe.notes.is_cut;
            self.has_lost_track |= is_lost;
            self.budget.is_cut |= is_lost;
        }
        self.budget.spend(effort);
        State {
            input,
            resource,
            probes,
            has_taught,
            paths: OnceCell::new(),
        }
    }
}

impl State<'_> {
    pub fn uses(&self) -> impl Iterator<Item = &Use> {
        self.probes.iter().flat_map(|probe| &probe.notes.uses)
    }

    /// Each field that a check looked for, once and after those above it.
    pub fn paths(&self) -> &[Path] {
        self.paths.get_or_init(|| self.find_paths())
    }

    pub fn has_fault(&self) -> bool {
        let mut probes = self.probes.iter();
        probes.any(|probe| probe.conclusion.stance.is_fault())
    }

    fn find_paths(&self) -> Vec<Path> {
        let reads = self.probes.iter().flat_map(|probe| &probe.reads);
        let all = (reads.map(|read| &read.path)).chain(self.uses().map(|used| &*used.path));
        let (mut paths, mut seen) = (Vec::new(), HashSet::new());
        for Path(steps) in all {
            if !seen.contains(&steps[..]) {
                let above = (1..=steps.len()).map(|length| &steps[..length]);
                paths.extend(
                    above
                        .filter(|&it| seen.insert(it))
                        .map(|it| Path(it.into())),
                );
            }
        }
        paths
    }

    /// The same for two states that took the same ways through the checks.
    pub fn route(&self) -> u64 {
        let each = self.probes.iter().map(|probe| {
            let conclusion = &probe.conclusion;
            let end = (&conclusion.status, conclusion.line);
            (&probe.notes.ways, &probe.reads, end)
        });
        digest(&Vec::from_iter(each))
    }

    /// Each way that was taken, with how often, and how each check ended.
    pub fn marks(&self) -> Vec<u64> {
        let mut marks = Vec::new();
        for (side, probe) in self.probes.iter().enumerate() {
            let (conclusion, mut ways) = (&probe.conclusion, probe.notes.ways.clone());
            let is_fault = conclusion.stance.is_fault();
            ways.sort_unstable();
            let counted = ways.chunk_by(PartialEq::eq);
            marks.extend(counted.map(|same| digest(&(side, same[0], same.len(), is_fault))));
            marks.push(digest(&(side, &conclusion.status, conclusion.line)));
        }
        marks
    }
}

pub(crate) fn digest(value: &impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// Adds them all, and tells whether any was new.
pub(crate) fn add_all(known: &mut HashSet<u64>, marks: Vec<u64>) -> bool {
    let before = known.len();
    known.extend(marks);
    known.len() > before
}
