//! Expressions as values, and as tests.

use healthpad_check::Status;
use healthpad_lua::syntax::{BinaryOp, Expr, ExprKind, UnaryOp};

use super::state::{Leaf, MAX_SIZE, Place, State, Value};
use super::{Pass, Understood};
use crate::Refusal;
use crate::logic::{Atom, Choice, Condition, Constant, Kind, Operator, Term, is_within};

/// Of two values that an operator combines.
const MAX_PAIRS: usize = 1_000;

impl<'t> Pass<'t> {
    /// A list of them, of which the last may give several values.
    pub(super) fn values(
        &mut self,
        exprs: &'t [Expr],
        state: &mut State,
    ) -> Understood<Vec<Value>> {
        let mut values = Vec::new();
        for (at, expr) in exprs.iter().enumerate() {
            match expr.is_call() && at + 1 == exprs.len() {
                true => values.extend(self.deeper(|pass| pass.call(expr, state))?),
                false => values.push(self.value(expr, state)?),
            }
        }
        Ok(values)
    }

    pub(super) fn value(&mut self, expr: &'t Expr, state: &mut State) -> Understood<Value> {
        let value = self.deeper(|pass| pass.unbounded(expr, state))?;
        self.spend(value.cases().len());
        Ok(value.bounded(expr.line))
    }

    fn unbounded(&mut self, expr: &'t Expr, state: &mut State) -> Understood<Value> {
        Ok(match &expr.kind {
            ExprKind::Nil => Value::nil(),
            ExprKind::Bool(value) => Value::boolean(&Condition::always(*value)),
            ExprKind::Number(number) => Value::term(Term::number(*number)),
            ExprKind::String(bytes) => match str::from_utf8(bytes) {
                Ok(text) => {
                    let line = Status::named(text).map(|_| expr.line);
                    Choice::only(Leaf::Term(Term::text(text), line))
                }
                Err(_) => Value::unknown(self.refusal("this text is not UTF-8"), true),
            },
            ExprKind::Varargs => return Err(self.refusal("`...` cannot be followed")),
            ExprKind::Local(local) => state.get(&self.local(*local, state)?),
            ExprKind::Global(name) => state.get(&Place::Global(name.as_str().into())),
            ExprKind::Index { object, key } => {
                let (object, key) = (self.value(object, state)?, self.value(key, state)?);
                self.index(&object, &key, state)?
            }
            ExprKind::Call { .. } | ExprKind::MethodCall { .. } => {
                let results = self.call(expr, state)?;
                results.into_iter().next().unwrap_or_else(Value::nil)
            }
            ExprKind::Function(function) => {
                let known = self
                    .functions
                    .iter()
                    .position(|known| std::ptr::eq(*known, function));
                self.spend(self.functions.len() / 32);
                Choice::only(Leaf::Function(known.unwrap_or_else(|| {
                    self.functions.push(function);
                    self.functions.len() - 1
                })))
            }
            ExprKind::Table(fields) => self.construct(fields, state)?,
            ExprKind::Parenthesized(inner) => self.value(inner, state)?,
            ExprKind::Unary(UnaryOp::Not, _) => Value::boolean(&self.test(expr, state)?),
            ExprKind::Unary(UnaryOp::Length, operand) => {
                let operand = self.value(operand, state)?;
                self.length(&operand, state)
            }
            ExprKind::Unary(UnaryOp::Negate, operand) => {
                let (zero, operand) = (Value::term(Term::number(0.0)), self.value(operand, state)?);
                self.operate(BinaryOp::Subtract, &zero, &operand)
            }
            ExprKind::Binary(op, ..) if op.is_comparison() => {
                Value::boolean(&self.test(expr, state)?)
            }
            ExprKind::Binary(op, left, right) if op.is_logical() => {
                self.logical(*op == BinaryOp::And, left, right, state)?
            }
            ExprKind::Binary(op, left, right) => {
                let (left, right) = (self.value(left, state)?, self.value(right, state)?);
                self.operate(*op, &left, &right)
            }
        })
    }

    pub(super) fn test(&mut self, expr: &'t Expr, state: &mut State) -> Understood<Condition> {
        let test = self.deeper(|pass| match &expr.without_parentheses().kind {
            ExprKind::Unary(UnaryOp::Not, operand) => Ok(pass.test(operand, state)?.not()),
            ExprKind::Binary(op, left, right) if op.is_logical() => {
                let (is_and, left) = (*op == BinaryOp::And, pass.test(left, state)?);
                let right = pass.only_if(&left.signed(is_and), state, |pass, state| {
                    pass.test(right, state)
                })?;
                Ok(Condition::join(is_and, [left].into_iter().chain(right)))
            }
            ExprKind::Binary(op, left, right) if op.is_comparison() => {
                let (left, right) = (pass.value(left, state)?, pass.value(right, state)?);
                Ok(pass.compare(*op, &left, &right))
            }
            _ => {
                let value = pass.value(expr, state)?;
                Ok(pass.truthy(&value))
            }
        })?;
        self.spend(test.size() / 4);
        Ok(match test.size() > MAX_SIZE {
            true => self.unknown(Refusal::too_large(expr.line)),
            false => test,
        })
    }

