//! The kinds that count their pods. The first count that is off gives the message.

use super::conditions;
use super::decision::Status::{Current, Failed, InProgress};
use super::decision::{Decision, OrDecided, decide};
use super::field::{Count, Field};

/// How a message starts when a count is too low, and what the pods that it counts do.
type Shortage = (&'static str, &'static str);

const EXISTING: Shortage = ("Replicas", "exist");
const UPDATED: Shortage = ("Updated", "are updated");
const AVAILABLE: Shortage = ("Available", "are available");
const READY: Shortage = ("Ready", "are ready");

/// The default of a field that may be unset. kstatus cannot tell the two apart.
const UNSET: i64 = -1;

pub(super) fn deployment(top: &Field) -> OrDecided<Decision> {
    const NO_DEADLINE: i64 = i32::MAX as i64;
    let (mut is_rolled_out, mut progress) = (false, conditions::list(top));
    for (_, condition) in conditions::of_types(top, &["Progressing"]) {
        let reason = condition.at("reason");
        if reason.text() == "ProgressDeadlineExceeded" {
            let why = "The rollout has made no progress within its deadline.";
            return Ok(decide(
                Failed,
                "Progress deadline exceeded",
                why,
                &[&reason],
            ));
        }
        is_rolled_out |=
            reason.text() == "NewReplicaSetAvailable" && condition.at("status").text() == "True";
        progress = reason;
    }

    let wanted = top.count("spec.replicas", 1);
    let existing = enough(top, "status.replicas", &wanted, EXISTING)?;
    let updated = enough(top, "status.updatedReplicas", &wanted, UPDATED)?;
    no_surplus(&existing, &wanted)?;
    enough(top, "status.availableReplicas", &updated, AVAILABLE)?;
    let ready = enough(top, "status.readyReplicas", &wanted, READY)?;

    // Without a deadline, the controller writes no `Progressing` condition.
    let deadline = top.count("spec.progressDeadlineSeconds", NO_DEADLINE);
    if !is_rolled_out && deadline.number != NO_DEADLINE {
        let why = "No true `Progressing` condition has the reason `NewReplicaSetAvailable` yet.";
        return Ok(decide(
            InProgress,
            "ReplicaSet not Available",
            why,
            &[&progress, &deadline.field],
        ));
    }
    Ok(match conditions::true_status(top, "Available") {
        Ok(available) => decide(
            Current,
            &format!("Deployment is available. Replicas: {}", existing.number),
            "Every pod is updated and ready, and the `Available` condition is true.",
            &[&wanted.field, &updated.field, &ready.field, &available],
        ),
        Err(lacking) => {
            let why = "No pod is lacking, but there is no true `Available` condition.";
            decide(InProgress, "Deployment not Available", why, &[&lacking])
        }
    })
}

pub(super) fn replica_set(top: &Field) -> OrDecided<Decision> {
    if let Ok(failure) = conditions::true_status(top, "ReplicaFailure") {
        let why = "The `ReplicaFailure` condition is true, which kstatus waits out.";
        return Ok(decide(
            InProgress,
            "Replica Failure condition. Check Pods",
            why,
            &[&failure],
        ));
    }
    let wanted = top.count("spec.replicas", 1);
    let labelled = ("Labelled", "have all the template's labels");
    enough(top, "status.fullyLabeledReplicas", &wanted, labelled)?;
    let available = enough(top, "status.availableReplicas", &wanted, AVAILABLE)?;
    let ready = enough(top, "status.readyReplicas", &wanted, READY)?;
    let existing = top.count("status.replicas", 0);
    no_surplus(&existing, &wanted)?;
    Ok(decide(
        Current,
        &format!("ReplicaSet is available. Replicas: {}", existing.number),
        "Every pod is available and ready.",
        &[&wanted.field, &available.field, &ready.field],
    ))
}

