//! The operation that raised an error, and where its operands came from.

use healthpad_manifest::{Span, Step};

use super::outline::loop_subject;
use super::replay::{Id, Replay, literal, parts};
use super::{Fact, Failure, Operand, Operation, Origin, Seen};
use crate::syntax::{BinaryOp, Expr, ExprKind, Node, StatementKind, UnaryOp, Variable, walk};
use crate::{Error, ErrorKind};

pub fn at(replay: &Replay, error: &Error) -> Option<Failure> {
    let span = error
        .span
        .as_ref()
        .filter(|_| error.kind == ErrorKind::Runtime)?;
    let (operation, operands) = operation_at(replay, span)?;
    let operands = operands.into_iter().map(|expr| operand(replay, expr));
    Some(Failure {
        operation,
        operands: operands.collect::<Option<_>>()?,
    })
}

fn operation_at<'t>(replay: &Replay<'t>, span: &Span) -> Option<(Operation, Vec<&'t Expr>)> {
    let mut found = None;
    walk(&replay.outline.tree.body, |node, _| {
        found = found.take().or_else(|| operation(replay, node, span));
    });
    found
}

fn operation<'t>(
    replay: &Replay,
    node: Node<'t>,
    span: &Span,
) -> Option<(Operation, Vec<&'t Expr>)> {
    let expr = match node {
        Node::Expr(expr) => expr,
        Node::Statement(statement) => {
            let operands = match &statement.kind {
                StatementKind::NumericFor {
                    start, limit, step, ..
                } if statement.span == *span => [start, limit].into_iter().chain(step).collect(),
                // The subject has the same span, and failed itself unless it has just got its value.
                _ => vec![loop_subject(statement).filter(|subject| {
                    let last = replay.evaluations.last();
                    subject.span == *span && last.is_some_and(|last| last.at.is(Some(subject)))
                })?],
            };
            return Some((Operation::Loop, operands));
        }
    };
    let operation = match &expr.kind {
        ExprKind::MethodCall { object, method, .. }
            if *span == (expr.span.start..method.span.end) =>
        {
            let name = replay.outline.text(&method.span);
            return Some((Operation::Method(name), vec![object]));
        }
        _ if expr.span != *span => return None,
        ExprKind::Index { .. } => Operation::Index,
        ExprKind::Call { .. } => Operation::Call,
        ExprKind::MethodCall { method, .. } => Operation::Method(replay.outline.text(&method.span)),
        ExprKind::Unary(UnaryOp::Length, _) => Operation::Length,
        ExprKind::Binary(BinaryOp::Concat, ..) => Operation::Concat,
        ExprKind::Binary(op, ..) if op.is_ordering() => Operation::Ordering,
        ExprKind::Binary(..) | ExprKind::Unary(..) => Operation::Arithmetic,
        _ => return None,
    };
    Some((operation, parts(expr).collect()))
}

fn operand(replay: &Replay, expr: &Expr) -> Option<Operand> {
    let expr = expr.without_parentheses();
    if let Some(value) = literal(expr) {
        let fact = Fact {
            text: replay.outline.text(&expr.span),
            span: expr.span.clone(),
            line: replay.outline.line(&expr.span),
            value,
            field: None,
        };
        let origin = Origin::Other;
        return Some(Operand { fact, origin });
    }
    let id = replay.latest(expr)?;
    Some(Operand {
        fact: replay.fact(id),
        origin: origin(replay, id),
    })
}

fn origin(replay: &Replay, id: Id) -> Origin {
    let first = &replay.evaluations[replay.lineage(id).last().unwrap_or(id)];
    let expr = first.at.expr;
    match (&expr.kind, &first.operands[..], &first.value) {
        _ if first.field.is_some() => Origin::Other,
        (ExprKind::Global(name), ..) if !replay.was_set(Variable::Global(name)) => {
            Origin::Global(name.clone())
        }
        (ExprKind::Index { .. }, &[table, key], _) => member(replay, table, key),
        (ExprKind::Table(_), _, Seen::Table(table)) => {
            let stored = replay.stored.get(table).into_iter().flatten();
            let last = stored.map(|(_, &id)| id).max();
            let filled_at = last.map(|id| replay.fact(id).line);
            Origin::Table { filled_at }
        }
        _ if expr.is_call() => Origin::Result(replay.outline.text(&expr.span)),
        _ => Origin::Other,
    }
}

fn member(replay: &Replay, table: Id, key: Id) -> Origin {
    if let (Some(library), Seen::String(name)) =
        (library(replay, table), &replay.evaluations[key].value)
    {
        let name = name.to_string();
        return Origin::Member { library, name };
    }
    let Seen::Table(table) = &replay.evaluations[table].value else {
        return Origin::Other;
    };
    let stored = replay.stored.get(table).into_iter().flatten();
    let mut keys: Vec<String> = stored
        .filter(|&(_, &id)| replay.evaluations[id].value != Seen::Nil)
        .filter_map(|(key, _)| match key {
            Step::Key(key) => Some(key.clone()),
            Step::Index(_) => None,
        })
        .collect();
    keys.sort();
    Origin::MissingKey(keys)
}

/// `string`, or `require("os")` for what that call gave.
fn library(replay: &Replay, table: Id) -> Option<String> {
    let first = &replay.evaluations[replay.lineage(table).last()?];
    match (&first.at.expr.kind, &first.operands[..]) {
        (ExprKind::Global(name), _) => Some(name.clone()),
        (ExprKind::Call { function, .. }, &[_, name]) if matches!(&function.kind, ExprKind::Global(global) if global == "require") => {
            Some(format!("require({})", replay.evaluations[name].value))
        }
        _ => None,
    }
}
