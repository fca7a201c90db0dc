//! A workspace's resources as cases, and changes to them that keep its files and its suites in step.

use std::collections::{HashMap, HashSet};

use healthpad_check::suite::{Case, Expected, Suite, SuiteEdit};
use healthpad_manifest::Diagnostic;
use serde::{Deserialize, Serialize};

use crate::Workspace;

/// Leaves room for a number and an extension within what file systems allow.
const LONGEST_NAME_BYTES: usize = 200;

/// Names a case in a way that outlasts changes to the others.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct CaseId {
    pub file: String,
    /// Counts from 0. A suite may list a file more than once, with other clocks for example.
    pub repeat: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum CaseEdit {
    /// The name is without folder and extension.
    Rename(CaseId, String),
    /// By this many places, towards the end.
    Move(CaseId, isize),
    /// With what it expects, and its clock.
    Duplicate(CaseId),
    Delete(CaseId),
    Expect(Vec<(CaseId, Expected)>),
    SetClock(CaseId, Option<i64>),
}

impl CaseEdit {
    /// What follows "Undo".
    pub fn name(&self) -> &'static str {
        match self {
            CaseEdit::Rename(..) => "rename",
            CaseEdit::Move(..) => "move",
            CaseEdit::Duplicate(_) => "duplicate",
            CaseEdit::Delete(_) => "delete",
            CaseEdit::Expect(_) => "record",
            CaseEdit::SetClock(..) => "clock",
        }
    }
}

impl Workspace {
    /// Adds a resource as a case that expects nothing yet, and shows it. Any name will do.
    pub fn add_case(&mut self, name: &str, resource: impl AsRef<[u8]>) {
        let stem = stem(name).unwrap_or_else(|| "case".into());
        let numbered = (1..).map(|number| match number {
            1 => format!("testdata/{stem}.yaml"),
            _ => format!("testdata/{stem}-{number}.yaml"),
        });
        let file = numbered
            .into_iter()
            .find(|file| !self.is_taken(file))
            .unwrap_or_default();
        self.set_file(&file, resource);
        self.show_resource(file, None);
    }

    /// Shows `text` as a further resource file, unless one already holds it.
    pub fn show_derived(&mut self, name: &str, text: &str) {
        let known = self
            .resource_names()
            .find(|&name| self.file(name) == text.as_bytes());
        match known.map(String::from) {
            Some(file) => self.show_resource(file, None),
            None => self.add_case(name, text),
        }
    }

    /// Shows another workspace's resource here, as it is on show there.
    pub fn adopt_resource(&mut self, other: &Workspace) {
        self.add_case("mine", other.file(other.shown_resource()));
        self.settings.item = other.settings.item;
        self.settings.now = other.settings.now;
    }

    /// The suite's cases, then one for each resource that it leaves out.
    pub fn all_cases(&self, suite: Vec<Case>) -> Vec<(CaseId, Case)> {
        let listed: HashSet<_> = suite.iter().map(file_of).collect();
        let others = self.resource_names().filter(|name| !listed.contains(*name));
        let others = others.map(|name| Case {
            input_path: name.to_owned(),
            ..Case::default()
        });
        let mut seen = HashMap::new();
        let identified = suite.into_iter().chain(others).map(|case| {
            let file = file_of(&case);
            let repeat = *seen
                .entry(file.clone())
                .and_modify(|count| *count += 1)
                .or_insert(0);
            (CaseId { file, repeat }, case)
        });
        identified.collect()
    }

