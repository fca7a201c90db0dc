//! Texts are joined with `+`. Lua adds only numbers, and joins with `..`. The fix is safe if each `+`
//! has a text beside it: in `a + b + " pods"`, the first may well be a sum.
//!
//! ```lua
//! return { status = "Healthy", message = obj.kind + " is up" }
//! ```
//!
//! ```lua
//! return { status = "Healthy", message = obj.kind .. " is up" }
//! ```

use healthpad_lua::syntax::{BinaryOp, Expr, ExprKind, Node};
use healthpad_manifest::{Edit, Fix};

use super::Rule;
use crate::analysis::expr::{operands, string};
use crate::lint::hit::Hit;
use crate::lint::script::Script;

pub const RULE: Rule = Rule::error("plus-on-text", check);

fn check(script: &Script) -> Vec<Hit> {
    let is_sum = |expr: &Expr| matches!(expr.kind, ExprKind::Binary(BinaryOp::Add, ..));
    script.each_expr(|expr, ancestors| {
        if !is_sum(expr) || matches!(ancestors.last(), Some(Node::Expr(parent)) if is_sum(parent)) {
            return None;
        }
        let parts = operands(expr, BinaryOp::Add);
        parts.iter().find(|part| is_words(part))?;
        // A gap with a comment in it is left for its author.
        let edits = parts.windows(2).map(|pair| {
            let span = pair[0].span.end..pair[1].span.start;
            let gap = &script.source[span.clone()];
            let text = if gap.contains('\n') {
                gap.replace('+', " .. ")
            } else {
                " .. ".into()
            };
            (gap.trim() == "+").then_some(Edit { span, text })
        });
        let has_number = parts
            .iter()
            .any(|part| matches!(part.kind, ExprKind::Number(_)));
        let is_operand = matches!(ancestors.last(), Some(Node::Expr(Expr { kind: ExprKind::Binary(op, ..), .. })) if op.is_arithmetic());
        let only_joins = parts.windows(2).all(|pair| pair.iter().any(|part| is_words(part)));
        let fix = edits.collect::<Option<_>>().map(|edits| Fix {
            title: "Use `..` instead".into(),
            is_safe: only_joins && !has_number && !is_operand,
            edits,
        });
        Some(
            Hit::at(
                &expr.span,
                "`+` adds numbers, and fails on text. In Lua, `..` joins texts.",
            )
            .with(fix),
        )
    })
}

/// A text that Lua does not take for a number.
fn is_words(expr: &Expr) -> bool {
    string(expr).map(str::trim).is_some_and(|text| {
        let starts_as_number = text.starts_with(|c: char| c.is_ascii_digit() || "+-.".contains(c))
            && text.contains(|c: char| c.is_ascii_digit());
        // `inf` and `nan` are numbers too.
        !starts_as_number && text.parse::<f64>().is_err()
    })
}
