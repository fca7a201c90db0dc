//! What sets one version of an object apart from another.

use healthpad_manifest::prose::shortened;
use healthpad_manifest::{Step, to_inline_yaml};
use serde_json::Value;

use crate::vocabulary::condition_type;

/// What the API server keeps in `metadata` for its own use.
const BOOKKEEPING: [&str; 4] = ["managedFields", "resourceVersion", "selfLink", "uid"];
const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";
const LONGEST_VALUE: usize = 120;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    /// A condition goes by its type: `status.conditions[Ready].reason`.
    pub field: String,
    /// None where it is absent.
    pub before: Option<String>,
    pub after: Option<String>,
}

pub fn without_bookkeeping(object: &Value) -> Value {
    let mut object = object.clone();
    if let Some(metadata) = object.get_mut("metadata").and_then(Value::as_object_mut) {
        metadata.retain(|name, value| {
            if let ("annotations", Some(annotations)) = (name.as_str(), value.as_object_mut()) {
                annotations.shift_remove(LAST_APPLIED);
                return !annotations.is_empty();
            }
            !BOOKKEEPING.contains(&name.as_str())
        });
    }
    object
}

/// A text that two versions share if only bookkeeping and times set them apart.
pub fn essence(object: &Value) -> String {
    fn forget_times(value: &mut Value) {
        match value {
            Value::String(text) if text.parse::<jiff::Timestamp>().is_ok() => text.clear(),
            Value::Array(items) => items.iter_mut().for_each(forget_times),
            Value::Object(fields) => fields.values_mut().for_each(forget_times),
            _ => {}
        }
    }
    let mut object = without_bookkeeping(object);
    forget_times(&mut object);
    object.to_string()
}

/// Bookkeeping apart.
pub fn differences(before: &Value, after: &Value) -> Vec<Difference> {
    let [before, after] = [before, after].map(without_bookkeeping);
    let mut found = Vec::new();
    compare("", &before, &after, &mut found);
    found
}

fn compare(field: &str, before: &Value, after: &Value, found: &mut Vec<Difference>) {
    if before == after {
        return;
    }
    let (old, mut new) = (parts(before), parts(after));
    let is_whole = |value: &Value, parts: &[_]| !value.is_null() && parts.is_empty();
    if is_whole(before, &old) || is_whole(after, &new) {
        let text = |value: &Value| {
            (!value.is_null()).then(|| shortened(&to_inline_yaml(value), LONGEST_VALUE))
        };
        return found.push(Difference {
            field: field.trim_start_matches('.').into(),
            before: text(before),
            after: text(after),
        });
    }
    let mut old: std::collections::BTreeMap<_, _> = old.into_iter().collect();
    let pairs = new
        .drain(..)
        .map(|(name, new)| (old.remove(&name), name, new));
    for (old, name, new) in pairs {
        compare(
            &format!("{field}{name}"),
            old.unwrap_or(&Value::Null),
            new,
            found,
        );
    }
    for (name, old) in old {
        compare(&format!("{field}{name}"), old, &Value::Null, found);
    }
}

/// Each with what it adds to a path.
fn parts(value: &Value) -> Vec<(String, &Value)> {
    let field = |(name, value): (&String, _)| match Step::is_plain_name(name) {
        true => (format!(".{name}"), value),
        false => (format!("[{name:?}]"), value),
    };
    let item = |(index, item): (usize, _)| match condition_type(item) {
        Some(name) => (format!("[{name}]"), item),
        None => (format!("[{}]", index + 1), item),
    };
    match value {
        Value::Object(fields) => {
            let is_condition = condition_type(value).is_some();
            let fields = fields.iter().filter(|it| !(is_condition && it.0 == "type"));
            fields.map(field).collect()
        }
        Value::Array(items) => items.iter().enumerate().map(item).collect(),
        _ => Vec::new(),
    }
}
