//! What a name in a script stands for.

use super::{Expr, ExprKind, LocalId, Node};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Variable<'t> {
    Local(LocalId),
    Global(&'t str),
}

impl<'t> Variable<'t> {
    pub fn of(expr: &'t Expr) -> Option<Self> {
        match &expr.without_parentheses().kind {
            ExprKind::Local(id) => Some(Variable::Local(*id)),
            ExprKind::Global(name) => Some(Variable::Global(name)),
            _ => None,
        }
    }

    pub fn is(self, expr: &Expr) -> bool {
        Variable::of(expr) == Some(self)
    }

    pub fn appears_in(self, expr: &Expr) -> bool {
        let mut found = false;
        Node::Expr(expr).walk(|node, _| found |= matches!(node, Node::Expr(it) if self.is(it)));
        found
    }
}
