//! Changes one field at a time, and goes on from each state that showed something new.

use std::collections::HashMap;

use healthpad_manifest::{Path, Step};
use serde_json::Value;

use super::edit::{Action, Edit};
use super::fields::{Fields, pattern};
use super::steps::MOST_ITEMS;
use super::survey::{Kept, Survey};
use super::walk::Walk;
use super::{State, digest};
use crate::notes::{Shape, Test};
use crate::vocabulary::{condition_type, is_conditions, items};

/// The longest list that is made for a check that asks for a length.
pub const LONGEST_LIST: usize = 50;
const RUNS_PER_LOOK: usize = 50;
const EFFORT_PER_EDIT: u64 = 2_000;

/// How often each edit has been offered, by its field and the places that use that field.
type Offers = HashMap<u64, usize>;

impl<'a> Survey<'a> {
    /// Until no state shows anything new, it `is_enough`, or so many runs are made.
    pub fn flip(&mut self, runs: usize, is_enough: &dyn Fn(&Survey) -> bool) {
        let (mut walk, last_run) = (Walk::new(), self.search.budget.runs + runs);
        loop {
            let (lessons, mut offers) = (self.search.fields.lessons, Offers::new());
            for kept in self.kept.clone() {
                self.offer(&kept, &mut walk, &mut offers);
            }
            let mut is_done = is_enough(self);
            while !is_done
                && self.search.budget.runs < last_run
                && let Some((_, state)) = walk.next(&mut self.search)
            {
                if let Some(kept) = self.mended(state).and_then(|state| self.admit(state)) {
                    self.offer(&kept, &mut walk, &mut offers);
                }
                is_done = self.search.budget.runs.is_multiple_of(RUNS_PER_LOOK) && is_enough(self);
            }
            if self.sift() {
                walk = Walk::new();
            }
            // What was learnt late is tried on the early states too.
            let has_learnt = self.search.fields.lessons > lessons;
            if !has_learnt || self.search.budget.runs >= last_run || is_enough(self) {
                return;
            }
        }
    }

    /// The edits that were offered least often go first.
    fn offer(&mut self, kept: &Kept<'a>, walk: &mut Walk<'a, usize>, offers: &mut Offers) {
        let state = &kept.state;
        let delay = 2 * usize::from(!kept.is_first) + kept.oddness as usize;
        let mut places = HashMap::<&Path, u64>::new();
        for used in state.uses() {
            let sum = places.entry(&used.path).or_default();
            *sum = sum.wrapping_add(digest(&used.site));
        }
        let paths = self.search.varied(state);
        let fields = &self.search.fields;
        if let Some(filled) = fields.filled(state, &paths) {
            walk.offer(state, Edit::to(&Path::default(), Some(filled)), 0);
        }
        for path in paths.iter().rev() {
            if !self.search.budget.allows_run() {
                return;
            }
            let mut edits = fields.steps(state, path);
            edits.extend(fields.leaps(state, path));
            edits.retain(|edit| fields.allows(state.input, edit));
            let place = digest(&(pattern(path), places.get(path)));
            for edit in edits {
                let count = offers.entry(digest(&(place, &edit.action))).or_default();
                self.search.budget.charge(EFFORT_PER_EDIT);
                walk.offer(state, edit, *count + delay);
                *count += 1;
            }
        }
    }
}

impl Fields<'_> {
    /// The edits that single steps would not lead to, since nothing new shows on the way.
    fn leaps(&self, state: &State, path: &Path) -> Vec<Edit> {
        let resource = &state.resource;
        if self.shape(path) != Shape::List {
            let values = self.candidates(path, resource).into_iter();
            let is_there = path.find(resource).is_some();
            let is_field = matches!(path.0.last(), Some(Step::Key(_)));
            let values = values.filter(|_| is_there || is_field);
            return values.map(|value| Edit::to(path, Some(value))).collect();
        }
        let list = path.find(resource).map_or(&[][..], items);
        let (next, mut actions) = (path.join(Step::Index(list.len())), Vec::new());
        let blank = self.blank(&next, resource);
        let last = list.last().filter(|last| condition_type(last).is_none());
        for test in self.tests(path) {
            if let &Test::Length(length @ 2..LONGEST_LIST) = test {
                let all = list.iter().chain(std::iter::repeat(last.unwrap_or(&blank)));
                let of_length = |length| Action::Set(all.clone().take(length).cloned().collect());
                actions.extend([length - 1, length, length + 1].map(of_length));
            }
        }
        if list.len() < MOST_ITEMS {
            actions.extend(last.cloned().map(Action::Append));
        }
        if list.len() < MOST_ITEMS && is_conditions(path) && blank.is_object() {
            let values = |key: &str| self.candidates(&next.join(Step::Key(key.into())), resource);
            let is_new = |name: &Value| list.iter().all(|item| item["type"] != *name);
            for name in values("type").into_iter().filter(is_new) {
                for status in values("status") {
                    let mut condition = blank.clone();
                    (condition["type"], condition["status"]) = (name.clone(), status);
                    actions.push(Action::Append(condition));
                }
            }
        }
        actions.extend((list.len() > 1).then(|| Action::Pick((0..list.len()).rev().collect())));
        let edit = |action| Edit {
            path: path.clone(),
            action,
        };
        actions.into_iter().map(edit).collect()
    }

    /// After a crash: the resource with all that the checks took for granted.
    fn filled(&self, state: &State, paths: &[Path]) -> Option<Value> {
        state.has_fault().then_some(())?;
        let mut resource = state.resource.clone();
        for path in paths {
            let mut uses = state.uses();
            if path.find(&resource).is_none()
                && !uses.any(|used| used.test == Test::Presence && *used.path == *path)
            {
                Edit::to(path, Some(self.blank(path, &resource))).apply(&mut resource);
            }
        }
        Some(resource)
    }
}
