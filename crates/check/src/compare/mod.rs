//! The inputs, given or derived, on which two checks disagree.

mod footprint;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use healthpad_manifest::Identity;
use healthpad_manifest::prose::{counted, listed};
use serde::{Deserialize, Serialize};

use crate::budget::Budget;
use crate::probe::{Conclusion, Literals, Probe, Stance};
use crate::vocabulary::path_of;
use crate::what_if::{CUT, State, describe, explore, file_name};
use crate::{Check, Input, SystemInfo};
use footprint::{Footprint, Likeness};

/// Of the reasons why inputs were passed over, and of the entries that none reached.
const MOST_NAMED: usize = 10;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Comparison {
    /// Changes of status before changes of the message alone; within each, given inputs first.
    pub differences: Vec<Difference>,
    /// How many inputs were judged by both checks, given and derived.
    pub states: usize,
    /// Whether a limit ended the search early. The given inputs are always compared.
    pub is_cut: bool,
    /// Of the given inputs, how many got a verdict from either check.
    pub judged: usize,
    /// Of the given inputs, how many both checks fail on.
    pub failed: usize,
    /// How many files or resources could not be read, and so were not compared.
    pub left_out: usize,
    /// Sentences on the inputs that neither check is for, and the changed entries that no input is for.
    pub unmatched: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Difference {
    /// The file of the given input.
    pub input: String,
    /// Its position there and its name, if it is one of several.
    pub item: Option<(usize, Identity)>,
    /// None for the input as given.
    pub derived: Option<Derived>,
    pub before: Conclusion,
    pub after: Conclusion,
    pub is_message_only: bool,
    /// How many more derived inputs differ in the same way.
    pub similar: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Derived {
    /// A clause that can follow "when".
    pub change: String,
    /// The changed resource as YAML.
    pub resource: String,
    /// A file name for that resource, without an ending.
    pub name: String,
}

/// One of the two checks.
#[derive(Clone, Copy)]
pub struct Side<'a> {
    pub system: &'static SystemInfo,
    pub check: &'a dyn Check,
}

impl Difference {
    /// The file, with the resource if it is one of several.
    pub fn name(&self) -> String {
        match &self.item {
            Some((_, subject)) => format!("{} ({subject})", self.input),
            None => self.input.clone(),
        }
    }

    /// Resources that are judged together are one input as given, whichever of them is varied.
    fn covers(&self, input: &Input) -> bool {
        !input.others.is_empty() && self.input == input.file
    }
}

impl Comparison {
    /// Whether finding no difference means that there is none on these inputs.
    pub fn is_conclusive(&self) -> bool {
        self.judged > 0 && self.failed + self.left_out == 0 && !self.is_cut
    }

    /// All that was not looked at, a sentence each.
    pub fn gaps(&self) -> Vec<String> {
        let failed = (self.failed > 0).then(|| {
            let inputs = counted(self.failed, "given input");
            format!("Neither check gives a verdict on {inputs}.")
        });
        let left_out = (self.left_out > 0).then(|| {
            let resources = counted(self.left_out, "resource");
            format!("That leaves out {resources}, unreadable or too large.")
        });
        let gaps = [failed, self.is_cut.then(|| CUT.into()), left_out];
        let gaps = gaps.into_iter().flatten();
        gaps.chain(self.unmatched.iter().cloned()).collect()
    }
}

pub fn compare(before: Side, after: Side, inputs: &[Input], now: i64) -> Comparison {
    let mut pair = Pair {
        sides: [before, after],
        now,
        found: Differences::default(),
    };
    let mut comparison = Comparison::default();
    let (inputs, unmatched) = matched(pair.sides, inputs);
    // Every given input comes first, so that a cut loses only derived ones.
    let mut starts = Vec::new();
    for input in inputs {
        let (probe, has_verdict) = pair.judge(input, None);
        comparison.judged += usize::from(has_verdict);
        comparison.failed += usize::from(!has_verdict);
        starts.push((input, probe));
    }
    comparison.states = starts.len();
    pair.search(starts, &mut comparison);

    let mut differences = pair.found.list;
    differences.sort_by_key(|difference| difference.is_message_only);
    Comparison {
        differences,
        unmatched,
        ..comparison
    }
}

/// The inputs that either check is for, and [`Comparison::unmatched`].
fn matched<'a>(sides: [Side; 2], inputs: &'a [Input]) -> (Vec<&'a Input>, Vec<String>) {
    let (mut kept, mut reached, mut sentences) = (Vec::new(), HashSet::new(), Vec::new());
    for input in inputs {
        match sides.map(|side| side.check.entry_for(&input.resource)) {
            [Err(_), Err(cause)] => {
                let sentence = format!("Not compared: {}", cause.in_full());
                if sentences.len() < MOST_NAMED && !sentences.contains(&sentence) {
                    sentences.push(sentence);
                }
            }
            entries => {
                reached.extend(entries.into_iter().flatten().flatten());
                kept.push(input);
            }
        }
    }
    let [old, new] = sides.map(|side| BTreeMap::from_iter(side.check.entries()));
    // Beside one script, or another system's entries, there is no telling what has changed.
    if sides[0].system != sides[1].system || old.is_empty() || new.is_empty() {
        return (kept, sentences);
    }
    let added = new.keys().filter(|name| !old.contains_key(*name));
    let mut untried = (old.keys().chain(added))
        .filter(|name| old.get(*name) != new.get(*name) && !reached.contains(*name))
        .map(|name| format!("`{name}`"));
    let mut names: Vec<_> = untried.by_ref().take(MOST_NAMED).collect();
    let more = untried.count();
    names.extend((more > 0).then(|| format!("{more} more")));
    sentences.extend((!names.is_empty()).then(|| {
        format!(
            "Changed, but not compared for want of a resource: {}.",
            listed(names)
        )
    }));
    (kept, sentences)
}

