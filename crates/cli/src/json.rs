//! What `--json` prints. Every key here is a promise, and is listed in `docs/command.md`.

use healthpad_ide::{Diagnostic, Outcome, ScriptError, Status};
use serde_json::{Value, json};

use crate::render::is_harmful;

pub fn outcome(outcome: &Outcome) -> Value {
    match outcome {
        Outcome::Verdict(verdict) => json!({
            "status": verdict.status,
            "message": verdict.message,
            "source": verdict.source,
            "note": verdict.note,
        }),
        Outcome::ScriptError(error) => json!({
            "status": Status::Unknown,
            "message": error.text,
            "error": error.text,
            "line": error.line,
            "hint": error.hint,
            "needsOpenLibs": error.needs_open_libs,
        }),
        Outcome::NoCheck(_) => json!({ "none": true }),
        Outcome::Refused(cause) => input_error(cause),
    }
}

pub fn action_error(error: &ScriptError) -> Value {
    json!({ "error": error.text, "line": error.line, "hint": error.hint })
}

pub fn input_error(error: &Diagnostic) -> Value {
    merge([json!({ "inputError": error.to_string() }), place(error)])
}

pub fn place(diagnostic: &Diagnostic) -> Value {
    let column = diagnostic.location.as_ref().map(|at| at.column);
    json!({ "file": diagnostic.file, "line": diagnostic.line(), "column": column })
}

/// One object with the keys of all the given ones.
pub fn merge<const N: usize>(objects: [Value; N]) -> Value {
    let entries = |object| match object {
        Value::Object(entries) => Some(entries),
        _ => None,
    };
    Value::Object(objects.into_iter().filter_map(entries).flatten().collect())
}

/// JSON leaves some control characters as they are, and this line may well land in a terminal.
pub fn line(value: &Value) -> String {
    let mut line = String::new();
    for c in value.to_string().chars() {
        if is_harmful(c) {
            line.push_str(&format!("\\u{:04x}", u32::from(c)));
        } else {
            line.push(c);
        }
    }
    line
}