    /// The workspace after an edit to the cases of one suite, or a sentence on why it cannot be made.
    pub fn with_edit(mut self, suite: &str, edit: &CaseEdit) -> Result<Workspace, String> {
        let listed = self.listed(suite)?;
        let count = listed.len();
        let (ids, cases): (Vec<_>, Vec<_>) = self.all_cases(listed).into_iter().unzip();
        let position = |id: &CaseId| {
            let position = ids.iter().position(|other| other == id);
            position.ok_or_else(|| format!("The case {} is gone.", id.file))
        };
        // Lists those of some cases that the suite lacks, and gives the places of all in the suite.
        let enlist = |workspace: &mut Workspace, positions: &[usize]| {
            let mut added = Vec::new();
            let place = |&position: &usize| match position < count {
                true => position,
                false => {
                    added.push(ids[position].file.clone());
                    count + added.len() - 1
                }
            };
            let places: Vec<_> = positions.iter().map(place).collect();
            workspace
                .edit_suite(suite, SuiteEdit::Add(added))
                .map(|()| places)
        };
        match edit {
            CaseEdit::Rename(id, name) => self.rename(&ids[position(id)?].file, name)?,
            CaseEdit::Move(id, places) => {
                let from = position(id)?;
                let to = from.saturating_add_signed(*places).min(ids.len() - 1);
                enlist(&mut self, &(0..=from.max(to)).collect::<Vec<_>>())?;
                self.edit_suite(suite, SuiteEdit::Move { from, to })?;
            }
            CaseEdit::Duplicate(id) => self.duplicate(suite, count, &cases[position(id)?])?,
            CaseEdit::Delete(id) => {
                let index = position(id)?;
                if ids.iter().any(|other| other.file == id.file && other != id) {
                    self.edit_suite(suite, SuiteEdit::Remove(index))?;
                } else {
                    self.edit_uses(&id.file, SuiteEdit::Remove)?;
                    self.files.remove(&id.file);
                    let neighbour = ids.get(index + 1).or(ids[..index].last());
                    self.settings.resource = neighbour.map(|id| id.file.clone());
                    self.settings.item = None;
                }
            }
            CaseEdit::Expect(expectations) => {
                let positions = expectations.iter().map(|(id, _)| position(id));
                let places = enlist(&mut self, &positions.collect::<Result<Vec<_>, _>>()?)?;
                let expected = expectations.iter().map(|(_, expected)| expected.clone());
                self.edit_suite(
                    suite,
                    SuiteEdit::Expect(places.into_iter().zip(expected).collect()),
                )?;
            }
            CaseEdit::SetClock(id, now) => {
                let places = enlist(&mut self, &[position(id)?])?;
                self.edit_suite(suite, SuiteEdit::SetClock(places[0], *now))?;
            }
        }
        Ok(self)
    }

    /// The workspace as it is to be committed, and how many cases the suite on show then leaves out.
    ///
    /// A case that was only moved or given a clock is listed with no verdict, and would fail.
    pub fn without_unrecorded(mut self) -> Result<(Workspace, usize), String> {
        for suite in healthpad_systems::ALL
            .iter()
            .map(|system| system.suite_file)
        {
            for (index, case) in self.listed(suite)?.iter().enumerate().rev() {
                if !case.is_recorded {
                    self.edit_suite(suite, SuiteEdit::Remove(index))?;
                }
            }
        }
        let recorded = self.listed(self.system().suite_file)?;
        let count = recorded.len();
        let left_out = self.all_cases(recorded).len() - count;
        Ok((self, left_out))
    }

    /// The clock once the user has gone from one case to another. Each gives its own clock, if it
    /// has one, for as long as it is on show.
    pub fn clock_after(&self, left: Option<i64>, shown: Option<i64>) -> Option<i64> {
        shown.or(self.settings.now.filter(|now| Some(*now) != left))
    }

    /// The cases of the suite on show, each with its file. Empty if the suite cannot be read.
    pub(crate) fn suite_cases(&self) -> Vec<(String, Case)> {
        let cases = self.listed(self.system().suite_file).unwrap_or_default();
        let named = cases.into_iter().map(|case| (file_of(&case), case));
        named.collect()
    }

    /// The files that a system's suite lists.
    pub fn fixtures_of(&self, system: &healthpad_check::SystemInfo) -> Vec<String> {
        let cases = self.listed(system.suite_file).unwrap_or_default();
        cases.iter().map(file_of).collect()
    }

