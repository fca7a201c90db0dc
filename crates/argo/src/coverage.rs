//! Which parts of a script a set of cases reaches.

use std::collections::{BTreeMap, HashSet};

use healthpad_check::{Branch, Coverage, Status};
use healthpad_lua::syntax::{Expr, ExprKind, Node, StatementKind, Tree, walk};
use healthpad_lua::trace::Trace;
use healthpad_manifest::Span;

use crate::{Assessment, HealthScript};

/// `runs` are what [`HealthScript::trace`] gave for each case. None without a script that compiles.
pub fn of(check: &HealthScript, runs: &[(Assessment, Trace)]) -> Option<Coverage> {
    let script = check.script()?;
    let mut sum = script.blank_trace();
    let mut reached = Vec::new();
    for (assessment, trace) in runs {
        reached.extend(assessment.result.as_ref().map(|verdict| verdict.status));
        add(&mut sum, trace);
    }
    let mut lines = BTreeMap::new();
    for statement in &sum.statements {
        let runs = lines.entry(statement.line).or_insert(u32::MAX);
        *runs = statement.runs.min(*runs);
    }
    let returnable = returnable(script.tree(), &sum);
    let is_unreached = |status: &Status| returnable.contains(status) && !reached.contains(status);
    let branches = sum.conditions.into_iter().map(|condition| Branch {
        line: condition.line,
        span: condition.span,
        held: condition.held,
        failed: condition.failed,
    });
    Some(Coverage {
        lines,
        branches: branches.collect(),
        unreached: Status::VALID.into_iter().filter(is_unreached).collect(),
        cut: sum.cut,
    })
}

fn add(sum: &mut Trace, trace: &Trace) {
    for (sum, statement) in sum.statements.iter_mut().zip(&trace.statements) {
        sum.runs += statement.runs;
    }
    for (sum, condition) in sum.conditions.iter_mut().zip(&trace.conditions) {
        sum.held += condition.held;
        sum.failed += condition.failed;
    }
    sum.cut |= trace.cut;
}

/// The statuses that the script spells out as values. `"Degraded"` is also the name of a condition
/// and of a phase, so it does not count where it is compared, or handed to a function that ran.
fn returnable(tree: &Tree, sum: &Trace) -> Vec<Status> {
    let not_run = sum
        .statements
        .iter()
        .filter(|statement| statement.runs == 0);
    let not_run = not_run.map(|statement| &statement.span).collect();
    let mut statuses = Vec::new();
    walk(&tree.body, |node, ancestors| {
        if let Node::Expr(expr) = node
            && let ExprKind::String(text) = &expr.kind
            && let Some(status) = str::from_utf8(text).ok().and_then(Status::named)
            && is_value(expr, ancestors, &not_run)
        {
            statuses.push(status);
        }
    });
    statuses
}

fn is_value(expr: &Expr, ancestors: &[Node], not_run: &HashSet<&Span>) -> bool {
    let never_ran = || ancestors.iter().any(|node| not_run.contains(node.span()));
    let is_given = |value: &Expr| value.span.contains(&expr.span.start);
    for ancestor in ancestors.iter().rev() {
        let kind = match ancestor {
            Node::Expr(outer) => &outer.kind,
            Node::Statement(statement) => {
                return match &statement.kind {
                    StatementKind::Assign { targets, .. } => targets.iter().any(may_hold_status),
                    kind => matches!(kind, StatementKind::Local { .. } | StatementKind::Return(_)),
                };
            }
        };
        match kind {
            // `condition.status or "Unknown"` is a default for a condition.
            ExprKind::Binary(op, left, _) if op.is_logical() => {
                if matches!(&left.kind, ExprKind::Index { .. }) && is_named(left, "status") {
                    return false;
                }
            }
            ExprKind::Parenthesized(_) => {}
            ExprKind::Table(fields) => {
                let field = fields.iter().find(|field| is_given(&field.value));
                let key = field.and_then(|field| field.key.as_ref());
                return key.is_some_and(|key| !is_string(key, "message"));
            }
            ExprKind::Call { .. } => return never_ran(),
            _ => return false,
        }
    }
    false
}

fn may_hold_status(target: &Expr) -> bool {
    !matches!(target.kind, ExprKind::Index { .. }) || is_named(target, "status")
}

fn is_named(field: &Expr, name: &str) -> bool {
    matches!(&field.kind, ExprKind::Index { key, .. } if is_string(key, name))
}

fn is_string(expr: &Expr, text: &str) -> bool {
    matches!(&expr.kind, ExprKind::String(bytes) if bytes.eq_ignore_ascii_case(text.as_bytes()))
}
