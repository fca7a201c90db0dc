//! The checks of several systems on the same resources.
//!
//! Each worker makes the [`Column`]s of its own systems, and [`lines`] puts them together.

use std::collections::BTreeMap;

use healthpad_check::probe::Stance;
use healthpad_check::subjects::{self, Item};
use healthpad_check::suite::{NOT_RUN, Suite, Tested};
use healthpad_check::{Check, Options, Status, SystemInfo};
use healthpad_document::Workspace;
use healthpad_manifest::{Identity, TextFile};
use serde::{Deserialize, Serialize};

use crate::cases::PATIENCE;
use crate::resources::Resources;
use crate::{Actual, Ide, Question};

/// One system's verdicts.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Column {
    system: String,
    cells: Vec<Cell>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cell {
    pub file: String,
    /// Its position in the file and its name, if it is one of several with verdicts of their own.
    pub item: Option<(usize, Identity)>,
    pub actual: Actual,
    /// Whether it is Unknown only until the resource has a status, and its system waits for that.
    waits: bool,
}

/// One resource.
pub struct Line<'a> {
    /// Of the first column.
    pub first: &'a Cell,
    pub others: Vec<Option<&'a Actual>>,
    pub agreement: Agreement,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Agreement {
    Agree,
    /// With the first system that says something else.
    Disagree(&'static SystemInfo),
    /// No system gave one.
    NoVerdict,
}

/// Whether the workspace has a script, and another system's check to set beside it.
pub fn applies(workspace: &Workspace) -> bool {
    workspace.has_script() && workspace.systems_in_use().nth(1).is_some()
}

impl Column {
    pub fn system(&self) -> &'static SystemInfo {
        healthpad_systems::find(&self.system).expect("a column is of a known system")
    }
}

impl Ide {
    /// A column for each of the workspace's systems that this program has.
    pub fn columns(self, question: &Question) -> Vec<Column> {
        let systems = self.systems.iter().map(|system| system.info());
        let is_in_use = |system: &&SystemInfo| {
            question
                .workspace
                .systems_in_use()
                .any(|used| used == *system)
        };
        systems
            .filter(is_in_use)
            .map(|system| self.column(question, system))
            .collect()
    }

    /// As in a suite: with the libraries open, and at each case's own clock.
    fn column(self, question: &Question, system: &'static SystemInfo) -> Column {
        let workspace = &question.workspace;
        let check = self.load_bare(&question.bare_of(system).in_suite());
        let suite = Suite::parse_draft(&workspace.text(Workspace::SUITE)).unwrap_or_default();
        let cases = workspace.all_cases(suite.cases).into_iter();
        let (mut cells, mut stopped) = (Vec::new(), 0);
        for (id, case) in
            cases.filter(|(id, _)| id.repeat == 0 && workspace.files.contains_key(&id.file))
        {
            let read = Resources::of(workspace, &id.file);
            let options = Options::at(case.now.unwrap_or(question.real_time));
            for group in read.groups(system, self.judged_by(system, question, &read)) {
                let first = read.items[group.start].as_ref();
                let name = first
                    .map(|first| Identity::of(first.value()))
                    .unwrap_or_default();
                let item = (group.len() < read.items.len()).then_some((group.start, name));
                let mut waits = false;
                let actual = match &check {
                    Err(cause) => Actual::none(format!("The check cannot be read: {cause}")),
                    Ok(_) if stopped == PATIENCE => Actual::none(NOT_RUN),
                    Ok(check) => {
                        let is_alone = subjects::are_none(&**check, &read.file);
                        let group = if is_alone { 0..0 } else { group };
                        let items = &read.items[group];
                        let report = subjects::judge(&**check, items, &read.file, options);
                        let status = report.outcome.verdict().map(|verdict| verdict.status);
                        waits = status == Some(Status::Unknown)
                            && is_waiting(&**check, items, &read.file, options.now);
                        stopped += usize::from(report.was_stopped);
                        Actual::of(&Tested::of(report))
                    }
                };
                let file = id.file.clone();
                cells.push(Cell {
                    file,
                    item,
                    actual,
                    waits,
                });
            }
        }
        let system = system.id.into();
        Column { system, cells }
    }
}

/// A line for each resource of the first column.
pub fn lines<'a>(first: &'a Column, others: &'a [Column]) -> Vec<Line<'a>> {
    let mut cells = BTreeMap::new();
    for (at, column) in others.iter().enumerate() {
        cells.extend(column.cells.iter().map(|cell| ((at, cell.place()), cell)));
    }
    let mut lines = Vec::new();
    for file in first.cells.chunk_by(|a, b| a.file == b.file) {
        let worst = Status::worst(file.iter().map(|cell| cell.actual.health));
        for cell in file {
            let beside = |at| {
                cells
                    .get(&(at, cell.place()))
                    .or(cells.get(&(at, (&cell.file, None))))
            };
            let beside: Vec<_> = (0..others.len()).map(|at| beside(at).copied()).collect();
            let differs = |(column, other): &(&Column, &Option<&Cell>)| {
                let (system, own) = (column.system(), &cell.actual);
                // One verdict on a whole file stands beside the worst of its resources.
                let has_a_say =
                    !system.features.judges_together || own.health.severity() == worst.severity();
                has_a_say && other.is_some_and(|other| !agree(own, system, other))
            };
            let is_silent = cell.actual.result.is_err()
                && beside
                    .iter()
                    .flatten()
                    .all(|other| other.actual.result.is_err());
            let agreement = match others.iter().zip(&beside).find(differs) {
                _ if is_silent => Agreement::NoVerdict,
                Some((column, _)) => Agreement::Disagree(column.system()),
                None => Agreement::Agree,
            };
            lines.push(Line {
                first: cell,
                others: beside
                    .iter()
                    .map(|other| other.map(|other| &other.actual))
                    .collect(),
                agreement,
            });
        }
    }
    lines
}

fn is_waiting(check: &dyn Check, items: &[Item], file: &TextFile, now: i64) -> bool {
    let subjects = subjects::written(items, file).unwrap_or_default();
    !subjects.is_empty() && check.probe(&subjects, now).conclusion.stance == Stance::Waiting
}

fn agree(first: &Actual, system: &SystemInfo, Cell { actual, waits, .. }: &Cell) -> bool {
    let both_wait = *waits && first.health == Status::Progressing;
    let is_alike = both_wait || system.agrees(actual.health, first.health);
    first.result.is_ok() && actual.result.is_ok() && is_alike
}

impl Cell {
    fn place(&self) -> (&String, Option<usize>) {
        (&self.file, self.item.as_ref().map(|(at, _)| *at))
    }
}
