//! Warnings about what a Flux check does that its author seldom means.

use healthpad_manifest::{Identity, nearest};
use serde_json::{Value as Json, json};

use super::{Assessment, Entries, Entry, Status, Step, assess};
use crate::expression::Expression;
use crate::judge::{Answer, Judge};
use crate::{Note, Resource, hints};

pub fn check(
    entries: &Entries,
    assessment: &Assessment,
    last: Option<Answer>,
    resource: Resource,
    judge: &mut Judge,
) {
    let entry = &entries.all[assessment.entry];
    let object = Identity::of(resource.value);
    let on_entry = |message: &str| Note::in_check(Some(entry.span.clone()), message);
    if let Some(selected) = &entries.selected
        && !selected
            .iter()
            .any(|other| other.kind == object.kind && other.name == object.name)
    {
        let note = on_entry(
            "This Kustomization does not wait for the object, so Flux never runs the entry.",
        );
        judge.warn(note.with_hint("Set `wait: true`, or name the object under `healthChecks`."));
    }
    match (last, decider(entry, assessment)) {
        (Some(answer), Some(expression)) if answer.empty_all.is_some() => {
            judge.warn_of_empty_all(expression, &answer)
        }
        _ => with_empty_lists(entry, resource, judge),
    }
    if !resource.value["status"].is_null() {
        without_status(entry, resource, judge);
    }
    if object.group_kind() == "batch/Job" {
        judge.warn(on_entry("A Job keeps Flux's built-in check, unless the Kustomization uses impersonation or a kubeconfig."));
    }
}

fn decider<'a>(entry: &'a Entry, assessment: &Assessment) -> Option<&'a Expression> {
    entry
        .expressions
        .iter()
        .find(|(step, _)| *step == assessment.decided_by)?
        .1
        .as_ref()
}

/// The same entry on a changed object.
fn probe<'a>(
    entry: &'a Entry,
    object: &Json,
    judge: &mut Judge,
) -> Option<(Assessment, Answer, &'a Expression)> {
    let (assessment, answer) = judge
        .aside(|judge| assess(entry, 0, Resource::bare(object), judge))
        .ok()?;
    let expression = decider(entry, &assessment)?;
    Some((assessment, answer?, expression))
}

fn with_empty_lists(entry: &Entry, resource: Resource, judge: &mut Judge) {
    fn empty_lists(value: &mut Json) {
        match value {
            Json::Array(items) => items.clear(),
            Json::Object(fields) => fields.values_mut().for_each(empty_lists),
            _ => {}
        }
    }
    let mut object = resource.value.clone();
    let Some(fields) = object.as_object_mut() else {
        return;
    };
    let Json::Object(status) = fields.entry("status").or_insert(json!({})) else {
        return;
    };
    status.values_mut().for_each(empty_lists);
    status.entry("conditions").or_insert(json!([]));
    if let Some(observed) = status.get_mut("observedGeneration") {
        *observed = resource.value["metadata"]["generation"].clone();
    }
    if let Some((
        assessment,
        Answer {
            empty_all: Some(span),
            ..
        },
        expression,
    )) = probe(entry, &object, judge)
        && matches!(assessment.status, Status::Current | Status::Failed)
    {
        let message = format!(
            "`all()` is true for an empty list. Until the controller adds a matching item, Flux would say {:?}.",
            assessment.status
        );
        judge.warn(expression.note(&span, message, Some(hints::USE_EXISTS.into())));
    }
}

fn without_status(entry: &Entry, resource: Resource, judge: &mut Judge) {
    let others = resource
        .value
        .as_object()
        .into_iter()
        .flatten()
        .filter(|(key, _)| *key != "status");
    let object = others
        .map(|(key, value)| (key.clone(), value.clone()))
        .collect();
    if let Some((
        assessment,
        Answer {
            result: Err(error), ..
        },
        expression,
    )) = probe(entry, &object, judge)
        && error.starts_with("no such attribute(s): status")
    {
        let step = Step::name(assessment.decided_by);
        let message = format!(
            "A new object has no `status`, and until it has, `{step}` is an error and the status is Unknown."
        );
        let hint = "`has()` and `.?` cannot guard a top-level field. Flux keeps polling, so this matters only if the status never comes.";
        judge.warn(expression.remark(message, Some(hint.into())));
    }
}

/// For an object that no entry matches.
pub fn near_miss(entries: &Entries, object: &Identity, judge: &mut Judge) {
    for entry in &entries.all {
        let message = if entry.api_version == object.group {
            format!(
                "An `apiVersion` without a slash means the core group. Write `{}/v1`: the version is ignored.",
                object.group
            )
        } else if entry.kind == object.kind {
            format!(
                "This entry is for the group `{}`, and the object's is `{}`.",
                entry.group, object.group
            )
        } else if entry.group == object.group && nearest(&entry.kind, [&*object.kind]).is_some() {
            format!("The kind must be spelled `{}`.", object.kind)
        } else {
            continue;
        };
        judge.warn(Note::in_check(Some(entry.span.clone()), message));
    }
}
