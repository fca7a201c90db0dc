//! What kstatus makes of a resource that a check calls Healthy.

use healthpad_check::subjects::Item;
use healthpad_check::{Check, Options, Report, Status, SystemInfo};
use healthpad_manifest::Resource;
use healthpad_manifest::prose::excerpt;
use healthpad_systems::kstatus;
use serde_json::Value;

use crate::Setup;

/// Sentences, if the report says Healthy of a resource that kstatus finds unfinished or failed.
pub(super) fn second_opinion(
    system: &SystemInfo,
    report: &Report,
    resource: &Value,
    now: i64,
) -> Option<String> {
    let verdict = report.outcome.verdict();
    let verdict = verdict.filter(|it| it.status == Status::Healthy && *system != kstatus::INFO)?;
    let objection = objection(resource, now)?;
    Some(format!(
        "The check says {}, but {objection}",
        verdict.word()
    ))
}

/// The same for the resources behind a verdict. There is none on several that are judged together.
pub(crate) fn opinion_on(setup: &Setup, report: &Report, group: &[Item]) -> Option<String> {
    let [Ok(only)] = group else { return None };
    second_opinion(setup.system, report, only.value(), setup.now)
}

/// The same where there is no report yet. The check is run only if kstatus objects.
pub(crate) fn opinion_by(setup: &Setup, check: &dyn Check, group: &[Item]) -> Option<String> {
    let [Ok(only)] = group else { return None };
    objection(only.value(), setup.now)?;
    let report = check.run(&[Resource::bare(only.value())], Options::at(setup.now));
    opinion_on(setup, &report, group)
}

pub(super) fn objection(resource: &Value, now: i64) -> Option<String> {
    let assessment = kstatus::assess(resource, now);
    let state = match assessment.status {
        kstatus::Status::InProgress => "is still reconciling",
        kstatus::Status::Failed => "has failed",
        _ => return None,
    };
    let message = match excerpt(&assessment.message).trim_end_matches('.') {
        "" => String::new(),
        message => format!(" ({message})"),
    };
    let why = assessment.why;
    Some(format!("kstatus says that it {state}{message}. {why}"))
}
