//! A Kustomization or a HelmRelease: its entries, and which objects it waits for.

use std::collections::HashSet;

use healthpad_manifest::{Diagnostic, Identity, Member, Tree};
use serde_json::{Value, json};

use super::built_in::is_job;
use super::entry::{Entry, Rejection, is_entry};
use crate::expressions::reader::{Reader, find};

pub const KEY: &str = "healthCheckExprs";
pub const KUSTOMIZATION: &str = "Kustomization";
pub const HELM_RELEASE: &str = "HelmRelease";
pub const JOBS: &str = "A Job keeps Flux's built-in check, unless the Kustomization uses impersonation or a kubeconfig.";

/// Or a list of entries alone, which has no kind.
pub struct Owner {
    pub identity: Identity,
    pub all: Vec<Entry>,
    pub rejection: Option<Rejection>,
    /// The errors and warnings that take no object to see.
    pub found: Vec<Diagnostic>,
    /// The only objects that it waits for. None for all that it applies.
    pub selected: Option<Vec<Identity>>,
    /// Whether entries come before the rule for Jobs.
    runs_for_jobs: bool,
}

/// The label with which an owner of this kind marks what it applies, and the same for its namespace.
pub fn label_keys(kind: &str) -> [String; 2] {
    let group = match kind {
        HELM_RELEASE => "helm",
        _ => "kustomize",
    };
    ["name", "namespace"].map(|key| format!("{group}.toolkit.fluxcd.io/{key}"))
}

/// The name and namespace of the owner of this kind that applied an object. Empty if it does not say.
pub fn applier<'a>(object: &'a Value, kind: &str) -> [&'a str; 2] {
    let labels = &object["metadata"]["labels"];
    label_keys(kind).map(|key| labels[key].as_str().unwrap_or_default())
}

impl Owner {
    pub fn read(tree: &Tree, items: &[Tree], reader: &mut Reader) -> Result<Owner, Diagnostic> {
        let identity = Identity::of(&tree.to_value());
        let spec = find(tree, &["spec"]).unwrap_or(tree.clone());
        let is_set = |key| find(&spec, &[key]).is_some_and(|field| field.to_value() != "");
        let mut owner = Owner {
            runs_for_jobs: identity.kind == HELM_RELEASE
                || is_set("serviceAccountName")
                || is_set("kubeConfig"),
            identity,
            all: Vec::new(),
            rejection: None,
            found: Vec::new(),
            selected: None,
        };
        match owner.identity.kind.as_str() {
            _ if is_entry(tree) => owner.identity = Identity::default(),
            KUSTOMIZATION => owner.read_health_checks(&spec, reader)?,
            HELM_RELEASE => owner.read_wait_settings(&spec, reader),
            _ => {}
        }
        let mut seen = HashSet::new();
        for (index, item) in items.iter().enumerate() {
            let entry = Entry::read(item, index, reader)?;
            let is_new = seen.insert((entry.group.clone(), entry.kind.clone()));
            owner.rejection = owner.rejection.or(entry.rejection(is_new, reader));
            owner.all.push(entry);
        }
        owner.warn_of_keys(tree, &spec, reader);
        let idle = owner
            .all
            .iter()
            .filter_map(|entry| owner.why_idle(entry, reader));
        let warnings = [idle.collect(), std::mem::take(&mut reader.warnings)].concat();
        owner.found = warnings.into_iter().map(Diagnostic::as_warning).collect();
        owner.found.append(&mut reader.found);
        Ok(owner)
    }

    /// Entries in the `spec` of one of Flux's objects, under a key that it does not know.
    pub fn strays(tree: &Tree) -> Vec<Member> {
        let kind = find(tree, &["kind"]);
        let kind = kind.as_ref().and_then(Tree::as_str);
        let spec =
            find(tree, &["spec"]).filter(|_| matches!(kind, Some(KUSTOMIZATION | HELM_RELEASE)));
        let mut members = spec.map(|spec| spec.members()).unwrap_or_default();
        members.retain(|member| member.key != KEY && member.value.items().iter().any(is_entry));
        members
    }

    fn warn_of_keys(&self, tree: &Tree, spec: &Tree, reader: &mut Reader) {
        reader.expect_once(spec);
        let outside = tree.member(KEY).filter(|_| !self.identity.kind.is_empty());
        for Member { key, key_span, .. } in Owner::strays(tree).into_iter().chain(outside) {
            let message =
                format!("These entries never run: Flux does not look for them under this `{key}`.");
            let warning = reader.error(Some(key_span), message);
            reader
                .warnings
                .push(warning.with_hint("Put them under `spec.healthCheckExprs`."));
        }
    }

    fn read_health_checks(&mut self, spec: &Tree, reader: &mut Reader) -> Result<(), Diagnostic> {
        let named = reader.list(spec, &["healthChecks"])?;
        let wait = find(spec, &["wait"])
            .map(|wait| wait.to_value())
            .unwrap_or_default();
        if let Some(ignored) = spec
            .member("healthChecks")
            .filter(|_| wait == true && !named.is_empty())
        {
            let message = "With `wait: true`, Flux ignores `healthChecks`, and judges only what the Kustomization applies itself.";
            let hint = "For an object that something else creates, such as a HelmRelease, remove `wait`. Otherwise remove `healthChecks`.";
            let warning = reader.error(Some(ignored.key_span), message);
            reader.warnings.push(warning.with_hint(hint));
        }
        // A variable may well turn into `true`.
        if wait == true || wait.as_str().is_some_and(|text| text.starts_with("${")) {
            return Ok(());
        }
        let identity = |item: &Tree| {
            let (version, name) = (
                reader.string(item, "apiVersion")?,
                reader.string(item, "name")?,
            );
            Ok(Identity::of(&json!({
                "apiVersion": if version.is_empty() { "apps/v1" } else { &version },
                "kind": reader.string(item, "kind")?,
                "metadata": { "name": name, "namespace": reader.string(item, "namespace")? },
            })))
        };
        self.selected = Some(
            named
                .iter()
                .map(identity)
                .collect::<Result<_, Diagnostic>>()?,
        );
        Ok(())
    }

