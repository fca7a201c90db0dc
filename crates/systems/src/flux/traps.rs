//! Warnings about what a Flux check does that its author seldom means.

use healthpad_cel::{Evaluated, Expression, Session, hints};
use healthpad_manifest::{Identity, Resource, nearest};
use serde_json::{Value as Json, json};

use super::assessment::assess;
use super::owner::{HELM_RELEASE, JOBS, KUSTOMIZATION, applier};
use super::{Assessment, Entries, Entry, Owner, Status, Step};

/// Of one owner, beside a verdict. Lint names them all.
const MOST_KNOWN: usize = 20;
/// A translation has this line, as it has told of the trap, which no expression can avoid.
const WAIVER: &str = "# healthpad: ignore no-status";
const UP_TO_1_8: &str = "Up to kustomize-controller 1.8 and helm-controller 1.5";

/// What takes no object to see. Another owner's errors do not touch this verdict, and so only warn.
pub fn known(owner: &Owner, with_errors: bool, session: &mut Session) {
    let found = owner.found.iter().take(MOST_KNOWN);
    for found in found.filter(|found| with_errors || !found.is_error()) {
        let mut errors = session.errors.iter();
        if errors.all(|error| error.location != found.location || error.message != found.message) {
            session.warn(found.clone());
        }
    }
}

/// Where Flux would not run the entry on this object, or an earlier release would not.
pub fn of_object(
    entries: &Entries,
    owner: &Owner,
    entry: &Entry,
    object: &Json,
    session: &mut Session,
) {
    let (subject, noun) = (Identity::of(object), owner.noun());
    let mut warn = |entry: &Entry, message: String, hint: &str| {
        let note = session.file.error(Some(entry.span.clone()), message);
        session.warn(note.with_hint(hint));
    };
    if owner.names_any(entry) && !owner.waits_for(&subject) {
        let message =
            "This Kustomization does not wait for the object, so Flux never runs the entry on it.";
        warn(
            entry,
            message.into(),
            "Set `wait: true`, or name the object under `healthChecks`.",
        );
    }
    if !owner.claims(object) {
        let labelled = [KUSTOMIZATION, HELM_RELEASE].map(|kind| (kind, applier(object, kind)[0]));
        let other = labelled.into_iter().find(|(_, name)| !name.is_empty());
        let is_named = !owner.identity.name.is_empty() && !owner.identity.name.contains("${");
        if let Some((kind, name)) = other.filter(|_| is_named) {
            let message = format!(
                "By its labels, the {kind} `{name}` applied the object. This {noun} waits only for what it applies itself."
            );
            warn(entry, message, &format!("Put the entry into that {kind}."));
        }
        let others = entries
            .0
            .iter()
            .filter(|other| !std::ptr::eq(*other, owner));
        let mut rivals = others.filter(|other| other.waits_for(&subject));
        if let Some(rival) = rivals.find_map(|other| other.running(&subject)) {
            let message = "This entry is for the same kind. Which one Flux runs depends on who applies the object.";
            let hint = "The verdict is the earlier entry's. A live object's labels would decide.";
            warn(rival, message.into(), hint);
        }
    }
    let observed = &object["status"]["observedGeneration"];
    if !observed.is_null() && !observed.is_i64() {
        let message = format!(
            "{UP_TO_1_8}, a `status.observedGeneration` that is no integer, such as a string, is an error on every poll, and no expression runs."
        );
        warn(entry, message, "This verdict holds from 1.9 and 1.6.");
    }
    if let Some(kindless) = owner.all.iter().find(|entry| entry.kind.is_empty()) {
        let message = format!("{UP_TO_1_8}, a {noun} with an entry without `kind` is refused.");
        let hint = "This verdict holds from 1.9 and 1.6. Before, write an entry for each kind.";
        warn(kindless, message, hint);
    }
}

pub fn of_run(
    entry: &Entry,
    assessment: &Assessment,
    last: Option<Evaluated>,
    resource: Resource,
    session: &mut Session,
) {
    match (last, decider(entry, assessment)) {
        (Some(evaluated), Some(expression)) if evaluated.empty_all.is_some() => {
            session.warn_of_empty_all(expression, &evaluated)
        }
        _ => with_empty_lists(entry, resource, session),
    }
    let mut lines = session.file.text().lines();
    if !resource.value["status"].is_null() && !lines.any(|line| line.trim() == WAIVER) {
        without_status(entry, resource, session);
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
    session: &mut Session,
) -> Option<(Assessment, Evaluated, &'a Expression)> {
    let (assessment, evaluated) = session
        .experiment(|session| assess(entry, Resource::bare(object), session))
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
        let hint = format!(
            "`has()` and `.?` cannot guard a top-level field. Flux keeps polling, so this matters only if the status never comes. A line `{WAIVER}` turns this warning off."
        );
        session.warn(expression.diagnostic(message, Some(hint)));
    }
}

/// For an object that no entry runs on.
pub fn without_entry(entries: &Entries, owner: &Owner, object: &Identity, session: &mut Session) {
    let passed_over = owner.position(object).map(|position| &owner.all[position]);
    if let Some(entry) = passed_over.filter(|entry| entry.kind.is_empty()) {
        session.warn(session.file.error(Some(entry.span.clone()), JOBS));
    }
    for entry in entries.0.iter().flat_map(|owner| &owner.all) {
        let message = if entry.api_version == object.group || passed_over.is_some() {
            continue;
        } else if entry.kind == object.kind && entry.group == object.group {
            format!(
                "The object belongs to `{}`, so this entry does not run on it.",
                owner.label()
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
