//! Where each expression and statement stands in the script. Probes name them by their spans.

use std::ptr;

use hashbrown::HashMap;
use healthpad_manifest::prose::shortened;
use healthpad_manifest::{Lines, Span};

use super::log::SHOWN_CHARS;
use crate::syntax::{Expr, ExprKind, Node, Statement, StatementKind, Tree, walk};

pub struct Outline<'t> {
    source: &'t str,
    lines: Lines,
    pub tree: &'t Tree,
    exprs: HashMap<&'t Span, Placed<'t>>,
    statements: HashMap<&'t Span, &'t Statement>,
}

/// An expression in its surroundings. Parentheses do not count as expressions.
#[derive(Clone, Copy)]
pub struct Placed<'t> {
    pub expr: &'t Expr,
    pub parent: Node<'t>,
    /// The condition of the same function whose outcome led here.
    pub guard: Option<&'t Expr>,
    /// The nearest `for` of the same function whose body this is in.
    pub repeated_by: Option<&'t Statement>,
    /// None in the script's main part.
    pub function: Option<&'t Span>,
}

impl<'t> Outline<'t> {
    pub fn new(source: &'t str, tree: &'t Tree) -> Self {
        let (mut exprs, mut statements) = (HashMap::new(), HashMap::new());
        walk(&tree.body, |node, ancestors| match node {
            Node::Statement(statement) => _ = statements.insert(&statement.span, statement),
            Node::Expr(_) if is_parentheses(node) => {}
            Node::Expr(expr) => _ = exprs.insert(&expr.span, place(expr, ancestors)),
        });
        Outline {
            source,
            lines: Lines::of(source),
            tree,
            exprs,
            statements,
        }
    }

    pub fn expr(&self, span: &Span) -> Option<Placed<'t>> {
        self.exprs.get(span).copied()
    }

    pub fn statement(&self, span: &Span) -> Option<&'t Statement> {
        self.statements.get(span).copied()
    }

    pub fn line(&self, span: &Span) -> u32 {
        self.lines.number(span.start)
    }

    pub fn text(&self, span: &Span) -> String {
        const MOST_WORDS: usize = 40;
        let text = self.source.get(span.clone()).unwrap_or_default();
        let words: Vec<_> = text.split_whitespace().take(MOST_WORDS).collect();
        shortened(&words.join(" "), SHOWN_CHARS)
    }
}

fn place<'t>(expr: &'t Expr, ancestors: &[Node<'t>]) -> Placed<'t> {
    let mut outward = ancestors.iter().copied().rev();
    let parent = outward.clone().find(|node| !is_parentheses(*node));
    let mut placed = Placed {
        expr,
        parent: parent.expect("an expression stands in a statement"),
        guard: None,
        repeated_by: None,
        function: None,
    };
    let mut inner = Node::Expr(expr);
    let function = outward.find(|&outer| {
        if let (Node::Statement(outer), Node::Statement(inner)) = (outer, inner) {
            placed.guard = placed.guard.or_else(|| guard(outer, inner));
            placed.repeated_by = placed.repeated_by.or(loop_subject(outer).map(|_| outer));
        }
        inner = outer;
        matches!(outer, Node::Expr(expr) if matches!(expr.kind, ExprKind::Function(_)))
    });
    placed.function = function.map(Node::span);
    placed
}

/// An `else` is reached by way of the last condition before it.
fn guard<'t>(outer: &'t Statement, inner: &Statement) -> Option<&'t Expr> {
    let StatementKind::If { arms, .. } = &outer.kind else {
        return None;
    };
    let before = arms.partition_point(|arm| arm.condition.span.start < inner.span.start);
    Some(arms[..before].last()?.condition.without_parentheses())
}

fn is_parentheses(node: Node) -> bool {
    matches!(node, Node::Expr(expr) if matches!(expr.kind, ExprKind::Parenthesized(_)))
}

/// The expression that says how many turns a `for` makes.
pub fn loop_subject(statement: &Statement) -> Option<&Expr> {
    match &statement.kind {
        StatementKind::GenericFor { values, .. } => values.first(),
        StatementKind::NumericFor { limit, .. } => Some(limit),
        _ => None,
    }
    .map(Expr::without_parentheses)
}

impl Placed<'_> {
    pub fn is_condition(&self) -> bool {
        use StatementKind::*;
        matches!(
            self.parent,
            Node::Statement(Statement {
                kind: If { .. } | While { .. } | Repeat { .. },
                ..
            })
        )
    }

    pub fn is(&self, other: Option<&Expr>) -> bool {
        other.is_some_and(|other| ptr::eq(self.expr, other.without_parentheses()))
    }
}
