//! The values that each built-in check looks for, which a search cannot see it do.

use healthpad_check::notes::Words;
use serde_json::Value;

pub(crate) fn words_of(resource: &Value) -> Words {
    match resource["kind"].as_str().unwrap_or_default() {
        "Deployment" => &[(
            "reason",
            &["NewReplicaSetAvailable", "ProgressDeadlineExceeded"],
        )],
        "ReplicaSet" => &[("type", &["ReplicaFailure"])],
        "Pod" => &[
            ("phase", &["Running", "Succeeded", "Pending", "Failed"]),
            ("type", &["Ready"]),
        ],
        "Service" | "Ingress" => &[("ingress", &["[]"])],
        "PersistentVolumeClaim" => &[("phase", &["Bound", "Pending", "Lost"])],
        "Job" => &[("type", &["Complete", "Failed", "Suspended"])],
        "Workflow" => &[("phase", &["Succeeded", "Running", "Failed"])],
        "APIService" => &[("type", &["Available"])],
        super::autoscaler::KIND => &[("type", &["AbleToScale"])],
        _ => &[],
    }
}