    /// `count` is how many cases the suite lists.
    fn duplicate(&mut self, suite: &str, count: usize, case: &Case) -> Result<(), String> {
        let file = file_of(case);
        let name = file.rsplit('/').next().unwrap_or_default();
        let name = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
        let resource = self.files.get(&file).cloned().unwrap_or_default();
        self.add_case(&format!("{name}-copy"), resource);
        if case.is_recorded || case.now.is_some() {
            self.edit_suite(suite, SuiteEdit::Add(vec![self.shown_resource().into()]))?;
            self.edit_suite(suite, SuiteEdit::SetClock(count, case.now))?;
        }
        if case.is_recorded {
            self.edit_suite(
                suite,
                SuiteEdit::Expect(vec![(count, case.expected.clone())]),
            )?;
        }
        Ok(())
    }

    fn rename(&mut self, old: &str, name: &str) -> Result<(), String> {
        let stem = stem(name).ok_or("A case's name needs a letter or a digit.")?;
        let (folder, old_name) = old.split_at(old.rfind('/').map_or(0, |slash| slash + 1));
        let extension = old_name.rfind('.').map_or("", |dot| &old_name[dot..]);
        let new = format!("{folder}{stem}{extension}");
        if new == old {
            return Ok(());
        }
        let bytes = self.files.remove(old);
        if self.is_taken(&new) || (Workspace::is_resource(old) && !Workspace::is_resource(&new)) {
            return Err(format!("The name {stem} is taken."));
        }
        self.files.extend(bytes.map(|bytes| (new.clone(), bytes)));
        self.edit_uses(old, |index| SuiteEdit::Rename(index, new.clone()))?;
        self.settings.resource = Some(new);
        Ok(())
    }

    /// Edits each case of each suite that reads a file, from the last to the first.
    fn edit_uses(&mut self, file: &str, edit: impl Fn(usize) -> SuiteEdit) -> Result<(), String> {
        let is_suite = |name: &&String| name.ends_with("_test.yaml") && !name.contains('/');
        for suite in self
            .files
            .keys()
            .filter(is_suite)
            .cloned()
            .collect::<Vec<_>>()
        {
            for (index, case) in self.listed(&suite)?.iter().enumerate().rev() {
                if file_of(case) == file {
                    self.edit_suite(&suite, edit(index))?;
                }
            }
        }
        Ok(())
    }

    fn listed(&self, suite: &str) -> Result<Vec<Case>, String> {
        let parsed = Suite::parse_draft(&self.text(suite));
        Ok(parsed.map_err(|error| about(suite, &error))?.cases)
    }

    fn edit_suite(&mut self, suite: &str, edit: SuiteEdit) -> Result<(), String> {
        let text = str::from_utf8(self.file(suite));
        let text = text.map_err(|_| format!("`{suite}` is not UTF-8 text."))?;
        let text = edit.apply(text).map_err(|error| about(suite, &error))?;
        // An empty suite would be an error to `healthpad test`.
        if text.trim() == "tests:" {
            self.files.remove(suite);
        } else {
            self.set_file(suite, text);
        }
        Ok(())
    }

    /// Letter case does not count, as on most laptops' disks.
    fn is_taken(&self, file: &str) -> bool {
        self.files
            .keys()
            .any(|name| name.eq_ignore_ascii_case(file))
    }
}

/// A name as part of a file's name, with a dash for whatever a shell or a disk would mind.
fn stem(name: &str) -> Option<String> {
    let name = name.trim().trim_end_matches(".yaml");
    let name = &name[..name.floor_char_boundary(LONGEST_NAME_BYTES)];
    let words = name.split(|c: char| !(c.is_alphanumeric() || matches!(c, '_' | '.')));
    let words: Vec<_> = words
        .map(|word| word.trim_matches('.'))
        .filter(|word| !word.is_empty())
        .collect();
    Some(words.join("-")).filter(|stem| !stem.is_empty())
}

/// The name that a case's fixture has in a workspace.
fn file_of(case: &Case) -> String {
    let mut parts = Vec::new();
    for part in case.input_path.split('/') {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

fn about(file: &str, error: &Diagnostic) -> String {
    error.clone().in_file(file).with_file_name()
}
