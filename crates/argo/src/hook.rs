//! The annotations that make a resource a sync hook, or keep it out of a sync.

use serde_json::Value;

const ARGO_HOOK: &str = "argocd.argoproj.io/hook";
const HELM_HOOK: &str = "helm.sh/hook";
const PHASES: [&str; 4] = ["PreSync", "Sync", "PostSync", "SyncFail"];

/// In the order of a sync.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    PreSync,
    Sync,
    PostSync,
    SyncFail,
}

impl Phase {
    const ALL: [Phase; 4] = [
        Phase::PreSync,
        Phase::Sync,
        Phase::PostSync,
        Phase::SyncFail,
    ];

    pub fn as_str(self) -> &'static str {
        PHASES[self as usize]
    }

    fn in_helm(self) -> &'static [&'static str] {
        match self {
            Phase::PreSync => &["pre-install", "pre-upgrade"],
            Phase::PostSync => &["post-install", "post-upgrade"],
            Phase::Sync | Phase::SyncFail => &[],
        }
    }
}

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
    phases(resource).next().is_some()
}

/// Those in which a hook runs. Helm's count only where Argo CD's own annotation names none.
pub(crate) fn phases(resource: &Value) -> impl Iterator<Item = Phase> {
    let has_own = names_any(resource, ARGO_HOOK, &PHASES);
    Phase::ALL.into_iter().filter(move |phase| match has_own {
        true => names_any(resource, ARGO_HOOK, &[phase.as_str()]),
        false => names_any(resource, HELM_HOOK, phase.in_helm()),
    })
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
