//! The files with checks that a kustomization takes in or drops, while they themselves stay as they are.

use std::collections::BTreeSet;

use healthpad_manifest::{Diagnostic, TextFile, first_tree};
use serde_json::Value;

use super::{Repository, Versions};
use crate::lint::files::{looks_like_check, may_hold_check};

const FILE_NAMES: [&str; 2] = ["kustomization.yaml", "kustomization.yml"];

/// A warning for each path that only one version names, if a check is there or below.
pub fn relisted(files: Versions<TextFile>, within: &Repository) -> Vec<Diagnostic> {
    let Some(latest) = files[1].or(files[0]) else {
        return Vec::new();
    };
    let [before, after] = files.map(|file| file.map(paths_in).unwrap_or_default());
    let holds_check = |path: &&String| {
        let below = format!("{path}/");
        let mut names = within.names.iter().filter(|name| {
            (name == path || name.starts_with(&below)) && !within.edited.contains(*name)
        });
        let is_check = |file: TextFile| looks_like_check(&file);
        names.any(|name| {
            may_hold_check(name) && within.files.open(name.as_ref()).is_ok_and(is_check)
        })
    };
    let warning = |path: &String| {
        let verb = if after.contains(path) {
            "now"
        } else {
            "no longer"
        };
        let message = format!(
            "It {verb} takes in `{path}`, which has a check. Compare what Kustomize renders."
        );
        latest.error(None, message).as_warning()
    };
    let changed = before.symmetric_difference(&after);
    changed.filter(holds_check).map(warning).collect()
}

/// Each of its strings as a path from the repository's root. None unless it is a kustomization.
fn paths_in(file: &TextFile) -> BTreeSet<String> {
    let (folder, name) = file.name().rsplit_once('/').unwrap_or(("", file.name()));
    let tree = FILE_NAMES
        .contains(&name)
        .then(|| first_tree(file.text()).ok());
    let mut pending = Vec::from_iter(tree.flatten().flatten().map(|it| it.to_value()));
    let mut paths = BTreeSet::new();
    while let Some(value) = pending.pop() {
        match value {
            Value::Array(items) => pending.extend(items),
            Value::Object(fields) => pending.extend(fields.into_values()),
            // A generator names a file as `KEY=PATH`.
            Value::String(text) => {
                paths.extend(text.rsplit('=').next().map(|it| joined(folder, it)))
            }
            _ => {}
        }
    }
    paths
}

fn joined(folder: &str, path: &str) -> String {
    let mut steps = Vec::new();
    for step in folder.split('/').chain(path.split('/')) {
        match step {
            "" | "." => {}
            ".." => drop(steps.pop()),
            step => steps.push(step),
        }
    }
    steps.join("/")
}
