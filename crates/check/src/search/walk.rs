//! Goes from state to state, one edit at a time, in the order that its caller gives.

use std::collections::{BTreeMap, HashSet};
use std::rc::Rc;

use super::edit::Edit;
use super::{Search, State, digest};
use crate::budget::weight;

/// Edits of a lower rank `R` are taken first, and those of one rank in the order of their offer.
pub struct Walk<'a, R> {
    queue: BTreeMap<(R, usize), (Rc<State<'a>>, Edit)>,
    offered: usize,
    /// None if a state may run twice.
    seen: Option<HashSet<u64>>,
}

impl<'a, R: Ord> Walk<'a, R> {
    pub fn new() -> Self {
        Walk {
            queue: BTreeMap::new(),
            offered: 0,
            seen: Some(HashSet::new()),
        }
    }

    /// For a caller to whom it matters how a state was reached.
    pub fn with_repeats() -> Self {
        let seen = None;
        Walk {
            seen,
            ..Walk::new()
        }
    }

    pub fn offer(&mut self, from: &Rc<State<'a>>, edit: Edit, rank: R) {
        self.offered += 1;
        self.queue
            .insert((rank, self.offered), (from.clone(), edit));
    }

    pub fn retain(&mut self, is_wanted: impl Fn(&R) -> bool) {
        self.queue.retain(|(rank, _), _| is_wanted(rank));
    }

    /// Runs the next state that has not run yet. None once there is none, or the budget is spent.
    pub fn next(&mut self, search: &mut Search<'a>) -> Option<(R, Rc<State<'a>>)> {
        loop {
            let ((rank, _), (from, edit)) = self.queue.pop_first()?;
            let resource = edit.applied(&from.resource);
            if self
                .seen
                .as_mut()
                .is_none_or(|seen| seen.insert(digest(&resource)))
            {
                return Some((rank, Rc::new(search.run(from.input, resource)?)));
            }
            search.budget.charge(weight(&resource));
            search.budget.allows_run().then_some(())?;
        }
    }
}
