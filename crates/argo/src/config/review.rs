//! What looks wrong in a configuration whatever the resources are.

use std::collections::HashMap;

use super::pattern::{Pattern, is_wildcard};
use super::{Config, Entry, Setting, Style, misspelling};
use healthpad_manifest::Diagnostic;

/// How many wildcards are compared with one another.
const COMPARED_WILDCARDS: usize = 100;

/// Kinds that are often given a check, and whose keys are known without a resource.
const WELL_KNOWN: [&str; 17] = [
    "PersistentVolumeClaim",
    "Pod",
    "Service",
    "acid.zalan.do/postgresql",
    "apiregistration.k8s.io/APIService",
    "apps/DaemonSet",
    "apps/Deployment",
    "apps/ReplicaSet",
    "apps/StatefulSet",
    "argoproj.io/Application",
    "argoproj.io/ApplicationSet",
    "argoproj.io/Rollout",
    "argoproj.io/Workflow",
    "autoscaling/HorizontalPodAutoscaler",
    "batch/CronJob",
    "batch/Job",
    "networking.k8s.io/Ingress",
];

impl Config {
    /// The warnings, and what else is unlikely to be meant, in the order of their lines.
    pub fn review(&self) -> Vec<Diagnostic> {
        let mut warnings = self.warnings.clone();
        for entry in &self.entries {
            warnings.extend(idle_flag(entry));
            warnings.extend(entry.health.as_ref().and_then(folded));
        }
        warnings.extend(self.overlaps());
        sort(&mut warnings);
        warnings
    }

    /// A warning for each script that is loaded, and never runs.
    pub(super) fn idle_scripts(&self) -> Vec<Diagnostic> {
        let mut uses = HashMap::<_, usize>::new();
        for script in self.entries.iter().filter_map(Entry::script) {
            *uses.entry(script.text()).or_default() += 1;
        }
        let of_entry = |entry: &Entry| {
            // Such as `x-shared`, which is only there to hold an anchor.
            let is_shared = entry.script().is_some_and(|it| uses[it.text()] > 1);
            let is_holder =
                is_shared && !entry.key.contains(char::is_uppercase) && !entry.key.contains('/');
            let setting = entry.health.as_ref().or(entry.actions.as_ref());
            let odd = setting
                .filter(|_| !is_holder)
                .and_then(|it| odd_key(&entry.key, it));
            [replaced(entry), odd]
        };
        self.entries.iter().flat_map(of_entry).flatten().collect()
    }

    fn overlaps(&self) -> Vec<Diagnostic> {
        let scripts = self
            .entries
            .iter()
            .filter(|entry| is_wildcard(&entry.key) && entry.script().is_some());
        let wildcards: Vec<_> = scripts
            .filter_map(|entry| Some((entry, Pattern::parse(&entry.key)?)))
            .take(COMPARED_WILDCARDS)
            .collect();
        let with_earlier = |(index, (entry, pattern)): (usize, &(&Entry, Pattern))| {
            let (earlier, _) = wildcards[..index].iter().find(|(other, theirs)| {
                other.script().map(|script| script.text())
                    != entry.script().map(|script| script.text())
                    && theirs.overlaps(pattern)
            })?;
            Some(entry.health.as_ref()?.name.diagnostic(format!(
                "`{}` and `{}` can match the same kind. Argo CD then picks one at random, each time anew.",
                earlier.key, entry.key
            )))
        };
        wildcards
            .iter()
            .enumerate()
            .filter_map(with_earlier)
            .collect()
    }
}

pub(super) fn sort(warnings: &mut [Diagnostic]) {
    warnings.sort_by_cached_key(|cause| (cause.file.clone(), cause.line()));
}

fn replaced(entry: &Entry) -> Option<Diagnostic> {
    let line = entry.health.as_ref()?.name.line();
    let message = format!(
        "This script never runs: the split key on line {line} is laid over it. Remove one of the two."
    );
    Some(entry.replaced_health.as_ref()?.name.diagnostic(message))
}

fn idle_flag(entry: &Entry) -> Option<Diagnostic> {
    let flag = entry
        .use_open_libs
        .as_ref()
        .filter(|_| entry.open_libs() && entry.script().is_none())?;
    Some(flag.field.diagnostic(format!(
        "This does nothing: `useOpenLibs` counts only for the health script of its own key, and `{}` has none.",
        entry.key
    )))
}

pub(crate) fn folded(health: &Setting) -> Option<Diagnostic> {
    let (_, written) = health.value.written()?;
    let mut lines = written.lines().skip(usize::from(written.starts_with('>')));
    let is_folded = !written.starts_with(['|', '"']);
    let whole_lines: Vec<_> = health.value.text().lines().map(str::trim).collect();
    let swallows = |line: &str| {
        line.contains("--") && !whole_lines.iter().any(|whole| whole.ends_with(line.trim()))
    };
    let message = "YAML folds these lines into one, so a `--` comment swallows the code after it. Put `|` after the colon.";
    (is_folded && written.contains('\n') && lines.any(swallows))
        .then(|| health.field.diagnostic(message))
}

/// A key that no resource can have.
fn odd_key(key: &str, health: &Setting) -> Option<Diagnostic> {
    let (group, kind) = key
        .rsplit_once('/')
        .map_or((None, key), |(group, kind)| (Some(group), kind));
    let advice = match group {
        _ if is_wildcard(key) || WELL_KNOWN.contains(&key) => return None,
        Some("" | "core" | "v1") => format!("A kind of the core group stands alone, as `{kind}`."),
        Some(group) if group.contains('/') => "A key has no version.".into(),
        Some(group) if group.starts_with("lua.") && health.style != Style::Nested => {
            "A split key has `health`, and no `lua`.".into()
        }
        Some(_) if kind.contains('.') => "A key ends in the kind.".into(),
        Some(group) if group.contains(char::is_uppercase) => {
            "The group comes first, and is in lower case.".into()
        }
        None if kind.contains('.') && health.style == Style::Nested => {
            "A `/` must part the group from the kind.".into()
        }
        None if kind.contains('.') => "A `_` must part the group from the kind.".into(),
        None if kind.contains('_') => {
            "In the nested form, a `/` parts the group from the kind.".into()
        }
        _ if kind.starts_with(char::is_lowercase) => {
            "A kind is written as in `kind:`, singular and with a capital.".into()
        }
        _ => WELL_KNOWN.iter().find_map(|known| {
            let cause = misspelling(key, known)?;
            Some(format!("It is close to `{known}`: {cause}."))
        })?,
    };
    Some(health.name.diagnostic(format!(
        "No resource is likely to have the key `{key}`. {advice}"
    )))
}
