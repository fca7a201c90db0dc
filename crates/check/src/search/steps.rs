//! The edits that may take a run another way: one for each other value of each field that it read.

use std::collections::HashMap;

use healthpad_manifest::{Path, Step};
use serde_json::{Value, json};

use super::edit::Edit;
use super::fields::{Fields, MADE_UP_KEYS, pattern};
use super::values::around;
use super::{Search, State};
use crate::notes::{Shape, Test};
use crate::vocabulary::{is_generation, items, last_key, number, parent};

/// Of the fields that differ only in their list indexes, so many are changed.
pub const MOST_ITEMS: usize = 12;
/// Of all the fields that one run read, so many are changed.
const MOST_FIELDS: usize = 500;

impl Search<'_> {
    /// Those of a state's fields that are changed, in the order of their reading.
    pub fn varied(&mut self, state: &State) -> Vec<Path> {
        let (mut paths, mut counts) = (state.paths().to_vec(), HashMap::new());
        paths.retain(|path| {
            let count = counts.entry(pattern(path)).or_insert(0);
            *count += 1;
            *count <= MOST_ITEMS
        });
        self.budget.is_cut |= paths.len() > MOST_FIELDS;
        paths.truncate(MOST_FIELDS);
        paths
    }
}

impl Fields<'_> {
    pub fn steps(&self, state: &State, path: &Path) -> Vec<Edit> {
        let resource = &state.resource;
        let value = path.find(resource).filter(|value| !value.is_null());
        let is_item = last_key(path).is_empty();
        if is_item && value.is_none() {
            return Vec::new();
        }
        let others = self.other_values(state, path).into_iter();
        let others = others.filter(|other| Some(other) != value);
        let mut edits: Vec<_> = others.map(|other| Edit::to(path, Some(other))).collect();
        let (shape, blank) = (self.shape(path), self.blank(path, resource));
        let is_walked = shape == Shape::Map && self.tests(path).contains(&Test::Walked);
        let is_misshapen = value.and_then(Shape::of) != Some(shape);
        if shape >= Shape::Map && (is_misshapen || shape == Shape::List || is_walked) {
            edits.extend((value != Some(&blank)).then(|| Edit::to(path, Some(blank))));
        }
        let next = match shape {
            Shape::List => Some(Step::Index(value.map_or(0, |list| items(list).len()))),
            _ if is_walked => {
                let is_free = |key: &&str| value.is_none_or(|map| map.get(key).is_none());
                MADE_UP_KEYS
                    .into_iter()
                    .find(is_free)
                    .map(|key| Step::Key(key.into()))
            }
            _ => None,
        };
        let next = next.map(|step| path.join(step));
        edits.extend(next.map(|next| Edit::to(&next, Some(self.blank(&next, resource)))));
        let is_only_item = is_item
            && parent(path)
                .find(resource)
                .map(items)
                .is_some_and(|it| it.len() == 1);
        if value.is_some() && !is_only_item && self.may_be_absent(path) {
            edits.push(Edit::to(path, None));
        }
        edits
    }

    /// By all the tests of this field so far, and next to what this run compared it with.
    pub fn other_values(&self, state: &State, path: &Path) -> Vec<Value> {
        let own = state.uses().filter(|used| *used.path == *path);
        let against = own.map(|used| &used.test);
        let against: Vec<_> = against
            .filter(|test| matches!(test, Test::Against { .. }))
            .take(MOST_ITEMS)
            .collect();
        let near = against.iter().filter_map(|test| match test {
            Test::Against { value, .. } if !is_generation(path) => number(value),
            _ => None,
        });
        let mut values: Vec<_> = match self.shape(path) {
            Shape::Number => near.flat_map(around).map(|it| json!(it)).collect(),
            Shape::Numeral => near
                .flat_map(around)
                .map(|it| json!(it.to_string()))
                .collect(),
            _ => Vec::new(),
        };
        let tests: Vec<_> = self.tests(path).iter().chain(against).collect();
        values.extend(self.values(path, &tests, &state.resource));
        values.extend(self.allowed(path));
        values
    }
}
