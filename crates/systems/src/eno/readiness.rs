//! Runs the checks, and works out since when the resource has been ready.

use healthpad_cel::value::{ListOrigin, Time, Value, shorten};
use healthpad_cel::{Expression, Scope, Session, hints};
use healthpad_check::Status;
use healthpad_manifest::prose::counted;
use healthpad_manifest::{Diagnostic, Path, Resource};
use serde_json::json;

use super::annotations::Annotations;
use crate::expressions::Ruling;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Readiness {
    /// None while the resource is not ready.
    pub ready: Option<Ready>,
    /// The names that Eno logs as `unmetReadinessChecks`.
    pub unmet: Vec<String>,
    pub checks: Vec<NamedCheck>,
    pub group: Option<i64>,
    /// All that Eno says while it waits.
    pub log: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NamedCheck {
    pub name: String,
    pub ready: Option<Ready>,
    /// The error that Eno swallows.
    pub hidden_error: Option<String>,
    /// Its position in [`Session::runs`](healthpad_cel::Session::runs). None if the resource is absent.
    pub run: Option<usize>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Ready {
    /// In UTC. None where Eno takes the clock.
    pub time: Option<String>,
    /// The type of the condition behind the time, which Eno then calls precise.
    pub condition: Option<String>,
}

pub(super) fn judge(
    annotations: &Annotations,
    resource: Option<Resource>,
    now: i64,
    session: &mut Session,
) -> Result<Ruling<Readiness>, Diagnostic> {
    for warning in &annotations.warnings {
        session.warn(warning.clone());
    }
    if let Some((reason, causes)) = &annotations.rejection {
        session.fail(causes.iter().cloned());
        let sentence = "Eno refuses these annotations, and the whole synthesis fails.";
        return Ok(Ruling::rejection(reason, sentence));
    }
    if annotations.checks.is_empty() {
        let note = session.file.error(
            None,
            "There is no readiness check, so Eno does not wait for this resource.",
        );
        session.warn(note.with_hint("A check is an annotation named `eno.azure.io/readiness` or `eno.azure.io/readiness-NAME`."));
    }
    let scope = resource.map(scope);
    let (mut checks, mut latest) = (Vec::new(), None::<(i128, Ready)>);
    for (name, expression) in &annotations.checks {
        let mut check = NamedCheck {
            name: name.clone(),
            ready: None,
            hidden_error: None,
            run: None,
        };
        if let Some(scope) = &scope
            && let Some(time) = run(&mut check, expression, scope, now, session)?
            && latest
                .as_ref()
                .is_none_or(|(other, _)| time.nanoseconds() > *other)
        {
            latest = check.ready.clone().map(|ready| (time.nanoseconds(), ready));
        }
        checks.push(check);
    }
    let unmet: Vec<_> = checks
        .iter()
        .filter(|check| check.ready.is_none())
        .map(|check| shown(&check.name).to_owned())
        .collect();
    let log = match resource {
        Some(_) => "resource is not ready",
        None => "resource is not ready because it does not exist yet",
    };
    let readiness = Readiness {
        ready: unmet
            .is_empty()
            .then(|| latest.map(|(_, ready)| ready).unwrap_or_default()),
        log: (!unmet.is_empty()).then(|| log.into()),
        group: annotations.group,
        unmet,
        checks,
    };
    let (status, word) = match readiness.ready {
        Some(_) => (Status::Healthy, "Ready"),
        None => (Status::Progressing, "Not ready"),
    };
    Ok(Ruling {
        status,
        word: word.into(),
        sentence: sentence(&readiness, resource.is_some()),
        subject: resource.map(Resource::identity),
        detail: Ok(readiness),
    })
}

fn shown(name: &str) -> &str {
    if name.is_empty() { "default" } else { name }
}

fn scope(resource: Resource) -> Scope {
    let metadata = json!({ "name": "", "namespace": "", "labels": {}, "annotations": {}, "deletionTimestamp": null });
    let composition = Value::from_json(&json!({ "metadata": metadata }), &|| None);
    Scope::new(
        resource,
        [
            ("self", Value::object(resource.value)),
            ("composition", composition),
        ],
    )
}

/// Fills in the check, and gives its time if that is precise.
fn run(
    check: &mut NamedCheck,
    expression: &Expression,
    scope: &Scope,
    now: i64,
    session: &mut Session,
) -> Result<Option<Time>, Diagnostic> {
    let evaluated = session.run(shown(&check.name), expression, scope)?;
    session.warn_of_empty_all(expression, &evaluated);
    check.run = Some(evaluated.run);
    match evaluated.result {
        Err(error) => check.hidden_error = Some(error),
        Ok(Value::Bool(passes)) => check.ready = passes.then(Ready::default),
        Ok(value) => match passing_condition(&value) {
            Ok((condition, path)) => {
                let time = condition
                    .field("lastTransitionTime")
                    .and_then(|time| Time::parse(time.text()));
                if time.is_none() {
                    let message = format!(
                        "`{}` has no valid `lastTransitionTime`, so Eno takes the clock.",
                        hints::path_text(&path)
                    );
                    let hint = "A valid time looks like `2026-01-15T12:00:00Z`.";
                    session.warn(expression.diagnostic(message, Some(hint.into())));
                }
                let name = condition
                    .field("type")
                    .map(Value::go_text)
                    .unwrap_or_default();
                check.ready = Some(Ready {
                    time: time.map(|time| Time::utc(time.seconds).to_string()),
                    condition: Some(name),
                });
                return Ok(Some(time.unwrap_or(Time::utc(now))));
            }
            Err(Some(hint)) => {
                let message = format!("Eno does not count `{}` as ready.", shorten(&value));
                session.warn(expression.diagnostic(message, Some(hint.into())));
            }
            Err(None) => {}
        },
    }
    Ok(None)
}

/// The first condition that makes a result pass. If there is none, perhaps why that may surprise.
fn passing_condition(result: &Value) -> Result<(&Value, Path), Option<&'static str>> {
    let list = match result {
        Value::List(list) => list,
        Value::Map(_) => {
            return Err(Some(
                "A single condition never passes. Give a list of them, as `filter()` does.",
            ));
        }
        _ => {
            return Err(Some(
                "Only `true` passes, or a list of conditions. Compare this with the value that you expect.",
            ));
        }
    };
    match list.origin {
        ListOrigin::Object(_) => {
            return Err(Some(
                "A list straight from the object never passes. Write `.filter(c, c.type == 'Ready')` after it.",
            ));
        }
        ListOrigin::Joined => {
            return Err(Some(
                "Two lists joined by `+` never pass. Use one `filter()` with `||`.",
            ));
        }
        ListOrigin::Built | ListOrigin::Strings => {}
    }
    let mut surprise = None;
    for item in &list.items {
        let is_set = |name| {
            item.field(name)
                .is_some_and(|value| !matches!(value, Value::Null))
        };
        surprise = match (item.place(), item.field("status")) {
            (Some(place), Some(status)) if status.text() == "True" => {
                if is_set("type") && is_set("reason") {
                    return Ok((item, place.path()));
                }
                Some(
                    "A condition passes only if it has a `type` and a `reason`. `exists()` does not need them.",
                )
            }
            (Some(_), Some(Value::Bool(true))) => Some(
                "The status must be the string `\"True\"`. In YAML, an unquoted `True` is a boolean.",
            ),
            (Some(_), _) => surprise,
            (None, _) => {
                Some("A list passes only with a condition in it that comes from the object.")
            }
        };
    }
    Err(surprise)
}

fn sentence(readiness: &Readiness, exists: bool) -> String {
    let Some(ready) = &readiness.ready else {
        let unmet: Vec<_> = readiness
            .unmet
            .iter()
            .map(|name| format!("`{name}`"))
            .collect();
        let broken = readiness
            .checks
            .iter()
            .find_map(|check| Some((shown(&check.name), check.hidden_error.as_ref()?)));
        return match broken {
            _ if !exists => "The resource does not exist yet, so every check fails.".into(),
            Some((name, error)) => format!(
                "Check `{name}` fails with an error that Eno hides: `{}`.",
                shorten(error)
            ),
            None => format!(
                "Eno is waiting for {}: {}.",
                counted(unmet.len(), "check"),
                shorten(unmet.join(", "))
            ),
        };
    };
    match (&ready.condition, &ready.time) {
        _ if readiness.checks.is_empty() => "Without checks, a resource is ready at once.".into(),
        (Some(condition), Some(time)) => format!(
            "Every check passes. It has been ready since {time}, by its `{}` condition.",
            shorten(condition)
        ),
        (Some(condition), None) => format!(
            "Every check passes. The `{}` condition has no valid time, so Eno takes the clock and calls it precise.",
            shorten(condition)
        ),
        (None, _) => {
            "Every check passes. The ready time is the clock's, so it is not precise.".into()
        }
    }
}
