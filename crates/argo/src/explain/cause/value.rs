//! What the value of an expression rests on.

use healthpad_check::vocabulary::{SUMMARY_CONDITIONS, is_generation, items, parent};
use healthpad_lua::syntax::{BinaryOp, ExprKind, UnaryOp};
use healthpad_lua::trace::{Id, Seen};
use healthpad_manifest::Path;
use serde_json::Value;

use super::rivals::Rivals;
use super::{DEEPEST, Grounds, Inquiry, MOST_STEPS, Reason, Weight, best};
use crate::analysis::expr::{call_of, literal_type};

/// What a value is compared with. None if it matters only whether it is there, or true.
pub type Against<'a> = Option<&'a Seen>;
/// For a value whose content is used in some other way.
pub const CONTENT: Against = Some(&Seen::Nil);

impl Inquiry<'_, '_> {
    pub(super) fn grounds(&mut self, id: Id, against: Against) -> Grounds {
        self.steps += 1;
        if self.steps > MOST_STEPS || self.depth == DEEPEST {
            return Vec::new();
        }
        self.depth += 1;
        let grounds = self.by_kind(id, against);
        self.depth -= 1;
        grounds
    }

    fn by_kind(&mut self, id: Id, against: Against) -> Grounds {
        let evaluation = self.get(id);
        let (expr, operands) = (evaluation.at.expr, &evaluation.operands[..]);
        match (&expr.kind, operands, &evaluation.field) {
            (ExprKind::Binary(op, _, right), &[left, last], _) if op.is_logical() => {
                // A true `or` and a false `and` need only their last operand, unless it is a default.
                let is_settled = evaluation.value.is_truthy() == (*op == BinaryOp::Or);
                let needs_left = !is_settled || literal_type(right).is_some();
                let left = needs_left.then(|| self.grounds(left, None));
                [left.unwrap_or_default(), self.grounds(last, against)].concat()
            }
            (ExprKind::Binary(op, ..), &[only], _) if op.is_logical() => {
                self.grounds(only, against)
            }
            (ExprKind::Binary(op, ..), &[left, right], _) if op.is_comparison() => {
                self.of_comparison([left, right])
            }
            (.., Some(path)) => {
                let is_content = match evaluation.value {
                    Seen::Nil | Seen::Table(_) => false,
                    Seen::Boolean(_) => true,
                    _ => against.is_some(),
                };
                let is_guard =
                    evaluation.value != Seen::Nil && self.looked_into.contains(&path.0[..]);
                let weight = match (is_content, is_guard) {
                    (true, _) => Weight::Content,
                    (_, true) => Weight::Trivial,
                    _ => Weight::Presence,
                };
                vec![(weight, Reason::Is(path.clone(), evaluation.value.clone()))]
            }
            (ExprKind::Unary(UnaryOp::Length, _), &[list], _) => self.length(list, against),
            (ExprKind::Unary(UnaryOp::Not, _), &[inner], _) => self.grounds(inner, None),
            (ExprKind::Binary(..) | ExprKind::Unary(..), ..) => self.of_all(operands),
            _ if literal_type(expr).is_some() => Vec::new(),
            _ => self.of_handed_over(id, against),
        }
    }

    pub(super) fn of_all(&mut self, ids: &[Id]) -> Grounds {
        let each = ids.iter().map(|&id| self.grounds(id, CONTENT));
        each.flatten().collect()
    }

    fn of_comparison(&mut self, sides: [Id; 2]) -> Grounds {
        let [left, right] = sides.map(|id| self.get(id));
        let is_written = [left, right].map(|it| literal_type(it.at.expr));
        let mut grounds = Vec::new();
        for (id, other) in [(sides[0], right), (sides[1], left)] {
            let against = Some(&other.value).filter(|_| !is_written.contains(&Some("nil")));
            let mut own = self.grounds(id, against);
            // Of two things that are compared, neither tells anything without the other.
            let top = best(&own);
            for (weight, reason) in own.iter_mut().filter(|_| is_written == [None; 2]) {
                if *weight == top && top > Weight::Trivial && reason.field().is_some() {
                    *weight = Weight::Content;
                }
            }
            if let ([(weight, reason)], Seen::String(sought)) = (&mut own[..], &other.value)
                && let Some((item, name)) = self.condition(reason).filter(|_| self.is_type(reason))
                && name != &**sought
            {
                *weight = Weight::Aside;
                grounds.extend(self.lack(parent(&item), sought));
            }
            grounds.extend(own);
        }
        let mut fields = grounds.iter().filter_map(|(_, reason)| reason.field());
        if left.value == right.value && fields.any(is_generation) && is_written == [None; 2] {
            (grounds.iter_mut()).for_each(|(weight, _)| *weight = Weight::Trivial);
        }
        grounds
    }

    /// None if the list has such a condition.
    pub(super) fn lack(&self, list: Path, name: &str) -> Option<(Weight, Reason)> {
        let mut conditions = items(list.find(self.resource)?).iter();
        let weight = match SUMMARY_CONDITIONS.contains(&name) {
            true => Weight::Content,
            false => Weight::Presence,
        };
        let is_lacking = conditions.all(|condition| condition["type"] != name);
        is_lacking.then(|| (weight, Reason::Lacks(list, name.into())))
    }

