//! The texts of Go's JSON package that appear in Argo CD's errors.

use std::io::{self, Write};

use healthpad_manifest::go_json;
use serde::Serialize;
use serde_json::ser::Formatter;
use serde_json::{Map, Serializer, Value};

/// A value of the wrong type for a struct's `field`, or for the whole if there is no field.
pub(super) fn mismatch(value: &Value, field: Option<&str>, go_type: &str) -> String {
    let found = go_json::json_type(value);
    let target = field.map_or("value".into(), |field| format!("struct field {field}"));
    format!("json: cannot unmarshal {found} into Go {target} of type {go_type}")
}

/// The values for a struct with these fields, in the order in which Go meets them.
pub(super) fn fields<'a>(
    object: &'a Map<String, Value>,
    names: &[&'static str],
) -> impl Iterator<Item = (&'static str, &'a Value)> {
    let mut found = Vec::new();
    for &name in names {
        let entries = go_json::field(object, name).into_iter();
        found.extend(entries.map(|(key, value)| (key, name, value)));
    }
    found.sort_by_key(|(key, ..)| *key);
    found.into_iter().map(|(_, name, value)| (name, value))
}

/// A value as Go writes it.
pub(super) fn json(value: &Value) -> String {
    let mut bytes = Vec::new();
    value
        .serialize(&mut Serializer::with_formatter(&mut bytes, Go))
        .expect("a value can be written to memory");
    String::from_utf8(bytes).expect("JSON is UTF-8")
}

/// Go writes the shortest digits that mean the same float, and pads them with zeros.
pub(super) fn number(value: f64) -> String {
    match value.abs() {
        1e21.. => format!("{value:e}").replace('e', "e+"),
        size if size != 0.0 && size < 1e-6 => format!("{value:e}"),
        _ => value.to_string(),
    }
}

struct Go;

impl Formatter for Go {
    fn write_i64<W: ?Sized + Write>(&mut self, out: &mut W, value: i64) -> io::Result<()> {
        self.write_f64(out, value as f64)
    }

    fn write_u64<W: ?Sized + Write>(&mut self, out: &mut W, value: u64) -> io::Result<()> {
        self.write_f64(out, value as f64)
    }

    fn write_f64<W: ?Sized + Write>(&mut self, out: &mut W, value: f64) -> io::Result<()> {
        out.write_all(number(value).as_bytes())
    }

    fn write_string_fragment<W: ?Sized + Write>(
        &mut self,
        out: &mut W,
        text: &str,
    ) -> io::Result<()> {
        text.chars().try_for_each(|c| match c {
            '<' | '>' | '&' | '\u{2028}' | '\u{2029}' => write!(out, "\\u{:04x}", u32::from(c)),
            _ => write!(out, "{c}"),
        })
    }
}
