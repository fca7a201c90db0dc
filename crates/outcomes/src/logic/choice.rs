//! One of several things, depending on the resource.

use std::rc::Rc;

use super::{Condition, End, Found, Solver, Term};

/// The first case that holds decides. The last always does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Choice<T>(Rc<[(Condition, T)]>);

impl<T: Clone + Eq> Choice<T> {
    pub fn only(one: T) -> Self {
        Choice(Rc::new([(Condition::always(true), one)]))
    }

    /// From at least one case. The last stands for whatever the others leave.
    pub fn of(cases: impl IntoIterator<Item = (Condition, T)>) -> Self {
        let (mut kept, mut last) = (Vec::new(), None);
        for (when, then) in cases {
            last = Some(then.clone());
            if when.is(true) {
                break;
            }
            kept.extend((!when.is(false)).then_some((when, then)));
        }
        let last = last.expect("a choice has a case");
        while kept.pop_if(|(_, then)| *then == last).is_some() {}
        kept.push((Condition::always(true), last));
        Choice(kept.into())
    }

    pub fn cases(&self) -> &[(Condition, T)] {
        &self.0
    }

    pub fn as_only(&self) -> Option<&T> {
        (self.0.len() == 1).then(|| &self.0[0].1)
    }

    pub fn either(when: &Condition, then: &Self, otherwise: &Self) -> Self {
        let (a, b) = (then.cases(), otherwise.cases());
        let same = a
            .iter()
            .rev()
            .zip(b.iter().rev())
            .take_while(|(a, b)| a == b);
        let shared = match same.count() {
            _ if then == otherwise || when.is(true) => return then.clone(),
            // The ways out of a loop stay side by side, so that `holds` can put them together.
            _ if a.len() == 1 && last_search(when).is_some() => 0,
            shared => shared,
        };
        let under = |when: &Condition, cases: &[(Condition, T)]| {
            Vec::from_iter(
                cases
                    .iter()
                    .map(|(own, then)| (when.and(own), then.clone())),
            )
        };
        let (own, rest) = b.split_at(b.len() - shared);
        let unless = if shared > 0 {
            when.not()
        } else {
            Condition::always(true)
        };
        let first = under(when, &a[..a.len() - shared]);
        Choice::of([first, under(&unless, own), rest.to_vec()].concat())
    }

    pub fn flat_map<U: Clone + Eq>(&self, mut change: impl FnMut(&T) -> Choice<U>) -> Choice<U> {
        let mut cases = self.0.iter().rev();
        let last = change(&cases.next().expect("a choice has a case").1);
        cases.fold(last, |rest, (when, then)| {
            Choice::either(when, &change(then), &rest)
        })
    }

    pub fn map<U: Clone + Eq>(&self, mut change: impl FnMut(&T) -> U) -> Choice<U> {
        Choice::of(
            self.0
                .iter()
                .map(|(when, then)| (when.clone(), change(then))),
        )
    }

    /// Without the cases that cannot come up where those `given` hold.
    pub fn within(&self, given: &[Condition], solver: &mut Solver) -> Self {
        if self.0.len() == 1 {
            return self.clone();
        }
        let (mut given, mut kept) = (given.to_vec(), Vec::new());
        for (when, then) in self.cases() {
            if solver.allows(&given, when) {
                given.push(when.not());
                kept.push((when.clone(), then.clone()));
            }
        }
        if kept.is_empty() {
            self.clone()
        } else {
            Choice::of(kept)
        }
    }

    /// When the thing that is chosen passes a test.
    pub fn holds(&self, mut test: impl FnMut(&T) -> Condition) -> Condition {
        let cases = self.0.iter().map(|(when, then)| (when.clone(), test(then)));
        let cases: Vec<_> = cases.collect();
        let runs: Vec<_> = cases.chunk_by(are_rivals).collect();
        runs.into_iter()
            .rev()
            .fold(Condition::always(false), |rest, run| match run {
                [(when, then)] => if_else(when, then, &rest),
                _ => of_one_loop(run, &rest),
            })
    }
}

fn if_else(when: &Condition, then: &Condition, otherwise: &Condition) -> Condition {
    match then {
        _ if then == otherwise => then.clone(),
        _ if then.is(true) => when.or(otherwise),
        _ if otherwise.is(true) => when.not().or(then),
        _ => when.and(then).or(&when.not().and(otherwise)),
    }
}

/// What comes before a search at the end of a condition, and that search.
fn last_search(condition: &Condition) -> Option<(&[Condition], &Found)> {
    let (last, before) = condition.parts(true).split_last()?;
    Some((before, last.as_found()?))
}

/// Whether the second is the next way out of the same loop.
fn are_rivals(a: &(Condition, Condition), b: &(Condition, Condition)) -> bool {
    let is_plain = |then: &Condition| then.is(true) || then.is(false);
    let both = last_search(&a.0).zip(last_search(&b.0));
    both.is_some_and(|((before_a, first), (before_b, next))| {
        (before_a, &first.item) == (before_b, &next.item)
            && (first.end == next.end || next.rivals.is(false))
            && first.rivals == next.wanted.or(&next.rivals)
    }) && is_plain(&a.1)
        && is_plain(&b.1)
}

/// Several ways out of one loop, as one search.
fn of_one_loop(run: &[(Condition, Condition)], rest: &Condition) -> Condition {
    let search = |at: usize| last_search(&run[at].0).expect("a run is of searches");
    let ((before, first), others) = (search(0), &search(run.len() - 1).1.rivals);
    let ways = |holds: bool| {
        (0..run.len())
            .rev()
            .fold(Condition::always(false), |later, at| {
                if_else(&search(at).1.wanted, &run[at].1.signed(holds), &later)
            })
    };
    let (item, end): (&Term, End) = (&first.item, first.end);
    let (passing, failing) = (ways(true), ways(false));
    let before = Condition::join(true, before.iter().cloned());
    let found = |wanted: &Condition, rivals: Condition| {
        before.and(&Condition::found(item, end, wanted.clone(), rivals))
    };
    if rest.is(true) {
        return found(&failing, passing.or(others)).not();
    }
    found(&passing, failing.or(others)).or(&found(&failing, others.clone()).not().and(rest))
}
