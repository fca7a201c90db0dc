//! The checks around a formatter, which reads Lua by other rules than Argo CD's.

use std::mem::discriminant;

use healthpad_lua::syntax::{self, ExprKind, Node, Tree, walk};
use healthpad_manifest::Edit;

use crate::rewrite;

/// Only a script that parses, and so is within the limits, may go to the formatter.
pub fn admit(script: &str) -> Result<(), String> {
    parse(script).map(drop)
}

/// The edits that give the formatted text, provided that it is the same script to Argo CD.
pub fn adopt(script: &str, formatted: &str) -> Result<Vec<Edit>, String> {
    let after = syntax::parse(formatted).map_err(|error| format!("once formatted, {error}"))?;
    if outline(&after) != outline(&parse(script)?) {
        return Err("Argo CD would read the formatted text differently".into());
    }
    Ok(rewrite::edits(script, formatted))
}

fn parse(script: &str) -> Result<Tree, String> {
    syntax::parse(script).map_err(|error| format!("on line {}, {error}", error.line))
}

/// Each node with its depth, apart from layout and parentheses, and the number of comments.
fn outline(tree: &Tree) -> (Vec<(usize, String)>, usize) {
    let is_bracket = |node: &Node| matches!(node, Node::Expr(expr) if matches!(expr.kind, ExprKind::Parenthesized(_)));
    let mut nodes = Vec::new();
    walk(&tree.body, |node, ancestors| {
        let label = match node {
            Node::Statement(statement) => format!("{:?}", discriminant(&statement.kind)),
            Node::Expr(expr) => match &expr.kind {
                ExprKind::Parenthesized(_) => return,
                ExprKind::String(bytes) => format!("{bytes:?}"),
                ExprKind::Number(number) => number.to_bits().to_string(),
                ExprKind::Unary(op, _) => format!("{op:?}"),
                ExprKind::Binary(op, ..) => format!("{op:?}"),
                kind => format!("{:?}", discriminant(kind)),
            },
        };
        nodes.push((
            ancestors.iter().filter(|node| !is_bracket(node)).count(),
            label,
        ));
    });
    (nodes, tree.comments.len())
}
