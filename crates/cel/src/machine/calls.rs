//! Finds the overload that fits the arguments, and runs it.

use super::{Cause, Failure, Machine, Outcome};
use crate::Release;
use crate::hints;
use crate::syntax::{Call, Expr};
use crate::value::Value;

/// The steps for the dispatch itself.
const CALL: u64 = 4;

impl Machine<'_> {
    pub(super) fn call(&mut self, expr: &Expr, call: &Call) -> Outcome {
        if let ("or" | "orValue", [first, second], [_]) =
            (&*call.name, &call.args[..], &call.overloads[..])
        {
            return self.alternative(first, second, call.name == "orValue");
        }
        let mut args = Vec::with_capacity(call.args.len());
        for arg in &call.args {
            // Only an unchecked call can be to an unknown function.
            let value = self.evaluate(arg).map_err(|mut failure| {
                if call.overloads.is_empty() && hints::is_namespaced(call) && !failure.is_final() {
                    failure.cause =
                        Cause::Explained(hints::unknown_function(self.context.environment, call));
                }
                failure
            })?;
            args.push(value);
        }
        self.dispatch(expr, call, &args)
    }

    fn dispatch(&mut self, expr: &Expr, call: &Call, args: &[Value]) -> Outcome {
        // Any function may read all of a string. One that walks a list accounts for that itself.
        let is_flat =
            |arg: &&Value| matches!(arg, Value::String(_) | Value::Bytes(_) | Value::Opaque(_));
        self.context
            .work(CALL + args.iter().filter(is_flat).map(Value::weight).sum::<u64>())?;
        let Some(overload) = call
            .overloads
            .iter()
            .find(|overload| overload.accepts(args))
        else {
            return Err(self.mismatch(expr, call, args));
        };
        let result = (overload.function.run)(self.context, args);
        let cost = match (&result, call.overloads.len()) {
            (Ok(result), 1) => (overload.function.cost)(args, result),
            _ => 1,
        };
        self.context.charge(cost)?;
        self.context.built(result?)
    }

    fn mismatch(&mut self, expr: &Expr, call: &Call, args: &[Value]) -> Box<Failure> {
        /// Looking for a similar name is slow.
        const HINT: u64 = 2_000;
        if !call.overloads.is_empty() {
            let types: Vec<_> = args.iter().map(Value::type_name).collect();
            let message = format!("no such overload: {}({})", call.name, types.join(", "));
            return Failure::new(message, Cause::Arguments(call.name.clone()));
        }
        if let Err(failure) = self.context.work(HINT) {
            return failure;
        }
        let name = if args.len() > 2 {
            format!("{} {}", call.name, expr.id)
        } else {
            call.name.clone()
        };
        let mut failure = Failure::unsupported(&name, &Vec::from_iter(args));
        failure.cause = Cause::Explained(hints::unknown_function(self.context.environment, call));
        failure.span = Some(call.name_span.clone());
        failure
    }

    /// `or` and `orValue` leave their argument alone unless they need it.
    fn alternative(&mut self, first: &Expr, second: &Expr, unwrap: bool) -> Outcome {
        match self.evaluate(first)? {
            Value::Optional(None) => self.evaluate(second),
            Value::Optional(Some(inner)) if unwrap => Ok((*inner).clone()),
            some @ Value::Optional(_) => Ok(some),
            other if self.context.environment.cel_go < Release::V0_29 => Ok(other),
            _ => Err(Failure::explained(
                "no such overload",
                "This needs an optional before it, as in `a.?b.orValue(…)`.",
            )),
        }
    }
}