    /// The right side of `and` or `or`, whose effects count only where it runs. None if it never does.
    fn only_if<T>(
        &mut self,
        when: &Condition,
        state: &mut State,
        run: impl FnOnce(&mut Self, &mut State) -> Understood<T>,
    ) -> Understood<Option<T>> {
        if when.is(false) {
            return Ok(None);
        }
        let mut after = state.clone();
        let result = run(self, &mut after)?;
        *state = self.merge(when, &after, state);
        Ok(Some(result))
    }

    fn logical(
        &mut self,
        is_and: bool,
        left: &'t Expr,
        right: &'t Expr,
        state: &mut State,
    ) -> Understood<Value> {
        let left = self.value(left, state)?;
        let stands = self.truthy(&left).signed(!is_and);
        let Some(right) =
            self.only_if(&stands.not(), state, |pass, state| pass.value(right, state))?
        else {
            return Ok(left);
        };
        let can_stand = |(_, leaf): &&(Condition, Leaf)| !self.is_truthy(leaf).is(is_and);
        let standing: Vec<_> = left.cases().iter().filter(can_stand).cloned().collect();
        if standing.is_empty() {
            return Ok(right);
        }
        let standing = Choice::of(standing).map(|leaf| match leaf {
            Leaf::Unknown(_) if !is_and => Leaf::unknown(leaf.why(self.line), true),
            _ => leaf.clone(),
        });
        Ok(match is_and {
            true => Choice::either(&stands.not(), &right, &standing),
            false => Choice::either(&stands, &standing, &right),
        })
    }

    pub(super) fn truthy(&mut self, value: &Value) -> Condition {
        value.holds(|leaf| self.is_truthy(leaf))
    }

    fn is_truthy(&mut self, leaf: &Leaf) -> Condition {
        match leaf {
            Leaf::Term(term, _) => Condition::of(Atom::Truthy(term.clone())),
            Leaf::Unknown(unknown) if unknown.is_truthy => Condition::always(true),
            Leaf::Unknown(_) | Leaf::Carried(..) => self.unknown(leaf.why(self.line)),
            _ => Condition::always(true),
        }
    }

    pub(super) fn compare(&mut self, op: BinaryOp, left: &Value, right: &Value) -> Condition {
        let (left, right) = match op {
            BinaryOp::NotEqual => return self.compare(BinaryOp::Equal, left, right).not(),
            BinaryOp::Greater => return self.compare(BinaryOp::Less, right, left),
            BinaryOp::GreaterEqual => return self.compare(BinaryOp::LessEqual, right, left),
            // `(phase or "") == "Ready"` is plainer taken apart.
            BinaryOp::Equal
                if right
                    .as_term()
                    .is_some_and(|term| term.as_constant().is_some()) =>
            {
                (left.clone(), right.clone())
            }
            _ => (with_default(left), with_default(right)),
        };
        if !self.can_pair(&left, &right) {
            return self.unknown(Refusal::too_large(self.line));
        }
        left.holds(|a| right.holds(|b| self.compare_leaves(op, a, b)))
    }

    fn can_pair(&mut self, a: &Value, b: &Value) -> bool {
        let pairs = a.cases().len() * b.cases().len();
        let size = a.size() * b.cases().len() + b.size() * a.cases().len();
        self.spend(pairs.min(MAX_PAIRS) * 4);
        pairs <= MAX_PAIRS && size <= 2 * MAX_SIZE
    }

    fn compare_leaves(&mut self, op: BinaryOp, a: &Leaf, b: &Leaf) -> Condition {
        let is_vague =
            |leaf: &Leaf| matches!(leaf, Leaf::Unknown(_) | Leaf::Carried(..) | Leaf::KeyOf(..));
        if let Some((a, b)) = a.as_term().zip(b.as_term()) {
            for (term, other) in [(a, b), (b, a)] {
                match other.as_constant() {
                    Some(Constant::Bool(_)) => drop(self.booleans.insert(term.path())),
                    Some(Constant::Nil) => {}
                    None if op == BinaryOp::Equal => {}
                    _ => self.is_no_boolean(term),
                }
            }
            let (a, b) = (a.clone(), b.clone());
            return Condition::of(match op {
                BinaryOp::Less => Atom::Below(a, b),
                BinaryOp::LessEqual => Atom::AtMost(a, b),
                _ => Atom::Equal(a, b),
            });
        }
        let (vague, other) = if is_vague(a) { (a, b) } else { (b, a) };
        if !is_vague(vague) {
            return Condition::always(a == b);
        }
        match self.is_truthy(vague).is(true) && self.is_truthy(other).is(false) {
            true => Condition::always(false),
            false => self.unknown(vague.why(self.line)),
        }
    }

