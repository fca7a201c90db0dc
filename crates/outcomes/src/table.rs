//! The rows of a script: as few and as short as they can be while the first that holds decides.

use std::collections::{BTreeSet, HashSet};
use std::ops::RangeInclusive;

use healthpad_check::Script;
use healthpad_lua::syntax;
use healthpad_manifest::line_spans;
use serde_json::Value;

use crate::logic::{Atom, Choice, Condition, Evaluation, Solver, Term};
use crate::pass::{self, Ending};
use crate::{Refusal, words};

/// What is easy to take in. Rows are joined or split to stay within these, where that is possible.
const GOOD_ROWS: usize = 15;
const GOOD_TESTS: usize = 6;

pub struct Table {
    pub rows: Vec<Row>,
    /// The lines of each block that no resource can enter.
    pub dead: Vec<RangeInclusive<u32>>,
    /// As the script has them, which can make for shorter CEL than the rows do.
    pub(crate) endings: Choice<Ending>,
    ill_typed: Condition,
    lists: HashSet<String>,
}

#[derive(Clone)]
pub struct Row {
    /// With fields and values in backticks.
    pub when: String,
    /// How many things that asks.
    pub tests: usize,
    pub ending: Ending,
    /// Every line that may set its status, in order.
    pub lines: Vec<u32>,
    pub(crate) condition: Condition,
}

impl Table {
    /// It says nothing of a resource on which the script crashes.
    pub fn of(script: &str) -> Result<Table, Refusal> {
        let tree = syntax::parse(script).map_err(|error| Refusal::at(error.line, error.message))?;
        let solver = &mut Solver::default();
        let reading = pass::read(&tree, solver)?;
        let endings = reading.endings.within(&[], solver);
        let row = |(condition, ending): &(Condition, Ending)| Row {
            when: String::new(),
            tests: 0,
            ending: ending.clone(),
            lines: Vec::from_iter(ending.line),
            condition: condition.clone(),
        };
        let mut rows = shorten(endings.cases().iter().map(row).collect(), solver);
        if let Some(why) = rows.iter().find_map(|row| row.condition.unknown()) {
            return Err(why);
        }
        ignore_order(&mut rows, solver);
        join(&mut rows, solver, |a, b| a.ending == b.ending);
        if rows.len() > GOOD_ROWS {
            join(&mut rows, solver, |a, b| a.says_as(b));
        }
        split(&mut rows, solver);
        let conditions: Vec<_> = rows.iter().map(|row| row.condition.clone()).collect();
        for (at, row) in rows.iter_mut().enumerate() {
            (row.when, row.tests) = words::of_row(&conditions, at, solver);
        }
        if solver.is_spent() {
            return Err(Refusal::too_large(rows[0].ending.line.unwrap_or(1)));
        }
        let starts: Vec<_> = line_spans(script).map(|line| line.start).collect();
        let line = |offset| starts.partition_point(|&start| start <= offset) as u32;
        let dead = reading
            .dead
            .iter()
            .map(|block| line(block.start)..=line(block.end - 1));
        Ok(Table {
            rows,
            dead: dead.collect(),
            endings,
            ill_typed: reading.ill_typed,
            lists: reading.lists,
        })
    }

    /// With the lines of the user's file.
    pub(crate) fn in_file(Script { text, line_in_file }: &Script) -> Result<Table, Refusal> {
        let mut table = Table::of(text)
            .map_err(|Refusal { line, why }| Refusal::at(line_in_file(line), why))?;
        for row in &mut table.rows {
            row.lines
                .iter_mut()
                .for_each(|line| *line = line_in_file(*line));
            row.lines.dedup();
        }
        for block in &mut table.dead {
            *block = line_in_file(*block.start())..=line_in_file(*block.end());
        }
        Ok(table)
    }

    /// The position of the row that decides. None if the resource is too large to tell.
    pub fn row_of(&self, resource: &Value) -> Option<usize> {
        let mut evaluation = Evaluation::on(resource);
        let row = self
            .rows
            .iter()
            .position(|row| evaluation.holds(&row.condition));
        row.filter(|_| !evaluation.is_spent())
    }

    /// Whether it has `false` in a field that the rows take to be of another type.
    pub(crate) fn is_ill_typed(&self, resource: &Value) -> bool {
        Evaluation::on(resource).holds(&self.ill_typed)
    }

    /// Whether it is sure to be no map.
    pub(crate) fn is_list(&self, term: &Term) -> bool {
        self.lists.contains(&term.path()) || term.split().1.last() == Some(&"conditions")
    }

    /// The paths of what may be a map, and whose first or last match decides.
    pub(crate) fn ordered_maps(&self) -> BTreeSet<String> {
        let mut paths = BTreeSet::new();
        for row in &self.rows {
            row.condition.find::<()>(&mut |atom| {
                if let Atom::Found(found) = atom
                    && !found.rivals.is(false)
                    && !self.is_list(found.item.list())
                {
                    paths.insert(found.item.list().path());
                }
                None
            });
        }
        paths
    }

    pub(crate) fn as_choice(&self) -> Choice<Ending> {
        choice_of(&self.rows, |row| row.ending.clone())
    }
}

impl Row {
    fn says_as(&self, other: &Row) -> bool {
        (self.ending.status, self.ending.is_invalid)
            == (other.ending.status, other.ending.is_invalid)
    }

