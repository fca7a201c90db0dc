//! Argo CD first converts a resource to its Go type, and one field of the wrong type ends the check.

use std::collections::HashMap;
use std::sync::LazyLock;

use healthpad_manifest::{Path, Step};
use serde_json::Value;

use super::go_text::{check_quantity, check_time};
use healthpad_manifest::go_json::json_type;

/// Each struct's fields with their types, in the order in which Go converts them.
static STRUCTS: LazyLock<HashMap<&str, Vec<(&str, &str)>>> = LazyLock::new(|| {
    let mut structs = HashMap::<_, Vec<_>>::new();
    let mut current = "";
    for line in include_str!("types.txt")
        .lines()
        .filter(|line| !line.starts_with('#'))
    {
        let mut words = line.split_whitespace();
        if !line.starts_with(' ') {
            current = words.next().unwrap_or_default();
        }
        let fields = words.map(|word| word.split_once(':').unwrap_or((word, "string")));
        structs.entry(current).or_default().extend(fields);
    }
    structs
});

/// The first field that does not fit its type.
pub(super) struct Misfit {
    pub path: Path,
    /// Go's words, which do not name the field.
    pub text: String,
    pub wanted: &'static str,
}

pub(super) fn convert(kind: &str, version: &str, resource: &Value) -> Result<(), Misfit> {
    let versioned = format!("{kind}.{version}");
    let name = if STRUCTS.contains_key(versioned.as_str()) {
        &versioned
    } else {
        kind
    };
    fit(name, resource).map_err(|mut misfit| {
        misfit.path.0.reverse();
        misfit
    })
}

/// The path of a misfit leads upwards.
fn fit(name: &str, value: &Value) -> Result<(), Misfit> {
    let below = |name: &str, value: &Value, step: &dyn Fn() -> Step| {
        fit(name, value).map_err(|mut misfit| {
            misfit.path.0.push(step());
            misfit
        })
    };
    let refuse = |text: String, wanted| {
        let path = Path::default();
        Err(Misfit { path, text, wanted })
    };
    if value.is_null() {
        return Ok(());
    }
    if let Some(item) = name.strip_prefix("[]") {
        let Value::Array(items) = value else {
            return refuse(
                format!("cannot restore slice from {}", go_kind(value)),
                "a list",
            );
        };
        let mut items = items.iter().enumerate();
        return items.try_for_each(|(index, value)| below(item, value, &|| Step::Index(index)));
    }
    if let Some(item) = name.strip_prefix("{}") {
        let Value::Object(map) = value else {
            return refuse(
                format!("cannot restore map from {}", go_kind(value)),
                "a map",
            );
        };
        return map
            .iter()
            .try_for_each(|(key, value)| below(item, value, &|| Step::Key(key.clone())));
    }
    if name.starts_with(char::is_lowercase) {
        return scalar(name, value).or_else(|(text, wanted)| refuse(text, wanted));
    }
    let Value::Object(map) = value else {
        return refuse(
            format!("cannot restore struct from: {}", go_kind(value)),
            "a map",
        );
    };
    STRUCTS[name]
        .iter()
        .try_for_each(|&(key, name)| match map.get(key) {
            _ if key.is_empty() => fit(name, value),
            Some(value) => below(name, value, &|| Step::Key(key.into())),
            None => Ok(()),
        })
}

fn scalar(name: &str, value: &Value) -> Result<(), (String, &'static str)> {
    let unmarshal = |what: &str, target| {
        format!("json: cannot unmarshal {what} into Go value of type {target}")
    };
    let is_whole = value.as_f64().is_some_and(|number| number.fract() == 0.0);
    let result = match (name, value) {
        ("string" | "port" | "bytes", Value::String(_))
        | ("bool", Value::Bool(_))
        | ("quantity", Value::Number(_)) => Ok(()),
        ("int32" | "int64", Value::Number(_)) if is_whole => Ok(()),
        ("int32" | "int64", Value::Number(_)) => Err(format!("cannot convert float64 to {name}")),
        ("string", _) if value.is_i64() => Err("cannot convert int64 to string".into()),
        ("time", Value::String(text)) => check_time(text),
        ("time", _) => Err(unmarshal(json_type(value), "string")),
        ("port", _)
            if value
                .as_i64()
                .is_some_and(|port| i32::try_from(port).is_ok()) =>
        {
            Ok(())
        }
        ("port", Value::Number(number)) => Err(unmarshal(&format!("number {number}"), "int32")),
        ("port", _) => Err(unmarshal(json_type(value), "int32")),
        ("quantity", _) => check_quantity(value.as_str().unwrap_or_default()),
        ("bytes", Value::Array(_)) => Ok(()),
        ("bytes", _) => Err(format!("cannot restore slice from {}", go_kind(value))),
        _ => Err(format!("unrecognized type: {name}")),
    };
    let wanted = match name {
        "string" if value.is_boolean() || value.is_number() => "a string, so put it in quotes",
        "string" | "bytes" => "a string",
        "bool" => "`true` or `false`, without quotes",
        "time" => "a time such as `2026-01-15T12:00:00Z`",
        "port" => "a whole number or a string",
        "quantity" => "a quantity such as `500m` or `1Gi`",
        _ => "a whole number, without quotes",
    };
    result.map_err(|text| (text, wanted))
}

fn go_kind(value: &Value) -> &'static str {
    match value {
        Value::Array(_) => "slice",
        Value::Object(_) => "map",
        Value::Number(_) if value.is_i64() => "int64",
        Value::Number(_) => "float64",
        _ => json_type(value),
    }
}

#[cfg(test)]
mod tests {
    use super::STRUCTS;

    #[test]
    fn every_type_is_defined() {
        let scalars = [
            "string", "bool", "int32", "int64", "time", "port", "quantity", "bytes",
        ];
        for (field, name) in STRUCTS.values().flatten() {
            let name = name.trim_start_matches(['[', ']', '{', '}']);
            assert!(
                scalars.contains(&name) || STRUCTS.contains_key(name),
                "{field}:{name}"
            );
        }
    }
}
