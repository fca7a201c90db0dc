//! The checks that Argo CD has in Go, each of which says what decided.

mod autoscaler;
mod field;
mod go_text;
mod pod;
mod simple;
mod typed;
mod words;
mod workloads;

use healthpad_check::{Change, Release, ScriptError, Source, Status, Verdict};
use healthpad_manifest::{Identity, Path};
use serde_json::Value;

use crate::releases;
use field::Field;
pub(crate) use words::words_of;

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
    rule: Rule,
}

#[derive(Clone, Copy)]
enum Rule {
    Fixed(fn(&Field) -> Decision),
    ByRelease(fn(&Field, Release) -> Decision, Bearing),
}

/// The change between releases that may bear on a resource.
type Bearing = fn(&Field) -> Option<&'static Change>;

const V1: &[&str] = &["v1"];
const ANY: &[&str] = &[];

const CHECKS: [BuiltIn; 13] = [
    check("apps", "Deployment", V1, workloads::deployment),
    check("apps", "StatefulSet", V1, workloads::stateful_set),
    check("apps", "ReplicaSet", V1, workloads::replica_set),
    check("apps", "DaemonSet", V1, workloads::daemon_set),
    changing("", "Pod", V1, pod::pod, pod::change),
    check("", "Service", V1, simple::service),
    check("", "PersistentVolumeClaim", V1, simple::claim),
    changing("batch", "Job", V1, simple::job, simple::job_change),
    check("extensions", "Ingress", ANY, simple::ingress),
    check("networking.k8s.io", "Ingress", ANY, simple::ingress),
    check("argoproj.io", "Workflow", ANY, simple::workflow),
    check(
        "apiregistration.k8s.io",
        "APIService",
        &["v1", "v1beta1"],
        simple::api_service,
    ),
    changing(
        "autoscaling",
        autoscaler::KIND,
        &["v1", "v2"],
        autoscaler::autoscaler,
        autoscaler::change,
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
        rule: Rule::Fixed(decide),
    }
}

const fn changing(
    group: &'static str,
    kind: &'static str,
    versions: &'static [&'static str],
    decide: fn(&Field, Release) -> Decision,
    change: Bearing,
) -> BuiltIn {
    BuiltIn {
        group,
        kind,
        versions,
        rule: Rule::ByRelease(decide, change),
    }
}

impl BuiltIn {
    pub fn of(resource: &Identity) -> Option<&'static BuiltIn> {
        CHECKS
            .iter()
            .find(|check| check.group == resource.group && check.kind == resource.kind)
    }

    pub fn change(&self, resource: &Value) -> Option<&'static Change> {
        match self.rule {
            Rule::Fixed(_) => None,
            Rule::ByRelease(_, change) => change(&Field::top(resource)),
        }
    }

    pub fn decide(&self, resource: &Value, release: Release) -> Decision {
        let top = Field::top(resource);
        let by_rule = || match self.rule {
            Rule::Fixed(decide) => decide(&top),
            Rule::ByRelease(decide, _) => decide(&top, release),
        };
        if self.versions.is_empty() {
            return by_rule();
        }
        let BuiltIn { group, kind, .. } = *self;
        let name = if kind == autoscaler::KIND {
            "HPA"
        } else {
            kind
        };
        let api_version = top.at("apiVersion");
        let version = api_version.text().rsplit('/').next().unwrap_or_default();
        let is_beta = kind == autoscaler::KIND
            && autoscaler::is_beta(&top)
            && !release.has(&releases::AUTOSCALER_BETAS);
        if !is_beta && !self.versions.contains(&version) {
            let text = format!("unsupported {name} GVK: {group}/{version}, Kind={kind}");
            let known = self.versions.join("` and `");
            return fail(
                text,
                format!("The built-in check knows only `{known}`."),
                &api_version,
            );
        }
        match typed::convert(kind, version, resource) {
            Ok(()) => by_rule(),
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
