//! Searches two checks together, one kind of resource at a time.

use std::collections::{BTreeMap, HashSet};

use healthpad_manifest::Identity;
use serde_json::Value;

use super::changed::{self, Seen};
use super::{Comparison, Derived, Difference, Side, entries};
use crate::budget::{Budget, FULL_RUN, Progress};
use crate::probe::{Conclusion, Stance};
use crate::search::survey::Survey;
use crate::search::{State, digest, wording};
use crate::{Input, Language};

const MOST_FLIPS: usize = 4_000;
/// So many look for further kinds of difference once there is one.
const LEAST_FLIPS: usize = 1_000;
/// For lists of up to two items and for longer ones, before a difference is found and after.
const WHILE_ALIKE: [usize; 2] = [16_000, 3_000];
const ONCE_DIFFERENT: [usize; 2] = [1_000, 500];
const MOST_RUNS: usize = 25_000;
const MOST_EFFORT: u64 = 3 * FULL_RUN;
/// No further kind is searched once a comparison has used this much.
const TOTAL_EFFORT: u64 = 2 * MOST_EFFORT;
const MOST_SHRINKS: usize = 3_000;
/// Of the differences on derived inputs, for each kind.
const MOST_DERIVED: usize = 50;
/// One change shows in many pairs of lines. So many are listed for a line, unless their statuses are new.
const MOST_FOR_A_LINE: usize = 3;

/// Two checks to compare.
pub struct Pair<'a> {
    pub sides: [Side<'a>; 2],
    pub now: i64,
    /// Whether two answers for a resource count as the same.
    pub agree: &'a dyn Fn(&Value, [&Conclusion; 2]) -> bool,
    pub progress: Progress<'a>,
}

