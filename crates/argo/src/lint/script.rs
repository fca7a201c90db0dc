//! A parsed script with what is known of it: all that a rule is given.

use std::collections::HashSet;

use healthpad_lua::syntax::{
    BinaryOp, Block, Expr, ExprKind, Node, Statement, StatementKind, Tree, UnaryOp, walk,
};
use healthpad_manifest::prose::excerpt;
use healthpad_manifest::{Lines, Span};

use super::Options;
use super::hit::Hit;
use crate::analysis::expr::string;
use crate::analysis::flow::Flow;
use crate::analysis::names::{Names, Variable};
use crate::analysis::origins::{Origins, origins, returns};
use crate::analysis::path::Paths;
use crate::analysis::sandbox::required;

/// With these a script can go on after an error, or reach a value that it does not name.
const REFLECTION: [&str; 14] = [
    "_G",
    "coroutine",
    "debug",
    "dofile",
    "getfenv",
    "getmetatable",
    "load",
    "loadfile",
    "loadstring",
    "package",
    "pcall",
    "setfenv",
    "setmetatable",
    "xpcall",
];

pub struct Script<'t> {
    pub source: &'t str,
    pub tree: &'t Tree,
    pub lines: &'t Lines,
    pub options: Options<'t>,
    pub names: Names<'t>,
    pub paths: Paths<'t>,
    /// The script's own body first, then each function's.
    pub flows: Vec<Flow<'t>>,
    /// What the script may return as its health. Nothing for an action.
    pub results: Origins<'t>,
}

impl<'t> Script<'t> {
    pub fn new(source: &'t str, tree: &'t Tree, lines: &'t Lines, options: Options<'t>) -> Self {
        let names = Names::of(tree);
        let mut flows = vec![Flow::of(&tree.body)];
        walk(&tree.body, |node, _| {
            if let Node::Expr(expr) = node
                && let ExprKind::Function(function) = &expr.kind
            {
                flows.push(Flow::of(&function.body));
            }
        });
        let returns = returns(&tree.body)
            .into_iter()
            .filter(|_| !options.is_action);
        let returned = returns.filter_map(|(_, values)| values.last()).collect();
        Script {
            source,
            tree,
            lines,
            options,
            paths: Paths::of(&names),
            results: origins(&names, returned),
            names,
            flows,
        }
    }

    pub fn has_open_libs(&self) -> bool {
        self.options.open_libs && !self.options.is_action
    }

    /// Whether its text may not show all that it does, so that no fix is sure to be harmless.
    pub fn is_reflective(&self) -> bool {
        let uses = self.each_expr(|expr, _| match &expr.kind {
            ExprKind::Global(name) => REFLECTION.iter().find(|known| *known == name),
            _ => required(expr).and_then(|name| REFLECTION.iter().find(|known| **known == name)),
        });
        !uses.is_empty()
    }

    /// Whether a name of the sandbox means the same throughout the script.
    pub fn leaves_alone(&self, name: &'t str) -> bool {
        !self.names.assigns_global(name) && self.tree.locals.iter().all(|local| local.name != name)
    }

