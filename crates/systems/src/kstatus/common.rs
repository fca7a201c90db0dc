//! The rules for every kind, which come before a kind's own.

use super::conditions;
use super::decision::Status::{Failed, InProgress, Terminating};
use super::decision::{Decision, OrDecided, decide};
use super::field::Field;
use super::strict::{Type, nested};

pub(super) fn check(top: &Field) -> OrDecided {
    not_deleted(top)?;
    generation_observed(top)?;
    conditions::check_types(top)?;
    let (status, condition, why) = match conditions::first(top, &["Reconciling", "Stalled"], "True")
    {
        Some(("Stalled", found)) => (Failed, found, "The `Stalled` condition is true."),
        Some((_, found)) => (InProgress, found, "The `Reconciling` condition is true."),
        None => return Ok(()),
    };
    Err(conditions::quote(status, &condition, why))
}

fn not_deleted(top: &Field) -> OrDecided {
    let deleted = look_up(top, "metadata.deletionTimestamp", Type::Text)?;
    if deleted.text().is_empty() {
        return Ok(());
    }
    let why = "The object is being deleted, so its status does not count.";
    Err(decide(
        Terminating,
        "Resource scheduled for deletion",
        why,
        &[&deleted],
    ))
}

fn generation_observed(top: &Field) -> OrDecided {
    let number = |field: &Field| field.value?.as_i64();
    let latest = look_up(top, "metadata.generation", Type::Integer)?;
    let Some(generation) = number(&latest) else {
        return Ok(());
    };
    let observed = look_up(top, "status.observedGeneration", Type::Integer)?;
    let Some(other) = number(&observed).filter(|&seen| seen != generation) else {
        return Ok(());
    };
    let kind = top.at("kind").text();
    let message =
        format!("{kind} generation is {generation}, but latest observed generation is {other}");
    let why = "The status was written for another generation of the spec.";
    Err(decide(InProgress, &message, why, &[&latest, &observed]))
}

fn look_up<'a>(top: &Field<'a>, keys: &str, wanted: Type) -> OrDecided<Field<'a>> {
    nested(top, keys, wanted).map_err(|error| Decision {
        message: format!("looking up {keys} from resource: {}", error.message),
        ..error
    })
}
