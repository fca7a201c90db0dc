//! Bounds a search that runs a check many times.
//!
//! It counts work, not time, so that the result is the same on every machine.

use serde_json::Value;

/// The effort of about one second, after which a run is stopped.
pub const FULL_RUN: u64 = 300_000_000;

/// Is told how many parts of a budget are spent, and of how many.
pub type Progress<'a> = &'a dyn Fn(usize, usize);

const PARTS: u64 = 50;

#[derive(Clone)]
pub struct Budget<'a> {
    pub runs: usize,
    pub effort: u64,
    max_runs: usize,
    max_effort: u64,
    /// Whether anything was left untried.
    pub is_cut: bool,
    progress: Progress<'a>,
    told: u64,
}

impl<'a> Budget<'a> {
    pub fn new(max_runs: usize, max_effort: u64) -> Self {
        Budget {
            runs: 0,
            effort: 0,
            max_runs,
            max_effort,
            is_cut: false,
            progress: &|_, _| (),
            told: 0,
        }
    }

    pub fn telling(self, progress: Progress<'a>) -> Self {
        Budget { progress, ..self }
    }

    pub fn end(&mut self) {
        self.extend(0, 0);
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
        let of_effort = self
            .effort
            .saturating_mul(PARTS)
            .checked_div(self.max_effort);
        let of_runs = (self.runs as u64 * PARTS).checked_div(self.max_runs as u64);
        if let Some(parts) = of_effort
            .max(of_runs)
            .filter(|&it| it > self.told && it < PARTS)
        {
            self.told = parts;
            (self.progress)(parts as usize, PARTS as usize);
        }
    }

    /// For work between the runs.
    pub fn charge(&mut self, effort: u64) {
        self.effort = self.effort.saturating_add(effort);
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
