//! Runs a tree with cel-go's meaning, its messages and its costs.

mod access;
mod calls;
mod context;
mod failure;
mod loops;
pub mod operators;
mod prepare;
mod recorder;
mod watcher;

use std::collections::BTreeMap;
use std::rc::Rc;

pub use context::{Context, costed_size, traversal};
pub use failure::{Cause, Failure, Outcome};
pub use prepare::prepare;
pub use recorder::{Notice, Recorder};

use crate::syntax::{Expr, Item, Kind, Operator};
use crate::value::{Key, Map, Value};

const LIST_COST: u64 = 10;
const MAP_COST: u64 = 30;

pub struct Machine<'a> {
    context: &'a mut Context,
    /// A map of the system's variables.
    variables: &'a Value,
    /// The variables of the loops under way, innermost last.
    locals: Vec<(Rc<str>, Value)>,
    pub recorder: Recorder,
}

impl<'a> Machine<'a> {
    pub fn new(context: &'a mut Context, variables: &'a Value, recorder: Recorder) -> Self {
        Machine {
            context,
            variables,
            locals: Vec::new(),
            recorder,
        }
    }

    pub fn evaluate(&mut self, expr: &Expr) -> Outcome {
        let mut outcome = self.context.work(1).and_then(|()| self.node(expr));
        if let Err(failure) = &mut outcome {
            failure.span.get_or_insert_with(|| expr.span.clone());
        }
        self.recorder.value(expr, &outcome);
        outcome
    }

    fn node(&mut self, expr: &Expr) -> Outcome {
        match &expr.kind {
            Kind::Literal(value) => Ok(value.clone()),
            Kind::Name(name) => self.name(expr, name),
            Kind::Select {
                operand,
                field,
                optional,
            } => self.select(expr, operand, field, *optional),
            Kind::Has { operand, field } => self.has(expr, operand, field),
            Kind::Index {
                operand,
                index,
                optional,
            } => self.index(expr, operand, index, *optional),
            Kind::Not(operand) => self.not(operand),
            Kind::Negate(operand) => self.negate(operand),
            Kind::Binary {
                operator,
                left,
                right,
                resolved,
            } => self.binary(expr, *operator, [left, right], *resolved),
            Kind::Logic { decider, terms } => self.logic(*decider, terms),
            Kind::Conditional(parts) => self.conditional(parts),
            Kind::List(items) => self.list(items),
            Kind::Map(entries) => self.map(entries),
            Kind::Message(name) => Err(format!("unknown type: {name}").into()),
            Kind::Call(call) => self.call(expr, call),
            Kind::Loop(each) => self.each(expr, each),
        }
    }

    fn truth(&mut self, expr: &Expr) -> Outcome<bool> {
        match self.evaluate(expr)? {
            Value::Bool(truth) => Ok(truth),
            other => {
                let mut failure = Failure::no_overload(&[&other]);
                failure.span = Some(expr.span.clone());
                Err(failure)
            }
        }
    }

    fn not(&mut self, operand: &Expr) -> Outcome {
        let truth = self.truth(operand)?;
        self.context.charge(1)?;
        Ok(Value::Bool(!truth))
    }

    fn negate(&mut self, operand: &Expr) -> Outcome {
        let operand = self.evaluate(operand)?;
        self.context.charge(1)?;
        operators::negate(&operand)
    }

    fn binary(
        &mut self,
        expr: &Expr,
        operator: Operator,
        [left, right]: [&Expr; 2],
        resolved: bool,
    ) -> Outcome {
        let (a, b) = (self.evaluate(left)?, self.evaluate(right)?);
        self.context
            .charge(operators::cost(operator, resolved, &a, &b))?;
        match (operator, &b) {
            (Operator::Equal | Operator::NotEqual, _) => self.recorder.compared(expr, &a, &b),
            (Operator::In, Value::Map(map)) => self.recorder.read(expr, &b, &a, map.find(&a)),
            _ => {}
        }
        operators::binary(self.context, operator, &a, &b)
    }

    fn logic(&mut self, decider: bool, terms: &[Expr]) -> Outcome {
        let mut undecided = Ok(Value::Bool(!decider));
        for term in terms {
            if self.decides(term, decider, &mut undecided)? {
                return Ok(Value::Bool(decider));
            }
        }
        undecided
    }

    /// A term that decides absorbs the errors of the others. If none does, the first error counts.
    fn decides(&mut self, term: &Expr, decider: bool, undecided: &mut Outcome) -> Outcome<bool> {
        match self.truth(term) {
            Ok(truth) => return Ok(truth == decider),
            Err(failure) if failure.is_final() => return Err(failure),
            Err(failure) => {
                self.context.bytes(failure.message.len() + 128)?;
                if undecided.is_ok() {
                    *undecided = Err(failure);
                }
            }
        }
        Ok(false)
    }

    fn conditional(&mut self, [condition, then, otherwise]: &[Expr; 3]) -> Outcome {
        let branch = if self.truth(condition)? {
            then
        } else {
            otherwise
        };
        let value = self.evaluate(branch)?;
        // cel-go does not charge for the variable at the head of a branch.
        self.context.cost = self.context.cost.saturating_sub(branch.is_access().into());
        Ok(value)
    }

    fn list(&mut self, items: &[Item]) -> Outcome {
        let mut values = Vec::with_capacity(items.len());
        for item in items {
            values.extend(self.item(item, None)?);
        }
        self.context.charge(LIST_COST)?;
        self.context.built(Value::list(values))
    }

    fn map(&mut self, entries: &[(Expr, Item)]) -> Outcome {
        let mut values = BTreeMap::new();
        for (key, item) in entries {
            let written = self.evaluate(key)?;
            self.context.work(written.weight())?;
            let key = Key::of(&written)
                .ok_or_else(|| format!("unsupported key type: {}", written.type_name()))?;
            match self.item(item, Some(&written))? {
                Some(value) => values.insert(key, value),
                None => values.remove(&key),
            };
        }
        self.context.charge(MAP_COST)?;
        self.context.built(Map::value(values, None))
    }

    fn item(&mut self, item: &Item, key: Option<&Value>) -> Outcome<Option<Value>> {
        match self.evaluate(&item.value)? {
            value if !item.optional => Ok(Some(value)),
            Value::Optional(inner) => Ok(inner.as_deref().cloned()),
            value => {
                let what = key.map_or("list element".into(), |key| {
                    format!("entry '{}'", key.go_text())
                });
                Err(format!(
                    "cannot initialize optional {what} from non-optional value {}",
                    value.go_text()
                )
                .into())
            }
        }
    }
}
