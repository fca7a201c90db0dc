//! The checks that Argo CD has in Go, each of which says what decided.

mod autoscaler;
mod field;
mod go_text;
mod pod;
mod simple;
mod typed;
mod workloads;

use healthpad_check::{ScriptError, Source, Status, Verdict};
use healthpad_manifest::{Identity, Path};
use serde_json::Value;

use field::Field;

/// Why a built-in check answered as it did.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reason {
    /// One sentence, with code in backticks.
    pub sentence: String,
    /// They need not be in the resource: that one is absent may be what decided.
    pub fields: Vec<Path>,
}

pub(crate) struct Decision {
    pub result: Result<Verdict, ScriptError>,
    pub reason: Reason,
}

/// The built-in check of one kind.
pub(crate) struct BuiltIn {
    group: &'static str,
    kind: &'static str,
    /// The versions that are converted to a Go type first. None are, if any version does.
    versions: &'static [&'static str],
    decide: fn(&Field) -> Decision,
}

const V1: &[&str] = &["v1"];
const ANY: &[&str] = &[];

const CHECKS: [BuiltIn; 13] = [
    check("apps", "Deployment", V1, workloads::deployment),
    check("apps", "StatefulSet", V1, workloads::stateful_set),
    check("apps", "ReplicaSet", V1, workloads::replica_set),
    check("apps", "DaemonSet", V1, workloads::daemon_set),
    check("", "Pod", V1, pod::pod),
    check("", "Service", V1, simple::service),
    check("", "PersistentVolumeClaim", V1, simple::claim),
    check("batch", "Job", V1, simple::job),
    check("extensions", "Ingress", ANY, simple::ingress),
    check("networking.k8s.io", "Ingress", ANY, simple::ingress),
    check("argoproj.io", "Workflow", ANY, simple::workflow),
    check(
        "apiregistration.k8s.io",
        "APIService",
        &["v1", "v1beta1"],
        simple::api_service,
    ),
    check(
        "autoscaling",
        autoscaler::KIND,
        &["v1", "v2"],
        autoscaler::autoscaler,
    ),
];

const fn check(
    group: &'static str,
    kind: &'static str,
    versions: &'static [&'static str],
    decide: fn(&Field) -> Decision,
) -> BuiltIn {
    BuiltIn {
        group,
        kind,
        versions,
        decide,
    }
}

impl BuiltIn {
    pub fn of(resource: &Identity) -> Option<&'static BuiltIn> {
        CHECKS
            .iter()
            .find(|check| check.group == resource.group && check.kind == resource.kind)
    }

    pub fn decide(&self, resource: &Value) -> Decision {
        let top = Field::top(resource);
        if self.versions.is_empty() {
            return (self.decide)(&top);
        }
        let BuiltIn { group, kind, .. } = *self;
        let name = if kind == autoscaler::KIND {
            "HPA"
        } else {
            kind
        };
        let api_version = top.at("apiVersion");
        let version = api_version.text().rsplit('/').next().unwrap_or_default();
        if !self.versions.contains(&version) {
            let text = format!("unsupported {name} GVK: {group}/{version}, Kind={kind}");
            let known = self.versions.join("` and `");
            return fail(
                text,
                format!("The built-in check knows only `{known}`."),
                &api_version,
            );
        }
        match typed::convert(kind, version, resource) {
            Ok(()) => (self.decide)(&top),
            Err(misfit) => fail(
                format!(
                    "failed to convert unstructured {name} to typed: {}",
                    misfit.text
                ),
                format!("`{}` must be {}.", misfit.path, misfit.wanted),
                &top.along(misfit.path),
            ),
        }
    }
}

fn decide<'a>(
    status: Status,
    message: impl Into<String>,
    sentence: &str,
    fields: impl IntoIterator<Item = &'a Field<'a>>,
) -> Decision {
    Decision {
        result: Ok(Verdict::new(status, message, Source::BuiltIn)),
        reason: Reason {
            sentence: sentence.into(),
            fields: fields.into_iter().map(Field::path).collect(),
        },
    }
}

fn fail(text: String, sentence: String, field: &Field) -> Decision {
    Decision {
        result: Err(ScriptError {
            text,
            hint: Some(sentence.clone()),
            ..ScriptError::default()
        }),
        reason: Reason {
            sentence,
            fields: vec![field.path()],
        },
    }
}
