//! Runs the entry for an object's kind.

use healthpad_cel::value::{Value, shorten};
use healthpad_cel::{Evaluated, Scope, Session, hints};
use healthpad_manifest::{Diagnostic, Identity, Resource, Span};

use super::{Decision, Entries, Entry, Owner, Status, traps};
use crate::expressions::Ruling;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Assessment {
    /// Its position in `healthCheckExprs`.
    pub entry: usize,
    pub entry_span: Span,
    /// The Kustomization or HelmRelease that has it, if the file holds several.
    pub owner: Option<String>,
    pub status: Status,
    pub decided_by: Step,
    pub error: Option<String>,
    /// None unless both are integers, and only then does Flux compare them.
    pub generations: Option<Generations>,
    /// `inProgress`, `failed` and `current`.
    pub expressions: Vec<Tried>,
    /// What the Kustomization says in the end, if the object stays like this.
    pub ending: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    ObservedGeneration,
    InProgress,
    Failed,
    Current,
    /// No expression was true.
    Default,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Generations {
    pub observed: i64,
    pub latest: i64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tried {
    pub step: Step,
    pub is_set: bool,
    /// Its position in [`Session::runs`](healthpad_cel::Session::runs). None if it is not set, or was not reached.
    pub run: Option<usize>,
}

impl Step {
    pub fn name(self) -> &'static str {
        match self {
            Step::ObservedGeneration => "observedGeneration",
            Step::InProgress => "inProgress",
            Step::Failed => "failed",
            Step::Current => "current",
            Step::Default => "default",
        }
    }
}

pub(super) fn judge(
    entries: &Entries,
    owner: &Owner,
    entry: &Entry,
    resource: Resource,
    session: &mut Session,
) -> Result<Ruling<Decision>, Diagnostic> {
    let subject = Identity::of(resource.value);
    let (mut assessment, last) = assess(entry, resource, session)?;
    assessment.owner = entries.name_of(owner);
    assessment.ending = ending(assessment.status, assessment.error.as_deref(), &subject);
    traps::of_object(entries, owner, entry, resource.value, session);
    traps::of_run(entry, &assessment, last, resource, session);
    Ok(ruling(assessment, subject))
}

/// Also gives the answer of the expression that decided.
pub(super) fn assess(
    entry: &Entry,
    resource: Resource,
    session: &mut Session,
) -> Result<(Assessment, Option<Evaluated>), Diagnostic> {
    let both = resource.value["status"]["observedGeneration"]
        .as_i64()
        .zip(resource.value["metadata"]["generation"].as_i64());
    let tried = entry.expressions.iter().map(|(step, expression)| Tried {
        step: *step,
        is_set: expression.is_some(),
        run: None,
    });
    let mut assessment = Assessment {
        entry: entry.index,
        owner: None,
        entry_span: entry.span.clone(),
        status: Status::InProgress,
        decided_by: Step::Default,
        error: None,
        generations: both.map(|(observed, latest)| Generations { observed, latest }),
        expressions: tried.collect(),
        ending: None,
    };
    if both.is_some_and(|(observed, latest)| observed != latest) {
        return Ok((
            Assessment {
                decided_by: Step::ObservedGeneration,
                ..assessment
            },
            None,
        ));
    }
    let scope = Scope {
        resource,
        variables: Value::object(resource.value),
    };
    for (position, (step, expression)) in entry.expressions.iter().enumerate() {
        let Some(expression) = expression else {
            continue;
        };
        let evaluated = session.run(step.name(), expression, &scope)?;
        assessment.expressions[position].run = Some(evaluated.run);
        let source = &expression.source;
        let error = match &evaluated.result {
            Ok(Value::Bool(false)) => continue,
            Ok(Value::Bool(true)) => None,
            Ok(other) => {
                let message = format!(
                    "`{}` must be true or false, and it is `{}`.",
                    step.name(),
                    shorten(other)
                );
                session.fail([expression.diagnostic(
                    message,
                    matches!(other, Value::Optional(_)).then(|| hints::UNWRAP.into()),
                )]);
                Some(format!(
                    "failed to evaluate CEL expression as boolean: '{source}'"
                ))
            }
            Err(error) => Some(format!(
                "failed to evaluate the CEL expression '{source}': {error}"
            )),
        };
        let status = match step {
            _ if error.is_some() => Status::Unknown,
            Step::Failed => Status::Failed,
            Step::Current => Status::Current,
            _ => Status::InProgress,
        };
        return Ok((
            Assessment {
                status,
                decided_by: *step,
                error,
                ..assessment
            },
            Some(evaluated),
        ));
    }
    Ok((assessment, None))
}

/// What the Kustomization says in the end, if the object stays like this.
pub(super) fn ending(status: Status, error: Option<&str>, subject: &Identity) -> Option<String> {
    let start = match status {
        Status::Current => return None,
        Status::Failed => "failed early due to stalled resources",
        _ => "timeout waiting for",
    };
    let parts: Vec<&str> = [&*subject.kind, &subject.namespace, &subject.name]
        .into_iter()
        .filter(|part| !part.is_empty())
        .collect();
    let error = error.map(|error| format!(": {error}")).unwrap_or_default();
    Some(format!(
        "{start}: [{} status: '{}'{error}]",
        parts.join("/"),
        status.word()
    ))
}

fn ruling(assessment: Assessment, subject: Identity) -> Ruling<Decision> {
    let step = assessment.decided_by.name();
    let sentence = match (
        assessment.status,
        assessment.decided_by,
        assessment.generations,
    ) {
        (Status::Unknown, ..) => format!(
            "`{step}` has an error. Flux keeps polling, and shows it only after the timeout."
        ),
        (_, Step::ObservedGeneration, Some(Generations { observed, latest })) => {
            format!(
                "The status is of generation {observed} and the object is at {latest}, so no expression runs."
            )
        }
        (_, Step::Default, _) => "No expression is true, so Flux keeps waiting.".into(),
        (Status::Failed, ..) => "`failed` is true, so Flux stops waiting at once.".into(),
        _ => format!("`{step}` is true."),
    };
    Ruling {
        status: assessment.status.meaning(),
        word: assessment.status.word().into(),
        sentence,
        subject: Some(subject),
        detail: Ok(Decision::ByEntry(assessment)),
    }
}
