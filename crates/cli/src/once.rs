//! What a verdict that is not healthy is waiting for.

use healthpad_ide::{Judged, Once};
use serde_json::{Value, json};

use crate::render::block;

pub fn for_people(once: &Option<Option<Once>>) -> String {
    let found = once.iter().flatten();
    found.map(|once| block("", &once.sentence)).collect()
}

pub fn below_table(Judged { report, once, .. }: &Judged) -> String {
    let found = report.subject.iter().zip(once.iter().flatten());
    let line = |(subject, once): (_, &Once)| block("", &format!("{subject}: {}", once.sentence));
    found.map(line).collect()
}

/// No key at all where nothing was looked for.
pub fn for_programs(once: &Option<Option<Once>>) -> Value {
    let found = |once: &Once| {
        json!({
            "sentence": once.sentence,
            "status": once.status,
            "subject": once.subject,
            "changes": once.patch,
        })
    };
    let key = |once: &Option<Once>| json!({ "healthyOnce": once.as_ref().map(found) });
    once.as_ref().map(key).into()
}
