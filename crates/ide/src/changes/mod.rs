//! What an edit to any file of a repository does to the verdicts of the checks in it.

mod holdings;
mod listing;
mod opening;
mod surroundings;

use std::collections::BTreeSet;

use healthpad_check::{Check, Files, Input, SystemInfo};
use healthpad_document::Workspace;
use healthpad_document::recognise::is_yaml;
use healthpad_manifest::{Diagnostic, TextFile, is_blank};

use crate::comparing::compared;
use crate::search::Inputs;
use crate::{Compared, Ide, Schemas, Setup};
use holdings::{Held, Holdings};
pub use opening::NoLink;

/// Where edits were made.
pub struct Repository<'a> {
    pub files: &'a dyn Files,
    /// The paths of its files, with `/` between folders. Fixtures are looked for among these.
    pub names: &'a [String],
    /// Those of the files that are under review.
    pub edited: &'a BTreeSet<String>,
    /// The release, its bundled checks, the clock, and the libraries of a script in a file of its own.
    pub settings: &'a Setup,
}

#[derive(Default)]
pub struct Review {
    pub changes: Vec<Change>,
    /// What may have changed, and was not compared. An error is one in the files as they are now.
    pub passed_over: Vec<Diagnostic>,
}

/// One check that is not as it was.
pub struct Change {
    pub system: &'static SystemInfo,
    /// Where it is now or, if it was deleted, where it was.
    pub file: String,
    pub line: Option<u32>,
    /// The name that the file had, if it had another.
    pub former_file: Option<String>,
    /// Its key, or the object that carries it. Empty if nothing says so.
    pub name: String,
    pub fate: Fate,
    /// None for a check that only moved.
    pub compared: Option<Compared>,
    /// For each difference, the workspace that shows it.
    pub openings: Vec<Result<Workspace, NoLink>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    Added,
    Edited,
    Moved,
    Deleted,
}

impl Fate {
    pub fn as_str(self) -> &'static str {
        match self {
            Fate::Added => "added",
            Fate::Edited => "edited",
            Fate::Moved => "moved",
            Fate::Deleted => "deleted",
        }
    }
}

impl Change {
    pub fn has_differences(&self) -> bool {
        let mut compared = self.compared.iter();
        compared.any(|it| !it.comparison.differences.is_empty())
    }

    /// Whether it may have differences, though none was found.
    pub fn is_in_doubt(&self) -> bool {
        let mut compared = self.compared.iter();
        !self.has_differences() && compared.any(|it| !it.comparison.is_conclusive())
    }
}

/// Something before an edit and after it. None where it does not exist.
type Versions<'a, T> = [Option<&'a T>; 2];

impl Ide {
    /// Adds the checks that differ between two versions of a file.
    pub fn review(self, files: Versions<TextFile>, within: &Repository, review: &mut Review) {
        review.passed_over.extend(listing::relisted(files, within));
        if !files.into_iter().flatten().any(holdings::seems_to_hold) {
            return;
        }
        let read = |file: Option<&TextFile>| file.map_or(Ok(Holdings::default()), Holdings::of);
        let (before, after) = match files.map(read) {
            [Ok(before), Ok(after)] => (before, after),
            [_, Err(cause)] => return review.passed_over.push(cause),
            [Err(cause), _] => return review.passed_over.push(of_old_version(cause)),
        };
        let doubt = after.doubt.as_ref().or(before.doubt.as_ref());
        review.passed_over.extend(doubt.cloned());
        let file = files[1]
            .or(files[0])
            .expect("one of them seems to hold a check");
        let checks = before.checks.iter().chain(&after.checks);
        let checks = checks.filter_map(|check| check.kind.as_deref()).collect();
        for topic in before.surroundings.changed(&after.surroundings, &checks) {
            let cause = file.error(None, topic.why_not_compared());
            review.passed_over.push(cause.as_warning());
        }
        for checks in holdings::paired(&before.checks, &after.checks) {
            match self.change(checks, [&before, &after], within) {
                Ok(change) => review.changes.extend(change),
                Err(cause) => review.passed_over.push(cause),
            }
        }
    }

