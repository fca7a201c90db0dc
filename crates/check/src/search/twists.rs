//! Other spellings of a state: a null for a field, and a number for a numeral or the reverse.
//!
//! Among the combinations they would multiply the runs. So they are tried afterwards, a field at a
//! time, on each state that showed something new.

use std::collections::{BTreeSet, HashMap, HashSet};

use healthpad_manifest::Path;
use serde_json::Value;

use super::edit::Edit;
use super::fields::{Fields, pattern};
use super::survey::Survey;
use super::{State, digest};
use crate::budget::FULL_RUN;
use crate::probe::Stance;
use crate::vocabulary::{is_within, number, parent};

const MOST_RUNS: usize = 1_500;
/// Of all the twists that are lined up, which bounds the memory.
const MOST_LINED_UP: usize = 50_000;

/// A field first, and then those that it is compared with. No value removes one.
type Twist = Vec<(Path, Option<Value>)>;

impl Survey<'_> {
    /// `sees_nulls` is for each check. A null at which one merely fails is passed over, and the
    /// fields where that cost a verdict are given back.
    pub fn twist(&mut self, sees_nulls: &[bool]) -> BTreeSet<String> {
        let with_nulls = sees_nulls.contains(&true);
        self.search.budget.extend(MOST_RUNS, FULL_RUN);
        self.search.fields.takes_either = true;
        let (kept, fields) = (self.kept.clone(), &self.search.fields);
        let (mut queue, mut counts) = (Vec::new(), HashMap::<u64, usize>::new());
        let states = kept.iter().map(|it| &it.state);
        for state in states.filter(|state| !state.has_fault()) {
            let ends = state.probes.iter().map(|it| &it.conclusion);
            let ends = digest(&Vec::from_iter(ends.map(|end| (&end.status, end.line))));
            for path in state.paths() {
                let nulls =
                    (with_nulls && fields.may_be_null(path)).then(|| fields.nulls(state, path));
                let all = nulls
                    .into_iter()
                    .flatten()
                    .chain(fields.retypings(state, path));
                for twist in all.take(MOST_LINED_UP - queue.len()) {
                    // Each is tried once for each way of ending, before any is tried again.
                    let values = Vec::from_iter(twist.iter().map(|(_, value)| value));
                    let count = counts
                        .entry(digest(&(ends, pattern(path), values)))
                        .or_default();
                    *count += 1;
                    queue.push((*count, state, twist));
                }
            }
        }
        self.is_cut |= queue.len() == MOST_LINED_UP;
        queue.sort_by_key(|(count, ..)| *count);

        let (mut seen, mut failing) = (HashSet::new(), BTreeSet::new());
        for (count, from, twist) in queue {
            let mut resource = from.resource.clone();
            for (path, value) in &twist {
                Edit::to(path, value.clone()).apply(&mut resource);
            }
            if !seen.insert(digest(&resource)) {
                continue;
            }
            let Some(state) = self.search.run(from.input, resource) else {
                self.is_cut |= count == 1;
                break;
            };
            let has = |stance| state.probes.iter().any(|it| it.conclusion.stance == stance);
            let mut sides = state.probes.iter().zip(sees_nulls);
            let has_tripped =
                sides.any(|(it, &sees)| sees && it.conclusion.stance == Stance::Crash);
            if twist[0].1 != Some(Value::Null) || !has(Stance::Crash) {
                if (self.sought)(&state).is_some() {
                    self.admit(state.into());
                }
            } else if has_tripped && (has(Stance::Ready) || has(Stance::Failed)) {
                failing.insert(twist[0].0.to_string());
            }
        }
        failing
    }
}

impl Fields<'_> {
    /// Alone, and beside a null or a gap in the fields that it is compared with.
    fn nulls(&self, state: &State, path: &Path) -> Vec<Twist> {
        if !has_holder(state, path) {
            return Vec::new();
        }
        let mut others = self.compared_with(state, path);
        others.retain(|other| self.may_be_null(other));
        let own = (path.clone(), Some(Value::Null));
        let mut twists = vec![vec![own.clone()]];
        if !others.is_empty() {
            twists.extend([Some(Value::Null), None].map(|value| beside(&own, &others, value)));
        }
        twists
    }

    fn retypings(&self, state: &State, path: &Path) -> Vec<Twist> {
        let value = path.find(&state.resource);
        let Some(value) = value.filter(|_| self.may_be_either(path)) else {
            return Vec::new();
        };
        let own = |value: Value| (path.clone(), Some(value));
        match (value, number(value)) {
            (Value::Number(_), _) => vec![vec![own(value.to_string().into())]],
            (_, Some(number)) => vec![vec![own(number.into())]],
            // A made-up text has no number of its own, so the fields beside it get the same one.
            (Value::String(_), None) if !self.is_sampled(path, value) => {
                let mut others = self.compared_with(state, path);
                others.retain(|other| self.shape(other).suits(&"1".into()));
                let twist = beside(&own(1.into()), &others, Some("1".into()));
                Vec::from_iter((!others.is_empty()).then_some(twist))
            }
            _ => Vec::new(),
        }
    }

    fn compared_with(&self, state: &State, path: &Path) -> Vec<Path> {
        let related = self.get(path).into_iter().flat_map(|field| &field.related);
        let related = related.map(|other| Path::clone(other));
        let is_free = |it: &Path| it != path && has_holder(state, it) && !is_within(it, "metadata");
        related.filter(is_free).collect()
    }
}

fn has_holder(state: &State, path: &Path) -> bool {
    let holder = parent(path).find(&state.resource);
    holder.is_some_and(Value::is_object)
}

fn beside(own: &(Path, Option<Value>), others: &[Path], value: Option<Value>) -> Twist {
    let others = others.iter().map(|other| (other.clone(), value.clone()));
    [own.clone()].into_iter().chain(others).collect()
}
