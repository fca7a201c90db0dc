//! The fields whose wrong type is an error, and Go's words for each such error.

use healthpad_manifest::go;
use serde_json::Value;

use super::decision::Status::Unknown;
use super::decision::{Decision, OrDecided, decide};
use super::field::Field;

#[derive(Clone, Copy)]
pub(super) enum Type {
    Text,
    Integer,
    List,
    Map,
}

impl Type {
    fn fits(self, value: &Value) -> bool {
        match self {
            Type::Text => value.is_string(),
            Type::Integer => value.is_i64(),
            Type::List => value.is_array(),
            Type::Map => value.is_object(),
        }
    }

    fn in_go(self) -> &'static str {
        match self {
            Type::Text => "string",
            Type::Integer => "int64",
            Type::List => "[]interface {}",
            Type::Map => "map[string]interface {}",
        }
    }

    fn refuse(self, field: &Field, error: &str) -> Decision {
        let wanted = match (self, field.value) {
            (Type::Text, Some(Value::Bool(_) | Value::Number(_))) => {
                "a string, so put it in quotes"
            }
            (Type::Text, _) => "a string",
            (Type::Integer, _) => "a whole number, without quotes",
            (Type::List, _) => "a list",
            (Type::Map, _) => "a map",
        };
        let why = format!("`{}` must be {wanted}.", field.path);
        decide(Unknown, error, &why, &[field])
    }
}

/// A field of `metadata` or `status`, which may be absent but not null.
pub(super) fn nested<'a>(top: &Field<'a>, keys: &str, wanted: Type) -> OrDecided<Field<'a>> {
    let section = top.at(keys.split('.').next().unwrap_or_default());
    let field = top.at(keys);
    let (culprit, value, wanted) = match (section.value, field.read()) {
        (Some(value), _) if !value.is_null() && !value.is_object() => (&section, value, Type::Map),
        (_, Some(value)) if !wanted.fits(value) => (&field, value, wanted),
        _ => return Ok(field),
    };
    let error = format!(
        ".{keys} accessor error: {} is of the type {}, expected {}",
        printed(value),
        type_of(value),
        wanted.in_go().replace(' ', "")
    );
    Err(wanted.refuse(culprit, &error))
}

/// A field that is converted to a part of a Go struct, where null is as good as absent.
///
/// `go_name` is what that part's type is called.
pub(super) fn converted(field: &Field, wanted: Type, go_name: &str) -> OrDecided {
    let misfit = |value: &&Value| !value.is_null() && !wanted.fits(value);
    let Some(value) = field.value.filter(misfit) else {
        return Ok(());
    };
    let kind = match value {
        Value::Array(_) => "slice",
        Value::Object(_) => "map",
        _ => type_of(value),
    };
    let error = match wanted {
        Type::Map => format!("cannot restore struct from: {kind}"),
        Type::List => format!("cannot restore slice from {kind}"),
        _ if value.is_i64() => format!("cannot convert int64 to {go_name}"),
        _ => "unrecognized type: string".into(),
    };
    Err(wanted.refuse(field, &error))
}

/// A field whose type kstatus takes for granted, and so panics on. Tells whether it is there.
pub(super) fn assumed(field: &Field, wanted: Type) -> OrDecided<bool> {
    let Some(value) = field.value.filter(|value| !wanted.fits(value)) else {
        return Ok(field.value.is_some());
    };
    let error = format!(
        "panic: interface conversion: interface {{}} is {}, not {}",
        type_of(value).trim_matches(['<', '>']),
        wanted.in_go()
    );
    Err(wanted.refuse(field, &error))
}

/// `%T`.
fn type_of(value: &Value) -> &'static str {
    match value {
        Value::Null => "<nil>",
        Value::Bool(_) => "bool",
        Value::Number(_) if value.is_i64() => Type::Integer.in_go(),
        Value::Number(_) => "float64",
        Value::String(_) => Type::Text.in_go(),
        Value::Array(_) => Type::List.in_go(),
        Value::Object(_) => Type::Map.in_go(),
    }
}

/// `%v`.
fn printed(value: &Value) -> String {
    match value {
        Value::Null => "<nil>".into(),
        Value::String(text) => text.clone(),
        Value::Number(number) if !number.is_i64() => {
            go::float(number.as_f64().unwrap_or_default(), 6)
        }
        Value::Bool(_) | Value::Number(_) => value.to_string(),
        Value::Array(items) => format!("[{}]", Vec::from_iter(items.iter().map(printed)).join(" ")),
        Value::Object(fields) => {
            let mut keys = Vec::from_iter(fields.keys().cloned());
            keys.sort();
            let entry = |key: &String| format!("{key}:{}", printed(&fields[key]));
            format!("map[{}]", Vec::from_iter(keys.iter().map(entry)).join(" "))
        }
    }
}