    fn add_lines(&mut self, lines: &[u32]) {
        self.lines.extend(lines);
        self.lines.sort_unstable();
        self.lines.dedup();
    }
}

fn choice_of<T: Clone + Eq>(rows: &[Row], of: impl Fn(&Row) -> T) -> Choice<T> {
    Choice::of(rows.iter().map(|row| (row.condition.clone(), of(row))))
}

/// Leaves out what the rows above have ruled out, and what the rows below would say anyway.
fn shorten(mut rows: Vec<Row>, solver: &mut Solver) -> Vec<Row> {
    let (mut given, mut at) = (Vec::new(), 0);
    while at + 1 < rows.len() && !solver.is_spent() {
        let (above, below) = rows.split_at_mut(at + 1);
        let row = &mut above[at];
        row.condition = solver.simplify(&given, &row.condition);
        // A test that is not understood may only choose between two lines with one status.
        let is_vague = row.condition.unknown().is_some();
        let is_same = |other: &Row| {
            if is_vague {
                row.says_as(other)
            } else {
                row.ending == other.ending
            }
        };
        if let Some(same) = below.iter().position(is_same) {
            let differs = choice_of(below, is_same).holds(|is_same| Condition::always(!is_same));
            solver.spend(differs.size() * 10);
            row.condition = solver.simplify(&[&given[..], &[differs]].concat(), &row.condition);
            if is_vague {
                below[same].add_lines(&row.lines);
                row.add_lines(&below[same].lines);
            }
        }
        match row.condition.clone() {
            never if never.is(false) => drop(rows.remove(at)),
            always if always.is(true) => rows.truncate(at + 1),
            condition => {
                given.push(condition.not());
                at += 1;
            }
        }
    }
    rows
}

/// Which of two items comes first is not worth saying where both give one status.
fn ignore_order(rows: &mut [Row], solver: &mut Solver) {
    for at in (0..rows.len()).rev() {
        let row = &rows[at];
        if !words::is_rivalled(&row.condition) || solver.is_spent() {
            continue;
        }
        let plain = row.condition.map(&mut |atom| match atom {
            Atom::Found(found) if found.is_rivalled() => {
                Condition::exists(&found.item, found.wanted.clone())
            }
            _ => Condition::of(atom.clone()),
        });
        let is_same = choice_of(&rows[at..], |other| other.says_as(row))
            .holds(|is_same| Condition::always(*is_same));
        solver.spend(is_same.size() * 10);
        if solver.implies(std::slice::from_ref(&row.condition), &plain)
            && solver.implies(std::slice::from_ref(&plain), &is_same)
        {
            rows[at].condition = plain;
        }
    }
}

/// Makes one of two rows that are alike, if no row between them is in the way.
fn join(rows: &mut Vec<Row>, solver: &mut Solver, are_alike: impl Fn(&Row, &Row) -> bool) {
    let mut later = 1;
    while later + 1 < rows.len() && !solver.is_spent() {
        let given: Vec<_> = rows.iter().map(|row| row.condition.not()).collect();
        let own = rows[later].condition.clone();
        let mut joined = None;
        for at in (0..later).rev() {
            let competes = |at: usize| {
                rows[at.saturating_sub(1)..=at]
                    .iter()
                    .any(|row| words::is_rivalled(&row.condition))
            };
            if are_alike(&rows[at], &rows[later]) && !competes(at) && !competes(later) {
                let both = solver.simplify(&given[..at], &rows[at].condition.or(&own));
                joined = Some((at, both)).filter(|(_, both)| words::tests_in(both) <= GOOD_TESTS);
            }
            if joined.is_some() || solver.allows(&given[..at], &rows[at].condition.and(&own)) {
                break;
            }
        }
        match joined {
            Some((at, both)) => {
                let row = rows.remove(later);
                rows[at].condition = both;
                rows[at].add_lines(&row.lines);
            }
            None => later += 1,
        }
    }
}

/// Gives each way of a long "or" a row of its own.
fn split(rows: &mut Vec<Row>, solver: &mut Solver) {
    let mut at = 0;
    while at < rows.len() && !solver.is_spent() {
        let row = rows[at].clone();
        let parts = row.condition.parts(true);
        let longest = parts
            .iter()
            .filter(|part| words::alternatives(part).len() > 1);
        let longest = longest.max_by_key(|part| words::tests_in(part));
        let ways = longest.map(words::alternatives).unwrap_or_default();
        let is_long =
            words::tests_in(&row.condition) > if parts.len() == 1 { 3 } else { GOOD_TESTS };
        if !is_long || ways.is_empty() || rows.len() + ways.len() > GOOD_ROWS + 1 {
            at += 1;
            continue;
        }
        let mut given: Vec<_> = rows[..at].iter().map(|row| row.condition.not()).collect();
        let mut each = Vec::new();
        for way in ways {
            let chosen = parts
                .iter()
                .map(|part| if Some(part) == longest { &way } else { part });
            let condition = solver.simplify(&given, &Condition::join(true, chosen.cloned()));
            given.push(condition.not());
            each.extend((!condition.is(false)).then(|| Row {
                condition,
                ..row.clone()
            }));
        }
        let is_done = each.len() < 2;
        rows.splice(at..=at, each);
        at += usize::from(is_done);
    }
}
