//! Which rule a kind has. The version never counts.

use healthpad_check::notes::Words;
use healthpad_manifest::Identity;
use serde_json::Value;

use super::decision::Rule;
use super::{job, pod, simple, workloads};

pub(super) struct Kind {
    pub rule: Rule,
    /// What-if tries these in place of the values that an object has.
    pub words: Words,
}

impl Kind {
    pub fn of(object: &Value) -> Kind {
        let (rule, words): (Rule, Words) = match Identity::of(object).group_kind().as_str() {
            "apps/Deployment" | "extensions/Deployment" => (
                workloads::deployment,
                &[
                    ("type", &["Available", "Progressing"]),
                    (
                        "reason",
                        &["NewReplicaSetAvailable", "ProgressDeadlineExceeded"],
                    ),
                ],
            ),
            "apps/ReplicaSet" | "extensions/ReplicaSet" => {
                (workloads::replica_set, &[("type", &["ReplicaFailure"])])
            }
            "apps/DaemonSet" | "extensions/DaemonSet" => (workloads::daemon_set, &[]),
            "apps/StatefulSet" => (workloads::stateful_set, &[("type", &["OnDelete"])]),
            "Pod" => (
                pod::pod,
                &[
                    ("phase", &["Pending", "Running", "Succeeded", "Failed"]),
                    ("type", &["Ready", "PodScheduled"]),
                    ("reason", &["CrashLoopBackOff", "Unschedulable"]),
                ],
            ),
            "batch/Job" => (job::as_kstatus, &[("type", &["Complete", "Failed"])]),
            "Service" => (simple::service, &[("type", &["LoadBalancer"])]),
            "PersistentVolumeClaim" => (simple::claim, &[("phase", &["Pending", "Bound"])]),
            "apiextensions.k8s.io/CustomResourceDefinition" => (
                simple::definition,
                &[
                    ("type", &["Established", "NamesAccepted"]),
                    ("reason", &["Installing"]),
                ],
            ),
            "policy/PodDisruptionBudget" => (simple::disruption_budget, &[]),
            "ConfigMap" | "Secret" | "batch/CronJob" => (simple::always_current, &[]),
            _ => (
                simple::other,
                &[("type", &["Ready", "Reconciling", "Stalled"])],
            ),
        };
        Kind { rule, words }
    }
}
