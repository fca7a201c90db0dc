//! Finds the states of a resource in which a check goes wrong.
//!
//! `variants` leads the search from the resource through `change`s that `absence`, `generation`, `order` and
//! `values` derive from the fields that were read. `inspect` and `misjudged` say what is wrong in a
//! state, and `merge` keeps one finding for each cause.

mod absence;
mod change;
mod generation;
mod inspect;
mod merge;
mod misjudged;
mod order;
mod values;
mod variants;

use std::cell::Cell;

use healthpad_manifest::Identity;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::budget::{Budget, FULL_RUN};
use crate::probe::{Conclusion, Stance};
use crate::search::survey::Survey;
use crate::{Check, Input};
pub use change::Likelihood;
use variants::Variant;

pub const CUT: &str = "The search was cut at its limit, so more may be left to find.";

const MOST_STATES: usize = 5_000;
/// So many runs first learn which values the check tells apart, in whatever branch.
const MOST_LESSONS: usize = 200;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct WhatIf {
    /// The most likely first.
    pub findings: Vec<Finding>,
    /// How many states were judged, the given one among them.
    pub states: usize,
    /// Whether a limit ended the search early.
    pub is_cut: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Finding {
    pub kind: Kind,
    pub likelihood: Likelihood,
    /// One sentence: what goes wrong, and when.
    pub summary: String,
    /// The smallest change that shows it, as a clause that can follow "when".
    pub change: String,
    /// False if it shows without any change.
    pub is_derived: bool,
    /// Other changes with the same cause.
    pub also: Vec<String>,
    /// What the check says after that change.
    pub conclusion: Conclusion,
    pub advice: String,
    /// The changed resource as YAML.
    pub resource: String,
    /// A file name for that resource, without an ending.
    pub name: String,
}

/// From the most to the least serious.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Kind {
    Crash,
    /// The result is not a status.
    Invalid,
    /// The status depends on the order of a list or a map.
    Order,
    /// The answer rests on a status that was written for an earlier spec.
    Stale,
    /// The answer says ready of a resource that is not.
    Misjudged,
}

impl Kind {
    pub fn as_str(self) -> &'static str {
        match self {
            Kind::Crash => "crash",
            Kind::Invalid => "invalid",
            Kind::Order => "order",
            Kind::Stale => "stale",
            Kind::Misjudged => "misjudged",
        }
    }
}

impl Finding {
    /// Whether the verdict on the given resource already says as much.
    pub fn repeats_verdict(&self) -> bool {
        !self.is_derived && self.conclusion.stance.is_fault()
    }
}

impl WhatIf {
    /// Varies each of the resources behind one verdict, one at a time.
    pub fn of(check: &dyn Check, inputs: &[Input], now: i64) -> WhatIf {
        let mut all = WhatIf::default();
        inputs
            .iter()
            .for_each(|input| all.search(check, input, now));
        all.findings.sort_by_key(|finding| finding.likelihood);
        all
    }

    fn search(&mut self, check: &dyn Check, input: &Input, now: i64) {
        let (checks, bare) = ([check], input.bare(&[check]));
        let budget = Budget::new(MOST_LESSONS, FULL_RUN / 20);
        let mut survey = Survey::new(&checks, (&[input], &bare), now, budget, &|_| None);
        survey.start_from(input);
        survey.flip(MOST_LESSONS, &|_| false);
        let mut search = survey.search;
        search.budget = Budget::new(MOST_STATES, FULL_RUN);

        let effort = Cell::new(0);
        let run = |resource: &Value| {
            let probe = input.probe(check, resource, now);
            effort.set(probe.effort);
            probe
        };
        let mut causes = merge::Causes::default();
        let mut ever_waits = false;
        variants::visit(&mut search, input, &mut |state, probe| {
            ever_waits |= probe.conclusion.stance == Stance::Waiting;
            let flaw = inspect::flaw(state, probe).or_else(|| misjudged::flaw(state, probe, &run));
            if let Some(flaw) = flaw {
                causes.add(flaw, state, &probe.conclusion);
            }
            effort.take()
        });
        let mut findings = causes.into_findings(input);
        // A check that never waits is meant to report failures only.
        findings.retain(|finding| ever_waits || finding.kind != Kind::Misjudged);
        for finding in findings.iter_mut().filter(|_| !input.others.is_empty()) {
            finding.summary = format!("`{}`: {}", Identity::of(&input.resource), finding.summary);
        }
        self.findings.extend(findings);
        self.states += search.budget.runs;
        self.is_cut |= search.budget.is_cut;
    }
}
