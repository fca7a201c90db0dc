//! The statements and branches of a script, for a search to reach.

use healthpad_check::notes::{Goal, Way};
use healthpad_lua::syntax::{ExprKind, Node, StatementKind, walk};
use healthpad_manifest::{Lines, Span};

use crate::HealthScript;

pub fn of(check: &HealthScript) -> Vec<Goal> {
    let Some(script) = check.script() else {
        return Vec::new();
    };
    let (source, blank, mut goals) = (script.source(), script.blank_trace(), Vec::new());
    let lines = Lines::of(source);
    let mut add = |span: &Span, end: usize, ways: &[Way], is_part| {
        let text = source.get(span.start..end).unwrap_or_default();
        let goal = |&way| Goal::new(span.into(), way, lines.number(span.start), text);
        goals.extend(ways.iter().map(goal).map(|it| Goal { is_part, ..it }));
    };
    let is_condition = |span: &Span| {
        let at = blank
            .conditions
            .binary_search_by_key(&span.start, |it| it.span.start);
        at.is_ok_and(|at| blank.conditions[at].span == *span)
    };
    // Each statement, with where the first one within it starts. What follows there is not its own text.
    let mut starts = blank.statements.iter().map(|it| it.span.start).skip(1);
    walk(&script.tree().body, |node, _| match node {
        Node::Statement(statement) if matches!(statement.kind, StatementKind::Label(_)) => {}
        Node::Statement(statement) => {
            let end = starts.next().unwrap_or(usize::MAX).min(statement.span.end);
            add(&statement.span, end, &[Way::Ran], false);
        }
        Node::Expr(expr) => {
            let is_part = !is_condition(&expr.span);
            if !is_part || matches!(expr.kind, ExprKind::Binary(op, ..) if op.is_comparison()) {
                add(
                    &expr.span,
                    expr.span.end,
                    &[Way::Held, Way::Failed],
                    is_part,
                );
            }
        }
    });
    goals
}
