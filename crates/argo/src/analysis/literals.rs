//! The texts that a script spells out.

use std::collections::BTreeSet;

use healthpad_lua::syntax::{self, Expr, ExprKind, Node, walk};

/// None of a script that does not parse.
pub fn of(source: &str) -> BTreeSet<String> {
    let mut texts = BTreeSet::new();
    if let Ok(tree) = syntax::parse(source) {
        walk(&tree.body, |node, _| {
            if let Node::Expr(expr) = node {
                texts.extend(text(expr));
            }
        });
    }
    texts
}

pub fn text(expr: &Expr) -> Option<String> {
    match &expr.without_parentheses().kind {
        ExprKind::String(bytes) => String::from_utf8(bytes.clone()).ok(),
        _ => None,
    }
}
