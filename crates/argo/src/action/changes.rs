//! What an action would do to the cluster.

use healthpad_check::Release;
use healthpad_manifest::Identity;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::execute::{Contract, Refusal, execute, input};
use super::go_text::{self, fields, mismatch};
use super::{Ran, Script};
use crate::{Settings, releases};

const CONTRACT: Contract = Contract {
    encoding_prefix: "",
    hint: "An action ends with `return obj`, or returns a list such as \
           `{ { operation = \"create\", resource = job } }`.",
};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Change {
    pub operation: Operation,
    /// The whole resource, as the script left it. Null if the entry names none.
    pub resource: Value,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Operation {
    Create,
    Patch,
    /// The entry names no operation, and Argo CD passes over it without a word.
    #[serde(rename = "")]
    Missing,
}

/// Runs an action on a resource. A cluster never opens the libraries for it.
pub fn run(
    script: &Script,
    resource: &Value,
    params: &[(String, String)],
    settings: Settings,
) -> Ran<Vec<Change>> {
    let input = input(resource, params, settings);
    execute(script, &input, &CONTRACT, |table| {
        changes(&table, resource, settings.release)
    })
}

fn changes(table: &Value, original: &Value, release: Release) -> Result<Vec<Change>, Refusal> {
    let mut changes = match table {
        Value::Array(entries) => list(entries)?,
        object => vec![Change {
            operation: Operation::Patch,
            resource: resource(object)?,
        }],
    };
    for change in &mut changes {
        if change.operation == Operation::Patch {
            if change.resource.is_null() {
                return Err(Refusal {
                    text: "runtime error: invalid memory address or nil pointer dereference".into(),
                    hint: "Argo CD panics on a `patch` entry that has no `resource`.".into(),
                });
            }
            restore_empty_maps(&mut change.resource, original, release)?;
        }
        round_large_numbers(&mut change.resource);
    }
    Ok(changes)
}

/// Go reads on past an entry that is not a map, so a fault inside a later one is told first.
fn list(entries: &[Value]) -> Result<Vec<Change>, Refusal> {
    let maps = entries.iter().filter_map(Value::as_object);
    let changes = maps.map(change).collect::<Result<_, _>>()?;
    match entries.iter().find(|entry| !entry.is_object()) {
        Some(entry) => Err(malformed(mismatch(entry, None, "lua.ImpactedResource"))),
        None => Ok(changes),
    }
}

fn change(entry: &Map<String, Value>) -> Result<Change, Refusal> {
    let mut change = Change {
        operation: Operation::Missing,
        resource: Value::Null,
    };
    for (name, value) in fields(entry, &["operation", "resource"]) {
        match (name, value.as_str()) {
            ("resource", _) => change.resource = resource(value)?,
            (_, Some("create")) => change.operation = Operation::Create,
            (_, Some("patch")) => change.operation = Operation::Patch,
            _ => {
                return Err(Refusal {
                    text: format!("unsupported operation: {}", go_text::json(value)),
                    hint: "The operation is `\"create\"` or `\"patch\"`, in lower case.".into(),
                });
            }
        }
    }
    Ok(change)
}

fn resource(value: &Value) -> Result<Value, Refusal> {
    if !value.is_object() {
        let field = Some("ImpactedResource.resource");
        return Err(malformed(mismatch(value, field, "map[string]interface {}")));
    }
    if Identity::of(value).kind.is_empty() {
        return Err(Refusal {
            text: format!("Object 'Kind' is missing in '{}'", go_text::json(value)),
            hint: "Return whole resources, each with its `kind` and `apiVersion`, and not only \
                   the fields that change."
                .into(),
        });
    }
    Ok(value.clone())
}

fn malformed(text: String) -> Refusal {
    let hint = CONTRACT.hint.into();
    Refusal { text, hint }
}

/// An empty table leaves Lua as `[]`. It is a map again where the original had a map under that key.
fn restore_empty_maps(
    value: &mut Value,
    original: &Value,
    release: Release,
) -> Result<(), Refusal> {
    match (value, original) {
        (Value::Object(entries), Value::Object(originals)) => {
            for (key, value) in entries {
                match originals.get(key) {
                    Some(map @ Value::Object(_)) if value.as_array().is_some_and(Vec::is_empty) => {
                        *value = match release.has(&releases::MAP_CLEARED) {
                            true => Map::new().into(),
                            false => map.clone(),
                        };
                    }
                    Some(original) => restore_empty_maps(value, original, release)?,
                    None => {}
                }
            }
        }
        (Value::Array(items), Value::Array(originals)) => {
            for (at, item) in items.iter_mut().enumerate() {
                match originals.get(at) {
                    Some(original) => restore_empty_maps(item, original, release)?,
                    None if release.has(&releases::LIST_GROWN) => break,
                    None if item.is_object() || item.is_array() => {
                        return Err(out_of_range(at, originals.len()));
                    }
                    None => {}
                }
            }
        }
        _ => {}
    }
    Ok(())
}

fn out_of_range(index: usize, length: usize) -> Refusal {
    Refusal {
        text: format!("runtime error: index out of range [{index}] with length {length}"),
        hint: "This release panics when an action adds a table to the end of a list.".into(),
    }
}

/// Past 2^53, the digits that Go writes are no longer the float's exact value.
fn round_large_numbers(value: &mut Value) {
    const EXACT: f64 = (1u64 << 53) as f64;
    match value {
        Value::Object(entries) => entries.values_mut().for_each(round_large_numbers),
        Value::Array(items) => items.iter_mut().for_each(round_large_numbers),
        Value::Number(number) => {
            let large = number.as_f64().filter(|float| float.abs() > EXACT);
            if let Some(written) = large.and_then(|float| go_text::number(float).parse().ok()) {
                *number = written;
            }
        }
        _ => {}
    }
}
