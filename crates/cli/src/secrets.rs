//! What the command says of a link that may hold secrets.

use healthpad_ide::Secret;
use serde_json::{Value, json};

use crate::render::block;

/// A line for each, and so nothing if there are none.
pub fn secrets_warning(secrets: &[Secret]) -> String {
    let line = |secret| {
        block(
            "warning: ",
            &format!("The link may hold a secret. {secret}."),
        )
    };
    secrets.iter().map(line).collect()
}

/// To be merged into the link's line of JSON.
pub fn secrets_json(secrets: &[Secret]) -> Value {
    let entry = |it: &Secret| json!({ "file": it.file, "line": it.line, "what": it.what });
    let entries: Vec<_> = secrets.iter().map(entry).collect();
    let found = (!entries.is_empty()).then(|| json!({ "secrets": entries }));
    found.into()
}
