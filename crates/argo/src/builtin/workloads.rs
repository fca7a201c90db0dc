//! Deployments, StatefulSets, ReplicaSets and DaemonSets: has the rollout finished?

use healthpad_manifest::go::quoted;

use super::{Decision, Field, decide};
use healthpad_check::Status::{Degraded, Healthy, Progressing, Suspended};

const WAITING: &str = "Waiting for rollout to finish";
const NOT_OBSERVED: &str = "The controller has not yet seen the latest spec.";

/// The verdict while the status is older than the spec.
fn unobserved(top: &Field, message: &str) -> Option<Decision> {
    let fields = ["metadata.generation", "status.observedGeneration"].map(|keys| top.at(keys));
    let is_behind = fields[0].int64() > fields[1].int64();
    is_behind.then(|| decide(Progressing, message, NOT_OBSERVED, &fields))
}

fn old_generation(noun: &str) -> String {
    format!("{WAITING}: observed {noun} generation less than desired generation")
}

pub(super) fn deployment(top: &Field) -> Decision {
    let paused = top.at("spec.paused");
    if paused.value == true {
        return decide(
            Suspended,
            "Deployment is paused",
            "The rollout is paused.",
            [&paused],
        );
    }
    if let Some(decision) = unobserved(top, &old_generation("deployment")) {
        return decision;
    }
    let progress = top.at("status.conditions").of_type("Progressing");
    let reason = progress.map(|condition| condition.at("reason"));
    if let Some(reason) = reason.filter(|reason| reason.text() == "ProgressDeadlineExceeded") {
        let name = quoted(top.at("metadata.name").text());
        let message = format!("Deployment {name} exceeded its progress deadline");
        let why = "The `Progressing` condition says that the deadline has passed.";
        return decide(Degraded, message, why, [&reason]);
    }
    let counts = [
        "spec.replicas",
        "status.replicas",
        "status.updatedReplicas",
        "status.availableReplicas",
    ];
    let fields = counts.map(|keys| top.at(keys));
    let [wanted, all, updated, available] = fields.each_ref().map(Field::int32);
    let (progress, why, compared) = if fields[0].is_set() && updated < wanted {
        let progress = format!("{updated} out of {wanted} new replicas have been updated");
        (
            progress,
            "Fewer replicas are updated than the spec asks for.",
            [2, 0],
        )
    } else if all > updated {
        let old = all.wrapping_sub(updated);
        let progress = format!("{old} old replicas are pending termination");
        (
            progress,
            "There are more replicas than updated ones.",
            [1, 2],
        )
    } else if available < updated {
        let progress = format!("{available} of {updated} updated replicas are available");
        (progress, "Not every updated replica is available.", [3, 2])
    } else {
        return decide(
            Healthy,
            "",
            "Every replica is updated and available.",
            &fields,
        );
    };
    let message = format!("{WAITING}: {progress}...");
    decide(
        Progressing,
        message,
        why,
        compared.map(|index| &fields[index]),
    )
}

pub(super) fn replica_set(top: &Field) -> Decision {
    if let Some(decision) = unobserved(top, &old_generation("replica set")) {
        return decision;
    }
    let failure = top.at("status.conditions").of_type("ReplicaFailure");
    if let Some(failure) = failure.filter(|failure| failure.at("status").text() == "True") {
        let why = "The `ReplicaFailure` condition is true.";
        return decide(
            Degraded,
            failure.at("message").text(),
            why,
            [&failure.at("status")],
        );
    }
    let fields = ["status.availableReplicas", "spec.replicas"].map(|keys| top.at(keys));
    let [available, wanted] = fields.each_ref().map(Field::int32);
    if fields[1].is_set() && available < wanted {
        let message =
            format!("{WAITING}: {available} out of {wanted} new replicas are available...");
        let why = "Fewer replicas are available than the spec asks for.";
        return decide(Progressing, message, why, &fields);
    }
    decide(
        Healthy,
        "",
        "No replica that the spec asks for is missing.",
        &fields,
    )
}

