//! The parts of a check that no resource came to.

use std::collections::BTreeSet;

use healthpad_check::notes::Way;
use healthpad_check::search::Exploration;
use healthpad_manifest::prose::listed;

use crate::Table;

/// Of the lines in one sentence.
const MOST_NAMED: usize = 12;

/// Lines, each in one of these at most.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Unreached {
    /// Reading the script shows that no resource can come there, and none did.
    pub dead: Vec<u32>,
    /// Those with a statement that the search never ran.
    pub not_run: Vec<u32>,
    /// Those with a test that never came out true, and the same for false.
    pub one_way: [Vec<u32>; 2],
}

impl Unreached {
    pub(crate) fn of(found: &Exploration, table: Option<&Table>) -> Unreached {
        let mut named = BTreeSet::new();
        let mut lines = |way: Way| {
            let goals = found.unreached.iter().filter(|goal| goal.way == way);
            let lines = BTreeSet::from_iter(goals.map(|goal| goal.line));
            Vec::from_iter(lines.into_iter().filter(|&line| named.insert(line)))
        };
        let blocks = table.map_or(&[][..], |table| &table.dead);
        let is_dead = |line: &u32| blocks.iter().any(|block| block.contains(line));
        let (dead, not_run) = lines(Way::Ran).into_iter().partition(is_dead);
        let one_way = [Way::Held, Way::Failed].map(lines);
        Unreached {
            dead,
            not_run,
            one_way,
        }
    }

    pub(crate) fn sentences(&self, is_exhausted: bool) -> Vec<String> {
        let tried = if is_exhausted {
            "within the search's bounds"
        } else {
            "that was tried"
        };
        let [never_true, never_false] = &self.one_way;
        let all = [
            (
                &self.dead,
                "Dead code: no resource can reach".to_owned(),
                "",
            ),
            (&self.not_run, format!("No resource {tried} reaches"), ""),
            (
                never_true,
                format!("No resource {tried} makes the test on"),
                " true",
            ),
            (
                never_false,
                format!("No resource {tried} makes the test on"),
                " false",
            ),
        ];
        let some = all.into_iter().filter(|(lines, ..)| !lines.is_empty());
        some.map(|(lines, start, end)| format!("{start} {}{end}.", named(lines)))
            .collect()
    }
}

/// `line 3`, or `lines 3–5 and 9`.
pub fn named(lines: &[u32]) -> String {
    let mut runs = lines.chunk_by(|a, b| a + 1 == *b).map(|run| match run {
        [first, .., last] => format!("{first}–{last}"),
        _ => run[0].to_string(),
    });
    let mut names: Vec<_> = runs.by_ref().take(MOST_NAMED).collect();
    names.extend(runs.next().map(|_| "more".into()));
    format!(
        "{} {}",
        if lines.len() == 1 { "line" } else { "lines" },
        listed(names)
    )
}
