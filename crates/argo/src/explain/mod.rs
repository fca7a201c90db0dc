//! A trace in words: why a verdict came out as it did, and what Argo CD's errors leave out.
//!
//! Code stands in `backticks`.

mod absence;
pub(crate) mod cause;
mod clauses;
pub(crate) mod hint;
mod remarks;
mod sentence;
pub(crate) mod warnings;

use std::collections::BTreeMap;

use healthpad_check::Status;
use healthpad_check::explanation::{Condition, Explanation, MAX_READS, Read, Turn};
use healthpad_lua::trace;
use healthpad_manifest::{Resource, TextFile};
use serde_json::Value;

use crate::{Assessment, Reason, Traced, hook};

/// `line` turns a line of the script into the one that its sentence names.
pub fn of_script(
    script: &TextFile,
    assessment: &Assessment,
    traced: &Traced,
    resource: Resource,
    line: &dyn Fn(u32) -> u32,
) -> Explanation {
    let verdict = assessment.result.as_ref().ok();
    let status = verdict.map_or(Status::Unknown, |verdict| verdict.status);
    let Traced { trace, cause } = traced;
    let remarks = (cause.as_ref()).map(|cause| remarks::on(status, cause, trace, resource.value));
    let mut lines = BTreeMap::new();
    for statement in &trace.statements {
        *lines.entry(statement.line).or_default() |= statement.runs > 0;
    }
    // What a cut trace has not seen may still have run.
    lines.retain(|_, ran| *ran || !trace.cut);
    let tested = trace.conditions.iter().filter(|c| !c.turns.is_empty());
    let reads = trace.reads.iter().take(MAX_READS).map(|read| {
        let spans = read.sites.iter().map(|site| site.span.clone()).collect();
        Read {
            walked: read.walked,
            ..Read::new(read.path.clone(), spans, resource)
        }
    });
    Explanation {
        sentence: sentence::of(assessment, traced, resource.value, line),
        consequence: consequence(assessment, resource.value).into(),
        file: script.name().into(),
        decided: cause.as_ref().map(|cause| cause.chosen.span.clone()),
        warnings: warnings::of(script, assessment, trace, resource.value),
        remarks: remarks.unwrap_or_default(),
        lines: lines.into_iter().collect(),
        conditions: tested.map(condition).collect(),
        reads: reads.collect(),
        deciding: 0,
        cut: trace.cut || trace.reads.len() > MAX_READS,
    }
}

pub fn of_built_in(reason: Reason, assessment: &Assessment, resource: Resource) -> Explanation {
    const MOST_FIELDS: usize = 20;
    let fields = reason.fields.into_iter().take(MOST_FIELDS);
    Explanation {
        sentence: reason.sentence,
        consequence: consequence(assessment, resource.value).into(),
        deciding: fields.len(),
        reads: fields
            .map(|path| Read::new(path, Vec::new(), resource))
            .collect(),
        ..Explanation::default()
    }
}

fn condition(condition: &trace::Condition) -> Condition {
    let value = |fact: &trace::Fact| (fact.text.clone(), fact.value.to_string());
    let turns = condition.turns.iter().map(|turn| Turn {
        number: turn.number,
        held: turn.held,
        instead: None,
        values: turn.values.iter().map(value).collect(),
    });
    Condition {
        span: condition.span.clone(),
        line: condition.line,
        turns: turns.collect(),
    }
}

/// What a sync does about a resource with this health.
fn consequence(assessment: &Assessment, resource: &Value) -> &'static str {
    let status = assessment.result.as_ref().map(|verdict| verdict.status);
    match (hook::is_hook(resource), status) {
        _ if hook::is_skipped(resource) => "A sync skips this resource.",
        (true, _) if !hook::has_phase(resource) => "A sync does not run this hook.",
        (true, Err(_)) => "It is a hook, so the sync operation would end in an error.",
        (true, Ok(Status::Degraded | Status::Unknown)) => "The hook would fail.",
        (true, Ok(Status::Progressing | Status::Suspended)) => "The hook would keep running.",
        (true, Ok(_)) => "The hook would succeed.",
        (false, Ok(Status::Healthy)) => "A sync wave would go on.",
        (false, Ok(Status::Degraded)) => "A sync wave would fail.",
        (false, _) => "A sync wave would wait.",
    }
}