pub(super) fn daemon_set(top: &Field) -> Decision {
    if let Some(decision) = unobserved(top, &old_generation("daemon set")) {
        return decision;
    }
    let counts = [
        "status.updatedNumberScheduled",
        "status.desiredNumberScheduled",
        "status.numberAvailable",
    ];
    let fields = counts.map(|keys| top.at(keys));
    let [updated, wanted, available] = fields.each_ref().map(Field::int32);
    let updates = format!("{updated} out of {wanted} new pods have been updated");
    let strategy = top.at("spec.updateStrategy.type");
    if strategy.text() == "OnDelete" {
        let why = "With `OnDelete` there is no rollout to wait for.";
        return decide(Healthy, format!("daemon set {updates}"), why, [&strategy]);
    }
    let name = quoted(top.at("metadata.name").text());
    let waiting = format!("Waiting for daemon set {name} rollout to finish");
    if updated < wanted {
        let why = "Not every node has an updated pod.";
        decide(
            Progressing,
            format!("{waiting}: {updates}..."),
            why,
            &fields[..2],
        )
    } else if available < wanted {
        let message = format!("{waiting}: {available} of {wanted} updated pods are available...");
        decide(
            Progressing,
            message,
            "Not every node has an available pod.",
            &fields[1..],
        )
    } else {
        decide(
            Healthy,
            "",
            "Every node has an updated, available pod.",
            &fields,
        )
    }
}

pub(super) fn stateful_set(top: &Field) -> Decision {
    const UNOBSERVED: &str = "Waiting for statefulset spec update to be observed...";
    let observed = top.at("status.observedGeneration");
    if observed.int64() == 0 {
        return decide(Progressing, UNOBSERVED, NOT_OBSERVED, [&observed]);
    }
    if let Some(decision) = unobserved(top, UNOBSERVED) {
        return decision;
    }
    let (wanted, ready) = (top.at("spec.replicas"), top.at("status.readyReplicas"));
    if wanted.is_set() && ready.int32() < wanted.int32() {
        let missing = wanted.int32().wrapping_sub(ready.int32());
        let message = format!("Waiting for {missing} pods to be ready...");
        let why = "Fewer pods are ready than the spec asks for.";
        return decide(Progressing, message, why, [&ready, &wanted]);
    }
    let strategy = top.at("spec.updateStrategy.type");
    match strategy.text() {
        "RollingUpdate" if top.at("spec.updateStrategy.rollingUpdate").is_set() => partitioned(top),
        "OnDelete" => decide(
            Healthy,
            format!("statefulset has {} ready pods", ready.int32()),
            "The pods are ready, and with `OnDelete` there is no rollout to wait for.",
            [&ready, &wanted, &strategy],
        ),
        _ => by_revision(top),
    }
}

fn partitioned(top: &Field) -> Decision {
    let counts = [
        "status.updatedReplicas",
        "spec.replicas",
        "spec.updateStrategy.rollingUpdate.partition",
    ];
    let fields = counts.map(|keys| top.at(keys));
    let [updated, wanted, partition] = fields.each_ref().map(Field::int32);
    let due = wanted.wrapping_sub(partition);
    if fields[1..].iter().all(Field::is_set) && updated < due {
        let message = format!(
            "Waiting for partitioned roll out to finish: {updated} out of {due} new pods have been updated..."
        );
        let why = "Not every pod from the partition upwards is updated.";
        return decide(Progressing, message, why, &fields);
    }
    let message = format!("partitioned roll out complete: {updated} new pods have been updated...");
    decide(
        Healthy,
        message,
        "The pods are ready, and no partition waits for an update.",
        &fields,
    )
}

fn by_revision(top: &Field) -> Decision {
    let fields = ["status.currentRevision", "status.updateRevision"].map(|keys| top.at(keys));
    let [current, next] = fields.each_ref().map(Field::text);
    if current == next {
        let pods = top.at("status.currentReplicas").int32();
        let message =
            format!("statefulset rolling update complete {pods} pods at revision {current}...");
        return decide(
            Healthy,
            message,
            "The pods are ready and at the latest revision.",
            &fields,
        );
    }
    let pods = top.at("status.updatedReplicas").int32();
    let message = format!(
        "waiting for statefulset rolling update to complete {pods} pods at revision {next}..."
    );
    decide(
        Progressing,
        message,
        "The current revision is not yet the latest.",
        &fields,
    )
}
