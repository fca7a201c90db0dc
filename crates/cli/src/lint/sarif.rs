//! SARIF 2.1.0, which code scanning services read.

use std::collections::BTreeSet;
use std::path::{MAIN_SEPARATOR, Path};

use healthpad_ide::Diagnostic;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::Results;

const ESCAPED_IN_PATH: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'.')
    .remove(b'-')
    .remove(b'_');

pub fn log(results: &Results) -> String {
    let findings = results.findings.iter();
    let rules: BTreeSet<_> = findings.clone().map(|finding| &finding.rule).collect();
    let result = |finding: &Diagnostic| {
        let mut result = remark(json!(finding.severity), finding);
        result["ruleId"] = json!(finding.rule);
        result
    };
    let refused = results.refused.iter().map(|it| remark(json!("error"), it));
    let notes = results.notes.iter().map(|it| remark(json!("note"), it));
    let log = json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": {
                "name": "healthpad",
                "version": env!("CARGO_PKG_VERSION"),
                "rules": Value::from_iter(rules.into_iter().map(|id| json!({ "id": id }))),
            }},
            "invocations": [{
                "executionSuccessful": results.refused.is_empty(),
                "toolExecutionNotifications": Value::from_iter(refused.chain(notes)),
            }],
            "columnKind": "unicodeCodePoints",
            "results": Value::from_iter(findings.map(result)),
        }],
    });
    format!("{log:#}\n")
}

fn remark(level: Value, diagnostic: &Diagnostic) -> Value {
    let mut place = json!({ "artifactLocation": { "uri": uri(&diagnostic.file) } });
    if let Some(at) = &diagnostic.location {
        place["region"] = json!({ "startLine": at.line, "startColumn": at.column });
    }
    json!({
        "level": level,
        "message": { "text": diagnostic.in_full() },
        "locations": [{ "physicalLocation": place }],
    })
}

fn uri(file: &str) -> String {
    let path = file.replace(MAIN_SEPARATOR, "/");
    let encoded = |path| utf8_percent_encode(path, ESCAPED_IN_PATH);
    match Path::new(file).is_absolute() {
        true => format!("file:///{}", encoded(path.trim_start_matches('/'))),
        false => encoded(path.trim_start_matches("./")).to_string(),
    }
}
