//! Writes checks in the forms in which Argo CD is given them.

use healthpad_manifest::{Diagnostic, to_yaml};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::CUSTOMIZATIONS;
use crate::lint::{Options, lint};

/// A script, and the key under which Argo CD is to find it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Draft {
    /// `group/Kind`, the kind alone in the core group, or a pattern.
    pub key: String,
    pub script: String,
    pub open_libs: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Target {
    ConfigMap,
    Helm,
    Kustomize,
    Operator,
}

/// A file that gives Argo CD these checks. `useOpenLibs` is also set where a script needs it.
pub fn export(drafts: &[Draft], target: Target) -> Result<String, Diagnostic> {
    let (mut data, mut nested, mut listed) = (Map::new(), Map::new(), Vec::new());
    for draft in drafts {
        draft.check()?;
        let Draft { key, script, .. } = draft;
        let open_libs = draft.wants_open_libs();
        let Some(suffix) = split_suffix(key) else {
            nested.insert(key.clone(), nested_entry(script, open_libs));
            continue;
        };
        if open_libs {
            data.insert(split_key("useOpenLibs", &suffix), "true".into());
        }
        if target == Target::Operator && suffix != "all" {
            listed.push(match key.split_once('/') {
                Some((group, kind)) => json!({ "group": group, "kind": kind, "check": script }),
                None => json!({ "kind": key, "check": script }),
            });
        } else {
            data.insert(split_key("health", &suffix), script.as_str().into());
        }
    }
    if !nested.is_empty() {
        data.insert(CUSTOMIZATIONS.into(), to_yaml(&nested.into()).into());
    }
    Ok(to_yaml(&wrap(target, data, listed)))
}

fn wrap(target: Target, data: Map<String, Value>, listed: Vec<Value>) -> Value {
    let config_map = |metadata| json!({ "apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, "data": data });
    match target {
        Target::ConfigMap => config_map(json!({
            "name": "argocd-cm",
            "namespace": "argocd",
            "labels": { "app.kubernetes.io/name": "argocd-cm", "app.kubernetes.io/part-of": "argocd" },
        })),
        Target::Helm => json!({ "configs": { "cm": data } }),
        Target::Kustomize => json!({ "patches": [{
            "target": { "kind": "ConfigMap", "name": "argocd-cm" },
            "patch": to_yaml(&config_map(json!({ "name": "argocd-cm" }))),
        }] }),
        Target::Operator => {
            let mut spec = Map::new();
            spec.extend((!data.is_empty()).then(|| ("extraConfig".into(), data.into())));
            spec.extend(
                (!listed.is_empty()).then(|| ("resourceHealthChecks".into(), listed.into())),
            );
            json!({
                "apiVersion": "argoproj.io/v1beta1",
                "kind": "ArgoCD",
                "metadata": { "name": "argocd" },
                "spec": spec,
            })
        }
    }
}

impl Draft {
    pub(super) fn check(&self) -> Result<(), Diagnostic> {
        let Draft { key, script, .. } = self;
        let is_malformed = key.split('/').any(str::is_empty) || key.contains(char::is_whitespace);
        let cause = match key.matches('/').count() {
            _ if script.is_empty() => {
                "The script is empty, and Argo CD passes over an empty one.".into()
            }
            _ if is_malformed => {
                format!("`{key}` is not `group/Kind`, or a kind of the core group.")
            }
            2.. if !key.contains('{') => {
                format!("A key is `group/Kind`, without a version: not `{key}`.")
            }
            _ => return Ok(()),
        };
        Err(Diagnostic::new(cause))
    }
}

pub(super) fn nested_entry(script: &str, open_libs: bool) -> Value {
    match open_libs {
        true => json!({ "health.lua.useOpenLibs": true, "health.lua": script }),
        false => json!({ "health.lua": script }),
    }
}

pub(super) fn split_key(purpose: &str, suffix: &str) -> String {
    format!("{CUSTOMIZATIONS}.{purpose}.{suffix}")
}

/// How a split key ends. None if a ConfigMap's key cannot say it, so that it needs the nested form.
pub(crate) fn split_suffix(key: &str) -> Option<String> {
    const LONGEST_KEY: usize = 253;
    let is_legal = |c: char| c.is_ascii_alphanumeric() || matches!(c, '-' | '.' | '/');
    match key {
        "*/*" => Some("all".into()),
        "all" => None,
        _ if split_key("useOpenLibs", key).len() > LONGEST_KEY => None,
        _ => key.chars().all(is_legal).then(|| key.replace('/', "_")),
    }
}

/// Whether a script uses a library, or a method of strings, that only `useOpenLibs` provides.
pub fn needs_open_libs(script: &str) -> bool {
    let findings = lint(script, Options::default()).unwrap_or_default();
    findings
        .iter()
        .any(|finding| finding.rule == "closed-library")
}
