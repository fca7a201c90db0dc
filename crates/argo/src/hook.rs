//! The annotations that make a resource a sync hook, or keep it out of a sync.

use serde_json::Value;

const ARGO_HOOK: &str = "argocd.argoproj.io/hook";
const HELM_HOOK: &str = "helm.sh/hook";
const PHASES: [&str; 4] = ["PreSync", "Sync", "PostSync", "SyncFail"];
const HELM_PHASES: [&str; 4] = ["pre-install", "pre-upgrade", "post-install", "post-upgrade"];

pub(crate) fn is_hook(resource: &Value) -> bool {
    match annotation(resource, ARGO_HOOK) {
        Some(_) => !is_skipped(resource),
        None => annotation(resource, HELM_HOOK).is_some_and(|hook| hook != "crd-install"),
    }
}

/// Whether `Skip` is the only phase named that Argo CD knows.
pub(crate) fn is_skipped(resource: &Value) -> bool {
    names_any(resource, ARGO_HOOK, &["Skip"]) && !names_any(resource, ARGO_HOOK, &PHASES)
}

/// Whether a hook has a phase in a sync, which one for deletion or for Helm's tests has not.
pub(crate) fn has_phase(resource: &Value) -> bool {
    names_any(resource, ARGO_HOOK, &PHASES) || names_any(resource, HELM_HOOK, &HELM_PHASES)
}

fn names_any(resource: &Value, key: &str, wanted: &[&str]) -> bool {
    let mut names = annotation(resource, key).unwrap_or_default().split(',');
    names.any(|name| wanted.contains(&name.trim()))
}

/// Kubernetes sees no annotations at all if one of them is not a string.
pub(crate) fn annotation<'a>(resource: &'a Value, name: &str) -> Option<&'a str> {
    let annotations = resource["metadata"]["annotations"].as_object()?;
    let value = annotations.get(name)?.as_str().unwrap_or_default();
    let is_text = |value: &Value| value.is_string() || value.is_null();
    annotations.values().all(is_text).then_some(value)
}
