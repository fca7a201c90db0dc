//! How one state of a resource differs from another.

use healthpad_manifest::{Path, Step};
use serde_json::Value;

use super::edit::Edit;
use crate::vocabulary::condition_type;

#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    /// Its indexes are those of the resource before. New items follow that one's last.
    pub path: Path,
    pub before: Option<Value>,
    pub after: Option<Value>,
    /// The type of the new condition that this is a field of.
    pub(crate) condition: Option<String>,
}

pub fn between(before: &Value, after: &Value) -> Vec<Change> {
    let mut changes = Vec::new();
    compare(
        &mut Path::default(),
        Some(before),
        Some(after),
        &mut changes,
    );
    changes
}

/// In an order in which no change moves the item that a later one is about.
pub fn in_order(changes: &[Change]) -> impl Iterator<Item = &Change> {
    let removals = changes.iter().filter(|change| change.after.is_none());
    let others = changes.iter().filter(|change| change.after.is_some());
    others.chain(removals.rev())
}

pub fn applied(changes: &[Change], resource: &Value) -> Value {
    let mut resource = resource.clone();
    for change in in_order(changes) {
        Edit::to(&change.path, change.after.clone()).apply(&mut resource);
    }
    resource
}

/// The same changes as a person would count them: each field of what is new is one. So is a new
/// condition with its type and status.
pub fn parts(changes: Vec<Change>) -> Vec<Change> {
    changes.into_iter().flat_map(Change::parts).collect()
}

impl Change {
    fn parts(mut self) -> Vec<Change> {
        let condition = self
            .after
            .as_ref()
            .and_then(condition_type)
            .map(String::from);
        let inner: Vec<_> = match &mut self.after {
            _ if self.before.is_some() => Vec::new(),
            Some(Value::Array(items)) => (0..).map(Step::Index).zip(items.drain(..)).collect(),
            Some(Value::Object(fields)) => {
                let is_kept = |key: &str| condition.is_some() && matches!(key, "type" | "status");
                let all = std::mem::take(fields).into_iter();
                let (kept, others): (Vec<_>, Vec<_>) = all.partition(|(key, _)| is_kept(key));
                fields.extend(kept);
                let keyed = others
                    .into_iter()
                    .map(|(key, value)| (Step::Key(key), value));
                keyed.collect()
            }
            _ => Vec::new(),
        };
        let part = |(step, value)| Change {
            path: self.path.join(step),
            before: None,
            after: Some(value),
            condition: condition.clone(),
        };
        let inner = parts(inner.into_iter().map(part).collect());
        let own = (inner.is_empty() || condition.is_some()).then_some(self);
        own.into_iter().chain(inner).collect()
    }
}

fn compare(
    path: &mut Path,
    before: Option<&Value>,
    after: Option<&Value>,
    changes: &mut Vec<Change>,
) {
    if before == after {
        return;
    }
    // A null that gets a value is new. One that goes is gone, as CEL can tell.
    let before = before.filter(|value| !value.is_null());
    let mut below = |step, before, after| {
        path.0.push(step);
        compare(path, before, after, changes);
        path.0.pop();
    };
    match (before, after) {
        (Some(Value::Object(old)), Some(Value::Object(new))) => {
            let added = new.keys().filter(|key| !old.contains_key(*key));
            for key in old.keys().chain(added) {
                below(Step::Key(key.clone()), old.get(key), new.get(key));
            }
        }
        (Some(Value::Array(old)), Some(Value::Array(new))) if !new.is_empty() => {
            let mut rest = &new[..];
            for (index, item) in old.iter().enumerate() {
                let none_is_gone = old.len() - index <= rest.len();
                let same = rest.first().filter(|next| match condition_type(item) {
                    Some(name) => next["type"] == name,
                    None => none_is_gone || *next == item,
                });
                rest = &rest[usize::from(same.is_some())..];
                below(Step::Index(index), Some(item), same);
            }
            for (index, item) in (old.len()..).zip(rest) {
                below(Step::Index(index), None, Some(item));
            }
        }
        _ => changes.push(Change {
            path: path.clone(),
            before: before.cloned(),
            after: after.cloned(),
            condition: None,
        }),
    }
}
