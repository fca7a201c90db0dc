//! Finds the values that a script compares its fields with.

use std::collections::HashMap;

use healthpad_check::probe::Literals;
use healthpad_lua::syntax::{BinaryOp, Expr, ExprKind, LocalId, Node, StatementKind, Tree, walk};
use serde_json::Value;

/// A script past this is no health check, and the search would be cut long before.
const MAX_COMPARISONS: usize = 500;

pub fn of(tree: &Tree) -> Literals {
    let mut literals = Literals::default();
    let mut variables = Variables::default();
    walk(&tree.body, |node, _| match node {
        Node::Statement(statement) => variables.learn(&statement.kind),
        Node::Expr(expr) => {
            literals.strings.extend(text(expr));
            for comparison in variables.comparisons(expr) {
                let known = &mut literals.comparisons;
                if known.len() < MAX_COMPARISONS && !known.contains(&comparison) {
                    known.push(comparison);
                }
            }
        }
    });
    literals
}

#[derive(PartialEq, Eq, Hash)]
enum Variable<'t> {
    Local(LocalId),
    Global(&'t str),
}

/// What each variable was last given, in the order of the text.
#[derive(Default)]
struct Variables<'t> {
    fields: HashMap<Variable<'t>, String>,
    tables: HashMap<Variable<'t>, &'t Expr>,
}

impl<'t> Variables<'t> {
    fn learn(&mut self, statement: &'t StatementKind) {
        let (targets, values): (Vec<_>, _) = match statement {
            StatementKind::Local { names, values } => {
                let local = |&id| Some(Variable::Local(id));
                (names.iter().map(local).collect(), values)
            }
            StatementKind::Assign { targets, values } => {
                (targets.iter().map(variable).collect(), values)
            }
            _ => return,
        };
        for (target, value) in targets.into_iter().zip(values) {
            match (target, self.field(value), &value.kind) {
                (Some(target), Some(field), _) => drop(self.fields.insert(target, field)),
                (Some(target), None, ExprKind::Table(_)) => drop(self.tables.insert(target, value)),
                _ => {}
            }
        }
    }

    /// Those of `x.phase == "Ready"`, and of `known[x.phase]` with each key of `known`.
    fn comparisons(&self, expr: &'t Expr) -> Vec<(String, Value)> {
        let pair = |field, value| Some((self.field(field)?, constant(value)?));
        match &expr.kind {
            ExprKind::Binary(BinaryOp::Equal | BinaryOp::NotEqual, left, right) => {
                Vec::from_iter(pair(left, right).or_else(|| pair(right, left)))
            }
            ExprKind::Index { object, key } => {
                let table = variable(object).and_then(|name| self.tables.get(&name).copied());
                let ExprKind::Table(entries) = &table.unwrap_or(object.without_parentheses()).kind
                else {
                    return Vec::new();
                };
                let keys = entries
                    .iter()
                    .take(MAX_COMPARISONS)
                    .filter_map(|entry| entry.key.as_ref());
                keys.filter_map(|value| pair(key, value)).collect()
            }
            _ => Vec::new(),
        }
    }

    /// The name of the field whose value an expression has.
    fn field(&self, expr: &'t Expr) -> Option<String> {
        let expr = expr.without_parentheses();
        match &expr.kind {
            ExprKind::Index { key, .. } => text(key),
            ExprKind::Binary(BinaryOp::Or, value, _)
            | ExprKind::Binary(BinaryOp::And, _, value) => self.field(value),
            _ => self.fields.get(&variable(expr)?).cloned(),
        }
    }
}

fn variable(expr: &Expr) -> Option<Variable<'_>> {
    match &expr.kind {
        ExprKind::Local(id) => Some(Variable::Local(*id)),
        ExprKind::Global(name) => Some(Variable::Global(name)),
        _ => None,
    }
}

fn constant(expr: &Expr) -> Option<Value> {
    match expr.without_parentheses().kind {
        ExprKind::Bool(value) => Some(value.into()),
        ExprKind::Number(value) if value.fract() == 0.0 => Some((value as i64).into()),
        _ => text(expr).map(Value::from),
    }
}

pub fn text(expr: &Expr) -> Option<String> {
    match &expr.without_parentheses().kind {
        ExprKind::String(bytes) => String::from_utf8(bytes.clone()).ok(),
        _ => None,
    }
}