    /// For how much a list or a map holds.
    pub(super) fn length(&mut self, list: Id, against: Against) -> Grounds {
        let evaluation = self.get(list);
        let (Some(path), Seen::Table(_)) = (&evaluation.field, &evaluation.value) else {
            return self.of_own_list(list, against);
        };
        let weight = match against {
            _ if self.is_empty(list) => Weight::Presence,
            None | Some(Seen::Nil | Seen::Number(0.0))
                if self.looked_into.contains(&path.0[..]) =>
            {
                Weight::Trivial
            }
            _ => Weight::Content,
        };
        vec![(weight, Reason::Length(path.clone()))]
    }

    pub(super) fn is_empty(&self, list: Id) -> bool {
        let path = self.get(list).field.as_ref();
        match path.and_then(|path| path.find(self.resource)) {
            Some(Value::Object(fields)) => fields.is_empty(),
            Some(list) => items(list).is_empty(),
            None => self.entries(list).is_empty(),
        }
    }

    /// A variable, a call or a field of the script's own table: by where it came from, or by name.
    fn of_handed_over(&mut self, id: Id, against: Against) -> Grounds {
        let lineage = self.way_back(id);
        let first = lineage[lineage.len() - 1];
        let origin = self.get(first);
        let mut grounds = match (&origin.at.expr.kind, &origin.operands[..]) {
            _ if origin.at.expr.is_protected_call() => return self.of_protected_call(first),
            (ExprKind::Binary(op, ..), _) if op.is_arithmetic() => self.of_sum(&lineage, against),
            (ExprKind::Binary(..) | ExprKind::Unary(..), _) => self.grounds(first, against),
            (ExprKind::Call { .. } | ExprKind::MethodCall { .. }, _) => {
                self.of_call(&lineage, against)
            }
            // A key that the script's own table lacks.
            (ExprKind::Index { .. }, &[table, _]) if self.replay.selector(first).is_none() => {
                let lineage = [lineage, self.way_back(table)].concat();
                self.of_variable(&lineage, &self.rivals(&lineage))
            }
            _ => match self.of_selectors(&lineage) {
                none if none.is_empty() => self.of_variable(&lineage, &self.rivals(&lineage)),
                selectors => selectors,
            },
        };
        // Of the things that have left a count at 0, none is the reason for anything else.
        if matches!(origin.at.expr.kind, ExprKind::Number(0.0)) && against == Some(&origin.value) {
            for (weight, _) in grounds.iter_mut().filter(|(_, it)| !self.sums_up(it)) {
                *weight = Weight::Aside.min(*weight);
            }
        }
        if grounds.is_empty() && literal_type(origin.at.expr).is_none() {
            grounds.extend(self.named(id, Weight::Aside));
        }
        grounds
    }

    /// A value's lineage as far as it was only handed on.
    pub(super) fn way_back(&self, id: Id) -> Vec<Id> {
        let mut lineage = self.lineage(id);
        let is_made = |&id: &Id| matches!(self.get(id).at.expr.kind, ExprKind::Binary(..));
        lineage.truncate(
            lineage
                .iter()
                .position(is_made)
                .map_or(DEEPEST, |at| at + 1),
        );
        lineage
    }

    /// None for a table or a function, of which there is nothing to say.
    pub(super) fn named(&self, id: Id, weight: Weight) -> Option<(Weight, Reason)> {
        let fact = self.replay.fact(id);
        let is_scalar = !matches!(fact.value, Seen::Table(_) | Seen::Other(_));
        is_scalar.then_some((weight, Reason::Named(fact.text, fact.value)))
    }

    /// For a call of the library, or of a function that returned nothing.
    fn of_call(&mut self, lineage: &[Id], against: Against) -> Grounds {
        let id = lineage[lineage.len() - 1];
        let call = self.get(id);
        let is = |name| call_of(call.at.expr, name).is_some();
        let entered = (0..id)
            .rev()
            .map(|it| self.get(it).at)
            .find(|at| literal_type(at.expr).is_none());
        if let Some(entered) = entered.filter(|at| at.function != call.at.function) {
            let rivals = Rivals {
                functions: vec![entered.function],
                ..self.rivals(lineage)
            };
            return self.of_variable(lineage, &rivals);
        }
        match call.operands[..] {
            [_, list] if is("next") || is("table.getn") => self.length(list, against),
            [_, value] if is("type") => self.grounds(value, None),
            [_] if is("os.time") => Vec::from_iter(self.named(id, Weight::Presence)),
            [_, date] if is("os.time") => self.of_all(&self.entries(date)),
            _ => {
                let has_object = matches!(call.at.expr.kind, ExprKind::MethodCall { .. });
                self.of_all(call.operands.get(usize::from(!has_object)..).unwrap_or(&[]))
            }
        }
    }

    /// That a `pcall` has gone well is no reason for anything. An error mostly comes of an absent field.
    fn of_protected_call(&mut self, call: Id) -> Grounds {
        if self.get(call).value.is_truthy() {
            return Vec::new();
        }
        let start = self.get(call).operands.first().copied().unwrap_or(call);
        let mut last = (start..call).rev().map(|id| self.get(id)).take(3);
        let absent = last.find_map(|it| it.field.clone().filter(|_| it.value == Seen::Nil));
        let absent = absent.map(|path| Reason::Is(path, Seen::Nil));
        let reasons = absent.into_iter().chain([Reason::Caught]);
        reasons.map(|reason| (Weight::Content, reason)).collect()
    }
}
