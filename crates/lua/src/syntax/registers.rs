//! gopher-lua refuses a statement whose locals and pending values outgrow a function's registers.
//!
//! The count here is a lower bound, so it refuses nothing that Argo CD runs.

use super::{BinaryOp, Expr, ExprKind, Parsed, Statement, StatementKind, SyntaxError};

/// How many registers gopher-lua gives a function. Each local in scope holds one.
pub const MAX_REGISTERS: usize = 200;
/// A table constructor stores its list items once it holds this many.
pub const ITEMS_PER_BATCH: usize = 50;

/// Checks the statement's own expressions, not the blocks in it. `locals` are in scope before it.
pub fn check(statement: &Statement, locals: usize) -> Parsed<()> {
    let needed = match &statement.kind {
        StatementKind::Local { values, .. }
        | StatementKind::Return(values)
        | StatementKind::GenericFor { values, .. } => side_by_side(values),
        StatementKind::Assign { targets, values } => most(targets.iter().chain(values)),
        StatementKind::If { arms, .. } => most(arms.iter().map(|arm| &arm.condition)),
        StatementKind::Call(value)
        | StatementKind::While {
            condition: value, ..
        } => needs(value),
        _ => 0,
    };
    // A single value may be read in place, or go straight to the local that it is assigned to.
    if needed <= 1 || locals + needed <= MAX_REGISTERS {
        return Ok(());
    }
    let message = format!(
        "this statement holds too many values at once: Argo CD allows {MAX_REGISTERS}, \
         counting locals, arguments and the parts of a `..` chain"
    );
    let span = statement.span.clone();
    Err(SyntaxError::new(message, statement.line, span))
}

fn needs(expr: &Expr) -> usize {
    match &expr.kind {
        ExprKind::Call {
            function,
            arguments,
        } => needs(function).max(1 + side_by_side(arguments)),
        ExprKind::MethodCall {
            object, arguments, ..
        } => needs(object).max(2 + side_by_side(arguments)),
        ExprKind::Binary(BinaryOp::Concat, left, right) => needs(left).max(1 + needs(right)),
        ExprKind::Binary(_, left, right) => needs(left).max(needs(right)),
        ExprKind::Index { object, key } => needs(object).max(needs(key)),
        ExprKind::Unary(_, inside) | ExprKind::Parenthesized(inside) => needs(inside),
        ExprKind::Table(fields) => {
            let items = fields.iter().filter(|field| field.key.is_none());
            let in_list = items
                .enumerate()
                .map(|(held, item)| 1 + held % ITEMS_PER_BATCH + needs(&item.value));
            let keyed = fields.iter().filter(|field| field.key.is_some());
            in_list.fold(most(keyed.map(|field| &field.value)).max(1), usize::max)
        }
        _ => 1,
    }
}

/// Each value stays in its register while the next is worked out.
fn side_by_side(values: &[Expr]) -> usize {
    let each = values.iter().enumerate();
    each.map(|(held, value)| held + needs(value))
        .fold(0, usize::max)
}

fn most<'a>(values: impl Iterator<Item = &'a Expr>) -> usize {
    values.map(needs).fold(0, usize::max)
}