    /// None if the check is as it was.
    fn change(
        self,
        versions: Versions<Held>,
        holdings: [&Holdings; 2],
        within: &Repository,
    ) -> Result<Option<Change>, Diagnostic> {
        let latest = versions[1].or(versions[0]).expect("a pair has a check");
        let former_file = versions[0].map(|old| old.file.name());
        let mut change = Change {
            system: latest.system,
            file: latest.file.name().into(),
            line: latest.line,
            former_file: (former_file.filter(|it| *it != latest.file.name())).map(String::from),
            name: latest.name.clone(),
            fate: match versions {
                [None, _] => Fate::Added,
                [_, None] => Fate::Deleted,
                [Some(old), Some(new)] if old.is_like(new) => Fate::Moved,
                _ => Fate::Edited,
            },
            compared: None,
            openings: Vec::new(),
        };
        if change.fate == Fate::Moved {
            return Ok(change.former_file.is_some().then_some(change));
        }
        let [before, after] = [0, 1].map(|at| match versions[at] {
            Some(check) => check.setup(within.settings),
            None => latest.absent_from(holdings[at], within.settings),
        });
        let new = self.load(&after, &[])?.check;
        let old = self.load(&before, &[]).map_err(of_old_version)?.check;
        let checks = [&*old, &*new];
        let (fixtures, unread) = within.fixtures_of(latest);
        let mut inputs = inputs(latest, checks, &fixtures);
        inputs.left_out += unread;
        let found = compared([&before, &after], checks, inputs, &|_, _| ());

        let files = versions.into_iter().flatten().map(|check| &check.file);
        let present = [
            versions[0].and(Some(&before)),
            versions[1].and(Some(&after)),
        ];
        let opener = opening::Opener::new(self, present, files);
        let differences = &found.comparison.differences;
        // Such as a new image in a HelmRelease that has checks.
        if differences.is_empty() && !latest.system.runs_lua() && opener.has_like_checks() {
            return Ok(None);
        }
        let openings = differences.iter().map(|it| opener.open(it, &fixtures));
        change.openings = openings.collect();
        change.compared = Some(found);
        Ok(Some(change))
    }
}

impl Repository<'_> {
    /// Those in the check's own folder or in one for its kind, and how many cannot be read.
    fn fixtures_of(&self, check: &Held) -> (Vec<TextFile>, usize) {
        let name = check.file.name();
        let own = name.strip_suffix(check.system.check_file().unwrap_or_default());
        let own = own.filter(|folder| folder.is_empty() || folder.ends_with('/'));
        let of_kind = check.kind.as_ref();
        let of_kind = of_kind.map(|kind| format!("/{}/", kind.replace('*', "_")));
        let is_for_it = |folder: &str| match (own, &of_kind) {
            (Some(own), _) => folder == own,
            (None, Some(of_kind)) => format!("/{folder}").ends_with(of_kind),
            (None, None) => false,
        };
        let names = self.names.iter().filter(|name| {
            let folder = name.rsplit_once("testdata/");
            is_yaml(name) && folder.is_some_and(|(folder, _)| is_for_it(folder))
        });
        let read: Vec<_> = names.map(|name| self.files.open(name.as_ref())).collect();
        let unread = read.iter().filter(|file| file.is_err()).count();
        let fixtures = read.into_iter().flatten();
        (fixtures.filter(|it| !is_blank(it.text())).collect(), unread)
    }
}

/// The fixtures that either check is for, and a blank resource for each entry that has none.
fn inputs(held: &Held, checks: [&dyn Check; 2], fixtures: &[TextFile]) -> Inputs {
    let (system, schemas) = (held.system, Schemas::default());
    let mut inputs = Inputs::default();
    for fixture in fixtures {
        match Inputs::of_files(system, &checks, std::slice::from_ref(fixture), &schemas) {
            Ok(read) => {
                inputs.list.extend(read.list);
                inputs.is_cut |= read.is_cut;
            }
            Err(_) => inputs.left_out += 1,
        }
    }
    let entries = |input: &Input| checks.map(|check| check.entry_for(&input.resource).ok());
    inputs.list.retain(|input| entries(input) != [None, None]);

    let mut blanks = Inputs::default();
    match system.features.lookup {
        true => blanks.list.push(Input::blank(held.kind.as_deref(), None)),
        false => blanks.add_blanks(system, &checks, None, &schemas),
    }
    let served: Vec<_> = inputs.list.iter().map(entries).collect();
    blanks.list.retain(|it| !served.contains(&entries(it)));
    inputs.is_cut |= blanks.is_cut && !blanks.list.is_empty();
    inputs.list.append(&mut blanks.list);
    inputs
}

/// It is no fault of the edit, which may well mend it.
pub fn of_old_version(cause: Diagnostic) -> Diagnostic {
    let message = format!("The old version cannot be used. {}", cause.message);
    Diagnostic::new(message).in_file(cause.file).as_warning()
}
