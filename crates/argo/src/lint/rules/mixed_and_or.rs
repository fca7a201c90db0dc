//! A condition mixes `and` with `or`, and reads as if the `or` were grouped first. Lua groups the
//! `and` first.
//!
//! `a and b or c and d`, the value idiom `test and this or that`, and conditions whose line breaks
//! show the grouping are not reported. Both groupings are offered as fixes, and neither is applied
//! unseen.
//!
//! ```lua
//! local phase = obj.status and obj.status.phase
//! if phase == "Ready" or phase == "Idle" and not obj.spec.paused then
//!   return { status = "Healthy" }
//! end
//! return { status = "Progressing" }
//! ```
//!
//! ```lua
//! local phase = obj.status and obj.status.phase
//! if (phase == "Ready" or phase == "Idle") and not obj.spec.paused then
//!   return { status = "Healthy" }
//! end
//! return { status = "Progressing" }
//! ```

use healthpad_lua::syntax::{BinaryOp, Expr, ExprKind, UnaryOp};
use healthpad_manifest::Fix;

use super::Rule;
use crate::analysis::expr::{comparison, operands};
use crate::lint::hit::Hit;
use crate::lint::script::{Script, is_condition};

pub const RULE: Rule = Rule::warning("mixed-and-or", check);

fn check(script: &Script) -> Vec<Hit> {
    script.each_expr(|expr, ancestors| {
        let ExprKind::Binary(BinaryOp::Or, left, right) = &expr.kind else { return None };
        let neighbour = *operands(left, BinaryOp::Or).last()?;
        let (before, after) = (operands(neighbour, BinaryOp::And), operands(right, BinaryOp::And));
        let (a, b) = (*before.last()?, after[0]);
        let is_broken_at_or = script.line(&a.span) != script.line(&b.span);
        let is_on_one_line = |chain: &Expr| !script.text(chain).contains('\n');
        if is_broken_at_or && is_on_one_line(neighbour) && is_on_one_line(right) {
            return None;
        }
        let is_test = is_condition(ancestors) || (comparison(a).is_some() && comparison(b).is_some());
        let (group, alternatives) = match (before.len(), after.len()) {
            (1, 2..) if is_test && !are_opposite(script, a, b) => (&**right, left.span.start..b.span.end),
            (2.., 1) if is_test && belongs_with(script, b, &before) => (neighbour, a.span.start..b.span.end),
            _ => return None,
        };
        let lone = if before.len() == 1 { a } else { b };
        let message = format!("`and` binds tighter than `or`, so {} alone makes this true, whatever the `and` asks. Add parentheses to say which is meant.", script.quote(lone));
        let hit = Hit::at(&(neighbour.span.start..right.span.end), message)
            .with(Fix::wrap(&alternatives, "(", ")", "Group the `or` first"))
            .with(Fix::wrap(&group.span, "(", ")", "Keep the present meaning"));
        Some(hit)
    })
}

/// What a test is about, and whether it asks for that to be so.
fn subject<'t>(script: &Script<'t>, test: &Expr) -> (&'t str, bool) {
    match (&test.without_parentheses().kind, comparison(test)) {
        (_, Some(test)) => (
            script.text(test.subject),
            test.is_equal != matches!(test.literal.kind, ExprKind::Nil),
        ),
        (ExprKind::Unary(UnaryOp::Not, inner), _) => (script.text(inner), false),
        _ => (script.text(test), true),
    }
}

/// `x == nil or x ~= nil and …` means the same however it is grouped, and so does `not x or x.y and …`.
fn are_opposite(script: &Script, a: &Expr, b: &Expr) -> bool {
    let ((a, wants_a), (b, wants_b)) = (subject(script, a), subject(script, b));
    !wants_a && wants_b && b.starts_with(a)
}

/// Whether `last` is a second choice for the test before it, or leans on a guard before that.
fn belongs_with(script: &Script, last: &Expr, chain: &[&Expr]) -> bool {
    let (about, _) = subject(script, last);
    let Some((previous, guards)) = chain.split_last() else {
        return false;
    };
    let is_guard = |guard: &&Expr| match subject(script, guard) {
        (guarded, true) => about
            .strip_prefix(guarded)
            .is_some_and(|rest| rest.starts_with(['.', '['])),
        _ => false,
    };
    subject(script, previous).0 == about || guards.iter().any(is_guard)
}
