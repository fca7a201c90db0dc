//! Why control went the way that gave a value, and left it standing.

use healthpad_check::Status;
use healthpad_lua::syntax::{ExprKind, Node};
use healthpad_lua::trace::{Id, Seen};

use super::missed::Search;
use super::rivals::{Rivals, statuses_after};
use super::value::CONTENT;
use super::{Grounds, Inquiry, Weight, best};

impl<'t> Inquiry<'_, 't> {
    /// `exit` is the value of the script's `return`.
    pub(super) fn of_status(&mut self, status: Id, exit: Option<Id>) -> Grounds {
        let lineage = self.lineage(status);
        let origin = lineage[lineage.len() - 1];
        let mut grounds = match self.get(origin).at.expr.kind {
            ExprKind::String(_) | ExprKind::Table(_) => Vec::new(),
            _ => self.grounds(origin, CONTENT),
        };
        grounds.extend(self.of_selectors(&lineage));
        let result = exit.map(|exit| self.lineage(exit)).unwrap_or_default();
        let mut rivals = self.rivals(&[&lineage[..], &result].concat());
        rivals.keys.push("status");
        let mut guards = self.guards_along(&lineage, None);
        // To return early is a reason only if that spares the status a later change.
        let is_early = |&exit: &Id| statuses_after(self.replay, &self.get(exit).at.expr.span);
        if exit.is_some_and(|exit| is_early(&exit)) {
            let more = self.guards_along(&result, None);
            guards.extend(Vec::from_iter(
                more.into_iter().filter(|it| !guards.contains(it)),
            ));
        }
        let search = Search {
            rivals: &rivals,
            range: 0..self.replay.evaluations.len(),
            own: self.status_at(origin),
        };
        let is_explained = best(&grounds) > Weight::Aside;
        grounds.extend(self.course(&guards, &search, !is_explained));
        grounds
    }

    /// For a value of the script's own, such as a flag, which is read at `lineage[0]`.
    pub(super) fn of_variable(&mut self, lineage: &[Id], rivals: &Rivals<'t>) -> Grounds {
        let (reader, origin) = (lineage[0], lineage[lineage.len() - 1]);
        let guards = self.guards_along(lineage, Some(reader));
        let search = Search {
            rivals,
            range: self.start_of(lineage)..reader,
            own: self.status_at(origin),
        };
        self.course(&guards, &search, true)
    }

    pub(super) fn of_selectors(&mut self, lineage: &[Id]) -> Grounds {
        let mut grounds = Vec::new();
        for &link in lineage {
            let is_key = matches!(self.get(link).at.expr.kind, ExprKind::Index { .. });
            if let Some(selector) = self.replay.selector(link) {
                grounds.extend(self.grounds(selector, CONTENT.filter(|_| is_key)));
            }
        }
        grounds
    }

    /// The nearest guard that tells anything, and what was missed under it. Without one, all that was
    /// missed, if it `needs_reason`.
    pub(super) fn course(&mut self, guards: &[Id], search: &Search, needs_reason: bool) -> Grounds {
        let (mut trivial, mut guards) = (Vec::new(), guards.iter());
        while let Some(&guard) = guards.next() {
            let own = self.of_guard(guard, search.own);
            if best(&own) == Weight::Trivial {
                trivial.extend(own);
                continue;
            }
            // A helper that passes a resource for lack of a field does not tell why it is well.
            let is_lenient = search.own == Some(Status::Healthy)
                && best(&own) < Weight::Content
                && self.get(guard).at.expr.is_call();
            let mut grounds = self.missed(search, Some(guard).filter(|_| !is_lenient));
            if is_lenient && best(&grounds) == Weight::Content {
                return grounds;
            }
            grounds.extend(own);
            // Further out, only a plain test such as of a phase or a type adds to the picture.
            for &outer in guards {
                let mut more = self.of_guard(outer, search.own);
                more.retain(|(weight, _)| *weight > Weight::Aside);
                if let [(Weight::Content, _)] = more[..] {
                    grounds.extend(more);
                }
            }
            return grounds;
        }
        let missed = needs_reason.then(|| self.missed(search, None));
        missed.into_iter().flatten().chain(trivial).collect()
    }

    /// An `else` is reached because each condition before it has failed.
    pub(super) fn of_guard(&mut self, guard: Id, own: Option<Status>) -> Grounds {
        match self.get(guard).value.is_truthy() {
            true => self.grounds(guard, None),
            false => self.of_failed_arms(guard, own),
        }
    }

    /// From the value's origin outwards, without those that its `reader` is under too.
    pub(super) fn guards_along(&self, lineage: &[Id], reader: Option<Id>) -> Vec<Id> {
        let mut guards = Vec::from_iter(reader.into_iter().flat_map(|id| self.guards(id)));
        let shared = guards.len();
        for guard in lineage.iter().rev().flat_map(|&link| self.guards(link)) {
            if !guards.contains(&guard) {
                guards.push(guard);
            }
        }
        guards.split_off(shared)
    }

    /// From where on something else could have taken a value's place: it was written, or the function
    /// that returned it was called.
    pub(super) fn start_of(&self, lineage: &[Id]) -> Id {
        let start = |&link: &Id| match (self.get(link), self.get(link).at) {
            (call, at) if at.expr.is_call() => call.operands.first().copied().unwrap_or(link),
            // A variable that was never given a value.
            (it, at) if it.source.is_none() && it.value == Seen::Nil => match at.parent {
                Node::Statement(_) if matches!(at.expr.kind, ExprKind::Nil) => link,
                _ => 0,
            },
            _ => link,
        };
        lineage.iter().map(start).min().unwrap_or(0)
    }

    fn status_at(&self, id: Id) -> Option<Status> {
        match &self.get(id).value {
            Seen::String(text) => Status::named(text),
            _ => None,
        }
    }
}
