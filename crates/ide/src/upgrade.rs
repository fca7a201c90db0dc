//! What changes when Argo CD goes from one catalogue to another.

use std::collections::BTreeSet;
use std::path::Path;

use healthpad_check::{Check, Files, Options, Outcome, Status};
use healthpad_document::{Folder, Workspace};
use healthpad_manifest::{Identity, Resource, resources};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Ide, Scope, Setup};

/// How many changed verdicts are told for the workspace, and for each check.
const MOST_SHIFTS: usize = 100;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Upgrade {
    /// The workspace's resources, under its configuration and without its own script.
    pub yours: Shifts,
    /// Each health check that differs. Those that change a fixture's verdict come first.
    pub checks: Vec<ChangedCheck>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ChangedCheck {
    pub folder: String,
    pub difference: Difference,
    /// Of the fixtures that either catalogue holds for a changed check.
    pub fixtures: Shifts,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Difference {
    Changed,
    Removed,
    Added,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shifts {
    pub judged: usize,
    pub changed: usize,
    /// The first of the changed ones.
    pub shown: Vec<Shift>,
}

/// A resource whose status or message changes. No outcome means that it has no check.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shift {
    pub file: String,
    pub subject: Identity,
    pub before: Option<Outcome>,
    pub after: Option<Outcome>,
}

impl Ide {
    /// From the files of one catalogue to those of another.
    pub fn upgrade(self, old: &Folder, new: &Folder, workspace: &Workspace, now: i64) -> Upgrade {
        let setups = |configuration: Vec<_>| {
            [old, new].map(|files| Setup {
                scope: Scope::Nothing,
                configuration: configuration.clone(),
                bundled: Some(files.clone()),
                ..Setup::bare(healthpad_systems::default(), None, now)
            })
        };
        let setups = [Vec::from_iter(workspace.configuration()), Vec::new()].map(setups);
        let lookup = |setup| self.load(setup, &[]).expect("a lookup always loads").check;
        let [configured, plain] = setups.each_ref().map(|pair| pair.each_ref().map(lookup));

        let mut yours = Shifts::default();
        for name in workspace.resource_names() {
            yours.judge(name, &workspace.text(name), &configured, now);
        }

        let folders: BTreeSet<_> = [old, new].into_iter().flat_map(Folder::checks).collect();
        let changed = |folder: &str| {
            let script = Path::new(folder).join(Workspace::SCRIPT);
            let difference = match [old, new].map(|files| files.read(&script).ok()) {
                [before, after] if before == after => return None,
                [None, _] => Difference::Added,
                [_, None] => Difference::Removed,
                _ => Difference::Changed,
            };
            let mut fixtures = Shifts::default();
            if difference == Difference::Changed {
                let files = [old, new].into_iter().flat_map(|files| files.below(folder));
                let files: BTreeSet<_> = files
                    .filter(|(name, _)| Workspace::is_resource(name))
                    .collect();
                for (name, bytes) in files {
                    fixtures.judge(name, &String::from_utf8_lossy(bytes), &plain, now);
                }
            }
            Some(ChangedCheck {
                folder: folder.into(),
                difference,
                fixtures,
            })
        };
        let mut checks: Vec<_> = folders.into_iter().filter_map(changed).collect();
        checks.sort_by_key(|check| (check.fixtures.changed == 0, check.difference));
        Upgrade { yours, checks }
    }
}

impl Shifts {
    fn judge(&mut self, file: &str, text: &str, lookups: &[Box<dyn Check + '_>; 2], now: i64) {
        for resource in resources(text).flatten() {
            let resource = resource.value();
            let [before, after] = lookups
                .each_ref()
                .map(|lookup| health_of(&**lookup, resource, now));
            self.judged += 1;
            if before.as_ref().map(health) != after.as_ref().map(health) {
                self.changed += 1;
                if self.shown.len() < MOST_SHIFTS {
                    let (file, subject) = (file.into(), Identity::of(resource));
                    self.shown.push(Shift {
                        file,
                        subject,
                        before,
                        after,
                    });
                }
            }
        }
    }
}

/// None if the resource has no check, or none that healthpad can run.
pub(crate) fn health_of(check: &dyn Check, resource: &Value, now: i64) -> Option<Outcome> {
    let outcome = check
        .run(&[Resource::bare(resource)], Options::at(now))
        .outcome;
    outcome.status().map(|_| outcome)
}

fn health(outcome: &Outcome) -> (Option<Status>, &str) {
    (outcome.status(), outcome.message())
}
