//! The tests that kept another value from taking the place of one.

use std::collections::HashMap;
use std::ops::Range;
use std::{ptr, slice};

use healthpad_check::Status;
use healthpad_check::vocabulary::{last_key, parent};
use healthpad_lua::syntax::{Arm, Expr, Node, Statement, StatementKind};
use healthpad_lua::trace::{Evaluation, Id, Seen, loop_subject};

use super::rivals::{Effect, Rivals};
use super::{Grounds, Inquiry, MOST_SEARCHES, MOST_STEPS, Reason, Weight, best};
use crate::analysis::expr::{comparison, member, string};

/// Only the latest are looked at.
const MOST_MISSES: usize = 100;
/// A status that so many tests have left is not the doing of any one.
const MANY_TESTS: usize = 3;

pub struct Search<'a, 't> {
    pub rivals: &'a Rivals<'t>,
    /// The part of the run in which they could have acted.
    pub range: Range<Id>,
    /// The value, if it is a status.
    pub own: Option<Status>,
}

struct Miss {
    id: Id,
    /// Of the code that did not run.
    effect: Effect,
    grounds: Grounds,
}

pub fn is_decision(Evaluation { at, .. }: &Evaluation) -> bool {
    matches!(at.parent, Node::Statement(it) if matches!(it.kind, StatementKind::If { .. }) || at.is(loop_subject(it)))
}

impl Inquiry<'_, '_> {
    /// Those `under` a guard, or all.
    pub(super) fn missed(&mut self, search: &Search, under: Option<Id>) -> Grounds {
        self.searches += 1;
        if self.searches > MOST_SEARCHES {
            return Vec::new();
        }
        let (mut misses, mut effects) = (Vec::new(), HashMap::new());
        let end = self.decisions.partition_point(|&id| id < search.range.end);
        for position in (0..end).rev() {
            let id = self.decisions[position];
            if id < search.range.start || Some(id) <= under || misses.len() == MOST_MISSES {
                break;
            }
            let Evaluation { at, value, .. } = self.get(id);
            let is_called =
                |guard| at.function.is_some() && at.function != self.get(guard).at.function;
            if under.is_some_and(|it| !is_called(it) && self.guards(id).all(|guard| guard != it)) {
                continue;
            }
            let effect = effects.entry((&at.expr.span, value.is_truthy()));
            let effect = *effect.or_insert_with(|| self.skipped(id, search));
            if effect.is_rival {
                let grounds = self.of_miss(id);
                misses.extend((!grounds.is_empty()).then_some(Miss {
                    id,
                    effect,
                    grounds,
                }));
            }
        }
        // The turns of one loop are told in their own order.
        let turns = |miss: &Miss| self.get(miss.id).at.repeated_by.map(ptr::from_ref);
        let loops = misses.chunk_by_mut(|a, b| turns(a).is_some() && turns(a) == turns(b));
        loops.for_each(<[Miss]>::reverse);
        let (aims, others) = self.weigh(misses, true);
        if self.depth == 0 && under.is_none() && aims.is_empty() {
            self.is_by_default = self.tests_among(&others) >= MANY_TESTS;
        }
        self.gather(aims, others, false)
    }

    /// For the `else` that follows this condition.
    pub(super) fn of_failed_arms(&mut self, last: Id, own: Option<Status>) -> Grounds {
        let at = self.get(last).at;
        let (arms, _) = arms_of(at.parent, at.expr);
        let (mut misses, mut position) =
            (Vec::new(), self.decisions.partition_point(|&id| id <= last));
        let room = MOST_MISSES.min(MOST_STEPS.saturating_sub(self.steps));
        for arm in arms.iter().rev().take(room) {
            let is_it = |&id: &Id| self.get(id).at.is(Some(&arm.condition));
            let Some(found) = self.decisions[..position].iter().rposition(is_it) else {
                break;
            };
            position = found;
            let id = self.decisions[found];
            misses.push(Miss {
                id,
                effect: Rivals::default().in_blocks(&[&arm.body], at.function, own),
                grounds: self.grounds(id, None),
            });
        }
        let (aims, others) = self.weigh(misses, false);
        self.gather(aims, others, true)
    }

    /// What the code could have done that a decision has kept from running.
    fn skipped(&self, id: Id, search: &Search) -> Effect {
        let Evaluation { at, value, .. } = self.get(id);
        let effect =
            |blocks: &[&[Statement]]| search.rivals.in_blocks(blocks, at.function, search.own);
        let Node::Statement(statement) = at.parent else {
            return Effect::default();
        };
        let StatementKind::If { arms, otherwise } = &statement.kind else {
            return effect(&[slice::from_ref(statement)]);
        };
        let (_, position) = arms_of(at.parent, at.expr);
        let body = &arms[position].body;
        let of_body = effect(&[body]);
        match (body.last().map(|last| &last.kind), at.repeated_by) {
            _ if !value.is_truthy() => of_body,
            _ if of_body.is_rival => Effect::default(),
            (Some(StatementKind::Goto(_) | StatementKind::Break), Some(turns)) => {
                effect(&[slice::from_ref(turns)])
            }
            _ => {
                let later = arms[position + 1..].iter().map(|arm| &arm.body);
                effect(&Vec::from_iter(later.chain(otherwise).map(Vec::as_slice)))
            }
        }
    }

