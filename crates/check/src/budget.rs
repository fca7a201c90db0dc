//! Bounds a search that runs a check many times.
//!
//! It counts work, not time, so that the result is the same on every machine.

use serde_json::Value;

/// The effort of about one second, after which a run is stopped.
pub const FULL_RUN: u64 = 300_000_000;

/// How many states one search may judge.
const MAX_RUNS: usize = 5_000;
/// No further run starts once a search has used this much.
const MAX_EFFORT: u64 = FULL_RUN;
/// No further search of a comparison starts once it has used as much as these can.
const FULL_SEARCHES: usize = 4;

#[derive(Clone, Debug)]
pub struct Budget {
    pub runs: usize,
    pub effort: u64,
    max_runs: usize,
    max_effort: u64,
    /// Whether anything was left untried.
    pub is_cut: bool,
}

impl Default for Budget {
    fn default() -> Budget {
        Budget {
            runs: 0,
            effort: 0,
            max_runs: MAX_RUNS,
            max_effort: MAX_EFFORT,
            is_cut: false,
        }
    }
}

impl Budget {
    pub fn new(max_runs: usize, max_effort: u64) -> Budget {
        Budget {
            max_runs,
            max_effort,
            ..Budget::default()
        }
    }

    /// For many searches together. No one of them can use it up.
    pub fn of_many() -> Budget {
        Budget {
            max_runs: MAX_RUNS * FULL_SEARCHES,
            max_effort: MAX_EFFORT * FULL_SEARCHES as u64,
            ..Budget::default()
        }
    }

    /// Allows this much more from now on, whatever was left.
    pub fn extend(&mut self, runs: usize, effort: u64) {
        (self.max_runs, self.max_effort) = (self.runs + runs, self.effort + effort);
    }

    pub fn allows_run(&mut self) -> bool {
        let is_spent = self.runs >= self.max_runs || self.effort >= self.max_effort;
        self.is_cut |= is_spent;
        !is_spent
    }

    pub fn spend(&mut self, effort: u64) {
        self.runs += 1;
        self.charge(effort);
    }

    /// For work between the runs.
    pub fn charge(&mut self, effort: u64) {
        self.effort = self.effort.saturating_add(effort);
    }

    /// Adds one of several searches to what they have spent together.
    pub fn absorb(&mut self, search: &Budget) {
        self.runs += search.runs;
        self.effort = self.effort.saturating_add(search.effort);
        self.is_cut |= search.is_cut;
    }
}

/// The effort of copying a value and handing it to a check.
pub fn weight(value: &Value) -> u64 {
    const PER_VALUE: u64 = 150;
    let text = |text: &str| text.len() as u64 / 2;
    let content = match value {
        Value::String(value) => text(value),
        Value::Array(items) => items.iter().map(weight).sum(),
        Value::Object(fields) => fields
            .iter()
            .map(|(key, value)| text(key) + weight(value))
            .sum(),
        _ => 0,
    };
    PER_VALUE + content
}
