//! Which states a cluster could have, and which of those it hardly ever has.

use std::collections::HashSet;

use healthpad_manifest::{Path, Step};
use serde_json::Value;

use super::State;
use super::edit::{Action, Edit};
use super::fields::Fields;
use crate::Input;
use crate::notes::{Shape, Test};
use crate::vocabulary::{
    OBSERVED_GENERATION, condition_type, is_conditions, is_within, items, last_key, number, parent,
};

/// Of two states that show the same, the one with the lesser of these is the better example.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Oddness {
    Plain,
    /// No controller is likely to write it.
    Odd,
    /// A check fails on it.
    Faulty,
}

impl Fields<'_> {
    /// Whether a resource is still for the same check after an edit.
    pub fn allows(&self, input: &Input, Edit { path, action }: &Edit) -> bool {
        let holds_check = |own: &Path| {
            own.0.starts_with(&path.0) && own.find(&input.resource).is_some_and(Value::is_string)
        };
        match (last_key(path), action) {
            _ if path.0.len() > 1 || is_within(path, "metadata") => {
                !self.own.iter().any(holds_check)
            }
            (key @ ("apiVersion" | "kind"), Action::Set(Value::String(new))) => {
                input.may_have(key, new)
            }
            (key, _) => !matches!(key, "apiVersion" | "kind"),
        }
    }

    /// The fields that a system reads of a state before its check does.
    pub fn of_system(&self, state: &State) -> Vec<Path> {
        let own = self.own.iter().filter(|path| is_within(path, "status"));
        let own = own.filter(|_| state.probes.len() > 1);
        own.flat_map(|path| [parent(path), path.clone()]).collect()
    }

    /// Whether a field has the wrong shape, or is absent though it never is. What was given is right.
    pub fn is_amiss(&self, state: &State, path: &Path) -> bool {
        let (input, given) = (state.input, &state.input.resource);
        let Some(value) = path.find(&state.resource).filter(|it| !it.is_null()) else {
            let has_holder = |resource| parent(path).find(resource).is_some_and(Value::is_object);
            let is_as_given = || {
                !input.is_blank()
                    && has_holder(given)
                    && path.find(given).is_none_or(Value::is_null)
            };
            return !self.may_be_absent(path) && has_holder(&state.resource) && !is_as_given();
        };
        let is_either = self.takes_either && number(value).is_some() && self.may_be_either(path);
        let fits = is_either || self.shape(path).suits(value);
        let is_named = || self.tests(path).contains(&Test::Equals(value.clone()));
        let is_given = || path.find(given).and_then(Shape::of) == Shape::of(value);
        !(fits || is_named() || is_given() || self.is_sampled(path, value))
    }

    /// The resource with all that is amiss put right. None if nothing is.
    pub fn mended(&self, state: &State) -> Option<Value> {
        let paths = state.paths().iter();
        let amiss: Vec<_> = paths.filter(|path| self.is_amiss(state, path)).collect();
        let mut resource = amiss.first().map(|_| state.resource.clone())?;
        for path in amiss.iter().rev() {
            Edit::to(path, Some(self.blank(path, &resource))).apply(&mut resource);
        }
        Some(resource)
    }

    pub fn oddness(&self, state: &State) -> Oddness {
        let resource = &state.resource;
        let is_odd = |path: &Path| match (path.find(resource), last_key(path)) {
            (None, "spec" | "namespace") => false,
            (None, _) => self.is_always_set(path) && parent(path).find(resource).is_some(),
            (Some(Value::Array(list)), _) if is_conditions(path) => repeats_a_type(list),
            (Some(value), OBSERVED_GENERATION) => {
                number(value) > number(&resource["metadata"]["generation"]).or(Some(i64::MAX))
            }
            (Some(Value::String(text)), _) => {
                text.starts_with('-') && self.shape(path) == Shape::Numeral
            }
            (Some(value), _) => value.as_i64().is_some_and(i64::is_negative),
        };
        if state.has_fault() {
            Oddness::Faulty
        } else if state
            .paths()
            .iter()
            .chain(&self.of_system(state))
            .any(is_odd)
        {
            Oddness::Odd
        } else {
            Oddness::Plain
        }
    }
}

fn repeats_a_type(conditions: &[Value]) -> bool {
    let mut seen = HashSet::new();
    let mut types = conditions.iter().filter_map(condition_type);
    types.any(|name| !seen.insert(name))
}

/// Whether a field is one that every resource, or every condition, is known by.
pub fn is_essential(resource: &Value, path: &Path) -> bool {
    match &path.0[..] {
        [Step::Key(key)] => matches!(key.as_str(), "apiVersion" | "kind" | "metadata"),
        [.., Step::Index(_), Step::Key(key)] if key == "type" || key == "status" => {
            let list = parent(&parent(path));
            is_conditions(&list) && list.find(resource).is_some_and(|it| !items(it).is_empty())
        }
        _ => false,
    }
}