    fn of_miss(&mut self, id: Id) -> Grounds {
        let evaluation = self.get(id);
        if !evaluation.at.is_condition() {
            return self.of_idle_loop(id);
        }
        let mut grounds = self.grounds(id, None);
        if evaluation.at.repeated_by.is_none() {
            return grounds;
        }
        // A turn that is at some other condition than the one sought has not come close.
        let sought = types_sought(evaluation);
        let condition = grounds.iter().find_map(|(_, it)| self.condition(it));
        grounds.retain(|(_, reason)| match self.condition(reason) {
            Some((_, name)) => {
                !self.is_type(reason) && (sought.is_empty() || sought.contains(&name))
            }
            None => true,
        });
        if let Some((item, _)) = condition.filter(|_| !evaluation.value.is_truthy()) {
            grounds.extend(
                sought
                    .iter()
                    .filter_map(|name| self.lack(parent(&item), name)),
            );
        }
        grounds
    }

    /// Nothing for a loop that made a turn.
    fn of_idle_loop(&mut self, subject: Id) -> Grounds {
        match (&self.get(subject).value, &self.get(subject).operands[..]) {
            (Seen::Number(0.0), _) => self.grounds(subject, None),
            (Seen::Other(_), &[_, list]) if self.is_empty(list) => self.length(list, None),
            _ => Vec::new(),
        }
    }

    /// What is not Healthy is so for want of what Healthy takes. So the misses of the last attempt at
    /// that come first, apart from the others. If those `are_remote`, only their content counts.
    fn weigh(&self, mut misses: Vec<Miss>, are_remote: bool) -> (Vec<Miss>, Vec<Miss>) {
        let is_aim =
            |miss: &Miss| miss.effect.gives_healthy && best(&miss.grounds) > Weight::Trivial;
        let attempt = |miss: &Miss| {
            let at = self.get(miss.id).at;
            ptr::from_ref(at.repeated_by.map_or(at.parent.span(), |turns| &turns.span))
        };
        let is_lack = |miss: &Miss| best(&miss.grounds) < Weight::Content;
        let last = misses.iter().find(|miss| is_aim(miss));
        let (last, are_lacks) = (last.map(attempt), last.is_some_and(is_lack));
        let is_chosen = |miss: &mut Miss| {
            is_aim(miss) && (Some(attempt(miss)) == last || are_lacks && is_lack(miss))
        };
        let aims = misses.extract_if(.., is_chosen).collect();
        for Miss {
            effect, grounds, ..
        } in &mut misses
        {
            for (weight, reason) in grounds {
                let is_faint = match reason {
                    Reason::Is(_, Seen::Boolean(false)) => true,
                    Reason::Is(path, _) => matches!(last_key(path), "reason" | "message"),
                    Reason::Lacks(..) => self.depth == 0,
                    _ => false,
                };
                if effect.gives_same && !effect.gives_other {
                    *weight = Weight::Trivial;
                } else if are_remote && (is_faint || *weight < Weight::Content) {
                    *weight = Weight::Aside.min(*weight);
                }
            }
        }
        (aims, misses)
    }

    /// Beside the `aims`, the `others` add only what else they found in the same conditions, and
    /// another that is false if they `are_near`.
    fn gather(&self, aims: Vec<Miss>, others: Vec<Miss>, are_near: bool) -> Grounds {
        let [mut grounds, mut others]: [Grounds; 2] =
            [aims, others].map(|misses| misses.into_iter().flat_map(|it| it.grounds).collect());
        if !grounds.is_empty() {
            let items = Vec::from_iter(grounds.iter().filter_map(|(_, it)| self.condition(it)));
            let is_false =
                |it: &Reason| matches!(it, Reason::Is(_, Seen::String(text)) if &**text == "False");
            others.retain(|(_, it)| {
                (self.condition(it))
                    .is_some_and(|own| items.contains(&own) || are_near && is_false(it))
            });
            grounds.retain(|(_, it)| items.is_empty() || !matches!(it, Reason::Lacks(..)));
        }
        grounds.extend(others);
        self.in_order(grounds)
    }

    /// How many different tests of the script tell anything.
    fn tests_among(&self, misses: &[Miss]) -> usize {
        let mut tests = Vec::new();
        for miss in misses
            .iter()
            .filter(|it| best(&it.grounds) > Weight::Trivial)
        {
            let test = &self.get(miss.id).at.expr.span;
            tests.extend((!tests.contains(&test)).then_some(test));
        }
        tests.len()
    }
}

/// Those for which the skipped branches are: the test's own if it failed, or else the later ones.
/// Empty if one of them is for any type.
fn types_sought<'t>(Evaluation { at, value, .. }: &Evaluation<'t>) -> Vec<&'t str> {
    let (arms, position) = arms_of(at.parent, at.expr);
    let skipped = match value.is_truthy() {
        true => arms.get(position + 1..),
        false => arms.get(position..=position),
    };
    let mut names = Vec::new();
    for arm in skipped.unwrap_or_default() {
        let known = names.len();
        Node::Expr(&arm.condition).walk(|node, _| {
            if let Node::Expr(expr) = node
                && let Some(test) = comparison(expr).filter(|test| test.is_equal)
                && let Some((_, "type")) = member(test.subject)
            {
                names.extend(string(test.literal));
            }
        });
        if names.len() == known {
            return Vec::new();
        }
    }
    names
}

/// Those of the `if` that has this condition, and the position of its own.
fn arms_of<'t>(parent: Node<'t>, condition: &Expr) -> (&'t [Arm], usize) {
    let arms: &[Arm] = match parent {
        Node::Statement(Statement {
            kind: StatementKind::If { arms, .. },
            ..
        }) => arms,
        _ => &[],
    };
    let is_earlier = |arm: &Arm| arm.condition.span.end < condition.span.end;
    (arms, arms.partition_point(is_earlier))
}
