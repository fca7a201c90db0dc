//! Which resources hold an Application up, going by its list of them and by its last sync.

use std::cmp::Reverse;
use std::collections::HashMap;

use healthpad_check::Status;
use healthpad_check::vocabulary::items;
use healthpad_manifest::Identity;
use serde_json::Value;

use super::application::{Operation, State, health_of, identity, text};
use super::kubectl;

pub struct Holder {
    pub subject: Identity,
    pub hold: Hold,
    pub health: Option<Status>,
    /// That of its failure, or else of its health.
    pub message: String,
    pub wave: i64,
}

/// The most pressing first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Hold {
    HookFailed,
    Failed,
    Confirmation,
    Deletion,
    Hook,
    Awaited,
    Unhealthy,
    NotApplied,
    ToPrune,
}

/// A resource as `status.resources` has it, and as the sync's result does. Either may be null.
struct Entry<'a> {
    subject: Identity,
    listed: &'a Value,
    result: &'a Value,
    /// What the operation's message says of it.
    named: Option<Hold>,
}

pub(super) fn of(
    application: &Value,
    operation: Option<&Operation>,
    is_deleted: bool,
) -> Vec<Holder> {
    let state = operation.map(|operation| operation.state);
    let message = operation.map_or("", |operation| &operation.message);
    let is_running = matches!(state, Some(State::Running | State::Terminating));
    let has_results = is_running || matches!(state, Some(State::Failed | State::Retrying));
    let mut entries = entries(&application["status"], has_results);
    let awaited = awaited(message).filter(|_| is_running);
    let waits_for = awaited.as_ref().map(|(hold, _)| *hold);
    if let Some((hold, mut subject)) = awaited {
        subject.namespace = text(&application["spec"]["destination"]["namespace"]).into();
        mark(&mut entries, hold, subject);
    }
    let waits_for_others = waits_for.is_none() || message.contains(" more ");
    let holder = |entry: Entry| {
        let Entry { listed, result, .. } = entry;
        let (health, phase) = (health_of(listed), text(&result["hookPhase"]));
        let is_hook = listed["hook"] == true || !text(&result["hookType"]).is_empty();
        let is_pruned = listed["requiresPruning"] == true;
        let needs_yes = listed["requiresDeletionConfirmation"] == true;
        let remains = is_deleted && !listed.is_null() && health != Some(Status::Missing);
        let runs = is_running && phase == "Running";
        let has_failed = matches!(phase, "Failed" | "Error") || result["status"] == "SyncFailed";
        let hold = match entry.named {
            _ if has_failed && is_hook => Hold::HookFailed,
            _ if has_failed => Hold::Failed,
            Some(hold) => hold,
            _ if needs_yes && (remains || is_pruned && waits_for == Some(Hold::Confirmation)) => {
                Hold::Confirmation
            }
            _ if remains => Hold::Deletion,
            _ if is_pruned && result["status"] == "Pruned" && is_running => Hold::Deletion,
            _ if is_hook && runs => Hold::Hook,
            _ if is_hook || is_deleted => return None,
            _ if runs && waits_for_others && health != Some(Status::Healthy) => Hold::Awaited,
            _ if !matches!(health, None | Some(Status::Healthy | Status::Missing)) => {
                Hold::Unhealthy
            }
            _ if is_pruned => Hold::ToPrune,
            _ if listed["status"] == "OutOfSync" => Hold::NotApplied,
            _ if health == Some(Status::Missing) => Hold::Unhealthy,
            _ => return None,
        };
        let of_result = if has_failed || is_hook {
            text(&result["message"])
        } else {
            ""
        };
        let messages = [of_result, text(&listed["health"]["message"])];
        Some(Holder {
            subject: entry.subject,
            hold,
            health,
            message: messages
                .into_iter()
                .find(|it| !it.is_empty())
                .unwrap_or_default()
                .into(),
            wave: listed["syncWave"].as_i64().unwrap_or(0),
        })
    };
    let mut holders: Vec<_> = entries.into_iter().filter_map(holder).collect();
    holders.sort_by_key(|it| {
        let severity = it.health.filter(|_| it.hold != Hold::NotApplied);
        (it.hold, Reverse(severity.map(Status::severity)), it.wave)
    });
    holders
}

