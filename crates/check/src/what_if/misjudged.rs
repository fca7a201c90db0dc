//! Answers that are valid, but say ready or failed of a resource that is not.

use serde_json::Value;

use super::change::{Change, Topic};
use super::inspect::Flaw;
use super::{Kind, Variant};
use crate::phrases::code;
use crate::probe::{Probe, Stance};
use crate::search::edit::Edit;
use crate::vocabulary::{Meaning, is_within, last_key, meaning};

/// It may judge one more state.
pub fn flaw(state: &Variant, probe: &Probe, run: &dyn Fn(&Value) -> Probe) -> Option<Flaw> {
    if let Some(flaw) = without_conditions(state, probe) {
        return Some(flaw);
    }
    if probe.conclusion.stance != Stance::Ready {
        return None;
    }
    match state.changes {
        [change] if change.topic == Topic::ZeroOmitted && counts_successes(change) => {
            unlike_zero(state, change, probe, run)
        }
        [change] if change.topic == Topic::JustCreated => too_early(state, probe),
        [] => too_early(state, probe),
        _ => None,
    }
}

/// The check asks something of all its conditions, of which a new resource has none.
fn without_conditions(state: &Variant, probe: &Probe) -> Option<Flaw> {
    let conditions = state.resource["status"]["conditions"].as_array();
    let is_final = matches!(probe.conclusion.stance, Stance::Ready | Stance::Failed);
    (probe.is_vacuous && is_final && conditions.is_some_and(Vec::is_empty)).then(|| Flaw {
        kind: Kind::Misjudged,
        cause: "vacuous".into(),
        summary: format!(
            "Already {} when there is no condition yet.",
            probe.conclusion.status
        ),
        advice: "`all()` is true for an empty list. Ask with `exists()` for the condition itself."
            .into(),
    })
}

fn counts_successes(change: &Change) -> bool {
    meaning(last_key(&change.path)) == Some(Meaning::Done)
}

/// The check looks for a status, and is content without one.
fn too_early(state: &Variant, probe: &Probe) -> Option<Flaw> {
    let looks = probe
        .reads
        .iter()
        .any(|read| is_within(&read.path, "status"));
    (looks && state.resource["status"].is_null()).then(|| Flaw {
        kind: Kind::Misjudged,
        cause: "early".into(),
        summary: format!(
            "Already {} when the resource is just created and has no `status`.",
            probe.conclusion.status
        ),
        advice: "Whatever waits for this resource goes on before its controller has seen it. \
                 Wait for a status, unless this kind never gets one."
            .into(),
    })
}

/// The check tests a counter only where it is there.
fn unlike_zero(
    state: &Variant,
    omission: &Change,
    probe: &Probe,
    run: &dyn Fn(&Value) -> Probe,
) -> Option<Flaw> {
    let at_zero = run(&Edit::to(&omission.path, Some(0.into())).applied(state.resource));
    matches!(at_zero.conclusion.stance, Stance::Waiting | Stance::Failed).then(|| Flaw {
        kind: Kind::Misjudged,
        cause: "zero".into(),
        summary: format!(
            "{} when {}, but {} when the 0 is written out.",
            probe.conclusion.status, omission.text, at_zero.conclusion.status
        ),
        advice: format!(
            "Most controllers leave out a counter that is 0. Take an absent {} for 0.",
            code(last_key(&omission.path))
        ),
    })
}
