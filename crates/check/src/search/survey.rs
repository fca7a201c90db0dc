//! All that the checks do with one kind of resource, as far as a budget goes.
//!
//! [`Survey::flip`] learns the fields and reaches far quickly. [`Survey::exhaust`] then tries every
//! combination of what was learnt. Both keep only the states that showed something new.

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::rc::Rc;

use healthpad_manifest::prose::counted;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::fit::Oddness;
use super::{Search, State, digest};
use crate::budget::Budget;
use crate::notes::{Site, Way};
use crate::{Check, Input};

/// To take a way more often than this is nothing new.
const MOST_REPEATS: usize = 3;
/// The uses and ways of all the states that are kept, which bounds the memory.
const MOST_KEPT_NOTES: usize = 300_000;
/// So many times is a state put right, and run again.
const MOST_MENDS: usize = 8;

/// How far a search went.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Extent {
    pub states: usize,
    /// Whether every state within the bounds was tried.
    pub is_exhausted: bool,
    pub bounds: Bounds,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bounds {
    /// The most items in a list, or in a map that is looped over. None if the checks read neither.
    pub items: Option<usize>,
}

impl fmt::Display for Bounds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(items) = self.items {
            write!(f, "lists of up to {}, ", counted(items, "item"))?;
        }
        f.write_str("each field absent or of the type that its use implies, and values that pass and fail each test")
    }
}

impl Bounds {
    /// What to say after the number of states, if the search was exhausted.
    pub fn sentence(&self) -> String {
        format!("All were tried within these bounds: {self}.")
    }
}

/// What a caller looks for beside new ways. Of the states with one answer, the first is kept.
pub(crate) type Sought<'a> = &'a dyn Fn(&State) -> Option<u64>;

pub(crate) struct Survey<'a> {
    pub search: Search<'a>,
    /// A resource of the kind with nothing in it.
    pub bare: &'a Input,
    pub kept: Vec<Kept<'a>>,
    /// How many states had each answer to what is sought.
    pub found: HashMap<u64, usize>,
    pub(super) sought: Sought<'a>,
    /// Each mark, with the least odd state that has left it.
    marks: HashMap<u64, Oddness>,
    kept_notes: usize,
    /// The longest lists with which all was tried.
    pub(super) finished: usize,
    pub(super) has_lists: bool,
    /// Whether some field was never given its [twists](Self::twist).
    pub(super) is_cut: bool,
}

#[derive(Clone)]
pub(crate) struct Kept<'a> {
    pub state: Rc<State<'a>>,
    pub oddness: Oddness,
    /// False if it only took known ways more often.
    pub is_first: bool,
}

impl<'a> Survey<'a> {
    pub fn new(
        checks: &'a [&'a dyn Check],
        (inputs, bare): (&[&'a Input], &'a Input),
        now: i64,
        budget: Budget<'a>,
        sought: Sought<'a>,
    ) -> Self {
        let mut search = Search::new(checks, inputs, now, budget);
        for check in checks {
            search.fields.learn_own(check.own_fields(&bare.resource));
        }
        Survey {
            search,
            bare,
            kept: Vec::new(),
            found: HashMap::new(),
            sought,
            marks: HashMap::new(),
            kept_notes: 0,
            finished: 0,
            has_lists: false,
            is_cut: false,
        }
    }