    /// Asks `check` about each expression, given with its ancestors.
    pub fn each_expr<T, I: IntoIterator<Item = T>>(
        &self,
        mut check: impl FnMut(&'t Expr, &[Node<'t>]) -> I,
    ) -> Vec<T> {
        let mut found = Vec::new();
        walk(&self.tree.body, |node, ancestors| {
            if let Node::Expr(expr) = node {
                found.extend(check(expr, ancestors));
            }
        });
        found
    }

    /// Asks `check` about each statement, given with its ancestors.
    pub fn each_statement<T, I: IntoIterator<Item = T>>(
        &self,
        mut check: impl FnMut(&'t Statement, &[Node<'t>]) -> I,
    ) -> Vec<T> {
        let mut found = Vec::new();
        walk(&self.tree.body, |node, ancestors| {
            if let Node::Statement(statement) = node {
                found.extend(check(statement, ancestors));
            }
        });
        found
    }

    pub fn blocks(&self) -> Vec<&'t Block> {
        let mut blocks = vec![&self.tree.body];
        blocks.extend(self.each_statement(|statement, _| blocks_of(statement)));
        blocks.extend(self.each_expr(|expr, _| match &expr.kind {
            ExprKind::Function(function) => Some(&function.body),
            _ => None,
        }));
        blocks
    }

    pub fn text(&self, expr: &Expr) -> &'t str {
        &self.source[expr.span.clone()]
    }

    /// For a message.
    pub fn quote(&self, expr: &Expr) -> String {
        format!("`{}`", excerpt(self.text(expr)))
    }

    pub fn name(&self, variable: Variable<'t>) -> &'t str {
        match variable {
            Variable::Local(id) => &self.tree.locals[id.0].name,
            Variable::Global(name) => name,
        }
    }

    pub fn line(&self, span: &Span) -> u32 {
        self.lines.number(span.start)
    }

    /// It marks only the statement's first line.
    pub fn hit_on(&self, statement: &Statement, message: impl Into<String>) -> Hit {
        let text = &self.source[statement.span.clone()];
        let length = text.find(['\r', '\n']).unwrap_or(text.len());
        let start = statement.span.start;
        Hit::at(&(start..start + length), message)
    }

    /// `name` as it would replace `key`: in quotes if that has them.
    pub fn respell(&self, key: &Expr, name: &str) -> String {
        match self.text(key).chars().next() {
            Some('\'') => format!("'{name}'"),
            Some('"' | '[' | '(') => format!("{name:?}"),
            _ => name.into(),
        }
    }
}

pub fn blocks_of(statement: &Statement) -> Vec<&Block> {
    match &statement.kind {
        StatementKind::If { arms, otherwise } => {
            arms.iter().map(|arm| &arm.body).chain(otherwise).collect()
        }
        StatementKind::Do(body) => vec![body],
        _ => loop_body(statement).into_iter().collect(),
    }
}

pub fn loop_body(statement: &Statement) -> Option<&Block> {
    use StatementKind::*;
    match &statement.kind {
        While { body, .. }
        | Repeat { body, .. }
        | NumericFor { body, .. }
        | GenericFor { body, .. } => Some(body),
        _ => None,
    }
}

pub fn is_loop(node: &Node) -> bool {
    matches!(node, Node::Statement(statement) if loop_body(statement).is_some())
}

pub fn is_if(node: &Node) -> bool {
    matches!(node, Node::Statement(statement) if matches!(statement.kind, StatementKind::If { .. }))
}

/// Whether `expr` is assigned to, not read.
pub fn is_target(expr: &Expr, ancestors: &[Node]) -> bool {
    matches!(ancestors.last(), Some(Node::Statement(Statement { kind: StatementKind::Assign { targets, .. }, .. }))
        if targets.last().is_some_and(|last| expr.span.end <= last.span.end))
}

/// Whether only the truth of the expression with these ancestors is used.
pub fn is_condition(ancestors: &[Node]) -> bool {
    for ancestor in ancestors.iter().rev() {
        match ancestor {
            Node::Statement(statement) => {
                use StatementKind::*;
                return matches!(statement.kind, If { .. } | While { .. } | Repeat { .. });
            }
            Node::Expr(expr) => match expr.kind {
                ExprKind::Unary(UnaryOp::Not, _) => return true,
                ExprKind::Parenthesized(_) | ExprKind::Binary(BinaryOp::And | BinaryOp::Or, ..) => {
                }
                _ => return false,
            },
        }
    }
    false
}

/// Each `target = value` of an assignment.
pub fn assigned_pairs(statement: &Statement) -> impl Iterator<Item = (&Expr, &Expr)> {
    let (targets, values): (&[Expr], &[Expr]) = match &statement.kind {
        StatementKind::Assign { targets, values } => (targets, values),
        _ => (&[], &[]),
    };
    targets.iter().zip(values)
}

/// The names of all fields that the script itself sets, in any table.
pub fn own_members<'t>(script: &Script<'t>) -> HashSet<&'t str> {
    let names = script.each_expr(|expr, ancestors| match &expr.kind {
        ExprKind::Table(fields) => fields
            .iter()
            .filter_map(|field| string(field.key.as_ref()?))
            .collect(),
        ExprKind::Index { key, .. } if is_target(expr, ancestors) => Vec::from_iter(string(key)),
        _ => Vec::new(),
    });
    names.into_iter().collect()
}
