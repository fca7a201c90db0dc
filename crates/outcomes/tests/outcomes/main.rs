mod generated;
mod rows;
mod translations;

use healthpad_manifest::Identity;
use healthpad_outcomes::{Subject, Table, Target};

fn translated(table: &Table, target: Target) -> Result<String, healthpad_outcomes::Refusal> {
    let identity = Identity {
        group: "example.com".into(),
        kind: "Widget".into(),
        namespace: String::new(),
        name: "demo".into(),
    };
    let api_version = "example.com/v1".into();
    table.translate(
        target,
        &[Subject {
            api_version,
            identity,
        }],
    )
}
