//! An evaluation as a search sees it.

use healthpad_check::probe::{Conclusion, Probe, Read, Stance};
use healthpad_check::{Status, weight};
use healthpad_manifest::Resource;

use super::{Detail, Evaluation, place_of};

pub fn of<D: Detail>(
    evaluation: &Evaluation<D>,
    subjects: &[Resource],
    waits_through_errors: bool,
) -> Probe {
    let (resource, errors) = (subjects[0].value, &evaluation.session.errors);
    let runs = evaluation.runs_on(resource);
    let failed = runs.iter().copied().find(|run| run.result.is_err());
    let is_new = resource["status"]
        .as_object()
        .is_none_or(|status| status.is_empty());
    let stance = match evaluation.ruling.status {
        _ if failed.is_some() && is_new && waits_through_errors => Stance::Waiting,
        _ if failed.is_some() => Stance::Crash,
        Status::Unknown if !errors.is_empty() => Stance::Invalid,
        status => Stance::of(status),
    };
    let error = failed.and_then(|run| run.result.clone().err());
    let traces = || runs.iter().flat_map(|run| &run.trace);
    let paths = traces()
        .flat_map(|trace| &trace.reads)
        .map(|read| &read.path);
    let others: u64 = subjects[1..].iter().map(|other| weight(other.value)).sum();
    Probe {
        reads: Read::with_parents(paths, resource),
        notes: traces().map(|trace| trace.notes.clone()).sum(),
        has_result: evaluation.ruling.detail.is_ok() && !stance.is_fault(),
        is_vacuous: evaluation.session.is_vacuous,
        is_partial: traces().any(|trace| trace.cut),
        effort: others + evaluation.effort(),
        conclusion: Conclusion {
            stance,
            status: evaluation.ruling.word.clone(),
            message: error.unwrap_or_else(|| evaluation.message()),
            file: None,
            line: place_of(failed.or(evaluation.decider())).map(|place| place.line),
            note: errors.first().and_then(|error| error.hint.clone()),
        },
    }
}
