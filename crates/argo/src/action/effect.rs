//! What an action would do, as the page and the command show it.

use healthpad_check::diff::{Line, hunks};
use healthpad_manifest::{Identity, to_yaml};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{Change, Operation, warnings};

/// What one change would do, for people.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Effect {
    pub operation: Operation,
    pub subject: Identity,
    /// Runs of changed lines of YAML. None if a patch changes nothing.
    pub hunks: Vec<Vec<Line>>,
    pub warnings: Vec<String>,
}

impl Effect {
    pub fn of(change: &Change, original: &Value) -> Effect {
        let hunks = match change.operation {
            Operation::Patch => hunks(
                &to_yaml(original),
                &to_yaml(&arrange(&change.resource, original)),
            ),
            Operation::Create if change.resource.is_object() => {
                hunks("", &to_yaml(&change.resource))
            }
            _ => Vec::new(),
        };
        Effect {
            operation: change.operation,
            subject: Identity::of(&change.resource),
            hunks,
            warnings: warnings(change, original),
        }
    }
}

/// The resource just after the action, before its controller reacts. None if nothing patches it.
///
/// Kubernetes raises `metadata.generation` when anything but `metadata` and `status` changes.
pub fn patched(changes: &[Change], original: &Value) -> Option<Value> {
    let identity = Identity::of(original);
    let patch = changes.iter().rfind(|change| {
        change.operation == Operation::Patch && Identity::of(&change.resource) == identity
    })?;
    let mut after = arrange(&patch.resource, original);
    let changed = [&after, original]
        .into_iter()
        .filter_map(Value::as_object)
        .flat_map(Map::keys)
        .any(|key| key != "metadata" && key != "status" && after[key] != original[key]);
    if let Some(generation) = original["metadata"]["generation"].as_i64()
        && let Some(metadata) = after.get_mut("metadata").and_then(Value::as_object_mut)
    {
        metadata.insert(
            "generation".into(),
            generation.saturating_add(changed.into()).into(),
        );
    }
    Some(after)
}

/// The same value with its keys in the original's order and new keys last, so that only what
/// changed shows. A null that Lua dropped is put back, since absent means the same to Kubernetes.
fn arrange(value: &Value, original: &Value) -> Value {
    match (value, original) {
        (Value::Object(entries), Value::Object(originals)) => {
            let kept = originals
                .iter()
                .filter_map(|(key, original)| match entries.get(key) {
                    Some(value) => Some((key, arrange(value, original))),
                    None => original.is_null().then_some((key, Value::Null)),
                });
            let added = entries
                .iter()
                .filter(|(key, _)| !originals.contains_key(*key));
            kept.chain(added.map(|(key, value)| (key, value.clone())))
                .collect()
        }
        (Value::Array(items), Value::Array(originals)) => {
            let like = |index| originals.get(index).or(originals.last());
            let items = items.iter().enumerate();
            items
                .map(|(index, item)| arrange(item, like(index).unwrap_or(item)))
                .collect()
        }
        (Value::Number(a), Value::Number(b)) if b.is_f64() && a.as_f64() == b.as_f64() => {
            original.clone()
        }
        _ => value.clone(),
    }
}