    /// Runs an input as it is, whatever is left of the budget, and starts from it if it is new.
    pub fn start_from(&mut self, input: &'a Input) -> Rc<State<'a>> {
        let state = Rc::new(self.search.run_anyway(input, input.resource.clone()));
        if let Some(sound) = self.mended(state.clone()) {
            self.admit(sound);
        }
        state
    }

    /// The state or, if no cluster could have it, the nearest that one could.
    pub(super) fn mended(&mut self, mut state: Rc<State<'a>>) -> Option<Rc<State<'a>>> {
        for _ in 0..MOST_MENDS {
            let Some(resource) = self.search.fields.mended(&state) else {
                return Some(state);
            };
            let mut next = self.search.run(state.input, resource)?;
            next.has_taught |= state.has_taught;
            state = Rc::new(next);
        }
        None
    }

    /// Keeps a sound state if it shows anything new.
    pub(super) fn admit(&mut self, state: Rc<State<'a>>) -> Option<Kept<'a>> {
        let oddness = self.search.fields.oddness(&state);
        let answer = (self.sought)(&state);
        if let Some(answer) = answer {
            *self.found.entry(answer).or_default() += 1;
        }
        let (mut is_first, mut is_new) = (state.has_taught, state.has_taught);
        let marks = marks(&state).into_iter();
        // One that is derived from a given resource is worth having even after a made-up one.
        let answer = answer.map(|answer| (digest(&(answer, state.input.is_blank())), false));
        for (mark, is_repeat) in marks.chain(answer) {
            if self.marks.get(&mark).is_none_or(|&least| oddness < least) {
                self.marks.insert(mark, oddness);
                is_new = true;
                is_first |= !is_repeat;
            }
        }
        is_new.then_some(())?;
        let notes = state.probes.iter().map(|it| &it.notes);
        self.kept_notes += notes.map(|it| it.uses.len() + it.ways.len()).sum::<usize>();
        if self.kept_notes > MOST_KEPT_NOTES {
            self.search.budget.end();
        }
        let kept = Kept {
            state,
            oddness,
            is_first,
        };
        (self.kept_notes <= 2 * MOST_KEPT_NOTES).then(|| self.kept.push(kept.clone()))?;
        Some(kept)
    }

    /// Forgets the states that have turned out to be of the wrong shape. Whether there were any.
    pub(super) fn sift(&mut self) -> bool {
        let is_sound = |kept: &Kept| self.search.fields.mended(&kept.state).is_none();
        if self.kept.iter().all(is_sound) {
            return false;
        }
        let (kept, found) = (std::mem::take(&mut self.kept), self.found.clone());
        (self.marks, self.kept_notes) = Default::default();
        for Kept { state, .. } in kept {
            if let Some(state) = self.mended(state) {
                self.admit(state);
            }
        }
        self.found = found;
        true
    }

    /// The ways that one of the checks took in the states that `count`.
    pub fn ways(&self, side: usize, counts: impl Fn(&State) -> bool) -> HashSet<(Site, Way)> {
        let states = self.kept.iter().filter(|kept| counts(&kept.state));
        let ways = states.flat_map(|kept| &kept.state.probes[side].notes.ways);
        ways.copied().collect()
    }

    /// The smallest resource between a state's and `base` that is no odder, and `holds`.
    pub fn shrunk(
        &mut self,
        Kept { state, oddness, .. }: &Kept<'a>,
        base: &Value,
        holds: &dyn Fn(&State) -> bool,
    ) -> Rc<State<'a>> {
        let (search, mut least) = (&mut self.search, state.clone());
        super::shrink::towards(
            base,
            &state.resource,
            state.input.schema.as_ref(),
            &mut |resource| {
                let smaller = search.run(state.input, resource.clone())?;
                let fields = &search.fields;
                let is_kept = holds(&smaller)
                    && fields.mended(&smaller).is_none()
                    && fields.oddness(&smaller) <= *oddness;
                if is_kept {
                    least = Rc::new(smaller);
                }
                Some(is_kept)
            },
        );
        least
    }

    /// With lists of one item, the order of items and their number would go untried.
    pub fn extent(&self) -> Extent {
        let least = if self.has_lists { 2 } else { 1 };
        Extent {
            states: self.search.budget.runs,
            is_exhausted: self.finished >= least && !self.is_cut && !self.search.is_blind(),
            bounds: Bounds {
                items: self.has_lists.then_some(self.finished),
            },
        }
    }
}

/// How each check ended and each way that it took, and whether that is only a way taken again.
fn marks(state: &State) -> Vec<(u64, bool)> {
    // Once two like checks have parted, all that follows is worth seeing again.
    let turns = |side: usize| state.probes[side].notes.ways.iter().map(|(_, way)| way);
    let have_parted = !turns(0).eq(turns(state.probes.len() - 1));
    let mut marks = Vec::new();
    for (side, probe) in state.probes.iter().enumerate() {
        let (end, mut ways) = (&probe.conclusion, probe.notes.ways.clone());
        marks.push((digest(&(side, &end.status, end.stance, end.line)), false));
        ways.sort_unstable();
        for same in ways.chunk_by(PartialEq::eq) {
            let mark = |count| (digest(&(side, same[0], count, have_parted)), count > 1);
            marks.extend((1..=same.len().min(MOST_REPEATS)).map(mark));
        }
    }
    marks
}
