//! What changes when Argo CD goes from one release to another.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use healthpad_check::{Check, Files, Outcome, Release};
use healthpad_document::{Folder, Workspace};
use healthpad_manifest::prose::{counted, listed};
use healthpad_manifest::{Diagnostic, Identity, TextFile, resources};
use serde::{Deserialize, Serialize};

use super::{Cause, Judge, are_alike};
use crate::resources::start_of;
use crate::{Ide, Scope, Setup};

/// How many changed verdicts the page is told of, for the workspace and for each check.
const MOST_SHIFTS: usize = 100;
/// Of the kinds that could not be compared.
const MOST_NAMED: usize = 5;

/// One end of an upgrade.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Side {
    pub name: String,
    /// Whose rules apply. None for a catalogue of no known release.
    pub release: Option<Release>,
    pub bundled: Option<Folder>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Upgrade {
    /// The workspace's resources, under its configuration and without its own script.
    pub yours: Shifts,
    /// Each bundled check that differs. Those that change a fixture's verdict come first. None unless
    /// both sides have their bundled checks.
    pub checks: Option<Vec<ChangedCheck>>,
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
    /// How many resources were compared, and of how many the status or the message changes.
    pub judged: usize,
    pub changed: usize,
    /// The changed ones or the first of them, by kind.
    pub kinds: Vec<KindShifts>,
    pub summary: String,
    /// What was not compared, and why, as sentences.
    pub left_out: Vec<String>,
    /// Whether some of that is for want of a side's bundled checks.
    pub lacks_bundled: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct KindShifts {
    pub kind: String,
    /// Each once, as sentences.
    pub causes: Vec<String>,
    pub shifts: Vec<Shift>,
}

/// A resource whose status or message changes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shift {
    pub file: String,
    pub line: u32,
    pub subject: Identity,
    /// None if it has no check.
    pub before: Option<Outcome>,
    pub after: Option<Outcome>,
    pub cause: Cause,
}

impl Shift {
    pub fn changes_status(&self) -> bool {
        let [before, after] = [&self.before, &self.after].map(|side| side.as_ref()?.status());
        before != after
    }

    pub fn name(&self) -> String {
        match (self.subject.namespace.as_str(), self.subject.name.as_str()) {
            (_, "") => format!("{}:{}", self.file, self.line),
            ("", name) => name.into(),
            (namespace, name) => format!("{namespace}/{name}"),
        }
    }
}

impl KindShifts {
    fn of((kind, shifts): (String, Vec<Shift>)) -> KindShifts {
        let mut causes = Vec::new();
        for Shift { cause, .. } in &shifts {
            let cause = match cause.is_bundled_script {
                true => cause.sentence.clone(),
                false => format!("A built-in rule changes. {}", cause.sentence),
            };
            if !causes.contains(&cause) {
                causes.push(cause);
            }
        }
        KindShifts {
            kind,
            causes,
            shifts,
        }
    }
}

impl Ide {
    /// Every resource of some files whose health changes. Fails if the configuration does not load.
    pub fn shifts(
        self,
        sides: &[Side; 2],
        configuration: &[TextFile],
        files: &[TextFile],
        now: i64,
    ) -> Result<(Shifts, Vec<Diagnostic>), Diagnostic> {
        let setups = sides.each_ref().map(|side| side.setup(configuration, now));
        let [before, after] = setups.each_ref().map(|setup| self.load_sound(setup, &[]));
        let ((before, _), (after, warnings)) = (before?, after?);
        Ok((Shifts::of(sides, [&*before, &*after], files, now), warnings))
    }

    /// The same for a workspace, with what changes in the bundled checks.
    pub fn upgrade(self, sides: &[Side; 2], workspace: &Workspace, now: i64) -> Upgrade {
        let files = workspace
            .resource_names()
            .filter(|name| workspace.has_text(name));
        let files: Vec<_> = files.map(|name| workspace.text_file(name)).collect();
        let yours = match self.shifts(sides, workspace.configuration().as_slice(), &files, now) {
            Ok((shifts, _)) => shifts.first(),
            Err(cause) => Shifts {
                summary: "Nothing was compared, as the configuration does not load.".into(),
                left_out: vec![cause.to_string()],
                ..Shifts::default()
            },
        };
        let checks = self.changed_checks(sides, now);
        Upgrade { yours, checks }
    }

    fn changed_checks(self, sides: &[Side; 2], now: i64) -> Option<Vec<ChangedCheck>> {
        let both = [sides[0].bundled.as_ref()?, sides[1].bundled.as_ref()?];
        let setups = sides.each_ref().map(|side| side.setup(&[], now));
        let [before, after] = setups.each_ref().map(|setup| self.load(setup, &[]).ok());
        let (before, after) = (before?.check, after?.check);
        let changed = |folder: &str| {
            let script = Path::new(folder).join(Workspace::SCRIPT);
            let difference = match both.map(|files| files.read(&script).ok()) {
                [before, after] if before == after => return None,
                [None, _] => Difference::Added,
                [_, None] => Difference::Removed,
                _ => Difference::Changed,
            };
            let files = both.into_iter().flat_map(|files| files.below(folder));
            let files: BTreeSet<_> = files
                .filter(|(name, _)| {
                    difference == Difference::Changed && Workspace::is_resource(name)
                })
                .collect();
            let fixture = |(name, bytes): (&str, &Arc<[u8]>)| {
                TextFile::new(name, String::from_utf8_lossy(bytes))
            };
            let files: Vec<_> = files.into_iter().map(fixture).collect();
            Some(ChangedCheck {
                folder: folder.into(),
                difference,
                fixtures: Shifts::of(sides, [&*before, &*after], &files, now).first(),
            })
        };
        let folders: BTreeSet<_> = both.into_iter().flat_map(Folder::checks).collect();
        let mut checks: Vec<_> = folders.into_iter().filter_map(changed).collect();
        checks.sort_by_key(|check| (check.fixtures.changed == 0, check.difference));
        Some(checks)
    }
}

