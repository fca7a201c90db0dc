//! The kinds that one phase, one list or one condition decides.

use super::{Decision, Field, decide};
use crate::releases;
use healthpad_check::Status::{Degraded, Healthy, Progressing, Suspended, Unknown};
use healthpad_check::{Change, Release};

pub(super) fn service(top: &Field) -> Decision {
    let kind = top.at("spec.type");
    match kind.text() {
        "LoadBalancer" => load_balancer(top, Some(&kind)),
        _ => decide(
            Healthy,
            "",
            "Only a `LoadBalancer` has anything to wait for.",
            [&kind],
        ),
    }
}

pub(super) fn ingress(top: &Field) -> Decision {
    load_balancer(top, None)
}

fn load_balancer(top: &Field, kind: Option<&Field>) -> Decision {
    let addresses = top.at("status.loadBalancer.ingress");
    let (status, why) = match addresses.items().next() {
        Some(_) => (
            Healthy,
            "The load balancer's list of addresses is not empty.",
        ),
        None => (Progressing, "The load balancer has no address yet."),
    };
    decide(status, "", why, kind.into_iter().chain([&addresses]))
}

pub(super) fn claim(top: &Field) -> Decision {
    let phase = top.at("status.phase");
    let (status, why) = match phase.text() {
        "Bound" => (Healthy, "The claim is bound to a volume."),
        "Pending" => (Progressing, "The claim waits for a volume."),
        "Lost" => (Degraded, "The claim has lost its volume."),
        _ => (
            Unknown,
            "The phase is none of `Bound`, `Pending` and `Lost`.",
        ),
    };
    decide(status, "", why, [&phase])
}

pub(super) fn workflow(top: &Field) -> Decision {
    let phase = top.at("status.phase");
    let (status, why) = match phase.text() {
        "" | "Pending" | "Running" => (Progressing, "The workflow has not ended."),
        "Succeeded" => (Healthy, "The workflow has succeeded."),
        "Failed" | "Error" => (Degraded, "The workflow has failed."),
        _ => (Unknown, "The workflow has no phase that the check knows."),
    };
    decide(status, top.at("status.message").text(), why, [&phase])
}

pub(super) fn api_service(top: &Field) -> Decision {
    let conditions = top.at("status.conditions");
    let Some(available) = conditions.of_type("Available") else {
        let why = "There is no `Available` condition yet.";
        return decide(Progressing, "Waiting to be processed", why, [&conditions]);
    };
    let [state, reason, message] = ["status", "reason", "message"].map(|key| available.at(key));
    let (status, why) = match state.text() {
        "True" => (Healthy, "The `Available` condition is true."),
        _ => (Progressing, "The `Available` condition is not true."),
    };
    decide(
        status,
        format!("{}: {}", reason.text(), message.text()),
        why,
        [&state],
    )
}

pub(super) fn job_change(top: &Field) -> Option<&'static Change> {
    let suspended = top.at("status.conditions").of_type("Suspended");
    suspended.map(|_| &releases::SUSPENDED_JOB)
}

/// `Failed` and `Complete` count whatever their status, and the last message wins.
pub(super) fn job(top: &Field, release: Release) -> Decision {
    let conditions = top.at("status.conditions");
    let of_types = |types: &'static [&str]| {
        let all = conditions.items();
        all.filter(move |condition| types.contains(&condition.at("type").text()))
    };
    if let Some(failed) = of_types(&["Failed"]).last() {
        let why = "The job has a `Failed` condition.";
        return decide(
            Degraded,
            failed.at("message").text(),
            why,
            [&failed.at("type")],
        );
    }
    let Some(last) = of_types(&["Complete", "Suspended"]).last() else {
        let why = "The job has no `Complete`, `Failed` or `Suspended` condition yet.";
        return decide(Progressing, "", why, [&conditions]);
    };
    let message = last.at("message").text();
    let mut states = of_types(&["Suspended"]).map(|condition| condition.at("status"));
    if let Some(state) = states.find(|state| state.text() == "True") {
        let has_message = release.has(&releases::SUSPENDED_JOB);
        return decide(
            Suspended,
            if has_message { message } else { "" },
            "The `Suspended` condition is true.",
            [&state],
        );
    }
    match of_types(&["Complete"]).last() {
        Some(complete) => decide(
            Healthy,
            message,
            "The job has a `Complete` condition.",
            [&complete.at("type")],
        ),
        None => {
            let why = "A `Suspended` condition that is not true counts as complete, even while the job runs.";
            decide(
                Healthy,
                message,
                why,
                [&last.at("type"), &last.at("status")],
            )
        }
    }
}
