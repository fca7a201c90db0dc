//! Whether a state shows a crash, an invalid result, a dependence on order, or a stale answer.

use healthpad_manifest::Path;

use super::change::{Action, Change, Topic, describe};
use super::generation::{generation, latest_observed};
use super::{Kind, Variant};
use crate::phrases::code;
use crate::probe::{Probe, Stance};
use crate::search::fields::pattern;
use crate::vocabulary::{OBSERVED_GENERATION, is_set_by_api_server, is_within, last_key};

/// What is wrong in one state.
pub struct Flaw {
    pub kind: Kind,
    /// Flaws of one kind with the same cause are one finding.
    pub cause: String,
    pub summary: String,
    pub advice: String,
}

pub fn flaw(state: &Variant, probe: &Probe) -> Option<Flaw> {
    if probe.conclusion.stance.is_fault() {
        return fault(state, probe);
    }
    let Some((change, previous)) = state.changes.last().zip(state.previous) else {
        return already_stale(state, probe);
    };
    let (before, after) = (&previous.conclusion, &probe.conclusion);
    let differs = before.status != after.status && !before.stance.is_fault();
    let when = describe(state.changes);
    match change.topic {
        Topic::Reordered if differs && order_counts(state, [before.stance, after.stance]) => Some(Flaw {
            kind: Kind::Order,
            cause: pattern(&change.path).to_string(),
            summary: format!("{} turns into {} when {when}.", before.status, after.status),
            advice: match change.path.find(state.resource) {
                Some(serde_json::Value::Object(_)) => "A map's keys come in a random order on every run. Look at all of them before deciding.",
                _ => "Nothing promises this list's order. Look at all its items first, then decide which one wins.",
            }
            .into(),
        }),
        Topic::SpecAhead if before.stance == Stance::Ready && rests_on_status(state, probe) => {
            let (path, _) = latest_observed(state.resource)?;
            (after.stance == Stance::Ready).then(|| Flaw {
                kind: Kind::Stale,
                cause: String::new(),
                summary: format!("Still {} when {when}.", after.status),
                advice: wait_for(&path),
            })
        }
        Topic::OnlyCurrent if differs && state.changes.len() == 1 && matches!(before.stance, Stance::Ready | Stance::Failed) => Some(Flaw {
            kind: Kind::Stale,
            cause: "conditions".into(),
            summary: format!(
                "{} comes from a condition of an earlier generation: it is {} when {when}.",
                before.status, after.status
            ),
            advice: "Skip conditions whose `observedGeneration` is behind `metadata.generation`.".into(),
        }),
        _ => None,
    }
}

/// A condition turned True may contradict the others, and then no order is wrong. One that has
/// turned False and is hidden by another is a real fault.
fn order_counts(state: &Variant, stances: [Stance; 2]) -> bool {
    match state.changes {
        [_] => true,
        [first, _] => {
            first.action == Action::Set("False".into()) && stances.contains(&Stance::Ready)
        }
        _ => false,
    }
}

fn fault(state: &Variant, probe: &Probe) -> Option<Flaw> {
    let conclusion = &probe.conclusion;
    // Dropping old conditions tests the given answer. It is no state that occurs.
    let is_probe = state
        .changes
        .last()
        .is_some_and(|change| change.topic == Topic::OnlyCurrent);
    if is_probe
        || state
            .previous
            .is_some_and(|previous| is_artefact(state, previous, probe))
    {
        return None;
    }
    let (kind, what) = match conclusion.stance {
        Stance::Crash => (Kind::Crash, "Crashes"),
        _ => (Kind::Invalid, "Returns no valid status"),
    };
    let advice = match state.changes.last().and_then(guard) {
        Some(guard) if kind == Kind::Crash => guard,
        _ => conclusion.note.clone().unwrap_or_default(),
    };
    Some(Flaw {
        kind,
        cause: conclusion
            .line
            .map_or(conclusion.message.clone(), |line| line.to_string()),
        summary: match state.changes {
            [] => format!("{what} on the resource as given."),
            changes => format!("{what} when {}.", describe(changes)),
        },
        advice,
    })
}

/// A trimmed resource may lack what a cluster always sets. A branch that needs it is not at fault.
fn is_artefact(state: &Variant, previous: &Probe, probe: &Probe) -> bool {
    let lacking = probe
        .reads
        .iter()
        .filter(|read| is_set_by_api_server(&read.path));
    let mut lacking = lacking.filter(|read| read.path.find(state.resource).is_none());
    lacking.any(|read| !previous.reads.contains(read))
}

fn guard(change: &Change) -> Option<String> {
    let field = code(last_key(&change.path));
    Some(match (change.topic, &change.action) {
        (Topic::JustCreated, _) => "Only its controller gives a resource a status, and that takes a moment. Wait until there is one.".into(),
        (Topic::ZeroOmitted, _) => format!("Most controllers leave out a counter that is 0. Take an absent {field} for 0."),
        (Topic::Absent, Action::Remove) if !last_key(&change.path).is_empty() => {
            format!("Test for {field} before using it, or give it a default.")
        }
        (Topic::Absent, _) => "A controller fills in the status bit by bit. Wait for what is not there yet.".into(),
        _ => return None,
    })
}

/// The given status is behind the spec, and the check takes it for final.
fn already_stale(state: &Variant, probe: &Probe) -> Option<Flaw> {
    let (path, observed) = latest_observed(state.resource)?;
    let generation = generation(state.resource).filter(|&generation| observed < generation)?;
    let conclusion = &probe.conclusion;
    let is_final = conclusion.stance == Stance::Ready && rests_on_status(state, probe);
    is_final.then(|| Flaw {
        kind: Kind::Stale,
        cause: String::new(),
        summary: format!(
            "{} comes from a status written for generation {observed}, while the spec is at {generation}.",
            conclusion.status
        ),
        advice: wait_for(&path),
    })
}

/// An answer that the spec alone decides cannot be stale.
fn rests_on_status(state: &Variant, probe: &Probe) -> bool {
    probe.reads.iter().any(|read| {
        let path = &read.path;
        let is_content = path.0.len() > 1 && last_key(path) != OBSERVED_GENERATION;
        is_content && is_within(path, "status") && path.find(state.resource).is_some()
    })
}

fn wait_for(observed: &Path) -> String {
    format!(
        "After an update, whatever waits for this resource goes on before the controller has seen it. \
         Wait while {} is behind `metadata.generation`.",
        code(observed)
    )
}
