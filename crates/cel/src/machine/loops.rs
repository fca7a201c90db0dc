//! The macros that bind a variable. Their costs are those of what cel-go expands them to.

use super::{Cause, Failure, LIST_COST, Machine, Notice, Outcome};
use crate::library::sorted_by;
use crate::syntax::{Expr, Loop, Macro};
use crate::value::Value;

impl Machine<'_> {
    pub(super) fn each(&mut self, expr: &Expr, each: &Loop) -> Outcome {
        let range = self.evaluate(&each.range)?;
        if matches!(each.kind, Macro::OptMap | Macro::OptFlatMap) {
            return self.map_optional(each, &range);
        }
        let keys: Vec<_>;
        let items = match &range {
            Value::List(list) => &list.items,
            Value::Map(map) => {
                self.context.work(map.entries.len() as u64 * Value::SLOT)?;
                keys = map.entries.keys().map(|key| key.value()).collect();
                &keys
            }
            _ => return Err(not_iterable(&range)),
        };
        if items.is_empty() && each.kind == Macro::All {
            self.recorder.notice(expr, || Notice::AllOfNothing);
        }
        let result = match each.kind {
            Macro::All => self.search(each, items, false),
            Macro::Exists => self.search(each, items, true),
            Macro::ExistsOne => self.count(each, items).map(|count| Value::Bool(count == 1)),
            Macro::SortBy => self.sort(each, &range, items),
            _ => self.collect(each, items),
        }?;
        self.context.charge(1)?;
        self.context.built(result)
    }

    fn turn<T>(
        &mut self,
        each: &Loop,
        (turn, item): (usize, &Value),
        run: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.locals.push((each.variable.clone(), item.clone()));
        if self.recorder.is_tracing {
            self.recorder.watcher.turn(each, turn);
        }
        self.recorder.turns.push(turn);
        let result = run(self);
        self.recorder.turns.pop();
        self.locals.pop();
        result
    }

    fn search(&mut self, each: &Loop, items: &[Value], decider: bool) -> Outcome {
        let mut undecided = Ok(Value::Bool(!decider));
        let test_cost = 2 + u64::from(decider);
        for item in items.iter().enumerate() {
            self.context.charge(test_cost + 1)?;
            if self.turn(each, item, |machine| {
                machine.decides(&each.body, decider, &mut undecided)
            })? {
                self.context.charge(if item.0 + 1 < items.len() {
                    test_cost
                } else {
                    0
                })?;
                return Ok(Value::Bool(decider));
            }
        }
        undecided
    }

    fn count(&mut self, each: &Loop, items: &[Value]) -> Outcome<u64> {
        let (mut count, mut failed) = (0, Ok(()));
        for item in items.iter().enumerate() {
            count += u64::from(self.turn(each, item, |machine| {
                machine.passes(&each.body, &mut failed)
            })?);
        }
        self.context.charge(2 * count + 1)?;
        failed.map(|()| count)
    }

    fn collect(&mut self, each: &Loop, items: &[Value]) -> Outcome {
        let is_filter = each.kind == Macro::Filter;
        let guard = if is_filter {
            Some(&each.body)
        } else {
            each.guard.as_ref()
        };
        let (mut values, mut failed) = (Vec::new(), Ok(()));
        self.context.charge(LIST_COST)?;
        for item in items.iter().enumerate() {
            self.turn(each, item, |machine| {
                let passes = guard.map_or(Ok(true), |guard| machine.passes(guard, &mut failed))?;
                if passes && failed.is_ok() {
                    values.push(if is_filter {
                        item.1.clone()
                    } else {
                        machine.evaluate(&each.body)?
                    });
                    machine
                        .context
                        .charge(LIST_COST + 2 + u64::from(is_filter))?;
                }
                Outcome::Ok(())
            })?;
        }
        values.shrink_to_fit();
        failed.map(|()| Value::list(values))
    }

    /// cel-go goes on after an error in a loop's condition, and reports the last one.
    fn passes(&mut self, condition: &Expr, failed: &mut Outcome<()>) -> Outcome<bool> {
        let mut undecided = Ok(Value::Null);
        let passes = self.decides(condition, true, &mut undecided)?;
        if let Err(failure) = undecided {
            *failed = Err(failure);
        }
        Ok(passes)
    }

    fn sort(&mut self, each: &Loop, range: &Value, items: &[Value]) -> Outcome {
        let keys = self.collect(each, items)?;
        if !matches!(range, Value::List(_)) {
            return Err(Failure::unsupported("@sortByAssociatedKeys", &[range]));
        }
        sorted_by(self.context, range, &keys)
    }

    fn map_optional(&mut self, each: &Loop, optional: &Value) -> Outcome {
        let Value::Optional(inner) = optional else {
            let message = format!("no such overload: hasValue({})", optional.type_name());
            return Err(Failure::new(message, Cause::Other));
        };
        self.context.charge(2)?;
        let Some(inner) = inner else {
            return Ok(Value::Optional(None));
        };
        self.context.charge(LIST_COST + 2)?;
        let value = self.turn(each, (0, inner), |machine| machine.evaluate(&each.body))?;
        self.context.built(if each.kind == Macro::OptMap {
            Value::optional(Some(value))
        } else {
            value
        })
    }
}

fn not_iterable(range: &Value) -> Box<Failure> {
    let (go_type, hint) = match range {
        Value::Optional(_) => (
            "*types.Optional".into(),
            "Give the optional a default first: `.orValue([])`.",
        ),
        _ => {
            let name = range
                .type_name()
                .trim_start_matches("google.protobuf.")
                .trim_end_matches("_type");
            (
                format!("types.{}{}", name[..1].to_uppercase(), &name[1..]),
                "Only a list or a map has items to go through.",
            )
        }
    };
    Failure::explained(format!("got '{go_type}', expected iterable type"), hint)
}
