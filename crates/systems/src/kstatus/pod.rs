//! Pods, which are judged by their phase first.

use healthpad_cel::value::Time;

use super::conditions;
use super::decision::Status::{Current, Failed, InProgress, Unknown};
use super::decision::{Decision, OrDecided, decide};
use super::field::Field;
use super::strict::{Type, assumed, nested};

/// For so many seconds after its creation, a pod that fits no node has not failed.
const SECONDS_TO_SCHEDULE: i64 = 15;

pub(super) fn pod(top: &Field) -> OrDecided<Decision> {
    let phase = top.at("status.phase");
    let (status, message, why) = match phase.text() {
        "Pending" => return Ok(pending(top, &phase)),
        "Running" => return running(top, &phase),
        "Succeeded" => (
            Current,
            "Pod has completed successfully",
            "The pod has run to its end.",
        ),
        "Failed" => (
            Current,
            "Pod has completed, but not successfully",
            "A pod that has ended counts as ready, even if it failed.",
        ),
        "" => (
            InProgress,
            "Pod phase not available",
            "The pod has no phase yet.",
        ),
        other => (
            Unknown,
            &*format!("unknown phase {other}"),
            "kstatus knows only the phases `Pending`, `Running`, `Succeeded` and `Failed`.",
        ),
    };
    Ok(decide(status, message, why, &[&phase]))
}

fn pending(top: &Field, phase: &Field) -> Decision {
    let unscheduled = conditions::first(top, &["PodScheduled"], "False");
    let reason = unscheduled.map(|(_, condition)| condition.at("reason"));
    let Some(reason) = reason.filter(|reason| reason.text() == "Unschedulable") else {
        let why = "The pod has not started yet.";
        return decide(InProgress, "Pod is in the Pending phase", why, &[phase]);
    };
    let created = top.at("metadata.creationTimestamp");
    let is_young = |time: Time| {
        let cutoff = Time::utc(top.now().saturating_sub(SECONDS_TO_SCHEDULE));
        time.nanoseconds() > cutoff.nanoseconds()
    };
    let (status, message, why) = match Time::parse(created.text()).map(is_young) {
        Some(true) => (
            InProgress,
            "Pod has not been scheduled",
            "No node fits the pod, but it is less than 15 seconds old.",
        ),
        Some(false) => (
            Failed,
            "Pod could not be scheduled",
            "No node fits the pod, and it is at least 15 seconds old.",
        ),
        None => (
            Failed,
            "Pod could not be scheduled",
            "No node fits the pod, and without a valid time of creation it counts as old.",
        ),
    };
    decide(status, message, why, &[phase, &reason, &created])
}

fn running(top: &Field, phase: &Field) -> OrDecided<Decision> {
    let unready = match conditions::true_status(top, "Ready") {
        Ok(ready) => {
            let why = "The pod runs, and its `Ready` condition is true.";
            return Ok(decide(Current, "Pod is Ready", why, &[phase, &ready]));
        }
        Err(unready) => unready,
    };
    let (mut names, mut reasons) = (Vec::new(), Vec::new());
    for container in nested(top, "status.containerStatuses", Type::List)?.items() {
        let reason = container.at("state.waiting.reason");
        if has_waiting_reason(&container)? && reason.text() == "CrashLoopBackOff" {
            names.push(container.at("name").text());
            reasons.push(reason);
        }
    }
    if names.is_empty() {
        let why = "The pod runs, but has no true `Ready` condition.";
        return Ok(decide(
            InProgress,
            "Pod is running but is not Ready",
            why,
            &[phase, &unready],
        ));
    }
    let message = format!("Containers in CrashLoop state: {}", names.join(","));
    let why = "The pod is not ready, and a container keeps crashing.";
    Ok(decide(Failed, &message, why, &Vec::from_iter(&reasons)))
}

/// A container without a name is passed over.
fn has_waiting_reason(container: &Field) -> OrDecided<bool> {
    let name = container.at("name");
    name.read();
    Ok(assumed(container, Type::Map)?
        && assumed(&name, Type::Text)?
        && assumed(&container.at("state"), Type::Map)?
        && assumed(&container.at("state.waiting"), Type::Map)?
        && assumed(&container.at("state.waiting.reason"), Type::Text)?)
}
