//! Small resources that show what one check does: all of it, or what its suite misses.

use std::cmp::Reverse;
use std::collections::HashSet;

use serde_json::Value;

use super::survey::{Extent, Kept, Survey};
use super::{State, digest};
use crate::budget::{Budget, FULL_RUN, Progress, weight};
use crate::notes::Goal;
use crate::probe::{Conclusion, Probe, Stance};
use crate::{Check, Input};

const MOST_FLIPS: usize = 4_000;
/// For a suite, so many look for further statuses and better examples even if no branch is missing.
const LEAST_FLIPS: usize = 300;
/// For lists of up to two items and for longer ones, while a branch is missing and once none is.
const WHILE_MISSING: [usize; 2] = [4_000, 2_000];
const ONCE_REACHED: [usize; 2] = [300, 300];
const MOST_RUNS: usize = 10_000;
/// As much again as this, and as one full run, may go into making the examples small.
const MOST_SHRINKS: usize = 5_000;

#[derive(Clone, Debug)]
pub struct Exploration {
    /// The smallest first.
    pub examples: Vec<Example>,
    /// They are dead within the bounds, if the search was exhausted.
    pub unreached: Vec<Goal>,
    pub extent: Extent,
}

#[derive(Clone, Debug)]
pub struct Example {
    pub resource: Value,
    pub conclusion: Conclusion,
    pub reached: Vec<Goal>,
}

/// An example for each way in which a check can end, crashes included, and for each of its branches.
///
/// There is at least one input, and all are for the same check.
pub fn explore(check: &dyn Check, inputs: &[Input], now: i64) -> Exploration {
    Wanted::of(check, inputs, None).find(now, &|_, _| ())
}

/// The fewest examples that reach what the runs so far have not, and on which the check does not fail.
pub fn cover(
    check: &dyn Check,
    inputs: &[Input],
    (so_far, now): (&[Probe], i64),
    progress: Progress,
) -> Exploration {
    Wanted::of(check, inputs, Some(so_far)).find(now, progress)
}

struct Wanted<'a> {
    check: &'a dyn Check,
    inputs: &'a [Input],
    goals: Vec<Goal>,
    /// What a suite has reached. None if the examples are not for one.
    known: Option<HashSet<u64>>,
}

impl<'a> Wanted<'a> {
    fn of(check: &'a dyn Check, inputs: &'a [Input], suite: Option<&[Probe]>) -> Self {
        let mut goals = check.goals(&inputs[0].resource);
        goals.retain(|goal| !goal.is_part);
        let mut wanted = Wanted {
            check,
            inputs,
            goals,
            known: suite.map(|_| HashSet::new()),
        };
        let known = suite.map(|runs| runs.iter().flat_map(|run| wanted.met(run)).collect());
        wanted.known = known;
        wanted
    }

    fn reached(&self, probe: &Probe) -> impl Iterator<Item = &Goal> {
        let ways: HashSet<_> = probe.notes.ways.iter().copied().collect();
        let is_reached = move |goal: &&Goal| ways.contains(&(goal.site, goal.way));
        self.goals.iter().filter(is_reached)
    }

    /// What a run reached that is still wanted: goals, and its end.
    fn met(&self, probe: &Probe) -> HashSet<u64> {
        let (end, mut met) = (&probe.conclusion, HashSet::new());
        let is_for_suite = self.known.is_some();
        // A suite cannot expect an error, and should not expect what is no status.
        if !is_for_suite || probe.has_result {
            met.extend(self.reached(probe).map(key));
        }
        if !is_for_suite {
            met.insert(digest(&(&end.status, end.stance, end.line)));
        } else if probe.has_result && !end.stance.is_fault() {
            met.insert(digest(&end.status));
        }
        met.retain(|it| self.known.as_ref().is_none_or(|known| !known.contains(it)));
        met
    }

