//! A loop takes any condition that is `"True"` for success, without asking for its `type`.
//!
//! For some conditions, such as `Failed` or `Stalled`, true is bad. A resource that has one of those
//! is then Healthy.
//!
//! ```lua
//! for _, condition in ipairs((obj.status or {}).conditions or {}) do
//!   if condition.status == "True" then
//!     return { status = "Healthy" }
//!   end
//! end
//! return { status = "Progressing" }
//! ```
//!
//! ```lua
//! for _, condition in ipairs((obj.status or {}).conditions or {}) do
//!   if condition.type == "Ready" and condition.status == "True" then
//!     return { status = "Healthy" }
//!   end
//! end
//! return { status = "Progressing" }
//! ```

use std::collections::HashSet;

use healthpad_lua::syntax::{
    Arm, BinaryOp, Expr, ExprKind, Node, Statement, StatementKind, UnaryOp,
};

use super::Rule;
use crate::analysis::expr::{comparison, contains, member, operands, string, truth};
use crate::analysis::names::{Definition, Variable, assignments};
use crate::lint::hit::Hit;
use crate::lint::script::{Script, is_loop, is_target};
use crate::lint::{Key, MAX_FINDINGS_PER_RULE};

pub const RULE: Rule = Rule::warning("any-condition", check);

const MESSAGE: &str = "Any condition that is true counts as success here, even one such as \
                       `Failed`. Ask for its `type` as well.";

fn check(script: &Script) -> Vec<Hit> {
    let mut tests = script.each_expr(|expr, ancestors| {
        let test = comparison(expr)?;
        let is_true = string(test.literal)? == if test.is_equal { "True" } else { "False" };
        let turn = ancestors.iter().rposition(is_loop)?;
        (is_true && field_of_condition(script, test.subject) == Some("status"))
            .then(|| (expr, ancestors[turn..].to_vec()))
    });
    tests.truncate(MAX_FINDINGS_PER_RULE);
    if tests.is_empty() {
        return Vec::new();
    }
    let flags = success_flags(script);
    let is_loose = |(test, around): &(&Expr, Vec<Node>)| {
        leads_to_success(test, around, &flags)
            && !is_narrowed(script, test, around)
            && !sorts_otherwise(script, around[0])
    };
    let loose = tests.into_iter().filter(is_loose);
    let mut hits: Vec<_> = loose
        .map(|(test, _)| Hit::at(&test.span, MESSAGE))
        .collect();
    // A test in parentheses is met with them and without.
    hits.dedup_by_key(|hit| script.line(&hit.span));
    hits
}

/// Whether this is each of the resource's conditions in turn.
fn is_each_condition<'t>(script: &Script<'t>, expr: &'t Expr) -> bool {
    script.paths.resolve(expr).is_some_and(|path| {
        path.0.last() == Some(&Key::Each) && path.parent().is_some_and(|list| list.is_conditions())
    })
}

fn field_of_condition<'t>(script: &Script<'t>, expr: &'t Expr) -> Option<&'t str> {
    let (item, name) = member(script.names.only_value(expr).unwrap_or(expr))?;
    is_each_condition(script, item).then_some(name)
}

fn leads_to_success(test: &Expr, around: &[Node], flags: &HashSet<Variable>) -> bool {
    let sets_flag = |statement| {
        let mut assigned = assignments(statement).into_iter();
        assigned.any(|(flag, value)| flags.contains(&flag) && value.and_then(truth) == Some(true))
    };
    for node in around.iter().rev() {
        match node {
            Node::Expr(expr) => match &expr.kind {
                ExprKind::Binary(BinaryOp::And, _, then) if is_healthy(then) => return true,
                ExprKind::Binary(BinaryOp::And, ..) | ExprKind::Parenthesized(_) => {}
                _ => return false,
            },
            Node::Statement(statement) => {
                return arm_around(statement, test)
                    .is_some_and(|arm| says_healthy(arm) || arm.body.iter().any(sets_flag));
            }
        }
    }
    false
}

