//! A trace in words: why a verdict came out as it did, and what Argo CD's errors leave out.
//!
//! Code stands in `backticks`.

mod absence;
pub(crate) mod hint;
mod remarks;
mod sentence;
mod warnings;

use std::collections::BTreeMap;

use healthpad_check::Status;
use healthpad_check::explanation::{Condition, Explanation, MAX_READS, Read, Turn};
use healthpad_lua::trace::{self, Cause, Trace};
use healthpad_manifest::{Resource, TextFile};

use crate::{Assessment, Reason};

pub fn of_script(
    script: &TextFile,
    assessment: &Assessment,
    trace: &Trace,
    resource: Resource,
) -> Explanation {
    let verdict = assessment.result.as_ref().ok();
    let status = verdict.map_or(Status::Unknown, |verdict| verdict.status);
    let cause = status_cause(trace).filter(|_| status != Status::Empty);
    let remarks = cause.map(|cause| remarks::on(status, cause, trace, resource.value));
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
        sentence: sentence::of(assessment, trace, resource.value),
        consequence: sync_wave(status).into(),
        file: script.name().into(),
        decided: (cause.or(trace.exit.as_ref())).map(|cause| cause.chosen.span.clone()),
        warnings: warnings::of(script, trace, resource.value),
        remarks: remarks.unwrap_or_default(),
        lines: lines.into_iter().collect(),
        conditions: tested.map(condition).collect(),
        reads: reads.collect(),
        deciding: 0,
        cut: trace.cut || trace.reads.len() > MAX_READS,
    }
}

pub fn of_built_in(reason: Reason, status: Status, resource: Resource) -> Explanation {
    const MOST_FIELDS: usize = 20;
    let fields = reason.fields.into_iter().take(MOST_FIELDS);
    Explanation {
        sentence: reason.sentence,
        consequence: sync_wave(status).into(),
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

/// What a sync wave does about a resource with this status.
fn sync_wave(status: Status) -> &'static str {
    match status {
        Status::Healthy => "A sync wave would go on.",
        Status::Degraded => "A sync wave would fail.",
        _ => "A sync wave would wait.",
    }
}

/// Go takes the last of the keys that match in any letter case, in sorted order.
fn status_cause(trace: &Trace) -> Option<&Cause> {
    let fields = trace.returned.iter();
    let statuses = fields.filter(|(key, _)| key.eq_ignore_ascii_case("status"));
    statuses.max_by_key(|(key, _)| key).map(|(_, cause)| cause)
}
