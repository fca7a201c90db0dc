//! One step from a resource to another state of it.

use healthpad_manifest::{Path, Step};
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use crate::search::wording::{code, value_code};
use crate::vocabulary::parent;

#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    pub topic: Topic,
    pub path: Path,
    pub edit: Edit,
    /// A clause that can follow "when": "`status.phase` is absent".
    pub text: String,
    pub likelihood: Likelihood,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    /// No controller has written a status yet.
    JustCreated,
    Absent,
    ZeroOmitted,
    Reordered,
    /// The spec has changed, and the controller has not seen it yet.
    SpecAhead,
    /// Without the conditions of earlier generations.
    OnlyCurrent,
    /// The resource is in another state, from which the search goes on.
    OtherValue,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Edit {
    Remove,
    Set(Value),
    Append(Value),
    /// Leaves a list with the items at these indexes, in this order.
    Pick(Vec<usize>),
    ReverseKeys,
}

/// How likely a resource is to be in a state at some time, the most likely first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Likelihood {
    /// It is in that state now.
    Given,
    /// Every resource passes through it.
    Certain,
    Likely,
    /// It depends on the controller or on the CRD.
    Possible,
}

impl Likelihood {
    pub fn label(self) -> &'static str {
        match self {
            Likelihood::Given => "happens now",
            Likelihood::Certain => "happens to every resource",
            Likelihood::Likely => "likely",
            Likelihood::Possible => "possible",
        }
    }
}

impl Change {
    pub fn apply(&self, resource: &mut Value) {
        let Some(holder) = find_mut(resource, &parent(&self.path)) else {
            return;
        };
        match (&self.edit, holder, self.path.0.last()) {
            (Edit::Remove, Value::Object(fields), Some(Step::Key(key))) => {
                fields.shift_remove(key);
            }
            (Edit::Remove, Value::Array(items), Some(&Step::Index(index)))
                if index < items.len() =>
            {
                items.remove(index);
            }
            (Edit::Set(value), Value::Object(fields), Some(Step::Key(key))) => {
                fields.insert(key.clone(), value.clone());
            }
            _ => self.apply_within(resource),
        }
    }

    fn apply_within(&self, resource: &mut Value) {
        match (&self.edit, find_mut(resource, &self.path)) {
            (Edit::Append(item), Some(Value::Array(items))) => items.push(item.clone()),
            (Edit::Pick(indexes), Some(Value::Array(items))) => {
                let take = |&index: &usize| items.get_mut(index).map(Value::take);
                *items = indexes.iter().filter_map(take).collect();
            }
            (Edit::ReverseKeys, Some(Value::Object(fields))) => {
                *fields = std::mem::take(fields).into_iter().rev().collect();
            }
            _ => {}
        }
    }
}

fn find_mut<'a>(root: &'a mut Value, path: &Path) -> Option<&'a mut Value> {
    path.0.iter().try_fold(root, |value, step| match step {
        Step::Key(key) => value.get_mut(key),
        Step::Index(index) => value.get_mut(index),
    })
}

/// The changes as one clause.
pub fn describe(changes: &[Change]) -> String {
    if changes.is_empty() {
        return "the resource is as given".into();
    }
    let clauses: Vec<_> = changes.iter().map(|change| change.text.as_str()).collect();
    clauses.join(" and ")
}
