//! The verdict that comes before any check: the resource is being deleted.

use healthpad_check::notes::{Notes, Shape, Site, Test};
use healthpad_check::vocabulary::path_of;
use healthpad_check::{Release, Source, Status, Verdict};
use healthpad_manifest::Step;
use serde_json::Value;
use time::{Date, Month, Time};

use crate::releases;

const HOOK_FINALIZER: &str = "argocd.argoproj.io/hook-finalizer";

pub(crate) fn pending(resource: &Value, release: Release) -> Option<Verdict> {
    let metadata = &resource["metadata"];
    let deleted = metadata["deletionTimestamp"].as_str().is_some_and(is_set);
    let is_exempt = release.has(&releases::HOOK_FINALIZER) && has_hook_finalizer(metadata);
    (deleted && !is_exempt).then(|| Verdict {
        note: Some("`metadata.deletionTimestamp` is set, so Argo CD runs no script.".into()),
        ..Verdict::new(
            Status::Progressing,
            "Pending deletion",
            Source::PendingDeletion,
        )
    })
}

/// Tells a search what this verdict rests on, and so how a script may run all the same.
pub(crate) fn notes() -> Notes {
    let (mut notes, list) = (Notes::default(), path_of(&["metadata", "finalizers"]));
    for (path, test) in [
        (path_of(&["metadata", "deletionTimestamp"]), Test::Presence),
        (list.clone(), Test::Is(Shape::List)),
        (list.join(Step::Index(0)), Test::Is(Shape::Text)),
        (
            list.join(Step::Index(0)),
            Test::Equals(HOOK_FINALIZER.into()),
        ),
    ] {
        notes.field(Site::default(), &path.into(), test);
    }
    notes
}

/// Whether some releases say "Pending deletion" and others do not.
pub(crate) fn depends_on_release(resource: &Value) -> bool {
    let metadata = &resource["metadata"];
    metadata["deletionTimestamp"].is_string() && has_hook_finalizer(metadata)
}

/// Kubernetes sees no finalizers at all in a list that holds anything but strings.
fn has_hook_finalizer(metadata: &Value) -> bool {
    metadata["finalizers"].as_array().is_some_and(|finalizers| {
        finalizers.iter().all(Value::is_string)
            && finalizers.iter().any(|name| name == HOOK_FINALIZER)
    })
}

/// Kubernetes ignores a timestamp that is not RFC 3339, or is Go's zero time.
fn is_set(timestamp: &str) -> bool {
    let shape = timestamp.replace(|c: char| c.is_ascii_digit(), "0");
    let Some(rest) = shape.strip_prefix("0000-00-00T00:00:00") else {
        return false;
    };
    let fraction = rest.strip_prefix(".0").or_else(|| rest.strip_prefix(",0"));
    let zone = fraction.map_or(rest, |digits| digits.trim_start_matches('0'));
    let number = |at: usize| timestamp[at..at + 2].parse::<u8>().unwrap_or_default();
    let year = i32::from(number(0)) * 100 + i32::from(number(2));
    let date = Month::try_from(number(5))
        .and_then(|month| Date::from_calendar_date(year, month, number(8)));
    matches!(zone, "Z" | "+00:00" | "-00:00")
        && date.is_ok()
        && Time::from_hms(number(11), number(14), number(17)).is_ok()
        && !timestamp.starts_with("0001-01-01T00:00:00")
}
