//! A test that has the same outcome for every resource.
//!
//! The usual forms are `x == "A" or "B"`, `x ~= "A" or x ~= "B"`, `x == "A" and x == "B"`, `not x
//! == y`, `x == {}`, `if #list then`, and a misspelled result of `type`.
//!
//! ```lua
//! local phase = obj.status and obj.status.phase
//! if phase == "Failed" or "Error" then
//!   return { status = "Degraded" }
//! end
//! return { status = "Healthy" }
//! ```
//!
//! ```lua
//! local phase = obj.status and obj.status.phase
//! if phase == "Failed" or phase == "Error" then
//!   return { status = "Degraded" }
//! end
//! return { status = "Healthy" }
//! ```

use std::collections::HashMap;

use healthpad_lua::syntax::{BinaryOp, Expr, ExprKind, Node, UnaryOp};
use healthpad_manifest::Fix;

use super::Rule;
use crate::analysis::expr::{
    call_of, comparison, contains, evident_type, literal_type, operands, string,
};
use crate::analysis::names::Variable;
use crate::lint::hit::Hit;
use crate::lint::script::{Script, is_condition};

pub const RULE: Rule = Rule::warning("constant-condition", check);

const TYPES: [&str; 9] = [
    "nil", "boolean", "number", "string", "table", "function", "userdata", "thread", "channel",
];

fn check(script: &Script) -> Vec<Hit> {
    script.each_expr(|expr, ancestors| match &expr.kind {
        ExprKind::Binary(op @ (BinaryOp::And | BinaryOp::Or), left, right) => {
            let continues_chain = matches!(ancestors.last(), Some(Node::Expr(Expr { kind: ExprKind::Binary(outer, ..), .. })) if outer == op);
            let bare = (*op == BinaryOp::Or).then(|| bare_alternative(script, left, right)).flatten();
            bare.or_else(|| (!continues_chain).then(|| contradiction(script, expr, *op)).flatten())
        }
        ExprKind::Binary(op @ (BinaryOp::Equal | BinaryOp::NotEqual), left, right) => {
            misplaced_not(script, expr, *op, left, right).or_else(|| never_equal(script, expr).filter(|_| !is_idle_guard(expr, ancestors)))
        }
        ExprKind::Unary(UnaryOp::Length, _) if is_condition(ancestors) => {
            let is_whole = matches!(ancestors.last(), Some(Node::Expr(Expr { kind: ExprKind::Binary(..), .. }) | Node::Statement(_)));
            let message = format!("{} counts as true even when it is 0: only nil and false do not.", script.quote(expr));
            Some(Hit::at(&expr.span, message).with(is_whole.then(|| Fix::write(&expr.span, format!("{} > 0", script.text(expr))))))
        }
        _ => None,
    })
}

/// `x == "A" or "B"`
fn bare_alternative(script: &Script, left: &Expr, right: &Expr) -> Option<Hit> {
    let test = operands(left, BinaryOp::Or)
        .into_iter()
        .rev()
        .find(|operand| literal_type(operand).is_none())?;
    let test = comparison(test).filter(|test| test.is_equal)?;
    literal_type(right).filter(|kind| {
        matches!(*kind, "string" | "number") && literal_type(test.literal) == Some(kind)
    })?;
    let message = format!(
        "{} alone is always true: it is not compared with anything.",
        script.quote(right)
    );
    let fix = Fix::write(
        &right.span,
        format!("{} == {}", script.text(test.subject), script.text(right)),
    );
    Some(Hit::at(&right.span, message).with(fix))
}

/// `x == "A" and x == "B"`, and `x ~= "A" or x ~= "B"`
fn contradiction(script: &Script, chain: &Expr, op: BinaryOp) -> Option<Hit> {
    let is_and = op == BinaryOp::And;
    let value = |literal| {
        string(literal).map_or_else(|| script.text(literal).into(), |text| format!("{text:?}"))
    };
    let mut seen = HashMap::new();
    let tests = operands(chain, op).into_iter().filter_map(comparison);
    let mut tests = tests.filter(|test| {
        test.is_equal == is_and && !contains(Node::Expr(test.subject), Expr::is_call)
    });
    let test = tests.find(|test| {
        *seen
            .entry(script.text(test.subject))
            .or_insert_with(|| value(test.literal))
            != value(test.literal)
    })?;
    let subject = script.quote(test.subject);
    let message = match is_and {
        true => format!(
            "This is never true: {subject} cannot equal two values at once. Was `or` meant?"
        ),
        false => format!(
            "This is always true: {subject} always differs from one of two values. Was `and` meant?"
        ),
    };
    Some(Hit::at(&chain.span, message))
}

/// `not x == y`
fn misplaced_not(
    script: &Script,
    expr: &Expr,
    op: BinaryOp,
    left: &Expr,
    right: &Expr,
) -> Option<Hit> {
    let ExprKind::Unary(UnaryOp::Not, inner) = &left.kind else {
        return None;
    };
    if evident_type(right) == Some("boolean") {
        return None;
    }
    let opposite = if op == BinaryOp::Equal { "~=" } else { "==" };
    let message = format!(
        "`not` applies to {} alone, so this compares true or false with {}.",
        script.quote(inner),
        script.quote(right)
    );
    let fix = Fix::write(
        &expr.span,
        format!("{} {opposite} {}", script.text(inner), script.text(right)),
    );
    Some(Hit::at(&expr.span, message).with(fix))
}

/// `x == {}`, `#x == "0"` and `type(x) == nil`
fn never_equal(script: &Script, expr: &Expr) -> Option<Hit> {
    let test = comparison(expr)?;
    let kind = literal_type(test.literal)?;
    let reason = if kind == "table" {
        "a new table equals no other. `next(t) == nil` tests for an empty one".into()
    } else if call_of(test.subject, "type").is_some() {
        let is_type = string(test.literal).is_some_and(|name| TYPES.contains(&name));
        (!is_type).then(|| {
            format!(
                "`type` gives a string such as \"nil\", \"number\" or \"table\", never {}",
                script.quote(test.literal)
            )
        })?
    } else {
        let other = evident_type(test.subject).filter(|other| *other != kind)?;
        format!(
            "{} is a {other}, which never equals {}",
            script.quote(test.subject),
            script.quote(test.literal)
        )
    };
    Some(Hit::at(
        &expr.span,
        format!("This is always {}: {reason}.", !test.is_equal),
    ))
}

/// In `t ~= {} and t.ready`, the second test does the work of the first.
fn is_idle_guard(expr: &Expr, ancestors: &[Node]) -> bool {
    let table = comparison(expr)
        .filter(|test| !test.is_equal)
        .and_then(|test| Variable::of(test.subject));
    matches!(ancestors.last(), Some(Node::Expr(Expr { kind: ExprKind::Binary(BinaryOp::And, _, next), .. }))
        if next.span != expr.span && table.is_some_and(|table| table.appears_in(next)))
}