impl Pair<'_> {
    pub fn compare(&self, inputs: &[Input]) -> Comparison {
        let mut comparison = Comparison::default();
        let groups = entries::groups(self.sides, inputs, &mut comparison);
        comparison.is_exhausted = !groups.is_empty() && comparison.untried == 0;
        let (mut effort, mut seen) = (0, BTreeMap::<_, (&Input, [Seen; 2])>::new());
        for group in &groups {
            let (_, seen) = seen
                .entry(&group.entries)
                .or_insert((group.inputs[0], Default::default()));
            let allowance = MOST_EFFORT.min(TOTAL_EFFORT.saturating_sub(effort));
            let allowance = group.may_differ.then_some(allowance);
            effort += self.search(&group.inputs, allowance, seen, &mut comparison);
        }
        for (input, seen) in seen.values() {
            let goals = self.sides.map(|side| side.check.goals(&input.resource));
            let [unreached, sampled] = changed::doubts(goals, seen);
            comparison.unreached.extend(unreached);
            comparison.sampled.extend(sampled);
        }
        for places in [&mut comparison.unreached, &mut comparison.sampled] {
            places.sort_unstable();
            places.dedup();
            comparison.is_exhausted &= places.is_empty();
        }
        comparison.is_exhausted &= !comparison.is_cut && !comparison.is_rough;
        let rank = |it: &Difference| (it.is_message_only, it.derived.is_some());
        comparison.differences.sort_by_key(rank);
        comparison
    }

    /// The same for the states in which the checks differ in the same way. None where they agree.
    fn way(&self, state: &State) -> Option<u64> {
        let ends = ends(state);
        let ways = ends.map(|end| (&end.status, end.stance, end.line));
        (!(self.agree)(&state.resource, ends)).then(|| digest(&ways))
    }

    /// Without an allowance, only the inputs themselves are run. Gives the effort of the rest.
    fn search(
        &self,
        inputs: &[&Input],
        allowance: Option<u64>,
        seen: &mut [Seen; 2],
        comparison: &mut Comparison,
    ) -> u64 {
        let checks = self.sides.map(|side| side.check);
        let (bare, way) = (inputs[0].bare(&checks), |state: &State| self.way(state));
        let budget = Budget::new(0, 0).telling(self.progress);
        let mut survey = Survey::new(&checks, (inputs, &bare), self.now, budget, &way);
        let has_verdict = |state: &State| ends(state).into_iter().any(Conclusion::is_verdict);
        let mut listed = HashSet::new();
        for input in inputs.iter().filter(|input| !input.is_blank()) {
            let state = survey.start_from(input);
            comparison.judged += usize::from(has_verdict(&state));
            comparison.failed += usize::from(!has_verdict(&state));
            // Resources that are judged together are one input as given, whichever of them is varied.
            let is_listed = |it: &Difference| it.input == input.file && it.derived.is_none();
            listed.extend(way(&state));
            if way(&state).is_some()
                && (input.others.is_empty() || !comparison.differences.iter().any(is_listed))
            {
                comparison
                    .differences
                    .push(self.difference(&state, None, 0));
            }
        }
        let given = survey.search.budget.effort;
        survey
            .search
            .budget
            .extend(MOST_RUNS, allowance.unwrap_or(1));
        survey.start_from(&bare);
        if allowance.is_some() {
            let differs = |survey: &Survey| survey.kept.iter().any(|it| way(&it.state).is_some());
            let least = survey.search.budget.runs + LEAST_FLIPS;
            survey.flip(MOST_FLIPS, &|it| {
                it.search.budget.runs >= least && differs(it)
            });
            survey.exhaust(WHILE_ALIKE, &differs);
            if differs(&survey) {
                survey.exhaust(ONCE_DIFFERENT, &|_| false);
            }
            // To Lua, a null is the same as no field.
            let is_cel = |side: Side| {
                (side.system.check.as_ref()).is_some_and(|file| file.language == Language::Cel)
            };
            let failing = survey.twist(&self.sides.map(is_cel));
            comparison.failing_nulls.extend(failing);
            let extent = survey.extent();
            comparison.is_cut |= !extent.is_exhausted;
            let items = [comparison.bounds.items, extent.bounds.items];
            comparison.bounds.items = items.into_iter().flatten().min();
            let mut probes = survey.kept.iter().flat_map(|it| &it.state.probes);
            comparison.is_rough |= probes.any(|probe| probe.notes.is_rough);
        }
        comparison.states += survey.search.budget.runs;
        if inputs[0].is_blank() {
            let is_judged = survey.kept.iter().any(|it| has_verdict(&it.state));
            comparison.judged += usize::from(is_judged || allowance.is_none());
        }
        (0..2).for_each(|side| seen[side].add(&survey, side));
        comparison
            .differences
            .extend(self.derived(&mut survey, listed));
        survey.search.budget.effort - given
    }

    /// One for each way of differing that is not `listed`, as close to its input as it can be.
    fn derived(&self, survey: &mut Survey, mut listed: HashSet<u64>) -> Vec<Difference> {
        let mut kept = survey.kept.clone();
        kept.sort_by_key(|it| {
            (
                is_message_only(&it.state),
                it.oddness,
                it.state.input.is_blank(),
            )
        });
        survey.search.budget.extend(MOST_SHRINKS, FULL_RUN);
        let mut differences = Vec::<Difference>::new();
        for kept in &kept {
            let Some(way) = self.way(&kept.state).filter(|&way| listed.insert(way)) else {
                continue;
            };
            let count = survey.found.get(&way).copied().unwrap_or(1);
            let [before, after] = ends(&kept.state);
            let sharing = |is_same: &dyn Fn(&Difference) -> bool| {
                differences.iter().filter(|it| is_same(it)).count()
            };
            let is_known = sharing(&|it| it.before.line == before.line)
                .max(sharing(&|it| it.after.line == after.line))
                >= MOST_FOR_A_LINE;
            let is_full = differences.len() == MOST_DERIVED;
            let is_alike = |it: &&mut Difference| {
                [&it.before, &it.after].map(|end| (&end.status, end.stance))
                    == [before, after].map(|end| (&end.status, end.stance))
            };
            if let Some(alike) = differences
                .iter_mut()
                .find(is_alike)
                .filter(|_| is_known || is_full)
            {
                alike.similar += count;
            } else if !is_full {
                let base = &kept.state.input.resource;
                let state = survey.shrunk(kept, base, &|state| self.way(state) == Some(way));
                let derived = Derived {
                    change: wording::change(base, &state.resource),
                    resource: state.input.yaml_with(&state.resource),
                    name: wording::name(base, &state.resource),
                };
                differences.push(self.difference(&state, Some(derived), count - 1));
            }
        }
        differences
    }

    fn difference(&self, state: &State, derived: Option<Derived>, similar: usize) -> Difference {
        let (input, [before, after]) = (state.input, ends(state));
        Difference {
            input: input.file.clone(),
            item: input.item.map(|item| (item, Identity::of(&input.resource))),
            derived,
            is_message_only: is_message_only(state),
            before: before.clone(),
            after: after.clone(),
            similar,
        }
    }
}

fn ends<'s>(state: &'s State) -> [&'s Conclusion; 2] {
    [0, 1].map(|side| &state.probes[side].conclusion)
}

fn is_message_only(state: &State) -> bool {
    let [before, after] = ends(state);
    before.status == after.status && before.stance == after.stance && before.stance != Stance::Crash
}
