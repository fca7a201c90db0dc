//! A count, a sum or a list that the script has made, by what went into it or should have.

use std::ops::Range;

use healthpad_lua::syntax::{BinaryOp, ExprKind, Node};
use healthpad_lua::trace::{Id, Seen};

use super::missed::Search;
use super::rivals::Rivals;
use super::value::Against;
use super::{Grounds, Inquiry, Reason, Weight, best};
use crate::analysis::expr::call_of;

/// Of the steps that made a count, only the latest are looked at.
const MOST_COUNTED: usize = 20;
/// More parts of a number than these say less than its name.
const MOST_PARTS: usize = 2;

impl Inquiry<'_, '_> {
    /// For a lineage that ends in arithmetic.
    pub(super) fn of_sum(&mut self, lineage: &[Id], against: Against) -> Grounds {
        let (id, mut origin) = (lineage[0], lineage[lineage.len() - 1]);
        let mut steps = Vec::new();
        while let Some(earlier) = self
            .counted_up(origin)
            .filter(|_| steps.len() < MOST_COUNTED)
        {
            steps.push(origin);
            origin = earlier;
        }
        if steps.is_empty() {
            let mut parts = self.grounds(origin, against);
            let is_plain = |(_, reason): &(_, Reason)| reason.field().is_some();
            let is_running_total =
                self.get(origin).at.repeated_by.is_some() && self.get(id).at.repeated_by.is_none();
            if !is_running_total && parts.len() <= MOST_PARTS && parts.iter().all(is_plain) {
                return parts;
            }
            parts.retain(is_plain);
            parts.truncate(usize::from(parts.len() == 1));
            parts.splice(..0, self.named(id, Weight::Content));
            return parts;
        }
        let count = match self.get(id).value {
            Seen::Number(count) => count,
            _ => 0.0,
        };
        let rivals = self.rivals(lineage);
        let start = if steps.len() < MOST_COUNTED {
            origin
        } else {
            0
        };
        let mut grounds = self.of_count(count, against, &steps, &rivals, start..id);
        let is_of_conditions = grounds.iter().any(|(_, it)| self.condition(it).is_some());
        if steps.len() > MOST_PARTS && !is_of_conditions && !is_short(count, against) {
            grounds.truncate(1);
            grounds.splice(..0, self.named(id, Weight::Content));
        }
        grounds
    }

    /// For the length of a table of the script's own, or of a text.
    pub(super) fn of_own_list(&mut self, list: Id, against: Against) -> Grounds {
        let (lineage, entries) = (self.way_back(list), self.entries(list));
        if entries.is_empty() {
            return self.grounds(list, against);
        }
        let (rivals, range) = (self.rivals(&lineage), self.start_of(&lineage)..list);
        self.of_count(entries.len() as f64, against, &entries, &rivals, range)
    }

    /// What was put into a table before this evaluation of it, the latest first.
    pub(super) fn entries(&self, table: Id) -> Vec<Id> {
        let value @ Seen::Table(number) = &self.get(table).value else {
            return Vec::new();
        };
        let made = self.replay.lineage(table).last().unwrap_or(table);
        let is_insertion = |&id: &Id| match self.get(id).at.parent {
            Node::Expr(call) if self.get(id).value == *value => {
                call_of(call, "table.insert").is_some_and(|list| self.get(id).at.is(list.first()))
            }
            _ => false,
        };
        let stored = self.replay.stored.get(number).into_iter();
        let stored = stored
            .flat_map(|all| all.values().copied())
            .filter(|&id| id < table);
        let mut entries = Vec::from_iter(stored.chain((made..table).filter(is_insertion)));
        entries.sort_unstable();
        entries.reverse();
        entries
    }

    /// For `count + 1`, what made the count before. None unless that is a count too, or its start.
    fn counted_up(&self, id: Id) -> Option<Id> {
        let (ExprKind::Binary(BinaryOp::Add, ..), &[count, step]) =
            (&self.get(id).at.expr.kind, &self.get(id).operands[..])
        else {
            return None;
        };
        let earlier = self.way_back(count).pop().filter(|&it| it != count)?;
        let is_own = self.get(count).field.is_none();
        (is_own && matches!(self.get(step).at.expr.kind, ExprKind::Number(_))).then_some(earlier)
    }

    /// A count that falls short is explained by what was not counted, and any other by its `steps`.
    fn of_count(
        &mut self,
        count: f64,
        against: Against,
        steps: &[Id],
        rivals: &Rivals,
        range: Range<Id>,
    ) -> Grounds {
        let reader = range.end;
        let search = Search {
            rivals,
            range,
            own: None,
        };
        let is_exact = against == Some(&Seen::Number(count));
        let mut missed = match is_exact || is_short(count, against) {
            true => self.missed(&search, None),
            false => Vec::new(),
        };
        if !is_exact && best(&missed) > Weight::Trivial {
            return missed;
        }
        let mut counted = Vec::new();
        for &step in steps.iter().take(MOST_COUNTED) {
            let guards = self.guards_along(&[step], Some(reader));
            for (outward, guard) in guards.into_iter().enumerate() {
                if outward == 0 || self.get(guard).value.is_truthy() {
                    counted.extend(self.of_guard(guard, None));
                }
            }
        }
        // That it is 2 and no more may be due to a condition that was nearly counted.
        missed.retain(|(_, reason)| self.condition(reason).is_some());
        (missed.iter_mut()).for_each(|(weight, _)| *weight = Weight::Content);
        [self.in_order(counted), missed].concat()
    }
}

fn is_short(count: f64, against: Against) -> bool {
    matches!(against, Some(Seen::Number(wanted)) if count < *wanted)
}
