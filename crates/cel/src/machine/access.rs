//! Variables, fields and items.

use std::rc::Rc;

use super::{Cause, Failure, Machine, Outcome};
use crate::syntax::Expr;
use crate::typing::Type;
use crate::value::{Key, Value};

impl Machine<'_> {
    pub(super) fn name(&mut self, expr: &Expr, name: &Rc<str>) -> Outcome {
        if let Some((_, value)) = self.locals.iter().rfind(|(local, _)| local == name) {
            self.context.charge(1)?;
            return Ok(value.clone());
        }
        let key = Value::String(name.clone());
        let found = find(self.variables, &key)?;
        if let (None, Some(name)) = (found, Type::called(name, self.context.environment)) {
            return Ok(Value::Type(name));
        }
        self.context.charge(1)?;
        self.recorder.read(expr, self.variables, &key, found);
        let unbound = || Failure::new(no_attribute(name), Cause::Variable(name.to_string()));
        found.cloned().ok_or_else(unbound)
    }

    pub(super) fn select(
        &mut self,
        expr: &Expr,
        operand: &Expr,
        field: &Rc<str>,
        optional: bool,
    ) -> Outcome {
        let container = self.container(expr, operand)?;
        self.get(expr, container, Value::String(field.clone()), optional)
    }

    pub(super) fn has(&mut self, expr: &Expr, operand: &Expr, field: &Rc<str>) -> Outcome {
        let found = self.select(expr, operand, field, true)?;
        Ok(matches!(found, Value::Optional(Some(_))).into())
    }

    pub(super) fn index(
        &mut self,
        expr: &Expr,
        operand: &Expr,
        index: &Expr,
        optional: bool,
    ) -> Outcome {
        let container = self.container(expr, operand)?;
        if matches!(container, Value::Optional(None)) {
            return Ok(container);
        }
        let key = self.evaluate(index)?;
        if Key::of(&key).is_none() {
            let go_type = if matches!(key, Value::Null) {
                "<nil>"
            } else {
                key.go_type()
            };
            return Err(format!("invalid qualifier type: {go_type}").into());
        }
        self.context.cost = self.context.cost.saturating_sub(index.is_access().into());
        self.get(expr, container, key, optional)
    }

    fn container(&mut self, expr: &Expr, operand: &Expr) -> Outcome {
        let mut outcome = self.evaluate(operand);
        // Unchecked, cel-go cannot tell where a variable's name ends, so it quotes the whole path.
        if let Err(failure) = &mut outcome
            && matches!(failure.cause, Cause::Variable(_))
            && !self.context.environment.checks_types
            && let Some(name) = expr.dotted_name()
        {
            self.context.bytes(name.len() * expr.height)?;
            failure.message = no_attribute(&name);
        }
        self.context.charge((!operand.is_access()).into())?;
        outcome
    }

    /// After one optional step, all that follow are optional too.
    fn get(&mut self, expr: &Expr, container: Value, key: Value, optional: bool) -> Outcome {
        let (container, optional) = match container {
            Value::Optional(None) => return Ok(container),
            Value::Optional(Some(inner)) => ((*inner).clone(), true),
            _ => (container, optional),
        };
        self.context.charge(1)?;
        self.context.work(key.weight())?;
        let found = find(&container, &key)?.cloned();
        self.recorder.read(expr, &container, &key, found.as_ref());
        match found {
            _ if optional => Ok(Value::optional(found)),
            Some(value) => Ok(value),
            None => {
                let what = if matches!(container, Value::List(_)) {
                    "index out of bounds"
                } else {
                    "no such key"
                };
                Err(Failure::new(
                    format!("{what}: {}", key.go_text()),
                    Cause::Absent { container, key },
                ))
            }
        }
    }
}

fn find<'a>(container: &'a Value, key: &Value) -> Outcome<Option<&'a Value>> {
    match (container, key.whole_number()) {
        (Value::Map(map), _) => Ok(map.find(key)),
        (Value::List(list), Some(index)) => Ok(usize::try_from(index)
            .ok()
            .and_then(|index| list.items.get(index))),
        (Value::List(_), None) if key.is_number() => {
            Err(format!("unsupported index value {} in list", key.go_text()).into())
        }
        (Value::List(_), None) => Err(Failure::explained(
            format!("unsupported index type '{}' in list", key.type_name()),
            "This is a list, which has items and no fields. Search it with `exists(x, …)`, or take an item with `[0]`.",
        )),
        _ => Ok(None),
    }
}

fn no_attribute(name: &str) -> String {
    format!("no such attribute(s): {name}")
}