impl Side {
    fn setup(&self, configuration: &[TextFile], now: i64) -> Setup {
        Setup {
            scope: Scope::Nothing,
            configuration: configuration.to_vec(),
            bundled: self.bundled.clone(),
            release: self.release,
            ..Setup::bare(healthpad_systems::default(), None, now)
        }
    }
}

impl Shifts {
    pub fn each(&self) -> impl Iterator<Item = &Shift> {
        self.kinds.iter().flat_map(|kind| &kind.shifts)
    }

    fn of(sides: &[Side; 2], checks: [&dyn Check; 2], files: &[TextFile], now: i64) -> Shifts {
        let judges = [0, 1].map(|at| Judge {
            check: checks[at],
            release: sides[at].release,
            bundled: sides[at].bundled.as_ref(),
        });
        let mut kinds = BTreeMap::<String, Vec<Shift>>::new();
        let (mut shifts, mut blind) = (Shifts::default(), BTreeMap::<String, usize>::new());
        for (file, item) in files
            .iter()
            .flat_map(|file| resources(file.text()).map(move |item| (file, item)))
        {
            let line = start_of(&item, file).map_or(1, |start| start.line);
            let mut refuse = |cause: &Diagnostic| {
                let sentence = format!(
                    "`{}`, line {line}, was not compared. {}",
                    file.name(),
                    cause.message
                );
                shifts.left_out.push(sentence);
            };
            let Ok(resource) = item.as_ref().inspect_err(|cause| refuse(cause)) else {
                continue;
            };
            let (resource, subject) = (resource.value(), Identity::of(resource.value()));
            let [before, after] = judges.map(|judge| judge.outcome(resource, now));
            if let (Outcome::Refused(cause), _) | (_, Outcome::Refused(cause)) = (&before, &after) {
                refuse(cause);
            } else if judges[0].is_blind(&subject, &before) || judges[1].is_blind(&subject, &after)
            {
                *blind.entry(subject.group_kind()).or_default() += 1;
            } else {
                shifts.judged += 1;
                if !are_alike(&before, &after) {
                    kinds.entry(subject.group_kind()).or_default().push(Shift {
                        file: file.name().into(),
                        line,
                        subject,
                        cause: judges[0].cause(judges[1], resource, [&before, &after]),
                        before: before.status().map(|_| before),
                        after: after.status().map(|_| after),
                    });
                }
            }
        }
        shifts.kinds = kinds.into_iter().map(KindShifts::of).collect();
        shifts.changed = shifts.each().count();
        shifts.lacks_bundled = !blind.is_empty();
        shifts.left_out.splice(
            ..0,
            shifts
                .lacks_bundled
                .then(|| for_want_of_checks(sides, &blind)),
        );
        shifts.summary = shifts.in_a_sentence(sides);
        shifts
    }

    fn in_a_sentence(&self, [from, to]: &[Side; 2]) -> String {
        let statuses = self.each().filter(|shift| shift.changes_status()).count();
        let judged = counted(self.judged, "resource");
        let compared = if self.left_out.is_empty() {
            ""
        } else {
            " that could be compared"
        };
        let messages = match self.changed - statuses {
            0 => String::new(),
            count => format!(", and only the message for {count}"),
        };
        let (from, to) = (&from.name, &to.name);
        match self.judged {
            0 => format!("From {from} to {to}, nothing could be compared."),
            _ => format!(
                "From {from} to {to}, the status changes for {statuses} of {judged}{compared}{messages}."
            ),
        }
    }

    fn first(mut self) -> Shifts {
        let mut room = MOST_SHIFTS;
        self.kinds.retain_mut(|kind| {
            kind.shifts.truncate(room);
            room -= kind.shifts.len();
            !kind.shifts.is_empty()
        });
        if let more @ 1.. = self.left_out.len().saturating_sub(MOST_NAMED) {
            self.left_out.truncate(MOST_NAMED);
            self.left_out.push(format!("Nor were {more} more."));
        }
        self
    }
}

/// `kinds` has the count of each.
fn for_want_of_checks(sides: &[Side; 2], kinds: &BTreeMap<String, usize>) -> String {
    let lacking = sides.iter().filter(|side| side.bundled.is_none());
    let more = kinds
        .len()
        .checked_sub(MOST_NAMED + 1)
        .map(|more| format!("{} more", more + 1));
    let names = kinds
        .keys()
        .take(MOST_NAMED)
        .map(|kind| format!("`{kind}`"));
    format!(
        "{} could not be compared without the bundled checks of {}: {}.",
        counted(kinds.values().sum(), "resource"),
        listed(lacking.map(|side| side.name.clone())),
        listed(names.chain(more))
    )
}
