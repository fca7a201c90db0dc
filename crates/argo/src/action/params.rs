//! The parameters that an action's script reads.

use std::collections::BTreeSet;

use healthpad_lua::syntax::{ExprKind, Node, parse, walk};

use super::Action;
use crate::analysis::literals::text;

/// Those that it names, as in `actionParams["x"]`, and discovery does not.
pub fn undeclared_params(action: &Action, source: &str) -> Vec<String> {
    let Ok(tree) = parse(source) else {
        return Vec::new();
    };
    let mut names = BTreeSet::new();
    walk(&tree.body, |node, _| {
        if let Node::Expr(expr) = node
            && let ExprKind::Index { object, key } = &expr.kind
            && matches!(&object.kind, ExprKind::Global(name) if name == "actionParams")
        {
            names.extend(text(key));
        }
    });
    for param in &action.params {
        names.remove(&param.name);
    }
    names.into_iter().collect()
}