    fn read_wait_settings(&mut self, spec: &Tree, reader: &mut Reader) {
        let setting =
            |keys, value: Value| find(spec, keys).filter(|field| field.to_value() == value);
        let legacy = setting(&["waitStrategy", "name"], "legacy".into());
        let install = setting(&["install", "disableWait"], true.into());
        let upgrade = setting(&["upgrade", "disableWait"], true.into());
        if legacy.is_some() || install.is_some() && upgrade.is_some() {
            self.selected = Some(Vec::new());
        }
        let (setting, effect) = match (&legacy, install, upgrade) {
            (Some(legacy), ..) => (
                legacy.clone(),
                "the `legacy` wait strategy, Flux never runs them",
            ),
            (_, Some(install), Some(_)) => (
                install,
                "`disableWait`, Flux never runs them on install or upgrade",
            ),
            (_, Some(install), None) => {
                (install, "`disableWait`, Flux does not run them on install")
            }
            (_, None, Some(upgrade)) => {
                (upgrade, "`disableWait`, Flux does not run them on upgrade")
            }
            (_, None, None) => return,
        };
        let hint = match legacy {
            Some(_) => "Set `waitStrategy.name` to `poller`.",
            None => "Remove `disableWait`.",
        };
        let message = format!("This HelmRelease does not wait by its `{KEY}`: with {effect}.");
        let warning = reader.error(Some(setting.span()), message);
        reader.warnings.push(warning.with_hint(hint));
    }

    /// Why an entry runs on no object at all.
    fn why_idle(&self, entry: &Entry, reader: &Reader) -> Option<Diagnostic> {
        let (message, hint) = if let Some(mistake) = entry.misspelling() {
            mistake
        } else if !self.runs_for_jobs && entry.key() == "batch/Job" {
            (
                JOBS,
                "To see this entry run, give the whole Kustomization with its `serviceAccountName` or `kubeConfig`.".into(),
            )
        } else if self.identity.kind == KUSTOMIZATION && !self.names_any(entry) {
            (
                "This Kustomization does not wait for any object of this kind, so Flux never runs the entry.",
                "Set `wait: true`, or name the object under `healthChecks`.".into(),
            )
        } else {
            return None;
        };
        Some(
            reader
                .error(Some(entry.span.clone()), message)
                .with_hint(hint),
        )
    }

    /// Whether it may wait for an object that an entry matches.
    pub fn names_any(&self, entry: &Entry) -> bool {
        let matches = |named: &Identity| {
            named.group == entry.group && (entry.kind.is_empty() || named.kind == entry.kind)
        };
        (self.selected.as_ref()).is_none_or(|selected| selected.iter().any(matches))
    }

    pub fn waits_for(&self, object: &Identity) -> bool {
        let is_it = |named: &Identity| {
            (&named.group, &named.kind) == (&object.group, &object.kind)
                && (named.name == object.name || named.name.contains("${"))
                && may_be_equal(&named.namespace, &object.namespace)
        };
        (self.selected.as_ref()).is_none_or(|selected| selected.iter().any(is_it))
    }

    /// Of an object that it [waits for](Owner::waits_for), whether that is more than a guess.
    pub fn claims(&self, object: &Value) -> bool {
        let ([name, namespace], own) = (applier(object, &self.identity.kind), &self.identity);
        self.selected.is_some()
            || !name.is_empty() && name == own.name && may_be_equal(namespace, &own.namespace)
    }

    /// The entry that gives this object its status.
    pub fn running(&self, object: &Identity) -> Option<&Entry> {
        let position = self.position(object);
        Some(&self.all[position.filter(|_| self.runs_for_jobs || !is_job(object))?])
    }

    /// The version never counts, and an entry for the kind beats one for the whole group.
    pub fn position(&self, object: &Identity) -> Option<usize> {
        let for_kind = |kind: &str| {
            self.all
                .iter()
                .position(|entry| entry.group == object.group && entry.kind == kind)
        };
        for_kind(&object.kind).or_else(|| for_kind(""))
    }

    pub fn noun(&self) -> &'static str {
        match self.identity.kind.as_str() {
            HELM_RELEASE => HELM_RELEASE,
            _ => KUSTOMIZATION,
        }
    }

    /// Such as `Kustomization flux-system/apps`.
    pub fn label(&self) -> String {
        let group = String::new();
        Identity {
            group,
            ..self.identity.clone()
        }
        .to_string()
    }
}

/// Kustomize or a variable often sets a namespace later.
fn may_be_equal(written: &str, other: &str) -> bool {
    let is_open = |namespace: &str| namespace.is_empty() || namespace.contains("${");
    written == other || is_open(written) || is_open(other)
}
