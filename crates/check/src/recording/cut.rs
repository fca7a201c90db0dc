//! Tells a last version that was cut off, though what is left of it still parses.
//!
//! A field may also have gone for good, so only those count that no controller takes away.

use serde_json::Value;

use crate::vocabulary::{OBSERVED_GENERATION, PHASE_FIELDS};

const LASTING: [&str; 7] = [
    "metadata",
    "name",
    "uid",
    "spec",
    "conditions",
    "type",
    OBSERVED_GENERATION,
];
/// They go when all is well.
const PASSING: [&str; 3] = ["error", "message", "reason"];

/// Whether `now` stops where the version before it went on.
pub(super) fn lacks_end(now: &Value, before: &Value, is_mid_line: bool) -> bool {
    match (now, before) {
        (Value::Object(fields), Value::Object(earlier)) => {
            let Some((last, value)) = fields.iter().next_back() else {
                return false;
            };
            let is_missed = |name: &String| match name.as_str() {
                name if LASTING.contains(&name) || PHASE_FIELDS.contains(&name) => true,
                name => {
                    let lower = name.to_ascii_lowercase();
                    is_mid_line && !PASSING.iter().any(|word| lower.ends_with(word))
                }
            };
            // kubectl sorts the keys.
            let is_later = |name: &&String| *name > last && !fields.contains_key(*name);
            earlier.keys().filter(is_later).any(is_missed)
                || lacks_end(value, &before[last], is_mid_line)
        }
        (Value::Array(items), Value::Array(earlier)) => {
            let Some(last) = items.last() else {
                return false;
            };
            let same_place = earlier.get(items.len() - 1).or(earlier.last());
            same_place.is_some_and(|it| lacks_end(last, it, is_mid_line))
        }
        (Value::String(start), Value::String(whole)) => {
            is_mid_line && start.len() < whole.len() && whole.starts_with(start)
        }
        // A key without its value, or the first letters of a key.
        (Value::Null, _) => !before.is_null() || is_mid_line,
        (Value::String(_), Value::Object(_) | Value::Array(_)) => true,
        _ => false,
    }
}

/// Whether `now`, which has no spec and no status, stops early. `other` is the version above it.
pub(super) fn is_only_a_start(now: &Value, other: &Value) -> bool {
    let lacks = |name: &str| now[name].is_null() && !other[name].is_null();
    let lacks_uid = now["metadata"]["uid"].is_null() && !other["metadata"]["uid"].is_null();
    lacks("kind") || lacks("metadata") || lacks_uid || lacks("spec") && now["kind"] == other["kind"]
}
