//! The kinds that one or two fields decide, and those without a rule of their own.

use super::conditions::{self, quote};
use super::decision::Status::{Current, Failed, InProgress};
use super::decision::{Decision, OrDecided, decide};
use super::field::Field;

pub(super) fn other(top: &Field) -> OrDecided<Decision> {
    for (_, ready) in conditions::of_types(top, &["Ready"]) {
        let status = ready.at("status");
        return Ok(match status.text() {
            "True" => {
                let why = "The `Ready` condition is true.";
                decide(
                    Current,
                    "Resource is Ready",
                    why,
                    &[&ready.at("type"), &status],
                )
            }
            "False" => quote(
                InProgress,
                &ready,
                "The `Ready` condition is false, which never counts as a failure.",
            ),
            "Unknown" => quote(InProgress, &ready, "The `Ready` condition is `Unknown`."),
            _ => continue,
        });
    }
    let why =
        "No `Ready` condition is `True`, `False` or `Unknown`, so the object counts as ready.";
    Ok(decide(
        Current,
        "Resource is current",
        why,
        &[&conditions::list(top)],
    ))
}

pub(super) fn always_current(top: &Field) -> OrDecided<Decision> {
    let why = "An object of this kind is ready as soon as it exists.";
    Ok(decide(
        Current,
        "Resource is always ready",
        why,
        &[&top.at("kind")],
    ))
}

pub(super) fn disruption_budget(top: &Field) -> OrDecided<Decision> {
    let why = "A disruption budget is ready however many disruptions it allows.";
    Ok(decide(
        Current,
        "AllowedDisruptions has been computed.",
        why,
        &[&top.at("kind")],
    ))
}

pub(super) fn service(top: &Field) -> OrDecided<Decision> {
    let (service_type, address) = (top.at("spec.type"), top.at("spec.clusterIP"));
    if service_type.text() != "LoadBalancer" {
        let why = "Only a service of the type `LoadBalancer` is waited for.";
        return Ok(decide(Current, "Service is ready", why, &[&service_type]));
    }
    let (status, message, why) = match address.text() {
        "" => (
            InProgress,
            "ClusterIP not set. Service type: LoadBalancer",
            "The load balancer has no cluster IP yet.",
        ),
        _ => (
            Current,
            "Service is ready",
            "The load balancer has a cluster IP, and its external address is not waited for.",
        ),
    };
    Ok(decide(status, message, why, &[&service_type, &address]))
}

pub(super) fn claim(top: &Field) -> OrDecided<Decision> {
    let phase = top.at("status.phase");
    Ok(match phase.text_or("unknown") {
        "Bound" => decide(
            Current,
            "PVC is Bound",
            "The claim has a volume.",
            &[&phase],
        ),
        other => {
            let message = format!("PVC is not Bound. phase: {other}");
            decide(
                InProgress,
                &message,
                "The claim is not bound to a volume.",
                &[&phase],
            )
        }
    })
}

pub(super) fn definition(top: &Field) -> OrDecided<Decision> {
    for (name, condition) in conditions::of_types(top, &["Established", "NamesAccepted"]) {
        let status = condition.at("status");
        return Ok(match (name, status.text()) {
            ("Established", "True") => {
                let why = "The `Established` condition is true.";
                decide(
                    Current,
                    "CRD is established",
                    why,
                    &[&condition.at("type"), &status],
                )
            }
            ("Established", "False") if condition.at("reason").text() != "Installing" => {
                let why =
                    "The `Established` condition is false, and its reason is not `Installing`.";
                quote(Failed, &condition, why)
            }
            ("NamesAccepted", "False") => quote(
                Failed,
                &condition,
                "The API server has refused the CRD's names.",
            ),
            _ => continue,
        });
    }
    let why = "The CRD is not established yet.";
    Ok(decide(
        InProgress,
        "Install in progress",
        why,
        &[&conditions::list(top)],
    ))
}
