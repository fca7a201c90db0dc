//! What Argo CD makes of the value that a script returns.

use healthpad_check::{ScriptError, Source, Status, Verdict};
use healthpad_lua::Returned;
use healthpad_manifest::go_json;
use serde_json::{Map, Value};

const EXAMPLE: &str = r#"`return { status = "Healthy", message = "…" }`"#;

pub(crate) fn read(returned: Returned) -> Result<Verdict, ScriptError> {
    match returned {
        Returned::Table(Value::Object(fields)) => Ok(read_fields(&fields).unwrap_or_else(empty)),
        Returned::Table(_) => Ok(empty(
            "The script returned a table without named fields".into(),
        )),
        Returned::Nil => Ok(empty("The script returned nothing".into())),
        Returned::Other(lua_type) => Err(ScriptError {
            text: format!("expect table output from Lua script, not {lua_type}"),
            hint: Some(format!(
                "The last value returned must be a table: {EXAMPLE}."
            )),
            ..ScriptError::default()
        }),
    }
}

pub(crate) fn blank_script() -> Verdict {
    let note = format!("The script is empty. The shortest check is {EXAMPLE}.");
    verdict(Status::Empty, "", Some(note))
}

/// Fails with the reason why the status is empty.
fn read_fields(fields: &Map<String, Value>) -> Result<Verdict, String> {
    let (name, message) = (text(fields, "status")?, text(fields, "message")?);
    if let Some(status) = name.and_then(Status::named) {
        return Ok(verdict(status, message.unwrap_or_default(), None));
    }
    let cause = match name {
        Some(name) => format!("The script returned the status \"{name}\""),
        None => "The returned table has no `status`".into(),
    };
    let valid = Status::VALID.map(Status::as_str).join(", ");
    let note = format!("{cause}. It must be exactly one of: {valid}.");
    Ok(verdict(
        Status::Unknown,
        "Lua returned an invalid health status",
        Some(note),
    ))
}

/// One field of the wrong type makes Argo CD drop the whole result.
fn text<'a>(fields: &'a Map<String, Value>, name: &str) -> Result<Option<&'a str>, String> {
    let mut entries = go_json::field(fields, name).into_iter();
    entries.try_fold(None, |_, (key, value)| {
        let found = match value {
            Value::String(text) => return Ok(Some(text.as_str())),
            Value::Bool(_) => "boolean",
            Value::Number(_) => "number",
            _ => "table",
        };
        Err(format!("The returned `{key}` is a {found}, not a string"))
    })
}

fn empty(cause: String) -> Verdict {
    let note = format!("{cause}, so Argo CD records an empty status and reports no error.");
    verdict(Status::Empty, "", Some(note))
}

fn verdict(status: Status, message: &str, note: Option<String>) -> Verdict {
    Verdict {
        note,
        ..Verdict::new(status, message, Source::Script)
    }
}
