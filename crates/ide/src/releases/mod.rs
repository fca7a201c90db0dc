//! What other releases of Argo CD make of the same resources.

mod others;
pub mod upgrade;

use std::path::Path;

use healthpad_argo::releases::between;
use healthpad_check::{Change, Check, Files, Options, Origin, Outcome, Release, Source};
use healthpad_manifest::{Identity, Resource};
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use healthpad_argo::releases::{DEFAULT, SUPPORTED, or_default, parse};
pub(crate) use others::Others;
pub use others::{Elsewhere, Otherwise};

use crate::Folder;

/// Why two releases answer differently.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cause {
    /// Otherwise it is a rule of Argo CD's own code.
    pub is_bundled_script: bool,
    pub sentence: String,
}

/// A check, under one release.
#[derive(Clone, Copy)]
struct Judge<'a> {
    check: &'a dyn Check,
    release: Option<Release>,
    bundled: Option<&'a Folder>,
}

impl Judge<'_> {
    fn name(self) -> String {
        self.release
            .map_or("The other catalogue".into(), |it| it.series().to_string())
    }

    fn outcome(self, resource: &Value, now: i64) -> Outcome {
        let subjects = [Resource::bare(resource)];
        self.check.run(&subjects, Options::at(now)).outcome
    }

    /// Whether a kind's health is up to the bundled checks, which may have one for it or not.
    fn leaves_to_bundled(self, kind: &Identity) -> bool {
        let route = self.check.route(kind);
        route.is_some_and(|route| route.winner().is_none_or(|it| it.origin == Origin::Bundled))
    }

    /// Whether an outcome may be wrong for want of the bundled checks.
    fn is_blind(self, kind: &Identity, outcome: &Outcome) -> bool {
        self.bundled.is_none() && self.leaves_to_bundled(kind) && !is_pending_deletion(outcome)
    }

    /// The folder and the text of the bundled script that judges a kind.
    fn bundled_script(self, kind: &Identity) -> Option<(String, String)> {
        let route = self.check.route(kind)?;
        let winner = route.winner().filter(|it| it.origin == Origin::Bundled)?;
        let text = self.bundled?.read(Path::new(winner.file.as_ref()?)).ok()?;
        Some((winner.key.replace('_', "*"), text))
    }

    /// Of outcomes that differ, in the terms of `other`.
    fn cause(self, other: Judge, resource: &Value, outcomes: [&Outcome; 2]) -> Cause {
        let kind = Identity::of(resource);
        let script = match [self, other].map(|judge| judge.bundled_script(&kind)) {
            _ if outcomes.into_iter().any(is_pending_deletion) => None,
            [Some(before), Some(after)] if before.1 == after.1 => None,
            [Some(_), Some((folder, _))] => {
                Some(format!("The bundled script for `{folder}` differs."))
            }
            [None, Some((folder, _))] => {
                Some(format!("{} bundles a script for `{folder}`.", other.name()))
            }
            [Some((folder, _)), None] => Some(format!(
                "{} bundles no script for `{folder}`.",
                other.name()
            )),
            [None, None] => None,
        };
        let rules = || {
            let changes = union([self, other].map(|judge| judge.check.changes(resource)));
            between(
                &changes,
                or_default(self.release),
                or_default(other.release),
            )
            .join(" ")
        };
        Cause {
            is_bundled_script: script.is_some(),
            sentence: script.unwrap_or_else(rules),
        }
    }
}

fn union([mut all, more]: [Vec<&'static Change>; 2]) -> Vec<&'static Change> {
    for change in more {
        if !all.contains(&change) {
            all.push(change);
        }
    }
    all
}

fn is_pending_deletion(outcome: &Outcome) -> bool {
    outcome
        .verdict()
        .is_some_and(|verdict| verdict.source == Source::PendingDeletion)
}

/// Whether a user would see the same health. A traceback below an error does not count.
fn are_alike(one: &Outcome, other: &Outcome) -> bool {
    match (one, other) {
        (Outcome::ScriptError(one), Outcome::ScriptError(other)) => {
            one.text.lines().next() == other.text.lines().next()
        }
        _ => {
            one.status() == other.status()
                && (one.status().is_none() || one.message() == other.message())
        }
    }
}