struct Pair<'a> {
    sides: [Side<'a>; 2],
    now: i64,
    found: Differences,
}

impl Pair<'_> {
    /// Runs both checks on an input, or on a state derived from it. Also tells if either gives a verdict.
    fn judge(&mut self, input: &Input, state: Option<&State>) -> (Probe, bool) {
        let resource = state.map_or(&input.resource, |state| state.resource);
        let [old, new] = self
            .sides
            .map(|side| input.probe(side.check, resource, self.now));
        let conclusions = [&old.conclusion, &new.conclusion];
        if let Some(is_message_only) = differ(self.sides.map(|side| side.system), conclusions) {
            self.found.add(input, state, conclusions, is_message_only);
        }
        let has_verdict = conclusions.into_iter().any(Conclusion::is_verdict);
        (together(old, new), has_verdict)
    }

    /// Each search is whole, since slices of the budget would find nothing in a large dump. Those
    /// inputs come first that are unlike any before, and one that the checks cannot tell from an
    /// earlier one needs none.
    fn search(&mut self, starts: Vec<(&Input, Probe)>, comparison: &mut Comparison) {
        let (mut total, mut footprint) = (Budget::of_many(), Footprint::default());
        for key in ["apiVersion", "kind"] {
            footprint.add(&path_of(&[key]), false);
        }
        let mut is_searched = vec![false; starts.len()];
        for is_rough in [true, false] {
            let mut seen = HashSet::new();
            for ((input, given), is_searched) in starts.iter().zip(&mut is_searched) {
                let literals =
                    all_literals(self.sides.map(|side| side.check.literals(&input.resource)));
                let likeness = match is_rough {
                    true => Likeness::Rough(&literals.strings),
                    false => Likeness::Exact,
                };
                let is_new = seen.insert(likes(input, given, &footprint, likeness));
                // Those that are judged together differ in the others too.
                if *is_searched || !is_new && input.others.is_empty() {
                    continue;
                }
                if !total.allows_run() {
                    comparison.is_cut = true;
                    return;
                }
                let (budget, has_grown) = self.explore(input, given, &literals, &mut footprint);
                if has_grown {
                    seen = HashSet::from([likes(input, given, &footprint, likeness)]);
                }
                *is_searched = true;
                total.absorb(&budget);
                comparison.states += budget.runs - 1;
                comparison.is_cut |= budget.is_cut;
            }
        }
    }

    /// Gives what that took, and whether it added to the footprint.
    fn explore(
        &mut self,
        input: &Input,
        given: &Probe,
        literals: &Literals,
        footprint: &mut Footprint,
    ) -> (Budget, bool) {
        let (mut budget, mut has_grown) = (Budget::default(), false);
        for side in self.sides {
            for path in side.check.own_fields(&input.resource) {
                has_grown |= footprint.add(&path, false);
            }
        }
        let mut judge = |state: &State| {
            let probe = match state.changes {
                [] => given.clone(),
                _ => self.judge(input, Some(state)).0,
            };
            for read in &probe.reads {
                has_grown |= footprint.add(&read.path, read.is_walked);
            }
            probe
        };
        let schema = input.schema.as_ref();
        explore(&input.resource, schema, literals, &mut budget, &mut judge);
        (budget, has_grown)
    }
}

