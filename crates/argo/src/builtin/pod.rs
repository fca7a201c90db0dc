//! Pods, which are judged by their phase and by whether they are meant to keep running.

use healthpad_manifest::go::quoted;

use super::{Decision, Field, decide};
use crate::{hook, releases};
use healthpad_check::Status::{Degraded, Healthy, Progressing, Unknown};
use healthpad_check::{Change, Release};

const IGNORE_RESTART_POLICY: &str = "argocd.argoproj.io/ignore-restart-policy";

pub(super) fn pod(top: &Field, release: Release) -> Decision {
    let (policy, annotation) = (
        top.at("spec.restartPolicy"),
        top.annotation(IGNORE_RESTART_POLICY),
    );
    let keeps_running = match policy.text() {
        "Always" => Some(&policy),
        _ if !release.has(&releases::RESTART_ANNOTATION) => None,
        _ if annotation.text() == "true" && !hook::is_hook(top.value) => Some(&annotation),
        _ => None,
    };
    if let Some(decision) = keeps_running.and_then(|cause| stuck(top, cause)) {
        return decision;
    }
    let (phase, message) = (top.at("status.phase"), top.at("status.message").text());
    let (status, why) = match (phase.text(), policy.text()) {
        ("Pending", _) => (Progressing, "The pod has not started yet."),
        ("Succeeded", _) => (Healthy, "The pod has run to its end."),
        ("Failed", _) => return failed(top, &phase),
        ("Running", _) if keeps_running.is_some() => return running(top, &phase),
        ("Running", "OnFailure" | "Never") => {
            let why = "A pod that is not restarted `Always` is in progress until it ends.";
            return decide(Progressing, message, why, [&phase, &policy]);
        }
        ("Running", _) => {
            let why = "The pod runs, but has no restart policy that the check knows.";
            return decide(Unknown, message, why, [&phase, &policy]);
        }
        _ => (Unknown, "The pod has no phase that the check knows."),
    };
    decide(status, message, why, [&phase])
}

pub(super) fn change(top: &Field) -> Option<&'static Change> {
    let is_annotated = top.annotation(IGNORE_RESTART_POLICY).text() == "true";
    is_annotated.then_some(&releases::RESTART_ANNOTATION)
}

/// The verdict if any container waits because of an error.
fn stuck(top: &Field, cause: &Field) -> Option<Decision> {
    let containers = top.at("status.containerStatuses");
    let waits = containers
        .items()
        .map(|container| container.at("state.waiting"));
    let (reasons, messages): (Vec<_>, Vec<_>) = waits
        .map(|waiting| (waiting.at("reason"), waiting.at("message").text()))
        .filter(|(reason, _)| {
            let reason = reason.text();
            reason.starts_with("Err") || reason.ends_with("Error") || reason.ends_with("BackOff")
        })
        .unzip();
    let why = "A container that should keep running waits because of an error.";
    let fields = reasons.iter().chain([cause]);
    (!reasons.is_empty()).then(|| decide(Degraded, messages.join(", "), why, fields))
}

fn running(top: &Field, phase: &Field) -> Decision {
    let (conditions, message) = (top.at("status.conditions"), top.at("status.message").text());
    let ready = conditions
        .of_type("Ready")
        .map_or(conditions.clone(), |ready| ready.at("status"));
    if ready.text() == "True" {
        return decide(
            Healthy,
            message,
            "The pod runs, and its `Ready` condition is true.",
            [phase, &ready],
        );
    }
    let containers = top.at("status.containerStatuses");
    let mut ends = containers
        .items()
        .map(|container| container.at("lastState.terminated"));
    match ends.find(Field::is_set) {
        Some(end) => {
            let why = "The pod is not ready, and a container has ended before.";
            decide(Degraded, message, why, [phase, &ready, &end])
        }
        None => decide(
            Progressing,
            message,
            "The pod runs, but is not ready yet.",
            [phase, &ready],
        ),
    }
}

fn failed(top: &Field, phase: &Field) -> Decision {
    let own = top.at("status.message");
    let lists =
        ["status.initContainerStatuses", "status.containerStatuses"].map(|keys| top.at(keys));
    let cause = match own.text() {
        "" => lists
            .iter()
            .flat_map(Field::items)
            .find_map(|container| failure(&container)),
        message => Some((message.into(), own)),
    };
    let (message, field) = cause.unzip();
    let fields = [phase].into_iter().chain(&field);
    decide(
        Degraded,
        message.unwrap_or_default(),
        "The pod has failed.",
        fields,
    )
}

/// What a container says of its end, and where.
fn failure<'a>(container: &Field<'a>) -> Option<(String, Field<'a>)> {
    let end = container.at("state.terminated");
    let (message, reason, code) = (end.at("message"), end.at("reason"), end.at("exitCode"));
    if !message.text().is_empty() {
        return Some((message.text().into(), message));
    }
    if reason.text() == "OOMKilled" {
        return Some((reason.text().into(), reason));
    }
    let name = quoted(container.at("name").text());
    let message = format!("container {name} failed with exit code {}", code.int32());
    (code.int32() != 0).then_some((message, code))
}