    fn find(&self, now: i64, progress: Progress) -> Exploration {
        let (checks, bare) = ([self.check], self.inputs[0].bare(&[self.check]));
        let inputs: Vec<_> = self.inputs.iter().collect();
        let budget = Budget::new(MOST_RUNS, FULL_RUN).telling(progress);
        let mut survey = Survey::new(&checks, (&inputs, &bare), now, budget, &|_| None);
        for input in inputs.iter().copied().chain([&bare]) {
            if survey.kept.is_empty() || survey.search.budget.allows_run() {
                survey.start_from(input);
            }
        }
        let counts = |state: &State| self.known.is_none() || state.probes[0].has_result;
        let unreached = |survey: &Survey| {
            let ways = survey.ways(0, counts);
            let is_known = |goal| {
                self.known
                    .as_ref()
                    .is_some_and(|it| it.contains(&key(goal)))
            };
            let goals = self.goals.iter();
            Vec::from_iter(
                goals
                    .filter(|it| !ways.contains(&(it.site, it.way)) && !is_known(it))
                    .copied(),
            )
        };
        let least = if self.known.is_some() {
            LEAST_FLIPS
        } else {
            3 * LEAST_FLIPS
        };
        let is_enough = |it: &Survey| it.search.budget.runs >= least && unreached(it).is_empty();
        survey.flip(MOST_FLIPS, &is_enough);
        survey.exhaust(WHILE_MISSING, &|survey| unreached(survey).is_empty());
        if self.known.is_none() && unreached(&survey).is_empty() {
            survey.exhaust(ONCE_REACHED, &|_| false);
        }
        let (extent, unreached) = (survey.extent(), unreached(&survey));
        survey.search.budget.extend(MOST_SHRINKS, FULL_RUN);
        Exploration {
            examples: self.examples(&mut survey),
            unreached,
            extent,
        }
    }

    fn examples(&self, survey: &mut Survey) -> Vec<Example> {
        let chosen = self.fewest(&survey.kept);
        let mut met: Vec<_> = chosen
            .iter()
            .map(|it| self.met(&it.state.probes[0]))
            .collect();
        let mut examples = Vec::new();
        for (at, kept) in chosen.iter().enumerate() {
            let mut own = std::mem::take(&mut met[at]);
            own.retain(|it| met.iter().all(|other| !other.contains(it)));
            if own.is_empty() {
                continue;
            }
            let was = &kept.state.probes[0].conclusion;
            let holds = |state: &State| {
                let is = &state.probes[0].conclusion;
                // A message that is handed on belongs to the example.
                (is.message.is_empty() <= was.message.is_empty() || is.stance == Stance::Crash)
                    && own.is_subset(&self.met(&state.probes[0]))
            };
            let state = survey.shrunk(kept, &survey.bare.resource, &holds);
            let probe = &state.probes[0];
            met[at] = self.met(probe);
            examples.push(Example {
                resource: state.resource.clone(),
                conclusion: probe.conclusion.clone(),
                reached: self.reached(probe).copied().collect(),
            });
        }
        examples.sort_by_cached_key(|example| weight(&example.resource));
        examples
    }

    /// Those that together meet all that any does. An odd one only for what no other meets.
    fn fewest<'s>(&self, kept: &[Kept<'s>]) -> Vec<Kept<'s>> {
        let with_met = |it| (it, self.met(&Kept::clone(it).state.probes[0]));
        let (mut left, mut chosen): (Vec<_>, _) = (kept.iter().map(with_met).collect(), Vec::new());
        loop {
            left.retain(|(_, met)| !met.is_empty());
            let best = left
                .iter()
                .min_by_key(|(it, met)| (it.oddness, Reverse(met.len())));
            let Some((best, taken)) = best.cloned() else {
                chosen.reverse();
                return chosen;
            };
            for (_, met) in &mut left {
                met.retain(|it| !taken.contains(it));
            }
            chosen.push(best.clone());
        }
    }
}

fn key(goal: &Goal) -> u64 {
    digest(&(goal.site, goal.way))
}

impl Exploration {
    /// The lines with a statement that never ran, or a condition that never went one of its ways.
    pub fn unreached_lines(&self) -> Vec<u32> {
        let mut lines: Vec<_> = self.unreached.iter().map(|goal| goal.line).collect();
        lines.sort_unstable();
        lines.dedup();
        lines
    }
}