/// The same for all the inputs that are like this one.
fn likes(input: &Input, given: &Probe, footprint: &Footprint, likeness: Likeness) -> u64 {
    let mut hasher = DefaultHasher::new();
    let Conclusion { status, line, .. } = &given.conclusion;
    (input.resource["kind"].as_str(), status, line).hash(&mut hasher);
    footprint.digest(&input.resource, likeness, &mut hasher);
    hasher.finish()
}

/// A status and the line behind it.
type Way = (String, Stance, Option<u32>);

#[derive(Default)]
struct Differences {
    list: Vec<Difference>,
    by_way: HashMap<(Way, Way), usize>,
}

impl Differences {
    fn add(
        &mut self,
        input: &Input,
        state: Option<&State>,
        [before, after]: [&Conclusion; 2],
        is_message_only: bool,
    ) {
        let way = |conclusion: &Conclusion| {
            (
                conclusion.status.clone(),
                conclusion.stance,
                conclusion.line,
            )
        };
        let first = *self
            .by_way
            .entry((way(before), way(after)))
            .or_insert(self.list.len());
        let known = self.list.get_mut(first);
        if let Some(known) = known.filter(|known| state.is_some() || known.covers(input)) {
            known.similar += usize::from(state.is_some());
            return;
        }
        self.list.push(Difference {
            input: input.file.clone(),
            item: input.item.map(|item| (item, Identity::of(&input.resource))),
            derived: state.map(|state| Derived {
                change: describe(state.changes),
                resource: input.yaml_with(state.resource),
                name: file_name(state.changes),
            }),
            before: before.clone(),
            after: after.clone(),
            is_message_only,
            similar: 0,
        });
    }
}

/// None if the two say the same. Otherwise, whether it is only in the message that they differ.
fn differ([old, new]: [&SystemInfo; 2], [before, after]: [&Conclusion; 2]) -> Option<bool> {
    // Two systems share no words, and so no messages.
    if old != new {
        let (was, is) = (before.meaning(), after.meaning());
        let is_alike = before.stance == after.stance && before.is_verdict() == after.is_verdict();
        let agree = is_alike || old.agrees(was, is) || new.agrees(is, was);
        return (!agree).then_some(false);
    }
    let same_status = before.status == after.status && before.stance == after.stance;
    // An error's text holds its line number, which any edit above it moves.
    let same_message = before.message == after.message || before.stance == Stance::Crash;
    (!(same_status && same_message)).then_some(same_status)
}

/// As if one check had made both runs, so that the search follows what either reads and does.
fn together(before: Probe, mut after: Probe) -> Probe {
    let known: HashSet<_> = after.reads.iter().cloned().collect();
    after.reads.extend(
        before
            .reads
            .into_iter()
            .filter(|read| !known.contains(read)),
    );
    after.conclusion.status += &format!(
        " after {} at {:?}",
        before.conclusion.status, before.conclusion.line
    );
    after.is_partial |= before.is_partial;
    after.effort += before.effort;
    after
}

fn all_literals([mut before, mut after]: [Literals; 2]) -> Literals {
    let known = &mut after.comparisons;
    before.comparisons.retain(|pair| !known.contains(pair));
    known.extend(before.comparisons);
    after.strings.extend(before.strings);
    after
}