/// Whether a test around this one, or in its branch, may tell the conditions apart.
fn is_narrowed<'t>(script: &Script<'t>, test: &'t Expr, around: &[Node<'t>]) -> bool {
    let tells_apart = |condition| {
        contains(Node::Expr(condition), |expr| {
            let mut given = Variable::of(expr)
                .into_iter()
                .flat_map(|it| script.names.definitions(it));
            let is_opaque = given.any(|it| matches!(it, Definition::Value(_)))
                && script.paths.resolve(expr).is_none();
            let field = field_of_condition(script, expr);
            is_opaque || field.is_some_and(|name| !matches!(name, "status" | "observedGeneration"))
        })
    };
    let mut statements = around.iter().rev().filter_map(|node| match node {
        Node::Statement(statement) => Some(*statement),
        Node::Expr(_) => None,
    });
    let own = statements.clone().next();
    let branch = own.and_then(|statement| arm_around(statement, test));
    let inner = branch.iter().flat_map(|arm| &arm.body).flat_map(arms);
    let in_chain = around.iter().rev().map_while(|node| match node {
        Node::Expr(expr) => Some(*expr),
        Node::Statement(_) => None,
    });
    let mut chains = in_chain.filter_map(|expr| match &expr.kind {
        ExprKind::Binary(BinaryOp::And, left, _) => Some(&**left),
        _ => None,
    });
    chains.any(tells_apart)
        || inner
            .filter(|arm| says_healthy(arm))
            .any(|arm| tells_apart(&arm.condition))
        || statements.any(|it| arm_around(it, test).is_some_and(|arm| tells_apart(&arm.condition)))
}

/// Whether the loop skips by a condition's `type` or `reason`, or hands a whole condition on.
fn sorts_otherwise<'t>(script: &Script<'t>, turn: Node<'t>) -> bool {
    let mut sorts = false;
    turn.walk(|node, ancestors| {
        let (Node::Expr(expr), Some(parent)) = (node, ancestors.last()) else {
            return;
        };
        let names_it = matches!(field_of_condition(script, expr), Some("type" | "reason"));
        sorts |= match parent {
            Node::Expr(parent) => match &parent.kind {
                ExprKind::Binary(BinaryOp::NotEqual, ..) => names_it,
                ExprKind::Index { .. } => names_it,
                ExprKind::Call { .. } | ExprKind::MethodCall { .. } => {
                    names_it || is_each_condition(script, expr)
                }
                _ => false,
            },
            Node::Statement(_) => {
                Variable::of(expr).is_some()
                    && !is_target(expr, ancestors)
                    && matches!(parent, Node::Statement(it) if arms(it).is_empty())
                    && is_each_condition(script, expr)
            }
        };
    });
    sorts
}

/// The variables whose truth makes for Healthy, or whose lack of it makes for something else.
fn success_flags<'t>(script: &Script<'t>) -> HashSet<Variable<'t>> {
    let mut flags = script.each_expr(|expr, _| match &expr.kind {
        ExprKind::Binary(BinaryOp::And, flag, then) if is_healthy(then) => Variable::of(flag),
        _ => None,
    });
    flags.extend(script.each_statement(|statement, _| {
        arms(statement).iter().flat_map(|arm| {
            let is_success = says_healthy(arm);
            let tests = operands(&arm.condition, BinaryOp::And).into_iter();
            tests.filter_map(move |test| {
                let (flag, is_set) = match (&test.kind, comparison(test)) {
                    (ExprKind::Unary(UnaryOp::Not, flag), _) => (&**flag, false),
                    (_, Some(it)) => (it.subject, truth(it.literal)? == it.is_equal),
                    _ => (test, true),
                };
                Variable::of(flag).filter(|_| is_set == is_success)
            })
        })
    }));
    flags.into_iter().collect()
}

fn arms(statement: &Statement) -> &[Arm] {
    match &statement.kind {
        StatementKind::If { arms, .. } => arms,
        _ => &[],
    }
}

/// The arm that has `expr` in its condition or its body.
fn arm_around<'t>(statement: &'t Statement, expr: &Expr) -> Option<&'t Arm> {
    arms(statement).iter().find(|arm| {
        let end = arm
            .body
            .last()
            .map_or(&arm.condition.span, |it| &it.span)
            .end;
        (arm.condition.span.start..end).contains(&expr.span.start)
    })
}

fn says_healthy(arm: &Arm) -> bool {
    let mut body = arm.body.iter();
    body.any(|statement| contains(Node::Statement(statement), is_healthy))
}

fn is_healthy(expr: &Expr) -> bool {
    string(expr) == Some("Healthy")
}
