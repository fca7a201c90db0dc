//! Warnings about what a Flux check does that its author seldom means.

use healthpad_cel::{Evaluated, Expression, Session, hints};
use healthpad_manifest::{Identity, Resource, nearest};
use serde_json::{Value as Json, json};

use super::assessment::assess;
use super::entries::Entry;
use super::{Assessment, Entries, Status, Step};

pub fn check(
    entries: &Entries,
    assessment: &Assessment,
    last: Option<Evaluated>,
    resource: Resource,
    session: &mut Session,
) {
    let entry = &entries.all[assessment.entry];
    let object = Identity::of(resource.value);
    let file = session.file.clone();
    let on_entry = |message: &str| file.error(Some(entry.span.clone()), message);
    if let Some(selected) = &entries.selected
        && !selected
            .iter()
            .any(|other| other.kind == object.kind && other.name == object.name)
    {
        let note = on_entry(
            "This Kustomization does not wait for the object, so Flux never runs the entry.",
        );
        session.warn(note.with_hint("Set `wait: true`, or name the object under `healthChecks`."));
    }
    match (last, decider(entry, assessment)) {
        (Some(evaluated), Some(expression)) if evaluated.empty_all.is_some() => {
            session.warn_of_empty_all(expression, &evaluated)
        }
        _ => with_empty_lists(entry, resource, session),
    }
    if !resource.value["status"].is_null() {
        without_status(entry, resource, session);
    }
}

/// For the entry of a Job.
pub fn passed_over(entry: &Entry, session: &mut Session) {
    let message = "A Job keeps Flux's built-in check, unless the Kustomization uses impersonation or a kubeconfig.";
    let hint = "To see this entry run, give the whole Kustomization with its `serviceAccountName` or `kubeConfig`.";
    session.warn(
        session
            .file
            .error(Some(entry.span.clone()), message)
            .with_hint(hint),
    );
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
    session: &mut Session,
) -> Option<(Assessment, Evaluated, &'a Expression)> {
    let (assessment, evaluated) = session
        .experiment(|session| assess(entry, 0, Resource::bare(object), session))
        .ok()?;
    let expression = decider(entry, &assessment)?;
    Some((assessment, evaluated?, expression))
}

fn with_empty_lists(entry: &Entry, resource: Resource, session: &mut Session) {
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
        Evaluated {
            empty_all: Some(span),
            ..
        },
        expression,
    )) = probe(entry, &object, session)
        && matches!(assessment.status, Status::Current | Status::Failed)
    {
        let message = format!(
            "`all()` is true for an empty list. Until the controller adds a matching item, Flux would say {:?}.",
            assessment.status
        );
        session.warn(expression.diagnostic_at(&span, message, Some(hints::USE_EXISTS.into())));
    }
}

fn without_status(entry: &Entry, resource: Resource, session: &mut Session) {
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
        Evaluated {
            result: Err(error), ..
        },
        expression,
    )) = probe(entry, &object, session)
        && error.starts_with("no such attribute(s): status")
    {
        let step = Step::name(assessment.decided_by);
        let message = format!(
            "A new object has no `status`, and until it has, `{step}` is an error and the status is Unknown."
        );
        let hint = "`has()` and `.?` cannot guard a top-level field. Flux keeps polling, so this matters only if the status never comes.";
        session.warn(expression.diagnostic(message, Some(hint.into())));
    }
}

/// For an object that no entry matches.
pub fn near_miss(entries: &Entries, object: &Identity, session: &mut Session) {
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
        session.warn(session.file.error(Some(entry.span.clone()), message));
    }
}