fn entries(status: &Value, has_results: bool) -> Vec<Entry<'_>> {
    let listed = items(&status["resources"]).iter();
    let mut entries: Vec<_> = listed.map(|it| Entry::of(identity(it), it)).collect();
    let places = entries.iter().enumerate();
    let mut places: HashMap<_, _> = places
        .map(|(at, it)| (it.subject.to_string(), at))
        .collect();
    let results = items(&status["operationState"]["syncResult"]["resources"]);
    for result in results.iter().filter(|_| has_results) {
        let subject = identity(result);
        // A sync gives the destination's namespace even to a resource that can have none.
        let of_cluster = Identity {
            namespace: String::new(),
            ..subject.clone()
        };
        let known = [&subject, &of_cluster].map(|it| places.get(&it.to_string()).copied());
        let at = known[0].or(known[1]).unwrap_or_else(|| {
            places.insert(subject.to_string(), entries.len());
            entries.push(Entry::of(subject, &Value::Null));
            entries.len() - 1
        });
        // A hook has a result for each of its phases.
        if entries[at].result.is_null() || result["hookPhase"] != "Succeeded" {
            entries[at].result = result;
        }
    }
    entries
}

/// Reads `waiting for healthy state of apps/Deployment/web and 2 more resources`, and its like.
fn awaited(message: &str) -> Option<(Hold, Identity)> {
    let forms = [
        ("healthy state of ", Hold::Awaited),
        ("completion of hook ", Hold::Hook),
        ("deletion of hook ", Hold::Deletion),
        ("deletion of ", Hold::Deletion),
        ("pruning confirmation of ", Hold::Confirmation),
    ];
    let (_, what) = message.split_once("aiting for ")?;
    let mut forms = forms.into_iter();
    let (rest, hold) = forms.find_map(|(form, hold)| Some((what.strip_prefix(form)?, hold)))?;
    let mut parts = rest.split(' ').next()?.rsplit('/');
    let (name, kind) = (parts.next()?.into(), parts.next()?.into());
    // Before a confirmation, older releases write the whole `apiVersion`.
    let group = parts.next_back().filter(|group| *group != "v1");
    let subject = Identity {
        group: group.unwrap_or_default().into(),
        kind,
        namespace: String::new(),
        name,
    };
    Some((hold, subject))
}

/// The message names no namespace, so of several resources of one name those that are done are not meant.
fn mark(entries: &mut Vec<Entry>, hold: Hold, subject: Identity) {
    let is_alike = |it: &Identity| {
        (&it.group, &it.kind, &it.name) == (&subject.group, &subject.kind, &subject.name)
    };
    let mut alike: Vec<_> = entries
        .iter_mut()
        .filter(|it| is_alike(&it.subject))
        .collect();
    let is_likely = |it: &Entry| match hold {
        Hold::Deletion | Hold::Confirmation => it.listed["requiresPruning"] == true,
        _ if !it.result.is_null() => it.result["hookPhase"] == "Running",
        _ => health_of(it.listed) != Some(Status::Healthy),
    };
    if alike.iter().any(|it| is_likely(it)) {
        alike.retain(|it| is_likely(it));
    }
    alike.iter_mut().for_each(|it| it.named = Some(hold));
    if alike.is_empty() {
        entries.push(Entry {
            named: Some(hold),
            ..Entry::of(subject, &Value::Null)
        });
    }
}

impl<'a> Entry<'a> {
    fn of(subject: Identity, listed: &'a Value) -> Entry<'a> {
        Entry {
            subject,
            listed,
            result: &Value::Null,
            named: None,
        }
    }
}

impl Holder {
    pub fn command(&self) -> Option<String> {
        kubectl::get(&self.subject)
    }
}

impl Hold {
    pub fn id(self) -> &'static str {
        match self {
            Hold::HookFailed => "hookFailed",
            Hold::Failed => "failed",
            Hold::Confirmation => "confirmation",
            Hold::Deletion => "deletion",
            Hold::Hook => "hookRunning",
            Hold::Awaited => "awaited",
            Hold::Unhealthy => "unhealthy",
            Hold::NotApplied => "notApplied",
            Hold::ToPrune => "toPrune",
        }
    }
}