pub(super) fn stateful_set(top: &Field) -> OrDecided<Decision> {
    let strategy = top.at("spec.updateStrategy.type");
    if strategy.text() == "OnDelete" {
        let message = "StatefulSet is using the ondelete update strategy";
        let why = "With the strategy `OnDelete`, the pods are not counted at all.";
        return Ok(decide(Current, message, why, &[&strategy]));
    }
    let wanted = top.count("spec.replicas", 1);
    let existing = enough(top, "status.replicas", &wanted, EXISTING)?;
    let ready = enough(top, "status.readyReplicas", &wanted, READY)?;
    no_surplus(&existing, &wanted)?;

    let partition = top.count("spec.updateStrategy.rollingUpdate.partition", UNSET);
    if partition.number != UNSET {
        let due = Count {
            number: wanted.number.wrapping_sub(partition.number),
            field: partition.field,
        };
        let shortage = ("updated", "from the partition up are updated");
        let updated = enough(top, "status.updatedReplicas", &due, shortage)?;
        return Ok(decide(
            Current,
            &format!("Partition rollout complete. updated: {}", updated.number),
            "Every pod is ready, and those from the partition up are updated.",
            &[&wanted.field, &ready.field, &due.field, &updated.field],
        ));
    }

    let shortage = ("current", "are of the current revision");
    enough(top, "status.currentReplicas", &wanted, shortage)?;
    let (current, newest) = (
        top.at("status.currentRevision"),
        top.at("status.updateRevision"),
    );
    if current.text() != newest.text() {
        let message = "Waiting for updated revision to match current";
        let why = "The newest revision is not the current one yet.";
        return Ok(decide(InProgress, message, why, &[&current, &newest]));
    }
    let why = "Every pod is ready, and of the newest revision.";
    Ok(all_scheduled(
        &existing,
        why,
        &[&wanted.field, &ready.field, &current, &newest],
    ))
}

pub(super) fn daemon_set(top: &Field) -> OrDecided<Decision> {
    for keys in ["metadata.generation", "status.observedGeneration"] {
        let generation = top.at(keys);
        if generation.read().is_none() {
            let message = format!("DaemonSet {keys} not found");
            let why =
                "A DaemonSet needs both generations, to show that its controller has seen it.";
            return Ok(decide(InProgress, &message, why, &[&generation]));
        }
    }
    let wanted = top.count("status.desiredNumberScheduled", UNSET);
    if wanted.number == UNSET {
        let message = "Missing .status.desiredNumberScheduled";
        let why = "The controller has not said yet how many nodes should run the pod.";
        return Ok(decide(InProgress, message, why, &[&wanted.field]));
    }
    let scheduled = ("Current", "are scheduled");
    enough(top, "status.currentNumberScheduled", &wanted, scheduled)?;
    let updated = enough(top, "status.updatedNumberScheduled", &wanted, UPDATED)?;
    enough(top, "status.numberAvailable", &wanted, AVAILABLE)?;
    let ready = enough(top, "status.numberReady", &wanted, READY)?;
    let why = "Every node that should run the pod has one that is updated and ready.";
    Ok(all_scheduled(
        &wanted,
        why,
        &[&wanted.field, &updated.field, &ready.field],
    ))
}

/// The count at `keys`, unless it is too low.
fn enough<'a>(
    top: &Field<'a>,
    keys: &str,
    wanted: &Count,
    (label, predicate): Shortage,
) -> OrDecided<Count<'a>> {
    let count = top.count(keys, 0);
    let (have, want) = (count.number, wanted.number);
    if have >= want {
        return Ok(count);
    }
    Err(decide(
        InProgress,
        &format!("{label}: {have}/{want}"),
        &format!("Too few pods {predicate}: {have} of {want}."),
        &[&count.field, &wanted.field],
    ))
}

fn no_surplus(existing: &Count, wanted: &Count) -> OrDecided {
    if existing.number <= wanted.number {
        return Ok(());
    }
    let surplus = existing.number.wrapping_sub(wanted.number);
    Err(decide(
        InProgress,
        &format!("Pending termination: {surplus}"),
        "More pods exist than the spec asks for.",
        &[&existing.field, &wanted.field],
    ))
}

fn all_scheduled(pods: &Count, why: &str, fields: &[&Field]) -> Decision {
    let message = format!(
        "All replicas scheduled as expected. Replicas: {}",
        pods.number
    );
    decide(Current, &message, why, fields)
}
