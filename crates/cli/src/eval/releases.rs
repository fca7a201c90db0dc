//! Where another release of Argo CD would answer otherwise.

use healthpad_ide::releases::{self, Elsewhere, Otherwise};
use healthpad_ide::{Judged, Release};
use serde_json::{Value, json};

use crate::json::merge;
use crate::render::block;

pub fn for_people(elsewhere: &Elsewhere) -> String {
    let line = |answer: &Otherwise| {
        block(
            "releases: ",
            &format!("{} {}", answer.sentence, answer.cause.sentence),
        )
    };
    elsewhere.differing.iter().map(line).collect()
}

/// Below a table, for a resource whose status is another elsewhere.
pub fn for_table(
    Judged {
        report, elsewhere, ..
    }: &Judged,
) -> String {
    let subject = report.subject.clone().unwrap_or_default();
    let answers = elsewhere.differing.iter();
    answers
        .filter(|answer| answer.status != report.outcome.status())
        .map(|answer| block("releases: ", &format!("{subject}: {}", answer.sentence)))
        .collect()
}

pub fn for_programs(chosen: Option<Release>, elsewhere: &Elsewhere) -> Value {
    let Elsewhere {
        differing,
        unconsulted,
    } = elsewhere;
    let answer = |answer: &Otherwise| {
        json!({
            "releases": names(&answer.releases),
            "status": answer.status,
            "message": answer.message,
            "cause": answer.cause.sentence,
        })
    };
    let others = Value::from_iter(differing.iter().map(answer));
    merge([
        json!({ "release": chosen.unwrap_or(releases::DEFAULT).series().to_string() }),
        (!differing.is_empty())
            .then(|| json!({ "otherReleases": others }))
            .into(),
        (!unconsulted.is_empty())
            .then(|| json!({ "unconsultedReleases": names(unconsulted) }))
            .into(),
    ])
}

fn names(releases: &[Release]) -> Value {
    releases.iter().map(Release::to_string).collect()
}
