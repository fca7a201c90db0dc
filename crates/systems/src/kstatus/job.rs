//! Jobs. kstatus is content with one that has started, while Flux waits for its end.

use serde_json::Value;

use super::conditions;
use super::decision::Status::{self, Current, Failed, InProgress};
use super::decision::{Decision, OrDecided, decide};
use super::field::Field;

const NOT_STARTED: &str = "The job has not started yet.";

pub(super) fn as_kstatus(top: &Field) -> OrDecided<Decision> {
    not_ended(top, parallelism(top))?;
    let start = top.at("status.startTime");
    Ok(match start.text() {
        "" => decide(InProgress, "Job not started", NOT_STARTED, &[&start]),
        _ => running(
            top,
            Current,
            "The job has started, and kstatus does not wait for its end.",
        ),
    })
}

pub(super) fn as_flux(top: &Field) -> OrDecided<Decision> {
    let suspend = top.at("spec.suspend");
    if suspend.read() == Some(&Value::Bool(true)) {
        let why = "Flux does not wait for a suspended job.";
        return Ok(decide(Current, "Job is suspended", why, &[&suspend]));
    }
    conditions::check_types(top)?;
    let parallelism = parallelism(top);
    not_ended(top, parallelism)?;
    let start = top.at("status.startTime");
    Ok(match start.text() {
        "" => {
            let message = format!("Job not started. active: 0/{parallelism}");
            decide(InProgress, &message, NOT_STARTED, &[&start])
        }
        _ => running(
            top,
            InProgress,
            "The job has started, and Flux waits for its end.",
        ),
    })
}

fn parallelism(top: &Field) -> i64 {
    top.count("spec.parallelism", 1).number
}

fn not_ended(top: &Field, parallelism: i64) -> OrDecided {
    let Some((name, condition)) = conditions::first(top, &["Complete", "Failed"], "True") else {
        return Ok(());
    };
    let (status, label, counter) = match name {
        "Complete" => (Current, "Job Completed. succeeded", "status.succeeded"),
        _ => (Failed, "Job Failed. failed", "status.failed"),
    };
    let pods = top.count(counter, 0).number;
    let completions = top.count("spec.completions", parallelism).number;
    Err(decide(
        status,
        &format!("{label}: {pods}/{completions}"),
        &format!("The job's `{name}` condition is true."),
        &[&condition.at("type"), &condition.at("status")],
    ))
}

fn running(top: &Field, status: Status, why: &str) -> Decision {
    let [succeeded, active, failed] = ["status.succeeded", "status.active", "status.failed"]
        .map(|keys| top.count(keys, 0).number);
    let message =
        format!("Job in progress. success:{succeeded}, active: {active}, failed: {failed}");
    decide(
        status,
        &message,
        why,
        &[&top.at("status.startTime"), &conditions::list(top)],
    )
}
