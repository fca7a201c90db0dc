//! Reads and prepares `healthCheckExprs`.

use std::collections::HashSet;

use healthpad_manifest::{Diagnostic, Identity, Span, Tree};

use super::Step;
use super::built_in::is_job;
use crate::expressions::reader::{Reader, find};
use healthpad_cel::Expression;

pub struct Entries {
    pub(super) all: Vec<Entry>,
    /// Flux's words for the first mistake, and where it is.
    pub(super) rejection: Option<(String, Vec<Diagnostic>)>,
    pub(super) warnings: Vec<Diagnostic>,
    /// The objects that a Kustomization without `wait` names in `healthChecks`.
    pub(super) selected: Option<Vec<Identity>>,
    /// With a service account or a kubeconfig, entries come before the rule for Jobs.
    impersonates: bool,
}

pub(super) struct Entry {
    pub group: String,
    pub kind: String,
    /// Of its `apiVersion`.
    pub span: Span,
    pub api_version: String,
    /// In the order in which they run.
    pub expressions: [(Step, Option<Expression>); 3],
}

/// In a Kustomization or its `spec`, as a list, or as one entry alone.
pub fn find_entries(tree: &Tree) -> Option<Vec<Tree>> {
    let is_entry = |tree: &Tree| {
        let has = |key| tree.member(key).is_some();
        !has("metadata")
            && has("apiVersion")
            && (has("current") || has("failed") || has("inProgress"))
    };
    let named =
        find(tree, &["spec", "healthCheckExprs"]).or_else(|| find(tree, &["healthCheckExprs"]));
    match named.as_ref().unwrap_or(tree) {
        alone if named.is_none() && is_entry(alone) => Some(vec![alone.clone()]),
        list if list.items().iter().any(is_entry) => Some(list.items()),
        list => (named.is_some() && list.to_value().is_array()).then(|| list.items()),
    }
}

impl Entries {
    pub fn read(trees: &[Tree], reader: &mut Reader) -> Result<Entries, Diagnostic> {
        let named = trees
            .iter()
            .find_map(|tree| Some((tree, find_entries(tree)?)));
        let is_list = |tree: &&Tree| {
            tree.to_value()
                .as_array()
                .is_some_and(|items| items.iter().all(|item| item.is_object()))
        };
        let Some((tree, items)) =
            named.or_else(|| trees.iter().find(is_list).map(|tree| (tree, tree.items())))
        else {
            let message = "There is no list of `healthCheckExprs` here. Paste a Kustomization that has one, or the list alone.";
            return Err(reader.error(
                trees
                    .first()
                    .map(|tree| tree.span().start..tree.span().start),
                message,
            ));
        };
        let mut entries = Entries {
            all: Vec::new(),
            rejection: None,
            warnings: Vec::new(),
            selected: selected(tree, reader)?,
            impersonates: impersonates(tree),
        };
        let mut seen = HashSet::new();
        for (index, item) in items.iter().enumerate() {
            let entry = Entry::read(item, reader)?;
            let is_new = seen.insert((entry.group.clone(), entry.kind.clone()));
            entries.rejection = entries
                .rejection
                .or_else(|| entry.rejection(index, is_new, reader));
            entries.all.push(entry);
        }
        entries.warnings = std::mem::take(&mut reader.warnings);
        Ok(entries)
    }

    /// Whether an entry gives this object its status.
    pub(super) fn runs_on(&self, object: &Identity) -> bool {
        self.position(object).is_some() && (self.impersonates || !is_job(object))
    }

    /// The version never counts, and an entry for the kind beats one for the whole group.
    pub(super) fn position(&self, object: &Identity) -> Option<usize> {
        let for_kind = |kind: &str| {
            self.all
                .iter()
                .position(|entry| entry.group == object.group && entry.kind == kind)
        };
        for_kind(&object.kind).or_else(|| for_kind(""))
    }
}

fn impersonates(tree: &Tree) -> bool {
    let spec = find(tree, &["spec"]).unwrap_or(tree.clone());
    let mut settings = ["serviceAccountName", "kubeConfig"]
        .into_iter()
        .filter_map(|key| find(&spec, &[key]));
    settings.any(|setting| !setting.to_value().is_null() && setting.to_value() != "")
}

fn selected(tree: &Tree, reader: &Reader) -> Result<Option<Vec<Identity>>, Diagnostic> {
    let waits = find(tree, &["spec", "wait"]).is_some_and(|wait| wait.to_value() == true);
    if waits || reader.string(tree, "kind")? != "Kustomization" {
        return Ok(None);
    }
    let identity = |item: &Tree| {
        Ok(Identity {
            kind: reader.string(item, "kind")?,
            name: reader.string(item, "name")?,
            ..Identity::default()
        })
    };
    reader
        .list(tree, &["spec", "healthChecks"])?
        .iter()
        .map(identity)
        .collect::<Result<_, _>>()
        .map(Some)
}

impl Entry {
    fn read(item: &Tree, reader: &mut Reader) -> Result<Entry, Diagnostic> {
        reader.expect_keys(
            item,
            &["apiVersion", "kind", "current", "inProgress", "failed"],
        );
        let api_version = reader.string(item, "apiVersion")?;
        let kind = reader.string(item, "kind")?;
        let Identity { group, kind, .. } =
            Identity::of(&serde_json::json!({ "apiVersion": api_version, "kind": kind }));
        let mut read =
            |step: Step| Ok::<_, Diagnostic>((step, reader.expression(item, step.name(), &[])?));
        let expressions = [
            read(Step::InProgress)?,
            read(Step::Failed)?,
            read(Step::Current)?,
        ];
        let span = find(item, &["apiVersion"]).as_ref().unwrap_or(item).span();
        Ok(Entry {
            group,
            kind,
            span,
            api_version,
            expressions,
        })
    }

    fn rejection(
        &self,
        index: usize,
        is_new: bool,
        reader: &Reader,
    ) -> Option<(String, Vec<Diagnostic>)> {
        let here = |message: String, hint: &str| {
            let note = reader
                .error(Some(self.span.clone()), &message)
                .with_hint(hint);
            Some((message, vec![note]))
        };
        if !is_new {
            let dot = if self.group.is_empty() { "" } else { "." };
            let message = format!(
                "duplicate custom health check for GroupKind {}{dot}{} at healthchecks[{index}]",
                self.kind, self.group
            );
            return here(
                message,
                "Flux ignores the version, so one entry covers all versions of a kind.",
            );
        }
        let failed = format!("failed to create custom status evaluator for healthchecks[{index}]");
        let [(_, in_progress), (_, on_failure), (_, current)] = &self.expressions;
        if current.is_none() {
            return here(
                format!("{failed}: expression Current not specified"),
                "Every entry needs `current`.",
            );
        }
        [
            ("Current", current),
            ("Failed", on_failure),
            ("InProgress", in_progress),
        ]
        .into_iter()
        .find_map(|(name, expression)| {
            let Expression {
                source, program, ..
            } = expression.as_ref()?;
            let rejection = program.as_ref().err()?;
            let stage = match rejection.is_in_program {
                true => "failed to create CEL program".into(),
                false => format!("failed to parse the CEL expression '{source}'"),
            };
            Some((
                format!(
                    "{failed}: failed to parse the expression {name}: {stage}: {}",
                    rejection.message
                ),
                rejection.causes.clone(),
            ))
        })
    }
}
