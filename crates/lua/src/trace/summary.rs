//! Counts and lists what a replay went through.

use hashbrown::{HashMap, HashSet};
use healthpad_manifest::{Path, Span};

use super::replay::{Id, Replay, literal};
use super::{Condition, Fact, Read, Seen, Site, Trace, Turn, Visited};
use crate::limits::TRACE_TURNS;
use crate::syntax::{BinaryOp, ExprKind, Node, StatementKind, UnaryOp, walk};

pub fn summarise(replay: &Replay) -> Trace {
    let mut tests: HashMap<&Span, Vec<Id>> = HashMap::new();
    for (id, evaluation) in replay.evaluations.iter().enumerate() {
        if evaluation.at.is_condition() {
            tests.entry(&evaluation.at.expr.span).or_default().push(id);
        }
    }
    let outline = replay.outline;
    let mut trace = Trace {
        reads: reads(replay),
        mismatches: mismatches(replay),
        ..Trace::default()
    };
    walk(&outline.tree.body, |node, _| match node {
        Node::Statement(statement) if matches!(statement.kind, StatementKind::Label(_)) => {}
        Node::Statement(statement) => trace.statements.push(Visited {
            span: statement.span.clone(),
            line: outline.line(&statement.span),
            runs: replay.runs.get(&statement.span).copied().unwrap_or(0),
        }),
        // `while true` has no second way to go.
        Node::Expr(expr) if literal(expr).is_some() => {}
        Node::Expr(expr) => {
            if outline.expr(&expr.span).is_some_and(|at| at.is_condition()) {
                let tests = tests.remove(&expr.span).unwrap_or_default();
                trace.conditions.push(condition(replay, &expr.span, &tests));
            }
        }
    });
    trace
}

fn condition(replay: &Replay, span: &Span, tests: &[Id]) -> Condition {
    let holds = |id: Id| replay.evaluations[id].value.is_truthy();
    let held = tests.iter().filter(|&&id| holds(id)).count();
    let turn = |(&id, number): (&Id, u32)| {
        let mut values = Vec::new();
        tested_values(replay, id, &mut values);
        Turn {
            number,
            held: holds(id),
            values,
        }
    };
    let is_kept = |number: usize| number < TRACE_TURNS || number == tests.len();
    let turns = tests.iter().zip(1..).filter(|(_, n)| is_kept(*n as usize));
    Condition {
        span: span.clone(),
        line: replay.outline.line(span),
        held: held as u32,
        failed: (tests.len() - held) as u32,
        turns: turns.map(turn).collect(),
    }
}

/// What a condition compares or tests, apart from literals.
fn tested_values(replay: &Replay, id: Id, values: &mut Vec<Fact>) {
    let evaluation = &replay.evaluations[id];
    let is_logic = match evaluation.at.expr.kind {
        ExprKind::Unary(op, _) => op == UnaryOp::Not,
        ExprKind::Binary(op, ..) => op.is_comparison() || op.is_logical(),
        _ => false,
    };
    if is_logic {
        for &operand in &evaluation.operands {
            tested_values(replay, operand, values);
        }
    } else if literal(evaluation.at.expr).is_none() {
        let fact = replay.fact(id);
        if values.iter().all(|known| known.text != fact.text) {
            values.push(fact);
        }
    }
}

pub fn reads(replay: &Replay) -> Vec<Read> {
    let walked = walked(replay);
    let mut positions: HashMap<&Path, usize> = HashMap::new();
    let mut listed = HashSet::new();
    let mut reads: Vec<Read> = Vec::new();
    for (path, span, found) in &replay.reads {
        let position = *positions.entry(path).or_insert_with(|| {
            reads.push(Read {
                path: Path::clone(path),
                found: *found,
                walked: walked.contains(&**path),
                sites: Vec::new(),
            });
            reads.len() - 1
        });
        if listed.insert((position, span)) {
            let (span, line) = (Span::clone(span), replay.outline.line(span));
            reads[position].sites.push(Site { span, line });
        }
    }
    reads
}

/// The resource's tables that were measured or given to a function that the script did not define.
fn walked<'r>(replay: &'r Replay) -> HashSet<&'r Path> {
    let takes_whole = |parent| match parent {
        Node::Expr(expr) => match &expr.kind {
            ExprKind::Unary(UnaryOp::Length, _) => true,
            ExprKind::Call { function, .. } => replay.latest(function).is_some_and(|function| {
                let function = &replay.evaluations[function];
                let is_local = matches!(function.at.expr.kind, ExprKind::Local(_));
                let is_type = matches!(&function.at.expr.kind, ExprKind::Global(n) if n == "type");
                function.source.is_none() && !is_local && !is_type
            }),
            _ => false,
        },
        Node::Statement(statement) => matches!(statement.kind, StatementKind::GenericFor { .. }),
    };
    let evaluations = replay.evaluations.iter();
    evaluations
        .filter(|seen| matches!(seen.value, Seen::Table(_)) && takes_whole(seen.at.parent))
        .filter_map(|seen| seen.field.as_deref())
        .collect()
}

fn mismatches(replay: &Replay) -> Vec<[Fact; 2]> {
    let mut seen = HashSet::new();
    let mut mismatches = Vec::new();
    for evaluation in &replay.evaluations {
        if let ExprKind::Binary(BinaryOp::Equal | BinaryOp::NotEqual, ..) = evaluation.at.expr.kind
            && let &[left, right] = &evaluation.operands[..]
            && let [a, b] = [left, right].map(|id| replay.evaluations[id].value.type_name())
            && a != b
            && a != "nil"
            && b != "nil"
            && seen.insert(&evaluation.at.expr.span)
        {
            mismatches.push([left, right].map(|id| replay.fact(id)));
        }
    }
    mismatches
}
