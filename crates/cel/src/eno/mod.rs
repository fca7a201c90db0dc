//! Eno: a resource is ready when every check in its annotations passes.

mod annotations;

use healthpad_manifest::prose::counted;
use healthpad_manifest::{Identity, Path};
use serde::{Deserialize, Serialize};
use serde_json::json;

pub(crate) use annotations::{Annotations, find_annotations};

use crate::expression::Expression;
use crate::judge::{Judge, Scope, Verdict};
use crate::value::{ListOrigin, Time, Value, shorten};
use crate::{Detail, Health, Note, Problem, Report, Resource, hints};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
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

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct NamedCheck {
    pub name: String,
    pub ready: Option<Ready>,
    /// The error that Eno swallows.
    pub hidden_error: Option<String>,
    /// Its position in [`Report::runs`]. None if the resource is absent.
    pub run: Option<usize>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ready {
    /// In UTC. None where Eno takes the clock.
    pub time: Option<String>,
    /// The condition behind the time, which Eno then calls precise.
    pub condition: Option<Condition>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Condition {
    /// Its `type`.
    pub name: String,
    pub path: Path,
}

pub(crate) fn judge(
    annotations: Option<&Annotations>,
    resource: Option<Resource>,
    mut judge: Judge,
) -> Result<Report, Problem> {
    let own;
    let annotations = match annotations {
        Some(annotations) => annotations,
        None => {
            let read = resource.map(Annotations::of).transpose();
            own = read.map_err(Problem::in_resource)?.unwrap_or_default();
            &own
        }
    };
    if let Some((message, notes)) = &annotations.rejection {
        return Ok(judge.reject(
            message.clone(),
            notes,
            "Eno refuses these annotations, and the whole synthesis fails.",
        ));
    }
    if annotations.checks.is_empty() {
        let note = Note::in_check(
            None,
            "There is no readiness check, so Eno does not wait for this resource.",
        );
        judge.warn(note.with_hint("A check is an annotation named `eno.azure.io/readiness` or `eno.azure.io/readiness-NAME`."));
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
            && let Some(time) = run(&mut check, expression, scope, &mut judge)?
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
    let subject = resource.map(|resource| Identity::of(resource.value));
    Ok(judge.report(
        verdict(&readiness, resource.is_some()),
        subject,
        Detail::Eno(readiness),
    ))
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
    judge: &mut Judge,
) -> Result<Option<Time>, Problem> {
    let answer = judge.run(shown(&check.name), expression, scope)?;
    judge.warn_of_empty_all(expression, &answer);
    check.run = Some(answer.run);
    match answer.result {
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
                    judge.warn(expression.remark(message, Some(hint.into())));
                }
                let name = condition
                    .field("type")
                    .map(Value::go_text)
                    .unwrap_or_default();
                check.ready = Some(Ready {
                    time: time.map(|time| Time::utc(time.seconds).to_string()),
                    condition: Some(Condition { name, path }),
                });
                return Ok(Some(time.unwrap_or(Time::utc(judge.options.now))));
            }
            Err(Some(hint)) => {
                let message = format!("Eno does not count `{}` as ready.", shorten(&value));
                judge.warn(expression.remark(message, Some(hint.into())));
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

fn verdict(readiness: &Readiness, exists: bool) -> Verdict {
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
        let sentence = match broken {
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
        return Verdict {
            health: Health::Progressing,
            status: "Not ready".into(),
            sentence,
        };
    };
    let sentence = match (&ready.condition, &ready.time) {
        _ if readiness.checks.is_empty() => "Without checks, a resource is ready at once.".into(),
        (Some(condition), Some(time)) => format!(
            "Every check passes. It has been ready since {time}, by its `{}` condition.",
            shorten(&condition.name)
        ),
        (Some(condition), None) => format!(
            "Every check passes. The `{}` condition has no valid time, so Eno takes the clock and calls it precise.",
            shorten(&condition.name)
        ),
        (None, _) => {
            "Every check passes. The ready time is the clock's, so it is not precise.".into()
        }
    };
    Verdict {
        health: Health::Healthy,
        status: "Ready".into(),
        sentence,
    }
}
