//! What a check can say, and when: its table if that agrees with the search, or else what the search found.

use healthpad_check::probe::Conclusion;
use healthpad_check::search::{Example, Exploration};
use healthpad_check::{Check, Input, Status, weight};
use healthpad_manifest::prose::counted;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::unreached::Unreached;
use crate::watched::explore_seeing;
use crate::witness::{Fit, Witness, way};
use crate::{Refusal, Table};

/// Of those that only the search found, and of the crashes.
const MOST_FOUND: usize = 100;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outcomes {
    pub rows: Vec<Ruling>,
    /// Where the check fails, whatever the rows say.
    pub crashes: Vec<Ruling>,
    /// Whether the rows are a table that covers every resource, in which the first that holds decides.
    pub is_table: bool,
    /// How to read the rows.
    pub summary: String,
    /// Sentences on dead lines, and on how far the search went.
    pub notes: Vec<String>,
    /// The rest stays in a worker, since the page has it in words.
    #[serde(skip)]
    pub refusal: Option<Refusal>,
    #[serde(skip)]
    pub lines: Unreached,
    #[serde(skip)]
    pub states: usize,
    #[serde(skip)]
    pub is_exhausted: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ruling {
    /// With code in backticks.
    pub when: String,
    pub status: Status,
    /// The status in its system's words.
    pub word: String,
    /// What goes wrong, for a crash or a result that the system cannot use.
    pub fault: String,
    /// Those that may set the status. The example's is the first.
    pub lines: Vec<u32>,
    /// A smallest resource that comes to this, as YAML. None if the search met none.
    pub example: Option<String>,
    /// Whether the resource on show comes to this.
    pub is_shown: bool,
    /// How many things a row of a table asks.
    #[serde(skip)]
    pub tests: Option<usize>,
}

impl Outcomes {
    /// There is at least one input. `progress` hears how many states have been tried.
    pub fn of(
        check: &dyn Check,
        inputs: &[Input],
        shown: Option<&Value>,
        now: i64,
        progress: &mut dyn FnMut(usize),
    ) -> Outcomes {
        let witness = Witness {
            check,
            input: &inputs[0],
            now,
            effort: Default::default(),
        };
        let script = check.script(&witness.input.resource);
        let table = script.as_ref().map(Table::in_file);
        let draft = table.as_ref().and_then(|table| table.as_ref().ok());
        let mut smallest = vec![None::<(u64, Value)>; draft.map_or(0, |table| table.rows.len())];
        let (mut contradiction, mut seen) = (None, 0);
        let found = explore_seeing(check, inputs, now, &mut |resource, conclusion| {
            seen += 1;
            progress(seen);
            // The search may try `false` in a field before it has learnt the field's type.
            let is_given = || inputs.iter().any(|input| input.resource == *resource);
            let table = draft.filter(|table| !table.is_ill_typed(resource) || is_given());
            match table.map(|table| witness.fit(table, resource, conclusion)) {
                Some(Fit::Row(at)) => {
                    let weight = weight(resource);
                    if smallest[at]
                        .as_ref()
                        .is_none_or(|(least, _)| weight <= *least)
                    {
                        smallest[at] = Some((weight, resource.clone()));
                    }
                }
                Some(Fit::Contradiction) => contradiction = Some(conclusion.line.unwrap_or(1)),
                _ => {}
            }
        });
        let shown = shown.map(|resource| (resource, witness.conclusion(resource)));
        let shown = shown.filter(|(resource, _)| check.entry_for(resource).is_ok());
        let shown_fit = draft
            .zip(shown.as_ref())
            .map(|(table, (resource, said))| witness.fit(table, resource, said));
        if let (Some(Fit::Contradiction), Some((_, said))) = (&shown_fit, &shown) {
            contradiction = Some(said.line.unwrap_or(1));
        }
        let refusal = match (&table, contradiction) {
            (Some(Err(refusal)), _) => Some(refusal.clone()),
            (_, line) => line
                .map(|line| Refusal::at(line, "the script ran otherwise than healthpad read it")),
        };
        let table = draft.filter(|_| refusal.is_none());

        let mut outcomes = Outcomes {
            is_table: table.is_some(),
            lines: Unreached::of(&found, table),
            states: found.extent.states,
            is_exhausted: found.extent.is_exhausted,
            refusal,
            ..Outcomes::default()
        };
        if let Some(table) = table {
            // The search's own examples are the more plausible.
            for it in found.examples.iter().rev() {
                if let Fit::Row(at) = witness.fit(table, &it.resource, &it.conclusion) {
                    smallest[at] = Some((0, it.resource.clone()));
                }
            }
            let row = |(at, example): (usize, Option<(u64, Value)>)| Ruling {
                is_shown: matches!(shown_fit, Some(Fit::Row(row)) if row == at),
                ..witness.of_row(table, at, example.map(|(_, resource)| resource))
            };
            outcomes.rows = smallest.into_iter().enumerate().map(row).collect();
        }
        let shown = shown.map(|(_, conclusion)| conclusion);
        let are_all_listed = outcomes.add_found(&witness, &found, table, shown.as_ref());
        outcomes.is_exhausted &= are_all_listed;
        outcomes.describe(&found, are_all_listed);
        outcomes
    }

    /// Whether no resource that was tried got a verdict.
    pub fn always_fails(&self) -> bool {
        !self.crashes.is_empty() && self.rows.iter().all(|row| row.example.is_none())
    }

    /// Each way in which the search saw the check end, unless it has a row. False if they are too many.
    fn add_found(
        &mut self,
        witness: &Witness,
        found: &Exploration,
        table: Option<&Table>,
        shown: Option<&Conclusion>,
    ) -> bool {
        let mut groups: Vec<Vec<&Example>> = Vec::new();
        for example in &found.examples {
            let Example {
                resource,
                conclusion,
                ..
            } = example;
            let has_row = table.is_some_and(|table| {
                matches!(witness.fit(table, resource, conclusion), Fit::Row(_))
            });
            match groups
                .iter_mut()
                .find(|group| way(&group[0].conclusion) == way(conclusion))
            {
                _ if has_row || witness.check.entry_for(resource).is_err() => {}
                Some(group) => group.push(example),
                None => groups.push(vec![example]),
            }
        }
        groups.sort_by_key(|group| group[0].conclusion.line.unwrap_or(u32::MAX));
        for group in groups.iter().take(MOST_FOUND) {
            let conclusion = &group[0].conclusion;
            let list = if conclusion.stance.is_fault() {
                &mut self.crashes
            } else {
                &mut self.rows
            };
            list.push(Ruling {
                is_shown: shown.is_some_and(|shown| way(shown) == way(conclusion)),
                ..witness.of_examples(group)
            });
        }
        groups.len() <= MOST_FOUND
    }

    fn describe(&mut self, found: &Exploration, are_all_listed: bool) {
        self.summary = match &self.refusal {
            _ if self.always_fails() => "The check fails on every resource that was tried.".into(),
            _ if self.is_table && self.crashes.is_empty() => {
                "The first row that holds decides.".into()
            }
            _ if self.is_table => {
                "The first row that holds decides, unless the script fails.".into()
            }
            None => "These are the outcomes that a search found, with examples.".into(),
            Some(Refusal { line, why }) => format!(
                "No table can be made: on line {line}, {why}. These are the outcomes that a search found, with examples."
            ),
        };
        let (states, bounds) = (counted(self.states, "resource"), &found.extent.bounds);
        let start = match self.is_table {
            true => format!("The table was checked against the script on {states}"),
            false => format!("The search tried {states}"),
        };
        self.notes = self.lines.sentences(found.extent.is_exhausted);
        self.notes.extend(
            (!are_all_listed)
                .then(|| format!("Only the first {MOST_FOUND} that it found are listed.")),
        );
        self.notes
            .push(match (found.extent.is_exhausted, self.is_table) {
                (true, _) => format!("{start}. {}", bounds.sentence()),
                (false, true) => {
                    format!("{start}. That search is unfinished, so there may be more crashes.")
                }
                (false, false) => {
                    format!("{start} and is unfinished, so there may be more outcomes.")
                }
            });
    }
}
