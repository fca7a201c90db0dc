//! What cel-go refuses as it turns an unchecked tree into a program. It also works out
//! constant conversions and patterns at that point, so their errors count even if they would
//! never be reached.

use super::{Cause, Context, Failure, Machine, Outcome, Recorder};
use crate::hints;
use crate::syntax::{Call, Expr, Kind};
use crate::value::Value;

const CONVERSIONS: [&str; 9] = [
    "bool",
    "bytes",
    "double",
    "duration",
    "int",
    "string",
    "timestamp",
    "type",
    "uint",
];

/// Whether the expression is a constant.
pub fn prepare(expr: &Expr, context: &mut Context) -> Outcome<bool> {
    let mut has_constant_parts = true;
    for child in expr.kind.children() {
        has_constant_parts &= prepare(child, context)?;
    }
    node(expr, has_constant_parts, context).map_err(|mut failure| {
        failure.span.get_or_insert_with(|| expr.span.clone());
        failure
    })
}

fn node(expr: &Expr, has_constant_parts: bool, context: &mut Context) -> Outcome<bool> {
    let call = match &expr.kind {
        Kind::Call(call) => call,
        Kind::Literal(_) | Kind::List(_) | Kind::Map(_) => return Ok(has_constant_parts),
        Kind::Message(name) => return Err(format!("unknown type: {name}").into()),
        _ => return Ok(false),
    };
    if !has_possible_arity(call) {
        let args = ["", "arg", "lhs, rhs"]
            .get(call.args.len())
            .unwrap_or(&"...");
        let hint = hints::usage(context.environment, &call.name)
            .unwrap_or_else(|| hints::unknown_function(context.environment, call));
        return Err(Failure::new(
            format!("no such overload: {}({args})", call.name),
            Cause::Explained(hint),
        ));
    }
    if let ("matches", [_, pattern]) = (&*call.name, &call.args[..])
        && let Some(pattern) = pattern.string_literal()
    {
        context.pattern(pattern)?;
    }
    let is_constant =
        has_constant_parts && call.args.len() == 1 && CONVERSIONS.contains(&&*call.name);
    if is_constant {
        Machine::new(context, &Value::Null, Recorder::new(false)).evaluate(expr)?;
    }
    Ok(is_constant)
}

/// A function with one implementation, of one or two arguments, is bound before it is called.
fn has_possible_arity(call: &Call) -> bool {
    let Some(first) = call.overloads.first() else {
        return !call.args.is_empty();
    };
    let arity = first.signature.parameters.len();
    let is_bound = call.overloads.len() == 1 || !first.function.is_guarded;
    !is_bound || !matches!(arity, 1 | 2) || arity == call.args.len()
}
