//! How Go fills a struct's field from a JSON object that Go itself wrote.

use serde_json::{Map, Value};

/// The entries that are decoded into the field `name`, in order, so that the last one counts.
///
/// Keys match in any letter case and arrive sorted. A null changes nothing.
pub fn field<'a>(object: &'a Map<String, Value>, name: &str) -> Vec<(&'a str, &'a Value)> {
    let entries = object.iter().map(|(key, value)| (key.as_str(), value));
    let mut matches: Vec<_> = entries
        .filter(|(key, value)| !value.is_null() && key.chars().map(fold).eq(name.chars().map(fold)))
        .collect();
    matches.sort_by_key(|(key, _)| *key);
    matches
}

/// Unicode has two more letters that fold to ASCII: the long s and the kelvin sign.
fn fold(c: char) -> char {
    match c {
        '\u{17f}' => 's',
        '\u{212a}' => 'k',
        _ => c.to_ascii_lowercase(),
    }
}

/// What Go's errors call a value's type.
pub fn json_type(value: &Value) -> &'static str {
    match value {
        Value::Null => "null",
        Value::Bool(_) => "bool",
        Value::Number(_) => "number",
        Value::String(_) => "string",
        Value::Array(_) => "array",
        Value::Object(_) => "object",
    }
}
