//! Values as YAML that Kubernetes reads back the same, laid out as kubectl prints it.

use serde_json::{Map, Value};

use crate::scalar;

/// Past this many bytes, YAML wants a key announced with `?`.
const LONGEST_SIMPLE_KEY: usize = 1_000;

/// A value in block style, ending in a line break. Text of several lines is a `|` block.
///
/// Indent every line alike to place it under a key or in a list.
pub fn to_yaml(value: &Value) -> String {
    let mut text = String::new();
    write_value(&mut text, value, 0);
    text
}

/// A value on one line, to follow `key: ` or `- `. Lists and maps stand in brackets.
pub fn to_inline_yaml(value: &Value) -> String {
    match value {
        Value::String(text) => inline_string(text),
        _ => to_quoted_yaml(value),
    }
}

/// Goes on from the middle of a line. `column` is where the value's further lines start.
fn write_value(text: &mut String, value: &Value, column: usize) {
    match value {
        Value::Object(fields) if !fields.is_empty() => write_map(text, fields, column),
        Value::Array(items) if !items.is_empty() => {
            for item in items {
                indent(text, column);
                text.push_str("- ");
                write_value(text, item, column + 2);
            }
        }
        Value::String(lines) if fits_block(lines) => write_block(text, lines, column.max(2)),
        _ => *text += &(to_inline_yaml(value) + "\n"),
    }
}

fn write_map(text: &mut String, fields: &Map<String, Value>, column: usize) {
    for (key, value) in fields {
        indent(text, column);
        let key = inline_string(key);
        if key.len() > LONGEST_SIMPLE_KEY {
            *text += &format!("? {key}\n");
            indent(text, column);
        } else {
            text.push_str(&key);
        }
        let (colon, column) = match value {
            Value::Object(fields) if !fields.is_empty() => (":\n", column + 2),
            Value::Array(items) if !items.is_empty() => (":\n", column),
            _ => (": ", column + 2),
        };
        text.push_str(colon);
        write_value(text, value, column);
    }
}

fn write_block(text: &mut String, lines: &str, column: usize) {
    let indentation = if lines.starts_with(char::is_whitespace) {
        "2"
    } else {
        ""
    };
    let ending = match lines.strip_suffix('\n') {
        None => "-",
        Some(rest) if rest.ends_with('\n') => "+",
        Some(_) => "",
    };
    *text += &format!("|{indentation}{ending}\n");
    for line in lines.lines() {
        if !line.is_empty() {
            indent(text, column);
        }
        text.extend([line, "\n"]);
    }
}

/// Does nothing after a `- `, where the first entry shares the line.
fn indent(text: &mut String, column: usize) {
    if text.ends_with('\n') {
        text.push_str(&" ".repeat(column));
    }
}

fn fits_block(text: &str) -> bool {
    text.contains('\n')
        && !text.trim().is_empty()
        && !text.contains(|c| needs_escape(c) && c != '\n' && c != '\t')
}

/// The same with every text in quotes, which is valid in JSON and anywhere in YAML.
pub fn to_quoted_yaml(value: &Value) -> String {
    match value {
        Value::String(text) => quoted(text),
        Value::Array(items) => {
            let items: Vec<_> = items.iter().map(to_quoted_yaml).collect();
            format!("[{}]", items.join(", "))
        }
        Value::Object(fields) => {
            let field = |(key, value): (&String, _)| {
                let key = quoted(key);
                let mark = if key.len() > LONGEST_SIMPLE_KEY {
                    "? "
                } else {
                    ""
                };
                format!("{mark}{key}: {}", to_quoted_yaml(value))
            };
            let fields: Vec<_> = fields.iter().map(field).collect();
            format!("{{{}}}", fields.join(", "))
        }
        Value::Null | Value::Bool(_) | Value::Number(_) => value.to_string(),
    }
}

fn inline_string(text: &str) -> String {
    let is_plain = text.starts_with(|c: char| c.is_alphanumeric() || matches!(c, '_' | '/'))
        && !text.ends_with([' ', ':'])
        && !text.contains(": ")
        && !text.contains(" #")
        && !text.contains(needs_escape)
        && !scalar::may_be_typed(text);
    if is_plain { text.into() } else { quoted(text) }
}

fn quoted(text: &str) -> String {
    let mut quoted = String::from('"');
    for c in text.chars() {
        match c {
            '"' | '\\' => quoted.extend(['\\', c]),
            '\n' => quoted.push_str("\\n"),
            '\r' => quoted.push_str("\\r"),
            '\t' => quoted.push_str("\\t"),
            _ if needs_escape(c) => quoted += &format!("\\u{:04x}", u32::from(c)),
            _ => quoted.push(c),
        }
    }
    quoted + "\""
}

/// What YAML forbids, or takes for a line break or a byte-order mark.
fn needs_escape(c: char) -> bool {
    c.is_control()
        || matches!(
            c,
            '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}'
        )
}