    pub(super) fn is_no_boolean(&mut self, term: &Term) {
        let field = match &**term {
            Kind::Or(field, _) => field,
            _ => term,
        };
        self.not_booleans.insert(field.path());
    }

    /// Arithmetic, or `..`.
    pub(super) fn operate(&mut self, op: BinaryOp, left: &Value, right: &Value) -> Value {
        let leaves = || {
            left.cases()
                .iter()
                .chain(right.cases())
                .map(|(_, leaf)| leaf)
        };
        leaves()
            .filter_map(Leaf::as_term)
            .for_each(|term| self.is_no_boolean(term));
        if op == BinaryOp::Concat {
            let texts = [left, right].map(|value| value.as_term().and_then(Term::as_text));
            return match texts {
                [Some(a), Some(b)] if a.len() + b.len() < 1_000 => {
                    Value::term(Term::text(&[a, b].concat()))
                }
                _ => Value::unknown(
                    self.refusal("the status depends on a text that is put together here"),
                    true,
                ),
            };
        }
        let (left, right) = (with_default(left), with_default(right));
        if !self.can_pair(&left, &right) {
            return Value::unknown(Refusal::too_large(self.line), true);
        }
        left.flat_map(|a| right.map(|b| self.arithmetic(op, a, b)))
    }

    fn arithmetic(&self, op: BinaryOp, a: &Leaf, b: &Leaf) -> Leaf {
        let operator = match op {
            BinaryOp::Add => Operator::Add,
            BinaryOp::Subtract => Operator::Subtract,
            BinaryOp::Multiply => Operator::Multiply,
            BinaryOp::Divide => Operator::Divide,
            _ => {
                let numbers = [a, b].map(|leaf| leaf.as_term().and_then(Term::as_number));
                return match (op, numbers) {
                    (BinaryOp::Power, [Some(a), Some(b)]) if b.fract() == 0.0 => {
                        Leaf::of(Term::number(a.powi(b as i32)))
                    }
                    _ => Leaf::unknown(self.refusal("the status depends on `%` or `^`"), true),
                };
            }
        };
        match (operator, a, b) {
            (_, Leaf::Term(a, _), Leaf::Term(b, _)) => Leaf::of(Term::arithmetic(operator, a, b)),
            (
                Operator::Add | Operator::Subtract,
                Leaf::Carried(carried, added),
                Leaf::Term(more, _),
            )
            | (Operator::Add, Leaf::Term(more, _), Leaf::Carried(carried, added)) => {
                let added = match added.as_number() == Some(0.0) && operator == Operator::Add {
                    true => more.clone(),
                    false => Term::arithmetic(operator, added, more),
                };
                Leaf::Carried(carried.clone(), added)
            }
            (_, Leaf::Term(..), vague) | (_, vague, _) => Leaf::unknown(vague.why(self.line), true),
        }
    }
}

/// `replicas or 0` as one term, so that a comparison of two such is one test and not four.
fn with_default(value: &Value) -> Value {
    let [before @ .., (when, Leaf::Term(a, _)), (_, Leaf::Term(b, _))] = value.cases() else {
        return value.clone();
    };
    let is_set = b.as_constant().is_some();
    let (field, default) = if is_set { (a, b) } else { (b, a) };
    let is_plain = default.as_number().is_some_and(f64::is_finite) || default.as_text().is_some();
    // To ask for the maps above a field as well changes nothing.
    let when = when.signed(is_set);
    let tested = when
        .parts(true)
        .iter()
        .map(|part| match part.as_literal()? {
            (Atom::Set(term) | Atom::Truthy(term), true) if is_within(field, term) => Some(term),
            _ => None,
        });
    let tested: Option<Vec<_>> = tested.collect();
    if !(is_plain
        && matches!(**field, Kind::Field(..))
        && tested.is_some_and(|all| all.contains(&field)))
    {
        return value.clone();
    }
    let last = Leaf::of(Term::new(Kind::Or(field.clone(), default.clone())));
    Choice::of(
        before
            .iter()
            .cloned()
            .chain([(Condition::always(true), last)]),
    )
}
