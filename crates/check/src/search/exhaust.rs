//! Tries every combination of the values that were learnt, with ever longer lists.
//!
//! Only the fields that a run read can change its result. So each of those is given its other values
//! in turn, while those before it stay as they are, and the same is done in each state that this makes.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use healthpad_manifest::{Path, Step};
use serde_json::Value;

use super::edit::Edit;
use super::fields::{Fields, MADE_UP_KEYS};
use super::survey::Survey;
use crate::Input;
use crate::notes::{Shape, Test};
use crate::vocabulary::parent;

const MOST_ITEMS: usize = MADE_UP_KEYS.len();
/// To follow up what was learnt on the way.
const FLIPS: usize = 300;

/// A state whose fields are being varied.
struct Fork {
    resource: Value,
    /// Those that no earlier fork has settled.
    paths: Vec<Path>,
    /// How many of them this one has settled.
    settled: usize,
    /// The values that the last of those has yet to take.
    left: Vec<Option<Value>>,
}

enum End {
    AllTried,
    /// The values so far were not all.
    Learnt,
    Stopped,
}

impl Survey<'_> {
    /// Lists of up to two items get `runs`. Longer ones are tried if it looks as if `spare` would do.
    pub fn exhaust(&mut self, [runs, spare]: [usize; 2], is_enough: &dyn Fn(&Survey) -> bool) {
        let (mut last_run, mut earlier) = (self.search.budget.runs + runs, 1);
        while self.finished < if self.has_lists { MOST_ITEMS } else { 1 } && !is_enough(self) {
            let start = self.search.budget.runs;
            match self.enumerate(self.finished + 1, last_run, is_enough) {
                End::Stopped => return,
                End::Learnt => self.flip(FLIPS, is_enough),
                End::AllTried => {
                    self.finished += 1;
                    let (end, took) = (self.search.budget.runs, self.search.budget.runs - start);
                    if self.finished == 2 {
                        last_run = end + spare;
                    }
                    let next = took.saturating_mul(took) / earlier;
                    if self.finished >= 2 && end + next > last_run {
                        return;
                    }
                    earlier = took;
                }
            }
        }
    }

    fn enumerate(
        &mut self,
        most: usize,
        last_run: usize,
        is_enough: &dyn Fn(&Survey) -> bool,
    ) -> End {
        let (mut forks, mut settled) = (Vec::<Fork>::new(), HashSet::new());
        let (mut next, mut known) = (Some(self.bare.resource.clone()), HashMap::new());
        loop {
            if let Some(resource) = next.take() {
                let may_run = self.search.budget.runs < last_run;
                let state = may_run.then(|| self.search.run(self.bare, resource));
                let Some(state) = state.flatten().map(Rc::new) else {
                    return End::Stopped;
                };
                if state.has_taught {
                    self.mended(state).and_then(|state| self.admit(state));
                    self.sift();
                    return End::Learnt;
                }
                let fields = &self.search.fields;
                let mut paths = fields.of_system(&state);
                paths.extend_from_slice(state.paths());
                paths.retain(|path| !settled.contains(path));
                // With a field that cannot stay as it is, those after it can wait.
                match paths.iter().position(|it| fields.is_amiss(&state, it)) {
                    Some(amiss) => paths.truncate(amiss + 1),
                    None if self.admit(state.clone()).is_some() && is_enough(self) => {
                        return End::Stopped;
                    }
                    None => {}
                }
                forks.push(Fork {
                    resource: state.resource.clone(),
                    paths,
                    settled: 0,
                    left: Vec::new(),
                });
            }
            let Some(fork) = forks.last_mut() else {
                return End::AllTried;
            };
            if let Some(value) = fork.left.pop() {
                next = Some(Edit::to(&fork.paths[fork.settled - 1], value).applied(&fork.resource));
            } else if let Some(path) = fork.paths.get(fork.settled) {
                fork.settled += 1;
                if settled.insert(path.clone()) && has_room(&fork.resource, path) {
                    let fields = &self.search.fields;
                    let choices = known.entry(path.clone()).or_insert_with(|| {
                        self.has_lists |= fields.has_items(path);
                        fields.choices(self.bare, path, most)
                    });
                    let present = path.find(&fork.resource);
                    let others = choices.iter().rev().filter(|it| it.as_ref() != present);
                    fork.left = others.cloned().collect();
                }
            } else {
                fork.paths.iter().for_each(|path| _ = settled.remove(path));
                forks.pop();
            }
        }
    }
}

/// Whether a field can be set without changing those above it.
fn has_room(resource: &Value, path: &Path) -> bool {
    match path.0.last() {
        Some(Step::Key(_)) => parent(path).find(resource).is_some_and(Value::is_object),
        _ => path.find(resource).is_some(),
    }
}

impl Fields<'_> {
    fn has_items(&self, path: &Path) -> bool {
        self.shape(path) == Shape::List || self.tests(path).contains(&Test::Walked)
    }

    /// All that a field can be, with at most so many items. None is its absence.
    fn choices(&self, bare: &Input, path: &Path, most: usize) -> Vec<Option<Value>> {
        let resource = &bare.resource;
        let (shape, mut values) = (self.shape(path), self.candidates(path, resource));
        if shape >= Shape::Map {
            let own = path.find(resource).cloned();
            let mut value = own.unwrap_or_else(|| self.blank(path, resource));
            values.push(value.clone());
            for (index, key) in MADE_UP_KEYS.into_iter().enumerate().take(most) {
                let step = match shape {
                    Shape::List => Step::Index(index),
                    _ if self.has_items(path) => Step::Key(key.into()),
                    _ => break,
                };
                let item = self.blank(&path.join(step.clone()), resource);
                Edit::to(&Path(vec![step]), Some(item)).apply(&mut value);
                values.push(value.clone());
            }
        }
        let is_item = matches!(path.0.last(), Some(Step::Index(_)));
        let absence = (!is_item && self.may_be_absent(path)).then_some(None);
        let mut all: Vec<_> = absence
            .into_iter()
            .chain(values.into_iter().map(Some))
            .collect();
        all.retain(|value| self.allows(bare, &Edit::to(path, value.clone())));
        all
    }
}
